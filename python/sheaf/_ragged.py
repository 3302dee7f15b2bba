"""Batches of mixed sizes."""

import operator
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._layouts import MOST_SIDE, Layout
from ._libraries import Array, library_of
from ._lists import concatenate, survey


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
        scattered = survey(members, "members")
        self._values, self._layout = scattered.pack() if scattered else concatenate(members, "members")

    @classmethod
    def from_flat(cls, values: Array, sizes: ArrayLike) -> "Ragged":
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
