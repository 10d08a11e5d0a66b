"""Secrets that belong to the user and stay outside every vault."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

_SIZE = 32


def secret_path(name: str) -> Path:
    return user_state_path("vaultkit", appauthor=False) / name


def user_key() -> bytes:
    """The key that signs this user's sidecars, made on first use. Raises OSError."""
    path = secret_path("sidecar.key")
    if key := _read(path):
        return key
    from filelock import FileLock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if key := _read(path):
            return key
        key = os.urandom(_SIZE)
        write_privately(path, key)
        return key


def _read(path: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        if len(key := path.read_bytes()) == _SIZE:
            return key
    return None


def write_privately(path: Path, data: bytes) -> None:
    """Replaces a file in one step, never writing through a link, readable by its owner alone."""
    draft = path.with_name(f"{os.urandom(8).hex()}.tmp")
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with open(os.open(draft, flags, 0o600), "wb") as stream:
            stream.write(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
