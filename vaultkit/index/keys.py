"""Look-up keys: they find the few notes that may have a name or a link, with no pass over all notes.

Keys are stored as checksums, so whoever uses one checks the notes that it gives.
"""

import re
import zlib
from typing import Literal

from vaultkit.index.words import words_of
from vaultkit.links.resolve import link_name
from vaultkit.notes.model import Card, Note
from vaultkit.policy.paths import name_of

# file: link_name of the note's own path. name: name_key of its name, title or an alias.
# link: link_name of what it links to. relation: the same, for links in properties. cites: "" if it cites code.
KeyKind = Literal["file", "name", "link", "relation", "cites"]


def checksum(kind: KeyKind, value: str) -> int:
    return zlib.crc32(f"{kind}:{value}".encode(errors="replace"))


def name_key(name: str) -> str:
    """A name without case, accents or punctuation."""
    return " ".join(words_of(name))


def names_of(path: str, card: Card) -> list[str]:
    return [name_of(path), *([card.title] if card.title else ()), *card.aliases]


def relation_name(key: str) -> str:
    """`Superseded-By`, `supersededBy` and `superseded by` are all `superseded_by`."""
    return re.sub(r"[-\s]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()


def keys_of(path: str, note: Note) -> set[int]:
    keys = {checksum("file", link_name(path))}
    keys.update(checksum("name", name_key(name)) for name in set(names_of(path, note.card)))
    keys.update(checksum("link", link_name(target)) for target in {each.target for each in note.references})
    keys.update(checksum("relation", link_name(each.target)) for each in note.references if each.property)
    if note.citations:
        keys.add(checksum("cites", ""))
    return keys
