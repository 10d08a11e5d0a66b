"""Clearing out the user's other indexes of the same vault, and what crashes left in any of them."""

from collections.abc import Collection
from contextlib import suppress

from vaultkit.config.folding import fold, is_under
from vaultkit.index import place, plan
from vaultkit.index.catalogue import Catalogue
from vaultkit.index.segment import CATALOGUE
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.store import DamagedError, Manifest, Store


class Sweeper:
    """It never waits for a lock: an index that is busy has a process that purges it, and is tried again."""

    def __init__(self) -> None:
        self._secrets: object = None
        self._paths: Collection[str] = ()

    def sweep(self, store: Store, snapshot: Snapshot) -> bool:
        """Tells whether it has finished. It reads other indexes only when something may have become secret."""
        place.mark_used(store.folder)
        marked, files = plan.marked(snapshot.skipped), snapshot.listing.files
        secrets = store.folder, snapshot.setup.shared_prefixes, marked
        if secrets != self._secrets or not (
            files is self._paths or all(map(files.__contains__, self._paths))
        ):
            self._secrets = None
            protects = bool(marked or snapshot.setup.shared_prefixes)
            others = store.siblings() if protects else []
            done = [_remove_strays(store), *(_purge(other, snapshot, marked) for other in others)]
            if not all(done):
                return False
        self._secrets, self._paths = secrets, files
        return True


def _remove_strays(store: Store) -> bool:
    """A process that was killed leaves files that no manifest lists, with the text of notes in them."""
    try:
        if (manifest := store.manifest()) is not None and store.strays(manifest):
            with store.lock("write", 0):
                store.keep_only(store.manifest() or [])
    except TimeoutError:
        return False
    except (OSError, DamagedError):
        pass  # the next refresh reports it
    return True


def _purge(store: Store, snapshot: Snapshot, marked: Collection[str]) -> bool:
    """Drops each segment that holds a protected note. Its owner rebuilds the rest when it next runs."""
    if _innocent(store, snapshot, marked) is None:
        return True
    try:
        with store.lock("tidy", 0), store.lock("write", 0):
            if (kept := _innocent(store, snapshot, marked)) is not None:
                store.keep_only(kept)
                store.commit(kept)
    except TimeoutError:
        return False
    except OSError:
        pass  # on a full disk the files are gone all the same; a read-only one cannot be helped
    return True


def _innocent(store: Store, snapshot: Snapshot, marked: Collection[str]) -> Manifest | None:
    """The segments that may stay, or None if everything may. What cannot be checked may not."""
    with suppress(DamagedError):
        manifest = store.manifest() or []
        kept = [
            digests
            for digests in manifest
            if not _holds_secret(Catalogue(store.get(CATALOGUE, digests[CATALOGUE])), snapshot, marked)
        ]
        return None if kept == manifest and not store.strays(manifest) else kept
    return []


def _holds_secret(catalogue: Catalogue, snapshot: Snapshot, marked: Collection[str]) -> bool:
    setup = snapshot.setup
    for row, path in enumerate(catalogue.paths):
        if path in snapshot.listing.files:
            secret = path in marked
        elif setup.gate.is_protected(path):
            secret = is_under(fold(path), setup.shared_prefixes)
        else:  # it has vanished, perhaps into a protected folder, unless it is newer than the snapshot
            secret = not (plan.lives_on(snapshot.segments, catalogue.digest(row)) or setup.gate.admit(path))
        if secret:
            return True
    return False
