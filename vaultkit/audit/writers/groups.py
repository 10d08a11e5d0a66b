"""The order in which people read findings: the worst kind first, and like findings together."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from vaultkit.audit.finding import SEVERITIES, counted

Entry = Mapping[str, Any]

# Also line breaks, and the overrides that make text read in another order.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FOLDER_CROWD = 4  # fewer orphans than this in a folder read better one by one


class Group(NamedTuple):
    """Links to one missing target, or the unlinked files of one folder, or a single finding."""

    title: str
    findings: list[Entry]

    def places(self) -> list[tuple[str, int | None]]:
        if len(self.findings) > 1:
            return [(each["paths"][0], each["details"].get("line")) for each in self.findings]
        first, *others = self.findings[0]["paths"]
        return [(first, self.findings[0]["details"].get("line")), *((path, None) for path in others)]


class Section(NamedTuple):
    severity: str
    kind: str
    total: int
    groups: list[Group]  # the largest first


def sections(report: Entry) -> list[Section]:
    found: defaultdict[tuple[int, str], defaultdict[str, list[Entry]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for finding in report["findings"]:
        key = finding["details"].get("group") or finding["id"]
        found[SEVERITIES.index(finding["severity"]), finding["kind"]][key].append(finding)
    result = []
    for (rank, kind), by_key in sorted(found.items()):
        groups = [group for key, members in by_key.items() for group in _groups(kind, key, members)]
        groups.sort(key=lambda group: -len(group.findings))
        result.append(Section(SEVERITIES[rank], kind, sum(map(len, by_key.values())), groups))
    return result


def _groups(kind: str, key: str, members: list[Entry]) -> list[Group]:
    if len(members) > 1 and kind == "broken-reference":
        return [Group(f"{members[0]['reason']} {counted(len(members), 'file')} link to it.", members)]
    if len(members) >= _FOLDER_CROWD:
        folder = "the vault's root" if key == "/" else key
        return [Group(f"{counted(len(members), 'file')} in {folder}, each: {members[0]['reason']}", members)]
    return [Group(member["reason"], [member]) for member in members]


def headline(summary: Entry) -> str:
    """Such as "12 findings in 48 notes, 3 assets and 1 canvas"."""
    canvases = f"{summary['canvases']:,} canvas{'' if summary['canvases'] == 1 else 'es'}"
    files = f"{counted(summary['notes'], 'note')}, {counted(summary['assets'], 'asset')} and {canvases}"
    if "inBaseline" in summary:
        return f"{counted(summary['findings'], 'new finding')} in {files} ({summary['inBaseline']:,} in the baseline)"
    return f"{counted(summary['findings'], 'finding')} in {files}"


def caution(report: Entry) -> str | None:
    unread = report["unread"]
    return unread and f"{unread.capitalize()} went unread, so a file that looks unused may be in use."
