"""The real distilled model, made once for each user and shared by every test and worker."""

import pytest
from filelock import FileLock

from vaultkit.models.locate import DISTILLED_MODEL, distilled_folder, model_in

# Found on import, before a test moves HOME.
MODEL_FOLDER = distilled_folder()


@pytest.fixture(scope="session")
def model_folder():
    """Shared, so never write to it."""
    MODEL_FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(MODEL_FOLDER.with_suffix(".lock")):
        if not model_in(MODEL_FOLDER, DISTILLED_MODEL):
            from vaultkit.models.distill import distill

            distill(MODEL_FOLDER)
    return MODEL_FOLDER


@pytest.fixture
def with_model(home, model_folder, monkeypatch):
    """Sets VAULTKIT_MODEL, which `home` has set to "none", to the distilled model."""
    monkeypatch.setenv("VAULTKIT_MODEL", str(model_folder))
    return model_folder
