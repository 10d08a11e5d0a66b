import json
import string
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model2vec import StaticModel
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from vaultkit.errors import ModelError
from vaultkit.models.embedder import Embedder
from vaultkit.models.locate import model_in

TEXTS = [
    "Retry a failed card payment",
    "Café menu, REQ-123 [PAD] load_user_config",
    "parcel " * 600 + "truck",
]


def load(folder):
    return Embedder(model_in(folder, "test"))


def unit(rows):
    rows = np.asarray(rows, float)
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.fixture(scope="module")
def fresh(model_folder):
    """An embedder that is given short ASCII alone, so that it never prepares the whole vocabulary."""
    return load(model_folder)


def test_rows_peak_at_127(embedder):
    rows, usable = embedder.encode(TEXTS)
    assert (rows.dtype, rows.shape, usable.tolist()) == (np.int8, (3, embedder.dimensions), [True] * 3)
    assert np.abs(rows.astype(int)).max(axis=1).tolist() == [127] * 3


def test_meaning_is_found_without_shared_words(embedder):
    query, near, far = unit(
        embedder.encode(["automobile repair", "fixing a car", "baking sourdough bread"])[0]
    )
    assert query @ near > query @ far + 0.2


def test_no_texts(embedder):
    rows, usable = embedder.encode([])
    assert (rows.shape, usable.shape) == ((0, embedder.dimensions), (0,))


@pytest.mark.parametrize("text", ["", " \n", "🎉🎉🎉 ok", "支付失败后如何重试", "x" * 200, "\ud800"])
def test_empty_or_unknown_text_is_not_usable(embedder, text):
    rows, usable = embedder.encode(["hello", text, "world"])
    assert usable.tolist() == [True, False, True]
    assert not rows[1].any()


@pytest.mark.parametrize(
    "text", ["shipped to production 🎉", "Größe", "повтор платежа", "broken \ud800 text"]
)
def test_a_little_that_is_unknown_does_no_harm(embedder, text):
    assert embedder.encode([text])[1].all()


def test_long_text_is_not_cut(embedder):
    row, tail = unit(embedder.encode(["the " * 600 + "volcano " * 6000, "volcano"])[0])
    assert row @ tail > 0.95


@given(st.lists(st.text(max_size=60) | st.sampled_from(TEXTS), max_size=6))
def test_a_row_is_the_same_in_any_batch(embedder, texts):
    rows, usable = embedder.encode(texts)
    for text, row, good in zip(texts, rows, usable, strict=True):
        alone = embedder.encode([text])
        assert (alone[0][0].tolist(), alone[1][0]) == (row.tolist(), good)


@given(
    st.lists(
        st.text(string.printable[:95], max_size=12) | st.sampled_from(["Retrying", "[UNK]", "##ing"]),
        max_size=20,
    )
)
def test_a_short_query_gets_the_row_that_the_whole_model_gives(embedder, fresh, words):
    text = " ".join(words)
    assert np.array_equal(fresh.encode([text])[0][0], embedder.encode([text, TEXTS[2]])[0][0])
    assert fresh.knows(text) == embedder.knows(text)


def test_threads_and_large_batches_agree(embedder, model_folder):
    texts = [f"{TEXTS[number % 2]} {number}" for number in range(2100)]
    shared = load(model_folder)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda text: shared.encode([text])[0][0], texts))
    assert np.array_equal(rows, embedder.encode(texts)[0])


@pytest.mark.parametrize("word", ["payment", "a", "retry", "Rollback", "refund", "café"])
def test_knows_words(embedder, word):
    assert embedder.knows(word)


@pytest.mark.parametrize("word", ["xqzvbn", "asdfgh", "qwertyuiop", "zzzzzz", "", "🎉", "x" * 200])
def test_does_not_know_noise(embedder, word):
    assert not embedder.knows(word)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8"])
@pytest.mark.parametrize("mapped", [False, True])
def test_every_kind_of_folder_agrees_with_model2vec(dtype, mapped, tmp_path):
    tokens = ["[PAD]", "[UNK]", "retry", "card", "pay", "##ment", "cafe", "parcel", "truck", "[", "]", "pad"]
    tokenizer = Tokenizer.from_str(
        json.dumps(
            {
                "model": {
                    "type": "WordPiece",
                    "vocab": {t: n for n, t in enumerate(tokens)},
                    "unk_token": "[UNK]",
                    "continuing_subword_prefix": "##",
                    "max_input_chars_per_word": 100,
                },
                "normalizer": {
                    "type": "BertNormalizer",
                    "clean_text": True,
                    "handle_chinese_chars": True,
                    "lowercase": True,
                },
                "pre_tokenizer": {"type": "BertPreTokenizer"},
            }
        )
    )
    tokenizer.add_special_tokens(["[PAD]", "[UNK]"])
    random = np.random.default_rng(0)
    table = random.uniform(-100, 100, (5 if mapped else len(tokens), 16)).astype(dtype)
    extras = {"weights": random.random(len(tokens)), "token_mapping": random.integers(5, size=len(tokens))}
    reference = StaticModel(table, tokenizer, **(extras if mapped else {}))
    reference.save_pretrained(tmp_path)
    for text in [*TEXTS, "card [PAD]"]:
        row = load(tmp_path).encode([text])[0][0]
        assert unit(row) @ unit(reference.encode(text, max_length=None)) > 0.9999


def test_a_unigram_model(tmp_path):
    tokenizer = Tokenizer(models.Unigram([("<unk>", 0.0), ("▁", -2.0), ("▁платёж", -1.0), ("支付", -1.0)], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    StaticModel(np.eye(4, dtype=np.float32), tokenizer).save_pretrained(tmp_path)
    rows, usable = load(tmp_path).encode(["платёж", "支付", "ошибка"])
    assert (rows.tolist(), usable.tolist()) == (
        [[0, 0, 127, 0], [0, 127, 0, 127], [0] * 4],
        [True, True, False],
    )


def test_the_layout_of_sentence_transformers(embedder, model_copy, tmp_path):
    tensors = load_file(model_copy / "model.safetensors")
    tensors["embedding.weight"] = tensors.pop("embeddings")
    save_file(tensors, model_copy / "model.safetensors")
    model_copy.rename(tmp_path / "0_StaticEmbedding")
    assert np.array_equal(load(tmp_path).encode(TEXTS)[0], embedder.encode(TEXTS)[0])


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda _: b"{}", lambda _: b"\xff" * 99, lambda data: data[:-999]]
)
def test_a_damaged_file_is_an_error_with_a_cure(model_copy, file, damage):
    (model_copy / file).write_bytes(damage((model_copy / file).read_bytes()))
    with pytest.raises(ModelError, match="vaultkit model distill") as error:
        load(model_copy)
    assert "/" not in str(error.value)


@pytest.mark.parametrize(
    "name, shape", [("other", (40000, 2)), ("embeddings", (3, 2)), ("embeddings", (40000,))]
)
def test_the_wrong_tensors_are_an_error(model_copy, name, shape):
    save_file({name: np.ones(shape, np.float32)}, model_copy / "model.safetensors")
    with pytest.raises(ModelError, match="not a model2vec model"):
        load(model_copy)
