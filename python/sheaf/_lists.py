"""Lists of arrays."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ._layouts import MOST_SIDE, Layout, Table, layout_of
from ._libraries import NUMPY, Array, library_of


def is_list_of_arrays(x: Array) -> bool:
    """Such a list is a ragged batch, while nested lists of numbers are one array."""
    return isinstance(x, list | tuple) and (not x or len(getattr(x[0], "shape", ())) > 0)


def survey(members: tuple[Array, ...], argument: str) -> Table | None:
    """Their pointers, if the members are floating-point arrays of one kind, type, device and order."""
    kinds = set(map(type, members))
    if len(kinds) != 1:
        return None
    library = library_of(kinds.pop())
    dtype = library.dtype(library.admit(members[0], argument))
    found = library.survey(members, argument) if dtype.char in "fdFD" else None
    return Table(np.frombuffer(found[0], np.int32), found[1]) if found else None


def concatenate(members: Sequence[Array], argument: str) -> tuple[Array, Layout]:
    """Packs any other list, or says what is wrong with it."""
    libraries = set(map(library_of, set(map(type, members)))) or {NUMPY}
    if len(libraries) > 1:
        raise TypeError(f"{argument} mixes arrays of {' and '.join(sorted(x.name for x in libraries))}")
    library = libraries.pop()
    members = [library.admit(x, argument) for x in members]
    if len(devices := library.devices(members)) > 1:
        raise ValueError(f"{argument} mixes arrays on {' and '.join(sorted(devices))}")
    shapes = [x.shape for x in members]
    if (axes := set(map(len, shapes)) or {2}) not in ({1}, {2}):
        raise ValueError(f"{argument} must hold matrices only or vectors only")
    sizes = np.fromiter(chain.from_iterable(shapes), np.int64).reshape(-1, axes.pop())
    if sizes.max(initial=0) > MOST_SIDE:
        raise ValueError(f"{argument} has a member with more than {MOST_SIDE} rows or columns")
    types = set(map(library.dtype, members))
    if len(types) > 1 and (common := library.widest(np.result_type(*types))).kind in "fc":
        members = [x if library.dtype(x).kind in "fc" else library.copy(x, common, argument) for x in members]
    return library.flatten(members) if shapes else np.empty(0), layout_of(*sizes.T)
