"""Finding phrases, in the index's own record of the order of words."""

from collections.abc import Sequence

import numpy as np

from vaultkit.index.arrays import Mask
from vaultkit.retrieval.corpus import Corpus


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
