import json
import shutil
from pathlib import Path

import pytest
from jsonschema import validate

from tests.command_line import cli, on_terminal

MODEL_SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/model.schema.json").read_text())


@pytest.fixture
def offline(home, monkeypatch):
    """No model, and no way to get one."""
    monkeypatch.delenv("VAULTKIT_MODEL")
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_counts(make_vault):
    root = make_vault({"wiki/a.md": "one", "wiki/b.md": "two"})
    runs = [
        cli("index", "--vault", root, "--json", *flags).json
        for flags in ([], [], ["--verify"], ["--rebuild"])
    ]
    assert [run["parsed"] for run in runs] == [2, 0, 0, 2]
    (root / "wiki/b.md").unlink()
    said = "1 note and 1 passage indexed (0 parsed, 1 removed). Search is by keyword only.\n"
    assert cli("index", "--vault", root) == (0, said, "")


def test_a_repeated_warning_is_spelt_out_once(make_vault):
    vault = make_vault({f"wiki/{name}.md": f"---\nby: @{name}\n---\n" for name in "ab"})
    first, second = cli("index", "--vault", vault).err.splitlines()[:2]
    assert "wiki/a.md: Line 2" in first
    assert second == "warning: wiki/b.md: As above."


def test_names_the_cures(make_vault, offline):
    result = cli("index", "--vault", make_vault({"a.md": "one"}))
    assert result.code == 0
    assert all(cure in result.err for cure in ("vaultkit model pull", "vaultkit init", "--policy open"))


@pytest.mark.parametrize("answer", ["y", "n"])
def test_offers_the_model_on_a_terminal(make_vault, offline, answer):
    code, shown = on_terminal("index", "--vault", make_vault({"wiki/a.md": "one"}), typed=f"{answer}\n")
    assert code == 0
    assert "Download the embedding model" in shown
    assert ("Cannot download" in shown) == (answer == "y")
    assert "1 note and 1 passage" in shown


def test_pull_takes_the_configured_model(make_vault, home, offline, model_folder):
    cached = home / "hub/models--team--model"
    shutil.copytree(model_folder, cached / "snapshots/abc")
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text("abc")
    root = make_vault({"vaultkit.toml": '[search]\nmodel = "team/model"'})
    code, shown = on_terminal("model", "pull", "--vault", root, "--json")
    assert (code, json.loads(shown)) == (0, {"name": "team/model", "folder": str(cached / "snapshots/abc")})
    validate(json.loads(shown), MODEL_SCHEMA)


def test_distill_keeps_other_files(make_vault):
    root = make_vault({"a.md": "mine"})
    result = cli("model", "distill", "--output", root)
    assert result.code == 1
    assert "new or empty folder" in result.err
    assert (root / "a.md").read_text() == "mine"
