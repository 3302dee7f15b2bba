"""What public functions do for torch.compile, and dense ones for half precision and NumPy's subclasses."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from sys import modules
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy import ndarray

from ._libraries import Array, HalfPrecisionError, is_half, library_of

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
FUNCTIONS: dict[str, Callable[..., Any]] = {}  # by the names that compiled graphs know them by
SINGLE = np.dtype(np.float32)


def arrays_in(x: Array) -> Iterator[Array]:
    if isinstance(x, list | tuple):
        for item in x:
            yield from arrays_in(item)
    elif hasattr(x, "dtype") and getattr(x, "ndim", 1) > 0:
        yield x


def mapped(function: Callable[[Array], Array], x: Array) -> Array:
    """With every array changed, also in a list, a tuple or a `Ragged`."""
    if isinstance(x, list | tuple):
        items = [mapped(function, item) for item in x]
        return x._make(items) if hasattr(x, "_make") else type(x)(items)
    if hasattr(x, "with_values"):
        return x.with_values(function(x.values))
    return function(x) if hasattr(x, "dtype") else x


def _in_single_precision(function: Callable[..., Any], arguments: Array, options: dict[str, Any]) -> Array:
    """The results get the operands' type if they have only one."""
    types = {x.dtype for x in arrays_in([arguments, *options.values()]) if "int" not in str(x.dtype)}

    def widened(x: Array) -> Array:
        return library_of(type(x)).cast(x, SINGLE) if is_half(x.dtype) else x

    def narrowed(x: Array) -> Array:
        is_single = str(x.dtype).endswith("float32")
        return library_of(type(x)).narrowed(x, next(iter(types))) if is_single else x

    if any(is_half(x.dtype) for x in arrays_in(options.get("out"))):
        raise TypeError("out must not have half precision: the work is in single precision")
    wide = {name: x if name == "out" else mapped(widened, x) for name, x in options.items()}
    result = function(*mapped(widened, arguments), **wide)
    return mapped(narrowed, result) if len(types) == 1 else result


def _as_subclass(model: Array, is_right_side: bool, x: Array) -> Array:
    """As in NumPy, but not for a class that has its own rules, such as one with units."""
    if type(x) is not ndarray or type(model).__array_function__ is not ndarray.__array_function__:
        return x
    return model.__array_wrap__(x) if x.dtype.kind in "fc" and (is_right_side or x.ndim >= model.ndim) else x


def entry(function: Callable[Arguments, Result], model: int = 0) -> Callable[Arguments, Result]:
    """Matrices among the results get the class of the argument at the place `model`."""
    name = f"{function.__module__}.{function.__qualname__}"

    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if "torch._dynamo" in modules and modules["torch"].compiler.is_dynamo_compiling():
            from ._tracing._dynamo import compiled

            result: Result = compiled(name, arguments, options)
            return result
        try:
            result = function(*arguments, **options)
        except HalfPrecisionError:
            result = _in_single_precision(function, arguments, options)
        x = arguments[model] if len(arguments) > model else None
        if type(x) is not ndarray and isinstance(x, ndarray) and options.get("out") is None:
            result = mapped(partial(_as_subclass, x, model > 0), result)
        return result

    call.__code__ = call.__code__.replace(
        co_name=function.__name__
    )  # torch.compile keeps its graphs by the code
    FUNCTIONS[name] = wraps(function)(call)
    return call


def uncompiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """torch.compile breaks its graph at such a function, and does not read it.

    The compiler may pass over this call, and still take up the ones within it.
    """
    shielded: Callable[Arguments, Result] | None = None

    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        nonlocal shielded
        if "torch._dynamo" not in modules:
            return function(*arguments, **options)
        if shielded is None:
            shielded = modules["torch"].compiler.disable(function)
        return shielded(*arguments, **options)

    call.__code__ = call.__code__.replace(co_name=function.__name__)
    return wraps(function)(call)


def solving_entry(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function whose second argument is the right-hand side."""
    return entry(function, 1)
