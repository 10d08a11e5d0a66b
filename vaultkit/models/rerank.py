"""Scores passages against a query with a cross-encoder from the local cache. Never uses the network."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from vaultkit.errors import ModelError
from vaultkit.models.bert import Bert, classify
from vaultkit.models.embedder import valid_text
from vaultkit.models.hub import cached_snapshot, is_hub_name
from vaultkit.models.locate import CONFIG, TOKENIZER, WEIGHTS
from vaultkit.models.tensors import map_tensors

SUGGESTED_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def is_cross_encoder(config: Mapping[str, Any]) -> bool:
    """Whether a config.json describes a network that `bert.classify` computes, with a single score."""
    return (
        config.get("architectures") == ["BertForSequenceClassification"]
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and len(config.get("id2label") or ()) == 1
    )


class Reranker:
    """Immutable once made, so threads may share it. Its errors hold no absolute path."""

    def __init__(self, name: str) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError as error:
            raise ModelError(
                'Reranking needs an extra: run `pip install ".[rerank]"` in a clone of vaultkit.'
            ) from error
        if not is_hub_name(name):
            raise ModelError(
                f'The reranker must be a hub name: set rerank to "{SUGGESTED_RERANKER}" or "none".'
            )
        folder = cached_snapshot(name)
        if not folder or not all(os.path.isfile(folder / file) for file in (CONFIG, TOKENIZER, WEIGHTS)):
            raise ModelError(f'The reranker "{name}" is not installed: run `vaultkit model pull {name}`.')
        try:
            config = json.loads((folder / CONFIG).read_bytes())
            if not is_cross_encoder(config):
                raise ModelError(
                    f'"{name}" is not a BERT cross-encoder with one score, the only kind that vaultkit runs: '
                    f'set rerank to one such as "{SUGGESTED_RERANKER}".'
                )
            tensors = map_tensors(folder / WEIGHTS)
            self._bert = Bert(
                {key: tensor.astype(np.float32, copy=False) for key, tensor in tensors.items()},
                config["num_hidden_layers"],
                config["num_attention_heads"],
                config.get("layer_norm_eps", 1e-12),
            )
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(config["max_position_embeddings"])
            self.score("", [""])  # a missing or misshapen tensor shows now, not in a search
        except ModelError:
            raise
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(
                f'The reranker "{name}" is damaged: run `vaultkit model pull {name}` to get it again.'
            ) from error

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, higher when more relevant. A pair is cut to the model's length."""
        pairs = (self._tokenizer.encode(valid_text(query), valid_text(text)) for text in texts)
        return [float(classify(self._bert, pair.ids, pair.type_ids)[0]) for pair in pairs]
