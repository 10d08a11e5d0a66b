"""Scoring the notes in scope against a query.

Every note gets a rough score from its words and its own vector. The best few are then scored closely,
passage by passage. A score is the sum of named parts, which `explain` shows.
"""

from typing import NamedTuple

import numpy as np

from vaultkit.index import words
from vaultkit.index.arrays import Ids, Mask, Scores
from vaultkit.index.snapshot import Snapshot
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import notices, semantic
from vaultkit.retrieval.adjustments import Parts, adjust, named_exactly, route_bonus
from vaultkit.retrieval.answers import Mode, Notice
from vaultkit.retrieval.corpus import Corpus, corpus_of
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.forms import forms_of
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.sequence import proximity, with_phrase
from vaultkit.retrieval.terms import Terms, terms_of

CANDIDATES = 50
PASSAGE_SHARE = 0.5  # of the keyword and of the semantic score; the rest is the note as a whole
NAMES = 0.3  # what a match in the name, aliases, tags or properties adds, even where the body is saturated
PROXIMITY = 0.1
MEANING_ALONE = 0.3  # the cosine that a note needs when it has none of the query's words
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
    slot_keyword: Scores  # weighted, as in a hit's score
    slot_semantic: Scores  # likewise; known for the hits alone

    def passages(self, note: int) -> list[tuple[float, int]]:
        """A note's passages, as score and position, the best first."""
        first, last = self.corpus.snapshot.slot_offsets[note : note + 2]
        scores = (self.slot_keyword[first + 1 : last] + self.slot_semantic[first + 1 : last]).tolist()
        return sorted(zip(scores, range(len(scores)), strict=True), key=lambda each: -each[0])

    def coverage(self, note: int) -> float:
        """The share of the query's IDF mass that a note holds."""
        own = [term for term in self.terms.terms if term.essential or words.is_unspaced(term.word)]
        held = sum(term.weight for term in own if _holds(term.matches.notes, note))
        return held / sum(term.weight for term in own) if own else 1.0

    def is_weak(self) -> bool:
        return not any(self.coverage(hit.note) >= WEAK_COVERAGE for hit in self.hits[:5])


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
    vector = semantic.embed(snapshot, terms.text) if mode != "keyword" and terms.terms else None
    vectors = semantic.vectors_of(snapshot) if mode != "keyword" else None
    if mode != "keyword" and snapshot.setup.model_warning:
        warnings.append(notices.model(snapshot.setup))
    if mode != "keyword" and (vectors is None or vector is None):
        warnings += notices.not_semantic(snapshot.setup, mode)
        mode = "keyword"
    weight = {"keyword": 0.0, "semantic": 1.0, "hybrid": snapshot.settings.search.semantic_weight}[mode]

    body, names, slot_keyword = _keyword(corpus, terms)
    matched = allowed & (body > 0)
    scale = np.float32((1 - weight) / ((body + names)[matched].max() if matched.any() else 1))
    body, names, slot_keyword = body * scale, names * scale, slot_keyword * scale
    routes = route_bonus(corpus, terms)
    eligible = matched if terms.terms or not query.has_operators else allowed
    rough, slot_semantic = body + names + routes, np.zeros_like(slot_keyword)
    exact = named_exactly(corpus, allowed, query.text, terms.text)

    if vectors is not None and vector is not None and weight:
        whole = semantic.note_cosines(snapshot, vectors, vector)
        if mode == "semantic":  # with no words to go by, one telling passage in a long note has to be found
            slots = semantic.slot_cosines(snapshot, vectors, vector, np.flatnonzero(allowed))
            cosines = _blend(whole, _best_slot(snapshot, slots))
        else:
            cosines = whole
        if _means_something(snapshot, terms):
            eligible = matched | (allowed & (cosines >= MEANING_ALONE))
        notes = _candidates(snapshot, rough + np.float32(weight) * cosines, eligible, list(exact))
        slot_semantic = np.float32(weight) * semantic.slot_cosines(snapshot, vectors, vector, notes)
        best = [
            slot_semantic[a:b].max()
            for a, b in snapshot.slot_offsets[np.stack([notes, notes + 1], 1)].tolist()
        ]
        columns = {"semantic": _blend(np.float32(weight) * whole[notes], np.array(best, np.float32))}
    else:
        notes, columns = _candidates(snapshot, rough, eligible, list(exact)), {}
    if mode != "semantic":
        close = np.float32(PROXIMITY * (1 - weight)) * proximity(corpus, terms.terms, notes)
        columns = {"keyword": body[notes], "names": names[notes], "proximity": close, **columns}
    if routes.any():
        columns["route"] = routes[notes]

    rows = zip(
        notes.tolist(), zip(*(column.tolist() for column in columns.values()), strict=True), strict=True
    )
    parts = {note: dict(zip(columns, values, strict=True)) for note, values in rows}
    ranking = Ranking(corpus, allowed, terms, [], mode, warnings, slot_keyword, slot_semantic)
    if rerank and snapshot.settings.search.rerank != "none" and terms.terms and parts:
        from vaultkit.retrieval.reranking import blend_in_reranker

        blend_in_reranker(ranking, parts)
    adjust(corpus, parts, exact)
    hits = [Hit(note, round(sum(each.values()), 4), each) for note, each in parts.items()]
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


def _keyword(corpus: Corpus, terms: Terms) -> tuple[Scores, Scores, Scores]:
    """BM25F by note, the extra for names by note, and BM25F by slot."""
    whole, cards = np.zeros((2, len(corpus.notes)), np.float32)
    slots = np.zeros(len(corpus.note_of_slot), np.float32)
    for term in terms.terms:
        weight, matches = np.float32(term.weight), term.matches
        whole[matches.notes] += weight * matches.in_note
        cards[matches.notes] += weight * matches.in_card
        slots[matches.slots] += weight * matches.in_slot
    return _blend(whole, cards + _best_slot(corpus.snapshot, slots)), np.float32(NAMES) * cards, slots


def _best_slot(snapshot: Snapshot, slots: Scores) -> Scores:
    return np.maximum.reduceat(slots, snapshot.slot_offsets[:-1]) if len(slots) else slots


def _blend(whole: Scores, passage: Scores) -> Scores:
    return np.float32(1 - PASSAGE_SHARE) * whole + np.float32(PASSAGE_SHARE) * passage


def _means_something(snapshot: Snapshot, terms: Terms) -> bool:
    """A static model gives any string a vector, so nonsense has to be told by its words."""
    embedder = snapshot.setup.embedder()
    own = [term for term in terms.terms if term.essential]
    known = sum(bool(len(term.matches.notes) or (embedder and embedder.knows(term.word))) for term in own)
    return 2 * known > len(own)


def _candidates(snapshot: Snapshot, scores: Scores, eligible: Mask, always: list[int]) -> Ids:
    """The best notes, in rising order. Ties at the cut go by path."""
    notes = np.flatnonzero(eligible)
    if len(notes) > CANDIDATES:
        own = scores[notes]
        cut = np.partition(own, -CANDIDATES)[-CANDIDATES]
        above = notes[own > cut].tolist()
        tied = sorted(notes[own == cut].tolist(), key=snapshot.paths.__getitem__)
        notes = above + tied[: CANDIDATES - len(above)]
    return np.array(sorted({*map(int, notes), *always}), np.intp)
