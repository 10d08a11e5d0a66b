"""The `vaultkit` property, by which a note lowers or protects itself.

Missing a marking would expose a note, so this reads far more than Obsidian takes for frontmatter.
It looks at the head of the text alone, and loads YAML only when there may be something to find.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, get_args

from vaultkit.notes.limits import MAX_FRONTMATTER_CHARS, MAX_FRONTMATTER_DEPTH
from vaultkit.notes.model import Lowering, Marking

CLOSING_FENCE = re.compile(r"\n---[ \t]*+(?:\n|\Z)")

_ORDER: tuple[Lowering, ...] = get_args(Lowering)
_UNMARKED = Marking(None)
_INVISIBLE = "\0\xad\u200b-\u200f\u2060\ufeff"
_UNSEEN = re.compile(f"[{_INVISIBLE}]")
# Also past a BOM that was once read as Windows-1252 and saved again.
_OPENING = re.compile(rf"(?:[\s{_INVISIBLE}]++|ï»¿)*+(?:(-\0*+-\0*+-[-\0]*+[ \t]*+)|\Z)")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U000([0-9a-fA-F]{5})|\n[ \t]*)")

# A level takes a bracket or a column of indentation, and one of either can open two levels.
_FEW = MAX_FRONTMATTER_DEPTH // 4 - 1
_INDENTED = re.compile(f"[ \t?:-]{{{_FEW}}}")

_KEY = r"""(?:[&!][^\s,{\[]*+[ \t]++){0,2}["'“”‘’]?vaultkit["'“”‘’]?\s*+[:=]++"""
_BLOCK_ENTRY = rf"^[ \t?>-]*+{_KEY}(.*+(?:\n++[ \t-].*+)*+)"
_FLOW_ENTRY = rf"""[{{\[,](?:[ \t]*+|\s*+(?="vaultkit": *+["\[])){_KEY}\s*+(\[[^\]]*+|[^,}}\n]*+)"""
_ENTRY = re.compile(f"{_BLOCK_ENTRY}|{_FLOW_ENTRY}", re.M)
_UNINDENTED = re.compile(r"^vaultkit[ \t]*+:", re.M)
_RUN_ON = re.compile(r"""vaultkit["']?:[ \t"']*+protected""")  # after a line break was lost
_REMARK = re.compile(r"(?<=\s)#.*")
_WORD = re.compile(r"""[^\s,\[\]"'-]+""")


def marking(text: str) -> Marking:
    """What the note asks for. The first 256 KiB of a file give the same answer as all of it."""
    head = text[: MAX_FRONTMATTER_CHARS + 1]
    opening = _OPENING.match(head)
    if opening is None:
        return _UNMARKED
    closing = CLOSING_FENCE.search(head, opening.end())
    end = closing.end() if closing else len(head)
    if end > MAX_FRONTMATTER_CHARS:
        return _past_limit(f"it does not end within {MAX_FRONTMATTER_CHARS:,} characters")
    block = head[opening.end() : closing.start() + 1 if closing else end]
    legible = _fold(_ESCAPE.sub(_unescape, block) if "\\" in block else block)
    if "vaultkit" not in legible and not _may_pass_a_limit(block):
        return _UNMARKED

    from vaultkit.notes.yamlcore import Refused, load

    loaded = load(block)
    if not isinstance(loaded, Refused):
        values = list(_loaded_values(loaded.properties))
        # Two stray quotes can swallow the line between them, and leave valid YAML.
        if values or not _UNINDENTED.search(legible):
            return _strictest(values)
    elif loaded.past_limit:
        return _past_limit(loaded.cause)
    return _strictest(list(_written_values(legible)))


def _fold(text: str) -> str:
    if not text.isascii() or "\0" in text:
        text = _UNSEEN.sub("", text)
        # In slices, because normalising is quadratic in a run of accents.
        text = "".join(unicodedata.normalize("NFKC", text[at : at + 256]) for at in range(0, len(text), 256))
    return text.casefold()


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[match.lastindex], 16)) if match.lastindex else ""


def _may_pass_a_limit(block: str) -> bool:
    has_aliases = "&" in block and "*" in block
    return has_aliases or block.count("[") + block.count("{") > _FEW or bool(_INDENTED.search(block))


def _loaded_values(value: Any, top: bool = True) -> Iterator[str]:
    """Under another property, as after a slip of indentation, only a tier's name is taken for a marking."""
    if isinstance(value, list):
        for item in value:
            yield from _loaded_values(item, top=False)
    elif isinstance(value, dict):
        for key, held in value.items():
            # `vaultkit:protected` and Dataview's `vaultkit:: protected` leave a colon in the key.
            name, _, rest = _fold(key).partition(":")
            if name.strip() == "vaultkit":
                items = [rest] if rest and held is None else held if held and type(held) is list else [held]
                words = [_fold(item).strip() if isinstance(item, str) else "" for item in items]
                yield from (word for word in words if top or word in _ORDER)
            yield from _loaded_values(held, top=False)


def _written_values(block: str) -> Iterator[str]:
    """From a block that is not valid YAML."""
    if _RUN_ON.search(_REMARK.sub("", block)):
        yield "protected"
    for match in _ENTRY.finditer("\n".join(block.splitlines())):
        yield from _WORD.findall(_REMARK.sub("", match[1] or match[2] or "")) or [""]


def _strictest(values: list[str]) -> Marking:
    if "protected" not in values and any(value not in _ORDER for value in values):
        return Marking(
            "protected",
            "The vaultkit property has an unknown value, so the note is protected. "
            f"Set it to one of {', '.join(_ORDER)}, or remove it.",
        )
    return Marking(next((lowering for lowering in reversed(_ORDER) if lowering in values), None))


def _past_limit(cause: str) -> Marking:
    return Marking(
        "protected",
        f"The frontmatter cannot be checked for a vaultkit property ({cause}), so the note is protected. "
        "Make it smaller, or remove the opening --- if it is not frontmatter.",
    )
