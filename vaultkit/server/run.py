"""A server process, from its start to its end."""

import gc
import logging
import os
import signal
import sys
import threading
from typing import NoReturn

from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options, Settings
from vaultkit.policy.gate import Gate
from vaultkit.server.access_log import AccessLog
from vaultkit.server.calls import Calls
from vaultkit.server.loopback import Address, listen
from vaultkit.server.opening import LateVault
from vaultkit.server.tools import all_tools, core_tools


def serve(
    options: Options, *, core: bool = False, http: Address | None = None, access_log: str | None = None
) -> NoReturn:
    """Serves until EOF or a signal, and ends the process. A bad start raises VaultkitError."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _leave)
    _log_to_stderr()
    settings = load_settings(options)
    gate = Gate(settings.root, ())
    _check_rare_settings(settings, gate)
    listener = listen(http) if http else None
    vault = LateVault(options, settings)
    tools = (core_tools if core else all_tools)(settings.budgets)
    calls = Calls(vault, tools, None if access_log is None else AccessLog(access_log, gate))
    check = threading.Thread(target=vault.check_prefixes_at_start, daemon=True)
    check.start()

    # Importing the SDK is most of the start. It makes many objects that live for ever, and no garbage.
    gc.disable()
    import asyncio

    from vaultkit.server.protocol import Handlers, make_server, serve_stdio

    gc.freeze()
    gc.enable()

    handlers = Handlers(calls, one_client=listener is None)
    server = make_server(handlers, core)
    if listener:
        from vaultkit.server.http import serve_http

        asyncio.run(serve_http(handlers, server, listener, gate))
    else:
        try:
            asyncio.run(serve_stdio(handlers, server))
        except* ConnectionError:  # the client has gone
            _leave()
    check.join(0.5)
    _leave()


def _check_rare_settings(settings: Settings, gate: Gate) -> None:
    """These are checked by modules too heavy to import at every start."""
    if settings.ignore_filters:
        from vaultkit.policy.ignore import matcher

        for entry in settings.ignore_filters:
            matcher(entry)
    if settings.sidecar and gate.relative(settings.sidecar) is not None:
        from vaultkit.index.setup import Setup

        Setup(settings)


def _leave(*_: object) -> NoReturn:
    """The usual exit would wait for a build. The sidecar is written so that it can be cut off at any moment."""
    os._exit(0)


def _log_to_stderr() -> None:
    """Plain lines, since clients keep stderr in a log file."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("vaultkit: %(message)s"))
    log = logging.getLogger("vaultkit")
    log.handlers, log.propagate = [handler], False
