"""Settings and snapshots that are current whenever they are asked for."""

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from vaultkit.config.discovery import absolute
from vaultkit.config.load import is_current, load_settings
from vaultkit.config.settings import PRESETS, Options, Rule
from vaultkit.errors import NotReadyError
from vaultkit.index.indexer import Indexer, Outcome, Request
from vaultkit.index.setup import Setup
from vaultkit.index.siblings import Sweeper
from vaultkit.index.snapshot import Snapshot, StaleError

if TYPE_CHECKING:
    from vaultkit.index.jobs import Progress

T = TypeVar("T")

_REFRESHES = 2  # times that one call waits for a changed note to be indexed
_ATTEMPTS = 25


class View(NamedTuple):
    snapshot: Snapshot
    behind: bool = False  # some recent changes are not in it yet


class Keeper:
    """Looks at the vault on every call. LiveKeeper watches it instead."""

    def __init__(self, options: Options, progress: "Progress | None" = None) -> None:
        self._environ = dict(os.environ)
        self._setup = Setup(load_settings(options, self._environ))
        self._options = _pinned(options, self._setup)
        self._progress = progress
        self._indexer: Indexer | None = None
        self._sweeper = Sweeper()
        self._settings_lock = threading.Lock()
        self._refresh_lock = threading.Lock()

    def setup(self) -> Setup:
        """The settings as they are now. Raises ConfigError while they are invalid, or vaultkit.toml is gone."""
        with self._settings_lock:
            before = self._setup.settings
            if not is_current(before):
                options = self._options._replace(require_config=before.has_config)
                settings = load_settings(options, self._environ)
                # A file that is half saved or half synced must not open what was protected.
                now = {rule.text for rule in settings.protected}
                kept = [
                    Rule(rule.text, "an earlier setting") for rule in before.protected if rule.text not in now
                ]
                origins = {**settings.origins, "vault": before.origins["vault"]}
                self._setup = Setup(
                    settings._replace(protected=(*settings.protected, *kept), origins=origins)
                )
            return self._setup

    def _ready_indexer(self) -> Indexer:
        setup = self.setup()
        self._indexer = self._indexer or Indexer(setup, self._progress)
        self._indexer.adopt(setup)
        return self._indexer

    def refresh(self, request: Request) -> Outcome:
        with self._refresh_lock:
            indexer = self._ready_indexer()
            outcome = indexer.refresh(request)
            # A build can be long, and what was protected meanwhile must be neither served nor left behind.
            while self.setup() is not outcome.snapshot.setup:
                snapshot, parsed, removed = self._ready_indexer().refresh(Request(search=request.search))
                outcome = Outcome(snapshot, outcome.parsed + parsed, outcome.removed + removed)
            if indexer.store:
                self._sweeper.sweep(indexer.store, outcome.snapshot)
            return outcome

    def catalogue(self) -> Snapshot:
        """A snapshot that need not have postings or vectors."""
        return self.refresh(Request(search=False)).snapshot

    def peek(self) -> Snapshot:
        """Those notes of the stored index that are still current. Builds nothing."""
        with self._refresh_lock:
            return self._ready_indexer().peek()

    def view(self, search: bool, suspects: frozenset[str]) -> View:
        return View(self.refresh(Request(search=search, suspects=suspects)).snapshot)

    def answer(self, work: Callable[[View], T], search: bool = True) -> T:
        """Runs a call, again if a note that it would return has changed. In the end such notes are left out."""
        suspects: frozenset[str] = frozenset()
        view = self.view(search, suspects)
        for attempt in range(_ATTEMPTS):
            try:
                return work(view)
            except StaleError as stale:
                suspects |= {stale.path}
            if attempt < _REFRESHES and not view.behind:
                view = self.view(search, suspects)
            else:
                view = View(view.snapshot.rechecked(suspects), behind=True)
        raise NotReadyError("Notes are changing faster than they can be read; try again in a moment.")

    def idle_snapshot(self) -> Snapshot | None:
        """The snapshot that a call would start on, if it would not have to wait for one."""
        return None

    def start(self) -> None:
        """Begins any work that goes on between calls."""

    def close(self) -> None:
        """Ends it."""


def _pinned(options: Options, setup: Setup) -> Options:
    """Options that name the same files whatever the working folder becomes."""
    settings, policy = setup.settings, options.policy
    return options._replace(
        vault=str(settings.root),
        policy=str(absolute(policy)) if policy and policy not in PRESETS else policy,
        sidecar=options.sidecar and str(settings.sidecar),
        repo=options.repo and str(settings.repo),
        model=options.model and settings.search.model,
    )
