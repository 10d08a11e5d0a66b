"""`import` and `cite`."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.config.discovery import absolute, find_vault, vault_variable
from vaultkit.config.load import load_settings
from vaultkit.errors import ConfigError

if TYPE_CHECKING:
    from vaultkit.sources.importer import Result


def import_(
    common: Common,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, or folders of them.")],
    into: Annotated[
        str, typer.Option(metavar="FOLDER", help="Where in the vault the notes go.")
    ] = "raw/imported",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan and write nothing.")] = False,
    timeout: Annotated[
        int,
        typer.Option(metavar="SECONDS", min=1, max=86_400, help="The time limit for converting one file."),
    ] = 120,
) -> None:
    """Turn documents, code and chat logs into source notes.

    Example: vaultkit import report.pdf slides/ --dry-run
    """
    from vaultkit.sources.importer import import_files

    results = []
    settings = load_settings(common.options())
    for result in import_files(settings, files, into=into, dry_run=dry_run, seconds=timeout):
        results.append(result)
        if result["status"] == "failed":
            output.error(f"{result['input']}: {result['message']}")
        elif not common.json:
            _show(result, dry_run)
    counts = Counter(result["status"] for result in results)
    summary = {status: counts[status] for status in ("imported", "unchanged", "skipped", "failed")}
    if common.json:
        output.print_json({"dryRun": dry_run, "results": results, "summary": summary})
    else:
        words = {"imported": "to import"} if dry_run else {}
        told = ", ".join(
            f"{count:,} {words.get(status, status)}" for status, count in summary.items() if count
        )
        output.say(f"{told}.{' Nothing was written.' if dry_run else ''}")
    if counts["failed"]:
        raise typer.Exit(1)


def _show(result: "Result", dry_run: bool) -> None:
    status = "to import" if dry_run and result["status"] == "imported" else result["status"]
    line = f"{status:<10} {result['input']}"
    if result["path"]:
        line += f" -> {result['path']}"
    if result["supersedes"]:
        line += f" (supersedes {result['supersedes']})"
    output.say(line)
    if result["message"]:
        output.say(f"{'':<10} {result['message']}")


def cite(
    common: Common,
    place: Annotated[str, typer.Argument(metavar="FILE:START-END", help="Lines of a file that git tracks.")],
) -> None:
    """Print a citation of code, to paste into a note. Without --repo, it uses the current folder's repository.

    Example: vaultkit cite src/pay.py:10-30 --repo ~/code/shop
    """
    from vaultkit.citations.cite import cite as make
    from vaultkit.citations.lines import code_span
    from vaultkit.citations.repository import Repository
    from vaultkit.policy.gate import Gate

    if _has_vault(common):
        settings = load_settings(common.options())
        gate, folder = Gate.of(settings), settings.repo or Path.cwd()
    else:
        gate, folder = None, absolute(common.repo or os.environ.get("VAULTKIT_REPO") or ".")
    citation = make(Repository(folder, gate), place, folder)
    if common.json:
        lines = {"startLine": citation.first_line, "endLine": citation.last_line}
        output.print_json(
            {"citation": code_span(citation), "path": citation.path, **lines, "hash": citation.digest}
        )
    else:
        output.say(code_span(citation))


def _has_vault(common: Common) -> bool:
    """Code can be cited with no vault at hand. One that was asked for must be there."""
    variables = vault_variable(os.environ)
    if common.vault is not None or variables or common.require_config or common.protected_prefixes:
        return True
    try:
        find_vault(None, {})
    except ConfigError:
        return False
    return True
