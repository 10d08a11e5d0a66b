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
FORMAT = 2
ANALYSER = f"unstemmed words, Unicode {unicodedata.unidata_version}"
_MAX_FILE_BYTES = 2**31
_LOCKS = ("write.lock", "tidy.lock")

Manifest = list[dict[str, str]]  # for each segment, the digest of each part


class DamagedError(Exception):
    """Its text completes "Rebuilding the index, because ..."."""


class Store:
    def __init__(self, folder: Path, key: bytes) -> None:
        self.folder = folder
        self._key = key

    def sibling(self, folder: Path) -> "Store":
        return Store(folder, self._key)

    def manifest(self) -> Manifest | None:
        """None when there is no index yet."""
        if not place.is_plain(self.folder):
            raise DamagedError("its folder is a symlink")
        if not os.path.lexists(self.folder / place.MANIFEST):
            return None
        data = self._read(place.MANIFEST)
        try:
            signed = json.loads(data)
            genuine = hmac.compare_digest(signed["signature"], self._signature(signed["index"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            genuine = False
        if not genuine or data != json.dumps(signed).encode():
            raise DamagedError("its manifest is damaged, or not signed with your key")
        index = signed["index"]
        if (index.get("format"), index.get("analyser")) != (FORMAT, ANALYSER):
            raise DamagedError("another version of vaultkit or Python wrote it")
        return list(index["segments"])

    def _signature(self, index: object) -> str:
        return hmac.new(self._key, json.dumps([self.folder.name, index]).encode(), "sha256").hexdigest()

    def get(self, part: str, digest: str) -> bytes:
        data = self._read(_name(part, digest))
        if digest_of(data) != digest:
            raise DamagedError(f"{_name(part, digest)} is truncated or altered")
        return data

    def _read(self, name: str) -> bytes:
        try:
            status = (self.folder / name).lstat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_FILE_BYTES:
                raise DamagedError(f"{name} is a symlink, or not a plain file")
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            raise DamagedError(f"{name} is missing") from None
        except OSError as error:
            raise DamagedError(f"{name} cannot be read ({error.strerror})") from None

    def has_files(self) -> bool:
        with suppress(OSError):
            return any(name not in _LOCKS for name in os.listdir(self.folder))
        return False

    @contextmanager
    def lock(self, purpose: Literal["write", "tidy"], wait: bool = True) -> Iterator[None]:
        """The system frees it when its holder dies. Raises OSError: TimeoutError if it would have to wait."""
        from filelock import FileLock

        place.make(self.folder)
        path = self.folder / f"{purpose}.lock"
        with suppress(FileNotFoundError):
            if not stat.S_ISREG((status := path.lstat()).st_mode) or status.st_nlink > 1:
                _remove(path)
        with FileLock(path, mode=0o600).acquire(timeout=-1 if wait else 0, poll_interval=0.01):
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
        kept = {place.MANIFEST, *_LOCKS, *(_name(*part) for each in segments for part in each.items())}
        with suppress(OSError):
            for name in set(os.listdir(self.folder)) - kept if place.is_plain(self.folder) else ():
                _remove(self.folder / name)


def _name(part: str, digest: str) -> str:
    return f"{digest[:20]}.{part}"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
