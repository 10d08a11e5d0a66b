"""A short cut for plain, correct command lines.

Before typer parses anything it imports pydantic, which is a quarter of the time of a search. This reads the
same declarations without it, and leaves help, mistakes and unusual spellings to typer.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from typer.models import ArgumentInfo

Parameter = tuple[str, Any]  # name and type

_EXCLUSION = re.compile(r'-(?:[^\W\d_]{2}|["\[])|-[^=]*\s')


def with_dashes_as_text(command: Callable[..., Any], args: Sequence[str]) -> list[str]:
    """For a command that takes words: a space before `-draft` keeps either parser from seeing a flag in it."""
    _, flags, places = _declared(command)
    if not places or places[0][1] != list[str]:
        return list(args)
    return [
        f" {word}"
        if _EXCLUSION.match(word) and f"-{word}" not in flags and flags.get(before, ("", bool))[1] is bool
        else word
        for before, word in pairwise(["", *args])
    ]


def parse(command: Callable[..., Any], args: Sequence[str]) -> dict[str, Any] | None:
    """The command's arguments as typer would give them, or None. Only types are checked: no ranges or callbacks."""
    given, flags, places = _declared(command)
    words = iter(args)
    for word in words:
        text: str | None = word
        if word in flags:
            name, kind = flags[word]
            text = word if kind is bool else next(words, None)
        elif word.startswith("-") or not places:
            return None
        else:
            name, kind = places[0] if places[0][1] == list[str] else places.pop(0)
        given[name] = None if text is None else _value(kind, text, given[name])
        if given[name] is None:
            return None
    return None if inspect.Parameter.empty in given.values() else given


def _declared(command: Callable[..., Any]) -> tuple[dict[str, Any], dict[str, Parameter], list[Parameter]]:
    """The defaults, the flags by spelling, and the positional arguments."""
    given: dict[str, Any] = {}
    flags: dict[str, Parameter] = {}
    places: list[Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        kind, info = get_args(parameter.annotation)
        if get_origin(kind) is not Literal and NoneType in get_args(kind):
            kind = get_args(kind)[0]
        given[name] = parameter.default
        if isinstance(info, ArgumentInfo):
            places.append((name, kind))
        else:  # inside Annotated, the first spelling lands in `default`
            flags |= dict.fromkeys((info.default, *info.param_decls), (name, kind))
    return given, flags, places


def _value(kind: Any, text: str, before: object) -> object:
    if kind is bool:
        return True
    if kind is int:
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else None
    if not text.isprintable():
        return None
    if kind == list[str]:
        return [*before, text] if isinstance(before, list) else [text]
    return text if kind is str or (get_origin(kind) is Literal and text in get_args(kind)) else None
