"""The order in which people read findings: the worst kind first, and like findings together."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from vaultkit.audit.finding import SEVERITIES
from vaultkit.errors import counted

Entry = Mapping[str, Any]

# Also line breaks, and the overrides that make text read in another order.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CROWD = 3  # fewer findings with one reason read better one by one


class Group(NamedTuple):
    """Links to one missing target, or findings with one reason, or a single finding."""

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
    found: dict[tuple[int, str], dict[tuple[str, str], list[Entry]]] = {}
    for finding in report["findings"]:
        of_kind = found.setdefault((SEVERITIES.index(finding["severity"]), finding["kind"]), {})
        of_kind.setdefault(_likeness(finding), []).append(finding)
    result = []
    for (rank, kind), alike in sorted(found.items()):
        groups = [group for (key, _), members in alike.items() for group in _groups(kind, key, members)]
        groups.sort(key=lambda group: -len(group.findings))
        result.append(Section(SEVERITIES[rank], kind, sum(map(len, alike.values())), groups))
    return result


def _likeness(finding: Entry) -> tuple[str, str]:
    group = finding["details"].get("group", "")
    if finding["kind"] == "broken-reference":
        return group, finding["confidence"]
    return group, finding["id"] if finding["paths"][1:] else finding["reason"]


def _groups(kind: str, key: str, members: list[Entry]) -> list[Group]:
    reason = members[0]["reason"]
    if len(members) > 1 and kind == "broken-reference":
        return [Group(f"{reason} {len(members):,} files link to it.", members)]
    if len(members) >= _CROWD:
        folder = " in the vault's root" if key == "/" else key and f" in {key}"
        return [Group(f"{len(members):,} files{folder}, each: {reason}", members)]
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
