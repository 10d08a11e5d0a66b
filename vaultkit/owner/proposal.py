"""A tier for each part of a vault, from names alone. What it proposes to protect is not even listed."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple
from unicodedata import normalize

from vaultkit.config.folding import fold
from vaultkit.index.setup import Setup
from vaultkit.owner.names import suggest
from vaultkit.policy import ignore
from vaultkit.policy.paths import kind_of, name_of
from vaultkit.policy.tiers import Tier

MOST_ROOT_NOTES = 20  # more than this share one pattern
ROOT_NOTES = "*.md"
_CHOSEN = "your choice"
# Patterns have no escapes, but are compared in NFKC, where these twins equal the characters themselves.
_LITERAL = str.maketrans("*\\", "＊＼")


class Row(NamedTuple):
    pattern: str  # also the row's identity
    prefix: str | None  # the path that would protect it; None when the row stands for several
    tier: Tier
    notes: int | None  # None when protected
    reason: str
    nested: bool = False


def propose(setup: Setup, choices: Mapping[str, Tier] = MappingProxyType({})) -> list[Row]:
    """`choices` overrides the tiers of rows, by their patterns."""
    survey = _Survey(setup, choices)
    root = setup.gate.contents("")
    for spellings in _alike(list(root.folders)):
        survey.top_folder(spellings)
    survey.root_notes([path for path in root.files if kind_of(path) == "markdown"])
    given = {fold(rule.text): rule for rule in setup.settings.protected}.values()
    return survey.rows + [Row(rule.text, rule.text, Tier.PROTECTED, None, rule.origin) for rule in given]


def _alike(names: list[str]) -> list[list[str]]:
    """Names that policy cannot tell apart, such as Notes and notes, get one row."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (fold(name), name)):
        groups.setdefault(fold(name), []).append(name)
    return list(groups.values())


def _literal(path: str) -> str:
    return normalize("NFC", path).translate(_LITERAL)


class _Survey:
    def __init__(self, setup: Setup, choices: Mapping[str, Tier]) -> None:
        self.rows: list[Row] = []
        self._gate = setup.gate
        self._choices = choices
        self._ignored = [ignore.matcher(entry) for entry in setup.settings.ignore_filters]

    def _row(self, pattern: str, prefix: str | None, tier: Tier, reason: str, nested: bool = False) -> Row:
        if pattern in self._choices:
            tier, reason = self._choices[pattern], _CHOSEN
        return Row(pattern, prefix, tier, None if tier is Tier.PROTECTED else 0, reason, nested)

    def _counted(self, row: Row, notes: list[str]) -> Row:
        if row.tier is Tier.PROTECTED:
            return row
        hidden = sum(any(matches(path) for matches in self._ignored) for path in notes)
        if hidden and row.tier < Tier.EXCLUDED:
            if hidden == len(notes):
                row = row._replace(tier=Tier.EXCLUDED, reason="in Obsidian's Excluded files")
            else:
                row = row._replace(reason=f"but for {hidden:,} in Obsidian's Excluded files")
        return row._replace(notes=len(notes))

    def top_folder(self, spellings: list[str]) -> None:
        name = _literal(spellings[0])
        top = self._row(f"{name}/**", name, *(suggest(name, True) or (Tier.TIER1, "")))
        rows = {fold(top.pattern): top}
        notes: dict[str, list[str]] = {}
        has_files = False
        pending = [] if top.tier is Tier.PROTECTED else [(spelling, top) for spelling in spellings]
        while pending:
            folder, row = pending.pop()
            contents = self._gate.contents(folder)
            has_files = has_files or bool(contents.files)
            found = [path for path in contents.files if kind_of(path) == "markdown"]
            notes.setdefault(fold(row.pattern), []).extend(found)
            for inner in sorted(contents.folders):
                own = self._nested(name, inner, row)
                own = rows.setdefault(fold(own.pattern), own)
                if own.tier is not Tier.PROTECTED:
                    pending.append((inner, own))
        if has_files and not any(notes.values()) and not top.reason:
            rows[fold(top.pattern)] = top._replace(tier=Tier.EXCLUDED, reason="holds no notes")
            rows = {key: row for key, row in rows.items() if not row.nested or row.tier is Tier.PROTECTED}
        for key, row in sorted(rows.items(), key=lambda item: (item[1].nested, item[0])):
            self.rows.append(self._counted(row, notes.get(key, [])))

    def _nested(self, top: str, folder: str, outer: Row) -> Row:
        """The lower of two patterns wins, so a folder has a row only when it is lower than its surroundings."""
        name = _literal(folder.rpartition("/")[2])
        if (hint := suggest(name, False)) is None:
            return outer
        if hint[0] is Tier.PROTECTED:
            row = self._row(f"{_literal(folder)}/**", _literal(folder), *hint, nested=True)
        else:
            row = self._row(f"{top}/**/{name}/**", None, *hint, nested=True)
        return row if row.tier > outer.tier else outer

    def root_notes(self, paths: list[str]) -> None:
        rows = []
        for group in _alike(paths):
            name = _literal(group[0])
            hint = suggest(name_of(name), False) or (Tier.TIER1, "")
            rows.append((self._row(name, name, *hint), group))
        if len(rows) > MOST_ROOT_NOTES:
            shared = self._row(ROOT_NOTES, None, Tier.TIER1, "the notes in the vault's root")
            rest = [path for row, group in rows if row.tier <= shared.tier for path in group]
            rows = [(shared, rest), *((row, group) for row, group in rows if row.tier > shared.tier)]
        self.rows += [self._counted(row, group) for row, group in rows]
