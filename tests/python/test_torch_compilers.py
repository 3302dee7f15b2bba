"""The dense functions under vmap and torch.compile, and the operators that those see."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sheaf
from differentiable import CASES, on_mixed_sizes, on_stacks

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("tensors")
assert_close = torch.testing.assert_close


@pytest.fixture(autouse=True)
def _fresh_compiler():
    torch.compiler.reset()


def with_gradients(function, operands):
    operands = [torch.as_tensor(x).requires_grad_() for x in operands]
    results = function(*operands)
    return results, torch.autograd.grad(sum(x.abs().square().sum() + x.real.sum() for x in results), operands)


@pytest.mark.parametrize("kind", [on_stacks, on_mixed_sizes])
@pytest.mark.parametrize("name", CASES)
def test_vmap_equals_a_loop(name, kind):
    function, (first, *others) = kind(name, "D")

    def looped(a, *rest):
        return tuple(map(torch.stack, zip(*(function(x, *rest) for x in a.unbind(-1)), strict=True)))

    operands = [torch.tensor(first)[..., None] * torch.tensor([1, 1.5, 2]), *others]
    mapped = torch.vmap(function, (-1, *[None] * len(others)))
    assert_close(with_gradients(mapped, operands), with_gradients(looped, operands))


@pytest.mark.parametrize("name", CASES)
def test_one_graph(name):
    function, operands = on_stacks(name, "D")
    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")
    assert_close(with_gradients(compiled, operands), with_gradients(function, operands))


def test_the_default_compiler_with_changing_shapes():
    def loss(a, b):
        return (sheaf.solve(a, b).sum() + sheaf.eigh(a @ a.mT).eigenvalues.log().sum(),)

    compiled = torch.compile(loss, fullgraph=True, dynamic=True)
    for count, n in (2, 3), (5, 4):
        operands = torch.randn(count, n, n) + 4 * torch.eye(n), torch.randn(count, n, 2)
        assert_close(with_gradients(compiled, operands), with_gradients(loss, operands))


def test_mixed_sizes_in_one_graph():
    def loss(a, b):
        x = sheaf.Ragged([a, b])
        return (
            sheaf.inv(sheaf.matmul(x.mT, x) + 1).values,
            *sheaf.svdvals([a, b]),
            sheaf.slogdet(x).logabsdet,
        )

    operands = torch.randn(2, 2), torch.randn(3, 3)
    compiled = torch.compile(loss, fullgraph=True, backend="aot_eager")
    assert_close(with_gradients(compiled, operands), with_gradients(loss, operands))


def test_other_sizes_get_another_graph():
    compiled = torch.compile(lambda a: sheaf.det(a + 1), fullgraph=True, backend="aot_eager")
    for sizes, due in ([1, 2], [1, -2]), ([2, 1], [-2, 5]):
        assert_close(compiled(sheaf.Ragged.from_flat(torch.arange(5.0), sizes)), torch.tensor(due) * 1.0)


@pytest.mark.parametrize(
    "transform", [torch.vmap, lambda f: torch.compile(f, fullgraph=True, backend="aot_eager")]
)
@pytest.mark.parametrize("function", [sheaf.inv, sheaf.cholesky, lambda a: sheaf.solve(a, a)])
def test_a_failure_is_nan(function, transform):
    found = transform(function)(torch.stack([torch.eye(2), torch.ones(2, 2)]))
    assert found[0].tolist() == [[1, 0], [0, 1]]
    assert found[1, :, 0].isnan().all()


def test_vmap_of_a_gradient_in_one_graph():
    a = torch.randn(4, 3, 3)
    function = torch.vmap(torch.func.grad(lambda x: sheaf.slogdet(x).logabsdet))
    assert_close(torch.compile(function, fullgraph=True, backend="aot_eager")(a), torch.linalg.inv(a).mT)


def test_functionalization_and_export(tmp_path):
    class Inverse(torch.nn.Module):
        def forward(self, a):
            return sheaf.inv(a)

    a = 2 * torch.eye(2)
    assert_close(torch.func.functionalize(sheaf.inv)(a), a / 4)
    program = torch.export.export(Inverse(), (a,))
    assert_close(program.module()(2 * a), a / 8)
    torch.export.save(program, tmp_path / "inverse.pt2")
    code = "import sys, sheaf.torch, torch; p = torch.export.load(sys.argv[1]); "
    code += "assert p.module()(*p.example_inputs[0]).trace() == 1"
    environment = os.environ | {"PYTHONPATH": str(Path(sheaf.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", code, tmp_path / "inverse.pt2"], env=environment, check=True)


def test_ranks_under_vmap():
    a = torch.stack([torch.eye(2), torch.ones(2, 2)])
    assert torch.vmap(sheaf.matrix_rank)(a).tolist() == [2, 1]


def test_bad_shapes_have_the_usual_words():
    with pytest.raises(ValueError, match="b has 3 rows, but a has 2"):
        torch.vmap(sheaf.solve)(torch.ones(4, 2, 2), torch.ones(4, 3, 1))


def test_opcheck():
    """Of each operator, on the first call that a function makes of it."""
    calls = {}

    class Recorder(torch.utils._python_dispatch.TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, arguments=(), options=None):
            if operator.namespace == "sheaf":
                calls.setdefault(operator, arguments)
            return operator(*arguments, **options or {})

    for name in CASES:
        function, operands = on_stacks(name, "d")
        with Recorder():
            with_gradients(function, operands)
    assert len(calls) > 20
    for operator, (*arrays, text) in calls.items():
        arrays = [x.detach().clone().requires_grad_(x.is_floating_point()) for x in arrays]
        assert set(torch.library.opcheck(operator, (*arrays, text)).values()) == {"SUCCESS"}
