"""Stacks with several batch axes give results with the same."""

import numpy as np
import pytest
from program import assert_same, assert_solves, random, save

BATCHES = [(2, 3), (4, 4), (1, 1), (3, 1, 2), (2,) + (1,) * 8 + (3,)]


@pytest.mark.parametrize("order", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("batch", BATCHES)
def test_solve(sheaf, batch, order):
    a = order(random((*batch, 4, 4)))
    for b in random((*batch, 4)), random((*batch, 4, 4), seed=1):
        assert_solves(a, sheaf.solve(a, order(b))[0], b)
    assert sheaf.solve(a)[0].shape == (*batch, 4)


def test_other_commands(sheaf):
    a, b = random((2, 3, 5, 4)), random((4, 2))
    sheaf.run("multiply", save("a.npy", a), save("b.npy", b), "-o", "c.npy")
    np.testing.assert_allclose(np.load("c.npy"), a @ b, atol=1e-14)
    sheaf.run("multiply", save("b.npy", a[0, 0].T), "a.npy", "-o", "c.npy")
    np.testing.assert_allclose(np.load("c.npy"), a[0, 0].T @ a, atol=1e-14)
    np.savez("a.npz", wide=a, plain=b)
    sheaf.run("svd", "a.npz", "-o", "s.npz")
    np.testing.assert_allclose(np.load("s.npz")["wide"], np.linalg.svd(a)[1])
    sheaf.run("convert", save("a.npy", a[:, :0]), "c.npy")
    assert_same(np.load("c.npy"), a[:, :0])


def test_batch_axes_that_differ(host):
    a, b = save("a.npy", random((2, 1, 3, 3))), save("b.npy", random((1, 2, 3, 3)))
    for command in ["multiply", a, b], ["add", a, b], ["solve", a, "-b", b]:
        assert "its batch axes must be those of the (2, 1, 3, 3)" in host.error(*command, "-o", "c.npy")
    assert "must be (2, 1, 3) or (2, 1, 3, columns)" in host.error("solve", a, "-b", save("b.npy", [1, 2, 3]))
