"""One index on disk: files named by their hashes, and a signed manifest that lists them.

Replacing the manifest is the commit. A file is read whole and checked before anything parses it, so
nothing that happens on disk afterwards can reach a reader. There is no fsync: a write that a power cut
tears fails that check, and is rebuilt like any other damage.
"""

import hmac
import json
import os
import shutil
import stat
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from vaultkit.index import place
from vaultkit.index.segment import digest_of
from vaultkit.index.userkey import write_privately

# Raise this whenever parsing, tokenising, weights or a file's layout change.
FORMAT = 1
ANALYSER = f"unstemmed words, Unicode {unicodedata.unidata_version}"
_MAX_FILE_BYTES = 2**31
_MAX_MANIFEST_BYTES = 2**24
_READING = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_LOCKS = ("write.lock", "tidy.lock")

Manifest = list[dict[str, str]]  # for each segment, the digest of each part


class DamagedError(Exception):
    """Its text completes "Rebuilding the index, because ..."."""


class OutdatedError(DamagedError):
    pass


class Store:
    def __init__(self, folder: Path, root: Path, key: bytes) -> None:
        self.folder = folder
        self._root = root
        self._key = key

    def siblings(self) -> list["Store"]:
        folders = place.siblings(self.folder, self._root, self._key)
        return [Store(folder, self._root, self._key) for folder in folders]

    def manifest(self) -> Manifest | None:
        """None when there is no index yet."""
        if not place.is_plain(self.folder):
            raise DamagedError("its folder is a symlink")
        if not os.path.lexists(self.folder / place.MANIFEST):
            return None
        data = self._read(place.MANIFEST, _MAX_MANIFEST_BYTES)
        try:
            signed = json.loads(data)
            genuine = hmac.compare_digest(signed["signature"], self._signature(signed["index"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            genuine = False
        if not genuine or data != json.dumps(signed).encode():
            raise DamagedError("its manifest is damaged, or not signed with your key")
        index = signed["index"]
        if index.get("format") != FORMAT:
            raise OutdatedError("another version of vaultkit wrote it")
        return list(index["segments"])

    def _signature(self, index: object) -> str:
        return hmac.new(self._key, json.dumps([self.folder.name, index]).encode(), "sha256").hexdigest()

    def get(self, part: str, digest: str) -> bytes:
        data = self._read(_name(part, digest), _MAX_FILE_BYTES)
        if digest_of(data) != digest:
            raise DamagedError(f"{_name(part, digest)} is truncated or altered")
        return data

    def _read(self, name: str, most: int) -> bytes:
        try:
            status = (self.folder / name).lstat()
            if not stat.S_ISREG(status.st_mode):
                raise DamagedError(f"{name} is a symlink, or not a plain file")
            if status.st_size > most:
                raise DamagedError(f"{name} is larger than any that vaultkit writes")
            with open(os.open(self.folder / name, _READING), "rb") as stream:
                return stream.read(os.fstat(stream.fileno()).st_size)
        except FileNotFoundError:
            raise DamagedError(f"{name} is missing") from None
        except OSError as error:
            raise DamagedError(f"{name} cannot be read ({error.strerror})") from None

    def has_files(self) -> bool:
        return os.path.lexists(self.folder / place.MANIFEST) or bool(self.strays([]))

    def strays(self, segments: Sequence[Mapping[str, str]]) -> set[str]:
        """The names of the files that these segments do not need."""
        kept = {place.MANIFEST, *_LOCKS, *(_name(*part) for each in segments for part in each.items())}
        with suppress(OSError):
            if place.is_plain(self.folder):
                return set(os.listdir(self.folder)) - kept
        return set()

    @contextmanager
    def lock(self, purpose: Literal["write", "tidy"], seconds: float = -1) -> Iterator[None]:
        """The system frees it when its holder dies. Raises OSError: TimeoutError after that many seconds."""
        from filelock import FileLock

        place.make(self.folder)
        path = self.folder / f"{purpose}.lock"
        with suppress(FileNotFoundError):
            if not stat.S_ISREG((status := path.lstat()).st_mode) or status.st_nlink > 1:
                _remove(path)
        with FileLock(path, mode=0o600).acquire(timeout=seconds, poll_interval=0.01):
            yield

    def put(self, part: str, digest: str, data: bytes) -> None:
        """With the write lock held. Raises OSError."""
        self._write(_name(part, digest), data)

    def commit(self, segments: Sequence[Mapping[str, str]]) -> None:
        """With the write lock held. Raises OSError."""
        index = {"format": FORMAT, "analyser": ANALYSER, "segments": [dict(each) for each in segments]}
        self._write(
            place.MANIFEST, json.dumps({"index": index, "signature": self._signature(index)}).encode()
        )
        self.keep_only(segments)

    def _write(self, name: str, data: bytes) -> None:
        if not place.is_plain(self.folder):
            raise NotADirectoryError(0, "The index's folder has become a symlink")
        if os.path.isdir(self.folder / name):
            _remove(self.folder / name)
        write_privately(self.folder / name, data)

    def keep_only(self, segments: Sequence[Mapping[str, str]]) -> None:
        """Removes old generations, and whatever a crash left behind. It needs no free space."""
        for name in self.strays(segments):
            _remove(self.folder / name)


def _name(part: str, digest: str) -> str:
    return f"{digest[:20]}.{part}"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
