"""Everything that follows from one reading of the settings."""

import logging
import threading
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vaultkit.config.folding import fold, is_under
from vaultkit.config.settings import CONFIG_NAME, Settings
from vaultkit.errors import ConfigError, ModelError
from vaultkit.index.catalogue import Catalogue
from vaultkit.models.locate import Model, find_model
from vaultkit.policy.gate import Gate
from vaultkit.policy.paths import is_outside
from vaultkit.policy.rules import UNMATCHED, Policy

if TYPE_CHECKING:
    from vaultkit.models.embedder import Embedder

log = logging.getLogger("vaultkit")

_DAMAGED_MODEL = (
    "The embedding model is damaged, so search is by keyword only: "
    "run `vaultkit model pull` or `vaultkit model distill` again."
)


class Setup:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.gate = Gate.of(settings)
        self.policy = Policy(settings)
        # What vaultkit.toml protects is protected for every process; the rest, for this one alone.
        self.shared_prefixes = frozenset(
            fold(rule.text) for rule in settings.protected if rule.origin == CONFIG_NAME
        )
        self.extra_prefixes = frozenset(
            prefix for prefix in self.gate.prefixes if not is_under(prefix, self.shared_prefixes)
        )
        self._tiers: WeakKeyDictionary[Catalogue, tuple[NDArray[np.uint8], NDArray[np.bool_]]] = (
            WeakKeyDictionary()
        )
        self._embedder: Embedder | None = None
        self._embedder_lock = threading.Lock()
        inside = settings.sidecar and self.gate.relative(settings.sidecar)
        if inside is not None and not (inside and is_outside(inside.partition("/")[0])):
            raise ConfigError(
                f"{settings.origins['sidecar']}: {settings.sidecar} lies among the vault's notes; "
                "choose a folder outside the vault."
            )

    @cached_property
    def _found(self) -> tuple[Model | None, str | None]:
        return find_model(self.settings.search.model)

    @property
    def model(self) -> Model | None:
        return self._found[0]

    @property
    def model_warning(self) -> str | None:
        return self._found[1]

    def embedder(self) -> "Embedder | None":
        """Loads the model. One that turns out to be damaged is given up, and `model` becomes None."""
        with self._embedder_lock:
            if self._embedder is None and self.model:
                from vaultkit.models.embedder import Embedder

                try:
                    self._embedder = Embedder(self.model)
                except ModelError as error:
                    log.warning("%s", error)
                    self._found = None, _DAMAGED_MODEL
            return self._embedder

    def tiers(self, catalogue: Catalogue) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Each row's tier, and whether no rule matched it. Never stored, so a change of tiers rebuilds nothing."""
        if (known := self._tiers.get(catalogue)) is None:
            decisions = [self.policy.decide(path) for path in catalogue.paths]
            by_path = np.frombuffer(bytes([decision.tier for decision in decisions]), np.uint8)
            unmatched = np.array([decision is UNMATCHED for decision in decisions], np.bool_)
            known = self._tiers[catalogue] = (
                np.maximum(by_path, catalogue.lowerings).astype(np.uint8),
                unmatched,
            )
        return known
