"""Batched linear algebra with the calls of numpy.linalg and scipy.linalg.

Every function takes stacks of shape (..., m, n) from NumPy, PyTorch, CuPy or JAX, and returns arrays of
the same library and device. A list of arrays, or a `Ragged`, is one batch of mixed sizes.

>>> import sheaf
>>> sheaf.solve([np.eye(1) * 2, np.eye(2)], [np.array([4.0]), np.array([3.0, 5.0])])
[array([2.]), array([3., 5.])]
"""

from . import _hooks, _native, sparse
from ._contexts import release_workspace, set_threads
from ._errors import BatchError, ConvergenceError
from ._factors import cho_factor, cho_solve, cholesky, lu_factor, lu_solve, solve_triangular
from ._hmatrix import HMatrix, SolveResult
from ._linalg import SlogdetResult, det, inv, matmul, matvec, slogdet, solve
from ._norms import norm
from ._qr import QRResult, lstsq, qr
from ._ragged import Ragged
from ._ranks import matrix_rank, pinv
from ._spectra import EighResult, SVDResult, eigh, eigvalsh, svd, svdvals

__all__ = [
    "BatchError",
    "ConvergenceError",
    "EighResult",
    "HMatrix",
    "QRResult",
    "Ragged",
    "SVDResult",
    "SlogdetResult",
    "SolveResult",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "matrix_rank",
    "matvec",
    "norm",
    "pinv",
    "qr",
    "release_workspace",
    "set_threads",
    "slogdet",
    "solve",
    "solve_triangular",
    "sparse",
    "svd",
    "svdvals",
]
__version__ = _native.version()
_native.connect(_hooks)
