"""The functions of numpy.linalg that need no factors from the caller."""

from typing import NamedTuple

import numpy as np

from . import _native
from ._batches import (
    INT32,
    Call,
    Stack,
    Whole,
    holds_vectors,
    require_equal,
    square_call,
    to_batch,
    to_vectors,
    triangle,
    whole,
)
from ._contexts import LOWER, UPPER, current_context
from ._inputs import whole_limit
from ._libraries import NUMPY, Array
from ._options import is_positive_definite

_NATIVE_TYPES = frozenset(map(np.dtype, "fdFD"))
_SINGULAR = "singular to working precision"
_NOT_POSITIVE = "not positive definite to working precision"


def _is_plain_system(a: Array, b: Array) -> bool:
    """Whether these are NumPy arrays that need no conversion, broadcast or refusal."""
    if not (type(a) is type(b) is np.ndarray and a.dtype is b.dtype and a.dtype in _NATIVE_TYPES):
        return False
    shape, rows = a.shape, b.shape if b.ndim == 1 else b.shape[:-1]
    return len(shape) >= 2 and shape[-1] == shape[-2] and shape[:-1] == rows and _native.is_batch(a)


def _raise_unsolved(call: Call, info: Stack, positive: bool, lower: bool) -> None:
    if positive:
        call.parts["a"] = triangle(lower)
    call.check(info, _NOT_POSITIVE if positive else _SINGULAR)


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
    one if `lower`. A system fails if `a` is singular, or not positive definite, to working precision, or if
    an operand or the solution is not finite. That raises `BatchError`; with check=False the call does not
    wait, and that system's solution is NaN.

    >>> sheaf.solve(np.array([[4.0, 7.0], [2.0, 6.0]]), np.array([18.0, 14.0]))
    array([1., 2.])
    """
    positive = is_positive_definite(assume_a)
    name = "solve_positive" if positive else "solve"
    flags = (LOWER if lower else UPPER,)
    if not overwrite_b and _is_plain_system(a, b):  # `Call` takes longer than a small system does
        solution, codes = b.copy(), np.empty((*a.shape[:-2], 1, 1), INT32)
        columns = solution[:, None] if b.ndim == 1 else solution
        if current_context(NUMPY, "cpu").run(name, flags, [a, columns, codes]) and check:
            call = Call({"a": to_batch(a, "a"), "b": to_batch(b, "b", -1)})
            _raise_unsolved(call, Stack(NUMPY, codes), positive, lower)
        return solution
    a, b = to_batch(a, "a"), to_batch(b, "b", -1)
    call = square_call({"a": a, "b": b}, check)
    x, info = call.update(b, overwrite_b), call.per_matrix(INT32)
    if call.run(name, flags, call.read(a), x, info) and check:
        _raise_unsolved(call, info, positive, lower)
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
        call.check(info, _SINGULAR)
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


def _multiply(call: Call, name: str, product: Whole) -> None:
    """A product of integers is exact if that of their moduli, which bounds each partial sum, is."""
    library, (left, right) = call.library, call.operands.values()
    a, b = call.read(left), call.read(right)
    if library.dtype(left.values).kind in "biu" and library.dtype(right.values).kind in "biu":
        factors, limit = [whole(a), whole(b)], whole_limit(call.dtype)
        sizes = [library.largest(x.values, n) for n, x in zip(call.operands, factors, strict=True)]
        if sizes[0] * sizes[1] * float(np.max(a.sides[1], initial=0)) >= limit:
            moduli = [call.read(x.like(abs(x.values))) for x in factors]
            call.run(name, (), *moduli, product)
            if (bound := library.largest(product.values, "the product")) >= limit:
                raise ValueError(
                    f"the product of the integers {' and '.join(call.operands)} has sums of up to "
                    f"{bound:.3g}, which {call.dtype} may round: convert one of them yourself to accept that"
                )
    call.run(name, (), a, b, product)


def matmul(a: Array, b: Array, /) -> Array:
    """The products a @ b, with NumPy's rules for vectors and broadcasting.

    Integers give float64, exactly: if |a| @ |b| reaches 2⁵³, the call raises `ValueError`.

    >>> sheaf.matmul(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([1.0, 1.0]))
    array([3., 7.])
    """
    a, b = to_batch(a, "a", -2), to_batch(b, "b", -1)
    call = Call({"a": a, "b": b})
    require_equal("b", b, "a", a)
    vectors = holds_vectors(b)
    c = call.new(b, a.sides[0]) if vectors else call.new(b, a.sides[0], b.sides[1])
    _multiply(call, "gemm", c)
    product: Array = c.result()
    if isinstance(a, Stack) and a.axis:
        return (product[..., 0] if vectors else product[..., 0, :])[()]
    return product


def matvec(a: Array, x: Array, /) -> Array:
    """The products of matrices `a`, of shape (..., m, n), and vectors `x`, of shape (..., n).

    Beside a list or a `Ragged` of matrices, `x` is one of vectors. Integers are as in `matmul`.

    >>> sheaf.matvec(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[1.0, 1.0], [1.0, 0.0]]))
    array([[3., 7.],
           [1., 3.]])
    """
    a = to_batch(a, "a")
    x = to_vectors(x, "x")
    call = Call({"a": a, "x": x})
    require_equal("x", x, "a", a)
    y = call.new(x, a.sides[0])
    _multiply(call, "gemv", y)
    return y.result()
