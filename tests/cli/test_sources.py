import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.repositories import PAY, commit, git, write
from vaultkit import Vault
from vaultkit.cli.app import run

SCHEMAS = Path(__file__).parents[2] / "schemas"
MAIN = "from vaultkit.cli import main; raise SystemExit(main())"


def valid(name, text):
    jsonschema.validate(answer := json.loads(text), json.loads((SCHEMAS / f"{name}.schema.json").read_text()))
    return answer


@pytest.fixture
def vault(make_vault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return str(make_vault({}))


def test_import_names_what_failed_and_exits_1(vault, tmp_path, capsys):
    write(tmp_path, {"in/a.txt": "one", "in/b.json": "{", "in/c.png": "x"})
    assert run(["import", "in", "--vault", vault, "--dry-run"]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("to import  in/a.txt -> raw/imported/a.txt.md\nskipped    in/c.png\n")
    assert out.endswith("1 to import, 1 skipped, 1 failed. Nothing was written.\n")
    assert err.startswith("error: in/b.json: It is not valid JSON (line 1, column 2)")

    assert run(["import", "in", "in/a.txt", "--vault", vault, "--json"]) == 1
    summary = valid("import", capsys.readouterr().out)["summary"]
    assert summary == {"imported": 1, "unchanged": 1, "skipped": 1, "failed": 1}
    assert run(["import", "in/a.txt", "--vault", vault]) == 0


@pytest.mark.parametrize("step", ["fsync", "link", "unlink"])
def test_a_killed_import_leaves_whole_notes_or_none(vault, tmp_path, step):
    write(tmp_path, {f"in/{number}.txt": f"{number} words\n" * 20_000 + "The end" for number in range(4)})
    killer = (
        f"import os, itertools; real, calls = os.{step}, itertools.count(1); import vaultkit.policy.gate; "
        f"os.{step} = lambda *a, **k: os.kill(os.getpid(), 9) if next(calls) == 3 else real(*a, **k); "
    )
    command = ["import", "in", "--vault", vault]
    assert subprocess.run([sys.executable, "-c", killer + MAIN, *command]).returncode == -signal.SIGKILL

    def whole():
        return [note.read_text().endswith("The end\n") for note in Path(vault).rglob("*.md")]

    assert whole() == [True] * (3 if step == "unlink" else 2)
    assert run(command) == 0
    assert whole() == [True] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_name_that_the_locale_cannot_write_fails_alone(vault, tmp_path):
    write(tmp_path, {"in/Zoë.txt": "one", "in/b.txt": "Zoë"})
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", MAIN, "import", "in", "--vault", vault]
    assert b"PYTHONUTF8=1" in subprocess.run(command, env=ascii_only, capture_output=True).stderr
    assert Path(vault, "raw/imported/b.txt.md").read_bytes().endswith("Zoë\n".encode())


def test_cite_needs_no_vault_but_obeys_one(tmp_path, monkeypatch, capsys):
    repo = commit(tmp_path / "repo", {"src/pay.py": PAY})
    monkeypatch.chdir(tmp_path)
    assert run(["cite", "src/pay.py:4-6", "--repo", "repo", "--json"]) == 0
    answer = valid("cite", capsys.readouterr().out)
    assert answer["citation"] == f"`code:src/pay.py#L4-L6@{answer['hash']}`"
    monkeypatch.chdir(repo)
    assert run(["cite", "src/pay.py:4-6"]) == 0
    assert capsys.readouterr().out == answer["citation"] + "\n"

    write(repo, {"vaultkit.toml": 'protected = ["src"]'})
    assert [run(["cite", "src/pay.py:4-6"]), run(["cite", "src/gone.py:4-6"])] == [1, 1]
    protected, missing = capsys.readouterr().err.splitlines()
    assert protected.replace("pay", "gone") == missing


@pytest.fixture
def cited(tmp_path, capsys):
    """A repository that holds a vault, with a note that cites its code."""
    repo = commit(tmp_path / "repo", {"src/pay.py": PAY})
    run(["cite", "src/pay.py:4-6", "--repo", str(repo)])
    return commit(
        repo, {"notes/wiki/Charging.md": f"# Charging\n\nTotals round up: {capsys.readouterr().out}"}
    )


def test_the_audit_and_a_context_pack_tell_moved_from_changed(cited):
    vault = Vault(cited / "notes", repo=cited)

    def seen():
        findings = vault.audit(only=["stale-citation"])["findings"]
        (passage,) = vault.get_context("totals round up")["passages"]
        return [(each["severity"], each["details"]["state"]) for each in findings], bool(passage.get("stale"))

    assert seen() == ([], False)
    git(cited, "mv", "src/pay.py", "src/billing.py")
    assert seen() == ([("info", "moved")], False)
    details = vault.audit(only=["stale-citation"])["findings"][0]["details"]
    assert (details["line"], details["newCitation"]) == (3, details["citation"].replace("pay", "billing"))
    git(cited, "rm", "-f", "src/billing.py")
    assert seen() == ([("warning", "vanished")], True)
    commit(cited, {"src/pay.py": PAY.replace("ceil", "floor")})
    assert seen() == ([("warning", "changed")], True)


@pytest.mark.parametrize(
    ("flags", "code"),
    [([], 0), (["--only", "stale-citation"], 1), (["--only", "orphan-note,stale-citation"], 1)],
)
def test_citations_that_are_asked_for_by_name_need_a_repository(cited, capsys, flags, code):
    assert run(["audit", "--vault", str(cited / "notes"), "--fail-on", "warning", *flags]) == code
    assert "--repo" in capsys.readouterr().err


@pytest.mark.parametrize("linked", [False, True])
def test_the_audit_works_as_a_pre_commit_hook(cited, tmp_path, linked):
    hook = cited / ".git/hooks/pre-commit"
    arguments = "audit --vault notes --only stale-citation --repo . --fail-on warning"
    write(hook.parent, {hook.name: f"#!/bin/sh\nexec '{sys.executable}' -c '{MAIN}' {arguments}\n"})
    hook.chmod(0o755)
    if linked:  # there, git also sets GIT_DIR
        git(cited, "worktree", "add", tmp_path / "linked")
        cited = tmp_path / "linked"

    git(cited, "mv", "src/pay.py", "src/billing.py")
    assert git(cited, "commit", "-m", "Move", check=False).returncode == 0
    git(cited, "mv", "src/billing.py", "src/pay.py")
    write(cited, {"src/pay.py": PAY.replace("ceil", "floor")})
    refused = git(cited, "commit", "-am", "Edit", check=False)
    assert refused.returncode == 1
    assert "src/pay.py:4-6 has changed" in refused.stderr
