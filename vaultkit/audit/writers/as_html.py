"""A report as one HTML file that loads nothing."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import PurePath
from string import Template
from typing import Any

from vaultkit.audit.finding import SEVERITIES
from vaultkit.audit.shape import Folder, Shape
from vaultkit.audit.writers.groups import Entry, Group, caution, headline, sections
from vaultkit.audit.writers.ring import markup, ring
from vaultkit.errors import counted
from vaultkit.policy.tiers import Tier

_SHOWN_TIERS = [tier for tier in Tier if tier is not Tier.PROTECTED]
_NO_POLICY = "No policy has been chosen, so most notes count as excluded; run <code>vaultkit init</code>."


def to_html(report: Entry, shape: Shape) -> str:
    style, script = _resource("report.css"), _resource("report.js")
    name, summary = PurePath(report["vaultRoot"]).name, report["summary"]
    data = {
        "vault": name,
        "groups": [
            {"severity": part.severity, "kind": part.kind, **_group(group)}
            for part in sections(report)
            for group in part.groups
        ],
    }
    left_out = shape.folders_left_out
    return Template(_resource("report.html")).substitute(
        # Should any text of a note ever become markup, the browser still runs and fetches nothing for it.
        policy=f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; base-uri 'none'",
        style=style,
        script=script,
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        name=markup(name),
        headline=f"{headline(summary)}. Audited on {report['generatedAt'][:10]}.",
        caution=caution(report) or "",
        severities="".join(_filter("severity", each, summary["bySeverity"][each]) for each in SEVERITIES),
        kinds="".join(_filter("kind", kind, count) for kind, count in summary["byKind"].items()),
        legend="".join(f'<span class="key {tier.label}">{tier.label}</span>' for tier in _SHOWN_TIERS),
        folders="".join(map(_folder, shape.folders)),
        left_out=f"{counted(left_out, 'smaller folder')} not shown." if left_out else "",
        advice=_NO_POLICY if shape.needs_policy else "",
        between_folders=ring(shape.between_folders, "note", "Links between folders"),
        between_notes=ring(shape.between_notes, "linking file", "Links between the most linked notes"),
        warnings=_warnings(report["warnings"]),
    )


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _group(group: Group) -> dict[str, Any]:
    first = group.findings[0]
    return {
        "title": group.title,
        "confidence": first["confidence"],
        "merged": len(group.findings) > 1,
        "keep": first["details"].get("keep"),
        "places": group.places(),
    }


def _filter(field: str, value: str, count: int) -> str:
    return (
        f'<button type="button" data-field="{field}" value="{value}" aria-pressed="false">'
        f"<span>{value}</span><b>{count:,}</b></button>"
    )


def _folder(folder: Folder) -> str:
    total, start, bars = folder.tiers.total(), 0.0, []
    for tier in _SHOWN_TIERS:
        if count := folder.tiers[tier]:
            width = 100 * count / total
            bars.append(
                f'<rect class="{tier.label}" x="{start:.2f}%" width="{width:.2f}%" height="100%">'
                f"<title>{count:,} {tier.label}</title></rect>"
            )
            start += width
    indent = "\u2003" * (folder.path.count("/") + bool(folder.path))
    label = markup(folder.path.rpartition("/")[2]) or "Whole vault"
    value = markup(f"{folder.path}/") if folder.path else ""
    return (
        f'<tr><th scope="row">{indent}<button type="button" data-field="folder" value="{value}" title="{value}">'
        f'{label}</button></th><td>{total:,}</td><td><svg class="bar">{"".join(bars)}</svg></td></tr>'
    )


def _warnings(warnings: list[Entry]) -> str:
    rows = "".join(f"<li><b>{markup(each['path'])}</b>: {markup(each['message'])}</li>" for each in warnings)
    summary = f"<summary>{counted(len(warnings), 'warning')} from reading the files</summary>"
    return rows and f'<details class="panel">{summary}<ul>{rows}</ul></details>'
