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
    if answer["nextOffset"] is None:
        return answer["content"]
    return (
        f"{answer['content']}\n\n[vaultkit: cut at the budget. "
        f"For the rest, call get_note_section with offset {answer['nextOffset']}.]"
    )
