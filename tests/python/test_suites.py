"""NumPy's and SciPy's own tests of their linear algebra, on Sheaf. swapped.py lists the exceptions."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sheaf

SCIPY_FILES = "basic decomp decomp_cholesky decomp_lu batch"


@pytest.mark.parametrize(
    ("package", "version", "files", "least"),
    [("numpy", "2.4", "linalg", 450), ("scipy", "1.18", SCIPY_FILES, 5000)],
)
def test_their_own_suite(package, version, files, least, tmp_path):
    folder = Path(pytest.importorskip(package, version).__file__).parent / "linalg/tests"
    if not folder.exists():
        pytest.skip(f"this {package} has no tests")
    path = os.pathsep.join([str(Path(sheaf.__file__).parents[1]), str(Path(__file__).parent)])
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "swapped",
        "-p",
        "no:cacheprovider",
        "-m",
        "not slow",
    ]
    done = subprocess.run(
        [
            *command,
            "--tb=short",
            "--disable-warnings",
            *(folder / f"test_{name}.py" for name in files.split()),
        ],
        env=os.environ | {"SHEAF_SWAPPED": package, "PYTHONPATH": path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    assert int(re.findall(r"(\d+) passed", done.stdout)[-1]) >= least
