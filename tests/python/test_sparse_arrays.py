"""Sparse matrices and the arrays that they share with other libraries."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
import sheaf
from conftest import BUILD, ON_GPU
from samples import assert_close, peak_bytes
from sheaf.sparse import Matrix, _algebra, _products
from sparse_samples import FORMATS, Holder, go_by_plan, make_holder, sample, untidy

pytestmark = pytest.mark.filterwarnings("ignore:Sparse .* (beta state|implicitly disabled)")
WRAPPED = ["csr", "csc", "coo", "bsr"]
X = np.arange(1.0, 9)


@pytest.mark.parametrize("form", WRAPPED)
def test_there_and_back_without_a_copy(holder, form):
    dense = sample()
    given = holder.sparse(dense, form)
    a = Matrix(given)
    back = holder.export(a)
    addresses = [holder.address(x) for x in holder.arrays(given)]
    assert a.format == form
    assert [holder.address(x) for x in a.arrays()] == addresses
    assert [holder.address(x) for x in holder.arrays(back)] == addresses
    np.testing.assert_array_equal(holder.expand(back), dense)
    if form != "bsr":
        assert holder.address(holder.arrays(holder.export(a.T))[0]) == addresses[0]


def test_results_are_handed_over_without_a_copy(holder):
    a = Matrix(holder.put(sample(8, 8)))
    for result in a @ a, a.asformat("coo"):
        arrays = holder.arrays(holder.export(result))
        assert list(map(holder.address, arrays)) == list(map(holder.address, result.arrays()))


@pytest.mark.parametrize("form", WRAPPED)
def test_wide_indices_reach_scipy_as_they_are(form):
    arrays, dense = untidy(form, index_type=np.int64)
    back = getattr(Matrix, form)(*arrays, dense.shape).to_scipy()
    assert all(map(np.shares_memory, arrays, Holder().arrays(back)))
    assert_close(back @ X, dense @ X)
    assert_close(back.tocsc().toarray(), dense)


def test_a_product_copies_nothing():
    s = scipy.sparse.csr_array(np.ones((300, 300)))
    assert peak_bytes(lambda: (Matrix(s) @ np.ones(300), Matrix(s).T @ np.ones(300))) < s.indices.nbytes / 8


@pytest.mark.parametrize("target", ["scipy", "torch", "cupy"])
@pytest.mark.parametrize("form", FORMATS)
def test_from_each_library_to_each(holder, target, form):
    target = make_holder(target)
    a, dense = holder.untidy(form, complex)
    for b, expected in (a, dense), (a.T, dense.T), (a.H, dense.conj().T):
        assert_close(target.expand(target.export(b)), expected)
    holder.assert_holds(a, dense)


def test_libraries_on_one_device_share():
    torch = make_holder("torch")
    other = make_holder("cupy" if ON_GPU else "scipy")
    for source, target in (torch, other), (other, torch):
        given = source.sparse(sample(), "csr")
        arrays = target.arrays(target.export(Matrix(given)))
        assert target.address(arrays[0]) == source.address(source.arrays(given)[0])
    assert Matrix(sample()).to_torch("cuda" if ON_GPU else "cpu").is_cuda == ON_GPU


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("form", ["dia", "lil", "dok", "bsr"])
def test_scipys_other_formats(form, kind):
    dense = sample()
    given = getattr(scipy.sparse, f"{form}_{kind}")(dense, **({"blocksize": (3, 2)} if form == "bsr" else {}))
    np.testing.assert_array_equal(Matrix(given).toarray(), dense)


def test_pytorchs_other_layouts():
    holder, dense = make_holder("torch"), sample()
    torch, x = holder.torch, holder.put(dense)
    for given in x.to_sparse(), x.to_sparse_bsc((2, 2)), x.to_sparse_bsr((3, 2)), x.T.to_sparse_csr().t():
        holder.assert_holds(Matrix(given), dense)
    with pytest.raises(ValueError, match="dense axis"):
        Matrix(x.to_sparse(1))
    with pytest.raises(ValueError, match="two axes"):
        Matrix(torch.stack([x, x]).to_sparse())


def test_raw_arrays_of_any_kind():
    expected = [[0, 1], [2, 3]]
    for indices in [1, 0, 1], np.uint8([1, 0, 1]), np.array([1, 0, 1], ">i4"), np.int32([1, 9, 0, 9, 1])[::2]:
        for values in [1, 2, 3], np.array([3.0, 2, 1])[::-1], np.array([1, 2, 3], ">f4"):
            assert Matrix.csr(values, indices, np.int32([0, 1, 3]), (2, 2)).toarray().tolist() == expected
    assert Matrix.coo([], [], [], (1, 2)).toarray().tolist() == [[0, 0]]
    assert Matrix(np.array(expected).T).toarray().T.tolist() == expected


@pytest.mark.parametrize("by_plan", [False, True])
@pytest.mark.parametrize("form", WRAPPED)
def test_new_values_are_seen(holder, monkeypatch, form, by_plan):
    if by_plan:
        go_by_plan(monkeypatch)
    dense = sample(8, 8, complex)
    given = holder.sparse(dense, form)
    a, x = Matrix(given), holder.put(X)
    adjoint, doubled = a.H, 2 * a
    for factor in 1, 3j:
        holder.arrays(given)[0][...] *= factor
        assert_close(holder.get(a @ x), factor * dense @ X)
        assert_close(holder.get(adjoint @ x), (factor * dense).conj().T @ X)
        holder.assert_holds(a + doubled, (factor + 2) * dense)


@pytest.mark.parametrize("form", WRAPPED)
def test_repeated_products_plan_once(holder, monkeypatch, form):
    go_by_plan(monkeypatch)
    plans, make = [], _products._make_plan
    monkeypatch.setattr(_products, "_make_plan", lambda *arguments: plans.append(1) or make(*arguments))
    dense = sample(8, 8)
    shared, x = Matrix(holder.sparse(dense, form)), holder.put(X)
    for a, needed in (shared, 2), (shared.copy(), 2 if form == "coo" else 1):
        plans.clear()
        for _ in range(3):
            assert_close(holder.get(a.T @ (a @ x)), dense.T @ dense @ X)
        assert len(plans) == needed


def test_a_plan_outlasts_its_context(holder, monkeypatch):
    go_by_plan(monkeypatch)
    dense = sample(8, 8)
    a, x = Matrix(holder.sparse(dense, "csc")), holder.put(X)
    a @ x
    sheaf.release_workspace()
    assert_close(holder.get(a @ x), dense @ X)


@pytest.mark.parametrize("change", ["sort_indices", "sum_duplicates", "eliminate_zeros"])
@pytest.mark.parametrize("form", ["csr", "csc", "bsr"])
def test_scipy_may_tidy_a_matrix_in_place(form, change):
    arrays, dense = untidy(form)
    s = getattr(scipy.sparse, f"{form}_array")(arrays, dense.shape)
    s.data[::3] = 0
    a, dense = Matrix(s), s.toarray()
    doubled, tripled = 2 * a, a.with_values(3 * a.values)
    getattr(s, change)()
    getattr(tripled.with_values(tripled.values + 1).to_scipy(), change)()
    assert a.nnz == s.nnz
    for b, expected in (a, dense), (doubled, 2 * dense), (tripled, 3 * dense), (a + a, 2 * dense):
        assert_close(b @ X, expected @ X)


def test_cupy_may_sort_a_matrix_in_place():
    holder, (arrays, dense) = make_holder("cupy"), untidy("csr")
    s = holder.module.csr_matrix(tuple(map(holder.put, arrays)), shape=dense.shape)
    a = Matrix(s)
    for _ in range(2):
        assert_close(holder.get(a @ holder.put(X)), dense @ X)
        s.sort_indices()


@pytest.mark.parametrize("bad", [-1, 10**9])
@pytest.mark.parametrize("which", [1, 2])
@pytest.mark.parametrize("form", WRAPPED)
def test_a_bad_index_is_named_whenever_it_was_written(holder, form, which, bad):
    dense = sample()
    a, x = Matrix(holder.put(dense)).asformat(form), holder.put(X)
    a @ x
    arrays = a.arrays()
    a @ x
    arrays[which][1] = bad
    name = ["row", "col"][which - 1] if form == "coo" else ["indices", "indptr"][which - 1]
    calls = [lambda: getattr(Matrix, form)(*arrays, a.shape), lambda: a + a, a.toarray, a.copy, a.to_scipy]
    if a.device == "cpu":
        calls.append(lambda: a @ x)
    else:  # the product has its own copy
        assert_close(holder.get(a @ x), dense @ X)
    for call in *calls, a.check, lambda: a @ x:
        with pytest.raises(ValueError, match=rf"^{name}\[1\] is {bad}, but must be"):
            call()


def test_new_indices_are_seen_after_a_check(holder, monkeypatch):
    go_by_plan(monkeypatch)
    rows, x = holder.put(np.array([0, 1])), holder.put(np.array([1.0, 10.0]))
    a = Matrix.coo(holder.put(np.array([1.0, 2.0])), rows, holder.put(np.array([0, 1])), (2, 2))
    assert holder.get(a @ x).tolist() == [1, 20]
    rows[1] = 0
    a.check()
    assert holder.get(a @ x).tolist() == [21, 0]


@pytest.mark.parametrize("indices", [[1, 0, 0, 1], [0, 1, 1, 0], [0, 0, 0, 1], [0, 1, 1, 1]])
def test_a_sum_notices_that_a_matrix_is_no_longer_sorted(holder, indices):
    a = Matrix(holder.put(np.array([[1.0, 2], [0, 0], [3, 4]])))
    a.arrays()[1][...] = holder.put(np.int32(indices))
    holder.assert_holds(a + a, 2 * scipy.sparse.csr_array(([1.0, 2, 3, 4], indices, [0, 2, 2, 4])).toarray())
    assert (a + a).to_scipy().has_canonical_format


def test_threads_share_a_matrix_that_outlives_its_source(holder):
    dense = sample(8, 8)
    a, x = Matrix(holder.sparse(dense, "csc")), holder.put(X)
    gc.collect()
    with ThreadPoolExecutor(4) as pool:
        for y in pool.map(lambda k: holder.get((a @ a) @ (a @ (x * k))) / k, range(1, 13)):
            assert_close(y, dense @ dense @ dense @ X)


def test_a_conversion_that_would_blow_up_is_refused(holder):
    n = 100_000
    column = Matrix(holder.put(np.ones((n, 1))))
    row = Matrix.coo(*map(holder.put, (np.ones(n), np.zeros(n, int), np.arange(n))), (n, n))
    with pytest.raises(MemoryError, match=r"in ELL the matrix needs .* bytes.*memory_limit"):
        row.asformat("ell")
    with pytest.raises(MemoryError, match="limit of 1000"):
        column.asformat("csc", memory_limit=1000)


def test_a_product_too_large_for_the_host_is_refused():
    column = Matrix(np.ones((400_000, 1), complex))
    with pytest.raises(MemoryError, match="the result has 160000000000 entries"):
        column @ column.T


def test_a_product_past_32_bits_gets_wide_indices(gpu):
    holder, n = make_holder("torch"), 46_341
    if holder.torch.cuda.mem_get_info()[0] < 50e9:
        pytest.skip("needs 26 GB of a GPU's memory, and room for others")
    arrays = np.ones(n, "f4"), np.zeros(n, "i4"), np.arange(n + 1, dtype="i4")
    column = Matrix.csr(*map(holder.put, arrays), (n, 1))
    values, indices, indptr = (column @ column.T).arrays()
    assert (int(indptr[-1]), int(indices[-1]), float(values[-1])) == (n * n, n - 1, 1)
    del values, indices, indptr
    holder.torch.cuda.empty_cache()


def test_a_conversion_widens_indices_that_could_not_count_its_entries(monkeypatch):
    a = Matrix(sample())
    assert a.asformat("csc").arrays()[2].dtype == np.int32
    monkeypatch.setattr(_algebra, "MOST_SIDE", a.nnz - 1)
    assert a.asformat("csc").arrays()[2].dtype == np.int64


A, V, INDICES, INDPTR = Matrix(sample()), np.ones(2), np.array([0, 1]), np.array([0, 1, 2])
BATCH = A.with_values(np.ones((3, A.nnz)))


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, r"a has shape \(3,\)", lambda: Matrix(np.ones(3))),
        (TypeError, "a has type float16", lambda: Matrix(np.eye(2, dtype="f2"))),
        (TypeError, "a has type", lambda: Matrix("a.mtx")),
        (ValueError, r"shape is \(2, -1\)", lambda: Matrix.csr(V, INDICES, INDPTR, (2, -1))),
        (ValueError, "shape is .* 2147483647", lambda: Matrix.csr(V, INDICES, INDPTR, (2, 2**31))),
        (
            ValueError,
            "indptr has 3 elements, but must have 4",
            lambda: Matrix.csc(V, INDICES, INDPTR, (2, 3)),
        ),
        (ValueError, r"indptr\[2\] is 1, but must be 2$", lambda: Matrix.csr(V, INDICES, [0, 1, 1], (2, 2))),
        (ValueError, r"values has shape \(3,\)", lambda: Matrix.csr(np.ones(3), INDICES, INDPTR, (2, 2))),
        (ValueError, "col has 3 elements", lambda: Matrix.coo(V, INDICES, INDPTR, (3, 3))),
        (ValueError, "row has shape", lambda: Matrix.coo(V, [INDICES], INDICES, (3, 3))),
        (TypeError, "row has type float64", lambda: Matrix.coo(V, V, INDICES, (3, 3))),
        (ValueError, "must end in squares", lambda: Matrix.bsr(np.ones((2, 1, 2)), INDICES, INDPTR, (2, 4))),
        (ValueError, r"x has shape \(12,\), but must have \(8,\)", lambda: A @ np.ones(12)),
        (ValueError, r"x has shape \(12, 8\), .* k, 12\)", lambda: sample() @ A),
        (ValueError, r"x has shape \(\)", lambda: A @ 2),
        (TypeError, "x has type float16", lambda: A @ X.astype("f2")),
        (ValueError, r"a has shape \(12, 8\) and b has \(12, 8\)", lambda: A @ A),
        (ValueError, r"b has \(8, 12\)", lambda: A + A.T),
        (TypeError, "unsupported operand", lambda: A + 1),
        (TypeError, "unsupported operand", lambda: A * A),
        (ValueError, "batch", lambda: BATCH + A),
        (ValueError, "batch", lambda: BATCH @ np.ones((2, 8, 1))),
        (ValueError, "batch", lambda: BATCH @ np.ones((2, 3, 8, 1))),
        (ValueError, "batch", BATCH.to_scipy),
        (TypeError, "members of a batch", lambda: A[0]),
        (ValueError, "values has shape", lambda: A.with_values(V)),
        (ValueError, "format is 'dia'", lambda: A.asformat("dia")),
        (TypeError, "csr has no block", lambda: A.asformat("csr", block=2)),
        (ValueError, "block is 0", lambda: A.asformat("bsr", block=0)),
        (ValueError, "k is 1", lambda: A.tril(1)),
        (TypeError, "dtype is float64", lambda: (1j * A).astype(float)),
    ],
)
def test_misuse(error, words, call):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_libraries_do_not_mix(name):
    put = make_holder(name).put
    calls = lambda: A @ put(X), lambda: A + Matrix(put(sample())), lambda: A.with_values(put(A.values))
    for call in *calls, lambda: Matrix.csr(V, put(INDICES), INDPTR, (2, 2)):
        with pytest.raises(TypeError, match=r"is from (PyTorch|CuPy), but .* is from NumPy"):
            call()


def test_it_needs_numpy_alone():
    script = (
        "import sys, sheaf; a = sheaf.sparse.Matrix([[1, 2], [0, 3]]); assert (a @ a + a.T).nnz == 4;"
        "assert not {'scipy', 'torch', 'cupy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], cwd=BUILD / "python", check=True)
