"""Files as people really save them give the same results, or a message that names the cause."""

import os
from unicodedata import normalize

import pytest

from tests.index.sidecar import OPEN, found
from tests.promises.calls import answers
from tests.promises.vaults import MARK
from vaultkit import Vault
from vaultkit.errors import ConfigError

NOTE = "---\ntags: [crème]\n---\n# Café\n\nA naïve “résumé”.\n\n## Steps\n\nSee [[Other]].\n"
SETTINGS = f'{OPEN}protected = ["Privé"]\n'
CALLS = [
    ("search_knowledge", {"query": "resume steps", "tags": ["crème"]}),
    ("get_note_section", {"path": "Note.md", "heading": "Café"}),
    ("get_related_notes", {"path": "Note.md"}),
    ("get_context", {"objective": "naive resume"}),
    ("list_notes", {}),
]
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
GUESSED = ("UTF-16 without a BOM", "Windows-1252")


@pytest.fixture
def results(make_vault):
    def results(name, note=str.encode, settings=str.encode, private="Privé"):
        files = {
            "Note.md": note(NOTE),
            "Other.md": "",
            "Marked.md": note(MARK + NOTE),
            f"{private}/a.md": NOTE,
        }
        root = make_vault({"vaultkit.toml": settings(SETTINGS), **files}, name)
        for path in files:
            os.utime(root / path, (1e9, 1e9))
        seen = answers(Vault(root), CALLS)
        assert "résumé" in seen[0][2] and '"total": 2' in seen[-1][2]
        return seen

    return results


@pytest.mark.parametrize("how", SAVED)
def test_notes(results, caplog, how):
    assert results("saved", note=SAVED[how]) == results("plain")
    assert ("Note.md" in caplog.text and "UTF-8" in caplog.text) == (how in GUESSED)


@pytest.mark.parametrize("how", SAVED)
def test_settings(results, how):
    if how in GUESSED:
        with pytest.raises(ConfigError, match=r"vaultkit\.toml.*save the file as UTF-8"):
            results("saved", settings=SAVED[how])
    else:
        assert results("saved", settings=SAVED[how]) == results("plain")


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("in_settings", ["NFC", "NFD"])
def test_accents_in_the_names_of_folders(results, on_disk, in_settings):
    assert results(
        normalize(on_disk, "Mes idées 笔记"),
        settings=lambda text: normalize(in_settings, text).encode(),
        private=normalize(on_disk, "PRIVÉ"),
    ) == results("plain")


def test_a_name_that_is_not_unicode_is_named_and_skipped(make_vault, caplog):
    try:
        root = make_vault(
            {"vaultkit.toml": OPEN, os.fsdecode(b"caf\xe9.md"): "An otter.", "a.md": "An otter."}
        )
    except (OSError, UnicodeError):
        pytest.skip("This file system has no such names.")
    assert found(Vault(root), "otter") == ["a.md"]
    assert "caf?.md: The name is not valid Unicode" in caplog.text
