"""An array is a buffer or a DLPack capsule. native/operand.h describes operands, tables and their forms."""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from ._contexts import Context
from ._kernels import Kernel, Points
from .sparse._pattern import Descriptor

_Result = TypeVar("_Result")

def create(device: str, /) -> object: ...
def synchronize(context: object, /) -> None: ...
def device_name(context: object, /) -> str: ...

# Returns the number that is then in use.
def set_threads(context: object, threads: int, /) -> int: ...

# The context keeps the stream's owner alive.
def set_stream(context: object, owner: object, stream: int, /) -> None: ...

# `source` is read whenever the queued copy runs.
def queue_upload(context: object, target: object, source: object, /) -> None: ...

# With `exchange`, DLPack's table of C functions, the members are their library's own objects.
def survey(members: tuple[object, ...], exchange: object, /) -> tuple[bytearray, int] | None: ...
def is_batch(array: object, /) -> bool: ...

# The extension calls back what native/hooks.h lists.
def connect(hooks: ModuleType, /) -> None: ...

# The context, type and batch shape that these stacks or ragged batches have in common.
def join(operands: dict[str, Any], /) -> tuple[Context, np.dtype[Any], tuple[int, ...]]: ...

# The headers' constants, and a function for each operation of include/describe, all without their prefix.
# A function takes the operands that it reads, and returns those that it writes, but for `info`. Its keywords
# are its options, a flag for each optional result, and:
#   check      raise BatchError for a failure in `info`
#   overwrite  an input may become a result
#   out        the place for the result, or a tuple with a place or None for each
#   keep       return ragged results as `Packed`, for the next call
#   names      of the inputs, for messages
#   info       return `info` too, last
# A call with an input that PyTorch or JAX is tracing goes to the hook `divert` instead.
dense: Any

# For these options: each operand's name and element, whether it is read, whether it is a result, and its rows
# and columns, or None; then every option's name and value. A side is the bits of its named sizes, the most
# that it can be, and whether an input may lack it.
def describe(operation: str, options: dict[str, Any], /) -> tuple[Any, tuple[tuple[str, Any], ...]]: ...

# One for each of XLA's platforms. A call has the operands that are read, then the results, `info` among them.
# Indices count from 1. Its attributes are:
#   operation  the name
#   numbers    as doubles: the options, then the axes of a member of the first result, or if ragged the count
#   tables     if ragged: one for each operand that has axes. They are also the first input.
def xla_handlers() -> dict[str, object]: ...

# For the contexts of those calls.
def pool_set_threads(threads: int, /) -> None: ...
def pool_release() -> None: ...

# The options are the fields of sheaf_hmatrix_options up to memory_limit. The matrix keeps its context alive.
def hmatrix_build(
    context: object,
    type: int,
    rows: Points,
    cols: Points | None,
    kernel: Kernel,
    options: tuple[float, ...],
    /,
) -> object: ...

# Returns the bytes, the error, the norm, and the largest and the mean rank.
def hmatrix_describe(matrix: object, /) -> tuple[int, float, float, int, float, float, bool]: ...
def hmatrix_multiply(matrix: object, wait: bool, x: object, y: object, trans: int, /) -> None: ...

# The options are the preconditioner, and the fields of sheaf_krylov_options up to restart. Returns the
# iterations, the residual, and why it did not converge.
def hmatrix_solve(
    matrix: object, b: object, x: object, options: tuple[float, ...], /
) -> tuple[int, float, str | None]: ...

# Returns what is known of the indices.
def sparse_check(context: object, a: Descriptor, /) -> int: ...

# A plan for products lies in `storage`, a vector of that many bytes. A product's plan may be None.
def sparse_plan_bytes(context: object, trans: int, a: Descriptor, /) -> int: ...
def sparse_plan(context: object, trans: int, a: Descriptor, storage: object, /) -> object: ...
def sparse_multiply(a: Descriptor, plan: object, trans: int, values: Any, x: Any, /) -> Any: ...  # noqa: ANN401
def sparse_diagonal(a: Descriptor, values: Any, /) -> Any: ...  # noqa: ANN401

# The options are sheaf_conversion's format, trans, part, order, index_bits, block and most_bytes.
# `allocate` gets the result's entries, width and index bits. It gives what to return, and the arrays to fill.
def sparse_convert(
    context: object,
    a: Descriptor,
    options: tuple[int, ...],
    allocate: Callable[[int, int, int], tuple[_Result, Descriptor]],
    /,
) -> _Result: ...

# A·B, or else A + beta·B.
def sparse_combine(
    context: object,
    is_product: bool,
    beta: float,
    a: Descriptor,
    b: Descriptor,
    allocate: Callable[[int, int, int], tuple[_Result, Descriptor]],
    /,
) -> _Result: ...

# The options are sheaf_direct_options's positive, ordering, tolerance and unrefined. `orders` is empty unless
# they are given. The factors keep their context alive.
def direct_analyse(
    context: object, systems: list[Descriptor], orders: Sequence[object], options: tuple[float, ...], /
) -> object: ...

# Returns the rank, the ordering, the entries, the flops, and the orders of the rows and the columns.
def direct_describe(direct: object, pattern: int, /) -> tuple[int, int, int, float, bytes, bytes]: ...
def direct_bytes(direct: object, /) -> int: ...
def direct_refactor(direct: object, values: object, /) -> None: ...

# Without operands it only checks.
def direct_solve(
    direct: object, outcomes: object, trans: int = ..., b: object = ..., x: object = ..., /
) -> None: ...
def version() -> str: ...
