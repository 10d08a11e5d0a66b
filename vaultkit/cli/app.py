"""The table of commands, and how a run ends."""

import logging
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperGroup

from vaultkit import __version__
from vaultkit.cli import direct, output
from vaultkit.cli.loading import command_of, flattened, function_at, without_types
from vaultkit.errors import VaultkitError, did_you_mean


class Entry(NamedTuple):
    panel: str
    target: "str | Mapping[str, Entry]"  # "module:function" in this package, or subcommands
    help: str = ""  # for subcommands; a function has its docstring


COMMANDS: Mapping[str, Entry] = {
    "init": Entry("Set up", "init:init"),
    "policy": Entry("Set up", "policy:policy"),
    "index": Entry("Set up", "index:index"),
    "model": Entry(
        "Set up",
        {"pull": Entry("Commands", "model:pull"), "distill": Entry("Commands", "model:distill")},
        "Get an embedding model, for search by meaning.\n\nExample: vaultkit model pull",
    ),
    "setup": Entry("Set up", "setup:setup"),
    "doctor": Entry("Set up", "doctor:doctor"),
    "search": Entry("Find", "find:search"),
    "context": Entry("Find", "find:context"),
    "read": Entry("Find", "note:read"),
    "info": Entry("Find", "note:info"),
    "related": Entry("Find", "note:related"),
    "list": Entry("Find", "find:list_"),
    "eval": Entry("Find", "evaluate:evaluate"),
    "inventory": Entry("Clean up", "cleanup:inventory"),
    "audit": Entry("Clean up", "cleanup:audit"),
    "review": Entry("Clean up", "cleanup:review"),
    "import": Entry("Sources", "sources:import_"),
    "cite": Entry("Sources", "sources:cite"),
    "serve": Entry("Serve", "serve:serve"),
}
# Scripts run these again and again, and their flags are simple enough for `direct`.
DIRECT = ("index", "search", "context", "read", "info", "related", "list")
_HELP = "Search, read and audit an Obsidian vault behind a policy gate."
_EXAMPLE = 'Example: vaultkit search "retry failed payments" --vault ~/Notes --policy open'


class LazyGroup(TyperGroup):
    """Imports a command's module only when that command runs, or help is shown."""

    def __init__(self, entries: Mapping[str, Entry], **attributes: Any) -> None:
        super().__init__(
            no_args_is_help=True,
            rich_markup_mode="rich",
            context_settings={"help_option_names": ["--help", "-h"]},
            **attributes,
        )
        self._entries = entries

    def get_params(self, ctx: Any) -> Any:
        return without_types(super().get_params(ctx))

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self._entries)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if (entry := self._entries.get(cmd_name)) is None:
            hint = did_you_mean(cmd_name, self._entries)
            ctx.fail(f'There is no command "{cmd_name}".{hint}')
        assert entry
        if isinstance(entry.target, str):
            return command_of(cmd_name, function_at(entry.target), entry.panel)
        return LazyGroup(entry.target, name=cmd_name, help=entry.help, rich_help_panel=entry.panel)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vaultkit {__version__}")
        raise typer.Exit


def _own_flags(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The flags that come before a command."""


def group(only: Sequence[str] | None = None, program: str = "vaultkit") -> LazyGroup:
    entries = {name: COMMANDS[name] for name in only or COMMANDS}
    flags = command_of(program, _own_flags).params
    return LazyGroup(entries, name=program, params=flags, help=_HELP if only else f"{_HELP}\n\n{_EXAMPLE}")


def run(
    args: Sequence[str] | None = None, only: Sequence[str] | None = None, program: str = "vaultkit"
) -> int:
    """Runs a command line and returns its exit code: 0 done, 1 error, 2 usage, 3 a check failed."""
    args = sys.argv[1:] if args is None else args
    debug = "--debug" in takewhile("--".__ne__, args)
    with output.reporting(logging.DEBUG if debug else logging.INFO):
        try:
            code = _dispatch(args, only, program)
            sys.stdout.flush()
            return code if isinstance(code, int) else 0
        except BrokenPipeError:
            _discard_stdout()
            return 1
        except typer.Abort:
            output.error("Stopped.")
            return 1
        except typer.TyperException as error:
            if message := error.format_message():  # empty when the help was shown instead
                context = getattr(error, "ctx", None)
                name = context.command_path if context else " ".join([program, *args[:1]])
                end = "" if message.endswith((".", "?", ")")) else "."
                output.error(f"{message}{end} See `{name} --help`.")
            return error.exit_code
        except Exception as error:
            if debug:
                import traceback

                traceback.print_exc()
            output.error(_sentence(error))
            try:
                sys.stdout.flush()
            except OSError:
                _discard_stdout()
            return 1


def _dispatch(args: Sequence[str], only: Sequence[str] | None, program: str) -> object:
    if args and args[0] in DIRECT and not only:
        command = flattened(function_at(str(COMMANDS[args[0]].target)))
        args = [args[0], *direct.with_dashes_as_text(command, args[1:])]
        if (given := direct.parse(command, args[1:])) is not None:
            return command(**given)
    return group(only, program).main(args, program, standalone_mode=False)


def _sentence(error: Exception) -> str:
    if isinstance(error, VaultkitError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}; put that right and run the command again."
    return f"Unexpected {type(error).__name__} ({error}); run again with --debug and report what it prints."


def _discard_stdout() -> None:
    """Python flushes stdout once more at exit, and would complain again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
