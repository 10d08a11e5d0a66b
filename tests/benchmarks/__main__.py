"""Runs the benchmarks that its arguments allow, and prints a Markdown table."""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import audit, relevance, speed, tasks
from tests.benchmarks.rows import HEADER, Row
from vaultkit.models.distill import distill
from vaultkit.models.fetch import pull
from vaultkit.models.locate import distilled_folder

PARTS = ("speed", "scale", "audit", "relevance", "tasks")


def arguments():
    parser = argparse.ArgumentParser(prog="make bench BENCH_ARGS=", description=__doc__)
    parser.add_argument("--vault", type=Path, help="a large vault, for speed, scale and audit; it is copied")
    parser.add_argument("--set", type=Path, action="append", default=[], help="a BEIR folder; repeatable")
    parser.add_argument("--manual", type=Path, help="Obsidian's English help vault, for tasks")
    parser.add_argument("--qmd", default="qmd", help="qmd's program; it needs Node 22 on PATH")
    parser.add_argument("--rerank", metavar="MODEL", help="also measure this cross-encoder; slow")
    parser.add_argument("--only", choices=PARTS, action="append")
    chosen = parser.parse_args()
    if not (chosen.vault or chosen.set or chosen.manual):
        parser.error("give --vault, --set or --manual; docs/performance.md says where to get them")
    chosen.only = chosen.only or PARTS
    chosen.qmd = shutil.which(chosen.qmd)
    if chosen.vault and "speed" in chosen.only and not chosen.qmd:
        parser.error(
            "qmd was not found: npm install --global --ignore-scripts @tobilu/qmd@2.8.3, or pass --qmd"
        )
    return chosen


def isolate(scratch):
    """Every program gets the distilled model, a temporary home, and compiled bytecode."""
    model = distilled_folder() if distilled_folder().is_dir() else distill()
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    for name in [
        name for name in os.environ if name.startswith(("VAULTKIT_", "KNOWLEDGE_VAULT_", "PYTHONDONT"))
    ]:
        del os.environ[name]
    folders = {
        f"XDG_{kind.upper()}_HOME": str(scratch / kind) for kind in ("cache", "config", "data", "state")
    }
    os.environ.update(folders, HOME=str(scratch), VAULTKIT_MODEL=str(model))
    return dict(os.environ)


def rows(chosen, scratch):
    if chosen.rerank:
        pull(chosen.rerank)
    env = isolate(scratch)
    if chosen.vault and "speed" in chosen.only:
        yield from speed.against_qmd(chosen.vault, chosen.qmd, scratch, env)
    if chosen.vault and "scale" in chosen.only:
        yield from speed.ten_times(chosen.vault, scratch, env)
    if chosen.vault and "audit" in chosen.only:
        for each, must in zip(audit.run(chosen.vault), (1.3, 0.35), strict=True):
            yield Row(each["measure"], each["ours"], "s", each["peer"], must)
    for folder in chosen.set if "relevance" in chosen.only else ():
        yield from relevance.relevance(folder, chosen.rerank)
    if chosen.manual and "tasks" in chosen.only:
        yield from tasks.tasks(chosen.manual, scratch, chosen.rerank)


def main():
    chosen = arguments()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}\n\n{HEADER}")
    with tempfile.TemporaryDirectory(prefix="vaultkit-bench-") as scratch:
        for row in rows(chosen, Path(scratch)):
            print(f"| {' | '.join(row.cells())} |", flush=True)


main()
