"""One model's vectors for a batch of notes.

They are int8: a quarter of the memory, and a dot product of such rows is exact in float32, so a score
does not depend on where its row stands or on how the BLAS library orders a sum.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vaultkit.index.arrays import Ids, Scores, joined, pack, unpack

if TYPE_CHECKING:
    from vaultkit.models.embedder import Embedder

_BATCH = 1_024
_BLOCK = 256  # rows widened to float32 at a time, to stay in the processor's cache


def inverse_norms(rows: NDArray[np.int8]) -> Scores:
    squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int32)
    return (1 / np.sqrt(squares)).astype(np.float32)  # type: ignore[no-any-return]


class VectorsWriter:
    def __init__(self, embedder: "Embedder") -> None:
        self._embedder = embedder
        self._waiting: dict[int, str] = {}
        self._slots: list[NDArray[np.int32]] = []
        self._rows = [np.zeros((0, embedder.dimensions), np.int8)]

    def add(self, slot: int, text: str) -> None:
        self._waiting[slot] = text
        if len(self._waiting) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        rows, usable = self._embedder.encode(list(self._waiting.values()))
        self._slots.append(np.array(list(self._waiting), np.int32)[usable])
        self._rows.append(rows[usable])
        self._waiting = {}

    def finish(self) -> bytes:
        self._flush()
        rows = np.concatenate(self._rows)
        return pack(slots=joined(self._slots, np.int32), rows=rows, scales=inverse_norms(rows))


class Vectors:
    """Only slots whose text the model could read have a row."""

    def __init__(self, data: bytes) -> None:
        arrays = unpack(data)
        self.slots: Ids = arrays["slots"].astype(np.intp)
        self.rows: NDArray[np.int8] = arrays["rows"]
        self._scales: Scores = arrays["scales"]

    def cosines(self, query: NDArray[np.int8], chosen: Ids) -> Scores:
        """Between the query and each of the chosen rows."""
        wide = query.astype(np.float32)
        products = np.empty(len(chosen), np.float32)
        for start in range(0, len(chosen), _BLOCK):
            block = self.rows.take(chosen[start : start + _BLOCK], axis=0).astype(np.float32)
            np.dot(block, wide, out=products[start : start + _BLOCK])
        scores: Scores = products * self._scales[chosen] * inverse_norms(query[None])[0]
        return scores
