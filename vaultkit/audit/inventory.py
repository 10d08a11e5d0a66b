"""Every unprotected file, with what was parsed from it."""

from collections import defaultdict
from typing import Any

from vaultkit.audit.survey import Link, Survey
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.model import Note
from vaultkit.policy.paths import kind_of
from vaultkit.policy.tiers import authority


def inventory(snapshot: Snapshot) -> dict[str, Any]:
    survey = Survey(snapshot)
    references: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for link in survey.links:
        if link.shown:
            references[link.source].append(_reference(link))
    return {
        "vaultRoot": str(snapshot.settings.root),
        "notes": [
            {**_file(survey, path), **_note(survey, path, note), "references": references[path]}
            for path, note in survey.notes.items()
        ],
        "assets": [_file(survey, path) for path in survey.assets],
        "canvases": [
            {**_file(survey, path), "references": references[path], "parseError": canvas.parse_error}
            for path, canvas in survey.canvases.items()
        ],
        "warnings": survey.warnings(),
    }


def _file(survey: Survey, path: str) -> dict[str, Any]:
    file = survey.files[path]
    return {
        "path": path,
        "kind": kind_of(path),
        "sizeBytes": file.size,
        "mtimeMs": file.mtime_ns // 1_000_000,
        "hash": survey.sha256(path),
    }


def _note(survey: Survey, path: str, note: Note) -> dict[str, Any]:
    errors = (problem.message for problem in note.problems if problem.code == "invalid-frontmatter")
    return {
        "authority": authority(survey.tier(path)),
        "frontmatter": {
            "raw": note.frontmatter,
            "data": note.card.properties,
            "parseError": next(errors, None),
        },
        "aliases": note.card.aliases,
        "tags": note.card.tags,
        "headings": [heading._asdict() for heading in note.headings],
        "blockReferences": [{"id": block.id, "line": block.line} for block in note.blocks],
        "lineCount": note.line_count,
    }


def _reference(link: Link) -> dict[str, Any]:
    reference = link.reference
    return {
        "kind": reference.kind,
        "sourcePath": link.source,
        "raw": reference.raw,
        "target": reference.target,
        "fragment": reference.fragment,
        "alias": reference.alias,
        "line": reference.line,
        "status": link.status,
        "resolvedPath": link.path,
    }
