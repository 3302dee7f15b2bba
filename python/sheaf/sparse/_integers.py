"""Matrices of integers are held as doubles. Their sums and products must be exact, or are refused."""

from collections.abc import Callable

import numpy as np

from .._libraries import Array, library_of

LIMIT = 2.0**53  # under it, a double holds every integer


def holds_integers(x: Array) -> bool:
    """For a dense or a sparse array that has been accepted."""
    return library_of(type(x)).dtype(x if hasattr(x, "dtype") else np.asarray(x)).kind in "biu"


def largest(x: Array) -> float:
    """It waits for a GPU."""
    return max(float(x.real.max()), -float(x.real.min())) if all(x.shape) else 0


def require_exact(what: str, bound: float, on_moduli: Callable[[], Array]) -> None:
    """No partial sum exceeds the result on the operands' moduli. A bound on that mostly saves finding it."""
    if bound >= LIMIT and largest(on_moduli()) >= LIMIT:
        raise ValueError(
            f"{what} of integers reaches 2**53, where float64 would round it: "
            "convert an operand with astype to accept that"
        )
