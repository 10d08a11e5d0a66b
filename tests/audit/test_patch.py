import json
import random

import pytest

from tests.repositories import git
from vaultkit import Vault
from vaultkit.audit.patch import make_patch
from vaultkit.vault import keeper_of

TARGETS = {"Dir/My Note.md": "# Part\n", "Émile.md": "x", "Pic.PNG": "y"}
CASES = {
    "label": ("[[my note#part|my note]] my note", "[[My Note#part|my note]] my note"),
    "folder": ("![[ dir/my note.MD ]] ![[pic.png|20]]\n", "![[ Dir/My Note.md ]] ![[Pic.PNG|20]]\n"),
    "crlf and bom": ("\ufeff[[émile]]\r\nb\r\n[[émile]]\r\n", "\ufeff[[Émile]]\r\nb\r\n[[Émile]]\r\n"),
    "lone cr": ("a\rb\r[[my note]]\n", "a\rb\r[[My Note]]\n"),
    "code": ("`[[my note]]` [[my note]] `[[my note]]`", "`[[my note]]` [[My Note]] `[[my note]]`"),
    "markdown": ('[my note](./dir/my%20note.md "my note")', '[my note](./Dir/My%20Note.md "my note")'),
    "encoded": ("[a\nb](%C3%A9mile.md) [c](<my note.md>)", "[a\nb](%C3%89mile.md) [c](<My Note.md>)"),
    "decomposed": ("[[e\u0301mile]]", "[[E\u0301mile]]"),
    "nested": ("[![](pic.png)](émile.md)", "[![](Pic.PNG)](Émile.md)"),
    "table": ("|a|\n|-|\n|[[my note\\|x]]|\n", "|a|\n|-|\n|[[My Note\\|x]]|\n"),
    "property": (
        '---\nup: "[[my note]]"\nx: "my note"\n---\n',
        '---\nup: "[[My Note]]"\nx: "my note"\n---\n',
    ),
    "stray byte": ("\udce9 [[my note]]\n\n\n", "\udce9 [[My Note]]\n\n\n"),
    'vault/a "b" \\ 笔记\t': ("[[my note]]\n" + "-- x\n" * 20, "[[My Note]]\n" + "-- x\n" * 20),
}


def encoded(text):
    return text.encode(errors="surrogateescape")


@pytest.fixture
def repair(tmp_path):
    """Makes the patch and applies it from the vault's root. Checks that no finding is new."""

    def run(root, report=None):
        vault = Vault(root, policy="open")
        before = vault.audit()
        patch = make_patch(keeper_of(vault).catalogue(), vault.review(report or before))
        if patch.data:
            (tmp_path / "repairs.patch").write_bytes(patch.data)
            git(root, "apply", tmp_path / "repairs.patch")
        after = vault.audit()["findings"]
        assert {each["id"] for each in after} <= {each["id"] for each in before["findings"]}
        return patch, sorted(
            {each["paths"][0] for each in after if each["kind"] == "reference-case-mismatch"}
        )

    return run


@pytest.mark.parametrize("repository", [None, "vault", "."])
@pytest.mark.parametrize("names", [list(CASES), list(CASES)[:-1]], ids=["folder named as the vault", "plain"])
def test_the_patch_changes_case_and_nothing_else(make_vault, repair, tmp_path, repository, names):
    root = make_vault(TARGETS | {f"{name} é.md": encoded(CASES[name][0]) for name in names})
    if repository:
        git(tmp_path / repository, "init")
    patch, left = repair(root)
    assert (patch.left_out, left) == ([], [])
    for name in names:
        assert (root / f"{name} é.md").read_bytes() == encoded(CASES[name][1]), name


def test_canvas_cards(make_vault, repair):
    def canvas(file, text):
        return json.dumps({"nodes": [{"type": "file", "file": file}, {"type": "text", "text": text}]})

    root = make_vault(TARGETS | {"B.canvas": canvas("émile.md", 'a\n[[my note]] "my note"')})
    assert repair(root)[0].repairs == 2
    assert (root / "B.canvas").read_text() == canvas("Émile.md", 'a\n[[My Note]] "my note"')


def test_what_is_left_out(make_vault, repair):
    files = {
        "Wide.md": "[[my note]]".encode("utf-16"),
        "Changed.md": "[[my note]]",
        "Would be a twin.md": "twin [[my note]]",
        "Twin.md": "twin [[My Note]]",
        "raw/Source.md": "source [[my note]]",
        "Archive/Past.md": "past [[my note]]",
    }
    root = make_vault(TARGETS | files)
    report = Vault(root, policy="open").audit()
    make_vault({"Changed.md": "new [[my note]]"})
    patch, left = repair(root, report)
    assert (patch.data, patch.left_out) == (b"", ["Changed.md", "Wide.md", "Would be a twin.md"])
    assert len(left) == 5


@pytest.mark.parametrize("seed", range(5))
def test_generated_notes_are_repaired_exactly(make_vault, repair, seed):
    rng = random.Random(seed)
    pieces = [pair for name, pair in CASES.items() if name in ("label", "code", "markdown", "nested")]
    pieces += [("plain", "plain"), ("", ""), ("+ x", "+ x")] * 4
    expected = {}
    for number in range(8):
        lines = [(f"note {number}",) * 2, *rng.choices(pieces, k=rng.randint(1, 40))]
        end = rng.choice(["\n", "\r\n"])
        old, expected[f"N{number}.md"] = (end.join(side) for side in zip(*lines, strict=True))
        root = make_vault(TARGETS | {f"N{number}.md": old})
    assert repair(root)[1] == []
    assert {name: (root / name).read_bytes().decode() for name in expected} == expected
