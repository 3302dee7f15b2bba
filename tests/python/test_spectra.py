"""Eigenvalues, the SVD, pseudo-inverses and ranks, against NumPy and SciPy."""

import numpy as np
import pytest
import scipy.linalg
import sheaf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, mutually_broadcastable_shapes
from samples import adjoint, assert_close, draw, positive

SHAPES = [(5, 3), (0, 2), (3, 0), (1, 1), (2, 6), (4, 4), (40, 35)]
TYPES = st.sampled_from(["f4", "f8", "c8", "c16"])
BATCHES = array_shapes(min_dims=0, max_dims=2, min_side=0, max_side=3)
SIDES = st.integers(0, 7)
CONTAINERS = pytest.mark.parametrize("container", [list, sheaf.Ragged])


def hermitian_from_lower(a):
    below = np.tril(a, -1)
    return below + adjoint(below) + a.real * np.eye(a.shape[-1], dtype=a.real.dtype)


def with_values(rng, m, n, values, dtype=float):
    u, v = (np.linalg.qr(draw(rng, (side, side), dtype))[0][:, : len(values)] for side in (m, n))
    return (u * values @ adjoint(v)).astype(dtype)


def assert_identity(product):
    assert_close(product, np.broadcast_to(np.eye(product.shape[-1]), product.shape))


def assert_eigenpairs(values, vectors, a):
    assert (values.dtype, vectors.dtype) == (a.real.dtype, a.dtype)
    assert_close(values, np.linalg.eigvalsh(a))
    assert_close(vectors * values[..., None, :] @ adjoint(vectors), a)
    assert_identity(adjoint(vectors) @ vectors)


def assert_svd(u, s, vh, a, full):
    (m, n), k = a.shape[-2:], min(a.shape[-2:])
    assert (u.shape[-2:], vh.shape[-2:]) == (((m, m), (n, n)) if full else ((m, k), (k, n)))
    assert (u.dtype, s.dtype, vh.dtype) == (a.dtype, a.real.dtype, a.dtype)
    assert_close(s, np.linalg.svd(a, compute_uv=False) if k else np.zeros((*a.shape[:-2], 0)))
    assert_close(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
    assert_identity(adjoint(u) @ u)
    assert_identity(vh @ adjoint(vh))


@given(BATCHES, SIDES, TYPES, st.sampled_from("LUlu"), st.sampled_from("CF"))
def test_eigh_reads_one_triangle(batch, n, dtype, uplo, order):
    a = draw(np.random.default_rng(n), (*batch, n, n), dtype)
    whole = hermitian_from_lower(a if uplo in "Ll" else adjoint(a))
    unread = ~np.tri(n, dtype=bool)
    a[..., unread if uplo in "Ll" else unread.T] = np.nan
    a = a.copy(order)
    before = a.copy()
    result = sheaf.eigh(a, uplo)
    assert_eigenpairs(result.eigenvalues, result.eigenvectors, whole)
    assert_close(sheaf.eigvalsh(a, UPLO=uplo), np.linalg.eigvalsh(whole))
    np.testing.assert_array_equal(a, before)


@given(
    mutually_broadcastable_shapes(num_shapes=2, max_side=3, max_dims=2),
    st.integers(1, 7),
    TYPES,
    st.booleans(),
)
def test_the_generalized_problem_is_scipys(batches, n, dtype, lower):
    rng, keep = np.random.default_rng(n), np.tril if lower else np.triu
    a = hermitian_from_lower(draw(rng, (*batches.input_shapes[0], n, n), dtype))
    b = positive(rng, batches.input_shapes[1], n, dtype)
    values, x = sheaf.eigh(keep(a), "L" if lower else "U", b=keep(b))
    assert_close(sheaf.eigvalsh(a, b=b), values)
    assert_identity(adjoint(x) @ b @ x)
    assert_close(b @ x * values[..., None, :], a @ x)
    a, b = np.broadcast_arrays(a, b)
    for i in np.ndindex(batches.result_shape):
        assert_close(values[i], scipy.linalg.eigh(a[i], b[i], eigvals_only=True))


@given(BATCHES, SIDES, SIDES, TYPES, st.booleans(), st.sampled_from("CF"))
def test_svd_of_stacks(batch, m, n, dtype, full, order):
    a = draw(np.random.default_rng(m), (*batch, m, n), dtype).copy(order)
    before = a.copy()
    result = sheaf.svd(a) if full else sheaf.svd(a, False)
    assert_svd(result.U, result.S, result.Vh, a, full)
    assert_close(sheaf.svd(a, compute_uv=False), result.S)
    assert_close(sheaf.svdvals(a), result.S)
    assert np.array_equal(a, before)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_hermitian_reads_the_lower_triangle(library, dtype):
    a = draw(np.random.default_rng(1), (3, 5, 5), dtype) + np.diag([6, -6, 6, -6, 6])
    whole, given = hermitian_from_lower(a), library.put(np.where(np.tri(5), a, np.nan))
    assert_svd(*map(library.get, sheaf.svd(given, hermitian=True)), whole, full=True)
    assert_close(library.get(sheaf.pinv(given, hermitian=True)), np.linalg.pinv(a, hermitian=True))
    assert_close(library.get(sheaf.matrix_rank(given, 6, True)), np.linalg.matrix_rank(a, 6, True))


def test_stacks_of_each_library(library):
    rng = np.random.default_rng(2)
    a, b = draw(rng, (2, 5, 3), complex), positive(rng, (2,), 4)
    assert_svd(*map(library.get, sheaf.svd(library.put(a))), a, full=True)
    assert_eigenpairs(*map(library.get, sheaf.eigh(library.put(b))), b)
    assert_close(library.get(sheaf.eigvalsh(library.put(3 * b), b=library.put(b))), np.full((2, 4), 3.0))
    assert_close(library.get(sheaf.pinv(library.put(a))), np.linalg.pinv(a))
    assert library.get(sheaf.matrix_rank(library.put(a))).tolist() == [3, 3]


@CONTAINERS
def test_eigh_of_mixed_sizes(library, container):
    rng = np.random.default_rng(3)
    a = [hermitian_from_lower(draw(rng, (n, n), complex)) for n in (3, 0, 1, 40, 7)]
    batch, b = (container([library.put(x) for x in xs]) for xs in (a, [2 * np.eye(len(x)) for x in a]))
    values, vectors = sheaf.eigh(batch)
    halves = sheaf.eigvalsh(batch, b=b)
    assert {type(values), type(vectors), type(halves)} == {container}
    for i, matrix in enumerate(a):
        assert_eigenpairs(library.get(values[i]), library.get(vectors[i]), matrix)
        assert_close(library.get(halves[i]), np.linalg.eigvalsh(matrix) / 2)


@CONTAINERS
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("shapes", [SHAPES, [(3, 1), (1, 1)], [(1, 3), (1, 1)]])
def test_svd_of_mixed_sizes(library, container, full, shapes):
    a = [draw(np.random.default_rng(4), shape, complex) for shape in shapes]
    results = sheaf.svd(container([library.put(x) for x in a]), full)
    assert set(map(type, results)) == {container}
    for i, matrix in enumerate(a):
        assert_svd(*(library.get(x[i]) for x in results), matrix, full)


@CONTAINERS
def test_pinv_and_ranks_of_mixed_sizes(library, container):
    rng, ranks = np.random.default_rng(5), [2, 0, 0, 1, 2, 0, 20]
    a = [with_values(rng, *shape, np.linspace(1, 2, rank)) for shape, rank in zip(SHAPES, ranks, strict=True)]
    batch = container([library.put(x) for x in a])
    assert library.get(sheaf.matrix_rank(batch)).tolist() == ranks
    for inverse, matrix in zip(sheaf.pinv(batch, rtol=None), a, strict=True):
        assert_close(library.get(inverse), np.linalg.pinv(matrix, 1e-10))


def test_a_batch_without_members():
    assert (sheaf.eigh([]), sheaf.svd([]), sheaf.pinv([]), sheaf.pinv([], [])) == (
        ([], []),
        ([], [], []),
        [],
        [],
    )
    assert sheaf.matrix_rank([]).shape == sheaf.matrix_rank(np.ones((0, 2, 2)), []).shape == (0,)


def test_integers_become_double():
    assert_eigenpairs(*sheaf.eigh([[2, -1, 0], [-1, 2, -1], [0, -1, 2]]), scipy.linalg.toeplitz([2.0, -1, 0]))
    assert_close(sheaf.svdvals([[3, 4]]), np.array([5.0]))


def test_signs_are_fixed():
    a = draw(np.random.default_rng(6), (9, 6, 6), complex)
    for vectors in sheaf.eigh(a).eigenvectors, adjoint(sheaf.svd(a).Vh), sheaf.svd(a[:, :4]).U:
        first = (abs(vectors) >= 0.9 * abs(vectors).max(-2, keepdims=True)).argmax(-2)
        leaders = np.take_along_axis(vectors, first[:, None], -2)
        assert (leaders.real > 0).all()
        assert not leaders.imag.any()


GRADED = np.diag([1, 1e-3, 1e-9, 1.5e-15, 9e-16, 0, 0, 0])


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, 4),
        ({"rtol": None}, 3),
        ({"rcond": 0}, 5),
        ({"rcond": 1e-6}, 2),
        ({"rtol": 0.5}, 1),
        ({"rcond": 1}, 0),
    ],
)
def test_what_pinv_keeps(options, kept):
    expected = np.diag([1 / value if i < kept else 0 for i, value in enumerate(GRADED.diagonal())])
    assert_close(sheaf.pinv(GRADED, **options), expected)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_the_default_rcond_drops_rounding_errors(dtype):
    a = np.arange(12).reshape(4, 3).astype(dtype)
    assert_close(sheaf.pinv(a), np.linalg.pinv(a))
    constant, laplacian = np.full((1000, 40), 0.7, dtype), (150 * np.eye(150) - 1).astype(dtype)
    for a, expected in (constant, 1 / constant.T / constant.size), (laplacian, laplacian / 150**2):
        assert abs(sheaf.pinv(a) - expected).max() < 2000 * np.finfo(dtype).eps * abs(expected).max()
        assert abs(sheaf.pinv(a.T) - expected.T).max() < 2000 * np.finfo(dtype).eps * abs(expected).max()


@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_pinv_keeps_the_rank_of_a_fit(dtype):
    a = np.vander(np.arange(5000), 3, increasing=True).astype(dtype)
    b = (a @ [3, 2e-3, -1e-7]).astype(dtype)
    expected = sheaf.lstsq(a, b)[0]
    np.testing.assert_allclose(sheaf.pinv(a) @ b, expected, rtol=1e-4)
    np.testing.assert_allclose(b @ sheaf.pinv(a.T), expected, rtol=1e-4)
    np.testing.assert_allclose(sheaf.pinv(a, rtol=None), np.linalg.pinv(a, 5000 * 2.0**-23), atol=1e-14)


@pytest.mark.parametrize(("dtype", "scale"), [("f4", 3e4), ("c8", 1e4), ("f8", 1e13)])
@pytest.mark.parametrize("shape", [(200, 100, 2), (200, 100, 3), (4, 300, 40)])
def test_pinv_beside_a_column_in_a_small_unit(library, shape, dtype, scale):
    even = np.random.default_rng(17).normal(size=shape)
    even[..., -1] = 1
    units = np.r_[scale, np.ones(shape[-1] - 1)]
    a = (even * units).astype(dtype)
    due = np.linalg.pinv(a / units)
    found = library.get(sheaf.pinv(library.put(a))) * units[:, None]
    assert abs(found - due).max() < 1000 * np.finfo(dtype).eps * abs(due).max()


@pytest.mark.parametrize(
    ("options", "rank"), [({}, 3), ({"tol": 0}, 5), ({"tol": 0.5}, 2), ({"rtol": 0.5}, 1)]
)
def test_what_matrix_rank_counts(options, rank):
    found = sheaf.matrix_rank(1024 * GRADED, **options)
    assert (found, type(found)) == (rank, np.intp)


@pytest.mark.parametrize("a", [0, 3.0, [0, 0], [0, 1e-300], np.zeros(0)])
def test_the_rank_of_a_vector_is_numpys(a):
    assert sheaf.matrix_rank(a) == np.linalg.matrix_rank(a)


@pytest.mark.parametrize("kind", ["stack", "list", "ragged"])
def test_a_tolerance_for_each_matrix(library, kind):
    rng, tolerances = np.random.default_rng(7), np.array([0.7, 0.1, 0.4, 0.1])
    a = np.array([with_values(rng, 4, 3, [1, 0.5, 0.25]) for _ in tolerances])
    batch = {"stack": lambda x: x, "list": list, "ragged": lambda x: sheaf.Ragged(list(x))}[kind](
        library.put(a)
    )
    inverses = sheaf.pinv(batch, library.put(tolerances))
    assert type(inverses) is type(batch)
    assert_close(np.array([library.get(x) for x in inverses]), np.linalg.pinv(a, tolerances))
    assert library.get(sheaf.matrix_rank(batch, tolerances)).tolist() == [1, 3, 2, 3]


def test_tolerances_broadcast():
    a = np.array([GRADED, 1e-4 * GRADED])
    assert sheaf.matrix_rank(a, [[1e-2], [1e-5], [1e-14]]).tolist() == [[1, 0], [2, 1], [3, 3]]


FAILING = {
    "eigh": sheaf.eigh,
    "eigh-generalized": lambda a, **options: sheaf.eigh(a, b=a, **options),
    "eigvalsh": lambda a, **options: [sheaf.eigvalsh(a, **options)],
    "svd": sheaf.svd,
    "svdvals": lambda a, **options: [sheaf.svdvals(a, **options)],
    "pinv": lambda a, **options: [sheaf.pinv(a, **options)],
}


@pytest.mark.parametrize("name", FAILING)
def test_a_matrix_that_is_not_finite_fails_alone(library, name):
    a = positive(np.random.default_rng(8), (3,), 3)
    expected = FAILING[name](library.put(a))
    a[1, 2, 0] = np.inf
    with pytest.raises(sheaf.BatchError, match=r"1 of 3 matrices failed: 1 is .*not"):
        FAILING[name](library.put(a))
    for actual, clean in zip(FAILING[name](library.put(a), check=False), expected, strict=True):
        assert np.isnan(library.get(actual)[1]).all()
        assert np.array_equal(library.get(actual)[::2], library.get(clean)[::2])


def test_the_rank_of_a_matrix_that_is_not_finite():
    a = np.array([np.eye(2), np.diag([1, np.nan])])
    with pytest.raises(sheaf.BatchError, match="1 is not finite"):
        sheaf.matrix_rank(a)
    with pytest.raises(sheaf.BatchError, match="1 of 2 matrices failed: 1 is not finite"):
        sheaf.matrix_rank(a, [0.1, 0.2])
    assert sheaf.matrix_rank(a, check=False).tolist() == [2, 0]


def test_a_b_that_is_not_positive_definite():
    with pytest.raises(
        sheaf.BatchError, match=r"1 is paired with a b that is not positive definite \(pivot 2\)"
    ):
        sheaf.eigh(np.eye(2), b=np.array([np.eye(2), np.ones((2, 2))]))


def assert_subset(values, vectors, a, low, high, b=None):
    assert_close(values, scipy.linalg.eigvalsh(a, b)[low : high + 1])
    image = vectors if b is None else b @ vectors
    assert_close(image * values, a @ vectors)
    assert_identity(adjoint(vectors) @ image)


@pytest.mark.parametrize("dtype", ["f8", "c8"])
@pytest.mark.parametrize(("n", "low", "high"), [(6, 0, 0), (6, 2, 5), (401, 390, 400)])
def test_subset_by_index(n, low, high, dtype):
    a = hermitian_from_lower(draw(np.random.default_rng(n), (2, n, n), dtype))
    values, vectors = sheaf.eigh(a, subset_by_index=[low, high])
    for k in range(2):
        assert_subset(values[k], vectors[k], a[k], low, high)
    assert_close(sheaf.eigvalsh(a, "U", subset_by_index=(low, high)), values)


@CONTAINERS
@pytest.mark.parametrize("generalized", [False, True])
def test_subsets_of_mixed_sizes(container, generalized):
    rng = np.random.default_rng(3)
    a = [hermitian_from_lower(draw(rng, (n, n), float)) for n in (4, 400, 9)]
    b = [np.diag(rng.uniform(1, 2, len(x))) if generalized else None for x in a]
    values, vectors = sheaf.eigh(
        container(a), b=container(b) if generalized else None, subset_by_index=[1, 3]
    )
    for k in range(3):
        assert_subset(values[k], vectors[k], a[k], 1, 3, b[k])


@pytest.mark.parametrize(
    ("subset", "error"),
    [
        ([0, 3], ValueError),
        ([-1, 1], ValueError),
        ([2, 1], ValueError),
        ([0.0, 1], TypeError),
        (2, TypeError),
        ([1], TypeError),
    ],
)
def test_bad_subsets(subset, error):
    with pytest.raises(error, match="subset_by_index"):
        sheaf.eigh([np.eye(5), np.eye(3)], subset_by_index=subset)


@pytest.mark.parametrize("rows, cols", [(200, 200), (260, 140), (140, 260)])
def test_pinv_of_a_smooth_kernel_is_an_inverse_on_both_sides(library, rows, cols):
    n = min(rows, cols)
    t = np.linspace(0, 1, n)
    kernel = np.exp(-((t[:, None] - t) ** 2) / 0.02) + 1e-8 * np.eye(n)
    a = np.zeros((rows, cols))
    a[:n, :n] = kernel
    inverse = library.get(sheaf.pinv(library.put(a)))[:n, :n]
    for product in (inverse @ kernel, kernel @ inverse):
        assert abs(product - np.eye(n)).max() < 10 * np.linalg.cond(kernel) * np.finfo(float).eps
