"""`vaultkit doctor`."""

import json
from collections.abc import Mapping
from typing import Any

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.errors import counted

_STATES = {
    "current": "up to date",
    "behind": "behind the vault; the next search updates it",
    "missing": "not built yet; the first search builds it",
    "damaged": "damaged; the next search rebuilds it",
}
_LIST_CHARS = 24


def doctor(common: Common) -> None:
    """Check the vault, its settings, the index and the model.

    It builds nothing, and exits with 3 when it finds an error.

    Example: vaultkit doctor --vault ~/Notes
    """
    from vaultkit.owner.doctor import diagnose

    report = diagnose(common.options())
    if common.json:
        output.print_json(report)
    else:
        _draw(report)
    if not report["ok"]:
        output.check_failed()


def _draw(report: Mapping[str, Any]) -> None:
    from rich.text import Text

    from vaultkit.cli import drawing, styles

    facts = drawing.columns("", "")
    facts.columns[0].style = "bold"
    facts.add_row("vaultkit", f"{report['version']}, on Python {report['python']}")
    if vault := report["vault"]:
        facts.add_row("Vault", styles.path_text(vault["root"], f" (from {vault['foundBy']})"))
    if report["notes"]:
        facts.add_row("Notes", styles.counts_text(report["notes"]))
    if report["protected"] is not None:
        prefixes = [styles.path_text(each["prefix"], f" ({each['origin']})") for each in report["protected"]]
        facts.add_row("Protected", Text("\n").join(prefixes) if prefixes else "no prefix")
    if index := report["index"]:
        facts.add_row(
            "Index", Text.assemble(f"{_STATES[index['state']]}\n", styles.path_text(index["sidecar"]))
        )
    if model := report["model"]:
        search = "hybrid" if model["mode"] == "hybrid" else "by keyword only"
        facts.add_row("Model", f"{model['name'] or 'none'}; search is {search}")
    console = output.console()
    console.print(facts)
    if report["settings"]:
        settings = drawing.columns("Setting", "Value", "From")
        for each in report["settings"]:
            style = "dim" if each["origin"] == "default" else None
            settings.add_row(each["name"], _shown(each["value"]), each["origin"], style=style)
        console.print("", settings)
    console.print()
    for problem in report["problems"]:
        label = f"{problem['severity']}: ", "bold red" if problem["severity"] == "error" else "bold yellow"
        console.print(Text.assemble(label, problem["message"]), soft_wrap=not console.is_terminal)
    if not report["problems"]:
        console.print(Text("No problems found.", "green"))


def _shown(value: object) -> str:
    text = (
        "-" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )
    if isinstance(value, list | dict) and len(text) > _LIST_CHARS and len(value) > 1:
        return counted(len(value), "item")
    return text
