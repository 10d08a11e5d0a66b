"""The converter's process. It reads `ENDING SIZE SECONDS`, then the bytes, and answers with a line of JSON."""

import json
import os
import signal
import sys
from contextlib import suppress

from vaultkit.sources.document import Unfit

MAX_MEMORY_BYTES = 3 * 2**30


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer
    try:
        from vaultkit.sources.office import convert
    except ImportError:
        return
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    print("ready", file=answers, flush=True)
    while header := sys.stdin.buffer.readline():
        ending, size, seconds = header.decode().split()
        _end_in(int(float(seconds)) + 5)
        try:
            answer = convert(ending, sys.stdin.buffer.read(int(size)))._asdict()
        except Unfit as error:
            answer = {"error": str(error)}
        _end_in(0)
        print(json.dumps(answer), file=answers, flush=True)


def _end_in(seconds: int) -> None:
    """The parent keeps the time limit, but it may have been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    main()
