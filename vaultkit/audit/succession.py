"""Which notes are superseded or deprecated, and by which."""

from vaultkit.audit.survey import Survey
from vaultkit.notes import lifecycle


def replacements(survey: Survey) -> dict[str, set[str]]:
    """For each note that is no longer in force, the visible notes that replace it; there may be none."""
    snapshot = survey.snapshot
    found: dict[str, set[str]] = {}
    for number in snapshot.with_key("has", "succession"):
        path, card = snapshot.paths[number], snapshot.card(number)
        if (targets := lifecycle.successors(card)) or lifecycle.is_retired(card):
            newer = (survey.resolve(target, path) for target in targets)
            found.setdefault(path, set()).update(new for new in newer if new and new != path)
        for target in lifecycle.predecessors(card):
            if (old := survey.resolve(target, path)) and old != path:
                found.setdefault(old, set()).add(path)
    return found
