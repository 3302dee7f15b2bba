"""A sparse matrix times dense vectors.

On the host, a product first looks at any indices that others could have changed. A GPU would have to wait for
that, so it goes by a plan, which has a copy of them. A plan also saves it from sorting by the rows of op(A).
"""

from typing import NamedTuple

import numpy as np

from .. import _native
from .._contexts import NEEDS_WARM_UP, Context, current_context, keep_for_graphs
from .._libraries import Array, Library
from .._options import CONJ_TRANS, NO_TRANS, TRANS
from ._algebra import Stored
from ._pattern import Pattern

WORD = np.dtype(np.int64)


class Plan(NamedTuple):
    handle: object
    storage: Array  # an array, so that the plan outlasts the thread and the context that made it


def conjugate(library: Library, values: Array) -> Array:
    return library.admit(values.conj(), "values")  # PyTorch only notes it


def goes_by_plan(pattern: Pattern) -> bool:
    return pattern.device != "cpu"


def _make_plan(a: Stored, trans: int, context: Context) -> Plan:
    pattern, values = a
    if context.capturing:
        raise RuntimeError(NEEDS_WARM_UP)
    pattern.check_if_shared(values)
    library, described = pattern.library, pattern.describe(values)
    size = _native.sparse_plan_bytes(context.handle, trans, described)
    storage = library.empty((-(-size // WORD.itemsize),), WORD, values)
    return Plan(_native.sparse_plan(context.handle, trans, described, library.export(storage)), storage)


def _plan_for(a: Stored, transposed: bool, context: Context) -> Plan | None:
    """Checked indices of the matrix's own need none, if the rows of op(A) lie together."""
    pattern = a.pattern
    if pattern.known and not pattern.shared and (pattern.cols if transposed else pattern.rows) is None:
        return None
    plan = pattern.plans.get(transposed) or _make_plan(a, TRANS if transposed else NO_TRANS, context)
    # CuPy sorts such a matrix in place when it sees fit, and the values would leave a plan behind.
    is_cupys = pattern.shared and pattern.library.name == "CuPy" and pattern.format != "bsr"
    if not (is_cupys and pattern.may_be_sorted_in_place):
        pattern.plans[transposed] = plan
    return plan


def multiply(a: Stored, transposed: bool, conjugated: bool, x: Array) -> Array:
    pattern, values = a
    if values.ndim == 2 and len(values) != 1 and tuple(x.shape[:-2]) not in ((), (1,), (len(values),)):
        raise ValueError(f"x's batch is {tuple(x.shape[:-2])}, but the matrix's is ({len(values)},)")
    if conjugated and not transposed:
        values = conjugate(pattern.library, values)
    trans = (CONJ_TRANS if conjugated else TRANS) if transposed else NO_TRANS
    handle = None
    if goes_by_plan(pattern):
        context = current_context(pattern.library, pattern.device)
        plan = _plan_for(a, transposed, context)
        handle = plan and plan.handle
        if context.capturing:
            keep_for_graphs(plan or pattern)
    try:
        return _native.sparse_multiply(pattern.described or pattern.for_products(), handle, trans, values, x)
    except ValueError:
        if handle or pattern.trusted:
            raise
    pattern.check(a.values)  # which names a bad index, or finds that SciPy has dropped entries
    return _native.sparse_multiply(pattern.for_products(), None, trans, values, x)
