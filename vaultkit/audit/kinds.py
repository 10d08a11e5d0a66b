"""The registry: each kind of finding, the check that yields it, and what the manifest proposes."""

from typing import Literal, NamedTuple


class Kind(NamedTuple):
    module: str  # in `audit.checks`; imported only when one of its kinds is wanted
    action: str
    # The most that acting on a finding could do to a file. `remove` covers merging.
    risk: Literal["edit", "remove"] | None = "edit"
    category: str = "manual_review"


_AUTHORITY = "establish-canonical-authority-before-merge-or-link-repair"

KINDS = {
    "authority-conflict": Kind("authority", _AUTHORITY, "remove"),
    "broken-reference": Kind("references", "repair-only-after-confirming-intended-target"),
    "duplicate-index-variant": Kind("indexes", _AUTHORITY, "remove"),
    "exact-duplicate": Kind(
        "duplicates",
        "select-canonical-copy-then-remove-redundant-exact-copy-after-review",
        "remove",
        "exact_duplicates",
    ),
    "generated-output-candidate": Kind(
        "generated", "remove-only-after-confirming-output-is-derived-and-reproducible", "remove"
    ),
    "invalid-frontmatter": Kind("frontmatter", "correct-frontmatter-syntax-only"),
    "legacy-property": Kind("frontmatter", "convert-property-to-current-form"),
    "near-duplicate": Kind(
        "near_duplicates",
        "semantic-compare-then-merge-only-if-authority-is-clear",
        "remove",
        "semantic_duplicates",
    ),
    "orphan-asset": Kind("orphans", "confirm-no-dynamic-or-external-use-before-removal", "remove"),
    "orphan-note": Kind(
        "orphans", "inspect-context-and-authority-before-any-removal", "remove", "ambiguous_orphans"
    ),
    "oversized-note": Kind("oversized", "review-structure-only-no-removal-implied", None),
    "path-collision": Kind("collisions", "compare-then-rename-so-that-names-differ"),
    "protected-link": Kind("protected", "confirm-name-may-be-seen-or-remove-link"),
    "reference-case-mismatch": Kind(
        "casing", "repair-reference-casing-only", category="deterministic_repairs"
    ),
    "schema-violation": Kind("pages", "complete-note-or-correct-its-type"),
    "stale-citation": Kind("citations", "verify-note-against-code-then-cite-again"),
    "stale-note": Kind("stale", "verify-content-then-update-review-date"),
    "stale-state-task-candidate": Kind(
        "stale", "review-current-authority-then-archive-or-refresh-if-stale", "remove"
    ),
    "superseded-link": Kind("superseded", "confirm-successor-then-update-link"),
    "sync-conflict": Kind("sync", "compare-with-original-then-merge-and-remove-copy", "remove"),
    "uncited-source": Kind("coverage", "cite-from-a-curated-note-no-removal-implied", None),
}
