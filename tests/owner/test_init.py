import os
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.command_line import cli, on_terminal
from vaultkit import ConfigError, Vault
from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options
from vaultkit.index.setup import Setup
from vaultkit.owner.init import initialise
from vaultkit.owner.proposal import propose
from vaultkit.policy.tiers import Tier

TIERS = {
    "Home.md": "tier1",
    "Passwords.md": "protected",
    "Notes/a.md": "tier1",
    "Notes/Personal finance/a.md": "tier1",
    "Notes/x/Templates/a.md": "excluded",
    "Notes/raw/a.md": "source",
    "Notes/raw/Archive/a.md": "source",
    "Notes/Archive/a.md": "tier2",
    "Notes/Diary/a.md": "protected",
    "04 - Archive/a.md": "tier2",
    "Inbox/a.md": "excluded",
    "🔒 My Journal/2025/a.md": "protected",
    "Clippings/a.md": "source",
    "Attachments/a.png": "excluded",
}


def setup_of(root):
    return Setup(load_settings(Options(str(root)), {}))


def tiers(root, paths):
    policy = setup_of(root).policy
    return {path: policy.tier(path).label for path in paths}


def test_proposal(make_vault):
    root = make_vault(dict.fromkeys(TIERS, "text"))
    result = cli("init", root, "--yes")
    assert result.code == 0
    assert "Excluded is not private" in result.out
    assert tiers(root, TIERS) == TIERS
    assert set(tiers(root, ["Later/a.md", "Later/Archive/a.md", "Later/raw/a.md"]).values()) == {"excluded"}
    assert len(tomllib.loads((root / "vaultkit.toml").read_text("utf-8"))["authority"]) == 4
    assert not (root / ".vaultkit").exists()


def test_opens_no_note_and_no_private_folder(make_vault, monkeypatch):
    root = make_vault(dict.fromkeys(TIERS, "text"))
    opened, real = [], os.open
    monkeypatch.setattr(os, "open", lambda path, *a, **k: opened.append(str(path)) or real(path, *a, **k))
    assert Vault(root).init() == root / "vaultkit.toml"
    assert "Notes" in opened
    assert not [path for path in opened if path.endswith((".md", "Diary", "Journal"))]


PARTS = [
    "Private",
    "raw",
    "Archive",
    "Templates",
    "a",
    "A",
    " ",
    "*",
    "\\",
    '"',
    "[x]",
    "é",
    "e\u0301",
    "~",
    "C:",
    "{}",
    "#",
]
NAMES = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("".join)


@given(st.lists(st.lists(NAMES, min_size=1, max_size=4).map("/".join), max_size=8))
def test_file_gives_the_tiers_shown(paths):
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, f"{path}.md").touch()
        before = setup_of(folder)
        rows = propose(before)
        initialise(before, rows)
        after = setup_of(folder)
        listing = after.gate.scan()
        del listing.files["vaultkit.toml"]
        shown = Counter()
        for row in rows:
            shown[row.tier] += row.notes or 0
        assert (
            Counter(after.policy.tier(file.path) for file in [*listing.files.values(), *listing.twins])
            == +shown
        )
        assert not after.gate.unmatched_prefixes(listing, [rule.text for rule in after.settings.protected])


def test_star_in_a_name_is_literal(make_vault):
    root = make_vault({"a*/n.md": "", "tab\there/n.md": ""})
    Vault(root).init()
    expected = {"a*/n.md": "tier1", "ab/n.md": "excluded", "tab\there/n.md": "tier1"}
    assert tiers(root, expected) == expected


def test_name_that_cannot_be_protected_writes_nothing(make_vault):
    root = make_vault({"Private\tthings/n.md": ""})
    with pytest.raises(ConfigError, match="rename"):
        Vault(root).init()
    assert not (root / "vaultkit.toml").exists()


def test_many_root_notes_share_a_pattern(make_vault):
    root = make_vault({f"{name}.md": "" for name in [*range(6_000), "Diary"]})
    entries = cli("init", root, "--yes", "--json").json["entries"]
    assert [(each["pattern"], each["tier"], each["notes"]) for each in entries] == [
        ("*.md", "tier1", 6_000),
        ("Diary.md", "protected", None),
    ]


def test_keeps_other_sources(make_vault):
    root = make_vault(
        {"HR/a.md": "", "Drafts/a.md": "", ".obsidian/app.json": '{"userIgnoreFilters": ["Drafts/"]}'}
    )
    entries = cli("init", root, "-y", "--json", "--protected-prefix", "HR").json["entries"]
    assert [(each["pattern"], each["tier"]) for each in entries] == [
        ("Drafts/**", "excluded"),
        ("HR", "protected"),
    ]
    assert setup_of(root).policy.tier("HR/a.md") is Tier.PROTECTED


def test_adjusting(make_vault):
    root = make_vault({"A/a.md": "", "B/a.md": "", "Journal/a.md": "", "Journal/raw/a.md": ""})
    result = cli("init", root, stdin="9 tier1\nwhat\n1, 2 tier2\n3 tier1\n4 protected\n2 protected\ny\n")
    assert result.err.count("from 1 to 3") == 2
    assert "A pattern cannot be protected" in result.err
    expected = {
        "A/a.md": "tier2",
        "B/a.md": "protected",
        "Journal/a.md": "tier1",
        "Journal/raw/a.md": "source",
    }
    assert tiers(root, expected) == expected


@pytest.mark.parametrize("typed", ["", "n\n"])
def test_writes_nothing_without_consent(make_vault, typed):
    root = make_vault({"a.md": ""})
    assert cli("init", root, stdin=typed).code == 1
    assert os.listdir(root) == ["a.md"]


@pytest.mark.parametrize("text", ["# mine", "not toml"])
def test_never_overwrites(make_vault, text):
    root = make_vault({"vaultkit.toml": text})
    result = cli("init", root, "--yes")
    assert (result.code, (root / "vaultkit.toml").read_text()) == (1, text)
    assert "never overwrites" in result.err


def test_current_folder_but_never_home(make_vault, home, monkeypatch):
    for folder, code in ((home, 1), (make_vault({"a.md": ""}), 0)):
        monkeypatch.chdir(folder)
        assert cli("init", "--yes").code == code
        assert (folder / "vaultkit.toml").exists() == (code == 0)


def test_on_a_terminal(make_vault, home, monkeypatch):
    monkeypatch.delenv("VAULTKIT_MODEL")
    monkeypatch.setenv("HF_HUB_CACHE", str(home))
    root = make_vault({"a.md": ""})
    code, shown = on_terminal("init", root, typed="\nn\n")
    assert (code, tiers(root, ["a.md"])) == (0, {"a.md": "tier1"})
    assert "Download the embedding model" in shown
