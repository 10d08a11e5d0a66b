"""How to get a file back after acting on a finding.

Git is asked only for what is committed. `git status` or `git diff` would open protected files, rewrite
the index, and run whatever the repository's configuration names as a monitor or filter.
"""

import hashlib
import shlex
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Survey
from vaultkit.citations.git import git
from vaultkit.errors import ConfigError
from vaultkit.policy.gate import Gate

_MOST_BYTES = 256 * 2**20
_MOST_NAMED = 5
_BACK_UP = "Commit or back up first, and restore from version control or that backup."


class Commit(NamedTuple):
    id: str
    blobs: dict[str, tuple[str, str]]  # path in NFC -> as git spells it, its blob's id


def committed(gate: Gate) -> Commit:
    """The vault at HEAD. Empty without git, a repository or a commit."""
    commit = _git(gate, "rev-parse", "--verify", "HEAD^{commit}").strip()
    blobs = {}
    for entry in _git(gate, "ls-tree", "-r", "-z", commit).split("\0") if commit else ():
        facts, _, path = entry.partition("\t")
        if facts.startswith("100"):  # a regular file
            blobs[normalize("NFC", path)] = path, facts.split()[2]
    return Commit(commit, blobs)


def place_in_repository(gate: Gate) -> str:
    """The vault's folder with its `/`. Empty at the root of a repository, and outside one."""
    return _git(gate, "rev-parse", "--show-prefix").removesuffix("\n")


def _git(gate: Gate, *arguments: str) -> str:
    try:
        return git(gate.root, *arguments).decode(errors="surrogateescape")
    except ConfigError:
        return ""


class Recovery:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._commit = committed(survey.gate)
        self._verdicts: dict[str, bool] = {}

    def advice(self, paths: Sequence[str]) -> str:
        """A command alone when that restores every file; otherwise it starts with what to back up."""
        safe = [path for path in paths if self._is_committed(path)]
        if not safe:
            return f"Not in git as it stands. {_BACK_UP}"
        command = shlex.join(
            [
                *("git", "-C", str(self._survey.gate.root), "--literal-pathspecs", "restore"),
                *(f"--source={self._commit.id}", "--", *(self._commit.blobs[path][0] for path in safe)),
            ]
        )
        if len(safe) == len(paths):
            return command
        unsafe = [path for path in paths if not self._is_committed(path)]
        named = ", ".join(map(quoted, unsafe[:_MOST_NAMED])) + (", …" if unsafe[_MOST_NAMED:] else "")
        return f"Not in git as it stands: {named}. {_BACK_UP} For the rest: {command}"

    def _is_committed(self, path: str) -> bool:
        if path not in self._verdicts:
            self._verdicts[path] = path in self._commit.blobs and self._matches(
                path, self._commit.blobs[path][1]
            )
        return self._verdicts[path]

    def _matches(self, path: str, blob: str) -> bool:
        file = self._survey.files.get(path)
        if file is None or file.size > _MOST_BYTES:
            return False
        try:
            data = self._survey.gate.read(file, _MOST_BYTES + 1)[0]
        except OSError:
            return False
        digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", usedforsecurity=False)
        digest.update(b"blob %d\0" % len(data))
        digest.update(data)
        return digest.hexdigest() == blob
