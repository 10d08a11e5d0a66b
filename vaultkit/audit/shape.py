"""The shape of a vault, small enough to draw: its folders by tier, and its links."""

from collections import Counter, defaultdict
from typing import NamedTuple

from vaultkit.audit.survey import Survey
from vaultkit.index.snapshot import Snapshot
from vaultkit.policy.paths import name_of
from vaultkit.policy.tiers import Tier

_MOST_ROWS = 40
_MOST_FOLDERS = 24
_MOST_NOTES = 36
_MOST_EDGES = 150


class Folder(NamedTuple):
    path: str
    tiers: Counter[Tier]  # notes, subfolders included


class Node(NamedTuple):
    path: str
    label: str
    tier: Tier  # of a folder, that of most of its notes
    weight: int  # a folder's notes, or the files that link to a note


class Graph(NamedTuple):
    nodes: list[Node]  # by path, so that neighbours in the vault are neighbours in the picture
    edges: list[tuple[int, int, int]]  # two nodes, and the links between them; the strongest first


class Shape(NamedTuple):
    folders: list[Folder]  # the largest, in the order of a tree
    folders_left_out: int
    needs_policy: bool  # none was chosen, and the default one excludes most notes
    between_folders: Graph
    between_notes: Graph


def shape_of(snapshot: Snapshot) -> Shape:
    survey = Survey(snapshot)
    totals: defaultdict[str, Counter[Tier]] = defaultdict(Counter)
    for path in survey.notes:
        folder, tier = path, survey.tier(path)
        while folder := _parent(folder):
            totals[folder][tier] += 1
        totals[""][tier] += 1
    # A folder has at least the notes of any folder in it, so the parents of a chosen one are chosen too.
    largest = sorted(totals, key=lambda folder: (-totals[folder].total(), len(folder), folder))
    rows = [Folder(folder, totals[folder]) for folder in sorted(largest[:_MOST_ROWS], key=_tree_order)]
    return Shape(
        rows,
        len(largest) - len(rows),
        snapshot.mostly_unmatched,
        _between_folders(survey, {"", *largest[:_MOST_FOLDERS]}),
        _between_notes(survey),
    )


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _tree_order(path: str) -> list[tuple[str, str]]:
    return [(part.casefold(), part) for part in path.split("/")]


def _between_folders(survey: Survey, chosen: set[str]) -> Graph:
    """Each note counts for the nearest chosen folder above it."""
    homes: dict[str, str] = {}
    tiers: defaultdict[str, Counter[Tier]] = defaultdict(Counter)
    for path in survey.notes:
        folder = _parent(path)
        while folder not in chosen:
            folder = _parent(folder)
        homes[path] = folder
        tiers[folder][survey.tier(path)] += 1
    names = Counter(folder.rpartition("/")[2] for folder in tiers)
    nodes = []
    for folder, counts in tiers.items():
        name = folder.rpartition("/")[2]
        label = "/".join(folder.split("/")[-2:]) if names[name] > 1 else name or "(root)"
        nodes.append(Node(folder, label, counts.most_common(1)[0][0], counts.total()))
    return _graph(survey, nodes, homes)


def _between_notes(survey: Survey) -> Graph:
    linked = [path for path in survey.notes if path in survey.inbound]
    paths = sorted(linked, key=lambda path: -len(survey.inbound[path]))[:_MOST_NOTES]
    nodes = [Node(path, name_of(path), survey.tier(path), len(survey.inbound[path])) for path in paths]
    return _graph(survey, nodes, {path: path for path in paths})


def _graph(survey: Survey, nodes: list[Node], homes: dict[str, str]) -> Graph:
    nodes = sorted(nodes, key=lambda node: _tree_order(node.path))
    positions = {node.path: at for at, node in enumerate(nodes)}
    pairs: Counter[tuple[int, int]] = Counter()
    for link in survey.links:
        if link.source in homes and link.path in homes:
            one, other = sorted((positions[homes[link.source]], positions[homes[link.path]]))
            if one != other:
                pairs[one, other] += 1
    return Graph(nodes, [(*pair, count) for pair, count in pairs.most_common(_MOST_EDGES)])
