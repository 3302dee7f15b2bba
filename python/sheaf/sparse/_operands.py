"""The dense operands of sparse calls."""

from __future__ import annotations

from typing import NamedTuple

from .. import _native
from .._contexts import Context
from .._hooks import broadcast, member_of, take
from .._libraries import Array, DType, Library, refuse_traced
from .._ragged import Packed, Scattered


class Stack(NamedTuple):
    """An array of shape (..., m, n), with the methods of `Packed`. Vectors have gained the last axis."""

    library: Library
    values: Array
    vectors: bool = False

    def like(self, values: Array) -> Stack:
        return Stack(self.library, values, self.vectors)

    def packed(self) -> Stack:
        return self

    def export(self, context: Context) -> object:
        return self.library.export(self.values)

    def member(self, index: tuple[int, ...]) -> Array:
        return member_of(self.values, 2, index)

    def result(self) -> Array:
        return self.values[..., 0] if self.vectors else self.values


Batch = Stack | Packed


def to_batch(x: Array, argument: str) -> Batch:
    library, values, ragged, is_traced = take(x, argument, "columns")
    if is_traced and ragged:
        refuse_traced(argument)
    values = library.follow(values, argument) if is_traced else values
    if not ragged and not values.ndim:
        raise ValueError(f"{argument} has 0 axes, but needs at least 1")
    return ragged or (Stack(library, values[:, None], True) if values.ndim == 1 else Stack(library, values))


def conformed(x: Batch, dtype: DType, batch: tuple[int, ...], argument: str) -> Batch:
    """In that type and batch: x itself, if its strides allow."""
    library = x.library
    if isinstance(x, Stack):
        values = x.values if library.dtype(x.values) == dtype else library.copy(x.values, dtype, argument)
        values = values if values.shape[:-2] == batch else broadcast(library, values, batch, 2)
        return x.like(values if _native.is_batch(library.export(values)) else library.cast(values, dtype))
    is_usable = isinstance(x, Scattered) or x.library.is_contiguous(x.values)
    return x if is_usable and x.library.dtype(x.values) == dtype else x.copied(dtype, argument)


def new_like(x: Batch) -> Batch:
    dtype = x.library.dtype(x.values)
    if isinstance(x, Stack):
        return x.like(x.library.empty(tuple(x.values.shape), dtype, x.values))
    return x.new(dtype, *x.layout.sides)
