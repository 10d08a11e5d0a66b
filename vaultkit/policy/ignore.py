"""Obsidian's Excluded files: path prefixes without case, or /regular expressions/."""

import math
import re
import time
from collections.abc import Callable

from vaultkit.config.folding import fold
from vaultkit.errors import ConfigError

ORIGIN = "Obsidian's Excluded files (.obsidian/app.json)"
MAX_REPEATS = 100_000  # the product of an expression's {n} counts
MAX_SECONDS = 1.0  # on one path, or over the allowance for all
SECONDS_A_PATH = 0.001


def matcher(entry: str) -> Callable[[str], bool]:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        return _Expression(entry)
    prefix = fold(entry)
    return lambda path: fold(path).startswith(prefix)


class _Expression:
    def __init__(self, entry: str) -> None:
        # Unlike `re`, this engine can be given a time limit.
        import regex

        self._entry = entry
        self._overspent = 0.0
        if math.prod(max(1, int(count)) for count in re.findall(r"\{(\d+)", entry)) > MAX_REPEATS:
            raise self._refusal("repeats too much")
        try:
            self._compiled = regex.compile(entry[1:-1], regex.IGNORECASE)
        except (regex.error, RecursionError) as error:
            raise self._refusal(f"is not a valid regular expression ({error})") from error

    def __call__(self, path: str) -> bool:
        if self._overspent < MAX_SECONDS:
            start = time.thread_time()
            try:
                found = self._compiled.search(path, timeout=MAX_SECONDS)
            except TimeoutError:
                self._overspent = MAX_SECONDS
            else:
                self._overspent = max(0.0, self._overspent + time.thread_time() - start - SECONDS_A_PATH)
                return found is not None
        raise self._refusal("takes too long to match")

    def _refusal(self, fault: str) -> ConfigError:
        return ConfigError(
            f"{ORIGIN}: {self._entry[:80]} {fault}; simplify it under Settings, Files and links."
        )
