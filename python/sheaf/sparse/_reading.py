"""From raw arrays, dense arrays and the other libraries' sparse ones."""

import sys
from collections.abc import Sequence
from math import prod
from operator import index

import numpy as np

from .._layouts import MOST_SIDE
from .._libraries import Array, Library, floating, library_of
from ._algebra import Stored, convert
from ._pattern import CHECKED, MOST_BLOCK, Pattern


def is_sparse(x: Array) -> bool:
    """A library that has not been imported has no arrays."""
    modules = (sys.modules.get(name) for name in ("scipy.sparse", "cupyx.scipy.sparse"))
    if any(module and module.issparse(x) for module in modules):
        return True
    library = library_of(type(x))
    return library.name == "PyTorch" and hasattr(x, "layout") and "sparse" in str(x.layout)


def _library(x: Array, argument: str) -> Library:
    library = library_of(type(x))
    if library.name == "JAX":
        raise TypeError(f"{argument} is from JAX, but sparse matrices take NumPy, CuPy and PyTorch")
    return library


def _sides(shape: Sequence[int]) -> tuple[int, int]:
    if len(shape) != 2 or not all(0 <= index(side) <= MOST_SIDE for side in shape):
        raise ValueError(f"shape is {tuple(shape)}, but must be two sizes from 0 to {MOST_SIDE}")
    return index(shape[0]), index(shape[1])


def accept_beside(x: Array, argument: str, library: Library, device: str, other: str) -> Array:
    if (own := library_of(type(x))) is not library:
        raise TypeError(f"{argument} is from {own.name}, but {other} is from {library.name}")
    x = library.follow(x, argument)
    if library.device(x) != device:
        raise ValueError(f"{argument} is on {library.device(x)}, but {other} is on {device}")
    return x


def _read_indices(x: Array, argument: str, library: Library, device: str) -> Array:
    x = accept_beside(x, argument, library, device, "values")
    if x.ndim != 1:
        raise ValueError(f"{argument} has shape {tuple(x.shape)}, but must be a vector")
    if len(x) and library.dtype(x).kind not in "iu":
        raise TypeError(f"{argument} has type {library.dtype(x)}, but must hold integers")
    return x[:]  # a view keeps its shape, whatever becomes of x's


def fits(library: Library, x: Array, dtype: object) -> bool:
    return bool(library.dtype(x) == dtype) and library.is_contiguous(x)


def flat_values(pattern: Pattern, values: Array) -> Array:
    """Checks their shape. They are not copied if they are contiguous, and of a floating-point type."""
    library, shape = pattern.library, tuple(values.shape)
    wanted = (pattern.length, *(pattern.block,) * 2 * (pattern.format == "bsr"))
    if shape != wanted and shape[1:] != wanted:
        raise ValueError(f"values has shape {shape}, but must have {wanted}, or one more axis before it")
    dtype = floating(library.dtype(values), "values")
    if not library.is_traced(values):  # a view of a sparse tensor could not be conjugated after a change
        values = library.detached(values)
    values = values if fits(library, values, dtype) else library.copy(values, dtype, "values")
    return values.reshape((*shape[: -len(wanted)], prod(wanted)))[...]


def wrap(
    form: str, values: Array, first: Array, second: Array, shape: Sequence[int], recheck: bool
) -> Stored:
    """The arrays are SciPy's: indices and indptr, or row and col.

    If one must be copied, all are. Else their owner, by sorting them in place, would part values and indices.
    """
    library = _library(values, "values")
    values = library.follow(values, "values")
    pattern = Pattern(library, library.device(values), form, _sides(shape), recheck=recheck)
    names = ("row", "col") if form == "coo" else ("indices", "indptr")
    arrays = [
        _read_indices(x, n, library, pattern.device) for x, n in zip((first, second), names, strict=True)
    ]
    if form == "bsr":
        if values.ndim < 3 or not 1 <= values.shape[-1] == values.shape[-2] <= MOST_BLOCK:
            wanted = f"end in squares with sides of 1 to {MOST_BLOCK}"
            raise ValueError(f"values has shape {tuple(values.shape)}, but must {wanted}")
        pattern.block = values.shape[-1]
    if len(arrays[1]) != (length := len(arrays[0]) if form == "coo" else pattern.line_count() + 1):
        raise ValueError(f"{names[1]} has {len(arrays[1])} elements, but must have {length}")

    index_type = np.dtype(np.int32 if all(library.dtype(x) == np.int32 for x in arrays) else np.int64)
    dtype = floating(library.dtype(values), "values")
    in_place = fits(library, values, dtype) and all(fits(library, x, index_type) for x in arrays)
    if not in_place:
        values, arrays = library.copy(values, dtype, "values"), [library.copy(x, index_type) for x in arrays]
    if form == "coo":
        pattern.rows, pattern.cols = arrays
    elif form == "csc":
        pattern.rows, pattern.starts = arrays
    else:
        pattern.cols, pattern.starts = arrays
    values = flat_values(pattern, values)
    pattern.check(values)
    if in_place:
        pattern.share()
    return Stored(pattern, values)


def _read_dense(x: Array) -> Stored:
    library = _library(x, "a")
    x = library.accept(x, "a")
    dtype = floating(library.dtype(x), "a")
    if x.ndim not in (2, 3):
        raise ValueError(f"a has shape {tuple(x.shape)}, but must have (m, n) or (count, m, n)")
    pattern = Pattern(library, library.device(x), "dense", _sides(x.shape[-2:]), known=CHECKED)
    x = x if fits(library, x, dtype) else library.copy(x, dtype, "a")
    return convert(Stored(pattern, x.reshape((*x.shape[:-2], pattern.entries))), "csr")


def _has_squares(values: Array) -> bool:
    return bool(values.shape[1] == values.shape[2] <= MOST_BLOCK)


def _read_torch(x: Array, recheck: bool) -> Stored:
    if x.dense_dim():
        raise ValueError("a has a dense axis, but must have two sparse ones")
    form = str(x.layout).removeprefix("torch.sparse_")
    if form == "csc":
        return wrap(form, x.values(), x.row_indices(), x.ccol_indices(), x.shape, recheck)
    if form == "csr" or (form == "bsr" and _has_squares(x.values())):
        return wrap(form, x.values(), x.col_indices(), x.crow_indices(), x.shape, recheck)
    x = x if form == "coo" else x.to_sparse_coo()
    x = x.coalesce() if x.requires_grad else x  # only then do its values have derivatives
    pair = x._indices()  # PyTorch's documented way into a tensor that may have repeats
    return wrap("coo", x.values() if x.requires_grad else x._values(), pair[0], pair[1], x.shape, recheck)


def read(x: Array, recheck: bool = True) -> Stored:
    if not is_sparse(x):
        return _read_dense(x)
    if len(x.shape) != 2:
        raise ValueError(f"a has shape {tuple(x.shape)}, but must have two axes")
    if library_of(type(x)).name == "PyTorch":
        return _read_torch(x, recheck)
    if x.format in ("csr", "csc") or (x.format == "bsr" and _has_squares(x.data)):
        end = max(int(x.indptr[-1]), 0) if len(x.indptr) else 0  # they may have room to spare
        return wrap(x.format, x.data[:end], x.indices[:end], x.indptr, x.shape, recheck)
    x = x if x.format == "coo" else x.tocoo(copy=True)
    return wrap("coo", x.data, x.row, x.col, x.shape, recheck)
