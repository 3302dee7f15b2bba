"""Inside a program: forks, pickles, threads and memory, and the arrays that other libraries make."""

import copy
import io
import multiprocessing
import os
import pickle
import pickletools
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse
import sheaf
from numpy.testing import assert_allclose, assert_array_equal
from sheaf import _contexts, _native
from sheaf._libraries import NUMPY

STACK = np.random.default_rng(0).standard_normal((2000, 8, 8)) + 9 * np.eye(8)
SPARSE = scipy.sparse.random(10, 10, 0.3, "csr", random_state=0) * (1 + 2j) + 9 * scipy.sparse.eye(10)
CLONES = {"pickle": lambda x: pickle.loads(pickle.dumps(x)), "copy": copy.copy, "deepcopy": copy.deepcopy}


@pytest.fixture
def two_threads():
    assert sheaf.set_threads(2) == 2
    yield
    sheaf.set_threads(None)


@pytest.fixture(params=CLONES)
def clone(request):
    return CLONES[request.param]


def invert(_):
    return sheaf.inv(STACK)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers(two_threads):
    due = invert(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for found in pool.map_async(invert, range(2)).get(timeout=120):
            assert_array_equal(found, due)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_data_loader(two_threads):
    data = pytest.importorskip("torch.utils.data")
    due = invert(0)
    options = {"num_workers": 1, "multiprocessing_context": "fork", "timeout": 120}
    (found,) = data.DataLoader([0], collate_fn=invert, **options)
    assert_array_equal(found, due)


def test_set_threads_reaches_every_context():
    factors, h = sheaf.sparse.factor(SPARSE), sheaf.HMatrix(np.arange(9.0), "gaussian", device="cpu")
    default = sheaf.set_threads()
    assert sheaf.set_threads(default + 1) == default + 1
    with pytest.raises(ValueError, match="threads is -1"):
        sheaf.set_threads(-1)
    factors.solve(np.ones(10))
    h @ np.ones(9)
    contexts = factors._context, h._stored.context, _contexts.current_context(NUMPY, "cpu")
    assert [x.threads for x in contexts] == [default + 1] * 3
    assert sheaf.set_threads(None) == default


def test_release_workspace_reaches_other_threads(monkeypatch):
    class Watched(_contexts.Context):
        pass

    def work():
        contexts.append(weakref.ref(_contexts.current_context(NUMPY, "cpu")))
        meeting.wait()
        meeting.wait()

    due, contexts, meeting = invert(0), [], threading.Barrier(2)
    monkeypatch.setattr(_contexts, "Context", Watched)
    thread = threading.Thread(target=work)
    thread.start()
    meeting.wait()
    was_alive = contexts[0]() is not None
    sheaf.release_workspace()
    is_gone = contexts[0]() is None
    meeting.wait()
    thread.join()
    assert was_alive and is_gone
    assert_array_equal(invert(0), due)


CRAMPED = """
import resource, numpy as np, sheaf
a = np.eye(600) + 1
sheaf.set_threads(1)
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + 100 * 2**20, resource.RLIM_INFINITY))
try:
    sheaf.eigh(a)
except MemoryError as error:
    print(error)
"""


def test_little_address_space_is_no_hang():
    folder = Path(sheaf.__file__).parents[1]
    said = subprocess.check_output([sys.executable, "-c", CRAMPED], cwd=folder, text=True, timeout=60)
    assert "address space" in said


@pytest.mark.parametrize("dtype", "fdFD")
def test_arrays_of_loadmat(dtype):
    file = io.BytesIO()
    a = STACK[0].astype(dtype)
    scipy.io.savemat(file, {"a": a, "b": a[:, :1], "s": SPARSE.real})
    read = scipy.io.loadmat(file)
    spelled = a.view(a.dtype.newbyteorder("<"))
    assert _native.is_batch(spelled)
    for x in read["a"], spelled, a.astype(a.dtype.newbyteorder(">")):
        assert_allclose(sheaf.solve(x, read["b"]), np.eye(8, 1), atol=1e-5)
        assert_allclose(sheaf.inv([x, x])[1] @ a, np.eye(8), atol=1e-5)
        assert_allclose(sheaf.svdvals(x), np.linalg.svd(a)[1], rtol=1e-5)
    assert_allclose(sheaf.sparse.solve(read["s"], SPARSE.real @ np.ones(10)), 1)
    unaligned = np.frombuffer(b"x" + a.tobytes(), spelled.dtype, offset=1).reshape(a.shape)
    assert not _native.is_batch(unaligned)
    assert_array_equal(sheaf.inv(unaligned), sheaf.inv(a))


def test_a_list_of_rows_is_a_matrix(library):
    a = STACK[0]
    rows = [library.put(row) for row in a]
    assert_allclose(library.get(sheaf.inv(rows)), np.linalg.inv(a), atol=1e-14)
    assert_allclose(library.get(sheaf.pinv(rows[:3])), np.linalg.pinv(a[:3]), atol=1e-14)
    assert_allclose(library.get(sheaf.solve(tuple(rows), library.put(a[:, 0]))), np.eye(8)[0], atol=1e-14)
    with pytest.raises(ValueError, match="a holds vectors"):
        sheaf.inv(sheaf.Ragged(rows))


@pytest.mark.parametrize("lower", [False, True])
def test_cho_solve_takes_scipys_flags(lower):
    a, b = STACK[:3] @ STACK[:3].swapaxes(1, 2), STACK[3:6]
    factors = np.stack([scipy.linalg.cho_factor(x, lower)[0] for x in a])
    assert_allclose(a @ sheaf.cho_solve((factors, np.full(3, lower)), b), b, atol=1e-12)
    with pytest.raises(ValueError, match="lower must be the same"):
        sheaf.cho_solve((factors, np.arange(3) == 1), b)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "ell", "sell", "bsr"])
def test_clones_of_matrices(clone, form):
    a = sheaf.sparse.Matrix(SPARSE[:7]).asformat(form, **({"block": 3} if form in ("sell", "bsr") else {}))
    a.values[0] = 0
    for x in a, a.T, a.H, a.with_values(np.stack([a.values, 2 * a.values])):
        y = clone(x)
        assert (y.format, y.shape, y.dtype, y.nnz) == (x.format, x.shape, x.dtype, x.nnz)
        assert_array_equal(y.values, x.values)
        assert_array_equal(y.toarray(), x.toarray())
        assert not np.shares_memory(y.values, x.values)


def test_clones_keep_integers_exact(clone):
    a = clone(sheaf.sparse.Matrix(np.array([[2**30]])))
    with pytest.raises(ValueError, match="a product"):
        a @ a


@pytest.mark.parametrize(
    "options", [{}, {"ordering": np.arange(10)[::-1], "refine": False}, {"assume_a": "pos", "lower": False}]
)
def test_clones_of_factors_have_the_latest_values(clone, options):
    a = (SPARSE + SPARSE.conj().T).tocsc()
    factors, b = sheaf.sparse.factor(a, **options), a @ np.ones(10)
    a.data *= 2
    factors.refactor(a.data)
    a.data *= 2
    again = clone(factors)
    assert_array_equal(again.analyses[0].col_order, factors.analyses[0].col_order)
    assert_allclose(again.solve(b), 1 / 2)
    again.refactor(a.data)
    assert_allclose(again.solve(b), 1 / 4)
    assert_allclose(factors.solve(b), 1 / 2)


def test_clones_of_factors_keep_lists_types_and_failures(clone):
    factors = clone(sheaf.sparse.factor([np.eye(3) * 2, np.ones((2, 2))], dtype=np.float32, check=False))
    x, outcomes = factors.solve([np.ones(3), np.ones(2)], check=False, full_output=True)
    assert x[0].tolist() == [0.5] * 3 and x[0].dtype == np.float32
    assert (outcomes["info"] != 0).tolist() == [False, True]


def test_clones_of_ragged_batches(clone):
    for members in [STACK[0], STACK[1, :3]], [np.ones(2), np.arange(3.0)], []:
        assert [x.tolist() for x in clone(sheaf.Ragged(members))] == [x.tolist() for x in members]


def test_pickles_name_only_what_is_public():
    data = pickle.dumps([sheaf.sparse.factor(SPARSE), sheaf.Ragged([np.eye(2)])])
    names = {x for _, x, _ in pickletools.genops(data) if isinstance(x, str) and x.startswith(("sheaf", "_"))}
    assert names - {"_reconstruct", "_frombuffer"} == {"sheaf", "sheaf.sparse"}


@pytest.mark.parametrize("shape", [(2900, 520, 750), (520, 2900, 750), (280, 130, 31000)])
def test_products_that_the_blas_takes_in_parts(shape):
    m, n, k = shape
    draw = np.random.default_rng(m).integers
    a, b = (draw(-2, 3, s).astype("F") + 1j * draw(-2, 3, s).astype("F") for s in ((m, k), (k, n)))
    due = a @ b  # exact
    sheaf.set_threads(1)
    try:
        for orders in "CF", "FC":
            assert_array_equal(
                sheaf.matmul(np.asarray(a, order=orders[0]), np.asarray(b, order=orders[1])), due
            )
    finally:
        sheaf.set_threads(None)


FORKS_BESIDE_WORK = """
import os, threading, numpy as np, scipy.sparse, sheaf
a, factors, done = np.eye(700), sheaf.sparse.factor(scipy.sparse.eye(10**5).tocsr()), False
sheaf.set_threads(2)
sheaf.matmul(a, a)
def repeat(call, *operands):
    while not done:
        call(*operands)
for job in (sheaf.matmul, a, a), (factors.solve, np.ones(10**5)):
    threading.Thread(target=repeat, args=job).start()
for _ in range(8):
    if not (child := os.fork()):
        try:
            right = (factors.solve(np.ones(10**5)) == 1).all()
        except ValueError as error:
            right = "another thread" in str(error)
        os._exit(0 if right and (sheaf.matmul(a, a) == a).all() else 1)
    print(os.waitpid(child, 0)[1], end="", flush=True)
done = True
"""


def test_forks_while_other_threads_work():
    folder, env = Path(sheaf.__file__).parents[1], os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    said = subprocess.check_output(
        [sys.executable, "-c", FORKS_BESIDE_WORK], cwd=folder, env=env, timeout=120
    )
    assert said == b"0" * 8


def test_an_hmatrix_says_that_it_cannot_be_pickled():
    with pytest.raises(TypeError, match="HMatrix cannot be pickled"):
        pickle.dumps(sheaf.HMatrix(np.arange(9.0), "gaussian", device="cpu"))
