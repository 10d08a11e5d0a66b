"""Files with the same bytes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.keeping import choose, inbound_counts
from vaultkit.audit.survey import Survey

_PROSE = re.compile(r"^(?!#{1,6}(?:\s|$)).*?[^\W_]", re.M)
_EMPTY_CANVAS_BYTES = 40  # no card fits in this


def check(survey: Survey) -> Iterator[Finding]:
    # Hashing a video is slow, and one of a size of its own has no twin.
    sizes = Counter(survey.files[path].size for path in survey.audited)
    copies: defaultdict[str, list[str]] = defaultdict(list)
    for path in survey.audited:
        if sizes[survey.files[path].size] > 1 and (digest := survey.sha256(path)):
            copies[digest].append(path)
    for digest, paths in copies.items():
        if len(paths) < 2:
            continue
        details = {"hash": digest, "inboundLinks": inbound_counts(survey, paths)}
        if _is_blank(survey, paths[0]):
            reason = (
                f"{len(paths):,} files are the same only because nothing is written in them yet. "
                "Each may stand for something else, so none is named to keep."
            )
            yield Finding("exact-duplicate", "info", "low", tuple(paths), reason, {**details, "keep": None})
        else:
            keep, advice = choose(survey, paths)
            reason = f"{len(paths):,} files have the same bytes. Keep {advice}"
            yield Finding(
                "exact-duplicate", "warning", "high", tuple(paths), reason, {**details, "keep": keep}
            )


def _is_blank(survey: Survey, path: str) -> bool:
    """Empty, or as a template left it: properties, headings and empty bullets."""
    if path in survey.notes:
        return not _PROSE.search(survey.body(path))
    return survey.files[path].size <= (_EMPTY_CANVAS_BYTES if path in survey.canvases else 0)
