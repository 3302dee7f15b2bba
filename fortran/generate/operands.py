"""What the headers say in words only: how each call uses its batches, and which pointers are arrays."""

# The calls that also take Fortran arrays, with the batches that they write.
OUTPUTS = {
    "sheaf_gemm": "c",
    "sheaf_trsm": "b",
    "sheaf_getrf": "a pivots",
    "sheaf_getrf_nopivot": "a",
    "sheaf_getrs": "b",
    "sheaf_potrf": "a",
    "sheaf_cholesky": "factor",
    "sheaf_potrs": "b",
    "sheaf_solve": "b",
    "sheaf_solve_positive": "b",
    "sheaf_inverse": "inverse",
    "sheaf_logdet": "",
    "sheaf_det": "",
    "sheaf_gemv": "y",
    "sheaf_trmm": "b",
    "sheaf_syrk": "c",
    "sheaf_herk": "c",
    "sheaf_copy": "b",
    "sheaf_set": "a",
    "sheaf_laswp": "a",
    "sheaf_norm": "",
    "sheaf_geqrf": "a tau",
    "sheaf_geqrt": "a tau r t",
    "sheaf_geqp3": "a permutation tau",
    "sheaf_ormqr": "c",
    "sheaf_orgqr": "q",
    "sheaf_larft": "t",
    "sheaf_larfb": "c",
    "sheaf_lstsq": "x residuals",
    "sheaf_eigh": "values vectors",
    "sheaf_eigh_generalized": "values vectors",
    "sheaf_svd": "values u vh",
    "sheaf_svd_truncated": "values u vh",
    "sheaf_pinv": "inverse",
    "sheaf_eigh_range": "values vectors",
    "sheaf_eigh_band": "values vectors",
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

# Arrays that may be NULL, in every call or in one.
OPTIONAL = {
    *("vectors", "u", "vh", "r", "residuals", "replaced"),
    *("sheaf_getrs.pivots", "sheaf_geqrt.t", "sheaf_ormqr.t", "sheaf_orgqr.t"),
}

# Operands that do not have the call's type.
REAL = {"values", "d", "e", "residuals", "log_abs", "norms"}
INTEGER = {"pivots", "permutation"}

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
