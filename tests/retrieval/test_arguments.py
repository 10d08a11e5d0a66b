"""Bad input gets one sentence, and no input gets any other exception."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.retrieval.answers import OTHERS, note, size
from tests.retrieval.test_query import PARTS
from vaultkit import RequestError

FILES = OTHERS | {
    "a.md": note("# A\nA word, 海. [[Music]] ^id", tags=["a"], n=1, due="2025-01-31"),
    "b.canvas": "{}",
}
REQUIRED = {
    "search_knowledge": {"query": "word"},
    "get_context": {"objective": "word"},
    "get_note_section": {"path": "a.md", "max_chars": 10},
    "get_note_metadata": {"path": "a.md"},
    "get_related_notes": {"path": "a.md"},
    "list_notes": {},
    "get_vault_overview": {},
}
BAD = {
    "search_knowledge": [
        ({"query": " "}, "query must have from 1 to 500"),
        ({"query": "x" * 501}, "it has 501"),
        ({"query": None}, "query must be text"),
        ({"query": "\ud800"}, "UTF-8"),
        ({"limit": 11}, "from 1 to 10"),
        ({"limit": 0}, "from 1 to 10"),
        ({"limit": True}, "whole number"),
        ({"limit": 1.5}, "whole number"),
        ({"scope": "excluded"}, "default, tier2, source"),
        ({"mode": "fuzzy"}, "hybrid, keyword, semantic"),
        ({"explain": "yes"}, "true or false"),
        ({"tags": ["a"] * 21}, "at most 20"),
        ({"folder": "../x"}, "outside the vault"),
        ({"modified_after": "last week"}, "modifiedAfter must be an ISO 8601"),
        ({"modified_before": "2025-02-30"}, "modifiedBefore must be an ISO 8601"),
        ({"properties": ["a"]}, "properties must be an object"),
        ({"properties": {"n": None}}, "properties.n must be a value"),
        ({"properties": {"n": {"gt": 1}}}, '"gte", "lte" or both'),
        ({"properties": {"n": {"gte": "soon"}}}, "properties.n.gte must be a number or"),
        ({"properties": {"n": {"gte": 1, "lte": "2025-01-01"}}}, "mixes a number and a date"),
    ],
    "get_context": [
        ({"objective": "x" * 2001}, "from 1 to 2,000"),
        ({"max_chars": 16_001}, "maxChars must be a whole number from 1 to 16000"),
        ({"code_paths": [1]}, "codePaths"),
        ({"code_paths": ["a"] * 21}, "at most 20"),
    ],
    "get_note_section": [
        ({"max_chars": None}, "Give a heading, or maxChars"),
        ({"max_chars": 8001}, "from 1 to 8000"),
        ({"heading": "A", "max_chars": 6001}, "from 1 to 6000"),
        ({"offset": -1}, "offset must be"),
        ({"offset": 999}, "offset must be"),
    ],
    "get_note_metadata": [
        ({"path": "../a.md"}, "outside the vault"),
        ({"path": "/a.md"}, "outside the vault"),
        ({"path": "[[x/../a]]"}, "outside the vault"),
        ({"path": "b.canvas"}, "not a note"),
        ({"path": "vaultkit.toml"}, "No note"),
        ({"path": "[[#A]]"}, "No note"),
        ({"path": "x" * 300 + ".md"}, "No note"),
    ],
    "get_related_notes": [({"limit": 11}, "from 1 to 10"), ({"similar": "no"}, "true or false")],
    "list_notes": [
        ({"limit": 101}, "from 1 to 100"),
        ({"sort": "-"}, "sort must be"),
        ({"cursor": "page 2"}, "nextCursor"),
        ({"cursor": "é"}, "nextCursor"),
    ],
    "get_vault_overview": [({"scope": "all"}, "default, tier2, source")],
}


@pytest.mark.parametrize("tool", BAD)
def test_bad_input_is_named_in_one_line(tool, vault_of):
    call = getattr(vault_of(FILES), tool)
    for arguments, message in BAD[tool]:
        with pytest.raises(RequestError) as error:
            call(**REQUIRED[tool] | arguments)
        said = str(error.value)
        assert message in said and "\n" not in said and len(said) < 300, arguments


def test_limits_follow_the_budgets(vault_of):
    vault = vault_of(FILES, "[budgets]\ndefault_search_limit = 1\nmax_search_results = 2")
    assert len(vault.search_knowledge("the")["results"]) == 1
    with pytest.raises(RequestError, match="from 1 to 2"):
        vault.search_knowledge("the", limit=3)


TEXT = st.lists(
    st.sampled_from([*PARTS, "%%", "$", "`", "^id", "a.md", "/", "2025-01-31", "trian", "İ", "ﷺ"])
    | st.characters(),
    max_size=12,
).map("".join)
VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["n", "due", "gte", "lte"]), inner, max_size=2)
    ),
    max_leaves=4,
)
FILTERS = ["scope", "project", "folder", "tags", "properties", "modified_after"]
ARGUMENTS = {
    "search_knowledge": ["query", "limit", "mode", "explain", *FILTERS],
    "get_context": ["objective", "code_paths", "max_chars"],
    "get_note_section": ["path", "heading", "max_chars", "offset"],
    "get_related_notes": ["path", "limit", "similar"],
    "list_notes": ["sort", "limit", "cursor", *FILTERS],
}


def test_any_query_is_answered(vault_of, with_model):
    vault = vault_of(FILES)

    @given(TEXT.filter(lambda text: text.strip() and not any("\ud800" <= each <= "\udfff" for each in text)))
    def check(text):
        assert size(vault.search_knowledge(text, explain=True)) < 10_000
        assert size(vault.get_context(text)) < 10_000

    check()
    for mark in ("[", "$", "`", "%%", '"', "a-", "海"):
        check.hypothesis.inner_test((mark * 500)[:500])


@pytest.mark.parametrize("tool", ARGUMENTS)
def test_any_argument_is_answered_or_refused(tool, vault_of):
    call = getattr(vault_of(FILES), tool)

    @settings(max_examples=80)
    @given(st.sampled_from(ARGUMENTS[tool]), TEXT | VALUE)
    def check(name, value):
        try:
            answer = call(**REQUIRED[tool] | {name: value})
        except RequestError as error:
            assert str(error).encode().endswith((b".", b"?"))
        else:
            assert size(answer) < 10_000

    check()
