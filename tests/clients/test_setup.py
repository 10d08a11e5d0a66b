import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_config_path

from tests.mcp_client import serve
from vaultkit.cli import output
from vaultkit.cli.app import run
from vaultkit.clients.document import Document
from vaultkit.clients.launch import Launch


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value, indent=2))
    return path


def prefixes(answer):
    return set(Launch(tuple(answer["command"])).values("--protected-prefix"))


@pytest.mark.parametrize(
    ("args", "place", "table", "extra"),
    [
        (["claude-code"], "~/.claude.json", "mcpServers", {"type": "stdio"}),
        (["claude-code", "--project"], ".mcp.json", "mcpServers", {"type": "stdio"}),
        (["claude-desktop"], "{apps}/Claude/claude_desktop_config.json", "mcpServers", {}),
        (["cursor"], "~/.cursor/mcp.json", "mcpServers", {}),
        (["cursor", "--project"], ".cursor/mcp.json", "mcpServers", {}),
        (["codex"], "~/.codex/config.toml", "mcp_servers", {}),
        (["codex", "--project"], ".codex/config.toml", "mcp_servers", {}),
        (["vscode"], ".vscode/mcp.json", "servers", {"type": "stdio"}),
        (["opencode"], "~/.config/opencode/opencode.json", "mcp", {"type": "local"}),
        (["opencode", "--project"], "opencode.json", "mcp", {"type": "local"}),
    ],
)
def test_each_client_is_set_up_once_and_undone(setup, vault, args, place, table, extra):
    path = Path(place.format(apps=user_config_path(roaming=True))).expanduser().absolute()
    assert not setup(*args, "--print")["written"]
    assert not path.exists()
    answer = setup(*args, "--policy", "open")
    program, *words = answer["command"]
    assert os.path.isabs(program)
    assert words == ["serve", "--vault", str(vault), "--require-config"]
    command = {"command": [program, *words]} if args[0] == "opencode" else {"command": program, "args": words}
    assert Document(path).data == {table: {"vaultkit": extra | command}}
    before = path.read_bytes()
    assert setup(*args)["changes"] == []
    (change,) = setup(*args, "--remove")["changes"]
    assert Path(change["backupPath"]).read_bytes() == before
    assert not Path(change["backupPath"]).is_relative_to(Path.cwd())
    assert not Document(path).data.get(table)
    assert setup(*args, "--remove")["changes"] == []


def test_the_written_command_serves_the_vault_and_the_hook_recalls(setup, home):
    answer = setup("claude-code", "--hook", "--sidecar", home / "index")
    (group,) = json.loads((home / ".claude/settings.json").read_text())["hooks"]["UserPromptSubmit"]
    event = json.dumps({"prompt": "failed payments backoff"})
    done = subprocess.run(
        group["hooks"][0]["command"], shell=True, input=event, capture_output=True, text=True
    )
    assert "> Failed payments are retried" in done.stdout
    with serve(command=answer["command"], cwd=home) as server:
        assert server.answer("search_knowledge", query="pager")["results"][0]["path"] == "wiki/Rota.md"


def test_clients_own_variables_and_opencodes_newer_layout_are_followed(setup, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "c"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "d"))
    changes = setup("codex")["changes"] + setup("claude-code", "--hook")["changes"]
    names = ["c/config.toml", "d/.claude.json", "d/settings.json"]
    assert [change["path"] for change in changes] == [str(home / name) for name in names]
    path = write(home / ".config/opencode/opencode.jsonc", '{"mcp": {"servers": {}}} // mine')
    setup("opencode")
    assert list(Document(path).data["mcp"]["servers"]) == ["vaultkit"]


@pytest.mark.parametrize(
    "data",
    [b'{"a": ', b"[]", b"{,}", b'{"mcpServers": []}', b'{"mcpServers": {}, "mcpServers": {}}', b"\xff\xfe{"],
)
def test_a_file_that_is_not_understood_is_refused(setup, home, data):
    (path := home / ".claude.json").write_bytes(data)
    assert str(path) in setup("claude-code", "--hook", fails=True)
    assert path.read_bytes() == data
    assert list(home.iterdir()) == [path]


def test_no_protected_prefix_is_ever_dropped(setup, vault, home, monkeypatch):
    policy = write(home / "policy.toml", 'policy = "open"\nprotected = ["by file"]')
    entry = {
        "command": "knowledge-vault-mcp",
        "args": ["--protected-prefix=by flag", "--policy", str(policy), "--sidecar", str(home / "index")],
        "env": {"KNOWLEDGE_VAULT_ROOT": str(vault), "KNOWLEDGE_VAULT_PROTECTED_PREFIXES": "a,b"},
        "timeout": 5,
    }
    path = write(home / ".cursor/mcp.json", {"mcpServers": {"vaultkit": entry}})
    with monkeypatch.context() as patch:
        patch.setenv("VAULTKIT_PROTECTED_PREFIXES", "by variable")
        answer = setup("cursor", "--protected-prefix", "new")
    assert prefixes(answer) == {"by file", "by flag", "a", "b", "by variable", "new"}
    assert "--policy" not in answer["command"]
    assert str(home / "index") in answer["command"]
    after = Document(path).data["mcpServers"]["vaultkit"]
    assert (after["env"], after["timeout"]) == (entry["env"], 5)
    assert setup("cursor")["changes"] == []
    assert prefixes(setup("cursor", "--project")) == prefixes(answer)


def test_a_second_vault_needs_a_name_and_a_moved_one_does_not(setup, vault, make_vault, home):
    other = make_vault({"vaultkit.toml": ""}, "other")
    setup("codex", "--protected-prefix", "Diary")
    assert "--name" in setup("codex", on=other, fails=True)
    assert prefixes(setup("codex", "--name", "work", on=other)) == set()
    assert prefixes(setup("codex", on=vault.rename(vault.with_name("moved")))) == {"Diary"}
    setup("codex", "--remove")
    assert list(Document(home / ".codex/config.toml").data["mcp_servers"]) == ["work"]


def test_another_programs_entry_is_left_alone(setup, home):
    write(home / ".cursor/mcp.json", {"mcpServers": {"git": {"command": "uvx", "env": {"KEY": "s3cret"}}}})
    for extra in ([], ["--remove"]):
        assert "does not start vaultkit" in setup("cursor", "--name", "git", *extra, fails=True)
    assert "s3cret" not in setup("cursor")["changes"][0]["diff"]


@pytest.mark.parametrize(
    ("args", "cure"),
    [
        (["cursor", "--hook"], "--hook is for claude-code"),
        (["claude-desktop", "--project"], "leave out --project"),
        (["codex", "--name", "a.b"], "--name takes"),
    ],
)
def test_a_flag_that_cannot_apply_is_refused(setup, home, args, cure):
    assert cure in setup(*args, fails=True)
    assert not list(home.iterdir())


def test_nothing_is_written_among_the_notes(setup, vault, home, monkeypatch):
    (home / ".claude.json").symlink_to(vault / "wiki/Config.md")
    monkeypatch.chdir(vault)
    before = sorted(vault.rglob("*"))
    for args in (["opencode", "--project"], ["claude-code"]):
        assert "among the vault's notes" in setup(*args, fails=True)
    assert sorted(vault.rglob("*")) == before


def test_the_hook_joins_other_hooks_and_leaves_with_its_server(setup, vault, project, make_vault):
    theirs = {
        "model": "x",
        "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "it's"}]}]},
    }
    path = write(project / ".claude/settings.local.json", theirs)
    before = path.read_text()
    other = make_vault({"vaultkit.toml": ""}, "other")
    setup("claude-code", "--project", "--hook")
    setup("claude-code", "--project", "--hook", "--name", "work", on=other)
    assert setup("claude-code", "--project", "--hook")["changes"] == []
    assert setup("claude-code", "--project", "--remove", "--name", "typo")["changes"] == []
    setup("claude-code", "--project", "--remove", "--name", "work")
    assert (path.read_text().count("vaultkit-hook"), str(other) in path.read_text()) == (1, False)
    setup("claude-code", "--project", "--remove", on=other)
    assert path.read_text() == before


@pytest.mark.parametrize("source", ["flag", "variable", "entry", "other name", "this project", "later"])
def test_the_hook_needs_every_prefix_in_the_config(setup, vault, home, project, monkeypatch, source):
    flags = ["--protected-prefix", "wiki/Team"]
    entry = {"command": "vaultkit", "args": ["serve", "--vault", str(vault), *flags]}
    if source == "variable":
        monkeypatch.setenv("KNOWLEDGE_VAULT_PROTECTED_PREFIXES", "wiki/Team")
    elif source == "entry":
        write(home / ".claude.json", {"mcpServers": {"vaultkit": entry}})
    elif source == "other name":
        write(project / ".mcp.json", {"mcpServers": {"notes": entry}})
    elif source == "this project":
        write(home / ".claude.json", {"projects": {str(project): {"mcpServers": {"notes": entry}}}})
    elif source == "later":
        setup("claude-code", "--hook")
    args = {"flag": ["--hook", *flags], "later": flags}.get(source, ["--hook"])
    assert 'does not protect "wiki/Team"' in setup("claude-code", *args, fails=True)
    assert (home / ".claude/settings.json").exists() == (source == "later")
    (vault / "vaultkit.toml").write_text('protected = ["WIKI/team"]')
    assert setup("claude-code", *args)["hook"]


@pytest.mark.parametrize(
    ("terminal", "typed", "code"), [(False, "y\n", 1), (True, "n\n", 1), (True, "y\n", 0)]
)
def test_the_change_is_shown_and_needs_a_yes(vault, home, monkeypatch, capsys, terminal, typed, code):
    monkeypatch.setattr(output, "interactive", lambda: terminal)
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert run(["setup", "codex", "--vault", str(vault)]) == code
    assert "+[mcp_servers.vaultkit]" in capsys.readouterr().out
    assert (home / ".codex").exists() == (code == 0)


def test_a_vault_without_a_config_is_offered_init(setup, vault, home, monkeypatch):
    (vault / "vaultkit.toml").unlink()
    assert "vaultkit init" in setup("codex", fails=True)
    assert setup("codex", "--print")["changes"]
    assert not (vault / "vaultkit.toml").exists()
    monkeypatch.setattr(output, "interactive", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\ny\ny\n"))
    assert run(["setup", "codex", "--vault", str(vault)]) == 0
    assert (vault / "vaultkit.toml").exists()
    assert (home / ".codex/config.toml").exists()
