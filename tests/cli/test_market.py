"""Matrix Market files: what is read, and what is refused."""

import gzip

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import assert_same, random, save, write

BANNER = "%%MatrixMarket matrix "
GENERAL = BANNER + "coordinate real general\n"
ARRAY = BANNER + "array real general\n"
CLEAN = GENERAL + "% a comment\n2 2 3\n1 1 4\n2 1 -1.5\n2 2 3\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("array real skew-symmetric\n3 3\n1\n2\n3\n", [[0, -1, -2], [1, 0, -3], [2, 3, 0]]),
        ("array real general\n4 1\n12.\n+.5\n-2.8E2\n1.5D-3\n", [[12], [0.5], [-280], [0.0015]]),
        ("array real general\n2 1\n1d2\n1e-999\n", [[100], [0]]),
        ("array real skew-symmetric\n1 1\n", [[0]]),
        ("array complex skew-symmetric\n2 2\n1 2\n", [[0, -1 - 2j], [1 + 2j, 0]]),
        ("array unsigned-integer general\n1 2\n7\n8\n", [[7, 8]]),
        ("coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n", [[4, 1], [1, 3]]),
        ("coordinate real symmetric\n2 2 3\n1 1 4\n1 2 1\n2 2 3\n", [[4, 1], [1, 3]]),
        ("coordinate complex hermitian\n2 2 1\n1 2 1 2\n", [[0, 1 + 2j], [1 - 2j, 0]]),
        ("coordinate Double general\n1 2 1\n1 2 .5\n", [[0, 0.5]]),
        ("array double general\n1 1\n.5\n", [[0.5]]),
        ("coordinate real general\n1.0 2e0 1.000e+00\n1.000e+00 2.000e+00 7\n", [[0, 7]]),
        ("coordinate real symmetric\n3 3 3\n2 1 1\n1 3 2\n2 1 4\n", [[0, 5, 2], [5, 0, 0], [2, 0, 0]]),
        ("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", [[1, 1], [1, 0]]),
        ("coordinate integer general\n1 1 2\n1 1 2\n1 1 3\n", [[5]]),
        ("coordinate real general\n2 3 0\n", np.zeros((2, 3))),
        ("coordinate real general\n0 0 0\n", np.zeros((0, 0))),
    ],
)
def test_values(host, text, expected):
    assert_same(host.read(write("a.mtx", BANNER + text)), expected)


def test_pattern_times_vector(sheaf):
    write("a.mtx", BANNER + "coordinate pattern general\n2 2 2\n1 2\n2 1\n")
    sheaf.run("multiply", "a.mtx", save("v.npy", [3, 7]), "-o", "c.npy")
    assert_same(np.load("c.npy"), [7, 3])


SPELLINGS = {
    "indented": "".join("  " + line for line in CLEAN.splitlines(True)),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n\n"),
    "tabs": CLEAN.replace(" ", "\t"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "upper case": CLEAN.upper(),
    "no last newline": CLEAN.rstrip(),
    "comments among entries": CLEAN.replace("4\n", "4 % four\n% größer\n") + "% end",
    "long comment": CLEAN.replace("a comment", "x" * 200_000),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two members": gzip.compress(CLEAN[:60].encode()) + gzip.compress(CLEAN[60:].encode()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_clean_result(host, spelling):
    assert_same(host.read(write("a.mtx", SPELLINGS[spelling])), [[4, 0], [-1.5, 3]])


# Older SciPy writes a complex skew-symmetric array with its diagonal, so that one is in test_values.
@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.coo_matrix])
@pytest.mark.parametrize(
    ("dtype", "symmetry"),
    [(dtype, name) for dtype in (int, float) for name in ("general", "symmetric", "skew-symmetric")]
    + [(complex, name) for name in ("general", "symmetric", "hermitian")],
)
def test_files_that_scipy_writes(host, layout, dtype, symmetry):
    g = (100 * random((5, 5), complex if dtype is complex else float)).round().astype(dtype)
    a = {"general": g[:3], "symmetric": g + g.T, "skew-symmetric": g - g.T, "hermitian": g + g.conj().T}[
        symmetry
    ]
    scipy.io.mmwrite("a.mtx", layout(a), symmetry=symmetry)
    assert_same(host.read("a.mtx"), a)


@pytest.mark.parametrize("symmetry", ["symmetric", "skew-symmetric", "hermitian"])
def test_entries_from_both_triangles(host, symmetry):
    pairs = [
        (i, j) if k % 3 else (j, i) for k, (i, j) in enumerate(zip(*np.triu_indices(30, 1), strict=True))
    ]
    lines = [f"{i + 1} {j + 1} {k} 0.5\n" for k, (i, j) in enumerate(pairs)]
    start = f"{BANNER}coordinate complex {symmetry}\n30 30 {len(lines)}\n"
    write("a.mtx", start + "".join(lines))
    assert_same(host.read("a.mtx"), scipy.io.mmread("a.mtx").toarray())
    write("a.mtx", start + "".join(lines[:-1]) + "1 2 0 0\n")
    assert "line 437: the entry (1, 2) is stored on both sides" in host.error("info", "a.mtx")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            BANNER + "array real skew-symmetric\n3 3\n" + "1\n" * 6,
            2,
            "declares 3 entries, but the file holds 6",
        ),
        (GENERAL + "3 3 4\n1 1 1\n", 2, "declares 4 entries, but the file holds 1"),
        (GENERAL + "3 3 4\n" + "1 1 1\n" * 5, 2, "declares 4 entries, but the file holds 5"),
        (GENERAL + f"3 3 {10**18}\n1 1 1\n", 2, f"declares {10**18} entries, but the file holds 1"),
        (ARRAY + "2000000000 2000000000\n1\n", 2, "but the file holds 1"),
        (ARRAY + "1 1\n1,5\n", 3, "'1,5' is not a number"),
        (ARRAY + "1 1\n1.5D\n", 3, "'1.5D' is not a number"),
        (ARRAY + "1 1\n\u22121\n", 3, "character 1 is not ASCII"),
        (CLEAN.replace(" ", "\u00a0"), 1, "character 15 is not ASCII; it may be a no-break space"),
        (ARRAY + "1 1\n1e999\n", 3, "too large"),
        (ARRAY + "2 2\n1 2\n3 4\n", 3, "one value a line, by columns"),
        (GENERAL + "2 2 1\n0 1 1\n", 3, "indices start at 1"),
        (GENERAL.replace("\n", "\r\n") + "2 2 1\r\n\r\n1 3 1\r\n", 4, "column 3 is out of range"),
        (GENERAL + "2 2 1\n1.5 1 1\n", 3, "not a whole number"),
        (GENERAL + "2 2 2\n1 1 1\n2 2", 4, "ROW COLUMN VALUE"),
        (GENERAL + "2 2 1\n1 1 1 0\n", 3, "ROW COLUMN VALUE"),
        (GENERAL + "2 2\n", 2, "ROWS COLUMNS ENTRIES"),
        (GENERAL + "-2 2 0\n", 2, "must be from 0"),
        (GENERAL + "3000000000 1 0\n", 2, "must be from 0 to 2147483647"),
        (GENERAL + f"{10**30} 1 0\n", 2, "out of range"),
        (GENERAL + "16385 16385 1\n1 1 1\n", 2, "16384 x 16384"),
        (GENERAL + "% only this\n", 2, "ends before"),
        (BANNER + "coordinate integer general\n1 1 1\n1 1 1.5\n", 3, "not an integer"),
        (BANNER + "coordinate real symmetric\n2 3 0\n", 2, "must be square"),
        (BANNER + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", 4, "both sides of the diagonal"),
        (BANNER + "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", 3, "must be zero"),
        (BANNER + "array pattern general\n1 1\n", 1, "a pattern has no values"),
        (BANNER + "sparse real general\n", 1, "'sparse'"),
        (BANNER + "array quaternion general\n", 1, "'quaternion'"),
        (BANNER + "array real upper\n", 1, "'upper'"),
        (BANNER + "array real\n", 1, "the banner must read"),
        ("1 2\n3 4\n", 1, "no %%MatrixMarket banner"),
        (CLEAN.encode("utf-16"), 1, "UTF-16"),
        pytest.param(GENERAL + "1" * 2_000_000, 2, "longer than the limit", id="endless line"),
    ],
)
def test_bad_files(host, text, line, cause):
    message = host.error("solve", write("bad.mtx", text), "--method=dense", "-o", write("x.npy", "earlier"))
    assert f"bad.mtx: line {line}: " in message
    assert cause in message


def test_line_numbers_stay_right_across_buffers(host):
    write("a.mtx", (ARRAY + "100001 1\n" + "1\n" * 100_000 + "x\n").replace("\n", "\r\n"))
    assert "line 100003: 'x'" in host.error("info", "a.mtx")


@pytest.mark.parametrize("kept", [5, 30, -9, -4, -1])
def test_gzip_that_is_cut_off(host, kept):
    message = host.error("solve", write("a.mtx.gz", gzip.compress(CLEAN.encode())[:kept]))
    assert "a.mtx.gz: byte" in message
    assert "cut off" in message


def test_gzip_with_a_wrong_checksum(host):
    packed = bytearray(gzip.compress(CLEAN.encode()))
    packed[-6] ^= 1
    assert "damaged" in host.error("solve", write("a.mtx.gz", packed))


def test_a_pipe(host):
    assert host.report("solve", "/dev/stdin", input=CLEAN.encode())["rows"]["max"] == 2


def test_info_takes_a_sparse_file_of_any_size(host):
    write("a.mtx", BANNER + "coordinate real symmetric\n2000000000 2000000000 3\n1 1 4\n2 1 1\n2 2 3\n")
    report = host.report("info", "a.mtx")
    assert report["format"] == "Matrix Market coordinate real symmetric"
    assert (report["rows"]["max"], report["stored"], report["entries"]) == (2_000_000_000, 3, 4)
