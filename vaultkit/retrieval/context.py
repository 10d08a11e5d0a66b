"""get_context."""

import logging
from collections.abc import Iterable, Iterator

from vaultkit.errors import VaultkitError
from vaultkit.index.keeper import View
from vaultkit.index.words import words_of
from vaultkit.notes.sections import section_lines
from vaultkit.retrieval import arguments, gaps, gathering, notices
from vaultkit.retrieval.answers import ContextAnswer, ContextPassage, Gap, NextCall, Notice
from vaultkit.retrieval.budget import fit, largest_that_fits
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.pieces import Piece, Reader
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.ranking import rank

log = logging.getLogger("vaultkit")

MAX_CHARS = 16_000
_MOST_PASSAGES = 20
_MOST_GAPS = 12


def context(
    view: View, objective: object, filters: Filters, code_paths: object, max_chars: object
) -> ContextAnswer:
    snapshot = view.snapshot
    budgets = snapshot.settings.budgets
    text = arguments.text(objective, "objective", arguments.MAX_OBJECTIVE_CHARS)
    most = arguments.integer(max_chars, "maxChars", 1, MAX_CHARS, budgets.max_section_chars)
    files = arguments.texts(code_paths, "codePaths")

    # An objective is prose: its quotes and dashes are not operators.
    ranking = rank(snapshot, Query(" ".join(text.split())), filters, "hybrid")
    reader = Reader(snapshot)
    matches = gathering.matching(ranking, reader)
    cited = gathering.citing(ranking, reader, files)
    wanted = distinct(reader, [*cited, *matches, *gathering.linked(ranking, reader, matches)])
    del wanted[_MOST_PASSAGES:]
    chosen = within(reader, wanted, most)
    passages = [reader.passage(piece, most) for piece in chosen]
    warnings = notices.standing(view) + ranking.warnings + _mark_stale(reader, chosen, passages)
    of_query = [gap for gap in gaps.of_query(ranking) if not (cited and gap["kind"] == "weak-match")]
    # The best note may have properties alone, and so no passage to show.
    bare = [hit.note for hit in ranking.hits[:1] if not wanted]

    def answer(kept: int) -> ContextAnswer:
        whole = [
            piece
            for piece, passage in zip(chosen[:kept], passages, strict=False)
            if passage["text"] == reader.text(piece.note, piece.position)
        ]
        left = [piece for piece in wanted if piece not in whole]
        notes = list(dict.fromkeys(piece.note for piece in chosen[:kept]))
        found = [
            *of_query,
            *_without_text(reader, bare),
            *_left_out(reader, left),
            *_stale(passages[:kept]),
            *gaps.of_notes(ranking, reader, notes),
        ]
        return {
            "passages": passages[:kept],
            "gaps": found[:_MOST_GAPS],
            "next": _read_call(reader, left[0]) if left else _metadata_call(reader, bare),
            "warnings": warnings,
            "truncated": bool(left),
        }

    return fit(
        largest_that_fits(answer, len(passages), budgets.max_payload_bytes), budgets.max_payload_bytes, "gaps"
    )


def distinct(reader: Reader, pieces: Iterable[Piece]) -> list[Piece]:
    """The best first, without a passage whose words another has."""
    unique: dict[object, Piece] = {}
    for piece in sorted(pieces, key=lambda piece: -piece.value):
        lines = reader.text(piece.note, piece.position).strip().split("\n")
        body = lines[1:] if lines[0].startswith("#") and len(lines) > 1 else lines
        unique.setdefault(" ".join(words_of("\n".join(body))) or tuple(lines), piece)
    return list(unique.values())


def within(reader: Reader, pieces: list[Piece], room: int) -> list[Piece]:
    """Those that fit whole. The best is always taken, if need be to be cut."""
    chosen: list[Piece] = []
    for piece in pieces:
        size = len(reader.text(piece.note, piece.position))
        if size <= room or not chosen:
            chosen.append(piece)
            room -= size
    return chosen


def _left_out(reader: Reader, left: list[Piece]) -> Iterator[Gap]:
    if left:
        paths = list(dict.fromkeys(reader.snapshot.paths[piece.note] for piece in left))
        where = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
        count = "1 passage was" if len(left) == 1 else f"{len(left)} passages were"
        yield {"kind": "budget-limited", "message": f"{count} cut or left out by the budget, from {where}."}


def _without_text(reader: Reader, notes: list[int]) -> Iterator[Gap]:
    for note in notes:
        path = reader.snapshot.paths[note]
        yield {"kind": "weak-match", "message": f"{path} matches, but has no text to quote."}


def _metadata_call(reader: Reader, notes: list[int]) -> NextCall | None:
    paths = reader.snapshot.paths
    return {"tool": "get_note_metadata", "arguments": {"path": paths[notes[0]]}} if notes else None


def _read_call(reader: Reader, piece: Piece) -> NextCall:
    """A read of a passage: by its heading where that leads there, else by offset. Never get_context again."""
    note = reader.open(piece.note)[0]
    budgets, passage = reader.snapshot.settings.budgets, note.passages[piece.position]
    call: NextCall = {"tool": "get_note_section", "arguments": {"path": reader.snapshot.paths[piece.note]}}
    for heading in (*passage.headings[-1:], "#".join(passage.headings)):
        lines = section_lines(note, heading) if 0 < len(heading.strip()) <= 200 else None
        if lines and lines[0] == passage.line and not heading.startswith("^"):
            call["arguments"]["heading"] = heading
            return call
    length = min(max(passage.end - passage.start, 2_000), budgets.max_full_note_chars)
    call["arguments"] |= {"offset": passage.start - note.body_start, "maxChars": length}
    return call


def _mark_stale(reader: Reader, pieces: list[Piece], passages: list[ContextPassage]) -> list[Notice]:
    """Marks the passages whose cited code has changed. Gives a warning if that cannot be checked."""
    setup = reader.snapshot.setup
    citations = [
        (passage, citation)
        for piece, passage in zip(pieces, passages, strict=True)
        for citation in reader.open(piece.note)[0].citations
        if passage["startLine"] <= citation.line <= passage["endLine"]
    ]
    if not citations or setup.settings.repo is None:
        return []
    from vaultkit.citations.check import holds
    from vaultkit.citations.repository import Repository

    try:
        repository = Repository(setup.settings.repo, setup.gate)
        for passage, citation in citations:
            if not holds(repository, citation):
                passage["stale"] = True
    except VaultkitError as error:
        log.warning("%s", error)
        message = "Cited code could not be checked, since --repo is not a git repository that can be read."
        return [{"code": "citations-unchecked", "message": message}]
    return []


def _stale(passages: list[ContextPassage]) -> Iterator[Gap]:
    for passage in passages:
        if passage.get("stale"):
            place = f"{passage['path']}, lines {passage['startLine']}-{passage['endLine']},"
            yield {"kind": "stale", "message": f"{place} cites code that has since changed or gone."}
