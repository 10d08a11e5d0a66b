"""Streamable HTTP on loopback, so that several clients share one process."""

import hmac
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from vaultkit.policy.gate import Gate
from vaultkit.server.protocol import Handlers
from vaultkit.server.token import bearer_token, token_path

MAX_REQUEST_BYTES = 256 * 1024
_NAMES = ("127.0.0.1", "localhost", "[::1]")


class _Door:
    """Lets a request through to MCP only from this machine's own programs, and with the token."""

    def __init__(self, inner: ASGIApp, token: bytes, port: int) -> None:
        self._inner = inner
        self._token = token
        # A tunnel may change the port in Host. A page served from another port is another site.
        self._place = TransportSecurityMiddleware(
            TransportSecuritySettings(
                allowed_hosts=[name + suffix for name in _NAMES for suffix in ("", ":*")],
                allowed_origins=[f"http://{name}:{port}" for name in _NAMES],
            )
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        respond = await self._place.validate_request(request) or self._own_response(request) or self._inner
        await respond(scope, receive, send)

    def _own_response(self, request: Request) -> Response | None:
        path = request.scope["path"].rstrip("/")
        if path == "/healthz":
            return JSONResponse({"status": "ok"})
        if path != "/mcp":
            return PlainTextResponse("Not found; MCP is at /mcp.", 404)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self._token):
            return PlainTextResponse(
                'The token is missing or wrong; send "Authorization: Bearer TOKEN", '
                "from the file that the server named at its start.",
                401,
                {"WWW-Authenticate": "Bearer"},
            )
        return None


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn's own handlers would wait for open calls."""
        yield


async def serve_http(handlers: Handlers, server: Server[Any], listener: socket.socket, gate: Gate) -> None:
    host, port = listener.getsockname()[:2]
    # No call depends on an earlier one, so there are no sessions to keep, and a restart loses nothing.
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
    )
    door = _Door(manager.handle_request, bearer_token(gate), port)
    config = uvicorn.Config(
        door,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    name = f"[{host}]" if ":" in host else host
    print(
        f"vaultkit: serving http://{name}:{port}/mcp; the bearer token is in {token_path()}", file=sys.stderr
    )
    handlers.warm_after(0)
    async with manager.run():
        await _Uvicorn(config).serve([listener])
