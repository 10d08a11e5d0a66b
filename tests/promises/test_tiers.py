"""Authority comes first: nothing outside a scope changes an answer within it."""

import pytest

from tests.mcp_client import serve
from tests.promises.calls import answers, hook, served
from tests.promises.vaults import ALL_FOLDERS, FOLDERS, SECRET_WORDS, SEEDS, WORDS, Author
from vaultkit import Vault
from vaultkit.retrieval.recall import recall
from vaultkit.vault import keeper_of

IN_SCOPE = {
    "default": FOLDERS["tier1"],
    "tier2": FOLDERS["tier1"] + FOLDERS["tier2"],
    "source": FOLDERS["source"],
}
STRONG = "Rotate the lighthouse signing keys every spring."


def disturb(author, scope):
    """Adds, edits and deletes notes outside the scope, some of them put there by their property."""
    outside = [folder for folder in ALL_FOLDERS if folder not in IN_SCOPE[scope]]
    vocabulary = [*WORDS, *SECRET_WORDS * 4]
    for _ in range(15):
        (author.root / author.path(outside)).unlink(missing_ok=True)
        author.write(author.path(outside), author.note(vocabulary))
    for folder in IN_SCOPE[scope]:
        author.write(f"{folder}/Zanzibar.md", author.note(vocabulary, "vaultkit: excluded"))
    author.write(f"{outside[0]}/Keys.md", f"---\nvaultkit: tier1\n---\n{STRONG} They are in zanzibar.\n")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scope", IN_SCOPE)
def test_edits_outside_a_scope_change_no_answer_in_it(tmp_path, with_model, scope, seed):
    author = Author(tmp_path / "vault", seed).populate()
    vault, calls = Vault(author.root), author.searches(scope, 15)
    prompts = [author.words(3) for _ in range(5)] if scope != "source" else []

    def observed():
        return answers(vault, calls), [recall(keeper_of(vault), prompt) for prompt in prompts]

    expected = observed()
    assert any('"score"' in text for *_, text in expected[0])
    for _ in range(2):
        disturb(author, scope)
        assert observed() == expected


def test_names_resources_and_the_hook_see_tier1_alone(tmp_path, with_model):
    author = Author(tmp_path / "vault", 3).populate()
    author.write("wiki/Keys.md", f"{STRONG}\n")
    by_name = [
        ("get_note_section", {"path": name, "max_chars": 900})
        for name in ("Keys", "[[Ledger]]", "Payments", "Zanzibar", "Zanzibat", "Retry polcy")
    ]
    calls, seen = author.searches("default") + by_name, []
    for _ in range(2):
        Vault(author.root).index()
        with serve("--vault", author.root) as server:
            seen.append((served(server, calls), hook(author.root, STRONG)))
        disturb(author, "default")
    assert seen[0] == seen[1]
    assert STRONG in seen[0][1]
