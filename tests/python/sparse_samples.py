"""Sparse matrices for the tests, and the libraries that hold them."""

import numpy as np
import pytest
import scipy.sparse
from conftest import ON_GPU
from samples import assert_close, draw
from sheaf.sparse import Matrix, _products

FORMATS = ["csr", "csc", "coo", "ell", "sell", "bsr"]
TYPES = ["f4", "f8", "c8", "c16"]


def sample(rows=12, cols=8, dtype=float, seed=0):
    """Dense, with a third of its entries, an empty row and an empty column."""
    rng = np.random.default_rng(seed)
    a = draw(rng, (rows, cols), dtype) * (rng.random((rows, cols)) < 0.35)
    a[1:2], a[:, 2:3] = 0, 0
    return a


def untidy(form, dtype=float, seed=0, shape=(12, 8), index_type=np.int32):
    """SciPy's arrays for a matrix that has repeats and is in no order, and the dense matrix."""
    rng = np.random.default_rng(seed)
    side = 2 if form == "bsr" else 1
    count = 40 if all(shape) else 0
    rows, cols = (rng.integers(0, max(n // side, 1), count).astype(index_type) for n in shape)
    values = draw(rng, (count, side, side), dtype)
    dense = np.zeros((shape[0] // side, shape[1] // side, side, side), dtype)
    np.add.at(dense, (rows, cols), values)
    dense, values = dense.swapaxes(1, 2).reshape(shape), values if form == "bsr" else values.reshape(count)
    if form == "coo":
        return (values, rows, cols), dense
    lines, others = (cols, rows) if form == "csc" else (rows, cols)
    order = np.argsort(lines, kind="stable")
    starts = np.searchsorted(lines[order], np.arange(shape[form == "csc"] // side + 1)).astype(index_type)
    return (values[order], others[order], starts), dense


class Holder:
    """NumPy with SciPy."""

    def put(self, x):
        return np.array(x)

    def get(self, x):
        assert type(x) is type(self.put([1.0]))
        return self.fetch(x)

    def fetch(self, x):
        return x

    def address(self, x):
        return x.ctypes.data

    def sparse(self, dense, form):
        a = scipy.sparse.csr_array(dense)
        return a.tobsr((2, 2)) if form == "bsr" else a.asformat(form)

    def arrays(self, a):
        return (a.data, a.row, a.col) if a.format == "coo" else (a.data, a.indices, a.indptr)

    def export(self, a):
        return a.to_scipy()

    def expand(self, a):
        return self.fetch(a.toarray())

    def untidy(self, form, dtype=float, seed=0, shape=(12, 8), index_type=np.int32):
        if form in ("ell", "sell"):
            a, dense = self.untidy("coo", dtype, seed, shape, index_type)
            return a.asformat(form, block=5 if form == "sell" else None), dense
        arrays, dense = untidy(form, dtype, seed, shape, index_type)
        return getattr(Matrix, form)(*map(self.put, arrays), shape), dense

    def assert_holds(self, a, dense):
        assert (a.shape, a.dtype) == (dense.shape, dense.dtype)
        assert_close(self.get(a.toarray()), dense)


class CupyHolder(Holder):
    def __init__(self):
        self.cupy, self.module = pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.sparse")

    def put(self, x):
        return self.cupy.array(x)

    def fetch(self, x):
        return x.get()

    def address(self, x):
        return x.data.ptr

    def sparse(self, dense, form):
        if form == "bsr":
            pytest.skip("CuPy has no BSR")
        return getattr(self.module, f"{form}_matrix")(super().sparse(dense, form))

    def export(self, a):
        return a.to_cupy()

    def expand(self, a):
        return a.get().toarray()


class TorchHolder(Holder):
    def __init__(self):
        self.torch = pytest.importorskip("torch")

    def put(self, x):
        return self.torch.tensor(x, device="cuda" if ON_GPU else "cpu")

    def fetch(self, x):
        return x.numpy(force=True)

    def address(self, x):
        return x.data_ptr()

    def sparse(self, dense, form):
        layout, block = getattr(self.torch, f"sparse_{form}"), (2, 2) if form == "bsr" else None
        a = self.torch.tensor(dense).to_sparse(layout=layout, blocksize=block)
        arrays = [self.put(self.fetch(x).copy()) for x in self.arrays(a)]  # all contiguous
        if form == "coo":
            return self.torch.sparse_coo_tensor(self.torch.stack(arrays[1:]), arrays[0], dense.shape)
        return getattr(self.torch, f"sparse_{form}_tensor")(
            *arrays[::-1], dense.shape, device=arrays[0].device
        )

    def arrays(self, a):
        if a.layout == self.torch.sparse_coo:
            return a._values(), *a._indices()
        if a.layout == self.torch.sparse_csc:
            return a.values(), a.row_indices(), a.ccol_indices()
        return a.values(), a.col_indices(), a.crow_indices()

    def export(self, a):
        return a.to_torch()

    def expand(self, a):
        return a.cpu().to_dense().numpy()


def make_holder(name):
    if name == "cupy" and not ON_GPU:
        pytest.skip("CuPy needs a GPU")
    return {"scipy": Holder, "cupy": CupyHolder, "torch": TorchHolder}[name]()


def go_by_plan(monkeypatch):
    """Makes the host's products take a GPU's way."""
    monkeypatch.setattr(_products, "goes_by_plan", lambda pattern: True)
