"""The sizes and places of a ragged batch's members."""

from __future__ import annotations

from functools import cached_property, lru_cache
from threading import get_ident
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._contexts import Context, keep_for_graphs
from ._libraries import NUMPY, Array, Library

PACKED = 0  # a form of table, from native/operand.h
MOST_SIDE = 2**31 - 1
MOST_RELATIVES = 6  # more than the results of any call
SHORT_LIST = 32  # on so few members, NumPy's calls cost more than Python's loops


class Table:
    """The words that describe a ragged batch to the library, and their copy on a GPU."""

    def __init__(self, words: NDArray[np.int32], form: int) -> None:
        self.words, self.form = words, form
        self._uploaded: tuple[tuple[int, int | None], Array] | None = None

    def operand(self, context: Context, values: Array) -> object:
        export = context.library.export
        table = self.words if context.device == "cpu" else export(self._on_gpu(context, values))
        return export(values), table, self.words, self.form

    def _on_gpu(self, context: Context, like: Array) -> Array:
        """A copy serves only the stream that made it, which orders its upload, use and release."""
        library, uploaded = context.library, self._uploaded
        user = get_ident(), context.stream  # one handle can name each thread's own stream
        if not context.capturing:
            if not uploaded or uploaded[0] != user:
                uploaded = self._uploaded = user, library.from_host(self.words, like)
            return uploaded[1]
        if uploaded:  # by the warm-up, which the graph's launches follow
            keep_for_graphs(uploaded[1])
            return uploaded[1]
        table = library.empty(self.words.shape, self.words.dtype, like)  # each replay fills it
        keep_for_graphs(self.words)
        _native.queue_upload(context.handle, library.export(table), self.words)
        return table


class Layout:
    """Members packed into one flat array, each by rows. Batches of the same shapes share one.

    Their sides come as the bytes of int32, which compilers take as constants. Vectors have no columns.
    """

    def __init__(self, rows: bytes, cols: bytes | None) -> None:
        self.sides, self.vectors, self.count = (rows, cols), cols is None, len(rows) // 4
        self._relatives: tuple[Layout, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.sides == other.sides

    def __hash__(self) -> int:
        return hash(self.sides)

    def __repr__(self) -> str:
        return f"{self.count} {'vectors' if self.vectors else 'matrices'}"

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        return np.frombuffer(self.sides[0], np.int32)

    @cached_property
    def cols(self) -> NDArray[np.int32]:
        return np.ones_like(self.rows) if self.sides[1] is None else np.frombuffer(self.sides[1], np.int32)

    @cached_property
    def _other_kind(self) -> Layout:
        return Layout(self.sides[0], self.cols.tobytes() if self.vectors else None)

    def with_axes(self, axes: int) -> Layout:
        """Vectors as matrices of one column, or the reverse."""
        return self if self.vectors == (axes == 1) else self._other_kind

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """With the end of the last member."""
        offsets = np.zeros(self.count + 1, np.int64)
        np.cumsum(self.rows.astype(np.int64) * self.cols, out=offsets[1:])
        return offsets

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        sizes = np.stack([self.rows] if self.vectors else [self.rows, self.cols], axis=1).astype(np.int64)
        sizes.flags.writeable = False
        return sizes

    @cached_property
    def table(self) -> Table:
        return Table(np.concatenate([self.offsets[:-1].view(np.int32), self.rows, self.cols]), PACKED)

    def empty(self, library: Library, dtype: np.dtype[Any], like: Array) -> Array:
        return library.empty((self.length,), dtype, like)

    @cached_property
    def length(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def _cuts(self) -> list[tuple[slice, tuple[int, ...]]]:
        offsets, rows = self.offsets.tolist(), self.rows.tolist()
        shapes = zip(rows) if self.vectors else zip(rows, self.cols.tolist(), strict=True)
        return list(zip(map(slice, offsets, offsets[1:]), shapes, strict=True))

    def relative(self, rows: bytes, cols: bytes | None) -> Layout:
        """The layout of a result. Recent ones are remembered, so that a repeated call uploads no table."""
        for known in self, *self._relatives:
            if known.sides == (rows, cols):
                return known
        layout = Layout(rows, cols)
        self._relatives = layout, *self._relatives[: MOST_RELATIVES - 1]
        return layout

    def split(self, library: Library, values: Array) -> list[Array]:
        """The members. Those of one width are runs of rows, which the libraries cut much faster."""
        if library is NUMPY and self.count <= SHORT_LIST:
            return [values[part].reshape(shape) for part, shape in self._cuts]
        if not self.count:
            return []
        if self.vectors:
            return library.split(values, self.rows)
        if (width := int(self.cols[0])) and (self.cols == width).all():
            return library.split(values.reshape(-1, width), self.rows)
        pieces = library.split(values, np.diff(self.offsets))
        return [piece.reshape(shape) for piece, shape in zip(pieces, self.sizes.tolist(), strict=True)]


def as_side(lengths: NDArray[Any]) -> bytes:
    return lengths.astype(np.int32).tobytes()


def layout_of(rows: NDArray[Any], cols: NDArray[Any] | None = None) -> Layout:
    return Layout(as_side(rows), None if cols is None else as_side(cols))


# Only for NumPy, since a layout keeps its table on a GPU.
short_layout = lru_cache(maxsize=256)(Layout)
