"""Every reference of a vault, resolved."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vaultkit.links.fragments import Anchors
from vaultkit.links.resolve import Resolver, Status
from vaultkit.notes.model import Note, Reference


class Link(NamedTuple):
    source: str
    reference: Reference
    path: str | None  # kept when only the fragment is missing
    status: Status
    candidates: tuple[str, ...]
    missing_fragment: bool


def resolve_all(
    references: Mapping[str, Sequence[Reference]], notes: Mapping[str, Note], resolver: Resolver
) -> list[Link]:
    """One link for each reference, in the order given. Fragments are checked in the targets that `notes` has."""
    anchors: dict[str, Anchors] = {}
    links = []
    for source, held in references.items():
        for reference in held:
            path, status, candidates = resolver.resolve(reference.target, source)
            missing = False
            if reference.fragment and path is not None and path in notes:
                if path not in anchors:
                    anchors[path] = Anchors(notes[path])
                missing = reference.fragment not in anchors[path]
            links.append(Link(source, reference, path, "broken" if missing else status, candidates, missing))
    return links
