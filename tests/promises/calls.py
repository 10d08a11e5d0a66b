"""Making calls and running programs, and recording exactly what comes back."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from mcp import MCPError

from vaultkit import Vault
from vaultkit.errors import RequestError

CLI = (sys.executable, "-c", "from vaultkit.cli import main; raise SystemExit(main())")
HOOK = (sys.executable, "-m", "vaultkit.clients.hook")


def answers(vault, calls):
    def answer(tool, arguments):
        try:
            return json.dumps(getattr(vault, tool)(**arguments), ensure_ascii=False)
        except RequestError as error:
            return f"{type(error).__name__}: {error}"

    return [(tool, arguments, answer(tool, arguments)) for tool, arguments in calls]


def fresh_answers(root, calls, **options):
    """From a copy, so that the vault's own sidecar is left as it is."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "vault")
        shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".vaultkit"))
        return answers(Vault(copy, **options), calls)


def served(server, calls):
    """Each call's whole result. Each note that is asked for is also read as a resource."""
    results = []
    for tool, arguments in calls:
        named = {
            re.sub("_(.)", lambda found: found[1].upper(), key): value for key, value in arguments.items()
        }
        results.append((tool, arguments, server.call(tool, **named).model_dump_json()))
        if tool == "get_note_section":
            note = f"vault://note/{quote(arguments['path'])}"
            for uri in (note, f"{note}?heading=Steps"):
                try:
                    results.append(("resource", uri, server.read(uri)))
                except MCPError as error:
                    results.append(("resource", uri, f"error {error.code}: {error.message}"))
    return results


def run(*arguments, program=CLI, env=None, **keywords):
    command = [*map(str, (*program, *arguments))]
    if "input" not in keywords:
        keywords["stdin"] = subprocess.DEVNULL
    variables = {**os.environ, **(env or {})}
    return subprocess.run(
        command, env=variables, capture_output=True, encoding="utf-8", timeout=120, **keywords
    )


def hook(root, prompt, env=None):
    done = run("--vault", root, program=HOOK, env=env, input=json.dumps({"prompt": prompt}))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
