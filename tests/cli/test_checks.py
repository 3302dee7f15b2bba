"""A result that the program's own check finds bad fails, and no good one does."""

import numpy as np
import pytest
import scipy.sparse
from program import TYPES, assert_same, random, save, save_sparse

EIG, SVD = ["--vectors", "v.npy"], ["--u", "u.npy"]


def reasons(report):
    return {failure["index"]: failure["reason"] for failure in report["failed"]}


@pytest.mark.parametrize("command", ["solve", "lstsq"])
@pytest.mark.parametrize("dtype", TYPES)
def test_a_solution_that_underflows_fails(sheaf, command, dtype):
    large = np.finfo(dtype).max ** 0.9
    a, b = np.array([np.eye(2)] * 3, dtype), np.ones((3, 2, 40), dtype)
    a[1] *= large
    b[1, :, 37] /= large
    report = sheaf.report(command, save("a.npy", a), "-b", save("b.npy", b), "-o", "x.npy", status=1)
    [(index, reason)] = reasons(report).items()
    assert index == 1 and reason.startswith("inaccurate: the ") and reason.endswith("underflowed")
    assert report["backward_error" if command == "solve" else "optimality"] == 0
    b[1] = np.nan
    assert_same(np.load("x.npy"), b)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    ("count", "m", "n"), [(2000, 2, 2), (300, 9, 9), (20, 70, 12), (20, 12, 70), (2, 200, 200)]
)
def test_badly_scaled_input_raises_no_alarm(sheaf, dtype, count, m, n):
    decades = np.finfo(dtype).maxexp / 32
    generator = np.random.default_rng(m)
    rows, cols = (10 ** generator.uniform(-decades, decades, (count, side, 1)) for side in (m, n))
    regular = random((count, m, n), dtype) + 3 * n**0.5 * np.eye(m, n)
    a = save("a.npy", (rows * regular * cols.swapaxes(1, 2)).astype(dtype))
    b = save("b.npy", (rows * random((count, m, 2), dtype)).astype(dtype))
    assert sheaf.report("lstsq", a, b)["failed"] == []
    assert sheaf.report("lstsq", a, b, "--rcond", "0.01")["failed"] == []
    assert sheaf.report("svd", a, *SVD)["failed"] == []
    if m == n:
        assert sheaf.report("solve", a, "-b", b)["failed"] == []
        graded = (rows * regular * rows.swapaxes(1, 2)).astype(dtype)
        assert sheaf.report("eig", save("h.npy", graded + graded.conj().swapaxes(1, 2)), *EIG)["failed"] == []


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_subnormal_spectra_are_judged_by_their_own_rounding(sheaf, dtype):
    a = save("a.npy", np.array([[200, 70], [70, 130]], dtype) * np.finfo(dtype).smallest_subnormal)
    assert sheaf.report("eig", a, *EIG)["failed"] == sheaf.report("svd", a, *SVD)["failed"] == []


@pytest.mark.parametrize("command", ["multiply", "add"])
def test_overflow_fails_and_infinity_propagates(sheaf, command):
    a = save("a.npy", np.array([2, 1e308, np.inf]).reshape(3, 1, 1))
    report = sheaf.report(command, a, a, "-o", "c.npy", status=1)
    assert reasons(report) == {1: "not finite: the computation overflowed"}
    assert_same(np.load("c.npy").ravel(), [4, np.nan, np.inf])
    s = save_sparse("s.npz", scipy.sparse.csr_matrix([[1e308]]))
    assert list(reasons(sheaf.report(command, s, s, "-o", "c.npz", status=1))) == [0]


@pytest.mark.parametrize("command", ["solve", "lstsq", "multiply", "add"])
@pytest.mark.parametrize("names", ["right Left", "left other", "Right Left", "other right"])
def test_names_that_match_in_part_are_refused(host, command, names):
    np.savez("a.npz", left=np.eye(2), right=2 * np.eye(2))
    np.savez("b.npz", **dict.fromkeys(names.split(), np.eye(2)))
    files = ["a.npz", "-b", "b.npz"] if command == "solve" else ["a.npz", "b.npz"]
    assert "names match only in part" in host.error(command, *files, "-o", "c.npz")


def test_repeated_names_must_come_in_one_order(host):
    np.savez("a.npz", left=np.eye(2), right=2 * np.eye(2))
    np.savez("b.npz", right=np.ones(2), left=np.ones(2))
    assert "only in part" in host.error("solve", "a.npz", "a.npz", "-b", "b.npz", "-b", "b.npz")
    host.run("solve", "a.npz", "a.npz", "-b", "a.npz", "-b", "a.npz")


def test_unrelated_names_pair_by_order(host):
    np.savez("a.npz", np.eye(1), 2 * np.eye(1))
    np.savez("one.npz", 4 * np.eye(1))
    np.savez("b.npz", *np.ones((3, 1)))
    np.savez("named.npz", f=np.ones(1), g=np.ones(1), h=np.ones(1))
    for b in "b.npz", "named.npz":
        host.run("solve", "a.npz", "one.npz", "-b", b, "-o", "x.npy")
        assert np.load("x.npy").tolist() == [[1], [0.5], [0.25]]
