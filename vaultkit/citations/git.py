"""Asking git about a repository, without letting the repository run anything."""

import os
import re
import subprocess
from pathlib import Path

from vaultkit.errors import ConfigError

STAGED = ":0"  # in place of a commit

_SECONDS = 60
_BLOB = re.compile(rb"([0-9a-f]+) blob ([0-9]+)")
# Inside a hook, git sets these for the repository being committed to, which need not be the one asked about.
_LOCAL = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
}
# A partial clone would fetch a missing object, with whatever program its configuration names.
_INERT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}


class GitFailed(ConfigError):
    """git ran, and refused."""


def git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """The output of a plumbing command."""
    environment = {name: value for name, value in os.environ.items() if name not in _LOCAL} | _INERT
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=", "--literal-pathspecs", *arguments]
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=environment, timeout=_SECONDS)
    except OSError as error:
        raise ConfigError(
            f"Citations of code need git, which cannot be run ({error.strerror}); install it."
        ) from error
    except subprocess.TimeoutExpired as error:
        raise GitFailed(f"git gave no answer about {folder} in {_SECONDS} s; try again.") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise GitFailed(
            f"{folder} is not a git repository that can be read (git: {said}); name one with --repo."
        )
    return done.stdout


def top_of(folder: Path) -> Path:
    """The root of the working tree that holds a folder."""
    inside, _, up = git(folder, "rev-parse", "--is-inside-work-tree", "--show-cdup").partition(b"\n")
    if inside != b"true":
        raise ConfigError(f"{folder} is not in a git working tree; name a checkout with --repo.")
    return Path(os.path.realpath(folder / up.decode().strip()))


def tracked_files(top: Path) -> list[str]:
    """The regular files in git's index: no symlinks, no submodules."""
    entries = git(top, "ls-files", "--stage", "-z").split(b"\0")
    return [os.fsdecode(entry.partition(b"\t")[2]) for entry in entries if entry.startswith(b"100")]


def revisions_of(top: Path, path: str, most: int) -> list[str]:
    """The latest commits that changed a file. Empty where there is no history to read."""
    try:
        return git(top, "rev-list", "--ignore-missing", f"-{most}", "HEAD", "--", path).decode().split()
    except GitFailed:
        return []


def versions_of(top: Path, path: str, revisions: list[str], max_bytes: int) -> dict[str, bytes]:
    """A file at each of the revisions that has it."""
    names = b"".join(os.fsencode(f"{revision}:{path}\n") for revision in revisions)
    try:
        rows = git(top, "cat-file", "--batch-check", given=names).splitlines()
        blobs = {
            revision: (found[1], int(found[2]))
            for revision, row in zip(revisions, rows, strict=True)
            if (found := _BLOB.fullmatch(row)) and int(found[2]) <= max_bytes
        }
        wanted = b"\n".join(name for name, _ in blobs.values())
        output = git(top, "cat-file", "--batch", given=wanted) if blobs else b""
    except GitFailed:
        return {}
    versions, end = {}, -1
    for revision, (_, size) in blobs.items():
        start = output.index(b"\n", end + 1) + 1
        end = start + size
        versions[revision] = output[start:end]
    return versions
