import pytest

from vaultkit.index import reading


@pytest.fixture(autouse=True)
def settled(monkeypatch):
    """Stamps are trusted at once, as they are two seconds after a write."""
    monkeypatch.setattr(reading, "_SETTLING_NS", 0)
