"""Links to a file, heading or block that is not there."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from vaultkit.audit import suggest
from vaultkit.audit.finding import Confidence, Finding, Severity
from vaultkit.audit.places import place, quoted
from vaultkit.audit.survey import Link, Survey
from vaultkit.notes.sections import heading_path

_PLACEHOLDER = re.compile(r"\{\{|<%|\$\{")


def check(survey: Survey) -> Iterator[Finding]:
    found: defaultdict[tuple[str, str], list[Link]] = defaultdict(list)
    for link in survey.links:
        if link.status == "broken" and link.shown and not survey.is_ignored(link.source):
            found[link.source, _missing(link)].append(link)
    sizes = Counter(missing for _, missing in found)
    suggester = suggest.Suggester(survey)
    for (source, missing), links in found.items():
        details = place(links)
        path, target, fragment = links[0].path, details["target"], details["fragment"]
        if path is None:
            what, reason = "file", f"No file matches {quoted(target)}."
            suggestions = suggester.files(target, source)
        else:
            what = "block" if fragment.lstrip("# ").startswith("^") else "heading"
            reason = f"{quoted(path)} has no {what} {quoted(fragment)}."
            suggestions = suggest.fragments(path, survey.notes[path], fragment)
        if suggestions:
            reason += f" Did you mean {quoted(suggestions[0].fragment or suggestions[0].path)}?"
        # Obsidian counts these as links too, but no reader meets them.
        templated = bool(_PLACEHOLDER.search(links[0].written))
        commented = all(link.reference.commented for link in links)
        if templated or commented:
            reason += (
                " The link holds a template's placeholder." if templated else " The link is in a comment."
            )
        unsure = path is None and survey.snapshot.listing.warnings
        confidence: Confidence = "low" if templated else "medium" if unsure else "high"
        details |= {
            "missing": what,
            "resolvedPath": path,
            "suggestions": [suggestion._asdict() for suggestion in suggestions],
            "group": missing,
            "groupSize": sizes[missing],
        }
        severity: Severity = "info" if templated or commented else "error"
        yield Finding("broken-reference", severity, confidence, (source,), reason, details, (source, missing))


def _missing(link: Link) -> str:
    """The same for all links that one new file, heading or block would mend."""
    if link.path is not None:
        fragment = (link.reference.fragment or "").strip("# ")
        key = fragment.lower() if fragment.startswith("^") else "#".join(heading_path(fragment))
        return f"{link.path}#{key}"
    target = link.reference.target
    if target.startswith(("./", "../")):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link.source), target))
    return target.casefold().removesuffix(".md").lstrip("/")
