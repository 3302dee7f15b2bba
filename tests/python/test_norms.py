"""norm, against NumPy."""

import numpy as np
import pytest
import sheaf
from samples import assert_close, draw

ORDERS = [None, "fro", "nuc", 1, 2, np.inf]


@pytest.mark.parametrize("dtype", "fdFD")
@pytest.mark.parametrize("order", ORDERS)
def test_stacks_and_lists(library, order, dtype):
    rng = np.random.default_rng(0)
    a = draw(rng, (2, 3, 5, 4), dtype)
    actual = library.get(sheaf.norm(library.put(a), order))
    assert actual.dtype == a.real.dtype
    assert_close(actual, np.linalg.norm(a, order, (-2, -1)))
    members = [draw(rng, shape, dtype) for shape in [(1, 1), (7, 2), (3, 40)]]
    expected = np.array([np.linalg.norm(x, order) for x in members])
    assert_close(library.get(sheaf.norm([library.put(x) for x in members], order)), expected)


@pytest.mark.parametrize("order", [None, 1, 2, np.inf])
def test_vectors(order):
    x = [np.array([3.0, -4.0]), np.array([1.0, 2.0, -2.0])]
    assert_close(sheaf.norm(x, order), np.array([np.linalg.norm(v, order) for v in x]))
    assert sheaf.norm(x[0], order) == np.linalg.norm(x[0], order)


@pytest.mark.parametrize("order", [*ORDERS, "max"])
def test_extremes(order):
    a = np.array([np.diag([1e300, 0]), np.diag([1e-300, 0]), np.diag([np.nan, 1]), np.diag([np.inf, 1])])
    np.testing.assert_allclose(sheaf.norm(a, order), [1e300, 1e-300, np.nan, np.inf], rtol=1e-15)
    assert sheaf.norm(np.full((2, 2), 1e308), order) == (1e308 if order == "max" else np.inf)
    assert sheaf.norm(np.empty((0, 3)), order) == 0


def test_other_orders_are_refused():
    with pytest.raises(ValueError, match="ord is -1, but must be"):
        sheaf.norm(np.eye(2), -1)
