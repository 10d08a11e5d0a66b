"""get_note_section and get_note_metadata, and the ways to name a note."""

import pytest

from tests.retrieval.answers import note
from vaultkit import NotFoundError, RequestError

BODY = """# Guide

Intro with [[Other]] and ![[Archive/Old]]. #topic

## Setup

Install it. ^install

```sh
# not a heading
```

### Linux

Use apt, é海🦭.

## Use

- one
- two ^item

### Linux

Run it.

## C# and C++

Both.

## x^2

Squares.
"""
FRONT = "---\naliases: [Manual]\ntype: howto\nrating: 4\n---\n"
FILES = {
    "wiki/Guide.md": FRONT + BODY,
    "Other.md": note("Back to [[Guide#Setup]].", title="Another page"),
    "Archive/Old.md": "Old text on the [[Guide]].",
    "Templates/Blank.md": "",
}


def test_a_section_is_its_lines_with_its_subsections(vault_of):
    vault = vault_of(FILES)
    setup = BODY[BODY.index("## Setup") : BODY.index("## Use")].strip()
    for asked, heading, content in [
        ("Setup", "Setup", setup),
        ("## setup ", "Setup", setup),
        ("Guide", "Guide", BODY.strip()),
        ("Linux", "Linux", "### Linux\n\nUse apt, é海🦭."),
        ("Use#Linux", "Linux", "### Linux\n\nRun it."),
        ("C# and C++", "C# and C++", "## C# and C++\n\nBoth."),
        ("X^2", "x^2", "## x^2\n\nSquares."),
        ("^install", "^install", "Install it. ^install"),
        ("^item", "^item", "- two ^item"),
    ]:
        answer = vault.get_note_section("wiki/Guide.md", asked)
        assert (answer["heading"], answer["content"]) == (heading, content)
        assert (answer["charsReturned"], answer["bytesReturned"]) == (len(content), len(content.encode()))
        assert (answer["truncated"], answer["nextOffset"]) == (False, None)


@pytest.mark.parametrize("heading, whole", [(None, BODY), ("Guide", BODY.strip())], ids=["note", "section"])
def test_offsets_page_through_without_loss_or_frontmatter(heading, whole, vault_of):
    vault = vault_of(FILES)
    pages, offset = [], 0
    while offset is not None:
        answer = vault.get_note_section("wiki/Guide.md", heading, max_chars=37, offset=offset)
        pages.append(answer["content"])
        offset = answer["nextOffset"]
        assert answer["truncated"] == (offset is not None)
    assert "".join(pages) == whole
    assert {len(page) for page in pages[:-1]} == {37}


def test_a_missing_heading_lists_the_nearest(vault_of):
    vault = vault_of(FILES)
    for path, heading, message in [
        ("Guide", "Setpu", 'no heading "Setpu"; the nearest are "Setup"'),
        ("Guide", "not a heading", "no heading"),
        ("Guide", "x^3", 'no heading "x^3"; the nearest are "x^2"'),
        ("Guide", "^instal", 'no block "^instal"; the nearest are "^install"'),
        ("Other", "Setup", "no headings, so leave heading out"),
    ]:
        with pytest.raises(NotFoundError) as error:
            vault.get_note_section(path, heading)
        assert message in str(error.value)


def test_a_note_can_be_named_in_many_ways(vault_of):
    vault = vault_of(FILES | {"C.md": "# tips", "C# tips.md": "Sharp.", "Café.md": note(aliases=["F#"])})
    for path, ways in {
        "wiki/Guide.md": ["./wiki/Guide.md", "wiki\\Guide.md", "wiki/Guide", "guide", "Guide.md", "manual"],
        "Other.md": ["[[Other]]", "![[other|text]]", "[text](Other.md)", "Another page"],
        "C# tips.md": ["C# tips.md", "C# tips"],
        "Café.md": ["Cafe\u0301.md", "F#"],
    }.items():
        for way in ways:
            assert vault.get_note_metadata(way)["path"] == path, way
    for way in ("[[Guide#Use#Linux|run]]", "wiki/Guide.md#Use#Linux", "Guide#Use#Linux"):
        assert vault.get_note_section(way)["content"] == "### Linux\n\nRun it.", way


def test_an_alias_of_two_notes_asks_for_a_path(vault_of):
    vault = vault_of({path: note(aliases=["Rota"]) for path in ("a.md", "b.md", "Archive/c.md")})
    with pytest.raises(RequestError, match=r'"a\.md" or "b\.md"\.$'):
        vault.get_note_metadata("rota")


def test_other_tiers_are_read_by_exact_path_alone_and_never_suggested(vault_of):
    vault = vault_of(FILES)
    assert vault.get_note_section("Templates/Blank.md", max_chars=10)["content"] == ""
    assert vault.get_note_metadata("Archive/Old.md")["authority"]["tier"] == "tier2"
    for path in ("Old", "[[Blank]]", "Archive/Olde.md"):
        with pytest.raises(NotFoundError, match="take a path from a search result"):
            vault.get_note_metadata(path)
    with pytest.raises(NotFoundError, match=r'did you mean "wiki/Guide\.md"'):
        vault.get_note_metadata("wiki/Giude.md")


def test_every_listed_path_can_be_read(vault_of):
    odd = ["[[a]].md", "a#b.md", " a .md", "a%20b.md", "a|b.md", "UPPER.MD", "a.md.md", "a\\b.md", "C:/a.md"]
    vault = vault_of({path: f"Text {number}" for number, path in enumerate(odd)})
    listed = vault.list_notes()["results"]
    assert len(listed) >= 7
    for each in listed:
        content = vault.get_note_section(each["path"], max_chars=20)["content"]
        assert content == f"Text {odd.index(each['path'])}"


def test_metadata_has_the_outline_and_links_but_no_body(vault_of):
    answer = vault_of(FILES).get_note_metadata("wiki/Guide.md")
    assert "Install it" not in str(answer)
    assert answer["headings"][:3] == [
        {"level": 1, "text": "Guide", "line": 6},
        {"level": 2, "text": "Setup", "line": 10},
        {"level": 3, "text": "Linux", "line": 18},
    ]
    assert answer == answer | {
        "title": "Guide",
        "aliases": ["Manual"],
        "tags": ["topic"],
        "project": [],
        "type": ["howto"],
        "status": [],
        "properties": {"aliases": ["Manual"], "type": "howto", "rating": 4},
        "outgoingLinks": ["Other.md"],
        "backlinks": ["Other.md"],
        "sizeBytes": len((FRONT + BODY).encode()),
        "lineCount": len((FRONT + BODY).splitlines()),
        "truncated": False,
    }


def test_changing_an_answer_changes_no_later_one(vault_of):
    vault = vault_of(FILES)

    def empty(value):
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                empty(item)
            value.clear()

    for call in (
        lambda: vault.get_note_metadata("Guide"),
        lambda: vault.search_knowledge("manual"),
        vault.list_notes,
    ):
        before = str(answer := call())
        empty(answer)
        assert str(call()) == before
