"""The forward pass of a BERT sequence classifier, in NumPy, so that reranking needs no torch."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Bert(NamedTuple):
    tensors: Mapping[str, Array]  # float32, named as transformers names them
    layers: int
    heads: int
    epsilon: float


def classify(bert: Bert, ids: Sequence[int], segments: Sequence[int]) -> Array:
    """The logits of one sequence. Running each alone needs no padding, and keeps it apart from the others."""
    states = (
        bert.tensors["bert.embeddings.word_embeddings.weight"][list(ids)]
        + bert.tensors["bert.embeddings.token_type_embeddings.weight"][list(segments)]
        + bert.tensors["bert.embeddings.position_embeddings.weight"][: len(ids)]
    )
    states = _normalise(bert, "bert.embeddings.LayerNorm", states)
    for number in range(bert.layers):
        # The classifier reads only the first token, so the last layer works out no other.
        wanted = states[:1] if number == bert.layers - 1 else states
        states = _layer(bert, f"bert.encoder.layer.{number}", wanted, states)
    return _linear(bert, "classifier", np.tanh(_linear(bert, "bert.pooler.dense", states[0])))


def _layer(bert: Bert, name: str, wanted: Array, states: Array) -> Array:
    attended = _attention(bert, f"{name}.attention.self", wanted, states)
    attended = _linear(bert, f"{name}.attention.output.dense", attended)
    attended = _normalise(bert, f"{name}.attention.output.LayerNorm", attended + wanted)
    inner = _gelu(_linear(bert, f"{name}.intermediate.dense", attended))
    return _normalise(
        bert, f"{name}.output.LayerNorm", _linear(bert, f"{name}.output.dense", inner) + attended
    )


def _attention(bert: Bert, name: str, wanted: Array, states: Array) -> Array:
    def by_head(part: str, rows: Array) -> Array:
        return _linear(bert, f"{name}.{part}", rows).reshape(len(rows), bert.heads, -1).transpose(1, 0, 2)

    queries, keys, values = by_head("query", wanted), by_head("key", states), by_head("value", states)
    scores = (queries * queries.shape[2] ** -0.5) @ keys.transpose(0, 2, 1)
    scores -= scores.max(axis=2, keepdims=True)
    # The floor keeps out subnormal numbers, on which a processor is many times slower.
    np.exp(np.maximum(scores, -50, out=scores), out=scores)
    mixed: Array = (scores @ values) / scores.sum(axis=2, keepdims=True)
    return mixed.transpose(1, 0, 2).reshape(wanted.shape)


def _linear(bert: Bert, name: str, rows: Array) -> Array:
    result: Array = rows @ bert.tensors[f"{name}.weight"].T
    result += bert.tensors[f"{name}.bias"]
    return result


def _normalise(bert: Bert, name: str, rows: Array) -> Array:
    result: Array = rows - rows.mean(axis=1, keepdims=True)
    result /= np.sqrt((result * result).mean(axis=1, keepdims=True) + bert.epsilon)
    result *= bert.tensors[f"{name}.weight"]
    result += bert.tensors[f"{name}.bias"]
    return result


def _gelu(x: Array) -> Array:
    """NumPy has no erf. This fit of it by the tanh of a polynomial keeps GELU within 3e-5."""
    square = np.minimum(x * x, 49)  # beyond this tanh is 1, and the polynomial would turn back
    result: Array = square * -0.000351517
    result += 0.037005646
    result *= square
    result += 0.797507884
    result *= x
    np.tanh(result, out=result)
    result += 1
    result *= x
    result *= 0.5
    return result
