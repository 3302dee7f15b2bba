"""Sparse calls on inputs that would be misread, or changed, without a word."""

import numpy as np
import pytest
import scipy.sparse
import sheaf
from sheaf.sparse import Matrix, factor, solve
from sparse_samples import TYPES

FIBONACCI = np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 40)


def csr(rows, dtype=float):
    return scipy.sparse.csr_array(np.array(rows, dtype))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("part", [np.tril, np.triu, np.array])
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_a_stored_triangle_stands_for_the_whole(dtype, part, form):
    turn = 1j if np.dtype(dtype).kind == "c" else 1
    a = csr(part([[4, 2 * turn], [2 * np.conj(turn), 5]]), dtype).asformat(form)
    x = solve(a, np.array([turn, 1], dtype), assume_a="pos")
    np.testing.assert_allclose(x, [0.1875 * turn, 0.125], rtol=4 * np.finfo(dtype).eps)


def test_cholesky_refuses_an_unsymmetric_matrix_unless_a_triangle_is_named():
    a, b = csr([[4, 1], [3, 4]]), np.ones(2)
    with pytest.raises(sheaf.BatchError, match="not symmetric"):
        solve(a, b, assume_a="pos")
    np.testing.assert_allclose(solve(a, b, assume_a="pos", lower=True), [1 / 7] * 2, rtol=1e-15)
    np.testing.assert_allclose(solve(a, b, assume_a="pos", lower=False), [1 / 5] * 2, rtol=1e-15)
    f = factor(csr([[4, 1], [1, 4]]), assume_a="pos")
    f.refactor(a, check=False)
    assert np.isnan(f.solve(b, check=False)).all()


@pytest.mark.parametrize("assume_a", ["gen", "pos"])
def test_a_laplacian_in_single_precision_is_singular(assume_a):
    path = scipy.sparse.diags([-1, [1, *[2] * 18, 1], -1], [-1, 0, 1], (20, 20))
    a = scipy.sparse.kronsum(scipy.sparse.kronsum(path, path), path).astype("f")
    b = np.random.default_rng(0).standard_normal(8000, "f")
    for side in b, a @ b:
        with pytest.raises(sheaf.BatchError, match=r"is singular|not positive definite"):
            solve(a, side, assume_a=assume_a)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (np.nan, 1.0, "^the matrix is not finite"),
        (1.0, np.nan, "^b is not finite"),
        (1.0, complex(0, np.inf), "^b is not finite"),
        (1e-300, 1e300, "overflowed"),
    ],
)
def test_a_failure_names_its_operand(a, b, words):
    with pytest.raises(sheaf.BatchError, match=words):
        solve(csr([[a]]), np.array([b]))


def test_a_failure_names_its_member():
    with pytest.raises(sheaf.BatchError, match=r"failed: b\[1\] is not finite, 2 is not finite"):
        solve([csr([[1]]), csr([[1]]), csr([[np.nan]])], [np.ones(1), np.full(1, np.nan), np.ones(1)])


@pytest.mark.parametrize("form", ["csr", "csc", "bsr"])
@pytest.mark.parametrize("own", [False, True])
def test_other_values_stay_when_the_source_changes(form, own):
    s = csr([[1, 2, 0], [0, 3, 4], [5, 0, 6]])
    s = s.tobsr((1, 1)) if form == "bsr" else s.asformat(form)
    s.data[1] = 0
    m = Matrix(s).with_values(s.data if own else s.data + 1)
    before = m.toarray()
    s.eliminate_zeros()
    np.testing.assert_array_equal(m.toarray(), before)


@pytest.mark.parametrize("exports_first", [False, True])
def test_other_values_stay_when_an_export_changes(exports_first):
    a = Matrix(np.array([[1.0, 2], [3, 4]]))
    a.values[1] = 0
    s = a.to_scipy() if exports_first else None
    m = a.with_values(np.arange(5.0, 9))
    (s if exports_first else a.to_scipy()).eliminate_zeros()
    assert m.toarray().tolist() == [[5, 6], [7, 8]]


@pytest.mark.parametrize(
    "call",
    [
        lambda: Matrix(csr([[2**53 + 1]], int)),
        lambda: Matrix(np.array([[2**53 + 1]])),
        lambda: Matrix(csr([[1]])).with_values(np.array([2**53 + 1])),
        lambda: Matrix.coo(np.array([2**53, 1]), np.zeros(2, int), np.zeros(2, int), (1, 1)),
        lambda: solve(csr([[1]]), np.array([2**53 + 1])),
        lambda: Matrix(FIBONACCI) @ FIBONACCI,
        lambda: FIBONACCI[0] @ Matrix(FIBONACCI),
        lambda: Matrix(FIBONACCI) @ csr(FIBONACCI, int),
        lambda: (Matrix(FIBONACCI) + Matrix(FIBONACCI)).T.asformat("coo") @ Matrix(FIBONACCI).copy(),
        lambda: Matrix(np.array([[2**53]])) + Matrix(np.array([[1]])),
        lambda: Matrix(np.array([[2**52 + 1]])) * 3,
    ],
)
def test_integers_are_not_rounded(call):
    with pytest.raises(ValueError, match="would round"):
        call()


def test_large_integers_that_stay_exact_are_taken():
    a = np.diag([2**26, 2**26 + 1, 3])
    assert ((Matrix(a) @ Matrix(a)).toarray().astype(int) == a @ a).all()
    assert ((Matrix(a) @ a).astype(int) == a @ a).all()
    assert (Matrix(FIBONACCI).astype(float) @ FIBONACCI)[0, 0] == pytest.approx(37889062373143906, rel=1e-15)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: Matrix(x[None]),
        lambda x: Matrix.coo(x, np.arange(2), np.arange(2), (2, 2)),
        lambda x: Matrix(np.eye(2)).with_values(x),
        lambda x: Matrix(np.eye(2)) @ x,
        lambda x: solve(np.eye(2), x),
        lambda x: factor(np.eye(2)).refactor(x),
    ],
)
def test_masks_are_not_dropped(call):
    with pytest.raises(TypeError, match="masked"):
        call(np.ma.array([1.0, 2.0], mask=[False, True]))
