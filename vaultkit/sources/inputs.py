"""The files that the owner named, or that lie in a named folder. Those in the vault go through the gate."""

import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from vaultkit.config.settings import CONFIG_NAME
from vaultkit.index.reading import Skipped, read_note
from vaultkit.notes.text import well_formed
from vaultkit.policy.gate import Gate, Listing
from vaultkit.policy.paths import is_outside, kind_of
from vaultkit.sources.document import Unfit, Unwanted
from vaultkit.sources.formats import TOO_LONG, UNSUPPORTED, is_known

MAX_INPUT_BYTES = 100 * 2**20

_PROTECTED = "It is protected, and importing it would make it searchable; copy it out first if you mean that."


class Input(NamedTuple):
    path: str  # as the owner would write it
    origin: str  # its name; under a named folder, its path from that folder's name down
    named: bool
    fault: Unfit | None = None


def find_inputs(gate: Gate, listing: Listing, argument: str) -> Iterator[Input]:
    path = os.path.expanduser(argument)
    name = normalize("NFC", well_formed(os.path.basename(os.path.abspath(path))))
    if "://" in path and not os.path.lexists(path):
        yield Input(path, name, True, Unfit("vaultkit fetches no URL; download the file and name the copy."))
    elif _is_protected(gate, Path(path)):
        yield Input(path, name, True, Unfit(_PROTECTED))
    elif not os.path.isdir(path):
        yield Input(path, name, True)
    else:
        found = list(_walk(gate, listing, path, name))
        empty = Unfit(
            "The folder holds nothing to import; dot files, symlinks and the vault's notes do not count."
        )
        yield from found or [Input(path, name, True, empty)]


def _is_protected(gate: Gate, path: Path) -> bool:
    """Whether the path leads to a protected place, or through one."""
    path = path.absolute()
    for step in (path, *path.parents):
        folder = gate.relative(step.parent)
        if folder is not None and gate.is_protected(f"{folder}/{step.name}".lstrip("/")):
            return True
        if gate.is_protected(gate.relative(step) or ""):
            return True
    return False


def _walk(gate: Gate, listing: Listing, top: str, name: str) -> Iterator[Input]:
    pending = [(top, name)]
    while pending:
        folder, origin = pending.pop()
        try:
            files, folders = _entries(gate, listing, folder)
        except OSError as error:
            fault = Unfit(f"The folder cannot be listed ({error.strerror}); make it readable.")
            yield Input(folder, origin, False, fault)
            continue
        places = {
            entry: (
                os.path.join(folder, entry),
                f"{origin}/{normalize('NFC', well_formed(entry))}".lstrip("/"),
            )
            for entry in (*files, *folders)
        }
        for entry in sorted(files):
            yield Input(*places[entry], False, None if is_known(entry) else Unwanted(UNSUPPORTED))
        pending += [places[entry] for entry in sorted(folders, reverse=True)]


def _entries(gate: Gate, listing: Listing, folder: str) -> tuple[list[str], list[str]]:
    """The names of a folder's files and folders."""
    inside = gate.relative(Path(folder))
    if inside is None:
        with os.scandir(folder) as scan:
            entries = [entry for entry in scan if not is_outside(entry.name)]
        return (
            [entry.name for entry in entries if entry.is_file(follow_symlinks=False)],
            [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)],
        )
    if (contents := listing.folders.get(inside)) is None:
        return [], []
    files = [
        file.spelling
        for path, file in contents.files.items()
        if kind_of(path) == "asset" and path != CONFIG_NAME
    ]
    return [*map(os.path.basename, files)], [*map(os.path.basename, contents.folders)]


def read_input(gate: Gate, path: str) -> bytes:
    try:
        inside = gate.relative(Path(path))
        return _outside(path) if inside is None else _inside(gate, inside)
    except FileNotFoundError as error:
        raise Unfit("There is no such file; check the path.") from error
    except OSError as error:
        raise Unfit(f"It cannot be read ({error.strerror}); check the path and its permissions.") from error


def _outside(path: str) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Unfit("It is not a regular file; save what it gives to one.")
    _check_size(status.st_size)
    with open(path, "rb") as stream:
        return stream.read(status.st_size)


def _inside(gate: Gate, spelling: str) -> bytes:
    file = gate.admit(spelling) if spelling else None
    if file is None:
        raise Unfit("The vault has no such file (dot folders are no part of it); check the path.")
    if kind_of(file.path) != "markdown":
        _check_size(file.size)
        return gate.read(file, MAX_INPUT_BYTES)[0]
    content = read_note(gate, file)
    if isinstance(content, Skipped):
        raise Unfit(content.warning or _PROTECTED if content.protected else TOO_LONG)
    return content.data


def _check_size(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise Unfit(f"It is over the limit of {MAX_INPUT_BYTES >> 20} MB; split it.")


def origin_key(gate: Gate, path: str) -> str:
    """Tells a changed file from another of the same name, without writing the owner's folders into a note.

    The place is taken from the vault or the home folder where it can be, since those differ between machines.
    """
    real, home = Path(os.path.realpath(path)), Path(os.path.realpath(os.path.expanduser("~")))
    place = gate.relative(real) or (Path("~", real.relative_to(home)) if real.is_relative_to(home) else real)
    return hashlib.sha256(normalize("NFC", well_formed(Path(place).as_posix())).encode()).hexdigest()[:12]
