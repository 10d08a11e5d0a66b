"""Notes as resources."""

from typing import TYPE_CHECKING
from urllib.parse import unquote

from vaultkit.config.settings import Budgets
from vaultkit.errors import RequestError

if TYPE_CHECKING:
    from vaultkit.retrieval.answers import SectionAnswer
    from vaultkit.vault import Vault

_BASE = "vault://note/"
TEMPLATE = _BASE + "{path}{?heading}"
_CUT = "\n\n[vaultkit: cut at the budget. For the rest, call get_note_section with offset {}.]"


def read_note(vault: "Vault", budgets: Budgets, uri: str) -> "SectionAnswer":
    if not uri.startswith(_BASE):
        raise RequestError(f"A resource is {_BASE}PATH, or {_BASE}PATH?heading=HEADING; use one of these.")
    path, _, heading = uri.removeprefix(_BASE).partition("?heading=" if "?heading=" in uri else "#")
    path = unquote(path)
    if heading:
        return vault.get_note_section(path, unquote(heading))
    # An escaped "#" is part of a file's name or names a section, and the two have different budgets.
    most = budgets.max_full_note_chars
    return vault.get_note_section(
        path, max_chars=min(most, budgets.max_section_chars) if "#" in path else most
    )


def as_text(answer: "SectionAnswer") -> str:
    """Text that was cut says so, within the same budget, unless that would take most of it."""
    content, end = answer["content"], answer["nextOffset"]
    kept = len(content) - len(_CUT.format(end))
    if end is None or kept < len(content) // 2:
        return content
    return content[:kept] + _CUT.format(end - len(content) + kept)
