"""Leaves to SciPy what Sheaf does not take: other options and types, and matrices that fail."""

from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from .._entry import arrays_in, mapped
from .._libraries import NUMPY, Array, library_of
from .._ragged import Ragged

scipy_linalg: Any = import_module("scipy.linalg")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def require(condition: object, what: str) -> None:
    if not condition:
        raise NotImplementedError(f"{what} is left to SciPy, which takes only plain arrays")


def operand(x: Array, check_finite: bool = False) -> Array:
    """As in SciPy, a list is one array. Short integers, which it solves in single precision, stay its own."""
    x = np.asarray(x) if isinstance(x, list | tuple) else x
    values = x.values if isinstance(x, Ragged) else x
    library = library_of(type(values))
    require(library is not NUMPY or type(values) is np.ndarray, "that class")
    require(library.dtype(values).char in "fdFDil" and all(values.shape), "that type, or an empty array,")
    if check_finite and not library.is_traced(values) and not library.xp.isfinite(values).all():
        raise ValueError("an operand is not finite")
    return x


def _on_host(x: Array) -> Array:
    library = library_of(type(x))
    return x if library is NUMPY else library.to_host(x)


def _like(model: Array, x: Array) -> Array:
    return library_of(type(model)).from_host(np.array(x), model)


def like_scipy(ours: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    theirs, names = getattr(scipy_linalg, ours.__name__), list(signature(ours).parameters)
    flags = [name for name in names if name.startswith("overwrite")]

    @wraps(ours)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        named = dict(zip(names, arguments, strict=False)) | options
        try:
            if any(map(named.get, flags)):
                first = next(arrays_in(named.get(names[0])), None)
                require(type(first) is not np.ndarray or first.ndim != 2, "work in place")
            return ours(*arguments, **options)
        except (ValueError, TypeError, NotImplementedError):
            given = list(arrays_in(list(named.values())))
            if any(isinstance(x, Ragged) or library_of(type(x)).is_traced(x) for x in given):
                raise
        foreign = [x for x in given if library_of(type(x)) is not NUMPY]
        if not foreign:
            result: Result = theirs(*arguments, **options)
            return result
        on_host = {name: mapped(_on_host, x) for name, x in named.items() if name not in flags}
        result = mapped(partial(_like, foreign[0]), theirs(**on_host))
        return result

    return call
