"""Whatever the bytes, the parser returns a consistent note, in linear time."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vaultkit.notes.limits import MAX_PASSAGE_CHARS
from vaultkit.notes.marking import marking
from vaultkit.notes.parse import parse_note
from vaultkit.notes.text import blank_comments, decode

MARKDOWN = [
    *"[]()<>!#$`\\|^*_-=:\"' \t\n\r\0\xa0é語",
    *[
        "[[",
        "]]",
        "](",
        "%%",
        "<!--",
        "-->",
        "$$",
        "```",
        "\n\n",
        "\n# ",
        "\n- ",
        "\n> ",
        "\n---\n",
        "\n|-|\n",
    ],
    *["<div>", "<img src=a>", "[^1]:", " ^id", "word", "Some words. " * 60],
]
YAML = [
    *"[]{},:?-|>#'\"\\ \t\n\x85\u2028\ufeffa1",
    *[": ", "\n- ", "\n  ", "&a ", "*a", "!!int ", "! ", ".nan", "1e999", "\\ud800", "\\UFFFFFFFF", "!%ff "],
    *["\ntags: ", "\nalias: ", "\ntitle: ", "\nvaultkit: ", '"[[a]]"', "\n...\n", "\n--- a", "%YAML 1.2"],
]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


def check(data):
    note = parse_note(data)
    text, _ = decode(data)
    json.dumps(note, allow_nan=False, ensure_ascii=False).encode()
    assert note.lowering == marking(text).lowering
    for placed in (*note.headings, *note.blocks, *note.references, *note.problems):
        assert 1 <= placed.line <= max(note.line_count, 1)
    assert all(link.property is not None or link.raw in text for link in note.references)
    for spans in (note.comments, note.passages):
        edges = [note.body_start, *(edge for span in spans for edge in span[:2]), len(text)]
        assert edges == sorted(edges)

    visible = blank_comments(text, note.comments)
    pieces = ["".join(visible[passage.start : passage.end].split()) for passage in note.passages]
    assert "".join(pieces) == "".join(visible[note.body_start :].split())
    assert all(0 < len(piece) <= MAX_PASSAGE_CHARS for piece in pieces)
    assert all(passage.line == text.count("\n", 0, passage.start) + 1 for passage in note.passages)


@settings(max_examples=400)
@given(texts(MARKDOWN))
def test_any_markdown(text):
    check(text.encode())


@settings(max_examples=300)
@given(texts(YAML))
def test_any_frontmatter(block):
    check(f"---\n{block}\n---\nText".encode())


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes(data):
    check(data)


# Each takes a fraction of a second. Searching the rest again at each repeat would take many minutes.
REPEATS = 60_000
UNITS = [
    *["[", "[[", "[[a]", "![", "]", "](", "[a](", "[a](<", '[a](b "', "[a](b (", "[a](\\", "[a]: b (\n"],
    *["$", "$a ", "$$\\", "`", "` ``", "\\`", "%%", "%%a%% ", "<!--", "%%<!--", "<", "<a ", '<a b="', "<a:"],
    *["#", " #1", "*#", ">#", "^", "|", ">", "$$\n", "a$$\n$$a\n", "a\n", "> # a\nb\n"],
]


@pytest.mark.parametrize("unit", UNITS)
def test_repeated_marks_take_linear_time(unit):
    repeats = REPEATS // max(unit.count("\n") * 2, 1)
    note = parse_note(f"x {unit * repeats}{' ' * 200_000}x\n\n$$\n$$\n\n[[End]]".encode())
    assert note.passages[0].start == 0
    assert note.line_count == unit.count("\n") * repeats + 6


SHAPES = {
    "backtick runs of every length": "x " + " ".join("`" * n for n in range(1, 1500)),
    "nested images": "![" * REPEATS + "](a)" * REPEATS,
    "nested links and images": "[![" * 20_000 + "](a)" * 40_000,
    "spaces in a tag": "x <a" + " " * 500_000 + ">",
    "no-break spaces in a tag": "<a" + " b=c\xa0d" * 100 + " =",
    "accents out of order": "[[a" + "\u0301\u0316" * 300_000 + "]]",
    "a wide table of short rows": "|a" * 20_000 + "\n" + "|-" * 20_000 + "\nb" * 20_000,
    "ids before many blank lines": "- a\n" + "\n  b ^c\n" * 20_000 + "\n" * 100_000 + "x",
    "a huge heading": "word " * 200_000 + "\n===",
    "tags in frontmatter": "---\nvaultkit\n@" + "[!" * 30_000 + "\n---",
}


@pytest.mark.parametrize("name", SHAPES)
def test_awkward_shapes_take_linear_time_and_room(name):
    text = SHAPES[name] + "\n\n[[End]]"
    note = parse_note(text.encode())
    assert note.references[-1].target == "End"
    assert len(json.dumps(note, ensure_ascii=False)) < 10 * len(text) + 1000
