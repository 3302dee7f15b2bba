"""Sheaf's operators in JAX: one primitive, whose parameter is the call."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from math import prod
from typing import Any, cast

import numpy as np

from .._libraries import Array, Jax, library_of
from .._native import dense
from ._calls import Call
from ._derivatives import RULES, forward, reverse, run_composite, wanted_of, with_factors
from ._signatures import COMPOSITES, Shape, joined
from ._xla import lowered, whole_types

jax: Any = import_module("jax")
ad, batching, mlir = (import_module(f"jax.interpreters.{name}") for name in ("ad", "batching", "mlir"))
library = cast(Jax, library_of(jax.Array))
_primitive = import_module("jax.extend.core").Primitive("sheaf")
_compiled = jax.jit(_primitive.bind, static_argnames="call")


@contextmanager
def _promoting() -> Iterator[None]:
    """The rules mix ranks and types, whatever the program allows its own code."""
    with jax.numpy_rank_promotion("allow"), jax.numpy_dtype_promotion("standard"):
        yield


def constant(x: Array) -> Array:
    return jax.lax.stop_gradient(x)


def einsum(formula: str, x: Array, y: Array) -> Array:
    return jax.numpy.einsum(formula, x, y, precision="highest")


def concatenate(x: Array, y: Array, axis: int) -> Array:
    return jax.numpy.concatenate([x, y], axis)


def take_along_rows(x: Array, columns: Array) -> Array:
    return jax.numpy.take_along_axis(x, jax.numpy.broadcast_to(columns, x.shape), -1)


def _varying_alike(arrays: Sequence[Array]) -> list[Array]:
    """Within shard_map, all operands of a primitive must vary over the same axes of the mesh."""
    axes = [jax.typeof(x).manual_axis_type.varying for x in arrays]
    union = frozenset().union(*axes)
    pairs = zip(arrays, axes, strict=True)
    return [x if own == union else jax.lax.pcast(x, tuple(union - own), to="varying") for x, own in pairs]


def _on_each_shard(call: Call, arrays: Sequence[Array], mesh: Array) -> list[Array]:
    """For arrays whose types tell their sharding. The batch keeps it, and each member comes to one device."""
    spec, batch = jax.sharding.PartitionSpec, call.batches([x.shape for x in arrays])
    parts: dict[int, object] = {}  # by the axis, counted from the batch's end
    for x, own in zip(arrays, batch, strict=True) if not call.layouts[0] else ():
        for k, part in enumerate(jax.typeof(x).sharding.spec[: len(own)], -len(own)):
            if part is not None and part not in parts.values():
                parts.setdefault(k, part)

    def spec_of(shape: Shape) -> object:
        return spec(*(parts.get(k) if length != 1 else None for k, length in enumerate(shape, -len(shape))))

    call.result_shapes([x.shape for x in arrays])  # which refuses batches that do not broadcast
    specs = tuple(map(spec_of, batch))
    arrays = [jax.sharding.reshard(x, jax.NamedSharding(mesh, y)) for x, y in zip(arrays, specs, strict=True)]
    on_shards = jax.shard_map(
        lambda *shards: bind(call._replace(check=False), shards),
        mesh=mesh,
        in_specs=specs,
        out_specs=spec_of(joined(batch) or ()) if parts else spec(),
        axis_names=set(mesh.explicit_axes),
    )
    return list(on_shards(*arrays))


def _checked(call: Call, arrays: Sequence[Array]) -> list[Array]:
    """For arrays on several devices. The extension words a failure, on a copy."""
    *results, info = bind(call.with_options(info=True)._replace(check=False), arrays)
    if info.any():
        copies = call.operands([np.asarray(x) for x in arrays])
        getattr(dense, call.signature.name)(*copies, **call.signature.given, check=True, names=call.names)
    return results


def bind(call: Call, arrays: Sequence[Array]) -> list[Array]:
    if call.check and call.signature.has_info and not any(map(library.is_abstract, arrays)):
        return _checked(call, arrays)
    if call.signature.name not in RULES:
        arrays = list(map(constant, arrays))
    for x in arrays:
        if (mesh := jax.typeof(x).sharding.mesh).explicit_axes:
            return _on_each_shard(call, arrays, mesh)
    return list(_primitive.bind(*_varying_alike(arrays), call=call._replace(check=False)))


def _types(*inputs: Array, call: Call) -> list[Array]:
    return whole_types(call, inputs[0], [x.shape for x in inputs])


@_promoting()
def _lower(ctx: Array, *operands: Array, call: Call) -> Array:
    axes = ctx.module_context.axis_context
    if hasattr(axes, "manual_axes"):  # within shard_map
        devices = prod(size for name, size in axes.mesh.shape.items() if name not in axes.manual_axes)
    else:
        devices = axes.num_devices

    def compute(*arrays: Array) -> list[Array]:
        is_composite = call.signature.name in COMPOSITES
        return run_composite(call, arrays) if is_composite else lowered(call, arrays, devices)

    return mlir.lower_fun(compute, multiple_results=True)(ctx, *operands)


def _compute(*arrays: Array, call: Call) -> Array:
    with jax.disable_jit(False):
        return _compiled(*arrays, call=call)


def _known(x: Array) -> Array:
    return None if isinstance(x, ad.Zero) or x.dtype == jax.dtypes.float0 else x


@_promoting()
def _jvp(arrays: Sequence[Array], tangents: Sequence[Array], call: Call) -> tuple[Array, Array]:
    whole = with_factors(call)
    results = bind(whole, arrays)
    needed = wanted_of(call, whole, range(len(results)))
    found = forward(whole, arrays, results, list(map(_known, tangents)), needed)
    zeros = [ad.Zero(jax.typeof(x).to_tangent_aval()) for x in results]
    found = [zero if x is None else x for x, zero in zip(found, zeros, strict=True)]
    return wanted_of(call, whole, results), wanted_of(call, whole, found)


@_promoting()
def _transpose(cotangents: Sequence[Array], *arrays: Array, call: Call) -> list[Array]:
    """The call is linear in the undefined inputs, so its rule needs neither those nor the results."""
    wanted = [ad.is_undefined_primal(x) for x in arrays]
    known = [
        ad.zeros_like_aval(x.aval) if is_wanted else x for x, is_wanted in zip(arrays, wanted, strict=True)
    ]
    given = [None if x is None else x.conj() for x in map(_known, cotangents)]
    found = reverse(call, known, list(map(ad.instantiate_zeros, cotangents)), given, wanted)
    return [None if x is None else x.conj() for x in found]


def _mapped(
    axis: Array, arrays: Sequence[Array], axes: Sequence[int | None], call: Call
) -> tuple[Array, Array]:
    if all(k is None for k in axes):
        return bind(call, arrays), [None] * len(call.signature.results)
    return call.mapped(arrays, axes, axis.size), [0] * len(call.signature.results)


_primitive.multiple_results = True
_primitive.def_abstract_eval(_types)
_primitive.def_impl(_compute)
mlir.register_lowering(_primitive, _lower)
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
batching.fancy_primitive_batchers[_primitive] = _mapped
