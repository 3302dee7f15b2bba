"""Under a limit on the address space, a command works or says that it lacks memory."""

import os
import resource
import subprocess

import numpy as np
import pytest


@pytest.mark.parametrize("threads", [1, 1024])
@pytest.mark.parametrize("megabytes", [100, 160, 260, 360, 2000])
def test_little_address_space(host, megabytes, threads):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    np.save("a.npy", 2 * np.eye(500))
    command = host.command("multiply", "a.npy", "a.npy", "-o", "c.npy", f"--threads={threads}")
    env = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run(command, capture_output=True, timeout=60, preexec_fn=limit, env=env)
    if done.returncode and megabytes < 2000:
        assert (done.returncode, b"memory" in done.stderr) == (3, True), done.stderr
    else:
        assert done.returncode == 0, done.stderr
        assert (np.load("c.npy") == 4 * np.eye(500)).all()
