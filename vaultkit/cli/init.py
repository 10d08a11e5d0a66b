"""`vaultkit init`."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.config.discovery import find_vault, vault_variable
from vaultkit.config.load import load_settings
from vaultkit.errors import ConfigError, RequestError
from vaultkit.policy.tiers import Tier

if TYPE_CHECKING:
    from vaultkit.index.setup import Setup
    from vaultkit.owner.proposal import Row

_CHANGE = re.compile(rf"((?:\d{{1,6}}[\s,]+)+)({'|'.join(tier.label for tier in Tier)})")


def init(
    common: Common,
    folder: Annotated[
        str | None,
        typer.Argument(metavar="VAULT", help="Default: as for --vault, else the current folder."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the proposal, and ask nothing.")] = False,
) -> None:
    """Propose a tier for each folder, and write vaultkit.toml.

    It goes by names alone, opens no note, and never overwrites.

    Example: vaultkit init ~/Notes
    """
    from vaultkit.owner.init import refuse_existing

    if folder is not None and common.vault not in (None, folder):
        raise typer.BadParameter("name the vault once, as VAULT or with --vault")
    root = _root(common.vault if folder is None else folder)
    refuse_existing(root)
    setup = _setup(common._replace(vault=str(root)))
    if not _write(setup, ask=not yes, as_json=common.json):
        raise typer.Abort
    if not common.json:
        if not yes:
            from vaultkit.cli.model import offer_model

            offer_model(setup.settings.search.model)
        output.say('Next, in the vault: vaultkit search "some words"')


def offer_init(common: Common) -> Path | None:
    """For other commands: where the vault has no policy and someone can answer, asks to write one."""
    if common.json or not output.interactive():
        return None
    setup = _setup(common)
    if setup.settings.has_config or setup.settings.policy_chosen:
        return None
    if not output.confirm("This vault has no vaultkit.toml, so search may find nothing. Propose one now?"):
        return None
    return _write(setup, ask=True, as_json=False)


def _root(named: str | None) -> Path:
    try:
        return find_vault(named, os.environ)[0]
    except ConfigError:
        here = Path.cwd()
        if named is not None or vault_variable(os.environ) or here in (Path.home().resolve(), here.parent):
            raise
        return here


def _setup(common: Common) -> "Setup":
    from vaultkit.index.setup import Setup

    return Setup(load_settings(common.options()._replace(require_config=False)))


def _write(setup: "Setup", ask: bool, as_json: bool) -> Path | None:
    from vaultkit.owner.init import initialise
    from vaultkit.owner.proposal import propose

    choices: dict[str, Tier] = {}
    while True:
        rows = propose(setup, choices)
        if ask or not as_json:
            _draw(setup.settings.root, rows, stderr=as_json)
        answer = _ask(rows) if ask else True
        if isinstance(answer, bool):
            break
        choices |= answer
    if not answer:
        return None
    path = initialise(setup, rows)
    if as_json:
        entries = [
            {"pattern": row.pattern, "tier": row.tier.label, "notes": row.notes, "reason": row.reason}
            for row in rows
        ]
        output.print_json({"configPath": str(path), "entries": entries})
    else:
        output.say(f"Wrote {path}")
    if setup.settings.policy_chosen:
        output.warn(
            "The policy given by flag or variable is not in that file, and outranks it while it is given."
        )
    return path


def _ask(rows: "list[Row]") -> bool | dict[str, Tier]:
    """Yes, no, or the rows to change."""
    while True:
        print(
            'Write vaultkit.toml? [Y/n, or a change such as "2 protected"] ',
            end="",
            file=sys.stderr,
            flush=True,
        )
        if not (line := sys.stdin.readline() if sys.stdin else ""):
            output.note("")
            raise RequestError(
                "There was no answer, so nothing was written; pass --yes to accept the proposal."
            )
        answer = line.strip().lower()
        if answer in ("", "y", "yes", "n", "no"):
            return not answer.startswith("n")
        change = _CHANGE.fullmatch(answer)
        numbers = [int(number) for number in re.findall(r"\d+", change[1])] if change else []
        if not change or not all(1 <= number <= len(rows) for number in numbers):
            tiers = ", ".join(tier.label for tier in Tier)
            output.note(f"Give one or more numbers from 1 to {len(rows)}, then one of: {tiers}.")
            continue
        tier, chosen = Tier.of(change[2]), [rows[number - 1] for number in numbers]
        if tier is Tier.PROTECTED and not all(row.prefix for row in chosen):
            output.note(
                "A pattern cannot be protected; list its paths under `protected` in the file afterwards."
            )
            continue
        return {row.pattern: tier for row in chosen}


def _draw(root: Path, rows: "list[Row]", stderr: bool) -> None:
    from rich.text import Text

    from vaultkit.cli import drawing, styles
    from vaultkit.owner.policy import NOT_PRIVATE

    table = drawing.columns("#", "Path", "Notes", "Tier", "Why", right=(0, 2))
    for number, row in enumerate(rows, 1):
        name = ("  " if row.nested else "") + row.pattern.removesuffix("**")
        notes = "" if row.notes is None else f"{row.notes:,}"
        table.add_row(
            str(number),
            styles.path_text(name),
            notes,
            styles.tier_text(row.tier.label),
            Text(row.reason, "dim"),
        )
    legend = drawing.columns("", "")
    for label, meaning in styles.TIER_MEANINGS.items():
        legend.add_row(styles.tier_text(label), Text(meaning, "dim"))
    console = output.console(stderr)
    console.print(Text(str(root), "bold"), soft_wrap=True)
    console.print(
        "",
        table if rows else "The vault is empty: list its folders in the file as you make them.",
        "",
        legend,
    )
    console.print(f"\n{NOT_PRIVATE}\nA folder that you add later stays out of search until you list it.\n")
