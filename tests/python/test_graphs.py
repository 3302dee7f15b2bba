"""Capture and replay by torch.cuda.graph. A new thread has a new context, so each capture gets one."""

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sheaf
from queued import CALLS, KINDS, assert_right, batch_of, flat_values
from samples import assert_close, general
from sparse_samples import untidy

torch = pytest.importorskip("torch")
pytestmark = [pytest.mark.usefixtures("gpu"), pytest.mark.filterwarnings("ignore:The CUDA Graph is empty")]


def get(x):
    return x.numpy(force=True)


def capture(call, warm_up=True):
    """The graph and the call's result, from a thread that has ended."""

    def work():
        if warm_up:
            side = torch.cuda.Stream()
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                call()
            torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = call()
        return graph, result

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def assert_replays(graph, result, flat, name, kind):
    for seed in 1, 2:
        flat.copy_(torch.from_numpy(flat_values(kind, seed)))
        graph.replay()
        assert_right(result, get, name, kind, seed)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", CALLS)
def test_capture_after_a_warm_up(name, kind):
    flat = torch.tensor(flat_values(kind, 0), device="cuda")
    a = batch_of(kind, flat)
    assert_replays(*capture(lambda: CALLS[name](a)), flat, name, kind)


@pytest.mark.parametrize("made_inside", [False, True])
def test_a_graph_outlives_its_ragged(made_inside):
    flat = torch.tensor(flat_values("ragged", 0), device="cuda")
    held = [batch_of("ragged", flat)]
    graph, result = capture(lambda: CALLS["lu_solve"](batch_of("ragged", flat) if made_inside else held[0]))
    result = list(result)
    held.clear()
    gc.collect()
    torch.cuda.empty_cache()
    litter = [torch.full((20,), -1, dtype=torch.int32, device="cuda") for _ in range(1000)]
    assert_replays(graph, result, flat, "lu_solve", "ragged")
    assert all((x == -1).all() for x in litter)


def test_a_result_of_a_capture_serves_ordinary_calls():
    flat = torch.tensor(flat_values("ragged", 0), device="cuda")
    graph, inverses = capture(lambda: CALLS["inv"](batch_of("ragged", flat * 1)))
    graph.replay()
    assert_close(get(sheaf.inv(inverses).values), get(flat))


def test_a_call_without_workspace_needs_no_warm_up():
    flat = torch.tensor(flat_values("stack", 0), device="cuda")
    a = batch_of("stack", flat)
    assert_replays(*capture(lambda: CALLS["solve"](a), warm_up=False), flat, "solve", "stack")


def test_a_call_with_workspace_asks_for_a_warm_up():
    a = torch.tensor(general(np.random.default_rng(0), (2,), 600), device="cuda")
    with pytest.raises(RuntimeError, match="needs a warm-up to be captured"):
        capture(lambda: CALLS["solve"](a), warm_up=False)
    graph, result = capture(lambda: CALLS["solve"](a))
    graph.replay()
    assert_close(get(result), get(a))


@pytest.mark.parametrize(
    "function",
    [sheaf.inv, sheaf.lu_factor, sheaf.eigh, sheaf.svd, sheaf.pinv, lambda a: sheaf.solve_triangular(a, a)],
)
def test_in_a_capture_a_failure_is_nan(function):
    a = torch.eye(2, device="cuda")
    graph, results = capture(lambda: function(a))
    a.fill_(torch.nan)
    graph.replay()
    assert (results[0] if isinstance(results, tuple) else results).isnan().any()


def test_a_replay_finds_new_eigenvalues():
    a = torch.eye(2, dtype=torch.float64, device="cuda")
    graph, (values, vectors) = capture(lambda: sheaf.eigh(a, check=False))
    a += 1
    graph.replay()
    assert_close(get(values), np.array([1.0, 3.0]))
    assert_close(get(vectors), np.array([[1, 1], [-1, 1]]) / np.sqrt(2))


def test_a_failure_in_a_replay_is_nan():
    a = torch.eye(2, device="cuda").repeat(2, 1, 1)
    graph, inverses = capture(lambda: CALLS["inv"](a))
    a[1] = 1
    graph.replay()
    np.testing.assert_array_equal(get(inverses), [np.eye(2), np.full((2, 2), np.nan)])


def test_a_sparse_product_replays_with_new_values():
    arrays, dense = untidy("csc")
    a = sheaf.sparse.Matrix.csc(*(torch.tensor(x, device="cuda") for x in arrays), dense.shape)
    x = torch.ones(8, dtype=torch.float64, device="cuda")
    graph, y = capture(lambda: a @ x)
    a.values.mul_(2)
    graph.replay()
    assert_close(get(y), 2 * dense.sum(1))
    with pytest.raises(RuntimeError, match="cannot wait"):
        capture(lambda: a + a)


def test_a_refactorization_replays_with_new_values():
    a = sheaf.sparse.Matrix(torch.tensor([[0.0, 2.0], [4.0, 1.0]], dtype=torch.float64, device="cuda"))
    f, b = sheaf.sparse.factor(a), torch.tensor([2.0, 5.0], dtype=torch.float64, device="cuda")
    graph, _ = capture(lambda: f.refactor(a.values, check=False))
    a.values.mul_(2)
    graph.replay()
    assert_close(get(f.solve(b)), np.array([0.5, 0.5]))
    with pytest.raises(RuntimeError, match="only refactor"):
        capture(lambda: f.solve(b))
