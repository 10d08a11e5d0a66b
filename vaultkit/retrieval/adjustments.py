"""What a vault knows beyond its words: names, routes, and which notes are superseded."""

import numpy as np

from vaultkit.index.arrays import Mask, Scores
from vaultkit.index.keys import name_key, names_of
from vaultkit.index.words import fold_text, words_of
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.filters import Filters, in_folder
from vaultkit.retrieval.succession import replacements
from vaultkit.retrieval.terms import Terms, contains

Parts = dict[str, float]

ROUTE = 0.2
IDENTIFIER = 1.0  # its parts alone, even in a title, are another thing: REQ-124 is not REQ-123
EXACT_NAME = 2.0  # more than all other parts together
SUPERSEDED = 0.25  # the share of its score that such a note loses
_MOST_NAMED = 50
_STEP = 0.001


def named_exactly(corpus: Corpus, allowed: Mask, *texts: str) -> dict[int, float]:
    """The bonus of each note that the query names. `C++` beats `C` for "C++"; a file's name beats an alias."""
    snapshot = corpus.snapshot
    bonuses: dict[int, float] = {}
    for text in dict.fromkeys(fold_text(text).strip().strip("[]").removesuffix(".md") for text in texts):
        key = name_key(text)
        for note in [note for note in snapshot.with_key("name", key) if allowed[note]][:_MOST_NAMED]:
            for position, name in enumerate(names_of(snapshot.paths[note], snapshot.card(note))):
                literal = fold_text(name).strip() == text
                if text and (literal or (key and name_key(name) == key)):
                    bonus = EXACT_NAME + literal + (position == 0) / 2
                    bonuses[note] = max(bonus, bonuses.get(note, 0))
    return bonuses


def holding_identifier(terms: Terms, allowed: Mask) -> list[int]:
    """The notes that have, whole, the identifier that the query is about. None if it is commonplace."""
    subject = terms.subject()
    notes = subject.matches.notes[allowed[subject.matches.notes]].tolist() if subject else []
    return notes if len(notes) <= _MOST_NAMED else []


def route_bonus(corpus: Corpus, terms: Terms) -> Scores:
    snapshot = corpus.snapshot
    bonus = np.zeros(len(corpus.notes), np.float32)
    for folder, triggers in snapshot.settings.search.routes.items():
        written = words_of(terms.text)
        if any(
            contains(written, wanted)
            or (len(wanted) == 1 and any(wanted[0] in term.forms for term in terms.terms))
            for wanted in map(words_of, triggers)
        ):
            bonus[_notes_in(corpus, folder)] = ROUTE
    return bonus


def _notes_in(corpus: Corpus, folder: str) -> Mask:
    filters = Filters(paths=(in_folder(folder),))
    return corpus.snapshot.derived(
        ("route", corpus.tiers, folder), lambda: filters.narrow(corpus.snapshot, corpus.notes)
    )


def adjust(corpus: Corpus, parts: dict[int, Parts], exact: dict[int, float], holders: list[int]) -> None:
    """Puts each superseded note below its replacement, and then named notes above all."""
    for note in holders:
        parts[note]["identifier"] = IDENTIFIER
    replaced = replacements(corpus)
    old = sorted((note for note in parts if note in replaced), key=corpus.snapshot.paths.__getitem__)
    for note in old:
        parts[note]["superseded"] = -SUPERSEDED * max(0.0, sum(parts[note].values()))
    # The replacement rises to meet it: sinking the better match would bury both. Each pass climbs a chain.
    for _ in old:
        for note in old:
            for new in replaced[note]:
                if new in parts and note not in replaced.get(new, ()):
                    lift = sum(parts[note].values()) + _STEP - sum(parts[new].values())
                    if lift > _STEP / 2:
                        parts[new]["replaces"] = parts[new].get("replaces", 0) + lift
    for note, bonus in exact.items():
        # A replacement that has the same name stays ahead, whichever of the two has it as its file's name.
        parts[note]["exactName"] = min(
            [bonus, *(exact[new] for new in replaced.get(note, ()) if new in exact)]
        )
