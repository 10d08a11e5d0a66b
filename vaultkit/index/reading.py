"""Reading a note through the gate, with the checks that need its content."""

import hashlib
import time
from typing import NamedTuple

from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.notes.marking import marking
from vaultkit.notes.text import decode
from vaultkit.policy.gate import Gate, Stamp, VaultFile, is_gone

_HEAD_BYTES = 2**20  # holds any frontmatter that is within its limit
# A second write within one tick of the file system's clock leaves the stamp unchanged. FAT ticks every 2 s.
_SETTLING_NS = 2_100_000_000


class Content(NamedTuple):
    data: bytes
    text: str
    digest: bytes  # SHA-256 of `data`
    stamp: Stamp
    settled: bool  # whether any later change is sure to alter the stamp


class Skipped(NamedTuple):
    """A note that is not indexed."""

    protected: bool  # True also when it is gone or cannot be checked: no client may learn of it
    warning: str | None = None  # for the owner
    stamp: Stamp | None = None  # while the file keeps this stamp, the verdict stands
    marked: bool = False  # its own property protects it


def read_note(gate: Gate, file: VaultFile, indexed: bytes | None = None) -> Content | Skipped:
    """`indexed` is the digest of a version that has passed these checks before."""
    now = time.time_ns()
    try:
        data, stamp = gate.read(file, _HEAD_BYTES if file.size > MAX_NOTE_BYTES else MAX_NOTE_BYTES + 1)
    except OSError as error:
        warning = f"The note cannot be read ({error.strerror}), so it is skipped; make it readable."
        return Skipped(True, None if is_gone(error) else warning)
    settled = min(abs(now - stamp[1]), abs(now - stamp[2])) >= _SETTLING_NS
    text, digest = decode(data)[0], hashlib.sha256(data).digest()
    if digest == indexed and len(data) == stamp[0]:
        return Content(data, text, digest, stamp, settled)
    marked = marking(text)
    if marked.lowering == "protected":
        return Skipped(True, marked.problem, stamp if settled else None, marked=True)
    if max(file.size, len(data)) > MAX_NOTE_BYTES:
        warning = f"The note is over the limit of {MAX_NOTE_BYTES >> 20} MB, so it is skipped; split it."
        return Skipped(False, warning, stamp if settled else None)
    return Content(data, text, digest, stamp, settled)
