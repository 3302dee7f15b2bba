"""Eigenvalues and the SVD."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._batches import INT32, Batch, Call, Whole, require_equal, square_call, to_batch, triangle
from ._contexts import CONJ_TRANS, FULL, LOWER, THIN, UPPER, Options
from ._libraries import Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def new_values(call: Call, a: Batch) -> Whole:
    return call.new(a, np.minimum(*a.sides), dtype=np.finfo(call.dtype).dtype)


def decompose(call: Call, name: str, options: Options, *operands: Batch, check: bool) -> None:
    """Adds `info` to the operands. Only the generalized eigenproblem has pivots that can fail."""
    info = call.per_matrix(INT32)
    if call.run(name, options, *operands, info) and check:
        call.check(info, "paired with a b that is not positive definite")


def svd_operand(a: Batch, argument: str, hermitian: bool, check: bool) -> tuple[Call, Batch]:
    """The call and its input: `a`, or the Hermitian matrices that its lower triangles stand for."""
    call = (square_call if hermitian else Call)({argument: a}, check)
    a = call.read(a)
    if not hermitian:
        return call, a
    completed = call.new(a, *a.sides)
    call.run("copy", (CONJ_TRANS,), a, completed)
    call.run("copy_lower", (), a, completed)
    if call.dtype.kind == "c":
        call.run("clear_imaginary_diagonal", (), a, completed)
    return call, completed


def _value_range(subset: Sequence[int], orders: Array) -> tuple[int, int]:
    """The first index, and the one after the last."""
    try:
        low, high = map(operator.index, subset)
    except (TypeError, ValueError):
        raise TypeError(f"subset_by_index is {subset!r}, but must be two integers") from None
    order = np.min(orders, initial=np.iinfo(INT32).max)
    if not 0 <= low <= high < order:
        raise ValueError(f"subset_by_index is [{low}, {high}], but needs 0 <= low <= high < {order}")
    return low, high + 1


def _new_spectrum(call: Call, a: Batch, count: Array, with_vectors: bool) -> list[Whole]:
    values = call.new(a, count, dtype=np.finfo(call.dtype).dtype)
    return [values, call.new(a, a.sides[0], count)] if with_vectors else [values]


def _eigenproblem(
    a: Array, b: Array, uplo: str, subset: Sequence[int] | None, with_vectors: bool, check: bool
) -> list[Array]:
    if not isinstance(uplo, str):
        raise TypeError('UPLO must be "L" or "U": pass a second matrix as b=')
    if uplo.upper() not in ("L", "U"):
        raise ValueError(f'UPLO is {uplo!r}, but must be "L" or "U"')
    a = to_batch(a, "a")
    inputs = {"a": a} if b is None else {"a": a, "b": to_batch(b, "b")}
    call = square_call(inputs, check)
    call.parts = dict.fromkeys(inputs, triangle(uplo.upper() == "L"))
    if b is not None:
        require_equal("b", inputs["b"], "b", inputs["b"])
    orders = a.sides[0]
    first, end = (0, 0) if subset is None else _value_range(subset, orders)
    count = orders if subset is None else 0 * orders + end - first
    ranged = subset is not None and b is None
    name = "eigh_range" if ranged else "eigh" if b is None else "eigh_generalized"
    outputs = _new_spectrum(call, a, count if ranged else orders, with_vectors)
    options = (LOWER if uplo.upper() == "L" else UPPER, first, end)
    operands = *map(call.read, inputs.values()), *outputs
    decompose(call, name if with_vectors else f"{name}_values", options, *operands, check=check)
    if subset is not None and not ranged:
        found, outputs = outputs, _new_spectrum(call, a, count, with_vectors)
        for corner, source, target in zip(((first, 0), (0, first)), found, outputs, strict=False):
            call.run("copy_block", corner, source, target)
    return [x.result() for x in outputs]


def eigh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    check: bool = True,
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
    return EighResult(*_eigenproblem(a, b, UPLO, subset_by_index, with_vectors=True, check=check))


def eigvalsh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    check: bool = True,
) -> Array:
    """The eigenvalues of `eigh`, without the work for vectors.

    >>> sheaf.eigvalsh(np.array([[2, 1j], [-1j, 2]]), b=2 * np.eye(2))
    array([0.5, 1.5])
    """
    return _eigenproblem(a, b, UPLO, subset_by_index, with_vectors=False, check=check)[0]


def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    check: bool = True,
) -> Any:  # noqa: ANN401 (compute_uv decides)
    """The factors of a = U @ diag(S) @ Vh, for `a` of shape (..., m, n), where k = min(m, n) values descend.

    U and Vh are square, or (..., m, k) and (..., k, n) without `full_matrices`. Without `compute_uv`, the
    result is S alone. With `hermitian`, only the lower triangle is read. The columns of V have the signs of
    `eigh` if m >= n, and else those of U do. Failures are as in `eigh`.

    >>> u, s, vh = sheaf.svd(np.array([[0.0, 2.0], [3.0, 0.0], [0.0, 0.0]]), full_matrices=False)
    >>> s, u.shape, vh.shape
    (array([3., 2.]), (3, 2), (2, 2))
    """
    call, a = svd_operand(to_batch(a, "a"), "a", hermitian, check)
    values = new_values(call, a)
    if not compute_uv:
        decompose(call, "svd_values", (), a, values, check=check)
        return values.result()
    m, n = a.sides
    k = np.minimum(m, n)
    u, vh = call.new(a, m, m if full_matrices else k), call.new(a, n if full_matrices else k, n)
    decompose(call, "svd", (FULL if full_matrices else THIN,), a, values, u, vh, check=check)
    return SVDResult(u.result(), values.result(), vh.result())


def svdvals(x: Array, /, *, check: bool = True) -> Array:
    """The singular values of `svd`, without the work for vectors.

    >>> sheaf.svdvals([np.array([[3.0, 4.0]]), np.diag([1.0, -2.0])])
    [array([5.]), array([2., 1.])]
    """
    return svd(x, compute_uv=False, check=check)
