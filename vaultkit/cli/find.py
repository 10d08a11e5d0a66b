"""`vaultkit search`, `context` and `list`."""

from typing import Annotated, Literal

import typer

from vaultkit.cli import output
from vaultkit.cli.filters import FilterFlags
from vaultkit.cli.options import Common


def search(
    common: Common,
    filters: FilterFlags,
    words: Annotated[list[str], typer.Argument(metavar="QUERY", help="A question, or some words.")],
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", metavar="N", help="How many notes. Default: 5.")
    ] = None,
    mode: Annotated[
        Literal["hybrid", "keyword", "semantic"],
        typer.Option("--mode", metavar="MODE", help="hybrid, keyword or semantic."),
    ] = "hybrid",
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
) -> None:
    """Find the notes that best match a query.

    A query may hold "a phrase", -word, tag:name, path:text, file:text and [property:value].

    Example: vaultkit search "retry failed payments" --tag billing --limit 3
    """
    query = " ".join(words)
    answer = common.open().search_knowledge(
        query, limit=limit, mode=mode, explain=explain, **filters.arguments()
    )
    if common.json:
        output.print_json(answer)
    else:
        from vaultkit.cli.results import draw_search

        draw_search(answer, query)
    output.warn_all(answer["warnings"])


def context(
    common: Common,
    filters: FilterFlags,
    words: Annotated[list[str], typer.Argument(metavar="OBJECTIVE", help="The task, in a sentence or two.")],
    code_paths: Annotated[
        list[str] | None,
        typer.Option("--code-path", metavar="FILE", help="A source file that the task touches. Repeatable."),
    ] = None,
    max_chars: Annotated[
        int | None, typer.Option("--max-chars", metavar="N", help="The budget. Default: 6,000.")
    ] = None,
) -> None:
    """Gather the best passages for a task, within a budget.

    Example: vaultkit context "add a retry to the payment webhook" --max-chars 3000
    """
    objective = " ".join(words)
    answer = common.open().get_context(
        objective, code_paths=code_paths, max_chars=max_chars, **filters.arguments()
    )
    if common.json:
        output.print_json(answer)
    else:
        from vaultkit.cli.results import draw_context

        draw_context(answer, objective)
    output.warn_all(answer["warnings"])


def list_(
    common: Common,
    filters: FilterFlags,
    sort: Annotated[
        str,
        typer.Option("--sort", metavar="KEY", help="path, modified or a property; - first for descending."),
    ] = "path",
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", metavar="N", help="How many notes, at most 100. Default: 20."),
    ] = None,
    cursor: Annotated[
        str | None, typer.Option("--cursor", metavar="TEXT", help="Go on from where a page ended.")
    ] = None,
) -> None:
    """List notes by folder, tag, property or date.

    Example: vaultkit list --type decision --sort -modified
    """
    answer = common.open().list_notes(sort=sort, limit=limit, cursor=cursor, **filters.arguments())
    if common.json:
        output.print_json(answer)
    else:
        from vaultkit.cli.results import draw_list

        draw_list(answer)
    output.warn_all(answer["warnings"])
