"""Separate tasks under a launcher: each may write its own files, and no two the same one."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from program import assert_same, save

LAUNCHERS = {
    "Open MPI": "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK={rank} PMIX_NAMESPACE={launch}",
    "PMI": "PMI_SIZE=2 PMI_RANK={rank} PMI_JOBID=7.{launch}",
    "srun": "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID={rank} SLURM_JOB_ID=7 SLURM_STEP_ID={launch}",
    "PMIx": "PMIX_RANK={rank} PMIX_NAMESPACE={launch}",
}
REFUSAL = "cannot write: it is also another task's output"


def task(rank, launcher="srun", launch=0):
    return os.environ | dict(
        pair.split("=") for pair in LAUNCHERS[launcher].format(rank=rank, launch=launch).split()
    )


@pytest.fixture
def attributes():
    try:
        os.setxattr(".", "user.test", b"1")
    except OSError:
        pytest.skip("this file system has no extended attributes")


@contextmanager
def working_task(host, environment):
    """A task that has claimed x.npy, and waits for its input."""
    os.mkfifo("pipe")
    command = host.command("convert", "pipe", "x.npy", "--quiet")
    with subprocess.Popen(command, env=environment) as process, open("pipe", "w") as pipe:
        yield process, pipe
    os.remove("pipe")


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_an_output_is_refused_while_another_task_works_on_it(host, launcher):
    save("a.npy", np.eye(2))
    with working_task(host, task(1, launcher)) as (first, pipe):
        assert REFUSAL in host.error("svd", "a.npy", "-o", "s.npy", "--u", "./x.npy", env=task(0, launcher))
        host.run("convert", "a.npy", "own.npy", env=task(0, launcher))
        pipe.write("1 2\n3 4\n")
    assert first.returncode == 0
    assert_same(np.load("x.npy"), [[1, 2], [3, 4]])
    assert sorted(os.listdir()) == ["a.npy", "own.npy", "x.npy"]


@pytest.mark.usefixtures("attributes")
@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_late_copy_does_not_repeat_a_sum_in_place(host, launcher):
    double = ["add", save("a.npy", np.eye(2)), "a.npy", "-o", "a.npy"]
    host.run(*double, env=task(0, launcher))
    assert REFUSAL in host.error(*double, env=task(1, launcher))
    assert_same(np.load("a.npy"), 2 * np.eye(2))

    host.run(*double, env=task(0, launcher))
    host.run(*double, env=task(1, launcher, launch=1))
    host.run(*double)
    assert_same(np.load("a.npy"), 16 * np.eye(2))


def test_a_task_that_is_ended_leaves_no_lock(host):
    with working_task(host, task(0)) as (process, _):
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert os.listdir() == []


def mpirun(script, command):
    """Three tasks of a shell script, in which "$@" is the command."""
    if not shutil.which("mpirun"):
        pytest.skip("there is no mpirun")
    launch = ["sh", Path(__file__).parents[1] / "mpi" / "launch.sh", "3", "sh", "-c", script, "sh", *command]
    return subprocess.run(launch, capture_output=True, text=True, timeout=120, check=True)


@pytest.mark.usefixtures("attributes")
def test_one_of_mpiruns_copies_writes(host):
    command = host.command("add", save("a.npy", np.eye(2)), "a.npy", "-o", "a.npy", "--quiet")
    for factor in 2, 4:
        done = mpirun('"$@"; echo $?', command)
        assert (sorted(done.stdout.split()), done.stderr.count(REFUSAL)) == (["0", "2", "2"], 2)
        assert_same(np.load("a.npy"), factor * np.eye(2))
    assert os.listdir() == ["a.npy"]


def test_mpiruns_tasks_run_several_commands_on_their_own_files(host):
    for rank in range(3):
        save(f"{rank}.npy", rank * np.eye(2))
    mpirun('a=$OMPI_COMM_WORLD_RANK.npy; "$@" add $a $a -o $a && "$@" multiply $a $a -o $a', host.command())
    for rank in range(3):
        assert_same(np.load(f"{rank}.npy"), (2 * rank) ** 2 * np.eye(2))
