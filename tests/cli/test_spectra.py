"""sheaf eig and svd: values, vectors, ranges, input forms, refusals and failures."""

import numpy as np
import pytest
import scipy.io
from program import TYPES, assert_same, backward_errors, random, save, write

EIG = "-o", "w.npy", "--vectors", "v.npy"
SVD = "-o", "s.npy", "--u", "u.npy", "--vh", "vh.npy"


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def hermitian(shape, dtype=np.float64):
    a = random(shape, dtype)
    return a + adjoint(a)


def assert_near(actual, expected):
    assert actual.shape == expected.shape
    bound = 30 * max(actual.shape[-2:]) * np.finfo(actual.dtype).eps * abs(expected).max(initial=0)
    assert abs(actual - expected).max(initial=0) <= bound


def assert_orthonormal(q):
    product = adjoint(q) @ q
    assert_near(product, np.broadcast_to(np.eye(q.shape[-1]), product.shape))


def assert_eigenpairs(a, values, vectors, kept=slice(None)):
    assert_near(values, np.linalg.eigvalsh(a)[..., kept])
    assert_near(vectors * values[..., None, :], a @ vectors)
    assert_orthonormal(vectors)


def assert_svd(a, u, s, vh, full=False):
    (m, n), k = a.shape[-2:], min(a.shape[-2:])
    assert (u.shape[-2:], s.shape[-1], vh.shape[-2:]) == ((m, m if full else k), k, (n if full else k, n))
    assert_near(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
    assert (s[..., :-1] >= s[..., 1:]).all()
    assert (s >= 0).all()
    assert_orthonormal(u)
    assert_orthonormal(adjoint(vh))


def assert_reports_residual(report, a, v, images):
    """The program sums in double precision, so its figure is exact only for single."""
    errors = backward_errors(a, v, images).max(-1)
    assert 0 < report["residual"] < 30 * np.finfo(a.dtype).eps
    if np.finfo(a.dtype).bits == 32:
        assert report["residual"] == pytest.approx(float(errors.max()), rel=1e-4)
        assert report["worst_index"] == errors.argmax()


@pytest.mark.parametrize("dtype", TYPES)
def test_eig_of_a_stack(sheaf, dtype):
    a = hermitian((9, 35, 35), dtype)
    report = sheaf.report("eig", save("a.npy", a), *EIG)
    values, vectors = np.load("w.npy"), np.load("v.npy")
    assert (values.dtype, vectors.dtype) == (a.real.dtype, dtype)
    assert_eigenpairs(a, values, vectors)
    assert (report["count"], report["failed"], report["output"], report["vectors"]) == (
        9,
        [],
        "w.npy",
        "v.npy",
    )
    assert_reports_residual(report, a, vectors, vectors * values[:, None])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("shape", "full"), [((5, 19, 6), False), ((5, 6, 19), True)])
def test_svd_of_a_stack(sheaf, dtype, shape, full):
    a = random(shape, dtype)
    report = sheaf.report("svd", save("a.npy", a), *SVD, *["--full"] * full)
    u, s, vh = map(np.load, ("u.npy", "s.npy", "vh.npy"))
    assert (u.dtype, s.dtype, vh.dtype) == (dtype, a.real.dtype, dtype)
    assert_svd(a, u, s, vh, full)
    assert_reports_residual(report, a, adjoint(vh[:, :6]), u * s[:, None])


@pytest.mark.parametrize("command", ["eig", "svd"])
def test_values_alone_of_a_matrix_market_file(sheaf, command):
    text = "%%MatrixMarket matrix coordinate integer symmetric\n3 3 5\n1 1 2\n2 2 2\n3 3 2\n2 1 -1\n3 2 -1\n"
    report = sheaf.report(command, write("a.mtx", text), "-o", "w.mtx")
    expected = 2 + np.sqrt(2) * np.array([[-1], [0], [1]])
    assert_near(scipy.io.mmread("w.mtx"), expected if command == "eig" else expected[::-1])
    assert (report["residual"], report["worst_index"]) == (None, None)


def test_eig_of_mixed_sizes_keeps_names_and_stacks(sheaf):
    arrays = {"one": hermitian((1, 1)), "stack": hermitian((2, 5, 5)), "none": np.zeros((0, 0))}
    arrays["fortran"] = np.asfortranarray(hermitian((40, 40), np.complex128))
    np.savez("a.npz", **arrays)
    assert sheaf.report("eig", "a.npz", "-o", "w.npz", "--vectors", "v.npz")["residual"] < 1e-14
    for name, a in arrays.items():
        assert_eigenpairs(a, np.load("w.npz")[name], np.load("v.npz")[name])


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("shapes", [[(7, 3), (1, 4), (3, 0), (35, 40)], [(3, 1), (2, 1)], [(0, 2)]])
def test_svd_of_several_files(sheaf, shapes, full):
    arrays = [random(shape) for shape in shapes]
    files = [save(f"a{i}.npy", a) for i, a in enumerate(arrays)]
    sheaf.run("svd", *files, "-o", "s.npz", "--u", "u.npz", "--vh", "vh.npz", *["--full"] * full)
    for i, a in enumerate(arrays):
        assert_svd(a, *(np.load(name)[f"arr_{i}"] for name in ("u.npz", "s.npz", "vh.npz")), full)


def test_one_side_of_a_tall_svd_needs_no_square_u(sheaf):
    a = random((200_000, 2)) @ [[1, 2], [0, 3]]
    assert sheaf.report("svd", save("a.npy", a), "--vh", "vh.npy", "--full")["residual"] < 1e-12
    assert_near(abs(np.load("vh.npy")), abs(np.linalg.svd(a, full_matrices=False)[2]))


@pytest.mark.parametrize(
    ("text", "kept"), [("1:3", slice(1, 3)), ("2:3", slice(2, 3)), (":2", slice(2)), ("3:", slice(3, None))]
)
def test_range(sheaf, text, kept):
    arrays = hermitian((3, 4, 4)), hermitian((9, 9))
    np.savez("a.npz", *arrays)
    assert (
        sheaf.report("eig", "a.npz", "--range", text, "-o", "w.npz", "--vectors", "v.npz")["residual"] < 1e-14
    )
    for i, a in enumerate(arrays):
        assert_eigenpairs(a, np.load("w.npz")[f"arr_{i}"], np.load("v.npz")[f"arr_{i}"], kept)


def test_a_range_makes_mixed_sizes_a_stack(host):
    np.savez("a.npz", np.diag([3, 1, 2]), np.diag([5, 4]))
    host.run("eig", "a.npz", "--range", "0:2", "-o", "w.npy")
    assert_same(np.load("w.npy"), [[1, 2], [4, 5]])
    assert "v.npy: a .npy file holds results of one size" in host.error(
        "eig", "a.npz", "--range", "0:2", *EIG
    )
    for text in "0:3", "2:":
        message = host.error("eig", "a.npz", "--range", text)
        assert "a.npz[arr_1]: matrix 1 has 2 eigenvalues, but --range needs 3" in message


@pytest.mark.parametrize(
    ("a", "words"),
    [
        ([[1, 2, 0], [2.5, 1, 0], [7, 0, 1]], "symmetric: at worst, entry (3, 1) is 7, but (1, 3) is 0"),
        ([[0, 1], [1 + 1e-13, 0]], "symmetric: at worst, entry (2, 1) is 1.0000000000001, but (1, 2) is 1"),
        ([[0, 1e308], [-1e308, 0]], "symmetric: at worst, entry (2, 1) is -1e+308, but (1, 2) is 1e+308"),
        ([[0, 0], [1e-300, 0]], "symmetric: at worst, entry (2, 1) is 1e-300, but (1, 2) is 0"),
        ([[2, 1j], [1j, 2]], "Hermitian: at worst, entry (2, 1) is 0+1i, but (1, 2) is 0+1i"),
        ([[2, 0], [0, 1 - 2j]], "Hermitian: at worst, entry (2, 2) is 1-2i, but the diagonal must be real"),
    ],
)
@pytest.mark.parametrize("order", "CF")
def test_eig_refuses_what_is_not_symmetric(host, a, words, order):
    files = save("good.npy", np.ones((2, 1, 1))), save("bad.npy", np.array(a, order=order))
    assert f"bad.npy: matrix 2 is not {words}\n" in host.error("eig", *files, "-o", "w.npz")


def test_rounding_is_no_asymmetry_in_the_precision_of_its_file(host):
    files = []
    for dtype in np.float32, np.complex128:
        q = np.linalg.qr(random((50, 50), dtype))[0]
        a = q * np.linspace(-1, 1, 50).astype(dtype) @ adjoint(q)
        assert (a != adjoint(a)).any()
        files.append(save(f"{a.dtype}.npy", a))
    host.run("eig", *files, "-o", "w.npy")
    np.testing.assert_allclose(np.load("w.npy"), [np.linspace(-1, 1, 50)] * 2, atol=1e-5)


def test_shapes_that_are_refused(host):
    assert "(2, 3), but each matrix must be square" in host.error("eig", save("a.npy", np.ones((2, 3))))
    assert "(3,), but each matrix must have rows and columns" in host.error("svd", save("a.npy", np.ones(3)))


@pytest.mark.parametrize(("command", "outputs"), [("eig", EIG), ("svd", SVD)])
def test_failed_matrices_are_nan_and_harm_no_other(sheaf, command, outputs):
    a = hermitian((5, 3, 3))
    sheaf.run(command, save("a.npy", a), *outputs)
    clean = [np.load(name) for name in outputs[1::2]]
    a[1, 0, 2], a[2, 2, 0], a[3] = np.nan, np.inf, 1e308
    report = sheaf.report(command, save("a.npy", a), *outputs, status=1)
    assert [(failure["index"], failure["reason"]) for failure in report["failed"]] == [
        (1, "not finite: the matrix holds NaN or infinity"),
        (2, "not finite: the matrix holds NaN or infinity"),
        (3, "not finite: the computation overflowed"),
    ]
    assert report["residual"] < 1e-14
    for name, expected in zip(outputs[1::2], clean, strict=True):
        expected[1:4] = np.nan
        assert_same(np.load(name), expected)


@pytest.mark.parametrize("scale", [0, 1e-300, 1e300])
def test_extreme_scales(sheaf, scale):
    a = save("a.npy", scale * np.array([[2.0, 1], [1, 2]]))
    assert sheaf.report("eig", a, *EIG)["residual"] < 1e-15
    assert sheaf.report("svd", a, *SVD)["residual"] < 1e-15
    assert_near(np.load("w.npy"), scale * np.array([1.0, 3]))
    assert_near(np.load("s.npy"), scale * np.array([3.0, 1]))


def test_a_stack_without_matrices(host):
    host.run("svd", save("a.npy", np.zeros((0, 3, 2))), *SVD)
    assert [np.load(name).shape for name in SVD[1::2]] == [(0, 2), (0, 3, 2), (0, 2, 2)]
    host.run("eig", save("a.npy", np.zeros((0, 3, 3))), "a.npy", "--range", "1:2", *EIG)
    assert len(np.load("w.npy")) == len(np.load("v.npy")) == 0


def test_report_for_people(host):
    lines = host.run("eig", save("a.npy", [[[2]], [[np.nan]]]), *EIG, status=1).stdout.decode().splitlines()
    failure = "matrix 1 (a.npy) failed: not finite: the matrix holds NaN or infinity"
    assert {"residual 0 at most", "vectors v.npy", failure} <= {" ".join(line.split()) for line in lines}
