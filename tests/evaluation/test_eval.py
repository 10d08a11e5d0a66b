import json
import re
import shutil

import pytest

from tests.command_line import cli
from tests.test_schemas import ROOT, validator

NOTES = {
    "vaultkit.toml": 'policy = "open"\nprotected = ["private"]\n[budgets]\nmax_search_results = 1',
    "Tea.md": "Steep green tea for two minutes.",
    "Drinks.md": "Coffee, juice, lemonade, cocoa and sometimes tea are served at breakfast.",
    "2024-01-15.md": "There was no meeting.",
    "Archive/Kettle.md": "The old kettle leaked.",
    "private/questions.yaml": "- query: hidden\n  expected: Tea",
}
YAML = "- query: tea\n  expected: [[Drinks]]\n- query: no\n  expected: 2024-01-15\n"
LINES = '{"query": "tea", "expected": ["Drinks.md"]}\n\n{"query": "no", "expected": "2024-01-15"}\n'


@pytest.fixture
def evaluate(make_vault, tmp_path):
    vault, file = make_vault(NOTES), tmp_path / "questions"

    def run(text, *args):
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("eval", file, "--vault", vault, *args)

    return run


@pytest.fixture
def beir(make_vault):
    def lines(*records):
        return "".join(json.dumps(record) + "\n" for record in records)

    return make_vault(
        {
            "corpus.jsonl": lines(
                {"_id": "a/1", "title": "Green tea", "text": "Steep tea for two minutes."},
                {"_id": 2, "text": "Coffee, juice and sometimes tea are served."},
                {"_id": "kettle", "text": "Nothing of note."},
            ),
            "queries.jsonl": lines(
                {"_id": "q1", "text": "tea"}, {"_id": "q2", "text": "kettle"}, {"_id": "q3", "text": "juice"}
            ),
            "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\nq1\ta/1\t1\r\nq1\t2\t3\r\nq2\tkettle\t1\r\nq3\t2\t0\r\n",
        },
        "set",
    )


@pytest.mark.parametrize(
    "text",
    [
        YAML,
        LINES,
        YAML.replace("\n", "\r\n").encode("utf-16"),
        YAML.replace(": ", ":\u00a0") + "  scope:\n",
        f"```yaml\n{YAML}```\n",
        f"```jsonl\n{LINES}```",
        f"\ufeff# mine\n{LINES}",
        json.dumps([json.loads(line) for line in LINES.split("\n\n")], indent=2),
    ],
)
def test_each_format_gives_the_same_figures_whatever_the_budgets(evaluate, text):
    report = evaluate(text, "--json").json
    validator("eval").validate(report)
    assert report["queries"] == 2
    assert report["modes"] == {"keyword": {"ndcg": 0.8155, "mrr": 0.75, "recall": 1}}
    assert report["worst"] == [
        {"query": "tea", "ndcg": 0.6309, "expected": ["Drinks.md"], "found": ["Tea.md", "Drinks.md"]}
    ]
    assert [each["code"] for each in report["warnings"]] == ["no-model"]


def test_the_table_names_the_worst_queries(evaluate):
    out = " ".join(evaluate(YAML).out.split())
    assert "keyword nDCG@10 0.816 MRR@10 0.750 Recall@10 1.000" in out
    assert "0.631 tea expected Drinks.md found Tea.md, Drinks.md" in out


def test_a_question_can_name_its_scope(evaluate):
    report = evaluate("- {query: kettle, expected: Archive/Kettle.md, scope: tier2}", "--json").json
    assert (report["modes"]["keyword"]["ndcg"], report["worst"]) == (1, [])


def test_queries_that_the_model_cannot_read_are_counted(evaluate, with_model):
    report = evaluate(f"{YAML}- query: 魑魅魍魉\n  expected: Tea", "--json", "--mode", "semantic").json
    assert list(report["modes"]) == ["semantic"]
    assert "cannot read 1 of the 3 queries" in report["warnings"][0]["message"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no questions"),
        ("query: tea", "must be a list of questions"),
        ("- query: a: b", "line 1 is not valid YAML; a query with special characters needs quotes"),
        ("- query: tea\n\texpected: Tea", "indent with spaces"),
        (f"{LINES}{{", "line 4 is not JSON"),
        ("- query: tea", 'question 1 needs "query" and "expected"'),
        ("- {query: tea, expected: {a: b}}", "expected must be a list"),
        ("- {query: tea, expected: Tea, scope: all}", "scope must be one of"),
        ("- {query: tea, expected: Drnks}", 'did you mean "Drinks.md"?'),
        ("- {query: tea, expected: Archive/Kettle.md}", 'the scope "default" cannot find it'),
    ],
)
def test_bad_questions_get_one_sentence(evaluate, text, message):
    result = evaluate(text)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_questions_in_the_vault_go_through_the_gate(make_vault):
    vault = make_vault({**NOTES, "questions.yaml": YAML})
    assert cli("eval", vault / "questions.yaml", "--vault", vault).code == 0
    for name in ("private/questions.yaml", "missing.yaml"):
        assert "is missing, protected or unreadable" in cli("eval", vault / name, "--vault", vault).err


def test_a_beir_folder_has_graded_gains_and_ids_that_match_no_query(beir):
    before = sorted(beir.rglob("*"))
    report = cli("eval", beir, "--json").json
    validator("eval").validate(report)
    assert (report["queries"], report["modes"]) == (
        2,
        {"keyword": {"ndcg": 0.3984, "mrr": 0.5, "recall": 0.5}},
    )
    assert [(each["query"], each["found"]) for each in report["worst"]] == [
        ("kettle", []),
        ("tea", ["a/1", "2"]),
    ]
    assert sorted(beir.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("qrels/test.tsv", None, "is not a BEIR folder"),
        ("corpus.jsonl", None, "corpus.jsonl cannot be read"),
        ("corpus.jsonl", '{"text": "tea"}', 'line 1 needs "_id" and "text"'),
        ("qrels/test.tsv", "q1\t2\t1\nq1 2 1", "line 2 must be a query, a document and a score"),
        ("qrels/test.tsv", "q9\t2\t1", "labels none of the queries"),
    ],
)
def test_a_bad_beir_folder_is_named(beir, name, text, message):
    (beir / name).unlink()
    if text:
        (beir / name).write_text(text)
    result = cli("eval", beir)
    assert result.code == 1 and message in result.err


def test_the_example_in_the_manual_finds_its_notes(tmp_path, with_model):
    vault = shutil.copytree(ROOT / "sample-vault", tmp_path / "v", ignore=shutil.ignore_patterns(".vaultkit"))
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/search.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "questions.yaml").write_text(example)
    report = cli("eval", tmp_path / "questions.yaml", "--vault", vault, "--json").json
    validator("eval").validate(report)
    assert {mode: row["recall"] for mode, row in report["modes"].items()} == dict.fromkeys(
        ("hybrid", "keyword", "semantic"), 1
    )
