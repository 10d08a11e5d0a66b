"""The facade that the command line, the server and Python callers all use.

Each method imports what it needs, so that a command pays only for its own work.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vaultkit.config.settings import Options
from vaultkit.index.indexer import Request
from vaultkit.index.keeper import Keeper

if TYPE_CHECKING:
    from vaultkit.retrieval import answers

StrPath = str | os.PathLike[str]


class Vault:
    """An Obsidian vault behind its policy. Threads may share one.

    The arguments are the command line's flags; what is left out comes from variables and vaultkit.toml.
    Every call sees the notes and settings as they are now. With `watch`, a background thread keeps the
    index current, which makes calls quicker; close such a vault, or use it in a `with` block.
    `progress` is called with the notes done and in all while a call indexes.
    Warnings for the owner go to the logger "vaultkit".
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        policy: StrPath | None = None,
        protected_prefixes: Sequence[str] = (),
        sidecar: StrPath | None = None,
        repo: StrPath | None = None,
        model: StrPath | None = None,
        require_config: bool = False,
        watch: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        protected = (
            (protected_prefixes,) if isinstance(protected_prefixes, str) else tuple(protected_prefixes)
        )
        options = Options(
            _text(path), _text(policy), protected, _text(sidecar), _text(repo), _text(model), require_config
        )
        if watch:
            from vaultkit.index.live import LiveKeeper

            self._keeper: Keeper = LiveKeeper(options)
        else:
            self._keeper = Keeper(options, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops watching."""
        self._keeper.close()

    @property
    def root(self) -> Path:
        return self._keeper.setup().settings.root

    def search_knowledge(
        self,
        query: str,
        *,
        scope: answers.Scope = "default",
        project: str | None = None,
        type: str | None = None,
        status: str | None = None,
        folder: str | None = None,
        tags: Sequence[str] | None = None,
        properties: Mapping[str, Any] | None = None,
        modified_after: str | None = None,
        modified_before: str | None = None,
        limit: int | None = None,
        mode: answers.Mode = "hybrid",
        explain: bool = False,
    ) -> answers.SearchAnswer:
        """The notes that best match a query, each with excerpts that show why."""
        from vaultkit.retrieval.filters import Filters
        from vaultkit.retrieval.search import search

        filters = Filters.of(
            scope, project, type, status, folder, tags, properties, modified_after, modified_before
        )
        return self._keeper.answer(lambda view: search(view, query, filters, limit, mode, explain))

    def get_note_metadata(self, path: str) -> answers.MetadataAnswer:
        """A note's properties, outline and links, without its body."""
        from vaultkit.retrieval.metadata import metadata

        return self._keeper.answer(lambda view: metadata(view, path), search=False)

    def get_note_section(
        self, path: str, heading: str | None = None, *, max_chars: int | None = None, offset: int = 0
    ) -> answers.SectionAnswer:
        """One section or block of a note, or with `max_chars` alone, its body."""
        from vaultkit.retrieval.section import section

        return self._keeper.answer(lambda view: section(view, path, heading, max_chars, offset), search=False)

    def get_related_notes(
        self, path: str, *, limit: int | None = None, similar: bool = False
    ) -> answers.RelatedAnswer:
        """The notes that a note links to and is linked from, and with `similar`, unlinked notes like it."""
        from vaultkit.retrieval.related import related

        return self._keeper.answer(lambda view: related(view, path, limit, similar), search=bool(similar))

    def get_context(
        self,
        objective: str,
        *,
        scope: answers.Scope = "default",
        project: str | None = None,
        type: str | None = None,
        status: str | None = None,
        folder: str | None = None,
        tags: Sequence[str] | None = None,
        properties: Mapping[str, Any] | None = None,
        modified_after: str | None = None,
        modified_before: str | None = None,
        code_paths: Sequence[str] | None = None,
        max_chars: int | None = None,
    ) -> answers.ContextAnswer:
        """The best passages for a task within a budget, and what is missing from them."""
        from vaultkit.retrieval.context import context
        from vaultkit.retrieval.filters import Filters

        filters = Filters.of(
            scope, project, type, status, folder, tags, properties, modified_after, modified_before
        )
        return self._keeper.answer(lambda view: context(view, objective, filters, code_paths, max_chars))

    def list_notes(
        self,
        *,
        scope: answers.Scope = "default",
        project: str | None = None,
        type: str | None = None,
        status: str | None = None,
        folder: str | None = None,
        tags: Sequence[str] | None = None,
        properties: Mapping[str, Any] | None = None,
        modified_after: str | None = None,
        modified_before: str | None = None,
        sort: str = "path",
        limit: int | None = None,
        cursor: str | None = None,
    ) -> answers.ListAnswer:
        """The notes that pass the filters, in order, a page at a time."""
        from vaultkit.retrieval.filters import Filters
        from vaultkit.retrieval.listing import list_notes

        filters = Filters.of(
            scope, project, type, status, folder, tags, properties, modified_after, modified_before
        )
        return self._keeper.answer(lambda view: list_notes(view, filters, sort, limit, cursor), search=False)

    def get_vault_overview(self, *, scope: answers.Scope = "default") -> answers.OverviewAnswer:
        """The folders, tags and properties in a scope, with counts."""
        from vaultkit.retrieval.overview import overview

        return self._keeper.answer(lambda view: overview(view, scope), search=False)

    def index(self, *, verify: bool = False, rebuild: bool = False) -> answers.IndexAnswer:
        """Brings the index up to date. `verify` hashes every note; `rebuild` starts over."""
        snapshot, parsed, removed = self._keeper.refresh(Request(verify=verify, rebuild=rebuild))
        notes, passages = snapshot.size()
        mode: answers.Mode = "hybrid" if snapshot.setup.model else "keyword"
        return {"notes": notes, "parsed": len(parsed), "removed": removed, "passages": passages, "mode": mode}

    def init(self) -> Path:
        """Writes the vaultkit.toml that `vaultkit init --yes` would. Never overwrites one."""
        from vaultkit.owner.init import initialise

        return initialise(self._keeper.setup())

    def policy(self, path: str | None = None) -> dict[str, Any]:
        """The folder tree with its tiers, or the rule that decides one path."""
        from vaultkit.owner.policy import describe_policy

        return describe_policy(self._keeper.catalogue(), path)

    def inventory(self) -> dict[str, Any]:
        """Every unprotected file, with what was parsed from it."""
        from vaultkit.audit.inventory import inventory

        return self._keeper.answer(lambda view: inventory(view.snapshot), search=False)

    def audit(
        self,
        *,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
        stale_days: int | None = None,
        max_bytes: int | None = None,
        max_lines: int | None = None,
        near_threshold: float | None = None,
    ) -> dict[str, Any]:
        """A report of what needs cleaning up."""
        from vaultkit.audit.run import audit

        return self._keeper.answer(
            lambda view: audit(
                view.snapshot,
                only=only,
                skip=skip,
                stale_days=stale_days,
                max_bytes=max_bytes,
                max_lines=max_lines,
                near_threshold=near_threshold,
            ),
            search=False,
        )

    def review(self, report: Mapping[str, Any], *, historical_prefixes: Sequence[str] = ()) -> dict[str, Any]:
        """The cleanup manifest for a report on this vault. It applies nothing."""
        from vaultkit.audit.manifest import review

        return self._keeper.answer(
            lambda view: review(view.snapshot, report, historical_prefixes), search=False
        )


def keeper_of(vault: Vault) -> Keeper:
    """For vaultkit's own front ends, where they need more than the public methods."""
    return vault._keeper


def _text(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)
