"""Shampoo's step for layers of mixed sizes. Each layer's gradient G becomes L^(-1/4)·G·R^(-1/4).

Usage: python shampoo.py [BLOCKS [DEVICE]]
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import sheaf

torch: Any = import_module("torch")
Array = Any
DAMPING = 1e-2


def inverse_root(eigh: Callable[[Array], Array], statistics: Array) -> Array:
    values, vectors = eigh(statistics)
    return vectors * (abs(values) + DAMPING) ** -0.25 @ vectors.mT


def step(eigh: Callable[[Array], Array], g: Array) -> Array:
    """The same lines serve one matrix and a `Ragged`."""
    return inverse_root(eigh, g @ g.mT) @ g @ inverse_root(eigh, g.mT @ g)


def timed(name: str, work: Callable[[], list[Array]]) -> list[Array]:
    work()[-1].cpu()
    start = time.perf_counter()
    (updates := work())[-1].cpu()
    print(f"{name}: {(time.perf_counter() - start) * 1e3:.1f} ms")
    return updates


def main(count: int, device: str) -> None:
    torch.manual_seed(0)
    shapes = torch.randint(8, 129, (count, 2)).tolist()
    gradients = [torch.randn(shape, device=device) / sum(shape) ** 0.5 for shape in shapes]
    ours = timed("Sheaf", lambda: list(step(sheaf.eigh, sheaf.Ragged(gradients))))
    theirs = timed("PyTorch", lambda: [step(torch.linalg.eigh, g) for g in gradients])
    print(f"they differ by {max((x - y).norm() / y.norm() for x, y in zip(ours, theirs, strict=True)):.1e}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2] if sys.argv[2:] else "cpu")
