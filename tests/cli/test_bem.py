"""sheaf bem: charges, the report and the output files."""

import os
import re
import resource
import select
import subprocess

import numpy as np
import pytest
from program import assert_same, write
from surfaces import (
    EPSILON_0,
    FACES,
    NODES,
    areas,
    assert_tiles,
    contradiction,
    dense_densities,
    mesh_that_removes,
    obj,
    pbf,
    plate,
    read_plot,
    read_vtu,
    split,
)


def charges(report):
    return np.array([body["charge"] for body in report["bodies"]])


def test_two_bodies_at_the_files_potentials(sheaf):
    potentials = [2.0] * 6 + [-0.5] * 4
    report = sheaf.report(
        "bem", write("a.pbf", pbf(NODES, FACES, potentials)), "--tol", "1e-10", "-o", "a.vtu"
    )
    corners, grid = NODES[split(FACES)], read_vtu("a.vtu")
    expected = dense_densities(corners, potentials)
    np.testing.assert_allclose(grid["charge_density"], expected, rtol=1e-8)
    np.testing.assert_allclose(charges(report), np.add.reduceat(expected * areas(corners), [0, 6]), rtol=1e-9)
    assert report["charge"] == charges(report).sum()
    assert [body["triangles"] for body in report["bodies"]] == [6, 4]
    assert (report["triangles"], report["count"], report["failed"]) == (10, 1, [])
    assert_same(grid["potential"], potentials)
    assert_same(grid["offsets"], range(3, 33, 3))
    assert_same(grid["types"], [5] * 10)


@pytest.mark.parametrize(("volts", "metres"), [(-2.5, 1), (0, 1), (1e60, 1e-9), (1e-200, 1e9)])
def test_charge_scales_with_potential_and_size(sheaf, volts, metres):
    """The option also takes the place of the file's potentials."""
    corners = NODES[split(FACES)]
    unit = dense_densities(corners, 1) @ areas(corners)
    report = sheaf.report(
        "bem", write("a.pbf", pbf(metres * NODES, FACES, range(10))), "--potential", str(volts)
    )
    assert report["charge"] == pytest.approx(unit * volts * metres, rel=1e-3, abs=0)


def test_the_spheres_capacitance_converges_with_the_square_of_the_edge(sheaf):
    reports = [sheaf.report("bem", f"sphere:{level}", "--tol", "1e-6") for level in (2, 3, 4)]
    assert [report["bodies"][0]["triangles"] for report in reports] == [320, 1280, 5120]
    deficits = np.array([1 - report["charge"] / (4 * np.pi * EPSILON_0) for report in reports])
    assert 0 < deficits[-1] < 1e-3
    np.testing.assert_allclose(deficits[:-1] / deficits[1:], 4, rtol=0.05)
    assert reports[-1]["bytes"] < 8 * 5120**2 / 4


def test_a_compressed_sphere_against_the_dense_solution(sheaf):
    reports = [sheaf.report("bem", "sphere:3", *options) for options in (["-o", "a.vtu"], ["--check-all"])]
    grid = read_vtu("a.vtu")
    assert len(grid["Points"]) == 3 * 642
    np.testing.assert_allclose(np.linalg.norm(grid["corners"], axis=-1), 1, rtol=1e-15)
    expected = dense_densities(grid["corners"], 1) @ areas(grid["corners"])
    assert [report["checked_all"] for report in reports] == [False, True]
    for report in reports:
        assert report["charge"] == pytest.approx(expected, rel=1e-4, abs=0)
        assert 0 < report["error"] <= report["tolerance"] == 1e-4
        assert 0 < report["residual"] <= 1e-5
        assert report["iterations"] > 0 and 0 < report["mean_rank"] <= report["largest_rank"]


@pytest.mark.parametrize(
    ("radius", "levels", "distance", "tolerance"),
    [
        (1e-4, (3, 2), 1.5, 1e-4),
        (1e-5, (2, 2), 1.5, 1e-6),
        (1e-5, (2, 1), 1.1, 1e-4),
        (1e-5, (2, 0), 3, 1e-3),
    ],
)
def test_a_small_body_has_its_own_accuracy(sheaf, radius, levels, distance, tolerance):
    spheres = []
    for each in levels:
        sheaf.report("bem", f"sphere:{each}", "--tol", "0.1", "-o", "a.vtu")
        spheres.append(read_vtu("a.vtu")["corners"])
    corners = np.concatenate([spheres[0], radius * spheres[1] + [distance, 0, 0]])
    mesh = write("a.obj", obj(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))
    expected = np.add.reduceat(dense_densities(corners, 1) * areas(corners), [0, len(spheres[0])])
    found = charges(sheaf.report("bem", mesh, "--tol", str(tolerance)))
    np.testing.assert_allclose(found, expected, rtol=tolerance)


def write_bodies(bodies, volts):
    corners, potentials = np.concatenate(bodies), np.repeat(volts, [len(body) for body in bodies])
    content = pbf(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3), potentials)
    return write("a.pbf", content), corners, potentials


@pytest.mark.parametrize(
    ("scale", "place", "volts"),
    [
        (1, [0, 0, 1e-2], [1, -1]),
        (1, [0, 0, 1e-3], [1, 0]),
        (1, [0, 0, 1e5], [1, 0]),
        (1e-5, [0, 0, 1], [0, 1]),
    ],
    ids=["capacitor", "thin capacitor", "far and grounded", "small source"],
)
def test_charges_that_cancel_or_are_faint(sheaf, scale, place, volts):
    mesh, corners, potentials = write_bodies([plate(14), scale * plate(14) + place], volts)
    expected = np.add.reduceat(dense_densities(corners, potentials) * areas(corners), [0, 392])
    np.testing.assert_allclose(charges(sheaf.report("bem", mesh)), expected, rtol=2e-4)


def test_a_charge_beyond_the_tightest_tolerance_is_a_failed_system(sheaf):
    mesh, _, _ = write_bodies([plate(8), plate(8) + np.array([0, 0, 1e12])], [1, 0])
    report = sheaf.report("bem", mesh, status=1)
    assert "ill-conditioned" in report["failed"][0]["reason"]
    assert report["charge"] is None


def test_report_for_people(host):
    report = host.report("bem", write("a.obj", obj(NODES, FACES)))
    lines = [" ".join(line.split()) for line in host.run("bem", "a.obj").stdout.decode().splitlines()]
    assert f"charge {report['charge']:.6e} C" in lines
    assert f"body 1 {charges(report)[1]:.6e} C on 4 triangles" in lines
    assert {"storage", "leaves", "error", "iterations", "residual", "time"} <= {
        line.split()[0] for line in lines
    }


def test_the_plot_shows_every_leaf(sheaf):
    report = sheaf.report("bem", "sphere:3", "--plot", "a.svg")
    leaves, legend = read_plot("a.svg")
    assert_tiles(leaves, 1280)
    ranks = [int(leaf[4].split()[1]) for leaf in leaves if leaf[4] != "dense"]
    assert (len(ranks), len(leaves) - len(ranks)) == (report["low_rank_leaves"], report["dense_leaves"])
    assert (max(ranks), np.mean(ranks)) == (report["largest_rank"], pytest.approx(report["mean_rank"]))
    assert all(legend[label] == colour for *_, label, colour in leaves)
    assert len(set(legend.values())) == len(legend)


def test_the_plot_of_very_many_leaves_is_sampled(sheaf):
    report = sheaf.report("bem", "sphere:6", "--tol", "0.1", "--plot", "a.svg")
    leaves, _ = read_plot("a.svg")
    assert len(leaves) < report["low_rank_leaves"] + report["dense_leaves"]
    assert_tiles(leaves, 1024)


def test_no_convergence_is_a_failed_system(sheaf):
    report = sheaf.report("bem", write("a.pbf", contradiction()), "-o", "a.vtu", status=1)
    assert [failure["source"] for failure in report["failed"]] == ["a.pbf"]
    assert (report["charge"], report["bodies"][0]["charge"]) == (None, None)
    assert report["residual"] > 0.1
    assert np.isnan(read_vtu("a.vtu")["charge_density"]).all()


@pytest.mark.parametrize("level", [13, 99])
def test_an_absurd_sphere_is_refused_with_its_size(sheaf, level):
    assert f"{20 * 4.0**level:.3g} triangles need" in sheaf.error("bem", f"sphere:{level}", status=3)


def test_a_matrix_too_large_for_memory_is_refused_with_its_size(host):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    options = {"status": 3, "preexec_fn": limit, "env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}}
    message = host.error("bem", "sphere:7", "--threads", "1", "-o", "a.vtu", **options)
    assert re.search(r"needs about [\d.]+ GB", message)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o a.npy", "must end in .vtu"),
        ("--plot a.png", "must end in .svg"),
        ("-o a.vtu --plot absent/a.svg", "absent/a.svg: cannot write"),
        ("-o folder.vtu", "it is a directory"),
    ],
)
def test_outputs_are_checked_before_the_mesh_is_read(host, options, cause):
    os.mkdir("folder.vtu")
    assert cause in host.error("bem", "absent.obj", *options.split())


def test_both_outputs_appear_or_neither(host):
    with mesh_that_removes("gone") as mesh:
        message = host.error("bem", mesh, "-o", write("a.vtu", "earlier"), "--plot", "gone/a.svg")
    assert "gone/a.svg: cannot write" in message


@pytest.mark.parametrize(("option", "name"), [("-o", "a.vtu"), ("--plot", "a.svg")])
def test_a_full_disk_leaves_the_earlier_file(host, option, name):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    message = host.error("bem", "sphere:3", option, write(name, "earlier"), status=3, preexec_fn=limit)
    assert f"{name}: cannot write" in message


def test_progress_on_request(host):
    """The program waits on a pipe until it has shown its progress."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(host.command("bem", "/dev/stdin", "--progress"), **pipes) as process:
        shown = b""
        while (
            b"reading" not in shown
            and process.poll() is None
            and select.select([process.stderr], [], [], 10)[0]
        ):
            shown += os.read(process.stderr.fileno(), 1000)
        shown += process.communicate(obj(NODES, [*FACES, FACES[0]]))[1]
    assert process.returncode == 0
    assert b"reading (" in shown
    assert b"\r\x1b[Ksheaf: warning" in shown
