"""Loads a model folder into model2vec's Rust backend, whole or in part.

`model2vec.StaticModel` runs the same code, but first imports the hub client and parses the tokenizer
twice. Even the backend takes 0.1 s to prepare a whole vocabulary, too long for a one-shot search. So a
short query gets a backend with only the tokens that could occur in it, which gives the same vector.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from model2vec_rs import StaticModel
from numpy.typing import NDArray

from vaultkit.errors import ModelError
from vaultkit.models.locate import TOKENIZER, WEIGHTS, Model
from vaultkit.models.tensors import map_tensors

_SHORT = 500  # characters
_FEW = 16  # uses; a process that asks more often is a server, and is better off with the whole vocabulary


class Backend:
    """Threads may share it: at worst, two of them prepare the whole vocabulary at once."""

    def __init__(self, model: Model) -> None:
        self._name = model.name
        self._uses = 0
        self._whole: StaticModel | None = None
        with self._reporting_damage():
            self._tokenizer = json.loads((model.folder / TOKENIZER).read_bytes())
            tensors = map_tensors(model.folder / WEIGHTS)
            self._table = tensors["embeddings" if "embeddings" in tensors else "embedding.weight"]
            self._weights, self._mapping = tensors.get("weights"), tensors.get("mapping")
            self._check_sizes()
            self.dimensions: int = self.for_texts([""]).dim

    def for_texts(self, texts: Sequence[str]) -> StaticModel:
        """The cheapest backend that gives these texts the vectors that the whole model would."""
        with self._reporting_damage():
            if self._whole is None:
                self._uses += 1
                if (
                    self._uses <= _FEW
                    and sum(map(len, texts)) <= _SHORT
                    and self._is_plain(text := " ".join(texts))
                ):
                    return self._part(text)
                self._whole = _backend(self._tokenizer, self._table, self._weights, self._mapping)
            return self._whole

    @cached_property
    def token_lengths(self) -> NDArray[np.int32]:
        """How many characters of text each token of the whole model stands for."""
        vocabulary = self._tokenizer["model"]["vocab"]
        if isinstance(vocabulary, list):  # Unigram: [token, score], in the order of the ids
            vocabulary = {token: number for number, (token, _) in enumerate(vocabulary)}
        prefix = self._tokenizer["model"].get("continuing_subword_prefix") or ""
        lengths = np.ones(len(vocabulary) + len(self._added_tokens()), np.int32)
        lengths[list(vocabulary.values())] = [len(t.removeprefix(prefix).lstrip("▁")) for t in vocabulary]
        return lengths

    def _added_tokens(self) -> list[str]:
        return [token["content"] for token in self._tokenizer.get("added_tokens") or ()]

    def _is_plain(self, text: str) -> bool:
        """Whether every token of the text is sure to be a substring of one of its words, in lower case."""
        normalizer = self._tokenizer.get("normalizer") or {}
        return (
            self._tokenizer["model"].get("type") == "WordPiece"
            and normalizer.get("type") == "BertNormalizer"
            and normalizer.get("lowercase") is True
            and self._tokenizer.get("pre_tokenizer") == {"type": "BertPreTokenizer"}
            and text.isascii()
            and text.isprintable()
            and not any(token.lower() in text.lower() for token in self._added_tokens())
        )

    def _part(self, text: str) -> StaticModel:
        wordpiece = self._tokenizer["model"]
        vocabulary, prefix = wordpiece["vocab"], wordpiece["continuing_subword_prefix"]
        pieces = {
            word[start:end]
            for word in text.lower().split()
            for end in range(len(word) + 1)
            for start in range(max(0, end - wordpiece["max_input_chars_per_word"]), end)
        }
        possible = pieces | {prefix + piece for piece in pieces} | {wordpiece["unk_token"]}
        tokens = sorted(possible & vocabulary.keys(), key=vocabulary.get)
        ids = [vocabulary[token] for token in tokens]
        tokenizer = self._tokenizer | {
            "model": wordpiece | {"vocab": {token: number for number, token in enumerate(tokens)}},
            "added_tokens": [],
            "post_processor": None,
            # Wrapped, it selects the backend's general tokenizer, which has no tables to build (30 ms).
            "normalizer": {"type": "Sequence", "normalizers": [self._tokenizer["normalizer"]]},
        }
        rows = self._table[ids if self._mapping is None else self._mapping[ids]]
        return _backend(tokenizer, rows, None if self._weights is None else self._weights[ids], None)

    def _check_sizes(self) -> None:
        by_token = [self._table if self._mapping is None else self._mapping, self._weights]
        tokens = len(self._tokenizer["model"]["vocab"])
        if not self._table.size or any(array is not None and len(array) < tokens for array in by_token):
            raise ValueError("the weights do not cover the vocabulary")

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise ModelError(
                f'The model "{self._name}" is damaged, or is not a model2vec model: '
                "run `vaultkit model pull` or `vaultkit model distill` to get it again, or choose another."
            ) from error


def _backend(
    tokenizer: dict[str, Any], table: NDArray[Any], weights: NDArray[Any] | None, mapping: NDArray[Any] | None
) -> StaticModel:
    # A mapped int8 or float32 table is shared, not copied. Other types have to be converted.
    return StaticModel.from_arrays(
        json.dumps(tokenizer | {"truncation": None, "padding": None}),
        table if table.dtype == np.int8 else table.astype(np.float32, copy=False),
        weights=None if weights is None else weights.astype(np.float32, copy=False),
        token_mapping=None if mapping is None else mapping.astype(np.int64, copy=False),
        max_length=None,
    )
