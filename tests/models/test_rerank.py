import json
import sys

import pytest

from vaultkit.errors import ModelError
from vaultkit.models.fetch import pull
from vaultkit.models.rerank import SUGGESTED_RERANKER, Reranker

QUERY = "how do we retry failed payments"
TEXTS = [
    "A declined payment is retried three times, with exponential backoff.",
    "The warehouse prints shipping labels at six in the morning.",
    "",
    "Café 支付 🎉 REQ-123",
    "Refunds go back to the original card. " * 200,
]
# From transformers 5.27.1 on torch 2.13.0. The last text is longer than the model's 512 tokens.
LOGITS = [-1.0085, -11.4242, -10.6615, -11.3108, -4.1528]


@pytest.fixture(scope="module")
def folder():
    return pull(SUGGESTED_RERANKER)


@pytest.fixture(scope="module")
def reranker(folder):
    return Reranker(SUGGESTED_RERANKER)


def test_scores_are_those_of_transformers(reranker):
    assert reranker.score(QUERY, TEXTS) == pytest.approx(LOGITS, abs=0.005)


def test_a_score_does_not_depend_on_the_other_texts(reranker):
    assert reranker.score(QUERY, TEXTS[:4]) == [reranker.score(QUERY, [text])[0] for text in TEXTS[:4]]
    assert reranker.score(QUERY, []) == []


def test_a_long_query_and_broken_text_are_scored(reranker):
    relevant, other = reranker.score("retry payment \ud800 " * 400, [TEXTS[0], "\udfff" + TEXTS[1]])
    assert relevant > other


def test_a_model_that_is_not_cached_is_not_fetched(cache_model):
    with pytest.raises(ModelError, match=f"`vaultkit model pull {SUGGESTED_RERANKER}`"):
        Reranker(SUGGESTED_RERANKER)


def test_a_folder_is_not_a_name(folder):
    with pytest.raises(ModelError, match="must be a hub name") as error:
        Reranker(str(folder))
    assert str(folder) not in str(error.value)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"architectures": ["XLMRobertaForSequenceClassification"]}, "not a BERT cross-encoder"),
        ({"id2label": {"0": "no", "1": "yes"}}, "not a BERT cross-encoder"),
        ({"hidden_act": "relu"}, "not a BERT cross-encoder"),
        ({"num_hidden_layers": 7}, "damaged: run `vaultkit model pull team/other`"),
    ],
)
def test_another_network_is_an_error(change, message, folder, cache_model):
    config = cache_model("team/other", folder) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        Reranker("team/other")


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_file_is_an_error(file, folder, cache_model):
    (cache_model("team/other", folder) / file).write_bytes(b"damaged")
    with pytest.raises(ModelError, match="damaged: run `vaultkit model pull team/other`"):
        Reranker("team/other")


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[rerank\]"'):
        Reranker(SUGGESTED_RERANKER)
