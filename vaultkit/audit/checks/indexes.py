"""Folders with more than one front page."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey

_NAMES = ("index.md", "_index.md", "home.md", "readme.md")


def check(survey: Survey) -> Iterator[Finding]:
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for path in survey.audited:
        folder, _, name = path.rpartition("/")
        if name.lower() in _NAMES:
            folders[folder].append(path)
    for folder, paths in folders.items():
        if len(paths) > 1:
            reason = f"The folder has {len(paths)} front pages. Decide which one is its index."
            yield Finding(
                "duplicate-index-variant", "warning", "medium", tuple(paths), reason, {"folder": folder}
            )
