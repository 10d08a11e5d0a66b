"""Copies that a sync tool made when two devices changed one file."""

import re
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Survey

_MARKS = {
    "Syncthing": re.compile(r"\.sync-conflict-\d{8}-\d{6}(?:-[A-Z0-9]{7})?"),
    "Obsidian Sync": re.compile(r" \(Conflicted copy .*?\d{12}\)"),
    "Dropbox": re.compile(
        r" \((?:(?:[^()]|\([^()]*\))*['’]s? )?conflicted copy(?: \d[^()]*)?(?: \(\d+\))?\)"
        r"| \((?:case|unicode encoding|selective sync) conflict(?: \d+)?\)",
        re.I,
    ),
}


def check(survey: Survey) -> Iterator[Finding]:
    for path in survey.audited:
        folder, slash, name = path.rpartition("/")
        if "conflict" not in name.lower():
            continue
        tool = next((tool for tool, mark in _MARKS.items() if mark.search(name)), None)
        if tool is None:
            continue
        original: str | None = folder + slash + _MARKS[tool].sub("", name)
        if original in survey.files:
            same = survey.sha256(path) is not None and survey.sha256(path) == survey.sha256(original)
            cure = (
                "The two are identical." if same else "Compare them: the copy may hold edits that were lost."
            )
            reason = f"It is a conflict copy of {quoted(original)}, named as {tool} does. {cure}"
            paths: tuple[str, ...] = (path, original)
        else:
            original, same, paths = None, False, (path,)
            reason = f"It is a conflict copy, named as {tool} does, and may be the only version left."
        details = {"tool": tool, "original": original, "identical": same}
        yield Finding("sync-conflict", "warning", "high", paths, reason, details, (path,))
