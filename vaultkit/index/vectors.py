"""One model's vectors for a batch of notes: for each passage, each note as a whole, and each word.

They are int8: a quarter of the memory, and a dot product of such rows is exact, so a score does not
depend on where its row stands or on the order of a sum.
"""

import math
from typing import TYPE_CHECKING, NamedTuple

import numkong
import numpy as np
from numpy.typing import NDArray

from vaultkit.index.arrays import Ids, Mask, Scores, joined, pack, run_starts, unpack
from vaultkit.index.keys import word_keys
from vaultkit.index.words import has_own_meaning

if TYPE_CHECKING:
    from vaultkit.models.embedder import Embedder

Vector = NDArray[np.int8]

# For words and whole notes, of which a search reads thousands. A static model's dimensions come from a PCA,
# so the first ones say the most.
SHORT_DIMENSIONS = 128
_BATCH = 1_024


def dot_products(queries: Vector, rows: Vector) -> Scores:
    """A row for each query. NumPy would need float32 for this, and reading four times the bytes is the cost."""
    products = np.empty((len(queries), len(rows)), np.float32)
    if products.size:
        numkong.cdist(queries, rows, metric="dot", out=products)
    return products


def inverse_norms(rows: Vector) -> Scores:
    squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int32)
    scales: Scores = (1 / np.sqrt(squares)).astype(np.float32)
    return scales


def word_vectors(embedder: "Embedder", words: list[str]) -> tuple[Vector, Mask]:
    rows, usable = embedder.encode(words)
    rows = rows[:, :SHORT_DIMENSIONS]
    return rows, usable & rows.any(axis=1)


class VectorsWriter:
    def __init__(self, embedder: "Embedder") -> None:
        self._embedder = embedder
        self.words: set[str] = set()
        self._waiting: list[tuple[int, int, str]] = []
        nothing = np.zeros((0, embedder.dimensions), np.int8)
        self._slots: list[Ids] = []
        self._notes: list[Ids] = []
        self._slot_rows, self._note_rows = [nothing], [nothing[:, :SHORT_DIMENSIONS]]

    def add(self, note: int, slot: int, text: str) -> None:
        if len(self._waiting) >= _BATCH and self._waiting[-1][0] != note:
            self._flush()
        self._waiting.append((note, slot, text))

    def _flush(self) -> None:
        rows, usable = self._embedder.encode([text for _, _, text in self._waiting])
        columns = np.array([(note, slot, len(text)) for note, slot, text in self._waiting], np.intp)
        self._waiting = []
        if not usable.any():
            return
        rows, (notes, slots, lengths) = rows[usable], columns[usable].T
        starts = run_starts(notes)
        sums = np.add.reduceat(rows * (inverse_norms(rows) * lengths.astype(np.float32))[:, None], starts)
        sums = sums[:, :SHORT_DIMENSIONS]
        peaks = np.abs(sums).max(axis=1)
        self._slots.append(slots)
        self._slot_rows.append(rows)
        self._notes.append(notes[starts][peaks > 0])
        self._note_rows.append(np.rint(sums[peaks > 0] / peaks[peaks > 0, None] * 127).astype(np.int8))

    def finish(self) -> bytes:
        self._flush()
        words = list(filter(has_own_meaning, self.words))
        order = (keys := word_keys(words)).argsort()
        word_rows, usable = word_vectors(self._embedder, [words[at] for at in order.tolist()])
        slot_rows, note_rows = np.concatenate(self._slot_rows), np.concatenate(self._note_rows)
        return pack(
            slots=joined(self._slots, np.int64),
            slots_rows=slot_rows,
            slots_scales=inverse_norms(slot_rows),
            notes=joined(self._notes, np.int64),
            notes_rows=note_rows,
            notes_scales=inverse_norms(note_rows),
            words=keys[order][usable],
            words_rows=word_rows[usable],
            words_scales=inverse_norms(word_rows[usable]),
        )


class Table(NamedTuple):
    """Only what the model could read has a row."""

    owners: Ids  # each row's slot, note or word key, in order
    rows: Vector
    scales: Scores

    def cosines(self, query: Vector, chosen: Ids | None = None) -> Scores:
        """Between the query and each chosen row, or every row."""
        if chosen is not None and 4 * len(chosen) > len(self.rows):  # cheaper than a copy of the rows
            return self.cosines(query)[chosen]
        rows = self.rows if chosen is None else self.rows.take(chosen, axis=0)
        query = query[None, : rows.shape[1]]
        cosines: Scores = dot_products(query, rows)[0]
        cosines *= self.scales if chosen is None else self.scales[chosen]
        cosines *= np.float32(1 / math.sqrt(max(dot_products(query, query)[0, 0], 1)))
        return cosines

    def find(self, owners: Ids) -> tuple[Ids, Mask]:
        """A row for each owner, and whether it is that owner's. The table must not be empty."""
        rows = np.minimum(self.owners.searchsorted(owners), len(self.owners) - 1)
        return rows, self.owners[rows] == owners


class Vectors:
    def __init__(self, data: bytes) -> None:
        arrays = unpack(data)
        self.slots, self.notes, self.words = (
            Table(arrays[name], arrays[f"{name}_rows"], arrays[f"{name}_scales"])
            for name in ("slots", "notes", "words")
        )
        self._aligned: tuple[Ids, Ids, Scores] | None = None

    def word_products(self, queries: Vector, vocabulary: Ids, chosen: Ids) -> Scores:
        """Cosines times each query's length, with a column for each chosen word; 0 for one that has no vector.

        `vocabulary` is the keys of a segment's words, and `chosen` is places in it.
        """
        if not len(self.words.owners):
            return np.zeros((len(queries), len(chosen)), np.float32)
        aligned = self._aligned
        if aligned is None or aligned[0] is not vocabulary:
            rows, found = self.words.find(vocabulary)
            aligned = self._aligned = vocabulary, rows.astype(np.int32), self.words.scales[rows] * found
        _, rows, scales = aligned
        return dot_products(queries, self.words.rows.take(rows[chosen], axis=0)) * scales[chosen]
