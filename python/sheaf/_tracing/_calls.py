"""A traced call, as one operator on arrays of one type whose members have all their axes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from operator import is_
from typing import Any, NamedTuple, NoReturn, Protocol

import numpy as np

from .._errors import ShapeError
from .._layouts import Layout, as_side, layout_of
from .._libraries import Array, DType, Library, floating, library_of
from .._native import dense
from .._ragged import Packed, finished
from ._signatures import COMPOSITES, Role, Shape, Signature, joined, signature

MOST_REMEMBERED = 1024


class Call(NamedTuple):
    """All but the arrays. A ragged operand is its flat values, and a plain one has no layout."""

    signature: Signature
    layouts: tuple[Layout | None, ...]  # of the inputs
    check: bool = False
    names: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"{self.signature}{f' on {self.layouts[0]}' if self.layouts[0] else ''}"

    def with_options(self, **options: Array) -> Call:
        return self._replace(signature=self.signature.with_options(**options))

    def operands(self, arrays: Sequence[Array]) -> list[Array]:
        """As the extension takes them."""
        return [Packed(x, y, False) if y else x for x, y in zip(arrays, self.layouts, strict=True)]

    def batches(self, shapes: Sequence[Shape]) -> list[Shape]:
        """The batch's axes in each input of a call on stacks."""
        return [x[: len(x) - role.axes] for role, x in zip(self.signature.inputs, shapes, strict=True)]

    def _refuse(self, shapes: Sequence[Shape]) -> NoReturn:
        _explain(self.signature, self.operands(_stand_ins(self.signature, shapes)), self.names)

    def result_layouts(self) -> list[Layout | None]:
        if not (first := self.layouts[0]):
            return [None] * len(self.signature.results)
        is_even = all(x.count == first.count for x in self.layouts if x)
        sides = is_even and self.signature.result_sides([(x.rows, x.cols) if x else () for x in self.layouts])
        if not sides:
            self._refuse([(x.length,) if x else (first.count, 2) for x in self.layouts])
        words = [[as_side(np.broadcast_to(side, first.count)) for side in pair] for pair in sides]
        return [first.relative(x[0], x[1] if x[1:] else None) if x else None for x in words]

    def result_shapes(self, shapes: Sequence[Shape]) -> list[Shape]:
        if first := self.layouts[0]:
            return [(x.length if x else first.count,) for x in self.result_layouts()]
        batches = self.batches(shapes)
        batch = joined(batches)
        sides = self.signature.result_sides([x[len(y) :] for x, y in zip(shapes, batches, strict=True)])
        if batch is None or sides is None:
            self._refuse(shapes)
        return [(*batch, *x) for x in sides]

    def mapped(self, arrays: Sequence[Array], axes: Sequence[int | None], size: int) -> list[Array]:
        """Under vmap, which adds these axes. Each result has it first. A failure is NaN."""
        library = library_of(type(arrays[0]))
        framework, xp = framework_of(library), library.xp
        arrays = [x[None] if k is None else xp.moveaxis(x, k, 0) for x, k in zip(arrays, axes, strict=True)]
        shapes = [tuple(x.shape[1:]) for x in arrays]
        results = self.result_shapes(shapes)
        if not self.layouts[0]:
            lengths = list(map(len, self.batches(shapes)))
            arrays = [x[:, *[None] * (max(lengths) - k)] for x, k in zip(arrays, lengths, strict=True)]
            return framework.bind(self._replace(check=False), arrays)
        tiled = tuple(x and layout_of(*np.tile(x.sizes, (int(size), 1)).T) for x in self.layouts)
        flat = [
            xp.broadcast_to(x, (size, *shape)).reshape((size * shape[0], *shape[1:]))
            for x, shape in zip(arrays, shapes, strict=True)
        ]
        found = framework.bind(Call(self.signature, tiled), flat)
        return [x.reshape((size, *shape)) for x, shape in zip(found, results, strict=True)]


class Framework(Protocol):
    """What PyTorch and JAX do differently. The modules `_torch` and `_jax` are one each."""

    def bind(self, call: Call, arrays: Sequence[Array]) -> list[Array]: ...
    def constant(self, x: Array) -> Array: ...
    def einsum(self, formula: str, x: Array, y: Array) -> Array: ...
    def concatenate(self, x: Array, y: Array, axis: int) -> Array: ...
    def take_along_rows(self, x: Array, columns: Array) -> Array: ...


@cache
def framework_of(library: Library) -> Framework:
    framework: Any = import_module({"PyTorch": "._torch", "JAX": "._jax"}[library.name], __package__)
    checked: Framework = framework
    return checked


_as_they_are: dict[object, tuple[Framework, Call]] = {}  # the calls whose operands need no change


def remember(known: dict[object, Any], key: object, value: object) -> None:
    if len(known) >= MOST_REMEMBERED:
        known.clear()
    known[key] = value


def values_of(x: Array) -> Array:
    return x.values if isinstance(x, Packed) else x


def _stand_ins(operator: Signature, shapes: Sequence[Shape]) -> list[Array]:
    types = (role.dtype(np.dtype(float)) for role in operator.inputs)
    return [np.broadcast_to(np.zeros((), x), tuple(map(int, y))) for x, y in zip(types, shapes, strict=True)]


def _explain(operator: Signature, operands: Sequence[Array], names: tuple[str, ...]) -> NoReturn:
    """The extension has the words for operands that do not fit each other."""
    name, is_composite = COMPOSITES.get(operator.name, operator.name), operator.name in COMPOSITES
    getattr(dense, name)(*operands, **{} if is_composite else operator.given, names=names)
    raise ValueError(f"the operands of {operator} do not fit each other")


def common_type(library: Library, arrays: dict[str, Array]) -> DType:
    return library.widest(np.result_type(*(floating(library.dtype(x), name) for name, x in arrays.items())))


def _converted(library: Library, x: Array, dtype: DType, name: str) -> Array:
    """A traced integer cannot be looked at, so one that would be rounded becomes NaN."""
    source = library.dtype(x)
    if source == dtype:
        return x
    if dtype.kind == "i" and source.kind not in "iu":
        raise TypeError(f"{name} has type {x.dtype}, but must hold integers")
    if dtype.kind == "i":
        return library.cast(x.clip(max=2**31 - 2).clip(min=-1) if source.itemsize > 4 else x, dtype)
    if source.kind not in "iu" or not library.is_traced(x):
        return library.copy(x, dtype, name)
    result = library.cast(x, dtype)
    is_exact = (library.cast(result.real, source) == x) & (result.real < float(np.iinfo(source).max + 1))
    return library.xp.where(is_exact, result, np.nan)


def _of_one_type(library: Library, operator: Signature, arrays: dict[str, Array]) -> list[Array]:
    pairs = list(zip(operator.inputs, arrays.items(), strict=True))
    numbers = {name: x for role, (name, x) in pairs if role.is_floating}
    if operator.name in ("gemm", "gemv") and all(library.dtype(x).kind in "biu" for x in numbers.values()):
        raise TypeError(
            f"a traced product of the integers {' and '.join(numbers)} may be rounded: convert one"
        )
    dtype = common_type(library, numbers)
    return [_converted(library, x, role.dtype(dtype), name) for role, (name, x) in pairs]


def _lacking_axis(role: Role, x: Array) -> int | None:
    """As in NumPy, an array with one axis is a vector where its role allows that."""
    if role.axes != 2 or not (x.vectors if isinstance(x, Packed) else x.ndim == 1):
        return None
    return 1 if role.sides[1].may_lack else 0 if role.sides[0].may_lack else None


def _require_one_kind(operator: Signature, inputs: list[Array], names: tuple[str, ...]) -> None:
    library, is_ragged = library_of(type(values_of(inputs[0]))), isinstance(inputs[0], Packed)
    for role, x, name in zip(operator.inputs, inputs, names, strict=True):
        if (own := library_of(type(values_of(x)))) is not library:
            raise TypeError(f"{name} is from {own.name}, but {names[0]} is from {library.name}")
        if isinstance(x, Packed) != (is_ragged and bool(role.sides)):
            raise TypeError(f"{names[0]} and {name} must both be stacks, or both be lists or Ragged")
        if not is_ragged and x.ndim < role.axes and _lacking_axis(role, x) is None:
            raise ShapeError(f"{name} has {x.ndim} axes, but needs at least {role.axes}")


def _as_given(x: Array, role: Role, layout: Layout | None, missing: set[int], is_listed: bool) -> Array:
    """A result lacks the axes that the inputs lacked."""
    lacks = [side.may_lack and side.sizes in missing for side in role.sides]
    if layout:
        return Packed(x, layout.with_axes(1) if lacks[1:] == [True] else layout, is_listed)
    return x[..., *(0 if lacked else slice(None) for lacked in lacks)] if any(lacks) else x


def divert(name: str, inputs: list[Array], keywords: dict[str, Any]) -> Array:
    """Does what the extension's function of that name does. Ragged inputs come as `Packed`."""
    out = keywords.pop("out", None)
    if out is not None and any(x is not None for x in (out if isinstance(out, tuple) else [out])):
        raise TypeError("out does not go with operands that have derivatives or are being traced")
    keywords.pop("overwrite", None)
    key = name, *keywords.items(), *[isinstance(x, Packed) or (type(x), x.dtype, x.ndim) for x in inputs]
    if known := _as_they_are.get(key):
        results = known[0].bind(known[1], inputs)
    else:
        results = _adapt(name, inputs, keywords, key)
    return results[0] if len(results) == 1 else tuple(results)


def _adapt(name: str, inputs: list[Array], keywords: dict[str, Any], key: object) -> list[Array]:
    check, keep, names = keywords.pop("check", False), keywords.pop("keep", False), keywords.pop("names", ())
    operator = signature(name, **keywords)
    roles = operator.inputs
    names = names or tuple(role.name for role in roles)
    _require_one_kind(operator, inputs, names)

    inputs = [x.packed() if isinstance(x, Packed) else x for x in inputs]
    library = library_of(type(values_of(inputs[0])))
    arrays = _of_one_type(library, operator, dict(zip(names, map(values_of, inputs), strict=True)))
    layouts, missing, is_listed = [], set(), getattr(inputs[0], "listed", False)
    for k, (role, x) in enumerate(zip(roles, inputs, strict=True)):
        layouts.append(x.layout.with_axes(role.axes) if isinstance(x, Packed) else None)
        if (axis := _lacking_axis(role, x)) is not None:
            missing.add(role.sides[axis].sizes)
            arrays[k] = arrays[k] if layouts[k] else arrays[k][:, None] if axis else arrays[k][None]
        if layouts[k] and (role.axes == 1 or role.sides[1].may_lack):
            is_listed = x.listed

    call = Call(operator, tuple(layouts), bool(check), names)
    if all(map(is_, arrays, inputs)):
        remember(_as_they_are, key, (framework_of(library), call))
    found = zip(
        framework_of(library).bind(call, arrays), operator.results, call.result_layouts(), strict=True
    )
    results = [_as_given(x, role, layout, missing, is_listed) for x, role, layout in found]
    return results if keep else list(map(finished, results))
