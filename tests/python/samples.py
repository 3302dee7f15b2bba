"""Well-conditioned problems, and every function beside its oracle on one matrix."""

import tracemalloc

import numpy as np
import sheaf


def draw(rng, shape, dtype=float):
    x = rng.uniform(-1, 1, shape) + (1j * rng.uniform(-1, 1, shape) if np.dtype(dtype).kind == "c" else 0)
    return np.asarray(x * 3 if np.dtype(dtype).kind == "i" else x).astype(dtype)


def positive(rng, batch, n, dtype=float):
    """Hermitian and diagonally dominant."""
    x = draw(rng, (*batch, n, n), dtype)
    return (x + x.conj().swapaxes(-1, -2) + 5 * n * np.eye(n, dtype=int)).astype(dtype)


def general(rng, batch, n, dtype=float):
    """It needs its rows swapped."""
    return (draw(rng, (*batch, n, n), dtype) + 3 * n * np.eye(n, dtype=int)[::-1]).astype(dtype)


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    if expected.dtype.kind == "i":
        np.testing.assert_array_equal(actual, expected)
        return
    tolerance = 300 * np.finfo(actual.dtype).eps
    np.testing.assert_allclose(
        actual, expected, rtol=tolerance, atol=tolerance * np.abs(expected).max(initial=0)
    )


def peak_bytes(function, *arguments):
    """The most that NumPy and Python hold for the call."""
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


# name: (how to draw a, Sheaf's call, NumPy's)
SOLVES = {
    "solve": (general, sheaf.solve, np.linalg.solve),
    "solve-pos": (positive, lambda a, b: sheaf.solve(a, b, assume_a="pos"), np.linalg.solve),
    "matmul": (general, sheaf.matmul, np.matmul),
    "lu_solve": (general, lambda a, b: sheaf.lu_solve(sheaf.lu_factor(a), b), np.linalg.solve),
    "lu_solve-adjoint": (
        general,
        lambda a, b: sheaf.lu_solve(sheaf.lu_factor(a), b, trans=2),
        lambda a, b: np.linalg.solve(adjoint(a), b),
    ),
    "cho_solve": (positive, lambda a, b: sheaf.cho_solve((sheaf.cholesky(a), True), b), np.linalg.solve),
    "solve_triangular": (positive, sheaf.solve_triangular, lambda a, b: np.linalg.solve(np.triu(a), b)),
    "solve_triangular-options": (
        positive,
        lambda a, b: sheaf.solve_triangular(a, b, "T", lower=True),
        lambda a, b: np.linalg.solve(np.tril(a).swapaxes(-1, -2), b),
    ),
}
FUNCTIONS = {
    "inv": (general, sheaf.inv, np.linalg.inv),
    "cholesky": (positive, sheaf.cholesky, np.linalg.cholesky),
    "cholesky-upper": (
        positive,
        lambda a: sheaf.cholesky(a, upper=True),
        lambda a: adjoint(np.linalg.cholesky(a)),
    ),
    "det": (general, sheaf.det, np.linalg.det),
    "slogdet": (general, lambda a: sheaf.slogdet(a).logabsdet, lambda a: np.linalg.slogdet(a)[1]),
}
