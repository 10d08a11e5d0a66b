"""Noticing changes to the vault."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from vaultkit.policy.paths import is_outside

log = logging.getLogger("vaultkit")

# These systems watch a whole tree with one handle, and Windows cannot rename a folder above a watched one.
# Elsewhere a recursive watch would walk protected folders, and spend the system's watches on .git.
_WHOLE_TREE = sys.platform in ("darwin", "win32")
_QUIET_MS = 15  # a burst of changes has ended after this long
_LONGEST_MS = 200  # or is reported after this long anyway
_IDLE_MS = 50


class Watcher:
    """Reports changes in the folders that the gate listed."""

    def __init__(self, root: Path, changed: Callable[[set[str] | None], None]) -> None:
        self.failed = False
        self._root = root
        self._changed = changed  # takes the folders, or None for "any"
        self._folders: Collection[object] = ()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def follow(self, folders: dict[str, int]) -> None:
        """Watches these folders (spelling -> inode) from now on."""
        if self.failed or (folders == self._folders and not self._stop.is_set()):
            return
        self._stop.set()
        self._folders, self._stop = folders, threading.Event()
        self._thread = threading.Thread(
            target=self._watch, args=(folders, self._stop, self._thread), name="vaultkit-watch", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _watch(
        self, folders: Collection[str], stop: threading.Event, former: threading.Thread | None
    ) -> None:
        if former:
            former.join()  # so that its watches are free again
        spellings = {str(self._root / folder): folder for folder in folders}
        try:
            for number, paths in enumerate(self._batches(spellings, stop)):
                # A folder that is deleted and made again may get its inode back, but not its watch.
                if not _WHOLE_TREE and not paths.isdisjoint(spellings):
                    break
                places = [os.path.split(path) for path in paths]
                touched = {spellings[at] for at, name in places if at in spellings and not is_outside(name)}
                # The first batch proves that the watches are set. What came before them needs a look.
                if number == 0 or touched:
                    self._changed(touched if number else None)
        except FileNotFoundError:
            pass  # a folder went away meanwhile
        except Exception as error:
            log.warning("The vault cannot be watched (%s), so it is polled instead.", error)
            self.failed = True
        if not stop.is_set():
            stop.set()  # the refresh that this asks for ends in `follow`, which starts again
            self._changed(None)

    def _batches(self, folders: Collection[str], stop: threading.Event) -> Iterator[set[str]]:
        from watchfiles import watch

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        # Not `ignore_permission_denied`, which also hides that the system has run out of watches.
        readable = (folder for folder in folders if os.access(folder, os.R_OK) or not os.path.lexists(folder))
        for batch in watch(
            *([self._root] if _WHOLE_TREE else readable),
            watch_filter=None,
            recursive=_WHOLE_TREE,
            step=_QUIET_MS,
            debounce=_LONGEST_MS,
            rust_timeout=_IDLE_MS,
            yield_on_timeout=True,
            stop_event=stop,
            force_polling=False,
            ignore_permission_denied=False,
        ):
            yield {path for _, path in batch}
