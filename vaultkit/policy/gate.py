"""The only code that lists or opens vault files.

Readers accept nothing but a VaultFile, and only the gate makes one. A note's `vaultkit` property cannot be
known before it is opened, so notes are read through `vaultkit.index.reading`, which adds that check.
"""

import errno
import hashlib
import os
import stat
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from vaultkit.config.folding import fold, is_under
from vaultkit.config.settings import Settings
from vaultkit.errors import ConfigError, RequestError
from vaultkit.policy.nofollow import Folder
from vaultkit.policy.paths import clean_path, is_outside

Stamp = tuple[int, int, int, int]  # size, mtime and ctime in nanoseconds, inode
_ISSUED = object()
_INT63 = 2**63 - 1


class VaultFile:
    """A regular file in the vault that no prefix protects."""

    __slots__ = ("path", "spelling", "stamp")

    def __init__(self, token: object, path: str, spelling: str, stamp: Stamp) -> None:
        if token is not _ISSUED:
            raise TypeError("Only the gate makes a VaultFile.")
        self.path = path  # in NFC
        self.spelling = spelling  # as on disk
        self.stamp = stamp

    @property
    def size(self) -> int:
        return self.stamp[0]

    @property
    def mtime_ns(self) -> int:
        return self.stamp[1]


class Contents(NamedTuple):
    """What one folder holds."""

    files: dict[str, VaultFile]
    folders: dict[str, int]  # spelling -> inode
    protected: list[str]  # spellings
    twins: list[VaultFile]  # files that share their path in NFC with one in `files`
    warnings: list[tuple[str, str]]  # path, message


class Listing:
    """The vault's files at one moment."""

    def __init__(self, folders: dict[str, Contents]) -> None:
        self.folders = folders  # by spelling; the root is ""
        self.files: dict[str, VaultFile] = {}
        self.twins: list[VaultFile] = []
        # Of two spellings the later wins, which is the composed one.
        for _, contents in sorted(folders.items()):
            self.twins += contents.twins
            self.twins += [self.files[path] for path in contents.files if path in self.files]
            self.files.update(contents.files)
        self.warnings = sorted(warning for contents in folders.values() for warning in contents.warnings)
        self.warnings += [
            (
                twin.path,
                "Two files have this name, in different Unicode forms, and one is skipped; rename one.",
            )
            for twin in self.twins
        ]

    def inodes(self) -> dict[str, int]:
        """Each folder's inode, which tells a folder from another that took its name. The root has 0."""
        return {"": 0} | {
            name: inode for each in self.folders.values() for name, inode in each.folders.items()
        }


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns & _INT63, status.st_ctime_ns & _INT63, status.st_ino & _INT63


class Gate:
    def __init__(self, root: Path, protected: Iterable[str]) -> None:
        self.root = root
        self.prefixes = frozenset(map(fold, protected))
        self._root = str(root)
        self._held = threading.local()

    @classmethod
    def of(cls, settings: Settings) -> "Gate":
        return cls(settings.root, (rule.text for rule in settings.protected))

    def is_protected(self, path: str) -> bool:
        return bool(self.prefixes) and is_under(fold(path), self.prefixes)

    def scan(self, previous: Listing | None = None, changed: Collection[str] = ()) -> Listing:
        """Lists the vault. Given an earlier listing by this gate, only the changed folders are read again."""
        known = previous.folders if previous else {}
        folders: dict[str, Contents] = {}
        pending = [("", True)]
        while pending:
            folder, same = pending.pop()
            before = known.get(folder) if same else None
            contents = folders[folder] = before if before and folder not in changed else self._list(folder)
            for inner, inode in contents.folders.items():
                pending.append((inner, before is not None and before.folders.get(inner) == inode))
        return Listing(folders)

    def contents(self, folder: str) -> Contents:
        """One folder, by its spelling, for a caller that decides which of those inside to enter."""
        return self._list(folder) if not folder or self._allows(folder) else Contents({}, {}, [], [], [])

    def _list(self, folder: str, guarded: bool = True) -> Contents:
        found = Contents({}, {}, [], [], [])
        base = f"{folder}/" if folder else ""
        folded = fold(base)
        guarded = guarded and any(prefix.startswith(folded) for prefix in self.prefixes)
        try:
            with Folder(self._root, folder) as opened:
                for name in opened.names():
                    if is_outside(name):
                        continue
                    if guarded and self.is_protected(base + name):
                        found.protected.append(base + name)
                        continue
                    try:
                        _note_entry(found, base + name, opened.stat(name))
                    except FileNotFoundError:
                        continue
        except OSError as error:
            if not folder:
                raise ConfigError(
                    f"The vault {self.root} cannot be listed ({error.strerror}); check that it is there and readable."
                ) from error
            if not is_gone(error):
                found.warnings.append(
                    (folder, f"The folder cannot be listed ({error.strerror}); make it readable.")
                )
        return found

    def unmatched_prefixes(self, listing: Listing, prefixes: Iterable[str]) -> list[str]:
        """Protection follows the path, so one of these may mean that a private folder was renamed."""
        met = {fold(path) for contents in listing.folders.values() for path in contents.protected}
        return [prefix for prefix in dict.fromkeys(prefixes) if not is_under(fold(prefix), met)]

    def protected_names(self, listing: Listing) -> list[str]:
        """The paths under protected prefixes. For the audit, which must not store, print or suggest them."""
        names = []
        pending = [path for contents in listing.folders.values() for path in contents.protected]
        while pending:
            path = pending.pop()
            status = self._status(path)
            if status and stat.S_ISREG(status.st_mode):
                names.append(normalize("NFC", path))
            elif status and stat.S_ISDIR(status.st_mode):
                contents = self._list(path, guarded=False)
                names += contents.files
                pending += contents.folders
        return sorted(names)

    def find(self, path: str) -> VaultFile | None:
        """The file at a caller's path. Names are matched against the folder's own list, not by the system,
        which would also accept other cases, short names and streams."""
        path = clean_path(path)
        if not path or not self._allows(path):
            return None
        spelling = ""
        for part in path.split("/"):
            try:
                with Folder(self._root, spelling) as opened:
                    names = opened.names()
            except OSError:
                return None
            name = (
                part if part in names else max((n for n in names if normalize("NFC", n) == part), default="")
            )
            if not name:
                return None
            spelling = f"{spelling}/{name}" if spelling else name
        return self.admit(spelling)

    def admit(self, spelling: str) -> VaultFile | None:
        """The file that a listing spelled this way, as it is now."""
        status = self._status(spelling) if self._allows(spelling) else None
        if status is None or not stat.S_ISREG(status.st_mode):
            return None
        return VaultFile(_ISSUED, normalize("NFC", spelling), spelling, _stamp(status))

    def _allows(self, path: str) -> bool:
        return all(part and not is_outside(part) for part in path.split("/")) and not self.is_protected(path)

    def _status(self, spelling: str) -> os.stat_result | None:
        folder, _, name = spelling.rpartition("/")
        try:
            with Folder(self._root, folder) as opened:
                return opened.stat(name)
        except OSError:
            return None

    def read(self, file: VaultFile, most: int) -> tuple[bytes, Stamp]:
        """At most that many bytes, and the file's stamp from just before. Raises OSError."""
        with self._open(file) as (descriptor, stamp):
            data = os.read(descriptor, min(most, stamp[0] + 1))
            while len(data) != stamp[0] and (more := os.read(descriptor, min(most - len(data), 2**20))):
                data += more
            return data, stamp

    @contextmanager
    def holding_folders(self) -> Iterator[None]:
        """Within this, the thread walks to each folder once. For a few reads in a row: a move goes unseen."""
        held: dict[str, Folder] = {}
        self._held.folders = held
        try:
            yield
        finally:
            self._held.folders = None
            for folder in held.values():
                folder.close()

    def sha256(self, file: VaultFile) -> str:
        """The hash of a file of any size. Raises OSError."""
        with self._open(file) as (descriptor, _), open(descriptor, "rb", closefd=False) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    @contextmanager
    def _open(self, file: VaultFile) -> Iterator[tuple[int, Stamp]]:
        # The file may have been listed under an earlier policy.
        if self.is_protected(file.path):
            raise FileNotFoundError(errno.ENOENT, "No such file")
        folder, _, name = file.spelling.rpartition("/")
        held = getattr(self._held, "folders", None)
        if held is None:
            with Folder(self._root, folder) as opened:
                descriptor = opened.open(name)
        else:
            if folder not in held:
                held[folder] = Folder(self._root, folder)
            descriptor = held[folder].open(name)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise FileNotFoundError(errno.ENOENT, "No such file")
            yield descriptor, _stamp(status)
        finally:
            os.close(descriptor)

    def create(self, path: str, data: bytes) -> None:
        """Adds a whole new file, for `init` and `import`. Raises FileExistsError rather than replace one."""
        path = clean_path(path)
        if not path or not self._allows(path):
            raise RequestError(f'"{path}" is protected or outside the vault; choose another place.')
        folder, _, name = path.rpartition("/")
        with Folder(self._root, folder, create=True) as opened:
            opened.create(name, data)

    def relative(self, path: Path) -> str | None:
        """The vault path that a path of this machine leads to, symlinks followed. None when it is outside."""
        real = Path(os.path.realpath(path))
        root = os.stat(self._root)
        for above in (real, *real.parents):
            # By identity, since the file system may ignore case.
            if os.path.isdir(above) and os.path.samestat(os.stat(above), root):
                return "/".join(real.relative_to(above).parts)
        return None


def is_gone(error: OSError) -> bool:
    """Whether an error means that the file is not there, or has become a symlink."""
    return error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EMLINK)


def _note_entry(found: Contents, spelling: str, status: os.stat_result) -> None:
    path = spelling
    if not spelling.isascii():
        path = normalize("NFC", spelling)
        if (printable := path.encode(errors="replace").decode()) != path:
            found.warnings.append((printable, "The name is not valid Unicode, so it is skipped; rename it."))
            return
    if stat.S_ISDIR(status.st_mode):
        found.folders[spelling] = status.st_ino
    elif stat.S_ISREG(status.st_mode):
        file = VaultFile(_ISSUED, path, spelling, _stamp(status))
        if other := found.files.get(path):
            twin, file = sorted((file, other), key=lambda each: each.spelling)
            found.twins.append(twin)
        found.files[path] = file
