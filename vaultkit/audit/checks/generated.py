"""Files that say that a program made them. Only explicit markers count, never the style of the text."""

import re
from collections.abc import Iterator

from vaultkit.audit.finding import Confidence, Finding
from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Survey
from vaultkit.notes.model import Card
from vaultkit.notes.values import leaves, property_name, text_of

_OPENING_CHARS = 500
_WORD = re.compile(r"(?:auto[-_ ]?)?generated")
_PROPERTY = re.compile(rf"{_WORD.pattern}(?:_by|_at|_on|_from)?")
_FOLDER = re.compile(rf"(?:^|/)(_?{_WORD.pattern}|outputs?)/", re.I)
_NAME = re.compile(rf"^{_WORD.pattern}(?=[-_.])|(?<=[-_.(]){_WORD.pattern}(?=\)?\.\w+$)", re.I)
_AUTOMATICALLY = r"(?:auto(?:matically)?[- ]?generated|generated automatically)"
_NOTICE = re.compile(
    r"^(?:[> ]*+\[![\w-]+\])?[^\w\n]*+(?:(?:do not edit|note|warning)\b[^\w\n]*+)?("
    rf"this (?:file|note|page|document|report) (?:is|was|has been) (?:{_AUTOMATICALLY}|generated)\b"
    rf"|{_AUTOMATICALLY}(?= by\b| from\b| on\b| file\b| note\b|[^\w\n]*$|[.:,;] | [-–—] )"
    r"|generated (?:by|from)\b|(?<=@)generated\b|(?:code )?generated\b.{0,80}do not edit"
    r")",
    re.I | re.M,
)


def check(survey: Survey) -> Iterator[Finding]:
    for path in survey.audited:
        markers = dict(_markers(survey, path))
        if markers:
            # A folder of this name may just as well hold what the owner wrote.
            confidence: Confidence = "low" if markers.keys() == {"path"} else "medium"
            where, marker = next(iter(markers.items()))
            reason = (
                f"Its {where} marks it as generated ({quoted(marker)}). It can go if it can be made again."
            )
            yield Finding(
                "generated-output-candidate", "info", confidence, (path,), reason, {"markers": markers}
            )


def _markers(survey: Survey, path: str) -> Iterator[tuple[str, str]]:
    if note := survey.notes.get(path):
        if marker := _in_properties(note.card):
            yield "frontmatter", marker
        opening = survey.body(path)[:_OPENING_CHARS]
        if "generated" in opening.lower() and (match := _NOTICE.search(opening)):
            yield "text", match[1]
    if "generated" in (lower := path.lower()) or "output" in lower:
        if match := _NAME.search(path.rpartition("/")[2]):
            yield "name", match[0]
        if match := _FOLDER.search(path):
            yield "path", f"{match[1]}/"


def _in_properties(card: Card) -> str | None:
    for key, value in card.properties.items():
        name = property_name(key)
        is_flag = _PROPERTY.fullmatch(name)
        for leaf in leaves(value) if is_flag or name in ("type", "status", "tags") else ():
            text = text_of(leaf).strip().lower()
            if text not in ("", "false", "no", "0") if is_flag else _WORD.fullmatch(text):
                return f"{key}: {text_of(leaf)}"
    return None
