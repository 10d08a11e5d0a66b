import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.notes.limits import MAX_FRONTMATTER_CHARS, MAX_FRONTMATTER_DEPTH
from vaultkit.notes.marking import marking
from vaultkit.notes.parse import parse_note
from vaultkit.notes.text import decode

FORMS = [
    "vaultkit: VALUE",
    "VaultKit :   VALUE  # why",
    "\"vaultkit\": 'VALUE'",
    "vaultkit: [tier1, VALUE]",
    "vaultkit:\n  - VALUE\n  - tier1",
    "vaultkit:\n- tier1\n\n- VALUE",
    "vaultkit:\n  VALUE",
    "vaultkit: VALUE\nvaultkit: tier1",
    "vaultkit: tier1\nVAULTKIT: VALUE",
    '{"a": 1, "vaultkit": "VALUE", "b": 2}',
    '{\n\t"vaultkit": ["VALUE"],\n\t"b": 2\n}',
    '"v\\x61ult\\u006bit": VALUE',
    '? "vault\\\n  kit"\n: VALUE',
    "ｖａｕｌｔｋｉｔ： VALUE",
    "vault\u200bkit: VALUE",
    "vaultkit:VALUE",
    "vaultkit:: VALUE",
    "!!str vaultkit: VALUE",
    "tags:\n  vaultkit: VALUE",
    "<<: {vaultkit: VALUE}",
    'a: "open\nvaultkit: VALUE\nb: shut"',
]
PLACES = [
    "---\n%s\n---\nText",
    "\n \n---\n%s\n---",
    "--- \n%s\n",
    "---\n%s\nbad: @\n---\n",
    "---\n%s\n...\nText",
]
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_honoured_in_every_place(form):
    for place in PLACES:
        for value in ("tier2", "Source", "excluded", "PROTECTED"):
            text = place % form.replace("VALUE", value)
            assert marking(text) == (value.lower(), None), text
            assert parse_note(text.encode()).lowering == value.lower()


@pytest.mark.parametrize(
    "block", ["a: &p protected\nvaultkit: *p", "vaultkit: >\n protected", "a: b vaultkit: protected"]
)
def test_aliases_folded_text_and_a_lost_line_break(block):
    assert marking(f"---\n{block}\n---\n") == ("protected", None)


@pytest.mark.parametrize("value", ["private", "", "[]", "true", "1", "{a: tier1}", "[tier1, x]", "tier1 x"])
@pytest.mark.parametrize("rest", ["", "bad: @\n"])
def test_any_other_value_protects_and_warns(value, rest):
    note = parse_note(f"---\nvaultkit: {value}\n{rest}---\n".encode())
    assert note.lowering == "protected"
    assert note.problems[0].code == "vaultkit-property"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "vaultkit: protected",
        "---\n---\nvaultkit: protected\n",
        "Text\n\n---\nvaultkit: protected\n---\n",
        "---\n# vaultkit: protected\n---\n",
        "---\n# vaultkit: protected\nbad: @\n---\n",
        "---\ntags: [vaultkit]\nvaultkit-version: 2\nuses:\n  vaultkit: 1.2\n---\n",
        '---\ntitle: "vaultkit: protected"\n---\n',
        "---\ntitle: Using vaultkit: a guide\n---\n",
        "---\nsee:\n" + '  - "[[Note]]"\n' * 2000 + "---\n",
    ],
    ids=lambda text: text[:40],
)
def test_a_mention_is_not_a_marking(text):
    assert marking(text) == (None, None)


@pytest.mark.parametrize(
    "block",
    [
        "a: " + "x" * MAX_FRONTMATTER_CHARS,
        "a: " + "[" * MAX_FRONTMATTER_DEPTH + "]" * MAX_FRONTMATTER_DEPTH,
        "a: " + "[b: " * 33 + "]" * 33,
        "a: " + "{" * 50_000,
        "a:\n" + "- " * 20_000,
        "".join(" " * n + "a:\n" for n in range(MAX_FRONTMATTER_DEPTH + 1)),
        "".join(" " * 2 * n + "- a:\n" for n in range(33)),
        "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(70)),
        ALIAS_BOMB,
    ],
    ids=lambda block: block[:16],
)
def test_frontmatter_past_a_limit_protects_and_warns(block):
    note = parse_note(f"---\n{block}\n---\nText".encode())
    assert (note.lowering, note.card.properties) == ("protected", {})
    assert [problem.code for problem in note.problems] == ["vaultkit-property", "invalid-frontmatter"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
)
@pytest.mark.parametrize("tail", [b"", b"\xe9", b"\0" * 99])
def test_no_encoding_hides_a_marking(encoding, tail):
    data = ("---\r\ntitle: " + "語" * 300 + "\r\nvaultkit: protected\r\n---\r\n").encode(encoding) + tail
    assert marking(decode(data)[0]).lowering == "protected"


@pytest.mark.parametrize("head", [b"\xef\xbb\xbf" * 2, "ï»¿".encode(), b"\0\0", b"\n\0\n\0\n\0", b"\xa0\n"])
def test_no_debris_before_the_fence_hides_a_marking(head):
    assert marking(decode(head + b"---\na: caf\xe9\nvaultkit: protected\n---\n")[0]).lowering == "protected"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(("filler", "expected"), [(60_000, "tier2"), (70_000, "protected")])
def test_the_head_of_a_huge_note_is_enough(encoding, filler, expected):
    data = f"---\na: {'🌱' * filler}\nvaultkit: tier2\n---\n{'語' * 200_000}".encode(encoding)
    assert marking(decode(data[: 256 * 1024])[0]).lowering == parse_note(data).lowering == expected


@given(*[st.text("ab:#[]{}'\"|>&*!?, \t\n\\", max_size=20)] * 2)
def test_nothing_around_the_line_undoes_protection(before, after):
    assert marking(f"---\n{before}\nvaultkit: protected\n{after}\n---\n").lowering == "protected"


def test_light_modules_load_no_parser():
    script = (
        "import sys, vaultkit.notes.text, vaultkit.links.graph\n"
        "from vaultkit.notes.marking import marking\n"
        "marking('---\\ntags: [a, b]\\n---\\nvaultkit')\n"
        "print({'yaml', 'markdown_it', 'frontmatter'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
