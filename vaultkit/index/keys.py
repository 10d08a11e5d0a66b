"""Look-up keys: they find the few notes that may have a name or a link, with no pass over all notes.

Keys are stored as checksums, so whoever uses one checks the notes that it gives.
"""

import zlib
from hashlib import blake2b
from typing import Literal

import numpy as np

from vaultkit.index.arrays import Ids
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


def word_keys(words: list[str]) -> Ids:
    """They join postings to vectors, which may be built at different times from different live notes."""
    return np.frombuffer(
        b"".join([blake2b(word.encode(), digest_size=8).digest() for word in words]), np.int64
    )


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
