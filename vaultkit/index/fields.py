"""The parts of a note that search sees, and what each weighs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from vaultkit.notes.model import Card
from vaultkit.notes.values import leaves
from vaultkit.policy.paths import name_of

# Weights are whole numbers, so that their sums do not depend on the order of adding.
BODY = 4
HEADING = 4  # on top of BODY for a heading's own passage
ADDRESS = 1  # URLs, link destinations and HTML tags: findable, but seldom what a note is about
CARD_WEIGHTS = {"title": 8, "path": 8, "alias": 8, "tag": 6, "frontmatter": 5, "folder": 2}

_ADDRESS = re.compile(r"(\]\([^()\s]++|https?://[^\s<>()\[\]]++|</?[A-Za-z][^<>\n]*+>)")
_NOT_CONTENT = ("aliases", "alias", "tags", "tag", "title", "cssclasses", "vaultkit")


class Field(NamedTuple):
    kind: Literal["title", "path", "alias", "tag", "frontmatter", "folder"]
    text: str
    key: str = ""  # the property that a `frontmatter` field comes from


def card_fields(path: str, card: Card) -> Iterator[Field]:
    """Everything outside the body, the most telling first."""
    name = name_of(path)
    yield Field("title", card.title or name)
    if card.title and card.title.casefold() != name.casefold():
        yield Field("path", name)
    for alias in card.aliases:
        yield Field("alias", alias)
    for tag in shown_tags(card):
        yield Field("tag", tag)
    for key, value in card.properties.items():
        if key.lower() not in _NOT_CONTENT:
            for leaf in leaves(value):
                if not isinstance(leaf, bool):
                    yield Field("frontmatter", str(leaf), key)
    if folder := path.rpartition("/")[0]:
        yield Field("folder", folder)


def shown_tags(card: Card) -> list[str]:
    """The tags that stand outside comments."""
    commented = set(card.comment_tags)
    return [tag for tag in card.tags if tag not in commented]


def split_addresses(text: str) -> tuple[str, str]:
    """Prose, and the addresses that stood in it."""
    if "](" not in text and "://" not in text and "<" not in text:
        return text, ""
    parts = _ADDRESS.split(text)
    return " ".join(parts[::2]), " ".join(parts[1::2]).replace("%20", " ")


def blank_addresses(text: str) -> str:
    """The prose, at its own offsets."""
    return _ADDRESS.sub(lambda found: " " * len(found[0]), text)
