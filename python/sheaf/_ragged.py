"""Batches of mixed sizes: what users hold, and what the extension works on."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._contexts import Context
from ._entry import entry
from ._layouts import MOST_SIDE, SHORT_LIST, Layout, Table, layout_of, short_layout
from ._libraries import Array, DType, library_of
from ._lists import concatenate, survey
from ._native import dense
from ._trees import register_tree

Operator = Callable[[Array, Array], Array]


def _both_ways(function: Operator) -> tuple[Operator, Operator]:
    """The methods for `x op other` and `other op x`."""
    name = function.__name__

    def combine(x: Ragged, other: Array, step: int) -> Array:
        if isinstance(other, Ragged) and other._layout.sides == x._layout.sides:
            other = other._values
        elif isinstance(other, Ragged) or getattr(other, "ndim", 0) > 0:
            return _broadcast(name, *(x, other)[::step])
        elif not isinstance(other, (int, float, complex)) and not hasattr(other, "ndim"):
            return NotImplemented
        return wrap(function(*(x._values, other)[::step]), x._layout)

    return lambda x, other: combine(x, other, 1), lambda x, other: combine(x, other, -1)


class Ragged(Sequence[Array]):
    """Matrices, or vectors, of mixed sizes, packed once into one flat array, each by rows.

    Every function takes it in place of a stack, and then returns one. Indexing gives a member's view.
    It is a pytree of JAX and PyTorch, with `values` as its leaf.

    `+`, `-`, `*`, `/` and `**` go entry by entry. The other operand is a number, an array with one for each
    member, or a Ragged whose members broadcast as NumPy's arrays do.

    >>> a = sheaf.Ragged([np.eye(1) * 2, np.eye(2) * 4])
    >>> sheaf.inv(a)[0]
    array([[0.5]])
    >>> (a.mT @ a / np.array([1, 8]) - 1)[1]
    array([[ 1., -1.],
           [-1.,  1.]])
    """

    __module__ = "sheaf"  # its name in pickles
    __array_priority__ = 1000  # leaves x * a to __rmul__
    _values: Array
    _layout: Layout

    def __init__(self, members: Sequence[Array]) -> None:
        packed = _pack(list(members))
        self._values, self._layout = packed._values, packed._layout

    @classmethod
    def from_flat(cls, values: Array, sizes: ArrayLike) -> Ragged:
        """Wraps a flat array, without a copy if it is contiguous.

        `sizes` has a row for each member: (rows, columns) for matrices, or (length,) for vectors.
        Plain numbers stand for square matrices.

        >>> sheaf.Ragged.from_flat(np.arange(5.0), [1, 2])[1]
        array([[1., 2.],
               [3., 4.]])
        """
        return _from_flat(values, sizes)

    @property
    def values(self) -> Array:
        """The flat array. Its elements may be changed; it cannot be replaced."""
        return self._values

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The members' shapes, one to a row."""
        return self._layout.sizes

    @property
    def dtype(self) -> Any:  # noqa: ANN401 (the library's own)
        return self._values.dtype

    @property
    def mT(self) -> Ragged:
        """The transposes, as a copy."""
        return _transposed(self)

    def conj(self) -> Ragged:
        return wrap(self._values.conj(), self._layout)

    def with_values(self, values: Array) -> Ragged:
        """The same sizes with another flat array, such as a function of `values`."""
        if values.shape != self._values.shape:
            raise ValueError(
                f"values has shape {tuple(values.shape)}, but must have {tuple(self._values.shape)}"
            )
        return wrap(values, self._layout)

    def __neg__(self) -> Ragged:
        return wrap(-self._values, self._layout)

    def __abs__(self) -> Ragged:
        return wrap(abs(self._values), self._layout)

    def __matmul__(self, other: Array) -> Array:
        return _product(self, other)

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __pow__, __rpow__ = _both_ways(operator.pow)

    def __reduce__(self) -> tuple[object, ...]:
        return self.from_flat, (self.values, self.sizes)

    def __len__(self) -> int:
        return self._layout.count

    def __getitem__(self, index: int | slice) -> Array:
        if isinstance(index, slice):
            return _some(self, index.start, index.stop, index.step)
        return _member(self, index)

    def __iter__(self) -> Iterator[Array]:
        return iter(_members(self))

    def __repr__(self) -> str:
        kind = "vectors" if self._layout.vectors else "matrices"
        return f"<sheaf.Ragged of {len(self)} {kind}, {self.values.dtype}>"


def wrap(values: Array, layout: Layout) -> Ragged:
    ragged = Ragged.__new__(Ragged)
    ragged._values, ragged._layout = values, layout
    return ragged


# The methods that torch.compile could not read.


@entry
def _pack(members: Sequence[Array]) -> Ragged:
    register_tree(Ragged, wrap)
    packed = from_list(members, "members").packed()
    return wrap(packed.values, packed.layout)


@entry
def _from_flat(values: Array, sizes: ArrayLike) -> Ragged:
    library = library_of(type(values))
    values = library.admit(values, "values")
    shapes = library_of(type(sizes)).to_host(sizes)
    if shapes.ndim == 1:
        shapes = np.stack([shapes, shapes], axis=1)
    if shapes.ndim != 2 or shapes.shape[1] not in (1, 2) or (shapes.size and shapes.dtype.kind not in "iu"):
        raise ValueError("sizes must be integers of shape (count,), (count, 1) or (count, 2)")
    if shapes.size and not 0 <= shapes.min() <= shapes.max() <= MOST_SIDE:
        raise ValueError(f"sizes must lie between 0 and {MOST_SIDE}")
    total = shapes.astype(float).prod(axis=1).sum()  # which cannot wrap round
    if tuple(values.shape) != (total,):
        raise ValueError(f"values has shape {tuple(values.shape)}, but sizes need ({total:.0f},)")
    register_tree(Ragged, wrap)
    return wrap(values, layout_of(*shapes.T))


@entry
def _member(x: Ragged, index: int) -> Array:
    i = range(len(x))[operator.index(index)]
    first, end = x._layout.offsets[i : i + 2].tolist()
    return x.values[first:end].reshape(x.sizes[i].tolist())


@entry
def _members(x: Ragged) -> list[Array]:
    return x._layout.split(library_of(type(x.values)), x.values)


@entry
def _some(x: Ragged, *bounds: int | None) -> Ragged:
    chosen = range(len(x))[slice(*bounds)]
    if chosen.step != 1 and chosen:
        return Ragged([x[i] for i in chosen])
    start, stop = (chosen.start, chosen.stop) if chosen else (0, 0)
    first, end = x._layout.offsets[[start, stop]].tolist()
    return Ragged.from_flat(x.values[first:end], x.sizes[start:stop])


@entry
def _transposed(x: Ragged) -> Ragged:
    if x._layout.vectors:
        raise ValueError("a Ragged of vectors has no transpose")
    transposed: Ragged = dense.copy(x, trans=dense.TRANS)
    return transposed


@entry
def _product(a: Array, b: Array) -> Array:
    return dense.gemm(a, b)


@entry
def _broadcast(name: str, *operands: Array) -> Ragged:
    from ._tracing._members import broadcast  # which needs this module

    if any(not isinstance(x, Ragged) and x.ndim != 1 for x in operands):
        raise ValueError("an array beside a Ragged must hold one number, or one for each member")
    pairs = [(x.values, x._layout) if isinstance(x, Ragged) else (x, None) for x in operands]
    return wrap(*broadcast(getattr(operator, name), pairs))


class Packed:
    """A Ragged, or if `listed` a list that has been packed like one."""

    __slots__ = "layout", "library", "listed", "values", "vectors"

    def __init__(self, values: Array, layout: Layout, listed: bool) -> None:
        self.library, self.values, self.layout = library_of(type(values)), values, layout
        self.listed, self.vectors = listed, layout.vectors

    def export(self, context: Context) -> object:
        return self.layout.table.operand(context, self.values)

    def arrays(self) -> Sequence[Array]:
        return (self.values,)

    def member(self, index: tuple[int, ...]) -> Array:
        return wrap(self.values, self.layout)[index[0]]

    def packed(self) -> Packed:
        return self

    def like(self, values: Array) -> Packed:
        return Packed(values, self.layout, self.listed)

    def copied(self, dtype: DType, argument: str) -> Packed:
        return self.like(self.library.copy(self.packed().values, dtype, argument))

    def new(self, dtype: DType, rows: bytes, cols: bytes | None) -> Packed:
        """A result of this kind. Its members have these sides, as int32, or are vectors."""
        layout = self.layout.relative(rows, cols)
        return Packed(layout.empty(self.library, dtype, self.values), layout, self.listed)

    def result(self) -> Ragged | list[Array]:
        return self.layout.split(self.library, self.values) if self.listed else wrap(self.values, self.layout)


class Scattered(Packed):
    """A list whose members the library reads where they lie. `values` is the first, for type and device."""

    __slots__ = "members", "table"

    def __init__(self, members: tuple[Array, ...], table: Table) -> None:
        first, count = members[0], len(members)
        rows = table.words[2 * count : 3 * count].tobytes()
        cols = table.words[3 * count : 4 * count].tobytes() if first.ndim == 2 else None
        is_short = count <= SHORT_LIST and type(first) is np.ndarray
        super().__init__(first, (short_layout if is_short else Layout)(rows, cols), listed=True)
        self.members, self.table = members, table

    def export(self, context: Context) -> object:
        return self.table.operand(context, self.values)

    def arrays(self) -> Sequence[Array]:
        return self.members

    def member(self, index: tuple[int, ...]) -> Array:
        return self.members[index[0]]

    def packed(self) -> Packed:
        packed: Packed = dense.copy(self, keep=True)
        return packed


def from_list(members: Sequence[Array], argument: str) -> Packed:
    members = tuple(members)
    table = survey(members, argument)
    return Scattered(members, table) if table else Packed(*concatenate(members, argument), listed=True)


def finished(x: Array) -> Array:
    """A result that was kept for the next call, as users get it."""
    return x.result() if isinstance(x, Packed) else x
