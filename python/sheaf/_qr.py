"""QR and least squares."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._entry import entry, solving_entry
from ._errors import ShapeError
from ._hooks import require_apart, take
from ._libraries import Array
from ._native import dense
from ._options import TRANS, places
from ._ragged import Packed, finished
from ._tracing._calls import common_type
from ._tracing._members import misfit


class QRResult(NamedTuple):
    Q: Array
    R: Array


@entry
def qr(a: Array, mode: str = "reduced", *, pivoting: bool = False, out: Array = None) -> Any:  # noqa: ANN401 (the mode decides)
    """The factors of a = Q @ R, for `a` of shape (..., m, n). With k = min(m, n), the modes give:

    "reduced"   Q (..., m, k) and R (..., k, n)
    "complete"  Q (..., m, m) and R (..., m, n)
    "r"         R (..., k, n) alone
    "raw"       h (..., n, m) and tau (..., k): LAPACK's reflectors and R, transposed as in NumPy

    With `pivoting`, the columns are taken largest first, so that R's diagonal descends. As in SciPy, the
    result then ends with their order P, of shape (..., n): a[:, P] = Q @ R.

    The call never waits for a GPU. NaN or infinity in a matrix reaches its factors.

    >>> sheaf.qr(np.array([[3.0, 1.0], [4.0, 2.0]])).R
    array([[-5. , -2.2],
           [ 0. ,  0.4]])
    """
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f'mode is {mode!r}, but must be "reduced", "complete", "r" or "raw"')
    if mode != "raw":
        found = dense.qr(a, q=mode != "r", complete=mode == "complete", permutation=pivoting, out=out)
        return found if pivoting or mode == "r" else QRResult(*found)
    if pivoting:
        raise ValueError('mode "raw" has no pivoting')
    h, tau = places(out, 2)
    if tau is not None:  # no one call of the library sees them together
        require_apart(tau, {"a": a, "the place for h": h})
    factors, tau = dense.geqrf(a, keep=True, out=(None, tau))
    return dense.copy(factors, trans=TRANS, out=h), finished(tau)


def _squares(x: Array) -> Array:
    """Of every entry, as a product of 1×1 matrices."""
    if isinstance(x, Packed):
        return x.like(_squares(x.values)).result()
    entries = x[..., None, None]
    return dense.gemm(entries, entries)[..., 0, 0]


@solving_entry
def lstsq(
    a: Array,
    b: Array,
    rcond: float | None = None,
    *,
    singular_values: bool | None = None,
    check: bool = True,
    out: Array = None,
) -> tuple[Array, Array, Array, Array]:
    """The shortest x that minimizes ‖a @ x - b‖, for `a` of shape (..., m, n) and `b` (m,) or (..., m, k).

    Returns (x, residuals, rank, s). The method is QR with column pivoting, so as with SciPy's gelsy driver
    the rank is the order of the largest leading triangle of R whose condition number is estimated at 1/rcond
    or less. A negative `rcond` stands for epsilon. The singular values s cost a decomposition of their own. A
    single system has them, and a batch has None, unless `singular_values` says otherwise.

    In double precision `rcond` defaults to max(m, n) times epsilon, for columns of unit length. In single
    precision the default keeps the columns that NumPy does, whatever their units and length, but for those
    that depend on others to within a few epsilons. Matrices of over 128 rows, unless wide, are then solved in
    double precision. So are ill-conditioned ones, with a rank that ignores the rows' units too.

    `residuals` has shape (..., k), and holds the squared norms of the columns of a @ x - b. NumPy leaves it
    empty unless rank = n < m. Here that holds for a single matrix with check=True, outside compilers and
    transforms; a batch always has them.

    `out` is the place for x.

    A system that is not finite raises `BatchError`; with check=False the call does not wait, and that
    system's solution is NaN.

    >>> x, _, rank, _ = sheaf.lstsq(np.ones((3, 2)), np.array([2.0, 2.0, 2.0]))
    >>> x, int(rank)
    (array([1., 1.]), 1)
    """
    if rcond is not None and math.isnan(rcond):
        raise ValueError("rcond is NaN")
    library, a_values, a_ragged, is_traced = take(a, "a", "matrices")
    b_library, b_values, b_ragged, b_is_traced = take(b, "b", "columns")
    a, b = a_ragged or a_values, b_ragged or b_values
    if not (a_ragged or b_ragged) and a.ndim > 1 and b.ndim and b.shape[max(-2, -b.ndim)] != a.shape[-2]:
        raise ShapeError(f"b has {b.shape[max(-2, -b.ndim)]} rows, but a has {a.shape[-2]} rows")
    if rcond is not None and rcond < 0 and b_library is library:
        rcond = float(np.finfo(common_type(library, {"a": a_values, "b": b_values})).eps)
    options = {"rcond": -1.0 if rcond is None else rcond, "check": check, "keep": True}
    if is_traced or b_is_traced:
        x, rank = dense.lstsq(a, b, out=(out, None), **options)
        residuals = misfit(a, x, b)
    else:
        x, norms, rank = dense.lstsq(a, b, residuals=True, out=(out, None, None), **options)
        residuals = _squares(norms)
    if check and not rank.shape and not library.is_traced(rank):
        m, n = a.shape
        residuals = residuals if int(rank) == n < m else residuals[:0]
    values = dense.svd(a) if singular_values or (singular_values is None and not rank.shape) else None
    return finished(x), residuals, rank, values
