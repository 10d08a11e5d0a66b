"""Excerpts show why a note matched: as written, at the right place, within the budget."""

import pytest

from tests.retrieval.answers import note, paths
from vaultkit import Vault

LONG = "Plain words fill this line. " * 60
TEXT = f"""---
description: All about the narwhal and the beluga
aliases:
  - Tusker
tags: [beluga]
habitat: floes
---
# Arctic guide

The tusker likes floes, says this handbook.

## Diet

{LONG}It eats **Crème brûlée** too. {LONG}

### Winter clams

- first item
- the urchin is second

{"这是一些文字。" * 90}海象住在北极。{"这是一些文字。" * 90}
"""


def evidence(vault, query):
    return vault.search_knowledge(query)["results"][0]["evidence"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_an_excerpt_has_its_kind_line_and_heading(newline, vault_of):
    vault = vault_of({"Handbook.md": "\ufeff" + TEXT.replace("\n", newline)})
    for query, shown, place in [
        ("narwhal", "narwhal", ("frontmatter", 2, None)),
        ("tusker", "Tusker", ("alias", 4, None)),
        ("floes", "habitat: floes", ("frontmatter", 6, None)),
        ("arctic", "Arctic guide", ("title", 8, None)),
        ("handbook", "Handbook", ("path", None, None)),
        ("creme brulee", "**Crème brûlée**", ("body", 14, "Diet")),
        ("clam", "Winter clams", ("heading", 16, "Winter clams")),
        ("urchins", "the urchin", ("body", 19, "Winter clams")),
        ("海象", "海象住在北极", ("body", 21, "Winter clams")),
        ("beluga", "beluga", ("tag", 5, None)),
    ]:
        first = evidence(vault, query)[0]
        assert shown in first["text"], query
        assert (first["kind"], first["line"], first["heading"]) == place, query


def test_a_field_is_not_placed_where_its_words_happen_to_stand(vault_of):
    vault = vault_of(
        {
            "Canvas.md": "Intro.\n\nA Canvas is large.",
            "b.md": "---\nsummary: Seals and their kind\nkind: pinniped\n---\n%% Seals %%\n# Seals\n",
            "c.md": "An otter.\n\nSee #otter\n",
        }
    )
    for query, place in {
        "canvas": ("title", None),
        "pinniped": ("frontmatter", 3),
        "seals": ("title", 6),
        "otter": ("tag", 3),
    }.items():
        first = evidence(vault, query)[0]
        assert (first["kind"], first["line"]) == place, query


@pytest.mark.parametrize("budget", [1, 25, 360, 1000])
def test_excerpts_are_as_written_and_share_one_budget(budget, vault_of):
    vault = vault_of({"a.md": TEXT}, f"[budgets]\nsearch_excerpt_chars = {budget}")
    lines = TEXT.split("\n")
    for query in ("urchin", "creme urchin tusker clams 海象 narwhal", "plain words", "北极"):
        found = evidence(vault, query)
        assert 1 <= len(found) <= 3
        assert sum(len(each["text"]) for each in found) <= budget
        for each in found:
            assert each["text"].strip()
            if each["kind"] in ("body", "heading"):
                assert each["text"] in TEXT
                assert each["text"].split("\n")[0] in lines[each["line"] - 1]


def test_comments_stay_out_of_search_and_context_but_not_of_a_read(vault_of, with_model):
    text = (
        "# Walrus %%hush%%\n\nA walrus %%hush%% dives <!-- hush --> deep.\n\n%%\nwalrus hush [[b]]\n\n## Hush\n%%\n"
        "## Food <!-- hush -->\nA walrus eats `%%clams%%`.\n\n%% never closed, walrus hush\n"
    )
    vault = vault_of({"a.md": note(text), "b.md": "Other."})
    for query in ("hush", '"walrus hush"'):
        assert paths(vault.search_knowledge(query, mode="keyword")) == []
    for query in ("walrus", "walrus dives deep", "food clams", "a"):
        for answer in (vault.search_knowledge(query), vault.get_context(query)):
            assert set(paths(answer)) == {"a.md"}
            assert "hush" not in str(answer).lower()
    assert "%%clams%%" in evidence(vault, "clams")[0]["text"]
    assert vault.get_note_section("a.md", max_chars=500)["content"].strip() == text.strip()


def test_excerpts_do_not_overlap(make_vault):
    text = "- a walrus\n- between\n- narwhal and manatee\n"
    vault = Vault(make_vault({"a.md": text}), policy="open")
    evidence = vault.search_knowledge("walrus narwhal manatee")["results"][0]["evidence"]
    assert [each["text"] for each in evidence] == ["- narwhal and manatee", "- a walrus\n- between"]
