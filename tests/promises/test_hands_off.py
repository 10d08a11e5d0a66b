"""Every command and tool: nothing under a protected prefix is opened, and nothing in the vault is changed."""

import hashlib
import json
import os
import sys
from unicodedata import normalize

import pytest

from tests.index.sidecar import eventually, notes
from tests.mcp_client import CORE, serve
from tests.promises.calls import hook, run, served
from tests.promises.vaults import PREFIXES, Author
from vaultkit.cli.app import COMMANDS

# As a sitecustomize module it runs in child processes too. The gate opens a name relative to its folder's
# descriptor, which the audit event leaves out, so `os.open` is wrapped to tell the hook of it.
_SPY = """
import os, sys, threading
record = os.open(os.environ["OPENED"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
local, plain = threading.local(), os.open

def relative(path, flags, mode=0o777, *, dir_fd=None):
    local.base = "" if dir_fd is None else os.readlink(f"/proc/self/fd/{dir_fd}")
    try:
        return plain(path, flags, mode, dir_fd=dir_fd)
    finally:
        local.base = ""

def spy(event, arguments):
    if event == "open" and not isinstance(arguments[0], int):
        path = os.path.join(getattr(local, "base", ""), os.fsdecode(arguments[0]))
        if not path.endswith((".pyc", ".py")) and not (arguments[2] & os.O_NOFOLLOW and os.path.islink(path)):
            os.write(record, os.fsencode(f"{os.getpid()} {os.path.realpath(path)}\\n"))

os.open = relative
os.supports_dir_fd.add(relative)
sys.addaudithook(spy)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The spy reads /proc.")


class Scene:
    def __init__(self, folder):
        self.author = Author(folder / "vault", 11).populate().add_secrets(11)
        self.root, self.record = self.author.root, folder / "opened"
        self.author.write(
            "wiki/Keys.md", "Rotate the lighthouse keys. `code:Private/Zanzibar.md#L1-L2@3f9a1c2b7d4e`"
        )
        self.author.write(
            "wiki/Links.md", "[[keys]] ![[Private/Zanzibar]] ![[scan.png]] [[Private/Zanzibar#Steps]]"
        )
        (self.root / "wiki/Link.md").symlink_to("../Private/Zanzibar.md")
        (self.root / "wiki/Linked").symlink_to("../Private")
        for words in ("init", "add ."):
            run("-C", self.root, *words.split(), program=["git"], check=True)
        (folder / "spy").mkdir()
        (folder / "spy/sitecustomize.py").write_text(_SPY)
        paths = filter(None, [str(folder / "spy"), os.environ.get("PYTHONPATH")])
        self.env = {"PYTHONPATH": os.pathsep.join(paths), "OPENED": str(self.record)}
        self.env["VAULTKIT_VAULT"] = self.env["VAULTKIT_REPO"] = str(self.root)
        self.before = self.state()

    def state(self):
        """Everything but the sidecar: .git too, and each file's times, mode and identity."""

        def facts(path):
            status = path.lstat()
            content = path.read_bytes() if path.is_file() else b""
            own = () if path.is_dir() else (status.st_mtime_ns, status.st_ctime_ns)
            return hashlib.sha256(content).hexdigest(), status.st_mode, status.st_ino, *own

        paths = {path.relative_to(self.root).as_posix(): path for path in self.root.rglob("*")}
        return {name: facts(path) for name, path in paths.items() if name.partition("/")[0] != ".vaultkit"}

    def created(self):
        """What is new since last asked. Fails if anything else differs."""
        before, self.before = self.before, self.state()
        assert {name: self.before.get(name) for name in before} == before
        return sorted(self.before.keys() - before.keys())

    def opened(self):
        """The (process, file) pairs since last asked. Fails if one is protected."""
        pairs = [line.split(" ", 1) for line in self.record.read_text(encoding="utf-8").splitlines()]
        self.record.write_text("")
        base = f"{self.root}/"
        files = {
            (pid, path.removeprefix(base))
            for pid, path in pairs
            if path.startswith(base) and not os.path.isdir(path)
        }
        protected = tuple(f"{prefix.lower()}/" for prefix in PREFIXES)
        assert not [path for _, path in files if f"{normalize('NFKC', path).lower()}/".startswith(protected)]
        return files

    def command(self, *arguments, codes=(0,)):
        done = run(*arguments, env=self.env, cwd=self.root.parent)
        assert done.returncode in codes, (arguments, done.stderr)
        assert "Unexpected" not in done.stderr
        return self.opened()


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def test_the_spy_notices_a_protected_file_being_opened(scene):
    (scene.root / "vaultkit.toml").write_text("")
    with pytest.raises(AssertionError, match=r"(?i)priv|diary"):
        scene.command("index")


def test_commands(scene, tmp_path):
    (tmp_path / "questions.jsonl").write_text(
        json.dumps({"query": "lighthouse", "expected": ["wiki/Keys.md"]})
    )
    working = [
        ["index", "--verify"],
        ["policy"],
        ["doctor"],
        ["search", "lighthouse zanzibar"],
        ["context", "rotate the lighthouse keys"],
        ["read", "wiki/Links.md", "--max-chars", "500"],
        ["info", "wiki/Links.md"],
        ["related", "wiki/Links.md", "--similar"],
        ["list"],
        ["eval", "questions.jsonl"],
        ["inventory"],
        ["audit", "--output", "report.json"],
        ["review", "--report", "report.json", "--output", "manifest.json", "--patch", "repairs.patch"],
        ["cite", "wiki/Keys.md:1-1"],
        ["setup", "claude-code", "--hook", "--yes"],
    ]
    refused = [
        ["init", "--yes"],
        ["read", "private\\Zanzibar.md", "--max-chars", "500"],
        ["cite", "Private/Zanzibar.md:1-2"],
        ["import", "vault/Private/Zanzibar.md", "vault/wiki/Link.md", "vault/wiki/Linked"],
        ["audit", "--output", "vault/wiki/Keys.md"],
        ["model", "pull"],
        ["model", "distill", "--output", "vault/wiki"],
    ]
    scene.env["HF_HUB_OFFLINE"] = "1"
    # `serve` is tested below.
    assert {arguments[0] for arguments in working + refused} == COMMANDS.keys() - {"serve"}
    for arguments in working + refused:
        scene.command(*arguments, codes=(1,) if arguments in refused else (0, 3))
        assert scene.created() == [], arguments
    assert "lighthouse" in hook(scene.root, "rotate the lighthouse keys", scene.env)
    assert scene.opened() and scene.created() == []


def test_init_and_import_add_only_their_own_files(scene, tmp_path):
    (tmp_path / "minutes.txt").write_text("We agreed to rotate the keys.")
    scene.command("import", "minutes.txt")
    created = scene.created()
    assert created[-1].endswith(".md") and all(name.startswith("raw/imported") for name in created)
    (scene.root / "vaultkit.toml").unlink()
    del scene.before["vaultkit.toml"]
    scene.command("init", "--yes")
    assert scene.created() == ["vaultkit.toml"]


def test_the_children_of_a_large_build(scene):
    for path, text in notes(620, "wiki/Many").items():
        scene.author.write(path, text)
    scene.created()
    opened = scene.command("index")
    parents = {pid for pid, path in opened if path == "vaultkit.toml"}
    readers = {pid for pid, path in opened if path.startswith("wiki/Many/")}
    assert readers and readers.isdisjoint(parents)
    assert scene.created() == []


def test_tools_resources_and_a_symlink_swapped_in_after_the_scan(scene):
    calls = scene.author.calls()
    for path in ("wiki/Links.md", "wiki/Link.md", "wiki/Linked/Zanzibar.md", "PRIVATE/Zanzibar.md"):
        calls.append(("get_note_section", {"path": path, "max_chars": 500}))
    calls.append(("get_context", {"objective": "lighthouse keys", "code_paths": ["Private/Zanzibar.md"]}))
    with serve(env=scene.env) as server:
        assert len({tool for tool, *_ in served(server, calls)}) == 7 + 1
        assert scene.opened() and scene.created() == []
        (scene.root / "wiki/Keys.md").unlink()
        (scene.root / "wiki/Keys.md").symlink_to("../Private/Zanzibar.md")
        assert "No note" in server.error("get_note_metadata", path="wiki/Keys.md")
        eventually(lambda: not server.answer("search_knowledge", query='"lighthouse"')["results"])
    scene.before = scene.state()
    with serve(command=CORE, env=scene.env) as server:
        assert server.answer("search_knowledge", query="payments")["results"]
    assert scene.opened() and scene.created() == []
