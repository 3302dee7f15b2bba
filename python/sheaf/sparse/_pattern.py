"""Where a matrix's entries lie. Its values are a vector, or have a row for each member of a batch."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import _native
from .._contexts import Context, current_context
from .._libraries import Array, DType, Library, refuse_traced

if TYPE_CHECKING:
    from ._products import Plan

FORMATS = ["csr", "csc", "coo", "ell", "sell", "bsr", "dense"]  # in the order of sparse.h
FLIPPED = {"csr": "csc", "csc": "csr", "coo": "coo"}  # the format that the transpose has in the same arrays
CHECKED, SORTED = 1, 2
MOST_BLOCK = 1024


class Descriptor(NamedTuple):
    """The fields of sheaf_sparse."""

    format: int
    row_major: bool
    index_bits: int
    block: int
    known: int
    rows: int
    cols: int
    entries: int
    width: int
    members: int
    stride: int
    values: object
    starts: object
    row_indices: object
    col_indices: object


@dataclass(eq=False)
class Pattern:
    library: Library
    device: str
    format: str
    shape: tuple[int, int]
    starts: Array = None
    rows: Array = None
    cols: Array = None
    block: int = 0
    width: int = 0
    row_major: bool = True
    known: int = 0
    shared: bool = False  # whether others hold the indices, and may change them
    recheck: bool = True  # false if they have promised not to
    has_relatives: bool = False  # whether it has been given other values too
    snapshot: Pattern | None = field(default=None, init=False)  # see `unshared`
    plans: dict[bool, Plan] = field(default_factory=dict, init=False)  # of the matrix and its transpose
    described: Descriptor | None = field(default=None, init=False)  # see `for_products`

    @property
    def square(self) -> int:
        """The side of what an index stands for."""
        return self.block if self.format == "bsr" else 1

    @property
    def indices(self) -> Array:
        return self.rows if self.cols is None else self.cols

    @property
    def index_type(self) -> DType:
        if self.format == "dense":  # PyTorch's own choice, and else the narrowest
            return np.dtype(np.int64 if self.library.name == "PyTorch" else np.int32)
        return self.library.dtype(self.indices)

    @property
    def length(self) -> int:
        """The indices in use. SciPy leaves some over when it drops entries in place."""
        if self.shared and self.starts is not None and self.device == "cpu":
            return min(max(int(self.starts[-1]), 0), len(self.indices))
        return len(self.indices)

    @property
    def entries(self) -> int:
        return self.shape[0] * self.shape[1] if self.format == "dense" else self.length * self.square**2

    @property
    def may_be_sorted_in_place(self) -> bool:
        """SciPy and CuPy do that unasked."""
        return self.format in ("csr", "csc", "bsr") and not self.known & SORTED

    def describe(self, values: Array, known: int | None = None) -> Descriptor:
        """Without values, the indices alone."""
        export, starts, rows, cols = self.library.export, self.starts, self.rows, self.cols
        if values is not None and self.library.is_traced(values):
            refuse_traced("the sparse matrix")
        is_batch = values is not None and values.ndim == 2
        fields = (
            FORMATS.index(self.format),
            self.row_major,
            8 * self.index_type.itemsize,
            self.block,
            self.known if known is None else known,
            *self.shape,
            self.entries,
            self.width,
            len(values) if is_batch else 1,
            0 if values is None else values.shape[-1],
            None if values is None else export(values.reshape(-1) if is_batch else values),
            None if starts is None else export(starts),
            None if rows is None else export(rows),
            None if cols is None else export(cols),
        )
        return tuple.__new__(Descriptor, fields)

    @property
    def trusted(self) -> int:
        """What is known for sure. With 0, the library checks the indices in the call that reads them."""
        return 0 if self.shared else self.known

    def for_products(self) -> Descriptor:
        """It is kept, unless the arrays may move under it, as PyTorch's do when their owner resizes them."""
        described = self.describe(None, self.trusted)
        self.described = None if self.shared and self.library.name == "PyTorch" else described
        return described

    def waiting_context(self) -> Context:
        context = current_context(self.library, self.device)
        if context.capturing:
            raise RuntimeError("a graph capture cannot wait for a sparse matrix to be checked or made")
        return context

    def check(self, values: Array) -> None:
        """It waits. A bad index is named as SciPy would name its array."""
        self.described, values = None, self.library.detached(values)
        try:
            self.known = _native.sparse_check(self.waiting_context().handle, self.describe(values))
        except ValueError as error:
            self.known = 0
            found = re.search(r"a\.(starts|row|col)\w*(\[.*)", str(error))
            if not found:
                raise
            name = "indptr" if found[1] == "starts" else found[1] if self.format == "coo" else "indices"
            raise ValueError(name + found[2].removesuffix(", given its base and entries")) from None

    def check_if_shared(self, values: Array) -> None:
        if not self.trusted:
            self.check(values)

    def share(self) -> None:
        if self.recheck and not self.shared:
            self.shared, self.described = True, None
            self.plans.clear()

    def flipped(self) -> Pattern:
        """The transpose, in the same arrays, for the length of a call."""
        return replace(
            self,
            format=FLIPPED[self.format],
            shape=(self.shape[1], self.shape[0]),
            rows=self.cols,
            cols=self.rows,
            known=self.known & CHECKED if self.format == "coo" else self.known,
        )

    def copy(self) -> Pattern:
        """With indices of its own. They are checked only if these have just been."""
        starts, rows, cols = (
            None if x is None else self.library.copy(x[:end], self.index_type)
            for x, end in ((self.starts, None), (self.rows, self.length), (self.cols, self.length))
        )
        return replace(
            self, starts=starts, rows=rows, cols=cols, shared=False, recheck=True, has_relatives=False
        )

    def unshared(self, values: Array) -> Pattern:
        """For other values, which would not move with the indices. A GPU keeps its copy, to save waits."""
        if self.shared and (self.device == "cpu" or self.may_be_sorted_in_place):
            self.check_if_shared(values)
            return self.copy()
        if self.shared and not self.snapshot:
            self.check_if_shared(values)
            self.snapshot = self.copy()
        pattern = self.snapshot or self
        pattern.has_relatives = True
        return pattern

    def line_count(self) -> int:
        """The starts, but for the last."""
        return -(-self.shape[self.format == "csc"] // (self.block or 1))
