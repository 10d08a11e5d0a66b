import json
import os

import pytest
from jsonschema import validate

from tests.mcp_client import serve
from vaultkit import ConfigError
from vaultkit.config.load import load_settings
from vaultkit.config.packaged import packaged
from vaultkit.config.settings import Options
from vaultkit.policy.gate import Gate
from vaultkit.server.access_log import AccessLog
from vaultkit.server.calls import UNLOGGED, Calls
from vaultkit.server.opening import LateVault
from vaultkit.server.tools import all_tools


def test_each_call_is_one_line(vault, tmp_path):
    log = tmp_path / "access.jsonl"
    with serve("--vault", vault, "--access-log", log) as server:
        texts = [
            server.call("search_knowledge", query="espresso\n支付", limit=1).content[0].text,
            server.call("get_context", objective="pager").content[0].text,
            server.read("vault://note/Retries"),
            server.error("get_note_metadata", path="wiki/Vault7/Pay.md"),
            server.error("search_knowledge", query="x" * 100_000),
        ]
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    for line in lines:
        validate(line, json.loads(packaged("schemas", "access-log.schema.json").read_text()))
    assert [(line["tool"], line["arguments"], line["paths"], line["error"]) for line in lines] == [
        ("search_knowledge", {"query": "espresso\n支付", "limit": 1}, ["wiki/Café 100% 支付.md"], None),
        ("get_context", {"objective": "pager"}, ["wiki/Team/Rota.md"], None),
        ("resources/read", {"uri": "vault://note/Retries"}, ["wiki/Retries.md"], None),
        ("get_note_metadata", {"path": "wiki/Vault7/Pay.md"}, [], texts[3]),
        ("search_knowledge", None, [], texts[4]),
    ]
    assert [line["bytes"] for line in lines] == [len(text.encode()) for text in texts]
    assert log.stat().st_mode & 0o777 == 0o600


def test_a_link_into_the_vault_and_a_pipe_are_refused(vault, tmp_path):
    (tmp_path / "link").symlink_to(vault / "wiki/New.md")
    os.mkfifo(tmp_path / "pipe")
    for name in ("link", "pipe"):
        with pytest.raises(ConfigError, match="--access-log"):
            AccessLog(str(tmp_path / name), Gate(vault, ()))
    assert not (vault / "wiki/New.md").exists()


def test_a_call_that_cannot_be_logged_is_refused(vault, tmp_path, monkeypatch):
    options = Options(str(vault))
    late = LateVault(options, settings := load_settings(options))
    calls = Calls(late, all_tools(settings.budgets), AccessLog(str(tmp_path / "log"), Gate(vault, ())))
    with late.open():
        assert calls.call_tool("get_vault_overview", {}).answer["notes"] == 4
        monkeypatch.setattr(os, "write", lambda *_: 0)
        assert calls.call_tool("get_vault_overview", {})[:2] == (UNLOGGED, None)
