import numpy as np
import pytest

from vaultkit.index.vectors import Table, dot_products, inverse_norms


def vectors(count, width, seed):
    """As they come from the sidecar and from a cut to fewer dimensions: read-only, with gaps between rows."""
    rows = np.random.default_rng(seed).integers(-127, 128, (count, width + 3), np.int8)
    rows[:1] = 127 if seed % 2 else -127
    rows.flags.writeable = False
    return rows[:, :width]


@pytest.mark.parametrize("width", [1, 63, 128, 256, 1_024])
@pytest.mark.parametrize(("queries", "rows"), [(0, 5), (1, 0), (1, 1), (1, 333), (17, 40)])
def test_dot_products_are_exact(width, queries, rows):
    left, right = vectors(queries, width, 1), vectors(rows, width, 2)
    assert np.array_equal(dot_products(left, right), left.astype(int) @ right.astype(int).T)


@pytest.mark.parametrize("count", [0, 3, 90])
def test_a_cosine_does_not_depend_on_the_other_rows_chosen(count):
    rows, chosen = vectors(100, 128, 2), np.arange(count)[::-1]
    table = Table(np.arange(100), rows, inverse_norms(rows))
    every = table.cosines(rows[1])
    assert every[1] == pytest.approx(1)
    assert np.array_equal(table.cosines(rows[1], chosen), every[chosen])
