"""Tables of numbers: what is read, what is refused, and what is written."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from program import TYPES, assert_same, random, random_sparse, save, save_sparse, write

SEPARATORS = {"csv": ",", "tsv": "\t", "txt": " "}
CLEAN = "4,-1.5,0\n0.125,3,2e-3\n"
NAMED = "a,b,c\n" + CLEAN
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPELLINGS = {
    "clean": CLEAN,
    "header": NAMED,
    "header with units": "x 1 (m),Δt [s],third\n" + CLEAN,
    "quoted header": '"a, ""left""","b;2","c"\n' + CLEAN,
    "title": "Run 5, of 2024-01-02, in a long hall,again\n\n" + NAMED,
    "title alone": "Matrix 7\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + NAMED,
    "hint": "sep=;\n" + GERMAN,
    "comments": "# 1,2,3\n% 4\n" + CLEAN.replace("0\n", "0 # zero\n") + "# end",
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "empty columns": ",a,b,c,\n" + "".join(f",{row},\n" for row in CLEAN.split()),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '4,"-1,5",0\n"0,125",3,"0,002"\n',
    "quotes": "".join('"' + row.replace(",", '","') + '"\n' for row in NAMED.split()),
    "blanks after commas": CLEAN.replace(",", ", "),
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "aligned": "   4    -1.5   0 \n 0.125 \t 3  2D-3\n",
    "bars": CLEAN.replace(",", " | "),
    "Windows": "\ufeff" + NAMED.upper().replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r").rstrip(),
    "Latin-1": ("Größe,b,c\n" + CLEAN).encode("latin-1"),
    "a header like an archive": "PK,b,c\n" + CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "pandas": ",0,1,2\n0,4,-1.5,0\n1,0.125,3,2e-3\n",
    "R's write.csv": '"","V1","V2","V3"\n"x",4,-1.5,0\n"y",0.125,3,2e-3\n',
    "R's write.table": '"V1" "V2" "V3"\n"1" 4 -1.5 0\n"2" 0.125 3 2e-3\n',
}


def read(program, content):
    program.run("convert", write("a.csv", content), "a.npy")
    return np.load("a.npy")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_clean_result(host, spelling):
    assert_same(read(host, SPELLINGS[spelling]), [[4, -1.5, 0], [0.125, 3, 2e-3]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b\n1\n2.5\n", [1, 2.5]),
        ("7", [7]),
        (",b\n0,1.5\n1,2.5\n", [1.5, 2.5]),
        (",b\n2024-01-02,1.5\n2024-01-03,2.5\n", [1.5, 2.5]),
        ("########\n1\n## two\n2\n", [1, 2]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("0,1\n2,3\n", [[0, 1], [2, 3]]),
        ("NaN,-Inf\n1,2\n", [[np.nan, -np.inf], [1, 2]]),
        ("1,250;2,500\n", [[1.25, 2.5]]),
        ("1,2j\n(1e-1+-2e+1j),3 - 4i\n", [[1, 2j], [0.1 - 20j, 3 - 4j]]),
        (f"{2**53 + 2}\n1\n", [2**53 + 2, 1]),
        (f"{2**53 + 1}\n1.0\n", [2**53, 1]),
    ],
)
def test_values(host, text, expected):
    assert_same(read(host, text), expected)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("1,2,3\n4,5\n", 2, "has 2 numbers, but the first has 3"),
        ("1,,3\n4,5,6\n", 1, "column 2 is empty"),
        (",2\n3,4\n", 2, "column 1 is empty in the first row"),
        (",0,1\n,2,3\n", 1, "ambiguous"),
        ("1\t2\n\t4\n", 2, "column 1 is empty"),
        ("x,2\n3,4\n", 1, "'x' is not a number"),
        ("name,a\nx,2\ny,4\n", 2, "'x' is not a number"),
        ("b\nabout 4\n3\n", 2, "'about' is not a number"),
        ("b\n\uff14\n3\n", 2, "not ASCII"),
        ("a,b\n1,\n2,\n", 2, "ends in an empty cell"),
        ("1,2\n########,4\n5,6\n", 2, "'########' is not a number"),
        (",Measurements\n1,2\n3,4\n", 2, "may name its row"),
        ('1\n""\n3\n', 2, "an empty cell"),
        ('b\n""\n3\n', 2, "an empty cell"),
        ("NA\n3\n", 1, "'NA' is not a number"),
        ("1,2\n#N/A,4\n", 2, "'#N/A' is not a number"),
        ("1,2\n3,4\nTotal,6\n", 3, "'Total' is not a number"),
        ("5%,6%\n1,2\n", 1, "'5%' is not a number"),
        ("\u22121\n2\n", 1, "typeset minus"),
        ("1,5 2,5\n", 1, "decimal commas need semicolons"),
        ("1\n2,5\n", 2, "write a decimal point"),
        ("b\n1,5\n2,25\n", 2, "one with a decimal comma"),
        ("1,5\n2,05\n", 1, "one with a decimal comma"),
        ("1,5;2\n1.000;3\n", 1, "one decimal mark"),
        ("1.234,5;2\n", 1, "'1.234,5' is not a number"),
        ('"1,234",2\n', 1, "decimals or thousands"),
        ("0,1\n1.5,2.0\n3.0,4.0\n", 1, "pandas"),
        (f"1\n{2**53 + 1}\n", 2, "would round"),
        ("1+j\n", 1, "lacks a part"),
        ("only words\n", 1, "no row of numbers"),
        (CLEAN.encode("utf-16"), 1, "UTF-16"),
    ],
)
def test_bad_tables(host, text, line, cause):
    message = host.error("convert", write("bad.csv", text), "a.npy")
    assert f"bad.csv: line {line}: " in message
    assert cause in message


@pytest.mark.parametrize("ending", SEPARATORS)
@pytest.mark.parametrize(
    "command",
    ["solve A -b B", "solve A -b A", "lstsq A B", "multiply A B", "add A A", "eig A", "svd A", "convert A"],
)
def test_every_command_gives_what_it_does_for_npy(sheaf, command, ending):
    a, mark = random((5, 5)), SEPARATORS[ending]
    for name, array in ("A", a + a.T), ("B", random((5,))):
        np.save(name, array)
        header = mark.join("vwxyz"[: array[0].size]) if ending == "csv" else ""
        np.savetxt(f"{name}.{ending}", array, delimiter=mark, header=header, comments="")
    for given, made in ("npy", "expected.npy"), (ending, "x.npy"), (ending, f"x.{ending}"):
        sheaf.run(*(f"{word}.{given}" if word in "AB" else word for word in command.split()), "-o", made)
    assert_same(np.load("x.npy"), np.load("expected.npy"))
    assert_same(np.loadtxt(f"x.{ending}", delimiter=mark), np.load("expected.npy"))


def test_vectors_as_rows_and_matrices_as_columns(host):
    row, column = write("row.csv", "2,8\n"), write("column.csv", "1\n4\n")
    for command, expected in [
        (["solve", write("a.csv", "2,0\n0,4\n"), "-b", row], [1, 2]),
        (["multiply", "a.csv", row], [4, 32]),
        (["multiply", column, row], [[2, 8], [8, 32]]),
        (["lstsq", column, row], [2]),
        (["solve", write("one.csv", "2"), "-b", row], [[1, 4]]),
        (["solve", save("stack.npy", [np.eye(2), 2 * np.eye(2)]), "-b", "a.csv"], [[2, 0], [0, 2]]),
    ]:
        host.run(*command, "-o", "x.npy")
        assert np.load("x.npy").shape == np.shape(expected)
        np.testing.assert_allclose(np.load("x.npy"), expected)


@pytest.mark.parametrize("dtype", TYPES)
def test_every_bit_is_restored(host, dtype):
    limits = np.finfo(dtype)
    a = random((60, 70), dtype) * (10 ** (8 * random((60, 70)))).astype(limits.dtype)
    a[0, :7] = 0, 1, -0.0, limits.max, limits.smallest_subnormal, np.inf, np.nan
    host.run("convert", save("a.npy", a), "a.csv.gz")
    host.run("convert", "a.csv.gz", "b.npy")
    np.savetxt("b.txt", a)
    host.run("convert", "b.txt", "c.npy")
    for found in np.load("b.npy"), np.load("c.npy"), np.loadtxt("a.csv.gz", dtype, delimiter=","):
        assert found.astype(dtype).tobytes() == a.tobytes()


def test_a_written_table_is_not_taken_for_pandas(host):
    host.run("convert", save("a.npy", [[0, 1], [0.5, 0.25]]), "b.csv")
    assert_same(read(host, Path("b.csv").read_text()), [[0, 1], [0.5, 0.25]])


def test_stacks_and_sparse_results(host):
    stack = save("stack.npy", [np.diag([1, 2]), np.diag([3, 4]), np.diag([5, 6])])
    host.run("eig", stack, "-o", "values.csv")
    assert Path("values.csv").read_text() == "1,2\n3,4\n5,6\n"
    assert "a table holds one matrix" in host.error("convert", stack, "a.csv")
    host.run("convert", save_sparse("a.mtx", random_sparse((4, 5))), "a.txt")
    assert_same(np.loadtxt("a.txt"), random_sparse((4, 5)).toarray())
    assert "is dense" in host.error("convert", "a.mtx", "a.txt", "--sparse")


def matlab(version):
    file = io.BytesIO()
    scipy.io.savemat(file, {"a": np.eye(2)}, format=version)
    return file.getvalue()


def workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return file.getvalue()


HDF5 = b"\x89HDF\r\n\x1a\n" + bytes(100)
FOREIGN = {
    "MATLAB 4": (matlab("4"), "MATLAB", "loadmat"),
    "MATLAB 5": (matlab("5"), "MATLAB", "loadmat"),
    "MATLAB 7.3": (b"MATLAB 7.3 MAT-file".ljust(512, b"\0") + HDF5, "MATLAB 7.3", "h5py"),
    "HDF5": (HDF5, "HDF5", "h5py"),
    "Octave": ("# Created by Octave 8\n# name: a\n1\n# name: b\n2\n", "Octave", "csvwrite"),
    "Excel": (workbook(), "workbook", "CSV"),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_formats_that_need_converting(host, name):
    content, form, way = FOREIGN[name]
    message = host.error("solve", write("a.mat", content))
    assert form in message and way in message
