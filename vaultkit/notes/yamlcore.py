"""Frontmatter as YAML 1.2 core, within limits, giving only what strict JSON can hold.

Values are built straight from the parser's events. PyYAML's own composer recurses, and has
no way to stop at a depth or to count what aliases repeat.
"""

import json
import math
import re
from itertools import accumulate
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from vaultkit.notes.limits import MAX_ALIAS_CHARS, MAX_FRONTMATTER_DEPTH
from vaultkit.notes.text import well_formed

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
_TYPED = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_SURROGATE_PAIR = re.compile(r"\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_TOO_DEEP = f"it is nested more than {MAX_FRONTMATTER_DEPTH} deep"
_HANDLER = YAMLHandler()


class Loaded(NamedTuple):
    """Lines count from 0, within the block."""

    properties: dict[str, Any]
    key_lines: dict[str, int]
    bracketed: list[tuple[str, str, int]]  # (property, value, line) of each string that may be a link


class Refused(NamedTuple):
    cause: str
    line: int
    past_limit: bool = False


class _Stop(Exception):
    def __init__(self, cause: str, event: Any, past_limit: bool = False) -> None:
        self.refused = Refused(cause, event.start_mark.line, past_limit)


def load(block: str) -> Loaded | Refused:
    if block.lstrip().startswith("{"):
        # JSON spells an emoji as two escapes, which YAML parsers reject.
        block = _SURROGATE_PAIR.sub(lambda m: m[0] if m[0] == "\\\\" else json.loads(f'"{m[0]}"'), block)
    try:
        loaded: Loaded = _HANDLER.load(block, Loader=_CoreLoader)
    except _Stop as stop:
        return stop.refused
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        # libyaml reads ahead, so it can meet its own, higher limit on depth before ours is reached.
        depths = accumulate(1 if char in "[{" else -1 for char in block if char in "[]{}")
        if max(depths, default=0) > MAX_FRONTMATTER_DEPTH:
            return Refused(_TOO_DEEP, mark.line if mark else 0, past_limit=True)
        cause = well_formed(error.problem or "bad syntax")
        if cause.endswith("cannot start any token"):  # the commonest fault, from a handle such as @name
            cause = "a value starts with @, ` or %, or a line with a tab"
        return Refused(cause, mark.line if mark else 0)
    except (yaml.YAMLError, ValueError, OverflowError):
        return Refused("it holds a control character or an invalid escape", 0)
    return loaded


class _CoreLoader:
    """What `yaml.load` needs of a loader."""

    def __init__(self, block: str) -> None:
        self.parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(block)
        self.next_event = self.parser.get_event
        self.key_lines: dict[str, int] = {}
        self.bracketed: list[tuple[str, str, int]] = []
        self.property = ""
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self.size = 0  # of all values so far, with aliases expanded
        self.repeated = 0
        self.deepest = 0

    def dispose(self) -> None:
        self.parser.dispose()

    def get_single_data(self) -> Loaded:
        self.next_event()
        properties = None
        if isinstance(self.next_event(), yaml.DocumentStartEvent):
            first = self.next_event()
            properties = self.value(first, 0)
            if properties is not None and not isinstance(properties, dict):
                raise _Stop("it is not a set of `name: value` lines", first)
            self.next_event()
            if not isinstance(event := self.next_event(), yaml.StreamEndEvent):
                raise _Stop("it holds a second document", event)
        return Loaded(properties or {}, self.key_lines, self.bracketed)

    def value(self, event: Any, depth: int, is_key: bool = False) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event, depth)
        size, deepest = self.size, self.deepest
        self.deepest = depth
        self.size += 1
        value: Any
        if kind is yaml.ScalarEvent:
            value = well_formed(event.value)
            self.size += len(value)
            if not is_key:
                if value.startswith(("[", "![")):
                    self.bracketed.append((self.property, value, event.start_mark.line))
                elif event.tag in _TYPED or not (event.style or event.tag):
                    value = _plain(value)
        else:
            self.reach(depth + 1, event)
            value = self.mapping(depth + 1) if kind is yaml.MappingStartEvent else self.sequence(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - size, self.deepest - depth)
        self.deepest = max(deepest, self.deepest)
        return value

    def sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self.next_event()) is not yaml.SequenceEndEvent:
            items.append(self.value(event, depth))
        return items

    def mapping(self, depth: int) -> dict[str, Any]:
        items: dict[str, Any] = {}
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            key = _spelling(self.value(event, depth, is_key=True))
            if key in items:
                raise _Stop(f'the key "{key[:80]}" is repeated', event)
            if depth == 1:
                self.property = key
                self.key_lines[key] = event.start_mark.line
            items[key] = self.value(self.next_event(), depth)
        return items

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise _Stop("a value that starts with * needs quotes", event)
        value, size, height = self.anchors[event.anchor]
        self.size += size
        self.repeated += size
        if self.repeated > MAX_ALIAS_CHARS:
            raise _Stop(f"its YAML aliases repeat more than {MAX_ALIAS_CHARS:,} characters", event, True)
        self.reach(depth + height, event)
        return value

    def reach(self, depth: int, event: Any) -> None:
        if depth > MAX_FRONTMATTER_DEPTH:
            raise _Stop(_TOO_DEEP, event, True)
        self.deepest = max(self.deepest, depth)


def _plain(text: str) -> Any:
    """An unquoted scalar. A number that JSON readers would round or reject stays as written."""
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text) if len(text) <= 64 else None
    if match is None:
        return text
    if match.lastgroup:
        whole = int(text, 10 if match["decimal"] else 0)
        return whole if abs(whole) <= 2**53 else text
    return number if math.isfinite(number := float(text)) else text


def _spelling(key: Any) -> str:
    """A key as a string. The template placeholder `{{date}}` is a mapping whose key is a mapping."""
    if isinstance(key, str):
        return key
    if isinstance(key, list):
        return "[" + ", ".join(map(_spelling, key)) + "]"
    if isinstance(key, dict):
        pairs = (name if value is None else f"{name}: {_spelling(value)}" for name, value in key.items())
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(key)
