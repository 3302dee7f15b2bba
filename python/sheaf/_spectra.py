"""Eigenvalues and the SVD."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from ._entry import entry
from ._hooks import take
from ._layouts import MOST_SIDE
from ._libraries import Array
from ._native import dense
from ._options import LOWER, UPPER, places
from ._ragged import Packed
from ._tracing import divert

_TRIANGLES = {"L": LOWER, "l": LOWER, "U": UPPER, "u": UPPER}


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def completed(a: Array, argument: str) -> Array:
    """The Hermitian matrices that the lower triangles of `a` stand for."""
    _, values, ragged, is_traced = take(a, argument, "matrices")
    if is_traced:  # with a Hermitian gradient
        return divert("completed", [ragged or values], {"keep": True, "names": (argument,)})
    return dense.copy_hermitian(ragged or values, triangle=LOWER, keep=True, names=(argument,))


def _value_range(subset: Sequence[int], a: Array) -> tuple[int, int]:
    """The first index, and the one after the last."""
    try:
        low, high = map(operator.index, subset)
    except (TypeError, ValueError):
        raise TypeError(f"subset_by_index is {subset!r}, but must be two integers") from None
    order = a.layout.rows.min(initial=MOST_SIDE) if isinstance(a, Packed) else (MOST_SIDE, *a.shape)[-1]
    if not 0 <= low <= high < order:
        raise ValueError(f"subset_by_index is [{low}, {high}], but needs 0 <= low <= high < {order}")
    return low, high + 1


def _cut(x: Array, first: int, end: int) -> Array:
    """A copy of those columns, or entries of vectors."""
    if not isinstance(x, Packed):
        return dense.copy(x[..., None, first:end])[..., 0, :]
    if not x.layout.count:
        return x.result()
    cut = dense.copy([member[..., first:end] for member in x.result()], keep=True)
    return Packed(cut.values, cut.layout, x.listed).result()


def _eigenproblem(
    a: Array, b: Array, uplo: str, subset: Sequence[int] | None, vectors: bool, check: bool, out: Array
) -> Array:
    if not isinstance(uplo, str):
        raise TypeError('UPLO must be "L" or "U": pass a second matrix as b=')
    if (triangle := _TRIANGLES.get(uplo)) is None:
        raise ValueError(f'UPLO is {uplo!r}, but must be "L" or "U"')
    if subset is None and b is None:
        return dense.eigh(a, triangle=triangle, vectors=vectors, check=check, out=out)
    if subset is None:
        return dense.eigh_generalized(a, b, triangle=triangle, vectors=vectors, check=check, out=out)
    _, values, ragged, _ = take(a, "a", "matrices")
    a = ragged or values
    first, end = _value_range(subset, a)
    if b is None:
        return dense.eigh_range(
            a, triangle=triangle, first=first, end=end, vectors=vectors, check=check, out=out
        )
    if out is not None:
        raise ValueError("out does not go with both b and subset_by_index")
    found = dense.eigh_generalized(a, b, triangle=triangle, vectors=vectors, check=check, keep=True)
    return [_cut(x, first, end) for x in found] if vectors else _cut(found, first, end)


@entry
def eigh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    check: bool = True,
    out: Array = None,
) -> EighResult:
    """The ascending eigenvalues of Hermitian matrices `a`, of shape (..., n, n), and columns of vectors.

    Only the lower triangle is read, or the upper with UPLO="U". With a positive definite `b`, given by the
    same triangle, the problem is a @ x = λ * b @ x, and the vectors have Xᴴ @ b @ X = I. In each vector, the
    first entry with at least 0.9 times the largest modulus is real and positive.

    As in SciPy, subset_by_index=[low, high] keeps the values from `low` to `high`, both included.

    A failure raises `BatchError`; with check=False the call does not wait, and that matrix's results are NaN.

    >>> values, vectors = sheaf.eigh(np.array([[2.0, 1.0], [1.0, 2.0]]))
    >>> values, vectors.round(3)
    (array([1., 3.]), array([[ 0.707,  0.707],
           [-0.707,  0.707]]))
    """
    return EighResult(*_eigenproblem(a, b, UPLO, subset_by_index, True, check, out))


@entry
def eigvalsh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    check: bool = True,
    out: Array = None,
) -> Array:
    """The eigenvalues of `eigh`, without the work for vectors.

    >>> sheaf.eigvalsh(np.array([[2, 1j], [-1j, 2]]), b=2 * np.eye(2))
    array([0.5, 1.5])
    """
    return _eigenproblem(a, b, UPLO, subset_by_index, False, check, out)


@entry
def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    check: bool = True,
    out: Array = None,
) -> Any:  # noqa: ANN401 (compute_uv decides)
    """The factors of a = U @ diag(S) @ Vh, for `a` of shape (..., m, n), where k = min(m, n) values descend.

    U and Vh are square, or (..., m, k) and (..., k, n) without `full_matrices`. Without `compute_uv`, the
    result is S alone. With `hermitian`, only the lower triangle is read. The columns of V have the signs of
    `eigh` if m >= n, and else those of U do. Failures are as in `eigh`.

    >>> u, s, vh = sheaf.svd(np.array([[0.0, 2.0], [3.0, 0.0], [0.0, 0.0]]), full_matrices=False)
    >>> s, u.shape, vh.shape
    (array([3., 2.]), (3, 2), (2, 2))
    """
    a = completed(a, "a") if hermitian else a
    if not compute_uv:
        return dense.svd(a, check=check, out=out)
    u, values, vh = places(out, 3)
    extent = dense.FULL if full_matrices else dense.THIN
    values, u, vh = dense.svd(a, extent=extent, u=True, vh=True, check=check, out=(values, u, vh))
    return SVDResult(u, values, vh)


@entry
def svdvals(x: Array, /, *, check: bool = True, out: Array = None) -> Array:
    """The singular values of `svd`, without the work for vectors.

    >>> sheaf.svdvals([np.array([[3.0, 4.0]]), np.diag([1.0, -2.0])])
    [array([5.]), array([2., 1.])]
    """
    return dense.svd(x, check=check, out=out)
