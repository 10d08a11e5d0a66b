"""Vault paths: relative, with `/`, in NFC."""

import re
from typing import Literal
from unicodedata import normalize

from vaultkit.errors import RequestError

MAX_PATH_CHARS = 4_096

Kind = Literal["markdown", "canvas", "asset"]


def kind_of(path: str) -> Kind:
    ending = path[-7:].lower()
    return "markdown" if ending.endswith(".md") else "canvas" if ending == ".canvas" else "asset"


def name_of(path: str) -> str:
    """A note's name: its file name without `.md`."""
    name = path.rpartition("/")[2]
    return name[:-3] if kind_of(name) == "markdown" else name


def is_outside(name: str) -> bool:
    """Whether a file or folder of this name is no part of any vault."""
    return name[0] == "." or (len(name) == 12 and name.lower() == "node_modules")


def clean_path(path: str) -> str:
    """A caller's path in normal form. The verdict depends on the text alone, never on the vault."""
    if len(path) > MAX_PATH_CHARS:
        raise RequestError(f"The path is over {MAX_PATH_CHARS:,} characters; give the path of one note.")
    if re.search("[\0\ud800-\udfff]", path):
        raise RequestError("The path holds a character that no file name has; copy it from a search result.")
    cleaned = normalize("NFC", path).replace("\\", "/")
    parts = [part for part in cleaned.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:/", cleaned):
        raise RequestError(
            f'"{path[:200]}" is outside the vault; give a path from the vault\'s root, with no ".." or leading "/".'
        )
    return "/".join(parts)
