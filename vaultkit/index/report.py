"""Telling the owner, never a client, what indexing could not read."""

import logging
from collections.abc import Collection, Sequence

from vaultkit.index.snapshot import Snapshot

log = logging.getLogger("vaultkit")

_MOST_WARNINGS = 10


def newly_skipped(before: Snapshot | None, now: Snapshot) -> None:
    _log(log, sorted(set(now.skip_warnings()).difference(before.skip_warnings() if before else ())))


def malformed(snapshot: Snapshot, parsed: Collection[str]) -> None:
    if parsed:
        _log(log.getChild("notes"), list(snapshot.note_warnings(set(parsed))))


def _log(log: logging.Logger, warnings: Sequence[tuple[str, str]]) -> None:
    previous = None
    for path, message in warnings[:_MOST_WARNINGS]:
        log.warning("%s: %s", path, "As above." if message == previous else message)
        previous = message
    if len(warnings) > _MOST_WARNINGS:
        log.warning(
            "%d more notes have warnings; `vaultkit inventory` lists them all.",
            len(warnings) - _MOST_WARNINGS,
        )
