"""A batch of notes, with everything that was derived from them.

Its catalogue, postings and vectors never change. An edit marks the note's row dead and puts the new
version in another segment; only the small table of rows is written again.
"""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultkit.index.arrays import Mask, pack, unpack
from vaultkit.index.catalogue import Catalogue
from vaultkit.index.postings import Postings
from vaultkit.index.vectors import Vectors

CATALOGUE, ROWS, POSTINGS = "catalogue", "rows", "whoosh"
DEAD, SETTLED, UNSETTLED = 0, 1, 2


def vectors_part(fingerprint: str) -> str:
    return f"{fingerprint[:16]}.vectors"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def rows_bytes(rows: NDArray[np.int64]) -> bytes:
    return pack(rows=rows)


def decoded(part: str, data: bytes) -> Any:
    if part == ROWS:
        return unpack(data)["rows"]
    return Catalogue(data) if part == CATALOGUE else Postings(data) if part == POSTINGS else Vectors(data)


class Segment(NamedTuple):
    digests: Mapping[str, str]  # of each part that is stored
    parts: Mapping[str, Any]  # those that this process has loaded

    @property
    def name(self) -> str:
        return self.digests[CATALOGUE]

    @property
    def catalogue(self) -> Catalogue:
        catalogue: Catalogue = self.parts[CATALOGUE]
        return catalogue

    @property
    def rows(self) -> NDArray[np.int64]:
        """For each note: the four numbers of its file's stamp, then DEAD, SETTLED or UNSETTLED."""
        rows: NDArray[np.int64] = self.parts[ROWS]
        return rows

    @property
    def alive(self) -> Mask:
        alive: Mask = self.rows[:, 4] != DEAD
        return alive

    def live_paths(self) -> list[str]:
        return [path for path, alive in zip(self.catalogue.paths, self.alive.tolist(), strict=True) if alive]

    def having(self, part: str, digest: str, value: Any) -> "Segment":
        return Segment({**self.digests, part: digest}, {**self.parts, part: value})
