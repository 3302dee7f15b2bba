"""Batches of mixed sizes: what users hold, and what the extension works on."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._contexts import Context
from ._layouts import MOST_SIDE, SHORT_LIST, Layout, Table, layout_of, short_layout_of
from ._libraries import Array, DType, library_of
from ._lists import concatenate, survey
from ._native import dense


class Ragged(Sequence[Array]):
    """Matrices, or vectors, of mixed sizes, packed once into one flat array, each by rows.

    Every function takes it in place of a stack, and then returns one. Indexing gives a member's view.

    >>> a = sheaf.Ragged([np.eye(1) * 2, np.eye(2) * 4])
    >>> sheaf.inv(a)[0]
    array([[0.5]])
    """

    __module__ = "sheaf"  # its name in pickles
    _values: Array
    _layout: Layout

    def __init__(self, members: Sequence[Array]) -> None:
        packed = from_list(members, "members").packed()
        self._values, self._layout = packed.values, packed.layout

    @classmethod
    def from_flat(cls, values: Array, sizes: ArrayLike) -> Ragged:
        """Wraps a flat array, without a copy if it is contiguous.

        `sizes` has a row for each member: (rows, columns) for matrices, or (length,) for vectors.
        Plain numbers stand for square matrices.

        >>> sheaf.Ragged.from_flat(np.arange(5.0), [1, 2])[1]
        array([[1., 2.],
               [3., 4.]])
        """
        library = library_of(type(values))
        values = library.accept(values, "values")
        shapes = library_of(type(sizes)).to_host(sizes)
        if shapes.ndim == 1:
            shapes = np.stack([shapes, shapes], axis=1)
        if (
            shapes.ndim != 2
            or shapes.shape[1] not in (1, 2)
            or (shapes.size and shapes.dtype.kind not in "iu")
        ):
            raise ValueError("sizes must be integers of shape (count,), (count, 1) or (count, 2)")
        if shapes.size and not 0 <= shapes.min() <= shapes.max() <= MOST_SIDE:
            raise ValueError(f"sizes must lie between 0 and {MOST_SIDE}")
        total = shapes.astype(float).prod(axis=1).sum()  # which cannot wrap round
        if tuple(values.shape) != (total,):
            raise ValueError(f"values has shape {tuple(values.shape)}, but sizes need ({total:.0f},)")
        return wrap(values, Layout(*shapes.T))

    @property
    def values(self) -> Array:
        """The flat array. Its elements may be changed; it cannot be replaced."""
        return self._values

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The members' shapes, one to a row."""
        return self._layout.sizes

    def __reduce__(self) -> tuple[object, ...]:
        return self.from_flat, (self.values, self.sizes)

    def __len__(self) -> int:
        return len(self._layout.rows)

    def __getitem__(self, index: int | slice) -> Array:
        if isinstance(index, slice):
            chosen = range(len(self))[index]
            if chosen.step != 1 and chosen:
                return Ragged([self[i] for i in chosen])
            start, stop = (chosen.start, chosen.stop) if chosen else (0, 0)
            first, end = self._layout.offsets[[start, stop]].tolist()
            return Ragged.from_flat(self.values[first:end], self.sizes[start:stop])
        i = range(len(self))[operator.index(index)]
        first, end = self._layout.offsets[i : i + 2].tolist()
        return self.values[first:end].reshape(self.sizes[i].tolist())

    def __iter__(self) -> Iterator[Array]:
        offsets = self._layout.offsets.tolist()
        for first, end, shape in zip(offsets, offsets[1:], self.sizes.tolist(), strict=False):
            yield self.values[first:end].reshape(shape)

    def __repr__(self) -> str:
        kind = "vectors" if self._layout.vectors else "matrices"
        return f"<sheaf.Ragged of {len(self)} {kind}, {self.values.dtype}>"


def wrap(values: Array, layout: Layout) -> Ragged:
    ragged = Ragged.__new__(Ragged)
    ragged._values, ragged._layout = values, layout
    return ragged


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
        super().__init__(first, (short_layout_of if is_short else layout_of)(rows, cols), listed=True)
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
