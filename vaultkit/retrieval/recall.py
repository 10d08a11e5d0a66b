"""Passages to add to a prompt unasked. Silence is the usual answer: a wrong passage costs more than none."""

from vaultkit.index.keeper import Keeper
from vaultkit.index.snapshot import Snapshot, StaleError
from vaultkit.retrieval import arguments, gathering
from vaultkit.retrieval.answers import ContextPassage
from vaultkit.retrieval.context import distinct, within
from vaultkit.retrieval.excerpts import Matcher
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.pieces import Piece, Reader
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.ranking import Ranking, rank
from vaultkit.retrieval.succession import replacements

MOST_PASSAGES = 3
MOST_CHARS = 3_000
_LEAST_TERMS = 2
_LEAST_SHARE = 0.65  # of the prompt's IDF mass, in one passage and its note's title


def recall(keeper: Keeper, prompt: str) -> list[ContextPassage]:
    """From tier1, and from the index as it is stored: notes that have changed since are left out."""
    try:
        return _recall(keeper.peek(), prompt)
    except StaleError:
        return []


def _recall(snapshot: Snapshot, prompt: str) -> list[ContextPassage]:
    text = " ".join(prompt[: arguments.MAX_OBJECTIVE_CHARS].encode(errors="replace").decode().split())
    if not text or not snapshot.segments:
        return []
    ranking = rank(snapshot, Query(text), Filters(), "hybrid", correct=False, rerank=False)
    reader, retired = Reader(snapshot), replacements(ranking.corpus)
    pieces = gathering.matching(ranking, reader, MOST_PASSAGES)
    strong = [piece for piece in pieces if piece.note not in retired and _is_strong(ranking, reader, piece)]
    return [
        reader.passage(piece, MOST_CHARS) for piece in within(reader, distinct(reader, strong), MOST_CHARS)
    ][:MOST_PASSAGES]


def _is_strong(ranking: Ranking, reader: Reader, piece: Piece) -> bool:
    terms = [term for term in ranking.terms.terms if term.essential]
    matcher = Matcher(terms)
    headings = reader.open(piece.note)[0].passages[piece.position].headings
    found = matcher.found(
        " ".join([reader.snapshot.title(piece.note), *headings, reader.text(piece.note, piece.position)])
    )
    return len(found) >= _LEAST_TERMS and matcher.mass(found) >= _LEAST_SHARE * sum(
        term.weight for term in terms
    )
