"""Reports as data: counting, comparing, and checking one that comes from a file."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from vaultkit.audit.finding import CONFIDENCES, SEVERITIES
from vaultkit.audit.kinds import KINDS
from vaultkit.config.load import load_settings
from vaultkit.config.settings import CONFIG_NAME, Options
from vaultkit.errors import RequestError
from vaultkit.policy.gate import Gate
from vaultkit.policy.paths import MAX_PATH_CHARS

SCHEMA_VERSION = 1

_CURE = "write a new one with `vaultkit audit --output FILE.json`."
_UNUSABLE = re.compile("[\0\ud800-\udfff]")


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def tally(findings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    severities = Counter(finding["severity"] for finding in findings)
    return {
        "findings": len(findings),
        "byKind": dict(sorted(Counter(finding["kind"] for finding in findings).items())),
        "bySeverity": {severity: severities[severity] for severity in SEVERITIES},
    }


def reaches(report: Mapping[str, Any], severity: str) -> int:
    """How many findings are this bad or worse."""
    counts = report["summary"]["bySeverity"]
    return sum(counts[each] for each in SEVERITIES[: SEVERITIES.index(severity) + 1])


def since(report: Mapping[str, Any], baseline: Mapping[str, Any]) -> dict[str, Any]:
    """The report with only the findings that the baseline lacks, or has at a lower severity."""
    known = {finding["id"]: SEVERITIES.index(finding["severity"]) for finding in baseline["findings"]}
    new = [
        finding
        for finding in report["findings"]
        if SEVERITIES.index(finding["severity"]) < known.get(finding["id"], len(SEVERITIES))
    ]
    paths = {path for finding in new for path in finding["paths"]}
    return {
        **report,
        "summary": {**report["summary"], **tally(new), "inBaseline": len(report["findings"]) - len(new)},
        "findings": new,
        "files": {path: facts for path, facts in report["files"].items() if path in paths},
    }


def refuse_protected(file: Path, options: Options) -> None:
    """A report is read before its vault is known, so each vault that may hold the file is asked."""
    above = [str(folder) for folder in file.resolve().parents if os.path.lexists(folder / CONFIG_NAME)]
    for vault in [*above, *([options.vault] if options.vault else ())]:
        settings = load_settings(options._replace(vault=vault))
        gate = Gate.of(settings)
        if gate.is_protected(gate.relative(file) or ""):
            raise RequestError(f"{file} is protected, so it is not opened; keep reports outside the vault.")


def load_report(file: Path) -> dict[str, Any]:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise RequestError(f"The report {file} cannot be read ({error.strerror}); check its path.") from None
    try:
        report: dict[str, Any] = json.loads(data)
    except (ValueError, RecursionError):
        fault = (
            "is truncated or damaged" if data.lstrip()[:1] in (b"{", b"") else "is not a JSON audit report"
        )
        raise RequestError(f"{file} {fault}; {_CURE}") from None
    check_report(report, str(file))
    return report


def check_report(report: object, name: str = "The report") -> None:
    """Checks all that vaultkit relies on. A schema validator would take seconds on a large report."""
    if not isinstance(report, Mapping) or "schemaVersion" not in report:
        raise RequestError(f"{name} is not an audit report; {_CURE}")
    if (version := report["schemaVersion"]) != SCHEMA_VERSION or isinstance(version, bool):
        raise RequestError(
            f"{name} has schema version {ascii(version)[:20]}, and this vaultkit reads {SCHEMA_VERSION}; {_CURE}"
        )
    if fault := _fault(report):
        raise RequestError(f"{name} is not an audit report ({fault}); {_CURE}")


def _fault(report: Mapping[str, Any]) -> str | None:
    findings, files = report.get("findings"), report.get("files", {})
    if not isinstance(findings, list):
        return 'it has no list of "findings"'
    root, prefixes = report.get("vaultRoot"), report.get("protectedPrefixes", [])
    sound = {
        "vaultRoot": _is_text(root) and bool(root),
        "generatedAt": _is_text(report.get("generatedAt")),
        "protectedPrefixes": isinstance(prefixes, list) and all(map(_is_path, prefixes)),
        "unread": report.get("unread") is None or _is_text(report["unread"]),
        "files": isinstance(files, Mapping) and all(map(_is_file, files.values())),
    }
    if field := next((field for field, good in sound.items() if not good), None):
        return f'"{field}" is missing or wrong'
    for number, finding in enumerate(findings, 1):
        if field := _wrong_field(finding if isinstance(finding, Mapping) else {}):
            return f'"{field}" is missing or wrong in finding {number}'
    return None


def _wrong_field(finding: Mapping[str, Any]) -> str | None:
    paths = finding.get("paths")
    sound = {
        "id": _is_text(finding.get("id")),
        "kind": _is_text(finding.get("kind")) and finding["kind"] in KINDS,
        "severity": finding.get("severity") in SEVERITIES,
        "confidence": finding.get("confidence") in CONFIDENCES,
        "paths": isinstance(paths, list) and bool(paths) and all(map(_is_path, paths)),
        "reason": isinstance(finding.get("reason"), str),
        "details": isinstance(finding.get("details", {}), Mapping),
    }
    return next((field for field, good in sound.items() if not good), None)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_path(value: object) -> bool:
    return (
        isinstance(value, str)
        and len(value) <= MAX_PATH_CHARS
        and not _UNUSABLE.search(value)
        and {"", ".", ".."}.isdisjoint(value.split("/"))
    )


def _is_file(facts: object) -> bool:
    return isinstance(facts, Mapping) and (
        facts.get("sha256") is None or bool(re.fullmatch("[0-9a-f]{64}", str(facts["sha256"])))
    )


def vault_of(report: Mapping[str, Any]) -> Path:
    """The folder that a checked report names, if it can be a vault of this machine."""
    root = Path(report["vaultRoot"])
    if not root.is_absolute() or not os.path.isdir(root):
        raise RequestError(f"The report's vault, {root}, is not a folder on this machine; {_CURE}")
    root = root.resolve()
    # Opening a vault reads all its notes, so a report may not point at everything that the user has.
    if Path.home().resolve().is_relative_to(root) and not any(
        os.path.exists(root / mark) for mark in ("vaultkit.toml", ".obsidian", ".vaultkit")
    ):
        raise RequestError(f"The report names {root}, which is not a vault; {_CURE}")
    return root
