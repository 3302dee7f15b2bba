"""PyTorch's derivatives of the dense functions, against differences and against PyTorch's own."""

from functools import partial

import numpy as np
import pytest
import sheaf
from differentiable import CASES, hermitian, on_mixed_sizes, on_stacks

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("tensors")
assert_close, linalg = torch.testing.assert_close, torch.linalg


def leaves(arrays):
    return [torch.tensor(x, requires_grad=True) for x in arrays]


def assert_has_derivatives(function, operands):
    options = {"fast_mode": True, "nondet_tol": 1e-12}
    assert torch.autograd.gradcheck(function, operands, check_forward_ad=True, **options)
    assert torch.autograd.gradgradcheck(function, operands, check_fwd_over_rev=True, **options)


def gradient(function, *operands):
    operands = [x.detach().requires_grad_() for x in operands]
    return torch.autograd.grad(function(*operands), operands)


def weighed(results):
    results = results if isinstance(results, tuple) else [results]
    return sum((x.flatten() * torch.arange(1, x.numel() + 1).sin()).sum().abs() for x in results)


@pytest.mark.parametrize("dtype", "dD")
@pytest.mark.parametrize("kind", [on_stacks, on_mixed_sizes])
@pytest.mark.parametrize("name", CASES)
def test_both_modes_to_second_order(name, kind, dtype):
    function, operands = kind(name, dtype)
    assert_has_derivatives(function, leaves(operands))


@pytest.mark.parametrize("batches", [((), (2,)), ((2,), ()), ((2, 1), (3,))])
@pytest.mark.parametrize("name", [name for name, (_, kinds) in CASES.items() if len(kinds) == 2])
def test_broadcast_operands(name, batches):
    function, operands = on_stacks(name, "D", batches)
    assert torch.autograd.gradcheck(function, leaves(operands), fast_mode=True, check_forward_ad=True)


@pytest.mark.parametrize("name", ["solve", "lu_solve-N", "cho_solve", "solve_triangular", "matmul"])
def test_a_real_matrix_and_a_complex_vector(name):
    function, (a, _) = on_stacks(name, "d")
    assert_has_derivatives(function, leaves([a, np.array([1, 2j, 3])]))


@pytest.mark.parametrize("name", CASES)
def test_forward_mode_twice_equals_reverse_mode_twice(name):
    function, operands = on_stacks(name, "d", [()] * 3)
    first, *others = map(torch.tensor, operands)

    def loss(a):
        return weighed(function(a, *others))

    forward, reverse = torch.func.jacfwd, torch.func.jacrev
    assert_close(forward(forward(loss))(first), reverse(reverse(loss))(first))


@pytest.mark.parametrize("dtype", "dD")
@pytest.mark.parametrize("name", CASES)
def test_a_recorded_backward_pass_holds_for_other_values(name, dtype):
    """One that is to be differentiated again is never recorded."""
    function, operands = on_stacks(name, dtype)
    gradient(lambda *x: weighed(function(*x)), *leaves(operands))
    others = leaves([1.5 * x[::-1] for x in operands])
    due = torch.autograd.grad(weighed(function(*others)), others, create_graph=True)
    assert_close(gradient(lambda *x: weighed(function(*x)), *others), due)


def test_third_order():
    a = torch.tensor(on_stacks("solve", "d")[1][0])

    def third(module):
        grad = torch.func.grad
        return grad(grad(grad(lambda t: module.slogdet(a + t * a.mT)[1].sum())))(torch.tensor(0.1))

    assert_close(third(sheaf), third(linalg))


@pytest.mark.parametrize("dtype", "dD")
@pytest.mark.parametrize("name", ["cholesky", "eigvalsh", "svdvals", "inv", "det", "slogdet", "qr", "pinv"])
def test_conventions_are_pytorchs(name, dtype):
    a = hermitian(torch.tensor(on_stacks("cholesky", dtype)[1][0]))
    ours, theirs = (gradient(lambda x, m=m: weighed(getattr(m, name)(x)), a) for m in (sheaf, linalg))
    # PyTorch lets the imaginary parts of a Cholesky factor's real diagonal move it.
    assert_close(ours[0], hermitian(theirs[0]) if name == "cholesky" else theirs[0])


@pytest.mark.parametrize("dtype", [torch.float32, torch.complex128])
@pytest.mark.parametrize("is_rotated", [False, True])
def test_repeated_values_give_finite_gradients(is_rotated, dtype):
    """The projector onto a repeated value's vectors does not depend on their basis."""
    q = linalg.qr(torch.randn(4, 4, dtype=dtype)).Q if is_rotated else torch.eye(4, dtype=dtype)
    a, c = q * torch.tensor([1, 1, 3, 3]) @ q.mH, hermitian(torch.randn(4, 4, dtype=dtype))
    low, high = q[:, :2] @ q[:, :2].mH, q[:, 2:] @ q[:, 2:].mH

    def projected(v):
        return (v.mH @ c @ v).trace().real

    due = -(low @ c @ high + high @ c @ low) / 2
    assert_close(gradient(lambda x: projected(sheaf.eigh(x)[1][:, :2]), a)[0], due)
    assert_close(gradient(lambda x: projected(sheaf.svd(hermitian(x)).U[:, 2:]), a)[0], due)
    assert_close(gradient(lambda x: sheaf.eigvalsh(x).square().sum(), a)[0], 2 * a)
    assert_close(gradient(lambda x: sheaf.norm(x, "nuc"), a)[0], low + high)


def with_spectrum(values, *batch):
    q = linalg.qr(torch.randn(*batch, len(values), len(values))).Q
    return hermitian((q * values @ q.mT).float()), q


@pytest.mark.parametrize("name", ["eigh", "svd"])
def test_small_values_that_are_near_do_not_count_as_repeated(name):
    a, weights = with_spectrum(torch.logspace(0, -5, 256))[0], torch.randn(256, 256)

    def whitened(module, x):
        w, v = module.eigh(x) if name == "eigh" else module.svd(x)[1::-1]
        return (v * w.rsqrt() @ v.mT * weights).sum()

    (found,), (due,) = gradient(partial(whitened, sheaf), a), gradient(partial(whitened, linalg), a.double())
    assert (found - due).norm() < 1e-2 * due.norm()


@pytest.mark.parametrize("value", [0, 1e-3, 2])
@pytest.mark.parametrize(("n", "k"), [(3, 2), (8, 7), (32, 2), (32, 17), (128, 2), (128, 127)])
def test_values_that_rounding_splits_count_as_repeated(n, k, value):
    values = torch.cat([torch.full((k,), value), torch.linspace(0.5, 1, n - k)])
    (a, q), weights = with_spectrum(values, 2048 // n), hermitian(torch.randn(n, n))
    own, rest = q[..., :k], q[..., k:]
    due = 2 * hermitian(own @ (own.mT @ weights @ rest / (value - values[k:])) @ rest.mT)

    def projected(x):
        v = sheaf.eigh(x)[1][..., slice(k) if value < 1 else slice(-k, None)]
        return (v @ v.mT * weights).sum()

    assert (linalg.matrix_norm(gradient(projected, a)[0] - due) < 1e-3 * linalg.matrix_norm(due)).all()


@pytest.mark.parametrize("name", CASES)
def test_the_older_vectorized_jacobian(name):
    function, operands = on_stacks(name, "d", [()] * 3)
    jacobian = partial(torch.autograd.functional.jacobian, function, tuple(leaves(operands)))
    assert_close(jacobian(vectorize=True), jacobian())


@pytest.mark.parametrize(
    ("a", "due"),
    [
        ([[1, 2], [2, 4]], [[4, -2], [-2, 1]]),
        ([[0, 0], [0, 3]], [[3, 0], [0, 0]]),
        ([[0]], [[1]]),
        ([[1] * 3] * 3, [[0] * 3] * 3),
        ([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[-3, 6, -3], [6, -12, 6], [-3, 6, -3]]),
    ],
)
def test_a_singular_determinants_gradient_is_the_cofactors(a, due):
    assert_close(gradient(sheaf.det, torch.tensor(a) * 1.0)[0], torch.tensor(due) * 1.0)


def test_lists_and_arithmetic_on_mixed_sizes():
    def loss(solve, a, b):
        return sum(x.sum() for x in solve([a, b]))

    def together(members):
        x = sheaf.Ragged(members)
        return sheaf.solve(list(x.mT @ x * torch.tensor([2.0, 3.0]) + 1 - x / 8), members)

    def singly(members):
        return [linalg.solve(x.mT @ x * k + 1 - x / 8, x) for k, x in enumerate(members, 2)]

    operands = torch.randn(2, 2), torch.randn(3, 3)
    assert_close(*(gradient(lambda *x, f=f: loss(f, *x), *operands) for f in (together, singly)))


def test_a_failure_raises_and_harms_no_neighbours_gradient():
    a = torch.stack([2 * torch.eye(2), torch.ones(2, 2)]).requires_grad_()
    with pytest.raises(sheaf.BatchError, match="1 is singular"):
        sheaf.solve(a, torch.ones(2))
    sheaf.solve(a, torch.ones(2), check=False)[0].sum().backward()
    assert a.grad[0].tolist() == [[-0.25] * 2] * 2


def test_an_operand_with_a_gradient_is_not_overwritten():
    a, b = 2 * torch.eye(2), torch.ones(2, 2, requires_grad=True) * 1
    assert (sheaf.solve(a, b, overwrite_b=True).sum(), b.sum()) == (2, 4)
    with pytest.raises(TypeError, match="out does not go with"):
        sheaf.solve(a, b, out=a.clone())


def test_parameters_under_no_grad():
    a = torch.nn.Parameter(2 * torch.eye(2))
    with torch.no_grad():
        assert not sheaf.inv([a, a])[1].requires_grad
        sheaf.inv(a, out=a)
    assert a.tolist() == [[0.5, 0], [0, 0.5]]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_keeps_its_type(dtype):
    a = (2 * torch.eye(2, dtype=dtype)).requires_grad_()
    x = sheaf.inv(a)
    x.sum().backward()
    assert (x.dtype, a.grad.dtype, a.grad.tolist()) == (dtype, dtype, [[-0.25] * 2] * 2)


@pytest.mark.parametrize("name", CASES)
def test_an_empty_batch(name):
    function, operands = on_stacks(name, "d", [(0,)] * 3)
    found = gradient(lambda *x: sum(y.sum() for y in function(*x)), *leaves(operands))
    assert [x.shape for x in found] == [x.shape for x in operands]
