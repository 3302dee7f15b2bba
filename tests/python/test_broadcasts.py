"""Operands that are broadcast over some of the batch's axes, or sliced along them."""

import tracemalloc

import numpy as np
import pytest
import sheaf
from numpy.testing import assert_allclose, assert_array_equal

BATCHES = [((3, 1), (3, 5)), ((1, 4), (6, 4)), ((2, 1, 3), (1, 7, 1)), ((3, 1, 1), (2, 5))]


def system(a_batch, b_batch, order, rows=None):
    rng = np.random.default_rng(order)
    a = rng.standard_normal((*a_batch, rows or order, order)) + 3 * order**0.5 * np.eye(rows or order, order)
    return a, rng.standard_normal((*b_batch, rows or order, 2))


@pytest.mark.parametrize("batches", BATCHES)
@pytest.mark.parametrize("order", [3, 60, 450])
def test_solves_and_products(library, batches, order):
    a, b = system(*batches, order)
    x = library.get(sheaf.solve(library.put(a), library.put(b)))
    assert_allclose(a @ x, np.broadcast_to(b, x.shape), atol=1e-11)
    assert_allclose(library.get(sheaf.matmul(library.put(a), library.put(b))), a @ b, atol=1e-11)


@pytest.mark.parametrize("batches", BATCHES)
def test_each_rank_stays_with_its_member(batches):
    a, b = system(*batches, 130, rows=170)
    ranks = 130 - np.arange(a[..., 0, 0].size).reshape(batches[0])
    a *= np.arange(130) < ranks[..., None, None]
    x, _, found = sheaf.lstsq(a, b)[:3]
    assert_array_equal(found, np.broadcast_to(ranks, found.shape))
    assert_allclose(x, np.linalg.pinv(a) @ b, atol=1e-12)


def test_a_failure_names_its_member():
    a, b = system((1, 3), (4, 3), 200)
    b[2, 1, 7] = np.nan
    with pytest.raises(sheaf.BatchError, match=r"b\[2, 1\] is not finite"):
        sheaf.solve(a, b)
    assert np.argwhere(np.isnan(sheaf.solve(a, b, check=False)).any((2, 3))).tolist() == [[2, 1]]


@pytest.mark.parametrize("call", [sheaf.solve, sheaf.matmul, sheaf.solve_triangular])
@pytest.mark.parametrize("batches", [((2, 1), (2, 50)), ((1, 2), (50, 2))])
def test_the_shared_operand_is_not_copied(call, batches):
    a, b = system(*batches, 100)
    tracemalloc.start()
    call(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * b.nbytes


def test_a_slice_of_two_axes_is_read_where_it_lies():
    a = system((9, 8), (), 50)[0][::-2, 1:6]
    assert_array_equal(sheaf.inv(a), sheaf.inv(a.copy()))
