"""scipy.linalg, with Sheaf under the functions that it has. Every other name is SciPy's own.

SciPy also gets each call that Sheaf fails or does not cover, so errors and warnings are its own. For that,
Sheaf overwrites no operand, and leaves to SciPy a single NumPy matrix that is to be worked on in place.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import sheaf

from .._libraries import Array, library_of
from .._native import dense
from ._fallback import like_scipy, operand, require, scipy_linalg

_GENERAL, _POSITIVE = (None, "gen", "general"), ("pos", "positive definite")
_UNSET: Any = object()
Results = Any  # one array or several, as the options say


def __getattr__(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(scipy_linalg, name)


@like_scipy
def solve(
    a: Array,
    b: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> Array:
    a, b = operand(a), operand(b)
    require(not transposed or (assume_a in _GENERAL and "complex" not in str(a.dtype)), "that transposition")
    require(assume_a in _GENERAL + _POSITIVE, f"assume_a={assume_a!r}")
    a = dense.copy(a, trans=dense.TRANS) if transposed else a
    return sheaf.solve(a, b, assume_a="gen" if assume_a in _GENERAL else "pos", lower=lower)


@like_scipy
def inv(
    a: Array,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> Array:
    require(assume_a in _GENERAL, f"assume_a={assume_a!r}")
    return sheaf.inv(operand(a))


@like_scipy
def det(a: Array, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """In double precision, whatever the type of `a`."""
    a = operand(a, check_finite)
    values = a.values if isinstance(a, sheaf.Ragged) else a
    library = library_of(type(values))
    wide = library.widest(np.result_type(library.dtype(values), float))
    if library.dtype(values).kind != "i" and library.dtype(values) != wide:
        values = library.cast(values, wide)
    return sheaf.det(a.with_values(values) if isinstance(a, sheaf.Ragged) else values)


@like_scipy
def cholesky(a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    return sheaf.cholesky(operand(a), upper=not lower)


@like_scipy
def cho_factor(
    a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, Array]:
    factor, _ = sheaf.cho_factor(operand(a), lower)
    return factor, np.tile(lower, factor.shape[:-2]) if type(factor) is np.ndarray else lower


@like_scipy
def cho_solve(
    c_and_lower: tuple[Array, Array], b: Array, overwrite_b: bool = False, check_finite: bool = True
) -> Array:
    c, lower = c_and_lower
    return sheaf.cho_solve((operand(c, check_finite), lower), operand(b, check_finite))


@like_scipy
def lu_factor(a: Array, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Array, Array]:
    return sheaf.lu_factor(operand(a, check_finite))


@like_scipy
def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    lu, piv = lu_and_piv
    return sheaf.lu_solve((operand(lu), operand(piv)), operand(b, check_finite), trans)


@like_scipy
def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    return sheaf.solve_triangular(operand(a), operand(b), trans, lower, unit_diagonal)


@like_scipy
def qr(
    a: Array,
    overwrite_a: bool = False,
    lwork: int | None = _UNSET,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> Results:
    require(mode in ("full", "economic", "r") and lwork is _UNSET, f"mode={mode!r}, or lwork,")
    a = operand(a, check_finite)
    found = dense.qr(a, q=mode != "r", complete=mode != "economic", permutation=bool(pivoting))
    return found if isinstance(found, tuple) else (found,)


@like_scipy
def lstsq(
    a: Array,
    b: Array,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> tuple[Array, Array, Array, Array]:
    """The rank comes from the singular values, unless the driver is "gelsy"."""
    require(lapack_driver in (None, "gelsd", "gelss", "gelsy"), f"lapack_driver={lapack_driver!r}")
    a, b = operand(a), operand(b)
    require(
        not isinstance(a, sheaf.Ragged) and a.dtype == b.dtype and (cond is None or cond >= 0), "that fit"
    )
    library, (m, n), has_values = library_of(type(a)), a.shape[-2:], lapack_driver != "gelsy"
    x, residues, rank, _ = sheaf.lstsq(a, b, -1 if cond is None else cond, singular_values=False, check=False)
    is_plain, values = not library.is_traced(x), None
    require(not is_plain or library.xp.isfinite(x).all(), "a fit that fails")
    if has_values:
        values = library.xp.broadcast_to(sheaf.svdvals(a), (*rank.shape, min(m, n))) + 0
        least = values[..., 0] * (float(np.finfo(library.dtype(values)).eps) if cond is None else cond)
        is_full = (values[..., -1] > least) & (rank == min(m, n))
        require(not is_plain or is_full.all(), "a cut of the singular values")
    rank = library.cast(rank, library.widest(np.dtype(np.intp)))
    if m <= n or not has_values:
        return x, residues[..., :0], rank, values
    return x, residues[..., 0] if b.ndim == 1 else residues, rank, values


@like_scipy
def eigh(
    a: Array,
    b: Array = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> Results:
    require(type == 1 and subset_by_value is None and driver is None, "type, subset_by_value or driver")
    function, b = sheaf.eigvalsh if eigvals_only else sheaf.eigh, None if b is None else operand(b)
    found = function(operand(a), "L" if lower else "U", b=b, subset_by_index=subset_by_index)
    return found if eigvals_only else tuple(found)


@like_scipy
def eigvalsh(
    a: Array,
    b: Array = None,
    *,
    lower: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> Array:
    return eigh(
        a,
        b,
        lower=lower,
        eigvals_only=True,
        type=type,
        check_finite=check_finite,
        subset_by_index=subset_by_index,
        subset_by_value=subset_by_value,
        driver=driver,
    )


@like_scipy
def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Results:
    require(lapack_driver in ("gesdd", "gesvd"), f"lapack_driver={lapack_driver!r}")
    found = sheaf.svd(operand(a), full_matrices, compute_uv)
    return tuple(found) if compute_uv else found


@like_scipy
def svdvals(a: Array, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    return sheaf.svdvals(operand(a))


@like_scipy
def pinv(
    a: Array,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Results:
    """SciPy adds the two tolerances, whereas Sheaf takes the larger."""
    require((not atol and (rtol is None or rtol >= 0)) or (rtol == 0 and atol and atol > 0), "that tolerance")
    # The least absolute tolerance turns the library's own choice of rank off.
    options = {"absolute": atol or math.ulp(0), "relative": -1.0 if rtol is None else rtol}
    inverse, ranks = dense.pinv(operand(a), **options, check=True)
    return (inverse, ranks) if return_rank else inverse
