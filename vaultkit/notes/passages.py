"""A body cut into passages for search: by its headings, then into pieces of about equal size."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from vaultkit.notes.body import Body
from vaultkit.notes.limits import MAX_HEADING_CHARS, MAX_PASSAGE_CHARS
from vaultkit.notes.model import Passage
from vaultkit.notes.text import visible_spans

# From the best place to cut to the worst: paragraph, line, sentence, word.
_BOUNDARIES = tuple(map(re.compile, (r"\n[ \t>]*\n", r"\n", r"[.!?][\"')”’]?\s|[。！？]", r"\s|[，、；]")))

Span = tuple[int, int]


def shown_headings(visible: str, body: Body) -> list[tuple[int, int, str]]:
    """(offset, level, text) of the headings outside comments. `visible` is the note with comments blanked."""
    shown = []
    for heading, line_start, marker, start, end in body.headings:
        index = bisect_right(body.comments, marker, key=itemgetter(1))
        if index < len(body.comments) and body.comments[index][0] <= marker:
            continue
        words = " ".join(visible[start:end].split())[:MAX_HEADING_CHARS]
        if words or marker < start:
            shown.append((line_start, heading.level, words))
    return shown


def cut_passages(
    visible: str, body_start: int, body: Body, headings: list[tuple[int, int, str]]
) -> list[Passage]:
    passages = []
    trail: list[tuple[int, str]] = []
    ends = [*(offset for offset, _, _ in headings), len(visible)]
    for (section, level, words), section_end in zip([(body_start, 0, ""), *headings], ends, strict=True):
        while trail and trail[-1][0] >= level:
            trail.pop()
        if words:
            trail.append((level, words))
        for start, end in _pieces(visible, section, section_end, body.comments):
            piece = visible[start:end].rstrip()
            if not piece:
                continue
            end = start + len(piece)
            if start > section or not level:
                start = end - len(piece.lstrip())
            line = bisect_right(body.line_starts, start)
            passages.append(Passage(start, end, line, [name for _, name in trail]))
    return passages


def _pieces(visible: str, start: int, end: int, comments: list[Span]) -> list[Span]:
    if end - start <= MAX_PASSAGE_CHARS:
        return [(start, end)]
    # Comments take no room, so cut the text without them and map the cuts back.
    kept = list(visible_spans(comments, start, end))
    offsets = [0]
    for first, last in kept:
        offsets.append(offsets[-1] + last - first)
    edges = [start]
    for cut in _cuts("".join([visible[first:last] for first, last in kept]).rstrip()):
        index = bisect_right(offsets, cut) - 1
        edges.append(kept[index][0] + cut - offsets[index])
    return list(zip(edges, [*edges[1:], end], strict=True))


def _cuts(text: str) -> Iterator[int]:
    position = 0
    while (left := len(text) - position) > MAX_PASSAGE_CHARS:
        size = left // -(-left // MAX_PASSAGE_CHARS)
        ideal = position + size
        low, high = ideal - size * 2 // 5, min(ideal + size * 2 // 5, position + MAX_PASSAGE_CHARS)
        position = ideal
        for boundary in _BOUNDARIES:
            if places := [match.end() for match in boundary.finditer(text, low, high)]:
                position = min((abs(place - ideal), place) for place in places)[1]
                break
        yield position
