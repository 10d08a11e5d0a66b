"""Finding a heading or a block by the fragment of a link."""

import re
from collections.abc import Sequence

from vaultkit.notes.linktext import normalise
from vaultkit.notes.model import Block, Heading, Note

_PUNCTUATION = re.compile(r"""[!"#$%&()*+,./:;<=>?@\[\\\]^`{|}~]""")
_COMMENT = re.compile(r"%%.*?(?:%%|$)|<!--.*?(?:-->|$)")


def heading_key(text: str) -> str:
    """Equal for two texts that Obsidian takes for the same heading."""
    return _fold(_PUNCTUATION.sub(" ", text))


def _fold(text: str) -> str:
    return " ".join(normalise(text).casefold().split())


def heading_path(fragment: str) -> list[str]:
    """The keys of the parts of `A#B`."""
    return [heading_key(part) for part in fragment.split("#") if part.strip()]


def find_heading(headings: Sequence[Heading], fragment: str) -> int | None:
    """The index of the heading that a link means. In `A#B`, each part comes later and deeper."""
    keys = heading_path(fragment)
    if not keys:
        return None
    found = level = 0
    for index, heading in enumerate(headings):
        if heading.level > level and heading_key(heading.text) == keys[found]:
            found, level = found + 1, heading.level
            if found == len(keys):
                return index
    return None


def find_block(blocks: Sequence[Block], id: str) -> Block | None:
    """The first block with this id, in any case, given with or without its `^`."""
    wanted = id.removeprefix("^").lower()
    return next((block for block in blocks if block.id.lower() == wanted), None)


def section_lines(note: Note, fragment: str) -> tuple[int, int] | None:
    """The first and last line of `^block`, or of a heading's section with its subsections."""
    fragment = fragment.strip()
    name = fragment.removeprefix("#")
    if name.startswith("^") and (block := find_block(note.blocks, name)):
        return block.first_line, block.last_line
    index = _find_shown_heading(note.headings, fragment, exactly=name.startswith("^"))
    if index is None:
        return None
    heading = note.headings[index]
    ends = (later.line - 1 for later in note.headings[index + 1 :] if later.level <= heading.level)
    return heading.line, next(ends, note.line_count)


def _find_shown_heading(headings: Sequence[Heading], fragment: str, exactly: bool) -> int | None:
    """A reader copies a heading as it was shown: `C++` beside `C`, with a `#` in it, or without its comment."""
    shown = [heading._replace(text=_COMMENT.sub(" ", heading.text)) for heading in headings]
    wanted = _fold(fragment)
    for index, heading in enumerate(shown):
        if wanted and _fold(heading.text) == wanted:
            return index
    if exactly:
        return None
    found = find_heading(headings, fragment)
    return find_heading(shown, fragment) if found is None else found
