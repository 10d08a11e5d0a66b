import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_line import PROGRAM, cli
from vaultkit import Vault, __version__
from vaultkit.cli.app import COMMANDS, group

NAMES = [*COMMANDS, "model pull", "model distill"]
MANUAL = Path(__file__).parents[2] / "docs/cli.md"


def command(name):
    found = group()
    for word in name.split():
        found = found.get_command(None, word)
    return found


def test_version():
    assert cli("--version") == (0, f"vaultkit {__version__}\n", "")


def test_help_lists_every_command():
    assert set(COMMANDS) <= set(cli("--help").out.split())
    assert cli().code == 2


@pytest.mark.parametrize("name", NAMES)
def test_help_shows_an_example(name):
    result = cli(*name.split(), "--help")
    assert result.code == 0
    assert re.search(rf"Examples?:\s+vaultkit {name}", result.out)
    assert name == "model" or {"--vault", "--policy", "--json"} <= set(result.out.split())


@pytest.mark.parametrize("name", NAMES)
def test_manual_has_every_command_and_flag(name):
    manual = MANUAL.read_text("utf-8")
    assert f"`{name}" in manual
    if COMMANDS[name.split()[0]].panel in ("Set up", "Find") and name not in ("setup", "eval"):
        assert not [
            flag
            for each in command(name).params
            for flag in each.opts
            if flag[0] == "-" and f"`{flag}" not in manual
        ]


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["serch"], 2, 'Did you mean "search"?'),
        (["search"], 2, "vaultkit search --help"),
        (["search", "a", "--limt", "1"], 2, "--limit"),
        (["search", "a", "--scope", "all"], 2, "tier2"),
        (["search", "a", "--limit", "x"], 2, "--limit"),
        (["search", "a", "--limit", "11"], 1, "from 1 to 10"),
        (["search", "a", "--property", "due"], 2, "NAME=VALUE"),
        (["search", "a", "--policy", "opn"], 1, 'Did you mean "open"?'),
        (["search", "a", "--require-config"], 1, "vaultkit.toml is missing"),
        (["search", "a", "--vault", "nowhere"], 1, "does not exist"),
        (["read", "../a.md"], 1, "outside the vault"),
        (["read", "wiki/a.md", "--heading", "Alpa"], 1, '"Alpha"'),
        (["model", "pull", "not a name"], 1, "not a hub name"),
    ],
)
def test_bad_input_gets_one_line(make_vault, monkeypatch, args, code, words):
    monkeypatch.setenv("VAULTKIT_VAULT", str(make_vault({"wiki/a.md": "# Alpha"})))
    result = cli(*args)
    assert (result.code, result.out, result.err.count("\n")) == (code, "", 1)
    assert result.err.startswith("error: ")
    assert words in result.err


def test_traceback_only_with_debug(make_vault, monkeypatch):
    monkeypatch.setattr(Vault, "index", lambda *_, **__: 1 / 0)
    plain, debug = (cli("index", "--vault", make_vault({}), *flags) for flags in ([], ["--debug"]))
    assert (plain.code, plain.err.count("\n"), debug.code) == (1, 1, 1)
    assert "ZeroDivisionError" in plain.err
    assert "Traceback" in debug.err


@pytest.mark.parametrize("args", [["list", "--json"], ["list"], ["index"], ["read", "a"]])
def test_closed_pipe_is_quiet(make_vault, args):
    reader, writer = os.pipe()
    os.close(reader)
    root = make_vault({"wiki/a.md": "text"})
    done = subprocess.run([*PROGRAM, *args, "--vault", root], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_interrupt_is_quiet(make_vault):
    root = make_vault({"a.md": ""})
    with subprocess.Popen(
        [*PROGRAM, "init", root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert process.stderr.read(5) == b"Write"
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert not (root / "vaultkit.toml").exists()


@pytest.mark.parametrize(
    ("args", "absent"),
    [
        (["search", "text", "--json"], {"rich", "pydantic", "mcp", "huggingface_hub", "jsonschema"}),
        (["index"], {"rich", "pydantic", "mcp", "markdown_it", "huggingface_hub"}),
        (["serve", "--help"], {"numpy"}),
        (["--version"], {"numpy", "rich"}),
    ],
)
def test_imports_only_what_it_needs(make_vault, monkeypatch, args, absent):
    monkeypatch.setenv("VAULTKIT_VAULT", str(make_vault({"wiki/a.md": "text"})))
    cli("index")
    script = "import sys, vaultkit.cli; assert not vaultkit.cli.main(); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script, *args], capture_output=True, text=True, check=True)
    assert not absent & set(done.stderr.split())


def test_second_program_has_three_commands():
    script = "import sys, vaultkit.cli; sys.exit(vaultkit.cli.knowledge_vault())"
    done = subprocess.run([sys.executable, "-c", script, "search"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "knowledge-vault --help" in done.stderr
    assert group(["inventory", "audit", "review"]).list_commands(None) == ["inventory", "audit", "review"]
