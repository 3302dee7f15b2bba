"""Runs the command lines of the README and the docs. Every matrix is 2·I, and every vector is ones."""

import gzip
import json
import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import BUILD, write
from surfaces import FACES, NODES, pbf, read_plot, read_vtu, text_stl

ROOT = Path(__file__).parents[2]
EYE = np.eye(4)


def command_lines():
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        for block in re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S):
            for match in re.finditer(r"^(?:mpirun -n (\d+) |build/)?sheaf (.*)", block, re.M):
                words = shlex.split(match[2], comments=True)
                yield pytest.param(match[1], words, id=f"{page.stem}: {' '.join(words)}")


def make_input(name):
    is_vector = re.fullmatch(r"b\d?\.npy|b\.csv|b\d\.mtx|x\.npy", name)
    dense = np.ones((4, 1)) if is_vector else 2 * EYE
    if name.endswith(".gz"):
        write(name, gzip.compress(Path(make_input(name.removesuffix(".gz"))).read_bytes()))
    elif name.endswith(".npy"):
        np.save(name, [dense, dense])
    elif name.endswith(".npz"):
        np.savez(name, dense, dense)
    elif name.endswith(".csv"):
        np.savetxt(name, dense, delimiter=",")
    elif name.endswith(".mtx"):
        scipy.io.mmwrite(name, dense if is_vector else scipy.sparse.coo_matrix(dense))
    elif name.endswith((".rua", ".rb")):
        scipy.io.hb_write(name, scipy.sparse.csc_matrix(dense))
    else:
        write(name, text_stl(NODES, FACES) if name.endswith(".stl") else pbf(NODES, FACES))
    return name


def read_output(name):
    if name.endswith(".mtx"):
        return scipy.io.mmread(name).toarray()
    if name.endswith(".csv"):
        return np.loadtxt(name, delimiter=",")
    found = np.load(name)
    if name.endswith(".npy"):
        return found
    return scipy.sparse.load_npz(name).toarray() if "format" in found else np.array(list(found.values()))


# What each output holds, by the stem of its name.
EXPECTED = {"x": 0.5, "y": 2, "s": 2, "values": 2, "lowest": 2, "u": EYE, "v": EYE, "vh": EYE}
EXPECTED |= {"a": 2 * EYE, "c": 4 * EYE, "square": 4 * EYE, "shifted": -3 * EYE}
OUTPUT_OPTIONS = "-o", "--vectors", "--u", "--vh", "--plot"


@pytest.mark.parametrize(("ranks", "words"), command_lines())
def test_command_line(sheaf, ranks, words):
    outputs = [name for option, name in pairwise(words) if option in OUTPUT_OPTIONS]
    outputs += words[2:] if words[0] == "convert" else []
    for name in words:
        if re.fullmatch(r"[a-z]\w*(\.[a-z]+)+", name) and name not in outputs:
            make_input(name)
    if ranks and not (shutil.which("mpirun") and (BUILD / "libsheaf_mpi.so.0").exists()):
        pytest.skip("there is no mpirun, or Sheaf was built without MPI")
    launcher = ["sh", ROOT / "tests/mpi/launch.sh", ranks] if ranks else []
    done = subprocess.run([*launcher, *sheaf.command(*words, "--json")], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["failed"] == []

    if words[0] == "bem":
        assert report["charge"] > 0 and report["processes"] == int(ranks or 1)
    for name in outputs:
        if name.endswith(".vtu"):
            assert len(read_vtu(name)["charge_density"]) == report["triangles"]
        elif name.endswith(".svg"):
            assert read_plot(name)[0]
        else:
            found = read_output(name)
            assert found.size and np.allclose(found, EXPECTED[Path(name).stem])
