"""Which tier a path has, and why."""

from typing import NamedTuple

from vaultkit.config.folding import fold, is_under
from vaultkit.config.settings import AUTHORITY_LISTS, Rule, Settings
from vaultkit.policy import ignore
from vaultkit.policy.globs import Globs
from vaultkit.policy.tiers import Tier


class Decision(NamedTuple):
    tier: Tier
    rule: Rule | None  # None when nothing matched


UNMATCHED = Decision(Tier.EXCLUDED, None)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self._prefixes = {fold(rule.text): Decision(Tier.PROTECTED, rule) for rule in settings.protected}
        self._ignored = [
            (ignore.matcher(entry), Decision(Tier.EXCLUDED, Rule(entry, ignore.ORIGIN)))
            for entry in settings.ignore_filters
        ]
        rules = [(name, rule) for name in AUTHORITY_LISTS for rule in settings.authority[name]]
        self._decisions = [Decision(Tier.of(name), rule) for name, rule in rules]
        self._globs = Globs(rule.text for _, rule in rules)

    def decide(self, path: str, lowering: str | None = None) -> Decision:
        """The tier of a file, given the value of its `vaultkit` property."""
        decision = self._by_path(path)
        if lowering and Tier.of(lowering) > decision.tier:
            return Decision(Tier.of(lowering), Rule(f"vaultkit: {lowering}", "the note's properties"))
        return decision

    def tier(self, path: str, lowering: str | None = None) -> Tier:
        return self.decide(path, lowering).tier

    def _by_path(self, path: str) -> Decision:
        if self._prefixes and is_under(folded := fold(path), self._prefixes):
            return next(found for prefix, found in self._prefixes.items() if is_under(folded, (prefix,)))
        for matches, decision in self._ignored:
            if matches(path):
                return decision
        rank = self._globs.first(path)
        return UNMATCHED if rank is None else self._decisions[rank]
