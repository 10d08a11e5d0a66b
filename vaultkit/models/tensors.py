"""Maps a safetensors file into memory.

The safetensors library copies each tensor. A map costs nothing to open, is shared between processes,
and only the rows that are used are ever read.
"""

import json
import math
import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TYPES = {
    **{f"F{8 * size}": f"<f{size}" for size in (2, 4, 8)},
    **{f"I{8 * size}": f"<i{size}" for size in (1, 2, 4, 8)},
    **{f"U{8 * size}": f"<u{size}" for size in (1, 2, 4, 8)},
    "BF16": "<u2",
    "BOOL": "?",
}


def map_tensors(file: Path) -> dict[str, NDArray[Any]]:
    """Arrays by name, not to be written to. Raises OSError, or ValueError if the file is damaged."""
    with file.open("rb") as stream:
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + int.from_bytes(data[:8], "little")
    if start > len(data):
        raise ValueError("not a safetensors file")
    try:
        header = json.loads(data[8:start])
        return {name: _array(data, start, entry) for name, entry in header.items() if name != "__metadata__"}
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError) as error:
        raise ValueError("not a safetensors file") from error


def _array(data: mmap.mmap, start: int, entry: dict[str, Any]) -> NDArray[Any]:
    shape, offset = entry["shape"], start + entry["data_offsets"][0]
    array = np.frombuffer(data, _TYPES[entry["dtype"]], math.prod(shape), offset).reshape(shape)
    if entry["dtype"] == "BF16":  # the upper half of a float32; NumPy has no such type
        return (array.astype(np.uint32) << 16).view(np.float32)
    return array if array.flags.aligned else array.copy()
