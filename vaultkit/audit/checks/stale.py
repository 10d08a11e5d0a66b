"""Notes that are due for review, and lists of work that nobody has touched."""

from collections.abc import Iterator

from vaultkit.audit.finding import Finding, Severity
from vaultkit.audit.survey import Survey
from vaultkit.errors import counted
from vaultkit.notes.lifecycle import overdue
from vaultkit.policy.tiers import Tier

_WORK_LISTS = ("state.md", "tasks.md", "task.md", "todo.md")


def check(survey: Survey) -> Iterator[Finding]:
    retired = survey.replacements
    today, now = survey.now.date(), survey.now.timestamp()
    for path, note in survey.notes.items():
        if path not in retired and (why := overdue(note.card, survey.settings.review_days, today)):
            # Only a tier1 note reaches an agent unasked.
            severity: Severity = "warning" if survey.tier(path) is Tier.TIER1 else "info"
            reason = f"It {why}. Check it, then update the date."
            yield Finding("stale-note", severity, "high", (path,), reason, {})
        if path.rpartition("/")[2].lower() in _WORK_LISTS:
            days = int((now - survey.files[path].mtime_ns / 1e9) // 86_400)
            if days >= survey.settings.stale_days:
                reason = f"It has not changed for {counted(days, 'day')}. Refresh it or archive it."
                yield Finding(
                    "stale-state-task-candidate", "info", "medium", (path,), reason, {"ageDays": days}
                )
