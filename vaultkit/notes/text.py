"""A note's bytes as text, and that text without its comments."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter

from vaultkit.notes.model import Problem

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_CURE = "Save the file as UTF-8."


def decode(data: bytes) -> tuple[str, Problem | None]:
    """The text, with no BOM and with LF line ends, and a problem if its encoding had to be guessed."""
    text, problem = _decode(data)
    return _line_feeds(text.lstrip("\ufeff")), problem


def _decode(data: bytes) -> tuple[str, Problem | None]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            try:
                return data.decode(encoding), None
            except UnicodeDecodeError:
                message = f"Some bytes are not valid {encoding[:6].upper()} and were replaced. {_CURE}"
                return data.decode(encoding, "replace"), Problem("encoding", 1, message)
    if guess := _unmarked_utf16(data[:512]):
        message = f"The text looks like UTF-16 without a byte-order mark, and was read as that. {_CURE}"
        return data.decode(guess, "replace"), Problem("encoding", 1, message)
    try:
        return data.decode(), None
    except UnicodeDecodeError as error:
        line = _line_feeds(data[: error.start].decode()).count("\n") + 1
    # Byte by byte, so that one stray byte does not garble the rest of a UTF-8 note.
    strays = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
    message = f"Some bytes are not UTF-8 and were read as Windows-1252. {_CURE}"
    return data.decode("utf-8", "surrogateescape").translate(strays), Problem("encoding", line, message)


def _unmarked_utf16(head: bytes) -> str | None:
    """ASCII in UTF-16 has a NUL in every second byte; a damaged UTF-8 file has them in runs."""
    if 0 not in head:
        return None
    for encoding, low, high in (("utf-16-le", head[::2], head[1::2]), ("utf-16-be", head[1::2], head[::2])):
        opens_with_ascii = high[:3] == b"\0\0\0" and 0 not in low[:3]
        if opens_with_ascii or high.count(0) > max(len(high) // 4, 4 * low.count(0), 1):
            # Frontmatter that is legible as it stands must stay so: it may protect the note.
            return None if b"---" in head else encoding
    return None


def _line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def well_formed(text: str) -> str:
    """Without the lone surrogates that JSON and YAML escapes can spell and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def visible_spans(comments: Sequence[tuple[int, int]], start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches of `start:end` that lie outside comments."""
    for index in range(bisect_right(comments, start, key=itemgetter(1)), len(comments)):
        first, last = comments[index]
        if first >= end:
            break
        if first > start:
            yield start, first
        start = last
    if start < end:
        yield start, end


def blank_comments(
    text: str, comments: Sequence[tuple[int, int]], start: int = 0, end: int | None = None
) -> str:
    """`text[start:end]` with spaces for commented characters. Newlines stay, so offsets and lines hold."""
    end = len(text) if end is None else min(end, len(text))
    pieces = []
    for index in range(bisect_right(comments, start, key=itemgetter(1)), len(comments)):
        first, last = comments[index]
        if first >= end:
            break
        if first > start:
            pieces.append(text[start:first])
            start = first
        hidden = text[start : min(last, end)]
        if "\n" in hidden:
            pieces.append("\n".join([" " * len(line) for line in hidden.split("\n")]))
        else:
            pieces.append(" " * len(hidden))
        start += len(hidden)
    pieces.append(text[start:end])
    return "".join(pieces)
