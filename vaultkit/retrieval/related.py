"""get_related_notes."""

from collections import Counter
from typing import Literal

import numpy as np

from vaultkit.index import fields, words
from vaultkit.index.keeper import View
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.model import Reference
from vaultkit.notes.text import blank_comments
from vaultkit.policy.tiers import Tier
from vaultkit.retrieval import arguments, notices, semantic
from vaultkit.retrieval.answers import RelatedAnswer, RelatedNote
from vaultkit.retrieval.budget import fit
from vaultkit.retrieval.corpus import Corpus, corpus_of
from vaultkit.retrieval.forms import is_stop_word
from vaultkit.retrieval.locate import Opened, open_note
from vaultkit.retrieval.neighbours import shown_neighbours
from vaultkit.retrieval.summaries import summary

Found = tuple[int, Literal["mutual", "outgoing", "backlink", "similar"], str]

_TELLING_WORDS = 20
_LEAST_SIMILARITY = 0.2


def related(view: View, path: object, limit: object, similar: object) -> RelatedAnswer:
    snapshot = view.snapshot
    budgets = snapshot.settings.budgets
    count = arguments.integer(limit, "limit", 1, budgets.max_search_results, budgets.default_search_limit)
    wants_similar = arguments.flag(similar, "similar")
    opened = open_note(view, path)
    outgoing, incoming = shown_neighbours(snapshot, opened.path, opened.note, opened.tier)

    def to(other: int) -> str:
        return f"linked from this note {_where(outgoing[other])}"

    def back(other: int) -> str:
        return f"links to this note {_where(incoming[other])}"

    linked: list[Found] = [
        (other, "mutual", f"{to(other)}; {back(other)}") for other in outgoing if other in incoming
    ]
    linked += [(other, "outgoing", to(other)) for other in outgoing if other not in incoming]
    linked += [(other, "backlink", back(other)) for other in incoming if other not in outgoing]
    # Links come first, but do not crowd out what was asked for.
    room = max(count - len(linked), count // 2) if wants_similar else 0
    alike = _similar(snapshot, opened, [*outgoing, *incoming], room) if room else []
    results: list[RelatedNote] = []
    for other, relationship, evidence in linked[: count - len(alike)] + alike:
        snapshot.check(other)
        described = summary(snapshot.paths[other], snapshot.card(other), snapshot.tier(other))
        results.append({**described, "relationship": relationship, "evidence": evidence})
    truncated = len(linked) + len(alike) > count
    answer: RelatedAnswer = {"results": results, "warnings": notices.standing(view), "truncated": truncated}
    return fit(answer, budgets.max_payload_bytes, "results")


def _where(references: list[Reference]) -> str:
    first = references[0]
    return f"as {first.property[:80]}" if first.property else f"at line {first.line}"


def _similar(snapshot: Snapshot, opened: Opened, linked: list[int], count: int) -> list[Found]:
    """By the note's most telling words, and by its vector where there is one."""
    corpus = corpus_of(snapshot, [tier for tier in Tier if opened.tier.shows(tier)])
    telling = _telling_words(corpus, opened)
    scores = np.zeros(len(corpus.notes), np.float32)
    for word, weight in telling.items():
        matches = corpus.matches({word: 1})
        scores[matches.notes] += np.float32(weight / sum(telling.values())) * matches.in_note
    scores *= 2  # one mention of a word saturates to about a half
    vectors = semantic.vectors_of(snapshot)
    if vectors and opened.number is not None:
        vector = semantic.vector_of_note(snapshot, vectors, opened.number)
        if vector is not None:
            scores = (scores + semantic.note_cosines(snapshot, vectors, vector)) / 2
    scores[~corpus.notes] = 0
    scores[linked + ([] if opened.number is None else [opened.number])] = 0
    near = np.flatnonzero(scores >= _LEAST_SIMILARITY).tolist()
    found: list[Found] = []
    for other in sorted(near, key=lambda note: (-scores[note], snapshot.paths[note]))[:count]:
        shared = [word for word in telling if other in corpus.matches({word: 1}).notes][:5]
        found.append((other, "similar", f"not linked; shares {', '.join(shared) or 'its subject'}"))
    return found


def _telling_words(corpus: Corpus, opened: Opened) -> dict[str, float]:
    note = opened.note
    body = blank_comments(opened.content.text, note.comments, note.body_start, note.body_start + 50_000)
    text = " ".join(each.text for each in fields.card_fields(opened.path, note.card) if each.kind != "folder")
    folded = words.fold_text(fields.split_addresses(f"{text}\n{body}")[0])
    counts = Counter(word for word in words.split_words(folded) + words.pairs(folded) if len(word) > 1)
    weights = {}
    for word, times in counts.most_common(150):
        if not is_stop_word(corpus, word) and (notes := len(corpus.matches({word: 1}).notes)) > 1:
            weights[word] = times**0.5 * corpus.idf(notes)
    return dict(sorted(weights.items(), key=lambda each: -each[1])[:_TELLING_WORDS])
