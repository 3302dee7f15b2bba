"""Inputs that would lose something, without a word, on their way to an array of floating-point numbers."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray


def whole_limit(dtype: np.dtype[Any]) -> float:
    """Up to here, the type holds every integer."""
    return 2.0 ** (np.finfo(dtype).nmant + 1)


def _refuse_rounding(value: object, dtype: np.dtype[Any], argument: str) -> None:
    raise ValueError(
        f"{argument} holds the integer {value}, which {np.finfo(dtype).dtype} would round: "
        "convert it yourself to accept that"
    )


def require_exact(x: NDArray[Any], dtype: np.dtype[Any], argument: str) -> None:
    """A type holds an integer if it holds the part before the trailing zero bits."""
    x = x[x != 0]
    sizes = np.abs(x.astype(np.int64) if x.dtype.kind == "i" else x).astype(np.uint64)
    odd_parts = sizes // (sizes & (~sizes + np.uint64(1)))
    if (rounded := x[odd_parts > np.uint64(whole_limit(dtype))]).size:
        _refuse_rounding(rounded[0], dtype, argument)


def _may_have_masks(items: Sequence[object]) -> Iterator[object]:
    """From all levels of nested lists. It goes by types, which is fast for long lists of numbers."""
    while items:
        kinds = set(map(type, items))
        if any(hasattr(kind, "mask") for kind in kinds):
            yield from items
        if not any(issubclass(kind, list | tuple) for kind in kinds):
            return
        items = list(chain.from_iterable(x for x in items if isinstance(x, list | tuple)))


def to_numpy(x: object, argument: str) -> NDArray[Any]:
    """`numpy.asarray`, which drops masks, and rounds the integers that stand beside other numbers."""
    array = np.asarray(x)  # first, since it refuses lists that hold themselves
    if any(map(np.ma.is_masked, _may_have_masks([x]))):
        raise TypeError(f"{argument} has masked entries, which Sheaf cannot leave out: fill them first")
    if array.dtype.kind in "fc" and not hasattr(x, "dtype"):
        large = np.abs(array.real) >= whole_limit(array.dtype)
        for value in np.asarray(x, object)[large] if large.any() else ():
            number = value.item() if hasattr(value, "item") else value
            if isinstance(number, int) and number != float(number):
                _refuse_rounding(number, array.dtype, argument)
    return array
