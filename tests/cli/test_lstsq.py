"""sheaf lstsq: values, ranks, residuals, input forms and failures."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import TYPES, assert_same, random, save


def fit(program, a, b, *arguments, status=0):
    files = save("a.npy", a), save("b.npy", b)
    report = program.report("lstsq", *files, "-o", "x.npy", *arguments, status=status)
    return np.load("x.npy"), report


def assert_fits(a, x, b):
    """x is the minimum-norm solution, for matrices whose nonzero singular values are not far apart."""
    inverse = np.linalg.pinv(a.astype(np.complex128), 1e-5)
    expected = inverse @ b if b.ndim == a.ndim else (inverse @ b[..., None])[..., 0]
    assert x.shape == expected.shape
    assert abs(x - expected).max(initial=0) <= 1000 * np.finfo(x.dtype).eps * abs(expected).max(initial=0)


def optimality(a, x, b):
    """The reported figure in extended precision, for each system of a stack."""
    a, x, b = (array.astype(np.clongdouble) for array in (a, x, b))
    gradient = abs(a.conj().swapaxes(-1, -2) @ (b - a @ x)).max(-2)
    size = abs(a).sum(-1).max(-1)[:, None] * abs(x).max(-2) + abs(b).max(-2)
    return (gradient / size).max(-1) / abs(a).sum(-2).max(-1)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("rows", "cols"), [(19, 6), (6, 19)])
def test_stack_and_its_report(sheaf, dtype, rows, cols):
    a, b = random((21, rows, cols), dtype), random((21, rows, 35), dtype)
    x, report = fit(sheaf, a, b)
    epsilon = np.finfo(dtype).eps
    assert x.dtype == dtype
    assert_fits(a, x, b)
    assert (report["count"], report["failed"], report["ranks"]) == (21, [], [6] * 21)
    assert (report["rank"], report["rank_deficient"]) == ({"min": 6, "max": 6}, 0)
    np.testing.assert_allclose(report["residuals"], np.linalg.norm(b - a @ x, axis=1), atol=300 * epsilon)
    assert report["residual"] == np.max(report["residuals"])
    assert 0 < report["optimality"] < 30 * epsilon


@pytest.mark.parametrize("dtype", TYPES)
def test_optimality_shows_what_rcond_cut_off(sheaf, dtype):
    a, b = random((5, 9, 4), dtype), random((5, 9, 35), dtype)
    a[..., 2] *= 1e-4
    assert fit(sheaf, a, b)[1]["ranks"] == [4] * 5
    x, report = fit(sheaf, a, b, "--rcond", "1e-2")
    assert (report["ranks"], report["rank_deficient"]) == ([3] * 5, 5)
    errors = optimality(a, x, b)
    assert 1e-6 < errors.max() < 1e-2
    assert report["optimality"] == pytest.approx(float(errors.max()), rel=1e-8)
    assert report["worst_index"] == errors.argmax()


def test_line_in_single_precision_keeps_its_intercept(sheaf):
    t = np.arange(5000, dtype=np.float32)
    x, report = fit(sheaf, np.vander(t, 2, increasing=True).astype(np.float32), 3 + 2 * t)
    assert report["ranks"] == [2]
    np.testing.assert_allclose(x, [3, 2], rtol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_a_deficient_matrix_gets_the_shortest_solution(sheaf, scale):
    x, report = fit(sheaf, scale * np.ones((3, 2)), scale * np.array([1.0, 2, 3]))
    np.testing.assert_allclose(x, [1, 1], rtol=1e-14)
    assert (report["ranks"], report["rank_deficient"], report["failed"]) == ([1], 1, [])
    assert report["residual"] / scale == pytest.approx(2**0.5, rel=1e-14)
    assert report["optimality"] < 1e-15


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "order"),
    [
        ((7, 3), (7,), "C"),
        ((7, 3), (7, 7), "F"),
        ((3, 7), (3, 2), "C"),
        ((7, 1), (7, 2), "C"),
        ((1, 7), (1,), "C"),
        ((1, 7, 3), (1, 7), "C"),
        ((7, 7, 3), (7, 7), "C"),
        ((5, 3, 7), (5, 3), "F"),
        ((5, 7, 3), (5, 7, 1), "C"),
        ((300, 70), (300, 2), "C"),
        ((0, 7, 3), (0, 7), "C"),
        ((2, 0, 3), (2, 0), "C"),
        ((2, 3, 0), (2, 3), "C"),
        ((2, 7, 3), (2, 7, 0), "C"),
    ],
)
def test_shapes(sheaf, a_shape, b_shape, order):
    a, b = (np.array(random(shape, seed=i), order=order) for i, shape in enumerate((a_shape, b_shape)))
    x, report = fit(sheaf, a, b)
    assert_fits(a, x, b)
    assert report["ranks"] == [min(a_shape[-2:])] * report["count"]


def test_archives_of_mixed_sizes_pair_by_name(sheaf):
    a = {"tall": random((9, 2)), "wide": random((2, 2, 5)), "zero": np.zeros((2, 3)), "no": np.ones((1, 0))}
    b = {"no": np.array([-2]), "zero": np.array([3, 4]), "wide": random((2, 2)), "tall": random((9, 3))}
    np.savez("a.npz", **a)
    np.savez_compressed("b.npz", **b)
    report = sheaf.report("lstsq", "a.npz", "b.npz", "-o", "x.npz")
    x = np.load("x.npz")
    assert x.files == list(a)
    for name in a:
        assert_fits(a[name], x[name], b[name])
    assert (report["ranks"], report["rank_deficient"]) == ([2, 2, 2, 0, 0], 1)
    assert [len(norms) for norms in report["residuals"]] == [3, 1, 1, 1, 1]
    assert report["residuals"][3:] == [[pytest.approx(5)], [pytest.approx(2)]]
    assert "use .npz" in sheaf.error("lstsq", "a.npz", "b.npz", "-o", "x.npy")


def test_several_files(sheaf):
    a, b = [random((6, 2)), random((3, 5), np.complex128)], [random((6, 1)), random((3,))]
    scipy.io.mmwrite("a0.mtx", scipy.sparse.coo_matrix(a[0]), precision=17)
    scipy.io.mmwrite("b0.mtx", b[0], precision=17)
    sheaf.run("lstsq", "a0.mtx", "b0.mtx", "-o", "x.mtx")
    assert_fits(a[0], scipy.io.mmread("x.mtx"), b[0])
    sheaf.run(
        "lstsq", "a0.mtx", save("a1.npy", a[1]), "-b", "b0.mtx", "-b", save("b1.npy", b[1]), "-o", "x.npz"
    )
    for i in range(2):
        assert_fits(a[i], np.load("x.npz")[f"arr_{i}"], b[i])


def test_failures_spare_the_other_systems(sheaf):
    a, b = random((5, 6, 3)), random((5, 6))
    clean, _ = fit(sheaf, a, b)
    a[1, 5, 2], b[2, 0] = np.nan, np.inf
    a[3] *= 1e-200
    b[3] *= 1e200
    x, report = fit(sheaf, a, b, status=1)
    assert_same(x[::4], clean[::4])
    assert np.isnan(x[1:4]).all()
    assert {failure["index"]: failure["reason"] for failure in report["failed"]} == {
        1: "not finite: the matrix holds NaN or infinity",
        2: "not finite: the right-hand side holds NaN or infinity",
        3: "not finite: the computation overflowed",
    }
    assert (report["ranks"], report["residuals"][1:4]) == ([3, None, None, None, 3], [None] * 3)
    assert (report["rank"], report["rank_deficient"]) == ({"min": 3, "max": 3}, 0)

    _, report = fit(sheaf, a[1], b[1], status=1)
    assert [report[key] for key in ("rank", "residual", "optimality", "worst_index")] == [None] * 4


def test_report_for_people(host):
    a, b = np.array([[[1, 0], [0, 1], [0, 0]], [[2, 0], [0, 0], [0, 0]]]), np.array([[1, 2, 3], [2, 3, 4]])
    lines = host.run("lstsq", save("a.npy", a), save("b.npy", b)).stdout.decode().splitlines()
    expected = {"rank 1 to 2", "rank-deficient 1", "residual 5 at most", "optimality 0 at worst"}
    assert expected <= {" ".join(line.split()) for line in lines}


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "cause"),
    [
        ((5,), (5,), "a.npy: the shape is (5,), but each matrix must have rows and columns"),
        ((5, 3), (3,), "b.npy: matrix 0 has 3 rows, but its system in a.npy has 5"),
        ((4, 5, 3), (4, 3), "it must be (4, 5) or (4, 5, columns)"),
    ],
)
def test_shapes_that_do_not_match(host, a_shape, b_shape, cause):
    files = save("a.npy", np.ones(a_shape)), save("b.npy", np.ones(b_shape))
    assert cause in host.error("lstsq", *files, "-o", "x.npy")
