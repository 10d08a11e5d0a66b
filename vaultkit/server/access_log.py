"""One JSON line a call, so that an owner can see what an agent read."""

import json
import os
import stat
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from vaultkit.config.discovery import absolute
from vaultkit.errors import ConfigError
from vaultkit.policy.gate import Gate

_MOST_ARGUMENT_CHARS = 65_536
# A named pipe that nobody reads would block the opening.
_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class AccessLog:
    def __init__(self, name: str, gate: Gate) -> None:
        path = absolute(name)
        if gate.relative(path) is not None:
            raise ConfigError(f"--access-log: {path} lies in the vault; choose a file outside it.")
        try:
            self._descriptor = os.open(path, _FLAGS, 0o600)
        except OSError as error:
            raise ConfigError(
                f"--access-log: {path} cannot be opened ({error.strerror}); choose a file that you can write."
            ) from error
        if not stat.S_ISREG(os.fstat(self._descriptor).st_mode):
            raise ConfigError(f"--access-log: {path} is not a regular file; choose one that is.")

    def record(
        self, tool: str, arguments: Mapping[str, Any], answer: Mapping[str, Any] | None, text: str
    ) -> None:
        """`answer` is None for a failed call, whose text is then the error. Raises OSError."""
        notes = [answer, *answer.get("results", ()), *answer.get("passages", ())] if answer else []
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "tool": tool[:100],
            "arguments": arguments if _is_loggable(arguments) else None,
            "paths": list(dict.fromkeys(note["path"] for note in notes if "path" in note)),
            "bytes": len(text.encode()),
            "error": None if answer else text,
        }
        line = json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode(errors="replace") + b"\n"
        # One write to a file in append mode, so that threads and servers can share it.
        if os.write(self._descriptor, line) != len(line):
            raise OSError("The disk is full.")


def _is_loggable(arguments: Mapping[str, Any]) -> bool:
    try:
        return len(json.dumps(arguments, ensure_ascii=False, allow_nan=False)) <= _MOST_ARGUMENT_CHARS
    except (ValueError, RecursionError):
        return False
