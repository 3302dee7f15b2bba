"""Output files: their formats, and that they appear whole or not at all."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from program import TYPES, assert_same, random, save, snapshot, write


@pytest.mark.parametrize("dtype", TYPES)
def test_matrix_market_restores_every_bit(host, dtype):
    a = random((3, 5), dtype)
    host.run("multiply", save("a.npy", a), save("b.npy", np.eye(5, dtype=dtype)), "-o", "c.mtx")
    assert_same(scipy.io.mmread("c.mtx").astype(dtype), a)


@pytest.mark.parametrize("count", [0, 3])
def test_a_stack_becomes_numbered_members(host, count):
    host.run("solve", save("a.npy", np.tile(np.eye(2), (count, 1, 1))), "-o", "x.NPZ")
    assert {name: x.tolist() for name, x in np.load("x.NPZ").items()} == {
        f"arr_{i}": [1, 1] for i in range(count)
    }


def test_files_of_one_size_become_a_stack(host):
    files = save("a.npy", np.eye(2)), save("b.npy", 2 * np.eye(2))
    host.run("solve", *files, "-b", save("v.npy", [[1, 2], [6, 8]]), "-o", "x.npy")
    assert_same(np.load("x.npy"), [[1, 2], [3, 4]])


def test_formats_that_cannot_hold_the_result(host):
    np.savez("a.npz", np.eye(2), np.eye(3))
    assert "x.npy: a .npy file holds results of one size" in host.error("solve", "a.npz", "-o", "x.npy")
    assert "x.mtx: a .mtx file holds one matrix" in host.error("solve", "a.npz", "-o", "x.mtx")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x.mat", "must end in .npy, .npz or .mtx"),
        ("x.npz.gz", "must end in"),
        (".gz", "must end in"),
        ("x", "must end in"),
        ("absent/x.npy", "No such file or directory"),
        ("folder.npy", "it is a directory"),
        ("pipe.npy", "not a regular file"),
        ("dangling.npy", "a link to a file that does not exist"),
        ("x" * 300 + ".npy", "File name too long"),
    ],
)
def test_bad_names_are_refused_before_any_input_is_read(host, name, cause):
    os.mkdir("folder.npy")
    os.mkfifo("pipe.npy")
    os.symlink("nowhere", "dangling.npy")
    message = host.error("solve", "absent.npy", "-o", name)
    assert f"{name}: " in message
    assert cause in message


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_no_permission(host):
    os.mkdir("locked", 0o555)
    os.chmod(write("x.npy", "earlier"), 0o444)
    for name in "locked/x.npy", "x.npy":
        assert "Permission denied" in host.error("solve", "absent.npy", "-o", name)


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.mtx"])
@pytest.mark.parametrize("columns", [20, 20_000], ids=["when flushing", "when writing"])
def test_a_full_disk_leaves_the_earlier_file(host, name, columns):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    files = save("a.npy", np.eye(2)), "-b", save("b.npy", random((2, columns)))
    message = host.error("solve", *files, "-o", write(name, "earlier"), status=3, preexec_fn=limit_file_size)
    assert f"{name}: cannot write: File too large" in message


def has_begun_writing():
    try:
        return any(path.stat().st_size > 0 for path in Path().glob(".sheaf-*"))
    except FileNotFoundError:
        return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_writing_leaves_the_earlier_file(host, ending):
    files = (
        save("a.npy", random((3000, 1))),
        save("b.npy", random((1, 3000))),
        "-o",
        write("c.mtx", "earlier"),
    )
    before = snapshot()
    command = host.command("multiply", *files)
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)) as process:
        while process.poll() is None and not has_begun_writing():
            time.sleep(0.005)
        process.send_signal(ending)
    assert process.returncode == -ending
    assert snapshot() == before


def test_replacing_keeps_links_and_permissions(host):
    os.chmod(write("old.npy", "earlier"), 0o640)
    os.symlink("old.npy", "link.npy")
    host.run("solve", save("a.npy", np.eye(2)), "-o", "link.npy")
    host.run("solve", "a.npy", "-o", "new.npy", umask=0o002)
    assert Path("link.npy").is_symlink()
    assert_same(np.load("old.npy"), [1, 1])
    assert [os.stat(name).st_mode & 0o777 for name in ("old.npy", "new.npy")] == [0o640, 0o664]
    assert sorted(os.listdir()) == ["a.npy", "link.npy", "new.npy", "old.npy"]


@pytest.mark.parametrize("other", ["s.npy", "./s.npy", "folder/up/s.npy"])
@pytest.mark.parametrize("exists", [False, True])
def test_two_outputs_cannot_be_one_file(host, other, exists):
    os.mkdir("folder")
    os.symlink("..", "folder/up")
    if exists:
        write("s.npy", "earlier")
    message = host.error("svd", "absent.npy", "-o", "s.npy", "--vh", other)
    assert f"{other}: cannot write: it is the same file as the output s.npy" in message


@pytest.mark.parametrize("columns", [100, 20_000], ids=["when flushing", "when writing"])
def test_a_full_disk_at_the_last_output_changes_none(host, columns):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    outputs = "-o", write("s.npy", "earlier"), "--u", "u.npy", "--vh", write("vh.npy", "earlier")
    a = save("a.npy", random((2, columns)))
    assert "vh.npy: cannot write" in host.error("svd", a, *outputs, status=3, preexec_fn=limit_file_size)
    host.run("svd", a, *outputs)
    assert [np.load(name).shape for name in outputs[1::2]] == [(2,), (2, 2), (2, columns)]
    assert sorted(os.listdir()) == ["a.npy", "s.npy", "u.npy", "vh.npy"]


@pytest.mark.parametrize("disturbance", ["signal", "folder at the last name"])
def test_a_disturbance_at_the_last_output_changes_none(host, disturbance):
    outputs = "-o", write("s.npy", "earlier"), "--u", "u.npy", "--vh", "vh.mtx"
    command = host.command("svd", save("a.npy", random((1, 1_000_000))), *outputs)
    before = snapshot()
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not has_begun_writing():
            time.sleep(0.005)
        if disturbance == "signal":
            process.terminate()
        else:
            os.mkdir("vh.mtx")
        message = process.stderr.read()
    assert process.returncode == -signal.SIGTERM if disturbance == "signal" else b"Is a directory" in message
    assert snapshot() == before
