"""Edits to TOML. tomlkit takes the comment above a table as part of the table before it, and can put a new
table where it captures other keys. So whole tables are added and removed by line, wherever that works."""

import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

from vaultkit.clients.jsonc import Keys

loads = tomllib.loads


def put(text: str, keys: Keys, value: object) -> str:
    """Replaces or adds one value. Its container must exist."""
    newline = "\r\n" if "\r\n" in text else "\n"
    root = tomlkit.parse(text)
    container = _at(root, keys[:-1])
    if isinstance(value, dict) and keys[-1] not in container:
        nested: Any = value
        for key in reversed(keys):
            nested = {key: nested}
        gap = "" if not text else newline if text.endswith("\n") else newline * 2
        with suppress(tomllib.TOMLDecodeError):  # an inline table cannot be added to from outside
            loads(longer := text + gap + tomlkit.dumps(nested).replace("\n", newline))
            return longer
    if isinstance(container, list) and keys[-1] == len(container):
        container.append(value)
    else:
        container[keys[-1]] = value
    return root.as_string().replace("\r\n", "\n").replace("\n", newline)


def delete(text: str, keys: Keys) -> str:
    kept: list[str] = []
    pending: list[str] = []  # blank lines and comments, which belong to whatever follows them
    inside = False
    for line in text.splitlines(keepends=True):
        if not line.strip() or line.lstrip().startswith("#"):
            pending.append(line)
            continue
        if header := _header(line):
            inside = header[: len(keys)] == list(keys)
            if inside:
                kept += pending[:-1] if pending and not pending[-1].strip() else pending
        if not inside:
            kept += [*pending, line]
        pending = []
    if (shorter := "".join(kept + pending)) != text:
        return shorter
    root = tomlkit.parse(text)
    del _at(root, keys[:-1])[keys[-1]]
    return root.as_string()


def _header(line: str) -> list[str]:
    """The keys of a table's header, if the line is one."""
    keys = []
    with suppress(tomllib.TOMLDecodeError):
        table: Any = loads(line) if line.lstrip().startswith("[") else None
        while table and isinstance(table, dict):
            key, table = table.popitem()
            keys.append(key)
    return keys


def _at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value[key]
    return value
