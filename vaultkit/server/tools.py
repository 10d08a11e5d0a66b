"""The tools as a client sees them. Every byte here is paid for in each of an agent's conversations."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from vaultkit.config.settings import Budgets
from vaultkit.errors import RequestError, did_you_mean

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_TEXTS: Schema = {"type": "array", "items": _TEXT, "maxItems": 20}
_PATH: Schema = {**_TEXT, "description": "A result's path, or a note's name"}
_SCOPE: Schema = {**_TEXT, "enum": ["default", "tier2", "source"]}
_FILTERS: dict[str, Schema] = {
    "scope": _SCOPE,
    "project": _TEXT,
    "type": _TEXT,
    "status": _TEXT,
    "folder": _TEXT,
    "tags": {**_TEXTS, "description": "All must match"},
    "properties": {"type": "object", "description": "Name to a value or {gte,lte}"},
    "modifiedAfter": {**_TEXT, "description": "ISO 8601"},
    "modifiedBefore": _TEXT,
}


class Tool(NamedTuple):
    name: str  # also the name of Vault's method
    description: str
    arguments: dict[str, Schema]
    required: tuple[str, ...] = ()

    def input_schema(self) -> Schema:
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": self.arguments, **required, "additionalProperties": False}

    def keywords(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments for Vault's method, which checks their values. Null counts as left out."""
        for name in given:
            if name not in self.arguments:
                cure = did_you_mean(name, self.arguments) or f" It takes {', '.join(self.arguments)}."
                raise RequestError(f'{self.name} has no argument "{name[:100]}".{cure}')
        for name in self.required:
            if given.get(name) is None:
                raise RequestError(f'{self.name} needs the argument "{name}"; add it.')
        return {_snake_case(name): value for name, value in given.items() if value is not None}


def core_tools(budgets: Budgets) -> list[Tool]:
    """The four that `knowledge-vault-mcp` offers."""
    limit = {**_count(budgets.max_search_results), "default": budgets.default_search_limit}
    return [
        Tool(
            "search_knowledge",
            "Search the vault's notes by keyword and meaning. Gives paths and short excerpts with their headings; "
            'read on with get_note_section. Query syntax: "exact phrase", -word, tag:, path:, file:, '
            "[property:value]. Scope default is curated notes, tier2 adds historical ones, source is raw material.",
            {
                "query": _sentence(500),
                **_FILTERS,
                "limit": limit,
                "mode": {**_TEXT, "enum": ["hybrid", "keyword", "semantic"]},
                "explain": {**_FLAG, "description": "Show each score's parts"},
            },
            ("query",),
        ),
        Tool(
            "get_note_metadata",
            "A note's outline, properties, links and backlinks, without its body. Use it to choose a section.",
            {"path": _PATH},
            ("path",),
        ),
        Tool(
            "get_note_section",
            "Read one section of a note, with its subsections. Without heading, reads from the top and needs "
            "maxChars. If truncated, pass nextOffset as offset.",
            {
                "path": _PATH,
                "heading": {**_TEXT, "description": "Heading, Parent#Child or ^block"},
                "maxChars": {
                    **_count(max(budgets.max_section_chars, budgets.max_full_note_chars)),
                    "description": f"Up to {budgets.max_section_chars} with heading, "
                    f"{budgets.max_full_note_chars} without",
                },
                "offset": {"type": "integer", "minimum": 0},
            },
            ("path",),
        ),
        Tool(
            "get_related_notes",
            "The notes that a note links to or is linked from.",
            {
                "path": _PATH,
                "limit": limit,
                "similar": {**_FLAG, "description": "Add unlinked notes like it"},
            },
            ("path",),
        ),
    ]


def all_tools(budgets: Budgets) -> list[Tool]:
    return [
        *core_tools(budgets),
        Tool(
            "get_context",
            "Start a task here: the best passages for an objective within a budget, gaps (weak, missing, stale or "
            "conflicting evidence) and a next call, if one would help.",
            {
                "objective": _sentence(2_000),
                **_FILTERS,
                "codePaths": {**_TEXTS, "description": "Repository files that the task touches"},
                "maxChars": {**_count(16_000), "default": budgets.max_section_chars},
            },
            ("objective",),
        ),
        Tool(
            "list_notes",
            "List notes by filter, without a query: a project's accepted decisions, or what changed this week. "
            "Pass nextCursor as cursor for more.",
            {
                **_FILTERS,
                "sort": {**_TEXT, "description": "path, modified or a property; - first for descending"},
                "limit": {**_count(100), "default": 20},
                "cursor": _TEXT,
            },
        ),
        Tool(
            "get_vault_overview",
            "A scope's folders, tags and property names, with counts. Use it to choose filters.",
            {"scope": _SCOPE},
        ),
    ]


def _count(most: int) -> Schema:
    return {"type": "integer", "minimum": 1, "maximum": most}


def _sentence(most: int) -> Schema:
    return {**_TEXT, "minLength": 1, "maxLength": most}


def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()
