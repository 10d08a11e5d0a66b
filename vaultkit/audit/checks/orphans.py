"""Files that no other file links to."""

from collections.abc import Iterator

from vaultkit.audit.finding import Confidence, Finding
from vaultkit.audit.survey import Survey
from vaultkit.config.folding import fold
from vaultkit.config.settings import CONFIG_NAME
from vaultkit.notes.values import leaves
from vaultkit.policy.paths import kind_of

_USED_BY_TOOLS = (CONFIG_NAME, "publish.css", "publish.js")


def check(survey: Survey) -> Iterator[Finding]:
    schemas = {fold(path) for path in survey.settings.page_schemas.values()}
    named = _named_in_properties(survey)
    for path in survey.audited:
        if path in survey.inbound or fold(path) in schemas or path.rpartition("/")[2] in _USED_BY_TOOLS:
            continue
        is_note = kind_of(path) == "markdown"
        reason = "No other file links to it." if is_note else "No note or canvas links to it or embeds it."
        confidence: Confidence = "low" if survey.unread or path in named else "medium"
        if path in named:
            reason += " A property gives its name, which a plugin may follow."
        if survey.unread:
            reason += f" {survey.unread.capitalize()} went unread, and one of them may use it."
        details = {
            "unread": survey.unread,
            "namedBy": named.get(path),
            "group": path.rpartition("/")[0] + "/",
        }
        yield Finding(
            "orphan-note" if is_note else "orphan-asset", "info", confidence, (path,), reason, details
        )


def _named_in_properties(survey: Survey) -> dict[str, str]:
    """`cover: photo.png` is no link to Obsidian, but themes and plugins show the file."""
    named: dict[str, str] = {}
    for source, note in survey.notes.items():
        for value in leaves(note.card.properties):
            path = survey.resolve(value, source) if isinstance(value, str) and "." in value[-8:] else None
            if path and path != source:
                named.setdefault(path, source)
    return named
