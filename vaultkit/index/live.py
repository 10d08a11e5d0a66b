"""Keeping the index current in the background, for a server."""

import atexit
import logging
import threading
import time
from contextlib import suppress

from vaultkit.config.settings import Options
from vaultkit.errors import ConfigError, NotReadyError, VaultkitError
from vaultkit.index.indexer import Request
from vaultkit.index.keeper import Keeper, View
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.watch import Watcher

log = logging.getLogger("vaultkit")

BUILD_WAIT_SECONDS = 20.0
UPDATE_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.3  # without a watcher
_SAFETY_POLL_SECONDS = 10.0  # with one, since network and virtual file systems drop events
_TIDY_RETRY_SECONDS = 0.5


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
        self._started = self._closed = False

    def start(self) -> None:
        with self._changes:
            if not self._started:
                self._started = True
                self._ask(None)
                threading.Thread(target=self._keep, name="vaultkit-index", daemon=True).start()
                threading.Thread(target=self._tidy, name="vaultkit-tidy", daemon=True).start()
                # The watcher's native thread must not outlive the interpreter.
                atexit.register(self.close)

    def close(self) -> None:
        with self._changes:
            self._closed = True
            self._changes.notify_all()
        self._watcher.close()
        atexit.unregister(self.close)

    def view(self, search: bool, suspects: frozenset[str]) -> View:
        if self._closed:
            return super().view(search, suspects)
        self.start()
        deadline = time.monotonic() + BUILD_WAIT_SECONDS
        while True:
            setup = self.setup()
            with self._changes:
                fits = self._snapshot is not None and self._snapshot.setup is setup
                if suspects or self._failure or not fits:
                    self._suspects |= suspects
                    self._ask(None if self._failure else {path.rpartition("/")[0] for path in suspects})
                needed = self._asked
                patience = UPDATE_WAIT_SECONDS if fits else deadline - time.monotonic()
                done = self._changes.wait_for(lambda: self._served >= needed, patience)  # noqa: B023
                if done and self._failure:
                    raise self._failure
                if self._snapshot is not None and self._snapshot.setup is setup:
                    return View(self._snapshot, behind=not done)
            if time.monotonic() >= deadline:
                extent = "perhaps by another process" if self._percent is None else f"{self._percent}% done"
                raise NotReadyError(
                    f"The index is still being built ({extent}); call again in a few seconds."
                )

    def _note_progress(self, done: int, total: int) -> None:
        self._percent = min(99, 100 * done // total)

    def _ask(self, folders: set[str] | None) -> None:
        with self._changes:
            self._folders = None if folders is None or self._folders is None else self._folders | folders
            self._asked += 1
            self._changes.notify_all()

    def _keep(self) -> None:
        cost = 0.0  # of the last poll; a large vault is polled less often
        while True:
            with self._changes:
                pause = (
                    max(_POLL_SECONDS, 2 * cost)
                    if self._watcher.failed
                    else max(_SAFETY_POLL_SECONDS, 100 * cost)
                )
                asked = self._changes.wait_for(lambda: self._closed or self._asked > self._served, pause)
                if self._closed:
                    return
                serving = self._asked
                request = Request(
                    folders=self._folders if asked else None, suspects=self._suspects, tidy=False
                )
                self._folders, self._suspects, self._percent = set(), set(), None
            started = time.thread_time()
            failure = self._publish(request)
            cost = cost if asked else time.thread_time() - started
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
        except Exception as error:
            log.exception("Indexing failed.")
            return VaultkitError(
                f"Indexing failed ({type(error).__name__}); run `vaultkit index --rebuild --debug`."
            )
        return None

    def _tidy(self) -> None:
        """Merges and purges take seconds, so they are prepared here while edits go on being indexed."""
        examined = None
        while True:
            with self._changes:
                self._changes.wait_for(lambda: self._closed or self._snapshot is not examined)  # noqa: B023
                snapshot, indexer = self._snapshot, self._indexer
                if self._closed or snapshot is None or indexer is None:
                    return
            if indexer.untidy(snapshot):
                # Another server may be at the same work; a refresh then takes up its result.
                merge = None
                with suppress(OSError, RuntimeError), indexer.tidying():
                    merge = indexer.prepare_merge(snapshot)
                    self._publish(Request(tidy=False, merge=merge))
                time.sleep(_TIDY_RETRY_SECONDS)
                if merge is None:
                    self._publish(Request(folders=(), tidy=False))
                    continue
            examined = snapshot
