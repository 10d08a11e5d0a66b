"""What a check yields."""

from typing import Any, Literal, NamedTuple

Confidence = Literal["high", "medium", "low"]
Severity = Literal["error", "warning", "info"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")  # worst first
CONFIDENCES: tuple[Confidence, ...] = ("high", "medium", "low")


class Finding(NamedTuple):
    kind: str
    severity: Severity
    confidence: Confidence
    paths: tuple[str, ...]  # the file to open comes first
    reason: str  # what is wrong and what to do, without the first path
    details: dict[str, Any]  # JSON data; `line` is a line of the first path
    # With the kind, this makes the id. It defaults to the paths, and must hold nothing that an unrelated
    # edit changes, such as a line number. Findings with the same identity are numbered in their order.
    identity: tuple[str, ...] = ()
