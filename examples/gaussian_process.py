"""Gaussian-process regression: recovers a surface from noisy samples, without a dense covariance matrix.

Usage: python gaussian_process.py [POINTS [DEVICE]]
"""

import sys
import time
from typing import Any

import numpy as np
import sheaf
from numpy.typing import NDArray

NOISE = 0.5
PRIOR: dict[str, Any] = {"length": 0.1, "smoothness": 2.5}


def surface(points: NDArray[np.float64]) -> NDArray[np.float64]:
    x, y = points.T
    return np.asarray(np.sin(12 * x) * np.cos(9 * y) + x * y)


def main(count: int, device: str) -> None:
    rng = np.random.default_rng(0)
    points, queries = rng.random((count, 2)), rng.random((1000, 2))
    samples = surface(points) + NOISE * rng.standard_normal(count)

    # The posterior mean is K(queries, points)·(K + noise²·I)⁻¹·samples.
    start = time.perf_counter()
    covariance = sheaf.HMatrix(points, "matern", 1e-6, shift=NOISE**2, device=device, **PRIOR)
    built = time.perf_counter()
    print(f"{covariance!r}, built in {built - start:.1f} s; dense, it would have {8 * count**2:,} bytes")

    weights, iterations, _ = covariance.solve(
        samples, tol=1e-3, restart=300, preconditioner=None, full_output=True
    )
    print(f"solved in {iterations} iterations and {time.perf_counter() - built:.1f} s")

    mean = sheaf.HMatrix(queries, "matern", 1e-6, columns=points, device=device, **PRIOR) @ weights
    error = np.sqrt(np.mean((mean - surface(queries)) ** 2))
    print(f"the samples are off by {NOISE}, and the predictions by {error:.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, sys.argv[2] if len(sys.argv) > 2 else "auto")
