#include "support/lapack.h"

/* Fortran takes the length of each character argument after the others. */
typedef void generator(const int *m, const int *n, const char *distribution, int *seed, const char *symmetry,
                       double *values, const int *mode, const double *condition, const double *largest,
                       const int *below, const int *above, const char *packing, void *a, const int *ld,
                       void *work, int *info, size_t, size_t, size_t);
generator dlatms_, zlatms_;
void zgeqrt_(const int *m, const int *n, const int *block, number *a, const int *ld_a, number *t,
             const int *ld_t, number *work, int *info);
void zunmqr_(const char *side, const char *trans, const int *m, const int *n, const int *k, number *a,
             const int *ld_a, const number *tau, number *c, const int *ld_c, number *work, const int *room,
             int *info, size_t, size_t);
void zlarft_(const char *direction, const char *storage, const int *n, const int *k, number *v,
             const int *ld_v, const number *tau, number *t, const int *ld_t, size_t, size_t);
void zlarfb_(const char *side, const char *trans, const char *direction, const char *storage, const int *m,
             const int *n, const int *k, const number *v, const int *ld_v, const number *t, const int *ld_t,
             number *c, const int *ld_c, number *work, const int *ld_work, size_t, size_t, size_t, size_t);
void zgelsy_(const int *m, const int *n, const int *sides, number *a, const int *ld_a, number *b,
             const int *ld_b, int *permutation, const double *rcond, int *rank, number *work, const int *room,
             double *real_work, int *info);
void ztrcon_(const char *kind, const char *triangle, const char *diagonal, const int *n, const number *a,
             const int *ld, double *rcond, number *work, double *real_work, int *info, size_t, size_t,
             size_t);
void dsyev_(const char *job, const char *triangle, const int *n, void *a, const int *ld, double *values,
            void *work, const int *room, int *info, size_t, size_t);
void zheev_(const char *job, const char *triangle, const int *n, void *a, const int *ld, double *values,
            void *work, const int *room, void *real_work, int *info, size_t, size_t);
void zhegv_(const int *form, const char *job, const char *triangle, const int *n, void *a, const int *ld_a,
            void *b, const int *ld_b, double *values, void *work, const int *room, void *real_work, int *info,
            size_t, size_t);
typedef void real_svd(const char *job_u, const char *job_v, const int *m, const int *n, void *a,
                      const int *ld_a, void *values, void *u, const int *ld_u, void *vh, const int *ld_vh,
                      void *work, const int *room, int *info, size_t, size_t);
typedef void complex_svd(const char *job_u, const char *job_v, const int *m, const int *n, void *a,
                         const int *ld_a, void *values, void *u, const int *ld_u, void *vh, const int *ld_vh,
                         void *work, const int *room, void *real_work, int *info, size_t, size_t);
real_svd sgesvd_, dgesvd_;
complex_svd cgesvd_, zgesvd_;

/* Workspace for the blocked routines on sides up to `side`. */
static matrix work_for(int side)
{
    return zeros(side < SHEAF_QR_BLOCK ? 8 * side + 8 : 40 * side + 5000, 1);
}

matrix lapack_latms(sheaf_type type, int rows, int cols, bool hermitian, double *values, random_state seed)
{
    const matrix a = zeros(rows, cols);
    if (!element_count(a))
        return a;
    const sheaf_type wide = is_complex(type) ? SHEAF_C128 : SHEAF_F64;
    int digits[] = {draw_below(&seed, 4096), draw_below(&seed, 4096), draw_below(&seed, 4096), 1}, info;
    const int as_given = 0, below = rows - 1, above = cols - 1;
    const double unused = 1;
    void *typed = zeros(rows, cols).values;
    (is_complex(type) ? zlatms_ : dlatms_)(&rows, &cols, "S", digits, hermitian ? "H" : "N", values,
                                           &as_given, &unused, &unused, &below, &above, "N", typed, &rows,
                                           work_for(max32(rows, cols)).values, &info, 1, 1, 1);
    expect(!info, "LAPACK's latms failed with %d", info);
    load_numbers(wide, a.values, typed, 1, element_count(a));
    return a;
}

matrix lapack_geqrt(matrix a)
{
    const int steps = min32(a.rows, a.cols);
    const matrix t = zeros(min32(steps, SHEAF_QR_BLOCK), steps);
    int info;
    if (steps)
        zgeqrt_(&a.rows, &a.cols, &t.rows, a.values, &a.rows, t.values, &t.rows, zeros(t.rows, a.cols).values,
                &info);
    return t;
}

matrix lapack_unmqr(sheaf_side side, sheaf_transpose trans, matrix a, matrix tau, matrix c)
{
    const matrix result = copy_of(c), work = work_for(side == SHEAF_LEFT ? c.cols : c.rows);
    int info;
    if (element_count(c) && tau.rows)
        zunmqr_(side == SHEAF_LEFT ? "L" : "R", trans == SHEAF_NO_TRANS ? "N" : "C", &c.rows, &c.cols,
                &tau.rows, a.values, &a.rows, tau.values, result.values, &c.rows, work.values, &work.rows,
                &info, 1, 1);
    return result;
}

matrix lapack_larft(sheaf_direction direction, sheaf_storage storage, matrix v, matrix tau)
{
    const matrix t = zeros(tau.rows, tau.rows);
    if (tau.rows)
        zlarft_(direction == SHEAF_FORWARD ? "F" : "B", storage == SHEAF_BY_COLUMNS ? "C" : "R",
                storage == SHEAF_BY_COLUMNS ? &v.rows : &v.cols, &tau.rows, v.values, &v.rows, tau.values,
                t.values, &t.rows, 1, 1);
    return t;
}

matrix lapack_larfb(sheaf_side side, sheaf_transpose trans, sheaf_direction direction, sheaf_storage storage,
                    matrix v, matrix t, matrix c)
{
    const matrix result = copy_of(c), work = zeros(side == SHEAF_LEFT ? c.cols : c.rows, t.rows);
    if (element_count(c) && t.rows)
        zlarfb_(side == SHEAF_LEFT ? "L" : "R", trans == SHEAF_NO_TRANS ? "N" : "C",
                direction == SHEAF_FORWARD ? "F" : "B", storage == SHEAF_BY_COLUMNS ? "C" : "R", &c.rows,
                &c.cols, &t.rows, v.values, &v.rows, t.values, &t.rows, result.values, &c.rows, work.values,
                &work.rows, 1, 1, 1, 1);
    return result;
}

least_squares lapack_gelsy(matrix a, matrix b, double rcond)
{
    least_squares result = {zeros(a.cols, b.cols), 0, 1, 0};
    if (!element_count(a))
        return result;
    /* Without a right-hand side, gelsy would not find the rank. */
    const matrix factors = copy_of(a), sides = zeros(max32(a.rows, a.cols), max32(1, b.cols));
    const matrix work = work_for(max32(sides.rows, sides.cols));
    for (int j = 0; j < b.cols; j++)
        for (int i = 0; i < b.rows; i++)
            *at(sides, i, j) = *at(b, i, j);
    double *real_work = scratch(sizeof *real_work * 2 * a.cols), reciprocal;
    int *permutation = scratch(sizeof *permutation * a.cols), info;
    zgelsy_(&a.rows, &a.cols, &sides.cols, factors.values, &a.rows, sides.values, &sides.rows, permutation,
            &rcond, &result.rank, work.values, &work.rows, real_work, &info);
    ztrcon_("1", "U", "N", &result.rank, factors.values, &a.rows, &reciprocal, work.values, real_work, &info,
            1, 1, 1);
    const matrix rest =
        block_of(factors, result.rank, result.rank, a.rows - result.rank, a.cols - result.rank);
    result.x = block_of(sides, 0, 0, a.cols, b.cols);
    result.condition = 1 / reciprocal;
    result.dropped = frobenius_norm(triangle_of(rest, rest.rows, rest.cols, SHEAF_UPPER, SHEAF_NON_UNIT));
    return result;
}

/* A copy in `type`. */
static void *stored_as(sheaf_type type, matrix a)
{
    void *typed = zeros(a.rows, a.cols).values;
    store_numbers(type, typed, 1, a.values, element_count(a));
    return typed;
}

matrix lapack_eigenvalues(sheaf_type type, matrix a, const matrix *b)
{
    const int n = a.rows, form = 1;
    const matrix result = zeros(n, 1), work = work_for(n);
    double *values = scratch(sizeof *values * n);
    int info = 0;
    if (n && b)
        zhegv_(&form, "N", "L", &n, stored_as(SHEAF_C128, a), &n, stored_as(SHEAF_C128, *b), &n, values,
               work.values, &work.rows, zeros(n, 2).values, &info, 1, 1);
    else if (n && is_complex(type))
        zheev_("N", "L", &n, stored_as(SHEAF_C128, a), &n, values, work.values, &work.rows,
               zeros(n, 2).values, &info, 1, 1);
    else if (n)
        dsyev_("N", "L", &n, stored_as(SHEAF_F64, a), &n, values, work.values, &work.rows, &info, 1, 1);
    expect(!info, "LAPACK's eigensolver failed with %d", info);
    load_numbers(SHEAF_F64, result.values, values, 1, n);
    return result;
}

matrix lapack_singular_values(sheaf_type type, matrix a)
{
    const int steps = min32(a.rows, a.cols), one = 1;
    const matrix result = zeros(steps, 1), work = work_for(a.rows + a.cols);
    void *values = zeros(steps, 1).values, *typed = stored_as(type, a);
    int info = 0;
    if (steps && is_complex(type))
        (is_single(type) ? cgesvd_ : zgesvd_)("N", "N", &a.rows, &a.cols, typed, &a.rows, values, NULL, &one,
                                              NULL, &one, work.values, &work.rows, zeros(steps, 3).values,
                                              &info, 1, 1);
    else if (steps)
        (is_single(type) ? sgesvd_ : dgesvd_)("N", "N", &a.rows, &a.cols, typed, &a.rows, values, NULL, &one,
                                              NULL, &one, work.values, &work.rows, &info, 1, 1);
    expect(!info, "LAPACK's gesvd failed with %d", info);
    load_numbers(real_type(type), result.values, values, 1, steps);
    return result;
}
