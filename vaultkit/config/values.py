"""Checks of single values. Each takes the value and its name for messages, and returns it in normal form.

They mirror schemas/config.schema.json, because importing a schema validator would double start-up time.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import TypeVar

from vaultkit.errors import ConfigError, did_you_mean

T = TypeVar("T")
Check = Callable[[object, str], T]

MAX_PATTERN_CHARS = 1_024
MAX_WILDCARDS = 32
MAX_LIST_ITEMS = 5_000
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def shown(value: object) -> str:
    text = f'"{value}"' if isinstance(value, str) else repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def text(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ConfigError(f"{name} must be text that is not empty, not {shown(value)}.")
    if len(value) > MAX_PATTERN_CHARS:
        raise ConfigError(f"{name}: {shown(value)} is over {MAX_PATTERN_CHARS:,} characters; shorten it.")
    return value


def integer(low: int, high: int) -> Check[int]:
    def check(value: object, name: str) -> int:
        if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
            raise ConfigError(f"{name} must be a whole number from {low:,} to {high:,}, not {shown(value)}.")
        return value

    return check


def number(low: float, high: float) -> Check[float]:
    def check(value: object, name: str) -> float:
        if not isinstance(value, int | float) or isinstance(value, bool) or not low <= value <= high:
            raise ConfigError(f"{name} must be a number from {low} to {high}, not {shown(value)}.")
        return float(value)

    return check


def one_of(choices: Collection[str]) -> Check[str]:
    def check(value: object, name: str) -> str:
        if not isinstance(value, str) or value not in choices:
            hint = did_you_mean(str(value), choices) or f" Use one of: {', '.join(choices)}."
            raise ConfigError(f"{name}: unknown value {shown(value)}.{hint}")
        return value

    return check


def list_of(item: Check[T]) -> Check[tuple[T, ...]]:
    def check(value: object, name: str) -> tuple[T, ...]:
        if not isinstance(value, list | tuple):
            example = shown(value) if isinstance(value, str) else '"a", "b"'
            raise ConfigError(f"{name} must be a list, such as [{example}].")
        if len(value) > MAX_LIST_ITEMS:
            raise ConfigError(f"{name} has more than {MAX_LIST_ITEMS:,} items; use broader ones.")
        return tuple(item(each, name) for each in value)

    return check


def table_of(key: Check[str], item: Check[T]) -> Check[dict[str, T]]:
    def check(value: object, name: str) -> dict[str, T]:
        if not isinstance(value, dict):
            raise ConfigError(f"{name} must be a table, such as {{ name = value }}, not {shown(value)}.")
        return {key(k, name): item(v, f"{name}.{k}") for k, v in value.items()}

    return check


def pattern(value: object, name: str) -> str:
    """A glob. Forms that could never match are refused, since in `excluded` they would fail open."""
    glob = text(value, name)
    if "\\" in glob or {"", ".", ".."} & set(glob.split("/")):
        raise ConfigError(
            f"{name}: the pattern {shown(glob)} can match nothing; "
            'write it from the vault\'s root with "/", such as "Folder/**".'
        )
    if len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
        raise ConfigError(
            f"{name}: the pattern {shown(glob)} has over {MAX_WILDCARDS} wildcards; simplify it."
        )
    return glob


def inner_path(value: object, name: str) -> str:
    """A literal path inside the vault."""
    path = unicodedata.normalize("NFC", text(value, name)).strip().replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or re.match(r"/|~/|[A-Za-z]:/", path):
        raise ConfigError(
            f'{name}: {shown(value)} is not a path inside the vault; write it from the root, such as "Folder".'
        )
    if "*" in path:
        raise ConfigError(f'{name}: {shown(value)} must be a literal path; name the folder without "*".')
    if any(char < " " for char in path):
        raise ConfigError(
            f'{name}: {shown(path.encode())} holds a control character; separate folders with "/".'
        )
    return "/".join(parts)


def is_hub_name(value: str) -> bool:
    return bool(_HUB_NAME.fullmatch(value)) and ".." not in value


def hub_name(value: object, name: str) -> str:
    """A vault may come from a stranger, so its configuration cannot point at a folder."""
    model = text(value, name)
    if model != "none" and not is_hub_name(model):
        raise ConfigError(f'{name} must be a hub name such as "owner/model", or "none", not {shown(model)}.')
    return model


def language(value: object, name: str) -> str:
    import Stemmer

    return one_of(Stemmer.algorithms())(value, name)
