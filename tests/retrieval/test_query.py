"""Operators, and text that only looks like one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.retrieval.answers import names, note, warnings
from vaultkit.retrieval.query import Query, parse_query

FILES = {
    "Sea life/Walrus notes.md": note(
        "The animal eats blue mussels. REQ-1", tags=["sea/ice"], status="In review", owner="[[People/Ada]]"
    ),
    "Sea life/Seal.md": note(
        "The animal eats mussels, blue or not. 海豹", tags=["sea"], status="done", legs=0
    ),
    "Land/Fox.md": note("The animal hunts rabbits. REQ-2 is blue\n\n## Mussels\nNever.", tags=["seaside"]),
}
W, S, F = "Walrus notes", "Seal", "Fox"


def test_operators_narrow_a_search(vault_of, with_model):
    vault = vault_of(FILES)
    for query, expected in {
        '"eats blue mussels"': {W},
        "“Eats Blue”": {W},
        '"mussels eats"': set(),
        '"the animal" "hunts rabbits"': {F},
        '"海豹"': {S},
        '"豹海"': set(),
        "animal -rabbit": {W, S},
        "animal -海豹": {W, F},
        "animal -REQ-1": {S, F},
        'animal -"animal eats"': {F},
        "animal tag:sea": {W, S},
        "animal TAG:#Sea/Ice": {W},
        "animal -tag:sea": {F},
        "animal tag:sea -tag:sea/ice": {S},
        "animal tag:unknown": set(),
        "animal path:land": {F},
        'animal path:"sea life/"': {W, S},
        "animal -path:Land": {W, S},
        "animal file:sea": {S},
        'animal file:"walrus notes.md"': {W},
        "animal [status:DONE]": {S},
        "animal [status: in review]": {W},
        'animal ["status":"In review"]': {W},
        "animal -[status:done]": {W, F},
        "animal [legs:0]": {S},
        "animal [owner:[[Ada]]]": {W},
        "tag:sea": {W, S},
        "[status:done] path:Sea": {S},
    }.items():
        assert set(names(vault.search_knowledge(query))) == expected, query


def test_operators_and_filters_both_hold(vault_of):
    answer = vault_of(FILES).search_knowledge("tag:sea", status="done", mode="keyword")
    assert (names(answer), warnings(answer)) == ([S], {})


def test_a_phrase_does_not_run_from_one_name_or_note_into_another(vault_of):
    vault = vault_of({"a.md": note("gamma delta", aliases=["alpha", "beta"]), "epsilon.md": "zeta"})
    for query in ('"beta gamma"', '"delta epsilon"', '"epsilon zeta"'):
        assert names(vault.search_knowledge(query)) == [], query


@pytest.mark.parametrize(
    "text",
    [
        "obsidian://new",
        "file:///etc/hosts",
        "C++",
        'a "stray quote',
        '5" disk or 3" disk',
        '""',
        "tag:",
        "title:walrus",
        "profile:admin",
        "a - b",
        "well-known",
        "--force",
        "rm -rf",
        "git commit -m",
        "-40 degrees",
        "[[Note#Part: one]]",
        "[see: this](page)",
        "[https://example.com]",
        "- [ ] task",
        "[!tip]",
        "slice [1:3]",
        "slice [-2:-1]",
        "at [12:30]",
        "a AND (b OR c*)",
    ],
)
def test_anything_else_is_plain_text(text):
    assert parse_query(text) == Query(text)


PARTS = [
    '"',
    "“",
    "-",
    " ",
    "[",
    "]",
    "[[",
    "]]",
    ":",
    "tag:",
    "path:",
    "file:",
    "#",
    "a",
    "word",
    "海",
    "\n",
]


@given(st.lists(st.sampled_from(PARTS) | st.characters()).map("".join))
def test_any_text_parses(text):
    query = parse_query(text)
    assert all(query.phrases) and all(query.without_phrases) and all(query.without_words)
    assert query.has_operators or query.text == " ".join(text.split())


@pytest.mark.parametrize(
    "unit", ["[", " [a", " [a:", " [a:[[", "[1 ", "$", "`", "%%", '"', " “", " tag:“", " -"]
)
def test_repeated_marks_do_not_slow_the_parser(unit):
    """At this length a parser that is not linear would take minutes."""
    text = unit * 100_000
    assert len(parse_query(text).text) <= len(text)
