"""Input past each stated limit is refused within a second of processor time, and 256 MB."""

import gzip
import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from program import write

COORDINATE = "%%MatrixMarket matrix coordinate real general\n"
PLY = "ply\nformat ascii 1.0\n"
VERTEX = "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
FACE = "element face 1\nproperty list uchar int vertex_indices\nend_header\n"


def npy(shape, descr="<f8"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


def npz(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            with archive.open(f"{name}.npy", "w") as member:
                member.write(content) if isinstance(content, bytes) else np.save(member, content)
    return file.getvalue()


def endless(start, filler):
    """A gigabyte, as gzip members in a row."""
    return gzip.compress(start.encode()) + gzip.compress(filler.encode() * (1 << 20)) * 1024


def harwell(rows, value_format):
    counts = "".join(f"{count:14}" for count in (3, 1, 1, 1))
    sizes = "".join(f"{size:14}" for size in (rows, 1, 1, 0))
    return (
        f"Title\n{counts}\nRUA{'':11}{sizes}\n{'(2I4)':16}{'(1I4)':16}{value_format}\n   1   2\n   1\n1.0\n"
    )


def sparse(shape=(2, 2), data=None):
    one = np.zeros(1, int)
    return npz(format=np.array("coo"), shape=np.array(shape), row=one, col=one, data=data or np.ones(1))


CASES = {
    "dense-of-sparse": ("eig", lambda: f"{COORDINATE}16385 16385 1\n1 1 1\n", "limit"),
    "rows": ("info", lambda: f"{COORDINATE}{2**31} 1 1\n1 1 1\n", "2147483647"),
    "entries": ("info", lambda: f"{COORDINATE}9 9 {2**40}\n1 1 1\n", "1099511627776"),
    "line": ("info", lambda: endless(COORDINATE, "1"), "line"),
    "harwell-rows": ("info", lambda: harwell(2**31, "(1E9.2)"), "2147483647"),
    "fortran-field": ("info", lambda: harwell(1, "(1E129.2)"), "format"),
    "npy-rows": ("info", lambda: npy((2**31, 0)), "limit"),
    "npy-empty": ("info", lambda: npy((2**11, 2**10, 0)), "limit"),
    "npy-elements": ("info", lambda: npy((2**20, 2**20, 2**20)), "shape"),
    "npy-header": ("info", lambda: b"\x93NUMPY\2\0\xff\xff\xff\x7f" + b" " * 70000, "header"),
    "npz-elements": ("info", lambda: npz(a=npy((2**20, 2**20))), "shape"),
    "sparse-npz-rows": ("info", lambda: sparse(shape=(2**31, 2)), "2147483647"),
    "sparse-npz-entries": ("info", lambda: sparse(data=npy((2**31,))), "data"),
    "mesh-line": ("bem", lambda: endless("v ", "1"), "line"),
    "coordinate": ("bem", lambda: "v 0 0 2e60\nv 0 1 0\nv 1 0 0\nf 1 2 3\n", "1e+60"),
    "pbf-nodes": ("bem", lambda: f"{2**31}\n0 0 0\n", "2147483648"),
    "off-nodes": ("bem", lambda: f"OFF\n{2**31} 1 0\n0 0 0\n", "2147483648"),
    "stl-triangles": ("bem", lambda: bytes(80) + b"\xff" * 4 + bytes(50), "4294967295"),
    "ply-nodes": ("bem", lambda: PLY + VERTEX.format(2**31) + FACE + "0 0 0\n", "2147483648"),
    "ply-elements": ("bem", lambda: PLY + "element e 0\n" * 65 + "end_header\n", "64"),
    "ply-properties": ("bem", lambda: PLY + VERTEX.format(0) + "property float w\n" * 1025 + FACE, "1024"),
    "gmsh-nodes": (
        "bem",
        lambda: f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{2**31}\n1 0 0 0\n",
        "2147483648",
    ),
}


@pytest.mark.skipif(not shutil.which("time"), reason="GNU time is not installed")
@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(host, name):
    command, content, cause = CASES[name]
    # A child of this process would count this one's memory as its own.
    timed = "time", "--quiet", "--output=usage", "--format=%U %S %M"
    done = subprocess.run(
        [*timed, *host.command(command, write("input", content()))], capture_output=True, text=True
    )
    user, system, kilobytes = map(float, Path("usage").read_text().split())
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert user + system < 1
    assert kilobytes < 256_000
