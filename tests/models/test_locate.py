import shutil
import subprocess
import sys

import pytest

from vaultkit.models.hub import hub_cache
from vaultkit.models.locate import DEFAULT_MODEL, distilled_folder, find_model

pytestmark = pytest.mark.usefixtures("cache_model")


def test_none_means_no_model_and_no_warning(cache_model, model_folder):
    cache_model(DEFAULT_MODEL, model_folder)
    assert find_model("none") == (None, None)


@pytest.mark.parametrize("configured", [None, DEFAULT_MODEL])
def test_with_no_model_the_warning_names_both_commands(configured):
    model, warning = find_model(configured)
    assert model is None
    assert "`vaultkit model pull`" in warning and "`vaultkit model distill`" in warning


def test_order_is_configured_then_default_then_distilled(cache_model, model_folder):
    shutil.copytree(model_folder, distilled_folder())
    assert find_model(None)[0].folder == distilled_folder()
    default, chosen = cache_model(DEFAULT_MODEL, model_folder), cache_model("team/other", model_folder)
    for configured, name, folder in [
        (None, DEFAULT_MODEL, default),
        ("team/other", "team/other", chosen),
        (str(model_folder), "distilled", model_folder),
    ]:
        model, warning = find_model(configured)
        assert (model.name, model.folder, warning) == (name, folder, None)


def test_a_missing_model_falls_on_with_a_warning(cache_model, model_folder):
    cache_model(DEFAULT_MODEL, model_folder)
    model, warning = find_model("team/missing")
    assert model.name == DEFAULT_MODEL
    assert "`vaultkit model pull team/missing`" in warning


def test_a_warning_holds_no_path(tmp_path):
    model, warning = find_model(str(tmp_path / "secret"))
    assert model is None
    assert "vaultkit model distill" in warning and "/" not in warning and "secret" not in warning


def test_a_half_finished_download_is_not_a_model(cache_model, model_folder):
    (cache_model(DEFAULT_MODEL, model_folder) / "model.safetensors").unlink()
    assert find_model(None)[0] is None


@pytest.mark.parametrize("name", ["copy", "./copy", "../copy", "a/b/c", "a\0b", "/a\0b", "x" * 5000])
def test_a_name_is_never_a_relative_folder(name, model_copy, monkeypatch):
    monkeypatch.chdir(model_copy.parent)
    model, warning = find_model(name)
    assert model is None and warning


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_the_fingerprint_follows_content_not_place(file, model_folder, model_copy):
    original = find_model(str(model_folder))[0].fingerprint
    assert find_model(str(model_copy))[0].fingerprint == original
    data = bytearray((model_copy / file).read_bytes())
    data[len(data) // 2] ^= 1
    (model_copy / file).write_bytes(data)
    assert find_model(str(model_copy))[0].fingerprint != original


@pytest.mark.parametrize(
    "variable", ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME", "XDG_CACHE_HOME", "OTHER"]
)
def test_the_cache_is_where_the_hub_client_has_it(variable, monkeypatch):
    for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, "~/elsewhere")
    code = "from huggingface_hub.constants import HF_HUB_CACHE; print(HF_HUB_CACHE)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(hub_cache())


def test_finding_and_embedding_import_nothing_heavy(model_folder):
    code = """
import sys
from vaultkit.models.locate import find_model
find_model(None)
model, _ = find_model(sys.argv[1])
print("numpy" in sys.modules)
from vaultkit.models.embedder import Embedder
Embedder(model).encode(["hello"])
print({"huggingface_hub", "model2vec", "tokenizers"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", code, str(model_folder)], text=True)
    assert output.split() == ["False", "set()"]
