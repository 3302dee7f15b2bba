"""The compatibility guard, on a tiny library and on changed copies of it."""

import subprocess
import sys
from pathlib import Path

import pytest

GUARD = Path(__file__).parents[2] / "scripts/abi.py"

HEADER = """
#include <stddef.h>
#define SHEAF_LIMIT 9
enum { SHEAF_LOOSE = -1 };
typedef enum sheaf_side { SHEAF_LEFT = 1, SHEAF_RIGHT = 2 } sheaf_side;
typedef struct sheaf_plain { int rows; int cols; } sheaf_plain;
typedef struct sheaf_options {
    size_t size; const sheaf_plain *shape; double tolerance; int seed;
} sheaf_options;
typedef struct sheaf_fixed { long count; long reserved[4]; } sheaf_fixed;
typedef struct sheaf_returned { size_t size; void *user; } sheaf_returned;
typedef struct sheaf_filled { size_t size; char reserved[8]; } sheaf_filled;
typedef struct sheaf_handle sheaf_handle;
"""
# It has the name of the public header.
PRIVATE = "struct sheaf_handle { int secret; };"
SOURCE = """
#include "tiny.h"
#include "private/tiny.h"
int sheaf_run(sheaf_handle *h, sheaf_side side, const sheaf_options *options) { return h->secret; }
long sheaf_count(const sheaf_fixed *batch, int extra) { return 0; }
sheaf_returned sheaf_make(void) { return (sheaf_returned){0}; }
void sheaf_fill(sheaf_filled *whole) {}
void sheaf_spare(void) {}
"""

ALLOWED = {
    "nothing": ("", ""),
    "new function": ("void sheaf_spare", "void sheaf_new(void) {}\nvoid sheaf_spare"),
    "new enumerator": ("SHEAF_RIGHT = 2", "SHEAF_RIGHT = 2, SHEAF_BOTH = 3"),
    "private type": ("int secret;", "double more; long secret;"),
    "appended option": ("int seed;", "int seed; double more; int yet_more;"),
    "reserved field in use": ("long reserved[4];", "int more; double yet_more; long reserved[2];"),
    "all reserved fields in use": ("long reserved[4];", "double more[4];"),
}
REFUSED = {
    "removed function": ("void sheaf_spare(void) {}", ""),
    "hidden function": ("void sheaf_spare", '__attribute__((visibility("hidden"))) void sheaf_spare'),
    "parameter type": ("int extra", "long extra"),
    "new parameter": ("int extra", "int extra, int more"),
    "result type": ("long sheaf_count", "double sheaf_count"),
    "enumerator value": ("SHEAF_RIGHT = 2", "SHEAF_RIGHT = 3"),
    "loose enumerator": ("SHEAF_LOOSE = -1", "SHEAF_LOOSE = -2"),
    "macro": ("SHEAF_LIMIT 9", "SHEAF_LIMIT 8"),
    "appended field": ("int cols;", "int cols; int more;"),
    "swapped fields": ("int rows; int cols;", "int cols; int rows;"),
    "inserted option": ("double tolerance;", "double more; double tolerance;"),
    "removed option": (" int seed;", ""),
    "option in the padding": ("int seed;", "int seed; int more;"),
    "option changed as another is appended": (
        "double tolerance; int seed;",
        "long tolerance; int seed; long more;",
    ),
    "growth of a result": ("void *user;", "void *user; long more;"),
    "growth of a struct with a reserve": ("char reserved[8];", "char reserved[8]; long more;"),
    "growth past the reserve": ("long reserved[4];", "long more; long reserved[4];"),
    "field changed as the reserve is used": ("long count; long reserved[4];", "double count; long more[4];"),
}


def guard(action, folder, change=("", ""), debug="-g"):
    assert change[0] in HEADER + PRIVATE + SOURCE
    for name, text in {"include/tiny.h": HEADER, "private/tiny.h": PRIVATE, "tiny.c": SOURCE}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text.replace(*change))
    compiler = ["cc", debug, "-shared", "-fPIC", "-Iinclude", "tiny.c", "-o", "libtiny.so"]
    subprocess.run(compiler, cwd=folder, check=True)
    command = [sys.executable, GUARD, action, "baseline", "libtiny.so", "--headers", "include"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    assert guard("renew", tmp_path).returncode == 0
    return tmp_path


@pytest.mark.parametrize("name", ALLOWED)
def test_allows(folder, name):
    result = guard("check", folder, ALLOWED[name])
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", REFUSED)
def test_refuses(folder, name):
    result = guard("check", folder, REFUSED[name])
    assert result.returncode == 1 and "The interface is broken" in result.stdout, (
        result.stdout + result.stderr
    )


def test_refuses_what_it_cannot_see(folder):
    assert "no debug information" in guard("check", folder, debug="-g0").stdout
    (folder / "baseline/libtiny.xml").rename(folder / "baseline/libother.xml")
    assert "The library is gone" in guard("check", folder).stdout


def test_baseline_is_public(folder):
    text = (folder / "baseline/libtiny.xml").read_text()
    assert "tolerance" in text and "secret" not in text and str(folder) not in text
