import os
import re
import subprocess

import pytest

from tests.command_line import PROGRAM, cli, on_terminal
from vaultkit import Vault

NOTES = {
    "wiki/Retries.md": "---\ntype: guide\nrank: 3\ntags: [pay/cards]\n---\n"
    "# Retries\nWe retried it. [[Café]]\n## Schedule\nHourly.\n",
    "wiki/Café.md": "---\ntype: place\nrank: 7\n---\nRetry the 咖啡.\n",
    "wiki/Sources/Old.md": "An old retry.\n",
}
HOSTILE = "[bold]x[/nothing] :smile: \x1b]0;owned\x07 \x9b31m \u202e zebra"


@pytest.fixture
def vault(make_vault, monkeypatch):
    root = make_vault(NOTES)
    monkeypatch.setenv("VAULTKIT_VAULT", str(root))
    return Vault(root)


def test_json_is_the_tools_answer(vault):
    for line, answer in {
        "search retry it --scope tier2 -n 2 --mode keyword --explain": vault.search_knowledge(
            "retry it", scope="tier2", limit=2, mode="keyword", explain=True
        ),
        "context retry --max-chars 500 --type guide": vault.get_context("retry", max_chars=500, type="guide"),
        "list --sort -rank --limit 1": vault.list_notes(sort="-rank", limit=1),
        "read Retries --heading Schedule --offset 3": vault.get_note_section("Retries", "Schedule", offset=3),
        "read Retries": vault.get_note_section("Retries", max_chars=8_000),
        "read Retries#Schedule": vault.get_note_section("Retries", "Schedule"),
        "info Retries": vault.get_note_metadata("Retries"),
        "related Café": vault.get_related_notes("Café"),
    }.items():
        assert cli(*line.split(), "--json").json == answer


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--tag pay", ["Retries"]),
        ("--type place", ["Café"]),
        ("--status done", []),
        ("--project none", []),
        ("--property rank=7", ["Café"]),
        ("--property rank=7 --property rank=3", ["Café", "Retries"]),
        ("--property rank>=2 --property rank<=5", ["Retries"]),
        ("--scope tier2 --folder wiki/Sources", ["Old"]),
        ("--modified-before 2001-01-01", []),
        ("--modified-after 2001-01-01", ["Café", "Retries"]),
    ],
)
def test_filters(vault, flags, names):
    assert [note["title"] for note in cli("list", *flags.split(), "--json").json["results"]] == names


def test_text_output(vault):
    assert cli("read", "Retries", "--heading", "Schedule") == (0, "## Schedule\nHourly.\n", "")
    assert cli("read", "Retries", "--max-chars", 4) == (0, "# Re\n", "There is more: add --offset 4.\n")
    assert "wiki/Retries.md" in cli("search", "hourly").out
    assert cli("search", "qqqqzzzz").out == "No results (keyword search)\n"
    assert "wiki/Retries.md:8-9" in cli("context", "hourly").out
    assert "Links to\n  wiki/Café.md" in cli("info", "Retries").out
    assert "backlink  wiki/Retries.md" in cli("related", "Café").out
    cursor = cli("list", "-n", 1).err.split()[-1]
    assert "wiki/Retries.md" in cli("list", "--cursor", cursor).out


def test_matched_words_are_highlighted(vault):
    code, shown = on_terminal("search", "the retry 咖啡")
    assert code == 0
    assert set(re.findall(r"\x1b\[1;33m(\w+)", shown)) == {"Retries", "retried", "Retry", "咖", "啡"}


@pytest.mark.parametrize(
    "line",
    [
        "search zebra",
        "search zebra --json",
        "context zebra",
        "list",
        "info a",
        "read a",
        "related a",
        "policy",
        "read a --heading x",
    ],
)
def test_notes_cannot_drive_the_terminal(make_vault, line):
    name = HOSTILE.replace("/", "")
    root = make_vault(
        {"wiki/a.md": f"# {HOSTILE}\n{HOSTILE}", f"wiki/{name}/b.md": "zebra [[a]]", "wiki/Sources/c.md": ""}
    )
    result = cli(*line.split(), "--vault", root)
    assert not re.search("[\x1b\x07\x9b\u202e]", result.out + result.err)
    assert "[bold]x" in result.out + result.err
    assert ":smile:" in result.out + result.err


def test_any_locale(vault):
    def printed(*flags):
        environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
        return subprocess.run(
            [*PROGRAM, "search", "retry", *flags], env=environment, capture_output=True, check=True
        ).stdout

    assert "wiki/Café.md".encode() in printed("--json")
    assert b"wiki/Caf?.md" in printed()


def test_an_exclusion_is_part_of_the_query_not_a_flag(vault):
    for args in (
        ["-hourly retry", "--json"],
        ["retry", "--json", "-hourly"],
        ["--limit=3", "-tag:pay", "retry", "--json", "--sidecar", vault.root / ".vaultkit"],
        ['-"we retried"', "retry", "--json", "-n3"],
    ):
        assert [each["path"] for each in cli("search", *args).json["results"]] == ["wiki/Café.md"]
    assert cli("search", "retry", "-json").code == cli("search", "retry", "--hourly").code == 2
