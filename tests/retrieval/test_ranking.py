"""Which note comes first, and why."""

import pytest

from tests.retrieval.answers import OTHERS, names, note, warnings
from vaultkit import NotFoundError, Vault
from vaultkit.models.fetch import pull
from vaultkit.models.rerank import SUGGESTED_RERANKER

FILLER = "Some plain words stand here."


@pytest.mark.parametrize(
    "path, text",
    [
        ("z walrus facts.md", FILLER),
        ("z.md", note(FILLER, aliases=["Walrus facts"])),
        ("z.md", f"Intro.\n## Walrus\n{FILLER}"),
        ("z.md", note(FILLER, tags=["walrus"])),
        ("z.md", note(FILLER, subject="walrus")),
    ],
    ids=["name", "alias", "heading", "tag", "property"],
)
def test_a_field_outweighs_the_body(path, text, vault_of):
    vault = vault_of(OTHERS | {"a.md": "Some walrus words stand here.", path: text})
    assert names(vault.search_knowledge("walrus")) == [path.removesuffix(".md"), "a"]


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
def test_an_exact_name_or_alias_comes_first(mode, vault_of, with_model):
    vault = vault_of(
        {
            "Retry policy.md": FILLER,
            "Retry policy review.md": "# Retry policy review\n" + "The retry policy, on call, C. " * 20,
            "Rota.md": note(FILLER, aliases=["On call"]),
            "C.md": FILLER,
            "C++.md": FILLER,
            "The Who.md": FILLER,
            "🦭.md": FILLER,
            "Before -after.md": FILLER,
            'The "big" move.md': FILLER,
        }
    )
    for query, first in {
        "retry policy": "Retry policy",
        "[[Retry Policy]]": "Retry policy",
        "Retry policy.md": "Retry policy",
        '"retry policy"': "Retry policy",
        "on-call": "Rota",
        "C": "C",
        "c++": "C++",
        "the who": "The Who",
        "🦭": "🦭",
        'The "big" move': 'The "big" move',
    }.items():
        assert names(vault.search_knowledge(query, mode=mode))[:1] == [first], query


OLD, NEW = (
    "Retry failed charges. Retry charges every minute.",
    "We now retry with a backoff, among other things.",
)


@pytest.mark.parametrize(
    "old, new",
    [
        ({"superseded_by": "[[new]]"}, {}),
        ({"Superseded-By": ["[[new|the new one]]"]}, {}),
        ({"supersededBy": "new"}, {}),
        ({}, {"supersedes": "[[old]]"}),
        ({"status": "Deprecated"}, {"supersedes": [["old"]]}),
    ],
)
def test_a_superseded_note_ranks_below_its_replacement_and_names_it(old, new, vault_of):
    answer = vault_of({"old.md": note(OLD, **old), "new.md": note(NEW, **new)}).search_knowledge(
        "retry charges"
    )
    assert names(answer) == ["new", "old"]
    assert [each.get("supersededBy") for each in answer["results"]] == [None, ["new.md"]]


def test_a_chain_of_replacements_is_in_order_and_a_cycle_ends(vault_of):
    chain = {"a.md": note(OLD, superseded_by="[[b]]"), "b.md": note(NEW, superseded_by="[[c]]"), "c.md": NEW}
    assert names(vault_of(chain).search_knowledge("retry charges")) == ["c", "b", "a"]
    cycle = chain | {"c.md": note(NEW, superseded_by=["[[a]]", "[[c]]"])}
    assert sorted(names(vault_of(cycle).search_knowledge("retry charges"))) == ["a", "b", "c"]


def test_a_replacement_outside_the_scope_is_not_named(vault_of):
    vault = vault_of({"old.md": note(OLD, superseded_by="[[new]]"), "Archive/new.md": NEW})
    assert "supersededBy" not in vault.search_knowledge("retry")["results"][0]
    assert vault.search_knowledge("retry", scope="tier2")["results"][1]["supersededBy"] == ["Archive/new.md"]


@pytest.mark.parametrize(
    "properties, retired",
    [
        ({"status": "deprecated"}, True),
        ({"status": "Superseded by ADR-7"}, True),
        ({"superseded_by": "[[Gone]]"}, True),
        ({"status": "not deprecated"}, False),
        ({"superseded_by": "N/A"}, False),
        ({"superseded_by": "none"}, False),
        ({"superseded_by": ""}, False),
        ({"superseded_by": None}, False),
    ],
    ids=str,
)
def test_what_retires_a_note(properties, retired, vault_of):
    vault = vault_of({"a.md": note(OLD, **properties), "b.md": note(OLD)})
    assert names(vault.search_knowledge("retry charges")) == (["b", "a"] if retired else ["a", "b"])


def test_synonyms_work_both_ways(vault_of):
    config = '[search]\nsynonyms = { k8s = ["kubernetes"], sso = ["single sign-on"] }'
    files = {"a.md": "Kubernetes runs it.", "b.md": "On k8s.", "c.md": "Use single sign-on.", "d.md": "SSO."}
    vault = vault_of(OTHERS | files, config)
    for query, expected in {"K8s": "ab", "kubernetes": "ab", "sso": "cd", "single sign on": "cd"}.items():
        answer = vault.search_knowledge(query, mode="keyword")
        assert (sorted(names(answer)), warnings(answer)) == (list(expected), {}), query


def test_a_route_favours_its_folder_for_its_words_alone(vault_of):
    text = "The pentest report."
    files = {"A/a.md": text, "Z/z.md": text, "Z/other.md": FILLER, "Archive/old.md": text}
    vault = vault_of(files, '[search]\nroutes = { Z = ["pentest"], Archive = ["pentest"] }')
    assert names(vault.search_knowledge("pentest report")) == ["z", "a"]
    assert names(vault.search_knowledge("report")) == ["a", "z"]


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
def test_an_explanation_sums_to_the_score(mode, vault_of, with_model):
    files = {"old.md": note(OLD, superseded_by="[[new]]"), "new.md": NEW, "Z/Retry charges.md": OLD}
    vault = vault_of(OTHERS | files, '[search]\nroutes = { Z = ["retry"] }')
    results = vault.search_knowledge("retry charges", mode=mode, explain=True)["results"]
    parts = [each.pop("explanation") for each in results]
    assert results == vault.search_knowledge("retry charges", mode=mode)["results"]
    scores = [each["score"] for each in results]
    assert scores == sorted(scores, reverse=True)
    assert [sum(each.values()) for each in parts] == pytest.approx(scores, abs=0.001)
    assert {"exactName", "route", "superseded"} <= set().union(*parts)
    assert ("semantic" in parts[0], "keyword" in parts[0]) == (mode != "keyword", mode != "semantic")


BERLIN = OTHERS | {
    "a.md": "Many people ask how many museums Berlin has. People live for art.",
    "b.md": "Berlin has a population of 3.7 million people.",
}
QUESTION = "how many people live in Berlin"


def test_the_cross_encoder_lifts_the_note_that_answers(vault_of):
    pull(SUGGESTED_RERANKER)
    before = vault_of(BERLIN).search_knowledge(QUESTION, mode="keyword")
    vault = vault_of(BERLIN, f'[search]\nrerank = "{SUGGESTED_RERANKER}"')
    after = vault.search_knowledge(QUESTION, mode="keyword", explain=True)
    assert (names(before), warnings(after)) == (["a", "b"], {})
    results = dict(zip(names(after), after["results"], strict=True))
    assert results["b"]["explanation"]["rerank"] > results["a"]["explanation"]["rerank"]
    assert results["b"]["score"] / results["a"]["score"] > (
        before["results"][1]["score"] / before["results"][0]["score"]
    )
    assert sum(results["b"]["explanation"].values()) == pytest.approx(results["b"]["score"], abs=0.001)


def test_a_missing_cross_encoder_only_warns(vault_of):
    before = vault_of(BERLIN).search_knowledge(QUESTION)
    after = vault_of({}, '[search]\nrerank = "example/not-installed"').search_knowledge(QUESTION)
    assert after["results"] == before["results"]
    assert "vaultkit model pull example/not-installed" in warnings(after)["rerank-unavailable"]


def test_signs_are_part_of_a_languages_name(make_vault):
    vault = Vault(make_vault({"a.md": "Vitamin C is good.", "b.md": "Written in C#."}), policy="open")
    assert [hit["path"] for hit in vault.search_knowledge("C#")["results"]] == ["b.md"]
    answer = vault.search_knowledge("C++")
    assert answer["results"] == []
    assert "weak-match" in [warning["code"] for warning in answer["warnings"]]


def test_a_short_word_is_corrected_only_for_order_or_a_lost_letter(make_vault):
    vault = Vault(make_vault({"a.md": "The base of the table."}), policy="open")
    found = {query: bool(vault.search_knowledge(query)["results"]) for query in ("bake", "bsae", "tble")}
    assert found == {"bake": False, "bsae": True, "tble": True}


def test_filters_that_leave_nothing_are_blamed_rather_than_the_words(make_vault):
    vault = Vault(make_vault({"a.md": "Walrus."}), policy="open")
    assert "filters" in vault.search_knowledge("walrus tag:absent")["warnings"][-1]["message"]


def test_a_pack_leads_with_the_note_that_is_named_for_its_subject(make_vault):
    notes = {f"other{n}.md": f"Filler about topic{n}." for n in range(5)}
    notes["Templates.md"] = "Insert templates from the ribbon, and keep them in one folder."
    notes["Ribbon.md"] = "The ribbon has a button for templates."
    pack = Vault(make_vault(notes), policy="open").get_context("how do I use templates")
    assert [passage["path"] for passage in pack["passages"]] == ["Templates.md", "Ribbon.md"]


def test_an_error_that_quotes_an_argument_stays_on_one_line(make_vault):
    with pytest.raises(NotFoundError) as raised:
        Vault(make_vault({"a.md": "Text."}), policy="open").get_note_metadata("one\ntwo.md")
    assert "one two.md" in str(raised.value)


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_a_whole_identifier_beats_its_parts_in_a_title(vault_of, with_model, mode):
    talk = "The team met and discussed planning and budget. " * 8
    vault = vault_of(
        {
            "Meeting.md": f"{talk}We closed REQ-123, and call load_user_config since v2.4.1.",
            "REQ-124.md": "About 123 widgets.",
            "User config.md": "How to load the user config.",
            "v2.4.md": "Release v2.4.0 has 1 fix.",
        }
    )
    for query in ("REQ-123", "status of REQ-123", "where is load_user_config called", "v2.4.1"):
        found = names(vault.search_knowledge(query, mode=mode))
        assert found[0] == "Meeting" and len(found) > 1, query


def test_a_replacement_of_the_same_name_comes_first(vault_of):
    old = note("Five minutes.", superseded_by="[[Second]]")
    vault = vault_of({"Cache policy.md": old, "Second.md": "# Cache policy\nOne minute."})
    assert names(vault.search_knowledge("cache policy")) == ["Second", "Cache policy"]


def test_a_synonym_keeps_its_signs(vault_of):
    files = {"Sharp.md": "Use C# here.", "Net.md": "The dotnet runtime.", "Plain.md": "Pointers in C."}
    vault = vault_of(files, '[search.synonyms]\n"C#" = ["dotnet"]')
    for query in ("C#", "dotnet"):
        assert set(names(vault.search_knowledge(query))) == {"Sharp", "Net"}


def test_german_is_told_from_a_short_note(vault_of):
    vault = vault_of({"a.md": "Die Häuser werden renoviert.", "b.md": "Datenbankverbindung fehlt."})
    assert [names(vault.search_knowledge(query)) for query in ("Haus", "Verbindung")] == [["a"], ["b"]]


def test_jargon_finds_no_note_by_its_spelling_alone(vault_of, with_model):
    vault = vault_of(
        {"Login.md": "SSO via Okta", "Whale.md": "narwhal here", "Ledger.md": "ledger format is csv"}
    )
    assert [names(vault.search_knowledge(query)) for query in ("sso", "narwhal")] == [["Login"], ["Whale"]]
