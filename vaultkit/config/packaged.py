"""The presets and schemas that ship with vaultkit."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent.parent


def packaged(folder: Literal["policies", "schemas"], name: str) -> Path:
    """A wheel holds these folders inside the package; a checkout holds them beside it."""
    inside = _PACKAGE / folder
    return (inside if inside.is_dir() else _PACKAGE.parent / folder) / name
