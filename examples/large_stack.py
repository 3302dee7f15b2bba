"""The mean condition number of a stack that need not fit in memory. Dask makes and drops it block by block.

Usage: python large_stack.py [MATRICES]
"""

import sys
import time
from importlib import import_module
from typing import Any

import numpy as np
import sheaf

da: Any = import_module("dask.array")
ORDER, BLOCK = 8, 20_000


def main(count: int) -> None:
    stack = da.random.default_rng(0).standard_normal((count, ORDER, ORDER), chunks=(BLOCK, ORDER, ORDER))
    sheaf.set_threads(1)  # Dask has a thread for each core
    means = []
    for name, svd in ("Sheaf", sheaf.svd), ("NumPy", np.linalg.svd):
        values = stack.map_blocks(svd, compute_uv=False, drop_axis=2, dtype=float)
        start = time.perf_counter()
        means.append(da.log(values[:, 0] / values[:, -1]).mean().compute())
        print(f"{name}: {(time.perf_counter() - start) * 1e3:.1f} ms for {stack.nbytes / 1e9:.2f} GB")
    print(f"the geometric mean is {np.exp(means[0]):.2f}; they differ by {abs(means[0] / means[1] - 1):.1e}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000_000)
