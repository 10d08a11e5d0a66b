"""Where the sidecar lives: SIDECAR/<user>/<index>/.

<user> comes from the user's key, so two machines that sync one vault never write the same files.
<index> comes from the prefixes that vaultkit.toml does not cover, so no process reads another's extra notes,
and from the format, so that two versions of vaultkit do not rebuild each other's work in a loop.
"""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from vaultkit.index.userkey import write_privately

SIDECAR_NAME = ".vaultkit"
MANIFEST = "manifest.json"
UNUSED_SECONDS = 30 * 86_400
_MARKERS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n# vaultkit rebuilds this folder from the notes.\n",
}
_USER = re.compile("user-[0-9a-f]{16}")
_INDEX = re.compile("index-[0-9a-f]{16}")

log = logging.getLogger("vaultkit")


def sidecar_folder(root: Path, chosen: Path | None) -> Path:
    if chosen:
        return chosen
    inside = root / SIDECAR_NAME
    if os.path.islink(inside) or (os.path.lexists(inside) and not os.path.isdir(inside)):
        log.warning(
            "%s is not a plain folder, so the index is built in your cache folder; delete it.", inside
        )
    elif os.access(inside if os.path.isdir(inside) else root, os.R_OK | os.W_OK | os.X_OK):
        return inside
    return _cached_sidecar()


def _cached_sidecar() -> Path:
    return user_cache_path("vaultkit", appauthor=False) / "sidecars"


def _user_folder(sidecar: Path, root: Path, key: bytes) -> Path:
    # A sidecar outside the vault may serve several vaults.
    vault = b"" if sidecar == root / SIDECAR_NAME else os.fsencode(root)
    return sidecar / f"user-{hashlib.blake2b(vault, key=key, digest_size=8).hexdigest()}"


def index_folder(sidecar: Path, root: Path, key: bytes, traits: Iterable[str]) -> Path:
    name = hashlib.blake2b("\0".join(traits).encode(errors="replace"), key=key, digest_size=8).hexdigest()
    return _user_folder(sidecar, root, key) / f"index-{name}"


def is_plain(folder: Path) -> bool:
    """Whether no symlink leads from the sidecar's own folder to this index."""
    return not any(os.path.islink(step) for step in (folder, *folder.parents[:2]))


def make(folder: Path) -> None:
    """Creates an index's folder, in place of any symlink or file that stands in the way. Raises OSError."""
    sidecar = folder.parents[1]
    if os.path.islink(sidecar):
        raise NotADirectoryError(0, "The sidecar has become a symlink")
    # A folder that the user chose may hold other things, which must not be ignored or locked away.
    own = sidecar.name == SIDECAR_NAME or not (os.path.isdir(sidecar) and os.listdir(sidecar))
    sidecar.mkdir(mode=0o700, parents=True, exist_ok=True)
    for step in (folder.parent, folder):
        if os.path.islink(step) or (os.path.exists(step) and not os.path.isdir(step)):
            step.unlink(missing_ok=True)
        step.mkdir(mode=0o700, exist_ok=True)
    for step in (sidecar, folder.parent) if own else (folder.parent,):
        with suppress(OSError):
            if step.stat().st_mode & 0o077:
                step.chmod(0o700)
            for name, content in _MARKERS.items():
                marker = step / name
                if not marker.is_file() or marker.is_symlink() or marker.stat().st_size != len(content):
                    write_privately(marker, content)


def _inside(folder: Path, pattern: re.Pattern[str]) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if pattern.fullmatch(entry.name) and entry.is_dir(follow_symlinks=False):
                yield Path(entry.path)


def siblings(folder: Path, root: Path, key: bytes) -> list[Path]:
    """The user's other indexes of the same vault: in this sidecar, and in both places that are not chosen."""
    sidecars = dict.fromkeys((folder.parents[1], root / SIDECAR_NAME, _cached_sidecar()))
    found = (other for each in sidecars for other in _inside(_user_folder(each, root, key), _INDEX))
    return [other for other in found if other != folder and is_plain(other)]


def has_strangers(folder: Path) -> bool:
    """Whether the vault's sidecar holds an index made with another key."""
    sidecar = folder.parents[1]
    return sidecar.name == SIDECAR_NAME and any(user != folder.parent for user in _inside(sidecar, _USER))


def _idle_seconds(folder: Path) -> float:
    for path in (folder / MANIFEST, folder):
        with suppress(OSError):
            return time.time() - path.lstat().st_mtime
    return 0.0


def mark_used(folder: Path) -> None:
    """Notes, once a day, that this index is in use, and removes those that are not."""
    if not is_plain(folder):
        return
    with suppress(OSError):
        if _idle_seconds(folder) > 86_400 and not os.path.islink(folder / MANIFEST):
            os.utime(folder / MANIFEST)
    for user in list(_inside(folder.parents[1], _USER)):
        for other in list(_inside(user, _INDEX)):
            if other != folder and _idle_seconds(other) > UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
