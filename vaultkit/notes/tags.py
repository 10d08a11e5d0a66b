"""What a tag is."""

import re

from vaultkit.notes.linktext import normalise

_TAG = re.compile(r"#([^\s\x00-\x1f!-,.:-@\[-^`{-~\u2000-\u206f\u2e00-\u2e7f]++)")
_NOT_A_TAG = re.compile(r"\A[0-9]*+\Z|\s")


def tag_name(written: str) -> str | None:
    """The form in which tags are compared, or None for a number or a text with spaces."""
    return None if _NOT_A_TAG.search(written) else normalise(written.lower())


def tag_at(text: str, at: int, run_start: int, end: int, in_table: bool) -> tuple[str, int] | None:
    """The tag whose `#` is at `at`, and where it ends. `run_start` is where this stretch of plain text began."""
    before = at
    while before > run_start and text[before - 1] in "*_=~":  # emphasis starts a run of its own
        before -= 1
    emphasis = text[before:at]
    if emphasis.count("=") % 2 or emphasis.count("~") % 2:
        return None
    quoted = before
    while quoted > run_start and text[quoted - 1] == ">":
        quoted -= 1
    if quoted > run_start and not (text[quoted - 1].isspace() or (in_table and text[quoted - 1] == "|")):
        return None
    match = _TAG.match(text, at, end)
    if match is None:
        return None
    name = tag_name(match[1].rstrip("_") if "_" in emphasis else match[1])
    return (name, match.end()) if name else None
