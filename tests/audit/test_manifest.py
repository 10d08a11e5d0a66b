import hashlib
import shlex
import subprocess

import pytest

from tests.repositories import commit, git
from vaultkit import Vault
from vaultkit.errors import RequestError

TEXT = " ".join(f"word{number}" for number in range(200))
FILES = {
    "Home.md": "[[one]] [[Two]] [[Near]] [[Nearer]] [[Gone]] [[Home]]",
    **dict.fromkeys(["One.md", "Two.md"], "same"),
    "Near.md": TEXT,
    "Nearer.md": f"{TEXT} more",
    "Archive/Past.md": "a",
    "old/Past 2.md": "b",
    "raw/Source.md": "[[home]]",
    "Lonely.md": "d",
}


def items(root, report=None, historical=(), **arguments):
    vault = Vault(root, policy="open", **arguments)
    return vault.review(report or vault.audit(), historical_prefixes=historical)["items"]


def test_the_seven_categories(make_vault, valid):
    vault = Vault(make_vault(FILES), policy="open")
    report = vault.audit(skip=["uncited-source"])
    manifest = valid("manifest", vault.review(report, historical_prefixes=["OLD/"]))
    assert [
        (each["category"], each["paths"][0], bool(each["recoveryPath"])) for each in manifest["items"]
    ] == [
        ("ambiguous_orphans", "Lonely.md", True),
        ("deterministic_repairs", "Home.md", True),
        ("exact_duplicates", "One.md", True),
        ("historical_material", "Archive/Past.md", False),
        ("historical_material", "old/Past 2.md", False),
        ("manual_review", "Home.md", True),
        ("protected_raw_evidence", "raw/Source.md", False),
        ("protected_raw_evidence", "raw/Source.md", False),
        ("semantic_duplicates", "Near.md", True),
    ]
    duplicate = manifest["items"][2]
    assert (duplicate["keep"], duplicate["actionConfidence"]) == ("One.md", "high")
    assert "backup" in duplicate["recoveryPath"]


def test_unread_notes_make_every_removal_doubtful(make_vault):
    root = make_vault({**FILES, "private/A.md": ""})
    confidence = {
        each["kind"]: each["actionConfidence"]
        for each in items(root, protected_prefixes=["private"])
        if each["recoveryPath"]
    }
    assert confidence == {
        **dict.fromkeys(["orphan-note", "exact-duplicate", "near-duplicate"], "low"),
        **dict.fromkeys(["reference-case-mismatch", "broken-reference"], "high"),
    }


def test_changes_since_the_audit_are_flagged(make_vault):
    root = make_vault(dict.fromkeys(["A.md", "B.md", "C.png"], "same"))
    report = Vault(root).audit(only=["exact-duplicate"])
    (root / "B.md").unlink()
    (root / "C.png").write_text("else")
    [item] = items(root, report)
    assert [each["state"] for each in item["files"]] == ["unchanged", "missing", "changed"]
    assert {each["sha256"] for each in item["files"]} == {hashlib.sha256(b"same").hexdigest()}
    assert (item["changedSinceAudit"], item["actionConfidence"]) == (True, "low")


def test_an_orphan_that_has_gained_a_link_is_flagged(make_vault):
    root = make_vault({"A.md": "a", "b.png": "b", "c.png": "c"})
    report = Vault(root).audit()
    make_vault({"New.md": "[[A]] ![[b.png]]"})
    assert [
        (*each["paths"], each["actionConfidence"], each["changedSinceAudit"], "New.md" in each["reason"])
        for each in items(root, report)
    ] == [("A.md", "low", True, True), ("b.png", "low", True, True), ("c.png", "medium", False, False)]


def test_a_prefix_given_to_review_is_preserved_and_not_opened(make_vault, opened):
    root = make_vault({"A.md": "same", "keep/B.md": "same"})
    commit(root)
    report = Vault(root).audit(only=["exact-duplicate"])
    opened.clear()
    [item] = items(root, report, protected_prefixes=["Keep"])
    assert (item["proposedAction"], item["keep"], item["files"][1]["state"]) == (
        "preserve",
        None,
        "unchecked",
    )
    assert "keep/B.md" not in opened


def test_the_audits_tiers_count_under_another_policy(make_vault):
    root = make_vault({"wiki/Sources/A.md": ""})
    assert [each["category"] for each in items(root, Vault(root).audit())] == ["historical_material"]


def test_the_recovery_command_restores_the_file(make_vault, tmp_path):
    name = "-it's $(a) [x]* é.md"
    root = make_vault({name: "one", "Edited.md": "two"}, "my vault")
    commit(tmp_path)
    make_vault({"Edited.md": "three", "New.md": "four"}, "my vault")
    advice = {each["paths"][0]: each["recoveryPath"] for each in items(root)}
    assert advice["Edited.md"] == advice["New.md"]
    assert advice["New.md"].startswith("Not in git")
    git(root, "rm", "--", f":(literal){name}")
    git(root, "commit", "-m", "removed")
    subprocess.run(advice[name], shell=True, check=True, cwd="/")
    assert (root / name).read_text() == "one"


def test_git_runs_nothing_of_the_vaults_and_writes_no_index(make_vault, tmp_path):
    root = make_vault({"A.md": "one", ".gitattributes": "* filter=spy"})
    commit(root)
    for key in ("core.fsmonitor", "filter.spy.clean", "core.pager"):
        git(root, "config", key, f"touch {shlex.quote(str(tmp_path / 'ran'))} #")
    (root / "A.md").write_text("one")
    before = (root / ".git/index").stat().st_mtime_ns
    assert items(root)[0]["recoveryPath"].startswith("git -C")
    assert not (tmp_path / "ran").exists()
    assert (root / ".git/index").stat().st_mtime_ns == before


def test_a_report_without_the_added_fields_is_accepted(make_vault):
    root = make_vault({"A.md": ""})
    whole = Vault(root).audit()
    [item] = items(
        root, {key: whole[key] for key in ("schemaVersion", "generatedAt", "vaultRoot", "findings")}
    )
    assert item["files"] == [{"path": "A.md", "sha256": None, "state": "unchecked"}]


def test_a_report_cannot_lead_out_of_the_vault(make_vault, opened, tmp_path):
    root = make_vault({"A.md": "", ".hidden/B.md": ""})
    (root / "link").symlink_to(make_vault({"C.md": ""}, "outside"))
    report = Vault(root).audit()
    report["findings"][0]["paths"] = [".hidden/B.md", "link/C.md"]
    assert [each["state"] for each in items(root, report)[0]["files"]] == ["missing", "missing"]
    assert set(opened) == {"A.md"}
    for path in ("../outside/C.md", str(tmp_path / "outside/C.md")):
        report["findings"][0]["paths"] = [path]
        with pytest.raises(RequestError, match='"paths" is missing or wrong in finding 1'):
            items(root, report)
    with pytest.raises(RequestError, match="audit this vault first"):
        items(root, Vault(tmp_path / "outside").audit())


@pytest.mark.parametrize("junk", [None, 7, True, "x", [], [[]], {}, {"a": 1}, "\ud800\0"])
def test_any_damaged_field_is_refused_or_harmless(make_vault, valid, junk):
    vault = Vault(make_vault({"A.md": "[[X]]"}))
    report = vault.audit(only=["broken-reference"])
    [finding] = report["findings"]
    refusals = 0
    for holder in (report, finding, finding["details"], report["files"], report["files"]["A.md"]):
        for key, value in list(holder.items()):
            holder[key] = junk
            try:
                valid("manifest", vault.review(report))
            except RequestError:
                refusals += 1
            holder[key] = value
    assert refusals >= 5
