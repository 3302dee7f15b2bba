"""Failures and misuse."""

import pickle

import numpy as np
import pytest
import sheaf

EYE, ONES = np.eye(2), np.ones((2, 2))
FAILING = {
    "solve": lambda a, **options: sheaf.solve(a, a, **options),
    "solve-pos": lambda a, **options: sheaf.solve(a, a, assume_a="pos", **options),
    "inv": sheaf.inv,
    "cholesky": sheaf.cholesky,
}


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("name", FAILING)
def test_failures_raise_or_are_nan(library, name, listed):
    a = library.put(np.array([EYE, ONES, EYE]))
    a = list(a) if listed else a
    with pytest.raises(np.linalg.LinAlgError, match=r"1 of 3 matrices failed: 1 is .* \(pivot 2\)") as caught:
        FAILING[name](a)
    assert (caught.value.indices.tolist(), caught.value.info.tolist()) == ([[1]], [2])
    first, failed, last = map(library.get, FAILING[name](a, check=False))
    assert first.tolist() == last.tolist() == EYE.tolist()
    assert np.isnan(failed).all()


def test_the_error_names_the_first_and_carries_all():
    a = np.ones((3, 4, 2, 2))
    a[0, 0], a[0, 1] = EYE, np.nan
    with pytest.raises(
        sheaf.BatchError, match=r"11 of 12 .*\(0, 1\) is not finite, \(0, 2\) is sing.*\.\.\.$"
    ) as caught:
        sheaf.inv(a)
    assert (
        pickle.loads(pickle.dumps(caught.value)).indices.tolist() == np.argwhere(a[..., 0, 1] != 0).tolist()
    )
    with pytest.raises(sheaf.BatchError, match=r"^the matrix is singular"):
        sheaf.lu_factor(ONES)


WITH_B = {
    "solve": sheaf.solve,
    "solve-pos": lambda a, b: sheaf.solve(a, b, assume_a="pos"),
    "solve_triangular": sheaf.solve_triangular,
    "lstsq": sheaf.lstsq,
    "eigh": lambda a, b: sheaf.eigh(a, b=b),
}


@pytest.mark.parametrize("container", [lambda x: x, list, sheaf.Ragged])
@pytest.mark.parametrize("name", WITH_B)
def test_the_message_names_the_operand_at_fault(library, name, container):
    bad, large = np.diag([1, np.nan]), 1e300 * EYE
    a, b = np.array([EYE, bad, EYE, 1 / 1e300 * EYE]), np.array([EYE, EYE, bad, large])
    if name == "eigh":
        a[3], b[3] = b[3].copy(), a[3].copy()
    with pytest.raises(sheaf.BatchError) as caught:
        WITH_B[name](container(library.put(a)), container(library.put(b)))
    assert str(caught.value) == (
        "3 of 4 matrices failed: 1 is not finite, b[2] is not finite, result[3] is not finite: it overflowed"
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sheaf.solve(EYE, np.array([1, np.nan])), "b is not finite$"),
        (lambda: sheaf.solve(EYE, np.array([1, np.inf]), overwrite_b=True), "b is not finite, or the result"),
        (
            lambda: sheaf.solve(np.ones((2, 1, 1, 1)), [[[1]], [[np.inf]]]),
            r".*: b\[0, 1\] is not finite, b\[1, 1",
        ),
        (lambda: sheaf.solve([[1, 0], [np.nan, 1]], [1, np.nan], assume_a="pos"), "b is not finite$"),
        (lambda: sheaf.solve(ONES, EYE), r"the matrix is singular to working precision \(pivot 2"),
        (lambda: sheaf.solve_triangular([[np.nan]], [np.nan], unit_diagonal=True), "b is not finite$"),
        (lambda: sheaf.cholesky([[np.nan]]), "the matrix is not finite$"),
        (lambda: sheaf.cholesky([[1, np.nan], [1, 1]]), "the matrix is not positive definite"),
        (lambda: sheaf.eigh([[1, np.nan], [0, 1]], b=ONES), "the matrix is paired with a b that is not pos"),
        (lambda: sheaf.inv([[1e-320]]), "the result is not finite: it overflowed"),
        (lambda: sheaf.svdvals(1e308 * ONES), "the result is not finite: it overflowed"),
    ],
)
def test_the_cause_of_a_failure(call, words):
    with pytest.raises(sheaf.BatchError, match=f"^{words}"):
        call()


@pytest.mark.parametrize("container", [lambda x: x, list])
def test_a_singular_triangle(library, container):
    a = container(library.put(np.array([EYE, np.diag([1.0, 0.0])])))
    with pytest.raises(sheaf.BatchError, match=r"1 is singular \(pivot 2\)"):
        sheaf.solve_triangular(a, a)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: sheaf.inv(np.ones((0, 2, 3))), ValueError, "a has 2 rows, but must be square"),
        (lambda: sheaf.inv(np.ones(2)), ValueError, "a has 1 axes"),
        (lambda: sheaf.inv([np.ones(2), np.ones(3)]), ValueError, "a holds vectors"),
        (lambda: sheaf.inv([EYE, np.ones(2)]), ValueError, "a must hold matrices only"),
        (lambda: sheaf.inv(EYE.astype("f2"), out=EYE.astype("f2")), TypeError, "out must not have half"),
        (lambda: sheaf.solve(EYE, ["x", "y"]), TypeError, "b has type"),
        (lambda: sheaf.solve(EYE, np.ones(3)), ValueError, "b has 3 rows, but a has 2 columns"),
        (lambda: sheaf.solve([EYE, EYE], [EYE, np.eye(3)]), ValueError, r"b\[1\] has 3 rows"),
        (lambda: sheaf.solve([EYE, EYE], [EYE]), ValueError, "b has 1 members"),
        (lambda: sheaf.solve([EYE], EYE), TypeError, "both be stacks"),
        (lambda: sheaf.solve(np.ones((2, 1, 1)), np.ones((3, 1, 1))), ValueError, "b's batch"),
        (lambda: sheaf.solve(EYE, EYE, assume_a="sym"), ValueError, "assume_a"),
        (lambda: sheaf.matmul(EYE, np.eye(3)), ValueError, "b has 3 rows, but a has 2 columns"),
        (lambda: sheaf.matvec(EYE, np.ones((2, 3))), ValueError, "x has 3 rows, but a has 2 columns"),
        (lambda: sheaf.matvec(EYE, 1.0), ValueError, "x has 0 axes"),
        (lambda: sheaf.matvec([EYE], [EYE]), ValueError, "x holds matrices"),
        (lambda: sheaf.qr(EYE, "economic"), ValueError, "mode is 'economic'"),
        (lambda: sheaf.lstsq(np.ones((3, 2)), EYE), ValueError, "b has 2 rows, but a has 3 rows"),
        (lambda: sheaf.lstsq(EYE, EYE, np.nan), ValueError, "rcond is NaN"),
        (lambda: sheaf.eigh(np.ones((2, 3))), ValueError, "a has 2 rows, but must be square"),
        (lambda: sheaf.eigh(EYE, "X"), ValueError, "UPLO is 'X'"),
        (lambda: sheaf.eigh(EYE, EYE), TypeError, "pass a second matrix as b="),
        (lambda: sheaf.eigh(EYE, b=np.eye(3)), ValueError, "b has 3 rows, but a has 2"),
        (
            lambda: sheaf.eigvalsh([EYE], b=[np.ones((2, 3))]),
            ValueError,
            r"b\[0\] has 2 rows, but must be square",
        ),
        (lambda: sheaf.svd(np.ones(2)), ValueError, "a has 1 axes"),
        (lambda: sheaf.svd(np.ones((2, 3)), hermitian=True), ValueError, "must be square"),
        (lambda: sheaf.pinv(EYE, 0.1, rtol=None), ValueError, "rcond and rtol cannot both"),
        (lambda: sheaf.pinv(EYE, -1), ValueError, "rcond must be real, finite and not negative"),
        (lambda: sheaf.pinv(EYE, rtol="small"), ValueError, "rtol must be real"),
        (
            lambda: sheaf.pinv([EYE], [0.1, 0.2]),
            ValueError,
            r"rcond has shape \(2,\), but a's batch is \(1,\)",
        ),
        (lambda: sheaf.matrix_rank(EYE, 1, rtol=1), ValueError, "tol and rtol cannot both"),
        (lambda: sheaf.matrix_rank(EYE, np.nan), ValueError, "tol must be real, finite"),
        (lambda: sheaf.matrix_rank(np.ones((3, 2, 2)), [1, 2]), ValueError, "tol has shape"),
        (lambda: sheaf.inv([EYE, np.empty((2**32, 0))]), ValueError, "a has a member with more than"),
        (lambda: sheaf.lu_solve((EYE, np.ones(2)), EYE), TypeError, "piv has type float64"),
        (lambda: sheaf.lu_solve((EYE, [0]), EYE), ValueError, "piv has 1 rows"),
        (lambda: sheaf.lu_solve((EYE, [0, 1]), EYE, trans=3), ValueError, "trans is 3"),
    ],
)
def test_misuse_names_the_argument(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_other_tensors_and_mixed_libraries_are_refused():
    torch = pytest.importorskip("torch")
    with pytest.raises(TypeError, match=r"a is a torch\.sparse_coo tensor"):
        sheaf.inv([torch.eye(2), torch.eye(2).to_sparse()])
    with pytest.raises(ValueError, match="a is on meta"):
        sheaf.inv([torch.eye(2), torch.eye(2, device="meta")])
    with pytest.raises(TypeError, match="b is from NumPy, but a is from PyTorch"):
        sheaf.solve(torch.eye(2), EYE)
