"""The text of the files that git tracks. Whatever may not be read is simply not there."""

import os
import stat
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from vaultkit.citations.git import STAGED, revisions_of, top_of, tracked_files, versions_of
from vaultkit.errors import ConfigError
from vaultkit.index.reading import Content, read_note
from vaultkit.notes.text import decode
from vaultkit.policy.gate import Gate
from vaultkit.policy.nofollow import Folder
from vaultkit.policy.paths import is_outside, kind_of

MAX_FILE_BYTES = 4 * 2**20
MAX_VERSIONS = 25
MAX_HASHES = 3_000_000  # for all searches by hash alone, together
_MAX_KEPT_CHARS = 256 * 2**20
_COPIES_OF_NOTES = (".obsidian", ".trash", ".vaultkit")


class Repository:
    """A working tree at one moment: it remembers what it has read, so make one for each call."""

    def __init__(self, folder: Path, gate: Gate | None) -> None:
        if gate and (inside := gate.relative(folder)) and gate.is_protected(inside):
            raise ConfigError(f"{folder} lies under a protected prefix; name another repository with --repo.")
        self.root = top_of(folder)
        self.hashes_left = MAX_HASHES
        self._gate = gate
        self._in_vault = gate.relative(self.root) if gate else None
        self._vault_depth = _depth_under(self.root, gate.root) if gate else 0
        self._vault_folders: dict[tuple[str, ...], bool] = {}
        self._texts: dict[str, str | None] = {}
        self._kept = 0
        self._history: tuple[str, dict[str, str]] = ("", {})

    @cached_property
    def tracked(self) -> dict[str, str]:
        """Each path in NFC, to its spelling. Protected ones are among them: show none that `text` refuses."""
        return {normalize("NFC", path): path for path in tracked_files(self.root) if _is_plain(path)}

    def text(self, path: str) -> str | None:
        """A tracked text file as it is now, with LF line ends."""
        if path in self._texts:
            return self._texts[path]
        text = _as_text(self._read(self.tracked[path])) if path in self.tracked else None
        if self._kept < _MAX_KEPT_CHARS:
            self._texts[path] = text
            self._kept += len(text or "")
        return text

    def history(self, path: str) -> dict[str, str]:
        """A file by revision: as its latest commits left it, then as staged. It need not exist any longer."""
        if self._history[0] != path:
            self._history = path, self._versions(path, None)
        return self._history[1]

    def text_at(self, revision: str, path: str) -> str:
        return self._versions(path, [revision]).get(revision, "")

    def _versions(self, path: str, revisions: list[str] | None) -> dict[str, str]:
        spelling = self.tracked.get(path, path)
        # A note has no past here: it may have been protected then.
        if not _is_plain(spelling) or self._may_be_private(spelling):
            return {}
        revisions = revisions or [*revisions_of(self.root, spelling, MAX_VERSIONS), STAGED]
        versions = versions_of(self.root, spelling, revisions, MAX_FILE_BYTES)
        return {revision: text for revision, data in versions.items() if (text := _as_text(data))}

    def _vault_path(self, spelling: str) -> str | None:
        if self._in_vault is not None:
            return f"{self._in_vault}/{spelling}".lstrip("/")
        if not self._gate or not self._vault_depth:
            return None
        parts = spelling.split("/")
        head = tuple(parts[: self._vault_depth])
        if head not in self._vault_folders:
            self._vault_folders[head] = _same(self.root.joinpath(*head), self._gate.root)
        return "/".join(parts[self._vault_depth :]) if self._vault_folders[head] else None

    def _may_be_private(self, spelling: str) -> bool:
        inside = self._vault_path(spelling)
        if inside is None or self._gate is None:
            return False
        return (
            self._gate.is_protected(inside)
            or kind_of(inside) == "markdown"
            or inside.partition("/")[0].lower() in _COPIES_OF_NOTES
        )

    def _read(self, spelling: str) -> bytes | None:
        inside = self._vault_path(spelling)
        try:
            if inside and self._gate and not any(map(is_outside, inside.split("/"))):
                return _through(self._gate, inside)
            # A dot file is no part of the vault, so `.github/ci.yml` can be cited when the repository is one.
            return None if self._may_be_private(spelling) else _directly(self.root, spelling)
        except OSError:
            return None


def _through(gate: Gate, spelling: str) -> bytes | None:
    file = gate.admit(spelling)
    if file is None or file.size > MAX_FILE_BYTES:
        return None
    if kind_of(file.path) != "markdown":
        return gate.read(file, MAX_FILE_BYTES)[0]
    content = read_note(gate, file)
    return content.data if isinstance(content, Content) else None


def _directly(root: Path, spelling: str) -> bytes | None:
    folder, _, name = spelling.rpartition("/")
    with Folder(str(root), folder) as opened:
        descriptor = opened.open(name)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
            return None
        with open(descriptor, "rb", closefd=False) as stream:
            return stream.read(status.st_size)
    finally:
        os.close(descriptor)


def _as_text(data: bytes | None) -> str | None:
    if data is None or "\0" in decode(data[:512])[0]:
        return None
    return decode(data)[0]


def _is_plain(path: str) -> bool:
    """Whether a path stays inside and can be written in a citation. An index may be a stranger's."""
    return (
        path.isprintable()
        and "\\" not in path
        and not os.path.splitdrive(path)[0]
        and not any(part in ("", ".", "..", ".git") for part in path.lower().split("/"))
    )


def _same(one: Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False


def _depth_under(top: Path, folder: Path) -> int:
    """How many levels a folder lies below another, or 0. By identity, since the system may ignore case."""
    parents = Path(os.path.realpath(folder)).parents
    return next((depth for depth, above in enumerate(parents, 1) if _same(above, top)), 0)
