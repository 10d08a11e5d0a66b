"""Citations of code that has changed, vanished or moved."""

import logging
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey
from vaultkit.citations.check import Verdict, verdict
from vaultkit.citations.lines import code_span, written
from vaultkit.citations.repository import Repository
from vaultkit.errors import counted
from vaultkit.notes.model import Citation

log = logging.getLogger("vaultkit")


def check(survey: Survey) -> Iterator[Finding]:
    cited = [
        (path, citation)
        for path, note in survey.notes.items()
        if note.citations and not survey.is_ignored(path)
        for citation in note.citations
    ]
    folder = survey.snapshot.settings.repo
    if folder is None:
        if cited:
            log.warning(
                "Not checked: %s of code. Name the repository with --repo.", counted(len(cited), "citation")
            )
        return
    repository = Repository(folder, survey.gate)
    # In order, so that each file's history is read once.
    distinct = sorted({citation._replace(line=0) for _, citation in cited})
    verdicts = {citation: verdict(repository, citation) for citation in distinct}
    for path, citation in cited:
        if (found := verdicts[citation._replace(line=0)]).state != "intact":
            yield _finding(path, citation, found)


def _finding(path: str, citation: Citation, found: Verdict) -> Finding:
    place = f"{citation.path}:{citation.first_line}-{citation.last_line}"
    if found.moved:
        reason = f"The code cited at {place} has only moved. Cite it as {code_span(found.moved)}."
    elif found.state == "changed":
        reason = f"The code cited at {place} has changed. Check the note against it, then cite it again."
    else:
        reason = f"The code cited at {place} is gone: git tracks no such text file. Check what the note says of it."
    if not found.complete:
        reason += " It may have moved: only the likeliest files were searched."
    return Finding(
        "stale-citation",
        "info" if found.moved else "warning",
        "high" if found.complete else "medium",
        (path,),
        reason,
        {
            "line": citation.line,
            "citation": written(citation),
            "state": found.state,
            "newCitation": written(found.moved) if found.moved else None,
        },
        (path, written(citation)),
    )
