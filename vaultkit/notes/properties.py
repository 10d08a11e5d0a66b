"""Frontmatter: where it is, and the properties, tags, aliases and links in it."""

import re
from typing import Any, NamedTuple

from vaultkit.notes.limits import MAX_FRONTMATTER_CHARS
from vaultkit.notes.linktext import parse_link
from vaultkit.notes.marking import CLOSING_FENCE
from vaultkit.notes.model import Problem, Reference
from vaultkit.notes.tags import tag_name
from vaultkit.notes.yamlcore import Loaded, Refused, load

_OPENING = re.compile(r"(\s*+)---[ \t]*+(?=\n)")
_LOOKS_LIKE_PROPERTIES = re.compile(r"""\s*+(?:\{|["']?\w[\w -]*+["']?:\s)""")
_FIRST_LINE = 2


class Frontmatter(NamedTuple):
    raw: str | None
    body_start: int
    properties: dict[str, Any]
    title: str | None
    aliases: list[str]
    tags: set[str]
    references: list[Reference]
    problems: list[Problem]


def read_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    closing = opening and CLOSING_FENCE.search(text, opening.end())
    if not opening or not closing:
        if opening and not opening[1] and _LOOKS_LIKE_PROPERTIES.match(text, opening.end()):
            message = "The frontmatter is never closed, so it is read as text. End it with a line of ---."
            return _without_properties(None, 0, Problem("invalid-frontmatter", 1, message))
        return _without_properties(None, 0)
    raw = text[opening.end() + 1 : closing.start()]
    if opening[1]:
        if not _LOOKS_LIKE_PROPERTIES.match(raw + "\n"):
            return _without_properties(None, 0)
        message = (
            "Frontmatter must start the file, so this block is read as text. Remove the space before it."
        )
        return _without_properties(None, 0, Problem("late-frontmatter", opening[1].count("\n") + 1, message))
    if closing.end() > MAX_FRONTMATTER_CHARS:
        loaded: Loaded | Refused = Refused(f"it is longer than {MAX_FRONTMATTER_CHARS:,} characters", 0)
    else:
        loaded = load(raw + "\n")
    if isinstance(loaded, Refused):
        message = (
            f"The frontmatter cannot be read ({loaded.cause}), so it gives no properties. "
            "Correct its YAML; a value with special characters needs quotes."
        )
        line = _FIRST_LINE + min(loaded.line, raw.count("\n"))
        return _without_properties(raw, closing.end(), Problem("invalid-frontmatter", line, message))
    aliases, tags, problems = _aliases_and_tags(loaded)
    references = [
        link._replace(line=_FIRST_LINE + line, property=name)
        for name, value, line in loaded.bracketed
        if (link := parse_link(value))
    ]
    properties = loaded.properties
    return Frontmatter(
        raw, closing.end(), properties, _title(properties), aliases, tags, references, problems
    )


def _without_properties(raw: str | None, body_start: int, *problems: Problem) -> Frontmatter:
    return Frontmatter(raw, body_start, {}, None, [], set(), [], list(problems))


def _title(properties: dict[str, Any]) -> str | None:
    for key, value in properties.items():
        if key.lower() == "title" and type(value) in (str, int, float):
            return " ".join(str(value).split()) or None
    return None


def _aliases_and_tags(loaded: Loaded) -> tuple[list[str], set[str], list[Problem]]:
    aliases: list[str] = []
    tags: set[str] = set()
    problems = []
    for key, value in loaded.properties.items():
        name = key.lower()
        if name not in ("tags", "tag", "aliases", "alias"):
            continue
        is_tags = name.startswith("tag")
        has_commas = is_tags and isinstance(value, str) and "," in value
        items = value.split(",") if has_commas else value if isinstance(value, list) else [value]
        words = [item.strip() for item in items if isinstance(item, str) and item.strip()]
        if is_tags:
            tags.update(filter(None, (tag_name(word.removeprefix("#")) for word in words)))
        else:
            aliases += words
        if words and name in ("tag", "alias"):
            cure = f'Rename it to "{"tags" if is_tags else "aliases"}" and make it a list.'
            message = f'Obsidian ignores the property "{key}". {cure}'
        elif words and has_commas:
            message = "Obsidian ignores tags that are separated by commas in one text. Make them a list."
        else:
            continue
        problems.append(Problem("legacy-property", _FIRST_LINE + loaded.key_lines[key], message))
    return list(dict.fromkeys(aliases)), tags, problems
