"""Files that no other file links to."""

import re
from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Confidence, Finding
from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Survey
from vaultkit.policy.paths import kind_of, name_of

_BRACKETED = re.compile(r"\[\[([^\[\]|#\\\n]{1,500})")


def check(survey: Survey) -> Iterator[Finding]:
    # A canvas is no attachment: it is drawn by hand and opened directly, so having no link says nothing.
    orphans = [
        path
        for path in survey.audited
        if not (path in survey.inbound or kind_of(path) == "canvas" or survey.is_used_by_tools(path))
    ]
    named = _mentions(survey, orphans) if orphans else {}
    for path in orphans:
        is_note = kind_of(path) == "markdown"
        reason = "No other file links to it." if is_note else "No note or canvas links to it or embeds it."
        confidence: Confidence = "low" if survey.unread or path in named else "medium"
        if path in named:
            reason += f" {quoted(named[path])} has its name, though not as a link, and may still need it."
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


def _mentions(survey: Survey, orphans: list[str]) -> dict[str, str]:
    """A note that names each orphan where Obsidian sees no link: `cover: photo.png`, a plugin's code block,
    frontmatter with a slip in it, or an embed that is indented too far."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for path in orphans:
        by_name[name_of(path).lower()].append(path)
    attachments = [name_of(path).lower() for path in orphans if kind_of(path) != "markdown"]
    lengths = {len(name) for name in attachments}
    # One search for the few extensions is far quicker than a search for each name.
    extensions = {re.escape(name.rpartition(".")[2]) for name in attachments if "." in name}
    ending = re.compile(rf"\.(?i:{'|'.join(extensions)})\b") if extensions else None
    named: dict[str, str] = {}
    for source, note in survey.notes.items():
        text = f"\n{note.frontmatter or ''}\n{survey.body(source)}"
        names = [name_of(target.strip()) for target in _BRACKETED.findall(text)]
        for match in ending.finditer(text) if ending else ():
            starts = (match.end() - length for length in lengths)
            names += [text[at : match.end()] for at in starts if at > 0 and not text[at - 1].isalnum()]
        for name in by_name.keys() & {name.lower() for name in names}:
            for path in by_name.pop(name):
                if path == source:
                    by_name[name].append(path)
                else:
                    named[path] = source
    return named
