"""Matching the paths that an agent has for some code with those that citations hold."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

_FROM_ELSEWHERE = re.compile(r"/|~/|\.\./|[A-Za-z]:/")


class CodePaths:
    """Files and folders, from the repository's root or absolute. None of them is looked up on disk."""

    def __init__(self, paths: Iterable[str], repo: Path | None) -> None:
        given = {_plain(path) for path in paths}
        if given and repo and os.path.lexists(repo / ".git"):
            root = _plain(str(repo))
            given = {"." if path == root else path.removeprefix(f"{root}/") for path in given}
        # Where the root is unknown, any ending of a path may be the part inside the repository.
        given.update([ending for path in given if _FROM_ELSEWHERE.match(path) for ending in _endings(path)])
        self._prefixes = tuple("" if path == "." else f"{path}/" for path in given)

    def cover(self, cited: str) -> bool:
        """Whether one of them is that file, or a folder above it."""
        return f"{_plain(cited)}/".startswith(self._prefixes)


def _plain(path: str) -> str:
    return posixpath.normpath(normalize("NFC", path).replace("\\", "/"))


def _endings(path: str) -> list[str]:
    return [path[at + 1 :] for at, char in enumerate(path) if char == "/"]
