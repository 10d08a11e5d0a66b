"""The notes in one scope. Every statistic, word form and relation that a search uses comes from here,
so nothing outside the scope can influence an answer."""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vaultkit.index import fields
from vaultkit.index.arrays import Ids, Mask, Scores, joined, run_starts
from vaultkit.index.postings import Postings
from vaultkit.index.segment import POSTINGS
from vaultkit.index.snapshot import Snapshot
from vaultkit.links.resolve import Resolver
from vaultkit.policy.tiers import Tier

K1 = 1.2
B = 0.75
CARD_B = 0.5
_CACHED_POSTINGS = 300_000  # at least; more in a large vault


class Matches(NamedTuple):
    """Where a term occurs, with its BM25F saturations. A note's card counts in each of its passages."""

    notes: Ids
    in_note: Scores  # card and whole body
    in_card: Scores
    slots: Ids
    in_slot: Scores  # what a passage adds to the card


def corpus_of(snapshot: Snapshot, tiers: Iterable[Tier]) -> "Corpus":
    chosen = tuple(tiers)
    return snapshot.derived(("corpus", chosen), lambda: Corpus(snapshot, chosen))


class Corpus:
    def __init__(self, snapshot: Snapshot, tiers: tuple[Tier, ...]) -> None:
        self.snapshot = snapshot
        self.tiers = tiers
        self.notes: Mask = np.isin(snapshot.tiers, tiers)
        self.count = int(self.notes.sum())
        self._cache: OrderedDict[object, Matches] = OrderedDict()
        self._cached = 0
        self._lock = threading.Lock()

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.snapshot.paths[note] for note in np.flatnonzero(self.notes).tolist())

    def resolve(self, target: str, source: int) -> int | None:
        """The other note in scope that a link means."""
        path = self.resolver.resolve(target, self.snapshot.paths[source]).path
        return None if path in (None, self.snapshot.paths[source]) else self.snapshot.numbers[path or ""]

    @cached_property
    def postings(self) -> list[tuple[int, Postings]]:
        """Each segment's, with the number of its first slot."""
        firsts = self.snapshot.slot_offsets[self.snapshot.starts].tolist()
        return [
            (first, each.parts[POSTINGS]) for first, each in zip(firsts, self.snapshot.segments, strict=False)
        ]

    @cached_property
    def note_of_slot(self) -> Ids:
        return np.repeat(np.arange(len(self.notes)), np.diff(self.snapshot.slot_offsets))

    @cached_property
    def _norms(self) -> tuple[Scores, Scores]:
        """What turns a weight into a term frequency: by slot, and by note for its whole body."""
        lengths = joined([postings.lengths for _, postings in self.postings], np.int64)
        cards = self.snapshot.slot_offsets[:-1]
        bodies = np.add.reduceat(lengths, cards) - lengths[cards]
        passages = int(np.diff(self.snapshot.slot_offsets)[self.notes].sum()) - self.count

        def norms(lengths: Ids, total: int, count: int, b: float) -> Scores:
            mean = max(total / max(count, 1), 1)
            return (1 / (fields.BODY * (1 - b + b * lengths / mean))).astype(np.float32)

        total = int(bodies[self.notes].sum())
        by_slot = norms(lengths, total, passages, B)
        by_slot[cards] = norms(lengths[cards], int(lengths[cards][self.notes].sum()), self.count, CARD_B)
        return by_slot, norms(bodies, total, self.count, B)

    def idf(self, notes: int) -> float:
        return math.log(1 + (self.count - notes + 0.5) / (notes + 0.5))

    def words_starting(self, prefix: str) -> set[str]:
        """Candidates only: some may occur in no note of this scope."""
        return {word for _, postings in self.postings for word in postings.starting_with(prefix)}

    def occurrences(self, forms: Mapping[str, float]) -> tuple[Ids, Scores]:
        """The slots in scope that hold any of these words, and the words' weighted sum in each."""
        all_slots, all_weights = [], []
        for first, postings in self.postings:
            for word, share in forms.items():
                if found := postings.read(word):
                    all_slots.append(found[0] + first)
                    all_weights.append(found[1] * share if share != 1 else found[1])
        slots, weights = joined(all_slots, np.intp), joined(all_weights, np.float32)
        if len(forms) > 1 and len(slots):
            order = slots.argsort(kind="stable")
            starts = run_starts(slots := slots[order])
            slots, weights = slots[starts], np.add.reduceat(weights[order], starts)
        wanted = self.notes[self.note_of_slot[slots]]
        return slots[wanted], weights[wanted]

    def matches(self, forms: Mapping[str, float]) -> Matches:
        key = tuple(forms.items())
        with self._lock:
            if key in self._cache:
                self._cache.move_to_end(key)
                return self._cache[key]
        matches = self._match(*self.occurrences(forms))
        with self._lock:
            if key not in self._cache:
                self._cache[key] = matches
                self._cached += len(matches.slots) + 50
            while self._cached > max(_CACHED_POSTINGS, 6 * len(self.note_of_slot)):
                self._cached -= len(self._cache.popitem(last=False)[1].slots) + 50
        return matches

    def _match(self, slots: Ids, weights: Scores) -> Matches:
        if not len(slots):
            return Matches(slots, weights, weights, slots, weights)
        by_slot, by_note = self._norms
        owners = self.note_of_slot[slots]
        starts = run_starts(owners)
        notes = owners[starts]
        is_card = slots == self.snapshot.slot_offsets[owners]
        frequency = weights * by_slot[slots]
        card = frequency[starts] * is_card[starts]
        body = np.add.reduceat(weights * ~is_card, starts) * by_note[notes]
        own_card = card.repeat(np.concatenate((starts[1:], [len(slots)])) - starts)
        in_slot = _saturate(own_card + frequency * ~is_card) - _saturate(own_card)
        return Matches(notes, _saturate(card + body), _saturate(card), slots, in_slot)


def _saturate(frequency: Scores) -> Scores:
    saturated: Scores = frequency / (frequency + np.float32(K1))
    return saturated
