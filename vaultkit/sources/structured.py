"""JSON and notebooks."""

import json
import re
from typing import Any

from vaultkit.sources.document import Unfit
from vaultkit.sources.markdown import contained, fenced

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_STRINGS = re.compile(_STRING)
_TOKEN = re.compile(rf"{_STRING}|\{{\s*+\}}|\[\s*+\]|[\[\]{{}},:]|[^\s\[\]{{}},:]++")
_COMMENT = re.compile(rf"({_STRING})|//.*+|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_MAX_INDENT = 20


def _load(text: str) -> Any:
    try:
        return json.loads(text, parse_int=float, strict=False)  # int() refuses very long numbers
    except json.JSONDecodeError as error:
        raise Unfit(
            f"It is not valid JSON (line {error.lineno}, column {error.colno}); mend it, or rename it to .txt."
        ) from error
    except RecursionError as error:
        raise Unfit("The JSON is nested too deeply; rename it to .txt.") from error


def records(text: str) -> list[Any]:
    """The lines that are JSON. A log that is still being written ends in half a line."""
    found = []
    for line in text.split("\n"):
        if line.lstrip().startswith(("{", "[")):
            try:
                found.append(_load(line))
            except Unfit:
                continue
    return found


def json_document(text: str) -> str:
    """Laid out token by token, so that numbers, order and repeated keys stay as they were written."""
    try:
        _load(text)
    except Unfit:
        if len(records(text)) < sum(bool(line.strip()) for line in text.split("\n")):
            # Settings files have comments and trailing commas.
            bare = _COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
            _load(_LAST_COMMA.sub(lambda found: found[1] or " ", bare))
        return json_lines(text)
    pieces, depth = [], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if token in ("{", "[", ",", "}", "]"):
            new_line = "\n" + "  " * min(depth, _MAX_INDENT)
            pieces.append(new_line + token if token in "}]" else token + new_line)
        else:
            pieces.append(": " if token == ":" else _legible(token))
    return fenced("".join(pieces), "json")


def json_lines(text: str) -> str:
    return fenced(_STRINGS.sub(lambda found: _legible(found[0]), text), "json")


def _legible(token: str) -> str:
    """`caf\\u00e9` could not be found by a search."""
    try:
        return json.dumps(json.loads(token), ensure_ascii=False) if "\\" in token else token
    except ValueError:
        return token


def notebook(text: str) -> str:
    """The cells without their outputs. markitdown calls all code Python, and lets a cell close its own fence."""
    book = _load(text)
    try:
        metadata = book.get("metadata", {})
        named = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get(
            "name"
        )
        language = re.sub(r"[^\w+#-]", "", named or "python").lower()
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in book["cells"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise Unfit("It is not a notebook of format 4; open it in Jupyter and save it again.") from error
    return "\n\n".join(
        contained(source) if kind == "markdown" else fenced(source, language if kind == "code" else "")
        for kind, source in cells
        if source.strip()
    )
