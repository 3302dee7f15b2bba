"""Standard input and output, and gzipped outputs."""

import gzip
import io
import json
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from program import assert_same, random, random_sparse, save, save_sparse, write
from surfaces import FACES, NODES, obj, read_vtu


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.mtx", "a.mtx.gz", "a.csv", "a.npy.gz"])
def test_every_format_through_a_pipe(host, name):
    a = random((100, 100))
    host.run("convert", save("given.npy", a), name)
    done = host.run("convert", "-", "-", "--json", input=Path(name).read_bytes())
    assert_same(np.loadtxt(io.BytesIO(done.stdout)), a)
    assert json.loads(done.stderr)["output"] == "-"


def test_standard_output_takes_a_format_that_holds_the_result(host):
    def through(name):
        return io.BytesIO(host.run("convert", name, "-").stdout)

    a, stack = random_sparse((6, 7)), random((3, 2, 2))
    assert_same(scipy.io.mmread(through(save_sparse("a.npz", a))).toarray(), a.toarray())
    assert_same(np.load(through(save("a.npy", stack))), stack)
    np.savez("ragged.npz", small=np.eye(2), large=np.eye(3))
    assert_same(np.load(through("ragged.npz"))["large"], np.eye(3))


def test_a_right_side_and_a_mesh(host):
    done = host.run("solve", save("a.npy", 2 * np.eye(2)), "-b", "-", "-o", "-", "-q", input=b"1 3\n")
    assert (done.stdout, done.stderr) == (b"0.5\n1.5\n", b"")
    done = host.run("bem", "-", "-o", "-", input=obj(NODES, FACES))
    assert len(read_vtu(io.BytesIO(done.stdout))["corners"]) == 10


def test_misuse(host):
    assert "standard input: line 2: 'x'" in host.error("info", "-", input=b"1\nx\n")
    assert "standard input: the file is empty" in host.error("info", "-", input=b"")
    for command in "add - - -o c.npy", "svd a.npy -o - --u -":
        assert b"only one input and one output" in host.run(*command.split(), status=2).stderr


def test_a_full_standard_output_leaves_no_file(host):
    with open("/dev/full", "wb") as full:
        command = host.command("svd", save("a.npy", np.eye(2)), "-o", "-", "--u", "u.npy")
        assert subprocess.run(command, stdout=full, stderr=subprocess.PIPE).returncode == 3
    assert list(Path().iterdir()) == [Path("a.npy")]


@pytest.mark.parametrize("layout", ["--sparse", "--dense"])
def test_gzipped_market_files(host, layout):
    for name in "a.mtx", "a.MTX.GZ":
        host.run("convert", save("a.npy", random((70, 70))), name, layout)
    assert gzip.decompress(Path("a.MTX.GZ").read_bytes()) == Path("a.mtx").read_bytes()


@pytest.mark.parametrize("side", [12, 200])
def test_a_full_disk_under_gzip(host, side):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    files = save("a.npy", random((side, side))), write("a.mtx.gz", "earlier")
    assert "a.mtx.gz: cannot write" in host.error("convert", *files, status=3, preexec_fn=limit)
