"""`vaultkit read`, `info` and `related`."""

import sys
from typing import Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common

NotePath = Annotated[
    str,
    typer.Argument(metavar="PATH", help="A path from the vault's root, or a tier1 note's name or [[link]]."),
]


def read(
    common: Common,
    path: NotePath,
    heading: Annotated[
        str | None, typer.Option("--heading", metavar="TEXT", help="A heading, Outer#Inner, or ^block.")
    ] = None,
    max_chars: Annotated[
        int | None, typer.Option("--max-chars", metavar="N", help="Default: as much as the budget allows.")
    ] = None,
    offset: Annotated[int, typer.Option("--offset", metavar="N", help="Characters to skip.")] = 0,
) -> None:
    """Print a note, or one section of it.

    Example: vaultkit read "Projects/Atlas/Runbook.md" --heading Rollback
    """
    from vaultkit.vault import keeper_of

    vault = common.open()
    if heading is None and max_chars is None:
        budgets = keeper_of(vault).setup().settings.budgets
        # After a "#" the path may name a heading, and then the budget for a section applies.
        whole = "#" not in path or path.lower().endswith(".md")
        max_chars = (
            budgets.max_full_note_chars
            if whole
            else min(budgets.max_full_note_chars, budgets.max_section_chars)
        )
    answer = vault.get_note_section(path, heading, max_chars=max_chars, offset=offset)
    if common.json:
        output.print_json(answer)
    else:
        text = answer["content"].removesuffix("\n")
        if sys.stdout.isatty():
            output.say(text)
        else:
            output.write(f"{output.safe(text)}\n")  # a pipe may end in a terminal too
        if answer["nextOffset"] is not None:
            output.note(f"There is more: add --offset {answer['nextOffset']}.")
    output.warn_all(answer["warnings"])


def info(common: Common, path: NotePath) -> None:
    """Show a note's properties, outline and links.

    Example: vaultkit info "Projects/Atlas/Runbook.md"
    """
    answer = common.open().get_note_metadata(path)
    if common.json:
        output.print_json(answer)
    else:
        from vaultkit.cli.results import draw_info

        draw_info(answer)
    output.warn_all(answer["warnings"])


def related(
    common: Common,
    path: NotePath,
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", metavar="N", help="How many notes. Default: 5.")
    ] = None,
    similar: Annotated[
        bool, typer.Option("--similar", help="Add unlinked notes on the same subject.")
    ] = False,
) -> None:
    """Show the notes that a note links to and is linked from.

    Example: vaultkit related "Projects/Atlas/Runbook.md" --similar
    """
    answer = common.open().get_related_notes(path, limit=limit, similar=similar)
    if common.json:
        output.print_json(answer)
    else:
        from vaultkit.cli.results import draw_related

        draw_related(answer)
    output.warn_all(answer["warnings"])
