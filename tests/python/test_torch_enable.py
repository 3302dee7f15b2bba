"""PyTorch's own functions, with and without Sheaf under them."""

from collections import Counter

import pytest
import sheaf
from differentiable import hermitian

torch = pytest.importorskip("torch")
switch, aten = (pytest.importorskip(name) for name in ("sheaf.torch", "sheaf._aten"))
pytestmark = pytest.mark.usefixtures("tensors")
assert_close, linalg = torch.testing.assert_close, torch.linalg


@pytest.fixture(autouse=True)
def served(monkeypatch):
    """Counts the calls that Sheaf's kernels have finished."""
    counts = Counter()

    def counted(name, kernel):
        def call(*arguments, **options):
            found = kernel(*arguments, **options)
            counts[name] += 1
            return found

        return call

    for name, kernel in aten.KERNELS.items():
        monkeypatch.setitem(aten.KERNELS, name, counted(name, kernel))
    yield counts
    switch.disable()


def both(call):
    """Sheaf's outcome and PyTorch's."""
    switch.enable()
    ours = call()
    switch.disable()
    return ours, call()


def positive(a):
    return a @ a.mH


def moduli(results):
    return tuple(x.abs() for x in results)


def lu_solve(**options):
    return lambda a, b: linalg.lu_solve(
        *linalg.lu_factor(a), b if options.get("left", True) else b.mT, **options
    )


CALLS = {
    "solve": linalg.solve,
    "solve-vectors": lambda a, b: linalg.solve(a, b[..., 0]),
    "solve-right": lambda a, b: linalg.solve(a, b.mT, left=False),
    "solve-shared": lambda a, b: linalg.solve(a[:1], b),
    "solve_ex": lambda a, b: tuple(linalg.solve_ex(a.mT, b)),
    "inv": lambda a, _: a.inverse(),
    "det": lambda a, _: linalg.det(a),
    "slogdet": lambda a, _: tuple(linalg.slogdet(a)),
    "lu_factor": lambda _, b: tuple(linalg.lu_factor_ex(b)),
    "lu": lambda _, b: tuple(linalg.lu(b.mT))[1:],
    "lu_solve": lu_solve(),
    "lu_solve-adjoint": lu_solve(adjoint=True),
    "lu_solve-right": lu_solve(left=False),
    "lu_solve-right-adjoint": lu_solve(left=False, adjoint=True),
    "cholesky": lambda a, _: tuple(linalg.cholesky_ex(positive(a))),
    "cholesky-upper": lambda a, _: linalg.cholesky(positive(a), upper=True),
    "cholesky_solve": lambda a, b: torch.cholesky_solve(b, linalg.cholesky(positive(a[0]))),
    "solve_triangular": lambda a, b: linalg.solve_triangular(positive(a).tril().mH, b.conj(), upper=True),
    "solve_triangular-right": lambda a, b: linalg.solve_triangular(
        a[0], b.mT, upper=False, left=False, unitriangular=True
    ),
    "qr": lambda _, b: tuple(linalg.qr(b)),
    "qr-complete": lambda _, b: tuple(linalg.qr(b.detach(), "complete")),
    "qr-r": lambda _, b: tuple(linalg.qr(b.mT.detach(), "r")),
    "eigh": lambda a, _: moduli(linalg.eigh(hermitian(a), "U")),
    "eigvalsh": lambda a, _: linalg.eigvalsh(hermitian(a)),
    "svd": lambda _, b: moduli(linalg.svd(b, False)),
    "svd-full": lambda _, b: linalg.svd(b.mT).U.abs(),
    "svdvals": lambda _, b: linalg.svdvals(b),
    "pinv": lambda _, b: linalg.pinv(b),
    "matrix_rank": lambda _, b: linalg.matrix_rank(b),
    "lstsq": lambda a, b: tuple(linalg.lstsq(b, a)),
}


def operands(dtype):
    a, b = (
        torch.randn(2, 4, 4, dtype=dtype) + 5 * torch.eye(4).flip(0).to(dtype),
        torch.randn(2, 4, 3, dtype=dtype),
    )
    return a.requires_grad_(), b.requires_grad_()


def with_gradients(call, *arrays):
    results = call(*arrays)
    results = results if isinstance(results, tuple) else (results,)
    moving = [x.abs().square().sum() + x.real.sum() for x in results if x.requires_grad]
    return results, torch.autograd.grad(sum(moving), arrays, materialize_grads=True) if moving else ()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex128])
@pytest.mark.parametrize("name", CALLS)
def test_results_and_gradients_stay(served, name, dtype):
    torch.set_default_dtype(dtype.to_real())  # which the gradient of PyTorch's det needs
    arrays = operands(dtype)
    ours, theirs = both(lambda: with_gradients(CALLS[name], *arrays))
    scale = max(float(x.detach().abs().max()) for x in (*theirs[0], *theirs[1]) if x.numel())
    tolerance = 100 * torch.finfo(dtype).eps
    assert_close(ours, theirs, rtol=tolerance, atol=tolerance * scale)
    assert served


@pytest.mark.parametrize("name", [name for name in CALLS if name != "lstsq"])
def test_strides_are_those_that_a_compiler_expects(name):
    """Its stand-ins for tensors have them from PyTorch's rules, not from any kernel."""
    seen = []

    class Comparer(torch.utils._python_dispatch.TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, arguments=(), options=None):
            found = operator(*arguments, **options or {})
            if operator.__name__.removesuffix(".default") in aten.KERNELS:
                with torch._subclasses.FakeTensorMode(allow_non_fake_inputs=True):
                    due = operator(*arguments, **options or {})
                seen.append(
                    [
                        [(x.shape, x.stride()) for x in torch.utils._pytree.tree_leaves(y)]
                        for y in (found, due)
                    ]
                )
            return found

    switch.enable()
    with Comparer():
        CALLS[name](*operands(torch.float64))
    assert [found for found, _ in seen] == [due for _, due in seen]


def test_vmap_and_the_compiler_reach_sheaf(served):
    def loss(a, b):
        return linalg.solve(a, b).sum() + linalg.cholesky(positive(a)).sum() + linalg.svdvals(b).sum()

    arrays = operands(torch.float64)
    due = with_gradients(loss, *arrays)
    switch.enable()
    for function in torch.compile(loss, fullgraph=True), lambda *x: torch.vmap(loss)(*x).sum():
        served.clear()
        assert_close(with_gradients(function, *arrays), due)
        assert {"linalg_lu_factor_ex.out", "linalg_cholesky_ex", "_linalg_svd"} <= set(served)


def outcome(call):
    try:
        return call()
    except RuntimeError as error:
        return type(error), str(error)


@pytest.mark.parametrize(
    "call",
    [
        lambda: linalg.inv(torch.stack([torch.eye(2), torch.ones(2, 2)])),
        lambda: linalg.solve(torch.ones(2, 2), torch.ones(2)),
        lambda: linalg.cholesky(torch.stack([torch.eye(2), torch.ones(2, 2)])),
        lambda: linalg.cholesky(torch.tensor([[1, 0], [0, torch.nan]])),
        lambda: linalg.cholesky_ex(-torch.eye(2), check_errors=True),
        lambda: linalg.lu_factor(torch.zeros(2, 2)),
        lambda: linalg.lu_factor(torch.ones(2)),
        lambda: linalg.eigh(torch.ones(2, 3)),
        lambda: linalg.eigh(torch.eye(2), "X"),
        lambda: linalg.qr(torch.eye(2), "raw"),
        lambda: linalg.svd(torch.eye(2, dtype=torch.int64)),
        lambda: linalg.solve_triangular(torch.eye(2), torch.ones(3, 1), upper=True),
        lambda: linalg.solve_triangular(torch.eye(2), torch.ones(2), upper=True),
        lambda: linalg.lu_solve(torch.eye(2), torch.tensor([1, 2]), torch.eye(2)),
    ],
)
def test_errors_stay(call):
    ours, theirs = both(lambda: outcome(call))
    assert ours == theirs
    assert isinstance(ours[1], str)


def test_what_pytorch_solves_is_not_refused():
    a = torch.tensor([[1, 1], [1, 1 + 2.0**-52]])
    with pytest.raises(sheaf.BatchError):
        sheaf.inv(a)
    for x in a, torch.tensor([[torch.inf, 0], [0, 1]]), torch.zeros(3, 0, 0), torch.zeros(0, 2, 2):
        assert_close(*both(lambda x=x: linalg.inv(x)))


def test_results_can_be_changed_in_place():
    a = operands(torch.float64)[0]
    assert_close(*both(lambda: linalg.cholesky(positive(a)).mul_(2)))


def test_places_for_results():
    a, b = (x.detach() for x in operands(torch.float64))
    assert_close(*both(lambda: linalg.solve(a, b, out=torch.empty(0))))
    assert_close(*both(lambda: linalg.lu_solve(*linalg.lu_factor(a), b, out=torch.empty(0))))
    assert_close(*both(lambda: linalg.inv(c := a.clone(), out=c)))


def test_the_switch(served):
    for _ in range(2):
        switch.enable()
    assert switch.is_enabled()
    switch.disable()
    linalg.inv(torch.eye(2))
    assert not switch.is_enabled()
    assert not served
