"""A process's segments, and keeping them in step with the store.

When the store cannot be written (a full disk, nowhere to keep a key), the segments stay in memory and
answers stay right; saving is tried again at the next change.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from vaultkit.index import place
from vaultkit.index.segment import CATALOGUE, ROWS, Segment, decoded, digest_of
from vaultkit.index.setup import Setup
from vaultkit.index.store import ANALYSER, FORMAT, DamagedError, Manifest, OutdatedError, Store
from vaultkit.index.userkey import secret_path, user_key

log = logging.getLogger("vaultkit")

_SILENT_WAIT_SECONDS = 5


def open_store(setup: Setup) -> Store | None:
    try:
        key = user_key()
    except OSError as error:
        log.warning(
            "The index is kept in memory only, since no key can be kept in %s (%s); make that folder writable.",
            secret_path(""),
            error.strerror,
        )
        return None
    root = setup.settings.root
    traits = [str(FORMAT), ANALYSER, *sorted(setup.extra_prefixes)]
    sidecar = place.sidecar_folder(root, setup.settings.sidecar)
    return Store(place.index_folder(sidecar, root, key, traits), root, key)


def _why_none(store: Store) -> list[str]:
    """Why an index is built although the sidecar seems to have one."""
    if place.has_strangers(store.folder):
        return ["the one in the sidecar is not signed with your key"]
    for sibling in store.siblings():
        try:
            sibling.manifest()
        except OutdatedError as fault:
            return [str(fault)]
        except DamagedError:
            continue
    return []


class Shelf:
    def __init__(self, store: Store | None) -> None:
        self.store = store
        self.segments: list[Segment] = []
        self._seen: Manifest | None = None  # the stored manifest that `segments` descend from
        self._unsaved: dict[tuple[str, str], bytes] = {}
        self._locked = False
        self._failing = False  # saving failed, and the owner has been told

    @property
    def saved(self) -> bool:
        return self.store is None or self._seen == [segment.digests for segment in self.segments]

    def load(self, parts: Sequence[str], repair: bool) -> bool:
        """Takes up what is stored, and tells whether another process changed it. Damage is raised, or with
        `repair` reported and left out. Only the lock's holder can tell damage from a commit under way."""
        if self.store is None:
            return False
        manifest, faults = self._manifest(self.store, repair)
        changed = manifest != self._seen
        known = {
            (part, each.digests[part]): value for each in self.segments for part, value in each.parts.items()
        }
        segments = []
        for digests in manifest or () if changed else [segment.digests for segment in self.segments]:
            segment = Segment(dict(digests), {})
            for part in dict.fromkeys((CATALOGUE, ROWS, *parts)):
                try:
                    segment = self._with_loaded(segment, part, known)
                except DamagedError as fault:
                    if not repair:
                        raise
                    faults.append(str(fault))
                    segment = Segment({k: v for k, v in segment.digests.items() if k != part}, segment.parts)
            if {CATALOGUE, ROWS} <= segment.parts.keys():
                kept = {
                    part: known[part, digest]
                    for part, digest in segment.digests.items()
                    if (part, digest) in known
                }
                segments.append(Segment(segment.digests, {**kept, **segment.parts}))
        if faults:
            log.warning("Rebuilding %sthe index, because %s.", "part of " if manifest else "", faults[0])
        self.segments, self._seen = segments, manifest
        return changed

    def _manifest(self, store: Store, repair: bool) -> tuple[Manifest | None, list[str]]:
        try:
            manifest = store.manifest()
            if manifest is None and (self._seen or store.strays([])):
                raise DamagedError("its manifest is missing: it was deleted, or a build was interrupted")
        except DamagedError as fault:
            if self._failing and self._seen is None:  # known already, and it cannot be repaired
                return None, []
            if not repair:
                raise
            return None, [str(fault)]
        is_first = manifest is None and repair and not self.segments
        return manifest, _why_none(store) if is_first else []

    def _with_loaded(self, segment: Segment, part: str, known: dict[tuple[str, str], Any]) -> Segment:
        assert self.store
        if (digest := segment.digests.get(part)) is None:
            return segment
        value = known.get((part, digest))
        return segment.having(
            part, digest, decoded(part, self.store.get(part, digest)) if value is None else value
        )

    @contextmanager
    def writing(self) -> Iterator[None]:
        with ExitStack() as stack:
            try:
                if self.store:
                    self._lock(self.store, stack)
                    self._locked = True
            except OSError as error:
                self._warn(error)
            try:
                yield
            finally:
                self._locked = False

    def _lock(self, store: Store, stack: ExitStack) -> None:
        if not place.is_plain(store.folder) and not self._failing:  # taking the lock replaces the link
            log.warning("Rebuilding the index, because its folder is a symlink.")
        try:
            stack.enter_context(store.lock("write", _SILENT_WAIT_SECONDS))
        except TimeoutError:
            log.warning("Waiting for another vaultkit process, which is indexing this vault.")
            stack.enter_context(store.lock("write"))

    def add(self, segment: Segment, parts: dict[str, bytes], write: bool = True) -> Segment:
        """The segment with these parts. They are written at once, so that their bytes can be let go, or else
        by the commit that uses them."""
        for part, data in parts.items():
            digest = digest_of(data)
            segment = segment.having(part, digest, decoded(part, data))
            try:
                if self.store and self._locked and write:
                    self.store.put(part, digest, data)
                    continue
            except OSError:
                pass  # tried again, and reported, by `commit`
            if self.store:
                self._unsaved[part, digest] = data
        return segment

    def commit(self, segments: list[Segment]) -> None:
        self.segments = [segment for segment in segments if segment.alive.any()]
        manifest = [dict(segment.digests) for segment in self.segments]
        used = {part for digests in manifest for part in digests.items()}
        self._unsaved = {part: data for part, data in self._unsaved.items() if part in used}
        if self.store is None:
            return
        try:
            if self._locked:
                for part, data in self._unsaved.items():
                    self.store.put(*part, data)
                self.store.commit(manifest)
                self._seen, self._unsaved, self._failing = manifest, {}, False
                return
        except OSError as error:
            self._warn(error)
        # This process would not notice if a note in a segment that it has let go became protected.
        self.erase(
            {digests[CATALOGUE] for digests in self._seen or ()} - {each.name for each in self.segments}
        )

    def erase(self, names: set[str]) -> None:
        """Removes segments' files ahead of the commit, which a full disk or a crash could prevent."""
        if self.store:
            stored = [*(self._seen or ()), *(segment.digests for segment in self.segments)]
            self.store.keep_only([digests for digests in stored if digests[CATALOGUE] not in names])

    def _warn(self, error: OSError) -> None:
        assert self.store
        if not self._failing:
            self._failing = True
            log.warning(
                "The index cannot be saved in %s (%s), so it is kept in memory and built again next time; "
                "free some space, or pass --sidecar FOLDER.",
                self.store.folder.parents[1],
                error.strerror,
            )
