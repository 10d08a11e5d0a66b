"""get_note_section."""

from difflib import SequenceMatcher

from vaultkit.errors import NotFoundError, RequestError
from vaultkit.index.keeper import View
from vaultkit.notes.sections import section_lines
from vaultkit.retrieval import arguments, notices
from vaultkit.retrieval.answers import SectionAnswer
from vaultkit.retrieval.budget import largest_that_fits
from vaultkit.retrieval.locate import Opened, open_note
from vaultkit.retrieval.summaries import label, summary

_NEAREST = 5


def section(view: View, path: object, heading: object, max_chars: object, offset: object) -> SectionAnswer:
    budgets = view.snapshot.settings.budgets
    wanted = None if heading is None else arguments.text(heading, "heading")
    opened = open_note(view, path)
    wanted = wanted or opened.fragment
    if wanted:
        most = arguments.integer(
            max_chars, "maxChars", 1, budgets.max_section_chars, budgets.max_section_chars
        )
        name, text = _section(opened, wanted)
    elif max_chars is None:
        raise RequestError(
            f"Give a heading, or maxChars (from 1 to {budgets.max_full_note_chars}) to read the note from its start."
        )
    else:
        most = arguments.integer(max_chars, "maxChars", 1, budgets.max_full_note_chars)
        name, text = None, opened.content.text[opened.note.body_start :]
    start = arguments.integer(offset, "offset", 0, len(text), 0)

    def answer(length: int) -> SectionAnswer:
        content = text[start : start + length]
        more = start + length < len(text)
        return {
            **summary(opened.path, opened.note.card, opened.tier),
            "heading": name,
            "content": content,
            "charsReturned": len(content),
            "bytesReturned": len(content.encode()),
            "nextOffset": start + length if more else None,
            "warnings": notices.standing(view),
            "truncated": more,
        }

    return largest_that_fits(answer, min(most, len(text) - start), budgets.max_payload_bytes)


def _section(opened: Opened, wanted: str) -> tuple[str, str]:
    """The heading as the note has it, and its text."""
    note = opened.note
    lines = section_lines(note, wanted)
    if lines is None:
        raise NotFoundError(_missing(opened, wanted))
    text = "\n".join(opened.content.text.split("\n")[lines[0] - 1 : lines[1]]).rstrip()
    own = (each.text for each in note.headings if each.line == lines[0] and not _is_block(wanted))
    return label(next(own, wanted.strip())), text


def _is_block(wanted: str) -> bool:
    return wanted.strip().removeprefix("#").startswith("^")


def _missing(opened: Opened, wanted: str) -> str:
    is_block = _is_block(wanted)
    kind = "block" if is_block else "heading"
    names = (
        [f"^{each.id}" for each in opened.note.blocks]
        if is_block
        else [each.text for each in opened.note.headings]
    )
    asked = wanted.rpartition("#")[2].casefold()[:100]
    names = list(dict.fromkeys(name[:100] for name in names[:2_000]))
    names.sort(key=lambda name: -SequenceMatcher(None, asked, name.casefold()).ratio())
    listed = ", ".join(f'"{name}"' for name in names[:_NEAREST])
    cure = (
        f"the nearest are {listed}" if names else f"it has no {kind}s, so leave heading out and give maxChars"
    )
    return f'{opened.path} has no {kind} "{wanted[:100]}"; {cure}.'
