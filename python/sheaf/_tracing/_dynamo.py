"""A dense function under torch.compile.

Its first stage reads Python's bytecode, and cannot follow the extension. It gets one opaque call on tensors,
whose arguments and results are taken apart and put together around it. Later stages run that call on their
own tensors, and so see the operators. A failure is NaN.
"""

from importlib import import_module
from inspect import signature
from typing import Any

from .._entry import FUNCTIONS
from .._layouts import Layout
from .._libraries import Array
from .._linalg import SlogdetResult
from .._qr import QRResult
from .._ragged import Ragged, wrap
from .._spectra import EighResult, SVDResult

torch: Any = import_module("torch")
Outline = tuple[Any, ...]  # a kind, and what goes with it: constants alone
_RECORDS = {x.__name__: x for x in (EighResult, QRResult, SlogdetResult, SVDResult)}
_SEQUENCES = {**_RECORDS, "list": list, "tuple": tuple}
_numbers: dict[Outline, int] = {}  # of the outlines of results


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def _to_text(side: bytes | None) -> str | None:
    """A graph cannot hold bytes."""
    return None if side is None else side.hex()


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def _from_text(side: str | None) -> bytes | None:
    return None if side is None else bytes.fromhex(side)


def _take_apart(x: Array, tensors: list[Array]) -> Outline:
    if isinstance(x, torch.Tensor):
        tensors.append(x)
        return ("tensor",)
    if isinstance(x, Ragged):
        tensors.append(x._values)
        return ("ragged", *[_to_text(side) for side in x._layout.sides])
    if isinstance(x, (list, tuple)):
        kinds = [name for name, kind in _SEQUENCES.items() if isinstance(x, kind)]
        return (kinds[0], *[_take_apart(item, tensors) for item in x])
    return "constant", x


def _put_together(outline: Outline, tensors: list[Array]) -> Array:
    """Takes the tensors from the end."""
    kind, parts = outline[0], outline[1:]
    if kind == "tensor":
        return tensors.pop()
    if kind == "ragged":
        return wrap(tensors.pop(), Layout(*[_from_text(part) for part in parts]))
    if kind == "constant":
        return parts[0]
    items = [_put_together(part, tensors) for part in parts]
    return items if kind == "list" else _RECORDS[kind](*items) if kind in _RECORDS else tuple(items)


def _settled(x: Array) -> Array:
    """An option that the compiler has made a symbol becomes a condition of the graph."""
    if isinstance(x, tuple | list):
        return tuple(map(_settled, x))
    kinds = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}
    return kinds[type(x)](x) if type(x) in kinds else x


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def _opaque(name: str, outline: Outline, *tensors: Array) -> list[Array]:
    """It may return only tensors, so the last one's shape tells which outline the others have."""
    arguments, pairs = _put_together(_settled(outline), list(tensors[::-1]))
    function, results = FUNCTIONS[name], list[Array]()
    unchecked = {"check": False} if "check" in signature(function).parameters else {}
    found = _take_apart(function(*arguments, **dict(pairs) | unchecked), results)
    return [*results, torch.empty(0, _numbers.setdefault(found, len(_numbers)))]


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def _outline(number: int) -> Outline:
    return list(_numbers)[number]


def compiled(name: str, arguments: tuple[Array, ...], options: dict[str, Array]) -> Array:
    tensors: list[Array] = []
    outline = _take_apart((arguments, list(options.items())), tensors)
    if not tensors:
        return torch.compiler.disable(FUNCTIONS[name])(*arguments, **options)
    *results, last = _opaque(name, outline, *tensors)
    return _put_together(_outline(last.shape[1]), list(results[::-1]))
