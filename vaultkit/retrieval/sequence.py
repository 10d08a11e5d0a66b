"""What depends on the order of words: phrases, and query words that stand together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vaultkit.index.arrays import Ids, Mask, Scores
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.terms import Term

_WINDOW = 3  # words; room for a stop word or two between neighbours
_MOST_WORDS = 20_000  # of one note


def with_phrase(corpus: Corpus, phrase: Sequence[str]) -> Mask:
    """The notes in which these words follow one another."""
    notes = np.zeros(len(corpus.notes), np.bool_)
    for first, postings in corpus.postings:
        numbers = postings.numbers(phrase)
        if len(numbers) == len(phrase):
            sequence = postings.sequence
            places = np.flatnonzero(sequence[: max(0, len(sequence) - len(phrase) + 1)] == numbers[0])
            for distance, number in enumerate(numbers[1:], 1):
                places = places[sequence[places + distance] == number]
            notes[
                corpus.note_of_slot[first + postings.sequence_offsets.searchsorted(places, "right") - 1]
            ] = True
    return notes


def proximity(corpus: Corpus, terms: Sequence[Term], notes: Ids) -> Scores:
    """For each of these notes, in rising order: the share of the query's neighbouring words that it keeps close."""
    terms = [term for term in terms if term.essential and len(term.matches.notes)][:100]
    together = np.zeros((len(notes), max(len(terms), 1)), np.bool_)
    if len(terms) < 2:
        return np.zeros(len(notes), np.float32)
    slot_offsets = corpus.snapshot.slot_offsets
    bounds = notes.searchsorted(corpus.snapshot.starts).tolist()
    for (first, postings), (low, high) in zip(corpus.postings, pairwise(bounds), strict=True):
        if low == high:
            continue
        codes = np.zeros(len(postings.vocabulary), np.int8)
        for code, term in enumerate(terms, 1):
            codes[postings.numbers(term.forms)] = code
        starts = postings.sequence_offsets[slot_offsets[notes[low:high]] - first]
        ends = postings.sequence_offsets[slot_offsets[notes[low:high] + 1] - first]
        ends = np.minimum(ends, starts + _MOST_WORDS)
        words = codes.take(
            np.concatenate([postings.sequence[a:b] for a, b in zip(starts, ends, strict=True)])
        )
        places = words.nonzero()[0]
        found, owners = words[places], np.cumsum(ends - starts).searchsorted(places, "right")
        close = (np.diff(found) == 1) & (np.diff(places) <= _WINDOW) & (np.diff(owners) == 0)
        together[low + owners[1:][close], found[:-1][close] - 1] = True
    weights = [min(one.weight, other.weight) for one, other in pairwise(terms)]
    shares = np.zeros(len(notes), np.float32)
    for pair, weight in enumerate(weights):
        shares += together[:, pair] * np.float32(weight / sum(weights))
    return shares
