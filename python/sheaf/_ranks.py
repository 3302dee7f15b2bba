"""What follows from an SVD that is cut at a tolerance."""

import math
from enum import Enum

import numpy as np

from ._entry import entry
from ._hooks import take
from ._libraries import Array, library_of
from ._lists import is_list_of_arrays
from ._native import dense
from ._ragged import Ragged
from ._spectra import completed

INTP = np.dtype(np.intp)
BY_SIZE = -1.0  # as a relative tolerance: max(m, n) times the type's epsilon


class _Absent(Enum):
    ABSENT = "absent"


def _with_tolerance(a: Array, argument: str, tolerance: Array, name: str) -> tuple[Array, Array]:
    """`a`, and a caller's tolerance: a float, or beside `a` a pair of words for each matrix."""
    if type(tolerance) is float and 0 <= tolerance < math.inf:
        return a, tolerance
    library = library_of(type(tolerance))
    tolerances = library.to_host(library.admit(tolerance, name))
    if tolerances.dtype.kind not in "iuf" or not (np.isfinite(tolerances) & (tolerances >= 0)).all():
        raise ValueError(f"{name} must be real, finite and not negative")
    if not tolerances.ndim:
        return a, float(tolerances)
    library, values, ragged, _ = take(a, argument, "matrices")
    batch = (ragged.layout.count,) if ragged else tuple(values.shape[:-2])
    pairs = zip(tolerances.shape[::-1], batch[::-1], strict=False)
    if not (tolerances.shape in (batch, (1,)) if ragged else all(x == y or 1 in (x, y) for x, y in pairs)):
        raise ValueError(f"{name} has shape {tolerances.shape}, but {argument}'s batch is {batch}")
    each = np.broadcast_to(tolerances, np.broadcast_shapes(batch, tolerances.shape))
    return ragged or values, library.from_host(each.astype(float, "C")[..., None].view(np.int32), values)


@entry
def pinv(
    a: Array,
    rcond: Array = None,
    hermitian: bool = False,
    *,
    rtol: Array = _Absent.ABSENT,
    check: bool = True,
    out: Array = None,
) -> Array:
    """The pseudo-inverses of `a`, of shape (..., m, n), from the values over rcond times the largest.

    By default those over 1e-15 count, unless they are rounding errors: columns that depend on each other to
    working precision count once, whatever their units. So do the rows of a wide matrix. `rtol` is another
    name for `rcond`, where None stands for max(m, n) times epsilon. Either may be an array with an entry for
    each matrix. With `hermitian`, only the lower triangle is read. Failures are as in `eigh`.

    >>> sheaf.pinv(np.ones((4, 2)))
    array([[0.125, 0.125, 0.125, 0.125],
           [0.125, 0.125, 0.125, 0.125]])
    """
    if rcond is not None and rtol is not _Absent.ABSENT:
        raise ValueError("rcond and rtol cannot both be given")
    a = completed(a, "a") if hermitian else a
    if rcond is None and (rtol is None or rtol is _Absent.ABSENT):
        # Without any tolerance the library finds the rank. The least absolute one turns that off.
        absolute, relative = math.ulp(0) if rtol is None else 0, BY_SIZE
    else:
        a, relative = _with_tolerance(a, "a", *((rtol, "rtol") if rcond is None else (rcond, "rcond")))
        absolute = 0
    if isinstance(relative, float):
        return dense.pinv(a, absolute=absolute, relative=relative, check=check, out=(out, None))[0]
    return dense.pinv_each(a, relative, kind=dense.RELATIVE, check=check, out=(out, None))[0]


@entry
def matrix_rank(
    A: Array, tol: Array = None, hermitian: bool = False, *, rtol: Array = None, check: bool = True
) -> Array:
    """How many singular values of each matrix of `A` are over `tol`, or over `rtol` times the largest.

    The default is an `rtol` of max(m, n) times epsilon. Either may be an array with an entry for each matrix.
    With `hermitian`, only the lower triangle is read. A vector or a number has rank 1 unless it is zero.

    A failure raises `BatchError`; with check=False the call does not wait, and that rank is 0.

    >>> sheaf.matrix_rank([np.eye(3), np.ones((2, 4)), np.zeros((2, 2))])
    array([3, 1, 0])
    """
    if tol is not None and rtol is not None:
        raise ValueError("tol and rtol cannot both be given")
    if not isinstance(A, Ragged) and not is_list_of_arrays(A):
        array = library_of(type(A)).admit(A, "A")
        if array.ndim < 2:
            return matrix_rank(array.ravel()[None], check=check)
    a, cut = completed(A, "A") if hermitian else A, BY_SIZE
    if tol is not None or rtol is not None:
        a, cut = _with_tolerance(a, "A", *((rtol, "rtol") if tol is None else (tol, "tol")))
    if isinstance(cut, float):
        absolute, relative = (0, cut) if tol is None else (cut, 0)
        found = dense.svd_truncated(
            a, absolute=absolute, relative=relative, check=check, keep=True, names=("A",)
        )
    else:
        kind = dense.RELATIVE if tol is None else dense.ABSOLUTE
        found = dense.rank_each(a, cut, kind=kind, check=check, keep=True, names=("A",))
    library = library_of(type(found[1]))
    return library.cast(found[1], library.widest(INTP))
