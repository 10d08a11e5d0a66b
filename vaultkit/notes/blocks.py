"""The block structure of a note, as stretches of its text.

markdown-it-py's rules read lists, quotes, fences, HTML blocks and the rest. They are tried by a line's
first character, and build no content, because the inline scanner wants offsets into the note itself.
Paragraphs, table rows, math and footnotes are read here.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import ParserBlock
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock

from vaultkit.notes.limits import MAX_NESTING

LeafKind = Literal["paragraph", "heading", "table", "html", "math", "fenced", "indented", "rule"]

_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+")
_LONE_ID = re.compile(r"\^[A-Za-z0-9-]++[ \t]*+")
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]++\]:")
# markdown-it's pattern for an HTML tag takes exponential time on these.
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_MAX_LAZY_VISITS = 16


@dataclass
class Container:
    """Stands in for markdown-it's token, which is slow to make. Its rules set `map` to the lines covered."""

    type: str
    parent: "Container | None"
    map: list[int]


class Leaf(NamedTuple):
    """A block that holds no other. Lines count from 0, and `end_line` is the first one after it."""

    kind: LeafKind
    start: int
    end: int
    line: int
    end_line: int
    parent: Container | None
    level: int = 0  # of a heading


class Structure(NamedTuple):
    leaves: list[Leaf]
    line_starts: list[int]
    too_deep: int | None  # the first line that is nested past the limit


class _State(StateBlock):
    def __init__(self, text: str) -> None:
        super().__init__(text, _MARKDOWN, {}, [])
        self.leaves: list[Leaf] = []
        self.container: Container | None = None
        self.discarded = Container("", None, [])
        self.too_deep: int | None = None
        self.lazy_visits: Counter[int] | None = None

    def push(self, ttype: str, tag: str, nesting: int) -> Any:
        if nesting > 0:
            self.level += 1
            self.container = Container(ttype, self.container, [])
            return self.container
        if nesting < 0 and self.container:
            self.level -= 1
            self.container = self.container.parent
        return self.discarded

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        return ""

    def add(self, kind: LeafKind, line: int, end_line: int, level: int = 0) -> None:
        start = self.bMarks[line] + self.tShift[line]
        self.leaves.append(
            Leaf(kind, start, self.eMarks[end_line - 1], line, end_line, self.container, level)
        )
        self.line = end_line


class _Parser(ParserBlock):
    def __init__(self) -> None:
        # The rules for lists and quotes ask the ruler what ends them; the state asks if code is on.
        self.ruler = Ruler()
        self.ruler.push("code", rules_block.code)
        self.ruler.push("end_of_list", _ends_list, {"alt": ["list"]})
        self.ruler.push("end_of_quote", _ends_quote, {"alt": ["blockquote"]})

    def tokenize(self, state: Any, startLine: int, endLine: int) -> None:
        src, begins, shifts, ends, indents = state.src, state.bMarks, state.tShift, state.eMarks, state.sCount
        line = startLine
        in_footnote = False
        while line < endLine:
            start = begins[line] + shifts[line]
            if start >= ends[line]:
                line += 1
                continue
            if indents[line] < state.blkIndent:
                break
            if indents[line] - state.blkIndent < 4:
                in_footnote = src[start] == "[" and _FOOTNOTE.match(src, start) is not None
                _block(state, src[start], line, endLine)
            elif in_footnote and src[start] not in "`~":
                _paragraph(state, line, endLine)
            else:
                rules_block.code(state, line, endLine, False)
                state.add("indented", line, state.line)
            line = state.line
        state.line = line


def _block(state: _State, first: str, line: int, end: int) -> None:
    if _starts_table(state, line, end):
        return _table(state, line, end)
    if first == "#":
        if rules_block.heading(state, line, end, True):
            start = state.bMarks[line] + state.tShift[line]
            marks = state.src[start : start + 6]
            return state.add("heading", line, line + 1, len(marks) - len(marks.lstrip("#")))
    elif first == "<":
        if rules_block.html_block(state, line, end, False):
            return state.add("html", line, state.line)
    elif first in "`~":
        if rules_block.fence(state, line, end, False):
            return state.add("fenced", line, state.line)
    elif first == "$":
        if last := _math_end(state, line, end):
            return state.add("math", line, last + 1)
    elif first in "-*_" and rules_block.hr(state, line, end, True):
        return state.add("rule", line, line + 1)
    elif first in ">-*+0123456789":
        rule = rules_block.blockquote if first == ">" else rules_block.list_block
        if state.level < MAX_NESTING:
            if rule(state, line, end, False):
                return None
        elif state.too_deep is None and rule(state, line, end, True):
            state.too_deep = line
    return _paragraph(state, line, end)


def _interrupts(state: _State, line: int, end: int) -> bool:
    first = state.src[state.bMarks[line] + state.tShift[line]]
    if first in "-*_+0123456789":
        return rules_block.list_block(state, line, end, True) or rules_block.hr(state, line, end, True)
    rule = _INTERRUPTERS.get(first)
    return rule is not None and rule(state, line, end, True)


def _ends_list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Of all that ends a list, only a horizontal rule could pass for its next item."""
    return rules_block.hr(state, line, end, True)


def _ends_quote(state: Any, line: int, end: int, silent: bool) -> bool:
    """A quote looks ahead over every line that might continue it. Unbounded, that is quadratic."""
    if state.lazy_visits is None:
        state.lazy_visits = Counter()
    state.lazy_visits[line] += 1
    return state.lazy_visits[line] > _MAX_LAZY_VISITS or _interrupts(state, line, end)


def _paragraph(state: _State, first: int, end: int) -> None:
    """A paragraph, or a heading if it turns out to be underlined."""
    src, indent = state.src, state.blkIndent
    parent_type, state.parentType = state.parentType, "paragraph"
    counted, dollars = state.bMarks[first], 0
    level = 0
    line = first + 1
    while line < end:
        start, stop = state.bMarks[line] + state.tShift[line], state.eMarks[line]
        if start >= stop:
            break
        if 0 <= state.sCount[line] <= indent + 3:
            char = src[start]
            if char in "=-" and state.sCount[line] >= indent and _UNDERLINE.fullmatch(src, start, stop):
                level = 1 if char == "=" else 2
                line += 1
                break
            if char == "$":  # unless it closes math that the paragraph opened
                counted, dollars = start, dollars + src.count("$$", counted, start)
                if dollars % 2 == 0 and _math_end(state, line, end):
                    break
            if _interrupts(state, line, end) or _starts_table(state, line, end):
                break
            if char == "[" and _FOOTNOTE.match(src, start):
                break
        line += 1
    state.parentType = parent_type
    state.add("heading" if level else "paragraph", first, line, level)


def _starts_table(state: _State, line: int, end: int) -> bool:
    has_pipe = state.src.find("|", state.bMarks[line], state.eMarks[line]) >= 0
    return has_pipe and rules_block.table(state, line, end, True)


def _table(state: _State, first: int, end: int) -> None:
    line = first + 2
    while line < end and not state.isEmpty(line) and 0 <= state.sCount[line] - state.blkIndent < 4:
        start = state.bMarks[line] + state.tShift[line]
        if _interrupts(state, line, end) or _LONE_ID.fullmatch(state.src, start, state.eMarks[line]):
            break
        line += 1
    state.add("table", first, line)


def _math_end(state: _State, line: int, end: int) -> int | None:
    """The later line that closes a `$$` which starts this one."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("$$", start):
        return None
    closer = state.src.find("$$", start + 2, state.eMarks[end - 1])
    if closer < state.eMarks[line]:
        return None
    last = line + state.src.count("\n", start, closer)
    return last if state.sCount[last] >= state.blkIndent else None


_INTERRUPTERS = {
    "#": rules_block.heading,
    "<": rules_block.html_block,
    ">": rules_block.blockquote,
    "`": rules_block.fence,
    "~": rules_block.fence,
}
_MARKDOWN = MarkdownIt("commonmark")
_MARKDOWN.block = _Parser()


def read_blocks(text: str, body_start: int) -> Structure:
    state = _State(text if text.isascii() else _WIDE_SPACE.sub("\ufffd", text))
    if body_start < len(text):
        _MARKDOWN.block.tokenize(state, text.count("\n", 0, body_start), state.lineMax)
    return Structure(state.leaves, state.bMarks[:-1], state.too_deep)
