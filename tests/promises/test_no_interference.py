"""Protected means absent: no byte of any answer depends on a protected note."""

import shutil

import pytest

from tests.mcp_client import serve
from tests.promises.calls import answers, hook, served
from tests.promises.vaults import MARK, PREFIXES, SEEDS, Author
from vaultkit import Vault
from vaultkit.retrieval.recall import recall
from vaultkit.vault import keeper_of

SPELLINGS = (
    "Private/Zanzibar.md",
    "private/zanzibar.MD",
    "Private\\Zanzibar.md",
    "./Private//Zanzibar.md",
    "Ｐｒｉｖａｔｅ/Zanzibar.md",
    "Private／Zanzibar.md",
    "wiki/../Private/Zanzibar.md",
    "/Private/Zanzibar.md",
    "Private/Zanzibar",
    "Private",
    "![[Private/Zanzibar#Steps]]",
    "Private/Plan.canvas",
    "Private/scan.png",
    "wiki/Prive\u0301/Ledger.md",
    "wiki/Deep/Diary.md",
    "wiki/Hidden.md",
    "wiki/Hidden.md#Steps",
    "Hidden",
    "wiki/Link.md",
    "wiki/Linked/Zanzibar.md",
    ".vaultkit/.gitignore",
)
READS = [
    (tool, {"path": path, **more})
    for path in SPELLINGS
    for tool, more in (
        ("get_note_section", {"max_chars": 500}),
        ("get_note_metadata", {}),
        ("get_related_notes", {}),
    )
]
STRONG = "Rotate the lighthouse signing keys every spring."


def twins(tmp_path, seed, secrets):
    """Vaults that differ only in their secrets. The first has none."""
    authors = [Author(tmp_path / f"vault {name}", seed).populate() for name in (None, *secrets)]
    for author in authors:
        author.write("wiki/Keys.md", f"{STRONG}\n")
        (author.root / "wiki/Link.md").symlink_to("../Private/Zanzibar.md")
        (author.root / "wiki/Linked").symlink_to("../Private")
    for author, secret in zip(authors[1:], secrets, strict=True):
        author.add_secrets(secret)
        author.write("wiki/Privé/Keys.md", f"{STRONG} They are in zanzibar.\n")
        author.write("wiki/Old keys.md", f"{MARK}{STRONG} They are in zanzibar.\n")
    return authors


def recalled(root, prompts):
    return [recall(keeper_of(Vault(root)), prompt) for prompt in prompts]


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_are_the_same_whatever_is_protected(tmp_path, with_model, seed):
    plain, *others = twins(tmp_path, seed, [seed, seed + 1_000])
    calls, prompts = plain.calls() + READS, [STRONG, plain.words(3), "zanzibar quixotry"]
    expected = answers(Vault(plain.root), calls), recalled(plain.root, prompts)
    assert any('"mode": "hybrid"' in text and '"score"' in text for *_, text in expected[0])
    assert expected[1][0]
    for other in others:
        assert (answers(Vault(other.root), calls), recalled(other.root, prompts)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_adding_editing_and_removing_secrets_changes_nothing(tmp_path, with_model, seed):
    author = Author(tmp_path / "vault", seed).populate()
    calls, vault, visible = author.calls(), Vault(author.root), set(author.paths())
    expected = answers(vault, calls)
    for secrets in (1, 2):
        author.add_secrets(secrets)
        assert answers(vault, calls) == expected
        for path in set(author.paths()) - visible:
            (author.root / path).unlink()
    assert answers(vault, calls) == expected


def test_notes_that_were_once_visible_leave_no_trace(tmp_path, with_model):
    plain, other = twins(tmp_path, 5, [5])
    calls, settings = plain.calls(), (other.root / "vaultkit.toml").read_text()
    expected = answers(Vault(plain.root), calls)
    other.write("vaultkit.toml", "")
    vault = Vault(other.root)
    assert answers(vault, calls) != expected
    other.write("vaultkit.toml", settings)
    assert answers(vault, calls) == expected


def test_the_no_policy_warning_counts_no_secret(tmp_path):
    plain, other = twins(tmp_path, 6, [6])
    for author in (plain, other):
        (author.root / "vaultkit.toml").unlink()
    for number in range(100):
        other.write(f"Loose/{number}.md", MARK)
    calls = plain.searches("default", 2)
    first, second = (answers(Vault(each.root, protected_prefixes=PREFIXES), calls) for each in (plain, other))
    assert first == second


def test_the_server_its_resources_and_the_hook_reveal_nothing(tmp_path, with_model):
    plain, other = twins(tmp_path, 7, [7])
    calls, root, seen = plain.calls() + READS, tmp_path / "vault", []
    for author in (plain, other):
        shutil.move(author.root, root)  # the same place, should an answer name it
        Vault(root).index()
        with serve("--vault", root) as server:
            lists = [
                server.ask(method) for method in ("list_tools", "list_resources", "list_resource_templates")
            ]
            seen.append((served(server, calls), lists, hook(root, STRONG)))
        shutil.rmtree(root)
    assert seen[0] == seen[1]
    assert STRONG in seen[0][2]
    assert any(kind == "resource" and text.startswith("## ") for kind, _, text in seen[0][0])
