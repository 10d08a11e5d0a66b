import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources import documents
from vaultkit.notes.parse import parse_note
from vaultkit.sources.document import Unfit
from vaultkit.sources.formats import to_markdown

TABLE = "| Name | Cost |\n| --- | --- |\n| Café | 1,50 |\n| Tea | 007 |"


@pytest.mark.parametrize(
    "data",
    [
        'Name,Cost\nCafé,"1,50"\nTea,007',
        'Name, Cost\nCafé, "1,50"\nTea, 007\n',
        "Name;Cost\nCafé;1,50\nTea;007\n",
        "```csv\nName;Cost\nCafé\0;1,50\nTea;007\n```\n",
        "Name;Cost\r\nCafé;1,50\r\nTea;007\r\n".encode("cp1252"),
        "Name\tCost\rCafé\t1,50\rTea\t007\r".encode("utf-16"),
        "\ufeffsep=|\nName|Cost\nCafé|1,50\nTea|007\n",
        ";;;\n;Name;Cost;\n\n;Café;1,50;\n;Tea;007;\n;;;\n\x1a",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(convert, data):
    assert convert("a.csv", data).markdown == TABLE


@pytest.mark.parametrize(
    ("data", "markdown"),
    [
        ("Prices, 2026\n\nName;Cost\nCafé;1,50\nTea;007\n", f"Prices, 2026\n\n{TABLE}"),
        ("# Exported\nName;Cost\nCafé;1,50\nTea;007\n", f"\\# Exported\n\n{TABLE}"),
        ("a\n1\n", "| a |\n| --- |\n| 1 |"),
        (
            'a,b\n"x|y\nz",[[c]],extra\n',
            "| a | b |  |\n| --- | --- | --- |\n| x\\|y<br>z | [\\[c]] | extra |",
        ),
    ],
)
def test_no_value_of_a_csv_is_lost(convert, data, markdown):
    assert convert("a.csv", data).markdown == markdown


def test_windows_1252_text(convert):
    markdown, remark = convert("a.txt", "“Déjà vu” – 5 €\r\n".encode("cp1252"))
    assert markdown == "“Déjà vu” – 5 €"
    assert "guessed" in remark


def test_json_is_laid_out_with_its_values_as_written(convert):
    assert convert("a.json", r'{"a":[1.10,{}],"a":"caf\u00e9, \"x\""}').markdown == (
        '```json\n{\n  "a": [\n    1.10,\n    {}\n  ],\n  "a": "café, \\"x\\""\n}\n```'
    )


@pytest.mark.parametrize("text", ['{"a": "http://b", // why\n /* c */ "d": [1,],}', '{"a": 1}\n{"a": 2}'])
def test_json_with_comments_or_in_lines_is_kept_as_it_is(convert, text):
    assert convert("a.json", text).markdown == f"```json\n{text}\n```"


def test_code_cannot_close_its_fence(convert):
    assert convert("a.py", "x = '''\n```\n%% <!--'''\n").markdown == "````py\nx = '''\n```\n%% <!--'''\n````"
    assert convert("a.ipynb", documents.notebook("Done")).markdown == (
        '````r\ncat("\n```\n")\n````\n\n# Analysis\nDone'
    )


def test_frontmatter_is_shown_as_code(convert):
    markdown, remark = convert("a.md", "---\nvaultkit: protected\n---\nBody")
    assert markdown == "```yaml\nvaultkit: protected\n```\n\nBody"
    assert "does not carry over" in remark


def test_comment_marks_are_escaped_outside_code(convert):
    text = "5%% `a%%` <!-- b\n\n```\n%%time\n```\n\nend"
    assert convert("a.txt", text).markdown == "5%\\% `a%%` <\\!-- b\n\n```\n%%time\n```\n\nend"
    assert convert("a.md", "%%meant%% 5%% end").markdown == "%%meant%% 5%\\% end"


@given(st.lists(st.sampled_from([*"%`$\\\n >a", "%%", "<!--", "-->", "```", "    ", "<div>", "\0", "\n\n"])))
def test_nothing_in_a_text_is_hidden(pieces):
    markdown = to_markdown("a.txt", f"{'word ' * 400}\n{''.join(pieces)}end".encode(), None, True).markdown
    assert parse_note(markdown.encode()).comments == []


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", 'a,b\n1,2\n3,"4\n5,6\n', "line 3 is never closed"),
        ("a.json", '{\n"a": [1,\n', "line 3"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", "words", "No line"),
        ("a.ipynb", "[]", "not a notebook"),
        ("a.txt", bytes(range(256)), "corrupt"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cannot be imported"),
        ("a.rtf", "{\\rtf1 text}", "cannot be imported"),
        ("a.txt", " \n", "empty"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_its_cause(convert, name, data, cause):
    with pytest.raises(Unfit, match=cause):
        convert(name, data)
