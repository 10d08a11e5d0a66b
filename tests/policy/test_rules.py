import json

import pytest

from vaultkit import ConfigError
from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options
from vaultkit.policy.rules import Policy
from vaultkit.policy.tiers import Tier

PRESETS = {
    "curated": {
        "tier1": "wiki/a.md|Projects/P/Project Overview.md|Projects/P/Overview.md|Projects/P/Runbook.md"
        "|Projects/P/Decisions/a.md|Projects/P/Lessons/x/a.md|Projects/P/Runbooks/a.md",
        "tier2": "wiki/Sources/a.md|wiki/Source Material/a.md|Projects/P/Roadmap 2.md|Projects/P/Review.md"
        "|Projects/P/Roadmaps/a.md|Projects/P/Reviews/a.md|Projects/P/Phase Reviews/a.md"
        "|Projects/P/Task Briefs/a.md|Projects/P/Handoffs/a.md|Projects/P/Phases/a.md",
        "source": "raw/a.md|wiki/Sources/evidence/a.md",
        "excluded": "a.md|Projects/P/Q/Overview.md|raw/Inbox/a.md|wiki/Generated/a.md|wiki/Outputs/a.md"
        "|wiki/Logs/a.md|wiki/Templates/a.md|wiki/Tasks/a.md|wiki/STATE/a.md|wiki/Tasks.md|wiki/x/STATE.md",
    },
    "open": {
        "tier1": "a.md|Inbox/a.md",
        "tier2": "x/Archive/a.md",
        "source": "Archive/raw/a.md|x/evidence/a.md",
        "excluded": "raw/Templates/a.md",
    },
    "para": {
        "tier1": "Projects/a.md|2 Areas/a.md|03 - Resources/a.md",
        "tier2": "Archives/a.md|4. Archive/a.md",
        "excluded": "Inbox/a.md|a.md",
    },
}


def policy(root, **options):
    return Policy(load_settings(Options(str(root), **options), {}))


@pytest.mark.parametrize("preset", PRESETS)
def test_presets(make_vault, preset):
    rules = policy(make_vault({}), policy=preset)
    expected = {path: tier for tier, paths in PRESETS[preset].items() for path in paths.split("|")}
    assert {path: rules.tier(path).label for path in expected} == expected


def test_property_only_lowers(make_vault):
    rules = policy(make_vault({}), protected=("private",))
    for own, path in zip(
        Tier, ["wiki/a.md", "wiki/Sources/a.md", "raw/a.md", "a.md", "private/a.md"], strict=True
    ):
        assert [rules.tier(path, asked.label) for asked in Tier] == [max(own, asked) for asked in Tier]


def test_obsidians_excluded_files(make_vault):
    root = make_vault({".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Drafts/", r"/\.tmp\.md$/"]})})
    rules = policy(root, policy="open")
    assert [rules.tier(path).label for path in ("drafts/a.md", "x/a.TMP.md", "x/Drafts/a.md")] == [
        "excluded",
        "excluded",
        "tier1",
    ]


@pytest.mark.parametrize("text", ["{", "[]", '{"userIgnoreFilters": "a"}', '{"userIgnoreFilters": ["/(/"]}'])
def test_bad_excluded_files(make_vault, text):
    with pytest.raises(ConfigError, match=r"app\.json"):
        policy(make_vault({".obsidian/app.json": text}))
