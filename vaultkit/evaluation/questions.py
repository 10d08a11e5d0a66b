"""Questions with known answers, from a YAML or JSON Lines file."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vaultkit.errors import RequestError
from vaultkit.notes.text import decode
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # comes along when questions are pasted from a chat
_STARTS_AS_JSON = re.compile(r"(?:\s*+(?:#|//).*+)*+\s*+\{")


class Question(NamedTuple):
    query: str
    expected: Mapping[str, float]  # note -> gain
    scope: str = "default"


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())[0]
    except OSError as error:
        raise RequestError(f"{path} cannot be read ({error.strerror}); check the path.") from error


def json_lines(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each value, with its place for messages."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("#", "//")):
            try:
                yield f"{name}, line {number}", json.loads(line)
            except (ValueError, RecursionError) as error:
                raise RequestError(f"{name}, line {number} is not JSON; write one object a line.") from error


def parse_questions(text: str, name: str) -> list[Question]:
    text = _FENCE.sub("", text).replace("\u00a0", " ")
    entries = json_lines(text, name) if _STARTS_AS_JSON.match(text) else _yaml_entries(text, name)
    questions = [_question(entry, place) for place, entry in entries]
    if not questions:
        raise RequestError(f'{name} has no questions; add some, each with "query" and "expected".')
    return questions


def _yaml_entries(text: str, name: str) -> Iterator[tuple[str, Any]]:
    import yaml

    try:
        # Every scalar stays text: `query: no` and `expected: 2024-01-15` mean what they say.
        entries = yaml.load(text, yaml.BaseLoader) or []
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, line {mark.line + 1}" if mark else name
        tabs = re.search(r"^ *\t", text, re.MULTILINE)
        cure = "indent with spaces, not tabs" if tabs else "a query with special characters needs quotes"
        raise RequestError(f"{place} is not valid YAML; {cure}.") from error
    if not isinstance(entries, list):
        raise RequestError(f'{name} must be a list of questions, each starting "- query: ...".')
    return ((f"{name}, question {number}", entry) for number, entry in enumerate(entries, 1))


def _question(entry: object, place: str) -> Question:
    if not isinstance(entry, dict) or not entry.get("query") or not entry.get("expected"):
        raise RequestError(f'{place} needs "query" and "expected", the notes that answer it.')
    expected = entry["expected"]
    # An unquoted [[Note]] is a list in a list.
    for _ in range(2 if isinstance(expected, list) else 0):
        expected = [
            inner for each in expected[:101] for inner in (each if isinstance(each, list) else [each])
        ]
    return Question(
        arguments.text(entry["query"], f"{place}: query", arguments.MAX_QUERY_CHARS),
        dict.fromkeys(arguments.texts(expected, f"{place}: expected", 100), 1),
        arguments.choice(entry.get("scope") or "default", f"{place}: scope", SCOPES),
    )
