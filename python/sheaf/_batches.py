"""The operands of one call. Stacks and ragged batches get one interface, so each function is written once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from . import _native
from ._errors import raise_failures
from ._libraries import NUMPY, Array, Library, library_of
from ._ragged import Layout, Ragged, pack, wrap

DType = np.dtype[Any]
INT32 = np.dtype(np.int32)
NO_FLAGS = 0, 0, 0
NO_TRANS, UPPER, LOWER, NON_UNIT = 111, 121, 122, 131  # from dense.h


class Stack:
    """An array of shape (..., m, n). A vector has gained an axis, which `axis` names."""

    __slots__ = "axis", "batch_shape", "library", "sides", "values"

    def __init__(self, library: Library, values: Array, axis: int = 0) -> None:
        self.library, self.values, self.axis = library, values, axis
        shape = tuple(values.shape)
        self.batch_shape: tuple[int, ...] = shape[:-2]
        self.sides: tuple[Any, ...] = shape[-2:]

    def like(self, values: Array) -> Stack:
        return Stack(self.library, values, self.axis)

    def is_usable(self) -> bool:
        return _native.is_batch(self.library.export(self.values))

    def export(self) -> object:
        return self.library.export(self.values)

    def triangle(self, lower: bool) -> Stack:
        return self.like((self.library.xp.tril if lower else self.library.xp.triu)(self.values))

    def per_element(self, per_matrix: Array) -> Array:
        return per_matrix[..., None, None]

    def zero_diagonals(self) -> Array:
        """On the host, each matrix's first zero on the diagonal, counted from 1, or 0."""
        zeros = self.library.to_host(self.values.diagonal(0, -2, -1) == 0)
        return zeros.any(-1) * (zeros.argmax(-1) + 1) if zeros.shape[-1] else zeros.any(-1)

    def result(self) -> Array:
        return self.values.squeeze(self.axis) if self.axis else self.values


class Packed:
    """A Ragged, or a list that has been packed like one."""

    __slots__ = "batch_shape", "layout", "library", "listed", "sides", "values"

    def __init__(self, values: Array, layout: Layout, listed: bool) -> None:
        self.library, self.values, self.layout, self.listed = layout.library, values, layout, listed
        self.batch_shape: tuple[int, ...] = (len(layout.rows),)
        self.sides: tuple[Any, ...] = layout.rows, layout.cols

    def like(self, values: Array) -> Packed:
        return Packed(values, self.layout, self.listed)

    def is_usable(self) -> bool:
        return self.library.is_contiguous(self.values)

    def export(self) -> object:
        return *map(self.library.export, (self.values, *self.layout.tables)), *self.layout.bounds

    def triangle(self, lower: bool) -> Packed:
        sides = self.layout.sides
        return self.like(self.library.xp.where(sides <= 0 if lower else sides >= 0, self.values, 0))

    def per_element(self, per_matrix: Array) -> Array:
        return per_matrix[self.layout.members]

    def zero_diagonals(self) -> Array:
        places = np.flatnonzero(self.library.to_host((self.layout.sides == 0) & (self.values == 0)))
        members, first = np.unique(
            np.searchsorted(self.layout.offsets, places, "right") - 1, return_index=True
        )
        info = np.zeros(len(self.layout.rows), np.int32)
        info[members] = (places[first] - self.layout.offsets[members]) // self.layout.cols[members] + 1
        return info

    def result(self) -> Ragged | list[Array]:
        ragged = wrap(self.values, self.layout)
        return list(ragged) if self.listed else ragged


Batch = Stack | Packed


def to_batch(x: Array, argument: str, vector_axis: int = 0) -> Batch:
    """A list of arrays is a ragged batch, and nested lists of numbers are one array."""
    if type(x) is np.ndarray and x.ndim >= 2:  # the usual case, where a microsecond counts
        return Stack(NUMPY, x)
    if isinstance(x, Ragged):
        batch = Packed(x.values, x._layout, listed=False)
    elif isinstance(x, list | tuple) and (not x or len(getattr(x[0], "shape", ())) > 0):
        batch = Packed(*pack(x, argument), listed=True)
    else:
        library = library_of(type(x))
        x = library.accept(x, argument)
        if x.ndim >= 2:
            return Stack(library, x)
        if x.ndim == 1 and vector_axis:
            return Stack(library, x[:, None] if vector_axis == -1 else x[None], vector_axis)
        raise ValueError(f"{argument} has {x.ndim} axes, but needs at least {1 if vector_axis else 2}")
    if batch.layout.vectors and vector_axis != -1:
        raise ValueError(f"{argument} holds vectors, but must hold matrices")
    return batch


@cache
def _floating(dtype: DType, argument: str) -> DType:
    if dtype.kind in "biu":
        return np.dtype(float)
    if dtype.char not in "fdFD":
        raise TypeError(f"{argument} has type {dtype}, but must be float32, float64, complex or integer")
    return np.dtype(dtype.char)


class Call:
    """The library, device, type and batch shape that a call's operands have in common."""

    __slots__ = "device", "dtype", "first", "library", "operands", "shape"

    def __init__(self, operands: dict[str, Batch]) -> None:
        rest = iter(operands.items())
        first_name, first = next(rest)
        self.first, self.operands = first, operands
        self.library = library = first.library
        self.device = library.device(first.values)
        self.shape = first.batch_shape
        dtype = _floating(library.dtype(first.values), first_name)
        for name, x in rest:
            self._join(first_name, name, x)
            if name != "piv":
                dtype = np.promote_types(dtype, _floating(library.dtype(x.values), name))
        self.dtype = library.widest(dtype)

    def _join(self, first_name: str, name: str, x: Batch) -> None:
        if x.library is not self.library:
            raise TypeError(f"{name} is from {x.library.name}, but {first_name} is from {self.library.name}")
        if (device := x.library.device(x.values)) != self.device:
            raise ValueError(f"{name} is on {device}, but {first_name} is on {self.device}")
        if type(x) is not type(self.first):
            raise TypeError(f"{first_name} and {name} must both be stacks, or both be lists or Ragged")
        if (shape := x.batch_shape) == self.shape:
            return
        if isinstance(x, Packed):
            raise ValueError(f"{name} has {shape[0]} members, but {first_name} has {self.shape[0]}")
        try:
            self.shape = np.broadcast_shapes(self.shape, shape)
        except ValueError:
            raise ValueError(f"{name}'s batch {shape} does not broadcast with {self.shape}") from None

    def _broadcast(self, x: Batch) -> Batch:
        if x.batch_shape == self.shape:
            return x
        return x.like(self.library.xp.broadcast_to(x.values, (*self.shape, *x.sides)))

    def read(self, x: Batch, dtype: DType | None = None) -> Batch:
        """x as an input: itself, if its type and strides allow."""
        dtype = self.dtype if dtype is None else dtype
        if self.library.dtype(x.values) != dtype:
            x = x.like(self.library.copy(x.values, dtype))
        x = self._broadcast(x)
        return x if x.is_usable() else x.like(self.library.copy(x.values, dtype))

    def _can_overwrite(self, x: Batch) -> bool:
        library = self.library
        fits = library.dtype(x.values) == self.dtype and x.batch_shape == self.shape
        if not (fits and library.is_writable(x.values) and library.is_contiguous(x.values)):
            return False
        return not any(library.may_overlap(x.values, y.values) for y in self.operands.values() if y is not x)

    def update(self, x: Batch, overwrite: bool = False) -> Batch:
        """x as an operand that the call changes: a copy, unless it may be overwritten and can be."""
        if overwrite and self._can_overwrite(x):
            return x
        return x.like(self.library.copy(self._broadcast(x).values, self.dtype))

    def new(self, dtype: DType, sides: Callable[..., tuple[Array, ...]], *models: Batch) -> Batch:
        """An output. `sides` gives its members' shape from the rows and columns of the models."""
        last, like = models[-1], self.first.values
        shape = sides(*(x.sides for x in models))
        if isinstance(last, Stack):
            vectors = len(shape) == 1
            values = self.library.empty((*self.shape, *map(int, shape), *(1,) * vectors), dtype, like)
            return Stack(self.library, values, -vectors)
        layout = Layout(np.stack(shape, axis=1), self.library, like)
        return Packed(self.library.empty((int(layout.offsets[-1]),), dtype, like), layout, last.listed)

    def per_matrix(self, dtype: DType) -> Stack:
        return Stack(self.library, self.library.empty((*self.shape, 1, 1), dtype, self.first.values))

    def run(self, name: str, flags: tuple[int, int, int], *operands: Batch) -> bool:
        """Returns whether the last operand, if it is `info`, may hold a failure."""
        context = self.library.context(self.device)
        return _native.run(context, name, flags, self.library.waits, *[x.export() for x in operands])

    def check(self, info: Stack, cause: str) -> None:
        raise_failures(self.library.to_host(info.values)[..., 0, 0], cause)


def require_equal(name: str, x: Batch, other_name: str, other: Batch) -> None:
    """x must have as many rows as `other` has columns."""
    size, wanted, where = x.sides[0], other.sides[1], ""
    if type(x) is Packed:
        if np.array_equal(size, wanted):
            return
        i = np.argmax(size != wanted)
        size, wanted, where = size[i], wanted[i], f"[{i}]"
    if size != wanted:
        holder = "must be square: it" if name == other_name else f"{other_name}{where}"
        reason = f"{holder} has {wanted} columns"
        raise ValueError(f"{name}{where} has {size} rows, but {reason}")


def square_call(**operands: Batch) -> Call:
    """A call whose first operand is square, and whose others have as many rows."""
    call = Call(operands)
    name, a = next(iter(operands.items()))
    for other_name, other in operands.items():
        require_equal(other_name, other, name, a)
    return call
