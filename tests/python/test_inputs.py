"""Nothing of an input is lost without a word: digits, masks, and what PyTorch knows of a tensor."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
import sheaf
from hypothesis import given
from hypothesis import strategies as st

LIMIT = 2**53
EYE = np.eye(2)
KINDS = {"stack": lambda x: x, "list": list, "ragged": sheaf.Ragged}


def fibonacci(power):
    return np.linalg.matrix_power(np.array([[1, 1], [1, 0]], np.int64), power)


@pytest.mark.parametrize("kind", KINDS)
def test_integer_products_are_exact_or_refused(library, kind):
    def batch(x):
        return KINDS[kind](library.put(x[None]))

    a = fibonacci(38)
    assert library.get(sheaf.matmul(batch(a), batch(a))[0]).tolist() == fibonacci(76).tolist()
    a = fibonacci(40)
    with pytest.raises(ValueError, match="the integers a and b"):
        sheaf.matmul(batch(a), batch(a))
    with pytest.raises(ValueError, match="the integers a and x"):
        sheaf.matvec(batch(a), batch(a[0]))
    rounded = library.get(sheaf.matmul(batch(a), batch(a.astype(float)))[0])
    np.testing.assert_allclose(rounded, fibonacci(80), 1e-15)


@given(st.integers(0, 2**32), st.integers(20, 31), st.sampled_from(["i4", "i8"]))
def test_drawn_integer_products(seed, bits, dtype):
    a, b = np.random.default_rng(seed).integers(-(2**bits), 2**bits, (2, 3, 3), dtype)
    exact_a, exact_b = a.astype(object), b.astype(object)
    if (abs(exact_a) @ abs(exact_b)).max() < LIMIT:
        assert sheaf.matmul(a, b).tolist() == (exact_a @ exact_b).tolist()
    else:
        with pytest.raises(ValueError, match="may round"):
            sheaf.matmul(a, b)


@pytest.mark.parametrize("value", [LIMIT + 1, -LIMIT - 1, 2**63 - 1])
def test_an_integer_that_would_be_rounded(library, value):
    x, one = library.put(np.array([[value]])), library.put(np.ones((1, 1), np.float32))
    for call, name in [
        (lambda: sheaf.det(x), "a"),
        (lambda: sheaf.solve(one, x), "b"),
        (lambda: sheaf.lstsq([one], [x]), "b"),
        (lambda: sheaf.svdvals([one, x]), "a"),
    ]:
        with pytest.raises(ValueError, match=f"^{name} holds the integer {value}, which float64 would round"):
            call()


@pytest.mark.parametrize("value", [LIMIT, LIMIT + 2, -(2**63), 2**64 - 2**11])
def test_large_integers_that_are_kept(value):
    assert int(sheaf.solve([[1]], [value])[0]) == int(sheaf.solve(EYE, [value, 0.5])[0]) == value


def test_integers_beside_single_precision(library):
    members = [library.put(np.ones((1, 1), np.float32)), library.put(np.array([[2**24 + 1]], np.int32))]
    assert library.get(sheaf.det(members)).tolist() == [1, 2**24 + 1]
    assert library.get(sheaf.matmul(*members)).item() == 2**24 + 1


@pytest.mark.parametrize(
    "b",
    [
        [LIMIT + 1, 0.5],
        [np.int64(LIMIT + 1), 1j],
        [2**63 + 1, -1],
        [2**64 - 1, 0],
        [2**70 + 1, 1],
        [Fraction(1, 3), 1],
        [Decimal("0.1"), 1],
        np.ones(2, np.longdouble),
    ],
)
def test_other_numbers_that_would_be_rounded(b):
    with pytest.raises((TypeError, ValueError), match=r"^b (holds the integer|has type)"):
        sheaf.solve(EYE, b)


def test_integers_of_sparse_and_hierarchical_matrices():
    with pytest.raises(ValueError, match="float64 would round"):
        sheaf.sparse.Matrix(scipy.sparse.csr_matrix(np.array([[LIMIT + 1]])))
    with pytest.raises(ValueError, match="float32 would round"):
        sheaf.sparse.factor(EYE.astype(np.float32)).solve(np.array([2**24 + 1, 0]))
    with pytest.raises(ValueError, match="float32 would round"):
        sheaf.HMatrix(np.arange(2, dtype=np.float32), "gaussian") @ np.array([2**24 + 1, 0])


MASKED = np.ma.masked_equal([[2.0, -999], [0, 1]], -999)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sheaf.inv(MASKED),
        lambda: sheaf.solve(EYE, MASKED[0]),
        lambda: sheaf.matvec(EYE, MASKED),
        lambda: sheaf.det([MASKED, MASKED]),
        lambda: sheaf.det([EYE, MASKED]),
        lambda: sheaf.det([list(MASKED)]),
        lambda: sheaf.Ragged([EYE, MASKED]),
        lambda: sheaf.Ragged.from_flat(MASKED.ravel(), [2]),
        lambda: sheaf.matrix_rank(MASKED[0]),
        lambda: sheaf.pinv(np.ones((2, 1, 1)), MASKED[0]),
        lambda: sheaf.sparse.Matrix(MASKED),
        lambda: sheaf.sparse.solve(EYE, MASKED),
        lambda: sheaf.HMatrix(MASKED, "gaussian"),
    ],
)
def test_masked_entries_are_refused(call):
    with pytest.raises(TypeError, match="has masked entries"):
        call()


def test_a_mask_that_hides_nothing():
    assert sheaf.det(np.ma.masked_invalid(2 * EYE)) == 4


def test_overwriting_an_operand_that_is_given_twice(library):
    a = library.put(np.array([[4.0, 2.0], [2.0, 2.0]]))
    assert library.get(sheaf.solve(a, a, overwrite_b=True)).tolist() == EYE.tolist()
    assert library.get(sheaf.solve(a, a[0], overwrite_b=True)).tolist() == [1, 0]
    assert library.get(a).tolist() == [[4, 2], [2, 2]]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.filterwarnings("ignore")
def test_traced_and_masked_tensors_are_refused(torch):
    a = torch.eye(2)
    with pytest.raises(TypeError, match=r"a is in torch\.jit\.trace"):
        torch.jit._get_trace_graph(sheaf.inv, (a,))
    with pytest.raises(TypeError, match="a is a masked tensor"):
        sheaf.inv(torch.masked.masked_tensor(a, a > 0))


def test_pending_signs_and_conjugations(torch):
    a = torch.tensor([[2j]])
    assert sheaf.inv(a.conj()).item() == sheaf.inv([a, a.conj()])[1].item() == 0.5j
    assert sheaf.inv(a.conj().imag).item() == sheaf.inv([a.imag, a.conj().imag])[1].item() == -0.5


@pytest.mark.parametrize(
    "overwrite",
    [
        lambda a, x: sheaf.lu_factor(x, overwrite_a=True),
        lambda a, x: sheaf.solve(a, x[0], overwrite_b=True),
        lambda a, x: sheaf.cho_solve((a, True), x, overwrite_b=True),
        lambda a, x: sheaf.lu_factor(sheaf.Ragged.from_flat(x.view(-1), [2]), overwrite_a=True),
    ],
)
def test_overwriting_a_saved_tensor_stops_backward(torch, overwrite):
    saved = torch.tensor([[1.0, 2.0], [3.0, 4.0]])
    loss = (torch.ones(2, requires_grad=True) * saved).sum()
    overwrite(2 * torch.eye(2), saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_tensors_are_overwritten_in_their_mode_only(torch):
    a = 2 * torch.eye(2)
    with torch.inference_mode():
        b = torch.ones(2)
        sheaf.solve(a, b, overwrite_b=True)
    assert sheaf.solve(a, b, overwrite_b=True).tolist() == [0.25, 0.25]
    assert b.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("pivot", [np.int64(2**32), np.int64(-(2**32)), np.uint64(2**63)])
def test_a_long_pivot_does_not_wrap_into_range(pivot):
    pivots = np.array([pivot, 1], pivot.dtype)
    assert not np.isfinite(sheaf.lu_solve((np.eye(2), pivots), np.ones(2))).any()
