"""Putting questions to the same search that everyone uses."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from vaultkit.config.values import hub_name
from vaultkit.errors import NotFoundError, RequestError
from vaultkit.evaluation import beir
from vaultkit.evaluation.metrics import DEPTH, quality
from vaultkit.evaluation.questions import Question, parse_questions, read_text
from vaultkit.index.keeper import View
from vaultkit.index.setup import Setup
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.text import decode
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.locate import open_note
from vaultkit.retrieval.search import search
from vaultkit.vault import Vault, keeper_of

Progress = Callable[[int, int], None]

MODES = ("hybrid", "keyword", "semantic")
_WORST = 10
_OF_ONE_QUERY = ("corrected", "weak-match", "keyword-only")
_MAX_FILE_BYTES = 2**24


def evaluate_questions(
    vault: Vault,
    path: Path,
    modes: Sequence[str] = MODES,
    rerank: str | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """The owner's questions, on the owner's vault."""
    keeper = keeper_of(vault)
    questions = parse_questions(_read(keeper.setup(), path), path.name)

    def work(view: View) -> dict[str, Any]:
        resolved = [each._replace(expected=_resolved(view, each, path.name)) for each in questions]
        return _measure(view, resolved, {}, modes, rerank, progress)

    return keeper.answer(work)


def evaluate_set(
    folder: Path, modes: Sequence[str] = MODES, rerank: str | None = None, progress: Progress | None = None
) -> dict[str, Any]:
    """A BEIR folder, as a temporary vault with default settings."""
    with tempfile.TemporaryDirectory(prefix="vaultkit-eval-") as scratch:
        questions, names = beir.write_vault(folder, Path(scratch))
        vault = Vault(scratch, policy="open", sidecar=Path(scratch, ".vaultkit"))
        return keeper_of(vault).answer(lambda view: _measure(view, questions, names, modes, rerank, progress))


def _read(setup: Setup, path: Path) -> str:
    inside = setup.gate.relative(path)
    if inside is None or inside.startswith("."):
        return read_text(path)
    try:
        if file := setup.gate.find(inside):
            return decode(setup.gate.read(file, _MAX_FILE_BYTES)[0])[0]
    except OSError:
        pass
    raise RequestError(f"{path} is missing, protected or unreadable; check the path.")


def _resolved(view: View, question: Question, source: str) -> dict[str, float]:
    """A misspelt answer would look like a failure of search, so it is refused."""
    expected: dict[str, float] = {}
    for name in question.expected:
        try:
            opened = open_note(view, name)
        except NotFoundError as error:
            raise RequestError(f'{source}, "{question.query}": {error}') from error
        if opened.tier not in SCOPES[question.scope]:
            raise RequestError(
                f'{source}, "{question.query}": {opened.path} is {opened.tier.label}, so the scope '
                f'"{question.scope}" cannot find it; give the question a scope, or change the policy.'
            )
        expected[opened.path] = 1
    return expected


def _measure(
    view: View,
    questions: list[Question],
    names: Mapping[str, str],
    modes: Sequence[str],
    rerank: str | None,
    progress: Progress | None,
) -> dict[str, Any]:
    view = _configured(view, rerank)
    warnings: dict[str, str] = {}
    if view.snapshot.setup.model is None:
        modes = ["keyword"]
        warnings["no-model"] = (
            view.snapshot.setup.model_warning or 'The model is "none", so only keywords are measured.'
        )
    rows: dict[str, dict[str, float]] = {}
    worst: list[dict[str, Any]] = []
    for done, mode in enumerate(modes):
        outcomes, unread = [], 0
        for number, question in enumerate(questions, 1):
            answer = search(view, question.query, Filters(question.scope), DEPTH, mode, False)
            warnings.update(
                {w["code"]: w["message"] for w in answer["warnings"] if w["code"] not in _OF_ONE_QUERY}
            )
            unread += answer["mode"] != mode
            found = [result["path"] for result in answer["results"]]
            outcomes.append((quality(found, question.expected), question, found))
            if progress:
                progress(done * len(questions) + number, len(modes) * len(questions))
        if unread and mode == "semantic":
            warnings["keyword-only"] = (
                f"The model cannot read {unread:,} of the {len(questions):,} queries, "
                "so the semantic figures count a keyword search for those."
            )
        means = [round(fmean(column), 4) for column in zip(*(each[0] for each in outcomes), strict=True)]
        rows[mode] = dict(zip(("ndcg", "mrr", "recall"), means, strict=True))
        for score, question, found in sorted(outcomes, key=lambda each: each[0])[:_WORST] if not done else ():
            if score.ndcg < 1:
                worst.append(
                    {
                        "query": question.query,
                        "ndcg": round(score.ndcg, 4),
                        "expected": [names.get(path, path) for path in question.expected][:DEPTH],
                        "found": [names.get(path, path) for path in found[:3]],
                    }
                )
    notices = [{"code": code, "message": message} for code, message in warnings.items()]
    return {"queries": len(questions), "modes": rows, "worst": worst, "warnings": notices}


def _configured(view: View, rerank: str | None) -> View:
    """Ten results whatever the budgets say, so that figures can be compared."""
    old = view.snapshot
    budgets = old.settings.budgets._replace(max_search_results=DEPTH, max_payload_bytes=131_072)
    search = (
        old.settings.search._replace(rerank=hub_name(rerank, "--rerank")) if rerank else old.settings.search
    )
    setup = Setup(old.settings._replace(budgets=budgets, search=search))
    return View(Snapshot(setup, old.listing, old.segments, old.skipped))
