"""What `vaultkit setup` would change. Nothing is written before `apply`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vaultkit.clients.document import Document
from vaultkit.clients.hook_entry import add_hook, has_hook, remove_hook
from vaultkit.clients.launch import Launch, prefixes_beside_config, server_words
from vaultkit.clients.table import Client, locate
from vaultkit.config.folding import fold, is_under
from vaultkit.config.settings import CONFIG_NAME, Options, Settings
from vaultkit.errors import ConfigError, RequestError
from vaultkit.index.userkey import secret_path
from vaultkit.policy.gate import Gate
from vaultkit.policy.paths import is_outside


class Target(NamedTuple):
    """One entry of one client."""

    client: Client
    name: str
    project: bool

    @classmethod
    def of(cls, client: Client, name: str, project: bool) -> "Target":
        if not re.fullmatch(r"\w[\w-]{0,63}", name, re.ASCII) or name == "servers":
            raise RequestError(
                '--name takes up to 64 letters, digits, "-" and "_", and not "servers"; try work-notes.'
            )
        if project and not client.project:
            raise RequestError(f"{client.title} has no settings for a project; leave out --project.")
        return cls(client, name, project or not client.user)

    def servers_file(self) -> Path:
        return locate(*(self.client.project if self.project else self.client.user))

    def hooks_file(self) -> Path | None:
        return locate(self.client.hooks[self.project]) if self.client.hooks else None


class Plan(NamedTuple):
    changes: list[Document]
    command: list[str] | None = None  # the server's, once the plan is applied
    hook: Options | None = None  # what the hook then works from, if it is installed
    warnings: tuple[str, ...] = ()


def plan_addition(target: Target, settings: Settings, hook: bool) -> Plan:
    client, root = target.client, settings.root
    servers = _open(target.servers_file(), root)
    before = _existing(target, servers)
    if before.vault and before.vault != root and before.vault.is_dir():
        raise ConfigError(
            f'"{target.name}" in {servers.path} serves {before.vault}; '
            "give this vault its own entry with --name, or first run setup with --remove."
        )
    others = [(name, launch) for name, launch in _entries(target, servers) if launch.vault in (None, root)]
    # A project's entry hides the user's of the same name, so it must protect as much.
    inherited = [before, *(launch for name, launch in others if name == target.name)]
    prefixes = [prefix for launch in inherited for prefix in launch.prefixes(root)]
    prefixes += prefixes_beside_config(settings)
    words = server_words(settings, prefixes, before)
    table = servers.table(_table_keys(target, servers), create=True)
    table[target.name] = table.get(target.name, {}) | client.entry(words)

    documents, installed = [servers], None
    if path := target.hooks_file():
        documents.append(hooks := _open(path, root))
        hooked = hook or has_hook(hooks, root)
        elsewhere = target._replace(project=not target.project).hooks_file()
        if hooked or (prefixes and elsewhere and has_hook(Document(elsewhere), root)):
            _refuse_blind_hook(
                settings, prefixes + [each for _, other in others for each in other.prefixes(root)]
            )
        if hooked:
            after = Launch.of(table[target.name])
            sidecar = after.value("--sidecar") or after.variables.get("VAULTKIT_SIDECAR")
            add_hook(hooks, root, sidecar)
            installed = Options(str(root), sidecar=sidecar)
    elif hook:
        raise RequestError(f"{client.title} has no prompt hook; --hook is for claude-code.")
    dropped = f"The entry's --policy is dropped, so tiers come from {CONFIG_NAME}; see `vaultkit policy`."
    return Plan(_changed(documents), words, installed, (dropped,) if before.value("--policy") else ())


def plan_removal(target: Target, root: Path | None) -> Plan:
    """`root` finds a hook whose server's entry has already gone."""
    servers = _open(target.servers_file(), root)
    before = _existing(target, servers)
    servers.table(_table_keys(target, servers)).pop(target.name, None)
    documents = [servers]
    if (path := target.hooks_file()) and (vault := before.vault or root):
        documents.append(hooks := _open(path, root))
        if before.words or not any(launch.vault == vault for _, launch in _entries(target, servers)):
            remove_hook(hooks, vault)
    return Plan(_changed(documents))


def apply(target: Target, plan: Plan) -> list[Path | None]:
    """Returns each file's backup."""
    # A copy may hold other servers' secrets, and in a project it could be committed.
    return [
        each.save(secret_path("backups") if target.project else each.path.parent) for each in plan.changes
    ]


def _changed(documents: list[Document]) -> list[Document]:
    changed = [document for document in documents if document.changed]
    for document in changed:
        document.check()
    return changed


def _open(path: Path, root: Path | None) -> Document:
    inside = Gate(root, ()).relative(path) if root and root.is_dir() else None
    if inside is not None and not any(map(is_outside, inside.split("/"))):
        raise ConfigError(
            f"{path} would lie among the vault's notes; run setup in your code project's folder."
        )
    return Document(path)


def _table_keys(target: Target, servers: Document) -> tuple[str, ...]:
    tables = target.client.tables
    holding = [keys for keys in tables if target.name in servers.table(keys)]
    present = [keys for keys in tables if keys[-1] in servers.table(keys[:-1])]
    return next(iter(holding + present), tables[-1])


def _existing(target: Target, servers: Document) -> Launch:
    table = servers.table(_table_keys(target, servers))
    launch = Launch.of(table.get(target.name))
    if target.name in table and not launch.is_ours:
        raise ConfigError(
            f'"{target.name}" in {servers.path} does not start vaultkit, so it is left alone; choose another --name.'
        )
    return launch


def _entries(target: Target, servers: Document) -> Iterator[tuple[str, Launch]]:
    """Our entries that the client may use in this folder, at every level."""
    client = target.client
    other = client.user if target.project else client.project
    for document in (servers, *([Document(locate(*other))] if other else [])):
        # Claude Code also keeps servers for single projects in the user's file.
        for keys in (*client.tables, ("projects", os.getcwd(), "mcpServers")):
            for name, entry in document.table(keys).items():
                if (launch := Launch.of(entry)).is_ours:
                    yield name, launch


def _refuse_blind_hook(settings: Settings, prefixes: list[str]) -> None:
    shared = {fold(rule.text) for rule in settings.protected if rule.origin == CONFIG_NAME}
    if unseen := [prefix for prefix in dict.fromkeys(prefixes) if not is_under(fold(prefix), shared)]:
        listed = ", ".join(f'"{prefix}"' for prefix in unseen)
        raise ConfigError(
            f"The prompt hook reads only {CONFIG_NAME}, which does not protect {listed}; "
            "add that to `protected` there, and run setup again."
        )
