"""Times whole calls of the Python package beside NumPy's on the CPU, or PyTorch's on a GPU.

Prints the rows of sheaf-bench's CSV. On the CPU, set OMP_NUM_THREADS=1 and OPENBLAS_NUM_THREADS=1.
"""

import argparse
import importlib
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import sheaf

CASES = {
    "cpu": "solve/4 solve/16 solve/64 cholesky/16 inv/8 matmul/4 solve/1..32 solve/4x4:one",
    "cuda": "solve/4 solve/16 solve/32 solve/64 solve/128 cholesky/16 cholesky/64 inv/32 solve/1..64 "
    "qr/8 qr/64",
}
RUNS = 5
LOOPED_COUNT = 1024  # PyTorch's qr loops over the batch on a GPU, so its time per matrix shows on a short one


def draw(rng: np.random.Generator, operation: str, batch: tuple[int, ...], n: int) -> list[Any]:
    a = rng.uniform(-0.5, 0.5, (*batch, n, n))
    if operation == "cholesky":
        return [(a + a.swapaxes(-1, -2)) / 2 + n * np.eye(n)]
    if operation in ("inv", "qr"):
        return [a]
    return [a, rng.uniform(-0.5, 0.5, (*batch, n, n if operation == "matmul" else 1))]


def agree(actual: Any, expected: Any) -> bool:  # noqa: ANN401 (arrays of either library)
    """Compares the first and last members of two results, or of each of their parts."""
    if isinstance(actual, tuple):
        return all(map(agree, actual, expected))
    ends = (0, len(expected) - 1)
    return all(
        agree(actual[i], expected[i])
        if isinstance(actual[i], tuple)
        else abs(actual[i] - expected[i]).max() <= 1e-8 * abs(expected[i]).max()
        for i in ends
    )


def measure(case: str, peer: ModuleType, on_gpu: bool) -> tuple[float, float]:
    """Nanoseconds per matrix, Sheaf's and the peer's."""
    operation, size = case.split("/")
    ours, theirs = (
        getattr(sheaf, operation),
        getattr(peer if operation == "matmul" else peer.linalg, operation),
    )
    put: Callable[[Any], Any] = (lambda x: peer.tensor(x, device="cuda")) if on_gpu else np.asarray
    rng = np.random.default_rng(0)
    calls: list[Callable[[], Any]]
    peer_count = None
    if ".." in size:
        low, high = map(int, size.split(".."))
        count = 20000 if on_gpu else 2**22 // high**2
        members = [list(map(put, draw(rng, operation, (), n))) for n in rng.integers(low, high + 1, count)]
        lists = [list(x) for x in zip(*members, strict=True)]
        calls = [lambda: ours(*lists), lambda: [theirs(*member) for member in members]]
    elif size.endswith(":one"):
        count, arrays = 2000, list(map(put, draw(rng, operation, (), int(size.partition("x")[0]))))
        calls = [
            lambda: [ours(*arrays) for _ in range(count)],
            lambda: [theirs(*arrays) for _ in range(count)],
        ]
    else:
        n = int(size)
        count = min(2**20, 2**26 // n**2) if on_gpu else 2**22 // n**2
        arrays = list(map(put, draw(rng, operation, (count,), n)))
        peer_count = min(count, LOOPED_COUNT) if on_gpu and operation == "qr" else count
        peer_arrays = [x[:peer_count] for x in arrays]
        calls = [lambda: ours(*arrays), lambda: theirs(*peer_arrays)]

    if not agree(*(call() for call in calls)):
        raise SystemExit(f"{case}: the result is wrong")
    wait = peer.cuda.synchronize if on_gpu else lambda: None
    best, counts = [np.inf, np.inf], (count, peer_count or count)
    for turn in range(2 * RUNS):
        wait()
        start = time.perf_counter_ns()
        calls[turn % 2]()
        wait()
        best[turn % 2] = min(best[turn % 2], (time.perf_counter_ns() - start) / counts[turn % 2])
    return best[0], best[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="such as solve/16, inv/1..32 or solve/4x4:one")
    parser.add_argument("--device", choices=CASES, default="cpu")
    options = parser.parse_args()
    on_gpu = options.device == "cuda"
    peer = importlib.import_module("torch" if on_gpu else "numpy")
    device = peer.cuda.get_device_name() if on_gpu else "cpu"
    print("device,case,value,peer,peer_value")
    for case in options.cases or CASES[options.device].split():
        ours, theirs = measure(case, peer, on_gpu)
        row = (
            "h100" if "H100" in device else device,
            f"py.{case}",
            f"{ours:.5g}",
            ("PyTorch" if on_gpu else "NumPy") + " loop" * (".." in case),
        )
        print(*row, f"{theirs:.5g}", sep=",", flush=True)


if __name__ == "__main__":
    main()
