"""The package comes from the build folder. `library` runs a test with each array library at hand."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

BUILD = Path(os.environ.get("SHEAF_BUILD", Path(__file__).parents[2] / "build"))
ON_GPU = os.environ.get("SHEAF_TEST_DEVICE") == "cuda"
sys.path.insert(0, str(BUILD / "python"))
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_NUM_CPU_DEVICES", "4")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


class Converter:
    def __init__(self, put, get=np.asarray):
        self.put, self.get = put, get


@pytest.fixture
def gpu():
    if not ON_GPU:
        pytest.skip("needs a GPU")


@pytest.fixture
def tensors():
    """New tensors lie on the device under test, and are doubles."""
    torch = pytest.importorskip("torch")
    torch.manual_seed(21)
    torch.set_default_device("cuda" if ON_GPU else None)
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_device(None)
    torch.set_default_dtype(torch.float32)


@pytest.fixture(params=["numpy", "torch", "cupy", "jax"])
def library(request):
    if request.param == "cupy" and not ON_GPU:
        pytest.skip("CuPy needs a GPU")
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return Converter(
            lambda x: module.tensor(x, device="cuda" if ON_GPU else "cpu"), lambda x: x.numpy(force=True)
        )
    if request.param == "jax":
        module.config.update("jax_enable_x64", True)
        device = module.devices("gpu" if ON_GPU else "cpu")[0]
        return Converter(lambda x: module.device_put(x, device))
    return Converter(module.array, module.asnumpy if request.param == "cupy" else np.asarray)


@pytest.fixture(params=["scipy", "torch", "cupy"])
def holder(request):
    """A library that has sparse arrays."""
    from sparse_samples import make_holder  # it needs the path that is set above

    return make_holder(request.param)
