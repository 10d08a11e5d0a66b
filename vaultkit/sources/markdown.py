"""Putting foreign text into Markdown so that all of it stays visible, and in its own section."""

import re
from collections.abc import Iterable, Sequence

from vaultkit.notes.blocks import read_blocks
from vaultkit.notes.body import read_body

_MARK = re.compile(r"(?<=%)%|(?<=<)!(?=--)")
_CODE_OR_MARK = re.compile(rf"(`[^`\n]*+`)|{_MARK.pattern}")
_CELL_SYNTAX = re.compile(r"[\\|`]|<(?=[A-Za-z/!])|(?<=[\[\]])[\[(]")


def fenced(code: str, language: str = "") -> str:
    """The fence is longer than any that the code holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    code = code.strip("\n")
    return f"{fence}{language}\n{code}\n{fence}"


def contained(text: str) -> str:
    """Text that would swallow the next heading, as an unclosed fence does, is shown as code."""
    if not re.search(r"```|~~~|<[!?A-Za-z]", text):
        return text
    text = uncommented(text)
    leaves = read_blocks(f"{text}\n\n# next\n", 0).leaves
    return text if leaves[-1].kind == "heading" else fenced(text)


def uncommented(text: str, keep_closed: bool = False) -> str:
    """Escapes the `%%` and `<!--` that would hide text from Obsidian and from search. Code stays as it is."""
    if not _MARK.search(text):
        return text
    # Only an unclosed comment reaches past the end.
    spans = read_body(f"{text}\n", 0).comments
    starts = [start for start, end in spans if not keep_closed or end > len(text)]
    if not starts:
        return text
    done = starts[0]
    pieces = [text[:done]]
    for leaf in read_blocks(text, 0).leaves:
        if leaf.kind in ("fenced", "indented") and leaf.start >= done:
            pieces += [_escaped(text[done : leaf.start]), text[leaf.start : leaf.end]]
            done = leaf.end
    careful = "".join([*pieces, _escaped(text[done:])])
    if all(end <= starts[0] for _, end in read_body(careful, 0).comments):
        return careful
    return text[: starts[0]] + _MARK.sub(r"\\\g<0>", text[starts[0] :])


def _escaped(prose: str) -> str:
    return _CODE_OR_MARK.sub(lambda found: found[1] or f"\\{found[0]}", prose)


def table(records: Iterable[Sequence[str]]) -> str:
    """Values stay as they were written. Empty rows and columns go, and titles above the header are kept as text."""
    rows = [cells for record in records if any(cells := [_cell(value) for value in record])]
    header = next((at for at, row in enumerate(rows[:20]) if sum(map(bool, row)) > 1), 0)
    titles, rows = [re.sub("^[#~]", r"\\\g<0>", "".join(row)) for row in rows[:header]], rows[header:]
    columns = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    lines = ["| " + " | ".join(row[at] for at in columns[: len(row)] if at < len(row)) + " |" for row in rows]
    if lines:
        # The header must be as wide as the widest row; Markdown pads the others.
        lines[0] += "  |" * sum(at >= len(rows[0]) for at in columns)
        lines.insert(1, "|" + " --- |" * len(columns))
    return "\n\n".join([*titles, "\n".join(lines)])


def _cell(value: str) -> str:
    return _CELL_SYNTAX.sub(r"\\\g<0>", value.strip()).replace("\n", "<br>")
