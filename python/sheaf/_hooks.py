"""What the extension's dense calls leave to the package: all but plain NumPy arrays, and errors' words.

native/hooks.h lists the names that it reads.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import empty, ndarray

from . import _errors
from ._contexts import Context, current_context, needing_warm_up
from ._errors import ShapeError
from ._inputs import whole_limit
from ._libraries import NUMPY, Array, DType, Library, floating, library_of, refuse_traced
from ._lists import is_list_of_arrays
from ._native import dense
from ._ragged import Packed, Ragged, from_list
from ._tracing import divert

__all__ = [
    "NUMPY",
    "ShapeError",
    "current_context",
    "divert",
    "empty",
    "floating",
    "ndarray",
    "refuse_traced",
]

CPU = "cpu"
DTYPES = tuple(map(np.dtype, ["f4", "f8", "c8", "c16", "i4"]))  # in the order of sheaf_type
Taken = tuple[Library, Array, Packed | None, bool]  # a ragged batch comes with its values; last, if traced


def _from_rows(rows: Packed, argument: str) -> Array:
    """As in NumPy, a list of vectors of one length is a matrix."""
    lengths = rows.layout.rows
    if not rows.listed or (lengths != lengths[0]).any():
        raise ValueError(f"{argument} holds vectors, but must hold matrices, or list the rows of one")
    return rows.packed().values.reshape((len(lengths), int(lengths[0])))


def take(x: Array, argument: str, form: str) -> Taken:
    """A ragged batch must hold "matrices" or "vectors", or for "columns" either."""
    library = library_of(type(x))
    if library is not NUMPY or not (isinstance(x, Ragged | Packed) or is_list_of_arrays(x)):
        x, is_traced = library.take(x, argument)
        return library, x, None, is_traced
    if isinstance(x, Ragged):
        if tuple(x.values.shape) != (x._layout.length,):
            raise ValueError(f"the values of {argument} have been resized, and no longer fit its sizes")
        x = Packed(x.values, x._layout, listed=False)
    if type(x) is Packed and (values := x.library.admit(x.values, argument)) is not x.values:
        x = x.like(values)
    ragged = x if isinstance(x, Packed) else from_list(x, argument)
    is_traced = ragged.library.is_traced(ragged.values)
    if form == "matrices" and ragged.vectors:
        return ragged.library, _from_rows(ragged, argument), None, is_traced
    if form == "vectors" and not ragged.vectors and ragged.layout.count:
        raise ValueError(f"{argument} holds matrices, but must hold vectors")
    return ragged.library, ragged.values, ragged, is_traced


def take_output(x: Array, argument: str, form: str) -> Taken:
    own = x.values if isinstance(x, Ragged) else x
    library = library_of(type(own))
    if (
        isinstance(own, list | tuple)
        or library.accept(own, argument) is not own
        or not library.is_writable(own)
    ):
        raise TypeError(f"{argument} must be a plain array that can be written, or a Ragged of one")
    library.note_change(own)
    return take(x, argument, form)


def broadcast(library: Library, x: Array, batch: tuple[int, ...], member_axes: int) -> Array:
    return library.xp.broadcast_to(x, (*batch, *x.shape[x.ndim - member_axes :]))


def list_offsets(library: Library, like: Array, batch: tuple[int, ...], strides: tuple[int, ...]) -> object:
    """Each member's distance from the first, exported. JAX may lack 64-bit integers, and gives None."""
    if library.name == "JAX":
        return None
    offsets = library.count(1, like)
    for length, stride in zip(batch, strides, strict=True):
        offsets = offsets[..., None] + library.count(length, like) * stride
    return library.export(offsets.reshape(-1))


def require_integers(library: Library, x: Array, argument: str) -> None:
    if library.dtype(x).kind not in "iu":
        raise TypeError(f"{argument} has type {x.dtype}, but must hold integers")


def _values(x: Array) -> Array:
    return x.values if isinstance(x, Packed) else x


def _like(x: Array, values: Array) -> Array:
    return x.like(values) if isinstance(x, Packed) else values


def require_exact_product(operation: str, factors: dict[str, Array], dtype: DType) -> None:
    """A product of integers is exact if that of their moduli, which bounds each partial sum, is."""
    a = next(iter(factors.values()))
    library, limit = library_of(type(_values(a))), whole_limit(dtype)
    converted = {name: library.copy(_values(x), dtype, name) for name, x in factors.items()}
    left, right = (library.largest(x, name) for name, x in converted.items())
    if left * right * float(a.layout.cols.max(initial=0) if isinstance(a, Packed) else a.shape[-1]) < limit:
        return
    moduli = (_like(factors[name], abs(x)) for name, x in converted.items())
    if (
        bound := library.largest(_values(getattr(dense, operation)(*moduli, keep=True)), "the product")
    ) >= limit:
        raise ValueError(
            f"the product of the integers {' and '.join(factors)} has sums of up to "
            f"{bound:.3g}, which {dtype} may round: convert one of them yourself to accept that"
        )


def can_overwrite(library: Library, x: Array, others: list[Array]) -> bool:
    """If so, the library then knows that x changes."""
    arrays = (z for y in others for z in (y.arrays() if isinstance(y, Packed) else [y]))
    if not (library.is_writable(x) and library.is_contiguous(x)) or any(
        library.may_overlap(x, z) for z in arrays
    ):
        return False
    library.note_change(x)
    return True


def require_apart(out: Array, others: dict[str, Array]) -> None:
    library, own, *_ = take_output(out, "out", "columns")
    for name, other in others.items():
        if other is not None:
            its_library, values, ragged, _ = take(other, name, "columns")
            arrays = ragged.arrays() if ragged else [values]
            if its_library is library and any(library.may_overlap(own, x) for x in arrays):
                raise ValueError(f"out shares memory with {name}")


def refuse(context: Context, message: str) -> None:
    with needing_warm_up(context):
        raise ValueError(message)


def member_of(x: Array, member_axes: int, index: tuple[int, ...]) -> Array:
    """The index is one into a batch that x broadcasts to."""
    batch = x.shape[: x.ndim - member_axes]
    return x[tuple(i % length for i, length in zip(index[len(index) - len(batch) :], batch, strict=True))]


class Input(NamedTuple):
    name: str
    batch: Array
    member_axes: int
    is_overwritten: bool
    triangle: int  # these two say which part is read
    diagonal: int

    def is_finite(self, library: Library, index: tuple[int, ...]) -> bool:
        x = self.batch
        values = library.to_host(
            x.member(index) if isinstance(x, Packed) else member_of(x, self.member_axes, index)
        )
        skipped = int(self.diagonal == dense.UNIT)
        if self.triangle != dense.WHOLE:
            values = np.tril(values, -skipped) if self.triangle == dense.LOWER else np.triu(values, skipped)
        return bool(np.isfinite(values).all())


def _diagnose(library: Library, inputs: list[Input], index: tuple[int, ...], code: int) -> str | None:
    """A fault of an operand comes before what it caused."""
    for x in inputs:
        subject = (
            _errors.member_name(index) if x is inputs[0] else x.name + (str(list(index)) if index else "")
        )
        if x.is_overwritten:
            return (
                f"{subject} is not finite, or the result overflowed" if code == _errors.NOT_FINITE else None
            )
        if not x.is_finite(library, index):
            return f"{subject} is not finite"
    return _errors.overflow_message(index) if code == _errors.NOT_FINITE else None


def raise_failures(
    library: Library, info: Array, batch: tuple[int, ...], cause: str, inputs: list[Array]
) -> None:
    codes = np.frombuffer(info, np.int32) if isinstance(info, bytes) else library.to_host(info)
    diagnose = partial(_diagnose, library, [Input(*x) for x in inputs])
    _errors.raise_failures(codes.reshape(batch), cause, diagnose=diagnose)
