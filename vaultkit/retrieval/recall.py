"""Passages to add to a prompt unasked. Silence is the usual answer: a wrong passage costs more than none."""

import numpy as np

from vaultkit.index.keeper import Keeper
from vaultkit.index.keys import names_of
from vaultkit.index.snapshot import Snapshot, StaleError
from vaultkit.retrieval import arguments, gathering, semantic
from vaultkit.retrieval.answers import ContextPassage
from vaultkit.retrieval.closeup import CloseUp
from vaultkit.retrieval.context import distinct, within
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.languages import LIGHT_WORDS
from vaultkit.retrieval.matcher import Matcher
from vaultkit.retrieval.pieces import Piece, Reader
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.ranking import Ranking, rank
from vaultkit.retrieval.succession import replacements

MOST_PASSAGES = 3
MOST_CHARS = 3_000
_LEAST_WORDS = 3  # one fewer will do if a word is in the note's name
_LEAST_SHARE = 0.6  # of the prompt's IDF mass
_LEAST_COSINE, _CLOSE_COSINE = 0.45, 0.65
# Sums of rarity, in which a word that one note alone has counts 1.
_COMMON, _UNCOMMON, _RARE = 0.5, 1.4, 1.8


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
    snapshot, facts = reader.snapshot, reader.open(piece.note)[0]
    terms = ranking.terms.terms
    matcher = Matcher(terms)
    named = matcher.found(" ".join(names_of(snapshot.paths[piece.note], facts.card)))
    titled = named | matcher.found(" ".join(facts.passages[piece.position].headings))
    found = titled | matcher.found(reader.text(piece.note, piece.position))
    telling = {at for at in found if terms[at].word not in LIGHT_WORDS}
    if len(telling) < 2:
        return False
    # In a small vault most words of any prompt occur nowhere; they weigh no more than the rarest that does.
    rarest = ranking.corpus.idf(1)
    weights = {at: min(term.weight / rarest, 1) for at, term in enumerate(terms) if term.essential}
    rarity = sum(weights.get(at, 0) for at in sorted(found))
    share = rarity / (sum(weights.values()) or 1)
    slot = snapshot.slot_offsets[piece.note] + 1 + piece.position
    together = CloseUp(ranking.corpus, terms, np.array([slot])).proximity()[0]
    cosine = ranking.meaning and semantic.slot_cosines(snapshot, *ranking.meaning, np.array([slot]))[0]

    # The prompt is little but a phrase of the passage's own, which the model need not understand.
    if rarity >= _RARE and min(share, together) >= 0.9:
        return True
    # A long prompt has many words beside its subject.
    if cosine is not None and cosine >= _CLOSE_COSINE and rarity >= _UNCOMMON and telling & titled:
        return True
    # Else it takes most of the prompt, in words that are neither too few nor scattered by chance.
    enough = len(telling) >= _LEAST_WORDS or (bool(telling & named) and rarity >= _COMMON)
    meant = bool(telling & titled) or together >= 0.5 or rarity >= _RARE
    return bool(share >= _LEAST_SHARE and enough and meant and (cosine is None or cosine >= _LEAST_COSINE))
