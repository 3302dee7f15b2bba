"""sheaf solve, by the sparse solver."""

import numpy as np
import pytest
import scipy.sparse
from program import TYPES, assert_solves, random, random_sparse, save, save_sparse, write

SPARSE = "--method", "sparse"
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def chain(n, dtype=np.float64):
    return scipy.sparse.diags([-1, 3, -1], [-1, 0, 1], (n, n), "csr", dtype)


def regular(n, dtype=np.float64, seed=0):
    return (random_sparse((n, n), dtype, seed) + 20 * n * scipy.sparse.eye(n, dtype=dtype)).tocsr()[::-1]


@pytest.mark.parametrize(
    ("a", "options", "method"),
    [
        (chain(128), [], "dense LU"),
        (chain(129), [], "sparse LU"),
        (chain(129), ["--spd"], "sparse Cholesky"),
        (chain(129), ["--method", "dense"], "dense LU"),
        (regular(129), [], "dense LU"),
        (chain(2), SPARSE, "sparse LU"),
    ],
)
def test_the_method_goes_by_size_and_density(sheaf, a, options, method):
    assert sheaf.report("solve", save_sparse("a.mtx", a), *options, "-o", "x.npy")["method"] == method
    np.testing.assert_allclose(np.load("x.npy"), np.ones(a.shape[0]), rtol=1e-13)


def test_a_file_past_the_dense_limit(sheaf):
    n = 100_000
    report = sheaf.report("solve", save_sparse("a.npz", chain(n)), "-o", "x.npy")
    assert (report["fill"], report["ordering"], report["replaced_pivots"]) == (3 * n - 2, "AMD", 0)
    assert report["backward_error"] < 1e-15
    assert 0 < report["analysis_seconds"] < report["seconds"]
    np.testing.assert_allclose(np.load("x.npy"), np.ones(n), rtol=1e-14)
    assert b"fill            299998 entries" in sheaf.run("solve", "a.npz").stdout
    assert "16384 x 16384" in sheaf.error("solve", "a.npz", "--method", "dense")


@pytest.mark.parametrize("dtype", TYPES)
def test_neighbours_with_one_pattern_share_an_analysis(sheaf, dtype):
    matrices = [regular(9, dtype) * k for k in range(1, 20)] + [regular(9, dtype, 1), regular(4, dtype)]
    stack = np.array([regular(5, dtype, seed).toarray() for seed in range(3)])
    files = [save_sparse(f"{k}.npz", a) for k, a in enumerate(matrices)] + [save("stack.npy", stack)]
    dense = [a.toarray() for a in matrices] + list(stack)
    b = [random((len(a), 1 + k % 3), dtype) for k, a in enumerate(dense)]
    np.savez("b.npz", *b)
    report = sheaf.report("solve", *files, "-b", "b.npz", *SPARSE, "-o", "x.npz")
    assert (report["count"], report["patterns"], report["type"]) == (24, 4, np.dtype(dtype).name)
    x = np.load("x.npz")
    for k, a in enumerate(dense):
        assert_solves(a, x[f"arr_{k}"], b[k])


def test_each_failure_has_its_cause(sheaf):
    texts = {
        "3 3 2\n1 1 1\n3 3 1\n": "structurally singular: its pattern has rank 2 of 3",
        "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 4\n": "singular: it takes some vector to zero, but for rounding",
        "2 2 0\n": "structurally singular: its pattern has rank 0 of 2",
        "1 1 1\n1 1 nan\n": "not finite: the matrix holds NaN or infinity",
        "2 2 3\n1 2 1\n2 1 3\n1 2 1\n": None,
        "0 0 0\n": None,
    }
    files = [write(f"{k}.mtx", BANNER + text) for k, text in enumerate(texts)]
    report = sheaf.report("solve", *files, *SPARSE, "-o", "x.npz", status=1)
    assert [failure["reason"] for failure in report["failed"]] == [cause for cause in texts.values() if cause]
    x = np.load("x.npz")
    assert all(np.isnan(x[f"arr_{k}"]).all() for k in range(4))
    assert (x["arr_4"].tolist(), x["arr_5"].tolist()) == ([1, 1], [])


def test_cholesky_refuses_what_it_would_misread(sheaf):
    a = np.array([[[2, 1], [0, 2]], [[1, 2], [2, 1]], [[2, 1], [1, 2]], [[2, 1], [1, 2]]], float)
    x, report = sheaf.solve(a, np.array([[3, 3], [3, 3], [3, np.inf], [3, 3]]), "--spd", *SPARSE, status=1)
    assert [failure["reason"] for failure in report["failed"]] == [
        "not symmetric: entry (2, 1) is not equal to (1, 2)",
        "not positive definite: a pivot is not positive",
        "not finite: the right-hand side holds NaN or infinity",
    ]
    np.testing.assert_allclose(x, [[np.nan] * 2] * 3 + [[1, 1]], rtol=1e-15)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_scales(sheaf, scale):
    report = sheaf.report("solve", save_sparse("a.npz", chain(200, complex) * scale), "-o", "x.npy")
    assert report["backward_error"] < 1e-15
    np.testing.assert_allclose(np.load("x.npy"), np.ones(200), rtol=1e-14)


def test_an_interior_point_step_is_solved_in_every_equation(sheaf, matrices):
    sheaf.run("solve", matrices.parent / "cases/kkt_17.mtx", *SPARSE, "-o", "x.npy")
    np.testing.assert_allclose(np.load("x.npy"), np.ones(17), rtol=1e-7)


def test_a_solution_that_the_check_finds_bad_fails(sheaf):
    """The first one underflows to 0."""
    x, report = sheaf.solve(np.array([[[1e200]], [[2.0]]]), np.array([[1e-200], [1.0]]), *SPARSE, status=1)
    assert [failure["reason"].split(":")[0] for failure in report["failed"]] == ["inaccurate"]
    np.testing.assert_array_equal(x, [[np.nan], [0.5]])


def test_an_empty_stack(sheaf):
    x, report = sheaf.solve(np.zeros((0, 3, 3)), None, *SPARSE)
    assert (x.shape, report["fill"]) == ((0, 3), 0)


def test_more_rows_than_the_memory_holds(host):
    assert "memory" in host.error(
        "solve", write("a.mtx", BANNER + "2000000000 2000000000 1\n1 1 1\n"), status=3
    )
