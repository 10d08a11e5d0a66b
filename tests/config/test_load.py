import os
import re
from pathlib import Path

import pytest

from vaultkit import ConfigError
from vaultkit.config.discovery import find_vault
from vaultkit.config.files import CONFIG_KEYS
from vaultkit.config.load import is_current, load_settings
from vaultkit.config.settings import Options

BUDGETS = {
    "default_search_limit": (5, 1, 10),
    "max_search_results": (10, 1, 25),
    "search_excerpt_chars": (360, 1, 1_000),
    "max_section_chars": (6_000, 1, 16_000),
    "max_full_note_chars": (8_000, 1, 16_000),
    "max_payload_bytes": (65_536, 16_384, 131_072),
}


@pytest.fixture
def load(make_vault):
    def load(config="", environ=None, **options):
        return load_settings(Options(str(make_vault({"vaultkit.toml": config})), **options), environ or {})

    return load


def texts(rules):
    return [rule.text for rule in rules]


def test_finding_the_vault(make_vault, monkeypatch):
    flag, ours, theirs = (make_vault({}, name) for name in "abc")
    near = make_vault({".obsidian/app.json": "{}", "x/y/n.md": ""})
    monkeypatch.chdir(near / "x/y")
    environ = {"VAULTKIT_VAULT": str(ours), "KNOWLEDGE_VAULT_ROOT": str(theirs)}
    assert find_vault(str(flag), environ)[0] == flag
    assert find_vault(None, environ)[0] == ours
    assert find_vault(None, {**environ, "VAULTKIT_VAULT": ""})[0] == theirs
    assert find_vault(None, {})[0] == near
    (near / "x/vaultkit.toml").touch()
    assert find_vault(None, {})[0] == near / "x"


def test_home_is_never_found(home, monkeypatch):
    (home / ".obsidian").mkdir()
    monkeypatch.chdir(home)
    with pytest.raises(ConfigError, match="--vault"):
        find_vault(None, {})


def test_strongest_source_of_a_list_wins(load):
    config = 'policy = "open"\n[authority]\ntier1 = ["file/**"]'
    environ = {
        "VAULTKIT_AUTHORITY_TIER1_PATTERNS": '["a,b/**"]',
        "KNOWLEDGE_VAULT_AUTHORITY_TIER1_PATTERNS": "c/**, d/**",
        "VAULTKIT_POLICY": "para",
    }
    assert texts(load(config, environ, policy="open").authority["tier1"]) == ["**"]
    for name, first in zip(list(environ), ["a,b/**", "c/**", "Projects/**"], strict=True):
        rule = load(config, environ).authority["tier1"][0]
        assert rule.text == first
        assert name in rule.origin
        del environ[name]
    assert texts(load(config).authority["tier1"]) == ["file/**"]
    assert texts(load(config).authority["tier2"]) == ["**/Archive/**"]
    assert (load().authority["tier1"][0].text, load().policy_chosen) == ("wiki/**", False)


def test_policy_file_sets_all_four_and_prefixes_are_united(load, tmp_path):
    (tmp_path / "p.toml").write_text('protected = ["e"]\n[authority]\ntier1 = ["x/**"]')
    environ = {"VAULTKIT_PROTECTED_PREFIXES": "b", "KNOWLEDGE_VAULT_PROTECTED_PREFIXES": '["c/"]'}
    settings = load(
        'protected = ["d"]\npolicy = "open"', environ, protected=("./a",), policy=str(tmp_path / "p.toml")
    )
    assert sorted(texts(settings.protected)) == list("abcde")
    assert [text for rules in settings.authority.values() for text in texts(rules)] == ["x/**"]


@pytest.mark.parametrize("key", BUDGETS)
def test_budgets(load, key):
    default, low, high = BUDGETS[key]
    config, ours, theirs = (
        f"[budgets]\n{key} = {low}",
        f"VAULTKIT_{key.upper()}",
        f"KNOWLEDGE_VAULT_{key.upper()}",
    )
    assert getattr(load().budgets, key) == default
    assert getattr(load(config).budgets, key) == low
    assert getattr(load(config, {theirs: str(high)}).budgets, key) == high
    assert getattr(load(config, {theirs: str(high), ours: str(low + 1)}).budgets, key) == low + 1
    for bad in (low - 1, high + 1, "many", 1.5):
        with pytest.raises(ConfigError, match=ours):
            load("", {ours: str(bad)})


def test_model_sidecar_and_repo(load, tmp_path):
    config = '[search]\nmodel = "a/b"'
    assert load(config).search.model == "a/b"
    assert load(config, {"VAULTKIT_MODEL": str(tmp_path)}).search.model == str(tmp_path)
    settings = load(
        "", {"VAULTKIT_SIDECAR": "x", "VAULTKIT_REPO": str(tmp_path)}, sidecar=str(tmp_path / "y")
    )
    assert (settings.sidecar, settings.repo) == (tmp_path / "y", tmp_path)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("protcted = []", 'unknown key "protcted". Did you mean "protected"?'),
        ('protected = "a"', 'such as ["a"]'),
        ('protected = ["../a"]', "not a path inside"),
        ('protected = ["a/**"]', "literal path"),
        ('[authority]\nprotected = ["a"]', "above the first [section]"),
        ('tier1 = ["a"]', "under [authority]"),
        ('[authority]\nexcluded = ["a/"]', "can match nothing"),
        ('policy = "../p.toml"', "unknown value"),
        ('sidecar = "x"', "unknown key"),
        ('[search]\nmodel = "/models/x"', "hub name"),
        ('[search]\nlanguages = ["englsh"]', '"english"'),
        ("[search]\nsemantic_weight = nan", "from 0 to 1"),
        ("[budgets]\nmax_search_results = true", "whole number"),
        ('[audit]\npage_schemas = { a = "../s.json" }', "not a path inside"),
        ('policy =\u00a0"open"', "no-break spaces"),
        ('```toml\npolicy = "open"\n```', "remove the ``` lines"),
        ("policy = “open”", "straight quotes"),
        ('protected = ["é"]'.encode("cp1252"), "line 1: the text is not UTF-8"),
    ],
)
def test_bad_settings(load, config, words):
    with pytest.raises(ConfigError, match=f"vaultkit.toml.*{re.escape(words)}"):
        load(config)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_as_editors_save_it(load, encoding, ending):
    assert texts(load(f'# x{ending}protected = ["Prive\u0301"]{ending}'.encode(encoding)).protected) == [
        "Privé"
    ]


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("other", path)])
def test_unreadable_file_is_an_error(make_vault, make):
    root = make_vault({})
    make(root / "vaultkit.toml")
    with pytest.raises(ConfigError, match=r"vaultkit\.toml"):
        load_settings(Options(str(root)), {})


def test_required_and_current(make_vault):
    root = make_vault({})
    with pytest.raises(ConfigError, match="is missing"):
        load_settings(Options(str(root), require_config=True), {})
    settings = load_settings(Options(str(root)), {})
    assert is_current(settings)
    (root / "vaultkit.toml").touch()
    assert not is_current(settings)


def test_root_inside_a_protected_folder(make_vault):
    root = make_vault({"vaultkit.toml": 'protected = ["private"]', "Private/x/a.md": "", "public/a.md": ""})
    with pytest.raises(ConfigError, match="is protected by"):
        load_settings(Options(str(root / "Private/x")), {})
    assert load_settings(Options(str(root / "public")), {}).root == root / "public"


def test_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text("utf-8")
    keys = [
        key for name, inner in CONFIG_KEYS.items() for key in (inner if isinstance(inner, dict) else [name])
    ]
    assert not [key for key in keys if f"`{key}`" not in manual]
