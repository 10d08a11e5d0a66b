"""The flags that narrow a search, a context pack or a list."""

import re
from typing import Annotated, Any, Literal, NamedTuple

import typer

_CONDITION = re.compile(r"(.+?)\s*(>=|<=|=)\s*(.+)", re.DOTALL)


def _flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False, rich_help_panel="Filters")


class FilterFlags(NamedTuple):
    scope: Annotated[
        Literal["default", "tier2", "source"],
        _flag("--scope", "SCOPE", "default (tier1), tier2 (tier1 and tier2) or source (raw material)."),
    ] = "default"
    project: Annotated[str | None, _flag("--project", "VALUE", "The property project.")] = None
    type: Annotated[str | None, _flag("--type", "VALUE", "The property type.")] = None
    status: Annotated[str | None, _flag("--status", "VALUE", "The property status.")] = None
    folder: Annotated[str | None, _flag("--folder", "PATH", "A folder, with those inside it.")] = None
    tags: Annotated[
        list[str] | None, _flag("--tag", "TAG", "A tag, or a parent of one. Repeatable: all must match.")
    ] = None
    properties: Annotated[
        list[str] | None,
        _flag("--property", "TEST", "NAME=VALUE, 'NAME>=VALUE' or 'NAME<=VALUE'. Repeatable."),
    ] = None
    modified_after: Annotated[str | None, _flag("--modified-after", "DATE", "Such as 2025-01-31.")] = None
    modified_before: Annotated[str | None, _flag("--modified-before", "DATE", "Likewise.")] = None

    def arguments(self) -> dict[str, Any]:
        return {**self._asdict(), "properties": _properties(self.properties or [])}


def _properties(conditions: list[str]) -> dict[str, Any]:
    """Several values for one name mean any of them."""
    values: dict[str, list[str]] = {}
    ranges: dict[str, dict[str, str]] = {}
    for condition in conditions:
        if not (found := _CONDITION.fullmatch(condition.strip())):
            raise typer.BadParameter(
                f'"{condition}" is not NAME=VALUE, NAME>=VALUE or NAME<=VALUE', param_hint="--property"
            )
        name, sign, value = found.groups()
        if sign == "=":
            values.setdefault(name, []).append(value)
        else:
            ranges.setdefault(name, {})["gte" if sign == ">=" else "lte"] = value
        if name in values and name in ranges:
            raise typer.BadParameter(f'give "{name}" either values or a range', param_hint="--property")
    return {**values, **ranges}
