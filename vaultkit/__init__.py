"""Search, read and audit an Obsidian vault behind a policy gate.

The names in `__all__` are the public API. Every module below this package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vaultkit.errors import ConfigError, ModelError, NotFoundError, NotReadyError, RequestError, VaultkitError

if TYPE_CHECKING:
    from vaultkit.retrieval.answers import (
        ContextAnswer,
        IndexAnswer,
        ListAnswer,
        MetadataAnswer,
        OverviewAnswer,
        RelatedAnswer,
        SearchAnswer,
        SectionAnswer,
    )
    from vaultkit.vault import Vault

__version__ = "0.1.0"

__all__ = [
    "ConfigError",
    "ContextAnswer",
    "IndexAnswer",
    "ListAnswer",
    "MetadataAnswer",
    "ModelError",
    "NotFoundError",
    "NotReadyError",
    "OverviewAnswer",
    "RelatedAnswer",
    "RequestError",
    "SearchAnswer",
    "SectionAnswer",
    "Vault",
    "VaultkitError",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'vaultkit' has no attribute '{name}'")
    return getattr(import_module("vaultkit.vault" if name == "Vault" else "vaultkit.retrieval.answers"), name)
