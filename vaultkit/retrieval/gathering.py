"""The passages that a context pack might hold: matches, what they link to, and citations of given code."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vaultkit.citations.paths import CodePaths
from vaultkit.index.words import is_unspaced
from vaultkit.notes.model import Reference
from vaultkit.notes.sections import section_lines
from vaultkit.notes.values import property_name
from vaultkit.retrieval.closeup import CloseUp
from vaultkit.retrieval.matcher import Matcher
from vaultkit.retrieval.neighbours import neighbours
from vaultkit.retrieval.pieces import Piece, Reader
from vaultkit.retrieval.ranking import Ranking
from vaultkit.retrieval.succession import replacements

NOTES = 10
_PASSAGES_A_NOTE = 6

_RETIRED = 0.85  # what is left of the value of a superseded note's passage
# Of the best value. With a model even an unrelated passage has some, so the cut is higher.
_CUT, _HYBRID_CUT = 0.35, 0.6
_FOLLOWED_HITS = 3
_LINKS_A_HIT = 4
_MOST_CITING = 30
# A linked passage's value, as a share of the hit's.
_STRONG_RELATIONS = ("supersedes", "superseded_by", "depends_on", "contradicts")
_STRONG, _TYPED, _PLAIN = 0.85, 0.65, 0.55


class _Link(NamedTuple):
    share: float
    note: int
    fragment: str | None
    why: str


def matching(ranking: Ranking, reader: Reader, notes: int = NOTES) -> list[Piece]:
    """The best passages of the best notes, the best first."""
    hits = ranking.hits[:notes]
    retired = replacements(ranking.corpus)
    found = [(hit, *passage) for hit in hits for passage in _with_content(ranking, reader, hit.note)]
    slots = np.array(
        [reader.snapshot.slot_offsets[hit.note] + 1 + position for hit, _, position in found], np.intp
    )
    cover = np.zeros(len(found), np.float32)
    if ranking.meaning and found:
        order = slots.argsort()
        cover[order] = CloseUp(ranking.corpus, ranking.terms.terms, slots[order]).near_words(
            ranking.meaning.vectors
        )
    # An exact name puts a note first, but should not push every other note under the cut.
    values = [
        (min(hit.score, 1.0) + score + near) * (_RETIRED if hit.note in retired else 1)
        for (hit, score, _), near in zip(found, cover.tolist(), strict=True)
    ]
    cut = (_HYBRID_CUT if ranking.meaning else _CUT) * max(values, default=0)
    matcher = Matcher(ranking.terms.terms)
    return [
        Piece(hit.note, position, value, _why(ranking, matcher, reader, hit.note, position))
        for value, (hit, _, position) in sorted(zip(values, found, strict=True), key=lambda each: -each[0])
        if value >= cut
    ]


def _with_content(ranking: Ranking, reader: Reader, note: int) -> list[tuple[float, int]]:
    best = ranking.passages(note)[: 2 * _PASSAGES_A_NOTE]
    kept = [(score, position) for score, position in best if reader.has_content(note, position)]
    return [each for each in kept[:_PASSAGES_A_NOTE] if each[0] > 0] or kept[:1]


def _why(ranking: Ranking, matcher: Matcher, reader: Reader, note: int, position: int) -> str:
    terms = ranking.terms.terms
    found = [terms[at] for at in sorted(matcher.found(reader.text(note, position)))]
    # In a script without spaces, pairs of characters say more than single ones.
    pairs = [term.word for term in found if is_unspaced(term.word) and not term.essential]
    here = [term.word for term in found if term.essential and not (pairs and is_unspaced(term.word))] + pairs
    if here:
        return f"matches {', '.join(here[:8])}"
    return "part of a note that matches" if ranking.coverage(note) else "close in meaning"


def linked(ranking: Ranking, reader: Reader, matches: list[Piece]) -> Iterator[Piece]:
    """One step from the best hits, within the scope and the filters."""
    for note in list(dict.fromkeys(piece.note for piece in matches))[:_FOLLOWED_HITS]:
        own = [piece for piece in matches if piece.note == note]
        links = [link for link in _links(ranking, reader, note, own) if ranking.allowed[link.note]]
        links.sort(key=lambda link: (-link.share, -max(ranking.passages(link.note), default=(0, 0))[0]))
        best = {link.note: link for link in reversed(links)}
        for other in list(dict.fromkeys(link.note for link in links))[:_LINKS_A_HIT]:
            link = best[other]
            for score, position in _linked_passage(ranking, reader, link):
                yield Piece(
                    other, position, min(link.share * own[0].value + score / 4, 0.99 * own[0].value), link.why
                )


def _links(ranking: Ranking, reader: Reader, note: int, matches: list[Piece]) -> Iterator[_Link]:
    corpus, snapshot = ranking.corpus, reader.snapshot
    path, facts = snapshot.paths[note], reader.open(note)[0]
    for newer in replacements(corpus).get(note, ()):
        yield _Link(0.95, newer, None, f"supersedes {path}")
    outgoing, incoming = neighbours(
        snapshot, path, facts, corpus.resolver, lambda other: bool(corpus.notes[other]), typed=True
    )
    positions = {piece.position for piece in matches}
    for other, references in outgoing.items():
        for reference in references:
            if reference.property:
                why = f"{path} has it as {_relation(reference)}"
                yield _Link(_share(reference), other, reference.fragment, why)
            elif not reference.commented:
                near = reader.position_of_line(note, reference.line) in positions
                yield _Link(
                    _PLAIN if near else _PLAIN - 0.1, other, reference.fragment, f"linked from {path}"
                )
    for other, references in incoming.items():
        for reference in references:
            if reference.property:
                yield _Link(_share(reference) - 0.01, other, None, f"has {path} as {_relation(reference)}")


def _relation(reference: Reference) -> str:
    return property_name(reference.property or "")[:80]


def _share(reference: Reference) -> float:
    return _STRONG if _relation(reference) in _STRONG_RELATIONS else _TYPED


def _linked_passage(ranking: Ranking, reader: Reader, link: _Link) -> list[tuple[float, int]]:
    """The section that the link names, else the best passage."""
    facts = reader.open(link.note)[0]
    if link.fragment and (lines := section_lines(facts, link.fragment)):
        first = reader.position_of_line(link.note, lines[0]) or 0
        for position in range(first, len(facts.passages)):
            if facts.passages[position].line <= lines[1] and reader.has_content(link.note, position):
                return [each for each in ranking.passages(link.note) if each[1] == position]
    return _with_content(ranking, reader, link.note)[:1]


def citing(ranking: Ranking, reader: Reader, code_paths: list[str]) -> list[Piece]:
    """The passages that cite these files, or files in these folders. They come before all others."""
    snapshot = reader.snapshot
    scores = {hit.note: hit.score for hit in ranking.hits}
    wanted = CodePaths(code_paths, snapshot.settings.repo)
    pieces = []
    for note in snapshot.with_key("has", "citations") if code_paths else ():
        for citation in snapshot.note(note).citations if ranking.allowed[note] else ():
            if wanted.cover(citation.path):
                position = reader.position_of_line(note, citation.line)
                if position is not None:
                    pieces.append(
                        Piece(note, position, 10 + scores.get(note, 0), f"cites {citation.path[:200]}")
                    )
    return sorted(pieces, key=lambda piece: -piece.value)[:_MOST_CITING]
