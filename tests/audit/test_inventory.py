import hashlib
import json
import os

import pytest

from vaultkit import Vault

NOTE = "---\naliases: [Start]\n---\n# Home #top\n[[B#Part|b]] ![[pic.png]] [x](b.md) [[B#No]] [[Same]] [[Nil]] ^id\n"
FILES = {
    "wiki/Home.md": NOTE,
    "wiki/B.md": '# Part\n[[Pay]] [[Marked]]\n\n<img src="pic.png">\n\n[ref]: Home.md\n',
    "a/Same.md": "---\na: [\n---\n",
    "b/Same.md": "",
    "pic.png": b"\x89PNG",
    "Board.canvas": json.dumps({"nodes": [{"type": "file", "file": "wiki/B.md"}]}),
    "Bad.canvas": "{",
    "private/Pay.md": "x",
    "wiki/Marked.md": "---\nvaultkit: protected\n---\n",
    ".obsidian/app.json": "{}",
}


@pytest.fixture
def inventory(make_vault, valid):
    return valid("inventory", Vault(make_vault(FILES), protected_prefixes=["private"]).inventory())


def test_a_note_has_its_facts_and_links(inventory):
    assert [each["path"] for each in inventory["notes"]] == [
        "a/Same.md",
        "b/Same.md",
        "wiki/B.md",
        "wiki/Home.md",
    ]
    home = inventory["notes"][3]
    assert home["hash"] == hashlib.sha256(NOTE.encode()).hexdigest()
    assert (home["aliases"], home["tags"], home["lineCount"]) == (["Start"], ["top"], 5)
    assert home["frontmatter"] == {
        "raw": "aliases: [Start]",
        "data": {"aliases": ["Start"]},
        "parseError": None,
    }
    assert home["blockReferences"] == [{"id": "id", "line": 5}]
    assert home["authority"]["tier"] == "tier1"
    assert [(each["kind"], each["status"], each["resolvedPath"]) for each in home["references"]] == [
        ("wikilink", "resolved", "wiki/B.md"),
        ("embed", "resolved", "pic.png"),
        ("markdown", "case-mismatch", "wiki/B.md"),
        ("wikilink", "broken", "wiki/B.md"),
        ("wikilink", "ambiguous", "a/Same.md"),
        ("wikilink", "broken", None),
    ]


def test_protected_files_are_only_a_status(inventory):
    references = inventory["notes"][2]["references"]
    assert [(each["status"], each["resolvedPath"]) for each in references] == [("protected", None)] * 2
    assert not any(name in json.dumps(inventory) for name in ("Pay.md", "Marked.md", "private/"))


def test_canvases_assets_and_warnings(inventory):
    bad, board = inventory["canvases"]
    assert "not valid JSON" in bad["parseError"]
    assert board["references"][0]["resolvedPath"] == "wiki/B.md"
    assert inventory["assets"][0]["hash"] == hashlib.sha256(b"\x89PNG").hexdigest()
    assert [each["path"] for each in inventory["warnings"]] == ["Bad.canvas", "a/Same.md"]


def test_an_unreadable_file_is_a_warning_and_no_secret(make_vault, monkeypatch, valid):
    vault = Vault(make_vault({"A.md": "[[Shut]]", "Shut.md": "x", "Shut.png": "y", "Shut.canvas": "{}"}))
    real = os.open

    def refuse(path, *arguments, **keywords):  # permissions would not stop root
        if "Shut." in str(path):
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **keywords)

    monkeypatch.setattr(os, "open", refuse)
    inventory = valid("inventory", vault.inventory())
    assert [each["path"] for each in inventory["warnings"]] == ["Shut.canvas", "Shut.md", "Shut.png"]
    assert inventory["notes"][0]["references"][0]["status"] == "resolved"
    assert inventory["assets"][0]["hash"] is None
    assert vault.audit()["unread"] == "files with warnings"
