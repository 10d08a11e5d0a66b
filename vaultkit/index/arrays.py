"""Named NumPy arrays as bytes. The format is safetensors, which holds data and nothing that runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

Arrays = dict[str, NDArray[Any]]
Ids = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


def pack(**arrays: NDArray[Any] | bytes | bytearray) -> bytes:
    return safetensors.save(
        {
            name: np.ascontiguousarray(value)
            if isinstance(value, np.ndarray)
            else np.frombuffer(value, np.uint8)
            for name, value in arrays.items()
        }
    )


def unpack(data: bytes) -> Arrays:
    return safetensors.load(data)


def offsets(counts: Any) -> Ids:
    """Where each run starts, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.intp)
    np.add.accumulate(np.asarray(counts, np.intp), out=starts[1:])
    return starts


def joined(parts: list[NDArray[Any]], dtype: Any) -> NDArray[Any]:
    return np.concatenate(parts, dtype=dtype) if parts else np.zeros(0, dtype)


def ranges(starts: Ids, ends: Ids) -> Ids:
    """Every number of each range, one range after another."""
    counts = ends - starts
    places = offsets(counts)
    numbers: Ids = (starts - places[:-1]).repeat(counts) + np.arange(places[-1])
    return numbers


def run_starts(values: NDArray[Any]) -> Ids:
    """Where each run of equal values starts."""
    changes = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes.nonzero()[0]
