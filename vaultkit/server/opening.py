"""The server's vault. It is opened late, because the handshake must not wait for NumPy or an index."""

import logging
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from vaultkit.config.settings import Budgets, Options, Settings
from vaultkit.errors import VaultkitError
from vaultkit.policy.gate import Gate, Listing

if TYPE_CHECKING:
    from vaultkit.vault import Vault

log = logging.getLogger("vaultkit")

_RECHECK_SECONDS = 5.0


class LateVault:
    def __init__(self, options: Options, settings: Settings) -> None:
        self._options = options
        self.at_start = settings
        self._vault: Vault | None = None
        self._lock = threading.Lock()
        self._unmatched: list[str] = []
        self._checked_at = time.monotonic()

    def open(self) -> "Vault":
        """Raises ConfigError while the settings are invalid; a later call tries again."""
        with self._lock:
            if self._vault is None:
                from vaultkit.vault import Vault, keeper_of

                start = self.at_start
                # vaultkit.toml may have changed since the start, and what held then must still hold.
                self._vault = Vault(
                    start.root,
                    policy=self._options.policy,
                    protected_prefixes=[rule.text for rule in start.protected],
                    sidecar=self._options.sidecar,
                    repo=self._options.repo,
                    model=self._options.model,
                    require_config=start.has_config,
                    watch=True,
                )
                keeper_of(self._vault).start()
            return self._vault

    def warm(self) -> None:
        """Starts indexing ahead of the first call, which reports any failure."""
        with suppress(VaultkitError):
            self.open()

    def searches_at_once(self) -> bool:
        """Whether a search has nothing to wait for: no indexing, and no cross-encoder."""
        if self._vault is None:
            return False
        from vaultkit.vault import keeper_of

        try:
            snapshot = keeper_of(self._vault).idle_snapshot()
        except VaultkitError:
            return False
        return snapshot is not None and snapshot.settings.search.rerank == "none"

    def budgets(self) -> Budgets:
        from vaultkit.vault import keeper_of

        return keeper_of(self.open()).setup().settings.budgets

    def check_prefixes_at_start(self) -> None:
        if self.at_start.protected:
            gate = Gate.of(self.at_start)
            with suppress(VaultkitError):
                self._warn(gate, gate.scan(), self.at_start)

    def recheck_prefixes(self) -> None:
        """A private folder may also be renamed while the server runs."""
        if time.monotonic() - self._checked_at < _RECHECK_SECONDS:
            return
        from vaultkit.vault import keeper_of

        self._checked_at = time.monotonic()
        with suppress(VaultkitError):
            snapshot = keeper_of(self.open()).view(False, frozenset()).snapshot
            self._warn(snapshot.setup.gate, snapshot.listing, snapshot.settings)

    def _warn(self, gate: Gate, listing: Listing, settings: Settings) -> None:
        before = self._unmatched
        self._unmatched = gate.unmatched_prefixes(listing, (rule.text for rule in settings.protected))
        for prefix in self._unmatched:
            if prefix not in before:
                log.warning(
                    'The protected prefix "%s" matches nothing; if its folder was renamed, protect the new name.',
                    prefix,
                )
