"""The command line: a module for each group of commands, imported only when one of them runs."""

import gc
import os
from collections.abc import Sequence


def main(only: Sequence[str] | None = None, program: str = "vaultkit") -> int:
    """The body of a console script. `only` makes a smaller program from some of the commands."""
    # Imports make many objects and no garbage: the default threshold would scan them dozens of times.
    gc.set_threshold(100_000, 20, 100)
    # OpenBLAS starts a thread for each core when NumPy loads, which costs more than our products gain.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from vaultkit.cli.app import run

        return run(only=only, program=program)
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # spares the collections at exit


def knowledge_vault() -> int:
    return main(("inventory", "audit", "review"), "knowledge-vault")
