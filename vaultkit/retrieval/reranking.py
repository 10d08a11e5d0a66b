"""Blending a cross-encoder's opinion into the best hits."""

import math
from functools import lru_cache

from vaultkit.errors import ModelError
from vaultkit.index.fields import split_addresses
from vaultkit.models.rerank import Reranker
from vaultkit.notes.text import blank_comments
from vaultkit.retrieval.adjustments import Parts
from vaultkit.retrieval.ranking import Ranking

DEPTH = 20
SHARE = 0.5
_LOGIT_SCALE = 4  # logits run from about -11 to 11; unscaled, a sigmoid would make most of them 0 or 1

_load = lru_cache(maxsize=1)(Reranker)


def blend_in_reranker(ranking: Ranking, parts: dict[int, Parts]) -> None:
    snapshot = ranking.corpus.snapshot
    best = sorted(parts, key=lambda note: (-sum(parts[note].values()), snapshot.paths[note]))[:DEPTH]
    try:
        reranker = _load(snapshot.settings.search.rerank)
        logits = reranker.score(ranking.terms.text, [_text(ranking, note) for note in best])
    except ModelError as error:
        ranking.warnings.append(
            {"code": "rerank-unavailable", "message": f"Results are not reranked. {error}"}
        )
        return
    for each in parts.values():
        each.update({name: (1 - SHARE) * value for name, value in each.items()})
    for note, logit in zip(best, logits, strict=True):
        parts[note]["rerank"] = SHARE / (1 + math.exp(-logit / _LOGIT_SCALE))


def _text(ranking: Ranking, note: int) -> str:
    """The title and the best passage."""
    snapshot = ranking.corpus.snapshot
    layout, title = snapshot.layout(note), snapshot.title(note)
    words = title.split() if any(map(str.isalpha, title)) else []
    for _, position in ranking.passages(note)[:1]:
        passage = layout.passages[position]
        text = blank_comments(snapshot.read(note).text, layout.comments, passage.start, passage.end)
        words += split_addresses(text)[0].removeprefix(f"# {title}").split()
    return " ".join(words)
