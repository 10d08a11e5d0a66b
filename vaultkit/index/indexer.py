"""Bringing the index up to date with the vault. One thread at a time may refresh; another may prepare a merge."""

import logging
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vaultkit.index import place, plan
from vaultkit.index.reading import Skipped
from vaultkit.index.segment import DEAD, POSTINGS, ROWS, Segment, rows_bytes, vectors_part
from vaultkit.index.setup import Setup
from vaultkit.index.shelf import Shelf, open_store
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.store import DamagedError
from vaultkit.policy.gate import Listing

if TYPE_CHECKING:
    from vaultkit.index.build import Built
    from vaultkit.index.jobs import Progress

log = logging.getLogger("vaultkit")

_MOST_WARNINGS = 10


class Merge(NamedTuple):
    """Segments that were rewritten without the lock, to take the place of others."""

    replaced: set[str]
    built: list[dict[str, bytes]]


class Request(NamedTuple):
    search: bool = True  # False needs the catalogue alone
    folders: Collection[str] | None = None  # when given, no other folder has changed
    suspects: Collection[str] = ()  # notes to hash whatever their stamps say
    verify: bool = False  # suspect every note
    rebuild: bool = False
    tidy: bool = True  # False leaves merging, and purging vanished notes, to `prepare_merge`
    merge: Merge | None = None


class Outcome(NamedTuple):
    snapshot: Snapshot
    parsed: list[str]
    removed: int


def wanted_parts(setup: Setup, search: bool) -> list[str]:
    if not search:
        return []
    return [POSTINGS, vectors_part(setup.model.fingerprint)] if setup.model else [POSTINGS]


class Indexer:
    def __init__(self, setup: Setup, progress: "Progress | None" = None) -> None:
        self.setup = setup
        self._progress = progress
        self._shelf = Shelf(open_store(setup))
        self._snapshot: Snapshot | None = None
        self._swept: object = None

    def adopt(self, setup: Setup) -> None:
        if setup.extra_prefixes != self.setup.extra_prefixes:
            self._shelf = Shelf(open_store(setup))
        self.setup = setup

    def peek(self) -> Snapshot:
        """What is stored and still true, with nothing built or written."""
        parts = wanted_parts(self.setup, True)
        with suppress(DamagedError):
            self._shelf.load(parts, repair=False)
        usable = [segment for segment in self._shelf.segments if POSTINGS in segment.parts]
        return Snapshot(self.setup, Listing({}), usable, {}).rechecked()

    def refresh(self, request: Request) -> Outcome:
        shelf = self._shelf
        known = list(shelf.segments)
        parts = wanted_parts(self.setup, request.search)
        try:
            foreign = shelf.load(parts, repair=False)
        except DamagedError:
            listing = survey = None
        else:
            listing = self._scan(None if foreign else request.folders)
            survey = self._compare(listing, request)
            if not (request.rebuild or request.merge or self._has_work(listing, survey, parts, request)):
                return self._finish(listing, survey.skipped, [], 0)
        with shelf.writing():
            if shelf.load(parts, repair=True) or listing is None or survey is None or request.merge:
                listing, survey = self._scan(None), None
            paths_before = {path for segment in shelf.segments for path in segment.live_paths()}
            if request.rebuild:
                shelf.segments, known, survey = [], [], None
            elif request.merge and request.merge.replaced <= {segment.name for segment in shelf.segments}:
                kept = [segment for segment in shelf.segments if segment.name not in request.merge.replaced]
                shelf.segments = kept + [shelf.add(Segment({}, {}), built) for built in request.merge.built]
            survey = survey or self._compare(listing, request)
            parsed = self._update(listing, survey, [*shelf.segments, *known], request)
        removed = len(paths_before.difference(*(segment.live_paths() for segment in shelf.segments)))
        outcome = self._finish(listing, survey.skipped, parsed, removed)
        self._report(outcome)
        return outcome

    def _scan(self, folders: Collection[str] | None) -> Listing:
        if folders is None or self._snapshot is None or self._snapshot.setup is not self.setup:
            return self.setup.gate.scan()
        return self.setup.gate.scan(self._snapshot.listing, folders)

    def _compare(self, listing: Listing, request: Request) -> plan.Plan:
        skipped = self._snapshot.skipped if self._snapshot else {}
        suspects = listing.files if request.verify else request.suspects
        return plan.compare(self.setup.gate, listing, self._shelf.segments, skipped, suspects)

    def _has_work(self, listing: Listing, survey: plan.Plan, parts: list[str], request: Request) -> bool:
        segments = self._shelf.segments
        return bool(
            survey.fresh
            or (not self._shelf.saved and self._snapshot is None)
            or any(
                not np.array_equal(each.rows, rows) for each, rows in zip(segments, survey.rows, strict=True)
            )
            or any(part not in segment.parts for segment in segments for part in parts)
            or plan.holding_protected(self.setup.gate, segments, survey.skipped)
            or (request.tidy and plan.holding_vanished(segments, listing, ()))
        )

    def _update(
        self, listing: Listing, survey: plan.Plan, known: Sequence[Segment], request: Request
    ) -> list[str]:
        """Builds what is missing and commits. Returns the paths that were parsed."""
        from vaultkit.index import jobs

        shelf = self._shelf
        segments = [
            self._with_rows(each, rows) for each, rows in zip(shelf.segments, survey.rows, strict=True)
        ]
        rewritten = plan.holding_protected(self.setup.gate, segments, survey.skipped)
        if rewritten or request.tidy:
            rewritten |= plan.holding_vanished(segments, listing, set(survey.fresh.values()))
            if rewritten:
                shelf.erase(rewritten)
        if request.tidy:
            rewritten |= plan.fragmented(segments)
        notes = {**jobs.live_notes([each for each in segments if each.name in rewritten]), **survey.fresh}
        segments = [each for each in segments if each.name not in rewritten and each.alive.any()]
        parsed: list[str] = []
        # A second round takes up the notes that changed while their segments were being completed.
        while True:
            if request.search and (notes or segments):
                self.setup.embedder()  # a damaged model is found out here
            parts = wanted_parts(self.setup, request.search)
            lacking = [at for at, each in enumerate(segments) if not set(parts) <= each.parts.keys()]
            if not (notes or lacking):
                break
            work = [jobs.completion(segments[at], listing, parts) for at in lacking]
            work += jobs.new_segments(notes, listing, known, parts)
            notes.clear()

            def deliver(position: int, built: "Built", lacking: list[int] = lacking) -> None:
                parsed.extend(built.parsed)
                survey.skipped.update(built.skipped)
                if position >= len(lacking):
                    segments.append(shelf.add(Segment({}, {}), built.parts))
                    return
                segment = segments[lacking[position]]
                notes.update(
                    {segment.catalogue.paths[row]: None for row in built.stale if segment.rows[row, 4]}
                )
                rows = segment.rows.copy()
                rows[built.stale, 4] = DEAD
                segments[lacking[position]] = shelf.add(self._with_rows(segment, rows), built.parts)

            jobs.run(self.setup, work, self._progress, deliver)
        shelf.commit([segment for segment in segments if segment.alive.any()])
        return parsed

    def _with_rows(self, segment: Segment, rows: NDArray[np.int64]) -> Segment:
        return (
            segment
            if np.array_equal(segment.rows, rows)
            else self._shelf.add(segment, {ROWS: rows_bytes(rows)})
        )

    def _finish(
        self, listing: Listing, skipped: dict[str, Skipped], parsed: list[str], removed: int
    ) -> Outcome:
        before, store = self._snapshot, self._shelf.store
        if before is None or not before.stands_for(self.setup, listing, self._shelf.segments, skipped):
            self._snapshot = Snapshot(self.setup, listing, self._shelf.segments, skipped)
        assert self._snapshot
        for path, verdict in skipped.items():
            if verdict.warning and (
                before is None or before.skipped.get(path, Skipped(True)).warning != verdict.warning
            ):
                log.warning("%s: %s", path, verdict.warning)
        for path, message in sorted(set(listing.warnings) - set(before.listing.warnings if before else ())):
            log.warning("%s: %s", path, message)
        if store:
            place.mark_used(store.folder)
            hidden = {path for path, verdict in skipped.items() if verdict.protected}
            if self._swept != (secrets := (store.folder, self.setup.shared_prefixes, hidden)):
                from vaultkit.index.siblings import purge_siblings

                purge_siblings(store, self.setup, listing, hidden)
                self._swept = secrets
        return Outcome(self._snapshot, parsed, removed)

    @staticmethod
    def _report(outcome: Outcome) -> None:
        parsed = set(outcome.parsed)
        warnings = [(path, message) for path, message in outcome.snapshot.note_warnings() if path in parsed]
        for path, message in warnings[:_MOST_WARNINGS]:
            log.warning("%s: %s", path, message)
        if len(warnings) > _MOST_WARNINGS:
            log.warning(
                "%d more notes have warnings; `vaultkit inventory` lists them all.",
                len(warnings) - _MOST_WARNINGS,
            )

    def tidying(self) -> AbstractContextManager[None]:
        """Raises TimeoutError while another process is preparing a merge."""
        return self._shelf.store.lock("tidy", wait=False) if self._shelf.store else nullcontext()

    def untidy(self, snapshot: Snapshot) -> set[str]:
        segments = snapshot.segments
        return plan.holding_vanished(segments, snapshot.listing, ()) | plan.fragmented(segments)

    def prepare_merge(self, snapshot: Snapshot) -> Merge:
        """Rewrites the untidy segments. It touches no shared state, so refreshes go on meanwhile."""
        from vaultkit.index import jobs

        merge = Merge(self.untidy(snapshot), [])
        old = [segment for segment in snapshot.segments if segment.name in merge.replaced]
        work = jobs.new_segments(
            jobs.live_notes(old), snapshot.listing, old, wanted_parts(snapshot.setup, True)
        )
        jobs.run(snapshot.setup, work, None, lambda _, built: merge.built.append(built.parts))
        return merge
