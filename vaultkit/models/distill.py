"""Makes a static model from all-MiniLM-L6-v2, for machines that cannot fetch the default one.

The recipe is model2vec's (embed each token alone, PCA, SIF weights), run with onnxruntime in place of torch.
"""

import json
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vaultkit.errors import ModelError
from vaultkit.models.fetch import download
from vaultkit.models.locate import CONFIG, TOKENIZER, WEIGHTS, distilled_folder

TEACHER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 256
_SIF = 1e-4
_BATCH = 256
_NOT_TEXT = re.compile(r"\[(unused\d+|CLS|SEP|MASK)\]")
_MODEL_FILES = {WEIGHTS, TOKENIZER, CONFIG, "modules.json", "README.md", ".DS_Store"}
_INSTEAD = "check the connection, or copy a model2vec folder to this machine and name it in VAULTKIT_MODEL."


def distill(output: Path | None = None, progress: Callable[[int, int], None] | None = None) -> Path:
    """Writes the model to `output`, or to where `find_model` looks. `progress` gets tokens done and in all.

    The folder appears whole or not at all, and replaces only an empty folder or another model.
    """
    target = Path(os.path.realpath(output or distilled_folder()))
    try:
        _check_replaceable(target)
        _check_extra()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".distill-", dir=target.parent) as scratch:
            _build(Path(scratch, "new"), progress)
            _check_replaceable(target)  # again: building takes a while
            _swap(Path(scratch, "new"), target, Path(scratch, "old"))
    except OSError as error:
        raise ModelError(
            f"Cannot write a model to {target} ({error.strerror}): choose another folder with --output."
        ) from error
    return target


def _check_extra() -> None:
    try:
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise ModelError(
            'Distilling needs onnxruntime: run `pip install ".[distill]"` in a clone of vaultkit.'
        ) from error


def _check_replaceable(target: Path) -> None:
    if not target.exists():
        return
    if target.is_dir():
        entries = list(target.iterdir())
        names = {entry.name for entry in entries if entry.is_file()}
        if not entries or (len(names) == len(entries) and names <= _MODEL_FILES and _is_static(target)):
            return
    raise ModelError(f"{target} holds something other than a model: give --output a new or empty folder.")


def _is_static(folder: Path) -> bool:
    """Judged by the configuration, so that a model with damaged weights can be made again."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(config, dict) and (
        config.get("model_type") == "model2vec" or "embedding_dtype" in config
    )


def _swap(new: Path, target: Path, old: Path) -> None:
    if target.exists():
        target.rename(old)
    try:
        new.rename(target)
    except BaseException:
        if old.exists():
            old.rename(target)
        raise


def _build(folder: Path, progress: Callable[[int, int], None] | None) -> None:
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    tokenizer = _teacher_part(TOKENIZER, lambda file: json.loads(file.read_bytes()))
    network = _teacher_part("onnx/model.onnx", _open_network)
    ids = tokenizer["model"]["vocab"]
    tokens = [token for token in sorted(ids, key=ids.get) if not _NOT_TEXT.fullmatch(token)]
    sentences = [(ids["[CLS]"], ids[token], ids["[SEP]"]) for token in tokens]
    vectors = _principal_components(_embed(network, sentences, progress))

    # With a scale for each token, int8 loses nothing that shows in a ranking and is a quarter of the size.
    scales = np.abs(vectors).max(axis=1) / 127
    tokenizer["model"]["vocab"] = {token: number for number, token in enumerate(tokens)}
    tokenizer.update(added_tokens=[], post_processor=None, truncation=None, padding=None)
    StaticModel(
        np.rint(vectors / scales[:, None]).astype(np.int8),
        Tokenizer.from_str(json.dumps(tokenizer)),
        config={"model_type": "model2vec", "architectures": ["StaticModel"], "hidden_dim": DIMENSIONS},
        normalize=True,
        base_model_name=TEACHER,
        weights=(scales * _sif_weights(len(tokens))).astype(np.float32),
        max_length=None,
    ).save_pretrained(folder, model_name="all-MiniLM-L6-v2, distilled")


def _teacher_part(file: str, load: Callable[[Path], Any]) -> Any:
    """Loads one of the teacher's files, downloading it again if the cached copy is damaged."""
    for afresh in (False, True):
        path = download(TEACHER, file, _INSTEAD, afresh=afresh)
        with suppress(Exception):  # onnxruntime's errors share no narrower base
            return load(path)
    raise ModelError(f'The {file} of "{TEACHER}" does not load: {_INSTEAD}')


def _open_network(file: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # kind to a busy machine
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])


def _embed(
    network: Any, sentences: Sequence[Sequence[int]], progress: Callable[[int, int], None] | None
) -> NDArray[Any]:
    means = []
    for start in range(0, len(sentences), _BATCH):
        ids = np.array(sentences[start : start + _BATCH], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        means.append(network.run(None, inputs)[0].mean(axis=1))
        if progress:
            progress(start + len(ids), len(sentences))
    return np.concatenate(means)


def _principal_components(vectors: NDArray[Any]) -> NDArray[Any]:
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :DIMENSIONS]
    return np.asarray(centred @ axes)


def _sif_weights(count: int) -> NDArray[Any]:
    """Frequent tokens weigh less. The vocabulary is in order of frequency, so Zipf's law estimates it."""
    frequency = 1 / np.arange(2, count + 2)
    return np.asarray(_SIF / (_SIF + frequency / frequency.sum()))
