"""What a context pack lacks or should not be trusted on. Only notes in scope are ever named."""

from collections.abc import Iterator
from datetime import UTC, datetime

from vaultkit.index.keys import name_key, names_of
from vaultkit.notes.lifecycle import overdue
from vaultkit.notes.values import property_name
from vaultkit.retrieval.answers import Gap
from vaultkit.retrieval.gathering import NOTES
from vaultkit.retrieval.neighbours import neighbours
from vaultkit.retrieval.pieces import Reader
from vaultkit.retrieval.ranking import Ranking
from vaultkit.retrieval.succession import replacements

_CONFLICTS = ("contradicts", "conflicts_with")
_STRUCTURAL_NAMES = ("", "index", "readme", "home")
_MOST_NAMED = 3


def of_query(ranking: Ranking) -> Iterator[Gap]:
    if weakness := ranking.weakness():
        yield {"kind": "weak-match", "message": weakness}
    if missing := ranking.terms.missing():
        words = ", ".join(word[:40] for word in missing[:20])
        yield {"kind": "missing-terms", "message": f"No note in this scope has: {words}."}


def of_notes(ranking: Ranking, reader: Reader, notes: list[int]) -> Iterator[Gap]:
    snapshot = reader.snapshot
    replaced = replacements(ranking.corpus)
    today = datetime.now(UTC).date()

    def named(others: list[int]) -> str:
        for other in others[:_MOST_NAMED]:
            snapshot.check(other)
        return " and ".join(snapshot.paths[other] for other in others[:_MOST_NAMED])

    reported: set[frozenset[int]] = set()
    relevant = {*notes, *(hit.note for hit in ranking.hits[:NOTES])}
    for note in notes:
        path = snapshot.paths[note]
        if note in replaced:
            state = (
                f"superseded by {named(replaced[note])}"
                if replaced[note]
                else "marked superseded or deprecated"
            )
            yield {"kind": "stale", "message": f"{path} is {state}."}
        elif why := overdue(snapshot.card(note), snapshot.settings.audit.review_days, today):
            yield {"kind": "stale", "message": f"{path} {why}."}
        rivals = [
            (other, "are declared to contradict each other")
            for other in _contradicting(ranking, reader, note)
        ]
        rivals += [
            (other, f'share the name "{name[:100]}"')
            for other, name in _namesakes(reader, note)
            if other in relevant
            and other not in replaced.get(note, ())
            and note not in replaced.get(other, ())
        ]
        for other, fault in rivals[:_MOST_NAMED]:
            if (pair := frozenset((note, other))) not in reported:
                reported.add(pair)
                yield {"kind": "conflict", "message": f"{named([note, other])} {fault}."}


def _contradicting(ranking: Ranking, reader: Reader, note: int) -> Iterator[int]:
    corpus, snapshot = ranking.corpus, reader.snapshot
    for side in neighbours(
        snapshot,
        snapshot.paths[note],
        reader.open(note)[0],
        corpus.resolver,
        lambda other: bool(corpus.notes[other]),
        typed=True,
    ):
        for other, references in side.items():
            if any(property_name(reference.property or "") in _CONFLICTS for reference in references):
                yield other


def _namesakes(reader: Reader, note: int) -> Iterator[tuple[int, str]]:
    snapshot = reader.snapshot
    for name in names_of(snapshot.paths[note], snapshot.card(note))[:20]:
        if (key := name_key(name)) not in _STRUCTURAL_NAMES:
            for other in snapshot.with_key("name", key):
                others = names_of(snapshot.paths[other], snapshot.card(other))
                if other != note and _exact_key(name) in map(_exact_key, others):
                    yield other, name


def _exact_key(name: str) -> tuple[str, int, int]:
    """C, C++ and C# are three names."""
    return name_key(name), name.count("+"), name.count("#")
