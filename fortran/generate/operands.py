"""How calls use their batches, and which pointers are arrays. The dense operations have a description."""

from __future__ import annotations

from operations import OPERATIONS
from roles import Element, Operand, Read, Updated

# The other calls that also take Fortran arrays, with the batches that they write.
OUTPUTS = {
    "sheaf_tridiagonalize": "d e",
    "sheaf_tridiagonalize_band": "d e",
    "sheaf_back_transform": "c",
    "sheaf_back_transform_team": "c",
    "sheaf_eigh_team": "values vectors",
    "sheaf_hmatrix_multiply": "y",
    "sheaf_hmatrix_solve": "x",
    "sheaf_krylov_solve": "x",
    "sheaf_sparse_multiply": "y",
    "sheaf_sparse_multiply_planned": "y",
    "sheaf_direct_solve": "x",
    "sheaf_sparse_solve": "x",
}

# Among their batches: those that may be NULL, and those that are real.
OPTIONAL = {"vectors"}
REAL = {"values", "d", "e"}

# Pointers to several structs or handles.
LISTS = {
    *("systems", "leaves", "outcomes", "contexts"),
    *("sheaf_back_transform_contexts.c", "sheaf_eigh_contexts.vectors"),
}

# Addresses of arrays on the device, though they are declared like single results.
DEVICE_ARRAYS = {"pointers"}

# Array sections take their place.
INCREMENTS = {"inc_x", "inc_y"}


def is_among(names: set[str], function: str, parameter: str) -> bool:
    return parameter in names or f"{function}.{parameter}" in names


def takes_arrays(function: str) -> bool:
    return function in OPERATIONS or function in OUTPUTS


def role_of(function: str, parameter: str) -> Operand:
    if function in OPERATIONS:
        return OPERATIONS[function].operands.get(parameter, Read())
    role = Updated if parameter in OUTPUTS.get(function, "").split() else Read
    return role(element=Element.REAL if parameter in REAL else Element.OWN, optional=parameter in OPTIONAL)
