"""Several servers share one sidecar while the vault is edited."""

import os
import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.index.sidecar import OPEN, eventually, holds, indexes, stored
from tests.mcp_client import serve
from tests.promises.vaults import MARK
from vaultkit import Vault

NOTES = 12
EDITS = int(os.environ.get("PROMISE_EDITS", 60))


def text(note, edition):
    return f"The harbour ledger says n{note}e{edition}x.\n"


def test_four_servers_give_no_error_and_no_stale_text(make_vault, model_folder):
    files = {f"Notes/{note}.md": text(note, 0) for note in range(NOTES)}
    files |= {
        "Diary/day.md": "The harbour ledger of a quokka.",
        "Private/a.md": "The harbour ledger, zanzibar.",
    }
    root = make_vault({"vaultkit.toml": f'{OPEN}protected = ["Private"]', **files})
    kinds = [
        ([], {}),
        ([], {"VAULTKIT_MODEL": str(model_folder)}),
        ([], {"VAULTKIT_AUTHORITY_TIER2_PATTERNS": "Diary/**"}),
        (["--protected-prefix", "Diary"], {}),
    ]
    oldest = [0] * NOTES  # editions before these were off the disk when a call began
    edited, turn = threading.Event(), threading.Semaphore(0)

    def ask(number, server):
        dice = random.Random(number)
        calls = (
            ("search_knowledge", {"query": "harbour ledger", "limit": 10}),
            ("get_context", {"objective": "harbour ledger"}),
            ("get_note_section", {"path": "Notes/0.md", "maxChars": 99}),
        )
        seen = 0
        try:
            while not edited.is_set():
                floor, (tool, arguments) = list(oldest), dice.choice(calls)
                answer = str(server.answer(tool, **arguments))
                for note, edition in re.findall(r"n(\d+)e(\d+)x", answer):
                    assert int(edition) >= floor[int(note)]
                    seen += 1
                assert "zanzibar" not in answer
                assert number < 2 or "quokka" not in answer
                turn.release()
        finally:
            turn.release(2 * EDITS)
        return seen

    def edit(dice, edition):
        note = dice.randrange(NOTES)
        file = root / f"Notes/{note}.md"
        match dice.choice(
            ["write", "replace", "delete", "protect", "hide"] if note else ["write", "replace"]
        ):
            case "write":
                file.write_text(text(note, edition))
            case "replace":
                (root / ".draft").write_text(text(note, edition))
                (root / ".draft").replace(file)
            case "delete":
                file.unlink(missing_ok=True)
            case "protect":
                file.write_text(f"{MARK}zanzibar")
            case "hide" if file.exists():
                file.replace(root / "Private/moved.md")
        oldest[note] = edition

    with ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        servers = [stack.enter_context(serve("--vault", root, *flags, env=env)) for flags, env in kinds]
        asking = [pool.submit(ask, *each) for each in enumerate(servers)]
        dice = random.Random(0)
        try:
            for edition in range(1, EDITS + 1):
                assert turn.acquire(timeout=60) and turn.acquire(timeout=60)
                edit(dice, edition)
        finally:
            edited.set()
        assert sum(each.result() for each in asking) > EDITS

        (root / "Notes/last.md").write_text("An otter.")
        for server in servers:
            eventually(
                lambda server=server: "An otter." in str(server.answer("search_knowledge", query="otter"))
            )
            assert not re.search("Traceback|Rebuilding|failed", server.stderr())
        expected = Vault(root).list_notes(folder="Notes")["results"]
        assert [server.answer("list_notes", folder="Notes")["results"] for server in servers] == [
            expected
        ] * 4
    assert sorted(holds(index, "quokka") for index in indexes(root)) == [False, True]
    assert not holds(root / ".vaultkit", "zanzibar")


def test_different_settings_do_not_rebuild_each_others_work(make_vault, model_folder, monkeypatch):
    monkeypatch.setattr("vaultkit.index.reading._SETTLING_NS", 0)
    files = {"Diary/day.md": "A quokka.", "wiki/a.md": "An otter.", "Hidden.md": MARK, "Private/a.md": ""}
    root = make_vault({"vaultkit.toml": 'protected = ["Private"]', **files})
    kinds = ({}, {"policy": "open"}, {"model": model_folder}, {"protected_prefixes": ["Diary"]})

    def index_at_once():
        with ThreadPoolExecutor(4) as pool:
            return sum(pool.map(lambda options: Vault(root, **options).index()["parsed"], kinds))

    assert index_at_once() == 2 + 1
    before = stored(root)
    assert (index_at_once(), stored(root)) == (0, before)
