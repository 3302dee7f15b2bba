"""An array is a buffer or a DLPack capsule. native/operand.h describes operands, tables and their forms."""

from ._kernels import Kernel, Points

def create(device: str, /) -> object: ...
def device_name(context: object, /) -> str: ...

# The context keeps the stream's owner alive.
def set_stream(context: object, owner: object, stream: int, /) -> None: ...

# `source` is read whenever the queued copy runs.
def queue_upload(context: object, target: object, source: object, /) -> None: ...

# With `exchange`, DLPack's table of C functions, the members are their library's own objects.
def survey(members: tuple[object, ...], exchange: object, /) -> tuple[bytearray, int] | None: ...
def is_batch(array: object, /) -> bool: ...

# Returns whether the last operand, if it is `info`, may hold a failure.
def run(
    context: object, wait: bool, name: str, options: tuple[float, ...], operands: list[object], /
) -> bool: ...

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
def hmatrix_describe(matrix: object, /) -> tuple[int, float, float, int, float]: ...
def hmatrix_multiply(matrix: object, wait: bool, x: object, y: object, trans: int, /) -> None: ...

# The options are the preconditioner, and the fields of sheaf_krylov_options up to restart. Returns the
# iterations, the residual, and why it did not converge.
def hmatrix_solve(
    matrix: object, b: object, x: object, options: tuple[float, ...], /
) -> tuple[int, float, str | None]: ...
def version() -> str: ...
