"""The sparse matrix that users hold."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Complex, Integral, Real
from operator import index
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _native
from .._entry import uncompiled
from .._libraries import NUMPY, Array, DType, library_of
from .._options import CONJ_TRANS, NO_TRANS, TRANS
from . import _reading, _writing
from ._algebra import BLOCKS, Stored, combine, convert, diagonal
from ._integers import holds_integers, largest, require_exact
from ._pattern import FLIPPED, FORMATS, MOST_BLOCK, SORTED
from ._products import conjugate, multiply


class Matrix:
    """A sparse matrix, or a batch of them with one pattern, in arrays of NumPy, CuPy or PyTorch.

    `a` is a sparse array of SciPy, CuPy or PyTorch, or a dense array. CSR, CSC, COO and BSR keep their
    arrays, so values that are written there later are seen. Indices that others hold are checked again before
    they are used, unless `recheck=False` promises that they never change.

    >>> a = sheaf.sparse.Matrix(scipy.sparse.csr_array([[1.0, 2.0], [0.0, 3.0]]))
    >>> a @ np.ones(2), (a @ a + a.T).to_scipy().nnz
    (array([3., 3.]), 4)
    """

    __module__ = "sheaf.sparse"  # its name in pickles
    __array_ufunc__ = None  # leaves x @ a to __rmatmul__
    _kept: Stored
    _parameter: Array = None  # PyTorch's, whose present values stand for the kept ones
    _transposed = _conjugated = False
    _whole = False  # whether the values stand for integers

    @uncompiled
    def __init__(self, a: Array, *, recheck: bool = True) -> None:
        if isinstance(a, Matrix):
            vars(self).update(vars(a))
        else:
            self._kept = _reading.read(a, recheck)
            self._read_from(a)

    @property
    def _stored(self) -> Stored:
        """Since the matrix was made, its parameter may have been converted, frozen or thawed."""
        if self._parameter is None:
            return self._kept
        pattern = self._kept.pattern
        values = _reading.accept_beside(
            self._parameter, "values", pattern.library, pattern.device, "the matrix"
        )
        return Stored(pattern, _reading.flat_values(pattern, values))

    def _with_source(self, values: Array) -> Matrix:
        """For a matrix that was made from these values."""
        if self._kept.pattern.library.is_parameter(values):
            self._parameter = values
        return self._read_from(values)

    def _view(self, transposed: bool, conjugated: bool) -> Matrix:
        view = _matrix(self._kept, transposed, conjugated, self._whole)
        view._parameter = self._parameter
        return view

    def _read_from(self, source: Array) -> Matrix:
        """Notes whether the values were integers. Their repeats must then add up exactly."""
        self._whole = holds_integers(source)
        if self._whole and not self._stored.pattern.known & SORTED:
            require_exact("a sum", self._total(), lambda: self._moduli().asformat("coo").values)
        return self

    def _detached(self) -> Matrix:
        pattern, values = self._stored
        return _matrix(Stored(pattern, pattern.library.detached(values)), self._transposed, self._conjugated)

    def _moduli(self) -> Matrix:
        return _matrix(Stored(self._stored.pattern, abs(self._stored.values)), self._transposed)

    def _total(self) -> float:
        """A bound on any sum of entries."""
        return largest(self._stored.values) * self._stored.pattern.entries

    @classmethod
    @uncompiled
    def csr(
        cls, values: Array, indices: Array, indptr: Array, shape: Sequence[int], *, recheck: bool = True
    ) -> Matrix:
        """From SciPy's three arrays, in any of the libraries. Values of shape (count, nnz) make a batch."""
        return _matrix(_reading.wrap("csr", values, indices, indptr, shape, recheck))._with_source(values)

    @classmethod
    @uncompiled
    def csc(
        cls, values: Array, indices: Array, indptr: Array, shape: Sequence[int], *, recheck: bool = True
    ) -> Matrix:
        """Likewise, by columns."""
        return _matrix(_reading.wrap("csc", values, indices, indptr, shape, recheck))._with_source(values)

    @classmethod
    @uncompiled
    def bsr(
        cls, values: Array, indices: Array, indptr: Array, shape: Sequence[int], *, recheck: bool = True
    ) -> Matrix:
        """Likewise, with a square of values for each index."""
        return _matrix(_reading.wrap("bsr", values, indices, indptr, shape, recheck))._with_source(values)

    @classmethod
    @uncompiled
    def coo(
        cls, values: Array, row: Array, col: Array, shape: Sequence[int], *, recheck: bool = True
    ) -> Matrix:
        """From each entry's value and position. Those that share a position add up."""
        return _matrix(_reading.wrap("coo", values, row, col, shape, recheck))._with_source(values)

    @property
    def shape(self) -> tuple[int, ...]:
        """(m, n), or for a batch (count, m, n)."""
        pattern, values = self._stored
        return *values.shape[:-1], *(pattern.shape[::-1] if self._transposed else pattern.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> DType:
        return self._stored.pattern.library.dtype(self._stored.values)

    @property
    def device(self) -> str:
        return self._stored.pattern.device

    @property
    def format(self) -> str:
        form = self._stored.pattern.format
        return FLIPPED.get(form, form) if self._transposed else form

    @property
    def nnz(self) -> int:
        """The stored entries of one member, with repeats and zeros, but without padding."""
        pattern = self._stored.pattern
        return int((pattern.cols >= 0).sum()) if pattern.format in ("ell", "sell") else pattern.entries

    def __repr__(self) -> str:
        size = "×".join(map(str, self.shape))
        return f"<sparse.Matrix {size} {self.dtype} on {self.device}, {self.format}, {self.nnz:,} entries>"

    @property
    def T(self) -> Matrix:
        """The transpose, which shares the arrays."""
        return self._view(not self._transposed, self._conjugated)

    @property
    def H(self) -> Matrix:
        """The adjoint, likewise."""
        return self.T.conj()

    def conj(self) -> Matrix:
        """The conjugate, likewise."""
        return self._view(self._transposed, self.dtype.kind == "c" and not self._conjugated)

    def __getitem__(self, members: int | slice) -> Matrix:
        """Members of a batch, on the same pattern."""
        pattern, values = self._stored
        if values.ndim != 2 or isinstance(members, tuple):
            raise TypeError("only the members of a batch can be indexed")
        values, library = values[members if isinstance(members, slice) else index(members)], pattern.library
        values = values if library.is_contiguous(values) else library.copy(values, self.dtype)
        pattern.has_relatives = True
        return _matrix(Stored(pattern, values), self._transposed, self._conjugated, self._whole)

    @property
    def values(self) -> Array:
        """The stored values, to read or write. A conjugate gives a copy."""
        pattern, values = self._stored
        values = conjugate(pattern.library, values) if self._conjugated else values
        values = _writing.shaped_values(Stored(pattern, values))
        return values.swapaxes(-1, -2) if self._transposed and pattern.format == "bsr" else values

    @uncompiled
    def with_values(self, values: Array) -> Matrix:
        """The same pattern with other values, not copied. One more axis before theirs makes a batch.

        The result stays as it is if the arrays that this matrix shares change.
        """
        original, own = self._stored
        pattern, library = original.unshared(own), original.library
        given = _reading.accept_beside(values, "values", library, pattern.device, "the matrix")
        if self._transposed and pattern.format == "bsr" and given.ndim > 2:
            given = given.swapaxes(-1, -2)
        values = _reading.flat_values(pattern, given)
        if original.shared and library.may_overlap(values, own):
            values = library.copy(values, library.dtype(values))
        return _matrix(Stored(pattern, values), self._transposed)._with_source(given)

    @uncompiled
    def check(self) -> None:
        """Reads the indices anew, and names a bad one. A GPU's products need this to see a change."""
        pattern, values = self._stored
        pattern.plans.clear()
        pattern.snapshot = None
        pattern.check(values)

    @uncompiled
    def astype(self, dtype: DTypeLike) -> Matrix:
        """A copy, with indices of its own."""
        dtype = np.dtype(dtype)
        if dtype.char not in "fdFD" or not dtype.isnative or (self.dtype.kind, dtype.kind) == ("c", "f"):
            wanted = "float32, float64, " * (self.dtype.kind == "f") + "complex64 or complex128"
            raise TypeError(f"dtype is {dtype}, but must be {wanted}")
        pattern, values = self._stored
        pattern.check_if_shared(values)
        values = pattern.library.copy(values[..., : pattern.entries], dtype)
        values = conjugate(pattern.library, values) if self._conjugated else values
        return _matrix(Stored(pattern.copy(), values), self._transposed)

    def copy(self) -> Matrix:
        return _matrix(self.astype(self.dtype)._stored, self._transposed, whole=self._whole)

    def __getstate__(self) -> dict[str, Any]:
        """Arguments of public calls, so that later releases can read it. Padded formats go as CSR."""
        pattern = self._stored.pattern
        own = (self.T if self._transposed else self)._detached()
        is_padded = pattern.format in ("ell", "sell")
        parameter = None if is_padded else self._parameter  # a module's copy then has the matrix on its own
        return {
            "constructor": "csr" if is_padded else pattern.format,
            "arrays": (own.asformat("csr") if is_padded else own.copy()).arrays(),
            "shape": pattern.shape,
            "format": pattern.format,
            "block": pattern.block or None,
            "transposed": self._transposed,
            "integers": self._whole,
            "parameter": parameter,
            "conjugated": self._conjugated and parameter is not None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        a: Matrix = getattr(Matrix, state["constructor"])(*state["arrays"], state["shape"])
        if a.format == state["format"]:
            a = a.copy()
        else:
            a = a.asformat(state["format"], block=state["block"], memory_limit=2**62)
        self._kept, self._transposed, self._whole = a._stored, state["transposed"], state["integers"]
        self._parameter, self._conjugated = state["parameter"], state["conjugated"]

    @uncompiled
    def _converted(self, form: str, part: str = "all", block: int = 0, memory_limit: int = 0) -> Stored:
        pattern, values = self._stored
        if self._conjugated and not self._transposed:
            values = conjugate(pattern.library, values)
        trans = (CONJ_TRANS if self._conjugated else TRANS) if self._transposed else NO_TRANS
        return convert(Stored(pattern, values), form, trans, part, block, memory_limit)

    def asformat(self, format: str, *, block: int | None = None, memory_limit: int | None = None) -> Matrix:
        """A new matrix in "csr", "csc", "coo", "ell", "sell" or "bsr", sorted and with repeats added up.

        `block` is the side of BSR's squares (4), or the rows of SELL's slices (32). A result of more than
        `memory_limit` bytes is refused. By default, that is one that padding makes 32 times as large as CSR,
        and over 256 MB.
        """
        if format not in (choices := FORMATS[:-1]):
            raise ValueError(f"format is {format!r}, but must be one of {', '.join(choices)}")
        if block is not None and format not in BLOCKS:
            raise TypeError(f"{format} has no block")
        if block is not None and not 1 <= index(block) <= MOST_BLOCK:
            raise ValueError(f"block is {block}, but must be 1 to {MOST_BLOCK}")
        if memory_limit is not None and not memory_limit >= 1:
            raise ValueError(f"memory_limit is {memory_limit}, but must be positive")
        converted = self._converted(format, "all", index(block or 0), int(min(memory_limit or 0, 2**62)))
        return _matrix(converted, whole=self._whole)

    def toarray(self) -> Array:
        """The dense matrix, or stack."""
        return self._converted("dense").values.reshape(self.shape)

    def tril(self, k: int = 0) -> Matrix:
        """The lower triangle as CSR: with the diagonal, or for k = -1 without it."""
        if k not in (0, -1):
            raise ValueError(f"k is {k}, but must be 0 or -1")
        return _matrix(self._converted("csr", "below" if k else "lower"), whole=self._whole)

    def triu(self, k: int = 0) -> Matrix:
        """The upper triangle as CSR: with the diagonal, or for k = 1 without it."""
        if k not in (0, 1):
            raise ValueError(f"k is {k}, but must be 0 or 1")
        return _matrix(self._converted("csr", "above" if k else "upper"), whole=self._whole)

    @uncompiled
    def diagonal(self) -> Array:
        """As a dense vector, or one for each member."""
        found = diagonal(self._stored)
        return conjugate(self._stored.pattern.library, found) if self._conjugated else found

    def _plain(self, is_checked: bool = False) -> Stored:
        """Checked, and with no transposition or conjugation pending. It may share the indices."""
        pattern, values = self._stored
        if self._transposed and pattern.format not in FLIPPED:
            return (
                self._converted("bsr", block=pattern.block)
                if self.format == "bsr"
                else self._converted("csr")
            )
        if not is_checked:
            pattern.check_if_shared(values)
        values = conjugate(pattern.library, values) if self._conjugated else values
        return Stored(pattern.flipped() if self._transposed else pattern, values)

    def _given_away(self, is_moved: bool = False) -> Stored:
        """Indices go with all the values that they have, or else in a copy."""
        pattern = self._stored.pattern
        if self._conjugated or pattern.has_relatives:
            return self.copy()._plain()
        plain = self._plain()
        if not is_moved and self.format not in ("ell", "sell"):
            pattern.share()
        return plain

    @uncompiled
    def arrays(self) -> tuple[Array, Array, Array]:
        """What the constructor of its format takes: `values, indices, indptr`, or `values, row, col`."""
        if self.format in ("ell", "sell"):
            raise ValueError(f"{self.format} has no such arrays: convert the matrix first")
        return _writing.arrays(self._given_away())

    @uncompiled
    def to_scipy(self) -> Array:
        """A sparse array of SciPy. On the host it shares the arrays."""
        return _writing.to_scipy(self._given_away(is_moved=self.device != "cpu"))

    @uncompiled
    def to_cupy(self) -> Array:
        """A sparse array of CuPy. On a GPU it shares the arrays."""
        return _writing.to_cupy(self._given_away(is_moved=self.device == "cpu"))

    @uncompiled
    def to_torch(self, device: object = None) -> Array:
        """A sparse tensor. On the same device it shares the arrays, unless they must be sorted first."""
        return _writing.to_torch(self._given_away(), device)

    @uncompiled
    def _combine(self, other: Matrix, is_product: bool, beta: float = 1) -> Matrix:
        if self.ndim == 3 or other.ndim == 3:
            raise ValueError("a batch has no sparse sum or product: work on its members or its values")
        context, dtype, _ = _native.join({"a": self._stored.values, "b": other._stored.values})
        if self.shape[1] != other.shape[0] if is_product else self.shape != other.shape:
            raise ValueError(f"a has shape {self.shape} and b has {other.shape}, which does not match")
        whole = self._whole and other._whole
        if whole:
            require_exact(
                "a product" if is_product else "a sum",
                self._total() * other._total() if is_product else self._total() + other._total(),
                lambda: self._moduli()._combine(other._moduli(), is_product).values,
            )
        a = self._plain()
        b = other._plain(is_checked=other._stored.pattern is self._stored.pattern)
        a, b = (
            x
            if context.library.dtype(x.values) == dtype
            else Stored(x.pattern, context.library.copy(x.values, dtype))
            for x in (a, b)
        )
        return _matrix(combine(a, b, is_product, beta), whole=whole)

    @uncompiled
    def _multiply(self, x: Array, from_left: bool) -> Array:
        stored = self._stored
        library, size = library_of(type(x)), stored.pattern.shape[not self._transposed]
        x = library.follow(x, "x")
        if not x.ndim or x.shape[-1 if from_left or x.ndim == 1 else -2] != size:
            wanted = f"(..., k, {size})" if from_left else f"(..., {size}, k)"
            raise ValueError(f"x has shape {tuple(x.shape)}, but must have ({size},) or {wanted}")
        if self._whole and holds_integers(x):
            x = library.copy(x, self.dtype, "x")
            require_exact(
                "a product", self._total() * largest(x), lambda: self._moduli()._multiply(abs(x), from_left)
            )
        flips = from_left and x.ndim > 1
        function = multiply
        if NUMPY is not library is stored.pattern.library and any(map(library.is_traced, (x, stored.values))):
            from ._derivatives import product as function  # which imports PyTorch
        y = function(stored, self._transposed, self._conjugated, x.swapaxes(-1, -2) if flips else x)
        return y.swapaxes(-1, -2) if flips else y

    def __matmul__(self, x: Array) -> Array:
        return self._combine(_operand(x), True) if _is_sparse(x) else self._multiply(x, False)

    def __rmatmul__(self, x: Array) -> Array:
        return _operand(x)._combine(self, True) if _is_sparse(x) else self.T._multiply(x, True)

    def rmatvec(self, x: Array) -> Array:
        """The adjoint's product. With `matvec`, it lets SciPy take the matrix as a LinearOperator."""
        return self.H @ x

    matvec = matmat = __matmul__
    rmatmat = rmatvec

    def __add__(self, b: Array) -> Matrix:
        return self._combine(_operand(b), False) if _is_sparse(b) else NotImplemented

    def __radd__(self, a: Array) -> Matrix:
        return _operand(a) + self if _is_sparse(a) else NotImplemented

    def __sub__(self, b: Array) -> Matrix:
        return self._combine(_operand(b), False, -1) if _is_sparse(b) else NotImplemented

    def __rsub__(self, a: Array) -> Matrix:
        return _operand(a) - self if _is_sparse(a) else NotImplemented

    @uncompiled
    def _scaled(self, scalar: complex, divides: bool) -> Matrix:
        """The precision stays the matrix's."""
        is_real = isinstance(scalar, Real)
        result = self.astype(self.dtype if is_real else np.promote_types(self.dtype, np.complex64))
        values, factor = result._stored.values, float(scalar.real) if is_real else complex(scalar)
        if divides:
            values /= factor
        else:
            values *= factor
        result._whole = self._whole and isinstance(scalar, Integral) and not divides
        if result._whole:
            require_exact("a multiple", result._total(), lambda: result._moduli().asformat("coo").values)
        return result

    def __mul__(self, scalar: complex) -> Matrix:
        return self._scaled(scalar, False) if _is_scalar(scalar) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, scalar: complex) -> Matrix:
        return self._scaled(scalar, True) if _is_scalar(scalar) else NotImplemented

    def __neg__(self) -> Matrix:
        return self * -1


def _is_sparse(x: Array) -> bool:
    return type(x) is not np.ndarray and (isinstance(x, Matrix) or _reading.is_sparse(x))


def _is_scalar(x: object) -> bool:
    return isinstance(x, Complex)


def _operand(x: Array) -> Matrix:
    return Matrix(x, recheck=False)


def _matrix(
    stored: Stored, transposed: bool = False, conjugated: bool = False, whole: bool = False
) -> Matrix:
    matrix = Matrix.__new__(Matrix)
    matrix._kept, matrix._transposed, matrix._conjugated = stored, transposed, conjugated
    matrix._whole = whole
    return matrix
