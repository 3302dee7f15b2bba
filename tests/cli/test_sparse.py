"""multiply, add, convert and info on sparse files, against SciPy. Whole numbers make every result exact."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import assert_same, assert_same_sparse, random, random_sparse, save, save_sparse, write

GENERAL = "%%MatrixMarket matrix coordinate real general\n"


def whole(shape, dtype=np.float64):
    return (8 * random(shape, dtype)).round()


@pytest.mark.parametrize(
    ("a_type", "b_type"), [(np.float32, np.float32), (np.complex64, np.float32), (np.float64, np.complex64)]
)
def test_sparse_times_sparse(sheaf, a_type, b_type):
    a, b = random_sparse((70, 50), a_type), random_sparse((50, 90), b_type)
    report = sheaf.report("multiply", save_sparse("a.npz", a), save_sparse("b.npz", b.tocsc()), "-o", "c.npz")
    c = scipy.sparse.load_npz("c.npz")
    assert (c.format, c.dtype, c.has_canonical_format) == ("csr", (a @ b).dtype, True)
    assert (report["layout"], report["entries"]) == ("sparse", (abs(a) @ abs(b)).nnz)
    assert_same(c.toarray(), (a @ b).toarray())


def test_the_layout_of_a_product_of_coordinate_files(host):
    a = random_sparse((9, 9))
    expected, files = (a @ a).toarray(), [save_sparse("a.mtx", a)] * 2
    for output in "c.npy", "c.npz --dense", "c.mtx", "sparse.npz", "dense.mtx --dense":
        host.run("multiply", *files, "-o", *output.split())
    assert np.load("c.npz").files == ["arr_0"]
    for c in np.load("c.npy"), np.load("c.npz")["arr_0"], scipy.io.mmread("dense.mtx"):
        assert_same(c, expected)
    for c in scipy.io.mmread("c.mtx"), scipy.sparse.load_npz("sparse.npz"):
        assert_same(c.toarray(), expected)

    write("a.mtx", GENERAL + "16385 16385 1\n2 2 3\n")
    host.run("multiply", *files, "-o", "c.npz")
    assert scipy.sparse.load_npz("c.npz")[1, 1] == 9


@pytest.mark.parametrize("on_left", [True, False])
def test_sparse_times_a_ragged_batch(sheaf, on_left):
    a = random_sparse((30, 20), np.complex64)
    shapes = [(20,), (20, 7), (3, 20, 2), (20, 0)] if on_left else [(1, 30), (7, 30), (3, 2, 30), (0, 30)]
    arrays = {f"x{i}": whole(shape) for i, shape in enumerate(shapes)}
    np.savez("x.npz", **{name: x if on_left else np.asfortranarray(x) for name, x in arrays.items()})
    files = [save_sparse("a.npz", a), "x.npz"]
    sheaf.run("multiply", *(files if on_left else files[::-1]), "-o", "c.npz")
    c = np.load("c.npz")
    for name, x in arrays.items():
        assert c[name].dtype == np.complex128
        assert_same(c[name], a.toarray() @ x if on_left else x @ a.toarray())


@pytest.mark.parametrize(("m", "k", "n"), [(3, 4, 5), (0, 4, 5), (3, 0, 5), (3, 4, 0)])
def test_factors_without_entries(host, m, k, n):
    a, b = write("a.mtx", GENERAL + f"{m} {k} 0\n"), write("b.mtx", GENERAL + f"{k} {n} 0\n")
    host.run("multiply", a, b, "-o", "c.npz", "--sparse")
    c = scipy.sparse.load_npz("c.npz")
    assert (c.shape, c.nnz) == ((m, n), 0)
    for files in (a, save("b.npy", np.ones((k, n)))), (save("a.npy", np.ones((m, k))), b):
        host.run("multiply", *files, "-o", "c.npy")
        assert_same(np.load("c.npy"), np.zeros((m, n)))


def test_a_product_past_the_memory(host):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

    ones = scipy.sparse.csr_matrix(np.ones((14000, 1), np.complex128))
    files = save_sparse("a.npz", ones), save_sparse("b.npz", ones.T)
    options = {"preexec_fn": limit_memory, "env": {**os.environ, "OPENBLAS_NUM_THREADS": "1"}}
    message = host.error(
        "multiply", *files, "-o", write("c.npz", "earlier"), "--threads=2", status=3, **options
    )
    assert "196000000 entries, and needs 3.92 GB" in message


def test_sparse_sum_with_a_complex_factor(sheaf):
    a, b = random_sparse((40, 60), np.float32), random_sparse((40, 60), np.float32, seed=1)
    files = save_sparse("a.npz", a), save_sparse("b.npz", b.tocoo())
    sheaf.run("add", *files, "-o", "c.npz", "--alpha", "-2", "--beta", "1-3j")
    c = scipy.sparse.load_npz("c.npz")
    assert c.dtype == np.complex64
    assert_same_sparse(c, -2 * a + (1 - 3j) * b)


def test_a_sum_keeps_entries_that_cancel(host):
    a = random_sparse((9, 7))
    host.run("add", save_sparse("a.mtx", a), "a.mtx", "--beta=-1", "-o", "c.mtx")
    assert_same_sparse(scipy.io.mmread("c.mtx"), 0 * a)


def test_sparse_plus_a_stack(sheaf):
    a, b = random_sparse((5, 4)), np.asfortranarray(whole((3, 5, 4), np.float32))
    sheaf.run("add", save_sparse("a.mtx", a), save("b.npy", b), "--alpha=0.5", "--beta=2j", "-o", "c.npy")
    assert_same(np.load("c.npy"), 0.5 * a.toarray() + 2j * b)


def test_dense_sums_pair_by_name(sheaf):
    a = {"vector": whole((4,)), "long": whole((1100, 1000)), "stack": whole((2, 3, 3))}
    np.savez("a.npz", **a)
    np.savez("b.npz", **{name: x + 1 for name, x in reversed(a.items())})
    sheaf.run("add", "a.npz", "b.npz", "--beta", "3", "-o", "c.npz")
    for name, x in a.items():
        assert_same(np.load("c.npz")[name], 4 * x + 3)


def test_a_round_trip_keeps_every_bit(sheaf):
    values = np.random.default_rng(0).integers(0, 2**64, 6000, np.uint64).view(np.float64)
    values[np.isnan(values)] = 1
    values[:6] = -0.0, 0.0, np.inf, -np.inf, 5e-324, np.finfo(float).max
    a = scipy.sparse.csr_matrix((values.view(complex), np.arange(3000) % 100, np.arange(31) * 100))
    sheaf.run("convert", save_sparse("a.npz", a), "a.mtx")
    sheaf.run("convert", "a.mtx", "b.npz")
    b = scipy.sparse.load_npz("b.npz")
    assert_same_sparse(b, a)
    assert b.data.tobytes() == values.tobytes()


def test_singles_keep_their_value_in_a_coordinate_file(host):
    a = scipy.sparse.csr_matrix(random((4, 4), np.float32))
    host.run("convert", save_sparse("a.npz", a), "a.mtx")
    assert_same_sparse(scipy.io.mmread("a.mtx"), a)


def test_convert_sorts_and_adds_repeats_at_any_size(host):
    host.run("convert", write("a.mtx", GENERAL + "2000000000 9 4\n7 2 1\n1 9 0\n7 2 .5\n7 1 3\n"), "b.mtx")
    assert Path("b.mtx").read_text() == GENERAL + "2000000000 9 3\n1 9 0\n7 1 3\n7 2 1.5\n"


def test_convert_between_dense_and_sparse(sheaf, host):
    a = random_sparse((6, 8))
    sheaf.run("convert", save("a.npy", np.asfortranarray(a.toarray())), "a.npz", "--sparse")
    assert_same_sparse(scipy.sparse.load_npz("a.npz"), a)
    host.run("convert", "a.npz", "-o", "b.npy")
    assert_same(np.load("b.npy"), a.toarray())


def test_dense_conversions_stay_dense(host):
    a = np.array([[-0.0, 0.1], [1e300, 0]])
    for files in (save("a.npy", a), "a.mtx"), ("a.mtx", "a.npz"), ("a.npz", "b.npy"):
        host.run("convert", *files)
    assert np.load("b.npy").tobytes() == a.tobytes()
    host.run("convert", save("s.npy", whole((3, 2, 2))), "s.npz")
    assert_same(np.stack(list(np.load("s.npz").values())), np.load("s.npy"))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("multiply a.mtx a.mtx -o c.mtx", 2, "has 2 rows, but its left factor in a.mtx has 3 columns"),
        ("add a.mtx stack.npy -o c.npy", 2, "matrix 0 is 3 x 3, but its other term in a.mtx is 2 x 3"),
        ("convert a.mtx c.npy --sparse", 2, "a .npy file is dense"),
        ("convert stack.npy c.npz --sparse", 2, "holds one matrix, but there are 4"),
        ("convert a.mtx c.rua", 2, "must end in"),
        ("convert huge.mtx c.npy", 3, "needs 8e+05 GB"),
    ],
)
def test_what_cannot_be_done(host, arguments, status, cause):
    write("a.mtx", GENERAL + "2 3 0\n")
    write("huge.mtx", GENERAL + "10000000 10000000 0\n")
    save("stack.npy", np.ones((4, 3, 3)))
    assert cause in host.error(*arguments.split(), status=status)


@pytest.mark.parametrize("name", ["c.mtx", "c.npz"])
def test_a_full_disk_leaves_the_earlier_file(host, name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    files = save_sparse("a.npz", random_sparse((400, 400))), write(name, "earlier")
    assert "File too large" in host.error("convert", *files, status=3, preexec_fn=limit_file_size)


def test_info_on_a_sparse_file(sheaf):
    write("a.mtx", GENERAL + "5 4 7\n5 2 1\n1 1 2\n1 3 4\n3 3 0\n1 1 1\n1 2 6\n1 2 -6\n")
    expected = {
        "layout": "sparse",
        "entries": 7,
        "repeats": 2,
        "stored_zeros": 2,
        "nonzeros": 3,
        "symmetry": "general",
        "lower_bandwidth": 3,
        "upper_bandwidth": 2,
        "row_length": {"min": 0, "max": 3},
        "mean_row_length": 1,
        "empty_rows": 2,
        "missing_diagonal": 2,
        "zero_diagonal": 3,
    }
    report = sheaf.report("info", "a.mtx")
    assert {key: report[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("a", "symmetry", "pattern"),
    [
        ([[1, 2j], [2j, 0]], "symmetric", "symmetric"),
        ([[1, 2j], [-2j, 0]], "hermitian", "symmetric"),
        ([[0, 2], [-2, 0]], "skew-symmetric", "symmetric"),
        ([[1, 2], [-2, 0]], "general", "symmetric"),
        ([[1, 0], [2, 1]], "general", "general"),
        ([[1, 0]], "general", "general"),
    ],
)
def test_info_finds_symmetry(host, a, symmetry, pattern):
    for name in save("a.npy", a), save_sparse("a.npz", scipy.sparse.csr_matrix(a)):
        report = host.report("info", name)
        assert (report["symmetry"], report["pattern"]) == (symmetry, pattern)


def test_info_on_a_stack_for_people(host):
    text = host.run("info", save("a.npy", [np.eye(3), np.triu(np.ones((3, 3)), 1)])).stdout.decode()
    expected = {"matrices 2", "nonzeros 6", "upper band 2", "row length 0 to 2", "diagonal gaps 3"}
    assert expected <= {" ".join(line.split()) for line in text.splitlines()}
