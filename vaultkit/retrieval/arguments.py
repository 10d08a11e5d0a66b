"""Checks of a caller's arguments. Messages use the tools' names for them."""

import re
from collections.abc import Collection, Sequence

from vaultkit.config.values import shown
from vaultkit.errors import RequestError

MAX_QUERY_CHARS = 500
MAX_OBJECTIVE_CHARS = 2_000
MAX_VALUE_CHARS = 1_024
MAX_ITEMS = 20

_SURROGATE = re.compile("[\ud800-\udfff]")


def text(value: object, name: str, most: int = MAX_VALUE_CHARS) -> str:
    if not isinstance(value, str):
        raise RequestError(f"{name} must be text, not {shown(value)}.")
    if not value.strip() or len(value) > most:
        found = f"it has {len(value):,}" if value.strip() else "it is blank"
        raise RequestError(f"{name} must have from 1 to {most:,} characters, and {found}.")
    if _SURROGATE.search(value):
        raise RequestError(f"{name} is not valid Unicode; send it as UTF-8.")
    return value


def texts(value: object, name: str, most: int = MAX_ITEMS) -> list[str]:
    items = () if value is None else [value] if isinstance(value, str) else value
    if not isinstance(items, Sequence) or len(items) > most:
        raise RequestError(f"{name} must be a list of at most {most} texts.")
    return [text(item, f"Each of {name}") for item in items]


def integer(value: object, name: str, low: int, high: int, default: int | None = None) -> int:
    if value is None:
        value = default
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise RequestError(f"{name} must be a whole number from {low} to {high}, not {shown(value)}.")
    return value


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise RequestError(f"{name} must be true or false, not {shown(value)}.")
    return value


def choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise RequestError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}.")
    return value
