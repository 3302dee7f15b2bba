"""The array libraries. Each allocates its own results; none is imported before one of its arrays arrives."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from operator import attrgetter, call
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


class HalfPrecisionError(TypeError):
    """The dense functions catch this, and call again in single precision."""


def is_half(dtype: object) -> bool:
    return str(dtype).removeprefix("torch.") in ("float16", "bfloat16")


def _refuse_type(dtype: object, argument: str) -> None:
    error = HalfPrecisionError if is_half(dtype) else TypeError
    raise error(f"{argument} has type {dtype}, but must be float32, float64, complex or integer")


@cache
def floating(dtype: DType, argument: str) -> DType:
    if dtype.kind in "biu":
        return np.dtype(float)
    if dtype.char not in "fdFD":
        _refuse_type(dtype, argument)
    return np.dtype(dtype.char)


def refuse_traced(argument: str) -> None:
    raise TypeError(
        f"{argument} has a derivative, is being traced or lies on several devices, "
        "which this call cannot follow: pass a plain array"
    )


class Library:
    """NumPy, and what the others have in common with it."""

    name = "NumPy"
    waits = False  # whether a call must end before it returns

    def __init__(self, namespace: ModuleType) -> None:
        self.xp = namespace

    def admit(self, x: Array, argument: str) -> Array:
        """x as an array of the library's that Sheaf can work on, perhaps through `_tracing`."""
        return x if type(x) is np.ndarray else to_numpy(x, argument)

    def is_traced(self, x: Array) -> bool:
        """Whether the library must see every call on x, as for derivatives or a compiler."""
        return False

    def take(self, x: Array, argument: str) -> tuple[Array, bool]:
        """x as admitted, and whether it is traced."""
        return (x := self.admit(x, argument)), self.is_traced(x)

    def is_parameter(self, x: Array) -> bool:
        """Whether training changes x, and collects its gradient."""
        return False

    def detached(self, x: Array) -> Array:
        """The same memory, without derivatives."""
        return x

    def follow(self, x: Array, argument: str) -> Array:
        """Like `accept`, but x may require a gradient of PyTorch's."""
        return self.accept(x, argument)

    def accept(self, x: Array, argument: str) -> Array:
        """x as an array whose memory Sheaf may work on."""
        x = self.admit(x, argument)
        if self.is_traced(x):
            refuse_traced(argument)
        return x

    def device(self, x: Array) -> str:
        return "cpu"

    def devices(self, arrays: Sequence[Array]) -> set[str]:
        """Those that are known."""
        return set(map(self.device, arrays))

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

    def full(self, shape: tuple[int, ...], value: float, dtype: DType, like: Array) -> Array:
        return self.xp.full(shape, value, dtype)

    def count(self, end: int, like: Array) -> Array:
        """The integers from 0 up to `end`, in 64 bits."""
        return self.xp.arange(end, dtype=np.int64)

    def cast(self, x: Array, dtype: DType) -> Array:
        """A new array in C order."""
        return x.astype(dtype, order="C")

    def narrowed(self, x: Array, half: object) -> Array:
        """In one of the library's own types of half precision."""
        return x.astype(half)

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

    def admit(self, x: Array, argument: str) -> Array:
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

    def __init__(self, namespace: ModuleType) -> None:
        super().__init__(namespace)
        core = namespace._C
        self._usual, self._has_storage = (namespace.Tensor, namespace.nn.Parameter), core._has_storage
        self._states = core._are_functorch_transforms_active, core._len_torch_dispatch_stack, core._is_tracing
        self._duals, self._to_dlpack = namespace.autograd.forward_ad, namespace.utils.dlpack.to_dlpack
        keys = "Python", "Functionalize", "Batched", "FuncTorchBatched", "FuncTorchGradWrapper", "ZeroTensor"
        self._wrapping = sum(core.DispatchKeySet(core._dispatch_key_parse(x)).raw_repr() for x in keys)

    def has_duals(self) -> bool:
        """Whether forward-mode differentiation is under way."""
        return bool(self._duals._current_level >= 0 and self.xp._C._is_fwd_grad_enabled())

    def is_watching(self) -> bool:
        """Whether a transform of torch.func, or a mode such as a compiler's, sees every operator."""
        return bool(self.xp._C._are_functorch_transforms_active() or self.xp._C._len_torch_dispatch_stack())

    def is_wrapper(self, x: Array) -> bool:
        """Such a tensor has no memory of its own, or must see every operator."""
        if type(x) in self._usual:
            return bool(not self._has_storage(x) or x._is_zerotensor())
        return bool(self.xp._C._dispatch_keys(x).raw_repr() & self._wrapping)

    def take(self, x: Array, argument: str) -> tuple[Array, bool]:
        """The usual tensor needs only these few looks."""
        if (
            type(x) in self._usual
            and self._has_storage(x)
            and (x.is_cpu or x.is_cuda)
            and not (x.is_conj() or x.is_neg() or x._is_zerotensor() or x.is_nested)
            and x.dtype is not self.xp.bfloat16
            and not any(map(call, self._states))
            and self._duals._current_level < 0
        ):
            return x, x.requires_grad and self.xp.is_grad_enabled()
        return super().take(x, argument)

    def is_traced(self, x: Array) -> bool:
        return (x.requires_grad and self.xp.is_grad_enabled()) or self._is_transformed(x)

    def _is_transformed(self, x: Array) -> bool:
        if self.is_watching() or self.is_wrapper(x):
            return True
        return self.has_duals() and self._duals.unpack_dual(x).tangent is not None

    def is_parameter(self, x: Array) -> bool:
        return isinstance(x, self.xp.nn.Parameter) or bool(x.requires_grad and x.is_leaf)

    def detached(self, x: Array) -> Array:
        return x.detach()

    def follow(self, x: Array, argument: str) -> Array:
        if self._is_transformed(x := self.admit(x, argument)):
            raise TypeError(
                f"{argument} is under vmap, torch.func, forward mode or a tracer, "
                "but a sparse call has derivatives only through backward and torch.autograd.grad"
            )
        return x

    def admit(self, x: Array, argument: str) -> Array:
        if self.xp._C._is_tracing():
            raise TypeError(f"{argument} is in torch.jit.trace, which would leave Sheaf's work out")
        if not isinstance(x, self.xp.Tensor):
            raise TypeError(f"{argument} is a {type(x).__name__} of PyTorch's, but must be a tensor")
        if hasattr(x, "get_mask"):
            raise TypeError(f"{argument} is a masked tensor, which Sheaf does not take: fill it first")
        if not (x.is_cuda or x.is_cpu):
            raise ValueError(f"{argument} is on {x.device}, but Sheaf runs on cpu and cuda")
        if x.layout != self.xp.strided:
            raise TypeError(f"{argument} is a {x.layout} tensor of {x.dtype}, which Sheaf does not take")
        if x.dtype == self.xp.bfloat16:  # which NumPy cannot name
            _refuse_type(x.dtype, argument)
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
        return like.new_empty(size=shape, dtype=_torch_type(dtype))

    def full(self, shape: tuple[int, ...], value: float, dtype: DType, like: Array) -> Array:
        return self.xp.full(shape, value, dtype=_torch_type(dtype), device=like.device)

    def count(self, end: int, like: Array) -> Array:
        return self.xp.arange(end, device=like.device)

    def narrowed(self, x: Array, half: object) -> Array:
        return x.to(half)

    def cast(self, x: Array, dtype: DType) -> Array:
        return x.to(_torch_type(dtype), copy=True, memory_format=self.xp.contiguous_format)

    def flatten(self, arrays: Sequence[Array]) -> Array:
        return self.xp.cat([x.ravel() for x in arrays])

    def split(self, x: Array, lengths: NDArray[Any]) -> list[Array]:
        return list(x.split_with_sizes(lengths.tolist()))

    def from_host(self, x: Array, like: Array) -> Array:
        if self.is_watching():
            return self.xp.tensor(x, device=like.device)
        tensor = self.xp.from_numpy(x)
        return tensor.pin_memory().to(like.device, non_blocking=True) if like.is_cuda else tensor

    def to_host(self, x: Array) -> Array:
        return x.numpy(force=True)

    def export(self, x: Array) -> object:
        return self._to_dlpack(x)  # Sheaf works on the same stream

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        """DLPack tells nothing of derivatives, or of a sign or conjugation that is pending."""
        tensor, first = self.xp.Tensor, members[0]
        flags = [tensor.is_neg, *[tensor.is_conj] * first.is_complex()]
        flags += [attrgetter("requires_grad")] * self.xp.is_grad_enabled()
        if (
            type(first) not in (tensor, self.xp.nn.Parameter)
            or self.has_duals()
            or self.is_traced(first)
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
    """JAX hides its streams, so each call that it does not trace waits for its operands and its result."""

    name = "JAX"
    waits = True

    def __init__(self, namespace: ModuleType) -> None:
        super().__init__(namespace)
        self._tracer = import_module("jax.core").Tracer
        self._take_trace = import_module("jax.extend.core").take_current_trace

    def is_abstract(self, x: Array) -> bool:
        """Within a trace, even a new array is a tracer."""
        with self._take_trace() as current, self._take_trace() as none:
            return isinstance(x, self._tracer) or current is not none

    def is_traced(self, x: Array) -> bool:
        return self.is_abstract(x) or len(x.devices()) != 1

    def admit(self, x: Array, argument: str) -> Array:
        if not isinstance(x, self._tracer) and next(iter(x.devices())).platform not in ("cpu", "gpu"):
            raise ValueError(f"{argument} must lie on CPUs or GPUs")
        return x

    def device(self, x: Array) -> str:
        return "cpu" if x.device.platform == "cpu" else f"cuda:{x.device.local_hardware_id}"

    def devices(self, arrays: Sequence[Array]) -> set[str]:
        return {self.device(x) for x in arrays if not self.is_traced(x)}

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
        return self.xp.array(x, device=None if self.is_traced(like) else like.device)

    def split(self, x: Array, lengths: NDArray[Any]) -> list[Array]:
        return list(self.xp.split(x, np.cumsum(lengths)[:-1]))

    def export(self, x: Array) -> object:
        return x.block_until_ready().__dlpack__()

    def survey(self, members: tuple[Array, ...], argument: str) -> Survey:
        if any(map(self.is_traced, members)):
            return None
        return _native.survey(tuple(self.export(self.admit(x, argument)) for x in members), None)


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
