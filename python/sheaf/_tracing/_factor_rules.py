"""The derivatives of Cholesky's factorization, LU and QR. Pivots and the order of columns stay fixed."""

from .._native import dense
from .._options import CONJ_TRANS, LOWER, UPPER
from ._batches import ACROSS, Batch, run
from ._linear import Linear
from ._point import Point, Rule, Tangents, Triangle, solved, swapped, unit_lower
from ._signatures import anywhere, choose, shorter


def _half(t: Linear, triangle: int) -> Linear:
    """The triangle T, with a real diagonal, for which T + Tᴴ = t + tᴴ. The adjoint is one pass."""
    is_lower = triangle == LOWER
    return t.through(
        lambda x: (x + x.H) * x.pattern(is_lower, 0.5, not is_lower),
        lambda y: run("copy_hermitian", y, triangle=triangle)[0],
    )


def cholesky(p: Point) -> Tangents:
    """L⁻¹·dA·L⁻ᴴ is the sum of L⁻¹·dL and its adjoint."""
    (c,), (da,), triangle = p.results, p.tangents, Triangle(p.results[0], p.options["triangle"])
    if triangle.triangle == LOWER:
        change = _half(triangle.left(triangle.right(da, CONJ_TRANS)), LOWER)
        yield change.through(lambda x: c.times(x, 0.5), lambda y: c.H.times(y, 0.5))
    else:
        yield _half(triangle.left(triangle.right(da), CONJ_TRANS), UPPER).times(c, 0.5)


def _lu_changes(low: Batch, up: Batch, da: Linear) -> tuple[Linear, Linear]:
    """Of A = L·U. With their square parts, X = L⁻¹·dA·U⁻¹ is the sum of L⁻¹·dL and dU·U⁻¹."""
    (m, k), (_, n) = low.sides, up.sides
    first, second = Triangle(low.resized(k, k), LOWER, dense.UNIT), Triangle(up.resized(k, k), UPPER)
    y = second.right(da.resized((m, n), (m, k)))
    x = first.left(y.resized((m, k), (k, k)))
    d_low = (y - low @ x.triu()).tril(-1) if anywhere(m > k) else low @ x.tril(-1)
    if not anywhere(n > k):
        return d_low, x.triu() @ up
    return d_low, (first.left(da.resized((m, n), (k, n))) - x.tril(-1) @ up).triu()


def getrf(p: Point) -> Tangents:
    (lu, pivots), (m, n) = p.results, p.inputs[0].sides
    k = shorter(m, n)
    d_low, d_up = _lu_changes(
        unit_lower(lu.resized(m, k)), lu.resized(k, n).triu(), swapped(p.tangents[0], pivots)
    )
    yield d_low.resized((m, k), (m, n)) + d_up.resized((k, n), (m, n))


def _qr_changes(q: Batch, r: Batch, da: Linear) -> tuple[Linear, Linear]:
    """Of the thin factors. With R's square part, X = Qᴴ·dA·R⁻¹ is the sum of a skew matrix and dR·R⁻¹."""
    (m, k), (_, n) = q.sides, r.sides
    square, projected = Triangle(r.resized(k, k), UPPER), q.H @ da
    x = square.right(projected.resized((k, n), (k, k)))
    dr = (projected + (_half(x, UPPER) - x) @ r).triu() if anywhere(n > k) else _half(x, UPPER) @ r
    return square.right(da.resized((m, n), (m, k)) - q @ dr.resized((k, n), (k, k))), dr


def _completed_change(q: Batch, dq: Linear) -> Linear:
    """Of the whole product of reflectors, which is I + W·W₁⁻ᴴ·Wᴴ for W = Q - I with the square part W₁."""
    m, k = q.sides
    j = choose(m > k, k, 0)  # square members need no more than they have
    w, dw = (q - q.pattern(0, 1, 0)).resized(m, j), dq.resized((m, k), (m, j))
    top = w.resized(j, j).H
    z = run("solve", top, w.H)[0]
    dz = solved(dw.H - dw.resized((m, j), (j, j)).H @ z, lambda y, trans: run("solve", top.op(trans), y)[0])
    return dw @ z + w @ dz + dq.resized((m, k), (m, m)) - dw.resized((m, j), (m, m))


def qr(p: Point) -> Tangents:
    (m, n), (da,), (q, r, *order) = p.inputs[0].sides, p.tangents, p.results
    k = shorter(m, n)
    if order:
        da = da.through(lambda x: x.permuted(order[0], False), lambda y: y.permuted(order[0], True))
    thin = q.resized(m, k)
    dq, dr = _qr_changes(thin, r.resized(k, n), da)
    yield _completed_change(thin, dq) if anywhere(q.sides[1] > k) else dq
    yield dr.resized((k, n), r.sides)


def geqrf(p: Point) -> Tangents:
    """The reflectors are the L of Q - I = L·U, and U's diagonal is -tau. A tau of 0 would be a zero pivot."""
    (a,), (h, tau), (m, n) = p.inputs, p.results, p.inputs[0].sides
    k = shorter(m, n)
    q, r = run("qr", a, q=True)
    dq, dr = _qr_changes(q, r, p.tangents[0])
    low, identity = unit_lower(h.resized(m, k)), r.resized(k, k).pattern(0, 1, 0)
    options = {"triangle": LOWER, "diagonal": dense.UNIT}
    up = run("trsm", low.resized(k, k), q.resized(k, k) - identity, **options)[0].triu()
    d_low, d_up = _lu_changes(low, up + identity * (-(abs(tau.constant()) > 0) + 1), dq)
    yield d_low.resized((m, k), (m, n)) + dr.resized((k, n), (m, n))
    yield -d_up.inner(identity, ACROSS)


RULES: dict[str, Rule] = {x.__name__: x for x in (cholesky, getrf, qr, geqrf)}
