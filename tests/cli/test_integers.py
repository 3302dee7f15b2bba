"""Integers are read, multiplied and added exactly, or refused."""

import numpy as np
import pytest
import scipy.sparse
from program import save, save_sparse, write

LIMIT = 2**53
FIBONACCI = np.array([[1, 1], [1, 0]], object)


def market(layout, *lines):
    return "\n".join([f"%%MatrixMarket matrix {layout} integer general", *lines, ""])


def harwell(value):
    return f"title\n3 1 1 1\nIUA 1 1 1 0\n(2I5) (1I5) (1I24)\n    1    2\n    1\n{value:24}\n"


WRITERS = {
    "npy": lambda v: save("a.npy", np.array([[v]], ">u8" if v > 0 else "<i8")),
    "npz": lambda v: np.savez("a.npz", np.array([[v]])) or "a.npz",
    "scipy": lambda v: save_sparse("a.npz", scipy.sparse.csr_matrix(np.array([[v]]))),
    "array": lambda v: write("a.mtx", market("array", "1 1", str(v))),
    "coordinate": lambda v: write("a.mtx", market("coordinate", "1 1 1", f"1 1 {v}.0")),
    "harwell": lambda v: write("a.rb", harwell(v)),
}


@pytest.mark.parametrize("form", WRITERS)
def test_integers_are_kept_or_refused(host, form):
    for value in LIMIT - 1, LIMIT, -LIMIT - 2, 10**18, -(2**63), 2**64 - 2**11:
        host.run("convert", WRITERS[form](value), "out.npy")
        assert int(np.load("out.npy").item()) == value
    for value in LIMIT + 1, -LIMIT - 1, 2**63 - 1, 2**64 - 1:
        message = host.error("convert", WRITERS[form](value), "out.npy")
        assert str(value) in message and "would round" in message


def test_integers_with_exponents(host):
    host.run("info", write("a.mtx", market("array", "1 1", "1.0e22")))
    assert "would round" in host.error("info", write("a.mtx", market("array", "1 1", "1.0e23")))


@pytest.mark.parametrize("command", ["info", "svd"])
def test_repeated_entries_add_up_exactly(host, command):
    host.run(command, write("a.mtx", market("coordinate", "2 2 3", f"1 2 {LIMIT}", "2 1 1", "2 1 1")))
    path = write("a.mtx", market("coordinate", "2 2 3", f"1 2 {LIMIT}", "2 1 1", "1 2 1"))
    assert "the sum of the integers at (1, 2)" in host.error(command, path)


def stored(name, a, is_sparse):
    a = a.astype(np.int64)
    return save_sparse(f"{name}.mtx", scipy.sparse.coo_matrix(a)) if is_sparse else save(f"{name}.npy", a)


@pytest.mark.parametrize("left_sparse", [False, True])
@pytest.mark.parametrize("right_sparse", [False, True])
def test_products_and_sums(sheaf, left_sparse, right_sparse):
    def files(a, b):
        return stored("a", a, left_sparse), stored("b", b, right_sparse), "-o", "c.npy"

    def result():
        return np.load("c.npy").astype(np.int64).tolist()

    fits, too_large = (np.linalg.matrix_power(FIBONACCI * [[1, -1], [-1, 1]], n) for n in (38, 40))
    sheaf.run("multiply", *files(fits, fits))
    assert result() == (fits @ fits).tolist()
    assert "may round" in sheaf.error("multiply", *files(too_large, too_large))
    cancelling = np.array([[2**30 + 1, 2**30]]), np.array([[2**30 + 1], [-(2**30) - 2]])
    assert "may round" in sheaf.error("multiply", *files(*cancelling))

    a, b = np.array([[LIMIT - 3, 1]]), np.array([[1, LIMIT // 4]])
    sheaf.run("add", *files(a, b), "--beta", "-2")
    assert result() == (a - 2 * b).tolist()
    assert "may round" in sheaf.error("add", *files(a, b), "--beta", "4")
    assert "may round" in sheaf.error("add", *files(a, b), "--alpha", "3j")


def test_real_operands_are_rounded_as_usual(sheaf):
    a = np.linalg.matrix_power(FIBONACCI, 40)
    sheaf.run("multiply", stored("a", a, False), save("b.npy", a.astype(float)), "-o", "c.npy")
    np.testing.assert_allclose(np.load("c.npy"), (a @ a).astype(float), 1e-15)
