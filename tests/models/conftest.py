import shutil

import pytest

from vaultkit.models.embedder import Embedder
from vaultkit.models.locate import model_in


@pytest.fixture(scope="session")
def embedder(model_folder):
    return Embedder(model_in(model_folder, "distilled"))


@pytest.fixture
def model_copy(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "copy")


@pytest.fixture
def cache_model(tmp_path, monkeypatch):
    """Empties the hub's cache, and gives a function that puts a folder's files there under a name."""
    cache = tmp_path / "hub"
    monkeypatch.setenv("HF_HUB_CACHE", str(cache))

    def put(name, source):
        repository = cache / f"models--{name.replace('/', '--')}"
        (repository / "refs").mkdir(parents=True)
        (repository / "refs/main").write_text("a" * 40)
        return shutil.copytree(source, repository / "snapshots" / ("a" * 40))

    return put
