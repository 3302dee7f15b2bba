"""To the other libraries' sparse arrays. Each is imported only here, when it is asked for."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from .._layouts import MOST_SIDE
from .._libraries import Array
from ._algebra import Stored, convert
from ._pattern import SORTED


def shaped_values(a: Stored) -> Array:
    pattern, values = a
    values = values[..., : pattern.entries]
    if pattern.format != "bsr":
        return values
    return values.reshape((*values.shape[:-1], pattern.length, pattern.block, pattern.block))


def arrays(a: Stored) -> tuple[Array, Array, Array]:
    pattern = a.pattern
    if pattern.format == "coo":
        return shaped_values(a), pattern.rows[:], pattern.cols[:]
    return shaped_values(a), pattern.indices[: pattern.length], pattern.starts[:]


def _fitted(a: Stored, formats: str) -> Stored:
    """As CSR, unless the library has its format. No library has squares that reach past the matrix."""
    pattern = a.pattern
    if a.values.ndim == 2:
        raise ValueError("the matrix is a batch, which the library lacks: take one member, as in a[0]")
    if pattern.format in formats.split() and not any(side % pattern.square for side in pattern.shape):
        return a
    return convert(a, "csr")


def _moved(a: Stored, move: Callable[[Array], Array]) -> list[Array]:
    return [move(x) for x in arrays(a)]


def to_scipy(a: Stored) -> Array:
    """SciPy's constructors may narrow the indices, in a copy. So an empty array is given them afterwards."""
    sparse, a = import_module("scipy.sparse"), _fitted(a, "csr csc coo bsr")
    pattern = a.pattern
    values, first, second = _moved(a, pattern.library.to_host)
    result = getattr(sparse, f"{pattern.format}_array")(pattern.shape, dtype=values.dtype)
    result.data = values
    if pattern.format != "coo":
        result.indices, result.indptr = first, second
        return result
    if hasattr(result, "coords"):  # since SciPy 1.13
        result.coords = first, second
    else:
        result.row, result.col = first, second
    result.has_canonical_format = bool(pattern.known & SORTED)
    return result


def to_cupy(a: Stored) -> Array:
    cupy, sparse, a = import_module("cupy"), import_module("cupyx.scipy.sparse"), _fitted(a, "csr csc coo")
    pattern = a.pattern
    if pattern.device == "cpu":
        values, first, second = _moved(a, lambda x: cupy.array(pattern.library.to_host(x)))
    else:
        values, first, second = _moved(a, lambda x: x if isinstance(x, cupy.ndarray) else cupy.from_dlpack(x))
    parts = (values, (first, second)) if pattern.format == "coo" else (values, first, second)
    if kind := getattr(sparse, f"{pattern.format}_array", None):
        return kind(parts, shape=pattern.shape)
    if pattern.entries > MOST_SIDE:
        raise ValueError(f"the matrix has {pattern.entries} entries, but this CuPy has only 32-bit indices")
    return getattr(sparse, f"{pattern.format}_matrix")(parts, shape=pattern.shape, copy=first.itemsize == 8)


def _pair(torch: Array, rows: Array, cols: Array) -> Array:
    """COO's indices in one tensor: the one that they came in, if there is one."""
    together = rows.untyped_storage().data_ptr() == cols.untyped_storage().data_ptr()
    if len(rows) and together and cols.storage_offset() == rows.storage_offset() + len(rows):
        return rows.as_strided((2, len(rows)), (len(rows), 1)).long()
    return torch.stack([rows, cols]).long()


def to_torch(a: Stored, device: object) -> Array:
    """PyTorch's compressed formats must be sorted and without repeats."""
    torch, a = import_module("torch"), _fitted(a, "csr csc coo bsr")
    form, shape = a.pattern.format, a.pattern.shape
    if form != "coo" and not _is_sorted(a):
        a = convert(a, form, block=a.pattern.block)
    take = {"NumPy": torch.from_numpy, "CuPy": torch.from_dlpack}.get(a.pattern.library.name, lambda x: x)
    values, first, second = _moved(a, lambda x: take(x) if device is None else take(x).to(device))
    options = {"device": values.device, "check_invariants": False}
    if form == "coo":
        is_sorted = bool(a.pattern.known & SORTED)
        return torch.sparse_coo_tensor(
            _pair(torch, first, second), values, shape, is_coalesced=is_sorted, **options
        )
    return getattr(torch, f"sparse_{form}_tensor")(second, first, values, shape, **options)


def _is_sorted(a: Stored) -> bool:
    """The library does not tell for BSR, so its squares are checked as the entries of CSR."""
    pattern = a.pattern
    if pattern.format == "bsr":
        shape = pattern.shape[0] // pattern.block, pattern.shape[1] // pattern.block
        pattern = replace(pattern, format="csr", shape=shape, block=0)
        pattern.check(a.values)
    return bool(pattern.known & SORTED)
