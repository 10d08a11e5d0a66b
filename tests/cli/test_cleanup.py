import json
import os
import re
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from tests.command_line import cli, on_terminal
from vaultkit.config.packaged import packaged

NOTES = {"A.md": "[[b]] [[Gone]]\n", "B.md": "text\n", "Lonely.md": "[[A]]", "private/Pay.md": "[[Nil]]"}


def valid(name, document):
    Draft202012Validator(json.loads(packaged("schemas", f"{name}.schema.json").read_text())).validate(
        document
    )
    return document


@pytest.fixture
def root(make_vault, monkeypatch, tmp_path):
    root = make_vault(NOTES)
    monkeypatch.setenv("VAULTKIT_VAULT", str(root))
    monkeypatch.chdir(tmp_path)
    return root


def test_json_is_printed_when_stdout_is_no_terminal(root):
    assert len(valid("inventory", cli("inventory").json)["notes"]) == 4
    report = valid("report", cli("audit", "--only", "orphan-note,oversized-note", "--max-bytes", 10).json)
    assert report["summary"]["byKind"] == {"orphan-note": 2, "oversized-note": 1}
    assert report["heuristics"]["maxBytes"] == 10


def test_audit_then_review(root, tmp_path, monkeypatch):
    printed = valid("audit", cli("audit", "--output", "out/r.json", "--protected-prefix", "private").json)
    assert printed["reportPath"] == str(tmp_path / "out/r.json")
    monkeypatch.delenv("VAULTKIT_VAULT")
    (root / "Lonely.md").write_text("changed")
    result = cli("review", "--report", "out/r.json", "--output", "m.json", "--patch", "p.patch")
    assert (valid("review", result.json)["items"], result.json["repairs"]) == (3, 1)
    assert "Changed or gone since the audit: Lonely.md" in result.err
    manifest = valid("manifest", json.loads((tmp_path / "m.json").read_text()))
    assert manifest["protectedPrefixes"] == ["private"]
    assert "+[[B]] [[Gone]]" in (tmp_path / "p.patch").read_text()
    assert {name: (root / name).read_text() for name in NOTES} == NOTES | {"Lonely.md": "changed"}


@pytest.mark.parametrize(("name", "start"), [("r.html", "<!doctype"), ("r.md", "# Audit"), ("r", "{")])
def test_the_ending_chooses_the_format(root, tmp_path, name, start):
    assert cli("audit", "--output", name).code == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_fail_on_and_baseline(root):
    failed = cli("audit", "--fail-on", "error", "--output", "base.json")
    assert (failed.code, failed.json["summary"]["bySeverity"]["error"]) == (3, 2)
    assert cli("audit", "--fail-on", "error", "--skip", "broken-reference").code == 0
    assert cli("audit", "--fail-on", "warning", "--skip", "broken-reference").code == 3
    assert cli("audit", "--fail-on", "info", "--baseline", "base.json").code == 0
    (root / "B.md").write_text("[[Gone]]")
    result = cli("audit", "--fail-on", "error", "--baseline", "base.json", "--format", "text")
    assert result.code == 3
    assert "1 new finding" in result.out
    assert "B.md:1" in result.out


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "is truncated"),
        (lambda text: "", "is truncated"),
        (lambda text: text.replace('"schemaVersion": 1', '"schemaVersion": 2'), "has schema version 2"),
        (lambda text: "[]", "is not an audit report"),
        (lambda text: text.replace('"findings": [', '"items": ['), "is not an audit report"),
        (lambda text: "<!doctype html>", "is not a JSON audit report"),
    ],
)
def test_a_bad_report_is_refused_by_name(root, tmp_path, damage, cause):
    (tmp_path / "bad.json").write_text(damage(cli("audit").out))
    for command in (["review", "--report"], ["audit", "--baseline"]):
        result = cli(*command, "bad.json", "--output", "out.json")
        assert result.code == 1
        assert f"bad.json {cause}" in result.err
    assert not (tmp_path / "out.json").exists()


def test_a_report_must_name_a_vault(root, tmp_path, home):
    report = cli("audit").json
    for folder, cause in (
        (home, "not a vault"),
        (tmp_path / "nil", "not a folder"),
        ("vault", "not a folder"),
    ):
        (tmp_path / "r.json").write_text(json.dumps(report | {"vaultRoot": str(folder)}))
        assert cause in cli("review", "--report", "r.json", "--output", "m.json").err
    assert not (home / ".vaultkit").exists()


@pytest.mark.parametrize(
    "place",
    ["vault/r.json", "vault/.x/r.json", "x/../vault/r", "door/new/r.json", "note", "dangling", "vault/exit"],
)
def test_no_output_goes_into_the_vault(root, tmp_path, place):
    cli("audit", "--output", "r.json")
    (tmp_path / "door").symlink_to(root)
    (tmp_path / "note").symlink_to(root / "A.md")
    (tmp_path / "dangling").symlink_to(root / "New.md")
    (root / "exit").symlink_to(tmp_path / "outside")
    before = sorted(os.listdir(root))
    review = ["review", "--report", "r.json", "--output"]
    for command in (["audit", "--output"], review, [*review, "m.json", "--patch"]):
        result = cli(*command, place)
        assert (result.code, "is inside the vault" in result.err) == (1, True)
    assert (sorted(os.listdir(root)), (root / "A.md").read_text()) == (before, NOTES["A.md"])
    assert not (tmp_path / "m.json").exists()


def test_an_output_never_replaces_an_input_or_a_special_file(root, tmp_path):
    cli("audit", "--output", "r.json")
    os.mkfifo(tmp_path / "pipe")
    assert "would be lost" in cli("audit", "--baseline", "r.json", "--output", "./r.json").err
    assert "would be lost" in cli("review", "--report", "r.json", "--output", "r.json").err
    assert "not a regular file" in cli("audit", "--output", "pipe").err


def test_a_failed_write_leaves_the_old_file(root, tmp_path, monkeypatch):
    cli("audit", "--output", "out/r.json")
    before = (tmp_path / "out/r.json").read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("vaultkit.audit.outputs.os.fsync", full)
    assert "r.json cannot be written (No space" in cli("audit", "--output", "out/r.json").err
    assert (os.listdir(tmp_path / "out"), (tmp_path / "out/r.json").read_bytes()) == (["r.json"], before)


def test_a_terminal_gets_a_short_summary_of_many_findings(root):
    (root / "Many.md").write_text(
        "[[A\x1b]0;x\x07 [bold]z]]\n\n" + "\n".join(f"[[N{n}]]" for n in range(10_000))
    )
    code, shown = on_terminal("audit")
    plain = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", shown)
    assert code == 0
    assert plain.count("\n") < 60
    assert plain.index("10,003") < plain.index("error broken-reference") < plain.index("info orphan-note")
    assert "[bold]z" in plain
    assert "\x1b" not in plain


def test_inventory_and_review_on_a_terminal(root):
    assert "2 broken" in on_terminal("inventory")[1]
    assert "Wrote" in on_terminal("audit", "--output", "r.json")[1]
    shown = on_terminal("review", "--report", "r.json", "--output", "m.json", "--patch", "p.patch")[1]
    assert "deterministic_repairs" in shown
    assert f"git -C {root} apply" in shown


def test_the_knowledge_vault_script(root):
    script = os.path.join(os.path.dirname(sys.executable), "knowledge-vault")
    done = subprocess.run([script, "audit", "--vault", root], capture_output=True, check=True)
    assert json.loads(done.stdout)["summary"]["notes"] == 4
    assert subprocess.run([script, "search", "x"], capture_output=True).returncode == 2


@pytest.mark.parametrize(
    "command", [("audit", "--baseline"), ("review", "--output", "manifest.json", "--report")]
)
def test_a_report_in_a_protected_folder_is_not_opened(make_vault, tmp_path, monkeypatch, command):
    root = make_vault({"vaultkit.toml": 'protected = ["private"]', "a.md": "Text.", "private/old.json": "{"})
    monkeypatch.chdir(tmp_path)
    done = cli(*command, root / "private/old.json", "--vault", root)
    assert done.code == 1
    assert "is protected, so it is not opened" in done.err


def test_a_first_audit_does_not_repeat_its_findings_as_warnings(make_vault):
    done = cli(
        "audit", "--vault", make_vault({"a.md": "---\nkey: @\n---\nText."}), "--only", "invalid-frontmatter"
    )
    assert (json.loads(done.out)["summary"]["findings"], done.err) == (1, "")
