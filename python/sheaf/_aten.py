"""PyTorch's kernels of linear algebra, on Sheaf's operations.

They keep what compiled graphs and derivatives rely on: matrices come by columns, and pivots count from 1.
PyTorch's solves, inverses and determinants call the two kernels of LU that have places for their results.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from ._libraries import Array
from ._native import dense
from ._options import CONJ_TRANS, LOWER, NO_TRANS, UPPER

torch: Any = import_module("torch")
_TYPES = (torch.float32, torch.float64, torch.complex64, torch.complex128)


def is_covered(arguments: Sequence[Array]) -> bool:
    """Sheaf would also take vectors and mixed types, which PyTorch refuses."""
    first = arguments[0]
    return first.dtype in _TYPES and all(
        x.numel() and (x.ndim >= 2 if x.dtype == first.dtype else x.dtype == torch.int32)
        for x in arguments
        if isinstance(x, torch.Tensor)
    )


def _require(condition: bool) -> None:
    if not condition:
        raise NotImplementedError


def _by_columns(like: Array, rows: int, cols: int, batch: Sequence[int] | None = None) -> Array:
    """Not as a view, which autograd would refuse to see changed."""
    return like.new_empty((*(like.shape[:-2] if batch is None else batch), cols, rows)).transpose_(-1, -2)


def _place_for_solution(a: Array, b: Array) -> Array:
    _require(a.dtype == b.dtype)
    first, second = a.shape[:-2], b.shape[:-2]
    if first != second:
        _require(all(x == y or 1 in (x, y) for x, y in zip(first[::-1], second[::-1], strict=False)))
        first = torch.broadcast_shapes(first, second)
    return _by_columns(b, b.shape[-2], b.shape[-1], first)


def _absent(like: Array) -> Array:
    return like.new_empty(0)


def _integers(a: Array, *sides: int) -> Array:
    return a.new_empty((*a.shape[:-2], *sides), dtype=torch.int32)


def lu_factor_into(
    a: Array, *, pivot: bool = True, check_errors: bool = False, LU: Array, pivots: Array, info: Array
) -> tuple[Array, ...]:
    """As in LAPACK, only a zero pivot is a failure."""
    _require(pivot)
    dense.getrf(a, info=True, check=check_errors, out=(LU.detach(), pivots, info))
    return LU, pivots.add_(1), info.clamp_(min=0)


def lu_factor(a: Array, **options: bool) -> tuple[Array, ...]:
    m, n = a.shape[-2:]
    return lu_factor_into(
        a, **options, LU=_by_columns(a, m, n), pivots=_integers(a, min(m, n)), info=_integers(a)
    )


def lu_solve_into(
    lu: Array, pivots: Array, b: Array, *, left: bool = True, adjoint: bool = False, out: Array
) -> Array:
    """From the right it is the transposed system, which has no form for the conjugate alone."""
    _require(
        lu.dtype == b.dtype and pivots.shape == lu.shape[:-1] and (left or not adjoint or not b.is_complex())
    )
    x = out.detach()
    if left:
        dense.getrs(lu, pivots - 1, b, trans=CONJ_TRANS if adjoint else NO_TRANS, out=x)
    else:
        dense.getrs(lu, pivots - 1, b.mT, trans=NO_TRANS if adjoint else dense.TRANS, out=x.mT)
    return out


def lu_solve(lu: Array, pivots: Array, b: Array, *, left: bool = True, adjoint: bool = False) -> Array:
    """PyTorch gives a solution from the right by rows."""
    out = _place_for_solution(lu, b)
    return lu_solve_into(
        lu, pivots, b, left=left, adjoint=adjoint, out=out if left else out.new_empty(out.shape)
    )


def cholesky(a: Array, *, upper: bool = False, check_errors: bool = False) -> tuple[Array, ...]:
    """On a GPU, which must not be waited for, a matrix that is not finite fails at its first pivot."""
    options = {"triangle": UPPER if upper else LOWER, "check": check_errors}
    factor, info = dense.cholesky(a, **options, info=True, out=(_by_columns(a, *a.shape[-2:]), None))
    _require(a.is_cuda or info.min().item() >= 0)
    return factor, info.abs_() if a.is_cuda else info


def cholesky_solve(b: Array, factor: Array, upper: bool) -> Array:
    return dense.potrs(factor, b, triangle=UPPER if upper else LOWER, out=_place_for_solution(factor, b))


def solve_triangular(
    a: Array, b: Array, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Array:
    return dense.trsm(
        a,
        b,
        side=dense.LEFT if left else dense.RIGHT,
        triangle=UPPER if upper else LOWER,
        diagonal=dense.UNIT if unitriangular else dense.NON_UNIT,
        out=_place_for_solution(a, b),
    )


def qr(a: Array, mode: str = "reduced") -> tuple[Array, ...]:
    _require(mode in ("reduced", "complete", "r"))
    m, n = a.shape[-2:]
    k = m if mode == "complete" else min(m, n)
    if mode == "r":
        return _absent(a), dense.qr(a, out=_by_columns(a, k, n))
    return tuple(dense.qr(a, q=True, complete=k > n, out=(_by_columns(a, m, k), _by_columns(a, k, n))))


def eigh(a: Array, UPLO: str = "L", compute_v: bool = True) -> tuple[Array, ...]:
    _require(UPLO in ("L", "U"))
    options = {"triangle": LOWER if UPLO == "L" else UPPER, "check": True}
    if not compute_v:
        return dense.eigh(a, **options), _absent(a)
    return tuple(dense.eigh(a, **options, vectors=True, out=(None, _by_columns(a, *a.shape[-2:]))))


def svd(
    a: Array, full_matrices: bool = False, compute_uv: bool = True, *, driver: str | None = None
) -> tuple[Array, ...]:
    """On a GPU PyTorch gives Vh by rows."""
    _require(driver is None)
    if not compute_uv:
        return _absent(a), dense.svd(a, check=True), _absent(a)
    m, n = a.shape[-2:]
    k, extent = min(m, n), dense.FULL if full_matrices else dense.THIN
    u = _by_columns(a, m, m if full_matrices else k)
    vh = None if a.is_cuda else _by_columns(a, n if full_matrices else k, n)
    values, u, vh = dense.svd(a, extent=extent, u=True, vh=True, check=True, out=(None, u, vh))
    return u, values, vh


def lstsq(a: Array, b: Array, rcond: float | None = None, *, driver: str | None = None) -> tuple[Array, ...]:
    """The default drivers: gelsy on a CPU, which has ranks, and gels on a GPU, which has residuals."""
    _require(driver in (None, "gels" if a.is_cuda else "gelsy") and a.ndim == b.ndim and a.dtype == b.dtype)
    _require(rcond is None or rcond >= 0)
    (m, n), empty = a.shape[-2:], a.new_empty(0, dtype=a.dtype.to_real())
    rcond = torch.finfo(a.dtype).eps * max(m, n) if rcond is None else rcond
    if a.is_cpu:
        x, ranks = dense.lstsq(a, b, rcond=rcond, check=True)
        return x, empty, ranks.long(), torch.empty_like(empty)
    x, norms, _ = dense.lstsq(a, b, rcond=0.0, residuals=True, check=True)
    return x, norms.square_() if m > n else empty, empty.long(), torch.empty_like(empty)


KERNELS: dict[str, Callable[..., Array]] = {
    "linalg_lu_factor_ex": lu_factor,
    "linalg_lu_factor_ex.out": lu_factor_into,
    "linalg_lu_solve": lu_solve,
    "linalg_lu_solve.out": lu_solve_into,
    "linalg_cholesky_ex": cholesky,
    "_cholesky_solve_helper": cholesky_solve,
    "linalg_solve_triangular": solve_triangular,
    "linalg_qr": qr,
    "_linalg_eigh": eigh,
    "_linalg_svd": svd,
    "linalg_lstsq": lstsq,
}
