"""The array libraries. Each allocates its own results; none is imported before one of its arrays arrives."""

import sys
import threading
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from . import _native

Array = Any  # the four libraries share no type; in public functions, also a list or a Ragged


class _Contexts(threading.local):
    """A context serves one thread at a time, so each thread has its own."""

    def __init__(self) -> None:
        self.by_key: dict[tuple[str, str], object] = {}
        self.streams: dict[tuple[str, str], object] = {}  # kept alive while a context borrows them


_contexts = _Contexts()


class Library:
    """NumPy, and what the others have in common with it."""

    name = "NumPy"
    waits = False  # whether a call must end before it returns

    def __init__(self, namespace: ModuleType) -> None:
        self.xp = namespace

    def accept(self, x: Array, argument: str) -> Array:
        return self.xp.asarray(x)

    def device(self, x: Array) -> str:
        return "cpu"

    def dtype(self, x: Array) -> np.dtype[Any]:
        dtype: np.dtype[Any] = x.dtype
        return dtype

    def is_contiguous(self, x: Array) -> bool:
        return bool(x.flags.c_contiguous and x.flags.aligned)

    def is_writable(self, x: Array) -> bool:
        return bool(x.flags.writeable)

    def may_overlap(self, x: Array, y: Array) -> bool:
        return bool(self.xp.may_share_memory(x, y))

    def widest(self, dtype: np.dtype[Any]) -> np.dtype[Any]:
        """The nearest type that the library has."""
        return dtype

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any], like: Array) -> Array:
        return self.xp.empty(shape, dtype)

    def copy(self, x: Array, dtype: np.dtype[Any]) -> Array:
        """A new array in C order."""
        return x.astype(dtype, order="C")

    def flatten(self, arrays: Sequence[Array]) -> Array:
        """All their elements, by rows, in one new vector."""
        return self.xp.concatenate(arrays, axis=None)

    def from_host(self, x: Array, like: Array) -> Array:
        return x

    def to_host(self, x: Array) -> Array:
        return np.asarray(x)

    def export(self, x: Array) -> object:
        """What the extension reads: NumPy's buffer, which may be read-only, or a DLPack capsule."""
        return x

    def stream(self, device: str) -> tuple[object, int] | None:
        """The current stream and its handle, if the library tells."""
        return None

    def context(self, device: str) -> object:
        key = self.name, device
        context = _contexts.by_key.get(key)
        if context is None:
            context = _contexts.by_key[key] = _native.create(device)
        if device != "cpu" and (stream := self.stream(device)):
            _native.set_stream(context, stream[1])
            _contexts.streams[key] = stream[0]
        return context


class CuPy(Library):
    name = "CuPy"

    def accept(self, x: Array, argument: str) -> Array:
        if x.device.id != self.xp.cuda.Device().id:
            raise ValueError(f"{argument} is on {self.device(x)}, which is not CuPy's current device")
        return x

    def device(self, x: Array) -> str:
        return f"cuda:{x.device.id}"

    def is_contiguous(self, x: Array) -> bool:
        return bool(x.flags.c_contiguous)

    def is_writable(self, x: Array) -> bool:
        return True

    def from_host(self, x: Array, like: Array) -> Array:
        return self.xp.asarray(x)

    def to_host(self, x: Array) -> Array:
        return x.get()

    def export(self, x: Array) -> object:
        return x.__dlpack__(stream=-1)  # Sheaf works on the same stream

    def stream(self, device: str) -> tuple[object, int]:
        stream = self.xp.cuda.get_current_stream()
        return stream, stream.ptr


class PyTorch(Library):
    name = "PyTorch"

    def accept(self, x: Array, argument: str) -> Array:
        if x.requires_grad:
            raise ValueError(
                f"{argument} requires a gradient, which Sheaf cannot give: pass {argument}.detach()"
            )
        if x.device.type not in ("cpu", "cuda"):
            raise ValueError(f"{argument} is on {x.device}, but Sheaf runs on cpu and cuda")
        if x.layout != self.xp.strided or x.dtype == self.xp.bfloat16:
            raise TypeError(f"{argument} is a {x.layout} tensor of {x.dtype}, which Sheaf does not take")
        return x.resolve_conj().resolve_neg()

    def device(self, x: Array) -> str:
        return str(x.device)

    def dtype(self, x: Array) -> np.dtype[Any]:
        return np.dtype(str(x.dtype).removeprefix("torch."))

    def is_contiguous(self, x: Array) -> bool:
        return bool(x.is_contiguous())

    def is_writable(self, x: Array) -> bool:
        return True

    def may_overlap(self, x: Array, y: Array) -> bool:
        a, b = x.untyped_storage(), y.untyped_storage()
        return bool(a.data_ptr() < b.data_ptr() + b.nbytes() and b.data_ptr() < a.data_ptr() + a.nbytes())

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any], like: Array) -> Array:
        return like.new_empty(shape, dtype=getattr(self.xp, dtype.name))

    def copy(self, x: Array, dtype: np.dtype[Any]) -> Array:
        return self.empty(x.shape, dtype, x).copy_(x)

    def flatten(self, arrays: Sequence[Array]) -> Array:
        return self.xp.cat([x.ravel() for x in arrays])

    def from_host(self, x: Array, like: Array) -> Array:
        return self.xp.tensor(x, device=like.device)

    def to_host(self, x: Array) -> Array:
        return x.cpu().numpy()

    def export(self, x: Array) -> object:
        return self.xp.utils.dlpack.to_dlpack(x)  # Sheaf works on the same stream

    def stream(self, device: str) -> tuple[object, int]:
        stream = self.xp.cuda.current_stream(device)
        return stream, stream.cuda_stream


class Jax(Library):
    """JAX hides its streams, so each call waits for its operands and for its result."""

    name = "JAX"
    waits = True

    def accept(self, x: Array, argument: str) -> Array:
        if isinstance(x, sys.modules["jax"].core.Tracer):
            raise TypeError(f"{argument} is being traced, but Sheaf works outside jit, grad and vmap only")
        if len(x.devices()) != 1 or x.device.platform not in ("cpu", "gpu"):
            raise ValueError(f"{argument} must lie on one CPU or GPU")
        return x

    def device(self, x: Array) -> str:
        return "cpu" if x.device.platform == "cpu" else f"cuda:{x.device.local_hardware_id}"

    def is_contiguous(self, x: Array) -> bool:
        return True

    def is_writable(self, x: Array) -> bool:
        return False

    def widest(self, dtype: np.dtype[Any]) -> np.dtype[Any]:
        widest: np.dtype[Any] = sys.modules["jax"].dtypes.canonicalize_dtype(dtype)
        return widest

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any], like: Array) -> Array:
        return self.xp.empty(shape, dtype, device=like.device)

    def copy(self, x: Array, dtype: np.dtype[Any]) -> Array:
        return self.xp.array(x, dtype, copy=True)

    def from_host(self, x: Array, like: Array) -> Array:
        return self.xp.array(x, device=like.device)

    def export(self, x: Array) -> object:
        return x.block_until_ready().__dlpack__()


NUMPY = Library(np)
_OWNERS = {"torch": "torch", "cupy": "cupy", "jax": "jax.numpy", "jaxlib": "jax.numpy"}
_by_type: dict[type, Library] = {}


def library_of(kind: type) -> Library:
    """Anything that no other library owns is NumPy's to convert."""
    if kind not in _by_type:
        packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
        owners = [_instance(_OWNERS[package]) for package in packages & _OWNERS.keys()]
        _by_type[kind] = owners[0] if owners else NUMPY
    return _by_type[kind]


@cache
def _instance(namespace: str) -> Library:
    return {"torch": PyTorch, "cupy": CuPy, "jax.numpy": Jax}[namespace](import_module(namespace))
