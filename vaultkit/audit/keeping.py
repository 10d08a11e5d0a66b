"""Which of several copies to keep."""

import math
import re
from collections.abc import Sequence

from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Survey
from vaultkit.errors import counted

_COPY = re.compile(r"\bcopy\b|conflict|\(\d+\)", re.I)
_GROUNDS = (
    "a program reads it by that path",
    "it has the highest tier",
    "more files link to it",
    "its name is not that of a copy",
    "it has the shortest path",
)


def choose(survey: Survey, paths: Sequence[str]) -> tuple[str, str]:
    """The copy, and what to say after "Keep": its name, what set it above the runner-up, and what to do first."""

    def rank(path: str) -> tuple[float, int, int, bool, tuple[int, str]]:
        needed = path.count("/") if survey.is_used_by_tools(path) else math.inf
        copied = bool(_COPY.search(path.rpartition("/")[2]))
        return needed, survey.tier(path), -len(survey.inbound.get(path, ())), copied, (len(path), path)

    best, *rest = sorted(paths, key=rank)
    why = next(why for why, a, b in zip(_GROUNDS, rank(best), rank(rest[0]), strict=True) if a != b)
    advice = f"{quoted(best)}: {why}."
    if linking := {source for path in rest for source in survey.inbound.get(path, ())}.difference(rest):
        advice += f" Removing the rest may break links in {counted(len(linking), 'file')}."
    return best, advice


def inbound_counts(survey: Survey, paths: Sequence[str]) -> dict[str, int]:
    return {path: len(survey.inbound.get(path, ())) for path in paths}
