"""Patterns: anchored at the vault's root, compared in NFKC without case, and never backtracking."""

import re
from collections.abc import Iterable
from itertools import accumulate

from pathspec import PathSpec
from pathspec.pattern import Pattern

from vaultkit.config.folding import fold

_WILDCARD = re.compile(r"(\*{2,}/?|\*)")


class Glob(Pattern):
    """`*` stays inside a segment, `**` crosses segments, and `**/` also matches nothing."""

    def __init__(self, pattern: str, rank: int = 0) -> None:
        super().__init__(include=True)
        self.rank = rank
        # Split before folding: a full-width asterisk is a literal.
        self.head, *rest = map(fold, _WILDCARD.split(pattern))
        self.steps = list(zip(rest[::2], rest[1::2], strict=True))
        self.tail = rest[-1] if rest else self.head
        # In `a**/**` the last slash is optional, so the file's name can matter.
        self.whole_folders = pattern == "**" or (pattern.endswith("/**") and not pattern.endswith("**/**"))

    def match_file(self, file: str) -> bool | None:
        """Tracks every place where the pattern so far can end, so each wildcard costs one pass."""
        if not (file.startswith(self.head) and file.endswith(self.tail)):
            return None
        ends = [len(self.head)]
        for wildcard, literal in self.steps:
            ends = [at + len(literal) for at in _reach(file, ends, wildcard) if file.startswith(literal, at)]
            if not ends:
                return None
        return ends[-1] == len(file) or None


def _reach(path: str, starts: list[int], wildcard: str) -> Iterable[int]:
    """The places, in order, where a wildcard can end."""
    if wildcard.endswith("/"):
        segments = accumulate(len(segment) + 1 for segment in path.split("/")[:-1])
        return sorted({*starts, *(at for at in segments if at > starts[0])})
    if wildcard != "*":
        return range(starts[0], len(path) + 1)
    places: list[int] = []
    for start in starts:
        if not places or start > places[-1]:
            slash = path.find("/", start)
            places.extend(range(start, (len(path) if slash < 0 else slash) + 1))
    return places


class Globs:
    """An ordered list of patterns. What can be settled for a whole folder is settled once."""

    def __init__(self, patterns: Iterable[str]) -> None:
        globs = [Glob(pattern, rank) for rank, pattern in enumerate(patterns)]
        self._none = len(globs)
        # Reversed, because the last match wins in a dict and in a PathSpec.
        globs.reverse()
        self._literals = {glob.head: glob.rank for glob in globs if not glob.steps}
        self._folder_globs = [glob for glob in globs if glob.whole_folders]
        self._file_globs = [glob for glob in globs if glob.steps and not glob.whole_folders]
        self._folder_spec = PathSpec(self._folder_globs, backend="simple")
        self._file_spec = PathSpec(self._file_globs, backend="simple")
        self._folders: dict[str, tuple[int, tuple[str, ...]]] = {}

    def first(self, path: str) -> int | None:
        """The position of the first pattern that matches a file's path."""
        path = fold(path)
        folder = path[: path.rfind("/") + 1]
        rank, tails = self._folders.get(folder) or self._settle(folder)
        if tails and path.endswith(tails) and (at := self._file_spec.check_file(path).index) is not None:
            rank = min(rank, self._file_globs[at].rank)
        if self._literals:
            rank = min(rank, self._literals.get(path, rank))
        return None if rank == self._none else rank

    def _settle(self, folder: str) -> tuple[int, tuple[str, ...]]:
        """The best rank that holds for every file in a folder, and the endings that might beat it."""
        at = self._folder_spec.check_file(f"{folder}file").index
        rank = self._none if at is None else self._folder_globs[at].rank
        tails = tuple(
            glob.tail
            for glob in self._file_globs
            if glob.rank < rank and (folder.startswith(glob.head) or glob.head.startswith(folder))
        )
        self._folders[folder] = rank, tails
        return rank, tails
