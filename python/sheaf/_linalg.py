"""The functions of numpy.linalg that need no factors from the caller."""

from typing import NamedTuple

from ._entry import entry, solving_entry
from ._libraries import Array
from ._native import dense
from ._options import LOWER, UPPER, is_positive_definite


@solving_entry
def solve(
    a: Array,
    b: Array,
    *,
    assume_a: str = "gen",
    lower: bool = False,
    overwrite_b: bool = False,
    check: bool = True,
    out: Array = None,
) -> Array:
    """Solves a @ x = b, for `a` of shape (..., n, n) and `b` of shape (n,) or (..., n, k).

    With assume_a="pos", `a` is Hermitian positive definite, and only its upper triangle is read, or its lower
    one if `lower`. A system fails if `a` is singular, or not positive definite, to working precision, or if
    an operand or the solution is not finite. That raises `BatchError`; with check=False the call does not
    wait, and that system's solution is NaN.

    >>> sheaf.solve(np.array([[4.0, 7.0], [2.0, 6.0]]), np.array([18.0, 14.0]))
    array([1., 2.])
    """
    if assume_a == "gen" or not is_positive_definite(assume_a):
        return dense.solve(a, b, check=check, out=out, overwrite=overwrite_b)
    return dense.solve_positive(
        a, b, triangle=LOWER if lower else UPPER, check=check, out=out, overwrite=overwrite_b
    )


@entry
def inv(a: Array, *, check: bool = True, out: Array = None) -> Array:
    """The inverses of `a`, of shape (..., n, n). Failures are as in `solve`.

    >>> sheaf.inv(np.array([[4.0, 7.0], [2.0, 6.0]]))
    array([[ 0.6, -0.7],
           [-0.2,  0.4]])
    """
    return dense.inverse(a, check=check, out=out)


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


@entry
def slogdet(a: Array, *, out: Array = None) -> SlogdetResult:
    """The signs of the determinants of `a`, and the logarithms of their moduli.

    A singular matrix gives 0 and -inf, and one that is not finite gives NaN. Neither is an error.

    >>> sign, log = sheaf.slogdet(np.array([[0.0, 1.0], [1.0, 0.0]]))
    >>> float(sign), float(log)
    (-1.0, 0.0)
    """
    return SlogdetResult(*dense.logdet(a, out=out))


@entry
def det(a: Array, *, out: Array = None) -> Array:
    """The determinants of `a`, one per matrix. They may overflow or underflow, unlike `slogdet`.

    >>> sheaf.det([np.eye(3), np.ones((2, 2))])
    array([1., 0.])
    """
    return dense.det(a, out=out)


@entry
def matmul(a: Array, b: Array, /, *, out: Array = None) -> Array:
    """The products a @ b, with NumPy's rules for vectors and broadcasting.

    Integers give float64, exactly: if |a| @ |b| reaches 2⁵³, the call raises `ValueError`.

    >>> sheaf.matmul(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([1.0, 1.0]))
    array([3., 7.])
    """
    return dense.gemm(a, b, out=out)


@entry
def matvec(a: Array, x: Array, /, *, out: Array = None) -> Array:
    """The products of matrices `a`, of shape (..., m, n), and vectors `x`, of shape (..., n).

    Beside a list or a `Ragged` of matrices, `x` is one of vectors. Integers are as in `matmul`.

    >>> sheaf.matvec(np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[1.0, 1.0], [1.0, 0.0]]))
    array([[3., 7.],
           [1., 3.]])
    """
    return dense.gemv(a, x, out=out)
