"""Where the links that a finding is about stand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from vaultkit.audit.survey import Link

_MOST_QUOTED = 200


def by_target(links: Iterable[Link]) -> list[list[Link]]:
    """A file's links to one target make one finding, so its id needs no line."""
    groups: defaultdict[tuple[str, str], list[Link]] = defaultdict(list)
    for link in links:
        if link.shown:
            groups[link.source, link.reference.target.casefold()].append(link)
    return list(groups.values())


def place(links: Sequence[Link]) -> dict[str, Any]:
    """The details that every finding about a link has. A link that readers see goes before a commented one."""
    first = min(links, key=lambda link: link.reference.commented).reference
    return {
        "target": first.target,
        "fragment": first.fragment,
        "raw": first.raw,
        "line": first.line,
        "lines": sorted({link.reference.line for link in links}),
    }


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _MOST_QUOTED else f'"{text[:_MOST_QUOTED]}…"'
