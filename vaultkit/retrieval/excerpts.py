"""Excerpts that show why a note matched. Each is a stretch of the note as written, outside its comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultkit.index import fields
from vaultkit.index.catalogue import Layout
from vaultkit.notes.model import Card, Passage
from vaultkit.notes.text import visible_spans
from vaultkit.retrieval.answers import Evidence
from vaultkit.retrieval.matcher import NOTHING, Matcher, NoteMatchers
from vaultkit.retrieval.places import line_of

MAX_EXCERPTS = 3
_PASSAGES = 2
_SHORTEST = 60  # characters worth spending on another excerpt
_LEAD = 40  # characters shown before the first match in a long line
_HEADING = re.compile(r"#{1,6}[ \t]+")
_TOKEN = re.compile(r"[\u2e80-\ud7ff]{1,4}|[^\s\u2e80-\ud7ff]{1,80}")


class _Line(NamedTuple):
    start: int
    end: int
    limit: int  # how far an excerpt that starts here may run
    passage: Passage
    terms: frozenset[int]
    worth: float  # 1 for prose, less for a match in an address alone


def evidence(
    matchers: NoteMatchers,
    path: str,
    card: Card,
    text: str,
    layout: Layout,
    best: list[tuple[float, int]],
    budget: int,
) -> list[Evidence]:
    """At most three excerpts of `budget` characters in all. `best` is the note's passages, the best first."""
    matcher = matchers.anywhere
    lines: list[_Line] = []
    for rank, (score, at) in enumerate(best[:_PASSAGES]):
        if not rank or (score > 0 and matcher.findable.difference(*(line.terms for line in lines))):
            lines += _lines(matcher, text, layout, layout.passages[at], card.title)
    found: list[Evidence] = []
    shown: frozenset[int] = frozenset()
    if field := _best_field(matchers.in_card, path, card, always=not lines):
        room = budget // 3 if lines and budget >= _SHORTEST else budget
        found.append(_from_field(matcher, field, line_of(field, text, layout), room))
        budget -= len(found[0]["text"])

    while lines and len(found) < MAX_EXCERPTS and budget >= (20 if found else 1):
        # Unseen terms count most. Of equals the first wins, which is in the better passage.
        line = max(
            lines,
            key=lambda each: each.worth * (matcher.mass(each.terms - shown) + matcher.mass(each.terms) / 8),
        )
        is_first = not any(each["kind"] in ("body", "heading") for each in found)
        if not is_first and not line.terms - shown:
            break
        more = any(other.terms - shown - line.terms for other in lines) and len(found) + 1 < MAX_EXCERPTS
        room = budget * 3 // 5 if more and budget >= 2 * _SHORTEST else budget
        start, end = _window(matcher, text, line, room)
        is_heading = bool(line.terms and _HEADING.match(text, line.start))
        found.append(
            {
                "kind": "heading" if is_heading else "body",
                "text": text[start:end],
                "heading": line.passage.headings[-1][:120] if line.passage.headings else None,
                "line": line.passage.line + text.count("\n", line.passage.start, start),
            }
        )
        budget -= end - start
        shown |= line.terms.union(*(each.terms for each in lines if start <= each.start and each.end <= end))
        # An earlier line stays a candidate, but may not run on into what is now shown.
        lines = [
            each._replace(limit=min(each.limit, start)) if each.end <= start else each
            for each in lines
            if each.end <= start or each.start >= end
        ]
    return found


def _lines(
    matcher: Matcher, text: str, layout: Layout, passage: Passage, title: str | None
) -> Iterator[_Line]:
    """The passage's first line with words in it, and each that holds a term. The title is shown anyway."""
    opened = False
    for start, limit in visible_spans(layout.comments, passage.start, passage.end):
        for line in text[start:limit].split("\n"):
            terms = matcher.found(line) if line else NOTHING
            if terms or (not opened and any(map(str.isalnum, line))):
                content = line.strip()
                if not (title and content.endswith(title) and _HEADING.sub("", content, 1) == title):
                    opened = True
                    prose, addresses = fields.split_addresses(line) if terms else (line, "")
                    in_prose = matcher.found(prose) if addresses else terms
                    first = start + line.index(content[0])
                    yield _Line(
                        first, first + len(content), limit, passage, in_prose or terms, 1 if in_prose else 0.1
                    )
                    if in_prose == matcher.findable:  # no later line can do better
                        return
            start += len(line) + 1


def _window(matcher: Matcher, text: str, line: _Line, room: int) -> tuple[int, int]:
    """A line with what follows it, or the best part of a long one."""
    start = line.start
    if line.end - start > room:
        own = text[start : line.end]
        start += _best_start(matcher, fields.blank_addresses(own) if line.worth == 1 else own, room)
    end = min(line.limit, start + room)
    if end < line.limit:
        # At a line's end if one is in reach, else between words.
        newline, space = text.rfind("\n", line.end, end + 1), text.rfind(" ", start + room // 2, end + 1)
        end = newline if newline >= start + room // 3 else space if space > 0 else end
    return start, start + len(text[start:end].rstrip())


def _best_start(matcher: Matcher, line: str, room: int) -> int:
    if line.isascii():  # folding keeps the offsets, so only the words around likely places need a look
        starts = {
            line.rfind(" ", max(0, at - 40), at) + 1 or (at if at > 40 else 0)
            for at in matcher.places(line.lower())[:50]
        }
        tokens = [token for at in sorted(starts) if (token := _TOKEN.search(line, at))]
    else:
        tokens = list(_TOKEN.finditer(line))
    hits = [(token.start(), token.end(), terms) for token in tokens if (terms := matcher.found(token[0]))]
    lead = min(_LEAD, room // 4)

    def mass(first: int) -> float:
        within = (terms for start, end, terms in hits if first <= start and end <= first + room - lead)
        return matcher.mass(frozenset().union(*within))

    first = max((start for start, _, _ in hits[:50]), key=mass, default=0)
    start = max(0, min(first - lead, len(line) - room))
    if start and (space := line.find(" ", start - 1, first)) >= 0:
        start = space + 1
    return start


def _best_field(matcher: Matcher, path: str, card: Card, always: bool) -> fields.Field | None:
    best, most = None, -1.0 if always else 0.0
    for field in fields.card_fields(path, card) if always or matcher.findable else ():
        found = matcher.found(field.text)
        if (mass := matcher.mass(found) * (0.5 if field.kind == "folder" else 1)) > most:
            best, most = field, mass
        if found == matcher.findable:
            break
    return best


def _from_field(matcher: Matcher, field: fields.Field, line: int | None, room: int) -> Evidence:
    shown = f"{field.key}: {field.text}" if field.key else field.text
    start = _best_start(matcher, shown[:5_000], room) if len(shown) > room else 0
    kind = "path" if field.kind == "folder" else field.kind
    return {"kind": kind, "text": shown[start : start + room], "heading": None, "line": line}
