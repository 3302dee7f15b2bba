"""Tangents, as functions of the inputs' tangents that are linear over the reals.

Nothing is computed until `push` or `pull`. Adjoints are for the inner product Re Σ conj(x)·y.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from operator import attrgetter

from .._options import CONJ_TRANS, NO_TRANS
from ._batches import Batch
from ._signatures import Shape

Map = Callable[[Batch], Batch]
_clock = count()


def _same(x: Batch) -> Batch:
    return x


class Linear:
    """A sum of terms, each an earlier function with a map and that map's adjoint. An input's has no terms.

    `batch` is the input's batch, while this is that input's tangent with its entries moved or masked. An
    adjoint may leave more axes, which the caller of `pull` sums.
    """

    __slots__ = "age", "batch", "terms"

    def __init__(self, terms: Sequence[tuple[Linear, Map, Map]] = (), batch: Shape | None = None) -> None:
        self.terms, self.batch, self.age = terms, batch, next(_clock)

    def __bool__(self) -> bool:
        return self is not ZERO

    def through(self, forward: Map, adjoint: Map) -> Linear:
        return Linear([(self, forward, adjoint)]) if self else ZERO

    def each(self, self_adjoint: Map) -> Linear:
        """For a map that involves no other batch."""
        return Linear([(self, self_adjoint, self_adjoint)], self.batch) if self else ZERO

    def __add__(self, other: Linear) -> Linear:
        if not (self and other):
            return self or other
        batch = self.batch if self.batch == other.batch else None
        return Linear([(self, _same, _same), (other, _same, _same)], batch)

    def __neg__(self) -> Linear:
        return self.each(Batch.__neg__)

    def __sub__(self, other: Linear) -> Linear:
        return self + -other

    def __mul__(self, c: Batch | complex) -> Linear:
        """Entry by entry. A batch may be a row, a column or a number, and must not be larger than this."""
        if isinstance(c, Batch):
            return self.through(lambda x: x * c, lambda y: y * c.conj())
        if isinstance(c, complex):
            return self.through(lambda x: x * c, lambda y: y * c.conjugate())
        return self if c == 1 else self.each(lambda x: x * c)

    def times(self, c: Batch, scale: float = 1) -> Linear:
        return self.through(lambda x: x.times(c, scale), lambda y: y.times(c.H, scale, self.batch))

    __matmul__ = times

    def __rmatmul__(self, c: Batch) -> Linear:
        return self.through(lambda x: c @ x, lambda y: c.H.times(y, 1, self.batch))

    @property
    def H(self) -> Linear:
        return self.each(attrgetter("H"))

    @property
    def real(self) -> Linear:
        return self.each(attrgetter("real"))

    def conj(self) -> Linear:
        return self.each(Batch.conj)

    def op(self, trans: int) -> Linear:
        return self if trans == NO_TRANS else self.H if trans == CONJ_TRANS else self.conj().H

    def hermitian(self) -> Linear:
        """The Hermitian part."""
        return self.each(lambda x: (x + x.H) * 0.5)

    def tril(self, k: int = 0) -> Linear:
        return self.each(lambda x: x.tril(k))

    def triu(self, k: int = 0) -> Linear:
        return self.each(lambda x: x.triu(k))

    def inner(self, c: Batch, axes: tuple[int, ...]) -> Linear:
        """Σ conj(c)·this, where c has the same sides."""
        return self.through(lambda x: (x * c.conj()).total(axes), lambda y: c * y)

    def scaling(self, c: Batch, axes: tuple[int, ...]) -> Linear:
        """c times this, which has length 1 along the axes."""
        return self.through(lambda x: c * x, lambda y: (y * c.conj()).total(axes))

    def resized(self, old: Shape, new: Shape) -> Linear:
        return self.through(lambda x: x.resized(*new), lambda y: y.resized(*old))


ZERO = Linear()


def _oldest_first(ends: Sequence[Linear]) -> list[Linear]:
    found, waiting = set(), list(ends)
    while waiting:
        if (x := waiting.pop()) not in found:
            found.add(x)
            waiting.extend(term[0] for term in x.terms)
    return sorted(found, key=attrgetter("age"))


def _add(values: dict[Linear, Batch], key: Linear, term: Batch) -> None:
    values[key] = values[key] + term if key in values else term


def push(inputs: dict[Linear, Batch], ends: Sequence[Linear]) -> list[Batch | None]:
    """The values of the ends."""
    values = dict(inputs)
    for x in _oldest_first(ends):
        for source, forward, _ in x.terms:
            _add(values, x, forward(values[source]))
    return [values.get(x) for x in ends]


def pull(ends: Sequence[tuple[Linear, Batch]], inputs: Sequence[Linear]) -> list[Batch | None]:
    """The inputs' cotangents, from those of the ends."""
    values: dict[Linear, Batch] = {}
    for x, cotangent in ends:
        _add(values, x, cotangent)
    for x in reversed(_oldest_first([x for x, _ in ends])):
        cotangent = values.pop(x) if x.terms else values[x]
        for source, _, adjoint in x.terms:
            _add(values, source, adjoint(cotangent))
    return [values.get(x) if x else None for x in inputs]
