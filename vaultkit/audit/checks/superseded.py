"""Curated notes that rely on a note that is no longer in force."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import place, quoted
from vaultkit.audit.survey import Link, Survey
from vaultkit.notes.values import property_name
from vaultkit.policy.tiers import Tier

# A link in one of these says that the note does not rely on its target.
_DISOWNING = ("supersedes", "superseded_by", "contradicts")


def check(survey: Survey) -> Iterator[Finding]:
    retired = survey.replacements
    found: defaultdict[tuple[str, str], list[Link]] = defaultdict(list)
    for link in survey.links if retired else ():
        if (
            link.path in retired
            and link.shown
            and link.source in survey.notes
            and survey.tier(link.source) is Tier.TIER1
            and link.source not in retired
            and not link.reference.commented
            and property_name(link.reference.property or "") not in _DISOWNING
        ):
            found[link.source, link.path].append(link)
    for (source, old), links in found.items():
        current = _in_force(old, retired)
        if source in current:  # a note may tell what it replaced
            continue
        cure = f"{quoted(current[0])} replaces it." if current else "It names no successor that is in force."
        yield Finding(
            "superseded-link",
            "warning",
            "high",
            (source,),
            f"It relies on {quoted(old)}, which is superseded or deprecated. {cure}",
            {**place(links), "resolvedPath": old, "successors": current},
            (source, old),
        )


def _in_force(old: str, retired: dict[str, set[str]]) -> list[str]:
    """The ends of the chain of successors."""
    seen, pending = {old}, [old]
    while pending:
        later = retired.get(pending.pop(), set()) - seen
        seen |= later
        pending += later
    return sorted(path for path in seen if path not in retired)
