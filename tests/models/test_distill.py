import sys

import numpy as np
import pytest
from model2vec import StaticModel

from vaultkit.errors import ModelError
from vaultkit.models.distill import distill
from vaultkit.models.embedder import Embedder
from vaultkit.models.locate import model_in


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_distilling_replaces_a_damaged_model(model_copy, embedder):
    (model_copy / "model.safetensors").write_bytes(b"damaged")
    steps = []
    assert distill(model_copy, lambda done, total: steps.append((done, total))) == model_copy
    assert steps == sorted(steps) and steps[-1][0] == steps[-1][1] > 29000
    assert list(model_copy.parent.iterdir()) == [model_copy]

    # An axis may change sign from machine to machine, so compare likenesses rather than vectors.
    words = ["car", "automobile", "bread"]
    library = StaticModel.from_pretrained(model_copy).encode(words)
    for rows in (Embedder(model_in(model_copy, "new")).encode(words)[0], embedder.encode(words)[0]):
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        assert np.allclose(rows @ rows.T, library @ library.T, atol=0.02)
    assert library[0] @ library[1] > 0.6 > 0.3 > library[0] @ library[2]


def test_an_interruption_leaves_the_old_model(model_copy):
    def interrupt(done, total):
        raise KeyboardInterrupt

    before = contents(model_copy.parent)
    with pytest.raises(KeyboardInterrupt):
        distill(model_copy, interrupt)
    assert contents(model_copy.parent) == before


@pytest.mark.parametrize(
    "files",
    [
        {"Note.md": "mine"},
        {"README.md": "mine"},
        {"config.json": '{"model_type": "bert"}', "model.safetensors": "x", "tokenizer.json": "x"},
        {"config.json": '{"model_type": "model2vec"}', "model.safetensors": "x", "Note.md": "mine"},
        {"config.json": '{"model_type": "model2vec"}', "README.md/Note.md": "mine"},
    ],
)
def test_other_folders_are_never_overwritten(files, make_vault):
    folder = make_vault(files)
    before = contents(folder)
    with pytest.raises(ModelError, match="something other than a model"):
        distill(folder)
    assert contents(folder) == before


@pytest.mark.parametrize("output", ["Note.md", "Note.md/model"])
def test_a_file_in_the_way_is_an_error(output, make_vault):
    folder = make_vault({"Note.md": "mine"})
    with pytest.raises(ModelError, match="--output"):
        distill(folder / output)
    assert (folder / "Note.md").read_text() == "mine"


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[distill\]"'):
        distill()
