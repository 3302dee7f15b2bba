"""PyTorch's reverse mode for products with dense arrays, and for solves.

In both, the values' gradient is a product g·xᴴ, of which only the pattern's entries are formed.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from .._libraries import Array
from .._options import CONJ_TRANS, NO_TRANS
from ._algebra import Stored
from ._pattern import Pattern
from ._products import multiply

torch: Any = import_module("torch")
Context = Any  # of an autograd function
COLUMNS_AT_ONCE = 16  # of g and x, which are gathered for every entry


def _positions(pattern: Pattern) -> tuple[Array, Array]:
    """Each value's row and column. Those of BSR may lie past the matrix."""
    rows, cols = pattern.rows, pattern.cols
    if pattern.starts is not None:
        lines = torch.repeat_interleave(pattern.starts.diff(), output_size=pattern.length)
        rows, cols = (lines, cols[: len(lines)]) if rows is None else (rows[: len(lines)], lines)
    if (side := pattern.square) == 1:
        return rows, cols
    within = torch.arange(side * side, device=rows.device)
    return (rows[:, None] * side + within // side).ravel(), (cols[:, None] * side + within % side).ravel()


def _sampled(pattern: Pattern, g: Array, rows: Array, x: Array, cols: Array) -> Array:
    """The entries of g·xᴴ at these positions."""
    if padding := pattern.square - 1:
        g, x = (torch.nn.functional.pad(y, (0, 0, 0, padding)) for y in (g, x))
    pieces = zip(g.split(COLUMNS_AT_ONCE, -1), x.conj().split(COLUMNS_AT_ONCE, -1), strict=True)
    return sum((y.index_select(-2, rows) * z.index_select(-2, cols)).sum(-1) for y, z in pieces)


def _fitted(gradient: Array, model: Array) -> Array:
    """With the model's shape and kind of number."""
    gradient = gradient if model.is_complex() else gradient.real
    return gradient.sum_to_size(model.shape) if gradient.ndim >= model.ndim else gradient.expand(model.shape)


def _require_positions(pattern: Pattern, values: Array) -> None:
    if values.requires_grad and pattern.format in ("ell", "sell"):
        raise TypeError(f"the values of {pattern.format} have no derivatives: use another format")


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Context, pattern: Pattern, transposed: bool, values: Array, x: Array) -> Array:
        ctx.pattern, ctx.transposed = pattern, transposed
        ctx.save_for_backward(values, x, pattern.starts, pattern.rows, pattern.cols)  # so a change is noticed
        return multiply(Stored(pattern, values), transposed, False, x)

    @staticmethod
    def backward(ctx: Context, g: Array) -> tuple[Array, ...]:
        (values, x, *_), pattern, of_values, of_x = ctx.saved_tensors, ctx.pattern, None, None
        if ctx.needs_input_grad[2]:
            rows, cols = _positions(pattern)[:: -1 if ctx.transposed else 1]
            sampled = _sampled(pattern, g, rows, x, cols)
            of_values = _fitted(torch.nn.functional.pad(sampled, (0, values.shape[-1] - len(rows))), values)
        if ctx.needs_input_grad[3]:
            of_x = _fitted(product(Stored(pattern, values), not ctx.transposed, True, g), x)
        return None, None, of_values, of_x


def product(a: Stored, transposed: bool, conjugated: bool, x: Array) -> Array:
    _require_positions(*a)
    values = a.values.conj().resolve_conj() if conjugated else a.values
    y = _Product.apply(a.pattern, transposed, values, x[:, None] if x.ndim == 1 else x)
    return y[..., 0] if x.ndim == 1 else y


class Solver(NamedTuple):
    """A = op(S) for a stored S, and a function that applies op(A)⁻¹ to plain tensors."""

    pattern: Pattern
    transposed: bool
    conjugated: bool
    is_hermitian: bool
    lower: bool | None  # the triangle of A that is read, if only one is
    apply: Callable[[Array, int], Array]

    def _shares(self, rows: Array, cols: Array) -> Array:
        """Each value's share of the gradient plus its adjoint. Two stored triangles have half each."""
        below = (cols - rows if self.transposed else rows - cols).sign()
        if self.lower is None:
            return torch.where((below == 0) | ((below > 0).any() & (below < 0).any()), 0.5, 1.0)
        return (1 + (below if self.lower else -below)) / 2

    def gradient(self, trans: int, g: Array, x: Array) -> Array:
        """Of the values, where that of op(A) is g·xᴴ."""
        rows, cols = _positions(self.pattern)
        i, j = (cols, rows) if self.transposed != (trans != NO_TRANS) else (rows, cols)
        found = _sampled(self.pattern, g, i, x, j)
        if self.is_hermitian:
            found = (found + _sampled(self.pattern, x, i, g, j)) * self._shares(rows, cols)
        return found.conj() if self.conjugated != (trans == CONJ_TRANS) else found


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Context, solver: Solver, trans: int, x: Array, values: Array, b: Array) -> Array:
        """`x` is a list that holds the solution, or None if that is still to be found."""
        x = solver.apply(b, trans) if x is None else x[0]
        ctx.solver, ctx.trans, ctx.b = solver, trans, b.new_empty(()).expand(b.shape)
        ctx.save_for_backward(values, x)
        return x

    @staticmethod
    def backward(ctx: Context, g: Array) -> tuple[Array, ...]:
        (values, x), solver, trans = ctx.saved_tensors, ctx.solver, ctx.trans
        if trans in (NO_TRANS, CONJ_TRANS):
            g = _Solve.apply(solver, NO_TRANS + CONJ_TRANS - trans, None, values, g)
        else:
            g = _Solve.apply(solver, NO_TRANS, None, values, g.conj()).conj()
        of_values = _fitted(solver.gradient(trans, -g, x), values) if ctx.needs_input_grad[3] else None
        return None, None, None, of_values, _fitted(g, ctx.b) if ctx.needs_input_grad[4] else None


def solution(solver: Solver, trans: int, x: Array, values: Array, b: Array) -> Array:
    """The plain solution `x`, as a function of the values and of b."""
    _require_positions(solver.pattern, values)
    return _Solve.apply(solver, trans, [x], values, b)
