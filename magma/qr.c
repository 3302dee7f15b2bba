/* QR and block reflectors. MAGMA's larft and larfb read all of V, where Sheaf's imply its ones and zeros, so
 * these two are made of products. */
#include "dense.h"

static const sheaf_scalar ZERO = {0, 0}, ONE = {1, 0}, MINUS_ONE = {-1, 0};

enum { NO_FACTORS, WHOLE_R, DIAGONAL_BLOCKS }; /* provide_RT */
enum { LARGEST_STAIR = 32 };

magma_int_t run_geqrf(call c, magma_int_t m, magma_int_t n, operand a, const void *tau, magma_int_t *info)
{
    need(&c, m >= 0, 1);
    need(&c, n >= 0, 2);
    const sheaf_batch factors = need_matrix(&c, a, fixed(m), fixed(n), 1, 3);
    const sheaf_batch scales = need_columns(&c, c.type, tau, fixed(smaller(m, n)), 5);
    need_info(&c, info, 6);
    need(&c, c.count >= 0, 7);
    RUN(&c, sheaf_geqrf, &factors, &scales);
    clear_info(&c, info);
    wait_for_queue(&c);
    return end(&c);
}

/* Moves R's diagonal blocks out of the factors, and forms the T of each. */
static void split_blocks(call *c, sheaf_batch a, sheaf_batch tau, sheaf_batch r, sheaf_batch t, int64_t nb,
                         bool whole_r)
{
    const int64_t k = tau.rows;
    RUN(c, sheaf_set, SHEAF_WHOLE, ZERO, ZERO, &r);
    RUN(c, sheaf_set, SHEAF_WHOLE, ZERO, ZERO, &t);
    const sheaf_batch top = sheaf_batch_view(a, 0, 0, k, a.cols);
    if (whole_r)
        RUN(c, sheaf_copy, SHEAF_UPPER, SHEAF_NO_TRANS, &top, &r);
    for (int64_t j = 0; j < k; j += nb) {
        const int64_t width = k - j < nb ? k - j : nb;
        const sheaf_batch v = sheaf_batch_view(a, j, j, a.rows, width),
                          corner = sheaf_batch_view(a, j, j, width, width),
                          scales = sheaf_batch_view(tau, j, 0, width, 1),
                          r_block = sheaf_batch_view(r, 0, j, width, width),
                          t_block = sheaf_batch_view(t, 0, j, width, width);
        if (!whole_r)
            RUN(c, sheaf_copy, SHEAF_UPPER, SHEAF_NO_TRANS, &corner, &r_block);
        RUN(c, sheaf_set, SHEAF_UPPER, ZERO, ONE, &corner);
        RUN(c, sheaf_larft, SHEAF_FORWARD, SHEAF_BY_COLUMNS, &v, &scales, &t_block);
    }
}

/* MAGMA numbers the leading dimensions as it did before nb became an argument. */
magma_int_t run_geqrf_expert(call c, magma_int_t m, magma_int_t n, magma_int_t nb, operand a, operand r,
                             operand t, const void *tau, magma_int_t provided, magma_int_t *info)
{
    const magma_int_t k = smaller(m, n), t_rows = smaller(k, nb), r_rows = provided == WHOLE_R ? k : t_rows;
    const bool splits = provided != NO_FACTORS && k > 0 && c.count > 0;
    need(&c, m >= 0, 1);
    need(&c, n >= 0, 2);
    need(&c, nb > 0, 3);
    need(&c, a.ld.most >= larger(1, m), 4);
    const sheaf_batch factors = need_matrix(&c, a, fixed(m), fixed(n), 1, 4);
    need(&c, r.ld.most >= r_rows && (r.data || !splits), 6);
    need(&c, t.ld.most >= t_rows && (t.data || !splits), 8);
    const sheaf_batch scales = need_columns(&c, c.type, tau, fixed(k), 10);
    need_flag(&c, provided, NO_FACTORS, DIAGONAL_BLOCKS, 11);
    need_info(&c, info, 13);
    need(&c, c.count >= 0, 14);
    RUN(&c, sheaf_geqrf, &factors, &scales);
    if (splits && !c.result)
        split_blocks(&c, factors, scales, batch_of(&c, r, fixed(r_rows), fixed(n)),
                     batch_of(&c, t, fixed(t_rows), fixed(n)), nb, provided == WHOLE_R);
    clear_info(&c, info);
    wait_for_queue(&c);
    return end(&c);
}

static sheaf_batch scratch_batch(call *c, magma_int_t rows, magma_int_t cols)
{
    const size_t bytes = bytes_of((size_t)rows * (size_t)cols, sheaf_type_size(c->type));
    sheaf_batch b = sheaf_batch_strided(c->type, take_scratch(c, bytes_of(bytes, (size_t)c->count)), rows,
                                        cols, c->count);
    b.memory = SHEAF_DEVICE;
    return b;
}

/* With D = diag(tau), T = (I + the strict upper triangle of D·Vᴴ·V)⁻¹·D. A `stair` says that T's diagonal
 * blocks of that order are there already. */
magma_int_t run_larft(call c, magma_int_t n, magma_int_t k, magma_int_t stair, operand v, const void *tau,
                      operand t, magma_int_t lwork)
{
    need(&c, n >= 0, 1);
    need(&c, k >= 0, 2);
    if (!k || k <= stair)
        return end(&c);
    need_flag(&c, stair, 0, LARGEST_STAIR, 3);
    const sheaf_batch vectors = need_matrix(&c, v, fixed(n), fixed(k), 0, 4);
    need_columns(&c, c.type, tau, fixed(k), 6);
    const sheaf_batch factor = need_matrix(&c, t, fixed(k), fixed(k), 1, 7);
    need(&c, lwork >= (int64_t)k * t.ld.most, 10);
    need(&c, c.count >= 0, 11);

    const sheaf_batch gram = scratch_batch(&c, k, k),
                      scales = batch_of(&c, batched(tau, 1), fixed(1), fixed(k));
    sheaf_batch diagonal = batch_of(&c, t, fixed(1), fixed(k));
    diagonal.ld += k > 1;
    RUN(&c, sheaf_gemm, SHEAF_CONJ_TRANS, SHEAF_NO_TRANS, ONE, &vectors, &vectors, ZERO, &gram);
    RUN(&c, sheaf_set, SHEAF_WHOLE, ZERO, ZERO, &factor);
    RUN(&c, sheaf_copy, SHEAF_WHOLE, SHEAF_NO_TRANS, &scales, &diagonal);
    RUN(&c, sheaf_trmm, SHEAF_LEFT, SHEAF_UPPER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, ONE, &factor, &gram);
    RUN(&c, sheaf_trsm, SHEAF_LEFT, SHEAF_UPPER, SHEAF_NO_TRANS, SHEAF_UNIT, ONE, &gram, &factor);
    return end(&c);
}

/* C -= V·(op(T)·(Vᴴ·C)) or C -= ((C·V)·op(T))·Vᴴ. Stored by rows, `v` holds Vᴴ. */
magma_int_t run_larfb(call c, magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                      magma_storev_t storev, magma_int_t m, magma_int_t n, magma_int_t k, operand v,
                      operand t, operand target)
{
    need_flag(&c, side, MagmaLeft, MagmaRight, 1);
    need_flag(&c, trans, MagmaNoTrans, MagmaConjTrans, 2);
    need_flag(&c, direct, MagmaForward, MagmaBackward, 3);
    need_flag(&c, storev, MagmaColumnwise, MagmaRowwise, 4);
    need(&c, m >= 0, 5);
    need(&c, n >= 0, 6);
    need(&c, k >= 0, 7);
    const bool left = side == MagmaLeft, by_rows = storev == MagmaRowwise;
    const extent length = fixed(left ? m : n);
    const sheaf_batch vectors =
        need_matrix(&c, v, by_rows ? fixed(k) : length, by_rows ? length : fixed(k), 0, 8);
    const sheaf_batch factor = need_matrix(&c, t, fixed(k), fixed(k), 0, 10);
    const sheaf_batch result = need_matrix(&c, target, fixed(m), fixed(n), 0, 12);
    need(&c, c.count >= 0, 18);
    if (!m || !n || !k)
        return end(&c);

    const sheaf_transpose plain = by_rows ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS,
                          adjoint = by_rows ? SHEAF_NO_TRANS : SHEAF_CONJ_TRANS;
    const sheaf_batch w = scratch_batch(&c, left ? k : m, left ? n : k);
    if (left)
        RUN(&c, sheaf_gemm, adjoint, SHEAF_NO_TRANS, ONE, &vectors, &result, ZERO, &w);
    else
        RUN(&c, sheaf_gemm, SHEAF_NO_TRANS, plain, ONE, &result, &vectors, ZERO, &w);
    RUN(&c, sheaf_trmm, (sheaf_side)side, direct == MagmaForward ? SHEAF_UPPER : SHEAF_LOWER,
        (sheaf_transpose)trans, SHEAF_NON_UNIT, ONE, &factor, &w);
    if (left)
        RUN(&c, sheaf_gemm, plain, SHEAF_NO_TRANS, MINUS_ONE, &vectors, &w, ONE, &result);
    else
        RUN(&c, sheaf_gemm, SHEAF_NO_TRANS, adjoint, MINUS_ONE, &w, &vectors, ONE, &result);
    return end(&c);
}
