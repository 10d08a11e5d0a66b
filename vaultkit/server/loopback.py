"""The only socket that vaultkit listens on."""

import os
import socket
from typing import NamedTuple

from vaultkit.errors import ConfigError

DEFAULT_PORT = 8765
# Names are never looked up, so no hosts file can point one elsewhere.
_LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1"}


class Address(NamedTuple):
    host: str
    port: int


def loopback_address(host: str) -> str:
    if host not in _LOOPBACK:
        raise ConfigError(
            f'--host: vaultkit serves this machine alone, so "{host}" is refused; use 127.0.0.1 or ::1.'
        )
    return _LOOPBACK[host]


def listen(address: Address) -> socket.socket:
    host = loopback_address(address.host)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, address.port), family=family)
    except OSError as error:
        raise ConfigError(
            f"Port {address.port} on {host} cannot be used ({os.strerror(error.errno or 0)}); "
            "choose another with --port."
        ) from error
    # asyncio turns Nagle's delay off only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())
