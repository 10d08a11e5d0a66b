"""Which file a link opens, by Obsidian's steps."""

import posixpath
from collections.abc import Iterable
from typing import Literal, NamedTuple

from vaultkit.notes.linktext import normalise

Status = Literal["resolved", "case-mismatch", "ambiguous", "broken"]


class Resolution(NamedTuple):
    path: str | None  # what Obsidian would open, also when the link is ambiguous
    status: Status
    candidates: tuple[str, ...] = ()  # of an ambiguous link, `path` included, shortest first


_BROKEN = Resolution(None, "broken")


def link_name(target: str) -> str:
    """A link can resolve to a path only if the two have the same name (an empty target aside)."""
    name = _fold(target.rpartition("/")[2])
    # Every `.md`, because `[[a.md]]` can mean `a.md.md`.
    end = len(name)
    while name.endswith(".md", 0, end):
        end -= 3
    return name[:end]


def _fold(text: str) -> str:
    return normalise(text).casefold()


class Resolver:
    """Resolves links among a fixed set of paths. The order in which they are given changes no answer."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(_fold(path.rpartition("/")[2]), []).append(path)
        # Filled on demand, so that thousands of `index.md` are not searched again for each link.
        self._endings: dict[str, dict[str, tuple[str, ...]]] = {}
        self._nearest: dict[str, dict[str, str]] = {}

    def resolve(self, target: str, source_path: str) -> Resolution:
        if not target:
            return Resolution(source_path, "resolved")
        written = normalise(target)
        name = written.rpartition("/")[2].casefold()
        if "." not in name or name not in self._by_name:
            written, name = written + ".md", name + ".md"
        named = self._by_name.get(name)
        if named is None:
            return _BROKEN
        if len(named) == 1 and "/" not in written:
            return _found(named[0], written)

        folder = source_path.rpartition("/")[0]
        exact_only = written.startswith(("/", "./", "../"))
        if written.startswith("/"):
            written = written.lstrip("/")
        elif exact_only:
            written = posixpath.normpath(posixpath.join(normalise(folder), written))
        ending = written.casefold()
        endings = self._endings_of(name)
        if exact := endings.get("/" + ending):
            # Paths that differ in case alone can share a folder on Linux.
            return _found(next((path for path in exact if normalise(path) == written), exact[0]), written)
        candidates = None if exact_only else endings.get(ending)
        if not candidates:
            return _BROKEN
        if len(candidates) == 1:
            return _found(candidates[0], written)
        nearest = self._nearest_of(ending, candidates).get(_fold(folder), candidates[0])
        return Resolution(nearest, "ambiguous", candidates)

    def _endings_of(self, name: str) -> dict[str, tuple[str, ...]]:
        """The paths with this name, shortest first, by each run of last segments and by `/` + the whole."""
        if name not in self._endings:
            endings: dict[str, list[str]] = {}
            for path in sorted(set(self._by_name[name]), key=lambda path: (len(path), path)):
                ending = "/" + _fold(path)
                while ending:
                    endings.setdefault(ending, []).append(path)
                    ending = ending.partition("/")[2]
            self._endings[name] = {ending: tuple(paths) for ending, paths in endings.items()}
        return self._endings[name]

    def _nearest_of(self, ending: str, candidates: tuple[str, ...]) -> dict[str, str]:
        """For each folder, the first candidate under it."""
        if ending not in self._nearest:
            nearest: dict[str, str] = {}
            for path in candidates:
                folder = _fold(path)
                while folder := folder.rpartition("/")[0]:
                    nearest.setdefault(folder, path)
            self._nearest[ending] = nearest
        return self._nearest[ending]


def _found(path: str, written: str) -> Resolution:
    return Resolution(path, "resolved" if normalise(path).endswith(written) else "case-mismatch")
