"""Loose seams, bodies that touch, and units of length."""

import numpy as np
import pytest
from program import assert_same, write
from surfaces import EPSILON_0, areas, binary_stl, obj, pbf, plate, read_vtu

TURN = np.linalg.qr(np.random.default_rng(0).standard_normal((3, 3)))[0]


def sides(cells):
    return [np.roll(plate(cells) + np.array([0, 0, z]), axis, -1) for axis in range(3) for z in (0, 1)]


def cube(cells, place=(0, 0, 0), size=1):
    return size * np.concatenate(sides(cells)) + place


def solve(program, parts, *options, writer=obj):
    corners = np.concatenate(parts)
    mesh = write("mesh", writer(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))
    return program.report("bem", mesh, "-o", "a.vtu", *options)


def area():
    return areas(read_vtu("a.vtu")["corners"]).sum()


@pytest.mark.parametrize("size", [1e-6, 1, 1e3])
@pytest.mark.parametrize("cells", [1, 5])
def test_loose_seams(host, cells, size):
    shifts = np.random.default_rng(1).uniform(-1e-7, 1e-7, (6, 3))
    loose = solve(host, [size * (side + shift) for side, shift in zip(sides(cells), shifts, strict=True)])
    assert [body["triangles"] for body in loose["bodies"]] == [12 * cells**2]
    assert loose["charge"] == pytest.approx(solve(host, [size * cube(cells)])["charge"], rel=1e-4, abs=0)


def test_a_seam_without_common_nodes(host):
    assert len(solve(host, [plate(2), plate(3) + np.array([1 + 1e-7, 0.1, 0])])["bodies"]) == 1


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(("cells", "gap"), [(6, 0), (4, 1e-7), (8, -1e-7)])
def test_cubes_that_share_a_face(sheaf, cells, gap, turned):
    parts = [cube(8), cube(cells, (1 + gap, 0, 0))]
    if turned:
        report = solve(sheaf, [part @ TURN for part in parts], "--quiet", writer=binary_stl)
    else:
        report = solve(sheaf, parts)
    assert len(report["bodies"]) == 1
    assert report["charge"] == pytest.approx(9.5e-11, rel=0.005, abs=0)
    assert area() == pytest.approx(11, rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_overlaps_are_covered_once(host, seed):
    """Squares of any mesh, as sheets and as the sides of cubes. More metal holds more charge."""
    rng = np.random.default_rng(seed)
    (x, y), cells = rng.uniform(0.1, 0.9, 2), rng.integers(3, 8, 2)
    for shape, z, alone in (plate, 0, 1), (cube, 1, 6):
        parts = [shape(cells[0]) @ TURN, (shape(cells[1]) + np.array([x, y, z])) @ TURN]
        single, both = solve(host, parts[:1]), solve(host, parts)
        assert area() == pytest.approx(2 * alone - (1 - x) * (1 - y), rel=1e-5)
        assert len(both["bodies"]) == 1 and both["overlapping"] > 0
        assert 1 < both["charge"] / single["charge"] < 1.7


def test_near_bodies_stay_apart(host):
    small = [cube(1, (3 + 1.5e-6 * k, 0, 0), 1e-6) for k in range(2)]
    report = solve(host, [cube(2), cube(2, (1.001, 0, 0)), *small])
    assert ([body["triangles"] for body in report["bodies"]], report["overlapping"]) == ([48, 48, 12, 12], 0)


def test_a_thin_capacitor_keeps_its_plates(host):
    def writer(nodes, faces):
        return pbf(nodes, faces, [1] * 8 + [0] * 8)

    parts = [plate(2), plate(2) + np.array([0, 0, 1e-6])]
    charges = [body["charge"] for body in solve(host, parts, writer=writer)["bodies"]]
    np.testing.assert_allclose(charges, [1e6 * EPSILON_0, -1e6 * EPSILON_0], rtol=1e-3)
    assert solve(host, parts, "--potential", "1", writer=writer)["triangles"] == 8


@pytest.mark.parametrize(("unit", "metres"), [("m", 1), ("mm", 1e-3), ("um", 1e-6), ("in", 0.0254)])
def test_units(host, unit, metres):
    plain, scaled = solve(host, [cube(2)]), solve(host, [cube(2)], "--unit", unit)
    assert scaled["charge"] == pytest.approx(metres * plain["charge"], rel=1e-6, abs=0)
    assert_same(read_vtu("a.vtu")["corners"], metres * cube(2))


def test_bad_units(host):
    assert b"--unit takes m, " in host.run("bem", "sphere:0", "--unit", "mile", status=2).stderr
    assert b"belong to bem" in host.run("info", "--unit", "mm", status=2).stderr
