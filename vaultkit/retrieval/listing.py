"""list_notes."""

import base64
import json
from collections.abc import Callable

import numpy as np

from vaultkit.errors import RequestError
from vaultkit.index.keeper import View
from vaultkit.index.snapshot import Snapshot
from vaultkit.notes.values import moment_of, text_of, values_of
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments, notices
from vaultkit.retrieval.answers import ListAnswer
from vaultkit.retrieval.budget import largest_that_fits
from vaultkit.retrieval.conditions import number_of
from vaultkit.retrieval.corpus import corpus_of
from vaultkit.retrieval.filters import Filters
from vaultkit.retrieval.summaries import listed

DEFAULT_LIMIT = 20
MAX_LIMIT = 100

Key = tuple[int, float, str]  # numbers and dates, then text, then notes without the property
_MISSING: Key = (2, 0, "")


def list_notes(view: View, filters: Filters, sort: object, limit: object, cursor: object) -> ListAnswer:
    snapshot = view.snapshot
    order = arguments.text(sort, "sort", 200).strip()
    count = arguments.integer(limit, "limit", 1, MAX_LIMIT, DEFAULT_LIMIT)
    descending, key_of = order.startswith("-"), _sort_key(snapshot, order.removeprefix("-"))
    notes = np.flatnonzero(
        filters.narrow(snapshot, corpus_of(snapshot, SCOPES[filters.scope]).notes)
    ).tolist()
    rows = [(key_of(note), snapshot.paths[note], note) for note in notes]
    warnings = notices.standing(view)
    if rows and all(key == _MISSING for key, _, _ in rows):
        message = (
            f'None of these notes has a value for "{order.removeprefix("-")}", so they are in order of path; '
            "sort by path, modified or a property that they have."
        )
        warnings.append({"code": "not-sorted", "message": message})
    # The cursor takes its place among the rows, so a page follows on even if its last note has gone.
    mark = None if cursor is None else (*_decode(cursor, order), len(snapshot.paths))
    rows += [mark] if mark else []
    rows.sort(key=lambda row: row[1:])
    rows.sort(key=lambda row: row[0], reverse=descending)
    rows.sort(key=lambda row: row[0][0])  # "date: TBD" is not the newest
    rows = rows[rows.index(mark) + 1 :] if mark else rows
    page = [
        listed(path, snapshot.cards[note], snapshot.tier(note), snapshot.check(note))
        for _, path, note in rows[:count]
    ]

    def answer(kept: int) -> ListAnswer:
        return {
            "results": [result for result, _ in page[:kept]],
            "total": len(notes),
            "nextCursor": _encode(order, *rows[max(kept, 1) - 1][:2]) if kept < len(rows) else None,
            "warnings": warnings,
            "truncated": any(cut for _, cut in page[:kept]),
        }

    return largest_that_fits(answer, len(page), snapshot.settings.budgets.max_payload_bytes)


def _sort_key(snapshot: Snapshot, name: str) -> Callable[[int], Key]:
    if not name:
        raise RequestError(
            'sort must be path, modified or a property\'s name, with "-" first for descending.'
        )
    if name == "path":
        return lambda note: (1, 0, snapshot.paths[note])
    if name == "modified":
        return lambda note: (0, int(snapshot.rows[note, 1]) // 10**6, "")

    def by_property(note: int) -> Key:
        for value in values_of(snapshot.cards[note], name):
            number = moment.timestamp() if (moment := moment_of(value)) else number_of(value)
            if number is not None:
                return 0, number, ""
            if text := text_of(value).strip().lstrip("[").casefold():
                return 1, 0, text[:100]
        return _MISSING

    return by_property


def _encode(order: str, key: Key, path: str) -> str:
    keys = [order, *key[:2], None if key[2] == path else key[2], path]
    return base64.urlsafe_b64encode(
        json.dumps(keys, ensure_ascii=False, separators=(",", ":")).encode()
    ).decode()


def _decode(cursor: object, order: str) -> tuple[Key, str]:
    try:
        match json.loads(base64.urlsafe_b64decode(arguments.text(cursor, "cursor", 8_192))):
            case [str(sort), int(kind), int(number) | float(number), str() | None as text, str(path)] if (
                sort == order
            ):
                return (kind, number, path if text is None else text), path
    except (ValueError, RecursionError):
        pass
    raise RequestError(
        "cursor is not the nextCursor of a list with this sort; pass that as it is, or leave it out."
    )
