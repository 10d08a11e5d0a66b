"""Past a limit, that input alone is refused, by name."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.index.sidecar import OPEN, found, holds
from tests.promises.vaults import MARK
from vaultkit import Vault
from vaultkit.errors import ConfigError, NotFoundError, RequestError
from vaultkit.notes import limits

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def root(make_vault):
    return make_vault({"vaultkit.toml": OPEN, "Fine.md": "An otter."})


def padded(text, size):
    return f"{text}\n\n%%".ljust(size, "x")


def test_a_note_at_the_limit_is_indexed_and_one_byte_more_is_not(root, caplog):
    (root / "Large.md").write_text(padded("A heron.", limits.MAX_NOTE_BYTES))
    (root / "Huge.md").write_text(padded("An otter.", limits.MAX_NOTE_BYTES + 1))
    vault = Vault(root)
    assert (found(vault, "heron"), found(vault, "otter")) == (["Large.md"], ["Fine.md"])
    assert "Huge.md: The note is over the limit of 16 MB" in caplog.text
    with pytest.raises(RequestError, match=r"Huge\.md.*16 MB"):
        vault.get_note_metadata("Huge.md")


def test_a_huge_protected_note_still_looks_missing(root):
    with (root / "Huge.md").open("w") as stream:
        stream.write(MARK)
        stream.truncate(2**33)  # sparse: reading it whole would be noticed
    with pytest.raises(NotFoundError):
        Vault(root).get_note_metadata("Huge.md")


@pytest.mark.parametrize(
    ("frontmatter", "cause"),
    [
        pytest.param("a: " + "x" * limits.MAX_FRONTMATTER_CHARS, "64,000", id="size"),
        pytest.param("a: " + "[" * 20_000 + "]" * 20_000, "64", id="depth"),
        pytest.param(BOMB, "alias", id="aliases"),
    ],
)
def test_frontmatter_past_a_limit_protects_that_note_alone(root, caplog, frontmatter, cause):
    (root / "Odd.md").write_text(f"---\n{frontmatter}\n---\nAn otter, and a quokka.")
    answer = Vault(root).search_knowledge("otter")
    assert [result["path"] for result in answer["results"]] == ["Fine.md"]
    assert "Odd" not in json.dumps(answer) and not holds(root / ".vaultkit", "quokka")
    (message,) = caplog.messages
    assert message.startswith("Odd.md: ") and cause in message


def test_deep_nesting_loses_no_text(root, caplog):
    (root / "Deep.md").write_text("> " * 5_000 + "A heron.\n\nA badger.")
    assert found(Vault(root), "heron") == found(Vault(root), "badger") == ["Deep.md"]
    assert "Deep.md: Line 1" in caplog.text


@pytest.mark.parametrize(
    ("tool", "name", "most", "others"),
    [
        ("search_knowledge", "query", 500, {}),
        ("get_context", "objective", 2_000, {}),
        ("get_note_metadata", "path", 4_096, {}),
        ("get_note_section", "heading", 1_024, {"path": "Fine.md"}),
        ("list_notes", "project", 1_024, {}),
        ("list_notes", "sort", 200, {}),
    ],
)
def test_arguments(root, tool, name, most, others):
    call = getattr(Vault(root), tool)
    try:
        call(**{name: "x" * most}, **others)
    except NotFoundError:
        assert name in ("path", "heading")
    with pytest.raises(RequestError, match=f"{name} .*{most:,}"):
        call(**{name: "x" * (most + 1)}, **others)


def test_too_many_tags(root):
    assert Vault(root).list_notes(tags=["a"] * 20)["total"] == 0
    with pytest.raises(RequestError, match=r"tags .*20"):
        Vault(root).list_notes(tags=["a"] * 21)


def test_the_costliest_glob_allowed_does_not_backtrack(root):
    (root / f"{'a' * 200}.md").write_text("An otter.")
    (root / "vaultkit.toml").write_text(f'{OPEN}[authority]\nexcluded = ["{"*a" * 31}b*.md"]')
    assert len(found(Vault(root), "otter")) == 2
    (root / "vaultkit.toml").write_text(f'[authority]\nexcluded = ["{"*a" * 33}"]')
    with pytest.raises(ConfigError, match="over 32 wildcards"):
        Vault(root)


@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize("expression", ["/(a|aa)+$/", "/((a{999}){999}){999}/"])
def test_a_costly_excluded_files_expression_is_named(root, monkeypatch, expression, watch):
    monkeypatch.setattr("vaultkit.policy.ignore.MAX_SECONDS", 0.05)
    (root / f"{'a' * 100}.md").write_text("")
    (root / ".obsidian").mkdir()
    (root / ".obsidian/app.json").write_text(json.dumps({"userIgnoreFilters": [expression]}))
    with pytest.raises(ConfigError, match=re.escape(expression)), Vault(root, watch=watch) as vault:
        vault.list_notes()


DOCUMENTED = {
    "A note": "notes.limits.MAX_NOTE_BYTES",
    "A word": "index.words.MAX_WORD_CHARS",
    "`query`": "retrieval.arguments.MAX_QUERY_CHARS",
    "`objective`": "retrieval.arguments.MAX_OBJECTIVE_CHARS",
    "`path`": "policy.paths.MAX_PATH_CHARS",
    "`heading`": "retrieval.arguments.MAX_VALUE_CHARS",
    "`tags`": "retrieval.arguments.MAX_ITEMS",
    "`limit` of `list_notes`": "retrieval.listing.MAX_LIMIT",
    "`vaultkit.toml`": "config.files.MAX_FILE_BYTES",
    "A list in": "config.values.MAX_LIST_ITEMS",
    "A pattern": "config.values.MAX_PATTERN_CHARS",
    "Wildcards": "config.values.MAX_WILDCARDS",
    "Repeats": "policy.ignore.MAX_REPEATS",
    "A call's wait for the first": "index.live.BUILD_WAIT_SECONDS",
}


@pytest.mark.parametrize(("row", "constant"), DOCUMENTED.items())
def test_the_documented_limits_are_the_real_ones(row, constant):
    module, _, name = constant.rpartition(".")
    value = int(getattr(import_module(f"vaultkit.{module}"), name))
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    stated = re.search(rf"^\| {re.escape(row)}[^|]*\| ([\d,]+)( MB)?", page, re.MULTILINE)
    assert int(stated[1].replace(",", "")) * (2**20 if stated[2] else 1) == value
