"""Names that several notes claim, and links that could mean several files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import by_target, place, quoted
from vaultkit.audit.survey import Survey
from vaultkit.config.folding import fold
from vaultkit.notes.limits import MAX_HEADING_CHARS
from vaultkit.policy.paths import name_of
from vaultkit.policy.tiers import Tier

_SEPARATORS = re.compile(r"[\s_-]+")
_MOST_CANDIDATES = 10


def check(survey: Survey) -> Iterator[Finding]:
    yield from _shared_names(survey)
    for links in by_target(link for link in survey.links if link.status == "ambiguous"):
        link, details = links[0], place(links)
        yield Finding(
            "authority-conflict",
            "warning",
            "high",
            (link.source,),
            f"{quoted(details['target'])} could mean {len(link.candidates):,} files, and Obsidian opens "
            f"{quoted(link.path or '')}. Add the folder to the link.",
            {**details, "resolvedPath": link.path, "candidates": list(link.candidates[:_MOST_CANDIDATES])},
            ("link", link.source, details["target"].casefold()),
        )


def _shared_names(survey: Survey) -> Iterator[Finding]:
    claims: defaultdict[str, list[str]] = defaultdict(list)
    for path in survey.audited:
        if note := survey.notes.get(path):
            card = note.card
            # A first heading is no claim to a name: templates give many notes the same one.
            titled = any(key.lower() == "title" and value for key, value in card.properties.items())
            names = (name_of(path), *card.aliases, (titled and card.title) or "")
            for name in {_SEPARATORS.sub(" ", fold(name[:MAX_HEADING_CHARS])).strip() for name in names}:
                claims[name].append(path)
    rivals: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, claimants in claims.items():
        if name and len(claimants) > 1:
            rivals[tuple(claimants)].append(name)
    for paths, shared in rivals.items():
        curated = sum(survey.tier(path) is Tier.TIER1 for path in paths)
        yield Finding(
            "authority-conflict",
            "warning" if curated > 1 else "info",
            "medium",
            paths,
            f"{len(paths):,} notes have {quoted(min(shared))} as their name, title or alias. "
            "If they are about one thing, decide which is in charge.",
            {"names": sorted(shared)},
        )
