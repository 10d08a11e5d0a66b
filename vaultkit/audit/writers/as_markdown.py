"""A report for a pull request or a CI summary. Saved in a vault, it would add no link and no tag."""

import re
from pathlib import PurePath

from vaultkit.audit.writers.groups import CONTROLS, Entry, caution, headline, sections

# Markdown's and Obsidian's own marks, and what GitHub would turn into a link, a mention or an emoji.
_ACTIVE = re.compile(r"[\\`*_{}\[\]<>#|!~$&=^@]|%(?=%)|(?<=%)%|:(?=\S)|(?<=www)\.", re.I)
_BACKTICKS = re.compile("`+")


def to_markdown(report: Entry) -> str:
    lines = [f"# Audit of {_text(PurePath(report['vaultRoot']).name)}", ""]
    lines += [f"{headline(report['summary'])}. Audited on {report['generatedAt'][:10]}.", ""]
    if remark := caution(report):
        lines += [remark, ""]
    parts = sections(report)
    if parts:
        lines += ["| Severity | Kind | Findings |", "|---|---|--:|"]
        lines += [*(f"| {part.severity} | {part.kind} | {part.total:,} |" for part in parts), ""]
    for part in parts:
        lines += [f"## {part.kind} ({part.severity})", ""]
        for group in part.groups:
            places = [_code(f"{path}:{line}" if line else path) for path, line in group.places()]
            if len(places) == 1:
                lines.append(f"- {places[0]}: {_text(group.title)}")
            else:
                lines += [
                    f"- {_text(group.title)}",
                    *(f"  - {each}" for each in places),
                ]
        lines.append("")
    if report["warnings"]:
        lines += ["## Files with warnings", ""]
        lines += [*(f"- {_code(each['path'])}: {_text(each['message'])}" for each in report["warnings"]), ""]
    return "\n".join(lines)


def _text(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", CONTROLS.sub("\ufffd", text))


def _code(text: str) -> str:
    text = CONTROLS.sub("\ufffd", text)
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
