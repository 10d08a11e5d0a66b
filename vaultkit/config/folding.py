"""The form in which policy compares paths."""

from collections.abc import Container
from unicodedata import normalize


def fold(path: str) -> str:
    """NFKC without case."""
    if path.isascii():
        return path.lower()
    return normalize("NFKC", normalize("NFKC", path).casefold())


def is_under(folded_path: str, folded_prefixes: Container[str]) -> bool:
    """Whether the path is one of the prefixes, or lies in one."""
    while folded_path:
        if folded_path in folded_prefixes:
            return True
        folded_path = folded_path.rpartition("/")[0]
    return False
