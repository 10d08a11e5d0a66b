"""A check-up of the vault, its settings, the index and the models. It builds and repairs nothing."""

import os
import platform
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vaultkit import __version__
from vaultkit.config.discovery import find_vault
from vaultkit.config.load import load_settings
from vaultkit.config.settings import Options, Settings
from vaultkit.errors import ConfigError, ModelError
from vaultkit.index import place
from vaultkit.index.indexer import wanted_parts
from vaultkit.index.reading import Skipped, read_note
from vaultkit.index.setup import Setup
from vaultkit.index.shelf import Shelf, open_store
from vaultkit.index.snapshot import Snapshot
from vaultkit.index.store import DamagedError
from vaultkit.index.userkey import secret_path
from vaultkit.notes.marking import marking
from vaultkit.owner.cloud import sync_service
from vaultkit.owner.policy import policy_faults, protected_prefixes, tier_counts
from vaultkit.policy.gate import Listing
from vaultkit.policy.paths import kind_of
from vaultkit.policy.tiers import Tier

_MOST_FILES = 10


class Problem(NamedTuple):
    severity: str  # "error" needs the owner; with a "warning" vaultkit works all the same
    code: str
    message: str  # names the cause and the cure


def diagnose(options: Options) -> dict[str, Any]:
    """What cannot be known while the settings are invalid is null."""
    report: dict[str, Any] = {"version": __version__, "python": platform.python_version()}
    report |= dict.fromkeys(("vault", "settings", "protected", "notes", "index", "model"))
    problems: list[Problem] = []
    try:
        root, found_by = find_vault(options.vault, os.environ)
        report["vault"] = {"root": str(root.resolve()), "foundBy": found_by}
        _examine(Setup(load_settings(options)), report, problems)
    except ConfigError as error:
        problems.append(Problem("error", "invalid-settings" if report["vault"] else "no-vault", str(error)))
    problems.sort(key=lambda problem: problem.severity)
    ok = all(problem.severity != "error" for problem in problems)
    return {"ok": ok, **report, "problems": [problem._asdict() for problem in problems]}


def _examine(setup: Setup, report: dict[str, Any], problems: list[Problem]) -> None:
    report["settings"] = list(_settings(setup.settings))
    report["protected"] = protected_prefixes(setup)
    report["model"] = _model(setup, problems)
    snapshot, report["index"] = _index(setup, problems)
    report["notes"], report["index"]["pending"] = _notes(snapshot, problems)
    if report["index"]["state"] == "current" and report["index"]["pending"]:
        report["index"]["state"] = "behind"
    faults = dict.fromkeys(policy_faults(setup, snapshot.listing))
    problems += [Problem("error", code, message) for code, message in faults]
    if not report["notes"]["tier1"] and all(code != "no-policy" for code, _ in faults):
        message = "No note is tier1, so a default search finds nothing; `vaultkit policy` shows why."
        problems.append(Problem("error", "nothing-searchable", message))
    problems += _places(setup.settings, report["index"]["sidecar"])


def _settings(settings: Settings) -> Iterator[dict[str, Any]]:
    values: dict[str, Any] = {
        f"authority.{name}": [rule.text for rule in rules]
        for name, rules in reversed([*settings.authority.items()])
    }
    for section in ("budgets", "search", "audit"):
        values |= {f"{section}.{key}": value for key, value in getattr(settings, section)._asdict().items()}
    values |= {
        "sidecar": settings.sidecar and str(settings.sidecar),
        "repo": settings.repo and str(settings.repo),
    }
    for name, value in values.items():
        yield {"name": name, "value": _plain(value), "origin": settings.origins.get(name, "default")}
    if settings.ignore_filters:
        yield {
            "name": "userIgnoreFilters",
            "value": [*settings.ignore_filters],
            "origin": ".obsidian/app.json",
        }


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _model(setup: Setup, problems: list[Problem]) -> dict[str, Any]:
    search, found = setup.settings.search, setup.model
    works = setup.embedder() is not None
    if setup.model_warning:
        severity = "error" if search.model or found else "warning"
        problems.append(Problem(severity, "model-fallback" if works else "no-model", setup.model_warning))
    if search.rerank != "none":
        from vaultkit.models.rerank import Reranker

        try:
            Reranker(search.rerank)
        except ModelError as error:
            problems.append(Problem("error", "no-reranker", str(error)))
    return {
        "name": found and found.name,
        "folder": found and str(found.folder),
        "mode": "hybrid" if works else "keyword",
    }


def _index(setup: Setup, problems: list[Problem]) -> tuple[Snapshot, dict[str, Any]]:
    # Opening a store would make the user's key.
    shelf = Shelf(open_store(setup) if os.path.exists(secret_path("sidecar.key")) else None)
    parts = wanted_parts(setup, True)
    try:
        shelf.load(parts, repair=False)
    except DamagedError as fault:
        state = "damaged"
        message = f"The index cannot be used, because {fault}; `vaultkit index` rebuilds it."
        problems.append(Problem("warning", "damaged-index", message))
    else:
        state = "current" if shelf.store and shelf.store.has_files() else "missing"
    snapshot = Snapshot(setup, Listing({}), shelf.segments, {}).rechecked()
    stored = sum(int(segment.alive.sum()) for segment in shelf.segments)
    whole = all(part in segment.parts for segment in shelf.segments for part in parts)
    if state == "current" and not (whole and stored == len(snapshot.numbers)):
        state = "behind"
    settings = setup.settings
    sidecar = (
        shelf.store.folder.parents[1]
        if shelf.store
        else place.sidecar_folder(settings.root, settings.sidecar)
    )
    return snapshot, {"sidecar": str(sidecar), "state": state, "notes": len(snapshot.numbers)}


def _notes(snapshot: Snapshot, problems: list[Problem]) -> tuple[dict[str, int], int]:
    """The notes in each tier, and how many wait to be indexed."""
    setup, pending = snapshot.setup, 0
    tiers = [snapshot.tier(number) for number in snapshot.numbers.values()]
    warnings = [*snapshot.listing.warnings, *snapshot.note_warnings()]
    for path, file in snapshot.listing.files.items():
        if kind_of(path) != "markdown" or path in snapshot.numbers:
            continue
        content = read_note(setup.gate, file)
        if isinstance(content, Skipped):
            tiers += [Tier.PROTECTED] if content.protected else []
            warnings += [(path, content.warning)] if content.warning else []
        else:
            tiers.append(setup.policy.tier(path, marking(content.text).lowering))
            pending += 1
    problems += [
        Problem("warning", "file", f"{path}: {text}") for path, text in sorted(warnings)[:_MOST_FILES]
    ]
    if len(warnings) > _MOST_FILES:
        message = (
            f"{len(warnings) - _MOST_FILES:,} more files have warnings; `vaultkit inventory` lists them all."
        )
        problems.append(Problem("warning", "file", message))
    return tier_counts(tiers), pending


def _places(settings: Settings, sidecar: str) -> Iterator[Problem]:
    if service := sync_service(Path(sidecar)):
        yield Problem(
            "warning",
            "synced-sidecar",
            f"The index is in {service}, which uploads it after every edit and may keep old copies; "
            "move it with `--sidecar FOLDER` or VAULTKIT_SIDECAR.",
        )
    existing = next(folder for folder in (Path(sidecar), *Path(sidecar).parents) if os.path.exists(folder))
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        message = (
            f"{existing} is not a writable folder, so no index can be saved; choose another with `--sidecar`."
        )
        yield Problem("error", "unwritable-sidecar", message)
    if settings.repo and not os.path.isdir(settings.repo):
        message = f"The repository {settings.repo} is not a folder; correct {settings.origins['repo']}."
        yield Problem("error", "no-repo", message)
