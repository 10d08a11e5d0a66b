"""Notes that lack what the page schema of their `type` asks for."""

import re
from collections.abc import Iterator
from typing import Any

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey
from vaultkit.notes.model import Note
from vaultkit.notes.sections import heading_key
from vaultkit.notes.values import text_of, values_of

_MOST_NAMED = 3
_MOST_MESSAGE_CHARS = 300


def check(survey: Survey) -> Iterator[Finding]:
    if not survey.settings.page_schemas:
        return
    # Importing the validator takes longer than most checks.
    from vaultkit.audit.page_schemas import load_page_schema

    schemas = {
        kind: load_page_schema(survey.gate, kind, where)
        for kind, where in survey.settings.page_schemas.items()
    }
    for path, note in survey.notes.items():
        for kind in sorted({text_of(value).strip().lower() for value in values_of(note.card, "type")}):
            if (schema := schemas.get(kind)) is None:
                continue
            violations = [_of_property(note, *fault) for fault in schema.faults(note.card.properties)]
            present = {heading_key(heading.text) for heading in note.headings}
            absent = [section for section in schema.sections if heading_key(section) not in present]
            violations += [
                {"section": section, "line": 1, "message": f'the section "{section}" is missing'}
                for section in absent
            ]
            if violations:
                named = "; ".join(each["message"] for each in violations[:_MOST_NAMED])
                more = f"; and {len(violations) - _MOST_NAMED} more" if violations[_MOST_NAMED:] else ""
                reason = f'It does not fit the page schema "{kind}": {named}{more}.'
                details = {"type": kind, "line": violations[0]["line"], "violations": violations}
                yield Finding("schema-violation", "warning", "high", (path,), reason, details, (path, kind))


def _of_property(note: Note, name: str | None, message: str) -> dict[str, Any]:
    raw = note.frontmatter or ""
    entry = name and re.search(rf"""^["']?{re.escape(name)}["']?\s*:""", raw, re.M)
    return {
        "property": name,
        "line": raw.count("\n", 0, entry.start()) + 2 if entry else 1,
        "message": (f"{name}: {message}" if name else message)[:_MOST_MESSAGE_CHARS],
    }
