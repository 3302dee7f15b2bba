"""Makes `Ragged` a pytree of JAX and of PyTorch, once those have been imported."""

from collections.abc import Callable
from functools import cache
from sys import modules
from typing import Any

from ._libraries import Array

Wrap = Callable[[Array, Any], object]


@cache
def _register(framework: str, kind: type, wrap: Wrap) -> None:
    if framework == "jax":
        register = modules["jax"].tree_util.register_pytree_node
        register(kind, lambda x: ([x._values], x._layout), lambda layout, leaves: wrap(leaves[0], layout))
    else:
        register = modules["torch"].utils._pytree.register_pytree_node
        register(
            kind, lambda x: ([x._values], x._layout), lambda leaves, layout: wrap(next(iter(leaves)), layout)
        )


def register_tree(kind: type, wrap: Wrap) -> None:
    for framework in "jax", "torch":
        if modules.get(framework):
            _register(framework, kind, wrap)
