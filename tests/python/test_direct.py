"""The sparse direct solver, beside dense solves and SciPy's."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
import sheaf
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_close, draw
from sheaf.sparse import Matrix, factor, solve
from sparse_samples import FORMATS, TYPES, sample, untidy


def regular(n=12, dtype=float, seed=0):
    """Dense, well-conditioned, and with its large entries off the diagonal."""
    return sample(n, n, dtype, seed) + np.roll(np.eye(n, dtype=dtype) * n, 1, 0)


def definite(n=12, dtype=float):
    a = sample(n, n, dtype)
    return a + a.conj().T + np.eye(n, dtype=dtype) * 2 * n


def sides(shape, dtype=float):
    return draw(np.random.default_rng(5), shape, dtype)


def batch(count, n=6):
    """A matrix of one pattern, and its dense stack."""
    a = scipy.sparse.csr_array(regular(n))
    matrix = Matrix(a).with_values(a.data * (1 + sides((count, a.nnz)) / 10))
    return matrix, matrix.toarray()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_each_library_solves_its_own_arrays(holder, form, dtype):
    a, b = regular(12, dtype), sides((12, 3), dtype)
    f = factor(holder.sparse(a, form))
    for trans, op in ("N", a), ("T", a.T), ("H", a.conj().T):
        assert_close(holder.get(f.solve(holder.put(b), trans=trans)), np.linalg.solve(op, b))
    assert_close(holder.get(f.solve(holder.put(b)[:, 1])), np.linalg.solve(a, b[:, 1]))


@pytest.mark.parametrize("view", ["conj", "T", "H"])
@pytest.mark.parametrize("form", FORMATS)
def test_views_are_factored_and_refactored_as_they_read(form, view):
    a, b = Matrix(regular(12, complex)).asformat(form), sides(12, complex)
    a = a.conj() if view == "conj" else getattr(a, view)
    f = factor(a)
    assert_close(f.solve(b), np.linalg.solve(a.toarray(), b))
    f.refactor(a.values * 2j)
    assert_close(f.solve(b), np.linalg.solve(a.toarray() * 2j, b))
    f.refactor(a)
    assert_close(f.solve(b), np.linalg.solve(a.toarray(), b))


@pytest.mark.parametrize("count", [0, 1, 6, 19])
def test_one_pattern_with_a_stack_of_values(holder, count):
    a, dense = batch(count)
    f = factor(Matrix.csr(*map(holder.put, a.arrays()), (6, 6)))
    b = sides((count, 6, 2))
    assert_close(holder.get(f.solve(holder.put(b))), np.linalg.solve(dense, b))
    assert_close(holder.get(f.solve(holder.put(b[..., 0]))), np.linalg.solve(dense, b[..., :1])[..., 0])
    f.refactor(holder.put(a.values * 2))
    assert_close(
        holder.get(f.solve(holder.put(np.ones(6)))), np.linalg.solve(2 * dense, np.ones((1, 6, 1)))[..., 0]
    )
    assert f.nnz == count * f.analyses[0].nnz


@pytest.mark.parametrize("pack", [list, sheaf.Ragged])
def test_a_list_mixes_patterns_and_types(holder, pack):
    dense = [regular(5), regular(9, "f4", 1), regular(1), regular(30, complex)]
    b = [sides((len(a), 2)) for a in dense]
    matrices = [holder.sparse(a, "csr") for a in dense]
    f = factor(matrices)
    for scale in 1, 3:
        x = f.solve(pack([holder.put(y) for y in b]))
        assert type(x) is pack
        for got, a, y in zip(x, dense, b, strict=True):
            assert_close(holder.get(got), np.linalg.solve(scale * a.astype(complex), y))
        f.refactor([holder.put(3 * scipy.sparse.csr_array(a.astype(complex)).data) for a in dense])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("lower", [False, True])
def test_cholesky_reads_one_triangle(lower, dtype):
    a, b = definite(12, dtype), sides(12, dtype)
    half = scipy.sparse.csr_array(np.tril(a) if lower else np.triu(a))
    f = factor(half, assume_a="pos", lower=lower)
    assert_close(f.solve(b), np.linalg.solve(a, b))
    f.refactor(half.data * 4)
    assert_close(f.solve(b, trans="T"), np.linalg.solve(4 * a.T, b))
    with pytest.raises(sheaf.BatchError, match="the matrix is not positive definite"):
        f.refactor(-half.data)


def test_types_of_the_result():
    a, b = scipy.sparse.csr_array(regular(12, "f4")), sides((12, 2), complex)
    assert factor(a).solve(b.real).dtype == np.float32
    x, outcome = solve(a, b, full_output=True)
    assert_close(x, np.linalg.solve(a.toarray().astype(float), b))
    assert outcome["backward_error"] < 1e-15
    assert solve(scipy.sparse.eye(2, dtype=int), [1, 2]).tolist() == [1.0, 2.0]
    b[0, 0] = complex(1, np.nan)
    with pytest.raises(sheaf.BatchError, match="not finite"):
        solve(a, b)


def test_each_system_has_its_own_outcome(holder):
    gap = np.diag([1.0, 0, 1])
    matrices = [holder.sparse(a, "csr") for a in (gap, regular(3), np.ones((3, 3)))]
    with pytest.raises(
        sheaf.BatchError, match=r"0 is structurally singular \(rank 2\), 2 is singular"
    ) as raised:
        factor(matrices)
    assert (raised.value.indices.tolist(), raised.value.info.tolist()) == ([[0], [2]], [-4, -5])
    f, b = factor(matrices, check=False), holder.put(np.ones((3, 3)))
    assert f.outcomes()["info"].tolist() == [-4, 0, -5]
    x, outcomes = f.solve(b, check=False, full_output=True)
    assert np.isnan(holder.get(x)[[0, 2]]).all()
    assert_close(holder.get(x)[1], np.linalg.solve(regular(3), np.ones(3)))
    assert outcomes["rank"].tolist() == [2, 3, 3]
    assert outcomes["backward_error"][1] < 1e-15
    with pytest.raises(sheaf.BatchError):
        f.solve(b)


def test_orderings():
    arrow = np.eye(30) * 40
    arrow[0, 1:] = arrow[1:, 0] = 1
    a = scipy.sparse.csr_array(arrow)
    for ordering, name, nnz in (
        ("auto", "amd", 88),
        ("natural", "natural", 900),
        (np.arange(30)[::-1], "given", 88),
    ):
        f = factor(a, ordering=ordering)
        assert (f.analyses[0].ordering, f.nnz) == (name, nnz)
        assert sorted(f.analyses[0].col_order) == list(range(30))
        assert f.nbytes > 8 * nnz
        assert_close(f.solve(arrow.sum(1)), np.ones(30))
    assert repr(f) == "<sparse.Factors of 1 system, float64 on cpu, 88 entries>"


def test_the_factors_keep_their_own_copy():
    a = scipy.sparse.csr_array(regular())
    f, values = factor(a), a.data.copy()
    a.data[:], a.indices[:] = np.nan, 0
    assert_close(f.solve(regular().sum(1)), np.ones(12))
    f.refactor(2 * values)
    assert_close(f.solve(regular().sum(1)), np.full(12, 0.5))


def test_values_of_a_changed_pattern_are_refused():
    arrays, _ = untidy("csr", shape=(4, 4))
    a = scipy.sparse.csr_array(arrays, (4, 4))
    f = factor(a)
    a.sort_indices()
    with pytest.raises(ValueError, match="were unsorted and have changed"):
        f.refactor(a.data)
    f = factor(scipy.sparse.eye(2, format="csr"))
    with pytest.raises(ValueError, match="the format and the indices"):
        f.refactor(scipy.sparse.csr_array(np.eye(2)[::-1]))


EYE = scipy.sparse.eye(3, format="csr")


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: factor(EYE[:2]), ValueError, "must be square"),
        (lambda: factor([]), ValueError, "is empty"),
        (lambda: factor([EYE, batch(2)[0]]), ValueError, r"a\[1\] has shape"),
        (lambda: factor(EYE, assume_a="sym"), ValueError, "assume_a"),
        (lambda: factor(EYE, ordering="colamd"), ValueError, "ordering"),
        (lambda: factor(EYE, ordering=[0, 1, 1]), ValueError, "each of 0 to 2 once"),
        (lambda: factor([EYE], ordering=[0, 1, 2]), ValueError, "a list of 1"),
        (lambda: factor(EYE, tol=1), ValueError, "tol"),
        (lambda: factor(EYE * 1j, dtype=float), TypeError, "dtype"),
        (lambda: factor(EYE).solve(np.ones(4)), ValueError, "4 rows"),
        (lambda: factor(EYE).solve(np.ones((2, 3, 1))), ValueError, r"\(n,\) or \(n, k\)"),
        (lambda: factor(EYE).solve(np.ones(3), trans="C"), ValueError, "trans"),
        (lambda: factor(batch(2)[0]).solve(np.ones((6, 3))), ValueError, r"\(2, n\)"),
        (lambda: factor([EYE]).solve([np.ones(3)] * 2), ValueError, "2 members"),
        (lambda: factor(EYE).refactor(np.ones(4)), ValueError, "values has shape"),
        (lambda: factor(EYE).refactor(np.ones((2, 3))), ValueError, "makes a matrix of shape"),
        (lambda: factor(EYE).refactor(np.ones(3) * 1j), TypeError, "complex"),
        (lambda: factor([EYE, EYE]).refactor(np.ones(3)), ValueError, "a list of 2"),
    ],
)
def test_bad_arguments(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_threads_share_the_factors():
    a, b = regular(200), sides((16, 200))
    f = factor(scipy.sparse.csr_array(a))
    with ThreadPoolExecutor(4) as pool:
        assert_close(np.array(list(pool.map(f.solve, b))), np.linalg.solve(a, b.T).T)


@given(st.integers(0, 14), st.floats(0.05, 0.6), st.integers(0, 2**32))
def test_whole_numbers_are_solved_unless_singular(n, density, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(-2, 3, (n, n)) * (rng.random((n, n)) < density) + np.eye(n), rng.random(n)
    x, outcome = solve(scipy.sparse.csr_array(a), b, check=False, full_output=True)
    assert (outcome["info"] in (-4, -5)) == (abs(np.linalg.det(a)) < 0.5)
    if n and outcome["info"] not in (-4, -5):
        assert abs(a @ x - b).max() < 1e-13 * (abs(a).sum(1).max() * abs(x).max() + 1)
