"""Huge and odd notes: every answer fits, says when it was cut, and stays useful."""

import pytest

from tests.retrieval.answers import names, note, paths, size

SMALLEST = 16_384
CONFIG = (
    f"[budgets]\nmax_payload_bytes = {SMALLEST}\nmax_full_note_chars = 16000\nsearch_excerpt_chars = 1000"
)
WIDE = [f"{number}{'𠀀' * 100}" for number in range(30)]


def test_a_note_with_huge_properties_hides_neither_itself_nor_others(vault_of):
    huge = note("walrus", title="walrus " + "𠀀" * 1000, project=WIDE, type=WIDE, status=WIDE, small=1)
    vault = vault_of({"a.md": huge, "b.md": "A walrus among other words."}, CONFIG)
    for answer in (vault.search_knowledge("walrus"), vault.list_notes()):
        assert sorted(names(answer)) == ["a", "b"]
        assert answer["truncated"] and size(answer) <= SMALLEST
    metadata = vault.get_note_metadata("a.md")
    assert metadata["truncated"] and size(metadata) <= SMALLEST
    assert metadata["properties"]["small"] == 1
    assert metadata["project"] == WIDE[: len(metadata["project"])] != []


def test_whole_items_are_cut_and_paging_loses_none(vault_of):
    files = {
        f"{number:02}{'𠀀' * 50}.md": f"# {'𠀀' * 290}\n{number} walrus {'𠀁' * 900}" for number in range(30)
    }
    cut = vault_of(files, CONFIG)
    pages = [cut.list_notes(limit=100)]
    while cursor := pages[-1]["nextCursor"]:
        pages.append(cut.list_notes(limit=100, cursor=cursor))
    assert [path for page in pages for path in paths(page)] == list(files)
    assert pages[0]["truncated"] and max(map(size, pages)) <= SMALLEST

    search, context = cut.search_knowledge("walrus", limit=10), cut.get_context("walrus", max_chars=16_000)
    assert "budget-limited" in [gap["kind"] for gap in context["gaps"]] and context["next"]
    roomy = vault_of({}, "[budgets]\nsearch_excerpt_chars = 1000")
    for answer, whole, key in (
        (search, roomy.search_knowledge("walrus", limit=10), "results"),
        (context, roomy.get_context("walrus", max_chars=16_000), "passages"),
    ):
        assert answer["truncated"] and size(answer) <= SMALLEST
        assert answer[key] == whole[key][: len(answer[key])] != []


@pytest.mark.parametrize("character", ["𠀀", "\x01", '"'], ids=ascii)
def test_a_read_is_cut_by_bytes_and_carries_on(character, vault_of):
    vault = vault_of({"a.md": character * 16_000}, CONFIG)
    read, offset = "", 0
    while offset is not None:
        answer = vault.get_note_section("a.md", max_chars=16_000, offset=offset)
        assert size(answer) <= SMALLEST
        read, offset = read + answer["content"], answer["nextOffset"]
    assert read == character * 16_000


def test_a_long_outline_leaves_room_for_links_and_tags(vault_of):
    text = "[[b]]\n" + "".join(f"## Part {number}\n#tag{number}\n" for number in range(2_000))
    vault = vault_of({"a.md": text, "b.md": "[[a]]"}, CONFIG)
    answer = vault.get_note_metadata("a.md")
    assert answer["truncated"] and size(answer) <= SMALLEST
    assert answer["outgoingLinks"] == answer["backlinks"] == ["b.md"]
    assert answer["headings"][0]["text"] == "Part 0" and answer["tags"]
    overview = vault.get_vault_overview()
    assert overview["truncated"] and overview["tags"] and size(overview) <= SMALLEST


ODD = {
    "values": '---\nstatus: [.nan, .inf, 1e999, {a: [b]}, "\\ud800", "\\0"]\n1: 2\n"\\udfff": x\n---\nwalrus',
    "numbers": f"---\nstatus: {'9' * 400}\ntitle: [1]\nreview_by: 0001-01-01T00:00+23:59\n---\nwalrus",
    "heading": f"# walrus {'word ' * 20_000}\nText.",
    "word": f"walrus {'x' * 200_000}",
    "bytes": b"walrus \xff\xfe\x00 caf\xe9",
    **{
        mark: f"walrus {mark * 50_000}"
        for mark in ("[", "[[", "](", "$", "`", "%%", '"', "<a", "\n ", "# \n")
    },
}


@pytest.mark.parametrize("text", ODD.values(), ids=list(map(ascii, ODD)))
def test_every_call_copes_with_an_odd_note(text, vault_of):
    vault = vault_of({"a.md": text, "b.md": "[[a]]"}, CONFIG)
    found = [vault.search_knowledge("walrus"), vault.list_notes(sort="status", limit=1)]
    assert [paths(answer) for answer in found] == [["a.md"], ["a.md"]]
    for answer in (
        *found,
        vault.get_context("walrus"),
        vault.list_notes(properties={"status": {"gte": 0.5}}),
        vault.get_note_metadata("a.md"),
        vault.get_note_section("a.md", max_chars=16_000),
        vault.get_related_notes("a.md", similar=True),
        vault.get_vault_overview(),
    ):
        assert size(answer) <= SMALLEST
