"""Turns text into int8 vectors with a static model.

This calls model2vec's Rust backend directly: `model2vec.StaticModel` runs the same code, but first
imports the hub client, copies the weights and parses the tokenizer twice.
"""

import json
import re
from collections.abc import Sequence
from functools import cached_property

import model2vec_rs
import numpy as np
from numpy.typing import NDArray

from vaultkit.errors import ModelError
from vaultkit.models.locate import TOKENIZER, WEIGHTS, Model
from vaultkit.models.tensors import map_tensors

_BATCH = 2048  # bounds the float32 rows held at once
_SURROGATE = re.compile("[\ud800-\udfff]")


class Embedder:
    """Immutable once made, so threads may share it."""

    def __init__(self, model: Model) -> None:
        try:
            self._tokenizer_json = (model.folder / TOKENIZER).read_bytes()
            self._backend = _load(model, self._tokenizer_json.decode())
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ModelError(
                f'The model "{model.name}" is damaged, or is not a model2vec model: '
                "run `vaultkit model pull` or `vaultkit model distill` to get it again, or choose another."
            ) from error
        self.dimensions: int = self._backend.dim

    def encode(self, texts: Sequence[str]) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """A row for each text, scaled to a largest magnitude of 127, and whether that row is usable.

        Text that is empty or mostly unknown to the model is not usable, and its row is zero.
        A row does not depend on the other texts.
        """
        rows = np.zeros((len(texts), self.dimensions), np.int8)
        usable = np.zeros(len(texts), np.bool_)
        for start in range(0, len(texts), _BATCH):
            batch = [valid_text(text) for text in texts[start : start + _BATCH]]
            means = self._backend.encode(batch, max_length=None, normalize=False)
            peaks = np.abs(means).max(axis=1)
            good = np.isfinite(peaks) & (peaks > 0)
            good[self._mostly_unknown(batch)] = False
            rows[start : start + _BATCH][good] = np.rint(means[good] / peaks[good, None] * 127)
            usable[start : start + _BATCH] = good
        return rows, usable

    def knows(self, word: str) -> bool:
        """Whether the model reads this as a word: one token, or a few long pieces. Noise falls into bits."""
        pieces = len(self._backend.tokenizer.tokenize(valid_text(word))[0])
        if not pieces or self._mostly_unknown([valid_text(word)]):
            return False
        return pieces == 1 or len(word) >= 3 * pieces

    def _mostly_unknown(self, texts: Sequence[str]) -> list[int]:
        """The positions of texts with more unknown characters than known tokens.

        The backend drops unknown tokens without a count, so they are found as the characters that no
        token covers. That takes a second tokenising, which text that is mostly ASCII is spared.
        """
        doubtful = [position for position, text in enumerate(texts) if not _mostly_ascii(text)]
        if not doubtful:
            return []
        ids, offsets = self._backend.tokenizer.tokenize([texts[position] for position in doubtful])
        covered = np.diff(np.concatenate(([0], np.cumsum(self._token_lengths[ids])))[offsets])
        characters = np.array([sum(map(len, texts[position].split())) for position in doubtful])
        return [doubtful[index] for index in np.flatnonzero(characters - covered > np.diff(offsets))]

    @cached_property
    def _token_lengths(self) -> NDArray[np.int32]:
        """How many characters of text each token stands for."""
        tokenizer = json.loads(self._tokenizer_json)
        vocabulary = tokenizer["model"]["vocab"]
        if isinstance(vocabulary, list):  # Unigram: [token, score] in the order of the ids
            vocabulary = {token: number for number, (token, _) in enumerate(vocabulary)}
        prefix = tokenizer["model"].get("continuing_subword_prefix") or ""
        lengths = np.ones(self._backend.tokenizer.vocab_size, np.int32)
        lengths[list(vocabulary.values())] = [len(t.removeprefix(prefix).lstrip("▁")) for t in vocabulary]
        return lengths


def valid_text(text: str) -> str:
    """The text without lone surrogates, which JSON and file names allow and Rust tokenizers refuse."""
    return text if text.isascii() else _SURROGATE.sub(" ", text)


def _mostly_ascii(text: str) -> bool:
    return text.isascii() or 2 * (len(text) - len(text.encode("ascii", "ignore"))) <= len(text.split())


def _load(model: Model, tokenizer: str) -> model2vec_rs.StaticModel:
    tensors = map_tensors(model.folder / WEIGHTS)
    table = tensors.get("embeddings", tensors.get("embedding.weight"))
    if table is None or table.ndim != 2 or not table.size:
        raise ValueError("no table of embeddings")
    weights, mapping = tensors.get("weights"), tensors.get("mapping")
    # The backend shares a mapped int8 or float32 table. Other types have to be converted.
    return model2vec_rs.StaticModel.from_arrays(
        tokenizer,
        table if table.dtype == np.int8 else table.astype(np.float32, copy=False),
        weights=None if weights is None else weights.astype(np.float32, copy=False),
        token_mapping=None if mapping is None else mapping.astype(np.int64, copy=False),
        max_length=None,
    )
