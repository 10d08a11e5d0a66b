"""Running the converters in a process that can be stopped. One process serves every file until it fails."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec

from vaultkit.sources.document import Document, Unfit

_START_SECONDS = 120
_LIBRARIES = ("markitdown", "mammoth", "openpyxl", "pdfplumber", "pptx", "pypdfium2")
_INSTALL = 'run `pip install ".[import]"` in your clone of vaultkit'


class Converter:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: subprocess.Popen[bytes] | None = None

    def convert(self, ending: str, data: bytes) -> Document:
        child = self._child or self._start()
        request = f"{ending} {len(data)} {self._seconds}\n".encode() + data
        line, late = self._exchange(child, request, self._seconds)
        if late:
            raise Unfit(f"Converting it took over {self._seconds:g} s; split it, or raise --timeout.")
        if not line:
            raise Unfit(
                "The converter crashed on it, so it is corrupt or too large; save it again, or split it."
            )
        answer = json.loads(line)
        if "error" in answer:
            raise Unfit(answer["error"])
        return Document(**answer)

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError), child:  # closes the pipes and waits
                pass

    def _start(self) -> "subprocess.Popen[bytes]":
        if not all(map(find_spec, _LIBRARIES)):
            raise Unfit(f"This type needs the extra `import`; {_INSTALL}.")
        # -P, or a `json.py` among the files in the current folder would be run.
        child = self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "vaultkit.sources.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        if not self._exchange(child, b"", _START_SECONDS)[0]:
            raise Unfit(f"The converters of the extra `import` do not load; {_INSTALL}.")
        return child

    def _exchange(
        self, child: "subprocess.Popen[bytes]", request: bytes, seconds: float
    ) -> tuple[bytes, bool]:
        """The child's next line, or nothing, and whether time ran out."""
        assert child.stdin and child.stdout
        late = threading.Event()

        def stop() -> None:
            late.set()
            child.kill()

        timer = threading.Timer(seconds, stop)
        timer.start()
        line = b""
        try:
            with suppress(OSError):
                child.stdin.write(request)
                child.stdin.flush()
                line = child.stdout.readline()
        finally:
            timer.cancel()
            timer.join()
        if late.is_set() or not line.endswith(b"\n"):
            self.close()
            return b"", late.is_set()
        return line, False
