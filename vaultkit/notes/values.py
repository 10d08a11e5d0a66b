"""Reading the values of properties."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from vaultkit.notes.linktext import parse_link
from vaultkit.notes.model import Card

Scalar = str | int | float | bool

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d\S*(?: [-+]\d\d:?\d\d)?)?", re.ASCII)


def leaves(value: Any) -> Iterator[Scalar]:
    """The scalars in a value, at any depth."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield value


@lru_cache(maxsize=1_024)
def property_name(key: str) -> str:
    """`Superseded-By`, `supersededBy` and `superseded by` are all `superseded_by`."""
    return re.sub(r"[-\s]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).casefold()


@lru_cache(maxsize=1_024)
def bare_name(key: str) -> str:
    return property_name(key).replace("_", "")


def values_of(card: Card, name: str) -> list[Scalar]:
    """The scalars under a property, however its name is cased or joined."""
    name = bare_name(name)
    return [
        leaf for key, value in card.properties.items() if bare_name(key) == name for leaf in leaves(value)
    ]


def text_of(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def moment_of(value: object) -> datetime | None:
    """An ISO 8601 date or time, also as a link to a daily note. Without a zone it is UTC."""
    if not isinstance(value, str):
        return None
    text = value.strip()
    if text.startswith("[") and (link := parse_link(text)):
        text = link.target.rpartition("/")[2].removesuffix(".md")
    if not _DATE.fullmatch(text):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
