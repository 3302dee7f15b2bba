"""A call as XLA's custom call, which native/xla.c answers. _native.pyi gives its form."""

from collections.abc import Callable, Sequence
from importlib import import_module
from math import prod
from typing import Any

import numpy as np

from .. import _native
from .._libraries import Array, library_of
from .._native import dense
from ._batches import Batch
from ._calls import Call, framework_of
from ._signatures import Shape, joined

jax: Any = import_module("jax")
jnp = jax.numpy
TARGET = "sheaf"
_SOLVES = ("solve", "solve_positive", "solve_triangular", "trsm", "potrs", "getrs")

for _platform, _handler in _native.xla_handlers().items():
    jax.ffi.register_ffi_target(TARGET, _handler, platform=_platform)


def _custom_call(call: Call, *arrays: Array) -> list[Array]:
    """The inputs of a call on stacks each have the whole batch, or one member."""
    whole = call.with_options(info=True) if call.signature.has_info else call
    operator, first = whole.signature, call.layouts[0]
    shapes = whole.result_shapes([x.shape for x in arrays])
    types = [role.dtype(arrays[0].dtype) for role in operator.results]
    numbers = [*operator.options.values(), first.count if first else operator.results[0].axes]
    attributes = {"operation": operator.name, "numbers": np.array(numbers, float)}
    inputs = [
        x + 1 if role.element == "index" else x for x, role in zip(arrays, operator.inputs, strict=True)
    ]
    if first:
        pairs = zip(
            (*operator.inputs, *operator.results), (*call.layouts, *whole.result_layouts()), strict=True
        )
        tables = {role.name: layout.table.words for role, layout in pairs if layout}
        attributes["tables"] = np.concatenate([tables[name] for name in operator.order if name in tables])
        inputs.insert(0, attributes["tables"])
    found = jax.ffi.ffi_call(TARGET, list(map(jax.ShapeDtypeStruct, shapes, types)))(*inputs, **attributes)
    pairs = zip(call.signature.results, found, strict=False)
    return [x - 1 if role.element == "index" else x for role, x in pairs]


def _partitioned(call: Call, arrays: Sequence[Array], batch: Shape) -> list[Array]:
    """Tells the compiler that each device can work on its own part of the batch."""
    partitioning = import_module("jax.experimental.custom_partitioning")
    roles, shapes = (*call.signature.inputs, *call.signature.results), [x.shape for x in arrays]
    shapes += call.result_shapes(shapes)
    shared = [f"b{k}" for k in range(len(batch))]
    own = [[f"m{k}_{axis}" for axis in range(role.axes)] for k, role in enumerate(roles)]
    factors = [(*(shared if len(shape) > len(x) else ()), *x) for x, shape in zip(own, shapes, strict=True)]

    def compute(*parts: Array) -> list[Array]:
        return _custom_call(call, *parts)

    def partition(mesh: Array, _: Array, results: Array) -> tuple[Array, Callable[..., Array], Array, Array]:
        parts = (*results[0].sharding.spec, *[None] * len(batch))[: len(batch)]
        specs = [jax.sharding.PartitionSpec(*(parts if x[:1] == ("b0",) else ())) for x in factors]
        shardings = [jax.NamedSharding(mesh, x) for x in specs]
        return mesh, compute, shardings[len(arrays) :], tuple(shardings[: len(arrays)])

    rule = partitioning.SdyShardingRule(
        tuple(partitioning.ArrayMapping(*x) for x in factors[: len(arrays)]),
        tuple(partitioning.ArrayMapping(*x) for x in factors[len(arrays) :]),
        need_replication_factors=tuple(name for names in own for name in names),
    )
    function = partitioning.custom_partitioning(compute)
    function.def_partition(partition, sharding_rule=rule)
    return list(function(*arrays))


def _by_columns(call: Call, arrays: Sequence[Array], batch: Shape, own: Shape) -> list[Array]:
    """A solve whose matrices have only the batch `own`. Systems that share one become its columns."""
    *factors, b = arrays
    shared = [k for k, length in enumerate(own) if length == 1]
    places = list(range(len(batch) + 1 - len(shared), len(batch) + 1))  # just before the columns
    is_finite = jnp.isfinite(b).all((-2, -1), keepdims=True) | (not call.signature.has_info)
    moved = jnp.moveaxis(
        jnp.broadcast_to(jnp.where(is_finite, b, 0), (*batch, *b.shape[-2:])), shared, places
    )
    kept = moved.shape[: len(batch) - len(shared)]
    members = [x.shape[x.ndim - role.axes :] for x, role in zip(factors, call.signature.inputs, strict=False)]
    factors = [jnp.broadcast_to(x, own + y).reshape(kept + y) for x, y in zip(factors, members, strict=True)]
    (x,) = _partitioned(call, [*factors, moved.reshape((*kept, b.shape[-2], -1))], kept)
    return [jnp.where(is_finite, jnp.moveaxis(x.reshape(moved.shape), places, shared), jnp.nan)]


def _product(call: Call, a: Array, b: Array) -> Array:
    """XLA's own needs no copies of a factor that is broadcast."""
    options, framework = call.signature.options, framework_of(library_of(type(a)))
    if call.signature.name == "gemv":
        return framework.einsum("...ij,...j->...i", a, b)
    x, y = (Batch(z).op(options[name]).values for z, name in ((a, "trans_a"), (b, "trans_b")))
    return framework.einsum("...ij,...jk->...ik", x, y) * options["alpha"]


def lowered(call: Call, arrays: Sequence[Array], results: Sequence[Array]) -> list[Array]:
    """`results` has the types of those."""
    operator, batches = call.signature, call.batches([x.shape for x in arrays])
    batch = joined(batches) or ()
    if not (call.layouts[0].count if call.layouts[0] else prod(batch) != 0):
        return [jnp.zeros(x.shape, x.dtype) for x in results]
    if call.layouts[0] or not batch:
        return _custom_call(call, *arrays)
    is_partial = [prod(x) != 1 and prod(x) != prod(batch) for x in batches]
    if any(is_partial) and operator.name in ("gemm", "gemv"):
        return [_product(call, *arrays)]
    if is_partial[0] and operator.name in _SOLVES and operator.options.get("side") != dense.RIGHT:
        own = joined([*batches[:-1], (1,) * len(batch)]) or ()
        if own != batch and not operator.given.get("info") and arrays[-1].size:
            return _by_columns(call, arrays, batch, own)
    members = [x.shape[len(y) :] for x, y in zip(arrays, batches, strict=True)]
    is_shared = [
        prod(x) == 1 != prod(batch) and bool(y.sides) for x, y in zip(batches, operator.inputs, strict=True)
    ]
    arrays = [
        x.reshape(member) if shared else jnp.broadcast_to(x, batch + member)
        for x, member, shared in zip(arrays, members, is_shared, strict=True)
    ]
    return _partitioned(call, arrays, batch)
