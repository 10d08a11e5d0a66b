"""What a broken link probably meant. Only visible files are ever suggested."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from posixpath import commonpath
from typing import Literal, NamedTuple

from vaultkit.audit.survey import Survey
from vaultkit.config.folding import fold
from vaultkit.notes.limits import MAX_HEADING_CHARS
from vaultkit.notes.model import Note
from vaultkit.policy.paths import name_of

Basis = Literal["moved", "alias", "title", "extension", "spelling", "slug", "nesting"]

_MOST = 3
_MOST_WEIGHED = 100
_LIKENESS = 85  # rapidfuzz's ratio: one slip in seven letters
_NOT_WORD = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")


class Suggestion(NamedTuple):
    path: str
    fragment: str | None
    basis: Basis


def _squeezed(text: str) -> str:
    """Equal for a text and its slug."""
    return _NOT_WORD.sub("", fold(text[:MAX_HEADING_CHARS]))


class _Spellings:
    """Names to match loosely. Their numbers must agree: the note of another day is no near miss."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_numbers: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in names:
            self._by_numbers[tuple(_NUMBER.findall(name))].append(name)

    def nearest(self, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        names = self._by_numbers.get(tuple(_NUMBER.findall(name)), [])
        best = process.extractOne(name, names, scorer=fuzz.ratio, score_cutoff=_LIKENESS)
        if best is None and len(name) >= 5:
            from rapidfuzz.distance import OSA

            # One slip in a short name, swapped letters included.
            best = process.extractOne(name, names, scorer=OSA.distance, score_cutoff=1)
        return best[0] if best and name else None


class Suggester:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._known: dict[str, list[Suggestion]] = {}

    @cached_property
    def _tables(self) -> dict[Basis, dict[str, list[str]]]:
        """Paths by each name that might be written for them, the best evidence first."""
        bases: tuple[Basis, ...] = ("moved", "alias", "extension", "title", "spelling")
        tables: dict[Basis, dict[str, list[str]]] = {basis: defaultdict(list) for basis in bases}
        for path in self._survey.files:
            name = fold(name_of(path))
            tables["moved"][name].append(path)
            tables["spelling"][_squeezed(name)].append(path)
            if note := self._survey.notes.get(path):
                for alias in {fold(alias[:MAX_HEADING_CHARS]) for alias in note.card.aliases}:
                    tables["alias"][alias].append(path)
                if note.card.title:
                    tables["title"][fold(note.card.title[:MAX_HEADING_CHARS])].append(path)
            else:
                tables["extension"][name.rpartition(".")[0]].append(path)
        return tables

    @cached_property
    def _spellings(self) -> _Spellings:
        return _Spellings(self._tables["spelling"])

    def files(self, target: str, source: str) -> list[Suggestion]:
        """Of several files with a name, those nearest to the link come first."""
        name = fold(name_of(target.rstrip("/"))[:MAX_HEADING_CHARS])
        if name not in self._known:
            self._known[name] = self._files(name)

        def distance(suggestion: Suggestion) -> int:
            return -len(commonpath([suggestion.path, source]))

        return sorted(self._known[name], key=distance)[:_MOST]

    def _files(self, name: str) -> list[Suggestion]:
        for basis, table in self._tables.items():
            key = self._spellings.nearest(_squeezed(name)) if basis == "spelling" else name
            if key and key in table:
                paths = sorted(table[key], key=lambda path: (self._survey.tier(path), len(path), path))
                return [Suggestion(path, None, basis) for path in paths[:_MOST_WEIGHED]]
        return []


def fragments(path: str, note: Note, fragment: str) -> list[Suggestion]:
    """For a heading or block that the note lacks."""
    parts = [part for part in fragment.split("#") if part.strip()]
    last = parts[-1].strip()
    blocks = [f"^{block.id}" for block in note.blocks]
    headings = [heading.text for heading in note.headings]
    texts = blocks + headings if last.startswith("^") else headings + blocks
    names = {_squeezed(text): text for text in reversed(texts)}
    if wanted := _squeezed(last):
        if wanted in names:
            slip: Basis = "spelling" if "^" in last + names[wanted] else "nesting" if parts[1:] else "slug"
            return [Suggestion(path, names[wanted], slip)]
        if nearest := _Spellings(names).nearest(wanted):
            return [Suggestion(path, names[nearest], "spelling")]
    return []
