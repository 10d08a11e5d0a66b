"""Stdin and stdout on the event loop. The SDK's own streams cross to a thread three times for each call."""

import asyncio
import os
import stat
from typing import Any

_LONGEST_LINE = 2**26


class _Lines:
    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    def __aiter__(self) -> "_Lines":
        return self

    async def __anext__(self) -> str:
        try:
            line = await self._reader.readline()
        except ValueError:  # too long, and dropped; the SDK answers what is left as a malformed request
            return "\n"
        if not line:
            raise StopAsyncIteration
        return line.decode(errors="replace")


class _Writer:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()


async def standard_streams() -> tuple[Any, Any]:
    """Streams for `stdio_server`, or None for both where only its own will do: on Windows, a terminal or a file."""
    ends = [os.fstat(descriptor) for descriptor in (0, 1, 2)]
    are_pipes = all(stat.S_ISFIFO(end.st_mode) or stat.S_ISSOCK(end.st_mode) for end in ends[:2])
    if os.name != "posix" or not are_pipes or len({(end.st_dev, end.st_ino) for end in ends}) < 3:
        return None, None
    source, sink = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    # As the SDK does: nothing else in this process can then read a request or print into an answer.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader(_LONGEST_LINE)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), source)
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), sink
    )
    transport.set_write_buffer_limits(0)  # a flush then waits for the last byte
    return _Lines(reader), _Writer(asyncio.StreamWriter(transport, protocol, None, loop))
