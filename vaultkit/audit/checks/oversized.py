"""Notes too long to read, or to hand to an agent, in one piece."""

from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey
from vaultkit.policy.paths import kind_of


def check(survey: Survey) -> Iterator[Finding]:
    most_bytes, most_lines = survey.settings.max_bytes, survey.settings.max_lines
    for path, file in survey.files.items():
        if kind_of(path) != "markdown":
            continue
        lines = survey.notes[path].line_count if path in survey.notes else None
        excess = [
            f"{count:,} {unit} (the limit is {most:,})"
            for count, most, unit in ((file.size, most_bytes, "bytes"), (lines or 0, most_lines, "lines"))
            if count > most
        ]
        if excess:
            reason = f"It has {' and '.join(excess)}. Consider splitting it."
            details = {"sizeBytes": file.size, "lineCount": lines}
            yield Finding("oversized-note", "info", "high", (path,), reason, details)
