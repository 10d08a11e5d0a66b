"""Every test runs with a temporary HOME, none of the user's settings, and no model unless it asks."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.model_cache"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Found before HOME moves, so that models are fetched and distilled once.
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
os.environ.setdefault("HF_HOME", str(USER_CACHE / "huggingface"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("VAULTKIT_", "KNOWLEDGE_VAULT_", "XDG_", "CODEX_", "CLAUDE_", "OPENCODE_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("VAULTKIT_MODEL", "none")
    return folder


@pytest.fixture
def make_vault(tmp_path):
    """Writes {path: text or bytes} into a vault folder, and returns the folder."""

    def make(files, name="vault"):
        root = tmp_path / name
        root.mkdir(exist_ok=True)
        for path, content in files.items():
            file = root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return make
