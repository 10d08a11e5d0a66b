"""The cleanup manifest: what to do about each finding of a report, and how to undo it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from vaultkit.audit.kinds import KINDS
from vaultkit.audit.places import quoted
from vaultkit.audit.recovery import Recovery
from vaultkit.audit.report import SCHEMA_VERSION, check_report, timestamp, vault_of
from vaultkit.audit.survey import Survey
from vaultkit.config.folding import fold, is_under
from vaultkit.config.values import inner_path
from vaultkit.errors import ConfigError, RequestError
from vaultkit.index.snapshot import Snapshot

_PRESERVED = ("protected_raw_evidence", "preserve")
_HISTORICAL = ("historical_material", "preserve-or-review-in-place")
_ORPHANS = ("orphan-note", "orphan-asset")


def review(
    snapshot: Snapshot, report: Mapping[str, Any], historical_prefixes: Sequence[str] = ()
) -> dict[str, Any]:
    check_report(report)
    root = snapshot.settings.root
    if not vault_of(report).samefile(root):
        raise RequestError(f"The report is about {report['vaultRoot']}, not {root}; audit this vault first.")
    given = [historical_prefixes] if isinstance(historical_prefixes, str) else historical_prefixes
    try:
        historical = sorted({inner_path(prefix, "historical prefix") for prefix in given})
    except ConfigError as error:
        raise RequestError(str(error)) from None
    survey = Survey(snapshot)
    reviewer = _Reviewer(survey, report, {fold(prefix) for prefix in historical})
    items = [reviewer.item(finding) for finding in report["findings"]]
    protected = {fold(rule.text): rule.text for rule in snapshot.settings.protected}
    return {
        "schemaVersion": SCHEMA_VERSION,
        "generatedAt": timestamp(survey.now),
        "vaultRoot": str(root),
        "sourceReportGeneratedAt": report["generatedAt"],
        "protectedPrefixes": sorted(protected.values()),
        "historicalPrefixes": historical,
        "items": sorted(items, key=lambda item: (item["category"], item["paths"], item["findingId"])),
    }


class _Reviewer:
    """A path in a report is only ever looked up in the gate's listing, so it cannot lead anywhere else."""

    def __init__(self, survey: Survey, report: Mapping[str, Any], historical: Collection[str]) -> None:
        self._survey = survey
        self._recorded = report.get("files", {})
        self._unread = report.get("unread", survey.unread)
        self._historical = historical
        self._recovery = Recovery(survey)

    def item(self, finding: Mapping[str, Any]) -> dict[str, Any]:
        kind, details = KINDS[finding["kind"]], finding.get("details", {})
        paths = [normalize("NFC", path) for path in finding["paths"]]
        files = [self._file(path) for path in paths]
        changed = any(file["state"] in ("changed", "missing") for file in files)
        tiers = {tier for path in paths for tier in self._tiers(path)}
        category, action, risk = kind.category, kind.action, kind.risk
        if not tiers.isdisjoint(("protected", "source")):
            (category, action), risk = _PRESERVED, None
        elif "tier2" in tiers or any(is_under(fold(path), self._historical) for path in paths):
            (category, action), risk = _HISTORICAL, None
        confidence, reason = finding["confidence"], finding["reason"]
        if risk == "remove" and self._unread:
            confidence = "low"
            if not details.get("unread"):
                reason += f" {self._unread.capitalize()} went unread, and one of them may use a file here."
        if changed:
            confidence = "low"
            reason += " A file has changed or gone since the audit; audit again before you act."
        # The orphan itself is unchanged when another file starts to use it.
        if finding["kind"] in _ORPHANS and risk and (sources := self._survey.inbound.get(paths[0])):
            confidence, changed = "low", True
            reason += f" But {quoted(min(sources))} links to it now, so keep it."
        target, line = details.get("target"), details.get("line")
        return {
            "findingId": finding["id"],
            "kind": finding["kind"],
            "category": category,
            "actionConfidence": "high" if category == _PRESERVED[0] else confidence,
            "paths": paths,
            "target": target if isinstance(target, str) else None,
            "line": line if type(line) is int and line > 0 else None,
            "keep": details["keep"] if risk and details.get("keep") in paths else None,
            "proposedAction": action,
            "reason": reason,
            "recoveryPath": self._recovery.advice(paths) if risk else None,
            "changedSinceAudit": changed,
            "files": files,
        }

    def _tiers(self, path: str) -> set[str]:
        """Now and at the audit, which may have had another policy. The more careful one decides."""
        now = "protected" if self._survey.is_protected(path) else self._survey.tier(path).label
        return {now, str(self._recorded.get(path, {}).get("tier"))}

    def _file(self, path: str) -> dict[str, Any]:
        then = self._recorded.get(path, {}).get("sha256")
        if self._survey.is_protected(path):
            state = "unchecked"
        elif path not in self._survey.files:
            state = "missing"
        elif then is None:
            state = "unchecked"
        else:
            state = "unchanged" if self._survey.sha256(path) == then else "changed"
        return {"path": path, "sha256": then, "state": state}
