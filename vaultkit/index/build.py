"""Reading a batch of notes and deriving a segment's parts from them, in one pass."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vaultkit.index.catalogue import CatalogueWriter, Facts
from vaultkit.index.reading import Content, Skipped, read_note
from vaultkit.index.searchparts import SearchParts
from vaultkit.index.segment import CATALOGUE, ROWS, SETTLED, UNSETTLED, rows_bytes
from vaultkit.notes.model import Note
from vaultkit.policy.gate import Gate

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
    search = SearchParts(job.parts, embedder)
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
