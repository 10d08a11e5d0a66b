"""Opening what lies under a folder without following any symlink on the way. For the gate alone.

Each step is taken from the descriptor of the one before, so a symlink swapped in at any moment is refused.
Windows has no such calls; there each step is checked first.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_BY_DESCRIPTOR = os.open in os.supports_dir_fd
_NOFOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
_LISTABLE = os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)
# On Linux, passing through a folder this way wakes no file watcher.
_FOLDER = _LISTABLE | getattr(os, "O_PATH", 0)
# Non-blocking, so that a named pipe in a file's place cannot hang the reader.
_FILE = os.O_RDONLY | _NOFOLLOW | getattr(os, "O_NONBLOCK", 0)
_REDIRECTS = (0xA000000C, 0xA0000003)  # Windows: a symlink, a junction


class Folder:
    """An open folder."""

    def __init__(self, root: str, path: str, create: bool = False) -> None:
        self._base = "" if _BY_DESCRIPTOR else root
        self._descriptor = os.open(root, _FOLDER) if _BY_DESCRIPTOR else None
        try:
            for name in path.split("/") if path else ():
                if create:
                    with suppress(FileExistsError):
                        os.mkdir(self._at(name), dir_fd=self._descriptor)
                self._enter(name)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Folder":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)

    def _at(self, name: str) -> str:
        return os.path.join(self._base, name) if self._base else name

    def _enter(self, name: str) -> None:
        if self._descriptor is None:
            self._base = self._plain(name)
        else:
            outer, self._descriptor = (
                self._descriptor,
                os.open(name, _FOLDER | _NOFOLLOW, dir_fd=self._descriptor),
            )
            os.close(outer)

    def _plain(self, name: str) -> str:
        if self._descriptor is None:
            status = self.stat(name)
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) in _REDIRECTS:
                raise OSError(errno.ELOOP, "It is a symlink")
        return self._at(name)

    def names(self) -> list[str]:
        if self._descriptor is None:
            return os.listdir(self._base)
        listable = os.open(".", _LISTABLE, dir_fd=self._descriptor)
        try:
            return os.listdir(listable)
        finally:
            os.close(listable)

    def stat(self, name: str) -> os.stat_result:
        return os.stat(self._at(name), dir_fd=self._descriptor, follow_symlinks=False)

    def open(self, name: str) -> int:
        return os.open(self._plain(name), _FILE, dir_fd=self._descriptor)

    def create(self, name: str, data: bytes) -> None:
        """Makes a whole file or none, and raises FileExistsError rather than replace one."""
        here = self._descriptor
        with self._draft(data) as draft:
            try:
                os.link(draft, self._at(name), src_dir_fd=here, dst_dir_fd=here)
            except FileExistsError:
                raise
            except OSError:  # a file system without hard links
                with suppress(FileNotFoundError):
                    self.stat(name)
                    raise FileExistsError(errno.EEXIST, "File exists") from None
                os.rename(draft, self._at(name), src_dir_fd=here, dst_dir_fd=here)

    @contextmanager
    def _draft(self, data: bytes) -> Iterator[str]:
        # A dot file is outside the vault, so one that a crash leaves behind is never taken for a note.
        draft = self._at(f".vaultkit-{os.urandom(8).hex()}.tmp")
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _NOFOLLOW
        try:
            with open(os.open(draft, flags, 0o666, dir_fd=self._descriptor), "wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            yield draft
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=self._descriptor)
