import shutil
from pathlib import Path

import pytest

from tests.command_line import cli
from vaultkit import Vault
from vaultkit.owner.cloud import sync_service


def report(root, *flags):
    return cli("doctor", "--vault", root, "--json", *flags).json


def codes(root, *flags):
    return [problem["code"] for problem in report(root, *flags)["problems"]]


def test_builds_nothing(make_vault, home, monkeypatch):
    monkeypatch.setenv("VAULTKIT_MAX_SECTION_CHARS", "99")
    root = make_vault({"wiki/a.md": "", "wiki/b.md": "---\nvaultkit: tier2\n---\n"})
    before = {*root.rglob("*"), *home.rglob("*")}
    found = report(root)
    assert (found["ok"], found["vault"]["foundBy"], found["index"]["state"]) == (True, "--vault", "missing")
    assert found["notes"] == {"tier1": 1, "tier2": 1, "source": 0, "excluded": 0, "protected": 0}
    setting = {"name": "budgets.max_section_chars", "value": 99, "origin": "VAULTKIT_MAX_SECTION_CHARS"}
    assert setting in found["settings"]
    assert "No problems found." in cli("doctor", "--vault", root).out
    assert {*root.rglob("*"), *home.rglob("*")} == before


def test_states_of_the_index(make_vault, with_model):
    root = make_vault({"wiki/a.md": "one", "wiki/b.md": "two"})
    for change in (lambda: (root / "wiki/a.md").write_text("three"), (root / "wiki/b.md").unlink):
        Vault(root).index()
        assert report(root)["index"]["state"] == "current"
        change()
        assert report(root)["index"]["state"] == "behind"
    next(root.rglob("manifest.json")).write_text("{")
    assert codes(root) == ["damaged-index"]
    assert report(root)["model"]["mode"] == "hybrid"


@pytest.mark.parametrize(
    ("config", "code", "words"),
    [
        ('protcted = ["a"]', "invalid-settings", 'Did you mean "protected"?'),
        ('protected = ["gone"]', "unmatched-prefix", "matches nothing"),
        ("[authority]\ntier1 = []", "nothing-searchable", "vaultkit policy"),
        ('[search]\nrerank = "no/such"', "no-reranker", "vaultkit model pull no/such"),
    ],
)
def test_errors(make_vault, config, code, words):
    root = make_vault({"wiki/a.md": "", "vaultkit.toml": config})
    result = cli("doctor", "--vault", root)
    assert (result.code, codes(root)) == (3, [code])
    assert words in result.out
    assert str(root) in result.out


def test_other_errors(make_vault, tmp_path):
    root = make_vault({"a.md": ""})
    (tmp_path / "file").touch()
    assert codes(root / "nothing") == ["no-vault"]
    assert codes(root) == ["no-policy"]
    assert codes(root, "--policy", "open", "--repo", tmp_path / "nothing") == ["no-repo"]
    assert codes(root, "--policy", "open", "--sidecar", tmp_path / "file") == ["unwritable-sidecar"]


def test_damaged_model(make_vault, model_folder, tmp_path, monkeypatch):
    copy = shutil.copytree(model_folder, tmp_path / "model")
    (copy / "model.safetensors").write_bytes(b"broken")
    monkeypatch.setenv("VAULTKIT_MODEL", str(copy))
    found = report(make_vault({"wiki/a.md": ""}))
    assert (found["ok"], found["model"]["mode"]) == (False, "keyword")


def test_recommends_a_sidecar_outside_a_synced_folder(make_vault, tmp_path):
    root = make_vault({"wiki/a.md": ""}, name="Dropbox")
    result = cli("doctor", "--vault", root)
    assert result.code == 0
    assert "--sidecar" in result.out
    assert codes(root, "--sidecar", tmp_path / "index") == []


@pytest.mark.parametrize(
    ("path", "service"),
    [
        ("Library/Mobile Documents/iCloud~md~obsidian/Documents/Notes", "iCloud"),
        ("Library/CloudStorage/OneDrive-Personal/Notes", "OneDrive"),
        ("OneDrive - Company/Notes", "OneDrive"),
        ("Dropbox (Team)/Notes", "Dropbox"),
        ("Documents/Notes on Dropbox", None),
    ],
)
def test_sync_services(path, service):
    assert sync_service(Path(path)) == service
