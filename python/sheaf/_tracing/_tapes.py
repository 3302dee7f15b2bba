"""Straight lists of the calls that a rule makes on plain tensors.

Working through a rule takes longer than the calls for a small batch. Those depend only on shapes and types,
so they are recorded once and then repeated.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from operator import getitem
from typing import Any, NamedTuple

from .._libraries import Array
from .._native import dense
from ._batches import listener

torch: Any = import_module("torch")
# The forms that may write into their last tensor.
_IN_PLACE = {
    torch.tril: torch.Tensor.tril_,
    torch.triu: torch.Tensor.triu_,
    dense.trsm: partial(dense.trsm, overwrite=True),
}
_FRESH = (dense.gemm, dense.copy_hermitian, dense.trsm)  # their results share no memory


class Step(NamedTuple):
    function: Callable[..., Array]
    arguments: list[int]  # places, like the next
    options: dict[str, Any]
    result: int
    spent: list[int]  # what no later step needs


class Tape(NamedTuple):
    start: list[Array]  # the places after the inputs': constants, or None
    steps: list[Step]
    results: list[int]

    def play(self, inputs: Sequence[Array]) -> list[Array]:
        values = [*inputs, *self.start]
        for function, arguments, options, result, spent in self.steps:
            values[result] = function(*[values[k] for k in arguments], **options)
            for k in spent:
                values[k] = None
        return [values[k] for k in self.results]


def _sequence(kind: type, *items: Array) -> Array:
    return kind(items)


def _reusing_memory(steps: list[Step], results: list[int]) -> list[Step]:
    """A step may overwrite a new array that nothing else reads."""
    uses = Counter([*results, *(k for step in steps for k in step.arguments)])
    spare = {step.result for step in steps if step.function in _FRESH and uses[step.result] == 1}
    return [
        step._replace(function=_IN_PLACE[step.function])
        if step.function in _IN_PLACE and step.arguments[step.function is dense.trsm] in spare
        else step
        for step in steps
    ]


class _Recorder(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, inputs: Sequence[Array]) -> None:
        super().__init__()
        self.first, self.start, self.steps = len(inputs), list[Array](), list[Step]()
        self.places = torch.utils.weak.WeakIdKeyDictionary()
        for k, x in enumerate(inputs):
            if x is not None:
                self.places[x] = k

    def _new_place(self, constant: Array = None) -> int:
        self.start.append(constant)
        return self.first + len(self.start) - 1

    def place_of(self, x: Array) -> int:
        if isinstance(x, torch.Tensor):
            return int(self.places[x])
        if isinstance(x, list | tuple) and any(isinstance(item, torch.Tensor) for item in x):
            return self._add(_sequence, [type(x), *x], {})
        return self._new_place(x)

    def _add(self, function: Callable[..., Array], arguments: Sequence[Array], options: Array) -> int:
        self.steps.append(Step(function, list(map(self.place_of, arguments)), options, self._new_place(), []))
        return self.steps[-1].result

    def call(self, function: Callable[..., Array], arguments: Sequence[Array], options: Array) -> Array:
        with torch._C.DisableTorchFunction():
            found = function(*arguments, **options)
        if isinstance(found, torch.Tensor):
            self.places[found] = self._add(function, arguments, options)
        elif isinstance(found, tuple) and found and isinstance(found[0], torch.Tensor):
            whole = self._add(function, arguments, options)
            for k, x in enumerate(found):
                self.steps.append(Step(getitem, [whole, self._new_place(k)], {}, self._new_place(), []))
                self.places[x] = self.steps[-1].result
        return found

    def __torch_function__(
        self, function: Array, _: Array, arguments: Array = (), options: Array = None
    ) -> Array:
        return self.call(function, arguments, options or {})

    def tape(self, results: Sequence[Array]) -> Tape:
        """Without the steps that lead to no result."""
        places = list(map(self.place_of, results))
        needed, steps = set(places), []
        for step in reversed(self.steps):
            if step.result in needed:
                steps.append(step._replace(spent=list(set(step.arguments) - needed)))
                needed.update(step.arguments)
        return Tape(self.start, _reusing_memory(steps[::-1], places), places)


def record(
    function: Callable[[list[Array]], list[Array]], inputs: Sequence[Array]
) -> tuple[list[Array], Tape]:
    """The results for these tensors, of which some may be None, and a tape for others of their shapes."""
    inputs = [x if x is None else x.detach() for x in inputs]  # which are then distinct
    with _Recorder(inputs) as recorder:
        token = listener.set(recorder.call)
        try:
            results = function(inputs)
        finally:
            listener.reset(token)
    return results, recorder.tape(results)
