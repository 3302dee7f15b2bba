"""The examples that run beside a framework's own linear algebra."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import sheaf

DEVICE = os.environ.get("SHEAF_TEST_DEVICE", "cpu")


@pytest.mark.parametrize(
    ("name", "package", "count", "tolerance"),
    [
        ("shampoo", "torch", 20, 1e-4),
        ("kalman", "jax", 50, 1e-4),
        ("batched_regression", "gpytorch", 10, 1e-3),
        ("large_stack", "dask", 50_000, 1e-12),
    ],
)
def test_both_give_the_same(name, package, count, tolerance):
    if not find_spec(package):
        pytest.skip(f"needs {package}")
    command = [sys.executable, Path(__file__).parents[2] / f"examples/{name}.py", str(count), DEVICE]
    environment = os.environ | {"PYTHONPATH": str(Path(sheaf.__file__).parents[1])}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert float(done.stdout.split("differ by")[1]) < tolerance
