import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("program", "surfaces")

from program import Program  # noqa: E402


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test works in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def sheaf():
    """The program on the device under test."""
    return Program(os.environ.get("SHEAF_TEST_DEVICE") or "cpu")


@pytest.fixture
def host():
    """The program on the CPU, for what no device takes part in: starting a GPU takes longer than the test."""
    return Program("cpu")


DATA = Path(os.environ["SHEAF_DATA"]).resolve() if os.environ.get("SHEAF_DATA") else None


@pytest.fixture
def matrices():
    if DATA is None:
        pytest.skip("SHEAF_DATA is not set")
    return DATA / "matrices"


@pytest.fixture
def meshes(matrices):
    return matrices.parent / "meshes"
