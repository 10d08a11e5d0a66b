"""The links of a JSON Canvas: file cards, links in text cards, and the backgrounds of groups."""

import json
import re
from collections import defaultdict, deque

from vaultkit.notes.body import read_body
from vaultkit.notes.linktext import normalise
from vaultkit.notes.model import Canvas, Reference
from vaultkit.notes.text import decode, well_formed

_FIELDS = {"file": "file", "text": "text", "group": "background"}  # by the type of the card
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STRING_OR_FIELD = re.compile(rf'"(file|text|background)"\s*+:\s*+({_STRING})|{_STRING}')
_CURE = "Restore it from a backup, or correct it in a text editor."


def parse_canvas(data: bytes) -> Canvas:
    """Never raises. A reference's line is that of its card's field in the file."""
    text, _ = decode(data)
    if not text.strip():  # as Obsidian leaves a new canvas
        return Canvas([], None)
    try:
        document = json.loads(text, parse_int=float)  # `int` refuses very long numbers
    except json.JSONDecodeError as error:
        return Canvas([], f"The canvas is not valid JSON ({error.msg}: line {error.lineno}). {_CURE}")
    except RecursionError:
        return Canvas([], f"The canvas is nested too deeply to read. {_CURE}")
    nodes = document.get("nodes", []) if isinstance(document, dict) else None
    if not isinstance(nodes, list):
        return Canvas([], f'The canvas is not an object with a list of "nodes". {_CURE}')

    lines = _field_lines(text)
    references = []
    for node in nodes:
        field = _FIELDS.get(str(node.get("type"))) if isinstance(node, dict) else None
        if field is None or not isinstance(value := node.get(field), str) or not value.strip():
            continue
        line = lines[field, value].popleft() if lines[field, value] else 1
        value = well_formed(value)
        if field == "text":
            card, _ = decode(value.encode())
            references += [link._replace(line=line) for link in read_body(card).references]
        else:
            subpath = well_formed(node["subpath"]) if isinstance(node.get("subpath"), str) else ""
            fragment = normalise(subpath).removeprefix("#") or None
            references.append(Reference("canvas", value + subpath, normalise(value), fragment, None, line))
    return Canvas(references, None)


def _field_lines(text: str) -> defaultdict[tuple[str, str], deque[int]]:
    """The lines on which each (field, value) stands, which `json` does not tell."""
    lines: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    line, counted = 1, 0
    for match in _STRING_OR_FIELD.finditer(text):
        if match[1]:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            lines[match[1], json.loads(match[2])].append(line)
    return lines
