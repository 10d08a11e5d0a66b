import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.mcp_client import CORE, SERVE, serve
from vaultkit import ConfigError, NotFoundError, Vault
from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options
from vaultkit.server import opening
from vaultkit.server.calls import BAD_SETTINGS, FAILED
from vaultkit.server.opening import LateVault


def altered(code):
    """The real server, after some code has run in its process."""
    return (sys.executable, "-c", f"{code}\nfrom vaultkit.server.core import main; main()")


ENDLESS_BUILD = """
import sys, threading
from vaultkit.index.indexer import Indexer
def refresh(self, request):
    self._progress(2, 5)
    print("building", file=sys.stderr, flush=True)
    threading.Event().wait()
Indexer.refresh = refresh
"""


@contextmanager
def started(command, vault):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--vault", vault], text=True, **pipes) as process:
        try:
            client = {"name": "test", "version": "1"}
            send(process, 1, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            assert json.loads(process.stdout.readline())["result"]["protocolVersion"] == "2025-06-18"
            yield process
        finally:
            process.kill()


def send(process, number, method, **params):
    print(
        json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}), file=process.stdin
    )
    process.stdin.flush()


@pytest.mark.parametrize(
    ("command", "files", "flags", "reason"),
    [
        (SERVE, {"vaultkit.toml": "protcted = []"}, [], "protcted"),
        (CORE, {"vaultkit.toml": "protcted = []"}, [], "protcted"),
        (SERVE, {}, ["--require-config"], "vaultkit.toml is missing"),
        (SERVE, {}, ["--sidecar", "index"], "among the vault's notes"),
        (CORE, {".obsidian/app.json": '{"userIgnoreFilters": ["/(/"]}'}, [], "regular expression"),
        (SERVE, {}, ["--access-log", ".hidden.log"], "lies in the vault"),
        (SERVE, {}, ["--access-log", "../missing/log"], "cannot be opened"),
    ],
)
def test_a_bad_start_exits_1_with_the_reason(make_vault, command, files, flags, reason):
    vault = make_vault(files)
    done = subprocess.run(
        [*command, "--vault", ".", *flags], cwd=vault, input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert reason in done.stderr


def test_stderr_warns_of_a_prefix_that_matches_nothing(vault):
    command = [*SERVE, "--vault", vault, "--protected-prefix", "Diary"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert '"Diary" matches nothing' in done.stderr
    assert "Vault7" not in done.stderr


def test_a_protected_folder_that_is_renamed_later_is_warned_of_once(vault, monkeypatch, caplog):
    monkeypatch.setattr(opening, "_RECHECK_SECONDS", 0)
    late = LateVault(Options(str(vault)), load_settings(Options(str(vault))))
    late.check_prefixes_at_start()
    (vault / "wiki/Vault7").rename(vault / "wiki/Renamed")
    with late.open():
        late.recheck_prefixes()
        late.recheck_prefixes()
    assert caplog.text.count('"wiki/Vault7" matches nothing') == 1


def test_settings_apply_to_the_next_call_and_their_faults_reach_only_the_owner(vault):
    config = vault / "vaultkit.toml"
    with serve("--vault", vault) as server:
        assert server.answer("get_vault_overview")["notes"] == 4
        config.write_text('protected = ["wiki/Team"]\n')
        assert server.answer("get_vault_overview")["notes"] == 3
        config.write_text('protected = ["../Secret plans"]\n')
        assert server.error("search_knowledge", query="backoff") == BAD_SETTINGS
        assert server.read_error("vault://note/wiki/Retries.md") == BAD_SETTINGS
        assert "Secret plans" in server.stderr()
        config.unlink()
        assert server.error("get_note_metadata", path="wiki/Retries.md") == BAD_SETTINGS
        config.write_text('policy = "open"\n')
        assert server.answer("get_vault_overview")["notes"] == 3


def test_what_held_at_the_start_holds_when_the_vault_opens(vault):
    late = LateVault(Options(str(vault)), load_settings(Options(str(vault))))
    (vault / "vaultkit.toml").unlink()
    with pytest.raises(ConfigError):
        late.open()
    (vault / "vaultkit.toml").write_text("")
    with late.open() as opened, pytest.raises(NotFoundError):
        opened.get_note_metadata("wiki/Vault7/Pay.md")
    assert Vault(vault).get_note_metadata("wiki/Vault7/Pay.md")["title"] == "Pay"


def test_an_unexpected_error_reaches_only_the_owner(vault):
    faults = """
from vaultkit.vault import Vault
Vault.get_note_metadata = lambda self, path: open("/no/such/place")
Vault.get_related_notes = lambda self, path: {"path": "\\ud800"}
"""
    with serve("--vault", vault, command=altered(faults)) as server:
        assert server.error("get_note_metadata", path="Retries") == FAILED
        assert server.error("get_related_notes", path="Retries") == FAILED
        assert "/no/such/place" in server.stderr()
        assert server.answer("search_knowledge", query="pager")["results"]


def test_the_handshake_needs_no_numpy(vault):
    with serve("--vault", vault, command=altered("import sys; sys.modules['numpy'] = None")) as server:
        assert len(server.ask("list_tools").tools) == 4


def test_indexing_starts_without_a_call(vault):
    with serve("--vault", vault):
        for _ in range(600):
            if (vault / ".vaultkit").exists():
                return
            time.sleep(0.05)
    pytest.fail("No index was begun.")


def test_a_call_during_the_first_build_says_how_far_it_is(vault):
    code = f"{ENDLESS_BUILD}\nfrom vaultkit.index import live; live.BUILD_WAIT_SECONDS = 0.5"
    with serve("--vault", vault, command=altered(code)) as server, ThreadPoolExecutor(3) as pool:
        for message in pool.map(lambda _: server.error("search_knowledge", query="backoff"), range(3)):
            assert "40% done" in message


@pytest.mark.parametrize("ending", ["eof", signal.SIGTERM, signal.SIGINT])
def test_waiting_calls_hold_up_neither_other_requests_nor_the_exit(vault, ending):
    with started(altered(ENDLESS_BUILD), vault) as process:
        for number in range(100, 180):
            send(process, number, "tools/call", name="search_knowledge", arguments={"query": "backoff"})
        assert process.stderr.readline() == "building\n"
        send(process, 2, "tools/list")
        assert json.loads(process.stdout.readline())["id"] == 2
        process.stdin.close() if ending == "eof" else process.send_signal(ending)
        assert process.wait(15) == 0  # the calls would wait for 20 s
        assert process.stderr.read() == ""


def test_a_client_that_vanishes_leaves_no_traceback(vault):
    with started(SERVE, vault) as process:
        process.stdout.close()
        send(process, 2, "tools/list")
        time.sleep(0.2)
        process.stdin.close()
        assert (process.wait(15), process.stderr.read()) == (0, "")
