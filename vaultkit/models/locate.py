"""Chooses the embedding model among those on this machine. Never uses the network, and imports little."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from vaultkit.models.hub import cached_snapshot, is_hub_name

DEFAULT_MODEL = "minishlab/potion-base-8M"
DISTILLED_MODEL = "distilled"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
CONFIG = "config.json"
NESTED = "0_StaticEmbedding"  # where sentence-transformers keeps a static model


class Model(NamedTuple):
    name: str  # a hub name, or a folder's own name; never a whole path, since clients may see it
    folder: Path  # holds WEIGHTS and TOKENIZER
    fingerprint: str


def find_model(configured: str | None) -> tuple[Model | None, str | None]:
    """The configured model, else the cached default, else the distilled one; and a warning, if one is due.

    `configured` is None, "none", a hub name or an absolute folder. A warning holds no absolute path.
    """
    if configured == "none":
        return None, None
    if configured and (model := _named(configured)):
        return model, None
    fallback = _named(DEFAULT_MODEL) or model_in(distilled_folder(), DISTILLED_MODEL)
    if fallback and not configured:
        return fallback, None
    if not configured or (configured == DEFAULT_MODEL and not fallback):
        return None, (
            "No embedding model is installed, so search is by keyword only: "
            "run `vaultkit model pull`, or `vaultkit model distill` if that fails."
        )
    effect = f'"{fallback.name}" is used instead' if fallback else "search is by keyword only"
    if is_hub_name(configured):
        return fallback, (
            f'No embedding model "{configured}" is installed, so {effect}: '
            f"run `vaultkit model pull {configured}`."
        )
    return fallback, (
        f"The configured model folder holds no model2vec model, so {effect}: "
        "correct VAULTKIT_MODEL, or run `vaultkit model distill --output DIR` for that folder."
    )


def distilled_folder() -> Path:
    """Where `vaultkit model distill` puts its model by default."""
    from platformdirs import user_cache_path

    return user_cache_path("vaultkit", appauthor=False) / "models" / DISTILLED_MODEL


def model_in(folder: Path, name: str) -> Model | None:
    """The model whose files are in this folder, in model2vec's layout or sentence-transformers'."""
    for place in (folder, folder / NESTED):
        try:
            digests = _digest(place / WEIGHTS) + _digest(place / TOKENIZER)
        except (OSError, ValueError):
            continue
        return Model(name, place, hashlib.sha256(digests.encode()).hexdigest())
    return None


def _named(name: str) -> Model | None:
    if os.path.isabs(name):
        return model_in(Path(name), Path(name).name)
    folder = cached_snapshot(name)
    return model_in(folder, name) if folder else None


def _digest(file: Path) -> str:
    # The hub's cache names a large file by its SHA-256, which spares each search hashing 30 MB.
    blob = file.readlink() if file.is_symlink() and file.is_file() else file
    if blob.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", blob.name):
        return blob.name
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
