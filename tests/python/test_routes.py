"""Known answers on both sides of the sizes at which the CPU's solves and fits change their kernels."""

import numpy as np
import pytest
import sheaf

TYPES = ["f4", "f8", "c8", "c16"]


def entries(rng, dtype, *shape):
    turned = 1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else 0
    return (rng.standard_normal(shape) + turned).astype(dtype)


def both_orders(a):
    return a, np.ascontiguousarray(a.swapaxes(-1, -2)).swapaxes(-1, -2)


def assert_near(found, due, growth):
    assert found.dtype == due.dtype
    assert abs(found - due).max() <= growth * np.finfo(due.dtype).eps * abs(due).max()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("n", [3, 5, 7, 18, 50, 64, 65, 79, 130])
@pytest.mark.parametrize("sides", [1, 2, 4])
def test_kept_factors(dtype, n, sides):
    """Any pivots within the rows are swaps, also those that point back. A lone member gets the same bits."""
    rng = np.random.default_rng(n)
    factors = entries(rng, dtype, 19, n, n) / (2 * n) + np.eye(n, dtype=dtype)
    pivots, x = (
        rng.integers(rng.integers(2, size=(19, 1)) * np.arange(n), n),
        entries(rng, dtype, 19, n, sides),
    )
    a = (np.tril(factors, -1) + np.eye(n, dtype=dtype)) @ np.triu(factors)
    for member, swaps in zip(a, pivots, strict=True):
        for k in reversed(range(n)):
            member[[k, swaps[k]]] = member[[swaps[k], k]]
    for lu in both_orders(factors):
        for trans, op in enumerate([a, a.swapaxes(1, 2), a.conj().swapaxes(1, 2)]):
            b = op @ x
            found = sheaf.lu_solve((lu, pivots), b, trans)
            assert_near(found, x, 40)
            np.testing.assert_array_equal(sheaf.lu_solve((lu[:1], pivots[:1]), b[:1], trans), found[:1])

    factors[:, range(n), range(n)] = 1.5
    for lower, triangle in (True, np.tril(factors)), (False, np.triu(factors)):
        adjoint = triangle.conj().swapaxes(1, 2)
        for given in both_orders(np.where(triangle == 0, np.nan, triangle).astype(dtype)):
            b = triangle @ (adjoint @ x) if lower else adjoint @ (triangle @ x)
            found = sheaf.cho_solve((given, lower), b)
            assert_near(found, x, 40)
            np.testing.assert_array_equal(sheaf.cho_solve((given[:1], lower), b[:1]), found[:1])
            assert_near(sheaf.solve_triangular(given, triangle @ x, lower=lower), x, 40)
            assert_near(sheaf.solve_triangular(given, adjoint @ x, "C", lower=lower), x, 40)


SHAPES = [
    (40, 34),
    (60, 52),
    (70, 58),
    (128, 24),
    (129, 2),
    (130, 3),
    (160, 41),
    (300, 100),
    (2100, 17),
    (9000, 5),
]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("m", "n"), SHAPES)
def test_fits_of_full_rank_beside_one_with_a_column_twice(dtype, m, n):
    rng = np.random.default_rng(m)
    a, x = entries(rng, dtype, 3, m, n), entries(rng, dtype, 3, n, 1 + m % 7)
    a[1, :, -1], x[1, -1] = a[1, :, 0], x[1, 0]
    stray = entries(rng, np.result_type(dtype, float), 3, m, x.shape[-1])
    stray -= a @ (np.linalg.pinv(a.astype(stray.dtype), rcond=1e-10) @ stray)
    b = (a.astype(stray.dtype) @ x + stray / 8).astype(dtype)
    for given in both_orders(a):
        found, residuals, ranks, _ = sheaf.lstsq(given, b)
        assert ranks.tolist() == [n, n - 1, n]
        assert_near(found, x, 200)
        np.testing.assert_allclose(
            residuals, (abs(stray / 8) ** 2).sum(axis=1), rtol=np.finfo(dtype).eps ** 0.5
        )


def test_a_float_fit_that_overflows_only_when_it_is_rounded():
    a, b = np.full((200, 1), 1e-30, "f4"), np.full(200, 1e30, "f4")
    with pytest.raises(sheaf.BatchError, match="overflow"):
        sheaf.lstsq(a, b)


@pytest.mark.parametrize("dtype", TYPES[:2])
@pytest.mark.parametrize(("m", "n"), [(m, n) for m in (33, 120, 150, 393) for n in (2, 3, 4)])
def test_factors_of_thin_matrices(dtype, m, n):
    a = entries(np.random.default_rng(m), dtype, 3, m, n)
    for given in both_orders(a):
        (q, r), (u, s, vh) = sheaf.qr(given), sheaf.svd(given, False)
        for basis, product in (q, q @ r), (u, u * s[:, None] @ vh):
            assert_near(product, a, 20)
            assert_near(basis.swapaxes(1, 2) @ basis, np.eye(n, dtype=dtype), 20)


def test_short_lists_of_the_same_sizes_share_no_result():
    first, second = (sheaf.inv([np.eye(2) * k, np.eye(3) * k]) for k in (2, 4))
    assert (first[1][2, 2], second[1][2, 2]) == (0.5, 0.25)
    assert [x.shape for x in sheaf.solve([np.eye(2), np.eye(1)], [np.ones(2), np.ones(1)])] == [(2,), (1,)]
    assert [x.shape for x in sheaf.solve([np.eye(2)], [np.ones((2, 1))])] == [(2, 1)]


@pytest.mark.parametrize("dtype", ["f8", "c8"])
def test_threads_share_the_rotations_of_few_members_and_change_no_bit(dtype):
    a = entries(np.random.default_rng(5), dtype, 2, 400, 390)
    a[1, 3, 3] = np.nan
    try:
        results = [sheaf.set_threads(count) and sheaf.svd(a, False, check=False) for count in (1, 4, 16)]
    finally:
        sheaf.set_threads(None)
    u, s, vh = results[0]
    assert_near(u[0] * s[0] @ vh[0], a[0], 200)
    assert np.isnan(s[1]).all()
    for others in results[1:]:
        for found, due in zip(others, results[0], strict=True):
            np.testing.assert_array_equal(found, due)
