"""The direct solver."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _native
from .._contexts import Context, keep_for_graphs, needing_warm_up
from .._entry import uncompiled
from .._errors import NOT_FINITE, member_name, overflow_message, raise_failures
from .._libraries import Array, library_of
from .._options import CONJ_TRANS, NO_TRANS, TRANS, choice, is_positive_definite, positive
from .._turns import Turns
from ._algebra import Stored
from ._matrix import Matrix
from ._operands import Batch, Stack, conformed, new_like, to_batch
from ._systems import System, as_columns, is_list_of_matrices, read_matrices, renew

ORDERINGS = ["auto", "metis", "amd", "natural", "given"]  # in the order of direct.h
COUNTS = ["info", "rank", "replaced", "reanalysed", "refinements", "iterations"]
ERRORS = ["backward_error", "componentwise_error"]
OUTCOME = np.dtype(  # sheaf_direct_outcome
    {"names": COUNTS + ERRORS, "formats": ["i4"] * len(COUNTS) + ["f8"] * len(ERRORS), "itemsize": 48}
)
Outcomes = NDArray[Any]
POSITIVE_LOWER, POSITIVE_AS_STORED = 1, 2  # from direct.h
NOT_HERMITIAN = -7


class Analysis(NamedTuple):
    """Pivot k is a[row_order[k], col_order[k]]. `nnz` counts one system's L + U, or L alone for Cholesky."""

    rank: int
    ordering: str
    nnz: int
    flops: float
    row_order: NDArray[np.int32]
    col_order: NDArray[np.int32]


def _read_orders(ordering: Array, systems: list[System], listed: bool) -> list[NDArray[np.int32]]:
    if listed and len(ordering) != len(systems):
        raise ValueError(f"ordering must be a name, or a list of {len(systems)}, like a")
    orders = []
    for system, given in zip(systems, ordering if listed else [ordering], strict=True):
        order, n = library_of(type(given)).to_host(given), system.shape[-1]
        if order.shape != (n,) or not np.array_equal(np.sort(order), np.arange(n)):
            raise ValueError(f"the ordering of {system.name} must hold each of 0 to {n - 1} once")
        orders.append(order.astype(np.int32))
    return orders


class Factors:
    """The factors of sparse systems, which `factor` makes. Threads take turns at them.

    >>> a = scipy.sparse.csr_array([[0.0, 2.0], [-4.0, 0.0]])
    >>> f = sheaf.sparse.factor(a)
    >>> f.refactor(2 * a.data)
    >>> f.solve(np.array([4.0, 8.0])), f.nnz
    (array([-1.,  1.]), 2)
    """

    __module__ = "sheaf.sparse"  # its name in pickles

    @uncompiled
    def __init__(
        self,
        a: Array,
        *,
        assume_a: str = "gen",
        lower: bool | None = None,
        ordering: Array = "auto",
        tol: float | None = None,
        refine: bool = True,
        dtype: DTypeLike | None = None,
        check: bool = True,
    ) -> None:
        is_positive, matrices = is_positive_definite(assume_a), read_matrices(a)
        self._listed = is_list_of_matrices(a)
        self.dtype = (
            reduce(np.promote_types, (x.dtype for x in matrices.values()))
            if dtype is None
            else np.dtype(dtype)
        )
        matrices = {
            name: x if x.dtype == self.dtype else x.astype(self.dtype) for name, x in matrices.items()
        }
        reads_upper = is_positive and lower is not None and not lower
        self._systems = [System(x, name, reads_upper) for name, x in matrices.items()]
        own = [system.own(x) for system, x in zip(self._systems, matrices.values(), strict=True)]
        first = self._systems[0]
        self._batch_shape = (len(matrices),) if self._listed else first.shape[:-2]
        self._library, self.device = first.pattern.library, first.pattern.device
        self._context, self._turns = Context(self._library, self.device), Turns()

        named = isinstance(ordering, str)
        kind = choice("ordering", ordering, ORDERINGS[:-1]) if named else ORDERINGS.index("given")
        orders = [] if named else _read_orders(ordering, self._systems, self._listed)
        if positive("tol", tol) >= 1:
            raise ValueError(f"tol is {tol}, but must be under 1")
        reading = POSITIVE_AS_STORED if lower is None else POSITIVE_LOWER
        options = reading if is_positive else 0, kind, tol or 0, not refine
        ordering = ordering if named else orders if self._listed else orders[0]
        self._options: dict[str, Any] = dict(
            assume_a=assume_a, lower=lower, ordering=ordering, tol=tol, refine=refine
        )
        stored = self._stored(own)
        with self._turn(waits=True):
            descriptors = [pattern.describe(values) for pattern, values in stored]
            self._handle = _native.direct_analyse(self._context.handle, descriptors, orders, options)
        self.nbytes = _native.direct_bytes(self._handle)
        self._factor(own, stored, check)

    def __getstate__(self) -> dict[str, Any]:
        """The arguments of `factor`, with the latest values. Loading factors them anew."""
        return {
            "a": self._matrices if self._listed else self._matrices[0],
            "dtype": self.dtype,
            **self._options,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Factors.__init__(self, **state, check=False)

    def _stored(self, matrices: list[Matrix]) -> list[Stored]:
        return [system.stored(x) for system, x in zip(self._systems, matrices, strict=True)]

    @contextmanager
    def _turn(self, waits: bool) -> Iterator[None]:
        with self._turns.lock:
            self._context.follow_threads()
            if self.device != "cpu":
                self._context.follow_stream()
            if self._context.capturing:
                if waits:
                    raise RuntimeError(
                        "of the direct solver, a graph can capture only refactor with check=False"
                    )
                keep_for_graphs(self)
            with needing_warm_up(self._context):
                yield

    @cached_property
    def analyses(self) -> list[Analysis]:
        """One for each pattern."""
        with self._turns.lock:
            facts = [_native.direct_describe(self._handle, p) for p in range(len(self._systems))]
        return [
            Analysis(rank, ORDERINGS[kind], nnz, flops, *(np.frombuffer(x, np.int32) for x in orders))
            for rank, kind, nnz, flops, *orders in facts
        ]

    @property
    def nnz(self) -> int:
        """The entries in the factors of all systems."""
        return sum(x.nnz for x in self.analyses) * (1 if self._listed else prod(self._batch_shape))

    def __repr__(self) -> str:
        count = prod(self._batch_shape)
        size = f"{count:,} system{'s' * (count != 1)}, {self.dtype}"
        return f"<sparse.Factors of {size} on {self.device}, {self.nnz:,} entries>"

    def _operand(self, x: Batch, name: str) -> tuple[Context, Batch]:
        """In the factors' type, and with a member for each system."""
        context, dtype, _ = _native.join({name: x.values if isinstance(x, Stack) else x})
        if context.library is not self._library:
            raise TypeError(f"{name} is from {context.library.name}, but a is from {self._library.name}")
        if context.device != self.device:
            raise ValueError(f"{name} is on {context.device}, but a is on {self.device}")
        if dtype.kind == "c" and self.dtype.kind != "c":
            raise TypeError(f"{name} is complex, but the factors are real")
        return context, conformed(x, self.dtype, self._batch_shape, name)

    def _factor(self, matrices: list[Matrix], stored: list[Stored], check: bool) -> None:
        context, values = self._operand(as_columns(stored), "values")
        with self._turn(waits=check):
            _native.direct_refactor(self._handle, values.export(context))
            self._matrices = self._factored = matrices
        if check:
            self._raise_failures(self.outcomes())

    def _restore(self, matrices: list[Matrix]) -> None:
        """Within a turn. A backward pass needs the factors that its forward pass had."""
        if self._factored is not matrices:
            context, values = self._operand(as_columns(self._stored(matrices)), "values")
            _native.direct_refactor(self._handle, values.export(context))
            self._factored = matrices

    @uncompiled
    def refactor(self, values: Array, *, check: bool = True) -> None:
        """Factors new values on the old analysis. Failures are as in `factor`, and do no lasting harm.

        `values` is like the `values` of the matrix, or SciPy's `data`, or is a matrix with the same indices.
        For a list of matrices it is a list of those. With check=False, a GPU only queues the work.
        """
        own = renew(self._systems, values, self._listed)
        self._factor(own, self._stored(own), check)

    @uncompiled
    def outcomes(self) -> Outcomes:
        """What the factors show without a right-hand side: a record for each system, as from `solve`."""
        outcomes = np.zeros(prod(self._batch_shape), OUTCOME)
        with self._turn(waits=True):
            self._restore(self._matrices)
            _native.direct_solve(self._handle, outcomes)
        return outcomes.reshape(self._batch_shape)

    def _read_right_side(self, b: Array) -> Batch:
        x = to_batch(b, "b")
        if not isinstance(x, Stack):
            if (count := len(x.layout.rows),) != self._batch_shape:
                raise ValueError(f"b has {count} members, but a's batch is {self._batch_shape}")
            return x
        shape = tuple(x.result().shape)
        if self._batch_shape and len(shape) == 2:
            x = Stack(x.library, x.values[..., None], vectors=True)
        if tuple(x.values.shape[:-2]) not in ((), self._batch_shape, (1,) * len(self._batch_shape)):
            wanted = (
                "(n,), ({0}, n) or ({0}, n, k)".format(*self._batch_shape)
                if self._batch_shape
                else "(n,) or (n, k)"
            )
            raise ValueError(f"b has shape {shape}, but must have {wanted}")
        return x

    def _solve(self, matrices: list[Matrix], b: Batch, trans: int) -> tuple[Batch, Outcomes]:
        if b.library.dtype(b.values).kind == "c" and self.dtype.kind != "c":
            return self._solve_by_parts(matrices, b.packed(), trans)
        context, b = self._operand(b, "b")
        x = new_like(b)
        outcomes = np.zeros(prod(self._batch_shape), OUTCOME)
        with self._turn(waits=True):
            self._restore(matrices)
            _native.direct_solve(self._handle, outcomes, trans, b.export(context), x.export(context))
        return x, outcomes.reshape(self._batch_shape)

    def _solve_by_parts(self, matrices: list[Matrix], b: Batch, trans: int) -> tuple[Batch, Outcomes]:
        """A complex right-hand side for real factors."""
        parts = (self._solve(matrices, b.like(x), trans) for x in (b.values.real, b.values.imag))
        (re, first), (im, second) = parts
        is_worse = (first["info"] == 0) & ~(second["componentwise_error"] <= first["componentwise_error"])
        return re.like(re.values + 1j * im.values), np.where(is_worse, second, first)

    def _solve_with_gradients(self, matrices: list[Matrix], b: Batch, trans: int) -> tuple[Batch, Outcomes]:
        from ._derivatives import Solver, solution  # which imports PyTorch

        if self._listed or not isinstance(b, Stack):
            raise TypeError("a sparse solve has derivatives only on one pattern, and for an array b")

        def apply(columns: Array, how: int) -> Array:
            return self._solve(matrices, to_batch(columns, "b"), how)[0].values

        (a,), is_hermitian = matrices, is_positive_definite(self._options["assume_a"])
        flags = a._transposed, a._conjugated, is_hermitian, self._options["lower"]
        x, outcomes = self._solve(matrices, b.like(b.library.detached(b.values)), trans)
        solver = Solver(a._stored.pattern, *flags, apply)
        return x.like(solution(solver, trans, x.values, a._stored.values, b.values)), outcomes

    @uncompiled
    def solve(self, b: Array, *, trans: str = "N", check: bool = True, full_output: bool = False) -> Array:
        """Solves a @ x = b, or with `trans` of "T" or "H" the transposed or adjoint system. It waits.

        For one matrix, `b` has shape (n,) or (n, k). For many it has (count, n), (count, n, k), or (n,) for
        all, or is a list or a `Ragged`. The result has the factors' precision.

        A failure raises `BatchError`; with check=False that system's solution is NaN. With `full_output` the
        result is `(x, outcomes)`, a NumPy array with each system's `info`, `backward_error` and more.
        """
        code = (NO_TRANS, TRANS, CONJ_TRANS)[choice("trans", trans, ["N", "T", "H"])]
        b, matrices = self._read_right_side(b), self._matrices
        moves = b.library.is_traced(b.values) or any(
            self._library.is_traced(a._stored.values) for a in matrices
        )
        x, outcomes = (self._solve_with_gradients if moves else self._solve)(matrices, b, code)
        if check:
            self._raise_failures(outcomes, b)
        return (x.result(), outcomes) if full_output else x.result()

    def _diagnose(self, b: Batch | None, index: tuple[int, ...], code: int) -> str | None:
        if code == NOT_HERMITIAN:
            kind = "Hermitian" if self.dtype.kind == "c" else "symmetric"
            return f"{member_name(index)} is not {kind} (set lower to read one triangle)"
        if code != NOT_FINITE or b is None or self.outcomes()["info"][index] == NOT_FINITE:
            return None
        place = str(list(index)) if index else ""
        if not np.isfinite(b.library.to_host(b.member(index))).all():
            return f"b{place} is not finite"
        return overflow_message(index)

    def _raise_failures(self, outcomes: Outcomes, b: Batch | None = None) -> None:
        raise_failures(outcomes["info"], "singular", outcomes["rank"], partial(self._diagnose, b))


def factor(
    a: Array,
    *,
    assume_a: str = "gen",
    lower: bool | None = None,
    ordering: Array = "auto",
    tol: float | None = None,
    refine: bool = True,
    dtype: DTypeLike | None = None,
    check: bool = True,
) -> Factors:
    """Analyses and factors a square sparse matrix, a batch with one pattern, or a list of any patterns.

    With assume_a="pos", the method is Cholesky's. The matrix must be Hermitian, or store just one of its
    triangles. With lower=True or lower=False, only the lower or the upper triangle is read. `ordering` is
    "auto", "metis", "amd", "natural", or the columns in the order of elimination.

    Solutions are refined unless refine=False, and fail unless their componentwise backward error is under
    `tol`: 1e-13, or 5e-5 in single precision. A system that is singular to working precision, or cannot be
    factored, raises `BatchError`, unless check=False.

    >>> pattern = sheaf.sparse.Matrix(scipy.sparse.csr_array([[1.0, 1.0], [0.0, 1.0]]))
    >>> f = sheaf.sparse.factor(pattern.with_values(np.array([[1.0, 1.0, 1.0], [2.0, 0.0, 4.0]])))
    >>> f.solve(np.array([2.0, 2.0]))
    array([[0. , 2. ],
           [1. , 0.5]])
    """
    return Factors(
        a, assume_a=assume_a, lower=lower, ordering=ordering, tol=tol, refine=refine, dtype=dtype, check=check
    )


@uncompiled
def solve(a: Array, b: Array, *, check: bool = True, full_output: bool = False, **options: Array) -> Array:
    """Solves a @ x = b in one call, in the wider precision of the two. The options are those of `factor`.

    >>> sheaf.sparse.solve(scipy.sparse.csr_array([[1e-20, 1.0], [1.0, 1.0]]), np.array([1.0, 2.0]))
    array([1., 1.])
    """
    matrices = list(read_matrices(a).values())
    precision = np.finfo(_native.join({"b": library_of(type(b)).detached(b)})[1]).dtype
    options.setdefault("dtype", reduce(np.promote_types, (x.dtype for x in matrices), precision))
    factors = factor(matrices if is_list_of_matrices(a) else matrices[0], check=False, **options)
    return factors.solve(b, check=check, full_output=full_output)
