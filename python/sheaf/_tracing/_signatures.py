"""What an operator takes and gives, from the description of the library's operation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._libraries import DType

Size = Any  # an integer, a compiler's symbol for one, or a NumPy array with one for each member
Shape = tuple[Size, ...]
UNBOUNDED = 2**63 - 1
# Operators that consist of several operations, and the operation whose first result has the same shape.
COMPOSITES = {"adjugate": "inverse", "fit_inverse": "pinv", "completed": "copy_hermitian"}
_MAKE_THEIR_LAST = ("gemm", "gemv", "copy")


class Side(NamedTuple):
    sizes: int  # a bit for each named size. The side is the least of those, and of `most`.
    most: int
    may_lack: bool

    @property
    def is_one_size(self) -> bool:
        return self.most == UNBOUNDED and self.sizes.bit_count() == 1


class Role(NamedTuple):
    name: str
    element: str
    sides: tuple[Side, ...]

    @property
    def axes(self) -> int:
        """Of one member. A double comes as a pair of words."""
        return 1 if self.element == "double" else len(self.sides)

    @property
    def is_floating(self) -> bool:
        return self.element in ("own", "real")

    def dtype(self, own: DType) -> DType:
        return own if self.element == "own" else np.finfo(own).dtype if self.is_floating else np.dtype("i4")


def anywhere(condition: Size) -> bool:
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def choose(condition: Size, first: Size, second: Size) -> Size:
    if isinstance(condition, np.ndarray):
        return np.where(condition, first, second)
    return first if condition else second


def shorter(first: Size, second: Size) -> Size:
    return choose(first < second, first, second)


def joined(shapes: Sequence[Shape]) -> Shape | None:
    """The shape that all broadcast to."""
    result: list[Size] = [1] * max(map(len, shapes))
    for shape in shapes:
        for k, length in enumerate(shape, len(result) - len(shape)):
            if result[k] == 1:
                result[k] = length
            elif length != 1 and length != result[k]:
                return None
    return tuple(result)


class Signature:
    """An operator with all its options. `info` is among its results only if `options` asks for it."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        model = COMPOSITES.get(name)
        records, usual = _native.describe(model or name, {} if model else options)
        roles = [Role(x[0], x[1], tuple(Side(*side) for side in x[4] if side)) for x in records]
        self.name, self.given, self.options = name, options, options if model else dict(usual)
        self.inputs = [role for role, x in zip(roles, records, strict=True) if x[2]]
        self.inputs = self.inputs[:-1] if name in _MAKE_THEIR_LAST else self.inputs
        self.results = [role for role, x in zip(roles, records, strict=True) if x[3]][: 1 if model else None]
        self.places = {role.name: k for k, role in enumerate(self.results)}
        self.order = [role.name for role in roles]
        self.optional = [role.name for role in roles if role.name in self.options]
        self.has_info = not model and roles[-1].name == "info"

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value}' for key, value in self.given.items())})"

    def with_options(self, **options: Size) -> Signature:
        return signature(self.name, **self.given | options)

    def result_sides(self, members: Sequence[Shape]) -> list[Shape] | None:
        """From those of the inputs, unless they disagree."""
        pairs = [
            pair
            for role, x in zip(self.inputs, members, strict=True)
            for pair in zip(role.sides, x, strict=False)
        ]
        sizes = {side.sizes: size for side, size in reversed(pairs) if side.is_one_size}

        def length(side: Side) -> Size:
            bounds = [size for bit, size in sizes.items() if side.sizes & bit]
            return reduce(shorter, bounds + [side.most] * (side.most != UNBOUNDED))

        if any(anywhere(length(side) != size) for side, size in pairs):
            return None
        return [tuple(map(length, role.sides)) for role in self.results]


@lru_cache(maxsize=1024)
def signature(name: str, /, **options: Size) -> Signature:
    """The same object each time, since caches tell them by identity."""
    return Signature(name, options)
