"""Running the checks, and making a report of what they find."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from vaultkit.audit.finding import CONFIDENCES, SEVERITIES, Finding
from vaultkit.audit.kinds import KINDS
from vaultkit.audit.report import SCHEMA_VERSION, tally, timestamp
from vaultkit.audit.similarity import LENGTH_RATIO, MIN_CHARS, SHINGLE_TOKENS
from vaultkit.audit.survey import Survey
from vaultkit.config.files import CONFIG_KEYS
from vaultkit.config.settings import AuditSettings
from vaultkit.config.values import one_of
from vaultkit.errors import ConfigError, RequestError
from vaultkit.index.snapshot import Snapshot


def audit(
    snapshot: Snapshot,
    *,
    only: Sequence[str] = (),
    skip: Sequence[str] = (),
    stale_days: int | None = None,
    max_bytes: int | None = None,
    max_lines: int | None = None,
    near_threshold: float | None = None,
) -> dict[str, Any]:
    given = {
        "stale_days": stale_days,
        "max_bytes": max_bytes,
        "max_lines": max_lines,
        "near_threshold": near_threshold,
    }
    try:
        checked = {
            name: CONFIG_KEYS["audit"][name](value, name)
            for name, value in given.items()
            if value is not None
        }
        settings = snapshot.settings.audit._replace(**checked)
        kinds = _chosen(only, skip, settings, has_repo=snapshot.settings.repo is not None)
    except ConfigError as error:
        raise RequestError(str(error)) from None
    survey = Survey(snapshot, settings)
    findings = _entries(
        finding
        for module in sorted({KINDS[kind].module for kind in kinds})
        for finding in import_module(f"vaultkit.audit.checks.{module}").check(survey)
        if finding.kind in kinds and not survey.is_ignored(finding.paths[0])
    )
    files = {
        path: {"sha256": survey.sha256(path), "tier": survey.tier(path).label}
        for path in sorted({path for finding in findings for path in finding["paths"]})
    }
    warnings = survey.warnings()
    return {
        "schemaVersion": SCHEMA_VERSION,
        "generatedAt": timestamp(survey.now),
        "vaultRoot": str(snapshot.settings.root),
        # Review cannot learn these from the vault, and must not open what the audit was told to leave shut.
        "protectedPrefixes": sorted(snapshot.setup.extra_prefixes),
        "unread": survey.unread,
        "heuristics": _heuristics(settings, kinds),
        "summary": {
            "notes": len(snapshot.numbers),
            "assets": len(survey.assets),
            "canvases": len(survey.canvases),
            "warnings": len(warnings),
            **tally(findings),
        },
        "findings": findings,
        "warnings": warnings,
        "files": files,
    }


def _chosen(only: Sequence[str], skip: Sequence[str], settings: AuditSettings, has_repo: bool) -> set[str]:
    """Asking for a kind by name overrides the `skip` setting."""

    def named(kinds: Sequence[str], argument: str) -> set[str]:
        return {one_of(KINDS)(kind, argument) for kind in ([kinds] if isinstance(kinds, str) else kinds)}

    kinds = (named(only, "only") or set(KINDS).difference(settings.skip)) - named(skip, "skip")
    if not kinds:
        raise ConfigError("Every kind of finding is skipped, so nothing would be checked; skip fewer.")
    # A hook that forgot the flag would otherwise pass for ever.
    if only and "stale-citation" in kinds and not has_repo:
        raise ConfigError("stale-citation needs the code; name its repository with --repo or VAULTKIT_REPO.")
    return kinds


def _entries(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """Worst first."""
    seen: Counter[str] = Counter()
    entries = []
    for finding in findings:
        key = "\0".join((finding.kind, *(finding.identity or finding.paths)))
        seen[key] += 1
        digest = hashlib.sha256(f"{key}\0{seen[key]}".encode(errors="replace")).hexdigest()
        entries.append(
            {
                "id": f"{finding.kind}-{digest[:16]}",
                "kind": finding.kind,
                "confidence": finding.confidence,
                "severity": finding.severity,
                "paths": list(finding.paths),
                "reason": finding.reason,
                "details": finding.details,
            }
        )
    return sorted(entries, key=_rank)


def _rank(entry: dict[str, Any]) -> tuple[Any, ...]:
    severity, confidence = SEVERITIES.index(entry["severity"]), CONFIDENCES.index(entry["confidence"])
    return severity, entry["kind"], confidence, entry["paths"], entry["details"].get("line", 0), entry["id"]


def _heuristics(settings: AuditSettings, kinds: set[str]) -> dict[str, Any]:
    return {
        "kinds": sorted(kinds),
        "ignore": list(settings.ignore),
        "staleDays": settings.stale_days,
        "maxBytes": settings.max_bytes,
        "maxLines": settings.max_lines,
        "nearThreshold": settings.near_threshold,
        "nearMinChars": MIN_CHARS,
        "nearLengthRatio": LENGTH_RATIO,
        "nearShingleTokens": SHINGLE_TOKENS,
        "reviewDays": dict(settings.review_days),
        "pageSchemas": dict(settings.page_schemas),
    }
