"""A client's file: read, changed as data, and written back with its comments and layout."""

import copy
import difflib
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tomlkit.exceptions import TOMLKitError

from vaultkit.clients import jsonc, toml
from vaultkit.clients.jsonc import Keys
from vaultkit.errors import ConfigError

_BOM = "\ufeff"
_GONE = object()


class Document:
    """Change `data`, then ask for `text()`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._bytes = _read(path)
        self._format = toml if path.suffix == ".toml" else jsonc
        try:
            whole = (self._bytes or b"").decode()
            self._mark = _BOM if whole.startswith(_BOM) else ""
            self._text = whole.removeprefix(_BOM)
            self._before = self._format.loads(self._text)
            self.data: dict[str, Any] = copy.deepcopy(self._before)
        except (ValueError, RecursionError) as error:
            raise self.refusal(f"cannot be parsed ({error})") from error
        if not isinstance(self.data, dict):
            raise self.refusal("does not hold an object")

    def refusal(self, fault: str) -> ConfigError:
        return ConfigError(f"{self.path} {fault}, so nothing was changed; mend it and run setup again.")

    def table(self, keys: tuple[str, ...], create: bool = False) -> dict[str, Any]:
        table = self.data
        for key in keys:
            table = table.setdefault(key, {}) if create else table.get(key, {})
            if not isinstance(table, dict):
                raise self.refusal(f'has a "{key}" that is not an object')
        return table

    @property
    def changed(self) -> bool:
        return bool(self.data != self._before)

    def text(self) -> str:
        text = self._text
        try:
            for keys, value in _edits((), self._before, self.data):
                text = (
                    self._format.delete(text, keys) if value is _GONE else self._format.put(text, keys, value)
                )
            # An emptied TOML table that had no header of its own leaves no trace.
            result = {key: {} for key, value in self.data.items() if value == {}} | self._format.loads(text)
            text.encode()
        except (ValueError, TOMLKitError) as error:
            raise self.refusal(f"cannot be edited safely ({error})") from error
        if result != self.data:
            raise self.refusal("has a layout that cannot be edited safely")
        return text

    def check(self) -> None:
        """Raises what can be known before any file is written."""
        self.text()
        if self._bytes is not None and not os.access(self.path, os.W_OK):
            raise self.refusal("is read-only")

    def diff(self) -> str:
        # No context: the neighbouring lines may hold another server's secrets.
        name = str(self.path)
        lines = difflib.unified_diff(
            self._text.splitlines(), self.text().splitlines(), name, name, n=0, lineterm=""
        )
        return "\n".join(lines)

    def save(self, backups: Path) -> Path | None:
        """Replaces the file in one step, through any symlink. Returns the copy of what was there."""
        data = (self._mark + self.text()).encode()
        target = Path(os.path.realpath(self.path))
        try:
            if _read(self.path) != self._bytes:
                raise ConfigError(f"{self.path} changed meanwhile, so it was left alone; run setup again.")
            backup = None
            if self._bytes is not None:
                stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%S")
                backups.mkdir(mode=0o700, parents=True, exist_ok=True)
                backup = _new_file(backups, f"{self.path.name}.{stamp}.", ".bak", self._bytes)
            target.parent.mkdir(parents=True, exist_ok=True)
            _replace(target, data)
        except OSError as error:
            raise ConfigError(
                f"{self.path} cannot be written ({error.strerror}), so it is unchanged; mend that and try again."
            ) from error
        return backup


def _read(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ConfigError(f"{path} is not a regular file; move it away and run setup again.")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ConfigError(f"{path} cannot be read ({error.strerror}); make it readable.") from error


def _new_file(folder: Path, prefix: str, suffix: str, data: bytes) -> Path:
    """Readable by its owner alone."""
    descriptor, name = tempfile.mkstemp(suffix, prefix, folder)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
    except OSError:
        os.unlink(name)
        raise
    return Path(name)


def _replace(target: Path, data: bytes) -> None:
    draft = _new_file(target.parent, ".vaultkit-", ".tmp", data)
    try:
        if target.exists():
            status = target.stat()
            with suppress(PermissionError, AttributeError):  # not ours to give away; Windows
                os.chown(draft, status.st_uid, status.st_gid)
            draft.chmod(stat.S_IMODE(status.st_mode))
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _edits(keys: tuple[str | int, ...], old: Any, new: Any) -> Iterator[tuple[Keys, Any]]:
    """Small changes that turn one value into another, so that the comments between them stay."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _edits((*keys, key), old.get(key, _GONE), new.get(key, _GONE))
    elif isinstance(old, list) and isinstance(new, list):
        kept = list(old)
        for index in reversed(range(len(old))):
            if len(kept) > len(new) and old[index] not in new:
                del kept[index]
                yield (*keys, index), _GONE
        for index in reversed(range(len(new), len(kept))):
            yield (*keys, index), _GONE
        for index, value in enumerate(new):
            yield from _edits((*keys, index), kept[index] if index < len(kept) else _GONE, value)
    else:
        yield keys, new
