"""The deterministic repairs of a manifest, as a patch for the owner to apply."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vaultkit.audit.recase import corrected, recase
from vaultkit.audit.recovery import place_in_repository
from vaultkit.audit.survey import Survey
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.canvas import parse_canvas
from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.notes.model import Reference
from vaultkit.notes.parse import parse_note

_CONTEXT = 3
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")  # as git splits them: a lone CR ends no line
_NEEDS_QUOTING = re.compile(rb'[\x00-\x1f"\\\x7f]')


class Patch(NamedTuple):
    data: bytes
    repairs: int  # links
    left_out: list[str]  # files with a repair that must be made by hand, or audited again


def make_patch(snapshot: Snapshot, manifest: Mapping[str, Any]) -> Patch:
    """The manifest only chooses the links. What they become is worked out from the vault as it is."""
    survey = Survey(snapshot)
    items = [item for item in manifest["items"] if item["category"] == "deterministic_repairs"]
    chosen = {
        (item["paths"][0], (item["target"] or "").casefold())
        for item in items
        if not item["changedSinceAudit"]
    }
    corrections: defaultdict[str, dict[str, str]] = defaultdict(dict)
    wanted: defaultdict[str, int] = defaultdict(int)
    for link in survey.links:
        source, target = link.source, link.reference.target
        if (
            link.status == "case-mismatch"
            and link.shown
            and link.path
            and (source, target.casefold()) in chosen
        ):
            wanted[source] += 1
            new = corrected(target, link.path)
            # `[[note]]` for `Note.MD` has no spelling that would do.
            if survey.resolver.resolve(new, source)[:2] == (link.path, "resolved"):
                corrections[source][target] = new
    changes, mended = {}, {}
    for path, targets in sorted(corrections.items()):
        is_note = path in survey.notes
        try:
            old = snapshot.read(snapshot.numbers[path]).data if is_note else _canvas(survey, path)
        except OSError:
            continue
        new_data, count = recase(old, targets, _note_links if is_note else _canvas_links)
        if count:
            changes[path], mended[path] = (old, new_data), count
    for path in _regrouped(survey, changes):
        del changes[path], mended[path]
    # In a subfolder of a repository, git guesses that a path which starts with that folder's name is
    # from the repository's root. Git's own header, with such paths, leaves it nothing to guess.
    prefix = place_in_repository(survey.gate) if changes else ""
    if not any(path.startswith(prefix) for path in changes):
        prefix = ""
    data = b"".join(_diff(prefix, survey.files[path].spelling, *change) for path, change in changes.items())
    whole = {path for path, count in mended.items() if count >= wanted[path]}
    return Patch(data, sum(mended.values()), sorted({item["paths"][0] for item in items} - whole))


def _canvas(survey: Survey, path: str) -> bytes:
    return survey.gate.read(survey.files[path], MAX_NOTE_BYTES)[0]


def _note_links(data: bytes) -> Sequence[Reference]:
    return parse_note(data).references


def _canvas_links(data: bytes) -> Sequence[Reference]:
    return parse_canvas(data).references


def _regrouped(survey: Survey, changes: Mapping[str, tuple[bytes, bytes]]) -> list[str]:
    """The files whose repair would make or break a set of exact copies. Those need a decision first."""
    before = {path: survey.sha256(path) for path in (*survey.notes, *survey.canvases)}
    after = before | {path: hashlib.sha256(new).hexdigest() for path, (_, new) in changes.items()}
    were: defaultdict[str | None, set[str]] = defaultdict(set)
    are: defaultdict[str | None, set[str]] = defaultdict(set)
    for path in before:
        were[before[path]].add(path)
        are[after[path]].add(path)
    return [path for path in changes if were[before[path]] != are[after[path]]]


def _diff(prefix: str, path: str, old: bytes, new: bytes) -> bytes:
    """A repair never adds or removes a line, so the two versions line up."""
    first, second = _name(f"a/{prefix}{path}"), _name(f"b/{prefix}{path}")
    out = [b"diff --git %s %s\n" % (first, second)] if prefix else []
    out.append(b"--- %s\t\n+++ %s\t\n" % (first, second))
    pairs = list(zip(_LINE.findall(old), _LINE.findall(new), strict=True))
    hunks: list[list[int]] = []
    for at, (was, now) in enumerate(pairs):
        if was != now:
            if not hunks or at - _CONTEXT > hunks[-1][1]:
                hunks.append([max(at - _CONTEXT, 0), 0])
            hunks[-1][1] = min(at + _CONTEXT + 1, len(pairs))
    for start, end in hunks:
        out.append(b"@@ -%d,%d +%d,%d @@\n" % (start + 1, end - start, start + 1, end - start))
        for was, now in pairs[start:end]:
            for line in [b" " + was] if was == now else [b"-" + was, b"+" + now]:
                out.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(out)


def _name(path: str) -> bytes:
    name = path.encode(errors="surrogateescape")
    escaped = _NEEDS_QUOTING.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"%s"' % escaped
