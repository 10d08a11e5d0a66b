"""How tiers and notes look on a terminal."""

from collections.abc import Mapping

from rich.text import Text

from vaultkit.cli.output import one_line
from vaultkit.policy.tiers import Authority

TIER_STYLES = {"tier1": "green", "tier2": "yellow", "source": "blue", "excluded": "dim", "protected": "red"}
TIER_MEANINGS = {
    "tier1": "searched by default",
    "tier2": "searched with --scope tier2",
    "source": "searched with --scope source",
    "excluded": "never searched, but readable by exact path",
    "protected": "never searched, read or named to an agent",
}
PATH = "cyan"


def tier_text(label: str) -> Text:
    return Text(label, TIER_STYLES[label])


def tier_of(authority: Authority) -> Text:
    return tier_text(authority["class"] if authority["tier"] == "tier3" else authority["tier"])


def counts_text(counts: Mapping[str, int]) -> Text:
    parts = [Text(f"{count:,} {label}", TIER_STYLES[label]) for label, count in counts.items() if count]
    return Text(", ").join(parts) if parts else Text("no notes", "dim")


def path_text(path: str, suffix: str = "") -> Text:
    """Spaces stay as they are, so that the path can be copied."""
    return Text.assemble((path.replace("\n", "\ufffd"), PATH), (suffix, "dim"))


def title_text(title: str) -> Text:
    return Text(one_line(title), "bold")
