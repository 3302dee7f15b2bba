"""Contexts. One serves one thread at a time, so each thread has its own for each library and device."""

import gc
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from operator import index
from weakref import ref

from . import _native
from ._libraries import Library

NEEDS_WARM_UP = (
    "this call needs a warm-up to be captured: "
    "make it once before the capture, in this thread and with the same shapes"
)

# Whatever a CUDA graph points into. Nothing tells when a graph is gone, so these are never freed.
_captured: dict[int, object] = {}
_threads = 0  # as `set_threads` left it. A context may be at work, so each follows at its next call.


def keep_for_graphs(thing: object) -> None:
    _captured[id(thing)] = thing


class Context:
    __slots__ = "capturing", "device", "handle", "library", "stream", "threads"

    def __init__(self, library: Library, device: str) -> None:
        self.library, self.device, self.handle = library, device, _native.create(device)
        self.stream: int | None = None
        self.capturing, self.threads = False, 0
        self.follow_threads()

    def follow_threads(self) -> None:
        if self.threads != (threads := _threads):
            _native.set_threads(self.handle, threads)
            self.threads = threads

    def follow_stream(self) -> None:
        if stream := self.library.stream(self.device):
            if stream.handle != self.stream or stream.owner is not None:
                _native.set_stream(self.handle, stream.owner, stream.handle)
            self.stream, self.capturing = stream.handle, stream.capturing
            if self.capturing:
                keep_for_graphs(self)  # its workspace must outlast the thread


@contextmanager
def needing_warm_up(context: Context) -> Iterator[None]:
    """Explains the library's refusal to allocate during a capture."""
    try:
        yield
    except ValueError as error:
        if context.capturing and "graph capture" in str(error):
            raise RuntimeError(NEEDS_WARM_UP) from error
        raise


class _Held:
    """One thread's contexts, which end with it."""

    def __init__(self) -> None:
        self.by_key: dict[tuple[Library, str], Context] = {}


_of_all_threads: set[ref[_Held]] = set()


class _ThreadContexts(threading.local):
    def __init__(self) -> None:
        self.held = _Held()
        self.by_key = self.held.by_key
        _of_all_threads.add(ref(self.held, _of_all_threads.discard))


_contexts = _ThreadContexts()


def current_context(library: Library, device: str) -> Context:
    """This thread's, on the library's current stream."""
    context = _contexts.by_key.get((library, device))
    if context is None:
        context = _contexts.by_key[library, device] = Context(library, device)
    if context.threads != _threads:  # which saves a call
        context.follow_threads()
    if device != "cpu":
        context.follow_stream()
    return context


def set_threads(threads: int | None = None, /) -> int:
    """Bounds the host threads of every later call in the process, and returns that bound.

    None or 0 restores the default: `OMP_NUM_THREADS`, or else the processors that the process may use.

    >>> sheaf.set_threads(1)
    1
    >>> _ = sheaf.set_threads(None)
    """
    global _threads
    wanted = 0 if threads is None else index(threads)
    bound = _native.set_threads(_native.create("cpu"), wanted)
    _threads = wanted
    _native.pool_set_threads(wanted)
    return bound


def release_workspace() -> None:
    """Gives back the memory that calls keep for the next ones, in all threads and on all devices.

    It waits for queued work. What a call under way uses goes back when that ends. Factors, an `HMatrix` and
    captured graphs keep their own.

    >>> sheaf.release_workspace()
    """
    for reference in _of_all_threads.copy():
        if held := reference():
            held.by_key.clear()
    _native.pool_release()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        gc.collect()  # or an idle thread's objects would wait for that thread
