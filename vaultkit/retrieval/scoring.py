"""Scoring notes against a query's terms and its meaning.

Every note gets a rough score from its words and its own vector. The best few are then scored closely.
A score is the sum of named parts, which `explain` shows.
"""

from typing import NamedTuple

import numpy as np

from vaultkit.index.arrays import Ids, Mask, Scores, offsets, ranges
from vaultkit.index.snapshot import Snapshot
from vaultkit.retrieval import semantic
from vaultkit.retrieval.adjustments import Parts, route_bonus
from vaultkit.retrieval.closeup import CloseUp
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.semantic import Meaning
from vaultkit.retrieval.terms import Terms

CANDIDATES = 25  # the highest limit that a budget allows
PASSAGE_SHARE = 0.5  # of the keyword and of the semantic score; the rest is the note as a whole
NAMES = (
    0.3  # the extra for a match in the name, aliases, tags or properties, even where the body is saturated
)
PROXIMITY = 0.2  # as a share of the keyword weight
NEAR_WORDS = 2.0  # as a multiple of the semantic weight
MEANING_ALONE = 0.3  # the cosine that a note needs when it has none of the query's words


class Scored(NamedTuple):
    parts: dict[int, Parts]  # by note
    slots: Scores  # complete for those notes alone


class _Slots(NamedTuple):
    """The slots of some notes, one note after another."""

    numbers: Ids
    counts: Ids
    cards: Ids  # where each note starts in `numbers`

    @classmethod
    def of(cls, snapshot: Snapshot, notes: Ids) -> "_Slots":
        firsts, ends = snapshot.slot_offsets[notes], snapshot.slot_offsets[notes + 1]
        return cls(ranges(firsts, ends), ends - firsts, offsets(ends - firsts)[:-1])

    def best(self, scores: Scores) -> Scores:
        return np.maximum.reduceat(scores, self.cards)

    def best_passages(self, scores: Scores) -> Ids:
        """The slot of each note's first best passage, or of its card if it has no body."""
        scores = scores.copy()
        scores[self.cards] = -np.inf
        leading = (scores == self.best(scores).repeat(self.counts)).nonzero()[0]
        slots: Ids = self.numbers[leading[leading.searchsorted(self.cards)]]
        return slots


def score(
    corpus: Corpus,
    terms: Terms,
    allowed: Mask,
    meaning: Meaning | None,
    weight: float,
    always: list[int],
    listing: bool,
) -> Scored:
    """`weight` is the meaning's. With `listing`, a note needs no match."""
    snapshot = corpus.snapshot
    # Scaled so that a score is at most about 1, whatever the weight.
    total = (1 - weight) * (1 + PROXIMITY) + weight * (1 + NEAR_WORDS)
    by_words, by_meaning = np.float32((1 - weight) / total), np.float32(weight / total)

    body, cards, slots = _keyword(corpus, terms)
    names = np.float32(NAMES) * cards
    matched = allowed & (body > 0)
    scale = by_words / ((body + names)[matched].max() if matched.any() else np.float32(1))
    body, names = body * scale, names * scale
    slots *= scale
    routes = route_bonus(corpus, terms)
    rough, eligible = body + names + routes, allowed if listing else matched
    if meaning:
        whole = cosines = semantic.note_cosines(snapshot, *meaning)
        if not by_words:  # with no words to go by, the one telling passage of a long note has to be found
            every = _Slots.of(snapshot, np.arange(len(whole)))
            cosines = _blend(whole, every.best(semantic.slot_cosines(snapshot, *meaning, every.numbers)))
        if _means_something(snapshot, terms):
            eligible = eligible | (allowed & (cosines >= MEANING_ALONE))
        rough += by_meaning * cosines

    notes = _candidates(snapshot, rough, eligible, always)
    if not len(notes):
        return Scored({}, slots)
    own = _Slots.of(snapshot, notes)
    own_scores = slots[own.numbers] + (cards[notes] * scale).repeat(own.counts)
    columns = {"keyword": body[notes], "names": names[notes]} if by_words else {}
    if meaning:
        cosines = semantic.slot_cosines(snapshot, *meaning, own.numbers)
        columns["semantic"] = by_meaning * _blend(whole[notes], own.best(cosines))
        own_scores += by_meaning * cosines
    close = CloseUp(corpus, terms.terms, own.best_passages(own_scores))
    if by_words:
        columns["proximity"] = by_words * np.float32(PROXIMITY) * close.proximity()
    if meaning:
        columns["nearWords"] = by_meaning * np.float32(NEAR_WORDS) * close.near_words(meaning.vectors)
    if routes.any():
        columns["route"] = routes[notes]
    rows = zip(notes.tolist(), np.array(list(columns.values())).T.tolist(), strict=True)
    slots[own.numbers] = own_scores
    slots /= by_words + by_meaning
    return Scored({note: dict(zip(columns, row, strict=True)) for note, row in rows}, slots)


def _keyword(corpus: Corpus, terms: Terms) -> tuple[Scores, Scores, Scores]:
    """BM25F by note, of the card alone by note, and what each slot adds to the card."""
    whole, cards, best = np.zeros((3, len(corpus.notes)), np.float32)
    slots = np.zeros(len(corpus.note_of_slot), np.float32)
    for term in terms.terms:
        weight, matches = np.float32(term.weight), term.matches
        whole[matches.notes] += weight * matches.in_note
        cards[matches.notes] += weight * matches.in_card
        slots[matches.slots] += weight * matches.in_slot
    touched = (slots > 0).nonzero()[0]
    np.maximum.at(best, corpus.note_of_slot[touched], slots[touched])
    return _blend(whole, cards + best), cards, slots


def _blend(whole: Scores, passage: Scores) -> Scores:
    return np.float32(1 - PASSAGE_SHARE) * whole + np.float32(PASSAGE_SHARE) * passage


def _means_something(snapshot: Snapshot, terms: Terms) -> bool:
    """A static model gives any string a vector, so nonsense has to be told by its words."""
    embedder = snapshot.setup.embedder()
    own = [term for term in terms.terms if term.essential]
    # The notes' own jargon is no nonsense, but alone it is near only to notes of like spelling.
    if not embedder or not any(embedder.knows(term.word) for term in own):
        return False
    known = sum(bool(len(term.matches.notes) or embedder.knows(term.word)) for term in own)
    return 2 * known > len(own)


def _candidates(snapshot: Snapshot, scores: Scores, eligible: Mask, always: list[int]) -> Ids:
    """The best notes, in rising order. Ties at the cut go by path."""
    notes = np.flatnonzero(eligible)
    best = notes.tolist() if len(notes) <= CANDIDATES else []
    if len(notes) > CANDIDATES:
        own = scores[notes]
        cut = np.partition(own, -CANDIDATES)[-CANDIDATES]
        best = notes[own > cut].tolist()
        best += sorted(notes[own == cut].tolist(), key=snapshot.paths.__getitem__)[: CANDIDATES - len(best)]
    return np.array(sorted({*best, *always}), np.intp)
