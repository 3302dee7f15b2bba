"""Options, devices, the report and progress."""

import io
import os
import pty
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import Program, save, write


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a command"),
        ("invert a.npy", "'invert' is not a command"),
        ("solve", "at least one MATRIX"),
        ("solve a.npy --frobnicate", "unrecognized option"),
        ("solve a.npy --method fast", "auto, dense or sparse"),
        ("solve a.npy --threads 0", "from 1 to 1024"),
        ("solve a.npy --threads 2x", "from 1 to 1024"),
        ("solve a.npy --device tpu", "tpu"),
        ("solve a.npy -o x.npy -o y.npy", "twice"),
        ("multiply a.npy a.npy", "multiply A B -o C"),
        ("multiply a.npy a.npy -o c.npy --spd", "belong to solve"),
        ("multiply a.npy a.npy -o c.npy -b a.npy", "belongs to solve and lstsq"),
        ("add a.npy -o c.npy", "add A B -o C"),
        ("convert a.npy", "convert IN OUT"),
        ("convert a.npy b.npy -o c.npy", "convert IN OUT"),
        ("convert a.npy b.npz --sparse --dense", "not both"),
        ("convert a.npy b.npy --beta 2", "belong to add"),
        ("solve a.npy --dense", "belong to multiply, add and convert"),
        *[
            (f"add a.npy a.npy -o c.npy --alpha={bad}", "1+2j")
            for bad in ("", "1,5", "1+2", "j", "2jj", "nan")
        ],
        ("lstsq a.npy", "two files"),
        ("lstsq a.npy a.npy a.npy", "-b before each RHS"),
        ("lstsq -b a.npy", "two files"),
        ("lstsq a.npy a.npy --spd", "belong to solve"),
        ("solve a.npy --rcond 0", "belongs to lstsq"),
        *[(f"lstsq a.npy a.npy --rcond={bad}", "under 1") for bad in ("", "-1", "1", "nan", "0,1", "small")],
        ("eig", "eig needs at least one MATRIX"),
        ("svd -o s.npy", "svd needs at least one MATRIX"),
        ("eig a.npy -b a.npy", "belongs to solve and lstsq"),
        ("eig a.npy --u u.npy", "belong to svd"),
        ("svd a.npy --vectors v.npy", "belong to eig"),
        ("svd a.npy --range 0:1", "belong to eig"),
        ("svd a.npy --full", "needs --u or --vh"),
        ("svd a.npy --u u.npy --u v.npy", "--u is given twice"),
        *[
            (f"eig a.npy --range={bad}", "FIRST < END")
            for bad in ("", "1", "1:1", "2:1", "-1:", ":-1", "0:1:2", "a:b", "0.5:2", "0:4294967297")
        ],
        ("bem", "needs one MESH"),
        ("bem sphere:0 sphere:1", "needs one MESH"),
        ("solve a.npy --tol 1e-3", "belong to bem"),
        ("eig a.npy --plot a.svg", "belong to bem"),
        ("bem sphere:0 --plot a.svg --plot b.svg", "--plot is given twice"),
        *[(f"bem sphere:0 --tol={bad}", "at least 1e-12") for bad in ("", "0", "1", "1e-13", "nan", "0,01")],
        *[(f"bem sphere:0 --potential={bad}", "number of volts") for bad in ("", "inf", "nan", "1,5", "5V")],
        *[(f"bem sphere:{bad}", "from 0 to 13") for bad in ("", "-1", "1.5", "two", "4294967297")],
        ("info a.npy a.npy", "at most one FILE"),
    ],
)
def test_bad_usage(host, arguments, cause):
    save("a.npy", np.eye(2))
    assert cause in host.run(*arguments.split(), status=2).stderr.decode()


def test_help_and_version(host):
    assert b"solve MATRIX..." in host.run("--help").stdout
    assert host.run("--version").stdout.decode() == f"sheaf {host.report('info')['version']}\n"


def test_auto_says_what_it_chose():
    auto = Program("auto")
    report = auto.report("info")
    assert report["device"] == ("cuda:0" if report["gpus"] else "cpu")
    first_line = auto.run("solve", save("a.npy", np.eye(2))).stdout.decode().splitlines()[0]
    assert report["device"] in first_line
    assert "chosen by auto" in first_line


def test_an_absent_gpu_is_an_error(host):
    absent = Program(f"cuda:{host.report('info')['gpus']}")
    assert "cuda" in absent.error("solve", save("a.npy", np.eye(2)), "-o", "x.npy", status=3).lower()


def test_report_for_people(host):
    np.savez("a.npz", good=np.eye(2), bad=np.zeros((3, 3)))
    failure = "system 1 (a.npz[bad]) failed: singular: pivot 1 is zero to working precision"
    lines = host.run("solve", "a.npz", "--method", "dense", status=1).stdout.decode().splitlines()
    assert {"matrices 2", "rows 2 to 3", "backward error 0 at worst", failure} <= {
        " ".join(s.split()) for s in lines
    }

    quiet = host.run("solve", "a.npz", "--quiet", status=1)
    assert (quiet.stdout, quiet.stderr.decode()) == (b"", failure + "\n")
    quiet = host.run("solve", save("a.npy", np.eye(2)), "--quiet")
    assert quiet.stdout + quiet.stderr == b""


@pytest.mark.parametrize(
    ("name", "shown"),
    [(b'a "%s\\\n".npy', 'a "%s\\\n".npy'), ("é.npy".encode(), "é.npy"), (b"\xe9.npy", "\\xe9.npy")],
)
def test_odd_file_names_stay_text(host, name, shown):
    name = os.fsdecode(name)
    assert "cannot open" in host.error("solve", name)
    report = host.report("solve", save(name, np.zeros((2, 2))), "-o", "x" + name, status=1)
    assert (report["failed"][0]["source"], report["output"]) == (shown, "x" + shown)


def test_member_names_that_are_not_utf8(host):
    np.savez("a.npz", **{'"QQQ': np.zeros((2, 2))})
    write("a.npz", Path("a.npz").read_bytes().replace(b"QQQ", b"\x82\xff\x82"))
    (name,) = np.load("a.npz").files
    assert host.report("solve", "a.npz", "-o", "x.npz", status=1)["failed"][0]["source"] == f"a.npz[{name}]"
    assert np.load("x.npz").files == [name]


def test_a_report_that_cannot_be_printed_is_an_error(host):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(host.command("info"), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3
    assert b"standard output: cannot write" in done.stderr


def test_progress_on_a_terminal(host):
    """The program waits on a pipe until it has shown its progress."""
    screen, terminal = pty.openpty()
    content = io.BytesIO()
    np.save(content, np.eye(2))
    command = host.command("solve", "/dev/stdin")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal) as process:
        shown = b""
        while b"reading" not in shown and select.select([screen], [], [], 10)[0]:
            shown += os.read(screen, 1000)
        process.communicate(content.getvalue())
    while select.select([screen], [], [], 0.1)[0]:
        shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert process.returncode == 0
    assert b"reading (" in shown
    assert shown.endswith(b"\r\x1b[K")
