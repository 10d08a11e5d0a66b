"""A note's body, or a canvas card: its blocks, scanned in order."""

import re
from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from vaultkit.notes.blocks import Container, Leaf, read_blocks
from vaultkit.notes.inline import Scanner
from vaultkit.notes.limits import MAX_NESTING
from vaultkit.notes.model import Block, Citation, Heading, Problem, Reference

_BLOCK_ID = re.compile(r"\^([A-Za-z0-9-]++)[ \t]*+")


class Placed(NamedTuple):
    """A heading, with its offsets."""

    heading: Heading
    line_start: int
    marker: int  # its first `#`, or its underline
    start: int  # of its text
    end: int


class Body(NamedTuple):
    headings: list[Placed]
    blocks: list[Block]
    references: list[Reference]
    citations: list[Citation]
    tags: set[str]
    comment_tags: set[str]
    comments: list[tuple[int, int]]
    line_starts: list[int]
    problems: list[Problem]


def read_body(text: str, body_start: int = 0) -> Body:
    structure = read_blocks(text, body_start)
    scanner = Scanner(text, structure.line_starts)
    headings, blocks = [], []
    for index, leaf in enumerate(structure.leaves):
        kind, start, end = leaf[:3]
        if kind == "html":
            scanner.opaque(start, end, is_html=True)
            continue
        if kind == "indented" and scanner.comments.active:  # indenting a closer does not make it code
            scanner.opaque(start, end)
        if kind in ("fenced", "indented", "rule") or end <= scanner.comments.html_end:
            continue
        if kind == "heading":
            placed = _heading(text, leaf, structure.line_starts)
            if leaf.parent is None and placed.marker >= scanner.comments.html_end:
                headings.append(placed)
            run = scanner.inline(placed.start, placed.end)
            end = placed.end
        elif kind == "table":
            for row in structure.line_starts[leaf.line + 1 : leaf.end_line]:
                scanner.inline(start, row - 1, in_table=True)
                start = row
            run = scanner.inline(start, end, in_table=True)
        elif kind == "math":
            run = scanner.inline(scanner.opaque(start, text.index("$$", start + 2) + 2), end)
        else:
            run = scanner.inline(start, end)
        caret = text.rfind("^", run, end)
        # Obsidian's own manual has an id straight after an embed, with no space.
        follows_gap = caret == run or (caret > run and text[caret - 1].isspace())
        if follows_gap and (match := _BLOCK_ID.fullmatch(text, caret, end)):
            blocks.append(_block(text, structure.leaves, index, match))
    problems = []
    if structure.too_deep is not None:
        message = (
            f"Quotes and lists are nested past the limit ({MAX_NESTING} quotes or {MAX_NESTING // 2} lists), "
            "so the deeper ones are read as plain text. Flatten them."
        )
        problems.append(Problem("nesting", structure.too_deep + 1, message))
    return Body(
        headings,
        blocks,
        scanner.references,
        scanner.citations,
        scanner.tags,
        scanner.comment_tags,
        scanner.comments.spans(),
        structure.line_starts,
        problems,
    )


def _heading(text: str, leaf: Leaf, line_starts: list[int]) -> Placed:
    if leaf.end_line - leaf.line > 1:
        start, marker = leaf.start, line_starts[leaf.end_line - 1]
        written = text[start : marker - 1]
        words = " ".join(line.strip() for line in written.split("\n"))
    else:
        start, marker = leaf.start + leaf.level, leaf.start
        written = text[start : leaf.end].rstrip(" \t")
        if (unclosed := written.rstrip("#")).endswith((" ", "\t")):
            written = unclosed
        words = written.strip()
    heading = Heading(leaf.level, words, leaf.line + 1)
    return Placed(heading, line_starts[leaf.line], marker, start, start + len(written))


def _block(text: str, leaves: list[Leaf], index: int, found: re.Match[str]) -> Block:
    """The block that an id at the end of this leaf names."""
    leaf = leaves[index]
    if holder := _holder(leaf):
        first, end = holder.map
    elif found.start() == leaf.start and index:  # on its own, it names the block before
        before = leaves[index - 1]
        outermost = _ancestors(before)[-1:]
        first, end = outermost[0].map if outermost else (before.line, before.end_line)
    else:
        first, end = leaf.line, leaf.end_line
    # A list's lines include the blank ones after it, so end with its last leaf.
    last = leaves[bisect_left(leaves, end, key=attrgetter("line")) - 1].end_line
    return Block(found[1], leaf.line + text.count("\n", leaf.start, found.start()) + 1, first + 1, last)


def _holder(leaf: Leaf) -> Container | None:
    """The list item that the leaf is in, else the outermost quote."""
    ancestors = _ancestors(leaf)
    items = [container for container in ancestors if container.type == "list_item_open"]
    return items[0] if items else ancestors[-1] if ancestors else None


def _ancestors(leaf: Leaf) -> list[Container]:
    found = []
    container = leaf.parent
    while container:
        found.append(container)
        container = container.parent
    return found
