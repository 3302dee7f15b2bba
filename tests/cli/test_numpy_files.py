""".npy and .npz files: what is read, and what is refused."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from program import assert_same, random, save, write

STACK = np.arange(24).reshape(2, 3, 4)


def npy_bytes(array, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, np.asarray(array), version=version)
    return buffer.getvalue()


def with_header(dictionary, data=bytes(32)):
    return b"\x93NUMPY\1\0" + len(dictionary).to_bytes(2, "little") + dictionary.encode() + data


def with_shape(shape, data=bytes(32)):
    return with_header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n", data)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "code",
    [
        "<f4",
        ">f4",
        "<f8",
        ">f8",
        "<c8",
        ">c8",
        ">c16",
        "i1",
        ">i2",
        "<i4",
        ">i8",
        "u1",
        "<u2",
        ">u4",
        "<u8",
        "?",
    ],
)
def test_types_and_orders(host, code, order):
    kind = np.dtype(code).kind
    a = np.array(
        STACK + 1j * STACK[::-1] if kind == "c" else STACK - 5 * (code != "<u8"), order=order
    ).astype(code)
    read = host.read(save("a.npy", a))
    assert read.dtype == (a.dtype.newbyteorder("=") if kind in "fc" else np.float64)
    assert_same(read, a.astype(read.dtype))


@pytest.mark.parametrize(
    "content",
    [
        npy_bytes(np.asfortranarray(STACK[0])),
        npy_bytes(STACK[0], (2, 0)),
        npy_bytes(STACK[0], (3, 0)),
        gzip.compress(npy_bytes(STACK[0])),
        with_header('{"shape":(3L,4L),"fortran_order":False,"descr":"|u1"}', bytes(range(12))),
    ],
    ids=["Fortran order", "2.0", "3.0", "gzip", "another writer"],
)
def test_spellings_give_the_plain_result(host, content):
    assert_same(host.read(write("a.npy", content)), STACK[0])


@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_archive_of_mixed_orders_and_types(host, savez):
    savez("a.npz", np.asfortranarray(STACK[0], np.float32), STACK, np.asfortranarray(STACK[::-1]))
    assert_same(host.read("a.npz"), STACK[[0, 0, 1, 1, 0]])


BAD_ARRAYS = {
    "cut in the data": (npy_bytes(np.eye(3))[:-1], "needs 72 bytes, but at most 71 follow"),
    "cut in the header": (npy_bytes(np.eye(3))[:50], "byte 50: the file is cut off"),
    "cut under gzip": (gzip.compress(npy_bytes(np.eye(3))[:-1]), "byte 199: the file is cut off"),
    "two arrays": (npy_bytes(np.eye(3)) * 2, "byte 200: the file goes on"),
    "claims too much": (with_shape((10**6, 1000, 1000)), "needs 8000000000000 bytes"),
    "claims too much under gzip": (
        gzip.compress(with_shape((10**6, 1000, 1000))),
        "needs 8000000000000 bytes",
    ),
    "product wraps to zero": (with_shape((2**32, 2**16, 2**16), b""), "but at most 0 follow"),
    "countless empty matrices": (with_shape((10**15, 0, 0), b""), "past the limit"),
    "long empty matrix": (with_shape((0, 2**31), b""), "past the limit"),
    "negative size": (with_shape((-2, 2)), "byte 61: the header is not"),
    "no order": (with_header("{'descr': '<f8', 'shape': (2, 2)}"), "the header is not"),
    "long header": (b"\x93NUMPY\2\0\xff\xff\xff\xff", "4294967295 bytes is past the limit"),
    "new format": (b"\x93NUMPY\4\0\0\0\0\0", "format is 4.0"),
    "wrong magic": (b"\x93NUMBER\0\0\0", "not the start of a .npy"),
    "objects": (npy_bytes(np.array([np.eye(2), None], dtype=object)), "pickled"),
    "records": (npy_bytes(np.zeros(2, dtype="f8,i4")), "records"),
    "text": (npy_bytes([["a"]]), "'<U1'"),
    "half precision": (npy_bytes(np.eye(2, dtype=np.float16)), "'<f2'"),
    "scalar": (npy_bytes(1.0), "0 axes"),
    "many axes": (npy_bytes(np.ones((1,) * 13)), "13 axes"),
    "empty outer axis": (npy_bytes(np.ones((0, 2, 2, 2))), "batch axes"),
    "empty": (b"", "the file is empty"),
}


@pytest.mark.parametrize("case", BAD_ARRAYS)
def test_bad_arrays(host, case):
    content, cause = BAD_ARRAYS[case]
    message = host.error("solve", write("bad.npy", content), "-o", write("x.npy", "earlier"))
    assert message.startswith("sheaf: bad.npy: ")
    assert cause in message


@pytest.mark.parametrize("case", ["objects", "claims too much", "cut in the data", "wrong magic"])
def test_bad_members_are_named(host, case):
    content, cause = BAD_ARRAYS[case]
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("good.npy", npy_bytes(np.eye(2)))
        archive.writestr("bad.npy", content)
    message = host.error("solve", "a.npz")
    assert "a.npz[bad]: " in message
    assert cause in message


@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
def test_damaged_archives(host, savez):
    savez("a.npz", random((30, 30)))
    content = bytearray(Path("a.npz").read_bytes())
    assert "cut off" in host.error("solve", write("cut.npz", content[:-30]))
    content[len(content) // 2] ^= 1
    assert "flipped.npz[arr_0]: " in host.error("solve", write("flipped.npz", content))


def test_archives_that_hold_no_batch(host):
    np.savez("empty.npz")
    assert "empty.npz: the archive holds no arrays" in host.error("solve", "empty.npz")


def test_paths_that_are_no_files(host):
    Path("folder.npy").mkdir()
    assert "folder.npy: cannot read: Is a directory" in host.error("solve", "folder.npy")
    assert "absent.npy: cannot open: No such file" in host.error("solve", "absent.npy")


def test_info(host):
    np.savez("a.npz", np.ones((5, 2, 3), np.float32), np.ones((4, 7), np.complex64))
    report = host.report("info", "a.npz")
    assert (report["format"], report["count"], report["type"]) == ("npz", 6, "complex64")
    assert (report["rows"], report["columns"]) == ({"min": 2, "max": 4}, {"min": 3, "max": 7})
