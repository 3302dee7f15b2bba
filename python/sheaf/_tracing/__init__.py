"""Dense calls that PyTorch or JAX must see: for derivatives, vmap, compilers and sharding.

The extension hands such a call to `divert`, which makes it one operator of the framework's. Each operator has
one rule, which gives its results' tangents as linear functions of its inputs' tangents. Forward mode
evaluates those functions, and reverse mode their adjoints. A rule consists of the same operators, so it can
be differentiated in turn.
"""

from ._calls import divert

__all__ = ["divert"]
