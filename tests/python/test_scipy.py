"""`sheaf.scipy.linalg` beside SciPy. SciPy's own tests, in test_suites.py, cannot tell who did the work."""

import inspect

import numpy as np
import pytest
import sheaf
from samples import assert_close, draw, general, positive

theirs = pytest.importorskip("scipy.linalg")
pytest.importorskip("scipy", "1.18")
ours = pytest.importorskip("sheaf.scipy.linalg")
RNG = np.random.default_rng(21)
A, P, TALL, B = general(RNG, (2,), 4), positive(RNG, (2,), 4), draw(RNG, (2, 4, 3)), draw(RNG, (2, 4, 2))
CALLS = {
    "solve": (lambda m, a, b: m.solve(a, b, transposed=True), A, B),
    "solve-pos": (lambda m, a, b: m.solve(a, b, assume_a="pos"), np.triu(P), B[0, :, 0]),
    "inv": (lambda m, a: m.inv(a), A),
    "det": (lambda m, a: m.det(a), A),
    "cholesky": (lambda m, a: m.cholesky(a), P),
    "cho_solve": (lambda m, a, b: m.cho_solve(m.cho_factor(a), b), P, B),
    "lu_factor": (lambda m, a: m.lu_factor(a), A),
    "lu_solve": (lambda m, a, b: m.lu_solve(m.lu_factor(a), b, 1), A, B),
    "solve_triangular": (lambda m, a, b: m.solve_triangular(a, b, "T", True), P, B),
    "qr": (lambda m, a: m.qr(a), TALL),
    "qr-r": (lambda m, a: m.qr(a, mode="r"), TALL),
    "qr-pivoted": (lambda m, a: m.qr(a, mode="economic", pivoting=True), TALL),
    "lstsq": (lambda m, a, b: m.lstsq(a, b), TALL, B),
    "lstsq-vector": (lambda m, a, b: m.lstsq(a, b), TALL[0], B[0, :, 0]),
    "eigh": (lambda m, a: abs(m.eigh(a, lower=False, subset_by_index=[1, 2])[1]), np.triu(P)),
    "eigvalsh": (lambda m, a, b: m.eigvalsh(a, b), A, P),
    "svd": (lambda m, a: abs(m.svd(a)[0]), TALL),
    "svdvals": (lambda m, a: m.svdvals(a), TALL),
    "pinv": (lambda m, a: m.pinv(a, return_rank=True), TALL),
}


def assert_agree(library, found, due):
    assert isinstance(found, tuple) == isinstance(due, tuple | list)
    for x, y in zip(found, due, strict=True) if isinstance(found, tuple) else [(found, due)]:
        assert_close(library.get(x), np.asarray(y))


@pytest.mark.parametrize("name", CALLS)
def test_sheaf_gives_scipys_results(library, name, monkeypatch):
    call, *operands = CALLS[name]
    due = call(theirs, *operands)
    monkeypatch.setattr("sheaf.scipy._fallback.arrays_in", None)  # the way to SciPy
    assert_agree(library, call(ours, *map(library.put, operands)), due)


def test_signatures():
    for name in {name.partition("-")[0] for name in CALLS} | {"cho_factor"}:
        mine, due = (inspect.signature(getattr(m, name)).parameters.values() for m in (ours, theirs))
        assert [(x.name, x.kind) for x in mine] == [(x.name, x.kind) for x in due]
        assert [x.default for x in mine if x.name != "lwork"] == [x.default for x in due if x.name != "lwork"]
    assert ours.schur is theirs.schur


def test_scipy_takes_what_sheaf_does_not(library):
    nearly_singular = np.array([[1, 1], [1, 1 + 2.0**-52]])
    with pytest.warns(theirs.LinAlgWarning):
        assert library.get(ours.inv(library.put(nearly_singular)))[1, 1] == 2.0**52
    found = ours.solve(library.put(P), library.put(B), assume_a="sym")
    assert type(found) is type(library.put(B))
    assert_agree(library, found, np.linalg.solve(P, B))
    with pytest.raises(ValueError, match="must not contain infs or NaNs"):
        ours.qr(library.put(np.full((2, 2), np.nan)))


def test_mixed_sizes_stay_with_sheaf():
    assert ours.cholesky(sheaf.Ragged([4 * np.eye(1), P[0]]))[0] == 2
    with pytest.raises(sheaf.BatchError):
        ours.inv(sheaf.Ragged([np.zeros((1, 1))]))


def test_under_a_compiler():
    jax = pytest.importorskip("jax")
    gradient = jax.jit(jax.grad(lambda a: ours.det(ours.inv(a))))(2 * np.eye(2, dtype="f4"))
    np.testing.assert_allclose(gradient, -np.eye(2) / 8)
