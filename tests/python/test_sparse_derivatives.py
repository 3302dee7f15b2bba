"""PyTorch's gradients of sparse products and solves."""

import copy
import pickle

import pytest
from sheaf import sparse

torch = pytest.importorskip("torch")
pytestmark = [pytest.mark.usefixtures("tensors"), pytest.mark.filterwarnings("ignore:Sparse")]
assert_close = torch.testing.assert_close
TYPES = [torch.float64, torch.complex128]
VIEWS = {"plain": lambda a: a, "T": lambda a: a.T, "H": lambda a: a.H, "conj": lambda a: a.conj()}


def model(form, dtype=torch.float64):
    """Regular, and not symmetric even in its pattern. BSR's squares reach past it."""
    dense = torch.randn(5, 5, dtype=dtype) * (torch.rand(5, 5) < 0.4) + 6 * torch.eye(5)
    return sparse.Matrix(dense).asformat(form, **{"block": 2} if form == "bsr" else {})


def assert_has_gradients(function, *operands):
    operands = [x.detach().clone().requires_grad_() for x in operands]
    assert torch.autograd.gradcheck(function, operands, fast_mode=True, nondet_tol=1e-12)
    assert torch.autograd.gradgradcheck(function, operands, fast_mode=True, nondet_tol=1e-12)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr"])
def test_formats_and_views(form, view, dtype):
    a, x = model(form, dtype), torch.randn(5, 2, dtype=dtype)
    assert_has_gradients(lambda v, x: view(a.with_values(v)) @ x, a.values, x)
    assert_has_gradients(lambda v, x: x.T @ view(a.with_values(v)), a.values, x)
    assert_has_gradients(lambda v, x: sparse.solve(view(a.with_values(v)), x), a.values, x)


@pytest.mark.parametrize("trans", "NTH")
@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(5,), (3, 5), (3, 5, 2), (1, 5, 20)])
def test_a_batch_on_one_pattern(shape, dtype, trans):
    a, b = model("csr", dtype), torch.randn(shape, dtype=torch.complex128)
    values = a.values * torch.rand(3, a.nnz).add(1)
    assert_has_gradients(lambda v, b: sparse.factor(a.with_values(v)).solve(b, trans=trans), values, b)
    assert_has_gradients(lambda v, x: a.with_values(v) @ (x.T if x.ndim == 2 else x), values, b)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize(("part", "lower"), [("tril", None), ("triu", None), ("copy", True), ("copy", False)])
def test_one_triangle_of_a_positive_matrix(part, lower, view):
    a = getattr(model("csr", torch.complex128), part)()
    is_diagonal = a.asformat("coo").arrays()[1] == a.asformat("coo").arrays()[2]

    def solve(v, b):
        values = torch.where(is_diagonal, v.real + 0j, v)
        return sparse.solve(view(a.with_values(values)), b, assume_a="pos", lower=lower)

    assert_has_gradients(solve, a.values, torch.randn(5))


def test_both_triangles_of_a_positive_matrix():
    def solve(v, b):
        return sparse.solve(
            sparse.Matrix(torch.ones(3, 3)).with_values((v + v.mH).ravel()), b, assume_a="pos"
        )

    assert_has_gradients(solve, torch.randn(3, 3, dtype=torch.complex128) + 5 * torch.eye(3), torch.randn(3))


def test_a_loop_that_refactors():
    a = model("csr")
    f = sparse.factor(a)

    def steps(v, x):
        for k in 1, 2, 3:
            f.refactor(v * k)
            x = f.solve(x)
        return x

    v, b = a.values.clone().requires_grad_(), torch.ones(5)
    assert_has_gradients(steps, v, b)
    steps(v, b).sum().backward()
    assert_close(f.solve(a @ b), b / 3)


def test_a_matrix_follows_its_parameter_through_training():
    own, *indices = model("csr").arrays()
    values, x = torch.nn.Parameter(own.clone()), torch.randn(5)
    a, optimizer = sparse.Matrix.csr(values, *indices, (5, 5)), torch.optim.SGD([values], 0.05)
    for _ in range(300):
        optimizer.zero_grad()
        ((2 * a) @ x - x).square().sum().div(x.square().sum()).backward()
        optimizer.step()
    with torch.no_grad():
        assert (a @ x - x / 2).norm() < 1e-2 * x.norm()
    assert_close(pickle.loads(pickle.dumps(a)).values, values.detach())


def layer(form, view=VIEWS["plain"], dtype=torch.float32):
    module, a = torch.nn.Module(), model(form, dtype)
    own, *indices = a.arrays()
    module.values = torch.nn.Parameter(own.clone())
    module.a = view(getattr(sparse.Matrix, form)(module.values, *indices, a.shape))
    return module, view(a).toarray()


def assert_follows(module, dense):
    x = torch.randn(5, dtype=module.values.dtype)
    with torch.no_grad():
        module.values *= 2
    y = module.a @ x
    assert_close(y, 2 * dense.to(x.dtype) @ x)
    y.sum().real.backward()
    assert_close((module.values.grad.conj() * module.values).sum().real, y.sum().real)


@pytest.mark.parametrize("form", ["csr", "coo", "bsr"])
@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_modules_clone_has_the_matrix_on_its_own_parameter(clone, view, form):
    module, dense = layer(form, view, torch.complex128)
    assert_follows(clone(module), dense)
    assert_follows(module, dense)


@pytest.mark.parametrize("form", ["csr", "bsr"])
def test_a_matrix_follows_its_parameter_out_of_no_grad_and_into_another_type(form):
    with torch.no_grad():
        module, dense = layer(form)
    assert_follows(module.double(), dense)
    module.values.data = module.values.data[1:]
    with pytest.raises(ValueError, match="values has shape"):
        module.a @ torch.ones(5)


def test_a_matrix_follows_a_parameter_that_was_frozen():
    module, dense = layer("csr")
    module.a = module.a.with_values(module.values.requires_grad_(False))
    assert_follows(module.requires_grad_(), dense)


@pytest.mark.parametrize(
    "call", [lambda a, b: sparse.solve(a, a @ b), lambda a, b: sparse.factor(a.T).solve(b @ a)]
)
def test_torch_compile_goes_round_sparse_calls(call):
    a, b = model("csr"), torch.randn(5, requires_grad=True)
    y = torch.compile(lambda x: 2 * call(a.with_values(3 * a.values), x + 1), backend="eager")(b)
    assert_close((y, *torch.autograd.grad(y.sum(), b)), (2 * b + 2, torch.full((5,), 2.0)))


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_a_sparse_tensor_gets_a_gradient(layout):
    a = getattr(2 * torch.eye(2), f"to_sparse_{layout}")().requires_grad_()
    sparse.solve(a, torch.ones(2)).sum().backward()
    assert_close(a.grad.to_dense(), -torch.eye(2) / 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda a: a + a,
        lambda a: a @ a,
        lambda a: a.toarray(),
        lambda a: a.diagonal(),
        lambda a: a.tril(),
        lambda a: a.asformat("csc"),
        lambda a: sparse.solve([a, a], [torch.ones(5)] * 2),
        lambda a: torch.vmap(a.matvec)(torch.ones(2, 5)),
        lambda a: torch.func.jvp(a.matvec, (torch.ones(5),), (torch.ones(5),)),
    ],
)
def test_other_calls_drop_no_gradient(call):
    a = model("csr")
    with pytest.raises(TypeError, match="derivative"):
        call(a.with_values(a.values.clone().requires_grad_()))
