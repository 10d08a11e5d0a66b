"""The text of one link, taken apart."""

import re
import unicodedata
from urllib.parse import unquote

from vaultkit.notes.limits import MAX_NAME_CHARS
from vaultkit.notes.model import Reference, ReferenceKind

# Each pattern stops at the next place where it could start again, which keeps a scan linear.
WIKILINK = re.compile(r"\[\[((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]")
_PLAIN = r"[^ \t\n()\\]++|\\[^ \t\n]"
_BALANCED = rf"(?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\))*+"
_TITLE = r"""(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|\([^()]*+\))"""
DESTINATION = re.compile(rf"\([ \t\n]*+(<[^<>\n]*+>|(?!<){_BALANCED})(?:[ \t\n]++{_TITLE})?[ \t\n]*+\)")
DEFINITION = re.compile(
    rf"\[(?!\^)([^\[\]\n]++)\]:[ \t]*+(<[^<>\n]++>|[^\s\[<#`%][^\s]*+)(?:[ \t]++{_TITLE})?[ \t]*+$", re.M
)
_LABEL = re.compile(r"\[((?:[^\[\]\\]++|\\.|\[[^\[\]]*+\])*+)\]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def parse_link(text: str) -> Reference | None:
    """The link, if `text` is one wikilink or internal Markdown link and nothing else. Its line is 1."""
    raw = text.strip()
    start = int(raw.startswith("!"))
    if match := WIKILINK.fullmatch(raw, start):
        return wikilink(raw, match[1], 1)
    if (label := _LABEL.match(raw, start)) and (match := DESTINATION.fullmatch(raw, label.end())):
        return markdown_link("markdown-image" if start else "markdown", raw, match[1], label[1], 1)
    return None


def wikilink(raw: str, inside: str, line: int, commented: bool = False) -> Reference | None:
    path, _, alias = inside.partition("|")
    target, fragment = split_target(path.strip().removesuffix("\\"))
    if not target and fragment is None:
        return None
    kind: ReferenceKind = "embed" if raw[0] == "!" else "wikilink"
    return Reference(kind, raw, target, fragment, alias.strip() or None, line, None, commented)


def markdown_link(
    kind: ReferenceKind, raw: str, destination: str, label: str, line: int, commented: bool = False
) -> Reference | None:
    """None for a destination that is empty or outside the vault."""
    if destination.startswith("<"):
        destination = destination[1:-1].strip()
    if ":" in destination and not destination.startswith(("./", "../")):
        return None
    target, fragment = split_target(unquote(_ESCAPE.sub(r"\1", destination)))
    if not target and fragment is None:
        return None
    return Reference(kind, raw, target, fragment, label.strip() or None, line, None, commented)


def split_target(text: str) -> tuple[str, str | None]:
    target, mark, fragment = normalise(text).partition("#")
    return target.strip(), fragment.strip() if mark else None


def normalise(text: str) -> str:
    """In NFC, with plain spaces for no-break ones (macOS puts U+202F in the names of screenshots)."""
    if text.isascii() or len(text) > MAX_NAME_CHARS:
        return text
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").replace("\u202f", " "))
