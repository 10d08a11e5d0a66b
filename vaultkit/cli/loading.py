"""Making a command from a plain function.

A parameter whose type is a NamedTuple, such as `common: Common`, stands for one flag for each field.
The docstring is the help: plain text, whose paragraphs are refilled unless they start with "Example".
"""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return without_types(super().get_params(ctx))


def without_types(parameters: Any) -> Any:
    """typer's help would put `<bool>` after a flag, as though it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def function_at(target: str) -> Callable[..., Any]:
    module, _, attribute = target.partition(":")
    function: Callable[..., Any] = getattr(import_module(f"vaultkit.cli.{module}"), attribute)
    return function


def command_of(name: str, function: Callable[..., Any], panel: str | None = None) -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode="rich")
    help = _help(inspect.getdoc(function) or "")
    app.command(name, cls=_Command, help=help, rich_help_panel=panel)(flattened(function))
    command: Any = typer.main.get_command(app)
    for parameter in command.params:
        parameter.help = parameter.help and _literal(parameter.help)
    return command


def _literal(text: str) -> str:
    return text.replace("[", r"\[")


def _help(docstring: str) -> str:
    paragraphs = docstring.split("\n\n")
    return _literal(
        "\n\n".join(
            each if each.startswith(("Example", " ")) else " ".join(each.split()) for each in paragraphs
        )
    )


def flattened(function: Callable[..., Any]) -> Callable[..., Any]:
    bundles: dict[str, Any] = {}
    own: list[inspect.Parameter] = []
    shared: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        kind = parameter.annotation
        if isinstance(kind, type) and hasattr(kind, "_fields"):
            bundles[name] = kind
            fields = inspect.signature(kind).parameters.values()
            shared[:0] = [field.replace(name=f"{name}_{field.name}") for field in fields]
        else:
            own.append(parameter)

    def command(**given: Any) -> None:
        for name, kind in bundles.items():
            given[name] = kind(*(given.pop(f"{name}_{field}") for field in kind._fields))
        function(**given)

    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*own, *shared)]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command
