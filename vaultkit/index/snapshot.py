"""The index at one moment, under one policy. A call works on one snapshot from start to end."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Container, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from vaultkit.index import plan
from vaultkit.index.arrays import Ids, joined, offsets
from vaultkit.index.catalogue import Catalogue, Layout
from vaultkit.index.keys import KeyKind, checksum
from vaultkit.index.reading import Content, Skipped, read_note
from vaultkit.index.segment import DEAD, ROWS, SETTLED, Segment
from vaultkit.index.setup import Setup
from vaultkit.notes.model import Card, Note
from vaultkit.policy.gate import Contents, Listing, VaultFile
from vaultkit.policy.paths import name_of
from vaultkit.policy.tiers import Tier

T = TypeVar("T")

_WARNED = ("encoding", "invalid-frontmatter", "nesting")


class StaleError(Exception):
    """A note has changed since the snapshot. The call starts again on a newer one."""

    def __init__(self, path: str) -> None:
        self.path = path


class Snapshot:
    """Notes are numbered through the segments in turn, dead rows included. The numbers depend on the
    history of edits, so nothing that a client sees may: order by path instead."""

    def __init__(
        self, setup: Setup, listing: Listing, segments: Sequence[Segment], skipped: Mapping[str, Skipped]
    ) -> None:
        self.setup = setup
        self.settings = setup.settings
        self.listing = listing
        self.segments = tuple(segments)
        self.skipped = skipped  # notes that are listed but not indexed
        self.paths = list(chain.from_iterable(segment.catalogue.paths for segment in segments))
        self.rows = joined([segment.rows for segment in segments], np.int64).reshape(-1, 5)
        self.starts: list[int] = offsets([len(segment.rows) for segment in segments]).tolist()
        self._derived: dict[Hashable, Any] = {}

    @cached_property
    def tiers(self) -> Any:
        """By note. A dead row counts as protected: both are absent."""
        tiers = joined([self.setup.tiers(segment.catalogue)[0] for segment in self.segments], np.uint8)
        tiers[self.rows[:, 4] == DEAD] = Tier.PROTECTED
        return tiers

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each note's number, by its path."""
        return {self.paths[note]: note for note in np.flatnonzero(self.rows[:, 4]).tolist()}

    @cached_property
    def slot_offsets(self) -> Ids:
        """Where each note's slots start: its card, then its passages."""
        return offsets(joined([segment.catalogue.slot_counts for segment in self.segments], np.intp))

    @cached_property
    def mostly_unmatched(self) -> bool:
        """Whether no policy was chosen, and the default one leaves most notes out."""
        if self.settings.policy_chosen:
            return False
        unmatched = joined([self.setup.tiers(segment.catalogue)[1] for segment in self.segments], np.bool_)
        alive = self.rows[:, 4] != DEAD
        return bool(2 * unmatched[alive].sum() > alive.sum())

    def size(self) -> tuple[int, int]:
        """How many notes and passages there are."""
        alive = self.rows[:, 4] != DEAD
        return int(alive.sum()), int((np.diff(self.slot_offsets)[alive] - 1).sum())

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        """A value that is worked out once for this snapshot."""
        if key not in self._derived:
            self._derived[key] = make()
        value: T = self._derived[key]
        return value

    def _place(self, note: int) -> tuple[Catalogue, int]:
        at = bisect_right(self.starts, note) - 1
        return self.segments[at].catalogue, note - self.starts[at]

    def card(self, note: int) -> Card:
        catalogue, row = self._place(note)
        return catalogue.card(row)

    @cached_property
    def cards(self) -> list[Card]:
        """Every note's, for work that needs them all."""
        return list(chain.from_iterable(segment.catalogue.cards for segment in self.segments))

    def layout(self, note: int) -> Layout:
        catalogue, row = self._place(note)
        return catalogue.layout(row)

    def note(self, note: int) -> Note:
        catalogue, row = self._place(note)
        return catalogue.facts(row).note()

    def digest(self, note: int) -> bytes:
        catalogue, row = self._place(note)
        return catalogue.digest(row)

    def tier(self, note: int) -> Tier:
        return Tier(self.tiers[note])

    def title(self, note: int) -> str:
        return self.card(note).title or name_of(self.paths[note])

    def file(self, note: int) -> VaultFile:
        return self.listing.files[self.paths[note]]

    def with_key(self, kind: KeyKind, value: str) -> list[int]:
        """The notes that may have a key, in the order of their paths."""
        key = checksum(kind, value)
        notes = [
            start + row
            for start, segment in zip(self.starts, self.segments, strict=False)
            for row in segment.catalogue.rows_with(key).tolist()
            if self.rows[start + row, 4]
        ]
        return sorted(notes, key=self.paths.__getitem__)

    def read(self, note: int) -> Content:
        """The note as it is on disk now. Raises StaleError if that is not what was indexed."""
        content = read_note(self.setup.gate, self.file(note), digest := self.digest(note))
        if isinstance(content, Skipped) or content.digest != digest:
            raise StaleError(self.paths[note])
        return content

    def check(self, note: int) -> int:
        """The note's mtime, once it is sure that the note is as it was indexed. Raises StaleError."""
        now = self.setup.gate.admit(self.file(note).spelling)
        if now and [*now.stamp, SETTLED] == self.rows[note].tolist():
            return now.mtime_ns
        return self.read(note).stamp[1]

    def rechecked(self, suspects: Collection[str] = ()) -> "Snapshot":
        """This snapshot without the notes that have changed since. Nothing is built."""
        listing = self.setup.gate.scan()
        survey = plan.compare(self.setup.gate, listing, self.segments, self.skipped, suspects)
        segments = [
            each.having(ROWS, "", rows) for each, rows in zip(self.segments, survey.rows, strict=True)
        ]
        return Snapshot(self.setup, listing, segments, survey.skipped)

    def stands_for(
        self, setup: Setup, listing: Listing, segments: Sequence[Segment], skipped: Mapping[str, Skipped]
    ) -> bool:
        """Whether a snapshot of these would be the same, so that this one's caches can be kept."""

        def identity(segments: Sequence[Segment]) -> list[dict[str, str]]:
            return [{part: segment.digests[part] for part in segment.parts} for segment in segments]

        def facts(contents: Contents) -> object:
            stamps = {file.spelling: file.stamp for file in contents.files.values()}
            return stamps, contents.folders, contents.protected

        before = self.listing.folders
        return (
            setup is self.setup
            and identity(segments) == identity(self.segments)
            and skipped == self.skipped
            and (listing.folders.keys(), listing.warnings) == (before.keys(), self.listing.warnings)
            and all(
                now is before[name] or facts(now) == facts(before[name])
                for name, now in listing.folders.items()
            )
        )

    def note_warnings(self, among: Container[str] | None = None) -> Iterator[tuple[str, str]]:
        """For the owner: the path and fault of each indexed note that is malformed or oddly encoded."""
        counts = joined([segment.catalogue.problem_counts for segment in self.segments], np.intp)
        for note in sorted(np.flatnonzero(counts * self.rows[:, 4]).tolist(), key=self.paths.__getitem__):
            for problem in self.note(note).problems if among is None or self.paths[note] in among else ():
                if problem.code in _WARNED:
                    yield self.paths[note], f"Line {problem.line}: {problem.message}"

    def skip_warnings(self) -> list[tuple[str, str]]:
        skipped = [(path, verdict.warning) for path, verdict in self.skipped.items() if verdict.warning]
        return [*self.listing.warnings, *skipped]

    def warnings(self) -> list[tuple[str, str]]:
        """For the owner, never a client: what was skipped, and what is malformed."""
        return sorted([*self.skip_warnings(), *self.note_warnings()])
