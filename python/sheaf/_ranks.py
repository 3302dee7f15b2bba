"""What follows from an SVD that is cut at a tolerance."""

import math
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batches import INT32, Batch, Stack, is_list_of_arrays, to_batch
from ._errors import BatchError, raise_failures
from ._libraries import Array, library_of
from ._ragged import Ragged
from ._spectra import decompose, new_values, svd_operand

BY_SIZE = -1.0  # as a relative tolerance: max(m, n) times the type's epsilon
Cut = Callable[[Batch, float], Array]


class _Absent(Enum):
    ABSENT = "absent"


def _at_each(cut: Cut, a: Array, batch: Batch, tolerances: NDArray[Any]) -> Array:
    """The library takes one tolerance, so the members that share one make a call."""
    library = batch.library
    shape = np.broadcast_shapes(batch.batch_shape, tolerances.shape)
    tolerances = np.broadcast_to(tolerances, shape).ravel()
    order = np.argsort(tolerances, kind="stable")
    distinct, starts = np.unique(tolerances[order], return_index=True)
    groups = np.split(order, starts[1:])
    if isinstance(batch, Stack):
        members = library.xp.broadcast_to(batch.values, shape + batch.sides).reshape(len(order), *batch.sides)
        parts: list[Batch] = [Stack(library, members[library.from_host(i, members)]) for i in groups]
    else:
        parts = [to_batch([a[j] for j in i], "a") for i in groups]

    pieces, info = [], np.zeros(len(order), INT32)
    for group, part, tolerance in zip(groups, parts, distinct.tolist() or [0.0], strict=True):
        try:
            pieces.append(cut(part, tolerance))
        except BatchError as error:
            info[group[error.indices[:, 0]]] = error.info
    raise_failures(info.reshape(shape), "not finite")

    places = np.argsort(order)
    if isinstance(pieces[0], list):
        results = [x for piece in pieces for x in piece]
        results = [results[i] for i in places]
        return Ragged(results) if isinstance(a, Ragged) else results
    joined = library.xp.concatenate(pieces)
    return joined[library.from_host(places, joined)].reshape(shape + tuple(joined.shape[1:]))


def _at(cut: Cut, a: Array, argument: str, tolerance: Array, name: str) -> Array:
    """The result at a caller's tolerance, which is a number or has one for each matrix."""
    library = library_of(type(tolerance))
    tolerances = library.to_host(library.accept(tolerance, name))
    if tolerances.dtype.kind not in "iuf" or not (np.isfinite(tolerances) & (tolerances >= 0)).all():
        raise ValueError(f"{name} must be real, finite and not negative")
    batch = to_batch(a, argument)
    if not tolerances.ndim:
        return cut(batch, float(tolerances))
    pairs = zip(tolerances.shape[::-1], batch.batch_shape[::-1], strict=False)
    fits = all(x == y or 1 in (x, y) for x, y in pairs)
    if not (fits if isinstance(batch, Stack) else tolerances.shape in (batch.batch_shape, (1,))):
        raise ValueError(
            f"{name} has shape {tolerances.shape}, but {argument}'s batch is {batch.batch_shape}"
        )
    return _at_each(cut, a, batch, tolerances)


def pinv(
    a: Array,
    rcond: Array = None,
    hermitian: bool = False,
    *,
    rtol: Array = _Absent.ABSENT,
    check: bool = True,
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

    def invert(batch: Batch, relative: float | None) -> Array:
        call, batch = svd_operand(batch, "a", hermitian, check)
        # Without any tolerance the library finds the rank. The least absolute one turns that off.
        cut = (0, BY_SIZE) if relative is None else (math.ulp(0) if relative == BY_SIZE else 0, relative)
        inverse = call.new(batch, *batch.sides[::-1])
        decompose(call, "pinv", cut, batch, inverse, call.per_matrix(INT32), check=check)
        return inverse.result()

    if rcond is not None:
        if rtol is not _Absent.ABSENT:
            raise ValueError("rcond and rtol cannot both be given")
        return _at(invert, a, "a", rcond, "rcond")
    if rtol is None or rtol is _Absent.ABSENT:
        return invert(to_batch(a, "a"), BY_SIZE if rtol is None else None)
    return _at(invert, a, "a", rtol, "rtol")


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

    def count(batch: Batch, tolerance: float) -> Array:
        call, batch = svd_operand(batch, "A", hermitian, check)
        options = (0, tolerance) if tol is None else (tolerance, 0)
        ranks = call.per_matrix(INT32)
        decompose(call, "svd_truncated_values", options, batch, new_values(call, batch), ranks, check=check)
        return ranks.like(call.library.copy(ranks.values, call.library.widest(np.dtype(np.intp)))).numbers()

    if tol is not None and rtol is not None:
        raise ValueError("tol and rtol cannot both be given")
    if not isinstance(A, Ragged) and not is_list_of_arrays(A):
        array = library_of(type(A)).accept(A, "A")
        if array.ndim < 2:
            return matrix_rank(array.ravel()[None], check=check)
    if tol is None and rtol is None:
        return count(to_batch(A, "A"), BY_SIZE)
    return _at(count, A, "A", rtol, "rtol") if tol is None else _at(count, A, "A", tol, "tol")
