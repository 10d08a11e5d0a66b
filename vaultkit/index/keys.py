"""Look-up keys: they find the few notes that may have a name or a link, with no pass over all notes.

Keys are stored as checksums, so whoever uses one checks the notes that it gives.
"""

import zlib
from typing import Literal

from vaultkit.index.words import words_of
from vaultkit.links.resolve import link_name
from vaultkit.notes.lifecycle import is_retired, predecessors, successors
from vaultkit.notes.model import Card, Note
from vaultkit.policy.paths import name_of

# file: link_name of the note's own path. name: name_key of its name, title or an alias.
# link: link_name of what it links to. has: "citations" or "succession".
KeyKind = Literal["file", "name", "link", "has"]


def checksum(kind: KeyKind, value: str) -> int:
    return zlib.crc32(f"{kind}:{value}".encode(errors="replace"))


def name_key(name: str) -> str:
    """A name without case, accents or punctuation."""
    return " ".join(words_of(name))


def names_of(path: str, card: Card) -> list[str]:
    return [name_of(path), *([card.title] if card.title else ()), *card.aliases]


def keys_of(path: str, note: Note) -> set[int]:
    keys = {checksum("file", link_name(path))}
    keys.update(checksum("name", name_key(name)) for name in set(names_of(path, note.card)))
    keys.update(checksum("link", link_name(target)) for target in {each.target for each in note.references})
    if is_retired(note.card) or successors(note.card) or predecessors(note.card):
        keys.add(checksum("has", "succession"))
    if note.citations:
        keys.add(checksum("has", "citations"))
    return keys
