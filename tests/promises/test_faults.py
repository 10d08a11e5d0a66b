"""Whatever happens to the sidecar, the next run gives the right answers and says why it rebuilt."""

import errno
import hashlib
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

import pytest

from tests.index.sidecar import OPEN, eventually, found, holds, indexes, notes
from tests.promises.calls import CLI, answers, fresh_answers, run
from tests.promises.vaults import MARK
from vaultkit import Vault
from vaultkit.index import userkey

CALLS = [
    ("search_knowledge", {"query": "harbour quokka otter word3x", "limit": 10}),
    ("list_notes", {}),
    ("get_note_metadata", {"path": "Notes/note 1.md"}),
]
PARTS = ("json", "catalogue", "rows", "whoosh", "vectors")


@pytest.fixture
def root(make_vault):
    return make_vault({"vaultkit.toml": OPEN, "Diary/day.md": "A quokka. [[note 1]]", **notes(8)})


def truncate(file, _):
    os.truncate(file, file.stat().st_size // 2)


def empty(file, _):
    os.truncate(file, 0)


def alter(file, _):
    data = bytearray(file.read_bytes())
    data[len(data) * 3 // 4] ^= 1
    file.write_bytes(data)


def delete(file, _):
    file.unlink()


def symlink(file, outside):
    file.symlink_to(file.rename(outside / file.name))


def folder(file, outside):
    file.unlink()
    file.mkdir()
    (file / "link").symlink_to(outside)


def pipe(file, _):
    file.unlink()
    os.mkfifo(file)


@pytest.mark.parametrize("damage", [truncate, empty, alter, delete, symlink, folder, pipe])
def test_a_damaged_file_is_rebuilt(root, make_vault, with_model, caplog, damage):
    outside, expected = make_vault({"keep.txt": "mine"}, "outside"), answers(Vault(root), CALLS)
    for part in PARTS:
        (file,) = indexes(root)[0].glob(f"*.{part}")
        damage(file, outside)
        untouched = {each: each.read_bytes() for each in outside.iterdir()}
        caplog.clear()
        assert answers(Vault(root), CALLS) == expected
        (message,) = caplog.messages
        assert message.startswith("Rebuilding") and ("manifest" if part == "json" else file.name) in message
        assert Vault(root).index()["parsed"] == 0
        assert caplog.messages == [message]
        assert {each: each.read_bytes() for each in outside.iterdir()} == untouched


@pytest.mark.parametrize("name", ["write.lock", ".gitignore", "CACHEDIR.TAG"])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nothing_is_written_through_a_link(root, name, link):
    Vault(root).index()
    place = (indexes(root)[0] if name == "write.lock" else root / ".vaultkit") / name
    place.unlink(missing_ok=True)
    link(root / "Diary/day.md", place)
    (root / "New.md").write_text("An otter.")
    assert found(Vault(root), "otter") == ["New.md"]
    assert Vault(root).index()["parsed"] == 0
    assert (root / "Diary/day.md").read_text() == "A quokka. [[note 1]]"


@pytest.mark.parametrize("level", [0, 1, 2])
def test_a_symlinked_folder_is_not_followed(root, tmp_path, caplog, level):
    expected = answers(Vault(root), CALLS)
    step = [*indexes(root), *indexes(root)[0].parents][level]
    step.symlink_to(outside := step.rename(tmp_path / "outside"))
    (outside / "keep.txt").write_text("mine")
    before = {file: file.stat().st_mtime_ns for file in outside.rglob("*")}
    assert answers(Vault(root), CALLS) == expected
    assert "not a plain folder" in caplog.text if level == 2 else "is a symlink" in caplog.text
    assert Vault(root).index()["parsed"] == 0
    assert {file: file.stat().st_mtime_ns for file in outside.rglob("*")} == before


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("forgery", ["file", "manifest", "another user", "under this user's name"])
def test_a_planted_pickle_never_runs(root, tmp_path, monkeypatch, caplog, forgery):
    """The stranger's index is made by vaultkit's own writer, so only the signature keeps it from opening."""
    sprung = tmp_path / "sprung"
    trap = pickle.dumps(Trap(sprung), 2)
    expected = answers(Vault(root), CALLS)
    (mine,) = indexes(root)
    shutil.move(root / ".vaultkit", tmp_path / "mine")
    with monkeypatch.context() as stranger:
        stranger.setattr("vaultkit.index.shelf.user_key", lambda: b"s" * 32)
        with monkeypatch.context() as planting:
            planting.setattr("whoosh.codec.whoosh3.dumps", lambda *_: trap)
            Vault(root).index()
        (theirs,) = indexes(root)
        (planted,) = theirs.glob("*.whoosh")
        assert trap in planted.read_bytes()
        with pytest.raises(TypeError):  # the trap springs, and gives Whoosh no postings
            answers(Vault(root), CALLS)
        sprung.rmdir()
    data = planted.read_bytes()
    if forgery == "under this user's name":
        mine.parent.mkdir()
        theirs.rename(mine)
    elif forgery != "another user":
        shutil.rmtree(root / ".vaultkit")
        shutil.move(tmp_path / "mine", root / ".vaultkit")
        next(mine.glob("*.whoosh")).write_bytes(data)
    if forgery == "manifest":
        signed, digest = json.loads((mine / "manifest.json").read_text()), hashlib.sha256(data).hexdigest()
        signed["index"]["segments"][0]["whoosh"] = digest
        (mine / f"{digest[:20]}.whoosh").write_bytes(data)
        (mine / "manifest.json").write_text(json.dumps(signed))
    caplog.clear()
    assert answers(Vault(root), CALLS) == expected
    assert not sprung.exists()
    assert ("altered" if forgery == "file" else "not signed with your key") in caplog.text


def test_an_earlier_sidecar_that_a_sync_brings_back_is_brought_up_to_date(root, tmp_path):
    Vault(root).index()
    shutil.copytree(root / ".vaultkit", tmp_path / "earlier")
    (root / "Diary/day.md").write_text(MARK)
    Vault(root).index()
    shutil.copytree(tmp_path / "earlier", root / ".vaultkit", dirs_exist_ok=True)
    assert answers(Vault(root), CALLS) == fresh_answers(root, CALLS)
    assert not holds(root / ".vaultkit", "quokka")


def test_a_damaged_key_is_replaced(root, caplog):
    expected = answers(Vault(root), CALLS)
    userkey.secret_path("sidecar.key").write_bytes(b"short")
    assert answers(Vault(root), CALLS) == expected
    assert "not signed with your key" in caplog.text


# Forks for each line "N ROOT", and indexes until SIGKILL comes at the Nth step that changes the disk.
_KILLER = """
import os, sys, filelock, vaultkit.vault, vaultkit.index.update, vaultkit.notes.parse, whoosh.codec.whoosh3
for line in sys.stdin:
    left, root = line.rstrip("\\n").split(" ", 1)
    left = int(left)
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    def step(event, arguments):
        global left
        if event in ("os.rename", "os.remove", "os.mkdir") and (left := left - 1) == 0:
            os.kill(os.getpid(), 9)
    sys.addaudithook(step)
    vaultkit.vault.Vault(root).index()
    os._exit(0)
"""


@pytest.mark.parametrize("work", ["first build", "purge"])
def test_kill_9_at_any_moment(make_vault, caplog, work):
    files = {"vaultkit.toml": OPEN, "Diary/day.md": "A quokka. [[note 1]]", **notes(4)}
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    reasons = set()
    with subprocess.Popen(
        [sys.executable, "-c", _KILLER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
    ) as killer:
        for moment in count(1):
            root = make_vault(files, f"vault {moment}")
            if work == "purge":
                Vault(root).index()
                (root / "Diary/day.md").write_text(MARK)
                (root / "New.md").write_text("An otter.")
            print(moment, root, file=killer.stdin, flush=True)
            if (code := int(killer.stdout.readline())) == 0:
                break
            assert code == -signal.SIGKILL
            (root / "Diary/day.md").write_text(MARK)
            caplog.clear()
            assert answers(Vault(root), CALLS) == fresh_answers(root, CALLS)
            assert not holds(root / ".vaultkit", "quokka")
            assert not list(indexes(root)[0].glob("*.tmp"))
            reasons.update(caplog.messages)
    assert moment > 10
    assert any(("interrupted" if work == "first build" else "is missing") in reason for reason in reasons)


@contextmanager
def size_limit():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture(params=["tmpfs", "RLIMIT_FSIZE"])
def full(request, root):
    """A context in which the sidecar's disk is full."""
    if request.param == "RLIMIT_FSIZE":
        yield size_limit
        return
    disk = root / ".vaultkit"
    disk.mkdir()
    if (
        not shutil.which("mount")
        or run("-t", "tmpfs", "-o", "size=256k", "tmpfs", disk, program=["mount"]).returncode
    ):
        pytest.skip("No tmpfs can be mounted here.")

    @contextmanager
    def filled():
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            (disk / "filler").write_bytes(bytes(2**20))
        yield
        (disk / "filler").unlink()

    try:
        yield filled
    finally:
        run(disk, program=["umount", "--lazy"], check=True)


@pytest.mark.parametrize("indexed", [False, True])
def test_a_full_disk(root, full, caplog, indexed):
    userkey.user_key()
    if indexed:
        Vault(root).index()
    (root / "New.md").write_text("An otter.")
    expected, vault = fresh_answers(root, CALLS), Vault(root)
    with full():
        seen = answers(vault, CALLS)
    assert seen == expected
    (message,) = caplog.messages
    assert "cannot be saved" in message and "free some space" in message
    (root / "Newer.md").write_text("A heron.")
    assert vault.index()["parsed"] == 1
    assert Vault(root).index()["parsed"] == 0
    assert answers(Vault(root), CALLS) == fresh_answers(root, CALLS)


@pytest.mark.parametrize("watch", [False, True])
def test_a_purge_needs_no_free_space(root, full, watch):
    Vault(root).index()
    (root / "Diary/day.md").unlink()
    with full(), Vault(root, watch=watch) as vault:
        seen = found(vault, "quokka"), found(vault, "word3x")
        eventually(lambda: not holds(root / ".vaultkit", "quokka"))
    assert seen == ([], ["Notes/note 3.md"])
    assert answers(Vault(root), CALLS) == fresh_answers(root, CALLS)


@pytest.fixture
def unprivileged():
    """The command line, without root's power to ignore permissions."""
    if os.geteuid():
        return CLI
    powers = "-dac_override,-dac_read_search"
    program = ["setpriv", f"--bounding-set={powers}", f"--inh-caps={powers}"]
    if not shutil.which("setpriv") or run("true", program=program).returncode:
        pytest.skip("Root's powers cannot be dropped here.")
    return (*program, *CLI)


@pytest.mark.parametrize("indexed", [False, True])
def test_a_read_only_vault(root, home, unprivileged, indexed):
    if indexed:
        Vault(root).index()
    paths = [root, *root.rglob("*")]
    for path in paths:
        path.chmod(0o500 if path.is_dir() else 0o400)
    try:
        runs = [run("index", "--vault", root, "--json", program=unprivileged) for _ in range(2)]
        assert [(json.loads(done.stdout)["parsed"], done.stderr) for done in runs] == [(9, ""), (0, "")]
        assert [root, *root.rglob("*")] == paths
        assert holds(home, "quokka")
    finally:
        for path in paths:
            path.chmod(0o700)


def test_what_cannot_be_read_is_named_and_stops_nothing(root, unprivileged):
    Vault(root).index()
    for path in ("Diary", "Notes/note 1.md"):
        (root / path).chmod(0)
    done = run("index", "--vault", root, "--json", program=unprivileged)
    (root / "Diary").chmod(0o700)
    assert json.loads(done.stdout)["notes"] == 7
    assert "Diary: The folder cannot be listed" in done.stderr
    assert "Notes/note 1.md: The note cannot be read" in done.stderr
