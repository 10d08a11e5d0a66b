"""The whole `vaultkit audit` command, against markdown-it-py fully parsing the same notes from memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from markdown_it import MarkdownIt

ROUNDS = 3
SETTLING_SECONDS = 2.2  # a note that is newer than this is hashed again on the next run


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(vault: Path) -> list[dict]:
    """Two rows, in seconds of wall time: with no sidecar, then with one. The vault is copied."""
    with tempfile.TemporaryDirectory(prefix="vaultkit-bench-") as scratch:
        copy = shutil.copytree(vault, Path(scratch, "vault"), ignore=shutil.ignore_patterns(".*"))
        texts = [note.read_text(encoding="utf-8", errors="replace") for note in copy.rglob("*.md")]
        program = Path(sys.executable).with_name("vaultkit")
        command = [
            program,
            "audit",
            "--vault",
            copy,
            "--policy",
            "open",
            "--output",
            Path(scratch, "report.json"),
        ]
        env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        parser = MarkdownIt()

        def parse():
            for text in texts:
                parser.parse(text)

        def audit():
            subprocess.run(command, env=env, check=True, capture_output=True)

        time.sleep(SETTLING_SECONDS)
        rounds = []
        for _ in range(ROUNDS):
            shutil.rmtree(copy / ".vaultkit", ignore_errors=True)
            rounds.append((timed(parse), timed(audit), timed(audit)))
    peer, cold, warm = map(median, zip(*rounds, strict=True))
    return [
        {"measure": measure, "ours": ours, "peer": peer, "ratio": ours / peer}
        for measure, ours in (("Audit, no sidecar", cold), ("Audit, with a sidecar", warm))
    ]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m tests.benchmarks.audit VAULT")
    for row in run(Path(sys.argv[1])):
        print("{measure}: {ours:.2f} s, markdown-it-py {peer:.2f} s, {ratio:.2f}x".format(**row))
