"""Protected text leaves the sidecar's bytes, in every index of the user's."""

import pytest

from tests.index.sidecar import OPEN, eventually, found, holds, indexes, notes, stored
from tests.promises.vaults import MARK
from vaultkit import Vault
from vaultkit.index.store import Store
from vaultkit.index.userkey import user_key

SECRET = "Diary/Wombatday.md"
TEXT = "---\nmood: Quixotry\n---\n# Xylograph\n\nWe fled to Zánzibar with [[Oddfellow]]. #marzipan\n"
TRACES = ("Wombatday", "Quixotry", "Xylograph", "Zánzibar", "Oddfellow", "marzipan")


def by_prefix(root):
    (root / "vaultkit.toml").write_text(f'{OPEN}protected = ["Private", "diary"]')


def by_property(root):
    (root / SECRET).write_text(MARK + TEXT, encoding="utf-8")


def by_moving(root):
    (root / SECRET).rename(root / "Private/Wombatday.md")


def by_moving_its_folder(root):
    (root / "Diary").rename(root / "Private/Diary")


def by_deleting(root):
    (root / SECRET).unlink()


WAYS = pytest.mark.parametrize(
    "protect", [by_prefix, by_property, by_moving, by_moving_its_folder, by_deleting]
)


@pytest.fixture
def root(make_vault):
    settings = f'{OPEN}protected = ["Private"]'
    return make_vault({"vaultkit.toml": settings, "Private/a.md": "", SECRET: TEXT, **notes(12)})


def traces(sidecar):
    return [word for word in TRACES if holds(sidecar, word)]


@WAYS
@pytest.mark.parametrize("command", [Vault.index, Vault.inventory])
def test_every_version_is_purged_from_every_index(root, tmp_path, protect, command):
    for _ in range(2):
        for prefixes in ([], ["Other"]):
            Vault(root, protected_prefixes=prefixes).index()
        (root / SECRET).write_text(TEXT + "More.", encoding="utf-8")
    assert [traces(index) for index in indexes(root)] == [list(TRACES)] * 2
    protect(root)
    command(Vault(root))
    assert traces(root / ".vaultkit") == []
    assert Vault(root, protected_prefixes=["Other"]).index()["notes"] == 12


@WAYS
def test_a_server_purges_without_being_called(root, protect):
    Vault(root, protected_prefixes=["Other"]).index()
    with Vault(root, watch=True) as vault:
        assert found(vault, "zanzibar") == [SECRET]
        protect(root)
        eventually(lambda: not traces(root / ".vaultkit"))
        assert (found(vault, "zanzibar"), found(vault, "word3x")) == ([], ["Notes/note 3.md"])


def test_a_note_is_purged_under_its_former_name(root):
    vault = Vault(root)
    vault.index()
    (root / SECRET).rename(root / "Renamed.md")
    (root / SECRET).write_text("Another note takes its place.")
    vault.index()
    (root / "Renamed.md").write_text(MARK)
    vault.index()
    assert traces(root / ".vaultkit") == ["Wombatday"]


def test_an_index_left_in_the_vault_is_purged_after_the_sidecar_has_moved(root, tmp_path):
    Vault(root).index()
    by_prefix(root)
    Vault(root, sidecar=tmp_path / "elsewhere").index()
    assert traces(root / ".vaultkit") == []


@pytest.mark.parametrize("prefixes", [[], ["Other"]])
def test_what_a_crash_left_behind_is_removed(root, prefixes):
    Vault(root, protected_prefixes=prefixes).index()
    (index,) = indexes(root)
    Vault(root).index()
    (index / "0123.tmp").write_text("platypus")
    Vault(root).index()
    assert not holds(index, "platypus")


def test_a_busy_index_is_not_waited_for_but_purged_later(root):
    Vault(root, protected_prefixes=["Other"]).index()
    (other,) = indexes(root)
    by_property(root)
    vault = Vault(root)
    with Store(other, root, user_key()).lock("write"):
        assert found(vault, "zanzibar") == []
        assert traces(other)
    vault.index()
    assert traces(other) == []


def test_a_prefix_added_during_a_build_is_honoured_by_that_call(root):
    assert found(Vault(root, progress=lambda *_: by_prefix(root)), "zanzibar") == []
    assert traces(root / ".vaultkit") == []


def test_edits_renames_and_flags_leave_other_indexes_alone(root):
    Vault(root).index()
    before = stored(root)
    (root / "Notes/note 1.md").write_text("Edited.")
    (root / "Notes/note 2.md").rename(root / "Renamed.md")
    Vault(root, protected_prefixes=["Diary"]).index()
    assert before.items() < stored(root).items()


def test_protecting_the_last_note_leaves_an_empty_index(make_vault):
    root = make_vault({"vaultkit.toml": OPEN, SECRET: TEXT})
    Vault(root).index()
    by_property(root)
    assert (found(Vault(root), "zanzibar"), Vault(root).list_notes()["total"]) == ([], 0)
    assert traces(root / ".vaultkit") == []
