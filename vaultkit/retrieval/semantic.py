"""Cosines between a text and the notes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vaultkit.index.arrays import Ids, Scores
from vaultkit.index.segment import vectors_part
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.vectors import Vector, Vectors


def vectors_of(snapshot: Snapshot) -> list[Vectors] | None:
    """Each segment's, or None unless all have them for the model in use."""
    model = snapshot.setup.model
    found = (
        [segment.parts.get(vectors_part(model.fingerprint)) for segment in snapshot.segments]
        if model
        else [None]
    )
    return None if None in found else [each for each in found if each]


class Meaning(NamedTuple):
    vectors: list[Vectors]
    query: Vector


def meaning_of(snapshot: Snapshot, text: str) -> Meaning | None:
    """None without a model, or when the model cannot read the text."""
    embedder, vectors = snapshot.setup.embedder(), vectors_of(snapshot)
    if embedder is None or vectors is None or embedder.spells_out(text):
        return None
    rows, usable = embedder.encode([text])
    return Meaning(vectors, rows[0]) if usable[0] else None


def vector_of_note(snapshot: Snapshot, vectors: list[Vectors], note: int) -> Vector | None:
    for start, each in zip(snapshot.starts, vectors, strict=False):
        for row in np.flatnonzero(each.notes.owners == note - start):
            found: Vector = each.notes.rows[row]
            return found
    return None


def note_cosines(snapshot: Snapshot, vectors: list[Vectors], query: Vector) -> Scores:
    """For every note as a whole; 0 where it has no vector."""
    cosines = np.zeros(len(snapshot.paths), np.float32)
    for start, each in zip(snapshot.starts, vectors, strict=False):
        cosines[start + each.notes.owners] = each.notes.cosines(query)
    return cosines


def slot_cosines(snapshot: Snapshot, vectors: list[Vectors], query: Vector, slots: Ids) -> Scores:
    """For these slots, which are in rising order; 0 for one that has no vector."""
    cosines = np.zeros(len(slots), np.float32)
    firsts = snapshot.slot_offsets[snapshot.starts]
    for first, each, (low, high) in zip(
        firsts, vectors, pairwise(slots.searchsorted(firsts).tolist()), strict=False
    ):
        if low < high and len(each.slots.owners):
            rows, found = each.slots.find(slots[low:high] - first)
            cosines[low:high] = each.slots.cosines(query, rows) * found
    return cosines
