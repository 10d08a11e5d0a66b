"""Making a citation from `FILE:START-END`."""

import os
import re
from pathlib import Path
from unicodedata import normalize

from vaultkit.citations.lines import digest_of, lines_of
from vaultkit.citations.repository import MAX_FILE_BYTES, Repository
from vaultkit.errors import RequestError
from vaultkit.notes.model import Citation

# Also as GitHub writes it, `FILE#L10-L30`.
_PLACE = re.compile(r"(.+)(?::L?|#L)([0-9]{1,9})(?:[-–]L?([0-9]{1,9}))?")


def cite(repository: Repository, place: str, folder: Path) -> Citation:
    """A relative FILE is looked for from `folder`, then the current folder, then the repository's root."""
    match = _PLACE.fullmatch(place.strip())
    if match is None:
        raise RequestError(f'"{place}" names no lines; write FILE:START-END, such as src/pay.py:10-30.')
    file, first, last = match[1], int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last:
        raise RequestError(
            f"{first}-{last} is no range of lines; count from 1, and put the lower number first."
        )
    for base in (folder, Path(), repository.root):
        whole = base / os.path.expanduser(file)
        real = Path(os.path.realpath(whole.parent), whole.name)
        if real.is_relative_to(repository.root):
            path = normalize("NFC", real.relative_to(repository.root).as_posix())
            if (text := repository.text(path)) is not None:
                return _of_lines(path, lines_of(text), first, last)
    raise RequestError(
        f"{file} is not a text file of up to {MAX_FILE_BYTES >> 20} MB that git tracks in {repository.root}; "
        "check the path and --repo, or `git add` it."
    )


def _of_lines(path: str, lines: list[str], first: int, last: int) -> Citation:
    if last > len(lines):
        raise RequestError(f"{path} ends at line {len(lines)}; choose lines up to there.")
    cited = lines[first - 1 : last]
    if not any(cited):
        raise RequestError(f"Lines {first}-{last} of {path} are blank; choose lines that hold code.")
    return Citation(path, first, last, digest_of(cited), 0)
