import pytest
import yaml

from vaultkit.notes.parse import parse_note


def note(block, body=""):
    return parse_note(f"---\n{block}\n---\n{body}".encode())


@pytest.fixture(autouse=True, params=["libyaml", "python"])
def parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[
            (text, text)
            for text in ("no", "on", "10:30", "2024-01-15", "1_000", ".nan", ".inf", "1e999", "=")
        ],
        *[
            ("", None),
            ("~", None),
            ("True", True),
            ("-012", -12),
            ("0x1F", 31),
            ("0o17", 15),
            ("1e3", 1000.0),
        ],
        ("'1'", "1"),
        ("!!str 1", "1"),
        ("!!python/name:os.getcwd x", "x"),
        ("12345678901234567890", "12345678901234567890"),
        pytest.param("9" * 5000, "9" * 5000, id="giant"),
        ("{{date}}", {"{date}": None}),
        ("[&x {a: 1}, *x]", [{"a": 1}, {"a": 1}]),
    ],
)
def test_values_are_yaml_core_and_fit_json(written, value):
    found = note(f"a: {written}").card.properties["a"]
    assert (found, type(found)) == (value, type(value))


def test_keys_are_strings_as_written():
    keys = ["content", "handler", "2024", "on", "null", "1.10"]
    assert list(note("\n".join(f"{key}: x" for key in keys)).card.properties) == keys


def test_json_with_an_escaped_emoji():
    assert note('{"tags":["\\ud83c\\udf31"]}').card.tags == ["🌱"]


def test_a_lone_surrogate_never_gets_through():
    assert note('a: "\\ud800"').card.properties in ({}, {"a": "\ufffd"})


@pytest.mark.parametrize(
    ("text", "code", "line", "cause"),
    [
        ("---\na: 1\nb: @x\n---\n", "invalid-frontmatter", 3, "starts with @"),
        ("---\na: 1\nb: 2\na: 3\n---\n", "invalid-frontmatter", 4, '"a" is repeated'),
        ("---\na: *bold*\n---\n", "invalid-frontmatter", 2, "quotes"),
        ("---\na: &a [*a]\n---\n", "invalid-frontmatter", 2, "quotes"),
        ("---\n- a\n---\n", "invalid-frontmatter", 2, "name: value"),
        ("---\na: \x01\n---\n", "invalid-frontmatter", 2, "control character"),
        ("---\na: 1\nText", "invalid-frontmatter", 1, "never closed"),
        ("\n\n---\na: 1\n---\n", "late-frontmatter", 3, "must start"),
        ("---\na: 1\nTag: x\n---\n", "legacy-property", 3, '"tags"'),
        ("---\nalias: x\n---\n", "legacy-property", 2, '"aliases"'),
        ("---\ntags: a, b\n---\n", "legacy-property", 2, "commas"),
    ],
)
def test_problems_have_a_line_and_a_cause(text, code, line, cause):
    [problem] = parse_note(text.encode()).problems
    assert (problem.code, problem.line) == (code, line)
    assert cause in problem.message


@pytest.mark.parametrize(
    "text", ["---\n---\n", "---\n# remark\n---", "\n---\nProse.\n\n---\n", "---\n\nProse."]
)
def test_empty_frontmatter_and_rules_are_no_problem(text):
    assert parse_note(text.encode()).problems == []


def test_the_raw_block_and_the_body():
    parsed = note("a: 1\nb: |\n  x", "Text\n")
    assert (parsed.frontmatter, parsed.body_start, parsed.line_count) == ("a: 1\nb: |\n  x", 22, 6)


def test_links_count_at_any_depth_when_they_are_the_whole_value():
    parsed = note('a: "see [[No]]"\nb: [[Nor]]\nc:\n  d:\n    - "[[Yes#H|y]]"\ne: "[t](Too.md)"')
    found = [(link.target, link.property, link.line) for link in parsed.references]
    assert found == [("Yes", "c", 6), ("Too.md", "e", 7)]


@pytest.mark.parametrize(
    ("block", "title"), [("title: Own", "Own"), ("Title: 1984", "1984"), ("title:", "H")]
)
def test_the_title_property_comes_before_the_first_h1(block, title):
    assert note(block, "## Sub\n# H\n").card.title == title
