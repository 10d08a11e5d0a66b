"""Narrowing a scope by folder, tags, properties and time."""

from collections.abc import Callable, Mapping
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from vaultkit.config.folding import fold
from vaultkit.errors import RequestError
from vaultkit.index.arrays import Mask
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.model import Card
from vaultkit.notes.values import values_of
from vaultkit.policy.paths import clean_path
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments
from vaultkit.retrieval.conditions import Condition, condition, moment

PathTest = Callable[[str], bool]
CardTest = Callable[[Card], bool]


def has_tag(tag: str) -> CardTest:
    tag = normalize("NFC", tag).strip().strip("#/").lower()
    return lambda card: any(each == tag or each.startswith(f"{tag}/") for each in card.tags)


def has_property(name: str, test: Condition) -> CardTest:
    return lambda card: any(map(test, values_of(card, name)))


def in_folder(folder: str) -> PathTest:
    prefix = f"{fold(folder)}/"
    return lambda path: fold(path).startswith(prefix)


class Filters(NamedTuple):
    scope: str = "default"
    paths: tuple[PathTest, ...] = ()
    cards: tuple[CardTest, ...] = ()
    after: float | None = None  # seconds since 1970
    before: float | None = None

    @classmethod
    def of(
        cls,
        scope: object,
        project: object,
        type: object,
        status: object,
        folder: object,
        tags: object,
        properties: object,
        after: object,
        before: object,
    ) -> "Filters":
        """From a caller's arguments."""
        properties = {} if properties is None else properties
        if not isinstance(properties, Mapping) or len(properties) > arguments.MAX_ITEMS:
            raise RequestError(
                f"properties must be an object of at most {arguments.MAX_ITEMS} names and values."
            )
        cards = [has_tag(tag) for tag in arguments.texts(tags, "tags")]
        for name, value in (("project", project), ("type", type), ("status", status)):
            if value is not None:
                cards.append(has_property(name, condition(arguments.text(value, name), name)))
        for name, value in properties.items():
            cards.append(
                has_property(
                    arguments.text(name, "A property's name"), condition(value, f"properties.{name}")
                )
            )
        folder = "" if folder is None else clean_path(arguments.text(folder, "folder"))
        return cls(
            arguments.choice(scope, "scope", SCOPES),
            (in_folder(folder),) if folder else (),
            tuple(cards),
            None if after is None else moment(after, "modifiedAfter").timestamp(),
            None if before is None else moment(before, "modifiedBefore").timestamp(),
        )

    def narrow(self, snapshot: Snapshot, notes: Mask) -> Mask:
        if self.after is not None:
            notes = notes & (snapshot.rows[:, 1] / 1e9 >= self.after)
        if self.before is not None:
            notes = notes & (snapshot.rows[:, 1] / 1e9 < self.before)
        if not (self.paths or self.cards):
            return notes
        kept = np.flatnonzero(notes).tolist()
        for path_test in self.paths:
            kept = [note for note in kept if path_test(snapshot.paths[note])]
        for card_test in self.cards:
            kept = [note for note in kept if card_test(snapshot.cards[note])]
        notes = np.zeros_like(notes)
        notes[kept] = True
        return notes
