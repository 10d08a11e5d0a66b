"""The links between one note and others."""

from collections.abc import Callable
from typing import NamedTuple

from vaultkit.index.snapshot import Snapshot
from vaultkit.links.resolve import Resolver, link_name
from vaultkit.notes.model import NOT_LINKS, Card, Note, Reference
from vaultkit.notes.values import leaves
from vaultkit.policy.tiers import Tier


class Neighbours(NamedTuple):
    """The references between a note and each other note, in the order of the others' paths."""

    outgoing: dict[int, list[Reference]]
    incoming: dict[int, list[Reference]]


def neighbours(
    snapshot: Snapshot,
    path: str,
    note: Note,
    resolver: Resolver,
    is_shown: Callable[[int], bool],
    typed: bool = False,
) -> Neighbours:
    """With `typed`, the only backlinks are those in properties, which spares loading long indexes."""
    outgoing: dict[int, list[Reference]] = {}
    for reference in note.references:
        other = snapshot.numbers.get(resolver.resolve(reference.target, path).path or "")
        if (
            other is not None
            and reference.kind not in NOT_LINKS
            and snapshot.paths[other] != path
            and is_shown(other)
        ):
            outgoing.setdefault(other, []).append(reference)
    incoming: dict[int, list[Reference]] = {}
    name = link_name(path)
    for other in snapshot.with_key("link", name):
        source = snapshot.paths[other]
        if source != path and is_shown(other) and (not typed or _may_link(snapshot.card(other))):
            for reference in snapshot.note(other).references:
                if (
                    reference.kind not in NOT_LINKS
                    and (reference.property or not typed)
                    and link_name(reference.target) == name
                    and resolver.resolve(reference.target, source).path == path
                ):
                    incoming.setdefault(other, []).append(reference)
    return Neighbours(dict(sorted(outgoing.items(), key=lambda each: snapshot.paths[each[0]])), incoming)


def _may_link(card: Card) -> bool:
    return any(isinstance(value, str) and "[" in value for value in leaves(card.properties))


def shown_neighbours(snapshot: Snapshot, path: str, note: Note, tier: Tier) -> Neighbours:
    """Links resolve as in Obsidian, but as if protected files did not exist. The tier decides which show."""
    resolver = snapshot.derived(
        "resolver", lambda: Resolver(each for each in snapshot.listing.files if each not in snapshot.skipped)
    )
    return neighbours(
        snapshot, path, note, resolver, lambda other: tier.shows(snapshot.tier(other)), typed=False
    )
