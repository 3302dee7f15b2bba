"""The matrices that are factored, and the new values that they may get later."""

from dataclasses import replace

from .._libraries import Array
from .._ragged import Ragged, from_list
from ._algebra import Stored
from ._matrix import Matrix, _is_sparse, _matrix
from ._operands import Batch, Stack
from ._pattern import Pattern


def _have_same_indices(one: Pattern, other: Pattern) -> bool:
    pairs = (
        (one.starts, other.starts, None),
        (one.rows, other.rows, one.length),
        (one.cols, other.cols, one.length),
    )
    return (one.format, one.shape, one.block, one.length) == (
        other.format,
        other.shape,
        other.block,
        other.length,
    ) and all(x is None or bool((x[:end] == y[:end]).all()) for x, y, end in pairs)


class System:
    """One pattern, with indices of its own. If `adjoint`, the library gets the matrix's adjoint."""

    def __init__(self, a: Matrix, name: str, adjoint: bool) -> None:
        if a.shape[-1] != a.shape[-2]:
            raise ValueError(f"{name} has shape {a.shape}, but must be square")
        pattern, values = a._stored
        pattern.check_if_shared(values)
        self.name, self.shape, self._adjoint, self._transposed = name, a.shape, adjoint, a._transposed
        self.pattern = pattern.copy()
        self._exposed = replace(pattern) if pattern.shared and pattern.may_be_sorted_in_place else None

    def own(self, a: Matrix) -> Matrix:
        """A copy of `a`, which has this pattern, on these indices."""
        values = self.pattern.library.cast(a._stored.values[..., : self.pattern.entries], a.dtype)
        return _matrix(Stored(self.pattern, values), a._transposed, a._conjugated)

    def stored(self, own: Matrix) -> Stored:
        """As the library takes it."""
        return (own.H if self._adjoint else own)._detached()._plain(is_checked=True)

    def renewed(self, x: Array, name: str) -> Matrix:
        """Like `own`, from a matrix that must have this pattern, or from values alone."""
        if _is_sparse(x):
            a = Matrix(x, recheck=False)
            given = a._stored.pattern
            if (given.library, given.device) != (self.pattern.library, self.pattern.device):
                raise TypeError(
                    f"{name} must be from {self.pattern.library.name}, and on {self.pattern.device}"
                )
            if a._transposed != self._transposed or not _have_same_indices(given, self.pattern):
                raise ValueError(f"{name} does not have the format and the indices that {self.name} had")
        elif self._exposed and not _have_same_indices(self._exposed, self.pattern):
            raise ValueError(
                f"the indices of {self.name} were unsorted and have changed, "
                f"so the order of {name} is in doubt: sort them before factoring"
            )
        else:
            a = _matrix(Stored(self.pattern, None), self._transposed).with_values(x)
        if a.shape != self.shape:
            raise ValueError(f"{name} makes a matrix of shape {a.shape}, but {self.name} had {self.shape}")
        return self.own(a)


def is_list_of_matrices(a: Array) -> bool:
    return isinstance(a, list | tuple) and (not a or _is_sparse(a[0]) or len(getattr(a[0], "shape", ())) > 1)


def read_matrices(a: Array) -> dict[str, Matrix]:
    """By their names in messages."""
    if not is_list_of_matrices(a):
        return {"a": Matrix(a)}
    if not a:
        raise ValueError("a is empty, but must hold a matrix")
    matrices = {f"a[{i}]": Matrix(x) for i, x in enumerate(a)}
    first = matrices["a[0]"]._stored.pattern
    for name, x in matrices.items():
        if x.ndim != 2:
            raise ValueError(f"{name} has shape {x.shape}, but a list must hold single matrices")
        if x._stored.pattern.library is not first.library:
            raise TypeError(
                f"{name} is from {x._stored.pattern.library.name}, but a[0] is from {first.library.name}"
            )
        if x.device != first.device:
            raise ValueError(f"{name} is on {x.device}, but a[0] is on {first.device}")
    return matrices


def renew(systems: list[System], values: Array, listed: bool) -> list[Matrix]:
    if not listed:
        return [systems[0].renewed(values, "values")]
    if not isinstance(values, list | tuple | Ragged) or len(values) != len(systems):
        raise ValueError(f"values must be a list of {len(systems)}, like a")
    return [
        system.renewed(x, f"values[{i}]") for i, (system, x) in enumerate(zip(systems, values, strict=True))
    ]


def as_columns(stored: list[Stored]) -> Batch:
    """A member for each system."""
    if len(stored) > 1:
        return from_list([values for _, values in stored], "values")
    return Stack(stored[0].pattern.library, stored[0].values[..., None])
