"""Conditions on a property's values: text, numbers, dates and links."""

import math
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import cast
from unicodedata import normalize

from vaultkit.config.values import shown
from vaultkit.errors import RequestError
from vaultkit.links.resolve import link_name
from vaultkit.notes.linktext import parse_link
from vaultkit.notes.values import Scalar, moment_of, text_of
from vaultkit.retrieval import arguments

Condition = Callable[[Scalar], bool]


def condition(wanted: object, name: str) -> Condition:
    """From a value, a list of values (any of them), or `{gte, lte}`."""
    if isinstance(wanted, Mapping):
        return _between(wanted, name)
    options = wanted if isinstance(wanted, list | tuple) else [wanted]
    if not 0 < len(options) <= arguments.MAX_ITEMS or not all(isinstance(each, Scalar) for each in options):
        raise RequestError(f'{name} must be a value, a short list of values, or {{"gte": ..., "lte": ...}}.')
    tests = [
        equal_to(arguments.text(each, name) if isinstance(each, str) else each)
        for each in cast(list[Scalar], options)
    ]
    return lambda value: any(test(value) for test in tests)


def equal_to(wanted: Scalar) -> Condition:
    """The whole value, without case. A link equals its target, and a date any time on that day."""
    text, is_link = _plain(wanted)
    number, moment = number_of(wanted), moment_of(wanted)

    def test(value: Scalar) -> bool:
        other, other_is_link = _plain(value)
        if other == text:
            return True
        if is_link or other_is_link:
            short, long = sorted((text, other), key=len)
            return long.endswith(f"/{short}")
        if moment and (when := moment_of(value)):
            return when.date() == moment.date() if _is_day(wanted) else when == moment
        # As texts, "1.10" and "1.1" differ.
        return (
            number is not None
            and not (isinstance(value, str) and isinstance(wanted, str))
            and number_of(value) == number
        )

    return test


def _plain(value: Scalar) -> tuple[str, bool]:
    text = text_of(value).strip()
    if text.startswith(("[", "![")) and (link := parse_link(text)):
        folder, slash, _ = link.target.casefold().rpartition("/")
        return folder + slash + link_name(link.target), True
    return normalize("NFC", text).casefold(), False


def _is_day(date: object) -> bool:
    return ":" not in str(date)


def number_of(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    if isinstance(value, int):
        return value  # as floats, two long ids would be equal
    try:
        number = float(value)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _between(bounds: Mapping[object, object], name: str) -> Condition:
    bounds = {side: bound for side, bound in bounds.items() if bound is not None}
    if not bounds or not set(bounds) <= {"gte", "lte"}:
        raise RequestError(f'{name}: a range takes "gte", "lte" or both, and nothing else.')
    numbers = {side: number_of(bound) for side, bound in bounds.items()}
    if None not in numbers.values():
        low, high = (numbers.get(side) for side in ("gte", "lte"))
        return lambda value: (
            (number := number_of(value)) is not None
            and (low is None or number >= low)
            and (high is None or number <= high)
        )
    moments = {
        side: moment(bound, f"{name}.{side}", "a number or ")
        for side, bound in bounds.items()
        if numbers[side] is None
    }
    if len(moments) < len(bounds):
        raise RequestError(f'{name} mixes a number and a date; make "gte" and "lte" the same kind.')
    first, last = moments.get("gte"), moments.get("lte")
    if last and _is_day(bounds["lte"]):
        last += timedelta(days=1, microseconds=-1)
    return lambda value: (
        (when := moment_of(value)) is not None and (not first or when >= first) and (not last or when <= last)
    )


def moment(value: object, name: str, other: str = "") -> datetime:
    if (found := moment_of(value)) is None:
        raise RequestError(
            f"{name} must be {other}an ISO 8601 date or time, such as 2025-01-31 or 2025-01-31T09:00:00Z, "
            f"not {shown(value)}."
        )
    return found
