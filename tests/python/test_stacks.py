"""Stacks, against NumPy and SciPy."""

import doctest
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import sheaf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from samples import FUNCTIONS, SOLVES, assert_close, draw, general, peak_bytes, positive

TYPES = st.sampled_from(["f4", "f8", "c8", "c16", "i4", ">f8"])
BATCHES = mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=3, max_dims=3)
LAYOUTS = st.sampled_from(
    [
        lambda x: x,
        np.asfortranarray,
        lambda x: x.swapaxes(-1, -min(2, x.ndim)).copy().swapaxes(-1, -min(2, x.ndim)),
        lambda x: x[::-1].copy()[::-1],
        lambda x: x[..., ::-1].copy()[..., ::-1],
        lambda x: np.repeat(x, 2, -1)[..., ::2],
        lambda x: np.concatenate([x, x], -1)[..., : x.shape[-1]],
        lambda x: np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1).reshape(x.shape),
    ]
)


def read_only(x):
    x.flags.writeable = False
    return x


def promoted(*arrays):
    return np.result_type(*(float if x.dtype.kind == "i" else x.dtype.char for x in arrays))


@pytest.mark.parametrize("name", SOLVES)
@given(BATCHES, st.integers(0, 6), st.sampled_from([None, 0, 1, 3]), TYPES, TYPES, LAYOUTS, LAYOUTS)
def test_two_operands(name, batches, n, k, a_type, b_type, a_layout, b_layout):
    make, ours, theirs = SOLVES[name]
    rng = np.random.default_rng(n)
    a = read_only(a_layout(make(rng, batches.input_shapes[0], n, a_type)))
    b = read_only(b_layout(draw(rng, (n,) if k is None else (*batches.input_shapes[1], n, k), b_type)))
    before = a.copy(), b.copy()
    x = ours(a, b)
    columns = b[:, None] if k is None else b
    batch = np.broadcast_shapes(a.shape[:-2], columns.shape[:-2])
    expected = theirs(*(np.broadcast_to(y, (*batch, *y.shape[-2:])).astype(complex) for y in (a, columns)))
    assert x.dtype == promoted(a, b)
    # Factors have a's own precision.
    assert_close(
        x.astype("c8") if np.finfo(promoted(a)).bits == 32 else x, expected[..., 0] if k is None else expected
    )
    assert all(map(np.array_equal, before, (a, b)))


@pytest.mark.parametrize("name", FUNCTIONS)
@given(BATCHES, st.integers(0, 6), TYPES, LAYOUTS)
def test_one_operand(name, batches, n, dtype, layout):
    make, ours, theirs = FUNCTIONS[name]
    a = read_only(layout(make(np.random.default_rng(n), batches.input_shapes[0], n, dtype)))
    before = a.copy()
    actual, expected = ours(a), theirs(a)
    assert (type(actual), actual.dtype.char) == (type(expected), expected.dtype.char)
    assert_close(actual, expected)
    assert np.array_equal(a, before)


@pytest.mark.parametrize("name", [*SOLVES, *FUNCTIONS])
def test_each_library_gets_its_own_arrays(library, name):
    make, ours, theirs = (SOLVES | FUNCTIONS)[name]
    rng = np.random.default_rng(1)
    arrays = [make(rng, (2, 3), 5, complex), draw(rng, (2, 1, 5, 2))][: 1 + (name in SOLVES)]
    given = [library.put(x) for x in arrays]
    result = ours(*given)
    assert type(result) is type(given[0])
    assert_close(library.get(result), theirs(*arrays))
    assert all(np.array_equal(library.get(x), y) for x, y in zip(given, arrays, strict=True))


@pytest.mark.parametrize("container", [lambda x: x, list])
@pytest.mark.parametrize(("dtype", "result_type"), [("f4", "f4"), ("c8", "c8"), ("i4", "f8")])
def test_each_library_keeps_its_types(library, dtype, result_type, container):
    a = general(np.random.default_rng(9), (2,), 4, dtype)
    given = container(library.put(a))
    results = sheaf.inv(given), sheaf.det(given), sheaf.qr(given, "r"), sheaf.lstsq(given, given)[0]
    oracles = np.linalg.inv(a[1]), np.linalg.det(a[1]), np.linalg.qr(a[1], "r"), np.eye(4)
    for result, expected in zip(results, oracles, strict=True):
        assert library.get(result[1]).dtype == result_type
        assert_close(library.get(result[1]), expected)


def test_empty_batches_of_each_library(library):
    for shape in (0, 3, 3), (2, 0, 0):
        a = library.put(np.zeros(shape))
        for result in sheaf.solve(a, a), sheaf.cholesky(a), sheaf.qr(a).Q, sheaf.lstsq(a, a)[0]:
            assert tuple(result.shape) == shape
        assert library.get(sheaf.det(a)).tolist() == [1] * shape[0]


@pytest.mark.parametrize("shape", [(5, 5), (7, 3), (3, 7)])
def test_lu_factor_is_scipys(shape):
    a = draw(np.random.default_rng(2), (4, *shape))
    for lu, piv, matrix in zip(*sheaf.lu_factor(a), a, strict=True):
        expected, expected_piv, _ = scipy.linalg.lapack.dgetrf(matrix)
        assert_close(lu, expected)
        assert piv.tolist() == expected_piv.tolist()


@pytest.mark.parametrize("shapes", [((3,), (3,)), ((3,), (2, 3, 4)), ((2, 4, 3), (3,)), ((2, 0), (0, 3))])
def test_matmul_of_vectors_and_empty_sums(shapes):
    a, b = (draw(np.random.default_rng(3), shape) for shape in shapes)
    assert_close(sheaf.matmul(a, b), a @ b)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
@pytest.mark.parametrize("assume_a", ["gen", "pos"])
@pytest.mark.parametrize(
    ("batch", "b_shape"), [((), (4,)), ((), (4, 2)), ((4,), (4,)), ((4,), (4, 4)), ((2, 3), (2, 3, 4, 1))]
)
def test_solve_gives_the_same_bits_with_and_without_overwriting(dtype, assume_a, batch, b_shape):
    rng = np.random.default_rng(0)
    a, b = positive(rng, batch, 4, dtype), read_only(draw(rng, b_shape, dtype))
    expected = sheaf.solve(a, b.copy(), assume_a=assume_a, overwrite_b=True)
    np.testing.assert_array_equal(sheaf.solve(a, b, assume_a=assume_a), expected, strict=True)


def test_one_triangle_is_read():
    a = positive(np.random.default_rng(4), (), 4)
    upper = np.where(np.tri(4, k=-1), np.nan, a)
    assert_close(sheaf.solve(upper, a, assume_a="pos"), np.eye(4))
    assert_close(sheaf.solve(upper.T, a, assume_a="pos", lower=True), np.eye(4))
    assert_close(sheaf.cholesky(upper.T), np.linalg.cholesky(a))
    assert sheaf.solve_triangular([[0, 2], [9, 0]], [5, 1], unit_diagonal=True).tolist() == [3, 1]


UNCOPIED = {
    "rows": lambda a: a,
    "columns": lambda a: a.swapaxes(1, 2),
    "fortran-batch-last": lambda a: np.moveaxis(np.asfortranarray(np.moveaxis(a, 0, -1)), -1, 0),
    "reversed": lambda a: a[::-1],
    "shared": lambda a: np.broadcast_to(a[0], a.shape),
    "padded": lambda a: np.concatenate([a, a], -1)[..., :32],
}


@pytest.mark.parametrize("view", UNCOPIED)
def test_stacks_of_whole_matrices_are_not_copied(view):
    a = UNCOPIED[view](positive(np.random.default_rng(5), (200,), 32))
    b = np.ones((200, 32, 1))
    for call in sheaf.solve, sheaf.matmul, sheaf.lstsq, lambda a, b: sheaf.det(a):
        assert peak_bytes(call, a, b) < a.nbytes / 8
    for call in sheaf.inv, sheaf.cholesky:
        assert peak_bytes(call, a) < a.nbytes * 9 / 8


def test_interleaved_matrices_are_copied_once():
    a = np.asfortranarray(general(np.random.default_rng(5), (200,), 32))
    assert a.nbytes < peak_bytes(sheaf.det, a) < a.nbytes * 9 / 8


def test_overwriting_happens_only_when_asked_and_possible():
    a, b = 2 * np.eye(2), np.ones((2, 1))
    assert sheaf.solve(a, read_only(b.copy()), overwrite_b=True).tolist() == [[0.5], [0.5]]
    assert sheaf.solve(a, b, overwrite_b=True) is b
    assert b.tolist() == [[0.5], [0.5]]


def test_an_operand_that_overlaps_another_is_not_overwritten(library):
    values = general(np.random.default_rng(8), (3,), 4)
    a = library.put(values)
    x = sheaf.solve(a[0], a, overwrite_b=True)
    assert_close(library.get(x), np.linalg.solve(values[:1], values))
    assert np.array_equal(library.get(a), values)


def test_threads():
    stacks = [general(np.random.default_rng(n), (100,), n) for n in range(1, 41)]
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(sheaf.inv, stacks), map(sheaf.inv, stacks)))


PUBLIC = [name for name in sheaf.__all__ if name != "sparse"] + [
    f"sparse.{name}" for name in sheaf.sparse.__all__
]


@pytest.mark.parametrize("name", [name for name in PUBLIC if not name.endswith("Result")])
def test_docstring_examples(name):
    tests = doctest.DocTestFinder().find(
        attrgetter(name)(sheaf), module=False, globs={"np": np, "scipy": scipy, "sheaf": sheaf}
    )
    results = [doctest.DocTestRunner().run(test) for test in tests]
    assert sum(result.attempted for result in results)
    assert not sum(result.failed for result in results)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_wild_scales_lift_no_noise_out_of_the_zeros_of_an_inverse(library, dtype):
    rng, n = np.random.default_rng(17), 16
    plain = (np.tril(rng.uniform(-1, 1, (100, n, n)), -1) + 4 * np.eye(n)).astype(dtype)
    scales = 2.0 ** (rng.integers(-166, 167, (100, n, 1)) + rng.integers(-166, 167, (100, 1, n)))
    expected = np.linalg.inv(plain.swapaxes(1, 2)).swapaxes(1, 2) / scales.swapaxes(1, 2)
    error = abs(library.get(sheaf.inv(library.put(plain * scales))) - expected)
    assert (error.max(1) < 1e-6 * abs(expected).max(1)).all()


@pytest.mark.parametrize("lower", [False, True])
def test_cho_factor_goes_with_scipys(lower):
    a = np.array([[4, 2j, 0], [-2j, 5, 1], [0, 1, 3]])
    given = np.where(np.tri(3, dtype=bool) if lower else np.tri(3, dtype=bool).T, a, np.nan)
    factors = sheaf.cho_factor(given, lower, overwrite_a=True)
    assert factors[0] is given
    assert factors[1] is lower
    for solve in sheaf.cho_solve, scipy.linalg.cho_solve:
        np.testing.assert_allclose(solve(factors, a), np.eye(3), atol=1e-15)
    with pytest.raises(sheaf.BatchError, match=r"not positive definite \(pivot 1\)"):
        sheaf.cho_factor(-a, lower)
