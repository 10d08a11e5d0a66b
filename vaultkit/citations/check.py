"""Whether a citation still holds, and where its code went.

A citation has only a hash, and hashing every run of lines in a large repository takes seconds. So the cited
text is first looked up in the file's history, which makes the search a plain one for a string. Both kinds of
search are bounded by work, not time, and only readable files count: a protected file changes no verdict.
"""

import posixpath
from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize

from vaultkit.citations.git import STAGED
from vaultkit.citations.lines import cited_lines, hashing_cost, starts_by_digest, starts_by_text
from vaultkit.citations.repository import Repository
from vaultkit.notes.model import Citation

MAX_SEARCHED_CHARS = 256 * 2**20  # for one citation whose text is known
MAX_HASHES_EACH = 300_000  # for one whose text is not
MAX_TWINS = 20


class Verdict(NamedTuple):
    state: Literal["intact", "moved", "changed", "vanished"]
    moved: Citation | None = None
    complete: bool = True  # False when the search for moved code stopped at its bound


def holds(repository: Repository, citation: Citation) -> bool:
    """Whether the cited lines are unchanged, or have only moved."""
    return verdict(repository, citation).state in ("intact", "moved")


def verdict(repository: Repository, citation: Citation) -> Verdict:
    citation = citation._replace(path=normalize("NFC", citation.path).removeprefix("./"))
    text = repository.text(citation.path)
    lost = Verdict("vanished" if text is None else "changed")
    if not 1 <= citation.first_line <= citation.last_line:
        return lost
    if text and cited_lines(text, citation):
        return Verdict("intact")
    # Most code moves within its file. Unless it is short enough to have a twin there, that needs no history.
    count = citation.last_line - citation.first_line + 1
    quick = text and count >= 5 and hashing_cost(text, count) <= MAX_HASHES_EACH // 100
    if text and quick and (starts := starts_by_digest(text, count, citation.digest)):
        return _moved(citation, citation.path, starts)
    for revision, version in repository.history(citation.path).items():
        if wanted := cited_lines(version, citation):
            return _search_by_text(repository, citation, wanted, revision, lost)
    return _search_by_digest(repository, citation, count, lost)


def _search_by_text(
    repository: Repository, citation: Citation, wanted: list[str], revision: str, lost: Verdict
) -> Verdict:
    """A twin that was there all along, such as another `return None`, is not where the code went."""
    longest, left, twins = max(wanted, key=len), MAX_SEARCHED_CHARS, 0
    for path, text in _likeliest_first(repository, citation.path):
        if (left := left - len(text)) < 0 or twins > MAX_TWINS:
            return lost._replace(complete=False)
        likely = longest in text and all(line in text for line in wanted)
        if likely and (starts := starts_by_text(text, wanted)):
            # A move may be half staged, so only a commit can show what was there before.
            before = "" if revision == STAGED else repository.text_at(revision, path)
            if len(starts) > len(starts_by_text(before, wanted)) - (path == citation.path):
                return _moved(citation, path, starts)
            twins += 1
    return lost


def _search_by_digest(repository: Repository, citation: Citation, count: int, lost: Verdict) -> Verdict:
    left = MAX_HASHES_EACH
    for tried, (path, text) in enumerate(_likeliest_first(repository, citation.path)):
        cost = hashing_cost(text, count)
        # The likeliest file is always tried, however much other citations have spent.
        if cost > left or (tried and cost > repository.hashes_left):
            return lost._replace(complete=False)
        left -= cost
        repository.hashes_left -= cost
        if cost and (starts := starts_by_digest(text, count, citation.digest)):
            return _moved(citation, path, starts)
    return lost


def _likeliest_first(repository: Repository, cited: str) -> Iterator[tuple[str, str]]:
    """The file itself, then those of its name, then those of its kind; among each, the nearest first."""
    if text := repository.text(cited):
        yield cited, text
    name, ending = "/" + posixpath.basename(cited), posixpath.splitext(cited)[1]
    folders = tuple(cited[: at + 1] for at, char in enumerate(cited[:1_000]) if char == "/")

    def distance(path: str) -> tuple[bool, bool, int]:
        shared = sum(map(path.startswith, folders))
        return not f"/{path}".endswith(name), not path.endswith(ending), -shared

    for path in sorted(repository.tracked, key=distance):
        if path != cited and (text := repository.text(path)):
            yield path, text


def _moved(citation: Citation, path: str, starts: list[int]) -> Verdict:
    first = min(starts, key=lambda start: abs(start - citation.first_line))
    last = first + citation.last_line - citation.first_line
    return Verdict("moved", citation._replace(path=path, first_line=first, last_line=last))
