"""Changing the index: building what a survey found missing, and rewriting segments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultkit.index import jobs, plan
from vaultkit.index.build import Built
from vaultkit.index.indexer import Request, wanted_parts
from vaultkit.index.segment import DEAD, ROWS, Segment, rows_bytes
from vaultkit.index.setup import Setup
from vaultkit.index.shelf import Shelf
from vaultkit.index.snapshot import Snapshot


class Merge(NamedTuple):
    """Segments that were rewritten without the lock, to take the place of others."""

    replaced: set[str]
    built: list[dict[str, bytes]]

    def applied(self, shelf: Shelf) -> list[Segment]:
        """Whatever has changed meanwhile, the survey that follows finds. So they are not written yet:
        one of their notes may have become protected."""
        kept = [segment for segment in shelf.segments if segment.name not in self.replaced]
        return kept + [shelf.add(Segment({}, {}), parts, write=False) for parts in self.built]


def prepare_merge(snapshot: Snapshot, progress: jobs.Progress) -> Merge:
    """Rewrites the untidy segments. It touches no shared state, so refreshes go on meanwhile."""
    merge = Merge(plan.untidy(snapshot.segments, snapshot.listing), [])
    old = [segment for segment in snapshot.segments if segment.name in merge.replaced]
    work = jobs.new_segments(
        jobs.live_notes(old), snapshot.listing, old, wanted_parts(snapshot.setup, search=True)
    )
    jobs.run(snapshot.setup, work, progress, lambda _, built: merge.built.append(built.parts))
    return merge


def update(
    setup: Setup,
    shelf: Shelf,
    survey: plan.Survey,
    known: Sequence[Segment],
    request: Request,
    progress: jobs.Progress | None,
) -> list[str]:
    """With the shelf's lock held. No note that `known` has is parsed again. Returns the paths that were."""
    segments = [_with_rows(shelf, *each) for each in zip(survey.segments, survey.rows, strict=True)]
    rewritten = plan.holding_protected(setup.gate, segments, survey.skipped)
    if rewritten or request.tidy:
        rewritten |= plan.holding_vanished(segments, survey.listing, set(survey.fresh.values()))
    if rewritten:
        shelf.erase(rewritten)
    if request.tidy:
        rewritten |= plan.fragmented(segments)
    builder = _Builder(setup, shelf, survey, [each for each in segments if each.name not in rewritten])
    builder.notes |= jobs.live_notes([each for each in segments if each.name in rewritten]) | survey.fresh
    # A second round takes up the notes that changed while their segments were being completed.
    while builder.notes or builder.lacking(wanted_parts(setup, request.search)):
        if request.search:
            setup.embedder()  # a damaged model is given up here, which changes the parts
        builder.round(known, wanted_parts(setup, request.search), progress)
    shelf.commit(builder.segments)
    return builder.parsed


class _Builder:
    def __init__(self, setup: Setup, shelf: Shelf, survey: plan.Survey, segments: list[Segment]) -> None:
        self._setup, self._shelf, self._survey = setup, shelf, survey
        self.segments = [segment for segment in segments if segment.alive.any()]
        self.notes: dict[str, bytes | None] = {}  # still to be added
        self.parsed: list[str] = []

    def lacking(self, parts: Sequence[str]) -> list[int]:
        return [at for at, segment in enumerate(self.segments) if not set(parts) <= segment.parts.keys()]

    def round(self, known: Sequence[Segment], parts: Sequence[str], progress: jobs.Progress | None) -> None:
        listing, lacking = self._survey.listing, self.lacking(parts)
        work = [jobs.completion(self.segments[at], listing, parts) for at in lacking]
        work += jobs.new_segments(self.notes, listing, known, parts)
        self.notes = {}

        def deliver(position: int, built: Built) -> None:
            self.parsed += built.parsed
            self._survey.skipped.update(built.skipped)
            if position < len(lacking):
                self._complete(lacking[position], built)
            else:
                self.segments.append(self._shelf.add(Segment({}, {}), built.parts))
            # A build that is interrupted resumes from here. Every reader sees which notes it still lacks.
            if len(work) > 1:
                self._shelf.commit(self.segments)

        jobs.run(self._setup, work, progress, deliver)

    def _complete(self, at: int, built: Built) -> None:
        segment = self.segments[at]
        rows = segment.rows.copy()
        self.notes |= {segment.catalogue.paths[row]: None for row in built.stale if rows[row, 4] != DEAD}
        rows[built.stale, 4] = DEAD
        self.segments[at] = self._shelf.add(_with_rows(self._shelf, segment, rows), built.parts)


def _with_rows(shelf: Shelf, segment: Segment, rows: NDArray[np.int64]) -> Segment:
    if np.array_equal(segment.rows, rows):
        return segment
    return shelf.add(segment, {ROWS: rows_bytes(rows)}, write=False)
