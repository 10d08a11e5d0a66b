"""Correcting the case of links in a file's bytes, and nothing else.

The parser gives a link's line but not its column, and the same text may stand in a code span beside it.
So an edit is kept only if parsing the result shows that it changed the link that was meant.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from unicodedata import normalize
from urllib.parse import quote

from vaultkit.notes import linktext
from vaultkit.notes.model import Reference

Parse = Callable[[bytes], Sequence[Reference]]
Edit = tuple[int, int, str]  # start, end, replacement

_LINE_END = re.compile(r"\r\n|\r|\n")
_MOST_TRIALS = 200


def corrected(target: str, path: str) -> str:
    """The target as written, with each name in the case that the file has."""
    names = linktext.normalise(path).split("/")
    parts = target.split("/")
    if parts[-1].casefold() != names[-1].casefold():
        names[-1] = names[-1][: -len(".md")]
    for back in range(1, min(len(parts), len(names)) + 1):
        if parts[-back].casefold() == names[-back].casefold():
            parts[-back] = names[-back]
    return "/".join(parts)


def recase(data: bytes, corrections: Mapping[str, str], parse: Parse) -> tuple[bytes, int]:
    """The bytes with these targets corrected, and how many links that mended."""
    text = data.decode(errors="surrogateescape")
    before = parse(data)
    starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
    found: set[Edit] = set()
    for target, line, extra in {(each.target, each.line, each.raw.count("\n")) for each in before}:
        if target in corrections and line <= len(starts):
            end = starts[line + extra] if line + extra < len(starts) else len(text)
            found.update(_edits(text, starts[line - 1], end, target, corrections[target]))

    def applied(edits: Sequence[Edit]) -> bytes:
        pieces, done = [], 0
        for start, end, replacement in edits:
            pieces += [text[done:start], replacement]
            done = end
        return "".join([*pieces, text[done:]]).encode(errors="surrogateescape")

    def is_sound(edits: Sequence[Edit]) -> bool:
        after = parse(applied(edits))
        if len(after) != len(before):
            return False
        changed = [
            (old, new) for old, new in zip(before, after, strict=True) if _meaning(old) != _meaning(new)
        ]
        return len(changed) == len(edits) and all(
            _meaning(new) == _meaning(old._replace(target=corrections.get(old.target, "")))
            for old, new in changed
        )

    edits = sorted(found)
    if not is_sound(edits):
        edits = [edit for edit in edits[:_MOST_TRIALS] if is_sound([edit])]
        if not is_sound(edits):
            return data, 0
    return applied(edits), len(edits)


def _meaning(reference: Reference) -> tuple[object, ...]:
    # Not the label: that of a link around an image holds the image's own target.
    return reference.kind, reference.target, reference.fragment, reference.line


def _forms(char: str) -> list[str]:
    """The ways to write a character in a wikilink, a Markdown address, JSON or YAML."""
    forms = []
    for spelled in (char, normalize("NFD", char)):
        forms += [spelled, quote(spelled, safe=""), json.dumps(spelled)[1:-1]]
        forms.append("".join(f"%{byte:02x}" for byte in spelled.encode()))
        forms.append(forms[-1].upper())
    return [*forms, f"\\{char}", char * 2 if char == "'" else char, "\xa0" if char == " " else char]


def _edits(text: str, start: int, end: int, old: str, new: str) -> list[Edit]:
    """Each place where the target opens a link. A letter keeps the encoding that it was written in."""
    if len(old) != len(new):  # such as ß for SS
        return []
    letters = "".join(f"({'|'.join(map(re.escape, dict.fromkeys(_forms(char))))})" for char in old)
    pattern = re.compile(rf"""(?:\[\[|\]\(\s*+<?|")[ \t]*+{letters}(?=[\s\]|#)>"\\]|%23)""")
    return [
        (
            match.start(1),
            match.end(),
            "".join(
                written if was == now else _forms(now)[_forms(was).index(written)]
                for was, now, written in zip(old, new, match.groups(), strict=True)
            ),
        )
        for match in pattern.finditer(text, start, end)
    ]
