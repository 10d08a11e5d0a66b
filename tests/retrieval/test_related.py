import pytest

from tests.retrieval.answers import OTHERS, note, paths


def relations(answer):
    return [(each["relationship"], each["path"]) for each in answer["results"]]


def test_mutual_links_come_first_then_outgoing_then_backlinks(vault_of):
    vault = vault_of(
        {
            "Hub.md": note("[[z]] [[n]] ![[m#Part]] [[Hub]] [[Missing]] ![[a.png]] `[[code]]`", up="[[y]]"),
            "z.md": "[[hub|back]]",
            "y.md": "[back](Hub.md)",
            "b.md": "\n\n[[Hub#Any]]",
            "a.md": note(depends_on="[[Hub]]"),
        }
        | dict.fromkeys(["m.md", "n.md", "code.md", "a.png"], "Text.")
    )
    answer = vault.get_related_notes("Hub", limit=10)
    assert relations(answer) == [
        ("mutual", "y.md"),
        ("mutual", "z.md"),
        ("outgoing", "m.md"),
        ("outgoing", "n.md"),
        ("backlink", "a.md"),
        ("backlink", "b.md"),
    ]
    assert "depends_on" in answer["results"][4]["evidence"] and "line 3" in answer["results"][5]["evidence"]
    fewer = vault.get_related_notes("Hub")
    assert (fewer["results"], fewer["truncated"], answer["truncated"]) == (answer["results"][:5], True, False)


def test_a_backlink_belongs_to_the_note_that_obsidian_would_open(vault_of):
    vault = vault_of({"A/Plan.md": "", "B/Plan.md": "", "B/Log.md": "[[Plan]]"})
    assert paths(vault.get_related_notes("A/Plan.md")) == []
    assert paths(vault.get_related_notes("B/Plan.md")) == ["B/Log.md"]


@pytest.mark.parametrize("linked", [True, False], ids=["links", "similar"])
def test_a_note_shows_its_own_tier_and_those_above(linked, vault_of):
    folders = ["wiki", "Archive", "raw", "Templates"]
    every = [f"{folder}/{folder} {number}.md" for folder in folders for number in (1, 2)]
    text = " ".join(f"[[{path}]]" for path in every) if linked else "Walrus tusks, whiskers and blubber."
    vault = vault_of(OTHERS | dict.fromkeys(every, text))
    for at, path in enumerate(every):
        shown = sorted(set(every[: at // 2 * 2 + 2]) - {path})
        assert sorted(paths(vault.get_related_notes(path, limit=10, similar=not linked))) == shown
        metadata = vault.get_note_metadata(path)
        assert metadata["outgoingLinks"] == metadata["backlinks"] == (shown if linked else [])


@pytest.mark.parametrize("model", [False, True], ids=["keyword", "hybrid"])
def test_similar_notes_are_unlinked_and_come_last(model, vault_of, request):
    if model:
        request.getfixturevalue("with_model")
    text = "Failed card payments are retried with exponential backoff."
    files = {"a.md": f"{text} [[c]]", "b.md": "Use backoff when card payments have failed.", "c.md": text}
    vault = vault_of(OTHERS | files | {"empty.md": ""})
    assert relations(vault.get_related_notes("a.md")) == [("outgoing", "c.md")]
    answer = vault.get_related_notes("a.md", similar=True)
    assert relations(answer) == [("outgoing", "c.md"), ("similar", "b.md")]
    assert "backoff" in answer["results"][1]["evidence"]
    assert paths(vault.get_related_notes("empty.md", similar=True)) == []
