"""Norms."""

import math

from ._entry import entry
from ._hooks import take
from ._libraries import Array
from ._native import dense
from ._ragged import Packed

_KINDS = {
    None: dense.NORM_FROBENIUS,
    "fro": dense.NORM_FROBENIUS,
    "max": dense.NORM_MAX,
    1: dense.NORM_ONE,
    math.inf: dense.NORM_INFINITY,
}
_OF_SINGULAR_VALUES = {2: dense.NORM_MAX, "nuc": dense.NORM_ONE}


@entry
def norm(a: Array, ord: float | str | None = None, *, out: Array = None) -> Array:
    """A norm of each matrix of `a`, of shape (..., m, n), as from `numpy.linalg.matrix_norm`.

    `ord` is "fro" (the default), 1, inf, 2, "nuc", or "max" for the largest modulus. An array with one axis,
    or a list of such, holds columns. A norm overflows only if its true value does, and NaN gives NaN.

    >>> sheaf.norm([np.array([[3.0, 4.0]]), np.eye(4)])
    array([5., 2.])
    """
    if ord in _KINDS:
        return dense.norm(a, kind=_KINDS[ord], out=out)
    if ord not in _OF_SINGULAR_VALUES:
        raise ValueError(f'ord is {ord!r}, but must be "fro", "nuc", "max", 1, 2 or inf')
    library, values, ragged, _ = take(a, "a", "columns")
    if ragged.vectors if ragged else values.ndim < 2:
        return dense.norm(ragged or values, kind=dense.NORM_FROBENIUS, out=out)
    found = dense.svd(ragged or values, keep=True)
    norms = dense.norm(
        found if isinstance(found, Packed) else found[..., None], kind=_OF_SINGULAR_VALUES[ord]
    )
    xp, bounds = library.xp, dense.norm(ragged or values, kind=dense.NORM_FROBENIUS)
    norms = xp.where(xp.isnan(norms) & xp.isinf(bounds), bounds, norms)  # the SVD's NaN may mean infinity
    return dense.norm(norms[..., None, None], kind=dense.NORM_MAX, out=out)
