"""What the policy does to a vault, for its owner."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import normalize

from vaultkit.config.folding import fold
from vaultkit.config.settings import Rule
from vaultkit.errors import RequestError
from vaultkit.index.reading import Skipped, read_note
from vaultkit.index.setup import Setup
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.marking import marking
from vaultkit.policy.gate import Listing
from vaultkit.policy.paths import clean_path, is_outside, kind_of
from vaultkit.policy.rules import UNMATCHED, Decision
from vaultkit.policy.tiers import SCOPES, Tier, authority

NOT_PRIVATE = "Excluded is not private; only protected is."
_ANY_NOTE = "\U0010ffff.md"  # a name that no pattern singles out


def describe_policy(snapshot: Snapshot, path: str | None = None) -> dict[str, Any]:
    """The folders with their notes in each tier, or the rule that decides one path."""
    answer = _tree(snapshot) if path is None else _one_path(snapshot, path)
    warnings = policy_faults(snapshot.setup, snapshot.listing)
    return {**answer, "warnings": [{"code": code, "message": message} for code, message in warnings]}


def policy_faults(setup: Setup, listing: Listing) -> Iterator[tuple[str, str]]:
    """The code and message of each sign that the policy is not what its owner meant."""
    origins = {rule.text: rule.origin for rule in setup.settings.protected}
    for prefix in setup.gate.unmatched_prefixes(listing, origins):
        yield (
            "unmatched-prefix",
            f'The protected prefix "{prefix}" ({origins[prefix]}) matches nothing; '
            "if that folder was renamed it is no longer protected, so correct the prefix.",
        )
    if not setup.settings.policy_chosen:
        notes = [path for path in listing.files if kind_of(path) == "markdown"]
        if 2 * sum(setup.policy.decide(path) is UNMATCHED for path in notes) > len(notes):
            yield "no-policy", no_policy_message(setup)


def no_policy_message(setup: Setup) -> str:
    cure = 'add policy = "open" to vaultkit.toml' if setup.settings.has_config else "run `vaultkit init`"
    return (
        "No policy is chosen, and the default one leaves most of this vault out of search: "
        f"{cure}, or pass `--policy open`."
    )


def tier_counts(tiers: Iterable[Tier]) -> dict[str, int]:
    """Protected counts only the notes that protect themselves: those under a prefix are not listed."""
    counts = Counter(tiers)
    return {tier.label: counts[tier] for tier in Tier}


def protected_prefixes(setup: Setup) -> list[dict[str, str]]:
    return [{"prefix": rule.text, "origin": rule.origin} for rule in setup.settings.protected]


def _note_tiers(snapshot: Snapshot) -> dict[str, Tier]:
    tiers = {path: snapshot.tier(number) for path, number in snapshot.numbers.items()}
    return tiers | {path: Tier.PROTECTED for path, verdict in snapshot.skipped.items() if verdict.protected}


def _tree(snapshot: Snapshot) -> dict[str, Any]:
    settings = snapshot.settings
    folders: dict[str, list[Tier]] = {normalize("NFC", name): [] for name in snapshot.listing.folders}
    for path, tier in _note_tiers(snapshot).items():
        while path:
            path = path.rpartition("/")[0]
            folders.setdefault(path, []).append(tier)
    return {
        "vaultRoot": str(settings.root),
        "notes": tier_counts(folders.pop("")),
        "folders": [
            {"path": path, "notes": tier_counts(folders[path])}
            for path in sorted(folders, key=lambda path: (fold(path).split("/"), path))
        ],
        "protected": protected_prefixes(snapshot.setup),
        "rules": [
            {"tier": name, "pattern": rule.text, "origin": rule.origin}
            for name, rules in settings.authority.items()
            for rule in rules
        ],
    }


def _one_path(snapshot: Snapshot, asked: str) -> dict[str, Any]:
    setup, files = snapshot.setup, snapshot.listing.files
    path = clean_path(asked)
    if any(is_outside(part) for part in path.split("/") if part):
        raise RequestError(
            f'"{path[:200]}" has no tier: dot folders, dot files and node_modules are outside the vault.'
        )
    is_folder = any(normalize("NFC", name) == path for name in snapshot.listing.folders)
    if not is_folder and path not in files and f"{path}.md" in files:
        path += ".md"
    extra: Mapping[str, Any] = {}
    if setup.gate.is_protected(path):
        kind, decision = "unknown", setup.policy.decide(path)
    elif is_folder:
        base = f"{path}/" if path else ""
        kind, decision = "folder", setup.policy.decide(base + _ANY_NOTE)
        inside = (tier for note, tier in _note_tiers(snapshot).items() if note.startswith(base))
        extra = {"notes": tier_counts(inside)}
    else:
        kind, decision = "file" if path in files else "missing", _decide_file(snapshot, path)
    return {
        "path": path,
        "kind": kind,
        "tier": decision.tier.label,
        "authority": None if decision.tier is Tier.PROTECTED else authority(decision.tier),
        "scopes": [scope for scope, tiers in SCOPES.items() if decision.tier in tiers],
        "rule": decision.rule and decision.rule.text,
        "origin": decision.rule and decision.rule.origin,
        **extra,
    }


def _decide_file(snapshot: Snapshot, path: str) -> Decision:
    setup, file = snapshot.setup, snapshot.listing.files.get(path)
    if file is None or kind_of(path) != "markdown":
        return setup.policy.decide(path)
    content = read_note(setup.gate, file)
    if not isinstance(content, Skipped):
        return setup.policy.decide(path, marking(content.text).lowering)
    if content.protected and content.warning:
        return Decision(Tier.PROTECTED, Rule(content.warning, "the note itself"))
    return setup.policy.decide(path, "protected" if content.protected else None)
