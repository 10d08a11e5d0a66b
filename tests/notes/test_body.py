import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vaultkit.notes.blocks import read_blocks
from vaultkit.notes.linktext import parse_link
from vaultkit.notes.parse import parse_note
from vaultkit.notes.text import blank_comments


def parse(text):
    return parse_note(text.encode())


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[a]b]] [[x [[c]] [[d\ne]] [[]] [[|f]] [[g%20h]]", ["a]b", "c", "g%20h"]),
        (r"\[[a]] \\[[b]]", ["b"]),
        ("[a](b c) [a]() [a](<d e> 't') [a](f(1).md) [a](./g:h) [a](i:j)", ["d e", "f(1).md", "./g:h"]),
        ("[![a](b.png)](c) [d [e] `]`](f)", ["b.png", "c", "f"]),
        ("$[[a]]$ $5 [[b]] $6, $ [[c]] $", ["b", "c"]),
        ("$5 [[a]] `$x` [[b]]", ["a", "b"]),
        ("Text\n$$\n[[a]]\n\n- [[b]]\n=\n$$ [[c]]", ["c"]),
        ("Text $$\n[[a]]\n$$\n[[b]]\n\n$$\n[[c]]\n$$", ["b"]),
        ("$$ unclosed\n\n[[a]]", ["a"]),
        ("> ```\n> [[a]]\n\n[[b]]", ["b"]),
        ("`a\n\n[[b]]`", ["b"]),
        ("| a |\n|---|\n| ` |\n| [[b]] ` |", ["b"]),
        ("x <b title='[[a]]'>[[b]]</b> <!-- [[c]] -->", ["b"]),
        ("x <!-- [[a]]\n\n[[b]] --> [[c]]", ["c"]),
        ("Text[^1]\n[^1]: [[a]]\n\n    [[b]]\n\nText\n\n    [[c]]", ["a", "b"]),
        ("".join("  " * depth + "- x\n" for depth in range(40)) + "\n[[a]]", ["a"]),
    ],
)
def test_where_links_count(text, targets):
    assert [link.target for link in parse(text).references] == targets


def test_what_a_reference_records():
    text = "![[a#b#c|d|e]]\n> \\![[f]] %% [g](h%20i#j%20k) %%\n\n[l]: m.png 't'\n\n<p><img src='n.png'></p>"
    assert parse(text).references == [
        ("embed", "![[a#b#c|d|e]]", "a", "b#c", "d|e", 1, None, False),
        ("wikilink", "[[f]]", "f", None, None, 2, None, False),
        ("markdown", "[g](h%20i#j%20k)", "h i", "j k", "g", 2, None, True),
        ("definition", "[l]: m.png 't'", "m.png", None, "l", 4, None, False),
        ("html", "src='n.png'", "n.png", None, None, 6, None, False),
    ]


@pytest.mark.parametrize("text", ["[[a#b|c]]", "![[a]]", "[a [b]](<c d>)", "![a](b.png)"])
def test_a_whole_link_reads_as_it_does_in_a_note(text):
    assert [parse_link(f" {text} ")] == parse(text).references


@pytest.mark.parametrize("text", ["", "a", "[[a]] [[b]]", "[a](b) [c](d)", "[a](https://b)", "[[ ]]"])
def test_anything_else_is_not_a_whole_link(text):
    assert parse_link(text) is None


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("**#a** _#b_ ==#c== <i>#d</i> x*#no x=#no", ["a", "b", "c", "d"]),
        (">#a\n>#b x>#no", ["a", "b"]),
        ("|#a|\n|-|\n|#b|\n\nx|#no", ["a", "b"]),
        ("#a—b #c… #d#e #1/2", ["1/2", "a", "c", "d", "e"]),
        ("x <i style='color: #fff'> $a #no$ [[a #no]] [a](<b #no>)", []),
    ],
)
def test_where_tags_count(text, tags):
    assert parse(text).card.tags == tags


def test_comment_tags_are_those_seen_nowhere_else():
    card = parse("---\ntags: c\n---\n#a %% #a #b #c %%").card
    assert (card.tags, card.comment_tags) == (["a", "b", "c"], ["b"])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a %% x\n\n# x\n\n- x %% b", "a b"),
        ("a %% x\n\nx", "a"),
        ("a <!-- x\n\nx", "a"),
        ("a <!-- x\n\n```\nx --> b", "a b"),
        ("a <!--> b", "a b"),
        ("<div>\n%% x %% a <!-- x\n\nx -->\n</div>", "<div> a </div>"),
        ("`%%` a `<!--`\n```\n%%\n```\n\n    %%\n\nb", "`%%` a `<!--` ``` %% ``` %% b"),
        ("%%\n```\n%%\n```\n%% a", "a"),
        ("%%\n\n    x %%\n\na", "a"),
        ("<!-- %% --> a\n\n%% <!-- %% b <!-- x -->", "a b"),
        (r"\%% a %% C:\%% b", r"\%% a b"),
        ("$5 %% x 6$ x %% [[a|%% x %%]]", "$5 [[a| ]]"),
        ("[a](https://b/1%%) c %% [x](https://x%%) d", "[a](https://b/1%%) c ) d"),
        ("# a %% x\nx %% b", "# a b"),
    ],
)
def test_what_comments_hide(text, shown):
    assert " ".join(blank_comments(text, parse(text).comments).split()) == shown


def test_links_after_a_stray_html_opener_still_count():
    assert [(link.target, link.commented) for link in parse("a <!-- [[b]]").references] == [("b", True)]


def test_only_top_level_headings_count():
    parsed = parse("> # No\n\n- # No\n\n# C# #\nA\nB\n===\n#\nx <!--\n# No\n-->\n\n%%\n## Draft\n%%")
    assert parsed.headings == [(1, "C#", 5), (1, "A B", 6), (1, "", 9), (2, "Draft", 15)]


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("x\n\na\nb ^id \n\nx", (4, 3, 4)),
        ("- x\n- a ^id\n  - b\n\n\nx", (2, 2, 3)),
        ("x\n\n- a\n- b\n\n^id", (6, 3, 4)),
        ("|a|\n|-|\n|b|\n^id", (4, 1, 3)),
        ("> a\n>\n> b\n^id", (4, 1, 4)),
        ("```\na\n```\n^id", (4, 1, 3)),
        ("![[a.png]]^id", (1, 1, 1)),
    ],
)
def test_the_lines_that_a_block_id_names(text, block):
    assert parse(text).blocks == [("id", *block)]


def test_citations_are_code_spans_outside_comments():
    span = "`code:src/pay.py#L10-L30@3f9a1c2b7d4e`"
    text = f"x\n{span} `code:a#L1-L2@abc`\n%% {span} %%\n```\n{span}\n```"
    assert parse(text).citations == [("src/pay.py", 10, 30, "3f9a1c2b7d4e", 2)]


@pytest.mark.parametrize("marker", ["> ", "- "])
def test_nesting_past_the_limit_warns_and_loses_nothing(marker):
    parsed = parse("x\n\n" + marker * 500 + "[[a]]\n\n# After")
    assert [(problem.code, problem.line) for problem in parsed.problems] == [("nesting", 3)]
    assert (parsed.references[0].target, parsed.card.title) == ("a", "After")


PREFIXES = st.lists(st.sampled_from(["> ", "- ", "1. ", "2) ", "  ", "    ", "\t"]), max_size=2).map("".join)
CONTENTS = st.sampled_from(["", "a", "a", "# h", "---", "===", "* * *", "```", "<div>", "<!--", "-->", "<b>"])
STOCK = MarkdownIt("commonmark").disable("inline")
LEAVES = ("paragraph_open", "heading_open", "fence", "code_block", "html_block", "hr")


@settings(max_examples=300)
@given(st.lists(st.tuples(PREFIXES, CONTENTS).map("".join), max_size=8))
def test_blocks_are_those_of_stock_markdown_it(lines):
    text = "\n".join(lines) + "\n"
    expected = [tuple(token.map) for token in STOCK.parse(text) if token.type in LEAVES]
    assert [(leaf.line, leaf.end_line) for leaf in read_blocks(text, 0).leaves] == expected
