"""Where the sidecar is, who may read it, and how long it stays."""

import os
import time

import pytest

from tests.index.sidecar import OPEN, found, holds, indexes, notes, stored
from vaultkit import Vault
from vaultkit.errors import ConfigError
from vaultkit.index import shelf, store
from vaultkit.index.userkey import secret_path


@pytest.fixture
def root(make_vault):
    return make_vault({"vaultkit.toml": OPEN, **notes(3), "Diary/day.md": "A quokka."})


def age(index, days):
    os.utime(index / "manifest.json", (time.time() - days * 86_400,) * 2)


def test_the_sidecar_is_marked_and_private(root):
    mask = os.umask(0)
    try:
        Vault(root).index()
    finally:
        os.umask(mask)
    sidecar = root / ".vaultkit"
    assert (sidecar / ".gitignore").read_text() == "*\n"
    assert (sidecar / "CACHEDIR.TAG").read_text().startswith("Signature: 8a477f597d28d172789f06886806bc55")
    for path in (sidecar, *sidecar.rglob("*"), secret_path("sidecar.key")):
        assert path.stat().st_mode & 0o077 == 0, path


def test_a_chosen_folder_keeps_its_own_files_and_serves_several_vaults(root, make_vault, tmp_path):
    chosen, other = make_vault({"mine.txt": "mine"}, "chosen"), make_vault({"a.md": "An otter."}, "other")
    mode = chosen.stat().st_mode
    assert [Vault(each, sidecar=chosen).index()["parsed"] for each in (root, other, root, other)] == [
        4,
        1,
        0,
        0,
    ]
    assert [path.name for path in chosen.iterdir() if path.is_file()] == ["mine.txt"]
    assert chosen.stat().st_mode == mode
    assert not (root / ".vaultkit").exists()


def test_a_sidecar_among_the_notes_is_refused(root):
    with pytest.raises(ConfigError, match="among the vault's notes"):
        Vault(root, sidecar=root / "Notes/index")


def test_relative_options_outlive_a_change_of_folder(root, tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(OPEN)
    monkeypatch.chdir(tmp_path)
    vault = Vault("vault", policy="mine.toml", sidecar="side")
    monkeypatch.chdir(root)
    (root / "vaultkit.toml").write_text("")
    assert found(vault, "quokka") == ["Diary/day.md"]
    assert holds(tmp_path / "side", "quokka")


def test_a_prefix_given_by_flag_has_its_own_index(root):
    assert found(Vault(root, protected_prefixes=["Diary"]), "quokka") == []
    (narrow,) = indexes(root)
    assert found(Vault(root), "quokka") == ["Diary/day.md"]
    assert Vault(root, protected_prefixes=["diary/"]).index()["parsed"] == 0
    assert (len(indexes(root)), holds(narrow, "quokka")) == (2, False)


def test_an_index_unused_for_30_days_is_removed(root):
    Vault(root, protected_prefixes=["Diary"]).index()
    (other,) = indexes(root)
    age(other, 29)
    Vault(root).index()
    assert other.exists()
    age(other, 31)
    Vault(root).index()
    assert len(indexes(root)) == 1
    assert not other.exists()


def test_reading_an_index_counts_as_use(root):
    Vault(root).index()
    (first,) = indexes(root)
    age(first, 31)
    assert Vault(root).index()["parsed"] == 0
    Vault(root, protected_prefixes=["Diary"]).index()
    assert first.exists()


def test_two_versions_do_not_rebuild_each_others_work(root, monkeypatch, caplog):
    with monkeypatch.context() as older:
        for module in (shelf, store):
            older.setattr(module, "FORMAT", store.FORMAT - 1)
        Vault(root).index()
    before = stored(root)
    assert Vault(root).index()["parsed"] == 4
    assert "another version of vaultkit wrote it" in caplog.text
    assert before.items() < stored(root).items()


def test_without_a_place_for_the_key_the_index_stays_in_memory(root, caplog):
    secret_path("").parent.mkdir(parents=True)
    secret_path("").write_text("in the way")
    vault = Vault(root)
    assert found(vault, "quokka") == ["Diary/day.md"]
    assert vault.index()["parsed"] == 0
    assert "kept in memory only" in caplog.text
    assert not (root / ".vaultkit").exists()
