"""`vaultkit policy`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.config.folding import fold


def policy(
    common: Common,
    path: Annotated[
        str | None, typer.Argument(metavar="PATH", help="A file or folder, from the vault's root.")
    ] = None,
) -> None:
    """Show each folder's tiers, or the rule that decides one path.

    Example: vaultkit policy "Projects/Atlas/Roadmap.md"
    """
    answer = common.open().policy(path)
    if common.json:
        output.print_json(answer)
    elif path is None:
        _draw_tree(answer)
    else:
        _draw_decision(answer)
    output.warn_all(answer["warnings"])


def _draw_tree(answer: Mapping[str, Any]) -> None:
    from rich.text import Text
    from rich.tree import Tree

    from vaultkit.cli import styles
    from vaultkit.owner.policy import NOT_PRIVATE

    root = Tree(
        Text.assemble((answer["vaultRoot"], "bold"), "  ", styles.counts_text(answer["notes"])),
        guide_style="dim",
    )
    opened = {"": root}  # a folder whose notes share one tier is not opened
    for folder in answer["folders"]:
        parent, _, name = folder["path"].rpartition("/")
        tiers = sum(map(bool, folder["notes"].values()))
        if parent in opened and (tiers or not parent):
            node = opened[parent].add(
                Text.assemble(styles.path_text(f"{name}/"), "  ", styles.counts_text(folder["notes"]))
            )
            if tiers > 1:
                opened[folder["path"]] = node
    for each in {fold(each["prefix"]): each for each in answer["protected"]}.values():
        label = styles.path_text(each["prefix"]), "  ", styles.tier_text("protected")
        root.add(Text.assemble(*label, (f" ({each['origin']})", "dim")))
    console = output.console()
    console.print(root)
    origins = dict.fromkeys(rule["origin"] for rule in answer["rules"])
    console.print(f"\nTiers come from: {', '.join(origins) or 'no rule'}.\n{NOT_PRIVATE}", soft_wrap=True)


def _draw_decision(answer: Mapping[str, Any]) -> None:
    from rich.text import Text

    from vaultkit.cli import drawing, styles
    from vaultkit.owner.policy import NOT_PRIVATE

    remarks = {
        "missing": "  (no such file; this is what it would get)",
        "folder": "/  (for a new note in it)",
    }
    table = drawing.columns("", "")
    table.add_row(
        "Tier", Text.assemble(styles.tier_text(answer["tier"]), f": {styles.TIER_MEANINGS[answer['tier']]}")
    )
    table.add_row("Rule", answer["rule"] or "none matches, and what is not listed is excluded")
    if answer["origin"]:
        table.add_row("From", answer["origin"])
    if "notes" in answer:
        table.add_row("Holds", styles.counts_text(answer["notes"]))
    console = output.console()
    console.print(styles.path_text(answer["path"], remarks.get(answer["kind"], "")), soft_wrap=True)
    console.print(table)
    if answer["tier"] == "excluded":
        console.print(NOT_PRIVATE)
