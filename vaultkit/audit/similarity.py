"""Clusters of texts that are nearly the same, found exactly but without comparing every pair.

Two sets with Jaccard similarity t or more must share one of the rarest `1 - t` of their members (prefix
filtering). Template text is common, so it is in nobody's prefix, and notes that share only that never meet.
"""

import hashlib
import math
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MIN_CHARS = 500
LENGTH_RATIO = 0.8
SHINGLE_TOKENS = 5

Shingles = NDArray[np.uint64]  # sorted, without repeats

_ASCII_WORDS = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32 for byte in range(256)
)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLACK = 1e-9  # rounding must never make a filter stricter than the rule
_PARITY_BITS = 1_024
_MOST_REMEMBERED = 500_000


@cache
def _token_pattern() -> Any:
    import regex

    # A character of a script that is written without spaces is a token; so is a word of any other.
    unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    letter, mark = r"[\p{L}\p{N}]", r"\p{M}"
    return regex.compile(f"(?V1)[{letter}&&{unspaced}]|{letter}[[{letter}{mark}]--{unspaced}]*+")


class Shingler(dict[bytes, bytes]):
    """Remembers the hashes of the tokens in each run of characters between ASCII separators."""

    def __missing__(self, run: bytes) -> bytes:
        tokens = [run]
        if not run.isascii():
            text = run.decode()
            # In slices, because normalising is quadratic in a run of accents.
            text = "".join(
                unicodedata.normalize("NFKC", text[at : at + 512]) for at in range(0, len(text), 512)
            )
            tokens = [token.encode() for token in _token_pattern().findall(text.casefold())]
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        hashes = self[run] = b"".join([hashlib.blake2b(token, digest_size=8).digest() for token in tokens])
        return hashes

    def shingles(self, text: str) -> Shingles:
        """A 64-bit hash of each run of five tokens."""
        runs = text.encode(errors="replace").translate(_ASCII_WORDS).split()
        tokens = np.frombuffer(b"".join(map(self.__getitem__, runs)), np.uint64)
        count = len(tokens) - SHINGLE_TOKENS + 1
        if count < 1:
            return tokens[:0]
        hashes = tokens[:count].copy()
        for shift in range(1, SHINGLE_TOKENS):
            hashes *= _MIXER
            hashes += tokens[shift : shift + count]
        hashes.sort()
        distinct: Shingles = hashes[np.concatenate(([True], hashes[1:] != hashes[:-1]))]
        return distinct


def jaccard(first: Shingles, second: Shingles) -> float:
    shared = int(np.count_nonzero(second.take(second.searchsorted(first), mode="clip") == first))
    return shared / (len(first) + len(second) - shared)


def clusters(sets: Sequence[Shingles], lengths: Sequence[int], threshold: float) -> list[list[int]]:
    """The groups of positions that are joined by pairs of like length and enough similarity."""
    sizes, chars = np.array([len(each) for each in sets]), np.array(lengths)
    labels = np.arange(len(sets))
    parities = np.zeros((len(sets), _PARITY_BITS // 64), np.uint64)
    for this, others in _candidates(sets, threshold):
        parities[this] = _parity(sets[this])
        ratios = np.minimum(chars[others], chars[this]) / np.maximum(chars[others], chars[this])
        # Each bit that differs takes a shingle that only one of the two has.
        unshared = np.bitwise_count(parities[others] ^ parities[this]).sum(axis=1)
        allowed = (1 - threshold) / (1 + threshold) * (sizes[others] + sizes[this]) + _SLACK
        pending = others[(unshared <= allowed) & (ratios >= LENGTH_RATIO)]
        while len(pending):
            other, pending = pending[0], pending[1:]
            if jaccard(sets[this], sets[other]) >= threshold:
                labels[labels == labels[this]] = labels[other]
                pending = pending[labels[pending] != labels[this]]
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for position, label in enumerate(labels.tolist()):
        groups[label].append(position)
    return [group for group in groups.values() if len(group) > 1]


def _candidates(sets: Sequence[Shingles], threshold: float) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each set that could be like another, with the earlier ones whose prefix meets its own."""
    common, counts = _repeated(sets)
    holders: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
    # Smallest first: a set then meets only larger ones later, and can be filed under a shorter prefix.
    for this in sorted(range(len(sets)), key=lambda at: len(sets[at])) if len(common) else ():
        size = len(sets[this])
        places = common.searchsorted(sets[this])
        places = places[common.take(places, mode="clip") == sets[this]]
        # The shingles that no other text has are the rarest of all, and use up that much of the prefix.
        probed = len(places) - math.ceil(threshold * size - _SLACK) + 1
        if probed <= 0 or not size:
            continue
        filed = len(places) - math.ceil(2 * threshold / (1 + threshold) * size - _SLACK) + 1
        prefix = places[np.argsort(counts[places], kind="stable")[:probed]].tolist()
        met = np.frombuffer(b"".join([holders[place] for place in prefix if place in holders]), np.intc)
        yield this, np.flatnonzero(np.bincount(met))
        for place in prefix[: max(filed, 0)]:
            holders[place].append(this)


def _parity(shingles: Shingles) -> NDArray[np.uint64]:
    """One bit for each bucket of hashes: whether an odd number of the shingles fall in it."""
    buckets = (shingles % np.uint64(_PARITY_BITS)).astype(np.intp)
    return np.packbits(np.bincount(buckets, minlength=_PARITY_BITS) & 1).view(np.uint64)


def _repeated(sets: Sequence[Shingles]) -> tuple[Shingles, NDArray[np.intp]]:
    """The shingles that several texts have, sorted, and how many have each."""
    everything = np.concatenate([np.empty(0, np.uint64), *sets])
    everything.sort()
    common, repeats = np.unique(everything[1:][everything[1:] == everything[:-1]], return_counts=True)
    return common, repeats + 1
