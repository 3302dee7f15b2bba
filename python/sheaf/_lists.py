"""Lists of arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ._contexts import NO_TRANS, Context, current_context
from ._layouts import MOST_SIDE, Layout, Table
from ._libraries import NUMPY, Array, Library, library_of


class Scattered:
    """A list whose members the library reads where they lie. `values` is the first, for type and device."""

    __slots__ = "batch_shape", "layout", "library", "members", "sides", "table", "values"
    listed = True

    def __init__(self, library: Library, members: tuple[Array, ...], table: Table) -> None:
        self.library, self.members, self.table, self.values = library, members, table, members[0]
        rows, cols = table.words.reshape(-1, len(members))[2:4]
        self.layout = Layout(rows, cols if self.values.ndim == 2 else None)
        self.batch_shape: tuple[int, ...] = (len(members),)
        self.sides: tuple[Any, ...] = self.layout.rows, self.layout.cols

    def export(self, context: Context) -> object:
        return self.table.operand(context, self.values)

    def member(self, index: tuple[int, ...]) -> Array:
        return self.members[index[0]]

    def pack(self) -> tuple[Array, Layout]:
        library, layout = self.library, self.layout
        context = current_context(library, library.device(self.values))
        values = layout.empty(library, library.dtype(self.values), self.values)
        context.run("copy", (NO_TRANS,), [self.export(context), layout.table.operand(context, values)])
        return values, layout


def survey(members: Sequence[Array], argument: str) -> Scattered | None:
    """None unless the members are floating-point arrays of one kind, type, device and order."""
    members = tuple(members)
    kinds = set(map(type, members))
    if len(kinds) != 1:
        return None
    library = library_of(kinds.pop())
    dtype = library.dtype(library.accept(members[0], argument))
    found = library.survey(members, argument) if dtype.char in "fdFD" else None
    if not found:
        return None
    return Scattered(library, members, Table(np.frombuffer(found[0], np.int32), found[1]))


def concatenate(members: Sequence[Array], argument: str) -> tuple[Array, Layout]:
    """Packs any other list, or says what is wrong with it."""
    libraries = set(map(library_of, set(map(type, members)))) or {NUMPY}
    if len(libraries) > 1:
        raise TypeError(f"{argument} mixes arrays of {' and '.join(sorted(x.name for x in libraries))}")
    library = libraries.pop()
    members = [library.accept(x, argument) for x in members]
    if len(devices := set(map(library.device, members))) > 1:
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
    return library.flatten(members) if shapes else np.empty(0), Layout(*sizes.T)
