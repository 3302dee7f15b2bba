"""Polygons, volumes and elements of order 2 become triangles that cover their surface once."""

import itertools
import json

import numpy as np
import pytest
from program import assert_same, write
from surfaces import WRITERS, areas, dense_densities, gmsh, line, obj, prism, read_vtu

HEXAGON = [(2, 0), (1, 2), (-1, 2), (-2, 0), (-1, -2), (1, -2)]
OUTLINES = {
    "hexagon": HEXAGON,
    "comb": [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)],
    "spiral": [
        (0, 0),
        (5, 0),
        (5, 5),
        (1, 5),
        (1, 2),
        (3, 2),
        (3, 3),
        (2, 3),
        (2, 4),
        (4, 4),
        (4, 1),
        (0, 1),
    ],
    "straight corners": [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (2, 2), (1, 2), (0, 2), (0, 1)],
    "hole": [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)],
    "closed": [*HEXAGON, HEXAGON[0]],
}


def read(program, content):
    """The triangles, none of which may be left out, and the charge."""
    done = program.run("bem", write("mesh", content), "-o", "read.vtu", "--json", "--tol", "1e-6")
    assert done.stderr == b""
    return read_vtu("read.vtu")["corners"], json.loads(done.stdout)["charge"]


def area_of(outline):
    x, y = np.transpose(outline)
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def stl_of_polygons(nodes, faces):
    loops = (b"".join(line("vertex", *nodes[i]) for i in face) for face in faces)
    return (
        b"solid\n" + b"".join(b"facet\nouter loop\n%sendloop\nendfacet\n" % f for f in loops) + b"endsolid\n"
    )


@pytest.mark.parametrize("name", ["obj", "off", "off>", "ply", "ply<", "stl"])
def test_the_caps_of_a_prism(host, name):
    corners, charge = read(host, (stl_of_polygons if name == "stl" else WRITERS[name])(*prism(HEXAGON)))
    assert len(corners) == 20
    assert areas(corners).sum() == pytest.approx(24 + 4 + 4 * 5**0.5)
    assert charge == pytest.approx(dense_densities(corners, 1) @ areas(corners), rel=1e-5, abs=0)


def star(rng):
    count = rng.integers(5, 60)
    angles = (np.arange(count) + 0.9 * rng.random(count)) * 2 * np.pi / count
    return rng.uniform(0.1, 1, (count, 1)) * np.stack([np.cos(angles), np.sin(angles)], 1)


@pytest.mark.parametrize("name", [*OUTLINES, "stars"])
def test_polygons_from_any_corner_in_any_plane(host, name):
    """A triangle outside a polygon, or one over another, would add to the area."""
    rng, nodes, faces, area = np.random.default_rng(0), [], [], 0
    for k in range(24):
        outline = star(rng) if name == "stars" else np.array(OUTLINES[name], float)
        turn = np.linalg.qr(rng.standard_normal((3, 3)))[0] if k % 3 else np.roll(np.eye(3), k // 3, 0)
        faces.append(len(nodes) + np.roll(np.arange(len(outline)), k)[:: 1 if k % 2 else -1])
        nodes += list(np.round(outline @ turn[:2] + 20 * k, 9))
        area += area_of(outline)
    found = areas(read(host, obj(nodes, faces))[0])
    assert found.sum() == pytest.approx(area, rel=1e-7)
    assert found.min() > 1e-6


def test_the_two_sides_of_a_polygon_are_one(host):
    faces = [range(6), (3, 2, 1, 0, 5, 4)]
    report = host.report("bem", write("mesh", obj(prism(HEXAGON)[0], faces)), "--quiet")
    assert (report["triangles"], report["left_out"]["repeated"]) == (4, 4)


# The cells of a cube whose corners are in Gmsh's order; their types of order 1 and 2; and their edges.
CUBE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])
CELLS = {
    "tetrahedra": ("0126 0236 0376 0746 0456 0516", 4, 11, "01 12 20 30 32 31"),
    "hexahedra": ("01234567", 5, 17, "01 03 04 12 15 23 26 37 45 47 56 67"),
    "prisms": ("012456 023467", 6, 18, "01 02 03 12 14 25 34 35 45"),
    "pyramids": ("01238 45678 01548 12658 23768 30478", 7, 19, "01 03 04 12 14 23 24 34"),
}


def block_of_cubes(name, order):
    """A cube of 2×2×2 small ones. Each cell has nodes of its own."""
    cells, first, second, edges = CELLS[name]
    points, nodes, elements = np.concatenate([CUBE, [[0.5] * 3]]), [], []
    for place, cell in itertools.product(CUBE, cells.split()):
        own = [place + points[int(i)] for i in cell]
        own += [(own[int(a)] + own[int(b)]) / 2 for a, b in edges.split() if order == 2]
        elements.append((3, second if order == 2 else first, range(len(nodes), len(nodes) + len(own))))
        nodes += own
    return np.array(nodes), elements


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("name", CELLS)
def test_volumes_give_their_boundary(host, name, order):
    """Version 2 has each volume twice, as for two physical groups."""
    nodes, elements = block_of_cubes(name, order)
    for content in gmsh(nodes, [], 2.2, elements=2 * elements), gmsh(nodes, [], 4.1, "<", elements):
        corners, _ = read(host, content)
        assert_same(areas(corners), [0.5] * 48)
        assert (abs(corners.mean(1) - 1).max(1) == 1).all()


@pytest.mark.parametrize("name", ["tetrahedra", "hexahedra"])
def test_saved_faces_are_completed(host, name):
    """One lies on the boundary, where it may choose a quadrilateral's diagonal, and one is a sheet apart."""
    nodes, elements = block_of_cubes(name, 1)
    saved = (0, 1, 2) if name == "tetrahedra" else (0, 1, 3)
    sheet = range(len(nodes), len(nodes) + 3)
    corners, _ = read(host, gmsh([*nodes, *(CUBE[:3] + 5)], [saved, sheet], 4.1, elements=elements))
    assert_same(areas(corners), [0.5] * 49)
    assert len(np.unique(corners.mean(1), axis=0)) == 49


def test_bent_faces_are_cut_at_their_middle_nodes(host):
    """An octahedron whose edges bulge to the unit sphere, as tetrahedra and as their outer faces."""
    nodes, volumes, faces = [], [], []
    for signs in itertools.product([1, -1], repeat=3):
        own = [*np.diag(signs), np.zeros(3)]
        for a, b in CELLS["tetrahedra"][3].split():
            own.append((own[int(a)] + own[int(b)]) * (0.5 if a == "3" else 0.5**0.5))
        volumes.append((3, 11, range(len(nodes), len(nodes) + 10)))
        faces.append((2, 9, [len(nodes) + i for i in (0, 1, 2, 4, 5, 6)]))
        nodes += own
    for elements in volumes, faces, faces[:3] + volumes:
        corners, _ = read(host, gmsh(nodes, [], 2.2, elements=elements))
        assert len(corners) == 32
        np.testing.assert_allclose(np.linalg.norm(corners, axis=-1), 1)


def test_a_flat_volume_is_counted(host):
    report = host.report("bem", write("mesh", gmsh(CUBE, [(4, 5, 6)], 2.2)))
    assert (report["triangles"], report["left_out"]["unsupported"]) == (1, 1)
