"""The array libraries. Each allocates its own results; none is imported before one of its arrays arrives."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from operator import attrgetter
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import require_exact, to_numpy, whole_limit

Array = Any  # the four libraries share no type; in public functions, also a list or a Ragged
DType = np.dtype[Any]
Survey = tuple[bytearray, int] | None


class Stream(NamedTuple):
    owner: object  # None if the stream lasts anyway
    handle: int
    capturing: bool


@cache
def floating(dtype: DType, argument: str) -> DType:
    if dtype.kind in "biu":
        return np.dtype(float)
    if dtype.char not in "fdFD":
        raise TypeError(f"{argument} has type {dtype}, but must be float32, float64, complex or integer")
    return np.dtype(dtype.char)


class Library:
    """NumPy, and what the others have in common with it."""

    name = "NumPy"
    waits = False  # whether a call must end before it returns

    def __init__(self, namespace: ModuleType) -> None:
        self.xp = namespace

    def accept(self, x: Array, argument: str) -> Array:
        return x if type(x) is np.ndarray else to_numpy(x, argument)

    def device(self, x: Array) -> str:
        return "cpu"

    def dtype(self, x: Array) -> DType:
        dtype: DType = x.dtype
        return dtype

    def is_contiguous(self, x: Array) -> bool:
        return bool(x.flags.c_contiguous and x.flags.aligned)

    def is_writable(self, x: Array) -> bool:
        return bool(x.flags.writeable)

    def note_change(self, x: Array) -> None:
        """Tells the library that Sheaf writes into x."""

    def may_overlap(self, x: Array, y: Array) -> bool:
        return bool(self.xp.may_share_memory(x, y))

    def widest(self, dtype: DType) -> DType:
        """The nearest type that the library has."""
        return dtype

    def empty(self, shape: tuple[int, ...], dtype: DType, like: Array) -> Array:
        return self.xp.empty(shape, dtype)

    def count(self, end: int, like: Array) -> Array:
        """The integers from 0 up to `end`, in 64 bits."""
        return self.xp.arange(end, dtype=np.int64)

    def cast(self, x: Array, dtype: DType) -> Array:
        """A new array in C order."""
        return x.astype(dtype, order="C")

    def copy(self, x: Array, dtype: DType, argument: str = "an operand") -> Array:
        """The same, but it refuses to round an integer. Only those of a long type need a look.

        An index that the type cannot hold stays out of range.
        """
        source = self.dtype(x)
        if dtype.kind == "i" and source.itemsize > dtype.itemsize:
            x = self.cast(x, np.dtype(np.int64)).clip(-1, np.iinfo(dtype).max - 1)
        result = self.cast(x, dtype)
        if source.kind in "iu" and dtype.kind in "fc":
            limit = whole_limit(dtype)
            if np.iinfo(source).max > limit and self.largest(result, argument) >= limit:
                require_exact(self.to_host(x), dtype, argument)
        return result

    def largest(self, x: Array, argument: str) -> float:
        """The largest modulus of converted integers. It waits for a GPU."""
        device = self.device(x)
        if device != "cpu" and (stream := self.stream(device)) and stream.capturing:
            raise RuntimeError(
                f"a graph capture cannot wait to check the integers of {argument}: convert them"
            )
        return max(float(x.real.max()), -float(x.real.min())) if all(x.shape) else 0

    def flatten(self, arrays: Sequence[Array]) -> Array:
        """All their elements, by rows, in one new vector."""
        return self.xp.concatenate(arrays, axis=None)

    def split(self, x: Array, lengths: NDArray[Any]) -> list[Array]:
        """Consecutive runs along the first axis."""
        return [x[first:end] for first, end in pairwise([0, *np.cumsum(lengths).tolist()])]

    def from_host(self, x: Array, like: Array) -> Array:
        """Does not wait for the work that is queued."""
        return x

    def to_host(self, x: Array) -> Array:
        return np.asarray(x)

    def export(self, x: Array) -> object:
        """What the extension reads: NumPy's buffer, which may be read-only, or a DLPack capsule."""
        return x

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        """The table of pointers to arrays of one class, if they can be read as they are."""
        return _native.survey(members, None) if type(members[0]) is np.ndarray else None

    def stream(self, device: str) -> Stream | None:
        """The current stream, if the library tells."""
        return None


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

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        return _native.survey(tuple(map(self.export, members)), None)

    def stream(self, device: str) -> Stream:
        stream = self.xp.cuda.get_current_stream()
        return Stream(stream, stream.ptr, stream.is_capturing())


@cache
def _numpy_type(dtype: object) -> DType:
    return np.dtype(str(dtype).removeprefix("torch."))


@cache
def _torch_type(dtype: DType) -> object:
    return getattr(sys.modules["torch"], dtype.name)


class PyTorch(Library):
    name = "PyTorch"

    def _is_transforming(self) -> bool:
        """Whether tracing, forward-mode differentiation or a transform of torch.func is under way."""
        torch, has_duals = self.xp, self.xp.autograd.forward_ad._current_level >= 0
        return bool(has_duals or torch._C._are_functorch_transforms_active() or torch.jit.is_tracing())

    def _refuse_transformed(self, x: Array, argument: str) -> None:
        if self.xp.jit.is_tracing():
            raise TypeError(f"{argument} is being traced, but a trace would leave Sheaf's work out")
        if self.xp._C._functorch.is_functorch_wrapped_tensor(x):
            raise TypeError(
                f"{argument} is being transformed, but Sheaf works outside vmap, grad and jvp only"
            )
        if self.xp.autograd.forward_ad.unpack_dual(x).tangent is not None:
            raise ValueError(
                f"{argument} has a tangent, which Sheaf cannot carry on: pass {argument}.detach()"
            )

    def accept(self, x: Array, argument: str) -> Array:
        if x.requires_grad:
            raise ValueError(
                f"{argument} requires a gradient, which Sheaf cannot give: pass {argument}.detach()"
            )
        if self._is_transforming():
            self._refuse_transformed(x, argument)
        if hasattr(x, "get_mask"):
            raise TypeError(f"{argument} is a masked tensor, which Sheaf does not take: fill it first")
        if not (x.is_cuda or x.is_cpu):
            raise ValueError(f"{argument} is on {x.device}, but Sheaf runs on cpu and cuda")
        if x.layout != self.xp.strided or x.dtype == self.xp.bfloat16:
            raise TypeError(f"{argument} is a {x.layout} tensor of {x.dtype}, which Sheaf does not take")
        return x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x

    def device(self, x: Array) -> str:
        return "cpu" if x.is_cpu else f"cuda:{x.get_device()}"

    def dtype(self, x: Array) -> DType:
        return _numpy_type(x.dtype)

    def is_contiguous(self, x: Array) -> bool:
        return bool(x.is_contiguous())

    def is_writable(self, x: Array) -> bool:
        return not x.is_inference() or bool(self.xp.is_inference_mode_enabled())

    def note_change(self, x: Array) -> None:
        self.xp.autograd.graph.increment_version(x)  # so a graph that has saved it refuses to go backward

    def may_overlap(self, x: Array, y: Array) -> bool:
        a, b = x.untyped_storage(), y.untyped_storage()
        return bool(a.data_ptr() < b.data_ptr() + b.nbytes() and b.data_ptr() < a.data_ptr() + a.nbytes())

    def empty(self, shape: tuple[int, ...], dtype: DType, like: Array) -> Array:
        return like.new_empty(shape, dtype=_torch_type(dtype))

    def count(self, end: int, like: Array) -> Array:
        return self.xp.arange(end, device=like.device)

    def cast(self, x: Array, dtype: DType) -> Array:
        return self.empty(x.shape, dtype, x).copy_(x)

    def flatten(self, arrays: Sequence[Array]) -> Array:
        return self.xp.cat([x.ravel() for x in arrays])

    def split(self, x: Array, lengths: NDArray[Any]) -> list[Array]:
        return list(x.split_with_sizes(lengths.tolist()))

    def from_host(self, x: Array, like: Array) -> Array:
        tensor = self.xp.from_numpy(x)
        return tensor.pin_memory().to(like.device, non_blocking=True) if like.is_cuda else tensor

    def to_host(self, x: Array) -> Array:
        return x.cpu().numpy()

    def export(self, x: Array) -> object:
        return self.xp.utils.dlpack.to_dlpack(x)  # Sheaf works on the same stream

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        """DLPack tells nothing of derivatives, or of a sign or conjugation that is pending."""
        tensor, first = self.xp.Tensor, members[0]
        flags = [attrgetter("requires_grad"), tensor.is_neg, *[tensor.is_conj] * first.is_complex()]
        if (
            type(first) is not tensor
            or self._is_transforming()
            or any(any(map(flag, members)) for flag in flags)
        ):
            return None
        if exchange := getattr(tensor, "__dlpack_c_exchange_api__", None):
            return _native.survey(members, exchange)
        return _native.survey(tuple(self.export(self.accept(x, argument)) for x in members), None)

    def stream(self, device: str) -> Stream:
        """The public way to these facts takes longer than a small product."""
        core, number = self.xp._C, int(device[len("cuda:") :])
        if core._cuda_getDevice() != number:
            with self.xp.cuda.device(number):
                return self.stream(device)
        return Stream(None, core._cuda_getCurrentRawStream(number), core._cuda_isCurrentStreamCapturing())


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

    def widest(self, dtype: DType) -> DType:
        widest: DType = sys.modules["jax"].dtypes.canonicalize_dtype(dtype)
        return widest

    def empty(self, shape: tuple[int, ...], dtype: DType, like: Array) -> Array:
        return self.xp.empty(shape, dtype, device=like.device)

    def cast(self, x: Array, dtype: DType) -> Array:
        return self.xp.array(x, dtype, copy=True)

    def from_host(self, x: Array, like: Array) -> Array:
        return self.xp.array(x, device=like.device)

    def export(self, x: Array) -> object:
        return x.block_until_ready().__dlpack__()

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        return _native.survey(tuple(self.export(self.accept(x, argument)) for x in members), None)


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
