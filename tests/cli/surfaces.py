"""Small meshes, writers for each format, readers for what `sheaf bem` writes, and a dense solution."""

import base64
import os
import struct
import subprocess
from contextlib import contextmanager
from functools import partial
from xml.etree import ElementTree

import numpy as np

EPSILON_0 = 8.8541878128e-12

# A pyramid with a square base, and apart from it a tetrahedron. Single precision holds the coordinates.
NODES = np.array(
    [
        [0, 0, 0],
        [1, 0, 0],
        [1, 1, 0],
        [0, 1, 0],
        [0.5, 0.25, 1],
        [3, 0, 0],
        [4, 0, 0],
        [3, 1, 0],
        [3, 0, -1.5],
    ]
)
FACES = [(0, 1, 4), (1, 2, 4), (3, 2, 4), (3, 0, 4), (0, 1, 2, 3), (5, 6, 7), (5, 6, 8), (6, 7, 8), (7, 5, 8)]


def split(faces):
    return [t for f in faces for t in ([f] if len(f) == 3 else [f[:3], (*f[2:], f[0])])]


def line(*words):
    return (" ".join(map(str, words)) + "\n").encode()


def record(order, types, *values):
    """A line of text if `order` is None, and else bytes in that order."""
    return line(*values) if order is None else struct.pack(order + types, *values)


def pbf(nodes, faces, potentials=None):
    """With potentials, there is also an integer parameter and a second real one."""
    triangles, has = split(faces), potentials is not None
    parts = [[len(nodes)], *nodes, [len(triangles)], [3], [int(has)], [2 * has], *triangles]
    if has:
        parts += [[7]] * len(triangles) + [[volts, 0.5] for volts in potentials]
    return b"".join(line(*part) for part in parts)


def obj(nodes, faces):
    return b"".join([line("v", *n) for n in nodes] + [line("f", *(i + 1 for i in f)) for f in faces])


def text_stl(nodes, faces):
    facets = (
        b"facet normal 0 0 0\n outer loop\n"
        + b"".join(line("  vertex", *nodes[i]) for i in t)
        + b" endloop\nendfacet\n"
        for t in split(faces)
    )
    return b"solid part\n" + b"".join(facets) + b"endsolid part\n"


def binary_stl(nodes, faces, title=b"solid part"):
    facets = [struct.pack("<12fH", 0, 0, 0, *np.ravel([nodes[i] for i in t]), 0) for t in split(faces)]
    return title.ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)


def off(nodes, faces, order=None):
    parts = [b"OFF BINARY\n" if order else b"OFF\n", record(order, "3i", len(nodes), len(faces), 0)]
    parts += [record(order, "3f", *n) for n in nodes]
    colour = [3, 0.5, 0.5, 1.0] if order else [0.5, 0.5, 1.0]
    return b"".join(parts + [record(order, f"{len(f) + 2}i3f", len(f), *f, *colour) for f in faces])


def ply(nodes, faces, order=None):
    name = {None: "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = (
        f"ply\nformat {name} 1.0\ncomment a test\nelement vertex {len(nodes)}\nproperty short quality\n"
        f"property float x\nproperty double y\nproperty float32 z\nelement face {len(faces)}\n"
        "property list uchar uint vertex_indices\nproperty list int float texcoord\n"
        "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    )
    parts = [header.encode(), *(record(order, "hfdf", -3, *n) for n in nodes)]
    parts += [record(order, f"B{len(f)}Ii2f", len(f), *f, 2, 0.5, 0.5) for f in faces]
    return b"".join([*parts, record(order, "2i", 0, 1)])


def gmsh(nodes, faces, version, order=None, elements=((3, 4, (0, 1, 2, 3)),)):
    """Its tags descend with gaps. It also has a point, a line, and `elements`: dimension, type, nodes."""
    tags = [5 * (len(nodes) - i) for i in range(len(nodes))]
    kinds = [(0, 15, (0,)), (1, 1, (0, 1)), *((2, len(f) - 1, f) for f in faces), *elements]
    put, end = partial(record, order), b"\n" if order else b""
    if version == 2.2:
        points = [line(len(nodes)), *(put("i3d", tag, *n) for tag, n in zip(tags, nodes, strict=True))]
        elements = [line(len(kinds))]
        for number, (_, kind, f) in enumerate(kinds, 1):
            start = (kind, 1, 2, number) if order else (number, kind, 2)
            elements.append(put(f"{6 + len(f)}i", *start, 0, 1, *(tags[i] for i in f)))
    else:
        points = [put("4Q", 1, len(nodes), 5, tags[0]), put("3iQ", 2, 1, 1, len(nodes))]
        points += [put("Q", tag) for tag in tags] + [put("5d", *n, 0.5, 0.5) for n in nodes]
        elements = [put("4Q", len(kinds), len(kinds), 1, len(kinds))]
        for number, (dimension, kind, f) in enumerate(kinds, 1):
            elements += [
                put("3iQ", dimension, 1, kind, 1),
                put(f"{1 + len(f)}Q", number, *(tags[i] for i in f)),
            ]
    sections = {
        "MeshFormat": [line(version, int(bool(order)), 8), put("i", 1) + end if order else b""],
        "PhysicalNames": [b'1\n2 1 "a #1 $Nodes"\n'],
        "Nodes": [*points, end],
        "Elements": [*elements, end],
        "NodeData": [put("2i", 10, 13), end],
    }
    return b"".join(line(f"${key}") + b"".join(body) + line(f"$End{key}") for key, body in sections.items())


TEXT_WRITERS = {
    "pbf": pbf,
    "obj": obj,
    "stl": text_stl,
    "off": off,
    "ply": ply,
    "gmsh2": partial(gmsh, version=2.2),
    "gmsh4": partial(gmsh, version=4.1),
}
BINARY_WRITERS = {
    "stl<": binary_stl,
    "off>": partial(off, order=">"),
    **{
        name + order: partial(TEXT_WRITERS[name], order=order)
        for name in ("ply", "gmsh2", "gmsh4")
        for order in "<>"
    },
}
WRITERS = TEXT_WRITERS | BINARY_WRITERS


def read_vtu(path):
    """The arrays by name, and each triangle's `corners`."""
    root = ElementTree.parse(path).getroot()
    assert (root.get("type"), root.get("header_type")) == ("UnstructuredGrid", "UInt64")
    arrays = {}
    for array in root.iter("DataArray"):
        data = base64.b64decode(array.text.strip(), validate=True)
        assert np.frombuffer(data[:8], np.uint64)[0] == len(data) - 8
        arrays[array.get("Name")] = np.frombuffer(data[8:], array.get("type").lower())
    piece = root.find("*/Piece")
    points = arrays["Points"].reshape(int(piece.get("NumberOfPoints")), 3)
    return arrays | {"corners": points[arrays["connectivity"].reshape(int(piece.get("NumberOfCells")), 3)]}


def read_plot(path):
    """The leaves as (row, column, rows, columns, label, colour), and the legend's colours by label."""
    root = ElementTree.parse(path).getroot()
    leaves = [
        (*(int(rect.get(key)) for key in ("y", "x", "height", "width")), group[0].text, group.get("fill"))
        for group in root.find("*/*[@id='leaves']")
        for rect in group[1:]
    ]
    legend = list(root.find("*[@id='legend']"))
    return leaves, {text.text: rect.get("fill") for rect, text in zip(legend[::2], legend[1::2], strict=True)}


def assert_tiles(leaves, side):
    cover = np.zeros((side, side), np.int8)
    for row, column, rows, columns, *_ in leaves:
        assert row + rows <= side and column + columns <= side
        cover[row : row + rows, column : column + columns] += 1
    assert (cover == 1).all()


def areas(corners):
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2


def dense_densities(corners, potentials):
    """Solves the dense system, with the integral of 1/r over each triangle in closed form, edge by edge."""
    normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / (
        2 * areas(corners)[:, None]
    )
    centres, matrix = corners.mean(1)[:, None], 0
    for k in range(3):
        start, end = corners[:, k] - centres, corners[:, (k + 1) % 3] - centres
        along = (end - start) / np.linalg.norm(end - start, axis=-1, keepdims=True)
        height, offset = abs((start * normal).sum(-1)), (start * np.cross(along, normal)).sum(-1)
        square = offset**2 + height**2
        for sign, corner in (-1, start), (1, end):
            s, r = (corner * along).sum(-1), np.linalg.norm(corner, axis=-1)
            logarithm = np.arcsinh(s / np.sqrt(square + 1e-300))
            matrix += sign * (offset * logarithm - height * np.arctan2(offset * s, square + height * r))
    return np.linalg.solve(matrix / (4 * np.pi * EPSILON_0), np.broadcast_to(potentials, len(corners)))


def plate(cells):
    halves = np.array([[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]])
    return np.concatenate([halves + np.array([i, j, 0]) for i in range(cells) for j in range(cells)]) / cells


def prism(outline):
    """Of height 1, with a single polygon for each cap."""
    n = len(outline)
    sides = [(i, (i + 1) % n, n + (i + 1) % n, n + i) for i in range(n)]
    return np.array([[*point, z] for z in (0, 1) for point in outline]), [range(n), range(n, 2 * n), *sides]


def contradiction():
    """Two triangles with one centroid and opposite potentials, which no charge can give them."""
    star = np.array([[2, 0, 0], [-1, 2, 0], [-1, -2, 0]])
    return pbf([*star, *-star], [(0, 1, 2), (3, 4, 5)], [1, -1])


@contextmanager
def mesh_that_removes(folder):
    """A pipe with a mesh. The folder is there when outputs are checked, and gone once the pipe is read."""
    os.mkdir(folder)
    os.mkfifo("mesh")
    with subprocess.Popen(
        ["sh", "-c", 'exec >mesh; rmdir "$0"; echo "$1"', folder, obj(NODES, FACES)]
    ) as feeder:
        try:
            yield "mesh"
        finally:
            feeder.kill()


def assert_dense_charges(report, path):
    """Each body's charge is within 10 times the tolerance of that in charges.tsv, beside the mesh."""
    rows = (row.split("\t") for row in path.with_name("charges.tsv").read_text().splitlines())
    ((_, triangles, _, bodies),) = (row for row in rows if row[0] == path.name)
    expected = sorted(tuple(map(float, body.split(":"))) for body in bodies.split())
    found = sorted((body["triangles"], body["charge"]) for body in report["bodies"])
    assert report["triangles"] == int(triangles)
    assert [count for count, _ in found] == [count for count, _ in expected]
    np.testing.assert_allclose(np.array(found)[:, 1], np.array(expected)[:, 1], rtol=10 * report["tolerance"])
