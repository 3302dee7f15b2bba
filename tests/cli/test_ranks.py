"""sheaf bem and eig under mpirun, with all ranks on this machine."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import BUILD, random, snapshot, write
from surfaces import (
    FACES,
    NODES,
    assert_dense_charges,
    assert_tiles,
    contradiction,
    mesh_that_removes,
    obj,
    read_plot,
    read_vtu,
)

LAUNCH = Path(__file__).parents[1] / "mpi" / "launch.sh"
# mpirun would stop the other ranks when one fails, and so hide a rank that hangs.
TELL_STATUS = ["sh", "-c", '"$@"; echo "status $?" >&2', "sh"]


@pytest.fixture
def launch():
    """Runs a command on each rank, and all must end with `status`. Returns the output and the messages."""
    if not shutil.which("mpirun") or not (BUILD / "libsheaf_mpi.so.0").exists():
        pytest.skip("there is no mpirun, or Sheaf was built without MPI")

    def run(commands, status=0, **options):
        ranks = [word for command in commands for word in (":", "-n", "1", *TELL_STATUS, *command)][2:]
        done = subprocess.run(["sh", LAUNCH, *ranks], capture_output=True, timeout=120, **options)
        lines = done.stderr.decode().splitlines()
        assert [line for line in lines if line.startswith("status ")] == [f"status {status}"] * len(
            commands
        ), lines
        return done.stdout, [line for line in lines if line.startswith("sheaf: ")]

    return run


def assert_fails(launch, commands, status, cause):
    before = snapshot()
    output, errors = launch(commands, status)
    assert (output, len(errors)) == (b"", 1)
    assert cause in errors[0]
    assert snapshot() == before


@pytest.mark.parametrize("tolerance", [1e-4, 1e-6])
def test_one_two_and_four_ranks_agree(sheaf, launch, tolerance):
    densities, charges = [], []
    for count in 1, 2, 4:
        command = sheaf.command(
            "bem", "sphere:3", f"--tol={tolerance}", "--json", "-o", "a.vtu", "--plot", "a.svg"
        )
        report = json.loads(launch([command] * count)[0])
        leaves, _ = read_plot("a.svg")
        assert_tiles(leaves, 1280)
        assert (report["processes"], report["dense_leaves"] + report["low_rank_leaves"]) == (
            count,
            len(leaves),
        )
        charges.append(report["charge"])
        densities.append(read_vtu("a.vtu")["charge_density"])
    np.testing.assert_allclose(charges, charges[0], rtol=10 * tolerance)
    np.testing.assert_allclose(densities[1:], [densities[0]] * 2, rtol=100 * tolerance)
    assert sorted(os.listdir()) == ["a.svg", "a.vtu"]


@pytest.mark.parametrize(
    ("count", "name", "tolerance"), [(2, "ribcage4-h-4.msh.gz", 1e-6), (4, "hacapk_input_216h.pbf.gz", 1e-4)]
)
def test_each_bodys_charge(sheaf, launch, meshes, count, name, tolerance):
    output, _ = launch([sheaf.command("bem", meshes / name, f"--tol={tolerance}", "--json")] * count)
    assert_dense_charges(json.loads(output), meshes / name)


def test_more_ranks_than_leaves_on_a_mesh_that_only_the_first_can_read(sheaf, launch):
    content = obj(NODES, [*FACES, FACES[0]])
    command = sheaf.command("bem", "/dev/stdin", "--json", "--plot", "a.svg")
    output, warnings = launch([command] * 4, input=content)
    alone = sheaf.report("bem", write("a.obj", content), "--quiet")
    assert json.loads(output)["charge"] == pytest.approx(alone["charge"], rel=1e-4, abs=0)
    assert len(warnings) == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("bad.obj", 2, "sheaf: bad.obj: line 1:"),
        ("sphere:2 -o absent/a.vtu", 2, "cannot write"),
        ("sphere:20", 3, "out of memory"),
    ],
)
def test_the_leaders_failure_ends_all_ranks(host, launch, arguments, status, cause):
    write("bad.obj", "f 1 2 3\n")
    assert_fails(launch, [host.command("bem", *arguments.split())] * 3, status, cause)


def test_another_ranks_failure_ends_all_ranks(host, launch):
    command = host.command("bem", "sphere:2", "-o", "a.vtu")
    assert_fails(launch, [command, [*command, "--device", "cuda:999"], command], 3, "rank 1: ")


def test_a_failure_in_writing_ends_all_ranks(host, launch):
    with mesh_that_removes("gone") as mesh:
        assert_fails(launch, [host.command("bem", mesh, "-o", "gone/a.vtu")] * 3, 2, "a.vtu: cannot write")


def test_no_convergence_is_every_ranks_status(host, launch):
    output, _ = launch([host.command("bem", write("a.pbf", contradiction()), "--json")] * 2, status=1)
    assert len(json.loads(output)["failed"]) == 1


def test_without_the_mpi_library():
    """A copy of the program that has only the main library beside it."""
    for name in "sheaf", "libsheaf.so.0":
        shutil.copy(BUILD / name, name)

    def run(**variables):
        command = [Path("sheaf").resolve(), "bem", "sphere:0", "--device", "cpu"]
        return subprocess.run(command, capture_output=True, env=os.environ | variables)

    assert run(OMPI_COMM_WORLD_SIZE="1", SLURM_STEP_NUM_TASKS="4").returncode == 0
    assert run(SLURM_NTASKS="4", PMIX_RANK="0").returncode == 0
    for name in "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "PMIX_RANK":
        refused = run(**{name: "4"})
        assert (refused.returncode, refused.stdout) == (3, b"")
        count = b"5 or more" if name == "PMIX_RANK" else b"4"
        assert b"one of " + count + b" ranks, but this installation cannot use MPI" in refused.stderr


@pytest.mark.parametrize(("count", "first", "end"), [(1, 0, None), (2, 0, None), (3, 2, None), (3, 4, 6)])
def test_ranks_share_the_vectors_of_large_matrices(sheaf, launch, count, first, end):
    matrices = [a + a.conj().T for a in (random((n, n), np.complex128) for n in (7, 9, 301, 8, 260))]
    np.savez("a.npz", *matrices)
    kept = [f"--range={first}:{end or ''}"] if first else []
    command = sheaf.command("eig", "a.npz", *kept, "-o", "w.npz", "--vectors", "v.npz", "--json")
    report = json.loads(launch([command] * count)[0])
    assert (report.get("processes", 1), report["failed"]) == (count, [])
    for a, values, vectors in zip(
        matrices, np.load("w.npz").values(), np.load("v.npz").values(), strict=True
    ):
        np.testing.assert_allclose(values, np.linalg.eigvalsh(a)[first:end], rtol=0, atol=1e-11)
        np.testing.assert_allclose(a @ vectors, vectors * values, rtol=0, atol=1e-11)
        np.testing.assert_allclose(vectors.conj().T @ vectors, np.eye(len(values)), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.npy", "absent.npy"),
        ("a.npy --vectors absent/v.npy", "cannot write"),
        ("a.npy --range 0:9", "needs 9"),
    ],
)
def test_a_refused_eigenproblem_ends_all_ranks(host, launch, arguments, cause):
    np.save("a.npy", np.eye(3))
    assert_fails(launch, [host.command("eig", *arguments.split())] * 2, 2, cause)


def test_ranks_report_a_matrix_that_is_not_finite(sheaf, launch):
    np.save("a.npy", np.stack([np.full((256, 256), np.nan), np.eye(256)]))
    output, _ = launch([sheaf.command("eig", "a.npy", "--vectors", "v.npy", "--json")] * 2, 1)
    assert [failure["index"] for failure in json.loads(output)["failed"]] == [0]
    failed, solved = np.load("v.npy")
    assert np.isnan(failed).all()
    np.testing.assert_allclose(solved.T @ solved, np.eye(256), atol=1e-14)


@pytest.mark.parametrize(
    "script", ['"$@" eig $0/a.npy -o $0/w.npy', 'cd $0 && "$@" eig a.npy -o w.npy'], ids=["names", "folders"]
)
def test_ranks_with_different_jobs_each_do_their_own(host, launch, script):
    for rank in range(2):
        os.mkdir(str(rank))
        np.save(f"{rank}/a.npy", np.diag([rank, 5.0]))
    launch([["sh", "-c", script, str(rank), *host.command()] for rank in range(2)])
    assert [np.load(f"{rank}/w.npy").tolist() for rank in range(2)] == [[0, 5], [1, 5]]
