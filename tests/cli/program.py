"""Running the sheaf program, and judging its results."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

BUILD = Path(os.environ.get("SHEAF_BUILD") or Path(__file__).parents[2] / "build").resolve()
TYPES = [np.float32, np.float64, np.complex64, np.complex128]


class Program:
    def __init__(self, device):
        self.device = device

    def command(self, *arguments):
        return [BUILD / "sheaf", "--device", self.device, *arguments]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(self.command(*arguments), capture_output=True, timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done

    def report(self, *arguments, status=0, **options):
        done = self.run(*arguments, "--json", status=status, **options)
        assert done.stderr == b""
        return json.loads(done.stdout.decode())

    def error(self, *arguments, status=2, **options):
        """The one line of a run that must fail and change no file."""
        before = snapshot()
        done = self.run(*arguments, status=status, **options)
        assert done.stdout == b""
        assert done.stderr.count(b"\n") == 1, done.stderr
        assert snapshot() == before
        return done.stderr.decode(errors="replace")

    def solve(self, a, b=None, *arguments, status=0):
        """The solutions and the report for arrays."""
        right_side = [] if b is None else ["-b", save("b.npy", b)]
        report = self.report("solve", save("a.npy", a), *right_side, "-o", "x.npy", *arguments, status=status)
        return np.load("x.npy"), report

    def read(self, path):
        """A file's matrices as the program reads them, by multiplying them with the identity."""
        columns = self.report("info", path)["columns"]["max"]
        self.run("multiply", path, save("one.npy", np.eye(columns, dtype=np.float32)), "-o", "read.npy")
        return np.load("read.npy")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def save(name, array):
    np.save(name, array)
    return name


def save_sparse(name, matrix):
    (scipy.io.mmwrite if name.endswith(".mtx") else scipy.sparse.save_npz)(name, matrix)
    return name


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def random(shape, dtype=np.float64, seed=0):
    generator = np.random.default_rng([seed, *shape])
    values = generator.standard_normal(shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * generator.standard_normal(shape)
    return values.astype(dtype)


def random_sparse(shape, dtype=np.float64, seed=0):
    """CSR of small whole numbers, about a fifth full."""
    kept = random(shape, seed=seed + 100) > 0.8
    return scipy.sparse.csr_matrix((8 * random(shape, dtype, seed)).round() * kept)


def backward_errors(a, x, b):
    """‖b − A·x‖ / (‖A‖·‖x‖ + ‖b‖) in the infinity norm and extended precision, for each column."""
    if b.ndim < a.ndim:
        x, b = x[..., None], b[..., None]
    wide = np.clongdouble if np.iscomplexobj(x) else np.longdouble
    a, x, b = (array.astype(wide) for array in (a, x, b))
    size = abs(a).sum(-1).max(-1)[..., None] * abs(x).max(-2) + abs(b).max(-2)
    return abs(b - a @ x).max(-2) / size


def assert_solves(a, x, b):
    assert x.shape == b.shape
    assert backward_errors(a, x, b).max() < 30 * np.finfo(x.dtype).eps


def assert_same(actual, expected):
    expected = np.asarray(expected)
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)


def assert_same_sparse(actual, expected):
    """The same entries, stored zeros among them."""
    actual, expected = (matrix.tocsr().sorted_indices() for matrix in (actual, expected))
    assert actual.shape == expected.shape
    for array in "indptr", "indices", "data":
        assert_same(getattr(actual, array), getattr(expected, array))
