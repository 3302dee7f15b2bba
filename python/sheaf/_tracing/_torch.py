"""Sheaf's operators in PyTorch.

Plain tensors go straight to the library, within an autograd function. Only a compiler, a mode or a wrapped
tensor needs the dispatcher, and sees `torch.ops.sheaf`.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib import import_module
from operator import attrgetter
from typing import Any, cast

from .._layouts import Layout
from .._libraries import Array, PyTorch, library_of
from .._native import dense
from ._calls import Call, remember, values_of
from ._derivatives import RULES, forward, reverse, run_composite, wanted_of, with_factors
from ._signatures import COMPOSITES, joined, signature
from ._tapes import Tape, record

torch: Any = import_module("torch")
library = cast(PyTorch, library_of(torch.Tensor))
_WITHOUT_RULES = ("set", "svd_truncated", "rank_each")
_tapes: dict[object, Tape] = {}  # of backward passes
_requires_grad = attrgetter("requires_grad")
Context = Any  # of an autograd function


def constant(x: Array) -> Array:
    return x.detach()


def einsum(formula: str, x: Array, y: Array) -> Array:
    with torch.autocast(x.device.type, enabled=False):
        return torch.einsum(formula, x, y)


def concatenate(x: Array, y: Array, axis: int) -> Array:
    return torch.cat([x, y], axis)


def take_along_rows(x: Array, columns: Array) -> Array:
    return x.gather(-1, columns.long().expand(x.shape))


def _compute(call: Call, arrays: Sequence[Array]) -> list[Array]:
    """On tensors that nothing traces."""
    operator = call.signature
    if operator.name in COMPOSITES:
        return [x.contiguous() for x in run_composite(call, arrays)]
    if operator.inputs[-1].element == "double" and not call.layouts[0]:
        batch = joined(call.batches([x.shape for x in arrays])) or ()
        arrays = [*arrays[:-1], arrays[-1].expand(*batch, 2).contiguous()]
    function = getattr(dense, operator.name)
    operands = call.operands(arrays) if call.layouts[0] else arrays
    found = function(*operands, **operator.given, check=call.check, keep=True, names=call.names)
    found = list(found) if isinstance(found, tuple) else [found]
    return list(map(values_of, found)) if call.layouts[0] else found


# An operator takes its tensors, then the rest of the call as JSON. It returns every result that the operation
# can have, with empty tensors for those that the options leave out.


@lru_cache(maxsize=64)
def _to_text(call: Call) -> str:
    layouts = [
        x and [side if side is None else b64encode(side).decode() for side in x.sides] for x in call.layouts
    ]
    return json.dumps([call.signature.given, layouts, call.check, call.names])


@lru_cache(maxsize=64)
def _from_text(name: str, text: str) -> Call:
    options, sides, check, names = json.loads(text)
    layouts = tuple(x and Layout(b64decode(x[0]), None if x[1] is None else b64decode(x[1])) for x in sides)
    return Call(signature(name, **options), layouts, check, tuple(names))


def _with_all_results(call: Call) -> Call:
    return call.with_options(**dict.fromkeys(call.signature.optional, True))


def _padded(call: Call, results: Sequence[Array], absent: Array = None) -> Array:
    by_name = dict(zip((role.name for role in call.signature.results), results, strict=True))
    roles = _with_all_results(call).signature.results
    found = [by_name.get(role.name) for role in roles]
    shape = (0,) if absent is None else absent
    found = [results[0].new_empty(shape) if x is None else x for x in found]
    return found[0] if len(found) == 1 else tuple(found)


def _dispatch(call: Call, arrays: Sequence[Array]) -> list[Array]:
    found = getattr(torch.ops.sheaf, call.signature.name).default(*arrays, _to_text(call))
    return wanted_of(call, _with_all_results(call), found if isinstance(found, tuple) else [found])


def _are_plain(arrays: Sequence[Array]) -> bool:
    return not library.is_watching() and not any(map(library.is_wrapper, arrays))


def _run(call: Call, arrays: Sequence[Array]) -> list[Array]:
    """Below autograd."""
    if _are_plain(arrays):
        return _compute(call, arrays)
    with torch._C._AutoDispatchBelowAutograd():
        return _dispatch(call, arrays)


def _keep(ctx: Context, call: Call, arrays: Sequence[Array], results: Sequence[Array]) -> None:
    ctx.call = call
    ctx.set_materialize_grads(False)
    ctx.save_for_backward(*arrays, *results)
    if torch.autograd.forward_ad._current_level >= 0:
        ctx.mark_non_differentiable(*(x for x in results if x.dtype == torch.int32))
        ctx.save_for_forward(*arrays, *results)


def _backward(ctx: Context, *cotangents: Array) -> tuple[Array, ...]:
    call, wanted, arrays = ctx.call, ctx.needs_input_grad, [*ctx.saved_tensors, *cotangents]

    def pull(x: list[Array]) -> list[Array]:
        count, end = len(call.layouts), -len(cotangents)
        return reverse(call, x[:count], x[count:end], x[end:], wanted[1:])

    given = [x for x in arrays if x is not None]
    is_followed = torch.is_grad_enabled() or library.has_duals() or torch._C._is_any_autocast_enabled()
    if call.layouts[0] or is_followed or not _are_plain(given):
        return None, *pull(arrays)
    key = (
        call.signature,
        wanted,
        given[0].dtype,
        given[0].device,
        *[x if x is None else x.shape for x in arrays],
    )
    if tape := _tapes.get(key):
        return None, *tape.play(arrays)
    found, tape = record(pull, arrays)
    remember(_tapes, key, tape)
    return None, *found


def _jvp(ctx: Context, _: None, *tangents: Array) -> tuple[Array, ...]:
    """PyTorch has turned forward mode off, but an outer level of it must see this."""
    duals, count = torch.autograd.forward_ad, len(tangents)
    with duals._set_fwd_grad_enabled(True):
        saved = [duals.unpack_dual(x).primal if x.dtype != torch.int32 else x for x in ctx.saved_tensors]
        tangents = tuple(t if x.dtype != torch.int32 else None for x, t in zip(saved, tangents, strict=False))
        found = forward(ctx.call, saved[:count], saved[count:], tangents)
    pairs = zip(saved[count:], found, strict=True)
    return tuple(torch.zeros_like(x) if t is None and x.dtype != torch.int32 else t for x, t in pairs)


class _Differentiable(torch.autograd.Function):  # type: ignore[misc]
    """PyTorch calls this form several times faster than the next."""

    @staticmethod
    def forward(ctx: Context, call: Call, *arrays: Array) -> tuple[Array, ...]:
        results = _run(call, arrays)
        _keep(ctx, call, arrays, results)
        return tuple(results)

    backward, jvp = staticmethod(_backward), staticmethod(_jvp)


class _Transformable(torch.autograd.Function):  # type: ignore[misc]
    """The form that torch.func needs."""

    @staticmethod
    def forward(call: Call, *arrays: Array) -> tuple[Array, ...]:
        return tuple(_run(call, arrays))

    @staticmethod
    def setup_context(ctx: Context, inputs: Sequence[Array], output: Sequence[Array]) -> None:
        _keep(ctx, inputs[0], inputs[1:], output)

    @staticmethod
    def vmap(info: Array, axes: Sequence[int | None], call: Call, *arrays: Array) -> tuple[Array, int]:
        return tuple(call.mapped(arrays, axes[1:], info.batch_size)), 0

    backward, jvp = staticmethod(_backward), staticmethod(_jvp)


_apply = super(torch.autograd.Function, _Differentiable).apply  # without its look at torch.func


def bind(call: Call, arrays: Sequence[Array]) -> list[Array]:
    has_rule = call.signature.name in RULES
    arrays = arrays if has_rule else [x.detach() for x in arrays]
    moves = (torch.is_grad_enabled() and any(map(_requires_grad, arrays))) or library.has_duals()
    whole = with_factors(call) if moves else call
    if not torch._C._are_functorch_transforms_active():
        results = _apply(whole, *arrays) if moves and has_rule else _run(whole, arrays)
    elif torch._C._functorch.peek_interpreter_stack().key().name == "Functionalize":
        results = _dispatch(whole, arrays)  # that transform cannot pass an autograd function
    else:
        results = _Transformable.apply(whole, *arrays)
    return list(results) if whole is call else wanted_of(call, whole, results)


def _kernel(name: str, *arguments: Array) -> Array:
    call = _from_text(name, arguments[-1])
    return _padded(call, _compute(call, [x.detach() for x in arguments[:-1]]))


def _autograd_kernel(name: str, *arguments: Array) -> Array:
    call = _from_text(name, arguments[-1])
    return _padded(call, bind(call, arguments[:-1]))


def _fake_kernel(name: str, *arguments: Array) -> Array:
    call, first = _from_text(name, arguments[-1]), arguments[0]
    shapes, own = call.result_shapes([tuple(x.shape) for x in arguments[:-1]]), library.dtype(first)
    pairs = zip(shapes, call.signature.results, strict=True)
    return _padded(call, [library.empty(shape, role.dtype(own), first) for shape, role in pairs])


def _vmap_kernel(name: str, info: Array, axes: Sequence[int | None], *arguments: Array) -> tuple[Array, int]:
    call = _from_text(name, arguments[-1])
    return _padded(call, call.mapped(arguments[:-1], axes[:-1], info.batch_size), (info.batch_size, 0)), 0


def _define(name: str) -> None:
    operator = _with_all_results(Call(signature(name), ())).signature
    inputs = "".join(f"Tensor {role.name}, " for role in operator.inputs)
    _operators.define(f"{name}({inputs}str call) -> ({', '.join(['Tensor'] * len(operator.results))})")
    _operators.impl(name, partial(_kernel, name), "CompositeExplicitAutograd")
    _operators.impl(name, partial(_autograd_kernel, name), "Autograd")
    torch.library.register_fake(f"sheaf::{name}", partial(_fake_kernel, name), lib=_operators)
    torch.library.register_vmap(f"sheaf::{name}", partial(_vmap_kernel, name), lib=_operators)


_operators = torch.library.Library("sheaf", "DEF")
for _name in (*RULES, *_WITHOUT_RULES):
    _define(_name)
