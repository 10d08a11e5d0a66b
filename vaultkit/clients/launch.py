"""The command lines that a client runs: writing ours, and understanding one that is already there."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from vaultkit.config.discovery import absolute, vault_variable
from vaultkit.config.load import load_settings
from vaultkit.config.settings import CONFIG_NAME, Options, Settings
from vaultkit.errors import ConfigError

_SERVERS = re.compile(r"(^|[/\\])(vaultkit|knowledge-vault-mcp)(\.exe|\.cmd|@[^/]*)?$")
_ASSIGNMENT = re.compile(r"((?:VAULTKIT|KNOWLEDGE_VAULT)_\w+)=(.*)")


class Launch(NamedTuple):
    words: tuple[str, ...] = ()
    variables: Mapping[str, str] = {}

    @classmethod
    def of(cls, entry: Any) -> "Launch":
        """From a server's entry, in any client's shape."""
        if not isinstance(entry, dict):
            return cls()
        words: list[str] = []
        for part in (entry.get("command", []), entry.get("args", [])):
            words += map(str, part if isinstance(part, list) else [part])
        variables = {found[1]: found[2] for found in map(_ASSIGNMENT.fullmatch, words) if found}
        for table in (entry.get("env"), entry.get("environment")):
            if isinstance(table, dict):
                variables = {name: str(value) for name, value in table.items()} | variables
        return cls(tuple(words), variables)

    @property
    def is_ours(self) -> bool:
        started_by_script = bool(self.words) and "KNOWLEDGE_VAULT_ROOT" in self.variables
        return started_by_script or any(map(_SERVERS.search, self.words))

    def values(self, flag: str) -> list[str]:
        joined = [word.removeprefix(f"{flag}=") for word in self.words if word.startswith(f"{flag}=")]
        return joined + [value for word, value in pairwise(self.words) if word == flag]

    def value(self, flag: str) -> str | None:
        return next(reversed(self.values(flag)), None)

    @property
    def vault(self) -> Path | None:
        variable = vault_variable(self.variables)
        named = self.value("--vault") or (variable and self.variables[variable])
        return Path(os.path.realpath(absolute(named))) if named else None

    def prefixes(self, root: Path) -> list[str]:
        """What its flags, variables and policy file protect, beside vaultkit.toml."""
        options = Options(str(root), self.value("--policy"), tuple(self.values("--protected-prefix")))
        variables = {
            name: value
            for name, value in self.variables.items()
            if name.endswith(("_PROTECTED_PREFIXES", "_POLICY"))
        }
        return prefixes_beside_config(load_settings(options, variables))


def prefixes_beside_config(settings: Settings) -> list[str]:
    return [rule.text for rule in settings.protected if rule.origin != CONFIG_NAME]


def program(name: str) -> str:
    """One of our scripts, by its absolute path: desktop clients do not have the shell's PATH."""
    # Links are kept: an installer's link outlives the environment that it points into.
    started = Path(sys.argv[0])
    folders = [os.path.abspath(started.parent)] if started.stem == "vaultkit" else []
    folders += [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
    for folder in folders:
        if found := shutil.which(name, path=folder):
            return os.path.abspath(found)
    raise ConfigError(f"The program {name} is not in {folders[0]}; install vaultkit again.")


def server_words(settings: Settings, prefixes: list[str], before: Launch) -> list[str]:
    words = [program("vaultkit"), "serve", "--vault", str(settings.root), "--require-config"]
    kept = {"--sidecar": settings.sidecar, "--repo": settings.repo, "--access-log": None}
    for flag, given in kept.items():
        if value := given or before.value(flag):
            words += [flag, str(value)]
    for prefix in dict.fromkeys(prefixes):
        words += ["--protected-prefix", prefix]
    return words
