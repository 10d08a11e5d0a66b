import pytest

from vaultkit.evaluation.metrics import quality


@pytest.mark.parametrize(
    ("found", "gains", "expected"),
    [
        ("a", {"a": 1}, (1, 1, 1)),
        ("xa", {"a": 1}, (0.6309, 1 / 2, 1)),
        ("", {"a": 1}, (0, 0, 0)),
        ("axb", {"a": 1, "b": 1, "c": 1}, (1.5 / 2.1309, 1, 2 / 3)),
        ("ba", {"a": 3, "b": 1}, (2.8928 / 3.6309, 1, 1)),
        ("0123456789a", {"a": 1}, (0, 0, 0)),
        ("0123456789", dict.fromkeys("0123456789abcdefghij", 1), (1, 1, 1 / 2)),
    ],
)
def test_known_values(found, gains, expected):
    assert quality(list(found), gains) == pytest.approx(expected, abs=1e-4)
