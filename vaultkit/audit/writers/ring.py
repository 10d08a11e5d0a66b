"""A graph as SVG, with its nodes on a ring. Unlike a force layout, no label can cover another."""

import math
from html import escape

from rich.cells import cell_len, set_cell_size

from vaultkit.audit.shape import Graph
from vaultkit.audit.writers.groups import CONTROLS
from vaultkit.errors import counted

_RADIUS = 155
_EXTENT = 350
_LABEL_CELLS = 20


def markup(text: str) -> str:
    return escape(CONTROLS.sub("\ufffd", text))


def ring(graph: Graph, noun: str, description: str) -> str:
    """`noun` is what a node's weight counts."""
    if not graph.nodes:
        return '<p class="quiet">There is nothing to draw.</p>'
    turns = [(at + 0.5) / len(graph.nodes) * 360 - 90 for at in range(len(graph.nodes))]
    points = [
        (_RADIUS * math.cos(math.radians(turn)), _RADIUS * math.sin(math.radians(turn))) for turn in turns
    ]
    box = f"{-_EXTENT} {-_EXTENT} {2 * _EXTENT} {2 * _EXTENT}"
    parts = [f'<svg class="ring" viewBox="{box}" role="img" aria-label="{markup(description)}">']
    for one, other, links in reversed(graph.edges):
        (x1, y1), (x2, y2) = points[one], points[other]
        # By logarithm: one pair of folders may have a thousand times the links of the next.
        strength = math.log(links) / math.log(max(graph.edges[0][2], 20))
        title = f"{graph.nodes[one].label} and {graph.nodes[other].label}: {counted(links, 'link')}"
        parts.append(
            f'<path d="M{x1:.0f} {y1:.0f}Q{(x1 + x2) / 6:.0f} {(y1 + y2) / 6:.0f} {x2:.0f} {y2:.0f}" '
            f'data-ends="{one} {other}" stroke-width="{0.8 + 6 * strength**2:.1f}" '
            f'stroke-opacity="{0.3 + 0.4 * strength:.2f}"><title>{markup(title)}</title></path>'
        )
    heaviest = max(node.weight for node in graph.nodes)
    for at, (node, turn) in enumerate(zip(graph.nodes, turns, strict=True)):
        label = (
            node.label
            if cell_len(node.label) <= _LABEL_CELLS
            else f"{set_cell_size(node.label, _LABEL_CELLS - 1)}…"
        )
        reach = _RADIUS + 18
        side = f'x="{-reach}" text-anchor="end" transform="rotate(180)"' if turn > 90 else f'x="{reach}"'
        parts.append(
            f'<g class="{node.tier.label}" data-node="{at}" transform="rotate({turn:.1f})">'
            f"<title>{markup(node.path or node.label)}: {counted(node.weight, noun)}</title>"
            f'<circle cx="{_RADIUS}" r="{4 + 9 * math.sqrt(node.weight / heaviest):.1f}"/>'
            f'<text {side} dy="0.35em">{markup(label)}</text></g>'
        )
    return "".join([*parts, "</svg>"])
