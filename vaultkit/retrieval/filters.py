"""Narrowing a scope by folder, tags, properties and time."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from vaultkit.config.folding import fold
from vaultkit.errors import RequestError
from vaultkit.index.arrays import Mask
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.model import Card
from vaultkit.notes.values import bare_name, values_of
from vaultkit.policy.paths import clean_path
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments
from vaultkit.retrieval.conditions import Condition, condition, moment

Selector = Callable[[Snapshot], Mask]  # the notes that pass one test, whatever their tier


def has_tag(tag: str) -> Selector:
    tag = normalize("NFC", tag).strip().strip("#/").lower()

    def select(snapshot: Snapshot) -> Mask:
        tagged = _notes_by(snapshot, "tags", lambda card: card.tags)
        return _mask(
            snapshot, (note for each in tagged if f"{each}/".startswith(f"{tag}/") for note in tagged[each])
        )

    return select


def has_property(name: str, test: Condition) -> Selector:
    def select(snapshot: Snapshot) -> Mask:
        having = _notes_by(snapshot, "properties", lambda card: map(bare_name, card.properties))
        notes = having.get(bare_name(name), ())
        return _mask(
            snapshot, (note for note in notes if any(map(test, values_of(snapshot.cards[note], name))))
        )

    return select


def in_folder(folder: str) -> Selector:
    prefix = f"{fold(folder)}/"
    return with_path(fold, lambda path: path.startswith(prefix))


def with_path(form: Callable[[str], str], test: Callable[[str], bool]) -> Selector:
    """Tests each path in that form. The forms are kept, so `form` must not be made anew for each call."""

    def select(snapshot: Snapshot) -> Mask:
        paths = snapshot.derived(("paths", form), lambda: list(map(form, snapshot.paths)))
        return np.fromiter(map(test, paths), np.bool_, len(paths))

    return select


def _notes_by(snapshot: Snapshot, kind: str, names: Callable[[Card], Iterable[str]]) -> dict[str, list[int]]:
    def gather() -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for note, card in enumerate(snapshot.cards):
            for name in names(card):
                found.setdefault(name, []).append(note)
        return found

    return snapshot.derived(("notes by", kind), gather)


def _mask(snapshot: Snapshot, notes: Iterable[int]) -> Mask:
    mask = np.zeros(len(snapshot.paths), np.bool_)
    mask[list(notes)] = True
    return mask


class Filters(NamedTuple):
    scope: str = "default"
    paths: tuple[Selector, ...] = ()
    cards: tuple[Selector, ...] = ()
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
        for select in self.paths + self.cards:
            notes = notes & select(snapshot)
        return notes
