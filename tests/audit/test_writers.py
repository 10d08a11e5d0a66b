import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from vaultkit import Vault
from vaultkit.audit.shape import shape_of
from vaultkit.audit.writers.as_html import to_html
from vaultkit.audit.writers.as_json import to_json
from vaultkit.audit.writers.as_markdown import to_markdown
from vaultkit.audit.writers.groups import sections
from vaultkit.notes.parse import parse_note
from vaultkit.vault import keeper_of

NAME = "<img src=x onerror=alert(1)> `a` *b* $c$ \"d' \x1b\u202e"
FILES = {
    f"{NAME}/{NAME}.md": "[[</script><script>alert(1)</script> <!-- ![x](y) www.example.com @a]] [[B]]",
    "B.md": f"[[{NAME}]] [x](%5B%5BB%5D%5D%20%25%25%0A%0A-%20a)",
    f"{NAME}.canvas": "{",
}


@pytest.fixture
def vault(make_vault):
    return Vault(make_vault(FILES, "<b>vault"))


def test_json_round_trips_without_raw_controls(vault):
    report = vault.audit()
    assert json.loads(text := to_json(report)) == report
    assert not re.search("[\x1b\u202e]", text)


def test_markdown_keeps_text_as_text(vault):
    text = to_markdown(vault.audit())
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert {each.type for each in inline} == {"text", "code_inline"}
    assert "</script><script>alert(1)</script> <!-- ![x](y)" in "".join(each.content for each in inline)
    note = parse_note(text.encode())
    assert (note.references, note.card.tags, note.comments) == ([], [], [])


def test_html_keeps_text_as_text_and_loads_nothing(vault):
    page = to_html(vault.audit(), shape_of(keeper_of(vault).catalogue()))
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert [tag for tag, _ in tags if tag in ("script", "img", "link")] == ["script", "script"]
    assert not any(name in ("src", "href") or name.startswith("on") for _, each in tags for name in each)
    data = json.loads(re.search('application/json">(.*?)</script>', page)[1])
    assert any("</script>" in group["title"] for group in data["groups"])
    assert str(vault.root.parent) not in page


def test_like_findings_are_read_together(make_vault):
    files = {f"raw/N{number}.md": f"[[Gone]] {number}" for number in range(30)} | {"A.md": "[[Else]]"}
    parts = sections(Vault(make_vault(files)).audit())
    assert [(part.kind, [len(group.findings) for group in part.groups]) for part in parts] == [
        ("broken-reference", [30, 1]),
        ("orphan-note", [30, 1]),
        ("uncited-source", [30]),
    ]


def test_the_picture_stays_small_and_counts_every_note(make_vault):
    files = {
        f"F{number % 9}/S{number % 50}/N{number}.md": f"[[N{number * 7 % 200}]]" for number in range(200)
    }
    shape = shape_of(keeper_of(Vault(make_vault(files))).catalogue())
    assert (len(shape.folders), shape.folders_left_out, shape.folders[0].tiers.total()) == (40, 170, 200)
    assert sum(node.weight for node in shape.between_folders.nodes) == 200
    assert len(shape.between_folders.nodes) <= 25
    assert len(shape.between_notes.nodes) == 36
