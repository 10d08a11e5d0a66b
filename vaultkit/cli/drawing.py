"""What needs rich. Commands import this only when they draw."""

import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from vaultkit.cli.output import safe

if TYPE_CHECKING:
    from rich.progress import Progress
    from rich.table import Table

_PIPE_WIDTH = 200


class SafeConsole(Console):
    """Reads no markup or emoji codes, and draws control characters as visible ones."""

    def __init__(self, stderr: bool = False) -> None:
        terminal = (sys.stderr if stderr else sys.stdout).isatty()
        width = None if terminal else _PIPE_WIDTH
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(safe(segment.text), segment.style)


def started_bar(label: str, done: int, total: int) -> "Progress":
    from rich.progress import Progress

    # No thread of its own, since indexing may fork.
    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(label, completed=done, total=total)
    bar.start()
    return bar


def columns(*headers: str, right: Collection[int] = ()) -> "Table":
    """A table without lines, whose cells fold rather than lose their ends. Empty headers are not drawn."""
    from rich.table import Table

    table = Table(box=None, show_header=any(headers), header_style="bold", pad_edge=False, padding=(0, 1))
    for at, header in enumerate(headers):
        table.add_column(header, overflow="fold", justify="right" if at in right else "left")
    return table


def print_indented(console: Console, text: Text, indent: int) -> None:
    """Wraps the text, with no padding on the right."""
    for line in text.wrap(console, max(20, console.width - indent)):
        line.rstrip()
        console.print(Text(" " * indent) + line, soft_wrap=True)
