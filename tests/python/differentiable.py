"""Every dense function as one of arrays that gives arrays, for any library and kind of batch."""

import numpy as np
import sheaf
from samples import draw

SQUARE, TALL, WIDE = (3, 3), (4, 2), (2, 4)


def adjoint(a):
    return a.mT.conj()


def hermitian(a):
    return (a + adjoint(a)) / 2


def operand(rng, letter, shape, dtype):
    """The singular values are far from 0 and from each other, and so are the candidates for a pivot."""
    if letter == "b":
        return draw(rng, shape, dtype)
    steps = np.eye(*shape[-2:]) * np.arange(2, 2 + shape[-1])
    return (draw(rng, shape, dtype) / 4 + (steps if letter == "p" else steps[::-1])).astype(dtype)


def lu_solve(trans):
    return lambda a, b: sheaf.lu_solve(sheaf.lu_factor(a), b, trans)


def cho_solve(lower):
    return lambda c, b: sheaf.cho_solve((c, lower), b)


def triangular(*options):
    return lambda a, b: sheaf.solve_triangular(a, b, *options)


def low_rank(function):
    return lambda a, b, *rest: function(sheaf.matmul(a, b), *rest)


def each_shape(name, function):
    shapes = {"square": SQUARE, "tall": TALL, "wide": WIDE}
    return {f"{name}-{word}": (function, [("a", shape)]) for word, shape in shapes.items()}


A, P, B = ("a", SQUARE), ("p", SQUARE), ("b", (3, 2))
# name: (function, operands). "a" needs pivoting, "p" has a positive definite Hermitian part, "b" is anything.
CASES = {
    "matmul": (sheaf.matmul, [("b", (4, 3)), B]),
    "matvec": (sheaf.matvec, [("b", (4, 3)), ("b", (3,))]),
    "solve": (sheaf.solve, [A, B]),
    "solve-pos": (lambda a, b: sheaf.solve(hermitian(a), b, assume_a="pos"), [P, B]),
    "inv": (sheaf.inv, [A]),
    "det": (sheaf.det, [A]),
    "slogdet": (sheaf.slogdet, [A]),
    "cholesky": (lambda a: sheaf.cholesky(hermitian(a)), [P]),
    "cholesky-upper": (lambda a: sheaf.cholesky(hermitian(a), upper=True), [P]),
    "cho_solve": (cho_solve(False), [P, B]),
    "cho_solve-lower": (cho_solve(True), [P, B]),
    **each_shape("lu_factor", lambda a: sheaf.lu_factor(a)[0]),
    **{f"lu_solve-{trans}": (lu_solve(trans), [A, B]) for trans in "NTC"},
    "solve_triangular": (triangular("N", True), [P, B]),
    "solve_triangular-T": (triangular("T", False), [P, B]),
    "solve_triangular-C-unit": (triangular("C", True, True), [P, B]),
    **each_shape("qr", sheaf.qr),
    **each_shape("qr-raw", lambda a: sheaf.qr(a, "raw")),
    **each_shape("qr-pivoted", lambda a: sheaf.qr(a, pivoting=True)[:2]),
    "qr-r": (lambda a: sheaf.qr(a, "r"), [("a", TALL)]),
    "qr-complete": (lambda a: sheaf.qr(a, "complete"), [("a", TALL)]),
    "lstsq-tall": (lambda a, b: sheaf.lstsq(a, b, check=False)[:2], [("a", TALL), ("b", (4, 3))]),
    "lstsq-wide": (lambda a, b: sheaf.lstsq(a, b)[0], [("a", WIDE), ("b", (2, 3))]),
    "lstsq-deficient": (
        low_rank(lambda a, b: sheaf.lstsq(a, b, 1e-8)[0]),
        [("a", TALL), ("a", (2, 3)), ("b", (4, 1))],
    ),
    "eigh": (lambda a: sheaf.eigh(hermitian(a)), [P]),
    "eigvalsh": (lambda a: sheaf.eigvalsh(hermitian(a), "U"), [P]),
    "eigh-generalized": (lambda a, b: sheaf.eigh(hermitian(a), b=hermitian(b)), [A, P]),
    "eigh-subset": (lambda a: sheaf.eigh(hermitian(a), subset_by_index=[0, 1]), [P]),
    **each_shape("svd", lambda a: sheaf.svd(a, False)),
    "svd-hermitian": (lambda a: sheaf.svd(hermitian(a), hermitian=True), [P]),
    "svdvals": (sheaf.svdvals, [("a", TALL)]),
    **each_shape("pinv", sheaf.pinv),
    "pinv-deficient": (low_rank(lambda a: sheaf.pinv(a, 1e-8)), [("a", TALL), ("a", (2, 3))]),
    **{
        f"norm-{kind}": (lambda a, kind=kind: sheaf.norm(a, kind), [("a", TALL)])
        for kind in ("fro", "max", "nuc", 1, 2, np.inf)
    },
}


def arrays_of(results):
    results = results if isinstance(results, tuple) else (results,)
    return tuple(x.values if isinstance(x, sheaf.Ragged) else x for x in results)


def on_stacks(name, dtype, batches=((2,), (2,), (2,))):
    """The function, and NumPy's arrays for it."""
    rng, (function, kinds) = np.random.default_rng(21), CASES[name]
    operands = [
        operand(rng, x, batch + shape, dtype) for (x, shape), batch in zip(kinds, batches, strict=False)
    ]
    return lambda *arrays: arrays_of(function(*arrays)), operands


def on_mixed_sizes(name, dtype):
    """The same on flat values. The second member is larger."""
    rng, (function, kinds) = np.random.default_rng(22), CASES[name]
    members = [[operand(rng, x, tuple(n + k for n in shape), dtype) for k in (0, 1)] for x, shape in kinds]
    batches = list(map(sheaf.Ragged, members))

    def flat(*arrays):
        pairs = zip(arrays, batches, strict=True)
        return arrays_of(function(*(sheaf.Ragged.from_flat(x, y.sizes) for x, y in pairs)))

    return flat, [x.values for x in batches]
