import shutil
from pathlib import Path

import pytest

from vaultkit import Vault
from vaultkit.audit.kinds import KINDS
from vaultkit.audit.report import since
from vaultkit.config.settings import FINDING_KINDS
from vaultkit.errors import RequestError

PROJECT = Path(__file__).parents[2]
PLANTED = [
    ("broken-reference", "wiki/On-call.md"),
    ("broken-reference", "wiki/Webhooks.md"),
    ("exact-duplicate", "Inbox/Release checklist copy.md", "wiki/Release checklist.md"),
    ("legacy-property", "wiki/Feature flags.md"),
    ("near-duplicate", "Inbox/Address notes.md", "wiki/Address validation.md"),
    ("orphan-asset", "Attachments/old-logo.svg"),
    ("orphan-note", "wiki/Fax gateway.md"),
    ("protected-link", "Projects/Logistics/Overview.md"),
    ("reference-case-mismatch", "wiki/Onboarding.md"),
    ("superseded-link", "wiki/Refunds.md"),
]


@pytest.fixture
def sample(tmp_path):
    ignore = shutil.ignore_patterns(".vaultkit")
    # A plain copy has new times, so that no task list is stale.
    return shutil.copytree(
        PROJECT / "sample-vault", tmp_path / "sample", ignore=ignore, copy_function=shutil.copy
    )


def test_the_sample_vault_has_exactly_its_planted_faults(sample, valid):
    config = sample / "vaultkit.toml"
    schemas = ", ".join(f'{name} = "builtin"' for name in ("decision", "lesson", "runbook", "source"))
    config.write_text(f"{config.read_text()}\n[audit]\npage_schemas = {{ {schemas} }}\n")
    report = valid("report", Vault(sample).audit())
    found = sorted((each["kind"], *each["paths"]) for each in report["findings"])
    # How many decisions are due for review depends on the day.
    assert [each for each in found if each[0] != "stale-note"] == PLANTED
    stale = [path for kind, path, *_ in found if kind == "stale-note"]
    assert stale
    assert all("/Decisions/" in path for path in stale)
    readme = (sample / "README.md").read_text()
    assert all(f"`{path}`" in readme for _, *paths in PLANTED for path in paths)
    valid("manifest", Vault(sample).review(report))


def test_ids_survive_unrelated_edits(sample):
    before = Vault(sample).audit()["findings"]
    for note in sample.rglob("*.md"):
        text = note.read_text(encoding="utf-8")
        text = text.replace("---\n", "---\nadded: 1\n", 1).replace("\n# ", "\nNew.\n\n# ", 1)
        note.write_text(text, encoding="utf-8")
    (sample / "Another.md").write_text("[[Idempotency key]]")
    after = {each["id"]: each for each in Vault(sample).audit()["findings"]}
    assert len(after) == len(before) + 2
    assert all(each["id"] in after for each in before)
    assert after[before[0]["id"]]["details"]["line"] == before[0]["details"]["line"] + 3


def test_every_kind_is_known_to_the_settings_and_documented():
    assert sorted(KINDS) == sorted(FINDING_KINDS)
    manual = (PROJECT / "docs/audit.md").read_text(encoding="utf-8")
    assert [
        name for name, kind in KINDS.items() if f"`{name}`" not in manual or kind.action not in manual
    ] == []


def test_only_skip_and_ignore(make_vault):
    files = {
        "vaultkit.toml": '[audit]\nskip = ["broken-reference"]\nignore = ["Daily/**"]',
        "Daily/1.md": "[[Linked]] [[Gone]]",
        "Daily/2.md": "same",
        "Linked.md": "same",
        "Lonely.md": "[[Gone]]",
    }
    vault = Vault(make_vault(files))

    def found(**arguments):
        return [(each["kind"], *each["paths"]) for each in vault.audit(**arguments)["findings"]]

    assert found() == [("orphan-note", "Lonely.md")]
    assert found(skip=["orphan-note"]) == []
    assert found(only=["broken-reference"]) == [("broken-reference", "Lonely.md")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"only": ["orphan-notes"]}, 'Did you mean "orphan-note"'),
        ({"only": ["orphan-note"], "skip": ["orphan-note"]}, "nothing would be checked"),
        ({"near_threshold": float("nan")}, "from 0.1 to 1"),
        ({"max_lines": 0}, "from 1 to"),
    ],
)
def test_bad_arguments(make_vault, arguments, message):
    with pytest.raises(RequestError, match=message):
        Vault(make_vault({})).audit(**arguments)


def test_a_baseline_leaves_what_is_new_or_worse(make_vault, valid):
    vault = Vault(make_vault({"A.md": "[[X]]", "B.md": "%% [[X]] %%"}))
    baseline = vault.audit(only=["broken-reference"])
    make_vault({"A.md": "\n\n[[X]]", "B.md": "[[X]]", "C.md": "[[X]]"})
    report = valid("report", since(vault.audit(only=["broken-reference"]), baseline))
    assert list(report["files"]) == [each["paths"][0] for each in report["findings"]] == ["B.md", "C.md"]
    assert (report["summary"]["findings"], report["summary"]["inBaseline"]) == (2, 1)
