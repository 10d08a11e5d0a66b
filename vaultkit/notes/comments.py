"""Which parts of a note are `%%` and HTML comments. A comment may run across blocks."""


class Comments:
    """Is told of each mark outside code, in order. A comment ends at its own closer, else with the note."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int]] = []
        self._found: dict[str, int] = {}
        self._opened: int | None = None  # the `%%` that is waiting for its closer
        self._endless = False
        self.active = False  # is the scan inside a comment whose links count?
        self.html_end = 0  # where the latest HTML comment ends

    def percent(self, at: int) -> None:
        if self._endless:
            return
        if self._opened is None:
            self._opened = at
        else:
            self._spans.append((self._opened, at + 2))
            self._opened = None
        self.active = self._opened is not None

    def html(self, at: int) -> int:
        """Takes the `<!--` at `at`, and returns where the scan goes on."""
        closer = self._next("-->", at + 2)
        if self.active:
            if closer >= self._next("%%", at):
                return at + 4
        elif closer == len(self._text):
            # Obsidian still sees the links after a stray opener, though the owner meant to hide them.
            self._opened, self._endless, self.active = at, True, True
            return at + 4
        else:
            self._spans.append((at, closer + 3))
        self.html_end = closer + 3
        return self.html_end

    def spans(self) -> list[tuple[int, int]]:
        return self._spans if self._opened is None else [*self._spans, (self._opened, len(self._text))]

    def _next(self, mark: str, start: int) -> int:
        """Remembers its answer, so that many openers with no closer cost one search."""
        if self._found.get(mark, -1) < start:
            found = self._text.find(mark, start)
            self._found[mark] = found if found >= 0 else len(self._text)
        return self._found[mark]
