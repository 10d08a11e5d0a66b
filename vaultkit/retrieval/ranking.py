"""A query -> the notes that answer it, in order."""

from operator import itemgetter
from typing import NamedTuple

from vaultkit.index import words
from vaultkit.index.arrays import Ids, Mask, Scores
from vaultkit.index.snapshot import Snapshot
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import notices, semantic
from vaultkit.retrieval.adjustments import Parts, adjust, holding_identifier, named_exactly
from vaultkit.retrieval.answers import Mode, Notice
from vaultkit.retrieval.corpus import Corpus, corpus_of
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.forms import forms_of
from vaultkit.retrieval.phrases import with_phrase
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.scoring import score
from vaultkit.retrieval.terms import Terms, terms_of

WEAK_COVERAGE = 0.3


class Hit(NamedTuple):
    note: int
    score: float
    parts: Parts


class Ranking(NamedTuple):
    corpus: Corpus
    allowed: Mask  # the notes that pass the filters and operators
    terms: Terms
    hits: list[Hit]
    mode: Mode
    warnings: list[Notice]
    meaning: semantic.Meaning | None
    slot_scores: Scores  # complete for the hits alone

    def passages(self, note: int) -> list[tuple[float, int]]:
        """A note's passages, as score and position, the best first."""
        first, last = self.corpus.snapshot.slot_offsets[note : note + 2].tolist()
        scores = self.slot_scores[first + 1 : last].tolist()
        return sorted(zip(scores, range(len(scores)), strict=True), key=itemgetter(0), reverse=True)

    def coverage(self, note: int) -> float:
        """The share of the query's IDF mass that a note holds."""
        own = [term for term in self.terms.terms if term.essential or words.is_unspaced(term.word)]
        held = sum(term.weight for term in own if _holds(term.matches.notes, note))
        return held / sum(term.weight for term in own) if own else 1.0

    def weakness(self) -> str | None:
        """Why the hits may be off the topic. It cannot tell that an on-topic answer is missing."""
        if self.corpus.count and not self.allowed.any():
            return notices.FILTERED_OUT
        strong = any(self.coverage(hit.note) >= WEAK_COVERAGE for hit in self.hits[:5])
        return None if strong else notices.WEAK_MATCH


def _holds(notes: Ids, note: int) -> bool:
    at = notes.searchsorted(note)
    return bool(at < len(notes) and notes[at] == note)


def rank(
    snapshot: Snapshot, query: Query, filters: Filters, mode: Mode, correct: bool = True, rerank: bool = True
) -> Ranking:
    corpus = corpus_of(snapshot, SCOPES[filters.scope])
    allowed = _allowed(corpus, query, filters)
    terms = terms_of(corpus, query, correct)
    warnings = notices.corrections(terms.corrections)
    meaning = None if mode == "keyword" else semantic.meaning_of(snapshot, terms.gist if terms.terms else "")
    if mode != "keyword" and snapshot.setup.model_warning:
        warnings.append(notices.model(snapshot.setup))
    if mode != "keyword" and meaning is None:
        warnings += notices.not_semantic(snapshot.setup, mode)
        mode = "keyword"
    weight = {"keyword": 0.0, "semantic": 1.0, "hybrid": snapshot.settings.search.semantic_weight}[mode]
    exact = named_exactly(corpus, allowed, query.text, terms.text)
    holders = holding_identifier(terms, allowed) if weight < 1 else []
    # A query of operators alone lists the notes that pass them.
    listing = query.has_operators and not terms.terms
    scored = score(corpus, terms, allowed, meaning if weight else None, weight, [*exact, *holders], listing)

    ranking = Ranking(corpus, allowed, terms, [], mode, warnings, meaning, scored.slots)
    if rerank and snapshot.settings.search.rerank != "none" and terms.terms and scored.parts:
        from vaultkit.retrieval.reranking import blend_in_reranker

        blend_in_reranker(ranking, scored.parts)
    adjust(corpus, scored.parts, exact, holders)
    hits = [Hit(note, round(sum(parts.values()), 4), parts) for note, parts in scored.parts.items()]
    ranking.hits.extend(sorted(hits, key=lambda hit: (-hit.score, snapshot.paths[hit.note])))
    return ranking


def _allowed(corpus: Corpus, query: Query, filters: Filters) -> Mask:
    filters = filters._replace(paths=filters.paths + query.paths, cards=filters.cards + query.cards)
    allowed = filters.narrow(corpus.snapshot, corpus.notes).copy()
    for phrase in query.phrases:
        allowed &= with_phrase(corpus, phrase)
    for phrase in query.without_phrases:
        allowed &= ~with_phrase(corpus, phrase)
    for word in query.without_words:
        allowed[
            corpus.matches({form: 1 for form, share in forms_of(corpus, word).items() if share == 1}).notes
        ] = False
    return allowed
