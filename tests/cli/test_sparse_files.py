"""Harwell-Boeing files and SciPy's sparse archives: what is read, and what is refused."""

import gzip

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import assert_same, assert_same_sparse, random_sparse, save, save_sparse, write


def harwell(kind="RUA", values_format="(3E8.1)", values="  4.0E+0-1.5E+00  3.0E+0\n", sizes="2 2 3"):
    """A file whose entries lie at (1, 1), (2, 1) and (2, 2), and whose indices touch."""
    return (
        f"{'% A title':72}KEY\n{3:14}{1:14}{1:14}{1:14}\n{kind:14}{sizes} 0\n"
        f"{'(3I2)':16}{'(3I1)':16}{values_format}\n 1 3 4\n122\n{values}"
    )


CLEAN = harwell()
LOWER = [[4, 0], [-1.5, 3]]
SPELLINGS = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "lower case": CLEAN.lower(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n"),
    "blank title": CLEAN[CLEAN.index("\n") :],
    "byte-order mark": "\ufeff" + CLEAN,
    "no last newline": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "serial numbers": CLEAN.replace("122", f"{'122':72}00000006"),
    "tabs": harwell(values="4.0\t-1.5\t3.0\n"),
    "D and an idle scale": harwell(values_format="(1P3D8.1)", values="  4.0D+0 -1.5d00  .3D+01\n"),
    "scale": harwell(values_format="(2P,2F6.1)", values=" 400.0-150.0\n 300.0\n"),
    "negative scale": harwell(values_format="(-1P3F4.2)", values=".400-.15.300\n"),
    "implied point": harwell(values_format="(3F3.1)", values=" 40-15 30\n"),
    "exponents without letter or sign": harwell(values="  0.4+01 -15.0-1 0.3E 01\n"),
    "group": harwell(values_format="( 3(1X, 1P, ES7.1E1) )"),
    "indent": CLEAN.replace("(3I1)", "(1X,3I1)").replace("122", " 122").replace("(3I2)", "(1X,8I9)"),
    "indent and scale": harwell(values_format="(2X,1P,3E8.1)", values="    4.0E+0-1.5E+00  3.0E+0\n"),
    "narrow fields": harwell(values_format="(3E9.1)", values=" 4.0E+00-1.5E+00 3.0E+00  \n"),
    "G": harwell(values_format="(3G8.2)", values=" 4.0    -1.5    0.30E 01\n"),
    "right-hand sides": CLEAN.replace("1\nRUA", f"1{1:14}\nRUA").replace("1)\n", "1) (2F4.1)\nF 1 0\n")
    + " 1.0 2.0\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_harwell_spellings(host, spelling):
    host.run("convert", write("a.rua", SPELLINGS[spelling]), "a.npy")
    assert_same(np.load("a.npy"), LOWER)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (harwell("RSA"), [[4, -1.5], [-1.5, 3]]),
        (harwell("RZA", values="0.0 2.0 0.0\n"), [[0, -2], [2, 0]]),
        (harwell("RRA", sizes="3 2 3"), [*LOWER, [0, 0]]),
        (harwell("CHA", values="4. 0. 1.\n2. 3. 0.\n"), [[4, 1 - 2j], [1 + 2j, 3]]),
        (harwell("CSA", values="4. 0. 1.\n2. 3. 0.\n"), [[4, 1 + 2j], [1 + 2j, 3]]),
        (harwell("iua", "(3I2)", "14-2 3\n"), [[14, 0], [-2, 3]]),
        (harwell("PSA", "", ""), [[1, 1], [1, 1]]),
        (harwell("qua", "", ""), [[1, 0], [1, 1]]),
    ],
)
def test_harwell_kinds(host, text, expected):
    host.run("convert", write("a.rb", text), "a.npy")
    assert_same(np.load("a.npy"), expected)


@pytest.mark.parametrize("scale", [1, -1e-200, 1e200])
def test_harwell_as_scipy_writes_it(host, scale):
    a = random_sparse((40, 40)).tocsc() / 7 * scale
    scipy.io.hb_write("a.hb", a)
    host.run("convert", "a.hb", "a.npz")
    assert_same_sparse(scipy.sparse.load_npz("a.npz"), a)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (harwell("RSE"), 3, "elemental"),
        (harwell("XUA"), 3, "the type 'XUA'"),
        (harwell("RSA", sizes="3 2 3"), 3, "must be square"),
        (harwell(sizes=f"2 2 {10**15}"), 3, "too short"),
        (harwell(sizes="2 2000000000 3"), 3, "too short"),
        (harwell(sizes="2 2 4"), 5, "pointer 3 is 4, but they must rise from 1 to 5"),
        (harwell(values_format="(3A8)"), 4, "the values need a Fortran format"),
        (harwell(values_format="(0E8.1)"), 4, "the values need a Fortran format"),
        (CLEAN.replace("(3I1)", "(3F1.0)"), 4, "format of integers"),
        (CLEAN.replace(" 1 3 4", " 0 2 3"), 5, "pointer 1 is 0"),
        (CLEAN.replace("122", "132"), 6, "row 3 is out of range"),
        (CLEAN.replace("122", "022"), 6, "indices start at 1"),
        (CLEAN.replace("122", "1221"), 6, "calls for 3 row indices"),
        (harwell(values=""), 6, "ends after 0 of its 3 values"),
        (CLEAN[:-4], 7, "calls for 3 values"),
        (CLEAN.replace("  4.0", "   4.0"), 7, "out of place"),
        (CLEAN.replace("4.0", "4,0"), 7, "'4,0E+0' is not a number"),
        (harwell(values="4 -1.5 3\n"), 7, "no decimal point"),
        (harwell("RZA"), 7, "must be zero"),
    ],
)
def test_bad_harwell_files(host, text, line, cause):
    message = host.error("convert", write("bad.rua", text), "a.mtx")
    assert f"bad.rua: line {line}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("form", "dtype"),
    [("csr", np.float32), ("csc", np.complex128), ("coo", np.int8), ("bsr", np.complex64), ("dia", bool)],
)
def test_archives_of_each_format(host, form, dtype):
    for a in random_sparse((12, 15), np.result_type(dtype, np.float32)), scipy.sparse.csr_matrix((4, 3)):
        stored = (a.tobsr((2, 3)) if form == "bsr" else a.asformat(form)).astype(dtype)
        host.run("convert", save_sparse("a.npz", stored), "b.npz")
        b = scipy.sparse.load_npz("b.npz")
        assert b.dtype == (dtype if np.issubdtype(dtype, np.inexact) else np.float64)
        assert_same_sparse(b, stored.tocsr())


CSR = {"format": b"csr", "shape": (2, 2), "data": [4, -1.5, 3], "indices": [0, 0, 1], "indptr": [0, 1, 3]}


@pytest.mark.parametrize(
    "changes",
    [
        {"format": "csr", "_is_array": True},
        {"indices": np.array([0, 0, 1], ">i8")},
        {"format": b"coo", "coords": [[0, 1, 1], [0, 0, 1]]},
        {"format": b"dia", "data": [[4, 3, 9], [-1.5, 9, 9], [9, 9, 9]], "offsets": [0, -1, 5]},
    ],
)
def test_other_forms_of_archives(host, changes):
    np.savez("a.npz", **CSR | changes)
    host.run("convert", "a.npz", "a.npy")
    assert_same(np.load("a.npy"), LOWER)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": b"lil"}, "the format is 'lil'"),
        ({"format": [1]}, "not a single string"),
        ({"format": b"coo"}, "'row' of the coo format is missing"),
        ({"format": b"bsr", "data": np.ones((3, 1, 3))}, "do not tile"),
        ({"shape": (2,)}, "number of axes is 1"),
        ({"shape": (2, 2**31)}, "[shape]: element 1 is 2147483648"),
        ({"shape": (2 * 10**9, 2)}, "[indptr]: the shape is (3,), but the matrix calls for 2000000001"),
        ({"shape": (2, 2 * 10**9)}, "too large to treat as dense"),
        ({"indices": [0, 0, 2]}, "[indices]: element 2 is 2, but must be an integer from 0 to 1"),
        ({"indices": [0, 0]}, "[indices]: the shape is (2,)"),
        ({"indptr": [0, 2, 1]}, "[indptr]: element 2 is 1"),
        ({"indptr": [0, 1, 4]}, "[indptr]: element 2 is 4"),
    ],
)
def test_bad_archives(host, changes, cause):
    np.savez("a.npz", **CSR | changes)
    assert cause in host.error("solve", "a.npz", "--method=dense")


def test_dense_commands_take_both(host):
    np.savez("a.npz", **CSR)
    files, b = [write("a.rua", CLEAN), "a.npz"], save("b.npy", [[4, 1.5]] * 2)
    host.run("solve", *files, "-b", b, "-o", "x.npy")
    assert_same(np.load("x.npy"), np.ones((2, 2)))
    host.run("svd", *files, "-o", "s.npy")
    np.testing.assert_allclose(np.load("s.npy"), np.linalg.svd([LOWER] * 2)[1], rtol=1e-14)
