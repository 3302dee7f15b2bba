"""H-matrices."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from operator import index
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._contexts import Context
from ._entry import uncompiled
from ._errors import ConvergenceError
from ._kernels import Function, has_complex_entries, read_kernel, read_points
from ._libraries import Array, DType, Library, floating, library_of
from ._options import CONJ_TRANS, NO_TRANS, TRANS, choice, positive
from ._turns import Turns

TYPES = {"f": 1, "d": 2, "F": 3, "D": 4}  # from batch.h
METHODS = ["gmres", "bicgstab", "cg"]  # in the order of krylov.h
PRECONDITIONERS = ["block-jacobi", None]  # in that of hmatrix.h


class SolveResult(NamedTuple):
    """With many columns, the figures are the largest."""

    x: Array
    iterations: int
    residual: float


class Stored:
    """The library's matrix, with a context of its own, at which threads take turns."""

    def __init__(self, context: Context, handle: object, shape: tuple[int, int], dtype: DType) -> None:
        self.context, self.handle, self.shape, self.dtype = context, handle, shape, dtype
        self.device, self._turns = _native.device_name(context.handle), Turns()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an HMatrix cannot be pickled or copied: pass its points, and build it there")

    @contextmanager
    def turn(self, vectors: Vectors) -> Iterator[None]:
        """The work goes on the stream of the vectors' library."""
        with self._turns.lock:
            self.context.follow_threads()
            if vectors.device != "cpu":
                self.context.library, self.context.device = vectors.library, vectors.device
                self.context.follow_stream()
            yield


class Vectors:
    """An operand as columns of the matrix's type. A real matrix takes a complex column as two."""

    def __init__(self, stored: Stored, x: Array, argument: str, rows: int) -> None:
        self.library = library = library_of(type(x))
        self.values = x = library.accept(x, argument)
        self.device, self.dtype = library.device(x), stored.dtype
        if x.ndim not in (1, 2) or x.shape[0] != rows:
            raise ValueError(f"{argument} has shape {tuple(x.shape)}, but must have ({rows},) or ({rows}, k)")
        if self.device not in ("cpu", stored.device):
            raise ValueError(f"{argument} is on {self.device}, but the matrix is on {stored.device}")
        if library.widest(self.dtype) != self.dtype:
            raise TypeError(f"the matrix has dtype {self.dtype}, which is not enabled in {library.name}")
        self.splits = floating(library.dtype(x), argument).kind == "c" and self.dtype.kind != "c"

    def columns(self, split: bool, copy: bool = False) -> Array:
        library, x = self.library, self.values[:, None] if self.values.ndim == 1 else self.values
        if split:
            parts = [x.real, x.imag] if self.splits else [x, library.xp.zeros_like(x)]
            x = library.xp.concatenate(parts, axis=1)
        if copy or library.dtype(x) != self.dtype or not _native.is_batch(library.export(x)):
            return library.copy(x, self.dtype)
        return x

    def result(self, y: Array, split: bool) -> Array:
        if split:
            y = y[:, : y.shape[1] // 2] + 1j * y[:, y.shape[1] // 2 :]
        return y[:, 0] if self.values.ndim == 1 else y


def _conjugate(library: Library, x: Array) -> Array:
    return library.accept(x.conj(), "x")  # PyTorch only notes it


class Operator:
    """An H-matrix, perhaps transposed or conjugated. SciPy's `aslinearoperator` takes it."""

    __array_ufunc__ = None  # leaves x @ h to __rmatmul__
    ndim = 2

    def __init__(self, stored: Stored, transposed: bool = False, conjugated: bool = False) -> None:
        self._stored, self._transposed, self._conjugated = stored, transposed, conjugated
        self.shape = stored.shape[::-1] if transposed else stored.shape
        self.dtype, self.device = stored.dtype, stored.device

    @property
    def T(self) -> Operator:
        """The transpose, which shares the storage."""
        return Operator(self._stored, not self._transposed, self._conjugated)

    @property
    def H(self) -> Operator:
        """The adjoint, likewise."""
        return Operator(self._stored, not self._transposed, not self._conjugated)

    @uncompiled
    def __matmul__(self, x: Array) -> Array:
        vectors = Vectors(self._stored, x, "x", self.shape[1])
        library, x = vectors.library, vectors.columns(vectors.splits)
        trans = (CONJ_TRANS if self._conjugated else TRANS) if self._transposed else NO_TRANS
        by_hand = self._conjugated and not self._transposed  # conj(H)·x = conj(H·conj(x))
        x = _conjugate(library, x) if by_hand else x
        y = library.empty((self.shape[0], x.shape[1]), self.dtype, x)
        with self._stored.turn(vectors):
            _native.hmatrix_multiply(
                self._stored.handle, library.waits, library.export(x), library.export(y), trans
            )
        return vectors.result(_conjugate(library, y) if by_hand else y, vectors.splits)

    def __rmatmul__(self, x: Array) -> Array:
        x = library_of(type(x)).accept(x, "x")
        rows = self.shape[0]
        if x.ndim not in (1, 2) or x.shape[-1] != rows:
            raise ValueError(f"x has shape {tuple(x.shape)}, but must have ({rows},) or (k, {rows})")
        return self.T @ x if x.ndim == 1 else (self.T @ x.T).T

    def rmatvec(self, x: Array) -> Array:
        """The adjoint's product."""
        return self.H @ x

    matvec = matmat = __matmul__
    rmatmat = rmatvec


class HMatrix(Operator):
    """The dense matrix A of a kernel over points, compressed so that ‖A − H‖ ≤ tol·‖A‖ in Frobenius's norm.

    `points` has shape (n,) or (n, d), for d up to 3, or (n, 3, 3) for the corners of triangles. `columns`
    gives the columns points of their own. `boxes` has the lower and upper corner of what each point stands
    for.

    `kernel` is "gaussian", "exponential" or "matern", with `length` and for the last `smoothness`; or, on
    triangles, "laplace" or "helmholtz", with `wavenumber`. Each also takes `shift`, for the diagonal. Or it
    is a function that returns A[i, j] for two flat NumPy arrays of indices.

    `tol` is by default 1e-4, or for a covariance with a shift as much less as `solve` needs. `device` and the
    precision of `dtype` are by default those of the points. `check_all` compares with every entry rather than
    with samples, as a function of up to 2²⁶ entries always is. `tol`, `nbytes`, `error`, `error_is_estimate`,
    `norm`, `largest_rank` and `mean_rank` describe the result.

    >>> x = np.linspace(0, 1, 2000)
    >>> h = sheaf.HMatrix(x, "gaussian", 1e-8, length=0.1, shift=1)
    >>> h.nbytes < 2000 * 2000 * 8 / 10, np.allclose(h.solve(h @ x), x, atol=1e-4)
    (True, True)
    """

    @uncompiled
    def __init__(
        self,
        points: Array,
        kernel: str | Function,
        tol: float | None = None,
        *,
        columns: Array = None,
        boxes: Array = None,
        column_boxes: Array = None,
        dtype: DTypeLike | None = None,
        device: str | None = None,
        check_all: bool = False,
        leaf_size: int | None = None,
        admissibility: float | None = None,
        memory_limit: int | None = None,
        seed: int = 0,
        **parameters: float,
    ) -> None:
        library = library_of(type(points))
        points = library.accept(points, "points")
        if columns is None and column_boxes is not None:
            raise TypeError("column_boxes needs columns")
        rows = read_points(points, "points", boxes, "boxes")
        cols = None if columns is None else read_points(columns, "columns", column_boxes, "column_boxes")
        shape = rows.length, (cols or rows).length
        if dtype is None:
            dtype = library.widest(floating(library.dtype(points), "points"))
            dtype = np.promote_types(dtype, np.complex64) if has_complex_entries(kernel, shape) else dtype
        dtype = np.dtype(dtype)
        if dtype.char not in TYPES or not dtype.isnative:
            raise TypeError(f"dtype is {dtype}, but must be float32, float64, complex64 or complex128")

        options = (
            positive("tol", tol),
            positive("admissibility", admissibility),
            positive("leaf_size", leaf_size),
            check_all,
            index(seed),
            int(positive("memory_limit", memory_limit)),
        )
        entries = read_kernel(kernel, parameters, dtype)
        context = Context(library, library.device(points) if device is None else str(device))
        handle = _native.hmatrix_build(context.handle, TYPES[dtype.char], rows, cols, entries, options)
        super().__init__(Stored(context, handle, shape, dtype))
        description = _native.hmatrix_describe(handle)
        self.nbytes, self.error, self.norm, self.largest_rank, self.mean_rank = description[:5]
        self.tol, self.error_is_estimate = description[5:]

    def __repr__(self) -> str:
        size = f"{self.shape[0]}×{self.shape[1]} {self.dtype}"
        error = f"{'estimated ' if self.error_is_estimate else ''}error {self.error:.1e}"
        return f"<HMatrix {size} on {self.device}, {self.nbytes:,} bytes, {error}>"

    @uncompiled
    def solve(
        self,
        b: Array,
        *,
        method: str = "gmres",
        tol: float | None = None,
        x0: Array = None,
        maxiter: int | None = None,
        restart: int | None = None,
        preconditioner: str | None = "block-jacobi",
        full_output: bool = False,
    ) -> Array:
        """An x with ‖b − H·x‖ ≤ tol·‖b‖ in each column of b, or else a `ConvergenceError`.

        `method` is "gmres", "bicgstab" or, for a positive definite matrix, "cg". `x0` is a guess. The
        defaults are a `tol` of 1e-8, or 1e-5 in single precision, a `maxiter` of 1,000 with the
        preconditioner and as many without, and a `restart` of 100 to 1,000. With `full_output` the result is
        `(x, iterations, residual)`.

        If neither a built-in covariance nor its solve was given a `tol`, the test is instead that x lies
        within 1e-3·‖x‖ of the dense matrix's solution.
        """
        if self.shape[0] != self.shape[1]:
            raise ValueError(f"the matrix has shape {self.shape}, but must be square")
        options = (
            choice("preconditioner", preconditioner, PRECONDITIONERS),
            choice("method", method, METHODS),
            x0 is not None,
            positive("tol", tol),
            positive("maxiter", maxiter),
            positive("restart", restart),
        )
        sides = Vectors(self._stored, b, "b", self.shape[0])
        library, split = sides.library, sides.splits
        b = sides.columns(split)
        x = library.empty(tuple(b.shape), self.dtype, b) if x0 is None else self._guess(x0, sides)
        with self._stored.turn(sides):
            iterations, residual, failure = _native.hmatrix_solve(
                self._stored.handle, library.export(b), library.export(x), options
            )
        x = sides.result(x, split)
        if failure is not None:
            error = ConvergenceError(failure)
            error.x, error.iterations, error.residual = x, iterations, residual
            raise error
        return SolveResult(x, iterations, residual) if full_output else x

    def _guess(self, x0: Array, sides: Vectors) -> Array:
        guess = Vectors(self._stored, x0, "x0", self.shape[1])
        if guess.library is not sides.library or guess.device != sides.device:
            raise TypeError(f"x0 must be like b: from {sides.library.name}, and on {sides.device}")
        if (shape := tuple(guess.values.shape)) != tuple(sides.values.shape):
            raise ValueError(f"x0 has shape {shape}, but b has {tuple(sides.values.shape)}")
        if guess.splits and not sides.splits:
            raise TypeError("x0 is complex, but the matrix and b are real")
        return guess.columns(sides.splits, copy=True)
