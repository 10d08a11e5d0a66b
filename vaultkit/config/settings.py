"""The frozen values that every other layer works from."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

CONFIG_NAME = "vaultkit.toml"
PRESETS = ("curated", "open", "para")
# In the order in which they are tried.
AUTHORITY_LISTS = ("excluded", "source", "tier2", "tier1")
BUILTIN_PAGE_SCHEMAS = ("decision", "lesson", "runbook", "source")
FINDING_KINDS = (
    "authority-conflict",
    "broken-reference",
    "duplicate-index-variant",
    "exact-duplicate",
    "generated-output-candidate",
    "invalid-frontmatter",
    "legacy-property",
    "near-duplicate",
    "orphan-asset",
    "orphan-note",
    "oversized-note",
    "path-collision",
    "protected-link",
    "reference-case-mismatch",
    "schema-violation",
    "stale-citation",
    "stale-note",
    "stale-state-task-candidate",
    "superseded-link",
    "sync-conflict",
    "uncited-source",
)
REVIEW_DAYS = MappingProxyType(
    {"fact": 30, "pattern": 90, "decision": 120, "principle": 180, "procedure": 365}
)


class Options(NamedTuple):
    """What the caller said: flags, or the arguments of `Vault`."""

    vault: str | None = None
    policy: str | None = None
    protected: tuple[str, ...] = ()
    sidecar: str | None = None
    repo: str | None = None
    model: str | None = None
    require_config: bool = False


class Rule(NamedTuple):
    """A pattern or a prefix, and where it was set."""

    text: str
    origin: str


class Budgets(NamedTuple):
    default_search_limit: int = 5
    max_search_results: int = 10
    search_excerpt_chars: int = 360
    max_section_chars: int = 6_000
    max_full_note_chars: int = 8_000
    max_payload_bytes: int = 65_536


BUDGET_RANGES = MappingProxyType(
    {
        "default_search_limit": (1, 25),
        "max_search_results": (1, 25),
        "search_excerpt_chars": (1, 1_000),
        "max_section_chars": (1, 16_000),
        "max_full_note_chars": (1, 16_000),
        "max_payload_bytes": (16_384, 131_072),
    }
)


class SearchSettings(NamedTuple):
    model: str | None = None  # a hub name, an absolute folder or "none"; None lets vaultkit choose
    semantic_weight: float = 0.4
    languages: tuple[str, ...] | None = None
    rerank: str = "none"
    synonyms: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    routes: Mapping[str, tuple[str, ...]] = MappingProxyType({})


class AuditSettings(NamedTuple):
    stale_days: int = 45
    max_bytes: int = 65_536
    max_lines: int = 1_200
    near_threshold: float = 0.88
    skip: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    page_schemas: Mapping[str, str] = MappingProxyType({})  # type -> "builtin" or a path in the vault
    review_days: Mapping[str, int] = REVIEW_DAYS  # by lower-case type


class Settings(NamedTuple):
    root: Path  # absolute, without symlinks
    has_config: bool
    policy_chosen: bool  # False when the default preset applies because nothing was said
    authority: Mapping[str, tuple[Rule, ...]]  # by the names in AUTHORITY_LISTS
    protected: tuple[Rule, ...]
    ignore_filters: tuple[str, ...]  # Obsidian's Excluded files
    budgets: Budgets
    search: SearchSettings
    audit: AuditSettings
    sidecar: Path | None
    repo: Path | None
    origins: Mapping[str, str]  # "vault", "budgets.max_section_chars", ... -> source; defaults are left out
    inputs: Mapping[Path, bytes | None]  # each file consulted, as it was; None when it was missing
