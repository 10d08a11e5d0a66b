"""Writing a vault's first vaultkit.toml."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from vaultkit.config import files
from vaultkit.config.settings import CONFIG_NAME
from vaultkit.errors import ConfigError
from vaultkit.index.setup import Setup
from vaultkit.owner.proposal import Row, propose
from vaultkit.policy.tiers import Tier

_TEMPLATE = """\
# vaultkit's settings for this vault. `vaultkit policy` shows what they do to each folder.

# Never opened, searched or named to an agent. These are literal paths: if you rename one of these
# folders, rename it here too. A note can also protect itself, with the property `vaultkit: protected`.
protected = {protected}

# Patterns start at the vault's root and ignore case. * stays inside a folder; ** crosses folders.
# The lists are tried in this order: excluded, source, tier2, tier1.
# A note that none of them matches is excluded, so a new folder stays out of search until you list it.
[authority]

# Searched by default.
tier1 = {tier1}

# Historical: searched with the scope "tier2".
tier2 = {tier2}

# Raw material: searched with the scope "source".
source = {source}

# Never searched, but readable by exact path. Excluded is not private; only protected is.
excluded = {excluded}
"""


def initialise(setup: Setup, rows: Sequence[Row] | None = None) -> Path:
    """Writes these rows, or else the proposal as it stands. Never overwrites."""
    path = setup.settings.root / CONFIG_NAME
    refuse_existing(setup.settings.root)
    data = render(propose(setup) if rows is None else rows).encode()
    try:
        files.checked(files.parse_toml(data, CONFIG_NAME), files.CONFIG_KEYS, CONFIG_NAME)
    except ConfigError as error:
        raise ConfigError(f"Nothing was written; rename the folder that causes this: {error}") from error
    try:
        setup.gate.create(CONFIG_NAME, data)
    except OSError as error:
        refuse_existing(setup.settings.root)
        raise ConfigError(
            f"{path} cannot be written ({error.strerror}); make the vault writable, or use --policy instead."
        ) from error
    return path


def refuse_existing(root: Path) -> None:
    if os.path.lexists(root / CONFIG_NAME):
        raise ConfigError(
            f"{root / CONFIG_NAME} already exists, and init never overwrites; edit it, or move it away first."
        )


def render(rows: Sequence[Row]) -> str:
    lists: dict[str, list[str]] = {tier.label: [] for tier in Tier}
    for row in rows:
        lists[row.tier.label].append(_prefix(row) if row.tier is Tier.PROTECTED else row.pattern)
    return _TEMPLATE.format_map({name: _array(items) for name, items in lists.items()})


def _prefix(row: Row) -> str:
    """A prefix loses its outer spaces on loading, and may not look absolute; "./" and "/" shield it."""
    assert row.prefix
    return f"./{row.prefix}/" if re.search(r"^\s|\s$|^~|^.:", row.prefix) else row.prefix


def _array(items: Sequence[str]) -> str:
    return "".join(["[\n", *(f"    {_quoted(item)},\n" for item in items), "]"]) if items else "[]"


def _quoted(text: str) -> str:
    escaped = re.sub(
        r"[\x00-\x1f\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", re.sub(r'["\\]', r"\\\g<0>", text)
    )
    return f'"{escaped}"'
