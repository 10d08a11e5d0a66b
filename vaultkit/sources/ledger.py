"""What has been imported. The notes' own properties are the only record, so a note may be moved or renamed."""

import json
from typing import NamedTuple

from vaultkit.index.reading import Content, read_note
from vaultkit.links.resolve import link_name
from vaultkit.notes.lifecycle import predecessors
from vaultkit.notes.limits import MAX_FRONTMATTER_CHARS
from vaultkit.notes.model import Card
from vaultkit.notes.properties import read_frontmatter
from vaultkit.notes.values import values_of
from vaultkit.policy.gate import Gate, Listing, VaultFile
from vaultkit.policy.paths import kind_of


class Entry(NamedTuple):
    path: str
    origin: str
    origin_key: str
    sha256: str
    imported: str
    supersedes: tuple[str, ...]  # link targets


def frontmatter(entry: Entry) -> str:
    """JSON strings are YAML strings, so no name can add a property. Quotes keep a hash from being a number."""
    origin = "".join(char if char.isprintable() else " " for char in entry.origin)
    lines = [
        "type: source",
        "vaultkit: source",
        f"origin: {json.dumps(origin, ensure_ascii=False)}",
        f'origin_key: "{entry.origin_key}"',
        f'sha256: "{entry.sha256}"',
        f"imported: {entry.imported}",
        *(f"supersedes: {json.dumps(f'[[{old}]]', ensure_ascii=False)}" for old in entry.supersedes),
    ]
    return "\n".join(["---", *lines, "---\n"])


class Ledger:
    def __init__(self, gate: Gate, listing: Listing) -> None:
        self._gate = gate
        self.by_hash: dict[str, Entry] = {}
        self.by_origin: dict[str, Entry] = {}
        self.protected: set[str] = set()  # notes that cannot be looked into
        self._versions: dict[str, list[Entry]] = {}
        for file in sorted(listing.files.values(), key=lambda file: (file.mtime_ns, file.path)):
            if kind_of(file.path) == "markdown":
                self.read(file)

    def read(self, file: VaultFile) -> None:
        content = read_note(self._gate, file)
        if not isinstance(content, Content):
            if content.protected:
                self.protected.add(file.path)
        elif "sha256" in (head := content.text[: MAX_FRONTMATTER_CHARS + 1]):
            card = Card(None, [], [], [], read_frontmatter(head).properties)
            origin, key, sha256, imported = (
                str(next(iter(values_of(card, name)), ""))
                for name in ("origin", "origin_key", "sha256", "imported")
            )
            if origin and sha256:
                self.add(Entry(file.path, origin, key, sha256, imported, tuple(predecessors(card))))

    def add(self, entry: Entry) -> None:
        self.by_hash.setdefault(entry.sha256, entry)
        self.by_origin[entry.origin] = entry
        self._versions.setdefault(entry.origin_key, []).append(entry)

    def latest(self, origin_key: str) -> Entry | None:
        """The version that no other supersedes; where a rename has broken the chain, the newest."""
        versions = self._versions.get(origin_key, [])
        replaced = {link_name(target) for entry in versions for target in entry.supersedes}
        return max(
            reversed(versions),
            key=lambda entry: (link_name(entry.path) not in replaced, entry.imported),
            default=None,
        )
