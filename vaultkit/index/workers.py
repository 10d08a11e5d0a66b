"""Running large builds in child processes: on every core, and without leaving their memory in a server.

These are plain subprocesses. `multiprocessing` would either fork a process that has threads, or import
the caller's main script again. A child writes nothing but its pipe, so it dies with its parent.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from vaultkit.index.build import Built, Item, Job, build
from vaultkit.index.catalogue import Facts
from vaultkit.index.plan import MOST_WORKERS
from vaultkit.index.reading import Skipped
from vaultkit.models.locate import Model
from vaultkit.policy.gate import Gate

_REPORT_EVERY = 50
_START = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]); import vaultkit.index.workers as w; w.serve()"
)
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(available or 1, MOST_WORKERS)


def run_in_children(
    gate: Gate,
    model: Model | None,
    jobs: list[Job],
    advance: Callable[[int], None],
    deliver: Callable[[int, Built], None],
) -> None:
    """Delivers each job's result by its position, in the caller's thread. A job whose child fails is left out."""
    positions = iter(range(len(jobs)))
    news: SimpleQueue[int | tuple[int, Built] | None] = SimpleQueue()  # None: a child has ended
    setup = [
        str(gate.root),
        sorted(gate.prefixes),
        model and [model.name, str(model.folder), model.fingerprint],
    ]

    def drive(child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin and child.stdout
        try:
            _send(child.stdin, setup)
            for position in positions:
                _send(child.stdin, jobs[position])
                while isinstance(message := json.loads(child.stdout.readline()), int):
                    news.put(message)
                news.put((position, _receive(child.stdout, message)))
        except (OSError, ValueError):
            pass
        finally:
            child.kill()
            news.put(None)

    # Daemon threads, since a pool's would hold up the end of a server until its build is done.
    drivers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
    try:
        with suppress(OSError):
            for _ in range(min(cores(), len(jobs))):
                child = _start_child()
                drivers.append((child, threading.Thread(target=drive, args=(child,), daemon=True)))
                drivers[-1][1].start()
        for _ in drivers:
            while (item := news.get()) is not None:
                if isinstance(item, int):
                    advance(item)
                else:
                    deliver(*item)
    finally:
        for child, thread in drivers:
            child.kill()
            thread.join()
            child.communicate()


def _start_child() -> "subprocess.Popen[bytes]":
    # -P: the working folder may be a vault, and nothing in it is to be imported.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, json.dumps([folder for folder in map(str, sys.path) if folder])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **_ONE_THREAD},
    )


def _send(stream: IO[bytes], message: object, *payloads: bytes) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.writelines(payloads)
    stream.flush()


def _receive(stream: IO[bytes], header: list[Any]) -> Built:
    sizes, parsed, skipped, stale = header
    parts = {part: stream.read(size) for part, size in sizes.items()}
    if any(len(parts[part]) != size for part, size in sizes.items()):
        raise ValueError("The child ended early.")
    verdicts = {
        path: Skipped(hidden, why, stamp and tuple(stamp), marked)
        for path, (hidden, why, stamp, marked) in skipped.items()
    }
    return Built(parts, parsed, verdicts, stale)


def serve() -> None:
    """The child's side."""
    import gc

    from vaultkit.models.embedder import Embedder

    gc.set_threshold(50_000)  # parsing makes many short-lived objects and few cycles
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    root, prefixes, model = json.loads(source.readline())
    gate = Gate(Path(root), prefixes)
    embedder = Embedder(Model(model[0], Path(model[1]), model[2])) if model else None
    done = count(1)

    def advance() -> None:
        if next(done) % _REPORT_EVERY == 0:
            _send(sink, _REPORT_EVERY)

    for line in source:
        items, parts = json.loads(line)
        job = Job(
            [Item(spelling, digest, facts and Facts(*facts)) for spelling, digest, facts in items], parts
        )
        built = build(gate, embedder, job, advance)
        _send(
            sink, [{part: len(data) for part, data in built.parts.items()}, *built[1:]], *built.parts.values()
        )
