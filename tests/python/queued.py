"""Calls that a GPU only queues, on each kind of batch, for the tests of streams and graphs."""

import numpy as np
import sheaf
from samples import assert_close, positive


def square(a):
    return sheaf.matmul(a, a)


def through_vectors(a, vectors):
    return sheaf.solve(vectors, sheaf.matmul(a, vectors), check=False)


def unchanged(a):
    return a


# name: (Sheaf's call on a batch, NumPy's on one matrix). Each result depends on the values.
PAIRS = {
    "solve": (lambda a: sheaf.solve(a, square(a), check=False), unchanged),
    "solve-pos": (lambda a: sheaf.solve(a, square(a), assume_a="pos", check=False), unchanged),
    "inv": (lambda a: sheaf.inv(a, check=False), np.linalg.inv),
    "cho_solve": (lambda a: sheaf.cho_solve((sheaf.cholesky(a, check=False), True), square(a)), unchanged),
    "lu_solve": (lambda a: sheaf.lu_solve(sheaf.lu_factor(a, check=False), square(a)), unchanged),
    "solve_triangular": (
        lambda a: sheaf.solve_triangular(a, a, check=False),
        lambda a: np.linalg.solve(np.triu(a), a),
    ),
    "det": (sheaf.det, np.linalg.det),
    "slogdet": (lambda a: sheaf.slogdet(a).logabsdet, lambda a: np.linalg.slogdet(a)[1]),
    "qr": (lambda a: sheaf.qr(a).Q, lambda a: np.linalg.qr(a)[0]),
    "matvec": (lambda a: sheaf.matvec(a, sheaf.qr(a, "raw")[1]), lambda a: a @ np.linalg.qr(a, "raw")[1]),
    "lstsq": (lambda a: sheaf.lstsq(a, square(a), check=False)[0], unchanged),
    "eigh": (
        lambda a: through_vectors(a, sheaf.eigh(a, check=False)[1]),
        lambda a: np.diag(np.linalg.eigvalsh(a)),
    ),
    "eigvalsh": (lambda a: sheaf.eigvalsh(a, check=False), np.linalg.eigvalsh),
    "eigh-generalized": (lambda a: sheaf.eigh(square(a), b=a, check=False)[0], np.linalg.eigvalsh),
    "svd": (lambda a: sheaf.matmul(sheaf.matmul(*sheaf.svd(a, check=False)[::2]), a), unchanged),
    "svdvals": (lambda a: sheaf.svdvals(a, check=False), lambda a: np.linalg.eigvalsh(a)[::-1]),
    "pinv": (lambda a: sheaf.pinv(a, hermitian=True, check=False), np.linalg.inv),
    "matrix_rank": (
        lambda a: sheaf.matrix_rank(a, 1.25, check=False),
        lambda a: np.linalg.matrix_rank(a, 1.25),
    ),
}
CALLS = {name: pair[0] for name, pair in PAIRS.items()}
KINDS = ["stack", "ragged", "list"]


def sides(kind):
    return [12] * 5 if kind == "stack" else [3, 40, 1, 12, 7]


def flat_values(kind, seed):
    rng = np.random.default_rng(seed)
    return np.concatenate([positive(rng, (), n) / (4 * n) for n in sides(kind)], axis=None)


def batch_of(kind, flat):
    """A view of the flat array."""
    if kind == "stack":
        return flat.reshape(5, 12, 12)
    ragged = sheaf.Ragged.from_flat(flat, sides(kind))
    return list(ragged) if kind == "list" else ragged


def assert_right(result, get, name, kind, seed):
    expected = map(PAIRS[name][1], batch_of(kind, flat_values(kind, seed)))
    for actual, wanted in zip(result, expected, strict=True):
        assert_close(get(actual), np.asarray(wanted))
