"""A call's derivatives in both modes, from its rule. None stands for zeros."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from .._libraries import Array
from . import _factor_rules, _solve_rules, _spectral_rules
from ._batches import Batch, run
from ._calls import Call
from ._linear import ZERO, Linear, pull, push
from ._point import Point
from ._signatures import Role, Signature

RULES = _solve_rules.RULES | _factor_rules.RULES | _spectral_rules.RULES
COMPOSITE_BODIES = _solve_rules.COMPOSITE_BODIES
# The options that give the further results which a rule needs.
_NEEDS = {
    "qr": ("q",),
    "svd": ("u", "vh"),
    **dict.fromkeys(("eigh", "eigh_generalized", "eigh_range"), ("vectors",)),
}


@lru_cache(maxsize=256)
def _with_factors(operator: Signature) -> Signature:
    lacking = [x for x in _NEEDS.get(operator.name, ()) if not operator.options[x]]
    return operator.with_options(**dict.fromkeys(lacking, True)) if lacking else operator


def with_factors(call: Call) -> Call:
    """The call that also gives what its rule needs."""
    whole = _with_factors(call.signature)
    return call if whole is call.signature else Call(whole, *call[1:])


def wanted_of(call: Call, whole: Call, results: Sequence[Array]) -> list[Array]:
    """The results of `call`, among those of `whole`."""
    return [results[whole.signature.places[role.name]] for role in call.signature.results]


def _inputs(call: Call, arrays: Sequence[Array]) -> list[Batch | None]:
    each = zip(arrays, call.signature.inputs, call.layouts, strict=True)
    return [None if x is None else Batch.of(x, role, y, bool(call.layouts[0])) for x, role, y in each]


def _results(call: Call, arrays: Sequence[Array]) -> list[Batch | None]:
    each = zip(arrays, call.signature.results, call.result_layouts(), strict=True)
    return [None if x is None else Batch.of(x, role, y, bool(call.layouts[0])) for x, role, y in each]


def run_composite(call: Call, arrays: Sequence[Array]) -> list[Array]:
    body = COMPOSITE_BODIES[call.signature.name]
    return [body(*_inputs(call, arrays), **call.signature.options).values]


def _linearize(
    call: Call, arrays: Sequence[Array], results: Sequence[Array], moving: Sequence[bool], count: int
) -> tuple[Point, list[Linear]]:
    """The tangents of the first `count` results. A rule stops there."""
    inputs, whole = list(filter(None, _inputs(call, arrays))), with_factors(call)
    tangents = [Linear(batch=x.batch) if moves else ZERO for x, moves in zip(inputs, moving, strict=True)]
    places = wanted_of(call, whole, range(len(whole.signature.results)))
    if whole is call:
        point = Point(inputs, list(filter(None, _results(call, results))), tangents, call.signature.options)
    else:
        found = run(whole.signature.name, *inputs, **whole.signature.given)
        point = Point(inputs, found, tangents, whole.signature.options)
    ends = list(islice(RULES[call.signature.name](point), places[count - 1] + 1))
    point = point._replace(results=[point.results[k] for k in places])
    return point, [ends[k] if k < len(ends) else ZERO for k in places]


def _fitted(x: Batch | None, model: Batch, role: Role) -> Array:
    """With the model's type and batch."""
    if x is None:
        return None
    x = x.cast(model.dtype)
    if x.batch != model.batch:
        extra = len(x.batch) - len(model.batch)
        lengths = zip(x.batch[::-1], model.batch[::-1], strict=False)
        summed = [-3 - k for k, (own, due) in enumerate(lengths) if due == 1 and own != 1]
        values = x.values.sum(tuple(summed), keepdims=True) if summed else x.values
        values = values.sum(tuple(range(extra))) if extra > 0 else values
        x = x.like(x.xp.broadcast_to(values, model.values.shape))
    return x.as_operand(role)


def forward(
    call: Call,
    arrays: Sequence[Array],
    results: Sequence[Array],
    tangents: Sequence[Array],
    needed: Sequence[int] | None = None,
) -> list[Array]:
    """The tangents of the results, or of those at the places `needed`."""
    needed = needed or range(len(results))
    point, ends = _linearize(call, arrays, results, [x is not None for x in tangents], max(needed) + 1)
    starts = {x: y for x, y in zip(point.tangents, _inputs(call, tangents), strict=True) if y}
    found = push(starts, [x if k in needed else ZERO for k, x in enumerate(ends)])
    return list(map(_fitted, found, point.results, call.signature.results))


def reverse(
    call: Call,
    arrays: Sequence[Array],
    results: Sequence[Array],
    cotangents: Sequence[Array],
    wanted: Sequence[bool],
) -> list[Array]:
    """The inputs' cotangents, with PyTorch's convention for complex numbers."""
    given = _results(call, cotangents)
    if not any(given):
        return [None] * len(arrays)
    point, ends = _linearize(call, arrays, results, wanted, max(k for k, x in enumerate(given, 1) if x))
    found = pull([(x, y) for x, y in zip(ends, given, strict=True) if x and y], point.tangents)
    return list(map(_fitted, found, point.inputs, call.signature.inputs))
