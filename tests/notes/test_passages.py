import pytest

from vaultkit.notes.limits import MAX_PASSAGE_CHARS
from vaultkit.notes.parse import parse_note


def passages(text):
    return [(text[p.start : p.end], p.line, p.headings) for p in parse_note(text.encode()).passages]


def test_passages_follow_headings():
    assert passages("---\na: 1\n---\n\nIntro\n# A\na\n\n### B\n## C\nc\n\nD\n=\n") == [
        ("Intro", 5, []),
        ("# A\na", 6, ["A"]),
        ("### B", 9, ["A", "B"]),
        ("## C\nc", 10, ["A", "C"]),
        ("D\n=", 13, ["D"]),
    ]


def test_commented_text_is_in_no_heading_path_or_title():
    text = "%%\n# Secret\n%%\n\n# Open %% secret %%\n%%\n## Secret\n%%\na\n<!-- secret -->"
    assert [(line, headings) for _, line, headings in passages(text)] == [(5, ["Open"])]
    assert parse_note(text.encode()).card.title == "Open"


@pytest.mark.parametrize("text", ["", " \n\n", "%% a %%\n\n<!-- b -->", "---\na: 1\n---"])
def test_nothing_to_show_gives_no_passage(text):
    assert passages(text) == []


def test_comments_take_no_room():
    assert len(passages("a %% " + "x " * 5000 + "%% b")) == 1


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("A b.\nC d. E f\n\n", "E f"),
        ("A b. C d\n", "C d"),
        ("One two three. ", "three."),
        ("一二三。", "。"),
        ("word ", "word"),
        ("x", "x"),
    ],
)
@pytest.mark.parametrize("size", [1_250, 2_450, 10_000])
def test_cuts_are_even_and_at_the_best_boundary(unit, ending, size):
    pieces = [piece for piece, _, _ in passages(unit * (size // len(unit)))]
    assert all(piece.endswith(ending) for piece in pieces)
    assert MAX_PASSAGE_CHARS >= max(map(len, pieces)) >= min(map(len, pieces)) > 0.8 * max(map(len, pieces))
