"""`vaultkit eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common


def evaluate(
    common: Common,
    questions: Annotated[
        Path,
        typer.Argument(
            metavar="QUESTIONS", help="A YAML or JSON Lines file of query and expected, or a BEIR folder."
        ),
    ],
    mode: Annotated[
        list[str] | None,
        typer.Option("--mode", metavar="MODE", help="hybrid, keyword or semantic. Default: all."),
    ] = None,
    rerank: Annotated[
        str | None, typer.Option("--rerank", metavar="MODEL", help='A cross-encoder to try, or "none".')
    ] = None,
) -> None:
    """Measure search against questions whose answers you know.

    Example: vaultkit eval questions.yaml --vault ~/Notes
    """
    from vaultkit.evaluation.run import MODES, evaluate_questions, evaluate_set
    from vaultkit.retrieval.arguments import choice

    modes = [choice(each, "--mode", MODES) for each in dict.fromkeys(mode or MODES)]
    progress = output.progress("Searching")
    if questions.is_dir():
        report = evaluate_set(questions, modes, rerank, progress)
    else:
        report = evaluate_questions(common.open(), questions, modes, rerank, progress)
    output.warn_all(report["warnings"])
    if common.json:
        output.print_json(report)
    else:
        _show(report)


def _show(report: dict[str, Any]) -> None:
    modes = report["modes"]
    output.say(f"{report['queries']:,} {'query' if report['queries'] == 1 else 'queries'}\n")
    output.say(" " * 10 + "".join(f"{mode:>10}" for mode in modes))
    for key, label in (("ndcg", "nDCG@10"), ("mrr", "MRR@10"), ("recall", "Recall@10")):
        output.say(f"{label:<10}" + "".join(f"{each[key]:>10.3f}" for each in modes.values()))
    if report["worst"]:
        output.say(f"\nWorst in {next(iter(modes))} mode")
    for each in report["worst"]:
        output.say(f"\n{each['ndcg']:.3f}  {output.one_line(each['query'])}")
        output.say(f"       expected  {', '.join(each['expected'][:3])}")
        output.say(f"       found     {', '.join(each['found']) or 'nothing'}")
