"""A call as XLA's custom call, which native/xla.c answers. _native.pyi gives its form."""

from collections.abc import Sequence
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
jnp, mlir = jax.numpy, import_module("jax.interpreters.mlir")
TARGET = "sheaf"
FACTOR_LETTERS = 18  # from i to z
_SOLVES = ("solve", "solve_positive", "solve_triangular", "trsm", "potrs", "getrs")
_primitive = import_module("jax.extend.core").Primitive("sheaf_custom_call")


def _sharding_rule(batch: Shape, inputs: Sequence[Shape], results: Sequence[Shape]) -> str:
    """In Shardy's notation. The batch's axes are common factors, and every other axis is its own."""
    sizes = list(batch)

    def factor(k: int) -> str:
        return chr(ord("i") + k) if k < FACTOR_LETTERS else f"z_{k - FACTOR_LETTERS + 1}"

    def mapping(shape: Shape) -> str:
        common = len(batch) if shape[: len(batch)] == batch else 0
        numbers = [*range(common), *range(len(sizes), len(sizes) + len(shape) - common)]
        sizes.extend(shape[common:])
        return f"[{', '.join(map(factor, numbers))}]"

    left, right = (", ".join(map(mapping, shapes)) for shapes in (inputs, results))
    lengths = ", ".join(f"{factor(k)}={size}" for k, size in enumerate(sizes))
    return f"#sdy.op_sharding_rule<({left})->({right}) {{{lengths}}}, custom>"


def _tables(call: Call) -> Array:
    roles = (*call.signature.inputs, *call.signature.results)
    pairs = zip(roles, (*call.layouts, *call.result_layouts()), strict=True)
    tables = {role.name: layout.table.words for role, layout in pairs if layout}
    return np.concatenate([tables[name] for name in call.signature.order if name in tables])


def _lower(ctx: Array, *inputs: Array, call: Call, types: Sequence[Array]) -> Array:
    """As for JAX's own factorizations, the compiler may give each device its part of the batch."""
    operator, first, extra = call.signature, call.layouts[0], {}
    numbers = [*operator.options.values(), first.count if first else operator.results[0].axes]
    attributes = {"operation": operator.name, "numbers": np.array(numbers, float)}
    if first:
        attributes["tables"] = _tables(call)
    elif batch := types[0].shape[: types[0].ndim - operator.results[0].axes]:
        rule = _sharding_rule(batch, [x.shape for x in ctx.avals_in], [x.shape for x in types])
        extra["mhlo.frontend_attributes"] = mlir.ir_attribute({"num_batch_dims": str(len(batch))})
        extra["sdy.sharding_rule"] = mlir.ir.Attribute.parse(rule)
    return jax.ffi.ffi_lowering(TARGET, extra_attributes=extra)(ctx, *inputs, **attributes)


def _custom_call(call: Call, arrays: Sequence[Array], batch: Shape = ()) -> list[Array]:
    """The inputs of a call on stacks each have the whole batch, or only copies of one member."""
    whole = call.with_options(info=True) if call.signature.has_info else call
    pairs = list(zip(arrays, whole.signature.inputs, strict=True))
    shapes = [x.shape if call.layouts[0] else batch + x.shape[x.ndim - role.axes :] for x, role in pairs]
    types = tuple(whole_types(whole, jax.typeof(arrays[0]), shapes))
    inputs = [x + 1 if role.element == "index" else x for x, role in pairs]
    found = _primitive.bind(*[_tables(whole)] if call.layouts[0] else [], *inputs, call=whole, types=types)
    return [
        x - 1 if role.element == "index" else x
        for role, x in zip(call.signature.results, found, strict=False)
    ]


def whole_types(call: Call, first: Array, shapes: Sequence[Shape]) -> list[Array]:
    """Of the results, unsharded, from the first input's type and every input's shape."""
    whole = jax.NamedSharding(first.sharding.mesh, jax.sharding.PartitionSpec())
    return [
        first.update(shape=shape, dtype=role.dtype(first.dtype), weak_type=False, sharding=whole)
        for shape, role in zip(call.result_shapes(shapes), call.signature.results, strict=True)
    ]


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
    (x,) = _custom_call(call, [*factors, moved.reshape((*kept, b.shape[-2], -1))], kept)
    return [jnp.where(is_finite, jnp.moveaxis(x.reshape(moved.shape), places, shared), jnp.nan)]


def _product(call: Call, a: Array, b: Array) -> Array:
    """XLA's own needs no copies of a factor that is broadcast."""
    options, framework = call.signature.options, framework_of(library_of(type(a)))
    if call.signature.name == "gemv":
        return framework.einsum("...ij,...j->...i", a, b)
    x, y = (Batch(z).op(options[name]).values for z, name in ((a, "trans_a"), (b, "trans_b")))
    return framework.einsum("...ij,...jk->...ik", x, y) * options["alpha"]


def lowered(call: Call, arrays: Sequence[Array], devices: int) -> list[Array]:
    """For a program that the compiler divides among so many devices."""
    operator, shapes = call.signature, [x.shape for x in arrays]
    batches = [] if call.layouts[0] else call.batches(shapes)
    batch = joined([(), *batches]) or ()
    if not (call.layouts[0].count if call.layouts[0] else prod(batch)):
        return [jnp.zeros(x.shape, x.dtype) for x in whole_types(call, jax.typeof(arrays[0]), shapes)]
    if not batch:
        return _custom_call(call, arrays)
    is_partial = [prod(x) != 1 and prod(x) != prod(batch) for x in batches]
    if any(is_partial) and operator.name in ("gemm", "gemv"):
        return [_product(call, *arrays)]
    if is_partial[0] and operator.name in _SOLVES and operator.options.get("side") != dense.RIGHT:
        own = joined([*batches[:-1], (1,) * len(batch)]) or ()
        if own != batch and devices == 1 and not operator.given.get("info") and arrays[-1].size:
            return _by_columns(call, arrays, batch, own)
    copies = tuple(min(length, devices) for length in batch)  # of a shared member: each shard needs one
    arrays = [
        jnp.broadcast_to(x, (copies if prod(own) == 1 and role.sides else batch) + x.shape[len(own) :])
        for x, own, role in zip(arrays, batches, operator.inputs, strict=True)
    ]
    return _custom_call(call, arrays, batch)


_primitive.multiple_results = True
_primitive.def_abstract_eval(lambda *_, call, types: types)
mlir.register_lowering(_primitive, _lower)
for _platform, _handler in _native.xla_handlers().items():
    jax.ffi.register_ffi_target(TARGET, _handler, platform=_platform)
jax.ffi.register_ffi_target_as_batch_partitionable(TARGET)
