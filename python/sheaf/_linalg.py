"""The functions of numpy.linalg that need no factors from the caller."""

from typing import NamedTuple

import numpy as np

from . import _native
from ._batches import INT32, Call, Stack, holds_vectors, require_equal, square_call, to_batch, to_vectors
from ._contexts import LOWER, UPPER, current_context
from ._errors import raise_failures
from ._libraries import NUMPY, Array
from ._options import is_positive_definite

_NATIVE_TYPES = frozenset(map(np.dtype, "fdFD"))


def _is_plain_system(a: Array, b: Array) -> bool:
    """Whether these are NumPy arrays that need no conversion, broadcast or refusal."""
    if not (type(a) is type(b) is np.ndarray and a.dtype is b.dtype and a.dtype in _NATIVE_TYPES):
        return False
    shape, rows = a.shape, b.shape if b.ndim == 1 else b.shape[:-1]
    return len(shape) >= 2 and shape[-1] == shape[-2] and shape[:-1] == rows and _native.is_batch(a)


def solve(
    a: Array,
    b: Array,
    *,
    assume_a: str = "gen",
    lower: bool = False,
    overwrite_b: bool = False,
    check: bool = True,
) -> Array:
    """Solves a @ x = b, for `a` of shape (..., n, n) and `b` of shape (n,) or (..., n, k).

    With assume_a="pos", `a` is Hermitian positive definite, and only its upper triangle is read, or its lower
    one if `lower`. A failure raises `BatchError`; with check=False the call does not wait, and that system's
    solution is NaN.

    >>> sheaf.solve(np.array([[4.0, 7.0], [2.0, 6.0]]), np.array([18.0, 14.0]))
    array([1., 2.])
    """
    positive = is_positive_definite(assume_a)
    name, cause = ("solve_positive", "not positive definite") if positive else ("solve", "singular")
    flags = (LOWER if lower else UPPER,)
    if not overwrite_b and _is_plain_system(a, b):  # `Call` takes longer than a small system does
        solution, codes = b.copy(), np.empty((*a.shape[:-2], 1, 1), INT32)
        columns = solution[:, None] if b.ndim == 1 else solution
        if current_context(NUMPY, "cpu").run(name, flags, [a, columns, codes]) and check:
            raise_failures(codes[..., 0, 0], cause)
        return solution
    a, b = to_batch(a, "a"), to_batch(b, "b", -1)
    call = square_call({"a": a, "b": b}, check)
    x, info = call.update(b, overwrite_b), call.per_matrix(INT32)
    if call.run(name, flags, call.read(a), x, info) and check:
        call.check(info, cause)
    return x.result()


def inv(a: Array, *, check: bool = True) -> Array:
    """The inverses of `a`, of shape (..., n, n). Failures are as in `solve`.

    >>> sheaf.inv(np.array([[4.0, 7.0], [2.0, 6.0]]))
    array([[ 0.6, -0.7],
           [-0.2,  0.4]])
    """
    a = to_batch(a, "a")
    call = square_call({"a": a}, check)
    inverse, info = call.new(a, *a.sides), call.per_matrix(INT32)
    if call.run("inverse", (), call.read(a), inverse, info) and check:
        call.check(info, "singular")
    return inverse.result()


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def slogdet(a: Array) -> SlogdetResult:
    """The signs of the determinants of `a`, and the logarithms of their moduli.

    A singular matrix gives 0 and -inf, and one that is not finite gives NaN. Neither is an error.

    >>> sign, log = sheaf.slogdet(np.array([[0.0, 1.0], [1.0, 0.0]]))
    >>> float(sign), float(log)
    (-1.0, 0.0)
    """
    a = to_batch(a, "a")
    call = square_call({"a": a})
    sign, log = call.per_matrix(call.dtype), call.per_matrix(np.finfo(call.dtype).dtype)
    call.run("logdet", (), call.read(a), sign, log, call.per_matrix(INT32))
    return SlogdetResult(sign.numbers(), log.numbers())


def det(a: Array) -> Array:
    """The determinants of `a`, one per matrix. They may overflow or underflow, unlike `slogdet`.

    >>> sheaf.det([np.eye(3), np.ones((2, 2))])
    array([1., 0.])
    """
    a = to_batch(a, "a")
    call = square_call({"a": a})
    determinants = call.per_matrix(call.dtype)
    call.run("det", (), call.read(a), determinants, call.per_matrix(INT32))
    return determinants.numbers()


def matmul(a: Array, b: Array, /) -> Array:
    """The products a @ b, with NumPy's rules for vectors and broadcasting. Integers give float64.

    >>> sheaf.matmul(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([1.0, 1.0]))
    array([3., 7.])
    """
    a, b = to_batch(a, "a", -2), to_batch(b, "b", -1)
    call = Call({"a": a, "b": b})
    require_equal("b", b, "a", a)
    vectors = holds_vectors(b)
    c = call.new(b, a.sides[0]) if vectors else call.new(b, a.sides[0], b.sides[1])
    call.run("gemm", (), call.read(a), call.read(b), c)
    product: Array = c.result()
    if isinstance(a, Stack) and a.axis:
        return (product[..., 0] if vectors else product[..., 0, :])[()]
    return product


def matvec(a: Array, x: Array, /) -> Array:
    """The products of matrices `a`, of shape (..., m, n), and vectors `x`, of shape (..., n).

    Beside a list or a `Ragged` of matrices, `x` is one of vectors. Integers give float64.

    >>> sheaf.matvec(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[1.0, 1.0], [1.0, 0.0]]))
    array([[3., 7.],
           [1., 3.]])
    """
    a = to_batch(a, "a")
    x = to_vectors(x, "x")
    call = Call({"a": a, "x": x})
    require_equal("x", x, "a", a)
    y = call.new(x, a.sides[0])
    call.run("gemv", (), call.read(a), call.read(x), y)
    return y.result()
