"""sheaf multiply, against NumPy's @. Small whole numbers make every product exact."""

import numpy as np
import pytest
from program import TYPES, assert_same, random, save


def whole(shape, dtype=np.float64):
    return (8 * random(shape, dtype)).round()


def check_product(sheaf, a, b):
    sheaf.run("multiply", save("a.npy", a), save("b.npy", b), "-o", "c.npy")
    c = np.load("c.npy")
    assert c.dtype == (a @ b).dtype
    assert_same(c, a @ b)


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((2, 3), (3, 4)),
        ((2, 3), (3,)),
        ((5, 2, 3), (5, 3, 4)),
        ((5, 2, 3), (3, 4)),
        ((3, 3, 3), (3, 3)),
        ((5, 2, 3), (3,)),
        ((2, 3), (5, 3, 4)),
        ((1, 2, 3), (5, 3, 1)),
        ((2, 3), (1, 3, 4)),
        ((2, 0), (0, 4)),
        ((0, 2, 3), (3, 4)),
    ],
)
def test_shapes(sheaf, a_shape, b_shape):
    check_product(sheaf, whole(a_shape), whole(b_shape))


@pytest.mark.parametrize(("a_type", "b_type"), [*zip(TYPES, TYPES, strict=True), (np.complex64, np.float64)])
def test_types_in_either_order(sheaf, a_type, b_type):
    check_product(sheaf, np.asfortranarray(whole((6, 7, 5), a_type)), whole((6, 5, 9), b_type))


def test_ragged_batches(sheaf):
    shapes = {"small": (1, 2, 3), "empty": (0, 4, 2), "large": (150, 70, 90)}
    a = {name: whole((m, k)) for name, (m, k, _) in shapes.items()}
    b = {name: whole((k, n)) for name, (_, k, n) in reversed(shapes.items())}
    np.savez("a.npz", **a)
    np.savez_compressed("b.npz", **b)
    sheaf.run("multiply", "a.npz", "b.npz", "-o", "c.npz")
    c = np.load("c.npz")
    for name in shapes:
        assert_same(c[name], a[name] @ b[name])


def test_one_matrix_shared_by_a_ragged_batch(sheaf):
    a, b = whole((2, 3)), {"vector": whole((3,)), "wide": whole((3, 9)), "stack": whole((4, 3, 2))}
    np.savez("a.npz", shared=a)
    np.savez("b.npz", **b)
    sheaf.run("multiply", "a.npz", "b.npz", "-o", "c.npz")
    c = np.load("c.npz")
    for name in b:
        assert_same(c[name], a @ b[name])


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "status", "message"),
    [
        ((2, 3), (4, 2), 2, "b.npy: matrix 0 has 4 rows, but its left factor in a.npy has 3 columns"),
        ((2, 3, 3), (4, 3, 3), 2, "b.npy: it holds 4 matrices, but a.npy holds 2"),
        ((3,), (1, 3), 2, "a.npy: shape (3,) is a vector"),
        ((2**20, 0), (0, 2**20), 3, "out of memory"),
    ],
)
def test_products_that_cannot_be_formed(host, a_shape, b_shape, status, message):
    files = save("a.npy", np.ones(a_shape)), save("b.npy", np.ones(b_shape))
    assert message in host.error("multiply", *files, "-o", "c.npy", status=status)
