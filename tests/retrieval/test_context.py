import pytest

from tests.retrieval.answers import OTHERS, names, note, paths


def gaps(answer, kind):
    return " ".join(gap["message"] for gap in answer["gaps"] if gap["kind"] == kind)


def follow(vault, call):
    arguments = {key.replace("maxChars", "max_chars"): value for key, value in call["arguments"].items()}
    return getattr(vault, call["tool"])(**arguments)


def test_a_passage_is_whole_with_its_place_and_reason(vault_of, with_model):
    text = note(
        "# Guide\n\nIntro.\n\n## Diet\n\nA walrus eats clams.\nMany of them.\n\n## Sleep\n\nOn ice.", a=1
    )
    answer = vault_of(OTHERS | {"a.md": text}).get_context("What does a walrus eat?")
    first = answer["passages"][0]
    assert (first["path"], first["title"], first["heading"]) == ("a.md", "Guide", "Diet")
    assert (first["startLine"], first["endLine"]) == (8, 11)
    assert first["text"] == "## Diet\n\nA walrus eats clams.\nMany of them."
    assert "walrus" in first["why"]
    assert (answer["gaps"], answer["next"], answer["truncated"]) == ([], None, False)


MANY = {
    f"n{number}.md": note(
        f"Walrus fact {number}. {'More. ' * 30}\n\n## Same\n\nWalrus tale {number}.\n{'Again. ' * 30}\n\n"
        f"## Same\n\n    indented\n\nWalrus song {number}. {'海象。' * 40}",
        number=number,
    )
    for number in range(4)
}


@pytest.mark.parametrize("most", [1, 30, 250, 700, 1500])
def test_the_budget_holds_and_next_reads_what_it_left_out(most, vault_of):
    vault = vault_of(OTHERS | MANY)
    everything = vault.get_context("walrus", max_chars=16_000)
    assert (everything["next"], everything["truncated"]) == (None, False)
    answer = vault.get_context("walrus", max_chars=most)
    shown = [each["text"] for each in answer["passages"]]
    assert 0 < sum(map(len, shown)) <= most
    for each in answer["passages"]:
        lines = MANY[each["path"]].split("\n")[each["startLine"] - 1 : each["endLine"]]
        assert "\n".join(lines).startswith(each["text"]) and each["text"].count("\n") == len(lines) - 1
    assert answer["truncated"] and gaps(answer, "budget-limited")
    left = next(each["text"] for each in everything["passages"] if each["text"] not in shown)
    assert left in follow(vault, answer["next"])["content"]


@pytest.mark.parametrize(
    "text",
    [
        "## Same\n\nOther.\n\n## Same\n\nThe walrus is here.",
        "## A\n### Same\nOther.\n## B\n### Same\nThe walrus is here.",
        "## C# [[x|y]] %%hush%%\nThe walrus is here.",
        "## ^up\nThe walrus is here.\n\nOther. ^up",
        "## Long\n" + "Other words.\n\n" * 900 + "The walrus is here.",
        note("The walrus is here.", a=1),
    ],
    ids=["repeated", "nested", "marks", "caret", "deep", "no heading"],
)
def test_next_reaches_the_passage_under_any_heading(text, vault_of):
    vault = vault_of({"a #1.md": text})
    assert "The walrus is here." in follow(vault, vault.get_context("walrus", max_chars=5)["next"])["content"]


def test_the_default_budget_is_that_of_a_section(vault_of):
    answer = vault_of(MANY, "[budgets]\nmax_section_chars = 500").get_context("walrus")
    assert 250 < sum(len(each["text"]) for each in answer["passages"]) <= 500


def test_nothing_is_repeated(vault_of):
    copy = "A walrus eats clams. See [[a]] and [[b]]."
    answer = vault_of({"a.md": f"## One\n{copy}", "b.md": f"## Two\n{copy.upper()}"}).get_context("walrus")
    assert len(answer["passages"]) == 1


def test_links_are_followed_one_step_within_scope_and_filters(vault_of):
    vault = vault_of(
        {
            "A/start.md": "The walrus plan needs [[step#Second]], [[old]] and [[aside]]. %%[[hidden]]%%",
            "A/step.md": "## First\nNot this.\n## Second\nBuy buckets from [[far]].",
            "A/far.md": "Two steps away.",
            "A/hidden.md": "Linked in a comment.",
            "B/aside.md": "In another folder.",
            "Archive/old.md": "History.",
        }
    )
    answer = vault.get_context("walrus")
    assert names(answer)[0] == "start" and sorted(names(answer)) == ["aside", "start", "step"]
    step = answer["passages"][names(answer).index("step")]
    assert step["heading"] == "Second" and "A/start.md" in step["why"]
    assert "Archive" not in str(answer)
    assert "old" in names(vault.get_context("walrus", scope="tier2"))
    assert names(vault.get_context("walrus", folder="A")) == ["start", "step"]


@pytest.mark.parametrize(
    "relation", ["supersedes", "superseded_by", "depends_on", "contradicts", "inspired_by"]
)
def test_a_link_property_is_a_typed_relation_from_either_end(relation, vault_of):
    vault = vault_of({"a.md": note("A walrus.", **{relation: "[[b]]"}), "b.md": "A narwhal."})
    for objective, expected in (("walrus", ["a", "b"]), ("narwhal", ["b", "a"])):
        answer = vault.get_context(objective)
        assert names(answer) == expected
        assert relation[:7] in answer["passages"][1]["why"]


def test_a_weak_match_and_missing_terms_are_gaps(vault_of):
    vault = vault_of(OTHERS | {"Archive/a.md": "Kubernetes ingress."})
    answer = vault.get_context("kubernetes ingress certificate for the train")
    assert gaps(answer, "weak-match")
    assert "kubernetes, ingress, certificate." in gaps(answer, "missing-terms")
    assert "kubernetes" not in gaps(vault.get_context("kubernetes train", scope="tier2"), "missing-terms")
    nothing = vault.get_context("xqzvw")
    assert (paths(nothing), nothing["next"]) == ([], None) and gaps(nothing, "weak-match")


@pytest.mark.parametrize(
    "properties, message",
    [
        ({"superseded_by": "[[new]]"}, "a.md is superseded by new.md."),
        ({"superseded_by": "[[old]]"}, "a.md is marked superseded or deprecated."),
        ({"status": "deprecated"}, "a.md is marked superseded or deprecated."),
        ({"review_by": "2001-02-03"}, "a.md was due for review on 2001-02-03."),
        ({"type": "Decision", "verified": "2001-02-03"}, "2001-02-03, more than 120 days ago."),
        ({"type": "decision", "verified": "2001-02-03", "updated": "2999-01-01"}, ""),
        ({"review_by": "2999-01-01"}, ""),
        ({"review_by": "2001-13-45"}, ""),
    ],
)
def test_a_stale_note_is_a_gap(properties, message, vault_of):
    files = {"a.md": note("A walrus.", **properties), "new.md": "Newer.", "Archive/old.md": "Older."}
    found = gaps(vault_of(files, "[audit]\nreview_days = { decision = 120 }").get_context("walrus"), "stale")
    assert found.endswith(message) and bool(found) == bool(message)


@pytest.mark.parametrize(
    "one, other, properties, conflict",
    [
        ("a.md", "b.md", {"contradicts": "[[a]]"}, True),
        ("A/Diet plan.md", "B/diet-plan.md", {}, True),
        ("Diet.md", "b.md", {"aliases": ["diet"]}, True),
        ("A/Diet.md", "B/Diet.md", {"supersedes": "[[A/Diet]]"}, False),
        ("A/index.md", "B/index.md", {}, False),
        ("C.md", "C++.md", {}, False),
        ("Diet.md", "Archive/Diet.md", {"contradicts": "[[/Diet]]"}, False),
    ],
)
def test_a_conflict_is_declared_or_a_shared_name(one, other, properties, conflict, vault_of):
    vault = vault_of({one: "A walrus eats clams.", other: note("A walrus eats fish.", **properties)})
    found = gaps(vault.get_context("walrus"), "conflict")
    assert (found.count(one), found.count(other)) == (conflict, conflict)


def test_notes_that_cite_the_code_come_first(vault_of):
    cites = "## Other\nText.\n## Rounding\nSee `code:src/pay/total.py#L1-L3@3f9a1c2b7d4e`."
    vault = vault_of({"a.md": "A walrus.", "b.md": cites, "Archive/c.md": f"{cites} Old."})
    for path in ("src/pay/total.py", "./src/pay/", "src\\pay\\total.py", "/home/me/repo/src/pay/total.py"):
        answer = vault.get_context("walrus", code_paths=[path])
        assert names(answer) == ["b", "a"], path
        assert (answer["passages"][0]["heading"], answer["passages"][0]["why"]) == (
            "Rounding",
            "cites src/pay/total.py",
        )
    assert names(
        vault.get_context("walrus", code_paths=["src/pa", "other/total.py", "old/src/pay/total.py"])
    ) == ["a"]


def test_an_objective_is_prose_without_operators(vault_of):
    vault = vault_of(OTHERS | {"a.md": "A walrus eats clams."})
    assert names(vault.get_context('Explain "clams for a walrus" -clams tag:none')) == ["a"]


def test_a_match_without_text_is_reported_and_can_be_read(vault_of):
    pack = vault_of({"Zulu.md": note("", owner="Marisol"), "Other.md": "Text."}).get_context("Marisol")
    assert pack["gaps"] == [{"kind": "weak-match", "message": "Zulu.md matches, but has no text to quote."}]
    assert pack["next"] == {"tool": "get_note_metadata", "arguments": {"path": "Zulu.md"}}


def test_why_names_pairs_of_chinese_characters(vault_of):
    [passage] = vault_of({"a.md": "回滚需要运行 helm。"}).get_context("helm 回滚")["passages"]
    assert passage["why"] == "matches helm, 回滚"
