/* Eigenvalues and the SVD with a matrix in each lane, in the steps of spectral/spectrum.c. A lane is declined
 * if it is not finite or near overflow, needs a scaled reflector, does not converge, or lacks room for its
 * results. */
#ifndef SHEAF_CPU_SPECTRAL_LANES_SPECTRUM_H
#define SHEAF_CPU_SPECTRAL_LANES_SPECTRUM_H

#include "cpu/spectral/finish.h"
#include "cpu/spectral/lanes/reduce.h"
#include "cpu/spectral/lanes/sweeps.h"

enum { VALUES, LEFT, RIGHT, OUTPUTS };

/* A task, and what a thread need find out only once. */
typedef struct spectrum_job {
    const spectrum_task *task;
    sequence outputs[OUTPUTS];
    bool wanted[OUTPUTS], vectors;
} spectrum_job;

static spectrum_job spectrum_job_of(const spectrum_task *t)
{
    const bool left = t->left.rows && t->left.cols, right = t->right.rows && t->right.cols;
    return (spectrum_job){t,
                          {sequence_of(&t->values), sequence_of(&t->left), sequence_of(&t->right)},
                          {true, left, right},
                          left || right};
}

enum { LANE_SPECTRUM_ENTRIES = LANE_SPECTRUM_BYTES / PACK_BYTES };

INLINE bool spectrum_fits_lanes(const spectrum_task *t, const member *a)
{
    const int64_t m = max32(a->rows, a->cols), n = min32(a->rows, a->cols);
    /* A lane's sums are plain. A pseudo-inverse would invert their error, if it passed for a singular value.
     */
    const int32_t tallest = t->inverts ? PLAIN_TERMS / 4 : PLAIN_TERMS;
    return n && n <= LANE_SPECTRUM_ORDER && m <= tallest && m * (t->full ? m : n) <= LANE_SPECTRUM_ENTRIES;
}

/* F and U, each with a spare row; R and P; and six lists. */
static size_t lane_spectrum_bytes(int64_t m, int64_t n)
{
    n = min64(n, LANE_SPECTRUM_ORDER);
    return (size_t)(2 * (min64(m * m, LANE_SPECTRUM_ENTRIES) + m) + 2 * (n + 1) * n + 6 * n) * PACK_BYTES;
}

/* Where one output lies in each lane. */
typedef struct lane_output {
    real *data[LANES];
    ptrdiff_t row_step[LANES], col_step[LANES];
} lane_output;

/* Returns the lanes where output `o` is smaller than rows × cols. */
INLINE unsigned find_output(lane_output *out, const spectrum_job *own, int o, const group *g, int32_t rows,
                            int32_t cols)
{
    const sequence *s = &own->outputs[o];
    const bool ragged = view_is_ragged(s->v);
    unsigned lacking = 0;
    member m = s->first;
    for (int l = 0; own->wanted[o] && l < LANES; l++) {
        if (ragged)
            m = view_member(s->v, g->members[l]);
        out->data[l] = ragged ? (real *)m.data : member_address(s, g->members[l]);
        out->row_step[l] = (ptrdiff_t)m.row_step * (o == VALUES ? 1 : PARTS);
        out->col_step[l] = (ptrdiff_t)m.col_step * PARTS;
        lacking |= (unsigned)(m.rows < rows || m.cols < cols) << l;
    }
    return lacking;
}

/* Loads F, and divides it by the power of two in *unit. Returns the lanes to decline. */
INLINE unsigned prepare_lanes(bool tiny, bool hermitian, const matrix *f, const group *g, bool conjugated,
                              vector *unit)
{
    const member *a = &g->shapes[0];
    const part loaded = hermitian ? PART_LOWER : PART_ALL;
    const bool wide = !tiny && a->rows < a->cols;
    if (wide) {
        group turned = *g;
        turned.shapes[0].row_step = a->col_step;
        turned.shapes[0].col_step = a->row_step;
        load_stack(false, f, &turned, 0, loaded);
    } else {
        load_stack(tiny, f, g, 0, loaded);
    }
    if (conjugated != wide)
        conjugate_stack(f, loaded);
    vector largest = splat(REAL_MIN), marks = splat(0);
    for (int32_t j = 0; j < f->cols; j++) {
        if (IS_COMPLEX && hermitian)
            store(address(f, j, j) + LANES, splat(0));
        vector sum = splat(0);
        for (int32_t i = hermitian ? j : 0; i < f->rows; i++)
            sum += magnitude(get(address(f, i, j)));
        largest = maximum(sum, largest);
        marks += sum;
    }
    *unit = (vector)((int_vector)largest & (int_vector)splat(INFINITY));
    const vector factor = (vector)((int_vector)splat(1) - (int_vector)*unit + (int_vector)splat(1));
    for (int32_t j = 0; j < f->cols; j++)
        for (int32_t i = hermitian ? j : 0; i < f->rows; i++)
            put(address(f, i, j), scaled(get(address(f, i, j)), factor));
    return ALL_LANES & ~mask_bits(GREATER(splat(REAL_MAX / 8), marks));
}

/* Gives column j of `shorter` its sign, and returns the factor that did so. */
INLINE pack turn_lane_vector(const matrix *shorter, int32_t n, int32_t j)
{
    real *column = address(shorter, 0, j);
    vector largest = splat(0);
    for (int32_t i = 0; i < n; i++)
        largest = maximum(plus_square(splat(0), get_at(column, i)), largest);
    const vector least = (real)LEADING_SHARE * largest;
    pack leader = zeros();
    for (int32_t i = n - 1; i >= 0; i--) {
        const pack x = get_at(column, i);
        leader = choose_pack(GREATER(least, plus_square(splat(0), x)), leader, x);
    }
    if (!IS_COMPLEX)
        return (pack){choose(GREATER(leader.re, splat(0)), splat(1), splat(-1)), splat(0)};
    const pack phase = scaled(conjugate(leader), 1 / square_root(plus_square(splat(0), leader)));
    for (int32_t i = 0; i < n; i++) {
        const pack x = get_at(column, i), turned = product(x, phase);
        const mask leads = EQUAL(x.re, leader.re) & EQUAL(x.im, leader.im);
        put_at(column, i, (pack){turned.re, choose(leads, splat(0), turned.im)});
    }
    return phase;
}

/* Column places[l] of each lane's output becomes `factor` times a column of a stack, with no negative zeros.
 */
INLINE void write_lane_vector(const lane_output *out, const lane_int *places, real *column, int32_t rows,
                              pack factor, bool conjugated)
{
    for (int32_t i = 0; i < rows; i++) {
        const pack x = product(get_at(column, i), factor);
        put_at(column, i, plus(conjugated ? conjugate(x) : x, zeros()));
    }
    real *lines[LANES];
    bool contiguous = true;
    UNROLLED
    for (int l = 0; l < LANES; l++) {
        lines[l] = out->data[l] + places[l] * out->col_step[l];
        contiguous &= out->row_step[l] == PARTS;
    }
    if (contiguous) {
        move_across(OUTWARD, lines, 0, rows, column, PACK_REALS, LANES);
        return;
    }
    for (int32_t i = 0; i < rows; i++) {
        UNROLLED
        for (int l = 0; l < LANES; l++)
            store_scalar(lines[l] + i * out->row_step[l], 1, load_scalar(column + i * PACK_REALS + l, LANES));
    }
}

/* A group on its way: 1/unit times A, or its adjoint, is longer·diag(d)·shorterᴴ. */
typedef struct lane_spectrum {
    vector unit, *d;
    lane_output outputs[OUTPUTS];
    matrix longer, shorter;
    int long_side, short_side; /* LEFT and RIGHT, in some order */
} lane_spectrum;

/* How many values come before value j. Ties keep their order. */
INLINE int_vector place_of_value(bool hermitian, const vector *d, int32_t n, int32_t j)
{
    const vector own = hermitian ? d[j] : -absolute(d[j]), one = (vector)((int_vector){0} + 1);
    int_vector place = (int_vector){0} + j;
    for (int32_t i = 0; i < j; i++)
        place -= (int_vector)choose(GREATER(hermitian ? d[i] : -absolute(d[i]), own), one, splat(0));
    for (int32_t i = j + 1; i < n; i++)
        place += (int_vector)choose(GREATER(own, hermitian ? d[i] : -absolute(d[i])), one, splat(0));
    return place;
}

OUT_OF_LINE void cut_lanes_at_rank(const spectrum_task *t, const group *g, const lane_spectrum *s, int32_t n)
{
    real sorted[LANES][LANE_SPECTRUM_ORDER];
    for (int32_t j = 0; j < n; j++) {
        const int_vector place = place_of_value(false, s->d, n, j);
        for (int l = 0; l < LANES; l++)
            sorted[l][place[l]] = MATH(fabs)(s->d[j][l]);
    }
    for (int l = 0; l < g->count; l++)
        cut_at_rank(t, g->members[l], sorted[l], n, -MATH(ilogb)(s->unit[l]));
}

INLINE void finish_lanes(bool hermitian, const spectrum_job *own, const group *g, const lane_spectrum *s,
                         int32_t m, int32_t n)
{
    const spectrum_task *t = own->task;
    const lane_output *values = &s->outputs[VALUES];
    const pack one = broadcast((scalar){1, 0});
    for (int32_t j = 0; j < max32(n, s->longer.cols); j++) {
        lane_int places[LANES];
        const int_vector place = j < n ? place_of_value(hermitian, s->d, n, j) : (int_vector){0} + j;
        memcpy(places, &place, sizeof places);
        pack factor = one;
        if (j < n) {
            const vector value = (hermitian ? s->d[j] + 0 : absolute(s->d[j])) * s->unit;
            UNROLLED
            for (int l = 0; l < LANES; l++)
                values->data[l][places[l] * values->row_step[l]] = value[l];
            if (!own->vectors)
                continue;
            const pack phase = turn_lane_vector(&s->shorter, n, j);
            if (own->wanted[s->short_side])
                write_lane_vector(&s->outputs[s->short_side], places, address(&s->shorter, 0, j), n,
                                  IS_COMPLEX ? one : phase, own->outputs[s->short_side].v->conjugated);
            factor = scaled(phase, choose(GREATER(splat(0), s->d[j]), splat(-1), splat(1)));
        }
        if (!hermitian && own->wanted[s->long_side])
            write_lane_vector(&s->outputs[s->long_side], places, address(&s->longer, 0, j), m, factor,
                              own->outputs[s->long_side].v->conjugated);
    }
    report_success(&(report){.info = t->info}, g);
    if (!hermitian && t->ranks)
        cut_lanes_at_rank(t, g, s, n);
}

INLINE real *take_packs(real **scratch, ptrdiff_t count)
{
    *scratch += count * PACK_REALS;
    return *scratch - count * PACK_REALS;
}

INLINE matrix take_stack(real **scratch, int32_t rows, int32_t cols)
{
    return stack_at(take_packs(scratch, (ptrdiff_t)(rows + 1) * cols), rows, cols);
}

/* F = Q·R, with a copy of R in `square`. Returns the lanes that need scaling. */
OUT_OF_LINE unsigned shorten_lanes(const matrix *f, real *taus, const matrix *square, lookahead *ahead)
{
    const unsigned declined = factor_any_qr_lanes(f, f->cols, taus, ahead);
    for (int32_t j = 0; j < f->cols; j++)
        for (int32_t i = 0; i < f->cols; i++)
            put(address(square, i, j), i <= j ? get(address(f, i, j)) : zeros());
    return declined;
}

/* U = Q·[square 0; 0 I]. */
OUT_OF_LINE void lengthen_lanes(const matrix *f, const real *taus, const matrix *square, const matrix *result)
{
    const matrix u = stack_at(result->data, result->rows, result->cols);
    set_identity_stack(&u);
    for (int32_t j = 0; j < f->cols; j++)
        memcpy(address(&u, 0, j), address(square, 0, j), (size_t)f->cols * PACK_BYTES);
    for (int32_t k = f->cols - 1; k >= 0; k--) {
        const lane_reflectors h = one_lane_reflector(f, taus, k, false);
        reflect_lanes(1, &h, &u, k, 0, NULL);
    }
}

INLINE unsigned spectrum_stack(bool tiny, bool hermitian, int32_t m, int32_t n, job *j, const group *g)
{
    const spectrum_job *own = j->task;
    const spectrum_task *t = own->task;
    const bool wide = m > n && g->shapes[0].rows == n;
    const int32_t long_cols = t->full ? m : n;
    lane_spectrum s;
    s.long_side = wide ? RIGHT : LEFT;
    s.short_side = wide ? LEFT : RIGHT;
    unsigned declined = find_output(&s.outputs[VALUES], own, VALUES, g, n, 1) |
                        find_output(&s.outputs[s.short_side], own, s.short_side, g, n, n);
    if (!hermitian)
        declined |= find_output(&s.outputs[s.long_side], own, s.long_side, g, m, long_cols);

    real *scratch = j->work->scratch;
    lane_reduction r;
    r.p = take_stack(&scratch, n, n);
    r.f = take_stack(&scratch, n, n);
    r.f.data = hermitian ? address(&r.p, 0, 1) : r.f.data;
    r.left_tau = take_packs(&scratch, n);
    r.right_tau = take_packs(&scratch, n);
    r.work = take_packs(&scratch, n);
    r.d = s.d = (vector *)take_packs(&scratch, n);
    r.e = (vector *)take_packs(&scratch, n);
    real *taus = take_packs(&scratch, n);
    const matrix f = m > n ? take_stack(&scratch, m, n) : r.f;
    declined |= prepare_lanes(tiny, hermitian, &f, g, t->a.conjugated, &s.unit);
    if (m > n && !declined) {
        const matrix square = r.f;
        declined = shorten_lanes(&f, taus, &square, &j->ahead);
    }
    if (RARELY(declined) ||
        RARELY(declined = hermitian ? tridiagonalize_lanes(&r, n) : bidiagonalize_lanes(&r, n)))
        return declined;

    const bool wants_longer = !hermitian && own->wanted[s.long_side];
    if (own->vectors)
        form_lane_q(&r.p, n, r.right_tau, 1);
    if (wants_longer)
        form_lane_q(&r.f, n, r.left_tau, 0);
    s.shorter = block(&r.p, 0, 0, own->vectors ? n : 0, n);
    s.longer = block(&r.f, 0, 0, wants_longer ? n : 0, n);
    r.e[n - 1] = splat(0);
    declined = iterate_lanes(&(lane_diagonals){r.d, r.e, s.longer, s.shorter, NULL}, n, !hermitian);
    if (RARELY(declined))
        return declined;
    if (m > n && wants_longer) {
        const matrix square = r.f, u = s.longer = take_stack(&scratch, m, long_cols);
        lengthen_lanes(&f, taus, &square, &u);
    }
    finish_lanes(hermitian, own, g, &s, m, n);
    return 0;
}

OUT_OF_LINE unsigned eigh_group(job *j, const group *g)
{
    return spectrum_stack(false, true, g->shapes[0].rows, g->shapes[0].rows, j, g);
}

OUT_OF_LINE unsigned svd_group(job *j, const group *g)
{
    const member *a = &g->shapes[0];
    return spectrum_stack(false, false, max32(a->rows, a->cols), min32(a->rows, a->cols), j, g);
}

#endif
