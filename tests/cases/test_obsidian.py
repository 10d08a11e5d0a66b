"""Each case of `obsidian.json` is a small vault, a note in it, and what Obsidian makes of that note.

The cases are model-written and model-labelled. `links` leaves out the note itself, and `broken` counts
missing fragments too. `finds` lists queries for the tests of search.
"""

import base64
import json
import unicodedata
from pathlib import Path

import pytest

from vaultkit.links.graph import resolve_all
from vaultkit.links.resolve import Resolver
from vaultkit.notes.canvas import parse_canvas
from vaultkit.notes.parse import parse_note

CASES = json.loads(Path(__file__).with_name("obsidian.json").read_text(encoding="utf-8"))


def nfc(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "case", [case for case in CASES if set(case["expect"]) != {"finds"}], ids=lambda case: case["id"]
)
def test_case(case):
    files = {path: text.encode() for path, text in case["files"].items()}
    files |= {path: base64.b64decode(data) for path, data in case.get("files_base64", {}).items()}
    # The gate lists paths in NFC, and none in a dot folder.
    files = {nfc(path): data for path, data in files.items() if "/." not in f"/{path}"}
    notes = {path: parse_note(data) for path, data in files.items() if path.endswith(".md")}
    source = case["note"]
    parsed = notes.get(source) or parse_canvas(files[source])

    links = resolve_all({source: parsed.references}, notes, Resolver(files))
    found = {
        "links": sorted({link.path for link in links} - {None, source}),
        "broken": sum(link.status == "broken" for link in links),
    }
    if source in notes:
        headings = [heading.text for heading in parsed.headings]
        found |= {"tags": parsed.card.tags, "aliases": parsed.card.aliases, "headings": headings}

    expected = {key: value for key, value in case["expect"].items() if key != "finds"}
    if "links" in expected:
        expected["links"] = [nfc(path) for path in expected["links"]]
    assert {key: found[key] for key in expected} == expected
