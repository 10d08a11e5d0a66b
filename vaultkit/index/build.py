"""Reading a batch of notes and deriving a segment's parts from them, in one pass."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vaultkit.index import fields, words
from vaultkit.index.catalogue import CatalogueWriter, Facts
from vaultkit.index.postings import PostingsWriter
from vaultkit.index.reading import Content, Skipped, read_note
from vaultkit.index.segment import CATALOGUE, POSTINGS, ROWS, SETTLED, UNSETTLED, rows_bytes
from vaultkit.index.vectors import VectorsWriter
from vaultkit.notes.model import Note
from vaultkit.notes.text import blank_comments
from vaultkit.policy.gate import Gate
from vaultkit.policy.paths import name_of

if TYPE_CHECKING:
    from vaultkit.models.embedder import Embedder


class Item(NamedTuple):
    spelling: str | None  # None for a dead row of an existing segment
    digest: str | None = None  # of a version that was parsed before
    facts: Facts | None = None  # of that version


class Job(NamedTuple):
    """With CATALOGUE among the parts this makes a new segment. Without, it adds parts to one that
    exists, and the items are its rows."""

    items: list[Item]
    parts: list[str]


class Built(NamedTuple):
    parts: dict[str, bytes]
    parsed: list[str]  # paths
    skipped: dict[str, Skipped]
    stale: list[int]  # rows of an existing segment that no longer match their files


def build(gate: Gate, embedder: "Embedder | None", job: Job, advance: Callable[[], None]) -> Built:
    built = Built({}, [], {}, [])
    catalogue = CatalogueWriter() if CATALOGUE in job.parts else None
    search = _SearchParts(job.parts, embedder)
    rows = []
    for row, item in enumerate(job.items):
        advance()
        file = gate.admit(item.spelling) if item.spelling else None
        content = read_note(gate, file) if file else Skipped(True)
        same = isinstance(content, Content) and content.digest.hex() == item.digest
        if catalogue is None and not same:
            assert item.facts
            built.stale.append(row)
            search.skip(item.facts.note())
        elif file and isinstance(content, Skipped):
            built.skipped[file.path] = content
        elif file and isinstance(content, Content):
            if same and item.facts:
                note = item.facts.note()
            else:
                note = _parse(content.data)
                built.parsed.append(file.path)
            if catalogue:
                catalogue.add(file.path, content.digest, note)
                rows.append((*content.stamp, SETTLED if content.settled else UNSETTLED))
            search.add(file.path, content.text, note)
    if catalogue:
        built.parts[CATALOGUE] = catalogue.finish()
        built.parts[ROWS] = rows_bytes(np.array(rows, np.int64).reshape(-1, 5))
    built.parts.update(search.finish())
    return built


def _parse(data: bytes) -> Note:
    # Imported late: a rename or a change of model parses nothing.
    from vaultkit.notes.parse import parse_note

    return parse_note(data)


class _SearchParts:
    """Postings and vectors, whichever are wanted."""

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
        subject = title if any(map(str.isalpha, title)) else ""
        opening = " ".join([subject, *(each.text for each in card if each.kind in ("alias", "tag"))])[:500]
        if self._postings:
            for field in card:
                self._postings.add_break()
                self._add_words(*fields.split_addresses(field.text), fields.CARD_WEIGHTS[field.kind])
            self._postings.add_break()
        self._end_slot("" if note.passages else opening)
        for number, passage in enumerate(note.passages):
            prose, addresses = fields.split_addresses(
                blank_comments(text, note.comments, passage.start, passage.end)
            )
            headings = " ".join(heading[:200] for heading in passage.headings if heading != title)
            if self._postings:
                self._add_words(prose, addresses, fields.BODY)
                folded = words.fold_text(headings)
                self._postings.add(words.split_words(folded) + words.pairs(folded), fields.HEADING, False)
            self._end_slot(
                " ".join([*(subject[:200] if number else opening).split(), headings, *prose.split()])
            )
        self._row += 1

    def _add_words(self, prose: str, addresses: str, weight: int) -> None:
        assert self._postings
        folded = words.fold_text(prose)
        self._postings.add(words.split_words(folded), weight, True)
        self._postings.add(
            words.identifiers(folded) + words.pairs(folded) + words.camel_parts(prose), weight, False
        )
        if addresses:
            self._postings.add(words.words_of(addresses), fields.ADDRESS, False)

    def _end_slot(self, meaning: str) -> None:
        if self._postings:
            self._postings.end_slot()
        if self._vectors and meaning:
            self._vectors.add(self._row, self._slot, meaning)
        self._slot += 1

    def skip(self, note: Note) -> None:
        for _ in range(len(note.passages) + 1):
            self._end_slot("")
        self._row += 1

    def finish(self) -> dict[str, bytes]:
        writers = {POSTINGS: self._postings, self._vectors_part: self._vectors}
        return {part: writer.finish() for part, writer in writers.items() if writer}
