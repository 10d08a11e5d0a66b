"""Drives a real server process with the official MCP client, from synchronous code.

with serve("--vault", root, "--policy", "open") as server:
    server.answer("search_knowledge", query="retries")["results"]
    server.error("get_note_metadata", path="missing.md")
    server.read("vault://note/wiki/Retries.md")
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import LATEST_PROTOCOL_VERSION

NEWEST = LATEST_PROTOCOL_VERSION
SERVE = (sys.executable, "-c", "from vaultkit.cli import main; raise SystemExit(main())", "serve")
CORE = (sys.executable, "-m", "vaultkit.server.core")  # knowledge-vault-mcp
_SERVING = r"serving (\S+); the bearer token is in (.+)\n"


class Connection:
    """Threads may share one."""

    def __init__(self, portal, client, errors=None):
        self.client = client
        self._portal = portal
        self._errors = errors

    def ask(self, method, *args, **keywords):
        """Any method of the official client, such as `list_tools`."""
        return self._portal.call(partial(getattr(self.client, method), *args, **keywords))

    def call(self, tool, /, **arguments):
        """The whole CallToolResult."""
        return self.ask("call_tool", tool, arguments)

    def answer(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def read(self, uri):
        """A resource's text. Raises MCPError."""
        return self.ask("read_resource", uri).contents[0].text

    def read_error(self, uri):
        try:
            text = self.read(uri)
        except MCPError as error:
            return error.message
        raise AssertionError(text)

    def stderr(self):
        """What the server has written there so far."""
        return self._errors.read_text(encoding="utf-8")


@contextmanager
def _connect(transport, version, errors=None):
    mode = "auto" if version == NEWEST else "legacy"
    with start_blocking_portal() as portal:
        entered = portal.wrap_async_context_manager(Client(transport, mode=mode, read_timeout_seconds=60))
        # The client has no option for the version that its handshake offers.
        if mode == "legacy":
            with mock.patch("mcp.client.session.LATEST_HANDSHAKE_VERSION", version):
                client = entered.__enter__()
        else:
            client = entered.__enter__()
        try:
            yield Connection(portal, client, errors)
        finally:
            # A test's failure stays out of the client, which would wrap it in exception groups.
            entered.__exit__(None, None, None)


@contextmanager
def serve(*args, env=None, command=SERVE, cwd=None, version=NEWEST):
    """A server over stdio. `env` adds to this process's variables."""
    program, *rest = map(str, (*command, *args))
    parameters = StdioServerParameters(command=program, args=rest, env={**os.environ, **(env or {})}, cwd=cwd)
    with tempfile.TemporaryDirectory() as folder:
        errors = Path(folder, "stderr")
        with (
            errors.open("a") as stream,
            _connect(stdio_client(parameters, stream), version, errors) as server,
        ):
            yield server


class HttpServer:
    def __init__(self, process, url, token_file, errors):
        self.process = process
        self.url = url
        self.token_file = token_file
        self.token = token_file.read_text().strip()
        self._errors = errors

    def stderr(self):
        return self._errors.read_text(encoding="utf-8")

    def connect(self, version=NEWEST):
        return _connect(self.transport(), version, self._errors)

    @asynccontextmanager
    async def transport(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, verify=False, timeout=60) as http,
            streamable_http_client(self.url, http_client=http) as streams,
        ):
            yield streams


@contextmanager
def serve_http(*args, env=None):
    """A server on a free loopback port."""
    command = [*SERVE, "--http", "--port", "0", *map(str, args)]
    variables = {**os.environ, **(env or {})}
    with tempfile.TemporaryDirectory() as folder:
        errors = Path(folder, "stderr")
        with errors.open("a") as stream, subprocess.Popen(command, env=variables, stderr=stream) as process:
            try:
                while not (found := re.search(_SERVING, errors.read_text(encoding="utf-8"))):
                    assert process.poll() is None, errors.read_text(encoding="utf-8")
                    time.sleep(0.02)
                yield HttpServer(process, found[1], Path(found[2]), errors)
            finally:
                process.kill()
