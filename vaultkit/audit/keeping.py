"""Which of several copies to keep."""

import re
from collections.abc import Sequence

from vaultkit.audit.survey import Survey

_COPY = re.compile(r"\bcopy\b|conflict|\(\d+\)", re.I)
_GROUNDS = (
    "it has the highest tier",
    "more files link to it",
    "its name is not that of a copy",
    "it has the shortest path",
)


def choose(survey: Survey, paths: Sequence[str]) -> tuple[str, str]:
    """The copy, and what set it above the runner-up."""

    def rank(path: str) -> tuple[int, int, bool, tuple[int, str]]:
        copied = bool(_COPY.search(path.rpartition("/")[2]))
        return survey.tier(path), -len(survey.inbound.get(path, ())), copied, (len(path), path)

    best, second = sorted(paths, key=rank)[:2]
    return best, next(why for why, a, b in zip(_GROUNDS, rank(best), rank(second), strict=True) if a != b)


def inbound_counts(survey: Survey, paths: Sequence[str]) -> dict[str, int]:
    return {path: len(survey.inbound.get(path, ())) for path in paths}
