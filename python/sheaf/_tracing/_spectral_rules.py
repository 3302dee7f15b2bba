"""The derivatives of eigenvalues, singular values and their vectors.

Values count as repeated if they lie within their errors of each other. Their vectors then do not turn among
themselves, nor do those that complete a full basis.
"""

import operator

import numpy as np

from .._native import dense
from ._batches import DOWN, Batch, run
from ._linear import ZERO, Linear
from ._point import Point, Rule, Tangents
from ._signatures import anywhere, choose, shorter

ANCHOR = 0.9  # of a vector's largest modulus; see spectral.h
SPARE, MARGIN = 3, 2.5  # of a gap's error


def _errors(projected: Batch, values: Batch) -> tuple[Batch, Batch]:
    """From the matrix in the basis of the vectors: rows of the values' errors, and of their parts in a gap's.

    Rounding splits a repeated value only by the residuals among its own vectors, so a gap's error has the
    share of those that are near. A few more count, since a few residuals may be small by chance.
    """
    values = values.constant()
    residuals = projected - projected.pattern(0, 1, 0) * values
    sums = residuals.column_norms(dense.NORM_FROBENIUS) + residuals.H.column_norms(dense.NORM_FROBENIUS)
    rounding = abs(values.H) * float(4 * np.finfo(values.dtype).eps)
    errors = sums + rounding
    near = (errors + errors.H > abs(values.H - values)).total(DOWN)
    share = (near + SPARE).over(values.filled(values.sides[0], 1, 1).total(DOWN) + SPARE)
    return errors, sums * share.combine(operator.pow, 0.5) * MARGIN + rounding


def _reciprocals(x: Batch, errors: Batch) -> Batch:
    """0 where x is lost in its error."""
    return x.filled(1, 1, 1).over(x, abs(x.constant()) > errors)


def _phases(v: Batch, dv: Linear) -> Linear:
    """The row of i·θ by which the vectors must turn, so that their first large entries stay real."""
    m, _ = v.sides
    sizes = abs(v.constant())
    least = sizes.column_norms(dense.NORM_MAX) * float(ANCHOR * (1 - 16 * np.finfo(v.dtype).eps))
    large = sizes > least
    anchors = large.where(-(large.filled(m, m, 0).pattern(1, 0, 0) @ large > 0) + 1)
    moved = dv.inner(anchors.over((v.real * anchors).total(DOWN)), DOWN)
    return moved.real - moved


def _with_phases(v: Batch, dv: Linear) -> Linear:
    return dv + _phases(v, dv).scaling(v, DOWN) if v.is_complex else dv


def _eigenvalue_errors(p: Point, w: Batch, v: Batch) -> Batch:
    whole, v = run("copy_hermitian", p.inputs[0].constant(), triangle=p.options["triangle"])[0], v.constant()
    return _errors(v.H @ (whole @ v), w)[1]


def eigh(p: Point) -> Tangents:
    """Also of A·x = λ·B·x."""
    (w, v), da, db = p.results, p.tangents[0], (*p.tangents, ZERO)[1]
    yield (da @ v - (db @ v) * w.H).inner(v, DOWN).real.H
    errors, stretch = _eigenvalue_errors(p, w, v), (v.H @ db @ v).hermitian() * 0.5
    turn = (v.H @ da @ v).hermitian() - (stretch * (w + w.H) if stretch else ZERO)
    yield _with_phases(v, v @ (turn * _reciprocals(w.H - w, errors + errors.H) - stretch))


def eigh_range(p: Point) -> Tangents:
    """The vectors' change needs all the others."""
    (w, v), (da,), first, end = p.results, p.tangents, p.options["first"], p.options["end"]
    yield (da @ v).inner(v, DOWN).real.H
    all_w, all_v = run("eigh", p.inputs[0], triangle=p.options["triangle"], vectors=True)

    def chosen(column: Batch) -> Batch:
        return w.like(column.resized(end, 1).values.reshape((-1, end))[:, first:].reshape(w.values.shape)).H

    errors = _eigenvalue_errors(p, all_w, all_v).H
    gaps = _reciprocals(chosen(all_w) - all_w, chosen(errors) + errors)
    yield _with_phases(v, all_v @ ((all_v.H @ (da.hermitian() @ v)) * gaps))


def _anchoring(u: Batch, du: Linear, v: Batch, dv: Linear) -> Linear:
    """The phases are V's if m >= n, and else U's."""
    (m, k), (n, _), total = u.sides, v.sides, ZERO
    for x, dx, members in (v, dv, m >= n), (u, du, m < n):
        if anywhere(members):
            sides = choose(members, k, 0), k
            total += _phases(x.resized(*sides), dx.resized(x.sides, sides))
    return total


def _extended(whole: Batch, thin: Batch, change: Linear) -> Linear:
    """The change of a basis whose further columns only stay orthogonal to the first."""
    if not anywhere(whole.sides[1] > thin.sides[1]):
        return change
    rest = whole - thin.resized(*whole.sides)
    return change.resized(thin.sides, whole.sides) - thin @ (change.H @ rest)


def svd(p: Point) -> Tangents:
    """The Hermitian part of Uᴴ·dA·V turns U and V together, and the skew part against each other."""
    (a,), (s, whole_u, vh), (da,), (m, n) = p.inputs, p.results, p.tangents, p.inputs[0].sides
    k = shorter(m, n)
    u, v = whole_u.resized(m, k), vh.resized(k, n).H
    yield (da @ v).inner(u, DOWN).real.H
    errors, of_gaps = _errors(u.constant().H @ (a.constant() @ v.constant()), s)
    both, inverses = errors + errors.H, _reciprocals(s.H, errors)
    moved = da @ v
    projected = u.H @ moved
    together = projected.hermitian() * _reciprocals(s.H - s, of_gaps + of_gaps.H)
    apart = (projected - projected.H) * (_reciprocals(s.H + s, both) * 0.5)
    du, dv = u @ (together + apart), v @ (together - apart)
    du += (moved - u @ projected) * inverses if anywhere(m > k) else ZERO
    dv += (da.H @ u - v @ projected.H) * inverses if anywhere(n > k) else ZERO
    if a.is_complex:
        phases = _anchoring(u, du, v, dv)
        du, dv = du + phases.scaling(u, DOWN), dv + phases.scaling(v, DOWN)
    yield _extended(whole_u, u, du)
    yield _extended(vh.H, v, dv).H


RULES: dict[str, Rule] = {"eigh": eigh, "eigh_generalized": eigh, "eigh_range": eigh_range, "svd": svd}
