"""seeds.py READER FOLDER: writes small valid files for that reader, for the fuzzer to start from."""

import io
import sys
import zipfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
import surfaces

A = np.array([[1.5, 0, 2, 0], [0, -3e-9, 0, 0], [2, 0, 4, 7], [0, 0, 7, 0]])
MESH = surfaces.NODES, surfaces.FACES
POLYGONS = surfaces.prism([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)])
OVERLAP = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 1, 0), (5, 1, 0), (1, 3, 0)], [(0, 1, 2), (3, 4, 5)]
ELEMENTS = [
    (3, kind, [i % 9 for i in range(2, 2 + n)]) for kind, n in [(4, 4), (5, 8), (6, 6), (9, 6), (11, 10)]
]
ORDERS = None, "<", ">"
HARWELL = """Title                                                                   KEY
             4             1             1             1             1
{}                        2             2             2             0
(3I4)           (2I4)           ({})
F                          1
   1   2   3
   1   2
{}
"""


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def with_members(archive):
    """The archive, and the form that readers.c packs."""
    with zipfile.ZipFile(io.BytesIO(archive)) as z:
        return [archive, b"".join(f"\n--member {name}\n".encode() + z.read(name) for name in z.namelist())]


def market():
    sparse = scipy.sparse.coo_matrix
    kinds = A, A.astype(int), A + 1j * (np.triu(A) - np.tril(A)), np.triu(A) - np.tril(A), A[:3]
    files = [saved(scipy.io.mmwrite, form(a)) for a in kinds for form in (np.array, sparse)]
    mixed = "%%MatrixMarket matrix coordinate double symmetric\n3 3 3\n2 1 1\n1.0 3e0 2\n3 2 4\n"
    return [*files, mixed, saved(scipy.io.mmwrite, sparse(A), field="pattern")]


def harwell():
    values = {"1P,4D9.2": " 1.50D+00-2.00D-03 3.00D+00 4.00+100", "4F5.1": "  1.0   25  3.0  4.0"}
    values |= {"1X,4F3.1": " 1.02.03.04.0", "2E9.1": "-1.0E-01-2.0E-01\n-1.0E-01-2.0E-01"}
    kinds = "RUA", "RSA", "CUA", "CHA", "PSA", "RZA", "iua"
    return [HARWELL.format(kind, *pair) for kind in kinds for pair in values.items()]


def table():
    written = [saved(np.savetxt, a, delimiter=mark, header="a b") for a in (A, 1j * A[0]) for mark in " ,\t"]
    return [
        *written,
        'Title\n\n"a";"b";\n1,5;"2";\n;;\n-3;4e1;\n',
        ",0,1\nx,1.5,2\ny,3,4 # end\n",
        "1,5\n2,25\n",
    ]


def npy():
    arrays = A, A.T[:3], A[0], np.stack([A, A]), A[:0], np.asfortranarray(A.reshape(2, 2, 2, 2))
    return [saved(np.save, a.astype(dtype)) for a in arrays for dtype in ("<f8", ">c8", "i2", "?", "f2")]


def npz():
    archives = saved(np.savez, A, A[0]), saved(np.savez_compressed, b=A.astype("f4"), a=np.stack([A]))
    return [file for archive in archives for file in with_members(archive)]


def sparse_npz():
    a = scipy.sparse.csr_matrix(A)
    forms = a, a.tocsc().astype("c8"), a.tocoo(), a.tobsr((2, 2)), a.todia()
    return [file for form in forms for file in with_members(saved(scipy.sparse.save_npz, form))]


SEEDS = {
    "market": market,
    "harwell": harwell,
    "table": table,
    "npy": npy,
    "npz": npz,
    "sparse-npz": sparse_npz,
    "pbf": lambda: [surfaces.pbf(*MESH)],
    "obj": lambda: [surfaces.obj(*MESH), surfaces.obj(*POLYGONS), surfaces.obj(*OVERLAP)],
    "stl": lambda: [surfaces.text_stl(*MESH), surfaces.binary_stl(*MESH)],
    "off": lambda: [surfaces.off(*mesh, order) for mesh in (MESH, POLYGONS) for order in (None, ">")],
    "ply": lambda: [surfaces.ply(*MESH, order) for order in ORDERS],
    "gmsh": lambda: [
        surfaces.gmsh(*MESH, version, order, ELEMENTS) for version in (2.2, 4.1) for order in ORDERS
    ],
}

if __name__ == "__main__":
    for k, seed in enumerate(SEEDS[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{k}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
