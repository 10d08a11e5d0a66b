"""Results go to stdout; warnings, errors and progress to stderr. rich is imported only to draw.

Whatever comes from a vault is untrusted: `console()` reads no markup, and no control character that is
printed through this module reaches the terminal.
"""

import json
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import typer

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

# C0 but for tab and line feed, DEL, C1, and the overrides that make text read in another order.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_QUIET_SECONDS = 0.3  # work that ends sooner shows no bar
_bars: "list[Progress]" = []  # the one on the screen, which anything else that prints must clear


def safe(text: str) -> str:
    """The text with each control character replaced by one visible character."""
    return text if text.isprintable() else re.sub(_CONTROLS, "\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return safe(" ".join(text.split()))


def interactive() -> bool:
    """Whether there is someone to answer a question."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def confirm(question: str, default: bool = True) -> bool:
    _clear_bar()
    return typer.confirm(safe(question), default=default, err=True)


def print_json(value: Any) -> None:
    """Indented on a terminal, compact otherwise, and UTF-8 whatever the locale."""
    _clear_bar()
    layout: dict[str, Any] = {"indent": 2} if sys.stdout.isatty() else {"separators": (",", ":")}
    text = json.dumps(value, ensure_ascii=False, **layout)
    if not text.isascii() or "\x7f" in text:
        text = re.sub(_CONTROLS, lambda found: f"\\u{ord(found[0]):04x}", text)
    write(f"{text}\n")


def write(text: str) -> None:
    """Exactly this text to stdout, in UTF-8. For files and pipes: it removes nothing."""
    _clear_bar()
    sys.stdout.flush()
    data = memoryview(text.encode(errors="backslashreplace"))
    while data:  # an unbuffered stream may take only a part
        data = data[sys.stdout.buffer.write(data) :]
    sys.stdout.buffer.flush()


def say(text: str = "") -> None:
    """A plain line of the result."""
    _clear_bar()
    print(safe(text))


def console(stderr: bool = False) -> "Console":
    _clear_bar()
    from vaultkit.cli.drawing import SafeConsole

    return SafeConsole(stderr)


def note(message: str) -> None:
    """A remark that is no part of the result."""
    _tell("", "", message)


def warn(message: str) -> None:
    _tell("warning:", "yellow", message)


def warn_all(notices: Iterable[Any]) -> None:
    """An answer's `warnings`."""
    for notice in notices:
        warn(notice["message"])


def error(message: str) -> None:
    _tell("error:", "red", message)


def check_failed(message: str | None = None) -> NoReturn:
    """Ends the command with exit code 3."""
    if message:
        note(message)
    raise typer.Exit(3)


def _tell(label: str, colour: str, message: str) -> None:
    _clear_bar()
    if sys.stderr is None:
        return
    if label and sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        label = typer.style(label, fg=colour, bold=True)
    print(f"{label} {safe(message)}" if label else safe(message), file=sys.stderr, flush=True)


def progress(label: str) -> Callable[[int, int], None] | None:
    """A callback for (done, total) that draws a bar, or None when stderr is no terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        return None
    began: list[float] = []

    def advance(done: int, total: int) -> None:
        began[:] = began or [time.monotonic()]
        if done >= total:
            _clear_bar()
        elif _bars:
            _bars[0].update(_bars[0].task_ids[0], description=label, completed=done, total=total)
            _bars[0].refresh()
        elif time.monotonic() - began[0] >= _QUIET_SECONDS:
            from vaultkit.cli.drawing import started_bar

            _bars.append(started_bar(label, done, total))

    return advance


def _clear_bar() -> None:
    while _bars:
        _bars.pop().stop()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        debugging = self.level <= logging.DEBUG
        (warn if record.levelno >= logging.WARNING else note)(
            self.format(record) if debugging else record.getMessage()
        )


@contextmanager
def reporting(level: int = logging.INFO) -> Iterator[None]:
    """Sends the logger "vaultkit" to stderr, and lets any terminal's encoding show any note."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    log, handler = logging.getLogger("vaultkit"), _Handler(level)
    before = log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(level)
    log.propagate = False  # libraries set up the root logger, which would print everything twice
    try:
        yield
    finally:
        _clear_bar()
        log.removeHandler(handler)
        log.setLevel(before[0])
        log.propagate = before[1]
