"""Writing reports, manifests and patches: never into the vault, and whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from vaultkit.errors import RequestError
from vaultkit.policy.gate import Gate


def destination(gate: Gate, file: Path, taken: Mapping[str, Path | None]) -> Path:
    """Where an output will really go. `taken` has the command's other files, by their flags."""
    real = Path(os.path.realpath(file))
    # A symlink in the vault that leads out of it is still a name in the vault.
    if gate.relative(real) is not None or (file.is_symlink() and gate.relative(file.parent) is not None):
        raise RequestError(
            f"{file} is inside the vault, where vaultkit writes no output; choose a place outside it."
        )
    if os.path.lexists(real) and not real.is_file():
        raise RequestError(f"{file} is not a regular file; give the name of a file to write.")
    for flag, other in taken.items():
        if other and os.path.realpath(other) == str(real):
            raise RequestError(
                f"{file} is also the file of {flag}, which would be lost; choose another name."
            )
    return real


def write_whole(file: Path, data: bytes) -> None:
    draft = file.with_name(f".vaultkit-{secrets.token_hex(8)}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                if file.exists():
                    shutil.copymode(file, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RequestError(f"{file} cannot be written ({error.strerror}); choose another place.") from None
