"""After any history, an index gives the answers of a fresh one."""

import os

import pytest

from tests.index.sidecar import eventually
from tests.mcp_client import serve
from tests.promises.calls import answers, fresh_answers, served
from tests.promises.vaults import ALL_FOLDERS, PREFIXES, SEEDS, Author, config
from vaultkit import Vault
from vaultkit.index import jobs


def change(author, may_unprotect=True):
    root, pick = author.root, author.random.choice
    path, target = pick(author.paths()), author.path([*ALL_FOLDERS, "Private", "wiki/New"])
    (root / target).parent.mkdir(parents=True, exist_ok=True)
    match pick(["edit", "edit", "create", "copy", "rename", "delete", "touch", "mark", "folder", "policy"]):
        case "edit":
            author.write(path, author.note())
        case "create":
            author.write(target, author.note())
        case "copy":
            author.write(target, (root / path).read_text(encoding="utf-8"))
        case "rename":
            (root / path).replace(root / target)
        case "delete":
            (root / path).unlink()
        case "touch":
            os.utime(root / path, (1.6e9 + author.random.randrange(10**6),) * 2)
        case "mark":
            author.write(path, author.note(front=f"vaultkit: {pick(['protected', 'tier2', 'excluded'])}"))
        case "folder":
            folder = (root / path).parent
            if folder.parent != root:
                folder.rename(folder.with_name(f"Moved {author.random.randrange(10**9)}"))
        case "policy":
            more = author.random.sample(ALL_FOLDERS[1:], pick([0, 1])) if may_unprotect else []
            author.write("vaultkit.toml", config([*PREFIXES, *more], pick(["curated", "open"])))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_restart_answers_like_a_fresh_index(tmp_path, with_model, monkeypatch, seed):
    monkeypatch.setattr(jobs, "segment_size", lambda _: 15)
    author = Author(tmp_path / "vault", seed).populate()
    others = (
        lambda: Vault(author.root).index(),
        lambda: Vault(author.root).inventory(),
        lambda: Vault(author.root, model="none").index(),
        lambda: Vault(author.root, model="none", protected_prefixes=["raw"]).index(),
        lambda: None,
    )
    for _ in range(2):
        for _ in range(20):
            change(author)
            author.random.choice(others)()
        calls = author.calls()
        assert answers(Vault(author.root), calls) == fresh_answers(author.root, calls)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_watched_vault_answers_like_a_fresh_index(tmp_path, with_model, monkeypatch, caplog, seed):
    monkeypatch.setattr("vaultkit.index.live._SAFETY_POLL_SECONDS", 3_600)
    author = Author(tmp_path / "vault", seed + 100).populate()
    with Vault(author.root, watch=True) as first, Vault(author.root, watch=True) as second:
        for _ in range(40):
            change(author, may_unprotect=False)
            answers(author.random.choice([first, second]), [("search_knowledge", {"query": author.words(3)})])
        calls = author.calls()
        expected = fresh_answers(author.root, calls)
        eventually(lambda: answers(first, calls) == expected)
        eventually(lambda: answers(second, calls) == expected)
    assert answers(Vault(author.root), calls) == expected
    assert not [record for record in caplog.records if record.exc_info or "Rebuilding" in record.message]


def test_a_restarted_server_answers_like_a_fresh_one(tmp_path, with_model):
    author = Author(tmp_path / "vault", 9).populate()
    with serve("--vault", author.root) as server:
        for _ in range(30):
            change(author)
            server.answer("list_notes")
    calls, seen = author.calls(), []
    for flags in ([], ["--sidecar", tmp_path / "fresh"]):
        with serve("--vault", author.root, *flags) as server:
            eventually(lambda: not server.answer("list_notes")["warnings"])
            seen.append(served(server, calls))
    assert seen[0] == seen[1]
