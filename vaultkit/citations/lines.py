"""The form of a citation, and finding cited lines in a text."""

import hashlib
import re
from itertools import accumulate

from vaultkit.notes.model import Citation


def lines_of(text: str) -> list[str]:
    """Without trailing white space. Only LF ends a line, as in an editor; a form feed does not."""
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")] if text else []


def digest_of(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def written(citation: Citation) -> str:
    """What stands between the backticks."""
    return f"code:{citation.path}#L{citation.first_line}-L{citation.last_line}@{citation.digest}"


def code_span(citation: Citation) -> str:
    """As it is pasted into a note."""
    ticks = "`" * (max(map(len, re.findall("`+", citation.path)), default=0) + 1)
    return ticks + written(citation) + ticks


def cited_lines(text: str, citation: Citation) -> list[str] | None:
    """The lines at the cited place, if they are what was cited."""
    first, last = citation.first_line, citation.last_line
    lines = [line.rstrip() for line in text.removesuffix("\n").split("\n", last)[first - 1 : last]]
    return lines if len(lines) == last - first + 1 and digest_of(lines) == citation.digest else None


def starts_by_text(text: str, wanted: list[str]) -> list[int]:
    """The lines at which known lines begin."""
    whole, needle = ("\n".join(["", *lines, ""]) for lines in (lines_of(text), wanted))
    starts: list[int] = []
    line, counted = 1, 0
    while (at := whole.find(needle, counted + bool(starts))) >= 0:
        line += whole.count("\n", counted, at)
        starts.append(line)
        counted = at
    return starts


def hashing_cost(text: str, count: int) -> int:
    """The work of `starts_by_digest`, in short hashes. A thousand more bytes cost about as much as one."""
    lines = text.count("\n") + 1
    return max(lines - count + 1, 0) * (1_000 + count * len(text) // lines) // 1_000


def starts_by_digest(text: str, count: int, digest: str) -> list[int]:
    """The lines at which that many lines with that digest begin."""
    lines = [line.encode() for line in lines_of(text)]
    whole, wanted, sha256 = b"\n".join(lines), bytes.fromhex(digest), hashlib.sha256
    offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
    return [
        number
        for number, (start, end) in enumerate(zip(offsets, offsets[count:], strict=False), 1)
        if sha256(whole[start : end - 1]).digest().startswith(wanted)
    ]
