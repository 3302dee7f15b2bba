"""Ctrl-C during long calls on the CPU."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import scipy.sparse
import sheaf
from numpy.testing import assert_allclose

DELAY = 0.1


def grid(side):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side))
    return scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line).tocsr()


def noise(*shape):
    return np.random.default_rng(0).random(shape)


# Each takes seconds on one thread.
LONG_CALLS = {
    "product": lambda: (
        sheaf.matmul,
        np.broadcast_to(noise(2000, 2000), (2, 2000, 2000)),
        noise(2000, 2000) * 1j,
    ),
    "inverse": lambda: (sheaf.inv, noise(4000, 4000)),
    "eigenvectors": lambda: (sheaf.eigh, noise(3000, 3000)),
    "svd": lambda: (sheaf.svd, noise(1500, 1500)),
    "batch": lambda: (sheaf.svdvals, np.broadcast_to(noise(20, 20), (10**6, 20, 20))),
    "list": lambda: (sheaf.svdvals, [noise(200, 200), noise(9, 9)] * 2000),
    "least squares": lambda: (sheaf.lstsq, noise(2500, 2000), noise(2500)),
    "sparse factors": lambda: (lambda a: sheaf.sparse.factor(a, ordering="natural"), grid(40)),
}


@pytest.fixture(autouse=True)
def usual_handler():
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)
    sheaf.set_threads(None)


def interrupt_soon():
    """The list gets the process's time at the signal, which the machine's load does not change."""
    times = []

    def interrupt():
        times.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(DELAY, interrupt)
    timer.start()
    return timer, times


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_ends_a_call(name, threads):
    function, *operands = LONG_CALLS[name]()
    sheaf.set_threads(threads)
    timer, times = interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        function(*operands)
    assert time.process_time() - times[0] < 0.5 * threads
    timer.join()
    assert_allclose(sheaf.inv(2 * np.eye(500)), np.eye(500) / 2)


def test_factors_survive_an_interrupted_refactorization():
    a = grid(22)
    sheaf.set_threads(1)
    factors, b = sheaf.sparse.factor(a, ordering="natural"), a @ np.ones(a.shape[0])
    timer, _ = interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        while True:
            factors.refactor(2 * a.data)
    timer.join()
    try:
        x = factors.solve(b)
    except ValueError as error:
        assert "factor" in str(error)
    else:  # the signal came outside the library
        assert np.allclose(x, 1) or np.allclose(x, 1 / 2)
    factors.refactor(4 * a.data)
    assert_allclose(factors.solve(b), 1 / 4)


def test_a_programs_own_handler_gets_the_result():
    a, seen = np.eye(2000) * 2, []
    sheaf.set_threads(1)
    signal.signal(signal.SIGINT, lambda *_: seen.append(True))
    timer, _ = interrupt_soon()
    inverse = sheaf.inv(a)
    timer.join()
    assert seen
    assert_allclose(inverse, a / 4)


def test_other_threads_go_on():
    a, results = np.eye(2000) * 2, []
    sheaf.set_threads(1)
    other = threading.Thread(target=lambda: results.append(sheaf.inv(a)))
    other.start()
    timer, _ = interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        while True:
            sheaf.inv(a)
    other.join()
    timer.join()
    assert_allclose(results[0], a / 4)
