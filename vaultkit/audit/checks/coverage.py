"""Source material that no curated or historical note draws on."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import quoted
from vaultkit.audit.survey import Link, Survey
from vaultkit.errors import counted
from vaultkit.notes.model import Heading, Note
from vaultkit.notes.sections import find_block, find_heading, heading_path
from vaultkit.policy.tiers import Tier

_MOST_NAMED = 3


def check(survey: Survey) -> Iterator[Finding]:
    # An old version of an imported document needs no citing; its successor does.
    retired = survey.replacements
    sources = [path for path in survey.notes if survey.tier(path) is Tier.SOURCE and path not in retired]
    citing: defaultdict[str | None, list[Link]] = defaultdict(list)
    for link in survey.links if sources else ():
        if link.shown and link.source in survey.notes and survey.tier(link.source) <= Tier.TIER2:
            citing[link.path].append(link)
    for path in sources:
        note, links = survey.notes[path], citing[path]
        sections = _uncited(note, links) if links else []
        details = {
            "citedBy": sorted({link.source for link in links}),
            "uncitedSections": [{"heading": each.text, "line": each.line} for each in sections],
        }
        if not links:
            reason = "No tier1 or tier2 note links to this source."
            if survey.unread:
                reason += f" {survey.unread.capitalize()} went unread."
            group = {"group": path.rpartition("/")[0] + "/"}
            yield Finding("uncited-source", "info", "high", (path,), reason, details | group)
        elif sections:
            named = ", ".join(quoted(each.text) for each in sections[:_MOST_NAMED])
            more = ", …" if len(sections) > _MOST_NAMED else "."
            reason = f"It is cited in part. Nobody cites {counted(len(sections), 'section')}: {named}{more}"
            yield Finding("uncited-source", "info", "medium", (path,), reason, details, (path, "sections"))


def _uncited(note: Note, links: list[Link]) -> list[Heading]:
    """The outermost sections that no link touches. A link to the whole note cites all of it."""
    spans = []
    ends = _section_ends(note)
    for fragment in {link.reference.fragment or "" for link in links}:
        if not heading_path(fragment):
            return []
        if fragment.startswith("^"):
            if block := find_block(note.blocks, fragment):
                spans.append((block.line, block.line))
        elif (index := find_heading(note.headings, fragment)) is not None:
            spans.append((note.headings[index].line, ends[index]))
    uncited, listed_to = [], 0
    for heading, end in zip(note.headings, ends, strict=True):
        if heading.line > listed_to and not any(
            first <= end and heading.line <= last for first, last in spans
        ):
            uncited.append(heading)
            listed_to = end
    return uncited


def _section_ends(note: Note) -> list[int]:
    ends = [note.line_count] * len(note.headings)
    unclosed: list[int] = []
    for index, heading in enumerate(note.headings):
        while unclosed and note.headings[unclosed[-1]].level >= heading.level:
            ends[unclosed.pop()] = heading.line - 1
        unclosed.append(index)
    return ends
