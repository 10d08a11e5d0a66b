"""search_knowledge."""

from typing import cast, get_args

from vaultkit.index.keeper import View
from vaultkit.retrieval import arguments, notices
from vaultkit.retrieval.answers import Mode, SearchAnswer, SearchHit
from vaultkit.retrieval.budget import fit
from vaultkit.retrieval.excerpts import evidence
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.matcher import Matcher, NoteMatchers
from vaultkit.retrieval.query import parse_query
from vaultkit.retrieval.ranking import Hit, Ranking, rank
from vaultkit.retrieval.succession import replacements
from vaultkit.retrieval.summaries import listed


def search(
    view: View, query: object, filters: Filters, limit: object, mode: object, explain: object
) -> SearchAnswer:
    budgets = view.snapshot.settings.budgets
    text = arguments.text(query, "query", arguments.MAX_QUERY_CHARS)
    count = arguments.integer(limit, "limit", 1, budgets.max_search_results, budgets.default_search_limit)
    explained = arguments.flag(explain, "explain")
    ranking = rank(
        view.snapshot, parse_query(text), filters, cast(Mode, arguments.choice(mode, "mode", get_args(Mode)))
    )

    warnings = notices.standing(view) + ranking.warnings
    if weakness := ranking.weakness():
        warnings.append({"code": "weak-match", "message": weakness})
    matcher = Matcher(ranking.terms.terms)
    hits = ranking.hits[:count]
    with view.snapshot.setup.gate.holding_folders():
        results = [
            _result(ranking, hit, matchers, explained)
            for hit, matchers in zip(hits, matcher.for_notes([hit.note for hit in hits]), strict=True)
        ]
    answer: SearchAnswer = {
        "results": [result for result, _ in results],
        "mode": ranking.mode,
        "warnings": warnings,
        "truncated": any(cut for _, cut in results),
    }
    return fit(answer, budgets.max_payload_bytes, "results")


def _result(ranking: Ranking, hit: Hit, matchers: NoteMatchers, explain: bool) -> tuple[SearchHit, bool]:
    snapshot, note = ranking.corpus.snapshot, hit.note
    content, path, card = snapshot.read(note), snapshot.paths[note], snapshot.card(note)
    base, cut = listed(path, card, snapshot.tier(note), content.stamp[1])
    budget = snapshot.settings.budgets.search_excerpt_chars
    excerpts = evidence(
        matchers, path, card, content.text, snapshot.layout(note), ranking.passages(note), budget
    )
    result: SearchHit = {**base, "score": hit.score, "evidence": excerpts}  # type: ignore[typeddict-item]
    if newer := replacements(ranking.corpus).get(note, [])[:5]:
        for other in newer:
            snapshot.check(other)
        result["supersededBy"] = [snapshot.paths[other] for other in newer]
    if explain:
        result["explanation"] = {name: round(value, 4) for name, value in hit.parts.items()}
    return result, cut
