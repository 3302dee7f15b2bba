"""Dense solves of chemistry's Jacobians, whose solutions span 70 decades."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse
import sheaf
from numpy.testing import assert_array_equal, assert_array_less

DATA = os.environ.get("SHEAF_DATA")


@pytest.fixture(params=["gri30", "dodecane_lu", "isooctane"])
def systems(request):
    if not DATA:
        pytest.skip("needs SHEAF_DATA")
    folder = Path(DATA, "matrices", "batches", request.param)
    return [
        np.stack(
            [scipy.sparse.coo_array(scipy.io.mmread(path)).toarray() for path in sorted(folder.glob(names))]
        )
        for names in ("A_*", "b_*")
    ]


def test_they_are_solved_only_once(systems):
    """A second solve takes 30 times as long, and shows in the last bits."""
    a, b = systems
    lu, pivots = sheaf.lu_factor(a)
    by_columns = lu.swapaxes(1, 2).copy().swapaxes(1, 2)  # as `solve` holds large factors
    assert_array_equal(sheaf.solve(a, b), sheaf.lu_solve((by_columns, pivots), b))


def test_a_second_solve_accepts_them(library, systems):
    """Wilkinson's matrix beside each forces one."""
    a, b = systems
    due = np.linalg.solve(a, b)
    size = abs(due).max(axis=1, keepdims=True)
    growing = np.eye(40) - np.tri(40, k=-1)
    growing[:, -1] = 1
    joined = np.stack([scipy.linalg.block_diag(member, growing) for member in a])
    sides = np.concatenate([b, growing.sum(axis=1, keepdims=True) * size], axis=1)
    x = library.get(sheaf.solve(library.put(joined), library.put(sides)))
    assert_array_less(abs(x[:, :-40] - due) / size, 1e-13)
    assert_array_less(abs(x[:, -40:] / size - 1), 1e-12)
