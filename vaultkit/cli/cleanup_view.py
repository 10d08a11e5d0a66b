"""How the inventory, a report and a manifest look on a terminal."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from vaultkit.audit.writers.groups import Section, caution, headline, sections
from vaultkit.cli import output
from vaultkit.cli.drawing import columns, print_indented
from vaultkit.cli.styles import counts_text, path_text, tier_of
from vaultkit.errors import counted

_STYLES = {"error": "bold red", "warning": "yellow", "info": "blue"}
_MOST_GROUPS = 25  # in all, so that the summary stays within a few screens of the prompt
_GROUPS_OF_A_KIND = 5
_PLACES = 3
_AT_LENGTH = 10  # times as many, once the owner has asked for certain kinds
_MOST_WARNINGS = 20


def show_inventory(inventory: dict[str, Any]) -> None:
    console = output.console()
    notes, warnings = inventory["notes"], inventory["warnings"]
    tiers = Counter(tier_of(note["authority"]).plain for note in notes)
    links = Counter(
        each["status"] for file in (*notes, *inventory["canvases"]) for each in file["references"]
    )
    table = columns("", "", "", right=[1])
    table.add_row("Notes", f"{len(notes):,}", counts_text(dict(tiers.most_common())))
    table.add_row("Assets", f"{len(inventory['assets']):,}")
    table.add_row("Canvases", f"{len(inventory['canvases']):,}")
    table.add_row(
        "Links", f"{links.total():,}", ", ".join(f"{n:,} {status}" for status, n in links.most_common())
    )
    console.print(table)
    for warning in warnings[:_MOST_WARNINGS]:
        console.print(path_text(warning["path"], f": {output.one_line(warning['message'])}"))
    if warnings[_MOST_WARNINGS:]:
        console.print(f"… and {len(warnings) - _MOST_WARNINGS:,} more warnings.", style="dim")
    console.print(
        "\nAdd --json for every file, or run `vaultkit audit` for what needs cleaning up.", style="dim"
    )


def show_report(report: dict[str, Any], saved: Path | None, at_length: bool) -> None:
    console, parts = output.console(), sections(report)
    console.print(Text(f"{headline(report['summary'])}.", "bold"))
    if parts:
        table = columns("", "", "", right=[1])
        for part in parts:
            table.add_row(Text(part.severity, _STYLES[part.severity]), f"{part.total:,}", part.kind)
        console.print()
        console.print(table)
    if saved:
        console.print(Text.assemble("\nWrote ", path_text(str(saved))), soft_wrap=True)
        return
    scale = _AT_LENGTH if at_length else 1
    room, shown = _MOST_GROUPS * scale, 0
    for part in parts:
        most = min(room, room if at_length else _GROUPS_OF_A_KIND, len(part.groups))
        if most:
            shown += _show_section(console, part, most, _PLACES * scale)
            room -= most
    remarks = [caution(report)] if parts else []
    if count := report["summary"]["warnings"]:
        remarks.append(f"{counted(count, 'warning')} from reading the files: see `vaultkit inventory`.")
    if hidden := report["summary"]["findings"] - shown:
        narrower = "" if at_length else "--only KIND for more of one kind, or "
        remarks.append(f"{hidden:,} not shown. Use {narrower}--output ~/audit.html for them all.")
    if any(remarks):
        console.print("\n" + "\n".join(filter(None, remarks)), style="dim")


def _show_section(console: Console, part: Section, most: int, most_places: int) -> int:
    """Returns how many findings it showed."""
    console.print()
    console.print(Text.assemble((part.severity, _STYLES[part.severity]), " ", (part.kind, "bold")))
    shown = 0
    for group in part.groups[:most]:
        places = group.places()
        print_indented(console, Text(output.one_line(group.title)), 2)
        for path, line in places[:most_places]:
            console.print(Text("    ") + path_text(path, f":{line}" if line else ""), soft_wrap=True)
        if places[most_places:]:
            console.print(f"    … and {counted(len(places) - most_places, 'more file')}", style="dim")
        shown += min(len(group.findings), most_places)
    if rest := sum(len(group.findings) for group in part.groups[most:]):
        console.print(f"  … and {counted(rest, 'more finding')}", style="dim")
    return shown


def show_manifest(manifest: dict[str, Any], result: dict[str, Any]) -> None:
    console = output.console()
    table = columns("", "", right=[0])
    for category, count in Counter(item["category"] for item in manifest["items"]).items():
        table.add_row(f"{count:,}", category)
    console.print(table)
    items = counted(result["items"], "item")
    console.print(Text.assemble(f"\nWrote {items} to ", path_text(result["manifestPath"])), soft_wrap=True)
    if result.get("repairs"):
        command = shlex.join(["git", "-C", manifest["vaultRoot"], "apply", result["patchPath"]])
        console.print(f"To correct {counted(result['repairs'], 'link')}, read the patch, then run:")
        console.print(Text(f"  {command}", "bold"), soft_wrap=True)
    elif "patchPath" in result:
        console.print("There is nothing for a patch to repair, so it is empty.")
    console.print("Nothing in the vault was changed.", style="dim")
