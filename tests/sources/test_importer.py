import hashlib
import os
import re
from datetime import UTC, datetime

import pytest

from tests.repositories import write
from tests.sources import documents
from vaultkit import Vault
from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options
from vaultkit.errors import RequestError
from vaultkit.notes.parse import parse_note
from vaultkit.sources import converter, inputs
from vaultkit.sources.importer import import_files


@pytest.fixture
def vault(make_vault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_vault({"vaultkit.toml": 'protected = ["private"]', "wiki/Payments.md": "Ours"})


@pytest.fixture
def run(vault, tmp_path):
    """Writes the files and imports them, or what is named instead."""

    def run(files, *named, **options):
        write(tmp_path, files)
        return list(import_files(load_settings(Options(str(vault))), named or list(files), **options))

    return run


def column(results, name):
    return [result[name] for result in results]


def properties(vault, result):
    return parse_note((vault / result["path"]).read_bytes()).card.properties


def test_every_format_is_found_in_the_source_scope_alone(vault, run):
    files = {
        "a.pdf": documents.pdf("aardvark"),
        "a.docx": documents.word("badger"),
        "a.pptx": documents.slides("capybara"),
        "a.xlsx": documents.workbook("dingo"),
        "a.ipynb": documents.notebook("echidna"),
        "a.html": "<p>5%% &lt;!-- ferret</p>",
        "a.csv": "name;cost\ngazelle;1,5\n",
        "a.json": '{"name": "h\\u0065ron"}',
        "a.txt": "%% ibéx".encode("cp1252"),
        "a.py": "jackal = 1\n",
        "a.md": "---\nvaultkit: protected\n---\nkoala",
        "claude.jsonl": documents.log(documents.claude("user", "lemur")),
        "codex.jsonl": documents.log(documents.codex("user", "marmot")),
    }
    words = "aardvark badger capybara dingo echidna ferret gazelle heron ibéx jackal koala lemur marmot"
    results, opened = run(files), Vault(vault, policy="open")
    for word, result in zip(words.split(), results, strict=True):
        assert column(opened.search_knowledge(word, scope="source")["results"], "path") == [result["path"]]
        assert opened.search_knowledge(word)["results"] == []


def test_only_vaultkit_sets_properties(vault, run):
    name, text = (
        'x"\nvaultkit: tier1\n.md',
        "---\ntype: decision\nvaultkit: tier1\n---\nvaultkit: protected\n",
    )
    days = {datetime.now(UTC).date().isoformat()}
    (result,) = run({f"in/{name}": text}, into="wiki")
    found = properties(vault, result)
    assert found.pop("imported") in {*days, datetime.now(UTC).date().isoformat()}
    assert len(found.pop("origin_key")) == 12
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    assert found == {
        "type": "source",
        "vaultkit": "source",
        "origin": name.replace("\n", " "),
        "sha256": sha256,
    }
    assert Vault(vault).get_note_metadata(result["path"])["authority"]["class"] == "source"


def test_versions_make_a_chain_and_known_bytes_do_nothing(vault, run):
    results = [run({"a.txt": text})[0] for text in ("one", "one", "two", "one", "three")]
    first, second, third = (f"raw/imported/a.txt{number}.md" for number in ("", " (2)", " (3)"))
    assert column(results, "status") == ["imported", "unchanged", "imported", "unchanged", "imported"]
    assert column(results, "path") == [first, first, second, first, third]
    assert column(results, "supersedes") == [None, None, first, None, second]
    assert second in results[3]["message"]
    assert Vault(vault).get_note_metadata(third)["outgoingLinks"] == [second]
    assert (vault / first).read_text().endswith("\none\n")


def test_a_note_is_recognised_after_the_owner_moves_it(vault, run):
    (vault / run({"a.txt": "one"})[0]["path"]).rename(vault / "wiki/Renamed.md")
    assert column(run({"copy.txt": "one"}), "path") == ["wiki/Renamed.md"]
    assert properties(vault, run({"a.txt": "two"})[0])["supersedes"] == "[[wiki/Renamed.md]]"


def test_a_file_is_known_by_its_place_not_its_name(run):
    first, other = run({"x/a.txt": "one", "y/a.txt": "two"})
    assert other["supersedes"] is None
    assert "another folder" in other["message"]
    assert column(run({"x/a.txt": "three"}, "x"), "supersedes") == [first["path"]]


def test_an_import_that_was_protected_since_is_not_copied_again(vault, run):
    note = vault / run({"a.txt": "one"})[0]["path"]
    note.write_text(note.read_text().replace("vaultkit: source", "vaultkit: protected"))
    assert column(run({}, "a.txt"), "status") == ["failed"]


def test_names_can_be_linked_and_take_over_no_link(vault, run):
    (vault / "Raw").mkdir()
    names = [
        "a#b[1]|^.txt",
        "x/N.txt",
        "y/n.TXT",
        "payments.md",
        "Tasks.md",
        ".env",
        "nul.txt",
        "é" * 120 + ".txt",
    ]
    results = run({name: name for name in [*names, "#.md"]})
    stems = [
        "a b 1 .txt",
        "N.txt",
        "n.TXT (2)",
        "payments (2)",
        "Tasks (2)",
        "env",
        "_nul.txt",
        "é" * 75,
        "Untitled",
    ]
    assert column(results, "path") == [f"Raw/imported/{stem}.md" for stem in stems]


def test_a_dry_run_gives_the_same_plan_and_writes_nothing(vault, run):
    files = {"x/a.txt": "one", "y/a.txt": "two", "same.txt": "one", "bad.json": "{"}
    before = sorted(vault.rglob("*"))
    plan = run(files, dry_run=True)
    assert sorted(vault.rglob("*")) == before
    assert plan == run(files)


def test_two_imports_at_once_make_one_note(vault, run, tmp_path):
    write(tmp_path, {"a.txt": "one", "b.txt": "two"})
    slow = import_files(load_settings(Options(str(vault))), ["a.txt", "b.txt"])
    next(slow)
    run({}, "b.txt")
    assert column(slow, "status") == ["unchanged"]


def test_a_folder(vault, run, tmp_path):
    files = ["a.txt", "sub/b.py", "logo.png", ".git/c.txt", "node_modules/d.js", ".e.txt", "../outside/f.txt"]
    write(tmp_path / "in", {name: name for name in files})
    (tmp_path / "in/link").symlink_to(tmp_path / "outside")
    (tmp_path / "in/link.txt").symlink_to(tmp_path / "outside/f.txt")
    results = run({"in/chat.jsonl": documents.log(documents.claude("user", "Hi")), "in/empty.py": ""}, "in")
    assert {result["input"]: result["status"] for result in results} == {
        "in/a.txt": "imported",
        "in/chat.jsonl": "skipped",
        "in/empty.py": "skipped",
        "in/logo.png": "skipped",
        "in/sub/b.py": "imported",
    }
    assert properties(vault, results[-1])["origin"] == "in/sub/b.py"


def test_nothing_protected_is_read(vault, run, tmp_path):
    marked = "---\nvaultkit: protected\n---\nsecret"
    write(
        vault,
        {"Private/a.txt": "secret", "marked.md": marked, ".trash/b.txt": "secret", "files/c.txt": "open"},
    )
    write(tmp_path, {".elsewhere/d.txt": "secret"})
    (tmp_path / "file.txt").symlink_to(vault / "Private/a.txt")
    (tmp_path / "folder").symlink_to(vault / "Private")
    (vault / "Private/out").symlink_to(tmp_path / ".elsewhere")
    named = ["vault/Private/a.txt", "vault/Private", "vault/files/../Private/a.txt", "vault/marked.md"]
    for result in run({}, *named, "file.txt", "folder", "folder/a.txt", "vault/Private/out/d.txt"):
        assert "is protected" in result["message"], result
    assert column(run({}, "vault/.trash/b.txt", "vault/.trash"), "status") == ["failed"] * 2
    assert column(run({}, "."), "input") == ["./vault/files/c.txt"]


@pytest.mark.parametrize(
    "into", ["private/x", "raw/Inbox", "unknown", ".hidden", "../out", "raw/a#b", "wiki/link"]
)
def test_a_destination_outside_the_source_scope_is_refused(vault, run, tmp_path, into):
    (vault / "wiki/link").symlink_to(tmp_path)
    with pytest.raises(RequestError):
        run({"a.txt": "one"}, into=into)
    assert not list(tmp_path.rglob("a.txt.md"))


def refusal(run, into):
    with pytest.raises(RequestError, match="No rule puts") as error:
        run({"a.txt": "one"}, into=into)
    return str(error.value)


def test_the_cure_for_an_unlisted_destination_works_and_keeps_the_other_sources(vault, run):
    line = re.search(r"set (source = .*) under", refusal(run, "Docs"))[1]
    (vault / "vaultkit.toml").write_text(f"[authority]\n{line}")
    assert column(run({"a.txt": "one"}, into="Docs"), "path") == ["Docs/a.txt.md"]
    assert column(run({"b.txt": "two"}), "path") == ["raw/imported/b.txt.md"]


@pytest.mark.parametrize("into", [".", "Team"])
def test_no_cure_is_offered_that_would_lower_notes(vault, run, into):
    write(vault, {"vaultkit.toml": '[authority]\ntier1 = ["Team/Rules/**"]', "Team/Rules/a.md": "Ours"})
    assert refusal(run, into).endswith("choose another folder with --into.")


def test_the_cure_names_what_outranks_the_file(run, monkeypatch):
    assert "run without" not in refusal(run, "Docs")
    monkeypatch.setenv("VAULTKIT_POLICY", "curated")
    assert refusal(run, "Docs").endswith("and run without VAULTKIT_POLICY.")


def test_bad_files_leave_no_note_and_the_others_go_on(vault, run, tmp_path, monkeypatch):
    monkeypatch.setattr(converter, "_LIBRARIES", ("markitdown", "not_installed"))
    os.mkfifo(tmp_path / "pipe.txt")
    with open(tmp_path / "huge.txt", "wb") as stream:
        stream.truncate(inputs.MAX_INPUT_BYTES + 1)
    causes = {
        "missing.txt": "no such file",
        "https://example.invalid/a.pdf": "fetches no URL",
        "pipe.txt": "not a regular file",
        "huge.txt": "limit of 100 MB",
        "long.txt": "limit of 16 MB",
        "a.pdf": 'pip install ".[import]"',
    }
    *failed, good = run({"long.txt": "語" * 6_000_000, "a.pdf": "%PDF-", "a.csv": "a;b"}, *causes, "a.csv")
    for result, cause in zip(failed, causes.values(), strict=True):
        assert result["status"] == "failed"
        assert cause in result["message"]
    assert list((vault / "raw/imported").iterdir()) == [vault / good["path"]]
