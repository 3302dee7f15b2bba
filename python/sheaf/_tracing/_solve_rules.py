"""The derivatives of products, norms, solves, inverses and determinants.

Where a Hermitian matrix is given by one triangle, its tangent counts by its Hermitian part, as in both
frameworks. The gradient is then Hermitian too.
"""

from collections.abc import Callable

import numpy as np

from .._native import dense
from .._options import LOWER, NO_TRANS
from ._batches import ACROSS, BOTH, DOWN, Batch, run
from ._linear import ZERO, Linear
from ._point import Point, Rule, Tangents, Triangle, solved, swapped, unit_lower
from ._signatures import anywhere, choose


def product(p: Point) -> Tangents:
    (a, b), (da, db) = p.inputs, p.tangents
    trans_a, trans_b = (p.options.get(name, NO_TRANS) for name in ("trans_a", "trans_b"))
    yield (da.op(trans_a) @ b.op(trans_b) + a.op(trans_a) @ db.op(trans_b)) * p.options["alpha"]


def copy(p: Point) -> Tangents:
    yield p.tangents[0].op(p.options["trans"])


def copy_hermitian(p: Point) -> Tangents:
    is_lower = p.options["triangle"] == LOWER
    half = p.tangents[0] * p.inputs[0].pattern(is_lower, 0.5, not is_lower)
    yield half + half.H


def completed(p: Point) -> Tangents:
    yield p.tangents[0].hermitian()


def laswp(p: Point) -> Tangents:
    yield swapped(p.tangents[0], p.inputs[1], p.options["direction"])


def norm(p: Point) -> Tangents:
    """Entries, rows or columns that tie for the largest share alike. Zeros have the derivative 0."""
    (a,), (found,), (da,), kind = p.inputs, p.results, p.tangents, p.options["kind"]
    if kind == dense.NORM_FROBENIUS:
        yield da.inner(a.over(found), BOTH).real
        return
    sums = abs(a.constant())
    sums = sums if kind == dense.NORM_MAX else sums.total(DOWN if kind == dense.NORM_ONE else ACROSS)
    ties = -(sums.column_norms(dense.NORM_MAX).H.column_norms(dense.NORM_MAX) > sums) + 1
    yield da.inner(a.over(abs(a)) * ties.over(ties.total(BOTH)), BOTH).real


def solve(p: Point) -> Tangents:
    """By a solve, not by LU's factors: those of a badly scaled matrix may have been thrown away."""
    (a, _), (x,), (da, db) = p.inputs, p.results, p.tangents
    yield solved(db + da.times(x, -1), lambda y, trans: run("solve", a.op(trans), y)[0])


def solve_positive(p: Point) -> Tangents:
    (a, _), (x,), (da, db), triangle = p.inputs, p.results, p.tangents, p.options["triangle"]
    change = db + da.hermitian().times(x, -1)
    yield solved(change, lambda y, _: run("solve_positive", a, y, triangle=triangle)[0])


def solve_triangular(p: Point) -> Tangents:
    (a, _), (x,), (da, db), trans = p.inputs, p.results, p.tangents, p.options["trans"]
    triangle = Triangle(a, p.options["triangle"], p.options["diagonal"])
    da = triangle.part(da).op(trans)
    if p.options.get("side") == dense.RIGHT:
        yield triangle.right(db - x @ da, trans)
    else:
        yield triangle.left(db + da.times(x, -1), trans)


def _product_change(left: Batch, d_left: Linear, right: Batch, d_right: Linear, x: Batch) -> Linear:
    """d(left·right)·x"""
    return d_left @ (right @ x) + left @ (d_right @ x)


def potrs(p: Point) -> Tangents:
    (c, _), (x,), (dc, change), triangle = p.inputs, p.results, p.tangents, p.options["triangle"]
    if dc:
        low, d_low = (c.tril(), dc.tril()) if triangle == LOWER else (c.triu().H, dc.triu().H)
        change -= _product_change(low, d_low, low.H, d_low.H, x)
    yield solved(change, lambda y, _: run("potrs", c, y, triangle=triangle)[0])


def getrs(p: Point) -> Tangents:
    (lu, pivots, _), (x,), (d_lu, _, change), trans = p.inputs, p.results, p.tangents, p.options["trans"]
    if d_lu and trans == NO_TRANS:
        moved = _product_change(unit_lower(lu), d_lu.tril(-1), lu.triu(), d_lu.triu(), x)
        change -= swapped(moved, pivots, dense.BACKWARD)
    elif d_lu:
        x = run("laswp", x, pivots, direction=dense.FORWARD, end=2**31 - 1)[0]
        up, low = (
            (lu.triu().op(trans), d_lu.triu().op(trans)),
            (unit_lower(lu).op(trans), d_lu.tril(-1).op(trans)),
        )
        change -= _product_change(*up, *low, x)
    yield solved(change, lambda y, how: run("getrs", lu, pivots, y, trans=how)[0], trans)


def inverse(p: Point) -> Tangents:
    (x,), (da,) = p.results, p.tangents
    yield x @ da.times(x, -1)


def logdet(p: Point) -> Tangents:
    (a,), (sign, _), (da,) = p.inputs, p.results, p.tangents
    trace = da.inner(run("inverse", a.H)[0], BOTH)
    yield (trace - trace.real) * sign if a.is_complex else ZERO
    yield trace.real


def det(p: Point) -> Tangents:
    yield p.tangents[0].inner(run("adjugate", p.inputs[0].H)[0], BOTH)


def _adjugate(a: Batch) -> Batch:
    """det(A)·A⁻¹, also of a singular A: a zero pivot becomes one that is negligible beside the others."""
    lu, pivots = run("getrf", a)
    identity, limits = a.pattern(0, 1, 0), np.finfo(a.dtype)
    sizes = abs(lu.where(identity)).total(ACROSS)
    largest = sizes.column_norms(dense.NORM_MAX)
    least = largest.over(largest.over(sizes).column_norms(dense.NORM_MAX))
    lu += identity * (least * float(limits.eps) + float(limits.tiny)).where(-(sizes > 0) + 1)
    scale = run("det", run("laswp", lu.where(identity), pivots, direction=dense.BACKWARD, end=2**31 - 1)[0])[
        0
    ]
    return run("getrs", lu, pivots, identity * scale)[0]


def adjugate(p: Point) -> Tangents:
    (a,), (x,), (da,) = p.inputs, p.results, p.tangents
    inverted = run("inverse", a)[0]
    yield da.inner(x.H, BOTH).scaling(inverted, BOTH) - x @ da @ inverted


def _tall_inverse_change(a: Batch, x: Batch, da: Linear) -> Linear:
    """Of x = A⁺ at a constant rank, after Golub and Pereyra, with no matrix larger than A."""
    k = x @ da
    return (k.H - (x @ a) @ k.H - k) @ x + (x @ x.H) @ (da.H - (da.H @ a) @ x)


def pseudo_inverse(p: Point) -> Tangents:
    a, x, da = p.inputs[0], p.results[0], p.tangents[0]
    (m, n), total = a.sides, ZERO
    for is_wide, members in (False, m >= n), (True, m < n):
        if anywhere(members):  # the other members become empty
            rows, cols = choose(members, m, 0), choose(members, n, 0)
            b, y, db = a.resized(rows, cols), x.resized(cols, rows), da.resized((m, n), (rows, cols))
            change = _tall_inverse_change(b.H, y.H, db.H).H if is_wide else _tall_inverse_change(b, y, db)
            total += change.resized((cols, rows), (n, m))
    yield total


def _fit_inverse(a: Batch, rcond: float) -> Batch:
    """A⁺, with the rank that least squares finds."""
    q = run("qr", a, q=True)[0]
    return run("lstsq", a, q, rcond=rcond)[0] @ q.H


def lstsq(p: Point) -> Tangents:
    """The norms of the residuals get none: `misfit` stands for them."""
    (a, b), x, (da, db) = p.inputs, p.results[0], p.tangents
    inverted = run("fit_inverse", a, rcond=p.options["rcond"])[0]
    if not da:
        yield inverted @ db
        return
    shift = da.H @ (inverted.H @ x)
    yield shift + inverted @ (db - da @ x + inverted.H @ (da.H @ (b - a @ x)) - a @ shift)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("gemm", "gemv"), product),
    **dict.fromkeys(("trsm", "solve_triangular"), solve_triangular),
    **dict.fromkeys(("pinv", "pinv_each", "fit_inverse"), pseudo_inverse),
    **{x.__name__: x for x in (copy, copy_hermitian, completed, laswp, norm, solve, solve_positive, potrs)},
    **{x.__name__: x for x in (getrs, inverse, logdet, det, adjugate, lstsq)},
}
COMPOSITE_BODIES: dict[str, Callable[..., Batch]] = {
    "adjugate": _adjugate,
    "fit_inverse": _fit_inverse,
    "completed": lambda a: run("copy_hermitian", a, triangle=LOWER)[0],
}
