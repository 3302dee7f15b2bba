"""The points and the kernel of an H-matrix, in the form that the extension reads."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._libraries import Array, DType, library_of

Function = Callable[[NDArray[np.int64], NDArray[np.int64]], Array]

# Each has its number in hmatrix.h, and the parameters that it takes.
BUILT_IN = {
    "laplace": (1, ["shift"]),
    "helmholtz": (2, ["wavenumber", "shift"]),
    "gaussian": (3, ["length", "shift"]),
    "exponential": (4, ["length", "shift"]),
    "matern": (5, ["length", "smoothness", "shift"]),
}


class Points(NamedTuple):
    length: int
    dimensions: int
    coordinates: NDArray[np.float64] | None
    boxes: NDArray[np.float64] | None
    triangles: NDArray[np.float64] | None


class Kernel(NamedTuple):
    kind: int
    evaluate: Callable[[bytearray], NDArray[Any]] | None
    length: float = 1
    smoothness: float = 1.5
    wavenumber: float = 0
    shift: float = 0


def _on_host(x: Array, argument: str) -> NDArray[Any]:
    library = library_of(type(x))
    return np.asarray(library.to_host(library.accept(x, argument)))


def _coordinates(x: Array, argument: str) -> NDArray[np.float64]:
    x = _on_host(x, argument)
    if x.dtype.kind not in "biuf":
        raise TypeError(f"{argument} has type {x.dtype}, but must be real")
    return np.require(x, np.float64, ["C", "A"])


def read_points(x: Array, argument: str, boxes: Array, boxes_argument: str) -> Points:
    x = _coordinates(x, argument)
    if x.shape[1:] == (3, 3):
        if boxes is not None:
            raise ValueError(f"{argument} holds triangles, which take the place of {boxes_argument}")
        return Points(len(x), 3, None, None, x)
    if not x.ndim or x.shape[1:] not in [(), (1,), (2,), (3,)]:
        wanted = "(n,), (n, d) with d up to 3, or (n, 3, 3) for triangles"
        raise ValueError(f"{argument} has shape {x.shape}, but must have {wanted}")
    if boxes is not None:
        boxes = _coordinates(boxes, boxes_argument)
        if boxes.shape != (shape := (len(x), 2, *x.shape[1:])):
            raise ValueError(f"{boxes_argument} has shape {boxes.shape}, but must have {shape}")
    return Points(len(x), x.shape[1] if x.ndim == 2 else 1, x, boxes, None)


def has_complex_entries(kernel: str | Function, shape: tuple[int, int]) -> bool:
    """A function is asked for one entry."""
    if not callable(kernel):
        return kernel == "helmholtz"
    first = np.zeros((2, 1), np.int64)
    return all(shape) and _on_host(kernel(*first), "the kernel's result").dtype.kind == "c"


def _evaluator(function: Function, dtype: DType) -> Callable[[bytearray], NDArray[Any]]:
    def evaluate(indices: bytearray) -> NDArray[Any]:
        i, j = np.frombuffer(indices, np.int64).reshape(2, -1)
        values = _on_host(function(i, j), "the kernel's result")
        if not np.can_cast(values.dtype, dtype, "same_kind"):
            raise TypeError(f"the kernel's result has type {values.dtype}, but the matrix has dtype {dtype}")
        if values.shape != i.shape:
            raise ValueError(f"the kernel's result has shape {values.shape}, but i and j have {i.shape}")
        return np.ascontiguousarray(values, dtype)

    return evaluate


def read_kernel(kernel: str | Function, parameters: dict[str, float], dtype: DType) -> Kernel:
    if callable(kernel):
        if parameters:
            raise TypeError(f"{min(parameters)} is no option of HMatrix, and a function takes no parameters")
        return Kernel(0, _evaluator(kernel, dtype))
    if not isinstance(kernel, str) or kernel not in BUILT_IN:
        raise ValueError(f"kernel is {kernel!r}, but must be a function or one of {', '.join(BUILT_IN)}")
    kind, names = BUILT_IN[kernel]
    if unknown := parameters.keys() - names:
        raise TypeError(f"{min(unknown)} is no option of HMatrix, and {kernel} takes only {', '.join(names)}")
    if kernel == "helmholtz" and "wavenumber" not in parameters:
        raise TypeError("helmholtz needs a wavenumber")
    return Kernel(kind, None, **parameters)
