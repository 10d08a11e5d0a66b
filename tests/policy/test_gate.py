import os

import pytest

from vaultkit import RequestError
from vaultkit.policy.gate import Gate, VaultFile


@pytest.fixture
def gate(make_vault):
    names = [
        "a.md",
        "x/b.md",
        "Cafe\u0301.md",
        "Privé/s.md",
        "privé-notes/c.md",
        ".git/d.md",
        "node_modules/e.md",
    ]
    root = make_vault(dict.fromkeys(names, "text"))
    (root / "link.md").symlink_to("Privé/s.md")
    (root / "linked").symlink_to("Privé")
    os.mkfifo(root / "pipe.md")
    return Gate(root, ["privé"])


def test_scan(gate):
    listing = gate.scan()
    assert sorted(listing.files) == ["Café.md", "a.md", "privé-notes/c.md", "x/b.md"]
    assert gate.protected_names(listing) == ["Privé/s.md"]
    assert gate.unmatched_prefixes(listing, ["PRIVÉ", "gone"]) == ["gone"]
    assert not gate.contents("Privé").files


@pytest.mark.parametrize("path", ["Café.md", "Cafe\u0301.md", "x\\b.md", "./x//b.md"])
def test_reads(gate, path):
    assert gate.read(gate.find(path), 3)[0] == b"tex"


@pytest.mark.parametrize(
    "path",
    [
        "Privé/s.md",
        "Prive\u0301\\s.md",
        "Ｐrivé/s.md",
        "link.md",
        "linked/s.md",
        "pipe.md",
        ".git/d.md",
        "node_modules/e.md",
        "x",
        "",
    ],
)
def test_absent(gate, path):
    assert gate.find(path) is None


@pytest.mark.parametrize("path", ["../a.md", "x/../a.md", "x\\..\\a.md", "/a.md", "C:\\a.md", "a\0.md"])
def test_refused(gate, path):
    with pytest.raises(RequestError):
        gate.find(path)


@pytest.mark.parametrize(("swapped", "target"), [("x", "../moved"), ("x/b.md", "../../moved")])
def test_symlink_swapped_in_after_the_scan(gate, swapped, target):
    file = gate.scan().files["x/b.md"]
    (gate.root / swapped).rename(gate.root.parent / "moved")
    (gate.root / swapped).symlink_to(target)
    assert (gate.root / "x/b.md").read_text() == "text"
    with pytest.raises(OSError):
        gate.read(file, 10)


def test_only_this_policys_files_are_read(gate):
    with pytest.raises(FileNotFoundError):
        gate.read(Gate(gate.root, []).find("Privé/s.md"), 10)
    with pytest.raises(TypeError):
        VaultFile(None, "a.md", "a.md", (0, 0, 0, 0))


def test_create(gate):
    gate.create("new/n.md", b"one")
    with pytest.raises(FileExistsError):
        gate.create("new/n.md", b"two")
    with pytest.raises(RequestError):
        gate.create("PRIVÉ/n.md", b"")
    with pytest.raises(OSError):
        gate.create("linked/n.md", b"")
    assert [file.read_bytes() for file in (gate.root / "new").iterdir()] == [b"one"]
    assert os.listdir(gate.root / "Privé") == ["s.md"]
