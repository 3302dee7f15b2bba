"""Sparse calls that take other routes on large or uneven matrices. Small integers keep every sum exact."""

import numpy as np
import pytest
import scipy.sparse
import sheaf
from sheaf.sparse import Matrix
from sparse_samples import TYPES


def with_lengths(rng, lengths, cols, dtype):
    rows = np.repeat(np.arange(len(lengths)), lengths)
    values = rng.integers(1, 8, len(rows)) * (1 + 2j if np.dtype(dtype).kind == "c" else 1)
    places = rows.astype(np.int32), rng.integers(cols, size=len(rows), dtype=np.int32)
    return scipy.sparse.coo_array((values.astype(dtype), places), (len(lengths), cols)).tocsr()


def uneven(rng, dtype, rows=12000):
    """Short rows of all lengths, a run of empty ones, and some on either side of a stretch's size."""
    lengths = rng.integers(0, 20, rows)
    lengths[3000:5500] = 0
    lengths[rng.choice(rows, 9)] = [100, 500, 530, 1000, 1100, 2000, 2300, 5000, 9000]
    return with_lengths(rng, lengths, rows, dtype)


def assert_same(found, due):
    due.sort_indices()
    for ours, theirs in zip(found.arrays(), (due.data, due.indices, due.indptr), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("dtype", TYPES[:2])
def test_a_product_with_varied_rows_keeps_nan_to_its_own(dtype):
    rng = np.random.default_rng(1)
    a = uneven(rng, dtype)
    x = rng.integers(-4, 5, a.shape[1]).astype(dtype)
    x[[7, 4000]] = np.nan
    np.testing.assert_array_equal(Matrix(a) @ x, a @ x)


def test_threads_change_no_bit_of_it():
    rng = np.random.default_rng(2)
    a = uneven(rng, np.float64, 100000)
    x = rng.random(a.shape[1])
    try:
        results = [sheaf.set_threads(count) and Matrix(a) @ x for count in (1, 2, 7)]
    finally:
        sheaf.set_threads(None)
    np.testing.assert_array_equal(results[1:], results[:-1])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_sums_of_short_long_and_equal_rows(dtype, index_type):
    rng = np.random.default_rng(3)
    a = uneven(rng, dtype)
    b = scipy.sparse.vstack([a[:2000] * 9, uneven(rng, dtype)[2000:][::-1] * 9], "csr").sorted_indices()
    ours = [
        Matrix.csr(m.data, m.indices.astype(index_type), m.indptr.astype(index_type), m.shape) for m in (a, b)
    ]
    assert_same(ours[0] - ours[1], a - b)
    assert_same(ours[0] + ours[0].T, (a + a.T).tocsr())


@pytest.mark.parametrize("form", ["csr", "coo"])
def test_a_conversion_that_leaves_the_caches(form):
    rng = np.random.default_rng(4)
    a = with_lengths(rng, rng.integers(0, 40, 40000), 50000, np.complex128)
    assert_same(Matrix(a.asformat(form)).asformat("csc"), a.tocsc())
    assert_same(Matrix(a.tocsc().asformat(form)).asformat("csr"), a)


@pytest.mark.parametrize("slot", [8191, 8192, 8193, 30000])
def test_a_flaw_is_found_in_any_stretch(slot):
    starts, indices = np.array([0, 40000], np.int32), np.arange(40000, dtype=np.int32)
    indices[slot] = slot - 1
    assert Matrix.csr(np.ones(40000), indices, starts, (1, 40000)).asformat("csc").nnz == 39999
    indices[-1] = 40000
    with pytest.raises(ValueError, match=r"indices\[39999\]"):
        Matrix.csr(np.ones(40000), indices, starts, (1, 40000))
