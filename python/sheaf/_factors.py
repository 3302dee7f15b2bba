"""Factorizations, and solves with their factors."""

import numpy as np

from ._batches import INT32, Call, square_call, to_batch, to_vectors, triangle, whole
from ._contexts import LOWER, NO_TRANS, NON_UNIT, UPPER
from ._errors import NOT_FINITE, raise_failures
from ._libraries import Array, library_of


def _transposition(trans: int | str) -> int:
    codes = {0: 0, 1: 1, 2: 2, "N": 0, "T": 1, "C": 2}
    if trans not in codes:
        raise ValueError(f'trans is {trans!r}, but must be 0, 1, 2, "N", "T" or "C"')
    return NO_TRANS + codes[trans]


def cholesky(a: Array, /, *, upper: bool = False, check: bool = True) -> Array:
    """The L of a = L @ Lᴴ, from the lower triangles of `a`, or the U of a = Uᴴ @ U from the upper ones.

    A failure raises `BatchError`; with check=False the call does not wait, and that factor is NaN.

    >>> sheaf.cholesky(np.array([[4.0, 2.0], [2.0, 5.0]]))
    array([[2., 0.],
           [1., 2.]])
    """
    a = to_batch(a, "a")
    call = square_call({"a": a}, check)
    factor, info = call.new(a, *a.sides), call.per_matrix(INT32)
    if call.run("cholesky", (UPPER if upper else LOWER,), call.read(a), factor, info) and check:
        call.parts["a"] = triangle(not upper)
        call.check(info, "not positive definite")
    return factor.result()


def _is_lower(flags: Array) -> bool:
    """SciPy's `cho_factor` gives a flag for each matrix of a stack."""
    flags = library_of(type(flags)).to_host(flags)
    if flags.any() and not flags.all():
        raise ValueError("lower must be the same for all matrices")
    return bool(flags.any())


def cho_solve(c_and_lower: tuple[Array, Array], b: Array, overwrite_b: bool = False) -> Array:
    """Solves a @ x = b, given a's Cholesky factor and whether that is the lower one.

    >>> factor = sheaf.cholesky(np.array([[4.0, 2.0], [2.0, 5.0]]))
    >>> sheaf.cho_solve((factor, True), np.array([6.0, 7.0]))
    array([1., 1.])
    """
    c, lower = c_and_lower
    lower = lower if type(lower) is bool else _is_lower(lower)
    c, b = to_batch(c, "c"), to_batch(b, "b", -1)
    call = square_call({"c": c, "b": b})
    x = call.update(b, overwrite_b)
    call.run("potrs", (LOWER if lower else UPPER,), call.read(c), x)
    return x.result()


def lu_factor(a: Array, overwrite_a: bool = False, *, check: bool = True) -> tuple[Array, Array]:
    """LU with partial pivoting of `a`, of shape (..., m, n): both factors in one matrix, and the pivots.

    Row i was swapped with row piv[i], both counted from 0. A zero pivot, or one that is not finite, raises
    `BatchError`; with check=False the call does not wait, and that pivot is left on the diagonal.

    >>> lu, piv = sheaf.lu_factor(np.array([[1.0, 1.0], [2.0, 4.0]]))
    >>> lu.tolist(), piv.tolist()
    ([[2.0, 4.0], [0.5, -1.0]], [1, 1])
    """
    a = to_batch(a, "a")
    call = Call({"a": a}, check)
    lu, info = call.update(a, overwrite_a), call.per_matrix(INT32)
    pivots = call.new(a, np.minimum(*a.sides), dtype=INT32)
    if call.run("getrf", (), lu, pivots, info) and check:
        call.check(info, "singular")
    return lu.result(), pivots.like(pivots.values - 1).result()


def lu_solve(
    lu_and_piv: tuple[Array, Array], b: Array, trans: int | str = 0, overwrite_b: bool = False
) -> Array:
    """Solves a @ x = b, or with aᵀ (trans=1) or aᴴ (trans=2), given `lu_factor`'s result.

    It looks for no failure: a zero in U's diagonal, or a pivot out of range, gives a solution that is not
    finite. As in LAPACK, only an exact zero counts, whereas `solve` judges to working precision.

    >>> factors = sheaf.lu_factor(np.array([[1.0, 1.0], [2.0, 4.0]]))
    >>> sheaf.lu_solve(factors, np.array([3.0, 10.0]))
    array([1., 2.])
    """
    lu, piv = lu_and_piv
    lu, b = to_batch(lu, "lu"), to_batch(b, "b", -1)
    piv = whole(to_vectors(piv, "piv"))
    call = square_call({"lu": lu, "piv": piv, "b": b})
    if call.library.dtype(piv.values).kind not in "iu":
        raise TypeError(f"piv has type {piv.values.dtype}, but must hold integers")
    pivots = piv.like(call.library.copy(piv.values, INT32) + 1)
    x = call.update(b, overwrite_b)
    call.run("getrs", (_transposition(trans),), call.read(lu), call.read(pivots, INT32), x)
    return x.result()


def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    *,
    check: bool = True,
) -> Array:
    """Solves a @ x = b, or with aᵀ or aᴴ, from the upper triangles of `a`, or the lower ones if `lower`.

    A zero on the diagonal, or a solution that is not finite, raises `BatchError`; with check=False the call
    does not wait, and that system's solution is not finite.

    >>> sheaf.solve_triangular(np.array([[2.0, 0.0], [1.0, 1.0]]), np.array([2.0, 3.0]), lower=True)
    array([1., 2.])
    """
    a, b = to_batch(a, "a"), to_batch(b, "b", -1)
    call = square_call({"a": a, "b": b}, check)
    flags = LOWER if lower else UPPER, _transposition(trans), NON_UNIT + bool(unit_diagonal)
    if check and not unit_diagonal:
        raise_failures(np.asarray(whole(a).zero_diagonals()), "singular")
    x = call.update(b, overwrite_b)
    call.run("trsm", flags, call.read(a), x)
    if check:
        largest = call.per_matrix(np.finfo(call.dtype).dtype)
        call.run("largest", (), x, largest)
        call.parts["a"] = triangle(lower, diagonal=not unit_diagonal)
        is_finite = np.isfinite(call.library.to_host(largest.values)[..., 0, 0])
        call.raise_failures(np.where(is_finite, 0, NOT_FINITE).astype(INT32), "singular")
    return x.result()
