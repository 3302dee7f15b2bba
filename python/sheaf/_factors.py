"""Factorizations, and solves with their factors."""

from ._entry import entry, solving_entry
from ._libraries import Array, library_of
from ._native import dense
from ._options import CONJ_TRANS, LOWER, NO_TRANS, TRANS, UPPER

_TRANSPOSITIONS = {0: NO_TRANS, 1: TRANS, 2: CONJ_TRANS, "N": NO_TRANS, "T": TRANS, "C": CONJ_TRANS}


def _transposition(trans: int | str) -> int:
    if trans not in _TRANSPOSITIONS:
        raise ValueError(f'trans is {trans!r}, but must be 0, 1, 2, "N", "T" or "C"')
    return int(_TRANSPOSITIONS[trans])


@entry
def cholesky(a: Array, /, *, upper: bool = False, check: bool = True, out: Array = None) -> Array:
    """The L of a = L @ Lᴴ, from the lower triangles of `a`, or the U of a = Uᴴ @ U from the upper ones.

    A failure raises `BatchError`; with check=False the call does not wait, and that factor is NaN.

    >>> sheaf.cholesky(np.array([[4.0, 2.0], [2.0, 5.0]]))
    array([[2., 0.],
           [1., 2.]])
    """
    return dense.cholesky(a, triangle=UPPER if upper else LOWER, check=check, out=out)


@entry
def cho_factor(
    a: Array, lower: bool = False, overwrite_a: bool = False, *, check: bool = True, out: Array = None
) -> tuple[Array, bool]:
    """What `cho_solve` takes: the factor of `cholesky`, by default the upper one, and `lower`.

    >>> factors = sheaf.cho_factor(np.array([[4.0, 2.0], [2.0, 5.0]]))
    >>> sheaf.cho_solve(factors, np.array([6.0, 7.0]))
    array([1., 1.])
    """
    triangle = LOWER if lower else UPPER
    return dense.cholesky(a, triangle=triangle, check=check, out=out, overwrite=overwrite_a), bool(lower)


def _is_lower(flags: Array) -> bool:
    """SciPy's `cho_factor` gives a flag for each matrix of a stack."""
    flags = library_of(type(flags)).to_host(flags)
    if flags.any() and not flags.all():
        raise ValueError("lower must be the same for all matrices")
    return bool(flags.any())


@solving_entry
def cho_solve(
    c_and_lower: tuple[Array, Array], b: Array, overwrite_b: bool = False, *, out: Array = None
) -> Array:
    """Solves a @ x = b, given a's Cholesky factor and whether that is the lower one.

    >>> factor = sheaf.cholesky(np.array([[4.0, 2.0], [2.0, 5.0]]))
    >>> sheaf.cho_solve((factor, True), np.array([6.0, 7.0]))
    array([1., 1.])
    """
    c, lower = c_and_lower
    triangle = LOWER if (lower if type(lower) is bool else _is_lower(lower)) else UPPER
    return dense.potrs(c, b, triangle=triangle, out=out, overwrite=overwrite_b, names=("c", "b"))


@entry
def lu_factor(
    a: Array, overwrite_a: bool = False, *, check: bool = True, out: Array = None
) -> tuple[Array, Array]:
    """LU with partial pivoting of `a`, of shape (..., m, n): both factors in one matrix, and the pivots.

    Row i was swapped with row piv[i], both counted from 0. A zero pivot, or one that is not finite, raises
    `BatchError`; with check=False the call does not wait, and that pivot is left on the diagonal.

    >>> lu, piv = sheaf.lu_factor(np.array([[1.0, 1.0], [2.0, 4.0]]))
    >>> lu.tolist(), piv.tolist()
    ([[2.0, 4.0], [0.5, -1.0]], [1, 1])
    """
    lu, pivots = dense.getrf(a, check=check, out=out, overwrite=overwrite_a)
    return lu, pivots


@solving_entry
def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int | str = 0,
    overwrite_b: bool = False,
    *,
    out: Array = None,
) -> Array:
    """Solves a @ x = b, or with aᵀ (trans=1) or aᴴ (trans=2), given `lu_factor`'s result.

    It looks for no failure: a zero in U's diagonal, or a pivot out of range, gives a solution that is not
    finite. As in LAPACK, only an exact zero counts, whereas `solve` judges to working precision.

    >>> factors = sheaf.lu_factor(np.array([[1.0, 1.0], [2.0, 4.0]]))
    >>> sheaf.lu_solve(factors, np.array([3.0, 10.0]))
    array([1., 2.])
    """
    lu, piv = lu_and_piv
    names = "lu", "piv", "b"
    return dense.getrs(lu, piv, b, trans=_transposition(trans), out=out, overwrite=overwrite_b, names=names)


@solving_entry
def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    *,
    check: bool = True,
    out: Array = None,
) -> Array:
    """Solves a @ x = b, or with aᵀ or aᴴ, from the upper triangles of `a`, or the lower ones if `lower`.

    A zero on the diagonal, or a solution that is not finite, raises `BatchError`; with check=False the call
    does not wait, and that system's solution is NaN.

    >>> sheaf.solve_triangular(np.array([[2.0, 0.0], [1.0, 1.0]]), np.array([2.0, 3.0]), lower=True)
    array([1., 2.])
    """
    return dense.solve_triangular(
        a,
        b,
        triangle=LOWER if lower else UPPER,
        trans=_transposition(trans),
        diagonal=dense.UNIT if unit_diagonal else dense.NON_UNIT,
        check=check,
        out=out,
        overwrite=overwrite_b,
    )
