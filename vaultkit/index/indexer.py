"""Bringing the index up to date with the vault. One thread at a time may refresh."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vaultkit.index import plan, report
from vaultkit.index.segment import POSTINGS, Segment, vectors_part
from vaultkit.index.setup import Setup
from vaultkit.index.shelf import Shelf, open_store
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.store import DamagedError, Store
from vaultkit.policy.gate import Listing

if TYPE_CHECKING:
    from vaultkit.index.jobs import Progress
    from vaultkit.index.update import Merge


class Request(NamedTuple):
    search: bool = True  # False needs the catalogue alone
    folders: Collection[str] | None = None  # when given, no other folder has changed
    suspects: Collection[str] = ()  # notes to hash whatever their stamps say
    verify: bool = False  # suspect every note
    rebuild: bool = False
    tidy: bool = True  # False leaves merging, and purging vanished notes, to a later `merge`
    merge: "Merge | None" = None


class Outcome(NamedTuple):
    snapshot: Snapshot
    parsed: list[str]
    removed: int


def wanted_parts(setup: Setup, search: bool) -> list[str]:
    """What a segment needs besides its catalogue."""
    if not search:
        return []
    return [POSTINGS, vectors_part(setup.model.fingerprint)] if setup.model else [POSTINGS]


class Indexer:
    def __init__(self, setup: Setup, progress: "Progress | None" = None) -> None:
        self.setup = setup
        self._progress = progress
        self._shelf = Shelf(open_store(setup))
        self._snapshot: Snapshot | None = None

    @property
    def store(self) -> Store | None:
        return self._shelf.store

    def adopt(self, setup: Setup) -> None:
        if setup.extra_prefixes != self.setup.extra_prefixes:
            self._shelf = Shelf(open_store(setup))
        self.setup = setup

    def peek(self) -> Snapshot:
        """What is stored and still true, with nothing built or written."""
        try:
            self._shelf.load(wanted_parts(self.setup, search=True), repair=False)
        except DamagedError:
            usable = []
        else:
            usable = [segment for segment in self._shelf.segments if POSTINGS in segment.parts]
        return Snapshot(self.setup, Listing({}), usable, {}).rechecked()

    def refresh(self, request: Request) -> Outcome:
        """Looks without the lock first, since usually nothing has changed."""
        survey = None if request.rebuild or request.merge else self._survey_unlocked(request)
        if survey and not self._has_work(survey, request):
            return self._finish(survey, [], 0)
        from vaultkit.index.update import update

        shelf = self._shelf
        with shelf.writing():
            if shelf.load(wanted_parts(self.setup, request.search), repair=True):
                survey = None
            before = _live_paths(shelf.segments)
            known = [*shelf.segments, *(self._snapshot.segments if self._snapshot else ())]
            segments = shelf.segments
            if request.rebuild:
                segments, known = [], []
            elif request.merge:
                segments = request.merge.applied(shelf)
            survey = survey or self._survey(segments, request)
            parsed = update(self.setup, shelf, survey, known, request, self._progress)
        return self._finish(survey, parsed, len(before - _live_paths(shelf.segments)))

    def _survey_unlocked(self, request: Request) -> plan.Survey | None:
        try:
            self._shelf.load(wanted_parts(self.setup, request.search), repair=False)
        except DamagedError:
            return None
        return self._survey(self._shelf.segments, request)

    def _survey(self, segments: list[Segment], request: Request) -> plan.Survey:
        listing = self._scan(segments, request.folders)
        suspects = listing.files if request.verify or request.rebuild else request.suspects
        skipped = self._snapshot.skipped if self._snapshot else {}
        return plan.compare(self.setup.gate, listing, segments, skipped, suspects)

    def _scan(self, segments: list[Segment], folders: Collection[str] | None) -> Listing:
        if folders is not None and self._snapshot and self._snapshot.setup is self.setup:
            listing = self.setup.gate.scan(self._snapshot.listing, folders)
            # Another process may have indexed a note that this one has not heard of yet.
            if all(
                path.rpartition("/")[0] in folders for path in _live_paths(segments) - listing.files.keys()
            ):
                return listing
        return self.setup.gate.scan()

    def _has_work(self, survey: plan.Survey, request: Request) -> bool:
        segments, parts = survey.segments, wanted_parts(self.setup, request.search)
        return bool(
            survey.fresh
            or (not self._shelf.saved and self._snapshot is None)
            or not all(map(np.array_equal, (segment.rows for segment in segments), survey.rows))
            or any(part not in segment.parts for segment in segments for part in parts)
            or plan.holding_protected(self.setup.gate, segments, survey.skipped)
            or (request.tidy and plan.holding_vanished(segments, survey.listing, ()))
        )

    def _finish(self, survey: plan.Survey, parsed: list[str], removed: int) -> Outcome:
        before = snapshot = self._snapshot
        now = self.setup, survey.listing, self._shelf.segments, survey.skipped
        if snapshot is None or not snapshot.stands_for(*now):
            snapshot = self._snapshot = Snapshot(*now)
            report.newly_skipped(before, snapshot)
        report.malformed(snapshot, parsed)
        return Outcome(snapshot, parsed, removed)


def _live_paths(segments: list[Segment]) -> set[str]:
    return set().union(*(segment.live_paths() for segment in segments))
