"""The links between one note and others."""

from collections.abc import Callable
from typing import NamedTuple

from vaultkit.index.snapshot import Snapshot
from vaultkit.links.resolve import Resolver, link_name
from vaultkit.notes.model import Note, Reference
from vaultkit.policy.tiers import Tier

_NOT_LINKS = ("definition", "html")


class Neighbours(NamedTuple):
    """The references between a note and each other note, in the order of the others' paths."""

    outgoing: dict[int, list[Reference]]
    incoming: dict[int, list[Reference]]


def neighbours(
    snapshot: Snapshot, path: str, note: Note, resolver: Resolver, is_shown: Callable[[int], bool]
) -> Neighbours:
    outgoing: dict[int, list[Reference]] = {}
    for reference in note.references:
        other = snapshot.numbers.get(resolver.resolve(reference.target, path).path or "")
        if (
            other is not None
            and reference.kind not in _NOT_LINKS
            and snapshot.paths[other] != path
            and is_shown(other)
        ):
            outgoing.setdefault(other, []).append(reference)
    incoming: dict[int, list[Reference]] = {}
    name = link_name(path)
    for other in snapshot.with_key("link", name):
        source = snapshot.paths[other]
        if source != path and is_shown(other):
            for reference in snapshot.note(other).references:
                if (
                    reference.kind not in _NOT_LINKS
                    and link_name(reference.target) == name
                    and resolver.resolve(reference.target, source).path == path
                ):
                    incoming.setdefault(other, []).append(reference)
    return Neighbours(dict(sorted(outgoing.items(), key=lambda each: snapshot.paths[each[0]])), incoming)


def shown_neighbours(snapshot: Snapshot, path: str, note: Note, tier: Tier) -> Neighbours:
    """Links resolve as in Obsidian, but as if protected files did not exist. The tier decides which show."""
    resolver = snapshot.derived(
        "resolver", lambda: Resolver(each for each in snapshot.listing.files if each not in snapshot.skipped)
    )
    return neighbours(snapshot, path, note, resolver, lambda other: tier.shows(snapshot.tier(other)))
