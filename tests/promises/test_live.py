"""A watched vault: edits show, stale text never does, and a policy applies to the next call."""

import shutil
import threading

import pytest
import watchfiles

from tests.index.sidecar import OPEN, eventually, found, holds, indexes, notes, stored
from tests.mcp_client import serve
from tests.promises.calls import answers
from tests.promises.vaults import MARK
from vaultkit import Vault
from vaultkit.errors import ConfigError, NotFoundError, NotReadyError
from vaultkit.index import jobs, live, reading, update, watch
from vaultkit.index.store import Store
from vaultkit.index.userkey import user_key
from vaultkit.vault import keeper_of


@pytest.fixture
def root(make_vault, monkeypatch):
    # So that only the watcher can explain what is noticed.
    monkeypatch.setattr(live, "_SAFETY_POLL_SECONDS", 3_600)
    monkeypatch.setattr(live, "_TIDY_PAUSE_SECONDS", 0.02)
    return make_vault({"vaultkit.toml": OPEN, "Diary/day.md": "A quokka. [[note 1]]", **notes(10)})


@pytest.fixture
def vault(root):
    with Vault(root, watch=True) as vault:
        assert found(vault, "quokka") == ["Diary/day.md"]
        yield vault


@pytest.fixture
def held(monkeypatch):
    """Builds stop half way through their notes until `release` is set."""
    build, reached, release = jobs.build, threading.Event(), threading.Event()

    def slow(gate, embedder, job, advance):
        steps = iter(range(len(job.items)))

        def step():
            if next(steps) == len(job.items) // 2:
                reached.set()
                assert release.wait(60)
            advance()

        return build(gate, embedder, job, step)

    monkeypatch.setattr(jobs, "build", slow)
    yield reached, release
    release.set()


def shows(vault, word, *paths):
    eventually(lambda: found(vault, word) == list(paths))


def unlisted(vault, path):
    """Waits without a call, which would find the note stale and so ask for the refresh itself."""
    eventually(lambda: path not in keeper_of(vault).view(True, frozenset()).snapshot.numbers)


@pytest.mark.parametrize("how", ["by folder", "whole tree", "polling"])
def test_every_kind_of_change_shows(root, monkeypatch, caplog, how):
    def out_of_watches(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watch, "_WHOLE_TREE", how == "whole tree")
    if how == "polling":
        monkeypatch.setattr(watchfiles, "watch", out_of_watches)
        monkeypatch.setattr(live, "_POLL_SECONDS", 0.05)
    with Vault(root, watch=True) as vault:
        shows(vault, "quokka", "Diary/day.md")
        (root / "New.md").write_text("An otter.")
        shows(vault, "otter", "New.md")
        (root / "New.md").write_text("A badger.")
        shows(vault, "badger", "New.md")
        (root / ".New.md.tmp").write_text("A heron.")
        (root / ".New.md.tmp").replace(root / "New.md")
        shows(vault, "heron", "New.md")
        (root / "A/Cafe\u0301").mkdir(parents=True)
        (root / "New.md").rename(root / "A/Cafe\u0301/Puffin.md")
        shows(vault, "puffin", "A/Café/Puffin.md")
        (root / "A").rename(root / "Walrus")
        shows(vault, "walrus", "Walrus/Café/Puffin.md")
        (root / "Walrus/Cafe\u0301/Puffin.md").write_text("A gannet.")
        shows(vault, "gannet", "Walrus/Café/Puffin.md")
        (root / "Walrus/Cafe\u0301/Puffin.md").unlink()
        unlisted(vault, "Walrus/Café/Puffin.md")
    assert ("polled instead" in caplog.text) == (how == "polling")


def test_a_folder_that_is_deleted_and_made_again_is_still_watched(root, vault):
    for number in range(3):
        shutil.rmtree(root / "Diary")
        (root / "Diary").mkdir()
        for word in (f"otter{number}", f"heron{number}", f"badger{number}"):
            (root / f"Diary/{word}.md").write_text("")
            shows(vault, word, f"Diary/{word}.md")


def test_a_vault_that_goes_away_is_refused_until_it_is_back(root, vault):
    root.rename(root.with_name("away"))
    with pytest.raises(ConfigError):
        vault.list_notes()
    root.with_name("away").rename(root)
    for word in ("otter", "heron"):
        (root / f"{word}.md").write_text("")
        shows(vault, word, f"{word}.md")


@pytest.mark.parametrize("change", ["edit", "delete", "protect", "symlink", "folder symlink"])
@pytest.mark.parametrize(
    "call",
    [
        ("search_knowledge", {"query": "day"}),
        ("get_context", {"objective": "day"}),
        ("get_note_section", {"path": "Diary/day.md", "max_chars": 100}),
        ("get_note_metadata", {"path": "Diary/day.md"}),
        ("get_related_notes", {"path": "Notes/note 1.md"}),
        ("list_notes", {}),
        ("get_vault_overview", {}),
    ],
    ids=lambda call: call[0],
)
def test_stale_text_is_not_served_even_if_the_watcher_is_silent(root, make_vault, monkeypatch, change, call):
    monkeypatch.setattr(watch.Watcher, "follow", lambda *_: None)
    note, outside = root / "Diary/day.md", make_vault({"day.md": "# A quokka\n#quokka [[note 1]]"}, "outside")
    shutil.copy(outside / "day.md", note)
    with Vault(root, watch=True) as vault:
        assert "quokka" in answers(vault, [call])[0][2]
        if change in ("edit", "protect"):
            note.write_text("[[note 1]]" if change == "edit" else MARK + note.read_text())
        elif change == "folder symlink":
            shutil.rmtree(note.parent)
            note.parent.symlink_to(outside)
        else:
            note.unlink()
            if change == "symlink":
                note.symlink_to(outside / "day.md")
        assert "quokka" not in answers(vault, [call])[0][2]


def test_a_long_update_is_announced_and_serves_nothing_stale(root, vault, request, monkeypatch):
    reached, release = request.getfixturevalue("held")
    monkeypatch.setattr(live, "UPDATE_WAIT_SECONDS", 0.05)
    for number in range(6):
        (root / f"Notes/note {number}.md").write_text("An otter.")
    assert reached.wait(60)
    answer = vault.search_knowledge("harbour", limit=10)
    assert sorted(each["path"] for each in answer["results"]) == [f"Notes/note {n}.md" for n in range(6, 10)]
    assert "index-updating" in [warning["code"] for warning in answer["warnings"]]
    assert vault.get_note_section("Notes/note 0.md", max_chars=50)["content"] == "An otter."
    release.set()
    eventually(lambda: len(found(vault, "otter", limit=10)) == 6 and not vault.list_notes()["warnings"])


def test_a_call_during_the_first_build_says_how_far_it_is(root, held, monkeypatch):
    reached, release = held
    with Vault(root, watch=True) as vault:
        keeper_of(vault).start()
        assert reached.wait(60)
        with monkeypatch.context() as impatient, pytest.raises(NotReadyError, match=r"\(45% done\)"):
            impatient.setattr(live, "BUILD_WAIT_SECONDS", 0.05)
            vault.list_notes()
        threading.Timer(0.1, release.set).start()
        assert vault.list_notes()["total"] == 11


def test_closing_ends_a_build(root, held):
    reached, release = held
    vault = Vault(root, watch=True)
    keeper_of(vault).start()
    assert reached.wait(60)
    threading.Timer(0.1, release.set).start()
    vault.close()
    eventually(lambda: not [each for each in threading.enumerate() if each.name.startswith("vaultkit-")])
    assert vault.index()["notes"] == 11


def test_the_handshake_does_not_wait_for_the_index(root):
    Vault(root).index()
    (root / "New.md").write_text("An otter.")
    lock = Store(indexes(root)[0], root, user_key()).lock("write")
    lock.__enter__()
    with serve("--vault", root) as server:
        assert len(server.ask("list_tools").tools) == 7
        lock.__exit__(None, None, None)
        assert server.answer("search_knowledge", query="otter")["results"][0]["path"] == "New.md"


def test_edits_go_on_during_a_merge_and_do_not_undo_it(root, vault, monkeypatch):
    prepare, merges, release = update.prepare_merge, [], threading.Event()

    def slow(*arguments):
        merges.append(prepare(*arguments))
        assert release.wait(60)
        return merges[-1]

    monkeypatch.setattr(update, "prepare_merge", slow)
    (root / "Diary/day.md").unlink()
    eventually(lambda: merges)
    (root / "Notes/note 1.md").write_text("An otter.")
    (root / "Notes/note 2.md").write_text(MARK)
    shows(vault, "otter", "Notes/note 1.md")
    eventually(lambda: not holds(root / ".vaultkit", "word2x"))
    release.set()
    eventually(lambda: not holds(root / ".vaultkit", "quokka"))
    vault.close()
    assert not holds(root / ".vaultkit", "word2x")
    assert (found(vault, "word1x"), vault.list_notes()["total"], len(merges)) == ([], 9, 1)


def test_a_server_merges_small_segments_and_then_rests(root, monkeypatch):
    monkeypatch.setattr(reading, "_SETTLING_NS", 0)
    with Vault(root, watch=True) as vault:
        for number in range(9):
            (root / f"New {number}.md").write_text(f"otter{number}")
            shows(vault, f"otter{number}", f"New {number}.md")
        eventually(lambda: len(keeper_of(vault).view(True, frozenset()).snapshot.segments) <= 6)
    before = stored(root)
    assert (Vault(root).index()["notes"], stored(root)) == (20, before)


def test_a_server_outlives_its_sidecar(root, vault, caplog):
    shutil.rmtree(root / ".vaultkit")
    (root / "New.md").write_text("An otter.")
    shows(vault, "otter", "New.md")
    assert "its manifest is missing" in caplog.text
    assert Vault(root).index()["parsed"] == 0


def test_a_policy_applies_to_the_next_call(root, vault):
    (root / "vaultkit.toml").write_text(f'{OPEN}[authority]\ntier2 = ["Diary/**"]')
    assert (found(vault, "quokka"), found(vault, "quokka", scope="tier2")) == ([], ["Diary/day.md"])
    (root / ".obsidian").mkdir()
    (root / ".obsidian/app.json").write_text('{"userIgnoreFilters": ["Notes/"]}')
    assert found(vault, "word1x") == []
    (root / "vaultkit.toml").write_text(f'{OPEN}protected = ["Diary"]')
    with pytest.raises(NotFoundError):
        vault.get_note_metadata("Diary/day.md")
    assert not holds(root / ".vaultkit", "quokka")


@pytest.mark.parametrize(
    ("text", "cause"), [("policy = ", "not valid TOML"), ("protcted = []", "protcted"), (None, "missing")]
)
def test_calls_are_refused_while_the_policy_is_invalid_or_gone(root, vault, text, cause):
    settings = root / "vaultkit.toml"
    settings.write_text(text) if text else settings.unlink()
    for call in (vault.list_notes, lambda: vault.get_note_metadata("Diary/day.md")):
        with pytest.raises(ConfigError, match=cause):
            call()
    (root / "Notes/New.md").write_text("An otter.")
    settings.write_text(OPEN)
    assert found(vault, "quokka") == ["Diary/day.md"]
    shows(vault, "otter", "Notes/New.md")


def test_only_a_restart_drops_a_prefix(root, vault):
    (root / "vaultkit.toml").write_text(f'{OPEN}protected = ["Diary"]')
    assert found(vault, "quokka") == []
    for text in ("", OPEN):
        (root / "vaultkit.toml").write_text(text)
        assert found(vault, "quokka") == []
    assert found(Vault(root), "quokka") == ["Diary/day.md"]
    assert (found(vault, "quokka"), found(vault, "word1x")) == ([], ["Notes/note 1.md"])
