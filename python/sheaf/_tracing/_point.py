"""What a rule is given, and the linear maps that several rules share."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .._native import dense
from .._options import CONJ_TRANS, LOWER, NO_TRANS
from ._batches import Batch, run
from ._linear import Linear


class Point(NamedTuple):
    inputs: list[Batch]
    results: list[Batch]
    tangents: list[Linear]  # of the inputs
    options: dict[str, Any]


Tangents = Iterator[Linear]  # of the results in their order, but for any at the end that have none
Rule = Callable[[Point], Tangents]


def solved(t: Linear, solve: Callable[[Batch, int], Batch], trans: int = NO_TRANS) -> Linear:
    """op(A)⁻¹·t, where `solve` applies such an inverse."""

    def adjoint(y: Batch) -> Batch:
        if trans == NO_TRANS:
            return solve(y, CONJ_TRANS)
        return solve(y, NO_TRANS) if trans == CONJ_TRANS else solve(y.conj(), NO_TRANS).conj()

    return t.through(lambda x: solve(x, trans), adjoint)


class Triangle(NamedTuple):
    """One triangle of square matrices. The rest is not read."""

    matrix: Batch
    triangle: int
    diagonal: int = dense.NON_UNIT

    def _solve(self, t: Linear, side: int, trans: int) -> Linear:
        options = {"side": side, "triangle": self.triangle, "diagonal": self.diagonal}
        return solved(t, lambda x, how: run("trsm", self.matrix, x, trans=how, **options)[0], trans)

    def left(self, t: Linear, trans: int = NO_TRANS) -> Linear:
        """op(A)⁻¹·t"""
        return self._solve(t, dense.LEFT, trans)

    def right(self, t: Linear, trans: int = NO_TRANS) -> Linear:
        """t·op(A)⁻¹"""
        return self._solve(t, dense.RIGHT, trans)

    def part(self, t: Linear) -> Linear:
        """What of the matrix's tangent is read."""
        skipped = int(self.diagonal == dense.UNIT)
        return t.tril(-skipped) if self.triangle == LOWER else t.triu(skipped)


def swapped(t: Linear, pivots: Batch, direction: int = dense.FORWARD) -> Linear:
    """With the rows swapped as LU did, or backward."""

    def swap(way: int) -> Callable[[Batch], Batch]:
        return lambda x: run("laswp", x, pivots, direction=way, end=2**31 - 1)[0]

    return t.through(swap(direction), swap(dense.FORWARD + dense.BACKWARD - direction))


def unit_lower(x: Batch) -> Batch:
    return x.tril(-1) + x.pattern(0, 1, 0)
