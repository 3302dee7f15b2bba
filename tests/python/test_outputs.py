"""out=, which lets a loop allocate nothing."""

import tracemalloc

import numpy as np
import pytest
import sheaf
from numpy.testing import assert_array_equal
from samples import draw

RNG = np.random.default_rng(3)
A = draw(RNG, (5, 4, 4), float) + 4 * np.eye(4)
P, B = A @ A.swapaxes(1, 2), draw(RNG, (5, 4, 2), float)
CALLS = {
    "solve": lambda a, p, b, **k: sheaf.solve(a, b, **k),
    "positive": lambda a, p, b, **k: sheaf.solve(p, b, assume_a="pos", **k),
    "inv": lambda a, p, b, **k: sheaf.inv(a, **k),
    "det": lambda a, p, b, **k: sheaf.det(a, **k),
    "slogdet": lambda a, p, b, **k: sheaf.slogdet(a, **k),
    "matmul": lambda a, p, b, **k: sheaf.matmul(a, b, **k),
    "cholesky": lambda a, p, b, **k: sheaf.cholesky(p, **k),
    "cho_solve": lambda a, p, b, **k: sheaf.cho_solve(sheaf.cho_factor(p), b, **k),
    "lu_factor": lambda a, p, b, **k: sheaf.lu_factor(a, **k),
    "lu_solve": lambda a, p, b, **k: sheaf.lu_solve(sheaf.lu_factor(a), b, **k),
    "solve_triangular": lambda a, p, b, **k: sheaf.solve_triangular(a, b, **k),
    "qr": lambda a, p, b, **k: sheaf.qr(b, **k),
    "qr-raw": lambda a, p, b, **k: sheaf.qr(b, "raw", **k),
    "qr-pivoting": lambda a, p, b, **k: sheaf.qr(b, pivoting=True, **k),
    "lstsq": lambda a, p, b, **k: sheaf.lstsq(a, b, **k)[0],
    "eigh": lambda a, p, b, **k: sheaf.eigh(p, **k),
    "eigvalsh": lambda a, p, b, **k: sheaf.eigvalsh(p, subset_by_index=[1, 2], **k),
    "svd": lambda a, p, b, **k: sheaf.svd(b, **k),
    "svdvals": lambda a, p, b, **k: sheaf.svdvals(b, **k),
    "pinv": lambda a, p, b, **k: sheaf.pinv(b, **k),
    "norm": lambda a, p, b, **k: sheaf.norm(b, 2, **k),
}


def parts(x):
    return x if isinstance(x, tuple) else (x,)


def flat(x):
    return x.values if isinstance(x, sheaf.Ragged) else x


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("ragged", [False, True])
def test_results_go_to_out(library, name, ragged):
    operands = [library.put(x) for x in (A, P, B)]
    if "jax" in type(operands[0]).__module__:
        with pytest.raises(TypeError, match="out must be a plain array that can be written"):
            CALLS[name](*operands, out=CALLS[name](*operands))
        return
    operands = [sheaf.Ragged(list(x)) for x in operands] if ragged else operands
    expected, out = CALLS[name](*operands), CALLS[name](*operands)
    for x in parts(out):
        flat(x)[...] = -7
    actual = CALLS[name](*operands, out=out)
    for x, place, due in zip(parts(actual), parts(out), parts(expected), strict=True):
        assert x is place
        assert_array_equal(library.get(flat(x)), library.get(flat(due)))


def test_a_loop_allocates_nothing():
    a, b = np.tile(A, (40, 1, 1)), np.tile(B, (40, 1, 50))
    x = sheaf.solve(a, b)
    tracemalloc.start()
    sheaf.solve(a, b, out=x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000


def test_out_may_be_a_block_or_by_columns_or_b():
    expected, room, b = sheaf.solve(A, B), np.zeros((5, 6, 3)), B.copy()
    for out in room[:, 1:5, :2], np.empty((5, 2, 4)).swapaxes(1, 2), b:
        assert_array_equal(sheaf.solve(A, b, out=out), expected)
    assert not room[:, 0].any()
    assert not room[..., 2].any()


def test_b_is_converted_and_broadcast_into_out():
    b = np.arange(4)
    assert_array_equal(sheaf.solve(A, b, out=np.empty((5, 4))), sheaf.solve(A, b))


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (np.empty((5, 4, 2), "f"), TypeError, "out must have type float64"),
        (np.empty((5, 4, 3)), ValueError, "out has 3 columns, but must have 2"),
        (np.empty((5, 3, 2)), ValueError, "out has 3 rows, but must have 4"),
        (np.empty((4, 2)), ValueError, r"out must have the batch \(5,\), and members of 2 axes"),
        (np.empty((5, 4, 2), order="F"), ValueError, "out has strides that Sheaf cannot write"),
        (np.broadcast_to(0.0, (5, 4, 2)), ValueError, "out is read-only"),
        ([np.empty((4, 2))] * 5, TypeError, "out must be a plain array"),
        ((None, None), TypeError, "out must be an array, or a tuple of 1"),
        (sheaf.Ragged(list(B)), TypeError, "must both be stacks"),
    ],
)
def test_a_wrong_out_is_refused(out, error, message):
    with pytest.raises(error, match=message):
        sheaf.solve(A, B, out=out)


@pytest.mark.parametrize("call", [sheaf.matmul, sheaf.solve])
def test_an_out_on_an_input_is_refused_and_loses_nothing(call):
    a = A.copy()
    with pytest.raises(ValueError, match=r"shares? memory|overlap"):
        call(a, P, out=a)
    assert_array_equal(a, A)


def test_the_places_of_raw_qr_lie_apart():
    a, h = B.copy(), np.empty((5, 2, 4))
    with pytest.raises(ValueError, match="out shares memory with the place for h"):
        sheaf.qr(a, "raw", out=(h, h[:, 0, :2]))
    with pytest.raises(ValueError, match="out shares memory with a"):
        sheaf.qr(a, "raw", out=(None, a[:, 0]))
    assert_array_equal(a, B)


@pytest.mark.parametrize("call", [sheaf.svd, lambda a, out: sheaf.qr(a, "raw", out=out)])
def test_several_results_need_a_tuple(call):
    with pytest.raises(TypeError, match="out must be a tuple of"):
        call(A, out=np.empty((2, 4, 4)))
