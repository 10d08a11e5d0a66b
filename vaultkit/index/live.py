"""Keeping the index current in the background, for a server."""

import atexit
import logging
import threading
import time
from contextlib import ExitStack, suppress

from vaultkit.config.settings import Options
from vaultkit.errors import ConfigError, NotReadyError, VaultkitError
from vaultkit.index import plan
from vaultkit.index.indexer import Request
from vaultkit.index.keeper import Keeper, View
from vaultkit.index.siblings import Sweeper
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.store import Store
from vaultkit.index.watch import Watcher

log = logging.getLogger("vaultkit")

BUILD_WAIT_SECONDS = 20.0
UPDATE_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.3  # without a watcher
_SAFETY_POLL_SECONDS = 10.0  # with one, since network and virtual file systems drop events
_TIDY_PAUSE_SECONDS = 0.5
_TIDY_IDLE_SECONDS = 3_600.0
_CLOSE_WAIT_SECONDS = 1.0  # a thread may be waiting for another process's lock


class _ClosedError(Exception):
    """Ends a build that nobody waits for any more."""


class LiveKeeper(Keeper):
    def __init__(self, options: Options) -> None:
        super().__init__(options, self._note_progress)
        self._changes = threading.Condition()
        self._asked = self._served = 0  # refreshes are numbered, so a call can wait for the one it needs
        self._folders: set[str] | None = None
        self._suspects: set[str] = set()
        self._snapshot: Snapshot | None = None
        self._failure: Exception | None = None
        self._percent: int | None = None
        self._watcher = Watcher(self._setup.settings.root, self._ask)
        self._threads: list[threading.Thread] = []
        self._closed = False

    def start(self) -> None:
        with self._changes:
            if not (self._threads or self._closed):
                self._ask(None)
                for name, work in (("vaultkit-index", self._keep), ("vaultkit-tidy", self._keep_tidy)):
                    self._threads.append(threading.Thread(target=work, name=name, daemon=True))
                    self._threads[-1].start()
                # The watcher's native thread must not outlive the interpreter.
                atexit.register(self.close)

    def close(self) -> None:
        with self._changes:
            self._closed = True
            self._changes.notify_all()
        self._watcher.close()
        for thread in self._threads:
            thread.join(_CLOSE_WAIT_SECONDS)
        atexit.unregister(self.close)

    def view(self, search: bool, suspects: frozenset[str]) -> View:
        self.start()
        deadline = time.monotonic() + BUILD_WAIT_SECONDS
        while not self._closed:
            if view := self._await_view(suspects, deadline):
                return view
            if time.monotonic() >= deadline:
                extent = "perhaps by another process" if self._percent is None else f"{self._percent}% done"
                raise NotReadyError(
                    f"The index is still being built ({extent}); call again in a few seconds."
                )
        return super().view(search, suspects)

    def idle_snapshot(self) -> Snapshot | None:
        with self._changes:
            snapshot = self._snapshot if self._served == self._asked and not self._failure else None
        return snapshot if snapshot and snapshot.setup is self.setup() else None

    def _await_view(self, suspects: frozenset[str], deadline: float) -> View | None:
        """A snapshot under other settings is never used, however long the right one takes."""
        setup = self.setup()
        with self._changes:
            fits = self._snapshot is not None and self._snapshot.setup is setup
            if asks := bool(suspects or self._failure or not fits):
                self._suspects |= suspects
                self._ask({folder for path in suspects for folder in _folders_above(path)})
            needed = self._asked
            patience = UPDATE_WAIT_SECONDS if fits else deadline - time.monotonic()
            self._changes.wait_for(lambda: self._closed or self._served >= needed, patience)
            done = self._served >= needed
            if done and self._failure:
                if asks:  # otherwise it may be older than this call
                    raise self._failure
            elif self._snapshot is not None and self._snapshot.setup is setup:
                return View(self._snapshot, behind=not done)
        return None

    def _note_progress(self, done: int, total: int) -> None:
        self._stop_if_closed()
        self._percent = min(99, 100 * done // total)

    def _stop_if_closed(self, *_: int) -> None:
        if self._closed and threading.current_thread() in self._threads:
            raise _ClosedError

    def _ask(self, folders: set[str] | None) -> None:
        with self._changes:
            self._folders = None if folders is None or self._folders is None else self._folders | folders
            self._asked += 1
            self._changes.notify_all()

    def _keep(self) -> None:
        polled, cost = time.monotonic(), 0.0  # of the last poll; a large vault is polled less often
        while True:
            with self._changes:
                least, factor = (_POLL_SECONDS, 2) if self._watcher.failed else (_SAFETY_POLL_SECONDS, 100)
                due = polled + max(least, factor * cost)
                asked = self._changes.wait_for(
                    lambda: self._closed or self._asked > self._served, due - time.monotonic()
                )
                if self._closed:
                    return
                serving = self._asked
                folders = self._folders if asked and time.monotonic() < due else None
                request = Request(folders=folders, suspects=self._suspects, tidy=False)
                self._folders, self._suspects, self._percent = set(), set(), None
            started = time.thread_time()
            failure = self._publish(request)
            if folders is None:
                polled = time.monotonic()
                # Only a look that built nothing tells what looking costs.
                cost = time.thread_time() - started if self._percent is None else cost
            with self._changes:
                self._served, self._failure = serving, failure
                if failure:
                    self._folders = None
                self._changes.notify_all()

    def _publish(self, request: Request) -> Exception | None:
        try:
            with self._refresh_lock:
                snapshot = self._ready_indexer().refresh(request).snapshot
                snapshot.tiers  # noqa: B018 - worked out here rather than in a call
                with self._changes:
                    self._snapshot = snapshot
                    if not self._closed:
                        self._watcher.follow(snapshot.listing.inodes())
                    self._changes.notify_all()
        except ConfigError as error:
            return error
        except _ClosedError:
            return NotReadyError("The vault was closed while it was being indexed; call again.")
        except Exception as error:
            log.exception("Indexing failed.")
            return VaultkitError(
                f"Indexing failed ({type(error).__name__}); run `vaultkit index --rebuild --debug`."
            )
        return None

    def _keep_tidy(self) -> None:
        """Merges and purges take seconds, so they are done here while edits go on being indexed."""
        sweeper, examined = Sweeper(), None
        while True:
            with self._changes:
                self._changes.wait_for(
                    lambda: self._closed or self._snapshot is not examined,  # noqa: B023
                    _TIDY_IDLE_SECONDS,
                )
                snapshot, store = self._snapshot, self._indexer.store if self._indexer else None
            if self._closed:
                return
            try:
                if snapshot and plan.untidy(snapshot.segments, snapshot.listing):
                    finished = not self._merge(store)
                else:
                    finished = not (snapshot and store) or sweeper.sweep(store, snapshot)
            except _ClosedError:
                return
            except Exception:
                log.exception("Tidying the index failed.")
                finished = True
            if finished:
                examined = snapshot
            with self._changes:
                self._changes.wait_for(lambda: self._closed, _TIDY_PAUSE_SECONDS)

    def _merge(self, store: Store | None) -> bool:
        """Tells whether to look again. Of several servers one does the work, and the others take it up."""
        from vaultkit.index.update import prepare_merge

        with ExitStack() as stack:
            with suppress(OSError):  # an index that cannot be saved is merged in memory
                try:
                    if store:
                        stack.enter_context(store.lock("tidy", 0))
                except TimeoutError:
                    return True
            # Whoever held the lock before may have done it already.
            if self._publish(Request(folders=(), tidy=False)) or not (snapshot := self._snapshot):
                return False
            merge = prepare_merge(snapshot, self._stop_if_closed)
            return not (merge.replaced and self._publish(Request(folders=(), tidy=False, merge=merge)))


def _folders_above(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:depth]) for depth in range(len(steps))]
