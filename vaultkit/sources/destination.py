"""Where a new note goes, and what it is called."""

import json
import os
import posixpath
import re
from collections.abc import Collection
from unicodedata import normalize

from vaultkit.config.folding import fold
from vaultkit.config.settings import CONFIG_NAME, Settings
from vaultkit.errors import RequestError
from vaultkit.policy.gate import Gate, Listing
from vaultkit.policy.paths import clean_path, is_outside, name_of
from vaultkit.policy.rules import Policy
from vaultkit.policy.tiers import Tier
from vaultkit.sources.document import Unfit

DEFAULT_FOLDER = "raw/imported"

_MAX_NAME_BYTES = 150
_FLAG_OR_VARIABLE = re.compile(r"--policy|(?:VAULTKIT|KNOWLEDGE_VAULT)_\w+")
_UNLINKABLE = re.compile(r"[#^\[\]|]")
_UNSAFE = re.compile(r'[#^\[\]|\\/:*?"<>`%]')  # also what some file system, or Markdown, would misread
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.I)  # Windows


class Destination:
    def __init__(self, gate: Gate, listing: Listing, settings: Settings, folder: str) -> None:
        self._policy = policy = Policy(settings)
        self.folder = _as_on_disk(gate, listing, clean_path(folder))
        decision = policy.decide(posixpath.join(self.folder, "note.md"), "source")
        if decision.rule is None:
            raise RequestError(
                f'No rule puts "{self.folder or "."}" in the source scope; choose another folder with --into'
                f"{self._or_list_it(listing, settings)}."
            )
        if decision.tier != Tier.SOURCE:
            rule = f'"{decision.rule.text}" in {decision.rule.origin}'
            raise RequestError(
                f'A note in "{self.folder}" would be {decision.tier.label} ({rule}), not in the source scope; '
                "choose another folder with --into."
            )
        # Across the vault, so that no existing link can come to mean a new note.
        self._taken = {fold(posixpath.basename(path)): path for path in (*listing.files, *listing.folders)}
        self._numbers: dict[str, int] = {}

    def _or_list_it(self, listing: Listing, settings: Settings) -> str:
        """The other cure, unless it would lower notes that are there. A list replaces the preset's, so it is whole."""
        inside = (path for path in listing.files if path.startswith(f"{self.folder}/"))
        if not self.folder or any(self._policy.tier(path) < Tier.SOURCE for path in inside):
            return ""
        patterns = [*(rule.text for rule in settings.authority["source"]), f"{self.folder}/**"]
        cure = (
            f", or set source = {json.dumps(patterns, ensure_ascii=False)} under [authority] in {CONFIG_NAME}"
        )
        overriding = _FLAG_OR_VARIABLE.search(settings.origins["authority.source"])
        return f"{cure} and run without {overriding[0]}" if overriding else cure

    def claim(self, origin: str, protected: Collection[str]) -> str:
        """A free path. `report.pdf` becomes `report.pdf.md`, then `report.pdf (2).md`."""
        stem = _stem(origin)
        first = self._numbers.get(stem, 1)
        for number in range(first, first + len(self._taken) + 10):
            name = f"{stem} ({number}).md" if number > 1 else f"{stem}.md"
            path = posixpath.join(self.folder, name)
            if (holder := self._taken.get(fold(name))) in protected:
                raise Unfit(
                    f"{holder} is protected, and may be its earlier import; rename the file to import it anyway."
                )
            if holder is None and self._policy.tier(path, "source") == Tier.SOURCE:
                self._taken[fold(name)], self._numbers[stem] = path, number + 1
                return path
        raise Unfit("The policy keeps a note of this name out of the source scope; rename the file.")


def _stem(origin: str) -> str:
    name = "".join(char if char.isprintable() else " " for char in name_of(origin))
    name = " ".join(_UNSAFE.sub(" ", name).split()).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name = normalize("NFC", name).strip(". ") or "Untitled"
    return f"_{name}" if _DEVICE.match(name) else name


def _as_on_disk(gate: Gate, listing: Listing, folder: str) -> str:
    """An existing `Raw` is used for `raw`: the two would be one folder on most systems."""
    spellings = {fold(spelling): spelling for spelling in listing.folders}
    found = ""
    for part in folder.split("/") if folder else ():
        if is_outside(part) or _UNLINKABLE.search(part):
            raise RequestError(
                f'Obsidian cannot link to a note in "{part}"; choose another folder with --into.'
            )
        found = posixpath.join(found, part)
        if found not in listing.folders:
            found = spellings.get(fold(found), found)
        if (
            found not in listing.folders
            and not gate.is_protected(found)
            and os.path.lexists(gate.root / found)
        ):
            raise RequestError(f'"{found}" is a file or a symlink; choose a folder with --into.')
    return found
