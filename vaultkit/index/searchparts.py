"""Notes -> their postings and vectors."""

from typing import TYPE_CHECKING

from vaultkit.index import fields, words
from vaultkit.index.postings import PostingsWriter
from vaultkit.index.segment import CATALOGUE, POSTINGS, ROWS
from vaultkit.index.vectors import VectorsWriter
from vaultkit.notes.model import Note
from vaultkit.notes.text import blank_comments
from vaultkit.policy.paths import name_of

if TYPE_CHECKING:
    from vaultkit.models.embedder import Embedder

_CONTEXT_CHARS = 200  # of a title or a heading that is repeated in each passage


class SearchParts:
    """Makes whichever of the two are among the parts."""

    def __init__(self, parts: list[str], embedder: "Embedder | None") -> None:
        self._postings = PostingsWriter() if POSTINGS in parts else None
        self._vectors_part = next((part for part in parts if part not in (CATALOGUE, ROWS, POSTINGS)), "")
        self._vectors = VectorsWriter(embedder) if self._vectors_part and embedder else None
        self._row = self._slot = 0

    def add(self, path: str, text: str, note: Note) -> None:
        if not (self._postings or self._vectors):
            return
        card = list(fields.card_fields(path, note.card))
        title = note.card.title or name_of(path)
        # A name such as a date says nothing of what a note is about.
        subject = title[:_CONTEXT_CHARS] if any(map(str.isalpha, title)) else ""
        labels = " ".join(each.text for each in card if each.kind in ("alias", "tag"))[:_CONTEXT_CHARS]
        for field in card:
            self._add_words(*fields.split_addresses(field.text), fields.CARD_WEIGHTS[field.kind])
            if self._postings:
                self._postings.add_break()
        self._end_slot("" if note.passages else f"{subject} {labels}")
        for number, passage in enumerate(note.passages):
            visible = blank_comments(text, note.comments, passage.start, passage.end)
            prose, addresses = fields.split_addresses(visible)
            headings = " ".join(each[:_CONTEXT_CHARS] for each in passage.headings if each != title)
            self._add_words(prose, addresses, fields.BODY)
            if self._postings:
                folded = words.fold_text(headings)
                self._postings.add(words.split_words(folded) + words.pairs(folded), fields.HEADING, False)
                if number + 1 == len(note.passages):
                    self._postings.add_break()
            self._end_slot(f"{subject} {'' if number else labels} {headings} {prose}")
        self._row += 1

    def _add_words(self, prose: str, addresses: str, weight: int) -> None:
        folded = words.fold_text(prose)
        sequence = words.split_words(folded)
        if self._vectors:
            self._vectors.words.update(sequence)
        if self._postings:
            self._postings.add(sequence, weight, True)
            others = words.identifiers(folded) + words.pairs(folded) + words.camel_parts(prose)
            self._postings.add(others, weight, False)
            self._postings.add(words.words_of(addresses) if addresses else [], fields.ADDRESS, False)

    def _end_slot(self, meaning: str) -> None:
        if self._postings:
            self._postings.end_slot()
        if self._vectors and (meaning := " ".join(meaning.split())):
            self._vectors.add(self._row, self._slot, meaning)
        self._slot += 1

    def skip(self, note: Note) -> None:
        for _ in range(len(note.passages) + 1):
            self._end_slot("")
        self._row += 1

    def finish(self) -> dict[str, bytes]:
        writers = {POSTINGS: self._postings, self._vectors_part: self._vectors}
        return {part: writer.finish() for part, writer in writers.items() if writer}
