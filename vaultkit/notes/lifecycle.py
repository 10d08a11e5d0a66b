"""What a note's properties say of its age and its successors."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import TypeVar

from vaultkit.notes.linktext import parse_link
from vaultkit.notes.model import Card
from vaultkit.notes.values import moment_of, text_of, values_of

Key = TypeVar("Key")  # a note's path or number

_RETIRED = re.compile(r"\W*+(?:superseded|deprecated)\b", re.IGNORECASE)  # also "Superseded by ADR-7"
# What a template holds until there is something to name.
_PLACEHOLDERS = ("-", "n/a", "no", "none", "nothing", "tbd")


def is_retired(card: Card) -> bool:
    return any(_RETIRED.match(text_of(value)) for value in values_of(card, "status"))


def successors(card: Card) -> list[str]:
    return _targets(card, "superseded_by")


def predecessors(card: Card) -> list[str]:
    return _targets(card, "supersedes")


def replacements(
    cards: Iterable[tuple[Key, Card]], resolve: Callable[[str, Key], Key | None]
) -> dict[Key, set[Key]]:
    """For each note that is no longer in force, the notes that replace it; there may be none.

    `resolve` gives the note that a link target in a note means, among those that the caller may see.
    """
    found: dict[Key, set[Key]] = {}

    def others(targets: list[str], note: Key) -> set[Key]:
        return {other for target in targets if (other := resolve(target, note)) is not None} - {note}

    for note, card in cards:
        if (targets := successors(card)) or is_retired(card):
            found.setdefault(note, set()).update(others(targets, note))
        for old in others(predecessors(card), note):
            found.setdefault(old, set()).add(note)
    return found


def _targets(card: Card, name: str) -> list[str]:
    """Link targets. A plain name counts too: an unquoted `[[Name]]` is a nested list to YAML."""
    texts = [value.strip() for value in values_of(card, name) if isinstance(value, str)]
    texts = [text for text in texts if text.lower() not in _PLACEHOLDERS]
    return [target for text in texts if (target := link.target if (link := parse_link(text)) else text)]


def overdue(card: Card, review_days: Mapping[str, int], today: date) -> str | None:
    """Why the note is due for review, to follow its name in a sentence."""

    def dates(*names: str) -> list[date]:
        return [
            moment.date() for name in names for value in values_of(card, name) if (moment := moment_of(value))
        ]

    if (due := min(dates("review_by"), default=today)) < today:
        return f"was due for review on {due}"
    intervals = [
        review_days[kind]
        for value in values_of(card, "type")
        if (kind := text_of(value).lower()) in review_days
    ]
    checked = max(dates("verified", "updated"), default=today)
    if intervals and (today - checked).days > min(intervals):
        return f"was last verified or updated on {checked}, more than {min(intervals)} days ago"
    return None
