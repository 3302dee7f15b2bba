"""What the headers say in words only: the role and the shape of each operand of each dense operation.

Python's extension and Fortran's array forms come from this and the prototypes. roles.py has the terms.
"""

from roles import Element, Info, Operation, Read, Updated, Written

REAL, INDEX, INTEGER, DOUBLE = Element.REAL, Element.INDEX, Element.INTEGER, Element.DOUBLE

# For callers that may leave an option out. Any other is 0.
DEFAULTS = {
    **dict.fromkeys(("trans", "trans_a", "trans_b"), "SHEAF_NO_TRANS"),
    **dict.fromkeys(("alpha", "inc_x", "inc_y"), "1"),
    "side": "SHEAF_LEFT",
    "triangle": "SHEAF_WHOLE",
    "diagonal": "SHEAF_NON_UNIT",
    "extent": "SHEAF_THIN",
}

SQUARE, RECTANGLE, TRIANGLE = Read("n, n"), Read("m, n"), Read("n, n", triangular=True)
RIGHT_SIDES = Updated("n, r?")
EITHER_SIDE = Updated("(n, r?) if side == SHEAF_LEFT else (r, n)")
SINGULAR = Info(cause="singular to working precision")
NOT_POSITIVE = Info(cause="not positive definite")
RANKS = Written(element=INTEGER)
TOLERANCES = Read(element=DOUBLE)

BLAS = {
    "gemm": Operation(
        a=Read("m?, k", trans="trans_a"), b=Read("k, n?", trans="trans_b"), c=Updated("m?, n?"), exact=True
    ),
    "gemv": Operation(a=Read("m, n", trans="trans"), x=Read("n"), y=Updated("m"), exact=True),
    "trsm": Operation(a=TRIANGLE, b=EITHER_SIDE),
    "trmm": Operation(a=TRIANGLE, b=EITHER_SIDE),
    "syrk": Operation(a=Read("n, k", trans="trans"), c=Updated("n, n")),
    "herk": Operation(a=Read("n, k", trans="trans"), c=Updated("n, n")),
    "copy": Operation(a=Read("m, n?", trans="trans"), b=Updated("m, n?")),
    "copy_hermitian": Operation(a=TRIANGLE, b=Written("n, n")),
    "set": Operation(a=Updated("m, n")),
    "laswp": Operation(a=Updated("m, n?"), pivots=Read("k", INDEX)),
    "norm": Operation(a=Read("m, n?"), norms=Written(element=REAL)),
}

FACTOR = {
    "getrf": Operation(a=Updated("m, n"), pivots=Written("min(m, n)", INDEX), info=Info(cause="singular")),
    "getrf_nopivot": Operation(
        a=Updated("m, n"), replaced=Written(element=INTEGER, optional=True), info=Info(cause="singular")
    ),
    "getrs": Operation(lu=SQUARE, pivots=Read("n", INDEX, optional=True), b=RIGHT_SIDES),
    "potrf": Operation(a=Updated("n, n", triangular=True), info=NOT_POSITIVE),
    "cholesky": Operation(a=TRIANGLE, factor=Written("n, n", in_place=True), info=NOT_POSITIVE),
    "potrs": Operation(factor=TRIANGLE, b=RIGHT_SIDES),
    "solve": Operation(a=SQUARE, b=RIGHT_SIDES, info=SINGULAR),
    "solve_positive": Operation(
        a=TRIANGLE, b=RIGHT_SIDES, info=Info(cause="not positive definite to working precision")
    ),
    "solve_triangular": Operation(a=TRIANGLE, b=RIGHT_SIDES, info=Info(cause="singular")),
    "inverse": Operation(a=SQUARE, inverse=Written("n, n", in_place=True), info=SINGULAR),
    "logdet": Operation(a=SQUARE, sign=Written(), log_abs=Written(element=REAL), info=Info(cause="singular")),
    "det": Operation(a=SQUARE, det=Written(), info=Info(cause="singular")),
}

TAU, BLOCK_FACTORS = "min(m, n)", "min(m, n, SHEAF_QR_BLOCK), min(m, n)"
REFLECTORS = Read("(n, k) if storage == SHEAF_BY_COLUMNS else (k, n)")
QR = {
    "qr": Operation(
        "complete",
        a=RECTANGLE,
        q=Written("m, m if complete else min(m, n)", optional=True),
        r=Written("m if complete else min(m, n), n"),
        permutation=Written("n", INDEX, optional=True),
    ),
    "geqrf": Operation(a=Updated("m, n"), tau=Written(TAU)),
    "geqrt": Operation(
        "complete",
        a=Updated("m, n"),
        tau=Written(TAU),
        r=Written("m if complete else min(m, n), n", optional=True),
        t=Written(BLOCK_FACTORS, optional=True),
    ),
    "geqp3": Operation(
        a=Updated("m, n"), permutation=Written("n", INDEX), tau=Written(TAU), ranks=RANKS, info=Info()
    ),
    "ormqr": Operation(
        a=RECTANGLE,
        tau=Read(TAU),
        t=Read(BLOCK_FACTORS, optional=True),
        c=Updated("(m, r?) if side == SHEAF_LEFT else (r, m)"),
    ),
    "orgqr": Operation(
        "complete",
        a=RECTANGLE,
        tau=Read(TAU),
        t=Read(BLOCK_FACTORS, optional=True),
        q=Written("m, m if complete else min(m, n)", in_place=True),
    ),
    "larft": Operation(v=REFLECTORS, tau=Read("k"), t=Written("k, k")),
    "larfb": Operation(v=REFLECTORS, t=Read("k, k"), c=EITHER_SIDE),
    "lstsq": Operation(
        a=RECTANGLE,
        b=Read("m, r?"),
        x=Written("n, r?"),
        residuals=Written("r", REAL, optional=True),
        ranks=RANKS,
        info=Info(),
    ),
}

EIGENVALUES, SINGULAR_VALUES = Written("n", REAL), Written("min(m, n)", REAL)
SOME_VALUES, SOME_VECTORS = Written("end - first", REAL), Written("n, end - first", optional=True)
SPECTRAL = {
    "eigh": Operation(
        a=TRIANGLE, values=EIGENVALUES, vectors=Written("n, n", optional=True, in_place=True), info=Info()
    ),
    "eigh_generalized": Operation(
        a=TRIANGLE,
        b=TRIANGLE,
        values=EIGENVALUES,
        vectors=Written("n, n", optional=True),
        info=Info(cause="paired with a b that is not positive definite"),
    ),
    "eigh_range": Operation(a=TRIANGLE, values=SOME_VALUES, vectors=SOME_VECTORS, info=Info()),
    "eigh_band": Operation(band=Read("k, n"), values=SOME_VALUES, vectors=SOME_VECTORS, info=Info()),
    "svd": Operation(
        a=RECTANGLE,
        values=SINGULAR_VALUES,
        u=Written("m, m if extent == SHEAF_FULL else min(m, n)", optional=True),
        vh=Written("n if extent == SHEAF_FULL else min(m, n), n", optional=True),
        info=Info(),
    ),
    "svd_truncated": Operation(
        a=RECTANGLE,
        values=SINGULAR_VALUES,
        u=Written("m, min(m, n)", optional=True),
        vh=Written("min(m, n), n", optional=True),
        ranks=RANKS,
        info=Info(),
    ),
    "rank_each": Operation(
        a=RECTANGLE, tolerances=TOLERANCES, values=SINGULAR_VALUES, ranks=RANKS, info=Info()
    ),
    "pinv": Operation(a=RECTANGLE, inverse=Written("n, m"), ranks=RANKS, info=Info()),
    "pinv_each": Operation(
        a=RECTANGLE, tolerances=TOLERANCES, inverse=Written("n, m"), ranks=RANKS, info=Info()
    ),
}

OPERATIONS = {f"sheaf_{name}": x for name, x in (BLAS | FACTOR | QR | SPECTRAL).items()}
