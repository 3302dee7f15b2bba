"""QR and least squares."""

from typing import Any, NamedTuple

import numpy as np

from ._batches import INT32, Call, Stack, Whole, holds_vectors, require_equal, to_batch
from ._contexts import TRANS
from ._libraries import Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


def qr(a: Array, mode: str = "reduced") -> Any:  # noqa: ANN401 (the mode decides)
    """The factors of a = Q @ R, for `a` of shape (..., m, n). With k = min(m, n), the modes give:

    "reduced"   Q (..., m, k) and R (..., k, n)
    "complete"  Q (..., m, m) and R (..., m, n)
    "r"         R (..., k, n) alone
    "raw"       h (..., n, m) and tau (..., k): LAPACK's reflectors and R, transposed as in NumPy

    The call never waits for a GPU. NaN or infinity in a matrix reaches its factors.

    >>> sheaf.qr(np.array([[3.0, 1.0], [4.0, 2.0]])).R
    array([[-5. , -2.2],
           [ 0. ,  0.4]])
    """
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f'mode is {mode!r}, but must be "reduced", "complete", "r" or "raw"')
    a = to_batch(a, "a")
    call = Call({"a": a})
    m, n = a.sides
    k = np.minimum(m, n)
    factors, tau = call.update(a), call.new(a, k)
    if mode == "raw":
        h = call.new(a, n, m)
        call.run("geqrf", (), factors, tau)
        call.run("copy", (TRANS,), factors, h)
        return h.result(), tau.result()

    inner = m if mode == "complete" else k
    r = call.new(a, inner, n)
    call.run("geqrt", (), factors, tau, r)
    if mode == "r":
        return r.result()
    q = factors if np.array_equal(inner, n) else call.new(a, m, inner)
    call.run("orgqr", (), factors, tau, q)
    return QRResult(q.result(), r.result())


def _squares(call: Call, x: Whole) -> Whole:
    """Of every entry, as a product of 1×1 matrices."""
    library, entries = call.library, x.values[..., None, None]
    factor = Stack(library, entries)
    product = Stack(library, library.empty(entries.shape, library.dtype(entries), entries))
    call.run("gemm", (), factor, factor, product)
    return x.like(product.numbers())


def lstsq(
    a: Array, b: Array, rcond: float | None = None, *, check: bool = True
) -> tuple[Array, Array, Array, None]:
    """The shortest x that minimizes ‖a @ x - b‖, for `a` of shape (..., m, n) and `b` (m,) or (..., m, k).

    Returns (x, residuals, rank, None). The method is QR with column pivoting, so as with SciPy's gelsy driver
    there are no singular values, and the rank is the order of the largest leading triangle of R whose
    condition number is estimated at 1/rcond or less. A negative `rcond` stands for epsilon.

    In double precision `rcond` defaults to max(m, n) times epsilon. In single precision the default keeps
    the columns that NumPy does, whatever their units and length, but for those that depend on others to
    within a few epsilons. Tall matrices of over 128 rows are then solved in double precision. So are
    ill-conditioned ones, with a rank that ignores the rows' units too; on a GPU only if they are wide.

    `residuals` has shape (..., k), and holds the squared norms of the columns of a @ x - b. NumPy leaves it
    empty unless rank = n < m. Here that holds for a single matrix with check=True; a batch always has them.

    A system that is not finite raises `BatchError`; with check=False the call does not wait, and that
    system's solution is NaN.

    >>> x, _, rank, _ = sheaf.lstsq(np.ones((3, 2)), np.array([2.0, 2.0, 2.0]))
    >>> x, int(rank)
    (array([1., 1.]), 1)
    """
    a, b = to_batch(a, "a"), to_batch(b, "b", -1)
    call = Call({"a": a, "b": b}, check)
    require_equal("b", b, "a", a, other_axis=0)
    precision = np.finfo(call.dtype)
    if rcond is not None and np.isnan(rcond):
        raise ValueError("rcond is NaN")
    cutoff = -1.0 if rcond is None else float(precision.eps if rcond < 0 else rcond)
    (m, n), k = a.sides, b.sides[1]
    x = call.new(b, n) if holds_vectors(b) else call.new(b, n, k)
    norms = call.new(b, k, dtype=precision.dtype)
    ranks, info = call.per_matrix(INT32), call.per_matrix(INT32)
    if call.run("lstsq", (cutoff,), call.read(a), call.read(b), x, norms, ranks, info) and check:
        call.check(info, "not finite")
    residuals, rank = _squares(call, norms).result(), ranks.numbers()
    if check and not call.shape and not int(rank) == n < m:
        residuals = residuals[:0]
    return x.result(), residuals, rank, None
