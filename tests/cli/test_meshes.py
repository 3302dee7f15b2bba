"""Reading meshes. What the program read is seen in the .vtu file that it writes."""

import gzip
import json
import struct

import numpy as np
import pytest
from program import assert_same, write
from surfaces import (
    BINARY_WRITERS,
    FACES,
    NODES,
    TEXT_WRITERS,
    WRITERS,
    areas,
    binary_stl,
    dense_densities,
    gmsh,
    obj,
    off,
    read_vtu,
    split,
    text_stl,
)

CORNERS = NODES[split(FACES)]
RIGHT_TRIANGLE = [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
POINTS = "0 0 0\n1 0 0\n0 1 0\n"
VERTICES = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
FACET = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
PLY_VERTEX = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
PLY_FACE = "element face 1\nproperty list uchar int vertex_index\n"
PLY = f"ply\nformat ascii 1.0\n{PLY_VERTEX}{PLY_FACE}end_header\n{POINTS}3 0 1 2\n"
PBF = f"3\n{POINTS}1\n3\n0\n1\n0 1 2\n1.0\n"
OFF = f"OFF\n3 1 0\n{POINTS}3 0 1 2\n"
GMSH_2 = (
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n10 0 0 0\n20 1 0 0\n35 0 1 0\n$EndNodes\n"
    "$Elements\n1\n1 2 2 0 1 10 20 35\n$EndElements\n"
)
GMSH_4 = (
    f"$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 3 10 35\n2 1 0 3\n10\n20\n35\n{POINTS}$EndNodes\n"
    "$Elements\n1 1 1 1\n2 1 2 1\n1 10 20 35\n$EndElements\n"
)


def read(program, content):
    program.report("bem", write("mesh", content), "-o", "read.vtu")
    return read_vtu("read.vtu")


def read_with_warnings(program, content):
    done = program.run("bem", write("mesh", content), "-o", "read.vtu", "--json")
    return read_vtu("read.vtu"), json.loads(done.stdout)["left_out"], done.stderr.decode().splitlines()


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("name", WRITERS)
def test_every_format(host, name, pack):
    grid = read(host, pack(WRITERS[name](NODES, FACES)))
    assert_same(grid["corners"], CORNERS)
    assert_same(grid["body"], [0] * 6 + [1] * 4)


@pytest.mark.parametrize("name", TEXT_WRITERS)
def test_text_as_people_save_it(host, name):
    clean = TEXT_WRITERS[name](NODES, FACES)
    untidy = (
        clean.upper().replace(b"0.25", b"+2.5D-1").replace(b" ", b" \t").replace(b"\n", b" # \xe9\r\n\r\n  ")
    )
    for content in b"\xef\xbb\xbf# a mesh\n" + untidy, clean.replace(b"\n", b"\r").rstrip():
        assert_same(read(host, content)["corners"], CORNERS)


@pytest.mark.parametrize("name", BINARY_WRITERS)
def test_binary_data_longer_than_the_readers_buffer(host, name):
    """The nodes and the faces are each repeated."""
    content = WRITERS[name](
        np.tile(NODES, (700, 1)), [tuple(i + 9 * k for i in f) for k in range(700) for f in FACES]
    )
    grid, left_out, _ = read_with_warnings(host, content)
    assert_same(grid["corners"], CORNERS)
    assert left_out["repeated"] == 6990


def test_a_mesh_from_a_pipe(host):
    assert host.report("bem", "/dev/stdin", input=binary_stl(NODES, FACES))["triangles"] == 10


@pytest.mark.parametrize(
    "title", [b"", b"\0" * 80, b"plywood", b"solid a\nfacet", b"OFF cut", b"# v 1", b"12"]
)
def test_the_title_of_a_binary_stl_is_free(host, title):
    assert_same(read(host, binary_stl(NODES, FACES, title))["corners"], CORNERS)


@pytest.mark.parametrize(
    "content",
    [
        GMSH_2,
        GMSH_4,
        GMSH_4.replace("10\n20\n35", "10 20 35"),
        "$Comments\nmine\n$EndComments\n" + GMSH_2,
        GMSH_2.replace("Nodes", "ParametricNodes").replace(
            "10 0 0 0\n20 1 0 0\n35 0 1 0", "10 0 0 0 0 1\n20 1 0 0 1 1 .5\n35 0 1 0 2 1 .5 .5"
        ),
        f"mtllib a b.mtl\no été\n{VERTICES}vt 0 0\nvn 0 0 1\ns off\nl 1 2\nf 1/1/1 2//1 3/1\n",
        f"v 9 9 9\n{VERTICES}f -3 -2 -1\nv 8 8 8\n",
        f"f 1 2 3\n{VERTICES}",
        "v 0 0 0 1\nv 1 0 \\\n0\nv 0 1 0 .5 .5 .5\ng a \\\nb\nf 1 2 \\\n3\n",
        OFF.replace("OFF\n", ""),
        OFF.replace("OFF\n", "OFF"),
        OFF.replace("3 1 0\n", "3 1\n"),
        "COFF 3 1 0\n" + POINTS.replace("\n", " 255 0 0 255\n") + "3 0 1 2\n",
        b"NOFF BINARY\n"
        + struct.pack(">3i18f5i", 3, 1, 0, *np.pad(RIGHT_TRIANGLE[0], ((0, 0), (0, 3))).flat, 3, 0, 1, 2, 0),
        f"ply\nformat ascii 1.0\n{PLY_FACE}{PLY_VERTEX}end_header\n3 0 1 2\n{POINTS}",
        f"ply\nformat binary_little_endian 1.0\n{PLY_VERTEX}{PLY_FACE}end_header\n".replace(
            "\n", "\r\n"
        ).encode()
        + struct.pack("<9fB3i", *np.ravel(RIGHT_TRIANGLE), 3, 0, 1, 2),
        f"solid\nendsolid\nsolid b\n{FACET.replace('0 0 1', 'nan -1.#IND 0')}endsolid",
        PBF.replace("1\n3\n0\n1\n", "1 3 0 1\n"),
    ],
    ids=lambda content: repr(content[:12]),
)
def test_dialects_of_one_right_triangle(host, content):
    corners = read(host, content)["corners"]
    assert_same(corners, RIGHT_TRIANGLE)
    assert areas(corners).sum() == 0.5


TIPS, SIDES = np.eye(4, 3), [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)]
MIDDLES = [(TIPS[side[k]] + TIPS[side[(k + 1) % 3]]) / 2 for side in SIDES for k in range(3)]
SIX_NODES = [(2, 9, (*side, *range(4 + 3 * k, 7 + 3 * k))) for k, side in enumerate(SIDES)]
TETRAHEDRA = {
    "six-node triangles": gmsh([*TIPS, *MIDDLES], [], 4.1, elements=SIX_NODES),
    "volume": gmsh(TIPS, [], 2.2),
    "undeclared colours": off([[*tip, 255, 0, 0] for tip in TIPS], SIDES),
    "undeclared colours and alpha": off([[*tip, 0.5, 0, 0, 1] for tip in TIPS], SIDES),
    "stray faces": obj(TIPS, [(0,), *SIDES, (1, 2)]),
    "end loop": text_stl(TIPS, SIDES).replace(b"end", b"end "),
    "count of 0": bytes(84) + binary_stl(TIPS, SIDES)[84:],
}


@pytest.mark.parametrize("name", TETRAHEDRA)
def test_dialects_of_a_tetrahedron(host, name):
    corners = TIPS[np.array(SIDES)]
    report = host.report("bem", write("mesh", TETRAHEDRA[name]), "--tol", "1e-8")
    assert report["charge"] == pytest.approx(dense_densities(corners, 1) @ areas(corners), rel=1e-7, abs=0)


@pytest.mark.parametrize("start", range(4))
def test_a_quadrilateral_is_cut_inside(host, start):
    dart = np.roll([[0, 0, 0], [2, 1, 0], [0, 2, 0], [1, 1, 0]], start, axis=0)
    assert areas(read(host, obj(dart, [(0, 1, 2, 3)]))["corners"]).sum() == 1


def test_flat_and_repeated_triangles_are_left_out(host):
    """Node 9 is node 0 again, and 10 to 12 lie on a line but for rounding."""
    nodes = [*NODES, [-0.0, 0, 0], [0.1, 0.2, 0.3], [0.2, 0.4, 0.6], [0.7, 1.4, 2.1]]
    extras = [(0, 0, 1), (4, 1, 9), (10, 11, 12), (3, 2, 1, 0), (0, 0, 1, 1, 9)]
    grid, left_out, warnings = read_with_warnings(host, obj(nodes, FACES + extras))
    assert_same(grid["corners"], CORNERS)
    assert left_out == {"zero_area": 3, "repeated": 3, "unsupported": 0}
    assert warnings == [
        "sheaf: warning: mesh: left out 3 zero-area triangles; the first is in face 10",
        "sheaf: warning: mesh: left out 3 repeated triangles; the first is in face 11",
    ]
    assert host.run("bem", "mesh", "--quiet").stderr == b""


def test_potentials_stay_with_their_triangles(host):
    content = TEXT_WRITERS["pbf"](NODES, [(0, 0, 1), *FACES], potentials=range(11))
    assert_same(read_with_warnings(host, content)[0]["potential"], range(1, 11))


def test_one_shared_corner_joins_bodies(host):
    nodes = np.concatenate([RIGHT_TRIANGLE[0] + np.array([x, 0, 0]) for x in (0, 9, 2, 1)])
    assert_same(read(host, binary_stl(nodes, np.arange(12).reshape(4, 3)))["body"], [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("# nothing\n", "line 1: the file ends where a mesh"),
        ("%%MatrixMarket matrix array real general\n", "line 1: no .pbf, OBJ, STL, OFF, PLY or Gmsh file"),
        ((VERTICES * 9).encode("utf-16"), "UTF-16"),
        (gzip.compress(OFF.encode())[:-6], "gzip stream is cut off"),
        (VERTICES, "holds no triangles"),
        (VERTICES + "f 1 1 2\n", "every triangle has zero area"),
        (VERTICES + "f 0 1 2\n", "line 4: the index is 0, but indices start at 1"),
        (VERTICES + "f 1 2 4\nf 1 2 3\n", "line 4: the index 4 is out of range"),
        (VERTICES + "f 1 2 -4\n", "line 4: the index -4 is out of range"),
        (VERTICES + "f 1 2 4294967299\n", "line 4: the index 4294967299 is out of range"),
        (VERTICES + "f 1 2 3.5\n", "line 4: the index '3.5' is not a whole number"),
        (VERTICES + "f 1 2 /3\n", "line 4: the index '/3' is not a whole number"),
        (VERTICES + "f 1 2\n", "holds no triangles"),
        (VERTICES + "w 1 2 3\n", "line 4: 'w' is not a statement"),
        (VERTICES + "v\u00a01 2 3\n", "line 4: character 2 is not ASCII"),
        (VERTICES + "v 1 \u22122 3\n", "line 4: the y coordinate '\u22122' is not ASCII"),
        (VERTICES + "v 1 2\n", "line 4: the line ends where the z coordinate"),
        (VERTICES + "v 1,5 2 3\n", "line 4: '1,5' is not a number"),
        (VERTICES + "v 1 nan 3\n", "line 4: the y coordinate is nan"),
        (VERTICES + "v 1 2 1e61\n", "line 4: the z coordinate is 1e+61"),
        (PBF.replace("0 1 2", "1 2 3"), "line 9: the index 3 is out of range"),
        (PBF.replace("1.0", "inf"), "line 10: the potential is inf"),
        (PBF.replace("1\n3\n", "1\n6\n"), "line 6: the number of nodes per face is 6"),
        (PBF.replace("1.0\n", ""), "line 9: the file ends where a face's potential"),
        ("2000000000" + PBF[1:], "line 1: the number of nodes is 2000000000, but the file is too short"),
        (OFF.replace("0 1 2", "0 -1 2"), "line 6: the index -1 is out of range"),
        (OFF.replace("3 1 0\n", "3 99999999999 0\n"), "line 2: the number of faces is 99999999999"),
        (OFF.replace("3 1 0\n", "4 1 0\n"), "line 6: the line should end before '2'"),
        (OFF + "3 0 1 2\n", "line 7: the file goes on"),
        ("4" + OFF, "line 1: 4OFF and nOFF are not read"),
        (PLY.replace("0 1 2", "0 1 3"), "line 13: the index 3 is out of range"),
        (PLY.replace("1 0 0", "1 x 0"), "line 11: 'x' is not a number"),
        (PLY.replace("float z", "float w"), "line 9: a vertex needs the properties x, y and z"),
        (PLY.replace("float z", "real z"), "line 6: 'real' is not a type"),
        (PLY.replace("vertex_index", "corners"), "line 9: a face needs the list vertex_indices"),
        (PLY.replace("ascii", "binary"), "line 2: the format 'binary'"),
        (PLY.replace("face 1", "face 1000000000"), "line 7: the number of elements is 1000000000"),
        (PLY.replace("face", "tristrips"), "line 9: strips of triangles are not read"),
        (f"solid\n{FACET}", "line 8: the file ends where a facet or 'endsolid'"),
        (
            f"solid\n{FACET}endsolid".replace("vertex 0 1 0\n", ""),
            "line 6: expected 'vertex', but found 'endloop'",
        ),
        (f"solid\n{FACET}endsolid".replace("1 0 0", "1 0 inf"), "line 5: the z coordinate is inf"),
        (
            bytes(80) + b"\xff" * 4 + bytes(50),
            "byte 84: as binary STL, the file declares 4294967295 triangles",
        ),
        (binary_stl([[0, 0, 0], [np.nan, 0, 0]], [(0, 1, 0)]), "byte 112: the x coordinate is nan"),
        (TETRAHEDRA["count of 0"][:-9], "byte 275: the file ends"),
        (binary_stl(NODES, FACES) + b"more", "byte 585: the file goes on"),
        (GMSH_2.replace("20 35", "20 30"), "line 12: no node has the tag 30"),
        (GMSH_2.replace("35 0", "10 0"), "line 8: two nodes have the tag 10"),
        (GMSH_2.replace("Nodes\n3", "Nodes\n2"), "line 8: expected $EndNodes"),
        (GMSH_2.replace("1 2 2 0 1", "1 21 2 0 1"), "line 12: elements of type 21 are not read"),
        (GMSH_2.replace("1 2 2 0 1", "1 4 2 0 1 10"), "every volume is flat"),
        (VERTICES + "f 1 2 3\nsurf 0 1 0 1 1 2 3\n", "line 5: free-form surfaces are not read"),
        (PLY.replace("face", "cell"), "line 13: an element that is no face has 3 vertices"),
        (VERTICES + "v 1 1 0\nv 2 .5 0\nf 1 2 3\nf 1 2 3 4 5\n", "face 2 is a polygon that crosses itself"),
        (VERTICES + "v 1 1 0\nf 1 4 2 3\n", "face 1 is a quadrilateral that crosses itself"),
        (GMSH_2 + "$NodeData\n", "line 14: the file ends where $EndNodeData"),
        ("$NOD\n3\n", "line 1: a Gmsh file must start with $MeshFormat"),
        (GMSH_4.replace("4.1", "4"), "line 2: version 4 of Gmsh's format is not read"),
        (GMSH_4.replace("1 10 20", "1 1 20"), "line 17: no node has the tag 1"),
        (GMSH_4.replace("1 3 10", "1 4 10"), "the number of nodes is declared as 4, but the blocks hold 3"),
        (GMSH_4.replace("1 0 3", "1 0 2000000000"), "line 6: the number of nodes is 2000000000"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_bad_files(host, content, cause):
    message = host.error("bem", write("mesh", content), "-o", "out.vtu", "--plot", "out.svg")
    assert message.startswith("sheaf: mesh: ")
    assert cause in message


def test_a_huge_count_in_a_pipe_claims_no_memory(host):
    assert "line 4: the file ends" in host.error("bem", "/dev/stdin", input=f"2000000000\n{POINTS}".encode())


@pytest.mark.parametrize("name", BINARY_WRITERS)
def test_binary_files_that_are_cut_off(host, name):
    content = WRITERS[name](NODES, FACES)
    for missing in 3, len(content) // 4:
        assert "mesh: byte " in host.error("bem", write("mesh", content[:-missing]))
