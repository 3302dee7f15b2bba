"""The operands of one call. Stacks and ragged batches get one interface, so each function is written once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._contexts import Context, Options, current_context
from ._errors import NOT_FINITE, member_name, raise_failures
from ._layouts import Layout
from ._libraries import NUMPY, Array, Library, library_of
from ._lists import Scattered, concatenate, survey
from ._ragged import Ragged, wrap

DType = np.dtype[Any]
INT32 = np.dtype(np.int32)
Part = Callable[[NDArray[Any]], NDArray[Any]]  # zeroes what a call does not read of a matrix


def triangle(lower: bool, diagonal: bool = True) -> Part:
    return partial(np.tril, k=diagonal - 1) if lower else partial(np.triu, k=1 - diagonal)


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

    def export(self, context: Context) -> object:
        return self.library.export(self.values)

    def member(self, index: tuple[int, ...]) -> Array:
        """The index is one into a batch that this one broadcasts to."""
        own = index[len(index) - len(self.batch_shape) :]
        return self.values[tuple(i % length for i, length in zip(own, self.batch_shape, strict=True))]

    def zero_diagonals(self) -> Array:
        """On the host, each matrix's first zero on the diagonal, counted from 1, or 0."""
        zeros = self.library.to_host(self.values.diagonal(0, -2, -1) == 0)
        return zeros.any(-1) * (zeros.argmax(-1) + 1) if zeros.shape[-1] else zeros.any(-1)

    def result(self) -> Array:
        return self.values.squeeze(self.axis) if self.axis else self.values

    def numbers(self) -> Array:
        """The entries of 1×1 matrices."""
        return self.values[..., 0, 0][()]


class Packed:
    """A Ragged, or a list that has been packed like one."""

    __slots__ = "batch_shape", "layout", "library", "listed", "sides", "values"

    def __init__(self, values: Array, layout: Layout, listed: bool) -> None:
        self.library, self.values, self.layout, self.listed = library_of(type(values)), values, layout, listed
        self.batch_shape: tuple[int, ...] = (len(layout.rows),)
        self.sides: tuple[Any, ...] = layout.rows, layout.cols

    def like(self, values: Array) -> Packed:
        return Packed(values, self.layout, self.listed)

    def is_usable(self) -> bool:
        return self.library.is_contiguous(self.values)

    def export(self, context: Context) -> object:
        return self.layout.table.operand(context, self.values)

    def member(self, index: tuple[int, ...]) -> Array:
        return wrap(self.values, self.layout)[index[0]]

    def zero_diagonals(self) -> Array:
        sides, library = self.layout.rows, self.library
        members = np.repeat(np.arange(len(sides)), sides)  # of every entry on a diagonal
        steps = np.arange(len(members)) - (np.cumsum(sides) - sides)[members]
        places = self.layout.offsets[members] + steps * (sides[members] + 1)
        zeros = np.flatnonzero(library.to_host(self.values[library.from_host(places, self.values)]) == 0)
        failed, first = np.unique(members[zeros], return_index=True)
        info = np.zeros(len(sides), np.int32)
        info[failed] = steps[zeros[first]] + 1
        return info

    def result(self) -> Ragged | list[Array]:
        return self.layout.split(self.library, self.values) if self.listed else wrap(self.values, self.layout)


Whole = Stack | Packed  # a batch in one array
Batch = Whole | Scattered


def whole(x: Batch) -> Whole:
    return Packed(*x.pack(), listed=True) if isinstance(x, Scattered) else x


def holds_vectors(x: Batch) -> bool:
    return bool(x.axis) if isinstance(x, Stack) else x.layout.vectors


def is_list_of_arrays(x: Array) -> bool:
    """Such a list is a ragged batch, while nested lists of numbers are one array."""
    return isinstance(x, list | tuple) and (not x or len(getattr(x[0], "shape", ())) > 0)


def to_batch(x: Array, argument: str, vector_axis: int = 0) -> Batch:
    if type(x) is np.ndarray and x.ndim >= 2:  # the usual case, where a microsecond counts
        return Stack(NUMPY, x)
    batch: Packed | Scattered
    if isinstance(x, Ragged):
        batch = Packed(library_of(type(x.values)).accept(x.values, argument), x._layout, listed=False)
    elif is_list_of_arrays(x):
        batch = survey(x, argument) or Packed(*concatenate(x, argument), listed=True)
    else:
        library = library_of(type(x))
        x = library.accept(x, argument)
        if x.ndim >= 2:
            return Stack(library, x)
        if x.ndim == 1 and vector_axis:
            return Stack(library, x[:, None] if vector_axis == -1 else x[None], vector_axis)
        raise ValueError(f"{argument} has {x.ndim} axes, but needs at least {1 if vector_axis else 2}")
    if batch.layout.vectors and vector_axis != -1:
        return _from_rows(whole(batch), argument, isinstance(x, Ragged))
    return batch


def _from_rows(rows: Whole, argument: str, is_ragged: bool) -> Stack:
    """As in NumPy, a list of vectors of one length is a matrix."""
    lengths = rows.sides[0]
    if is_ragged or (lengths != lengths[0]).any():
        raise ValueError(f"{argument} holds vectors, but must hold matrices, or list the rows of one")
    return Stack(rows.library, rows.values.reshape((len(lengths), int(lengths[0]))))


def to_vectors(x: Array, argument: str) -> Batch:
    """An array of shape (..., n), or a ragged batch of vectors."""
    if isinstance(x, Ragged) or is_list_of_arrays(x):
        batch = to_batch(x, argument, -1)
        if len(x) and not holds_vectors(batch):
            raise ValueError(f"{argument} holds matrices, but must hold vectors")
        return batch
    library = library_of(type(x))
    x = library.accept(x, argument)
    if not x.ndim:
        raise ValueError(f"{argument} has 0 axes, but needs at least 1")
    return Stack(library, x[..., None], -1)


@cache
def floating(dtype: DType, argument: str) -> DType:
    if dtype.kind in "biu":
        return np.dtype(float)
    if dtype.char not in "fdFD":
        raise TypeError(f"{argument} has type {dtype}, but must be float32, float64, complex or integer")
    return np.dtype(dtype.char)


class Call:
    """The library, device, type and batch shape that a call's operands have in common."""

    __slots__ = "context", "device", "dtype", "first", "library", "operands", "overwritten", "parts", "shape"

    def __init__(self, operands: dict[str, Batch], check: bool = False) -> None:
        rest = iter(operands.items())
        first_name, first = next(rest)
        self.first, self.operands = first, operands
        self.overwritten: Batch | None = None
        self.parts: dict[str, Part] = {}  # of the operands that are not read whole
        self.library = library = first.library
        self.device = library.device(first.values)
        self.shape = first.batch_shape
        dtype = floating(library.dtype(first.values), first_name)
        for name, x in rest:
            self._join(first_name, name, x)
            if name != "piv" and (other := library.dtype(x.values)) is not dtype:
                dtype = np.promote_types(dtype, floating(other, name))
        self.dtype = library.widest(dtype)
        self.context = current_context(library, self.device)
        if check and self.context.capturing:
            raise RuntimeError("a graph capture cannot wait to look for failures: pass check=False")

    def _join(self, first_name: str, name: str, x: Batch) -> None:
        if x.library is not self.library:
            raise TypeError(f"{name} is from {x.library.name}, but {first_name} is from {self.library.name}")
        if (device := x.library.device(x.values)) != self.device:
            raise ValueError(f"{name} is on {device}, but {first_name} is on {self.device}")
        if (type(x) is Stack) != (type(self.first) is Stack):
            raise TypeError(f"{first_name} and {name} must both be stacks, or both be lists or Ragged")
        if (shape := x.batch_shape) == self.shape:
            return
        if not isinstance(x, Stack):
            raise ValueError(f"{name} has {shape[0]} members, but {first_name} has {self.shape[0]}")
        try:
            self.shape = np.broadcast_shapes(self.shape, shape)
        except ValueError:
            raise ValueError(f"{name}'s batch {shape} does not broadcast with {self.shape}") from None

    def _name(self, x: Batch) -> str:
        for name, operand in self.operands.items():
            if operand is x:
                return name
        return "an operand"

    def _broadcast(self, x: Whole) -> Whole:
        if x.batch_shape == self.shape:
            return x
        return x.like(self.library.xp.broadcast_to(x.values, (*self.shape, *x.sides)))

    def read(self, x: Batch, dtype: DType | None = None) -> Batch:
        """x as an input: itself, if its type and strides allow."""
        dtype = self.dtype if dtype is None else dtype
        if self.library.dtype(x.values) != dtype:
            name, x = self._name(x), whole(x)
            x = x.like(self.library.copy(x.values, dtype, name))
        if isinstance(x, Scattered):
            return x
        x = self._broadcast(x)
        return x if x.is_usable() else x.like(self.library.cast(x.values, dtype))

    def _can_overwrite(self, x: Whole) -> bool:
        library = self.library
        fits = library.dtype(x.values) == self.dtype and x.batch_shape == self.shape
        if not (fits and library.is_writable(x.values) and library.is_contiguous(x.values)):
            return False
        others = (y for y in self.operands.values() if y is not x)
        arrays = (z for y in others for z in (y.members if isinstance(y, Scattered) else [y.values]))
        return not any(library.may_overlap(x.values, z) for z in arrays)

    def update(self, x: Batch, overwrite: bool = False) -> Whole:
        """x as an operand that the call changes: a copy, unless it may be overwritten and can be."""
        name, x = self._name(x), whole(x)
        if isinstance(x, Packed) and x.listed and self.library.dtype(x.values) == self.dtype:
            self.overwritten = x  # packing has copied it
            return x
        if overwrite and self._can_overwrite(x):
            self.library.note_change(x.values)
            self.overwritten = x
            return x
        return x.like(self.library.copy(self._broadcast(x).values, self.dtype, name))

    def new(self, model: Batch, *sides: Array, dtype: DType | None = None) -> Whole:
        """An output of the model's kind. Its members have these rows and columns, or are vectors."""
        dtype, like = self.dtype if dtype is None else dtype, self.first.values
        if isinstance(model, Stack):
            vectors = len(sides) == 1
            values = self.library.empty((*self.shape, *map(int, sides), *(1,) * vectors), dtype, like)
            return Stack(self.library, values, -vectors)
        layout = model.layout.relative(*sides)
        return Packed(layout.empty(self.library, dtype, like), layout, model.listed)

    def per_matrix(self, dtype: DType) -> Stack:
        return Stack(self.library, self.library.empty((*self.shape, 1, 1), dtype, self.first.values))

    def run(self, name: str, options: Options, *operands: Batch) -> bool:
        """Returns whether the last operand, if it is `info`, may hold a failure."""
        context = self.context
        return context.run(name, options, [x.export(context) for x in operands])

    def _diagnose(self, index: tuple[int, ...], code: int) -> str | None:
        """A fault of an operand comes before what it caused."""
        place = str(list(index)) if index else ""
        for name, x in self.operands.items():
            subject = member_name(index) if x is self.first else name + place
            if x is self.overwritten:
                return f"{subject} is not finite, or the result overflowed" if code == NOT_FINITE else None
            values = self.library.to_host(x.member(index))
            if not np.isfinite(self.parts[name](values) if name in self.parts else values).all():
                return f"{subject} is not finite"
        return (
            f"{'result' if index else 'the result'}{place} is not finite: it overflowed"
            if code == NOT_FINITE
            else None
        )

    def raise_failures(self, info: NDArray[Any], cause: str) -> None:
        raise_failures(info, cause, diagnose=self._diagnose)

    def check(self, info: Stack, cause: str) -> None:
        if info.values.any():  # where it lies, which saves fetching it
            self.raise_failures(self.library.to_host(info.values)[..., 0, 0], cause)


def require_equal(name: str, x: Batch, other_name: str, other: Batch, other_axis: int = 1) -> None:
    """x must have as many rows as `other` has columns, or rows."""
    size, wanted, where = x.sides[0], other.sides[other_axis], ""
    if type(x) is not Stack:
        if np.array_equal(size, wanted):
            return
        i = np.argmax(size != wanted)
        size, wanted, where = size[i], wanted[i], f"[{i}]"
    if size != wanted:
        holder = "must be square: it" if name == other_name else f"{other_name}{where}"
        reason = f"{holder} has {wanted} {'columns' if other_axis else 'rows'}"
        raise ValueError(f"{name}{where} has {size} rows, but {reason}")


def square_call(operands: dict[str, Batch], check: bool = False) -> Call:
    """A call whose first operand is square, and whose others have as many rows."""
    call = Call(operands, check)
    name = next(iter(operands))
    for other_name, other in operands.items():
        require_equal(other_name, other, name, call.first)
    return call
