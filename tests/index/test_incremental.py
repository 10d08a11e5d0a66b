"""An update does only the work that the change calls for."""

import os

import pytest

from tests.index.sidecar import OPEN, found, indexes, notes, stored
from vaultkit import Vault
from vaultkit.index import jobs, plan, reading
from vaultkit.policy.gate import Gate
from vaultkit.vault import keeper_of


@pytest.fixture
def root(make_vault):
    root = make_vault({"vaultkit.toml": OPEN, **notes(12)})
    assert Vault(root).index() == {"notes": 12, "parsed": 12, "removed": 0, "passages": 12, "mode": "keyword"}
    return root


@pytest.fixture
def reads(monkeypatch):
    paths, read = [], Gate.read
    monkeypatch.setattr(
        Gate, "read", lambda gate, file, most: paths.append(file.path) or read(gate, file, most)
    )
    return paths


def counts(root, **arguments):
    answer = Vault(root).index(**arguments)
    return answer["notes"], answer["parsed"], answer["removed"]


def test_no_change_reads_and_writes_nothing(root, reads):
    before = stored(root)
    assert counts(root) == (12, 0, 0)
    assert (reads, stored(root)) == ([], before)


def test_a_touch_reads_one_note_once_and_parses_nothing(root, reads):
    os.utime(root / "Notes/note 3.md", (1e9, 1e9))
    assert counts(root) == counts(root) == (12, 0, 0)
    assert reads == ["Notes/note 3.md"]


def test_an_edit_parses_one_note(root):
    (root / "Notes/note 3.md").write_text("A lighthouse.")
    assert counts(root) == (12, 1, 0)
    assert (found(Vault(root), "lighthouse"), found(Vault(root), "word3x")) == (["Notes/note 3.md"], [])


def test_a_rename_parses_nothing_but_the_new_name_is_searchable(root):
    (root / "Notes/note 3.md").rename(root / "Lighthouse.md")
    assert counts(root) == (12, 0, 1)
    assert found(Vault(root), "lighthouse") == found(Vault(root), "word3x") == ["Lighthouse.md"]
    (root / "Notes").rename(root / "Moved")
    assert counts(root) == (12, 0, 11)


def test_a_deletion_parses_nothing(root):
    (root / "Notes/note 3.md").unlink()
    assert counts(root) == (11, 0, 1)


def test_an_edit_that_keeps_size_and_mtime_is_seen(root):
    note = root / "Notes/note 3.md"
    before = note.stat()
    while note.stat().st_ctime_ns == before.st_ctime_ns:
        note.write_text(note.read_text().replace("word3x", "wordzx"))
        os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found(Vault(root), "wordzx") == ["Notes/note 3.md"]


@pytest.fixture
def frozen_stamps(monkeypatch):
    """A file system whose clock has not ticked."""
    monkeypatch.setattr("vaultkit.policy.gate._stamp", lambda status: (status.st_size, 1, 1, status.st_ino))


def test_a_fresh_stamp_is_not_trusted(root, frozen_stamps, monkeypatch):
    monkeypatch.setattr(reading, "_SETTLING_NS", 2**63)
    counts(root)
    note = root / "Notes/note 3.md"
    note.write_text(note.read_text().replace("word3x", "wordzx"))
    assert counts(root) == (12, 1, 0)


def test_verify_finds_what_stamps_hide_and_stale_text_is_never_served(root, frozen_stamps):
    counts(root)
    for number in (3, 4):
        note = root / f"Notes/note {number}.md"
        note.write_text(note.read_text().replace(f"word{number}x", "wordzx"))
    assert counts(root) == (12, 0, 0)
    assert found(Vault(root), "word4x") == []
    assert counts(root, verify=True) == (12, 1, 0)


def test_rebuild_parses_everything(root):
    assert counts(root, rebuild=True) == (12, 12, 0)


def test_a_change_of_tiers_rebuilds_nothing(root):
    before = stored(root)
    (root / "vaultkit.toml").write_text('[authority]\ntier2 = ["Notes/**"]')
    assert found(Vault(root), "word3x") == []
    assert found(Vault(root), "word3x", scope="tier2") == ["Notes/note 3.md"]
    assert found(Vault(root, policy="open"), "word3x") == ["Notes/note 3.md"]
    assert stored(root) == before


def test_the_audit_needs_only_the_catalogue(make_vault, with_model):
    root = make_vault({"vaultkit.toml": OPEN, **notes(5)})
    assert Vault(root).audit()["summary"]["notes"] == 5
    assert {file.suffix for file in stored(root)} == {".json", ".catalogue", ".rows"}
    assert counts(root) == (5, 0, 0)
    assert {".whoosh", ".vectors"} < {file.suffix for file in stored(root)}


def test_models_share_an_index(root, model_folder):
    before = {file: stamp for file, stamp in stored(root).items() if file.suffix != ".json"}
    hybrid, keyword = Vault(root, model=model_folder), Vault(root)
    assert (hybrid.index()["parsed"], hybrid.index()["mode"]) == (0, "hybrid")
    assert before.items() < stored(root).items()
    (root / "New.md").write_text("A puppy barks at the postman.")
    assert (keyword.index()["parsed"], hybrid.index()["parsed"]) == (1, 0)
    assert hybrid.search_knowledge("dog", mode="semantic")["results"][0]["path"] == "New.md"
    settled = stored(root)
    keyword.index(), hybrid.index()
    assert (stored(root), len(indexes(root))) == (settled, 1)


def test_a_note_that_changes_while_its_postings_are_added_is_indexed_anew(make_vault):
    root = make_vault({"vaultkit.toml": OPEN, **notes(5)})
    Vault(root).inventory()

    def edit(done, total):
        if (done, total) == (1, 5):
            (root / "Notes/note 4.md").write_text("A lighthouse.")

    assert Vault(root, progress=edit).index()["parsed"] == 1
    assert (found(Vault(root), "lighthouse"), found(Vault(root), "word4x")) == (["Notes/note 4.md"], [])


def test_many_edits_leave_few_segments(root):
    vault = Vault(root)
    for number in range(30):
        (root / f"New {number}.md").write_text(f"Entry {number}.")
        assert vault.index()["parsed"] == 1
        assert len(keeper_of(vault).catalogue().segments) <= 7
    assert len(stored(root)) == 1 + 3 * len(keeper_of(vault).catalogue().segments)


@pytest.mark.parametrize("cores", [1, 2, 7, 8])
def test_a_build_on_any_number_of_cores_needs_no_merge(root, monkeypatch, cores):
    """Otherwise a server would merge the same notes for ever."""
    monkeypatch.setattr(jobs, "cores", lambda: cores)
    snapshot = keeper_of(Vault(root)).catalogue()
    segment, file = snapshot.segments[0], snapshot.file(0)
    for count in (700, 2_100, 6_500, 17_000, 65_001):
        snapshot.listing.files = dict.fromkeys(map(str, range(count)), file)
        work = jobs.new_segments(dict.fromkeys(snapshot.listing.files), snapshot.listing, [], [])
        built = [
            segment.having("catalogue", str(at), None).having("rows", "", segment.rows[[0] * len(job.items)])
            for at, job in enumerate(work)
        ]
        assert plan.fragmented(built) == set()
