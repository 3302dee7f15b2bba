"""Runs the C, Fortran and Python examples of the README and the docs as they stand there, on the CPU."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
import sheaf

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SHEAF_BUILD", ROOT / "build")).resolve()


def examples(language):
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        for k, code in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)):
            yield pytest.param(f"{page.stem}-{k}", code, id=f"{page.stem}-{k}")


def assert_passes(compiler, source, text, *flags):
    source.write_text(text)
    program = source.with_suffix("")
    subprocess.run(
        [compiler, source, "-o", program, "-Werror", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", *flags], check=True
    )
    launcher = [ROOT / "tests/mpi/launch.sh", "1"] if compiler == "mpicc" else []
    done = subprocess.run([*launcher, program], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


# Every matrix is 2·I, and b is ones.
PROGRAM = """
#include <math.h>
#include <sheaf/sheaf.h>
#include <stdio.h>
#define NEAR(x, y) (fabs((x) - (y)) < 1e-6)
enum { n = 100, count = 1, entries = n, steps = 2, largest = n };
double matrix[n * n], values[n], ones[n], found[n], other[n], many[n * n], coordinates[3 * n];
double *matrices = matrix, *right_sides = ones, *lowest = found, *flat = ones;
int32_t starts[n + 1], columns[n], sizes[] = {n};
void *pointers[] = {matrix};
sheaf_direct_outcome outcomes[count];
int my_matrix;
sheaf_status multiply(void *user, sheaf_context *ctx, const void *x, void *y);
%s
int main(void)
{
    sheaf_context *ctx;
    sheaf_create(&ctx, "cpu");
    for (int i = 0; i < n; i++) {
        matrix[i * (n + 1)] = values[i] = 2;
        ones[i] = 1;
        coordinates[3 * i] = columns[i] = i;
        starts[i + 1] = i + 1;
    }
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, ones, n, 1, 1);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, found, n, 1, 1);
    const sheaf_batch y = sheaf_batch_strided(SHEAF_F64, other, n, 1, 1);
    {
        %s
        {
            %s
            fputs(sheaf_last_error(ctx), stdout);
            return !(%s);
        }
    }
}
"""
DOUBLING = """
sheaf_status multiply(void *user, sheaf_context *ctx, const void *x, void *y)
{
    for (int i = 0; i < n; i++)
        ((double *)y)[i] = 2 * ((const double *)x)[i];
    return SHEAF_OK;
}
"""
DENSE = """int32_t info;
const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, matrix, n, n, 1), values = x;
"""
SPARSE = "const sheaf_sparse a = sheaf_sparse_csr(SHEAF_F64, n, n, n, starts, columns, values), b = a;"
TWO_CONTEXTS = """
contexts[0] = ctx, sheaf_create(&contexts[1], "cpu");
vectors[0] = sheaf_batch_strided(SHEAF_F64, many, n, 60, 1);
vectors[1] = sheaf_batch_strided(SHEAF_F64, many + 60 * n, n, 40, 1);
"""
# What comes before each example, and what holds after it.
C_EXAMPLES = {
    "README-0": ("int32_t info[count];", "NEAR(ones[9], 0.5) && !*info"),
    "direct-0": ("", "NEAR(found[9], 0.5) && !outcomes->info"),
    "eigen-0": ("int32_t info; double *columns = many;", "NEAR(found[99], 2) && !info"),
    "eigen-1": (DENSE, "NEAR(found[99], 2) && !info"),
    "hmatrix-0": ("", "found[9] > 0.9 && found[9] < 1 / 1.1"),
    "interface-0": ("int64_t starts[] = {0};", "a.stride == 10300 && corner.view_rows == 8"),
    "solvers-0": ("", "NEAR(found[9], 0.5) && result.iterations == 1"),
    "sparse-0": ("found[9] = 3;", "NEAR(other[9], 6)"),
    "sparse-1": (f"{SPARSE} found[9] = 3; (void)b;", "NEAR(other[9], 6)"),
    "sparse-2": (SPARSE, "NEAR(((double *)c.values)[9], 4)"),
}


@pytest.mark.parametrize(("name", "code"), examples("c"))
def test_c(name, code, tmp_path):
    compiler, libraries = "cc", ["-lsheaf", "-lm"]
    if "sheaf_mpi" in code:
        if not (BUILD / "libsheaf_mpi.so").exists():
            pytest.skip("Sheaf was built without MPI")
        compiler, libraries, head = "mpicc", ["-lsheaf_mpi", *libraries], "#include <sheaf/mpi.h>"
        before, check = "MPI_Init(NULL, NULL);", "!team.count && !MPI_Finalize()"
        code = f"{code}ctx = first;"
        before += "sheaf_context *first = ctx;"
    else:
        head, (before, check) = DOUBLING, C_EXAMPLES[name]
    code = re.sub(r"^static .*\n", "", code).replace(
        "sheaf_eigh_contexts(", f"{TWO_CONTEXTS}sheaf_eigh_contexts("
    )
    text = PROGRAM % (head, before, code.replace('"auto"', '"cpu"'), check)
    assert_passes(compiler, tmp_path / "example.c", text, "-std=c11", f"-I{ROOT}/include", *libraries)


FORTRAN_PROGRAM = """
module sizes
integer, parameter :: n = 4, count = 3
real(8), parameter :: eye(n, n) = reshape([1d0], [n, n], [0d0, 0d0, 0d0, 0d0, 1d0])
end module

program example
use, intrinsic :: iso_c_binding
use sizes
%s
end program
"""
OPENING = """use sheaf
type(sheaf_context) :: ctx
real(8), target :: a(n, n, count) = spread(2 * eye, 3, count)
real(8) :: found(n)
type(sheaf_hmatrix) :: h
integer :: status
"""
# Each is the whole program, made of an example's declarations and its statements.
FORTRAN_EXAMPLES = {
    "fortran-0": """{}a = spread(2 * eye, 3, count); b = 1
{}if (any(b /= 0.5d0) .or. any(info /= 0)) error stop""",
    "fortran-1": OPENING
    + """{}status = sheaf_create(ctx, 'cpu')
{}a = 0
if (sheaf_copy_to_host(ctx, c_loc(a), batch%values, c_sizeof(a)) /= SHEAF_OK) error stop
if (a(n, n, count) /= 2 .or. batch%count /= count) error stop""",
    "fortran-2": OPENING
    + """status = sheaf_create(ctx, 'cpu')
if (sheaf_hmatrix_build(ctx, eye(1:3, :), entry, 0, h) /= SHEAF_OK) error stop
if (sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, sum(eye, 1), found) /= SHEAF_OK) error stop
if (any(abs(found - 0.5d0) > 1d-6)) error stop
contains
{}{}entry = 2 * eye(i, j)
end function""",
}


@pytest.mark.parametrize(("name", "code"), examples("fortran"))
def test_fortran(name, code, tmp_path):
    if not (BUILD / "fortran/modules").exists() or not shutil.which("gfortran"):
        pytest.skip("there is no gfortran, or the build lacks the Fortran module")
    end = code.index("\n", code.rindex("::")) + 1
    body = FORTRAN_EXAMPLES[name].format(code[:end], code[end:].replace("'auto'", "'cpu'"))
    flags = f"-I{BUILD}/fortran/modules", f"-J{tmp_path}", "-lsheaf_fortran", "-lsheaf"
    assert_passes("gfortran", tmp_path / "example.f90", FORTRAN_PROGRAM % body, *flags)


def names():
    """Again every matrix is 2·I."""
    n = 20
    eye, line = 2 * np.eye(n), np.linspace(0, 1, 300)
    s = scipy.sparse.csr_array(eye)
    known = {"np": np, "scipy": scipy, "sheaf": sheaf, "n": n, "s": s, "shape": s.shape}
    known |= {"a": eye, "b": np.ones(n), "x": np.ones(n), "stiffness": eye, "mass": eye}
    known |= {"blocks": [eye, eye[:3, :3]], "rhs": [np.ones(n), np.ones(3)], "sizes": np.array([n])}
    known |= {"values": s.data, "new_values": 2 * s.data, "indices": s.indices, "indptr": s.indptr}
    return known | {"points": line[:, None], "p": line, "q": line + 2}


# The names that differ for an example, and what holds after it.
PYTHON_EXAMPLES = {
    "README-0": ("", "np.allclose(x, 0.5) and np.allclose(xs[1], 0.5)"),
    "frameworks-0": ("", "(a.grad == -0.25).all() and per_matrix[9, 3, 3] == 0.5"),
    "frameworks-1": ("", "(values == 2).all() and not sheaf.torch.is_enabled()"),
    "frameworks-2": ("", "np.allclose(gradients, 2 * a)"),
    "frameworks-3": ("", "np.allclose(x, 0.5)"),
    "python-0": ("", "np.allclose(values, 1) and np.allclose(s[1], 2)"),
    "python-1": ("values, rhs = a.ravel(), b", "np.allclose(x[0], 0.5)"),
    "python-2": ("", "np.allclose(s.toarray(), 8 * np.eye(n)) and np.allclose(x, 1)"),
    "python-3": ("a = sheaf.sparse.Matrix(s)", "np.allclose(x, 0.25)"),
    "python-4": ("x = np.ones(300)", "np.allclose(x, 1, atol=1e-2) and g.shape == (300, 300)"),
    "python-5": ("a, b = (torch.tensor(v, device='cuda') for v in (a, b))", "(x == 0.5).all()"),
}


@pytest.mark.parametrize(("name", "code"), examples("python"))
def test_python(name, code):
    known = names()
    known |= {module: pytest.importorskip(module) for module in ("torch", "jax") if f"{module}." in code}
    if "torch.cuda" in code and os.environ.get("SHEAF_TEST_DEVICE") != "cuda":
        pytest.skip("it needs a GPU")
    before, check = PYTHON_EXAMPLES[name]
    exec(f"{before}\n{code}".replace('device="cuda"', 'device="cpu"'), known)
    assert eval(check, known)
