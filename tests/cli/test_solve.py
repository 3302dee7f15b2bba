"""sheaf solve: values, shapes, types and failures."""

import numpy as np
import pytest
import scipy.io
from program import TYPES, assert_same, assert_solves, backward_errors, random, save


def positive(shape, dtype=np.float64):
    g = random(shape, dtype)
    return g @ g.conj().swapaxes(-1, -2) + np.eye(shape[-1], dtype=dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("spd", [[], ["--spd"]])
def test_stack_and_its_reported_error(sheaf, dtype, spd):
    a = (positive if spd else random)((21, 9, 9), dtype)
    b = random((21, 9, 35), dtype)
    x, report = sheaf.solve(a, b, *spd)
    assert x.dtype == dtype
    assert_solves(a, x, b)
    assert (report["count"], report["failed"], report["type"]) == (21, [], x.dtype.name)
    assert report["device"].startswith(sheaf.device)
    assert report["seconds"] > 0
    # The program forms residuals in double, which is all but exact for single precision.
    errors = backward_errors(a, x, b).max(-1)
    assert report["backward_error"] == pytest.approx(float(errors.max()), rel=1e-6, abs=2.3e-16)
    assert errors[report["worst_index"]] == pytest.approx(float(errors.max()), abs=2.3e-16)


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "order"),
    [
        ((4, 4), (4,), "C"),
        ((4, 4), (4, 4), "F"),
        ((1, 4, 4), (1, 4), "C"),
        ((4, 4, 4), (4, 4), "C"),
        ((5, 4, 4), (5, 4), "F"),
        ((5, 4, 4), (5, 4, 1), "C"),
        ((5, 4, 4), (5, 4, 3), "F"),
        ((3, 1, 1), (3, 1), "C"),
        ((200, 200), (200, 2), "C"),
    ],
)
def test_solutions_have_the_shape_of_b(sheaf, a_shape, b_shape, order):
    a, b = (np.array(random(shape, seed=i), order=order) for i, shape in enumerate((a_shape, b_shape)))
    assert_solves(a, sheaf.solve(a, b)[0], b)


@pytest.mark.parametrize("shape", [(3, 3), (5, 3, 3), (1, 3, 3), (0, 3, 3), (2, 0, 0), (0, 0)])
def test_without_b_the_solution_is_ones(sheaf, shape):
    x, _ = sheaf.solve(positive(shape, np.complex128))
    assert x.shape == shape[:-1]
    np.testing.assert_allclose(x, 1, rtol=1e-13)


@pytest.mark.parametrize(
    ("a_type", "b_type", "x_type"),
    [("f4", "f8", "f8"), ("f4", "c8", "c8"), ("f8", "c8", "c16"), ("c8", "i2", "c16"), ("i4", "i8", "f8")],
)
def test_mixed_types_promote(host, a_type, b_type, x_type):
    a, b = np.array([[2, 1], [0, 4]], a_type), np.array([4, 8], b_type)
    x, _ = host.solve(a, b)
    assert x.dtype == x_type == np.linalg.solve(a, b).dtype
    assert_same(x, [1, 2])


def test_a_million_systems(sheaf):
    a, b = random((10**6, 3, 3)), random((10**6, 3))
    x, report = sheaf.solve(a, b)
    assert report["count"] == 10**6
    assert_solves(a, x, b)


@pytest.mark.parametrize("count", [65_536, 65_537])
def test_inverses_past_a_grid_limit(sheaf, count):
    x, _ = sheaf.solve(np.tile([[4, 7], [2, 6]], (count, 1, 1)), np.tile(np.eye(2), (count, 1, 1)))
    np.testing.assert_allclose(x, np.tile([[0.6, -0.7], [-0.2, 0.4]], (count, 1, 1)), rtol=1e-15)


def test_many_right_hand_sides(sheaf):
    assert_same(sheaf.solve(2 * np.eye(3), np.ones((3, 1025)))[0], np.full((3, 1025), 0.5))
    x, _ = sheaf.solve([[2, 0], [1, 1]], np.tile([[2], [3]], 600_000))
    assert_same(x, np.tile([[1], [2]], 600_000))


def test_ragged_batch(sheaf):
    np.savez("a.npz", [[2]], [[0, 1], [1, 0]], np.zeros((0, 0)))
    np.savez("b.npz", [4], [3, 5], np.zeros(0))
    sheaf.run("solve", "a.npz", "-b", "b.npz", "-o", "x.npz")
    x = np.load("x.npz")
    assert x.files == ["arr_0", "arr_1", "arr_2"]
    for name, expected in zip(x.files, [[2], [5, 3], []], strict=True):
        assert_same(x[name], expected)


def test_files_of_every_kind_make_one_batch(sheaf):
    stack, single, member = random((3, 4, 4)), random((6, 6)), random((2, 2), np.complex64)
    vectors, columns, vector = random((3, 4)), random((6, 2)), random((2,))
    scipy.io.mmwrite("a.mtx", single, precision=17)
    scipy.io.mmwrite("b.mtx", columns, precision=17)
    np.savez("a.npz", member)
    right_sides = ["-b", "b.mtx", "-b", save("b.npy", vectors), "-b", save("v.npy", vector)]
    sheaf.run("solve", "a.mtx", save("a.npy", stack), "a.npz", *right_sides, "-o", "x.npz")
    x = np.load("x.npz")
    for i, (a, b) in enumerate(zip([single, *stack, member], [columns, *vectors, vector], strict=True)):
        assert_solves(a, x[f"arr_{i}"], b)


def test_members_pair_by_name_and_keep_it(host):
    np.savez(
        "a.npz", **{"z": 2 * np.eye(2), 'größe "1"': 4 * np.eye(2), "stack": np.tile(np.eye(3), (2, 1, 1))}
    )
    np.savez("b.npz", **{"stack": np.ones((2, 3)), 'größe "1"': [4, 8], "z": [[6], [8]]})
    host.run("solve", "a.npz", "-b", "b.npz", "-o", "x.npz")
    x = np.load("x.npz")
    assert x.files == ["z", 'größe "1"', "stack"]
    for name, expected in zip(x.files, [[[3], [4]], [1, 2], np.ones((2, 3))], strict=True):
        assert_same(x[name], expected)


def test_names_that_repeat_are_replaced(host):
    np.savez("a.npz", same=np.eye(2))
    host.run("solve", "a.npz", "a.npz", "-o", "x.npz")
    assert np.load("x.npz").files == ["arr_0", "arr_1"]


def test_bits_depend_on_neither_place_nor_threads(sheaf):
    a, b = random((1001, 7, 7)), random((1001, 7))
    a[[1, 31, 1000]], b[[1, 31, 1000]] = a[0], b[0]
    alone, _ = sheaf.solve(a[0], b[0])
    (x, first), (again, second) = (sheaf.solve(a, b, "--threads", threads) for threads in "13")
    assert x.tobytes() == again.tobytes()
    assert (first["threads"], second["threads"]) == (1, 3)
    assert first["backward_error"] == second["backward_error"]
    assert_same(x[[1, 31, 1000]], [alone] * 3)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize(("a_power", "x_power"), [(1000, 0), (-960, 0), (-500, 1000), (500, -1000)])
def test_reported_error_ignores_scale(sheaf, dtype, a_power, x_power):
    a, b = positive((8, 6, 6), dtype), random((8, 6), dtype)
    a, b = a * 2.0**a_power, b * 2.0 ** (a_power + x_power)
    x, report = sheaf.solve(a, b)
    assert_solves(a, x, b)
    assert 1e-18 < report["backward_error"] < 1e-15


def test_reported_error_where_the_norm_overflows(sheaf):
    _, report = sheaf.solve(np.triu(1e308 + 1e306 * random((6, 6))), 1e300 * random((6,)))
    assert 1e-19 < report["backward_error"] < 1e-15


def check_failures(x, report, reasons):
    assert {failure["index"]: failure["reason"] for failure in report["failed"]} == reasons
    assert np.isnan(x[list(reasons)]).all()
    return [i for i in range(len(x)) if i not in reasons]


def test_failed_systems_leave_the_others_solved(sheaf):
    a, b = random((7, 3, 3)), random((7, 3))
    a[1] = 1
    a[2, 0, 2] = np.nan
    b[4, 1] = np.inf
    a[5], b[5] = 1e-300 * np.eye(3), 1e300
    x, report = sheaf.solve(a, b, status=1)
    reasons = {
        1: "singular: pivot 2 is zero to working precision",
        2: "not finite: the matrix holds NaN or infinity",
        4: "not finite: the right-hand side holds NaN or infinity",
        5: "not finite: the computation overflowed",
    }
    good = check_failures(x, report, reasons)
    assert_solves(a[good], x[good], b[good])
    assert report["backward_error"] < 1e-15


@pytest.mark.parametrize("ragged", [False, True])
def test_work_long_enough_to_go_in_pieces(sheaf, ragged):
    factors = np.append(np.arange(1, 10), 0).astype(np.float32)
    a = factors[:, None, None] * np.eye(1536, dtype=np.float32)
    files = [save("a.npy", a)] + ragged * [save("last.npy", a[3, :2, :2])]
    right_sides = ["-b", save("b.npy", np.ones((10, 1536), np.float32))]
    right_sides += ragged * ["-b", save("v.npy", np.ones(2, np.float32))]
    report = sheaf.report("solve", *files, *right_sides, "-o", "x.npz", status=1)
    assert [failure["index"] for failure in report["failed"]] == [9]
    firsts = [x[0] for x in np.load("x.npz").values()]
    np.testing.assert_allclose(firsts, [*1 / factors[:9], np.nan] + ragged * [0.25], rtol=1e-6)


def test_spd_failures(sheaf):
    a, b = positive((7, 2, 2)), random((7, 2))
    a[0] = [[4, 2], [np.nextafter(2, 3), 5]]
    a[1] = np.nan
    a[2] = 1
    a[3] = [[4, 0], [2, 5]]
    a[4, 0, 1] = np.inf
    a[5] = [[1e20, 0], [1e-3, 1e-20]]
    x, report = sheaf.solve(a, b, "--spd", status=1)
    reasons = {
        **dict.fromkeys([1, 4], "not finite: the matrix holds NaN or infinity"),
        2: "not positive definite: pivot 2 is not positive to working precision",
        **dict.fromkeys([3, 5], "not symmetric: entry (2, 1) is not equal to (1, 2)"),
    }
    good = check_failures(x, report, reasons)
    assert_solves(a[good], x[good], b[good])


def test_spd_refuses_complex_matrices_that_are_only_symmetric(sheaf):
    x, report = sheaf.solve([[[4, 1j], [1j, 4]], [[4 + 1j, 0], [0, 4]]], None, "--spd", status=1)
    reasons = {
        0: "not Hermitian: entry (2, 1) is not the conjugate of (1, 2)",
        1: "not Hermitian: entry (1, 1) is not the conjugate of (1, 1)",
    }
    check_failures(x, report, reasons)
    assert report["backward_error"] is None


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "message"),
    [
        ((3, 4), (3,), "a.npy: the shape is (3, 4), but each matrix must be square"),
        ((1,), (1,), "a.npy: the shape is (1,), but each matrix must be square"),
        ((4, 4), (3,), "b.npy: matrix 0 has 3 rows, but its system in a.npy has 4"),
        ((5, 4, 4), (5, 3, 1), "b.npy: matrix 0 has 3 rows, but its system in a.npy has 4"),
        (
            (5, 4, 4),
            (4, 5),
            "b.npy: the shape is (4, 5), but beside the (5, 4, 4) of a.npy it must be (5, 4)",
        ),
        ((4, 4), (2, 4, 1), "b.npy: the number of right-hand sides is 2, but that of matrices is 1"),
    ],
)
def test_shapes_that_do_not_match(host, a_shape, b_shape, message):
    assert message in host.error(
        "solve", save("a.npy", np.ones(a_shape)), "-b", save("b.npy", np.ones(b_shape))
    )
