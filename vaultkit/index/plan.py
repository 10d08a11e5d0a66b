"""Comparing the index with the vault, and deciding what to rewrite."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultkit.index.reading import Skipped, read_note
from vaultkit.index.segment import DEAD, SETTLED, UNSETTLED, Segment
from vaultkit.policy.gate import Gate, Listing
from vaultkit.policy.paths import kind_of

_NO_STAMP = (-1, -1, -1, -1)
_SMALL = 256  # notes
MOST_WORKERS = 8
# How many small and middling segments there may be. A parallel build makes up to two for each worker,
# so with a lower bound a merge could give back as many as it took, for ever.
_MOST_SMALL, _MOST_MIDDLING = 6, 2 * MOST_WORKERS


class Survey(NamedTuple):
    listing: Listing
    segments: Sequence[Segment]
    rows: list[NDArray[np.int64]]  # for each segment, its rows as they should be
    fresh: dict[str, bytes | None]  # notes to add, with their digests where known
    skipped: dict[str, Skipped]


def compare(
    gate: Gate,
    listing: Listing,
    segments: Sequence[Segment],
    skipped_before: Mapping[str, Skipped],
    suspects: Collection[str] = (),
) -> Survey:
    """Stamps choose what to read again; the content's hash decides what changed. Suspects are read anyway."""
    plan = Survey(listing, segments, [segment.rows.copy() for segment in segments], {}, {})
    unplaced = {path: file for path, file in listing.files.items() if kind_of(path) == "markdown"}
    doubtful: dict[str, list[tuple[Segment, NDArray[np.int64], int]]] = {}
    for segment, rows in zip(segments, plan.rows, strict=True):
        paths = segment.catalogue.paths
        stamps = [file.stamp if (file := listing.files.get(path)) else _NO_STAMP for path in paths]
        same = (rows[:, :4] == np.array(stamps, np.int64).reshape(-1, 4)).all(axis=1) & (
            rows[:, 4] == SETTLED
        )
        for row, (path, alive, unchanged) in enumerate(
            zip(paths, segment.alive.tolist(), same.tolist(), strict=True)
        ):
            if alive and not (unchanged and path not in suspects and unplaced.pop(path, None)):
                rows[row, 4] = DEAD
                doubtful.setdefault(path, []).append((segment, rows, row))
    for path, file in unplaced.items():
        before = skipped_before.get(path)
        if before and before.stamp == file.stamp and path not in suspects:
            plan.skipped[path] = before
        elif not segments:  # a first build reads each note once, in its workers
            plan.fresh[path] = None
        elif isinstance(content := read_note(gate, file), Skipped):
            plan.skipped[path] = content
        else:
            for segment, rows, row in doubtful.get(path, ()):
                if segment.catalogue.digest(row) == content.digest:
                    rows[row] = (*content.stamp, SETTLED if content.settled else UNSETTLED)
                    break
            else:
                plan.fresh[path] = content.digest
    return plan


def marked(skipped: Mapping[str, Skipped]) -> set[str]:
    """The notes that their own property protects."""
    return {path for path, verdict in skipped.items() if verdict.marked}


def _dead(segments: Iterable[Segment]) -> list[tuple[Segment, str, bytes]]:
    return [
        (segment, segment.catalogue.paths[row], segment.catalogue.digest(row))
        for segment in segments
        for row in np.flatnonzero(~segment.alive).tolist()
    ]


def holding_protected(gate: Gate, segments: Iterable[Segment], skipped: Mapping[str, Skipped]) -> set[str]:
    """The segments that hold any version of a note that is now protected, under this name or a former one."""
    hidden, dead = marked(skipped), _dead(segments)  # a survey has left no such row alive
    secrets = {digest for _, path, digest in dead if path in hidden or gate.is_protected(path)}
    return {segment.name for segment, _, digest in dead if digest in secrets}


def holding_vanished(
    segments: Sequence[Segment], listing: Listing, coming: Container[bytes | None]
) -> set[str]:
    """The segments that hold a note that has left the vault. It may have been moved to a protected
    folder, which looks the same as a deletion. Text that lives on under another name is no secret."""
    return {
        segment.name
        for segment, path, digest in _dead(segments)
        if path not in listing.files and digest not in coming and not lives_on(segments, digest)
    }


def lives_on(segments: Iterable[Segment], digest: bytes) -> bool:
    found = ((segment, segment.catalogue.rows_by_digest.get(digest)) for segment in segments)
    return any(row is not None and segment.rows[row, 4] != DEAD for segment, row in found)


def untidy(segments: Sequence[Segment], listing: Listing) -> set[str]:
    return holding_vanished(segments, listing, ()) | fragmented(segments)


def segment_size(notes: int) -> int:
    """Small segments make a purge cheap; few segments make a search cheap."""
    return min(max(4_096, notes // 6), 12_000)


def fragmented(segments: Sequence[Segment]) -> set[str]:
    """The segments worth merging: a third dead, or one of many undersized ones."""
    sizes = {segment.name: int(segment.alive.sum()) for segment in segments}
    chosen = {segment.name for segment in segments if 3 * sizes[segment.name] < 2 * len(segment.rows)}
    half = segment_size(sum(sizes.values())) // 2
    for low, high, most in ((0, _SMALL, _MOST_SMALL), (_SMALL, half, _MOST_MIDDLING)):
        alike = {name for name, size in sizes.items() if low <= size < high}
        if len(alike) > most:
            chosen |= alike
    return chosen
