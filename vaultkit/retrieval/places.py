"""The line on which a note states its title, an alias, a tag or a property."""

import re

from vaultkit.index.catalogue import Layout
from vaultkit.index.fields import Field

_KEYS = {"title": ("title",), "alias": ("aliases", "alias"), "tag": ("tags", "tag")}
_TAG = re.compile(r"#([^\s#]+)")


def line_of(field: Field, text: str, layout: Layout) -> int | None:
    """None where no line does, as for a title that is the file's name."""
    if field.kind in ("path", "folder"):
        return None
    body = layout.passages[0].start if layout.passages else len(text)
    if line := _in_frontmatter(field, text[:body]):
        return line
    if field.kind == "title":
        return next((each.line for each in layout.passages if each.headings == [field.text]), None)
    if field.kind == "tag":
        for found in _TAG.finditer(text, body):
            if found[1].lower().startswith(field.text) and not any(
                first <= found.start() < last for first, last in layout.comments
            ):
                return text.count("\n", 0, found.start()) + 1
    return None


def _in_frontmatter(field: Field, head: str) -> int | None:
    keys, value = _KEYS.get(field.kind, (field.key.lower(),)), field.text.lower()
    own = None  # the line of the property, for a value that is folded or escaped
    within = False
    for number, line in enumerate(head.lower().split("\n"), 1):
        if line[:1] not in " \t-#":
            key, _, line = line.partition(":")
            if within := key.strip("\"' ") in keys:
                own = number
        if within and value in line:
            return number
    return own if field.key else None
