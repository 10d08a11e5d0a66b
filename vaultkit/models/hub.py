"""Reads the Hugging Face cache without its client, which is slow to import and may use the network."""

import os
import re
from pathlib import Path

_NAME = re.compile(r"(?:\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


def is_hub_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None and ".." not in name and "--" not in name


def hub_cache() -> Path:
    """The folder that huggingface_hub downloads to, chosen by the same variables."""
    for variable, rest in (
        ("HF_HUB_CACHE", ""),
        ("HUGGINGFACE_HUB_CACHE", ""),
        ("HF_HOME", "hub"),
        ("XDG_CACHE_HOME", "huggingface/hub"),
    ):
        if value := os.environ.get(variable):
            return Path(os.path.expandvars(os.path.expanduser(value)), rest)
    return Path(os.path.expanduser("~"), ".cache/huggingface/hub")


def cached_snapshot(name: str) -> Path | None:
    """The folder with whatever has been downloaded of a model's main branch."""
    if not is_hub_name(name):
        return None
    repository = hub_cache() / f"models--{name.replace('/', '--')}"
    try:
        commit = (repository / "refs/main").read_text("ascii").strip()
    except (OSError, ValueError):
        return None
    folder = repository / "snapshots" / commit
    return folder if commit.isalnum() and os.path.isdir(folder) else None
