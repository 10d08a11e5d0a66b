"""Passages as a context pack shows them."""

import re
from typing import NamedTuple

from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.model import Note
from vaultkit.notes.text import blank_comments, visible_spans
from vaultkit.retrieval.answers import ContextPassage
from vaultkit.retrieval.summaries import label, summary

_ONLY_HEADINGS = re.compile(r"(?:#{1,6}[ \t][^\n]*+\s*+)*+")


class Piece(NamedTuple):
    note: int
    position: int  # among the note's passages
    value: float
    why: str


class Reader:
    """Reads each note from disk once for a call."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._notes: dict[int, tuple[Note, str]] = {}

    def open(self, note: int) -> tuple[Note, str]:
        if note not in self._notes:
            self._notes[note] = self.snapshot.note(note), self.snapshot.read(note).text
        return self._notes[note]

    def text(self, note: int, position: int, end: int | None = None) -> str:
        """As written, without comments."""
        facts, text = self.open(note)
        passage = facts.passages[position]
        spans = list(visible_spans(facts.comments, passage.start, end or passage.end))
        shown = "".join(text[first:last] for first, last in spans)
        return (re.sub(r"\n\s*\n", "\n\n", shown) if len(spans) > 1 else shown).strip("\n").rstrip()

    def has_content(self, note: int, position: int) -> bool:
        return not _ONLY_HEADINGS.fullmatch(self.text(note, position).strip())

    def position_of_line(self, note: int, line: int) -> int | None:
        passages = self.open(note)[0].passages
        return next((at for at in reversed(range(len(passages))) if passages[at].line <= line), None)

    def passage(self, piece: Piece, most: int) -> ContextPassage:
        """Whole if it has at most that many characters, else cut at a line's or a word's end."""
        facts, text = self.open(piece.note)
        passage = facts.passages[piece.position]
        visible = blank_comments(text, facts.comments, passage.start, passage.end).rstrip()
        start = len(visible) - len(visible.lstrip())
        if len(shown := self.text(piece.note, piece.position)) > most:
            visible = visible[: start + most]
            cut = next(
                (at for mark in ("\n", " ") if (at := visible.rfind(mark, start + most // 2)) > 0), None
            )
            visible = visible[:cut].rstrip()
            shown = self.text(piece.note, piece.position, passage.start + len(visible)).lstrip()
        about = summary(self.snapshot.paths[piece.note], facts.card, self.snapshot.tier(piece.note))
        return {
            "path": about["path"],
            "title": about["title"],
            "authority": about["authority"],
            "heading": label(passage.headings[-1]) if passage.headings else None,
            "startLine": passage.line + visible.count("\n", 0, start),
            "endLine": passage.line + visible.count("\n"),
            "text": shown,
            "why": piece.why,
        }
