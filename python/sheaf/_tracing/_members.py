"""What users' functions need of the algebra of batches."""

from collections.abc import Callable, Sequence

import numpy as np

from .._layouts import Layout, layout_of
from .._libraries import Array, library_of
from .._native import dense
from .._ragged import Packed
from ._batches import DOWN, Batch
from ._calls import values_of


def misfit(a: Array, x: Array, b: Array) -> Array:
    """The squared norms of the columns of a @ x - b. Unlike the norms, they are smooth at 0."""
    is_vector = not isinstance(b, Packed) and b.ndim == 1
    fit = (dense.gemv if is_vector else dense.gemm)(a, x, keep=True)
    gaps = values_of(fit) - values_of(b.packed() if isinstance(b, Packed) else b)
    squares = (gaps * gaps.conj()).real
    if not isinstance(fit, Packed):
        return squares.sum(-1, keepdims=True) if is_vector else squares.sum(-2)
    sums = Batch(squares, fit.layout.with_axes(2)).total(DOWN)
    return Packed(sums.values, layout_of(fit.layout.cols), fit.listed).result()


def _as_matrices(values: Array, layout: Layout | None) -> Batch:
    """As in NumPy, a vector goes along the rows. Without a layout, each member has one number."""
    if layout is None:
        return Batch(values, layout_of(*np.ones((2, len(values)))))
    return Batch(values, layout_of(layout.cols, layout.rows) if layout.vectors else layout)


def broadcast(
    function: Callable[[Array, Array], Array], operands: Sequence[tuple[Array, Layout | None]]
) -> tuple[Array, Layout]:
    """Entry by entry, on two ragged batches whose sides differ."""
    if len({library_of(type(values)) for values, _ in operands}) > 1:
        raise TypeError("the operands are from different libraries")
    x, y = (_as_matrices(*operand) for operand in operands)
    if len(x.sides[0]) != len(y.sides[0]):
        raise ValueError(f"one operand has {len(x.sides[0])} members, but the other has {len(y.sides[0])}")
    for own, other, word in zip(x.sides, y.sides, ("rows", "columns"), strict=True):
        if (own != other).any() and (own != 1).any() and (other != 1).any():
            k = np.argmax(own != other)
            raise ValueError(
                f"member {k} has {own[k]} {word} in one operand and {other[k]} in the other, "
                "and neither has 1 in all members"
            )
    found = x.combine(function, y)
    assert found.layout
    is_vectors = all(layout is None or layout.vectors for _, layout in operands)
    return found.values, layout_of(found.layout.cols) if is_vectors else found.layout
