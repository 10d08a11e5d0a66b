"""Findings about links."""

import json
import random

import pytest

from vaultkit import Vault

TARGETS = {
    "deep/Idempotency keys.md": "---\naliases: [Nonce]\n---\n# Safe repeats\n## When to use?\ntext ^rule-one\n",
    "Board.canvas": "{}",
    "2026-01-05.md": "",
    "Glossary.md": "",
}
KEYS = "deep/Idempotency keys.md"


@pytest.mark.parametrize(
    ("link", "suggestion"),
    [
        ("Nonce", (KEYS, None, "alias")),
        ("old/Idempotency keys", (KEYS, None, "moved")),
        ("Safe repeats", (KEYS, None, "title")),
        ("Idempotency key", (KEYS, None, "spelling")),
        ("idempotency-keys", (KEYS, None, "spelling")),
        ("Glossray", ("Glossary.md", None, "spelling")),
        ("Board", ("Board.canvas", None, "extension")),
        ("Idempotency keys#when-to-use", (KEYS, "When to use?", "slug")),
        ("Idempotency keys#When to used", (KEYS, "When to use?", "spelling")),
        ("Idempotency keys#Gone#When to use", (KEYS, "When to use?", "nesting")),
        ("Idempotency keys#^rule-on", (KEYS, "^rule-one", "spelling")),
        ("Idempotency keys#Rollback", None),
        ("2026-01-06", None),
        ("Something else", None),
        ("?!", None),
    ],
)
def test_a_broken_link_suggests_its_target(find, link, suggestion):
    [finding] = find({**TARGETS, "A.md": f"text\n\n[[{link}]]"}, "broken-reference")
    details = finding["details"]
    assert (finding["paths"], details["line"], details["target"]) == (["A.md"], 3, link.partition("#")[0])
    assert [tuple(each.values()) for each in details["suggestions"]] == ([suggestion] if suggestion else [])


def test_the_nearest_moved_file_is_suggested_first(find):
    [finding] = find({"a/N.md": "", "long/N.md": "", "long/A.md": "[[old/N]]"}, "broken-reference")
    assert [each["path"] for each in finding["details"]["suggestions"]] == ["long/N.md", "a/N.md"]


def test_links_to_one_missing_target_are_grouped(find):
    files = {"A.md": "[[Gone]]\n[[gone#x]]", "b/B.md": "[x](../Gone.md)", "C.md": "[[Other]]"}
    details = [each["details"] for each in find(files, "broken-reference")]
    assert [(each["group"], each["groupSize"], each["lines"]) for each in details] == [
        ("gone", 2, [1, 2]),
        ("other", 1, [1]),
        ("gone", 2, [1]),
    ]


def test_links_that_no_reader_meets_are_only_info(find):
    files = {"A.md": "%% [[X]] %%", "B.md": "[[{{date}}]]", "C.md": "%% [[X]] %%\n\n[[X]]", "D.md": "`[[X]]`"}
    found = [
        (*each["paths"], each["severity"], each["details"]["line"])
        for each in find(files, "broken-reference")
    ]
    assert found == [("C.md", "error", 3), ("A.md", "info", 1), ("B.md", "info", 1)]


def test_case_mismatches_and_ambiguous_links(find):
    files = {"A.md": "[[dir/note]] [[Twin]]", "Dir/Note.md": "", "x/Twin.md": "", "yy/Twin.md": ""}
    [mismatch] = find(files, "reference-case-mismatch")
    assert mismatch["details"]["correction"] == "Dir/Note"
    link, names = find(files, "authority-conflict")
    assert (link["paths"], link["details"]["candidates"]) == (["A.md"], ["x/Twin.md", "yy/Twin.md"])
    assert names["paths"] == ["x/Twin.md", "yy/Twin.md"]


def test_superseded_links(find):
    files = {
        "Status.md": "---\nstatus: Deprecated\n---\n[[Named]]",
        "Named.md": '---\nsuperseded_by: "[[Middle]]"\n---\n',
        "Middle.md": "",
        "New.md": '---\nsupersedes: "[[Middle]]"\n---\nIt replaces [[Middle]] and [[Named]].',
        "User.md": '---\ncontradicts: "[[Middle]]"\n---\n[[Status]]\n[[Named]] [[New]] %% [[Middle]] %%',
        "Archive/Past.md": "[[Status]]",
    }
    found = [
        (*each["paths"], each["details"]["resolvedPath"], each["details"]["successors"])
        for each in find(files, "superseded-link")
    ]
    assert found == [("User.md", "Status.md", []), ("User.md", "Named.md", ["New.md"])]


def test_protected_names_are_never_opened_printed_or_suggested(make_vault, opened):
    files = {
        "vaultkit.toml": 'protected = ["hush"]',
        "hush/Salaries.md": "[[Lonely]]",
        "hush/Plan.md": "",
        "hush/Twin.md": "",
        "x/Twin.md": "one",
        "Marked secret.md": "---\nvaultkit: protected\n---\n",
        "Odd marking.md": "---\nvaultkit: what\n---\n",
        "A.md": "[[Plan#Any]] [[Salarie]] [[Marked secre]] [[Twin]]",
        "Lonely.md": "two",
    }
    report = Vault(make_vault(files)).audit()
    text = json.dumps(report)
    assert not any(name in text for name in ("hush", "Salaries", "Marked secret", "Odd marking"))
    assert not any(path.startswith("hush") for path in opened)
    assert report["summary"]["byKind"] == {"broken-reference": 2, "orphan-note": 2, "protected-link": 1}
    for orphan in (each for each in report["findings"] if each["kind"] == "orphan-note"):
        assert orphan["confidence"] == "low"
        assert "Protected notes went unread" in orphan["reason"]


@pytest.mark.parametrize("seed", range(8))
def test_deleting_anything_that_is_linked_gives_its_findings(make_vault, seed):
    rng = random.Random(seed)
    notes = [f"{rng.choice(['', 'a/', 'a/b é/'])}Note {number}" for number in range(8)]
    parts = ["## First part", "## 第二", "Some text ^one", "- item ^two"]
    fragments = dict(zip(parts, ["#First part", "#第二", "#^one", "#^two"], strict=True))
    links = [(rng.choice(notes), rng.choice(notes), rng.choice([None, *parts])) for _ in range(30)]
    written = {note: [] for note in notes}
    cards = []
    for at, (source, target, part) in enumerate(links):
        name, fragment = rng.choice([target, target.rpartition("/")[2]]), fragments.get(part, "")
        if at % 6 == 0:
            cards.append({"type": "file", "file": f"{target}.md", "subpath": fragment})
            links[at] = "Board.canvas", target, part
            continue
        address = f"{name}.md{fragment}".replace(" ", "%20")
        forms = [f"[[{name}{fragment}]]", f"> ![[{name}{fragment}|x]]", f"- [x]({address})"]
        written[source].append(rng.choice(forms))
        links[at] = f"{source}.md", target, part
    files = {f"{note}.md": "\n\n".join([*parts, *written[note]]) for note in notes}
    files["Board.canvas"] = json.dumps({"nodes": cards})
    root = make_vault(files)
    vault = Vault(root)
    assert vault.audit(only=["broken-reference"])["findings"] == []
    for _, target, part in rng.sample(links, 6):
        path = f"{target}.md"
        if part:
            (root / path).write_text(files[path].replace(part, "gone"), encoding="utf-8")
            expected = {source for source, *rest in links if rest == [target, part]}
        else:
            (root / path).unlink()
            expected = {source for source, to, _ in links if to == target} - {path}
        assert {each["paths"][0] for each in vault.audit(only=["broken-reference"])["findings"]} == expected
        (root / path).write_text(files[path], encoding="utf-8")
