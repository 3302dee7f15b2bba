"""Contexts. One serves one thread at a time, so each thread has its own for each library and device."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native
from ._libraries import Library

NO_TRANS, TRANS, CONJ_TRANS, UPPER, LOWER, NON_UNIT = 111, 112, 113, 121, 122, 131  # from dense.h
THIN, FULL = 181, 182  # from spectral.h
Options = tuple[float, ...]
NEEDS_WARM_UP = (
    "this call needs a warm-up to be captured: "
    "make it once before the capture, in this thread and with the same shapes"
)

# Whatever a CUDA graph points into. Nothing tells when a graph is gone, so these are never freed.
_captured: dict[int, object] = {}


def keep_for_graphs(thing: object) -> None:
    _captured[id(thing)] = thing


class Context:
    __slots__ = "capturing", "device", "handle", "library", "stream"

    def __init__(self, library: Library, device: str) -> None:
        self.library, self.device, self.handle = library, device, _native.create(device)
        self.stream: int | None = None
        self.capturing = False

    def follow_stream(self) -> None:
        if stream := self.library.stream(self.device):
            _native.set_stream(self.handle, stream.owner, stream.handle)
            self.stream, self.capturing = stream.handle, stream.capturing
            if self.capturing:
                keep_for_graphs(self)  # its workspace must outlast the thread

    def run(self, name: str, options: Options, operands: list[object]) -> bool:
        """Returns whether the last operand, if it is `info`, may hold a failure."""
        try:
            return _native.run(self.handle, self.library.waits, name, options, operands)
        except ValueError:
            with needing_warm_up(self):  # only now, since entering it takes a microsecond
                raise


@contextmanager
def needing_warm_up(context: Context) -> Iterator[None]:
    """Explains the library's refusal to allocate during a capture."""
    try:
        yield
    except ValueError as error:
        if context.capturing and "graph capture" in str(error):
            raise RuntimeError(NEEDS_WARM_UP) from error
        raise


class _ThreadContexts(threading.local):
    def __init__(self) -> None:
        self.by_key: dict[tuple[Library, str], Context] = {}


_contexts = _ThreadContexts()


def current_context(library: Library, device: str) -> Context:
    """This thread's, on the library's current stream."""
    context = _contexts.by_key.get((library, device))
    if context is None:
        context = _contexts.by_key[library, device] = Context(library, device)
    if device != "cpu":
        context.follow_stream()
    return context
