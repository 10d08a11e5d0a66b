"""Keeping an answer within `max_payload_bytes`."""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, TypeVar

from vaultkit.retrieval.answers import Answer

A = TypeVar("A", bound=Answer)

# The text that the server sends, and so what a budget measures.
compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def size_of(value: object) -> int:
    return len(compact(value).encode(errors="replace"))


def largest_that_fits(make: Callable[[int], A], count: int, budget: int) -> A:
    """The answer made of the most items, up to `count`, that is within the budget."""
    if size_of(answer := make(count)) <= budget:
        return answer

    def cut(kept: int) -> A:
        answer = make(kept)
        answer["truncated"] = True
        return answer

    return cut(max(0, bisect_right(range(count), budget, key=lambda kept: size_of(cut(kept))) - 1))


def fit(answer: A, budget: int, *lists: str) -> A:
    """Cuts whole items from the ends of the named lists and maps, giving each the same room."""
    if size_of(answer) <= budget:
        return answer
    whole: dict[str, Any] = dict(answer)
    items = {
        name: list(whole[name].items() if isinstance(whole[name], dict) else whole[name]) for name in lists
    }
    sizes = {name: [size_of(item) for item in each] for name, each in items.items()}

    def within(room: int) -> Any:
        cut = dict(whole, truncated=True)
        for name in lists:
            kept, left = [], room
            for item, size in zip(items[name], sizes[name], strict=True):
                if size <= left:
                    kept.append(item)
                    left -= size
                elif not isinstance(whole[name], dict):
                    break  # a list has no holes, but one huge property hides no other
            cut[name] = type(whole[name])(kept)
        return cut

    fitted: A = largest_that_fits(within, budget, budget)
    return fitted
