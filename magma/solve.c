/* LU and Cholesky factorizations, and solves with them. They wait for the queue where MAGMA's do. */
#include "dense.h"

/* Up to this order, MAGMA's LU of square matrices only queues its work. */
enum { QUEUED_ORDER = 32 };

static sheaf_batch need_rectangle(call *c, extent *m, extent *n, operand a)
{
    READ_EXTENTS(c, m, n, &a.ld);
    need_size(c, *m, 1);
    need_size(c, *n, 2);
    return need_matrix(c, a, *m, *n, 1, 3);
}

/* Sheaf would refuse this only in a later step, when an earlier one has changed the matrices. */
static void need_apart(call *c, const sheaf_batch *output, const sheaf_batch *input, int position)
{
    need(c, output->pointers != input->pointers || c->count <= 0 || !output->rows || !output->cols, position);
}

magma_int_t run_getrf(call c, extent m, extent n, operand a, magma_int_t **ipiv, magma_int_t *info)
{
    const sheaf_batch lu = need_rectangle(&c, &m, &n, a);
    /* There is no array of each min(m, n), but only that many pivots are written. */
    const sheaf_batch pivots = need_columns(&c, SHEAF_I32, ipiv, m.most <= n.most ? m : n, 5);
    need_info(&c, info, 6);
    need(&c, c.count >= 0, 7);
    RUN(&c, sheaf_getrf, &lu, &pivots, info);
    if (m.varies || m.most != n.most || n.most > QUEUED_ORDER)
        wait_for_queue(&c);
    return end(&c);
}

magma_int_t run_getrf_nopiv(call c, extent m, extent n, operand a, magma_int_t *info)
{
    const sheaf_batch lu = need_rectangle(&c, &m, &n, a);
    need_info(&c, info, 5);
    need(&c, c.count >= 0, 6);
    RUN(&c, sheaf_getrf_nopivot, &lu, 0, NULL, info);
    wait_for_queue(&c);
    return end(&c);
}

magma_int_t run_getrs(call c, magma_trans_t trans, magma_int_t n, magma_int_t nrhs, operand a,
                      magma_int_t **ipiv, operand b)
{
    need_flag(&c, trans, MagmaNoTrans, MagmaConjTrans, 1);
    need(&c, n >= 0, 2);
    need(&c, nrhs >= 0, 3);
    const sheaf_batch lu = need_matrix(&c, a, fixed(n), fixed(n), 1, 4);
    const sheaf_batch pivots = need_columns(&c, SHEAF_I32, ipiv, fixed(n), 6);
    const sheaf_batch x = need_matrix(&c, b, fixed(n), fixed(nrhs), 1, 7);
    need(&c, c.count >= 0, 9);
    RUN(&c, sheaf_getrs, (sheaf_transpose)trans, &lu, &pivots, &x);
    return end(&c);
}

magma_int_t run_gesv(call c, magma_int_t n, magma_int_t nrhs, operand a, magma_int_t **ipiv, operand b,
                     magma_int_t *info)
{
    need(&c, n >= 0, 1);
    need(&c, nrhs >= 0, 2);
    const sheaf_batch lu = need_matrix(&c, a, fixed(n), fixed(n), 1, 3);
    const sheaf_batch pivots = need_columns(&c, SHEAF_I32, ipiv, fixed(n), 5);
    need(&c, b.ld.most >= larger(1, n), 6); /* MAGMA's number, though it is the seventh */
    const sheaf_batch x = need_matrix(&c, b, fixed(n), fixed(nrhs), 1, 6);
    need_apart(&c, &x, &lu, 6);
    need_info(&c, info, 8);
    need(&c, c.count >= 0, 9);
    if (!nrhs) { /* MAGMA then leaves A as it is */
        clear_info(&c, info);
        return end(&c);
    }
    RUN(&c, sheaf_getrf, &lu, &pivots, info);
    RUN(&c, sheaf_getrs, SHEAF_NO_TRANS, &lu, &pivots, &x);
    if (n > QUEUED_ORDER)
        wait_for_queue(&c);
    return end(&c);
}

magma_int_t run_getri(call c, magma_int_t n, operand a, magma_int_t **ipiv, operand inverse)
{
    need(&c, n >= 0, 1);
    const sheaf_batch lu = need_matrix(&c, a, fixed(n), fixed(n), 1, 2);
    const sheaf_batch pivots = need_columns(&c, SHEAF_I32, ipiv, fixed(n), 4);
    const sheaf_batch x = need_matrix(&c, inverse, fixed(n), fixed(n), 1, 5);
    need_apart(&c, &x, &lu, 5);
    need(&c, c.count >= 0, 8);
    RUN(&c, sheaf_set, SHEAF_WHOLE, sheaf_real(0), sheaf_real(1), &x);
    RUN(&c, sheaf_getrs, SHEAF_NO_TRANS, &lu, &pivots, &x);
    wait_for_queue(&c);
    return end(&c);
}

magma_int_t run_potrf(call c, magma_uplo_t uplo, extent n, operand a, magma_int_t *info)
{
    need_flag(&c, uplo, MagmaUpper, MagmaLower, 1);
    READ_EXTENTS(&c, &n, &a.ld);
    need_size(&c, n, 2);
    const sheaf_batch factor = need_matrix(&c, a, n, n, !n.varies, 3);
    need_info(&c, info, 5);
    need(&c, c.count >= 0, 6);
    RUN(&c, sheaf_potrf, (sheaf_triangle)uplo, &factor, info);
    if (n.varies)
        wait_for_queue(&c);
    return end(&c);
}

typedef struct positive_system {
    sheaf_batch factor, x;
} positive_system;

static positive_system need_system(call *c, magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, operand a,
                                   operand b)
{
    need_flag(c, uplo, MagmaUpper, MagmaLower, 1);
    need(c, n >= 0, 2);
    need(c, nrhs >= 0, 3);
    const sheaf_batch factor = need_matrix(c, a, fixed(n), fixed(n), 1, 4);
    return (positive_system){factor, need_matrix(c, b, fixed(n), fixed(nrhs), 1, 6)};
}

magma_int_t run_potrs(call c, magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, operand a, operand b)
{
    const positive_system s = need_system(&c, uplo, n, nrhs, a, b);
    need(&c, c.count >= 0, 8);
    RUN(&c, sheaf_potrs, (sheaf_triangle)uplo, &s.factor, &s.x);
    wait_for_queue(&c);
    return end(&c);
}

magma_int_t run_posv(call c, magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, operand a, operand b,
                     magma_int_t *info)
{
    const positive_system s = need_system(&c, uplo, n, nrhs, a, b);
    need_apart(&c, &s.x, &s.factor, 6);
    need_info(&c, info, 8);
    need(&c, c.count >= 0, 9);
    if (!nrhs) { /* as in gesv */
        clear_info(&c, info);
        return end(&c);
    }
    RUN(&c, sheaf_potrf, (sheaf_triangle)uplo, &s.factor, info);
    RUN(&c, sheaf_potrs, (sheaf_triangle)uplo, &s.factor, &s.x);
    wait_for_queue(&c);
    return end(&c);
}
