"""Matrices from applications, in the folder that SHEAF_DATA names."""

import csv

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import assert_same, assert_same_sparse, backward_errors


def dense(path):
    matrix = scipy.io.mmread(str(path))
    return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix


def test_combustion_jacobians_as_one_ragged_batch(sheaf, matrices):
    folders = [matrices / "batches" / name for name in ("gri30", "dodecane_lu", "isooctane")]
    a_paths, b_paths = ([path for f in folders for path in sorted(f.glob(kind))] for kind in ("A_*", "b_*"))
    report = sheaf.report("solve", *a_paths, *(f"--rhs={path}" for path in b_paths), "-o", "x.npz")
    assert (report["count"], report["rows"], report["failed"]) == (24, {"min": 54, "max": 144}, [])
    assert report["backward_error"] < 1e-14
    x = np.load("x.npz")
    for i, (a, b) in enumerate(zip(a_paths, b_paths, strict=True)):
        assert backward_errors(dense(a), x[f"arr_{i}"], dense(b)).max() < 1e-14


@pytest.mark.parametrize(
    "name",
    [
        "494_bus.mtx",
        "Ragusa16.mtx",
        "can___24.mtx",
        "gent113.mtx",
        "hilbert_real_symmetric_array_10.mtx",
        "random_real_general_array_100.mtx.gz",
        "young1c.mtx",
    ],
)
def test_files_read_as_scipy_reads_them(host, matrices, name):
    assert_same(host.read(matrices / name), dense(matrices / name))


@pytest.mark.parametrize(("name", "options"), [("west0479.mtx", []), ("mhd1280b.mtx.gz", ["--spd"])])
def test_a_sparse_file_is_solved_as_dense(sheaf, matrices, name, options):
    sheaf.run("solve", matrices / name, *options, "--method=dense", "-o", "x.npy")
    a = dense(matrices / name)
    assert backward_errors(a, np.load("x.npy"), a.sum(1)).max() < 1e-14


def test_spectra_of_a_power_network(sheaf, matrices):
    expected = np.linalg.eigvalsh(dense(matrices / "494_bus.mtx"))
    report = sheaf.report("eig", matrices / "494_bus.mtx", "-o", "w.npy", "--vectors", "v.npy")
    sheaf.run("svd", matrices / "494_bus.mtx", "-o", "s.npy")
    assert report["residual"] < 1e-13
    for values in np.load("w.npy"), np.load("s.npy")[::-1]:
        np.testing.assert_allclose(values, expected, rtol=0, atol=1e-13 * expected[-1])


@pytest.mark.parametrize("name", ["bcsstk13.mtx.gz", "mhd1280b.mtx.gz"])
def test_large_eigenproblems_agree_with_lapack(sheaf, matrices, name):
    a = dense(matrices / name)
    expected, unit = np.linalg.eigvalsh(a), len(a) * np.finfo(float).eps
    sheaf.run("eig", matrices / name, "-o", "all.npy")
    np.testing.assert_allclose(np.load("all.npy"), expected, rtol=0, atol=unit * expected[-1])
    sheaf.run("eig", matrices / name, "--range=5:700", "-o", "w.npy", "--vectors", "v.npy")
    values, vectors = np.load("w.npy"), np.load("v.npy")
    np.testing.assert_allclose(values, expected[5:700], rtol=0, atol=unit * expected[-1])
    assert np.linalg.norm(a @ vectors - vectors * values, 1) < 30 * unit * np.linalg.norm(a, 1)
    assert np.linalg.norm(vectors.conj().T @ vectors - np.eye(695), 1) < 30 * unit


def reference(matrices):
    with open(matrices.parent / "reference.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    return rows


def assert_solves_sparse(host, path, x, b=None):
    host.run("convert", path, "a.npz", "--sparse")
    a = scipy.sparse.load_npz("a.npz")
    b = a @ np.ones(len(x)) if b is None else b
    assert abs(b - a @ x).max() < 1e-13 * (abs(a).sum(1).max() * abs(x).max() + abs(b).max()), path


def test_every_matrix_is_solved_or_reported_as_singular(sheaf, host, matrices):
    for row in reference(matrices):
        if "batches" in row["file"]:
            continue
        path = matrices.parent / row["file"]
        is_regular = row["splu_factors"] == "yes" and float(row["cond1_est"]) < 1e19
        report = sheaf.report("solve", path, "--method=sparse", "-o", "x.npy", status=0 if is_regular else 1)
        if is_regular:
            assert_solves_sparse(host, path, np.load("x.npy"))
        else:
            assert "singular" in report["failed"][0]["reason"], row


@pytest.mark.parametrize("name", ["gri30", "dodecane_lu", "isooctane", "ACTIVSg200"])
def test_each_folder_is_one_sparse_batch(sheaf, host, matrices, name):
    a_paths, b_paths = (sorted((matrices / "batches" / name).glob(kind)) for kind in ("A_*", "b_*"))
    report = sheaf.report(
        "solve", *a_paths, *(f"--rhs={path}" for path in b_paths), "--method=sparse", "-o", "x.npy"
    )
    assert report["patterns"] == 1
    for k, x in enumerate(np.load("x.npy")):
        assert_solves_sparse(host, a_paths[k], x, dense(b_paths[k]) if b_paths else None)


def test_every_file_has_its_reference_counts(host, matrices):
    for row in reference(matrices):
        report = host.report("info", matrices.parent / row["file"])
        entries = report["nonzeros" if row["format"] == "array" else "entries"]
        found = report["rows"]["max"], entries, report["nonzeros"], report["zero_diagonal"]
        assert found == tuple(int(row[key]) for key in ("n", "nnz", "nnz_nonzero", "zero_diagonals")), row
        assert row["symmetry"] in ("general", report["symmetry"]), row


def test_coordinate_files_convert_as_scipy_reads_them(host, matrices):
    for path in sorted(matrices.glob("*.mtx*")):
        if "array" not in path.name:
            host.run("convert", path, "a.npz")
            assert_same_sparse(scipy.sparse.load_npz("a.npz"), scipy.io.mmread(str(path)))


@pytest.mark.parametrize("name", ["west0479.rb", "west0479.rua"])
def test_three_editions_of_one_matrix_agree(host, matrices, name):
    assert_same(host.read(matrices / name), dense(matrices / "west0479.mtx"))
