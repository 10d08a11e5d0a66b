"""From a file's name and bytes to Markdown."""

import codecs
import posixpath
import re
from contextlib import suppress

from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.notes.marking import marking
from vaultkit.notes.text import decode, well_formed
from vaultkit.sources import chats, structured
from vaultkit.sources.converter import Converter
from vaultkit.sources.delimited import delimited
from vaultkit.sources.document import Document, Unfit, Unwanted
from vaultkit.sources.markdown import fenced, uncommented
from vaultkit.sources.masking import masked

UNSUPPORTED = "This type cannot be imported; save it as PDF, DOCX, PPTX, XLSX, HTML or text."
TOO_LONG = f"Its text is over the limit of {MAX_NOTE_BYTES >> 20} MB for a note; split it."
_GUESSED = "It is not UTF-8, so its encoding was guessed; check the note's accented letters."

_PACKAGED = (".pdf", ".docx", ".pptx", ".xlsx")
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_PROSE = (".txt", ".text", ".rst", ".adoc", ".org")
_JSON_LINES = (".jsonl", ".ndjson")
_CODE = (
    "bash bat c cc cfg cjs clj cmake conf cpp cs css dart diff dockerfile el erl ex exs fs go gradle graphql groovy "
    "h hcl hpp hs ini java jl js jsonc jsx kt kts log lua m makefile mjs ml nix patch php pl proto ps1 py pyi r rb "
    "rs scala scss sh sql svelte swift tex tf toml ts tsx vue xml yaml yml zig zsh"
)
_KNOWN = {*_PACKAGED, *_HTML, *_MARKDOWN, *_PROSE, *_JSON_LINES, ".csv", ".tsv", ".json", ".ipynb"}
_KNOWN |= {f".{ending}" for ending in _CODE.split()}

_BINARY = re.compile("[\0-\x06\x0e-\x19\x1c-\x1e]")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*+[A-Za-z]|[\0-\x08\x0e-\x1f\x7f]")  # with a terminal's colours
_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.I)
_PASTED = re.compile(r"```\w*+\n(.*)\n```", re.S)  # as copied from a chat
_FRONTMATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)\n---[ \t]*+(?:\n|\Z)", re.S)


def _ending(name: str) -> str:
    """A name with no ending is its own: `Makefile` gives `.makefile`."""
    name = posixpath.basename(name).lower()
    return posixpath.splitext(name)[1] or f".{name}"


def is_known(name: str) -> bool:
    """Whether a file in a folder is worth opening. One that is named may be any text."""
    return _ending(name) in _KNOWN


def to_markdown(name: str, data: bytes, converter: Converter, named: bool) -> Document:
    ending = _ending(name)
    if not data:
        raise Unwanted("It is empty; there is nothing to import.")
    if ending in _PACKAGED:
        document = converter.convert(ending, data)
    else:
        text, guess = _text(data, ending)
        document = _from_text(text, ending, converter, named)
        document = document._replace(remark=" ".join(filter(None, (document.remark, guess))) or None)
    if len(document.markdown) > MAX_NOTE_BYTES:
        raise Unfit(TOO_LONG)
    markdown = _UNPRINTABLE.sub("", re.sub("\r\n?|[\v\f]", "\n", well_formed(document.markdown)))
    if not markdown.strip():
        raise Unfit("It holds no text; if it is made of pictures, run OCR on them first.")
    markdown = uncommented(markdown.strip("\n").rstrip(), keep_closed=ending in _MARKDOWN)
    return document._replace(markdown=markdown)


def _text(data: bytes, ending: str) -> tuple[str, str | None]:
    text, problem = decode(data)
    head = text[:8_192].rstrip("\0")
    if len(_BINARY.findall(head)) > 2 + len(head) // 100 or head.startswith(("{\\rtf", "%PDF-")):
        if ending in _KNOWN:
            raise Unfit("It is corrupt, or not the text that its name says; save it again as UTF-8.")
        raise Unwanted(UNSUPPORTED)
    text = _UNPRINTABLE.sub("", text)
    if not text.strip():
        raise Unwanted("It is empty; there is nothing to import.")
    if problem and ending in _HTML and (declared := _CHARSET.search(data[:4_096])):
        with suppress(LookupError, UnicodeError):
            # To a browser, Latin-1 means Windows-1252, and UTF-16 cannot be declared in ASCII.
            codec = codecs.lookup(declared[1].decode()).name
            if codec != "iso8859-1" and not codec.startswith("utf"):
                return data.decode(codec), None
    return text, _GUESSED if problem else None


def _from_text(text: str, ending: str, converter: Converter, named: bool) -> Document:
    # By content, so that a log with another ending does not bring its tool output in.
    may_be_log = ending in _JSON_LINES or text.lstrip().startswith("{")
    if may_be_log and chats.is_chat(records := structured.records(text)):
        if not named:
            raise Unwanted("A chat log is imported only when it is named; give its own path.")
        return chats.dialogue(records)
    if ending in _HTML:
        return converter.convert(".html", text.encode())
    if ending == ".ipynb":
        return Document(structured.notebook(text))
    if len(text) > MAX_NOTE_BYTES:
        raise Unfit(TOO_LONG)
    if ending in _JSON_LINES:
        if not records:
            raise Unfit("No line of it is a JSON object; mend it, or rename it to .txt.")
        # It may be the log of some other agent.
        return Document(masked(structured.json_lines(text))[0])
    if ending in (".json", ".csv", ".tsv") and (pasted := _PASTED.fullmatch(text.strip())):
        text = "\n" + pasted[1]  # so that a fault keeps its line number
    if ending == ".json":
        return Document(structured.json_document(text))
    if ending in (".csv", ".tsv"):
        return Document(delimited(text))
    if ending in _MARKDOWN or ending in _PROSE:
        return _prose(text)
    return Document(fenced(text, ending[1:] if ending in _KNOWN else ""))


def _prose(text: str) -> Document:
    """Its own frontmatter is shown as code."""
    remark = None
    if marking(text).lowering == "protected":
        remark = (
            "Its own `vaultkit` property does not carry over; set the note's to `protected` if it is private."
        )
    if front := _FRONTMATTER.match(text):
        text = f"{fenced(front[1], 'yaml')}\n\n{text[front.end() :].lstrip(chr(10))}"
    return Document(text, remark)
