"""A close look at some passages' words: which of the query's stand together, and which stand in for them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultkit.index.arrays import Ids, Mask, Scores, offsets, ranges
from vaultkit.index.postings import Postings
from vaultkit.index.vectors import Vectors, inverse_norms, word_vectors
from vaultkit.index.words import has_own_meaning
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.terms import Term

_MOST_WORDS = 1_000  # of a slot
_MOST_TERMS = 40
_WINDOW = 3  # words; room for a stop word or two between neighbours


class _Stretch(NamedTuple):
    """The passages that are in one segment."""

    segment: int
    postings: Postings
    passages: slice
    words: NDArray[Any]  # by their numbers in the segment
    starts: Ids  # where each passage's words start


class CloseUp:
    """Each passage is read together with its note's card. Slots are in rising order."""

    def __init__(self, corpus: Corpus, terms: Sequence[Term], slots: Ids) -> None:
        self._corpus = corpus
        self._terms = [term for term in terms if term.essential][:_MOST_TERMS]
        self._pairs = np.stack([corpus.snapshot.slot_offsets[corpus.note_of_slot[slots]], slots], axis=1)
        self._stretches = []
        bounds = [*slots.searchsorted([first for first, _ in corpus.postings]).tolist(), len(slots)]
        for segment, (low, high) in enumerate(pairwise(bounds)):
            if low < high:
                first, postings = corpus.postings[segment]
                own = self._pairs[low:high].ravel() - first
                starts = postings.sequence_offsets[own]
                ends = np.minimum(postings.sequence_offsets[own + 1], starts + _MOST_WORDS)
                words = postings.sequence[ranges(starts, ends)].astype(np.intp)
                places = offsets(ends - starts)[:-1:2]
                self._stretches.append(_Stretch(segment, postings, slice(low, high), words, places))

    def proximity(self) -> Scores:
        """The share of the query's neighbouring words that each passage keeps close."""
        terms = [term for term in self._terms if len(term.matches.notes)]
        together = np.zeros((max(len(terms) - 1, 0), len(self._pairs)), np.bool_)
        for stretch in self._stretches if len(together) else ():
            codes = np.zeros(len(stretch.postings.word_keys), np.int8)
            for code, term in enumerate(terms, 1):
                codes[stretch.postings.numbers(term.forms)] = code
            places = (words := codes.take(stretch.words)).nonzero()[0]
            found, owners = words[places], stretch.starts.searchsorted(places, "right") - 1
            in_order = (found[1:] == found[:-1] + 1) & (owners[1:] == owners[:-1])
            close = in_order & (places[1:] <= places[:-1] + _WINDOW)
            together[found[:-1][close] - 1, stretch.passages.start + owners[1:][close]] = True
        return self._mean(together, [min(one.weight, other.weight) for one, other in pairwise(terms)])

    def near_words(self, vectors: list[Vectors]) -> Scores:
        """How well each passage covers the query's words, counting "fitness" as most of a "gym"."""
        embedder, terms = self._corpus.snapshot.setup.embedder(), self._terms
        assert embedder
        cover = np.array([self._holding(term) for term in terms], np.float32).reshape(-1, len(self._pairs))
        wanted = [at for at, term in enumerate(terms) if has_own_meaning(term.word) and not cover[at].all()]
        queries, usable = word_vectors(embedder, [terms[at].word for at in wanted])
        queries, rows = queries[usable], np.array(wanted, np.intp)[usable]
        scales = inverse_norms(queries)[:, None]
        for segment, postings, passages, words, starts in self._stretches if len(rows) else ():
            present = np.zeros(len(postings.word_keys), np.bool_)
            present[words] = True
            distinct = present.nonzero()[0]
            columns = np.empty(len(present), np.intp)
            columns[distinct] = np.arange(len(distinct))
            products = vectors[segment].word_products(queries, postings.word_keys, distinct)
            best = np.maximum.reduceat(products.take(columns[words], axis=1), starts, axis=1) * scales
            cover[rows, passages] = np.maximum(cover[rows, passages], best)
        return self._mean(cover, [term.weight for term in terms])

    def _holding(self, term: Term) -> Mask:
        slots = term.matches.slots
        held: Mask = (slots.searchsorted(self._pairs) != slots.searchsorted(self._pairs, "right")).any(axis=1)
        return held

    def _mean(self, rows: NDArray[Any], weights: list[float]) -> Scores:
        # Added in order, so that a passage's sum does not depend on its place among the others.
        mean = np.zeros(len(self._pairs), np.float32)
        for row, weight in zip(rows, weights, strict=True):
            mean += row * np.float32(weight / sum(weights))
        return mean
