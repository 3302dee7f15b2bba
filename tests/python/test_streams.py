"""Streams, threads and devices."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sheaf
from queued import CALLS, KINDS, assert_right, batch_of, flat_values
from samples import assert_close, general
from sparse_samples import untidy

CYCLES = 200_000_000  # about a tenth of a second


class TorchStreams:
    def __init__(self, torch):
        self.new, self.use, self.finish = torch.cuda.Stream, torch.cuda.stream, torch.cuda.synchronize
        self.put, self.get = lambda x: torch.tensor(x, device="cuda"), lambda x: x.numpy(force=True)
        self.delay = lambda: torch.cuda._sleep(CYCLES)
        self.is_idle = lambda stream: stream.query()


class CupyStreams:
    def __init__(self, cupy):
        self.new, self.use = lambda: cupy.cuda.Stream(non_blocking=True), lambda stream: stream
        self.put, self.get, self.finish = cupy.array, cupy.asnumpy, cupy.cuda.runtime.deviceSynchronize
        body = f"for (long long start = clock64(); clock64() - start < {CYCLES};);"
        kernel = cupy.RawKernel(f'extern "C" __global__ void delay() {{ {body} }}', "delay")
        self.delay = lambda: kernel((1,), (1,), ())
        self.is_idle = lambda stream: stream.done


@pytest.fixture(params=["torch", "cupy"])
def streams(request, gpu):
    return {"torch": TorchStreams, "cupy": CupyStreams}[request.param](pytest.importorskip(request.param))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", CALLS)
def test_a_call_queues_behind_its_producer_without_waiting(streams, name, kind):
    stream = streams.new()
    with streams.use(stream):
        flat, later = (streams.put(flat_values(kind, seed)) for seed in (0, 1))
        CALLS[name](batch_of(kind, flat))
        flat[...] = later * 2  # loading a kernel may wait, so none is used first below
        streams.finish()
        streams.delay()
        flat[...] = later
        result = CALLS[name](batch_of(kind, flat))
        assert not streams.is_idle(stream)
        assert_right(result, streams.get, name, kind, 1)


def test_an_hmatrix_product_queues_behind_its_producer(streams):
    stream, points = streams.new(), np.linspace(0, 1, 500)
    h = sheaf.HMatrix(points, "exponential", 1e-10, device="cuda")
    with streams.use(stream):
        x, later = streams.put(0 * points), streams.put(points)
        x[...] = h @ later  # loading a kernel may wait, so none is used first below
        streams.finish()
        streams.delay()
        x[...] = later
        y = h @ x
        assert not streams.is_idle(stream)
        np.testing.assert_allclose(streams.get(y), np.exp(-abs(points[:, None] - points)) @ points, rtol=1e-8)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_a_sparse_product_queues_behind_its_producer(streams, form):
    stream, (arrays, dense), x = streams.new(), untidy(form), np.arange(8.0)
    wrap = getattr(sheaf.sparse.Matrix, form)
    with streams.use(stream):
        arrays = wrap(*map(streams.put, arrays), dense.shape).asformat(form).arrays()
        a, vector, later = wrap(*arrays, dense.shape), streams.put(x), arrays[0] * 2
        a.T @ (a @ vector)
        arrays[0][...] = later * 3  # loading a kernel may wait, so none is used first below
        streams.finish()
        streams.delay()
        arrays[0][...] = later
        y = a.T @ (a @ vector)
        assert not streams.is_idle(stream)
        assert_close(streams.get(y), 4 * dense.T @ dense @ x)


def test_a_long_table_is_uploaded_without_waiting(streams):
    stream, sizes = streams.new(), np.ones(500_000, int)
    with streams.use(stream):
        flat = streams.put(sizes * 2.0)
        sheaf.inv(sheaf.Ragged.from_flat(flat, sizes))
        for _ in range(5):
            streams.delay()
        inverses = sheaf.inv(sheaf.Ragged.from_flat(flat, sizes), check=False)
        assert not streams.is_idle(stream)
        assert (streams.get(inverses.values) == 0.5).all()


def test_a_ragged_does_not_depend_on_the_stream_that_used_it_first(streams):
    flat, slow, quick = streams.put(flat_values("ragged", 2)), streams.new(), streams.new()
    ragged = batch_of("ragged", flat)
    streams.finish()

    def use_elsewhere():
        with streams.use(quick):
            assert_right(CALLS["inv"](ragged), streams.get, "inv", "ragged", 2)

    with streams.use(slow), ThreadPoolExecutor(1) as pool:
        CALLS["inv"](batch_of("ragged", flat))
        streams.delay()
        CALLS["inv"](ragged)
        pool.submit(use_elsewhere).result()
    streams.finish()


def test_threads_with_streams_of_their_own(streams):
    def work(seed):
        with streams.use(streams.new()):
            for kind in KINDS:
                result = CALLS["lu_solve"](batch_of(kind, streams.put(flat_values(kind, seed))))
                assert_right(result, streams.get, "lu_solve", kind, seed)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(16)))


def test_threads_share_operands(library):
    flat = library.put(flat_values("ragged", 3))
    ragged = batch_of("ragged", flat)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(CALLS["inv"], [ragged] * 12):
            assert_right(result, library.get, "inv", "ragged", 3)


def test_an_operand_that_is_still_being_computed(library):
    a = general(np.random.default_rng(4), (2000,), 16)
    x = library.put(a)
    for _ in range(20):
        x = x * 2
    assert_close(library.get(sheaf.inv(x)), np.linalg.inv(a * 2**20))


def test_column_major_stacks_are_not_copied_on_a_gpu(gpu):
    torch = pytest.importorskip("torch")
    a = torch.tensor(general(np.random.default_rng(5), (2000,), 32), device="cuda")
    for view in a, a.mT, list(a.mT):
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        sheaf.det(view)
        assert torch.cuda.max_memory_allocated() - before < a.nbytes / 8


@pytest.mark.parametrize("package", ["torch", "jax"])
def test_mixed_devices_are_refused(gpu, package):
    module = pytest.importorskip(package)
    if package == "torch":
        on_gpu, on_cpu = (module.eye(2, device=name) for name in ("cuda", "cpu"))
    else:
        on_gpu, on_cpu = (module.device_put(np.eye(2), module.devices(name)[0]) for name in ("gpu", "cpu"))
    with pytest.raises(ValueError, match="b is on cpu, but a is on cuda:0"):
        sheaf.solve(on_gpu, on_cpu)
    with pytest.raises(ValueError, match="b is on cuda:0, but a is on cpu"):
        sheaf.solve([on_cpu], [on_gpu])
    with pytest.raises(ValueError, match="a mixes arrays on cpu and cuda:0"):
        sheaf.inv([on_gpu, on_cpu])
    assert [sheaf.inv(x).device for x in (on_gpu, on_cpu)] == [on_gpu.device, on_cpu.device]


def test_cupy_and_numpy_do_not_mix(gpu):
    cupy = pytest.importorskip("cupy")
    with pytest.raises(TypeError, match="b is from NumPy, but a is from CuPy"):
        sheaf.solve(cupy.eye(2), np.eye(2))
    with pytest.raises(TypeError, match="a mixes arrays of CuPy and NumPy"):
        sheaf.inv([cupy.eye(2), np.eye(2)])
