"""Downloads models from the Hugging Face hub. No other code in vaultkit reaches out to a network."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vaultkit.errors import ModelError
from vaultkit.models.embedder import Embedder
from vaultkit.models.hub import cached_snapshot, hub_cache, is_hub_name
from vaultkit.models.locate import CONFIG, DEFAULT_MODEL, NESTED, TOKENIZER, WEIGHTS, model_in
from vaultkit.models.rerank import Reranker, is_cross_encoder

_TIMEOUT = 10.0
_INSTEAD = "check the name and the connection, or run `vaultkit model distill` to make an embedding model."


def pull(name: str = DEFAULT_MODEL) -> Path:
    """Downloads a static model or a cross-encoder to the hub's cache, and returns its folder.

    A damaged copy is replaced. When the hub cannot be reached, a sound copy in the cache will do.
    """
    if not is_hub_name(name):
        raise ModelError(f'"{name}" is not a hub name: give one such as "{DEFAULT_MODEL}".')
    try:
        files = _wanted_files(name)
    except ModelError:
        if (folder := cached_snapshot(name)) and _loads(name, folder):
            return folder
        raise
    for afresh in (False, True):
        for file in files:
            download(name, file, _INSTEAD, afresh=afresh)
        if (folder := cached_snapshot(name)) and _loads(name, folder):
            return folder
    raise _unsuitable(name)


def download(name: str, file: str, cure: str, *, afresh: bool = False) -> Path:
    """One file of a model, from the cache if it is there and current. `cure` ends the error's sentence."""
    from huggingface_hub import hf_hub_download

    folder = cached_snapshot(name)
    try:
        if not _on_hub(name, file, cure):
            raise ModelError(f'"{name}" has no {file}: {cure}')
    except ModelError:
        if folder and not afresh and (folder / file).is_file():
            return folder / file
        raise
    with _explained(name, cure):
        return Path(hf_hub_download(name, file, cache_dir=hub_cache(), force_download=afresh))


def _wanted_files(name: str) -> list[str]:
    """Also refuses a model of the wrong kind, before its weights are downloaded."""
    if not _on_hub(name, WEIGHTS, _INSTEAD):
        if _on_hub(name, f"{NESTED}/{WEIGHTS}", _INSTEAD):
            return [f"{NESTED}/{TOKENIZER}", f"{NESTED}/{WEIGHTS}"]
        raise _unsuitable(name)
    if _on_hub(name, CONFIG, _INSTEAD):
        config = _config(download(name, CONFIG, _INSTEAD, afresh=True).parent)
        if "num_hidden_layers" in config and not is_cross_encoder(config):
            raise _unsuitable(name)
    return [TOKENIZER, WEIGHTS]


def _on_hub(name: str, file: str, cure: str) -> bool:
    """Asks once. The client's own download retries for minutes on a machine that is offline."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    with _explained(name, cure):
        try:
            get_hf_file_metadata(hf_hub_url(name, file), timeout=_TIMEOUT)
        except EntryNotFoundError:
            return False
    return True


@contextmanager
def _explained(name: str, cure: str) -> Iterator[None]:
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    try:
        yield
    except Exception as error:  # the HTTP library beneath the client differs from version to version
        if isinstance(error, HfHubHTTPError):
            cause = f"the hub answered {error.response.status_code}"
        elif isinstance(error, OfflineModeIsEnabled):
            cause = "HF_HUB_OFFLINE is set"
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        else:
            cause = f"the connection failed with {type(error).__name__}"
        raise ModelError(f'Cannot download "{name}" ({cause}): {cure}') from error


def _config(folder: Path) -> dict[str, object]:
    try:
        return dict(json.loads((folder / CONFIG).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def _loads(name: str, folder: Path) -> bool:
    try:
        if is_cross_encoder(_config(folder)):
            Reranker(name)
        elif model := model_in(folder, name):
            Embedder(model)
        else:
            return False
    except ModelError:
        return False
    return True


def _unsuitable(name: str) -> ModelError:
    return ModelError(
        f'"{name}" is neither a model2vec model nor a BERT cross-encoder with {WEIGHTS}: '
        "choose another, or run `vaultkit model distill` to make an embedding model."
    )
