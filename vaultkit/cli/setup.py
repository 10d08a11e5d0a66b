"""`vaultkit setup`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.clients.table import CLIENTS
from vaultkit.config.discovery import find_vault
from vaultkit.config.load import load_settings
from vaultkit.config.settings import CONFIG_NAME, Options, Settings
from vaultkit.errors import ConfigError, RequestError, did_you_mean

if TYPE_CHECKING:
    from vaultkit.clients.plan import Plan, Target


def setup(
    common: Common,
    client: Annotated[str, typer.Argument(metavar="CLIENT", help=f"One of {', '.join(CLIENTS)}.")],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The entry's name; a second vault needs its own.")
    ] = "vaultkit",
    project: Annotated[
        bool, typer.Option("--project", help="For the project in this folder only, not for all of them.")
    ] = False,
    hook: Annotated[
        bool, typer.Option("--hook", help="Claude Code: also add strongly matching notes to prompts.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the entry, and its hook.")] = False,
    only_print: Annotated[bool, typer.Option("--print", help="Show the change, and write nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")] = False,
) -> None:
    """Connect a vault to an MCP client.

    It shows the change first, keeps the rest of the client's file, and makes a backup.

    Example: vaultkit setup claude-code --vault ~/Notes
    """
    from vaultkit.clients.plan import Target, apply, plan_addition, plan_removal

    if client not in CLIENTS:
        cure = did_you_mean(client, CLIENTS) or f" The clients are {', '.join(CLIENTS)}."
        raise typer.BadParameter(f'there is no client "{client}".{cure}')
    target = Target.of(CLIENTS[client], name, project)
    if remove:
        plan = plan_removal(target, _root_if_any(common))
    else:
        plan = plan_addition(target, _settings(common, only_print, yes), hook)
    for warning in plan.warnings:
        output.warn(warning)

    diffs = [document.diff() for document in plan.changes]
    writing = bool(plan.changes) and not only_print
    if diffs and not common.json:
        output.say("\n".join(diffs))
    elif writing and not yes:
        output.note("\n".join(diffs))
    if writing and not yes:
        _confirm()
    backups: list[Path | None] = apply(target, plan) if writing else [None] * len(diffs)
    if plan.hook and not only_print:
        # The hook builds no index, and would be silent without one.
        Common(plan.hook.vault, sidecar=plan.hook.sidecar).open().index()
    if common.json:
        changes = [
            {"path": str(document.path), "diff": diff, "backupPath": backup and str(backup)}
            for document, diff, backup in zip(plan.changes, diffs, backups, strict=True)
        ]
        answer = {"client": client, "name": name, "command": plan.command, "hook": plan.hook is not None}
        output.print_json({**answer, "changes": changes, "written": writing})
    elif writing or not plan.changes:
        _report(target, plan, backups)


def _root_if_any(common: Common) -> Path | None:
    """An entry can be removed after its vault has gone."""
    with suppress(ConfigError):
        return find_vault(common.vault, os.environ)[0].resolve()
    return None


def _settings(common: Common, only_print: bool, yes: bool) -> Settings:
    settings = load_settings(common.options())
    if not settings.has_config and not (only_print or yes):
        from vaultkit.cli.init import offer_init

        if offer_init(common._replace(policy=None)):
            settings = load_settings(common.options())
    if not settings.has_config:
        lack = f'The server needs a {CONFIG_NAME} in the vault; run `vaultkit init "{settings.root}"` first.'
        if not only_print:
            raise ConfigError(lack)
        output.warn(lack)
    if settings.authority != load_settings(Options(str(settings.root)), {}).authority:
        output.warn(f"Tiers given by flag or variable are not passed on: the server follows {CONFIG_NAME}.")
    return settings


def _confirm() -> None:
    if not output.interactive():
        raise RequestError(
            "Nothing was written, as there is no terminal to ask on; add --yes to make this change."
        )
    if not output.confirm("Make this change?"):
        raise typer.Abort


def _report(target: "Target", plan: "Plan", backups: list[Path | None]) -> None:
    for document, backup in zip(plan.changes, backups, strict=True):
        output.say(f"Wrote {document.path}" + (f" (backup: {backup})" if backup else ""))
    if plan.changes:
        output.say(f"Restart {target.client.title} for it to take effect.")
    else:
        state = "is already set up" if plan.command else "is not"
        output.say(f'Nothing to do: "{target.name}" {state} in {target.servers_file()}.')
