"""The calls that make a sparse matrix. Each waits for its size, and puts it in the operands' library."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._layouts import MOST_SIDE
from .._libraries import Array
from .._options import NO_TRANS
from ._pattern import CHECKED, FLIPPED, FORMATS, SORTED, Descriptor, Pattern

PARTS = ["all", "lower", "upper", "diagonal", "below", "above"]  # in the order of sparse.h
BLOCKS = {"sell": 32, "bsr": 4}  # the formats that have one, and its default
INDEX_TYPES: dict[int, np.dtype[Any]] = {32: np.dtype(np.int32), 64: np.dtype(np.int64)}


class Stored(NamedTuple):
    pattern: Pattern
    values: Array


def _allocator(pattern: Pattern, like: Array) -> Callable[[int, int, int], tuple[Stored, Descriptor]]:
    """It gives the pattern its arrays."""
    library, form = pattern.library, pattern.format

    def allocate(entries: int, width: int, index_bits: int) -> tuple[Stored, Descriptor]:
        pattern.width, pattern.known = width, CHECKED | (SORTED if form in FLIPPED else 0)
        index_type, length = INDEX_TYPES[index_bits], entries // pattern.square**2
        if form == "coo":  # in one array, as PyTorch has them
            pair = library.empty((2, length), index_type, like)
            pattern.rows, pattern.cols = pair[0], pair[1]
        elif form == "csc":
            pattern.rows = library.empty((length,), index_type, like)
        elif form != "dense":
            pattern.cols = library.empty((length,), index_type, like)
        if form in ("csr", "csc", *BLOCKS):
            pattern.starts = library.empty((pattern.line_count() + 1,), index_type, like)
        values = library.empty((*like.shape[:-1], entries), library.dtype(like), like)
        return Stored(pattern, values), pattern.describe(values)

    return allocate


def convert(
    a: Stored, form: str, trans: int = NO_TRANS, part: str = "all", block: int = 0, memory_limit: int = 0
) -> Stored:
    """That part of op(A), sorted and without repeats."""
    pattern, values = a
    pattern.check_if_shared(values)
    shape = pattern.shape if trans == NO_TRANS else (pattern.shape[1], pattern.shape[0])
    block = block or BLOCKS.get(form, 0)
    model = Pattern(pattern.library, pattern.device, form, shape, block=block, row_major=form != "ell")
    most_starts = pattern.entries * (block if form == "sell" else 1)
    is_wide = most_starts > MOST_SIDE or (form == "coo" and pattern.library.name == "PyTorch")
    options = (
        FORMATS.index(form),
        trans,
        PARTS.index(part),
        model.row_major,
        64 * is_wide,
        block,
        memory_limit,
    )
    handle = pattern.waiting_context().handle
    try:
        return _native.sparse_convert(handle, pattern.describe(values), options, _allocator(model, values))
    except MemoryError as error:
        raise MemoryError(str(error).replace("options.most_bytes", "memory_limit")) from None


def combine(a: Stored, b: Stored, is_product: bool, beta: float) -> Stored:
    """A·B, or else A + beta·B, of checked matrices that have one type."""
    first = a.pattern
    model = Pattern(first.library, first.device, "csr", (first.shape[0], b.pattern.shape[1]))
    left, right = (x.pattern.describe(x.values) for x in (a, b))
    handle = first.waiting_context().handle
    return _native.sparse_combine(handle, is_product, beta, left, right, _allocator(model, a.values))


def diagonal(a: Stored) -> Array:
    pattern, values = a
    with suppress(ValueError):
        return _native.sparse_diagonal(pattern.described or pattern.for_products(), values)
    pattern.check(values)  # as in a product
    return _native.sparse_diagonal(pattern.for_products(), values)
