"""Tiers, and what each may be seen by."""

from enum import IntEnum
from typing import TypedDict


class Tier(IntEnum):
    """From the most visible down. A note's property can only move it down."""

    TIER1 = 0
    TIER2 = 1
    SOURCE = 2
    EXCLUDED = 3
    PROTECTED = 4

    @property
    def label(self) -> str:
        return self.name.lower()

    @classmethod
    def of(cls, label: str | None) -> "Tier":
        """The tier of a list's name or a `vaultkit` property. No property lowers nothing."""
        return cls[label.upper()] if label else cls.TIER1

    def shows(self, other: "Tier") -> bool:
        """Whether a note of this tier shows its links to and from a note of the other."""
        return other <= self


Authority = TypedDict("Authority", {"tier": str, "class": str, "access": str})

SCOPES = {"default": (Tier.TIER1,), "tier2": (Tier.TIER1, Tier.TIER2), "source": (Tier.SOURCE,)}

_AUTHORITY = {
    Tier.TIER1: ("tier1", "curated", "default-searchable"),
    Tier.TIER2: ("tier2", "historical", "explicit-searchable"),
    Tier.SOURCE: ("tier3", "source", "source-searchable"),
    Tier.EXCLUDED: ("tier3", "excluded", "exact-read-only"),
}


def authority(tier: Tier) -> Authority:
    name, kind, access = _AUTHORITY[tier]
    return {"tier": name, "class": kind, "access": access}
