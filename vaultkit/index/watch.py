"""Noticing changes to the vault."""

import logging
import os
import threading
from collections.abc import Callable, Collection
from pathlib import Path

from vaultkit.policy.paths import is_outside

log = logging.getLogger("vaultkit")

_QUIET_MS = 15  # a burst of changes has ended after this long
_LONGEST_MS = 200  # or is reported after this long anyway
_IDLE_MS = 100


class Watcher:
    """Watches the folders that the gate listed, each by itself: a recursive watch would walk protected
    folders, follow symlinks, and spend the system's watches on .git and node_modules."""

    def __init__(self, root: Path, changed: Callable[[set[str] | None], None]) -> None:
        self.failed = False
        self._root = root
        self._changed = changed  # takes the folders, or None for "any"
        self._folders: Collection[object] = ()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def follow(self, folders: dict[str, int]) -> None:
        """Watches these folders (spelling -> inode) from now on."""
        if self.failed or (folders == self._folders and not self._stop.is_set()):
            return
        self._stop.set()
        self._folders, self._stop = folders, threading.Event()
        thread = threading.Thread(
            target=self._watch, args=(folders, self._stop), name="vaultkit-watch", daemon=True
        )
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, folders: Collection[str], stop: threading.Event) -> None:
        try:
            from watchfiles import watch

            logging.getLogger("watchfiles").setLevel(logging.WARNING)
            spellings = {str(self._root / folder): folder for folder in folders}
            batches = watch(
                *spellings,
                watch_filter=None,
                recursive=False,
                step=_QUIET_MS,
                debounce=_LONGEST_MS,
                rust_timeout=_IDLE_MS,
                yield_on_timeout=True,
                stop_event=stop,
                force_polling=False,
                ignore_permission_denied=True,
            )
            for number, batch in enumerate(batches):
                places = [os.path.split(path) for _, path in batch]
                touched = {spellings.get(folder) for folder, name in places if name and not is_outside(name)}
                # The first batch proves that the watches are set. What came before them needs a look.
                if number == 0 or None in touched:
                    self._changed(None)
                elif touched:
                    self._changed({folder for folder in touched if folder is not None})
        except FileNotFoundError:  # a folder went away meanwhile
            stop.set()
            self._changed(None)
        except Exception as error:
            log.warning("The vault cannot be watched (%s), so it is polled instead.", error)
            self.failed = True
            self._changed(None)
