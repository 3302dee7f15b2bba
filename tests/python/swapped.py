"""A plugin of pytest that puts Sheaf's functions into numpy.linalg or scipy.linalg, for their own tests."""

import os
import re
from importlib import import_module

import pytest
import sheaf

PACKAGE = os.environ["SHEAF_SWAPPED"]
NAMES = {
    "numpy": "solve inv det slogdet cholesky qr lstsq eigh eigvalsh svd svdvals pinv matrix_rank matmul",
    "scipy": "solve inv det cholesky cho_factor cho_solve lu_factor lu_solve solve_triangular qr lstsq eigh "
    "eigvalsh svd svdvals pinv",
}
# Patterns for the tests that may fail, with the reasons.
EXCEPTIONS = {
    "numpy": {
        "test_pinv_rtol_arg|TestMatrixRank::test_matrix_rank|test_incompatible_dims": "the message's words",
        "TestCond::test_sq_cases|TestLstsq::test_(non)?sq_cases|test_mode_all_but_economic": (
            "NumPy works on floats in double precision, and these allow for no rounding in single"
        ),
        "TestLstsq::test_rcond": "it wants rank 4 of a matrix of rank 3, which only LAPACK's rounding gives",
        "test_unsupported_commontype": "Sheaf takes half precision",
    },
    "scipy": {
        "TestSolve::test_ill_condition_warning|TestInv::test_ill_cond": (
            "SciPy warns of a diagonal matrix that is badly scaled, which Sheaf solves to the last digit"
        ),
        "TestLUFactor::test_hrectangular": "it wants LAPACK's rounding error in an entry that is truly 0",
        r"test_qr_multiply\[(float32|complex64)": "it allows too little for two methods in single precision",
    },
}
TOO_LARGE = "test_svd_gesdd_nosegfault"  # SciPy refuses these 25 GB, and Sheaf would try

ours = sheaf if PACKAGE == "numpy" else import_module("sheaf.scipy.linalg")
for name in NAMES[PACKAGE].split():
    setattr(import_module(f"{PACKAGE}.linalg"), name, getattr(ours, name))


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name == TOO_LARGE:
            item.add_marker(pytest.mark.skip(reason="it needs 25 GB"))
        for pattern, reason in EXCEPTIONS[PACKAGE].items():
            if re.search(pattern, item.nodeid):
                item.add_marker(pytest.mark.xfail(reason=reason))
