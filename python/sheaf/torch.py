"""Puts Sheaf under PyTorch's own linear algebra, so that an unchanged program runs on it.

Sheaf replaces the kernels for CPUs and GPUs at the bottom of PyTorch's dispatcher. Signatures, derivatives,
vmap, compilers and errors stay PyTorch's, and its own kernel gets each call that Sheaf does not take.
"""

import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from ._aten import KERNELS, is_covered
from ._libraries import Array
from ._tracing import _torch as _operators  # noqa: F401 (an exported program needs them)

__all__ = ["disable", "enable", "is_enabled"]

_torch: Any = import_module("torch")
_registered: list[Any] = []  # PyTorch's handle for the kernels, while they are in place


def _plain(x: Array) -> Array:
    """Autograd has seen the call already."""
    return x.detach() if isinstance(x, _torch.Tensor) else x


def _kernel(
    ours: Callable[..., Array], theirs: Array, keys: Array, *arguments: Array, **options: Array
) -> Array:
    if is_covered(arguments):
        try:
            return ours(*map(_plain, arguments), **options)
        except (ValueError, TypeError, NotImplementedError):
            pass  # PyTorch then solves it, or has its own words for the error
    return theirs.call_boxed(keys, *arguments, **options)


def enable() -> None:
    """From now on, and in all threads, torch.linalg runs on Sheaf. docs/frameworks.md lists the functions."""
    if _registered:
        return
    library = _torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for key in ("CPU", "CUDA") if _torch.version.cuda else ("CPU",):
            for name, ours in KERNELS.items():
                theirs = _torch.library.get_kernel(f"aten::{name}", key)
                library.impl(name, partial(_kernel, ours, theirs), key, with_keyset=True)
    _registered.append(library)


def disable() -> None:
    """Gives PyTorch its own kernels back."""
    while _registered:
        _registered.pop()._destroy()


def is_enabled() -> bool:
    return bool(_registered)
