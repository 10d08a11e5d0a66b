"""How good one ranking is."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

DEPTH = 10


class Quality(NamedTuple):
    ndcg: float  # with linear gain
    reciprocal_rank: float
    recall: float


def quality(found: Sequence[str], gains: Mapping[str, float]) -> Quality:
    """Of the first DEPTH results."""
    ranks = [rank for rank, path in enumerate(found[:DEPTH], 1) if path in gains]
    ideal = _dcg(sorted(gains.values(), reverse=True)[:DEPTH])
    ndcg = _dcg(gains.get(path, 0) for path in found[:DEPTH]) / ideal
    return Quality(ndcg, 1 / ranks[0] if ranks else 0, len(ranks) / len(gains))


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
