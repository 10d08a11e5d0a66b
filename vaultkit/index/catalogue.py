"""The parsed facts of a batch of notes, stored so that one note's can be read alone."""

import json
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vaultkit.index.arrays import Ids, offsets, pack, unpack
from vaultkit.index.keys import keys_of
from vaultkit.notes.model import Block, Card, Citation, Heading, Note, Passage, Problem, Reference
from vaultkit.policy.tiers import Tier

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_DECODER = json.JSONDecoder()


def _decode(text: str) -> Any:
    return _DECODER.raw_decode(text)[0]


class Layout(NamedTuple):
    """What it takes to cut excerpts from a note's text."""

    passages: list[Passage]
    comments: list[tuple[int, int]]


class Facts(NamedTuple):
    """A Note as three JSON texts, since a search needs only the first two."""

    card: str
    layout: str
    rest: str

    @classmethod
    def of(cls, note: Note) -> "Facts":
        rest = (note.lowering, note.frontmatter, note.body_start, note.line_count)
        lists = (note.headings, note.blocks, note.references, note.citations, note.problems)
        return cls(_encode(note.card), _encode((note.passages, note.comments)), _encode((*rest, *lists)))

    def note(self) -> Note:
        lowering, frontmatter, body_start, lines, headings, blocks, references, citations, problems = _decode(
            self.rest
        )
        layout = _layout(self.layout)
        return Note(
            card=Card(*_decode(self.card)),
            lowering=lowering,
            frontmatter=frontmatter,
            body_start=body_start,
            line_count=lines,
            headings=[Heading(*each) for each in headings],
            blocks=[Block(*each) for each in blocks],
            references=[Reference(*each) for each in references],
            citations=[Citation(*each) for each in citations],
            passages=layout.passages,
            comments=layout.comments,
            problems=[Problem(*each) for each in problems],
        )


def _layout(text: str) -> Layout:
    passages, comments = _decode(text)
    return Layout(list(map(Passage._make, passages)), list(map(tuple, comments)))


class CatalogueWriter:
    def __init__(self) -> None:
        self._paths: list[str] = []
        self._digests = bytearray()
        self._facts = bytearray()
        self._fact_sizes: list[int] = []
        self._columns: list[tuple[int, int, int]] = []
        self._keys: list[tuple[int, int]] = []

    def add(self, path: str, digest: bytes, note: Note) -> None:
        self._keys += [(key, len(self._paths)) for key in keys_of(path, note)]
        self._paths.append(path)
        self._digests += digest
        self._columns.append((Tier.of(note.lowering), len(note.passages) + 1, len(note.problems)))
        for text in Facts.of(note):
            self._facts += text.encode("ascii")
            self._fact_sizes.append(len(text))

    def finish(self) -> bytes:
        return pack(
            paths="\0".join(self._paths).encode(),
            digests=self._digests,
            facts=self._facts,
            fact_offsets=offsets(self._fact_sizes),
            columns=np.array(self._columns, np.int32).reshape(-1, 3).T,
            keys=np.array(sorted(self._keys), np.uint32).reshape(-1, 2).T,
        )


class Catalogue:
    """A note is a row. It has one slot for its card, then one for each passage; postings and vectors
    are numbered by slot."""

    def __init__(self, data: bytes) -> None:
        arrays = unpack(data)
        self.paths = arrays["paths"].tobytes().decode().split("\0") if len(arrays["paths"]) else []
        self.lowerings, self.slot_counts, self.problem_counts = arrays["columns"]
        self._digests = arrays["digests"].tobytes()
        self._facts = arrays["facts"].data
        self._fact_offsets = arrays["fact_offsets"].data
        self._keys, self._key_rows = arrays["keys"]

    def digest(self, row: int) -> bytes:
        return self._digests[32 * row : 32 * row + 32]

    @cached_property
    def rows_by_digest(self) -> dict[bytes, int]:
        return {self.digest(row): row for row in range(len(self.paths))}

    def _text(self, row: int, part: int) -> str:
        at = 3 * row + part
        return str(self._facts[self._fact_offsets[at] : self._fact_offsets[at + 1]], "ascii")

    def facts(self, row: int) -> Facts:
        return Facts(*(self._text(row, part) for part in range(3)))

    def card(self, row: int) -> Card:
        return Card(*_decode(self._text(row, 0)))

    @cached_property
    def cards(self) -> list[Card]:
        """Every row's, for filters and lists."""
        return [self.card(row) for row in range(len(self.paths))]

    def layout(self, row: int) -> Layout:
        return _layout(self._text(row, 1))

    def rows_with(self, key: int) -> Ids:
        wanted = np.uint32(key)
        rows: Ids = self._key_rows[self._keys.searchsorted(wanted) : self._keys.searchsorted(wanted, "right")]
        return rows
