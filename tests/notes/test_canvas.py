import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.notes.canvas import parse_canvas


def test_cards_link_from_their_own_lines():
    nodes = [
        {"type": "file", "file": "Cafe\u0301.md", "subpath": "#Menu"},
        {"type": "text", "text": '"file": "x"\r\n[[a]] `[[no]]`'},
        {"type": "link", "url": "https://example.com"},
        {"type": "group", "label": "[[no]]", "background": "b.png"},
        {"type": "group", "background": "b.png"},
    ]
    canvas = parse_canvas(('{"nodes": [\n' + ",\n".join(map(json.dumps, nodes)) + "]}").encode())
    assert [(link.kind, link.target, link.fragment, link.line) for link in canvas.references] == [
        ("canvas", "Café.md", "Menu", 2),
        ("wikilink", "a", None, 3),
        ("canvas", "b.png", None, 5),
        ("canvas", "b.png", None, 6),
    ]


@pytest.mark.parametrize("data", [b"", b"{}", b'{"x": ' + b"9" * 5000 + b"}"], ids=len)
def test_an_empty_canvas_is_fine(data):
    assert parse_canvas(data) == ([], None)


@pytest.mark.parametrize("data", [b"{", b"[]", b'{"nodes": 1}', b"\xff", b"[" * 200_000], ids=len)
def test_a_damaged_canvas_says_so(data):
    references, error = parse_canvas(data)
    assert references == []
    assert error.startswith("The canvas is")


VALUES = st.sampled_from(["file", "text", "group", "[[\ud800]]", "", 1, None, [], {}])


@given(st.lists(VALUES | st.dictionaries(st.sampled_from(["type", "file", "text", "subpath"]), VALUES)))
def test_odd_cards_are_passed_over(nodes):
    canvas = parse_canvas(json.dumps({"nodes": nodes}).encode())
    assert json.dumps(canvas, ensure_ascii=False).encode().endswith(b", null]")
