"""The dense functions under JAX's transforms, and on several devices."""

import os

import numpy as np
import pytest
import sheaf
from differentiable import CASES, hermitian, on_mixed_sizes, on_stacks
from numpy.testing import assert_allclose, assert_array_equal

jax = pytest.importorskip("jax")
jnp, check_grads = jax.numpy, pytest.importorskip("jax.test_util").check_grads
Spec = jax.sharding.PartitionSpec
# PyTorch's tests try every rule in every way. These are the ones that JAX's transposition has to get through.
FAMILIES = ["solve", "cholesky", "slogdet", "lu_solve-T", "qr-tall", "eigh", "svd-wide", "pinv-tall"]


@pytest.fixture(autouse=True)
def _doubles_on_the_device():
    platform = "gpu" if os.environ.get("SHEAF_TEST_DEVICE") == "cuda" else "cpu"
    with jax.enable_x64(), jax.default_device(jax.devices(platform)[0]):
        yield


def assert_same(found, due):
    jax.tree.map(lambda x, y: assert_allclose(x, y, rtol=1e-10, atol=1e-12, strict=True), found, due)


def loss_of(function):
    def loss(*arrays):
        return sum(abs(jnp.sum(x.ravel() * np.sin(np.arange(1, x.size + 1)))) for x in function(*arrays))

    return loss


@pytest.mark.parametrize("name", CASES)
def test_values_and_first_derivatives(name):
    function, operands = on_stacks(name, "D")
    compiled = jax.jit(function)
    assert_same(compiled(*operands), function(*map(jnp.array, operands)))
    check_grads(compiled, operands, 1)


@pytest.mark.parametrize("name", FAMILIES)
def test_second_derivatives(name):
    function, operands = on_stacks(name, "d")
    check_grads(jax.jit(function), operands, 2)


@pytest.mark.parametrize("name", [*FAMILIES, "lu_factor-wide", "qr-pivoted-tall", "lstsq-tall", "norm-1"])
def test_mixed_sizes(name):
    function, operands = on_mixed_sizes(name, "D")
    compiled = jax.jit(function)
    assert_same(compiled(*operands), function(*operands))
    check_grads(compiled, operands, 1, ["rev"])


@pytest.mark.parametrize("batches", [((), (2,)), ((2,), ()), ((2, 1), (3,)), ((3,), (2, 1)), ((0, 1), (3,))])
@pytest.mark.parametrize("name", ["solve", "lu_solve-C", "matvec", "lstsq-wide"])
def test_broadcast_operands(name, batches):
    function, operands = on_stacks(name, "d", batches)
    compiled = jax.jit(function)
    assert_same(compiled(*operands), function(*operands))
    check_grads(compiled, operands, 1, ["rev"])


@pytest.mark.parametrize("name", ["cholesky", "eigvalsh", "svdvals", "slogdet", "inv"])
def test_conventions_are_jaxs(name):
    a = hermitian(jnp.array(on_stacks("cholesky", "D")[1][0]))
    losses = (loss_of(lambda x, m=m: jax.tree.leaves(getattr(m, name)(x))) for m in (sheaf, jnp.linalg))
    assert_same(*(jax.jit(jax.grad(loss))(a) for loss in losses))


def test_vmap_inside_grad_inside_jit_has_no_callback():
    a = hermitian(jnp.array(on_stacks("eigh", "d")[1][0]))
    function = jax.jit(jax.grad(lambda x: jax.vmap(lambda y: sheaf.eigvalsh(y).prod())(x).sum()))
    assert_same(function(a), jnp.linalg.det(a)[:, None, None] * jnp.linalg.inv(a))
    text = function.lower(a).as_text()
    assert "@sheaf" in text
    assert "callback" not in text


def test_scan():
    a, b = on_stacks("solve", "d")[1]

    def loss(module):
        return lambda a: jax.lax.scan(lambda x, y: (module.solve(y, x), None), b[0], a)[0].sum()

    assert_same(*(jax.jit(jax.value_and_grad(loss(m)))(a) for m in (sheaf, jnp.linalg)))


def test_hessians():
    a = on_stacks("solve", "d")[1][0][0]
    assert_same(*(jax.jit(jax.hessian(m.det))(a) for m in (sheaf, jnp.linalg)))


def test_ragged_is_a_pytree():
    a = sheaf.Ragged([2 * jnp.eye(1), 4 * jnp.eye(2)])
    gradient = jax.jit(jax.grad(lambda x: sheaf.slogdet(x.mT @ x).logabsdet.sum()))(a)
    assert_same(list(gradient), [np.eye(1), np.eye(2) / 2])


@pytest.mark.parametrize("kind", [list, sheaf.Ragged])
def test_lists_of_traced_and_plain_arrays(kind):
    plain = 4 * jnp.eye(2)

    def loss(a):
        return sum(x.sum() for x in sheaf.inv(kind([a, plain, 2 * a])))

    assert_same(jax.jit(jax.value_and_grad(loss))(jnp.eye(1)), (np.float64(2), -1.5 * np.eye(1)))
    assert_same(jax.vmap(jax.grad(loss))(jnp.ones((2, 1, 1))), np.full((2, 1, 1), -1.5))


@pytest.mark.parametrize("name", ["det", "cholesky", "eigh", "svdvals"])
def test_a_program_that_forbids_promotion(name):
    a = hermitian(jnp.array(on_stacks("cholesky", "D")[1][0]))
    gradient = jax.grad(lambda x: sum(abs(y).sum() for y in jax.tree.leaves(getattr(sheaf, name)(x))))
    with jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict"):
        found = jax.jit(gradient)(a)
    assert_same(found, jax.jit(gradient)(a))


@pytest.mark.parametrize("function", [sheaf.inv, sheaf.cholesky, lambda a: sheaf.solve(a, a)])
def test_a_failure_is_nan(function):
    found = jax.jit(function)(np.stack([np.eye(2), np.ones((2, 2))]))
    assert_array_equal(found[0], np.eye(2))
    assert np.isnan(found[1, :, 0]).all()


def test_a_bad_right_side_harms_no_system_that_shares_its_matrix():
    b = np.ones((3, 2, 1))
    b[1] = np.inf
    x = jax.jit(sheaf.solve)(np.full((2, 1, 1, 1), 2.0) * np.eye(2), b)
    assert_array_equal(x[..., 0, 0], [[0.5, np.nan, 0.5]] * 2)


def test_pivots_and_ranks():
    a = on_stacks("solve", "d")[1][0]
    assert_array_equal(jax.jit(sheaf.lu_factor)(a)[1], sheaf.lu_factor(a)[1])
    assert jax.jit(sheaf.matrix_rank)(np.stack([np.eye(2), np.ones((2, 2))])).tolist() == [2, 1]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_narrow_types(dtype):
    with jax.enable_x64(False):
        x = jax.jit(sheaf.inv)(2 * jnp.eye(2, dtype=dtype))
    assert (x.dtype, x.tolist()) == (dtype, [[0.5, 0], [0, 0.5]])


def test_an_integer_that_would_be_rounded_gives_nan():
    assert_array_equal(jax.jit(sheaf.det)(np.array([[[3]], [[2**53 + 1]]])), [3, np.nan])


def test_bad_shapes_have_the_usual_words():
    with pytest.raises(ValueError, match="b has 3 rows, but a has 2"):
        jax.jit(sheaf.solve)(np.eye(2), np.ones(3))


def mesh_of(kind):
    return jax.make_mesh(
        (4,), ("batch",), (getattr(jax.sharding.AxisType, kind),), devices=jax.devices("cpu")
    )


@pytest.mark.parametrize("kind", ["Auto", "Explicit"])
@pytest.mark.parametrize(
    ("name", "batches"),
    [
        ("solve", [(8,), (8,)]),
        ("solve", [(), (8,)]),
        ("solve", [(3,), (8, 3)]),
        ("lu_solve-N", [(), (8, 2)]),
        ("eigh", [(8,)]),
        ("det", [(8,)]),
        ("qr-tall", [(8, 2)]),
    ],
)
def test_a_sharded_batch_stays_sharded(name, batches, kind):
    function, operands = on_stacks(name, "d", batches)
    mesh = mesh_of(kind)
    shards = [
        jax.device_put(x, jax.NamedSharding(mesh, Spec("batch" if len(x) == 8 else None))) for x in operands
    ]
    gradient = jax.grad(lambda *x: sum(jnp.sin(y).sum() for y in function(*x)), tuple(range(len(shards))))
    for call in function, gradient:
        due = jax.jit(call)(*operands)
        with jax.set_mesh(mesh):
            assert "all-gather" not in jax.jit(call).lower(*shards).compile().as_text()
            found = jax.jit(call)(*shards)
        assert_same(found, due)
        assert {x.addressable_shards[0].data.shape[0] for x in found if len(x) == 8} == {2}


@pytest.mark.parametrize("kind", ["Auto", "Explicit"])
def test_sharded_arrays_outside_jit(kind):
    a = np.arange(-5.0, 3)[:, None, None] * np.eye(4)
    by_members, by_rows = (
        jax.device_put(a, jax.NamedSharding(mesh_of(kind), x)) for x in (Spec("batch"), Spec(None, "batch"))
    )
    with pytest.raises(sheaf.BatchError, match="5 is singular"):
        sheaf.inv(by_members)
    assert sheaf.det(by_members).addressable_shards[0].data.shape == (2,)
    assert_same(sheaf.det(by_rows), np.linalg.det(a))


def test_shard_map():
    a, b = on_stacks("solve", "d", [(), (8,)])[1]
    function = jax.shard_map(
        sheaf.solve, mesh=mesh_of("Auto"), in_specs=(Spec(), Spec("batch")), out_specs=Spec("batch")
    )
    with jax.set_mesh(mesh_of("Auto")):
        found = jax.jit(jax.grad(lambda *x: function(*x).sum()))(a, b)
    assert_same(found, jax.grad(lambda *x: jnp.linalg.solve(*x).sum())(a, b))
