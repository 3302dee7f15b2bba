"""Batches of matrices, alike for stacks and mixed sizes, with the algebra that derivatives need.

A vector is a column, and a number a 1×1 matrix. Rows, columns and numbers broadcast within each member.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._layouts import Layout, as_side, layout_of
from .._libraries import Array, DType, library_of
from .._native import dense
from .._options import CONJ_TRANS, LOWER, NO_TRANS
from .._ragged import Packed
from ._calls import divert, framework_of
from ._signatures import COMPOSITES, Role, Shape, Size, anywhere, choose, joined, signature

if TYPE_CHECKING:
    from ._linear import Linear

Factor = TypeVar("Factor", "Batch", "Linear")
DOWN, ACROSS, BOTH = (-2,), (-1,), (-2, -1)  # the axes of a sum
# While a tape is recorded, this makes the library's calls, from a function, its arguments and options.
listener = ContextVar[Callable[[Array, Array, Array], Array] | None]("listener", default=None)


class Batch:
    """The values have shape (..., m, n), or are flat and have a layout."""

    def __init__(self, values: Array, layout: Layout | None = None) -> None:
        self.library, self.values, self.layout = library_of(type(values)), values, layout

    @classmethod
    def of(cls, x: Array, role: Role, layout: Layout | None, is_ragged: bool) -> Batch:
        """From an operand of an operator."""
        if role.element == "double" or (role.axes == 2 and not layout):
            return cls(x)
        if not is_ragged:
            return cls(x[..., *[None] * (2 - role.axes)])
        return cls(x, layout.with_axes(2) if layout else layout_of(*np.ones((2, len(x)))))

    def as_operand(self, role: Role) -> Array:
        """The reverse, without the layout."""
        return self.values if self.layout or role.axes == 2 else self.values[..., *[0] * (2 - role.axes)]

    @property
    def xp(self) -> Any:  # noqa: ANN401 (a module)
        return self.library.xp

    @property
    def dtype(self) -> DType:
        return self.library.dtype(self.values)

    @property
    def is_complex(self) -> bool:
        return self.dtype.kind == "c"

    @property
    def sides(self) -> Shape:
        return (self.layout.rows, self.layout.cols) if self.layout else tuple(self.values.shape[-2:])

    @property
    def batch(self) -> Shape:
        return () if self.layout else tuple(self.values.shape[:-2])

    def like(self, values: Array) -> Batch:
        return Batch(values, self.layout)

    def _relative(self, rows: Size, cols: Size) -> Layout:
        assert self.layout
        first, second = (as_side(np.broadcast_to(x, self.layout.count)) for x in (rows, cols))
        return self.layout.relative(first, second)

    def filled(self, rows: Size, cols: Size, value: float, dtype: DType | None = None) -> Batch:
        """A constant of this kind, which in a stack all members share."""
        layout = self.layout and self._relative(rows, cols)
        shape = (layout.length,) if layout else (rows, cols)
        return Batch(self.library.full(shape, value, dtype or self.dtype, self.values), layout)

    def pattern(self, below: float, diagonal: float, above: float) -> Batch:
        """A real constant with these sides."""
        start = self.filled(self.sides[0], self.sides[1], above, np.finfo(self.dtype).dtype)
        return run("set", start, triangle=LOWER, rest=below, diagonal=diagonal)[0]

    def constant(self) -> Batch:
        return self.like(framework_of(self.library).constant(self.values))

    # Entry by entry

    def spread(self, rows: Size, cols: Size) -> Batch:
        """With its one row, or column, repeated."""
        if not self.layout:
            return self.like(self.xp.broadcast_to(self.values, (*self.batch, rows, cols)))
        x = self.filled(rows, 1, 1) @ self if anywhere(self.layout.rows != rows) else self
        return x @ self.filled(1, cols, 1) if anywhere(self.layout.cols != cols) else x

    def combine(self, function: Callable[[Array, Array], Array], other: Array) -> Batch:
        if isinstance(other, int | float | complex):
            return self.like(function(self.values, other))
        if not isinstance(other, Batch):
            return NotImplemented  # type: ignore[no-any-return]
        if not self.layout or self.layout == other.layout:
            return self.like(function(self.values, other.values))
        sides = [choose(x == 1, y, x) for x, y in zip(self.sides, other.sides, strict=True)]
        return self.spread(*sides).combine(function, other.spread(*sides))

    def __add__(self, other: Array) -> Batch:
        return self.combine(operator.add, other)

    def __sub__(self, other: Array) -> Batch:
        return self.combine(operator.sub, other)

    def __mul__(self, other: Array) -> Batch:
        return self.combine(operator.mul, other)

    def __gt__(self, other: Array) -> Batch:
        """1 or 0, in this type."""
        truths = self.combine(operator.gt, other)
        return truths.like(self.library.cast(truths.values, self.dtype))

    def __neg__(self) -> Batch:
        return self.like(-self.values)

    def __abs__(self) -> Batch:
        return self.like(abs(self.values))

    def conj(self) -> Batch:
        return self.like(self.values.conj()) if self.is_complex else self

    @property
    def real(self) -> Batch:
        return self.like(self.values.real) if self.is_complex else self

    def where(self, mask: Batch, otherwise: float = 0) -> Batch:
        """Where the mask is not 0."""
        return self.combine(lambda x, kept: self.xp.where(kept != 0, x, otherwise), mask)

    def over(self, divisor: Batch, mask: Batch | None = None) -> Batch:
        """The quotient, but 0 where the mask is, which by default is the divisor."""
        mask = mask or divisor
        return self.combine(operator.truediv, divisor.where(mask, 1)).where(mask)

    def tril(self, k: int = 0) -> Batch:
        return (
            self.where(self.pattern(1, k == 0, 0)) if self.layout else self.like(self.xp.tril(self.values, k))
        )

    def triu(self, k: int = 0) -> Batch:
        return (
            self.where(self.pattern(0, k == 0, 1)) if self.layout else self.like(self.xp.triu(self.values, k))
        )

    # Products and sums

    @property
    def H(self) -> Batch:
        return _Adjoint(self)

    def op(self, trans: int) -> Batch:
        return self if trans == NO_TRANS else self.H if trans == CONJ_TRANS else self.conj().H

    def _as_factor(self) -> tuple[Batch, int]:
        return self, NO_TRANS

    def __matmul__(self, other: Factor) -> Factor:
        if not isinstance(other, Batch):
            return NotImplemented
        return self.times(other)

    def times(self, other: Batch, scale: float = 1, batch: Shape | None = None) -> Batch:
        """The scaled product. It may be summed over the axes that `batch` lacks, and then is never stored."""
        if (
            batch is not None
            and not self.layout
            and (whole := joined([self.batch, other.batch, batch])) != batch
        ):
            assert whole is not None
            return self._summed_product(other, whole, (1,) * (len(whole) - len(batch)) + batch) * scale
        (a, trans_a), (b, trans_b) = self._as_factor(), other._as_factor()
        return run("gemm", a, b, trans_a=trans_a, trans_b=trans_b, alpha=scale)[0]

    def _summed_product(self, other: Batch, whole: Shape, batch: Shape) -> Batch:
        letters, dtype = ascii_uppercase[: len(whole)], np.result_type(self.dtype, other.dtype)
        kept = "".join(letter for letter, length in zip(letters, batch, strict=True) if length != 1)
        x, y = (self.xp.broadcast_to(z.cast(dtype).values, (*whole, *z.sides)) for z in (self, other))
        product = framework_of(self.library).einsum(f"{letters}ik,{letters}kj->{kept}ij", x, y)
        return self.like(product.reshape((*batch, *product.shape[-2:])))

    def cast(self, dtype: DType) -> Batch:
        x = self if dtype.kind == "c" else self.real
        return x if x.dtype == dtype else x.like(self.library.cast(x.values, dtype))

    def total(self, axes: tuple[int, ...]) -> Batch:
        if not self.layout:
            return self.like(self.values.sum(axes, keepdims=True))
        x = self.filled(1, self.layout.rows, 1) @ self if -2 in axes else self
        return x @ self.filled(self.layout.cols, 1, 1) if -1 in axes else x

    def column_norms(self, kind: int) -> Batch:
        """A constant row."""
        columns, (rows, cols) = self.constant().H, self.sides
        if not self.layout:
            return self.like(
                run("norm", self.like(columns.values[..., None]), kind=kind)[0].values[..., None, :, 0, 0]
            )
        norms = dense.norm(Packed(columns.values, layout_of(np.repeat(rows, cols)), False), kind=kind)
        return Batch(norms, self._relative(1, cols))

    # Moves of entries

    def _places(self, layout: Layout) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Each entry's member, row and column."""
        members = np.repeat(np.arange(layout.count), np.diff(layout.offsets))
        return members, *np.divmod(np.arange(layout.length) - layout.offsets[members], layout.cols[members])

    def _upload(self, indices: NDArray[Any]) -> Array:
        return self.library.from_host(indices, self.values)

    def resized(self, rows: Size, cols: Size) -> Batch:
        """The top left corner, or the whole with zeros below and beside it."""
        (m, n), library = self.sides, self.library
        if not anywhere(m != rows) and not anywhere(n != cols):
            return self
        x = self.values
        if not self.layout:
            x = x[..., :rows, :cols] if rows < m or cols < n else x  # PyTorch's older vmap has no alias
            for axis, lacking in (-2, rows - m), (-1, cols - n):
                if lacking > 0:
                    shape = list(x.shape)
                    shape[axis] = lacking
                    x = framework_of(library).concatenate(
                        x, library.full(tuple(shape), 0, self.dtype, x), axis
                    )
            return self.like(x)
        layout = self._relative(rows, cols)
        k, i, j = self._places(layout)
        sources = np.where((i < m[k]) & (j < n[k]), self.layout.offsets[k] + i * n[k] + j, self.layout.length)
        padded = library.flatten([x, self.library.full((1,), 0, self.dtype, x)])
        return Batch(padded[self._upload(sources)], layout)

    def permuted(self, order: Batch, undoes: bool) -> Batch:
        """Column j is column order[j] of this, or the reverse."""
        if not self.layout or not order.layout:
            columns = order.values.mT
            columns = self.xp.argsort(columns, -1) if undoes else columns
            return self.like(framework_of(self.library).take_along_rows(self.values, columns))
        k, _, j = self._places(self.layout)
        sources = (
            self._upload(np.arange(len(j)) - j) + order.values[self._upload(order.layout.offsets[k] + j)]
        )
        return self.like(self.values[self.xp.argsort(sources) if undoes else sources])


class _Adjoint(Batch):
    """It is formed only if something else than a product needs it."""

    def __init__(self, source: Batch) -> None:
        self.library, self._source = source.library, source
        self.layout = source.layout and source._relative(*source.sides[::-1])

    @cached_property
    def values(self) -> Array:
        if self.layout:
            return run("copy", self._source, trans=CONJ_TRANS)[0].values
        return self._source.conj().values.mT

    @property
    def dtype(self) -> DType:
        return self._source.dtype

    @property
    def sides(self) -> Shape:
        return self._source.sides[::-1]

    @property
    def batch(self) -> Shape:
        return self._source.batch

    @property
    def H(self) -> Batch:
        return self._source

    def _as_factor(self) -> tuple[Batch, int]:
        return self._source, CONJ_TRANS


def run(name: str, *inputs: Batch, **options: Size) -> list[Batch]:
    """An operator's results. It goes through the framework only if an input is traced."""
    described, is_ragged = signature(name, **options), inputs[0].layout is not None
    operands = [
        Packed(x.values, x.layout.with_axes(role.axes), False) if x.layout else x.as_operand(role)
        for x, role in zip(inputs, described.inputs, strict=True)
    ]
    if name in COMPOSITES:
        found = divert(name, operands, {**options, "keep": True})
    elif call := listener.get():
        found = call(getattr(dense, name), operands, options)
    else:
        found = getattr(dense, name)(*operands, **options, keep=True)
    return [
        Batch.of(x.values, role, x.layout, True)
        if isinstance(x, Packed)
        else Batch.of(x, role, None, is_ragged)
        for x, role in zip(found if isinstance(found, tuple) else [found], described.results, strict=True)
    ]
