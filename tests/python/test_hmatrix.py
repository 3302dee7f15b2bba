"""H-matrices, against dense matrices from NumPy and SciPy."""

import gc
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse.linalg
import scipy.special
import sheaf
from conftest import BUILD, ON_GPU
from samples import draw

DEVICE = "cuda" if ON_GPU else "cpu"


def cloud(count, dimensions=2, seed=0):
    return np.random.default_rng(seed).random((count, dimensions)) * [1, 0.1, 0.1][:dimensions]


def distances(p, q):
    return np.linalg.norm(p[:, None] - q, axis=-1)


def table(dtype=float, rows=300, cols=None):
    """Points, and a smooth matrix without symmetry. A square one is well conditioned."""
    p = cloud(rows)
    q = p if cols is None else cloud(cols, seed=1)
    a = (1 + p[:, :1] + (1j * q[:, 0] if np.dtype(dtype).kind == "c" else 0)) / (1 + 20 * distances(p, q))
    return p, None if cols is None else q, (a + 20 * np.eye(rows) if cols is None else a).astype(dtype)


def compressed(dtype=float, rows=300, cols=None, put=np.asarray, device=DEVICE):
    p, q, a = table(dtype, rows, cols)
    points = put(p.astype(a.real.dtype))
    return sheaf.HMatrix(points, lambda i, j: a[i, j], tolerance(dtype), columns=q, device=device), a


def tolerance(dtype):
    return 1e-5 if np.dtype(dtype).char in "fF" else 1e-10


def assert_near(actual, expected, tol):
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual - expected) <= tol * np.linalg.norm(expected)


def matern(r, nu):
    s = np.maximum(np.sqrt(2 * nu) * r, 1e-100)
    return 2 ** (1 - nu) / scipy.special.gamma(nu) * s**nu * scipy.special.kv(nu, s)


@pytest.mark.parametrize(
    ("name", "parameters", "formula", "dimensions"),
    [
        ("gaussian", {"length": 0.2, "shift": 0.5}, lambda r: np.exp(-((r / 0.2) ** 2) / 2), 3),
        ("exponential", {}, lambda r: np.exp(-r), 1),
        ("matern", {"length": 0.3}, lambda r: matern(r / 0.3, 1.5), 2),
        ("matern", {"smoothness": 0.8}, lambda r: matern(r, 0.8), 2),
        ("matern", {"smoothness": np.inf, "length": 0.2}, lambda r: np.exp(-((r / 0.2) ** 2) / 2), 2),
    ],
)
def test_covariances(name, parameters, formula, dimensions):
    p = cloud(300, dimensions)
    h = sheaf.HMatrix(p.squeeze(), name, 1e-7, device=DEVICE, **parameters)
    a = formula(distances(p, p)) + parameters.get("shift", 0) * np.eye(300)
    assert_near(h @ np.eye(300), a, 1e-7)
    assert (h.shape, h.dtype) == ((300, 300), np.float64)
    assert h.norm == pytest.approx(np.linalg.norm(a), rel=1e-5)
    assert 0 <= h.error <= 1e-7 and 0 < h.mean_rank <= h.largest_rank and 0 < h.nbytes < a.nbytes
    assert repr(h).startswith(f"<HMatrix 300×300 float64 on {DEVICE}")


@pytest.mark.parametrize(("name", "parameters"), [("laplace", {}), ("helmholtz", {"wavenumber": 3})])
def test_triangles(name, parameters):
    """From afar, a small triangle acts like a point."""
    centres, targets = cloud(200, 3), cloud(90, 3, seed=1) + np.array([0, 1, 0])
    triangles = centres[:, None] + 1e-4 * np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]])
    h = sheaf.HMatrix(targets, name, 1e-6, columns=triangles, device=DEVICE, **parameters)
    r = distances(targets, centres)
    assert h.dtype == (complex if parameters else float)
    assert_near(
        h @ np.eye(200), 4.5e-8 * np.exp(1j * parameters.get("wavenumber", 0) * r) / (4 * np.pi * r), 1e-6
    )


def test_the_potential_of_a_triangle_at_its_own_centroid():
    h = sheaf.HMatrix([[[0, 0, 0], [1, 0, 0], [0.5, 0.75**0.5, 0]]], "laplace", 1e-10, device=DEVICE)
    assert h @ [1] == pytest.approx([3**0.5 * np.log(2 + 3**0.5) / (4 * np.pi)], rel=1e-10)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_products(library, dtype):
    h, a = compressed(dtype, 200, 130, library.put, device=None)
    assert h.dtype == dtype
    rng, tol = np.random.default_rng(0), 10 * tolerance(dtype)
    for operator, dense in (h, a), (h.T, a.T), (h.H, a.conj().T), (h.H.T, a.conj()), (h.T.T, a):
        assert operator.shape == dense.shape
        for shape in (), (5,):
            x, y = draw(rng, (dense.shape[1], *shape), dtype), draw(rng, (*shape, dense.shape[0]), dtype)
            product = operator @ library.put(x)
            assert type(product) is type(library.put(x))
            assert library.get(product).dtype == dtype
            assert_near(library.get(product), dense @ x, tol)
            assert_near(library.get(library.put(y) @ operator), y @ dense, tol)


def test_any_vectors():
    h, a = compressed()
    x = draw(np.random.default_rng(0), (600, 6))
    for y in (
        x[:300, 1],
        x[::2, ::2],
        x[:299:-1],
        np.asfortranarray(x)[:300],
        x[:300, :0],
        x[:300].astype(">f8"),
    ):
        assert_near(h @ y, a @ y, 1e-9)
    assert_near(h @ list(range(300)), a @ np.arange(300), 1e-9)
    assert_near(h @ np.broadcast_to(1.0, (300, 2)), a @ np.ones((300, 2)), 1e-9)


def test_a_real_matrix_takes_complex_vectors(library):
    h, a = compressed(put=library.put, device=None)
    for shape in (300,), (300, 2):
        z = draw(np.random.default_rng(0), shape, complex)
        assert_near(library.get(h @ library.put(z)), a @ z, 1e-9)
        for guess in None, library.put(z), library.put(z.real.copy()):
            assert_near(a @ library.get(h.solve(library.put(z), x0=guess)), z, 2e-8)


@pytest.mark.parametrize("dtype", ["f4", "c16"])
@pytest.mark.parametrize("method", ["gmres", "bicgstab", "cg"])
def test_solve(library, method, dtype):
    p, tol = cloud(300), 10 * tolerance(dtype)
    h = sheaf.HMatrix(library.put(p), "exponential", tol / 10, length=0.1, shift=2, dtype=dtype)
    for shape in (300,), (300, 2):
        b = draw(np.random.default_rng(0), shape, dtype)
        x, iterations, residual = h.solve(library.put(b), method=method, tol=tol, full_output=True)
        assert type(x) is type(library.put(b)) and iterations > 0 and 0 < residual <= tol
        assert_near((np.exp(-10 * distances(p, p)) + 2 * np.eye(300)) @ library.get(x), b, 2 * tol)
        assert h.solve(library.put(b), method=method, tol=tol, x0=x, full_output=True).iterations == 0


def test_the_options_of_a_solve_count():
    h, _ = compressed()
    b, guess = np.arange(300.0), np.ones(300)
    options = {}, {"preconditioner": None}, {"restart": 2}, {"tol": 1e-2}, {"x0": guess}
    assert len({h.solve(b, full_output=True, **each).residual for each in options}) == len(options)
    assert (guess == 1).all() and (b == np.arange(300)).all()


def test_no_convergence():
    h, a = compressed()
    b = np.ones(300)
    with pytest.raises(sheaf.ConvergenceError, match="2 iterations") as caught:
        h.solve(b, maxiter=2)
    error = caught.value
    assert isinstance(error, np.linalg.LinAlgError) and error.iterations == 2
    assert error.residual == pytest.approx(np.linalg.norm(b - a @ error.x) / np.linalg.norm(b), rel=1e-3)


def test_scipy_takes_it():
    h, a = compressed(complex)
    b = draw(np.random.default_rng(0), 300, complex)
    operator = scipy.sparse.linalg.aslinearoperator(h)
    assert_near(operator.H @ np.stack([b, b], 1), a.conj().T @ np.stack([b, b], 1), 1e-9)
    for solver in scipy.sparse.linalg.gmres, scipy.sparse.linalg.bicg:
        x, info = solver(h, b, atol=0)
        assert info == 0
        assert_near(a @ x, b, 2e-5)
    h, a = compressed(float, 200, 130)
    values = scipy.sparse.linalg.svds(h.T, 3, v0=np.ones(130), return_singular_vectors=False)
    assert_near(np.sort(values), np.linalg.svd(a)[1][2::-1], 1e-8)


def test_a_function_gets_few_long_calls():
    p, lengths = cloud(3000, 1)[:, 0], []

    def kernel(i, j):
        assert i.dtype == j.dtype == np.int64 and i.ndim == 1 and i.shape == j.shape
        lengths.append(len(i))
        return (1 + p[i]) / (1 + 50 * abs(p[i] - p[j]))

    h = sheaf.HMatrix(p, kernel, 1e-6, device=DEVICE)
    assert max(lengths) == 2**16 and np.mean(lengths) > 2000 and sum(lengths) < 3000**2 * 1.5
    assert_near(h @ p, (1 + p[:, None]) / (1 + 50 * abs(p[:, None] - p)) @ p, 1e-5)


def test_a_function_may_use_the_library_of_its_points(library):
    p = library.put(np.arange(50.0))
    h = sheaf.HMatrix(p, lambda i, j: p[library.put(i)] - 2 * p[library.put(j)], 1e-10)
    assert_near(h @ np.eye(50), np.arange(50.0)[:, None] - 2 * np.arange(50.0), 1e-10)


def test_a_function_has_all_its_entries_compared():
    p, a = np.linspace(0, 1, 500), np.eye(500)
    a[3, 444] = 1
    h = sheaf.HMatrix(p, lambda i, j: a[i, j], device=DEVICE)
    assert_near(h @ np.eye(500), a, 1e-4)
    assert h.error_is_estimate is False and "estimated" not in repr(h)


def test_a_sampled_error_is_called_an_estimate():
    sampled, checked = (
        sheaf.HMatrix(cloud(500), "gaussian", device=DEVICE, check_all=c) for c in (False, True)
    )
    assert (sampled.error_is_estimate, checked.error_is_estimate, sampled.tol) == (True, False, 1e-4)
    assert "estimated error" in repr(sampled)


def test_a_covariance_gets_the_tolerance_that_its_solution_needs():
    rng = np.random.default_rng(0)
    p, y = rng.random((1500, 2)), rng.standard_normal(1500)
    a = np.exp(-((distances(p, p) / 0.3) ** 2) / 2) + 0.01 * np.eye(1500)
    h = sheaf.HMatrix(p, "gaussian", length=0.3, shift=0.01, device=DEVICE)
    assert_near(h.solve(y), np.linalg.solve(a, y), 1e-3)
    assert h.tol < 1e-7
    single = sheaf.HMatrix(p, "gaussian", length=0.3, shift=0.01, dtype="f4", device=DEVICE)
    with pytest.raises(sheaf.ConvergenceError, match="single precision"):
        single.solve(a.sum(1))


def test_the_default_preconditioner_does_not_hold_a_covariance_up():
    rng = np.random.default_rng(0)
    h = sheaf.HMatrix(10 * rng.random(3000), "gaussian", 1e-10, shift=1e-4, device=DEVICE)
    assert h.solve(rng.standard_normal(3000), full_output=True).iterations < 40


def test_the_options_of_a_build_count():
    p = cloud(400)
    boxes = np.stack([p - 0.05, p + 0.05], axis=1)
    options = {}, {"leaf_size": 8}, {"admissibility": 0.5}, {"boxes": boxes}, {"seed": 1}
    options += ({"columns": p, "column_boxes": boxes},)
    built = [sheaf.HMatrix(p, "exponential", device=DEVICE, **each) for each in options]
    assert len({(h.nbytes, h.error) for h in built}) == len(options)
    with pytest.raises(MemoryError):
        sheaf.HMatrix(p, "exponential", device=DEVICE, memory_limit=1e4)


def test_no_points():
    h = sheaf.HMatrix(np.zeros((0, 2)), lambda i, j: 1 / 0, columns=cloud(4), device=DEVICE)
    assert (h @ np.ones(4)).shape == (0,) and (h.T @ np.ones(0)).tolist() == [0] * 4
    assert sheaf.HMatrix([], "gaussian", device=DEVICE).solve([]).shape == (0,)


@pytest.mark.parametrize("failing_call", [1, 2, 5])
def test_the_exception_of_a_function_comes_through(failing_call):
    p, _, a = table()
    calls = []

    def kernel(i, j):
        calls.append(i)
        if len(calls) == failing_call:
            raise LookupError("the table is gone")
        return a[i, j]

    with pytest.raises(LookupError, match="the table is gone"):
        sheaf.HMatrix(p, kernel, device=DEVICE)
    assert len(calls) == failing_call


@contextmanager
def interrupted():
    """An alarm runs the handler of Ctrl-C."""
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def test_a_long_build_can_be_interrupted():
    p, start = cloud(50_000), time.monotonic()
    with interrupted():  # it would take minutes
        sheaf.HMatrix(p, "matern", smoothness=0.7, check_all=True)
    assert time.monotonic() - start < 30


def test_a_long_solve_can_be_interrupted():
    """Each restart gains a little, so this would take millions of iterations."""
    h, start = sheaf.HMatrix(cloud(1000), "exponential", 1e-10, device=DEVICE), time.monotonic()
    with interrupted():
        h.solve(np.random.default_rng(0).random((1000, 500)), restart=5, maxiter=10**7, preconditioner=None)
    assert time.monotonic() - start < 30
    assert (h @ np.ones(1000) > 0).all()


def test_threads_share_a_matrix_that_outlives_its_own():
    with ThreadPoolExecutor(1) as pool:
        transpose = pool.submit(compressed).result()[0].T
    gc.collect()
    vectors = np.random.default_rng(0).random((40, 300))
    with ThreadPoolExecutor(4) as pool:
        products = list(pool.map(transpose.matvec, vectors))
    np.testing.assert_array_equal(products, [transpose @ x for x in vectors])


P = cloud(20)


@pytest.mark.parametrize(
    ("error", "words", "points", "kernel", "options"),
    [
        (ValueError, r"points has shape \(5, 4\)", np.ones((5, 4)), "gaussian", {}),
        (ValueError, r"points has shape \(\)", 1.0, "gaussian", {}),
        (TypeError, "points has type complex128", P + 0j, "gaussian", {}),
        (ValueError, "finite", P * np.nan, "gaussian", {}),
        (ValueError, "dimensions", P, "gaussian", {"columns": P[:, 0]}),
        (ValueError, r"boxes has shape .* \(20, 2, 2\)", P, "gaussian", {"boxes": P}),
        (TypeError, "column_boxes needs columns", P, "gaussian", {"column_boxes": P}),
        (ValueError, "kernel is 'cauchy', .* matern", P, "cauchy", {}),
        (ValueError, "triangles", cloud(20, 3), "laplace", {}),
        (TypeError, "needs a wavenumber", np.ones((2, 3, 3)), "helmholtz", {}),
        (TypeError, "smoothness .* gaussian takes only length, shift", P, "gaussian", {"smoothness": 2}),
        (ValueError, "length", P, "gaussian", {"length": -1}),
        (ValueError, "tol is 0", P, "gaussian", {"tol": 0}),
        (ValueError, "tolerance", P.astype("f4"), "gaussian", {"tol": 1e-8}),
        (TypeError, "dtype is int32", P, "gaussian", {"dtype": "i4"}),
        (ValueError, "abacus", P, "gaussian", {"device": "abacus"}),
        (TypeError, "shift .* a function takes no", P, np.add, {"shift": 1}),
        (ValueError, r"result has shape \(\)", P, lambda i, j: 1.0, {}),
        (TypeError, "result has type object", P, lambda i, j: None, {}),
        (TypeError, "result has type complex128", P, lambda i, j: 1j * i, {"dtype": float}),
        (ValueError, "finite", P, lambda i, j: np.where(i == 7, np.nan, 1), {}),
    ],
)
def test_bad_builds(error, words, points, kernel, options):
    with pytest.raises(error, match=words):
        sheaf.HMatrix(points, kernel, **options)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, r"x has shape \(19,\), but must have \(20,\)", lambda h: h @ np.ones(19)),
        (ValueError, r"x has shape \(20, 1, 1\)", lambda h: h @ np.ones((20, 1, 1))),
        (ValueError, r"x has shape \(20, 2\), .* \(k, 20\)", lambda h: P @ h),
        (TypeError, "x has type float16", lambda h: h @ P.astype("f2")),
        (ValueError, "method is 'lu'", lambda h: h.solve(P, method="lu")),
        (ValueError, "preconditioner is 'ilu'", lambda h: h.solve(P, preconditioner="ilu")),
        (ValueError, "maxiter is 0", lambda h: h.solve(P, maxiter=0)),
        (ValueError, r"x0 has shape \(20,\)", lambda h: h.solve(P, x0=P[:, 0])),
        (TypeError, "x0 is complex", lambda h: h.solve(P, x0=1j * P)),
        (ValueError, "must be square", lambda _: sheaf.HMatrix(P, "gaussian", columns=P[1:]).solve(P)),
    ],
)
def test_bad_calls(error, words, call):
    with pytest.raises(error, match=words):
        call(sheaf.HMatrix(P, "gaussian", shift=1, device=DEVICE))


def test_a_matrix_on_the_cpu_refuses_vectors_on_a_gpu(gpu):
    x = pytest.importorskip("torch").ones(20, device="cuda")
    with pytest.raises(ValueError, match="x is on cuda:0, but the matrix is on cpu"):
        sheaf.HMatrix(P, "gaussian") @ x


def test_the_gaussian_process_example():
    script = Path(__file__).parents[2] / "examples" / "gaussian_process.py"
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
    output = subprocess.check_output(
        [sys.executable, script, "3000", DEVICE], env=environment, encoding="utf-8"
    )
    assert float(re.search(r"the predictions by (\S+)", output)[1]) < 0.2
