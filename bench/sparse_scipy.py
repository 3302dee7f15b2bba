"""Times sheaf.sparse beside SciPy on the CPU, in sheaf-bench's sparse cases.

Prints the rows of its CSV. Each call allocates its result, as SciPy's does. Set OMP_NUM_THREADS=1.
"""

import argparse
import importlib
import re
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sheaf.sparse import Matrix

scipy_sparse = importlib.import_module("scipy.sparse")

CASES = "spgemm/stencil27:40 spgemm/rmat:14 spadd/stencil27:40 spmv/stencil27:100"
RUNS = 5
EDGES_PER_NODE = 8
QUADRANT_CHANCES = (0.57, 0.19, 0.19, 0.05)


def pattern(family: str, size: int, rng: np.random.Generator) -> Any:  # noqa: ANN401 (SciPy has no types)
    if family == "rmat":
        quadrants = rng.choice(4, (EDGES_PER_NODE << size, size), p=QUADRANT_CHANCES)
        rows, cols = ((bits @ (1 << np.arange(size))).astype(np.int32) for bits in np.divmod(quadrants, 2))
        return scipy_sparse.coo_matrix((np.ones(len(rows)), (rows, cols)), shape=(1 << size, 1 << size))
    line = scipy_sparse.csr_matrix(np.tri(size, k=1) - np.tri(size, k=-2))
    join = scipy_sparse.kron if family == "stencil27" else scipy_sparse.kronsum
    return join(join(line, line, format="csr"), line, format="csr")


def measure(operation: str, family: str, size: int, clock: Callable[[], int]) -> tuple[float, float]:
    """Nanoseconds per call, Sheaf's and SciPy's."""
    rng = np.random.default_rng(0)
    a = pattern(family, size, rng).tocsr()
    a.sum_duplicates()
    a.data = rng.uniform(-0.5, 0.5, a.nnz)
    b = {"spmv": lambda: rng.uniform(-0.5, 0.5, a.shape[1]), "spadd": a.T.tocsr, "spgemm": a.copy}[
        operation
    ]()
    own_a, own_b = Matrix(a, recheck=False), b if operation == "spmv" else Matrix(b, recheck=False)

    def ours() -> Any:  # noqa: ANN401
        return own_a + own_b if operation == "spadd" else own_a @ own_b

    def theirs() -> Any:  # noqa: ANN401
        result = a + b if operation == "spadd" else a @ b
        if operation == "spgemm":
            result.sort_indices()
        return result

    actual, expected = ours() if operation == "spmv" else ours().to_scipy(), theirs()
    if not abs(actual - expected).max() <= 1e-12 * abs(expected).max():
        raise SystemExit(f"{operation}/{family}:{size}: the result is wrong")
    best = [np.inf, np.inf]
    for turn in range(2 * RUNS):
        start = clock()
        (ours, theirs)[turn % 2]()
        best[turn % 2] = min(best[turn % 2], clock() - start)
    return best[0], best[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="*", help="such as spgemm/rmat:14, spadd/stencil27:40 or spmv/stencil7:160"
    )
    parser.add_argument(
        "--cpu-time", action="store_true", help="use the thread's own clock, for a busy machine"
    )
    options = parser.parse_args()
    clock = time.thread_time_ns if options.cpu_time else time.perf_counter_ns
    print("device,case,value,peer,peer_value")
    for case in options.cases or CASES.split():
        parts = re.fullmatch(r"(spmv|spadd|spgemm)/(stencil7|stencil27|rmat):([1-9][0-9]*)", case)
        if not parts:
            parser.error(f"'{case}' is no case")
        ours, theirs = measure(parts[1], parts[2], int(parts[3]), clock)
        peer = "SciPy sorted" if parts[1] == "spgemm" else "SciPy"
        print("cpu", case, f"{ours:.6g}", peer, f"{theirs:.6g}", sep=",", flush=True)


if __name__ == "__main__":
    main()
