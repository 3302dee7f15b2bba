"""QR, least squares and matvec, against NumPy."""

import numpy as np
import pytest
import scipy.linalg
import sheaf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from samples import assert_close, draw

MODES = ["reduced", "complete", "r", "raw"]
SHAPES = [(5, 3), (0, 2), (3, 0), (1, 1), (2, 6), (4, 4), (40, 35)]
TYPES = st.sampled_from(["f4", "f8", "c8", "c16"])
BATCHES = mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=3, max_dims=2)
SIDES = st.integers(0, 7)


def conditioned(rng, shape, dtype=float):
    return (draw(rng, shape, dtype) + 2 * max(shape[-2:]) * np.eye(*shape[-2:])).astype(dtype)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def assert_solves(x, residuals, rank, a, b):
    if b.size:
        expected, _, expected_rank, _ = np.linalg.lstsq(a, b, rcond=None)
        assert_close(x, expected)
        assert rank == expected_rank
    assert x.shape == (a.shape[1], *b.shape[1:])
    assert b.size or not x.any()
    squares = np.atleast_1d((abs(a @ x - b) ** 2).sum(axis=0))
    assert residuals.shape == squares.shape
    np.testing.assert_allclose(residuals, squares, atol=300 * np.finfo(x.dtype).eps * len(b))


@pytest.mark.parametrize("mode", MODES)
@given(BATCHES, SIDES, SIDES, TYPES, st.sampled_from("CF"))
def test_qr_is_numpys(mode, batches, m, n, dtype, order):
    a = conditioned(np.random.default_rng(m), (*batches.result_shape, m, n), dtype).copy(order)
    before = a.copy()
    for actual, expected in zip(parts(sheaf.qr(a, mode)), parts(np.linalg.qr(a, mode)), strict=True):
        assert actual.dtype == expected.dtype
        assert_close(actual, expected)
    assert np.array_equal(a, before)


@pytest.mark.parametrize("container", [list, sheaf.Ragged])
@pytest.mark.parametrize("shapes", [SHAPES, [(5, 3), (2, 2)]])
@pytest.mark.parametrize("mode", MODES)
def test_qr_of_mixed_sizes(library, mode, shapes, container):
    a = [conditioned(np.random.default_rng(1), shape, complex) for shape in shapes]
    results = parts(sheaf.qr(container([library.put(x) for x in a]), mode))
    assert {type(x) for x in results} == {container}
    for i, matrix in enumerate(a):
        for actual, expected in zip(results, parts(np.linalg.qr(matrix, mode)), strict=True):
            assert_close(library.get(actual[i]), expected)


@pytest.mark.parametrize("shape", [(2, 5, 3), (2, 3, 5)])
def test_stacks_of_each_library(library, shape):
    rng = np.random.default_rng(2)
    a, b, v = conditioned(rng, shape), draw(rng, (*shape[:2], 2)), draw(rng, shape[::2])
    for actual, expected in zip(sheaf.qr(library.put(a)), np.linalg.qr(a), strict=True):
        assert_close(library.get(actual), expected)
    results = sheaf.lstsq(library.put(a), library.put(b))[:3]
    for i in range(len(a)):
        assert_solves(*(library.get(x)[i] for x in results), a[i], b[i])
    assert_close(library.get(sheaf.matvec(library.put(a), library.put(v))), (a @ v[..., None])[..., 0])


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_qr_at_extreme_scales(scale):
    assert_close(
        sheaf.qr(np.array([[3.0, 1], [4, 2]]) * scale, "r") / scale, np.array([[-5, -2.2], [0, 0.4]])
    )


@given(BATCHES, SIDES, SIDES, st.sampled_from([None, 0, 1, 3]), TYPES)
def test_lstsq_of_stacks(batches, m, n, k, dtype):
    rng = np.random.default_rng(n)
    a = conditioned(rng, (*(batches.input_shapes[0] or (1,)), m, n), dtype)
    b = draw(rng, (m,) if k is None else (*batches.input_shapes[1], m, k), dtype)
    x, residuals, rank, singular_values = sheaf.lstsq(a, b)
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    assert (x.dtype, residuals.dtype, rank.shape, singular_values) == (a.dtype, a.real.dtype, batch, None)
    a, b = (np.broadcast_to(y, batch + y.shape[-2:]) for y in (a, b))
    for i in np.ndindex(batch):
        assert_solves(x[i], residuals[i], rank[i], a[i], b[i])


@pytest.mark.parametrize("columns", [(), (2,)])
@pytest.mark.parametrize(
    ("m", "n", "rank"), [(6, 3, 3), (6, 3, 2), (3, 3, 3), (3, 6, 3), (3, 6, 1), (4, 2, 0)]
)
def test_lstsq_of_one_matrix_is_numpys(m, n, rank, columns):
    rng = np.random.default_rng(3)
    a, b = conditioned(rng, (m, rank)) @ conditioned(rng, (rank, n)), draw(rng, (m, *columns))
    actual, expected = sheaf.lstsq(a, b), np.linalg.lstsq(a, b, rcond=None)
    assert_close(actual[0], expected[0])
    assert_close(actual[1], expected[1])
    assert actual[2] == expected[2] == rank


@pytest.mark.parametrize("container", [list, sheaf.Ragged])
@pytest.mark.parametrize("columns", [(), (2,)])
def test_lstsq_of_mixed_sizes(library, columns, container):
    rng = np.random.default_rng(4)
    a = [*(conditioned(rng, shape) for shape in SHAPES), np.ones((3, 2))]
    b = [draw(rng, (len(x), *columns)) for x in a]
    results = sheaf.lstsq(*(container([library.put(y) for y in members]) for members in (a, b)))[:3]
    for i in range(len(a)):
        assert_solves(*(library.get(x[i]) for x in results), a[i], b[i])


@pytest.mark.parametrize(("rcond", "rank"), [(None, 3), (-1, 3), (0, 4), (1e-3, 1)])
def test_rcond_sets_the_rank(rcond, rank):
    assert sheaf.lstsq(np.diag([1, 1e-6, 5e-16, 1e-20]), np.ones(4), rcond)[2] == rank


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize(
    ("t", "powers", "rank"),
    [
        (np.arange(5000), [0, 1], 2),
        (np.arange(5000), [0, 1, 2], 3),
        (1990 + np.arange(400) % 31, [0, 1], 2),
        (np.linspace(0, 1, 1000), range(9), 9),
        (np.linspace(0, 1, 300_000), [0, 1, 1, 2], 3),
    ],
)
def test_single_precision_fits_are_numpys(library, t, powers, rank, dtype):
    a = (t[:, None] ** np.array(powers)).astype(dtype)
    b = (3 + 2 * t + np.random.default_rng(5).standard_normal(len(t))).astype(dtype)
    x, _, found, _ = sheaf.lstsq(library.put(a), library.put(b))
    expected = np.linalg.lstsq(a, b, rcond=None)
    assert int(found) == expected[2] == rank
    np.testing.assert_allclose(library.get(x), expected[0], rtol=1e-5)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("rows", [20, 50, 100, 300, 100_000])
def test_pinv_of_constant_columns(rows, dtype):
    a = np.full((rows, 3), 0.1, dtype)
    errors = sheaf.pinv(a).astype(float) * a.size / 10 - 1
    assert np.sqrt(np.mean(errors**2)) < 30 * np.finfo(dtype).eps


@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_lstsq_of_mixed_sizes_with_rows_in_any_units(library, dtype):
    rng = np.random.default_rng(5)
    shapes = [(3, 51), (12, 4), (4, 5), (6, 6), (3, 300), (200, 3), (5, 20), (0, 3), (2, 0)]
    units = [np.logspace(0, 8 if m < n else 0, m)[:, None] for m, n in shapes]
    a = [(u * conditioned(rng, shape, dtype)).astype(dtype) for u, shape in zip(units, shapes, strict=True)]
    b = [(u * draw(rng, (len(u), 2), dtype)).astype(dtype) for u in units]
    x, _, ranks, _ = sheaf.lstsq([library.put(v) for v in a], [library.put(v) for v in b])
    assert library.get(ranks).tolist() == [min(shape) for shape in shapes]
    for found, u, left, right in zip(x, units, a, b, strict=True):
        due = np.linalg.pinv(left / u) @ (right / u)
        assert np.linalg.norm(library.get(found) - due) <= 2e-6 * np.linalg.norm(due)


def test_lstsq_reports_what_is_not_finite(library):
    a, b = library.put(np.array([np.eye(2), np.diag([1, np.inf])])), library.put(np.ones(2))
    with pytest.raises(sheaf.BatchError, match="1 of 2 matrices failed: 1 is not finite"):
        sheaf.lstsq(a, b)
    np.testing.assert_array_equal(library.get(sheaf.lstsq(a, b, check=False)[0]), [[1, 1], [np.nan] * 2])


@given(BATCHES, SIDES, SIDES, TYPES, TYPES, st.sampled_from([1, 2, -1]))
def test_matvec_of_stacks(batches, m, n, a_type, x_type, step):
    rng = np.random.default_rng(m)
    a = draw(rng, (*batches.input_shapes[0], m, n), a_type)
    x = draw(rng, (*batches.input_shapes[1], n * abs(step)), x_type)[..., ::step]
    actual, expected = sheaf.matvec(a, x), (a @ x[..., None])[..., 0]
    assert actual.dtype == expected.dtype
    assert_close(actual, expected)


@pytest.mark.parametrize("container", [list, sheaf.Ragged])
def test_matvec_of_mixed_sizes(library, container):
    rng = np.random.default_rng(5)
    a, x = [draw(rng, shape) for shape in SHAPES], [draw(rng, shape[1:]) for shape in SHAPES]
    products = sheaf.matvec(*(container([library.put(y) for y in members]) for members in (a, x)))
    for actual, matrix, vector in zip(products, a, x, strict=True):
        assert_close(library.get(actual), matrix @ vector)


@pytest.mark.parametrize("mode", MODES[:3])
@pytest.mark.parametrize("dtype", "fD")
def test_pivoting_is_scipys(library, mode, dtype):
    shapes = [(5, 3), (2, 6), (40, 35), (150, 20)]
    a = [(draw(np.random.default_rng(2), x, dtype) * 1.2 ** np.arange(x[1])).astype(dtype) for x in shapes]
    results = sheaf.qr([library.put(x) for x in a], mode, pivoting=True)
    for i, matrix in enumerate(a):
        expected = scipy.linalg.qr(matrix, mode="full" if mode == "complete" else "economic", pivoting=True)
        alone = sheaf.qr(library.put(matrix), mode, pivoting=True)
        for *factors, order in [x[i] for x in results], alone:
            assert library.get(order).tolist() == expected[2].tolist()
            for actual, due in zip(factors[::-1], expected[1::-1], strict=False):
                assert_close(library.get(actual), due)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c16"])
@pytest.mark.parametrize("m, n", [(4, 3), (20, 12), (200, 40)])
def test_heavy_rows_cost_no_digits_in_any_kind_of_batch(library, m, n, dtype):
    rng = np.random.default_rng(m)
    plain = (rng.integers(-3, 4, (m, n)) + 4 * n * np.eye(m, n)).astype(dtype)
    heavy = plain.copy()
    heavy[1:n:2] *= 2**36
    x = rng.integers(1, 8, (300, n, 1)).astype(dtype)
    stack = np.stack([plain, heavy] * 150)
    put, get = library.put, library.get
    mixed = sheaf.lstsq([put(plain[:n]), put(heavy)], [put(plain[:n] @ x[0]), put(heavy @ x[1])])[0]
    found = [get(sheaf.lstsq(put(a), put(a @ x))[0]) for a in (stack, heavy)] + [
        np.stack([get(y) for y in mixed])
    ]
    for y in found:
        np.testing.assert_allclose(y, x[: len(y)], rtol=100 * np.finfo(dtype).eps)


# Each side of the sizes at which a GPU deals a member to more threads, or in more parts.
EDGES = [
    (4, 4),
    (9, 5),
    (17, 17),
    (25, 19),
    (33, 31),
    (49, 47),
    (64, 63),
    (81, 24),
    (97, 95),
    (128, 127),
    (129, 33),
]
EDGES += [(257, 64), (300, 111), (513, 16), (260, 222), (2049, 7), (4100, 3)]


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
@pytest.mark.parametrize("m, n", EDGES)
def test_fits_and_factors_at_the_edges_of_size_classes(library, m, n, dtype):
    rng = np.random.default_rng(m)
    a, x = conditioned(rng, (3, m, n), dtype), draw(rng, (3, n, 2), dtype)
    put, get = library.put, library.get
    square = a.conj().swapaxes(1, 2) @ a
    q, r = map(get, sheaf.qr(put(a)))
    assert_close(q @ r, a)
    assert_close(get(sheaf.lstsq(put(a), put(a @ x))[0]), x)
    assert_close(get(sheaf.solve(put(square), put(square @ x), assume_a="pos")), x)


@pytest.mark.parametrize("dtype, order", [("f4", "C"), ("f8", "F"), ("c8", "F"), ("c16", "C")])
@pytest.mark.parametrize("m, n", [(600, 20), (1100, 34), (4096, 9)])
def test_many_tall_factorizations_with_one_of_extreme_scale(library, m, n, dtype, order):
    a = conditioned(np.random.default_rng(m), (70, m, n), dtype)
    scales = np.ones((70, 1, 1), a.real.dtype)
    scales[3] = np.finfo(dtype).tiny ** 0.75
    given = (
        library.put(a * scales)
        if order == "C"
        else library.put((a * scales).swapaxes(1, 2).copy()).swapaxes(1, 2)
    )
    q, r = map(library.get, sheaf.qr(given))
    assert_close(q @ (r / scales), a)
