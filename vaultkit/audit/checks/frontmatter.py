"""Frontmatter that Obsidian cannot read, or no longer reads."""

from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey


def check(survey: Survey) -> Iterator[Finding]:
    for path, note in survey.notes.items():
        for code, line, message in note.problems:
            if code in ("invalid-frontmatter", "late-frontmatter"):
                details = {"line": line, "cause": message}
                yield Finding("invalid-frontmatter", "error", "high", (path,), message, details)
            elif code == "legacy-property":
                yield Finding(code, "warning", "high", (path,), message, {"line": line}, (path, message))
