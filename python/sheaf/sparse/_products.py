"""A sparse matrix times dense vectors.

On the host, a product first looks at any indices that others could have changed. A GPU would have to wait for
that, so it goes by a copy of them. That copy is also sorted by the rows of op(A), which a GPU needs together.
Values are never kept: each product gathers them anew.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import _native
from .._batches import Call, Stack
from .._contexts import CONJ_TRANS, NEEDS_WARM_UP, NO_TRANS, TRANS, Context, keep_for_graphs, needing_warm_up
from .._layouts import MOST_SIDE
from .._libraries import Array, Library
from ._algebra import Stored
from ._pattern import CHECKED, SORTED, Pattern

INT64 = np.dtype(np.int64)


class ByRows(NamedTuple):
    pattern: Pattern
    slots: Array = None  # where each of its entries has its value, if they have moved


def conjugate(library: Library, values: Array) -> Array:
    return library.accept(values.conj(), "values")  # PyTorch only notes it


def goes_by_rows(pattern: Pattern) -> bool:
    return pattern.device != "cpu"


def _lines_of(pattern: Pattern, slots: Array) -> Array:
    """The row, or for CSC the column, that each of these slots belongs to."""
    library = pattern.library
    if pattern.format == "ell":
        return slots % max(pattern.shape[0], 1)
    lines = library.xp.searchsorted(library.copy(pattern.starts, INT64), slots, side="right") - 1
    return lines * pattern.block + slots % pattern.block if pattern.format == "sell" else lines


def _sort_by_rows(pattern: Pattern, transposed: bool) -> ByRows:
    library, form, length = pattern.library, pattern.format, pattern.length
    rows, cols = (pattern.cols, pattern.rows) if transposed else (pattern.rows, pattern.cols)
    if rows is None:  # they are together already
        own = pattern.copy() if pattern.shared else replace(pattern)
        return ByRows(own.flipped() if transposed else own)
    shape = (pattern.shape[1], pattern.shape[0]) if transposed else pattern.shape
    result = Pattern(library, pattern.device, "csr", shape, known=CHECKED)
    if form == "bsr":  # each square is transposed by reading it in the other order
        result = replace(result, format="bsr", block=pattern.block, row_major=False)

    if not length:  # which CuPy cannot search
        result.starts = library.from_host(np.zeros(result.line_count() + 1, pattern.index_type), rows)
        result.cols = rows[:0]
        return ByRows(result)
    slots = library.stable_order(rows[:length])
    lines = library.from_host(np.arange(result.line_count() + 1, dtype=INT64), rows)
    starts = library.xp.searchsorted(library.copy(library.take(rows, slots, 0), INT64), lines)
    padding = int(starts[0])  # its index is -1
    slots, index_type = slots[padding:], INT64 if length > MOST_SIDE else pattern.index_type
    result.starts = library.copy(starts - padding, index_type)
    cols = _lines_of(pattern, slots) if cols is None else library.take(cols, slots, 0)
    result.cols = library.copy(cols, index_type)
    in_place = form == "coo" and not transposed and pattern.known & SORTED
    return ByRows(result, None if in_place else library.copy(slots, index_type))


def _by_rows(a: Stored, transposed: bool, context: Context) -> ByRows:
    pattern, values = a
    by_rows = pattern.by_rows.get(transposed)
    if by_rows is None:
        if context.capturing:
            raise RuntimeError(NEEDS_WARM_UP)
        pattern.check_if_shared(values)
        by_rows = _sort_by_rows(pattern, transposed)
        _native.synchronize(context.handle)  # so that any stream may use it
        # CuPy sorts such a matrix in place when it sees fit, and the values would leave a copy behind.
        is_cupys = pattern.shared and pattern.library.name == "CuPy" and pattern.format != "bsr"
        if not (is_cupys and pattern.may_be_sorted_in_place):
            pattern.by_rows[transposed] = by_rows
    if context.capturing:
        keep_for_graphs(by_rows)
    return by_rows


def _gather(by_rows: ByRows, values: Array) -> Array:
    if by_rows.slots is None:
        return values
    batch, area = tuple(values.shape[:-1]), by_rows.pattern.square**2
    squares = values.reshape((*batch, values.shape[-1] // area, area)) if area > 1 else values
    gathered = by_rows.pattern.library.take(squares, by_rows.slots, len(batch))
    return gathered.reshape((*batch, len(by_rows.slots) * area))


def multiply(a: Stored, transposed: bool, conjugated: bool, x: Stack) -> Stack:
    pattern, values = a
    library, rows = pattern.library, pattern.shape[transposed]
    call = Call({"the matrix": Stack(library, values[..., None, :]), "x": x})
    if values.ndim == 2 and len(values) != 1 and call.shape != (len(values),):
        raise ValueError(f"x's batch is {x.batch_shape}, but the matrix's is ({len(values)},)")
    context, known = call.context, None
    if goes_by_rows(pattern):
        by_rows = _by_rows(a, transposed, context)
        pattern, values, transposed = by_rows.pattern, _gather(by_rows, values), False
    elif pattern.shared or not pattern.known:
        if not pattern.is_in_bounds():
            pattern.check(values)
        known = CHECKED
    if library.dtype(values) != call.dtype:
        values = library.copy(values, call.dtype)
    if conjugated and not transposed:
        values = conjugate(library, values)

    trans = (CONJ_TRANS if conjugated else TRANS) if transposed else NO_TRANS
    y = Stack(library, library.empty((*call.shape, rows, x.sides[1]), call.dtype, values), x.axis)
    operands = pattern.describe(values, known), call.read(x).export(context), y.export(context)
    with needing_warm_up(context):
        _native.sparse_multiply(context.handle, trans, *operands)
    return y
