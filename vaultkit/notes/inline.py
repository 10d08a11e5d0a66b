"""Links, tags, comments and citations, found in one pass from left to right.

No step searches the same text twice: a pattern stops where the next attempt at it would start.
"""

import html
import re
from bisect import bisect_left, bisect_right

from vaultkit.notes.comments import Comments
from vaultkit.notes.limits import MAX_NAME_CHARS
from vaultkit.notes.linktext import DEFINITION, DESTINATION, WIKILINK, markdown_link, wikilink
from vaultkit.notes.model import Citation, Reference, ReferenceKind
from vaultkit.notes.tags import tag_at

_SPECIAL = re.compile(r"\[|\]|%%|<|#(?![ #])|`|\$|\\[!-/:-@\[-`{-~]")
_MARK = re.compile("%%|<!--")
_MARK_OR_TAG = re.compile("%%|<!--|<(?=[A-Za-z])")
_BACKTICKS = re.compile("`+")
_MATH = re.compile(r"\$\$(?:[^$\\]++|\\.|\$(?!\$))*+\$\$|\$(?!\s)(?:[^$\\`]++|\\.)++(?<!\s)\$(?![0-9])", re.S)
_AUTOLINK = re.compile(r"<[A-Za-z][A-Za-z0-9+.-]++:[^\s<>]*+>")
_ATTRIBUTE = r"""\s++([A-Za-z_:][\w:.-]*+)(?:\s*+=\s*+("[^"<]*+"|'[^'<]*+'|[^\s"'=<>`]++))?"""
_ATTRIBUTES = re.compile(rf"(?<!\s){_ATTRIBUTE}")
_HTML_TAG = re.compile(rf"</?[A-Za-z][A-Za-z0-9-]*+(?:{re.sub(r'[(](?![?])', '(?:', _ATTRIBUTE)})*+\s*+/?>")
_CITATION = re.compile(r"code:([^\n]+)#L([0-9]{1,9})(?:-L([0-9]{1,9}))?@([0-9a-f]{12})")


class Scanner:
    """Is given a note's stretches in order, and gathers what they hold."""

    def __init__(self, text: str, line_starts: list[int]) -> None:
        self.text = text
        self.line_starts = line_starts
        self.comments = Comments(text)
        self.references: list[Reference] = []
        self.citations: list[Citation] = []
        self.tags: set[str] = set()
        self.comment_tags: set[str] = set()

    def inline(self, start: int, end: int, in_table: bool = False) -> int:
        """Markdown text: a paragraph, a heading or a table's row. Returns where its last plain run starts."""
        text, comments, search = self.text, self.comments, _SPECIAL.search
        position = run_start = max(start, comments.html_end)
        brackets: list[int] = []
        backticks: dict[int, list[int]] | None = None
        escaped = -1
        while match := search(text, position, end):
            at, position = match.span()
            char = text[at]
            after = 0  # the end of what starts here, if anything does
            if char == "[":
                opener = at - 1 if at > start and text[at - 1] == "!" and escaped != at else at
                if text.startswith("[", position):
                    after = self._wikilink(opener, at, end)
                elif at == start or text[at - 1] == "\n":
                    self._definition(at, end)
                if not after:
                    brackets.append(opener)
            elif char == "]":
                after = self._markdown_link(brackets, at, end) if brackets else 0
            elif char == "%":
                comments.percent(at)
                after = position
            elif char == "<":
                after = self._angle(at, end)
            elif char == "#":
                if tag := tag_at(text, at, run_start, end, in_table):
                    (self.comment_tags if comments.active else self.tags).add(tag[0])
                    after = tag[1]
            elif char == "`":
                backticks = backticks or _backtick_runs(text, at, end)
                position, after = self._code(at, end, backticks)
            elif char == "$":
                if math := _MATH.match(text, at, end):
                    after = self.opaque(at, math.end())
                elif text.startswith("$", position):
                    position += 1
            elif comments.active and text.startswith("%%", at + 1):
                position = at + 1  # a backslash does not keep a comment open
            else:
                escaped = position
            if after:
                position = run_start = after
        return run_start

    def opaque(self, start: int, end: int, is_html: bool = False) -> int:
        """Math or HTML, where only comments and the files that tags name count. Returns where to go on."""
        position = start if start > self.comments.html_end else self.comments.html_end
        search = (_MARK_OR_TAG if is_html else _MARK).search
        while match := search(self.text, position, end):
            at, position = match.span()
            if match[0] == "%%":
                self.comments.percent(at)
            elif match[0] == "<!--":
                position = self.comments.html(at)
            else:
                self._html_tag(at, end)
        return position if position > end else end

    def _line(self, at: int) -> int:
        return bisect_right(self.line_starts, at)

    def _wikilink(self, opener: int, at: int, end: int) -> int:
        match = WIKILINK.match(self.text, at, end)
        if match is None:
            return 0
        if link := wikilink(self.text[opener : match.end()], match[1], self._line(at), self.comments.active):
            self.references.append(link)
        return self.opaque(at, match.end())

    def _markdown_link(self, brackets: list[int], at: int, end: int) -> int:
        text = self.text
        opener = brackets.pop()
        match = DESTINATION.match(text, at + 1, end)
        if match is None:
            return 0
        is_image = text[opener] == "!"
        # A link may hold an image and an image a link, but neither holds its own kind.
        if brackets:
            brackets[:] = [outer for outer in brackets[-1:] if (text[outer] == "!") != is_image]
        if not match[1].startswith("https:"):  # most are, so spare them the rest
            kind: ReferenceKind = "markdown-image" if is_image else "markdown"
            self._add(kind, opener, match.end(), match[1], text[opener + 1 + is_image : at])
        # `%%` in an address opens no comment.
        return self.opaque(at if self.comments.active else match.end(1), match.end())

    def _definition(self, at: int, end: int) -> None:
        if match := DEFINITION.match(self.text, at, end):
            self._add("definition", at, match.end(), match[2], match[1])

    def _add(self, kind: ReferenceKind, start: int, end: int, destination: str, label: str) -> None:
        raw = self.text[start:end]
        if link := markdown_link(kind, raw, destination, label, self._line(start), self.comments.active):
            self.references.append(link)

    def _angle(self, at: int, end: int) -> int:
        if self.text.startswith("<!--", at):
            return self.comments.html(at)
        if after := self._html_tag(at, end):
            return self.opaque(at, after)
        if match := _AUTOLINK.match(self.text, at, end):
            return self.opaque(at, match.end()) if self.comments.active else match.end()
        return 0

    def _html_tag(self, at: int, end: int) -> int:
        match = _HTML_TAG.match(self.text, at, end)
        if match is None:
            return 0
        for attribute in _ATTRIBUTES.finditer(self.text, at, match.end()):
            if attribute[2] and attribute[1].lower() in ("src", "href", "poster"):
                address = html.unescape(attribute[2].strip("\"'")[:MAX_NAME_CHARS])
                if not address.startswith("#"):
                    self._add("html", attribute.start(1), attribute.end(), address, "")
        return match.end()

    def _code(self, at: int, end: int, runs: dict[int, list[int]]) -> tuple[int, int]:
        """Where the backticks at `at` end, and where the code span that they open ends (0 if none)."""
        inside = at + 1
        while inside < end and self.text[inside] == "`":
            inside += 1
        closers = runs.get(inside - at, [])
        index = bisect_left(closers, inside)
        if index == len(closers):
            return inside, 0
        if not self.comments.active and (
            cited := _CITATION.fullmatch(self.text[inside : closers[index]].strip())
        ):
            path, first, last, digest = cited.groups()
            self.citations.append(Citation(path, int(first), int(last or first), digest, self._line(at)))
        return inside, closers[index] + inside - at


def _backtick_runs(text: str, start: int, end: int) -> dict[int, list[int]]:
    """Where the runs of each length start."""
    runs: dict[int, list[int]] = {}
    for match in _BACKTICKS.finditer(text, start, end):
        runs.setdefault(match.end() - match.start(), []).append(match.start())
    return runs
