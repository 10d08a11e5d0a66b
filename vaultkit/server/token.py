"""The bearer token for HTTP: one a user, made on first use."""

import logging
import os
import re
import secrets
import stat
from pathlib import Path

from filelock import FileLock

from vaultkit.errors import ConfigError
from vaultkit.index.userkey import secret_path, write_privately
from vaultkit.policy.gate import Gate

log = logging.getLogger("vaultkit")

_TOKEN = re.compile(rb"[\w-]{32,256}")


def token_path() -> Path:
    return secret_path("http.token")


def bearer_token(gate: Gate) -> bytes:
    path = token_path()
    if gate.relative(path.parent) is not None:
        raise ConfigError(
            f"The HTTP token would lie in the vault, at {path}; set XDG_STATE_HOME to a folder outside it."
        )
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if os.path.lexists(path):
                if _is_private(path) and _TOKEN.fullmatch(token := path.read_bytes().strip()):
                    return token
                # Narrowing its mode would not take it back from whoever has read it.
                log.warning(
                    "%s was damaged or open to others, so it is replaced; give clients the new token.", path
                )
            token = secrets.token_urlsafe(32).encode()
            write_privately(path, token + b"\n")
            return token
    except OSError as error:
        raise ConfigError(
            f"The HTTP token cannot be kept in {path} ({error.strerror}); make its folder writable."
        ) from error


def _is_private(path: Path) -> bool:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return False
    # Windows has no modes; there the profile folder's own permissions apply.
    return os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
