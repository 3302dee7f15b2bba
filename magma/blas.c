/* Products, triangular solves, and setting and copying matrices. MAGMA's flags have Sheaf's values. */
#include "dense.h"

void run_gemm(call c, magma_trans_t trans_a, magma_trans_t trans_b, extent m, extent n, extent k,
              sheaf_scalar alpha, operand a, operand b, sheaf_scalar beta, operand product)
{
    need_flag(&c, trans_a, MagmaNoTrans, MagmaConjTrans, 1);
    need_flag(&c, trans_b, MagmaNoTrans, MagmaConjTrans, 2);
    READ_EXTENTS(&c, &m, &n, &k, &a.ld, &b.ld, &product.ld);
    need_size(&c, m, 3);
    need_size(&c, n, 4);
    need_size(&c, k, 5);
    const bool plain_a = trans_a == MagmaNoTrans, plain_b = trans_b == MagmaNoTrans;
    const sheaf_batch left = need_matrix(&c, a, plain_a ? m : k, plain_a ? k : m, 0, 7);
    const sheaf_batch right = need_matrix(&c, b, plain_b ? k : n, plain_b ? n : k, 0, 9);
    const sheaf_batch result = need_matrix(&c, product, m, n, 0, 12);
    need(&c, c.count >= 0, 14);
    RUN(&c, sheaf_gemm, (sheaf_transpose)trans_a, (sheaf_transpose)trans_b, alpha, &left, &right, beta,
        &result);
    end(&c);
}

typedef struct gemv_arguments {
    magma_trans_t trans;
    extent m, n;
    sheaf_scalar alpha, beta;
    operand a, x, y;
} gemv_arguments;

/* Increments that vary are the leading dimensions of row-major columns. */
static sheaf_batch vector_of(const call *c, operand x, extent length)
{
    sheaf_batch b = batch_of(c, x, length, fixed(1));
    b.order = x.ld.varies ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR;
    b.ld = 0;
    return b;
}

static void multiply_vectors(call *c, gemv_arguments g)
{
    const bool plain = g.trans == MagmaNoTrans;
    const sheaf_batch a = batch_of(c, g.a, g.m, g.n), x = vector_of(c, g.x, plain ? g.n : g.m),
                      y = vector_of(c, g.y, plain ? g.m : g.n);
    RUN(c, sheaf_gemv, (sheaf_transpose)g.trans, g.alpha, &a, &x, g.x.ld.varies ? 1 : g.x.ld.most, g.beta, &y,
        g.y.ld.varies ? 1 : g.y.ld.most);
}

static operand member_of(operand a, magma_int_t i)
{
    return batched(a.data ? (void *const *)a.data + i : NULL, a.ld.host[i]);
}

/* A batch of Sheaf's has one direction for all its vectors. */
static void multiply_one_by_one(call *c, gemv_arguments g)
{
    const magma_int_t count = c->count;
    c->count = 1;
    for (magma_int_t i = 0; i < count && !c->result; i++)
        multiply_vectors(c, (gemv_arguments){g.trans, fixed(g.m.host[i]), fixed(g.n.host[i]), g.alpha, g.beta,
                                             member_of(g.a, i), member_of(g.x, i), member_of(g.y, i)});
}

static void need_vector(call *c, operand x, extent length, int position)
{
    bool moves = x.ld.varies ? x.ld.device || c->count <= 0 : x.ld.most != 0;
    for (magma_int_t i = 0; x.ld.host && x.ld.least <= 0 && i < c->count; i++)
        moves = moves && x.ld.host[i];
    need(c, x.data || c->count <= 0 || !length.most, position);
    need(c, moves, position + 1);
}

void run_gemv(call c, magma_trans_t trans, extent m, extent n, sheaf_scalar alpha, operand a, operand x,
              sheaf_scalar beta, operand y)
{
    need_flag(&c, trans, MagmaNoTrans, MagmaConjTrans, 1);
    READ_EXTENTS(&c, &m, &n, &a.ld, &x.ld, &y.ld);
    need_size(&c, m, 2);
    need_size(&c, n, 3);
    need_matrix(&c, a, m, n, 0, 5);
    need_vector(&c, x, trans == MagmaNoTrans ? n : m, 7);
    need_vector(&c, y, trans == MagmaNoTrans ? m : n, 10);
    need(&c, c.count >= 0, 12);
    const gemv_arguments g = {trans, m, n, alpha, beta, a, x, y};
    if (m.varies && smaller(x.ld.least, y.ld.least) < 0)
        multiply_one_by_one(&c, g);
    else
        multiply_vectors(&c, g);
    end(&c);
}

void run_trsm(call c, magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, extent m,
              extent n, sheaf_scalar alpha, operand a, operand b)
{
    need_flag(&c, side, MagmaLeft, MagmaRight, 1);
    need_flag(&c, uplo, MagmaUpper, MagmaLower, 2);
    need_flag(&c, trans, MagmaNoTrans, MagmaConjTrans, 3);
    need_flag(&c, diag, MagmaNonUnit, MagmaUnit, 4);
    READ_EXTENTS(&c, &m, &n, &a.ld, &b.ld);
    need_size(&c, m, 5);
    need_size(&c, n, 6);
    const extent order = side == MagmaLeft ? m : n;
    const sheaf_batch triangle = need_matrix(&c, a, order, order, 1, 8);
    const sheaf_batch solution = need_matrix(&c, b, m, n, 1, 10);
    need(&c, c.count >= 0, 12);
    RUN(&c, sheaf_trsm, (sheaf_side)side, (sheaf_triangle)uplo, (sheaf_transpose)trans, (sheaf_diagonal)diag,
        alpha, &triangle, &solution);
    end(&c);
}

static void need_part(call *c, magma_uplo_t uplo, magma_int_t m, magma_int_t n)
{
    need_flag(c, uplo, MagmaUpper, MagmaFull, 1);
    need(c, m >= 0, 2);
    need(c, n >= 0, 3);
}

void run_laset(call c, magma_uplo_t uplo, magma_int_t m, magma_int_t n, sheaf_scalar rest,
               sheaf_scalar diagonal, operand a)
{
    need_part(&c, uplo, m, n);
    const sheaf_batch target = need_matrix(&c, a, fixed(m), fixed(n), 1, 6);
    need(&c, c.count >= 0, 8);
    RUN(&c, sheaf_set, (sheaf_triangle)uplo, rest, diagonal, &target);
    end(&c);
}

void run_lacpy(call c, magma_uplo_t uplo, magma_int_t m, magma_int_t n, operand a, operand b)
{
    need_part(&c, uplo, m, n);
    const sheaf_batch from = need_matrix(&c, a, fixed(m), fixed(n), 1, 4);
    const sheaf_batch to = need_matrix(&c, b, fixed(m), fixed(n), 1, 6);
    need(&c, c.count >= 0, 8);
    RUN(&c, sheaf_copy, (sheaf_triangle)uplo, SHEAF_NO_TRANS, &from, &to);
    end(&c);
}
