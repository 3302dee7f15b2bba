"""The algebra of sparse matrices, against NumPy's and SciPy's."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse.linalg
from conftest import BUILD
from samples import adjoint, assert_close, draw
from sheaf.sparse import Matrix
from sparse_samples import FORMATS, TYPES, go_by_plan, sample

pytestmark = pytest.mark.filterwarnings(
    "ignore:Sparse .* (beta state|implicitly disabled)", "ignore:The default value for `spmatrix`"
)
DATA = os.environ.get("SHEAF_DATA")
FILES = sorted(Path(DATA, "matrices").glob("*.*")) if DATA else []
FOLDERS = sorted(Path(DATA, "matrices", "batches").glob("*")) if DATA else []


def variants(a, dense):
    return (a, dense), (a.T, dense.swapaxes(-1, -2)), (a.H, adjoint(dense)), (a.conj(), dense.conj())


@pytest.fixture(params=["as it lies", "by plan"])
def either_way(request, monkeypatch):
    if request.param == "by plan":
        go_by_plan(monkeypatch)


@pytest.mark.parametrize(("dtype", "index_type"), list(zip(TYPES, ["i4", "i8", "i8", "i4"], strict=True)))
@pytest.mark.parametrize("form", FORMATS)
def test_dense_products(holder, either_way, form, dtype, index_type):
    rng = np.random.default_rng(1)
    for a, dense in variants(*holder.untidy(form, dtype, index_type=index_type)):
        rows, cols = dense.shape
        for right, left in ((cols,), (rows,)), ((cols, 5), (5, rows)), ((2, 3, cols, 2), (3, 1, rows)):
            x, y = draw(rng, right, dtype), draw(rng, left, dtype)
            product = holder.get(a @ holder.put(x))
            assert product.dtype == dtype
            assert_close(product, dense @ x)
            assert_close(holder.get(holder.put(y) @ a), y @ dense)


def test_any_vectors():
    dense = sample()
    a, x = Matrix(dense), draw(np.random.default_rng(0), (16, 6))
    for y in x[:8, 1], x[::2, ::2], x[:7:-1], np.asfortranarray(x)[:8], x[:8, :0], x[:8].astype(">f8"):
        assert_close(a @ y, dense @ y)
    assert_close(a @ list(range(8)), dense @ np.arange(8))
    assert_close(a @ np.broadcast_to(1.0, (8, 2)), dense @ np.ones((8, 2)))


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [("f4", "f8", "f8"), ("f8", "c8", "c16"), ("c8", "f4", "c8"), ("i4", "f4", "f8"), ("f4", "i4", "f8")],
)
def test_types_promote(holder, first, second, result):
    x, y = sample(8, 8, first), sample(8, 8, second, seed=1)
    a, b = Matrix(holder.put(x)), Matrix(holder.put(y))
    x, y = x.astype(result), y.astype(result)
    holder.assert_holds(a @ b, x @ y)
    holder.assert_holds(a - b, x - y)
    product = holder.get(a @ holder.put(sample(8, 8, second, seed=1)))
    assert product.dtype == result
    assert_close(product, x @ y)


@pytest.mark.parametrize("form", FORMATS)
def test_sums_and_products(holder, form):
    for seed, other_form in enumerate(FORMATS):
        dtype = TYPES[seed % 4]
        a, x = holder.untidy(form, dtype, seed)
        b, y = holder.untidy(other_form, dtype, seed + 10, (8, 12), np.int64)
        pairs = (
            (a @ b, x @ y),
            (a.H @ a, adjoint(x) @ x),
            (a + b.T, x + y.T),
            (a.conj() - b.H, (x - y.T).conj()),
        )
        for result, dense in pairs:
            holder.assert_holds(result, dense)
            assert result.format == "csr" and result.to_scipy().has_canonical_format


def test_the_other_operand_may_be_the_librarys_own(holder):
    x, y = sample(8, 8), sample(8, 8, seed=1)
    a, b = Matrix(holder.put(x)), holder.sparse(y, "csr")
    for result, dense in (a @ b, x @ y), (b @ a, y @ x), (a + b, x + y), (b + a, x + y), (b - a, y - x):
        holder.assert_holds(result, dense)


@pytest.mark.parametrize("form", FORMATS)
def test_scalars(holder, form):
    a, dense = holder.untidy(form, "f4")
    for result, expected in (
        (2 * a, 2 * dense),
        (a * np.float64(0.5), dense / 2),
        (a / 4, dense / 4),
        (-a, -dense),
    ):
        holder.assert_holds(result, expected)
    holder.assert_holds(np.complex128(2j) * (1j * a).H, (2 * dense.T).astype("c8"))
    holder.assert_holds(a, dense)


def test_entries_that_cancel_stay(holder):
    dense = sample()
    a = Matrix(holder.put(dense))
    zero = a + -a
    assert zero.nnz == np.count_nonzero(dense) and not holder.get(zero.values).any()


@pytest.mark.parametrize("shape", [(0, 4), (4, 0), (0, 0), (4, 6)])
@pytest.mark.parametrize("form", FORMATS)
def test_no_entries(holder, either_way, form, shape):
    dense = np.zeros(shape)
    a = Matrix(holder.put(dense)).asformat(form)
    assert a.nnz == 0
    for result, expected in (a + a, dense), (a @ a.T, dense @ dense.T), (a.T.tril(), dense.T):
        holder.assert_holds(result, expected)
    assert holder.get(a @ holder.put(np.ones(shape[1]))).tolist() == [0] * shape[0]
    assert holder.get(a.T @ holder.put(np.ones(shape[0]))).tolist() == [0] * shape[1]
    assert holder.get(a.diagonal()).tolist() == [0] * min(shape)
    assert a.to_scipy().toarray().shape == shape


@pytest.mark.parametrize("seed", range(12))
def test_round_trips_through_every_pair_of_formats(holder, seed):
    rng = np.random.default_rng(seed)
    dense = sample(*rng.integers(1, 40, 2), TYPES[seed % 4], seed)
    source, target = Matrix(holder.put(dense)), FORMATS[seed % 6]
    for form in FORMATS:
        a = source.asformat(form, block=int(rng.integers(1, 6)) if form in ("sell", "bsr") else None)
        b = a.asformat(target)
        assert (a.format, b.format) == (form, target)
        assert "bsr" in (form, target) or a.nnz == b.nnz == np.count_nonzero(dense)
        np.testing.assert_array_equal(holder.get(b.toarray()), dense)
        np.testing.assert_array_equal(holder.expand(holder.export(b)), dense)


@pytest.mark.parametrize("form", FORMATS)
def test_parts(holder, form):
    for a, dense in variants(*holder.untidy(form, complex)):
        holder.assert_holds(a, dense)
        holder.assert_holds(a.with_values(a.values * 2), dense * 2)
        for k in 0, 1:
            holder.assert_holds(a.tril(-k), np.tril(dense, -k))
            holder.assert_holds(a.triu(k), np.triu(dense, k))
        assert_close(holder.get(a.diagonal()), dense.diagonal())


@pytest.mark.parametrize("form", FORMATS)
def test_a_batch_on_one_pattern(holder, either_way, form):
    one, dense = holder.untidy(form, complex)
    values, rng = holder.get(one.values), np.random.default_rng(0)
    batch = one.with_values(holder.put(np.stack([values, 2j * values, values.real])))
    for a, stack in variants(batch, np.stack([dense, 2j * dense, dense.real])):
        holder.assert_holds(a, stack)
        holder.assert_holds(a[-1], stack[-1])
        holder.assert_holds(a[1:].asformat("csc"), stack[1:])
        assert_close(holder.get(a.diagonal()), stack.diagonal(0, 1, 2))
        for shape in (a.shape[2],), (a.shape[2], 4), (3, a.shape[2], 2):
            x = draw(rng, shape)
            assert_close(holder.get(a @ holder.put(x)), stack @ x)
        assert_close(holder.get(holder.put(adjoint(stack).copy()) @ a), adjoint(stack) @ stack)


def test_a_dense_stack_gets_the_union_of_its_patterns(holder):
    stack = np.stack([sample(seed=0), sample(seed=1)])
    a = Matrix(holder.put(stack))
    holder.assert_holds(a, stack)
    assert a.nnz == np.count_nonzero(stack.any(0))
    assert repr(a) == f"<sparse.Matrix 2×12×8 float64 on {a.device}, csr, {a.nnz} entries>"


def test_scipy_takes_it_as_an_operator():
    dense = sample(30, 30, complex) + 8 * np.eye(30)
    a, b = Matrix(dense), draw(np.random.default_rng(0), 30, complex)
    assert_close(scipy.sparse.linalg.aslinearoperator(a).H @ np.eye(30), adjoint(dense))
    for solver in scipy.sparse.linalg.gmres, scipy.sparse.linalg.bicg:
        x, info = solver(a, b, atol=0)
        assert info == 0 and np.linalg.norm(dense @ x - b) < 2e-5 * np.linalg.norm(b)


def assert_within(actual, expected, bound):
    """Entry by entry, to rounding in the terms' moduli."""
    assert (abs(actual - expected) - 1e-13 * bound).max() <= 0


@pytest.mark.skipif(not FILES, reason="needs SHEAF_DATA")
@pytest.mark.parametrize("path", FILES or [None], ids=lambda path: path and path.name)
def test_shared_matrices(holder, path, tmp_path):
    if ".mtx" not in path.suffixes:  # SciPy reads few kinds of Harwell-Boeing file
        subprocess.run([BUILD / "sheaf", "convert", path, tmp_path / "a.mtx", "--quiet"], check=True)
        path = tmp_path / "a.mtx"
    given = scipy.sparse.coo_array(scipy.io.mmread(path))
    a = Matrix.coo(*map(holder.put, (given.data, given.row, given.col)), given.shape)
    s = given.tocsr().astype(a.dtype)
    x = draw(np.random.default_rng(0), (s.shape[0], 2), a.dtype)
    for form in FORMATS:
        b = a.asformat(form)
        assert (b.to_scipy() != s).nnz == 0 and (form == "bsr" or b.nnz == s.nnz)
        assert_within(holder.get(b @ holder.put(x)), s @ x, abs(s) @ abs(x))
        assert_within(
            holder.get(b.H @ holder.put(x[:, 0].copy())), s.conj().T @ x[:, 0], abs(s).T @ abs(x[:, 0])
        )
    assert ((a + a.T).to_scipy() != s + s.T).nnz == 0
    assert_within((a @ a).to_scipy(), s @ s, abs(s) @ abs(s))


@pytest.mark.skipif(not FOLDERS, reason="needs SHEAF_DATA")
@pytest.mark.parametrize("folder", FOLDERS or [None], ids=lambda folder: folder and folder.name)
def test_shared_batches(holder, folder):
    members = [scipy.sparse.csr_array(scipy.io.mmread(path)) for path in sorted(folder.glob("A_*"))]
    union = sum(map(abs, members)).tocoo()
    values = np.stack([s.toarray()[union.row, union.col] for s in members])
    a = Matrix.coo(*map(holder.put, (values, union.row, union.col)), union.shape).asformat("csr")
    x = draw(np.random.default_rng(0), (len(members), union.shape[1], 1))
    for s, vector, product in zip(members, x, holder.get(a @ holder.put(x)), strict=True):
        assert_within(product, s @ vector, abs(s) @ abs(vector))
