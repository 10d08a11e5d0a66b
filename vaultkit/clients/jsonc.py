"""Edits to JSON with comments that leave every other character where it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    key: str | int
    start: int  # of the key, in an object
    value: int
    end: int


class _Container(NamedTuple):
    start: int
    items: list[_Item]
    close: int

    def find(self, key: str | int) -> _Item | None:
        found = [item for item in self.items if item.key == key]
        if len(found) > 1:
            raise ValueError(f'"{key}" is there twice')
        return found[0] if found else None


def loads(text: str) -> Any:
    """Raises ValueError. A file with no value yet counts as an empty object."""
    plain = _blank(_TRAILING_COMMA, _blank(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def put(text: str, keys: Keys, value: object) -> str:
    """Replaces or adds one value. Its container must exist."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _blank(_COMMENT, text).strip():
        text = f"{text.rstrip()}{newline}{{}}{newline}".lstrip()
    bare = _blank(_COMMENT, text)
    container = _container(bare, keys[:-1])
    unit = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "

    def written(indent: str) -> str:
        return json.dumps(value, ensure_ascii=False, indent=unit).replace("\n", newline + indent)

    if item := container.find(keys[-1]):
        return text[: item.value] + written(_indent(text, item.start)) + text[item.end :]

    label = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if isinstance(keys[-1], str) else ""
    place = len(text[: container.close].rstrip())  # after any comment
    outer = _indent(text, container.start)
    if not container.items:
        added = f"{newline}{outer}{unit}{label}{written(outer + unit)}{newline}{outer}"
        return text[:place] + added + text[container.close :]
    last = container.items[-1]
    if "\n" in text[container.start : container.close]:
        indent = _indent(text, last.start)
        added = f"{newline}{indent}{label}{written(indent)}"
    else:
        added = f" {label}{json.dumps(value, ensure_ascii=False)}"
    if "," in bare[last.end : container.close]:
        return f"{text[:place]}{added},{text[place:]}"
    return f"{text[: last.end]},{text[last.end : place]}{added}{text[place:]}"


def delete(text: str, keys: Keys) -> str:
    bare = _blank(_COMMENT, text)
    container = _container(bare, keys[:-1])
    item = container.find(keys[-1])
    assert item
    comma = bare.find(",", item.end, container.close)
    if comma < 0 and len(container.items) > 1:
        comma = bare.rfind(",", container.start, item.start)
    before, after = text[: item.start], text[item.end :]
    if comma >= item.end:
        after = text[item.end : comma] + text[comma + 1 :]
    elif comma >= 0:
        before = text[:comma] + text[comma + 1 : item.start]
    if not (before[container.start + 1 :] + after[: len(after) - len(text) + container.close]).strip():
        return text[: container.start + 1] + text[container.close :]
    # The line break before the item may end a comment, so it goes only if another follows.
    before = before.rstrip(" \t")
    if after.startswith(("\n", "\r\n")):
        before = before.removesuffix("\n").removesuffix("\r")
    return before + after


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of the pattern's group, so that offsets stay the same."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _container(bare: str, keys: Keys) -> _Container:
    plain = _blank(_TRAILING_COMMA, bare)
    container = _scan(plain, _skip(plain, 0))
    for key in keys:
        item = container.find(key)
        assert item
        container = _scan(plain, item.value)
    return container


def _scan(plain: str, start: int) -> _Container:
    items: list[_Item] = []
    at = _skip(plain, start + 1)
    while plain[at] not in "]}":
        key, after_key = _decode(plain, at) if plain[start] == "{" else (len(items), at)
        value = _skip(plain, after_key)
        items.append(_Item(key, at, value, _decode(plain, value)[1]))
        at = _skip(plain, items[-1].end)
    return _Container(start, items, at)


def _skip(plain: str, at: int) -> int:
    found = _BETWEEN.match(plain, at)
    return found.end() if found else at


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
