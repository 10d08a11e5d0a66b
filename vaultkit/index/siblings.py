"""Purging protected notes from the user's other indexes of the same vault."""

from collections.abc import Collection
from contextlib import suppress

from vaultkit.config.folding import fold, is_under
from vaultkit.index import place
from vaultkit.index.catalogue import Catalogue
from vaultkit.index.segment import CATALOGUE
from vaultkit.index.setup import Setup
from vaultkit.index.store import DamagedError, Manifest, Store
from vaultkit.policy.gate import Listing

# An index that a server is keeping current purges its own vanished notes, and more cheaply.
_UNATTENDED_SECONDS = 600


def purge_siblings(store: Store, setup: Setup, listing: Listing, hidden: Collection[str]) -> None:
    """Drops each segment that holds such a note. Its owner rebuilds the rest when it next runs."""
    for folder in place.siblings(store.folder):
        sibling = store.sibling(folder)
        unattended = place.idle_seconds(folder) > _UNATTENDED_SECONDS

        def is_secret(path: str, unattended: bool = unattended) -> bool:
            if path in listing.files:
                return path in hidden
            return is_under(fold(path), setup.shared_prefixes) or (
                unattended and not setup.gate.is_protected(path)
            )

        def clean(sibling: Store = sibling) -> Manifest | None:
            """What may stay, or None if all may."""
            try:
                manifest = sibling.manifest() or []
                catalogues = [Catalogue(sibling.get(CATALOGUE, each[CATALOGUE])) for each in manifest]
            except DamagedError:
                return []
            kept = [
                each
                for each, catalogue in zip(manifest, catalogues, strict=True)
                if not any(map(is_secret, catalogue.paths))
            ]
            return None if len(kept) == len(manifest) else kept

        with suppress(OSError):
            if clean() is not None:
                with sibling.lock("write"):
                    if (kept := clean()) is not None:
                        sibling.keep_only(kept)
                        sibling.commit(kept)
