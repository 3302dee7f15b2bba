"""Numerical failures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHOWN = 5
# From dense.h, spectral.h and direct.h.
NOT_FINITE = -1
STRUCTURALLY_SINGULAR = -4
CAUSES = {
    -3: "did not converge",
    STRUCTURALLY_SINGULAR: "is structurally singular",
    -5: "is singular",
    -6: "is not positive definite",
    -8: "is paired with a b so ill-conditioned that rounding buries the small eigenvalues",
}


class ShapeError(np.linalg.LinAlgError, ValueError):
    """For shapes that NumPy refuses with its LinAlgError, which in 1.24 is no ValueError."""


class BatchError(np.linalg.LinAlgError, ValueError):
    """Some matrices of a batch are singular, not positive definite or not finite, or did not converge.

    `indices` has a row for each of them, with its index in the batch's axes. `info` has, for each, the pivot
    that failed, counted from 1, or -1 if an operand is not finite or the result overflowed, -3 for no
    convergence, or -8 for an ill-conditioned b in `eigh`. A sparse matrix has -4 if it is structurally
    singular, -5 if singular, -6 if not positive definite, and -7 if not Hermitian.

    >>> try:
    ...     sheaf.inv(np.array([np.eye(2), np.ones((2, 2))]))
    ... except sheaf.BatchError as error:
    ...     print(error, error.indices.tolist())
    1 of 2 matrices failed: 1 is singular to working precision (pivot 2) [[1]]
    """

    indices: NDArray[np.intp]
    info: NDArray[np.int32]


class ConvergenceError(np.linalg.LinAlgError):
    """An iterative solver did not reach its tolerance. `x`, `iterations` and `residual` are what it reached.

    >>> h = sheaf.HMatrix(np.arange(500.0), "exponential", length=100)
    >>> try:
    ...     h.solve(np.ones(500), maxiter=2)
    ... except sheaf.ConvergenceError as error:
    ...     print(error.iterations, error.x.shape)
    2 (500,)
    """

    x: Any
    iterations: int
    residual: float


# The words for a member's failure, given its index and info, if they can say more than the info does.
Diagnosis = Callable[[tuple[int, ...], int], str | None]


def member_name(index: tuple[int, ...]) -> str:
    return "the matrix" if not index else str(index[0] if len(index) == 1 else index)


def overflow_message(index: tuple[int, ...]) -> str:
    return f"{f'result{list(index)}' if index else 'the result'} is not finite: it overflowed"


def raise_failures(
    info: NDArray[Any], cause: str, ranks: NDArray[Any] | None = None, diagnose: Diagnosis | None = None
) -> None:
    """Raises if `info`, which has the batch's shape, holds a failure. A positive one means `cause`."""
    indices, codes = np.argwhere(info), info[info != 0]
    if not codes.size:
        return
    parts = []
    for index, code in zip(map(tuple, indices[:SHOWN].tolist()), codes.tolist(), strict=False):
        part = f"is {cause} (pivot {code})" if code > 0 else CAUSES.get(code, "is not finite")
        if ranks is not None and code == STRUCTURALLY_SINGULAR:
            part += f" (rank {ranks[index]})"
        parts.append((diagnose and diagnose(index, code)) or f"{member_name(index)} {part}")
    text = ", ".join(parts) + (", ..." if codes.size > SHOWN else "")
    error = BatchError(f"{codes.size} of {info.size} matrices failed: {text}" if info.ndim else text)
    error.indices, error.info = indices, codes
    raise error
