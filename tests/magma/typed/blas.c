/* Products, triangular solves, and setting and copying matrices, in each of their forms. */
#include "stack.h"

#include <stdlib.h>

enum { PLAIN, NOCHECK, MAX, MAX_NOCHECK, BATCHED, OTHER_NAME, STRIDED };

static const sizes ROWS = {{7, 0, 33, 1, 12}}, COLS = {{4, 9, 17, 0, 35}}, INNER = {{0, 3, 20, 6, 1}};
/* Large members take another way. */
static const sizes LONG_ROWS = {{160, 2, 0, 31, 5}};

static void try_gemm(int form, magma_trans_t ta, magma_trans_t tb, sizes m, sizes n, sizes k)
{
    const stack a = ta == MagmaNoTrans ? draw_stack(m, k, ANY) : draw_stack(k, m, ANY);
    const stack b = tb == MagmaNoTrans ? draw_stack(k, n, ANY) : draw_stack(n, k, ANY);
    const stack c = draw_stack(m, n, ANY);
    const T alpha = narrow(ALPHA), beta = narrow(BETA);
    magma_int_t *dm = device_sizes(m), *dn = device_sizes(n), *dk = device_sizes(k);
    if (form <= NOCHECK)
        (form == PLAIN ? BLAS(gemm_vbatched)
                       : BLAS(gemm_vbatched_nocheck))(ta, tb, dm, dn, dk, alpha, a.inputs, a.lds, b.inputs,
                                                      b.lds, beta, c.pointers, c.lds, COUNT, queue);
    else if (form <= MAX_NOCHECK)
        (form == MAX ? BLAS(gemm_vbatched_max) : BLAS(gemm_vbatched_max_nocheck))(
            ta, tb, dm, dn, dk, alpha, a.inputs, a.lds, b.inputs, b.lds, beta, c.pointers, c.lds, largest(m),
            largest(n), largest(k), COUNT, queue);
    else if (form <= OTHER_NAME)
        (form == BATCHED ? MAGMA(gemm_batched) : BLAS(gemm_batched))(
            ta, tb, *m.of, *n.of, *k.of, alpha, a.inputs, a.ld, b.inputs, b.ld, beta, c.pointers, c.ld, COUNT,
            form == BATCHED ? queue : NULL);
    else
        CALL_BLAS(gemm_batched_strided, ta, tb, *m.of, *n.of, *k.of, alpha, a.values, a.ld, a.stride,
                  b.values, b.ld, b.stride, beta, c.values, c.ld, c.stride, COUNT, queue);
    const matrix *got = download(&c);
    for (int i = 0; i < COUNT; i++) {
        const matrix product = times(op(ta, a.members[i]), op(tb, b.members[i]));
        CHECK(near(got[i], combined(ALPHA, product, BETA, c.members[i]), k.of[i]));
    }
    release_memory();
}

TEST(gemm)
{
    for (magma_trans_t ta = MagmaNoTrans; ta <= MagmaConjTrans; ta++)
        for (magma_trans_t tb = MagmaNoTrans; tb <= MagmaConjTrans; tb++) {
            for (int form = PLAIN; form <= MAX_NOCHECK; form++)
                try_gemm(form, ta, tb, ROWS, COLS, INNER);
            for (int form = BATCHED; form <= STRIDED; form++)
                try_gemm(form, ta, tb, all(9), all(5), all(14));
        }
    for (int form = PLAIN; form <= STRIDED; form++) {
        try_gemm(form, MagmaNoTrans, MagmaTrans, all(3), all(4), all(0));
        try_gemm(form, MagmaNoTrans, MagmaNoTrans, all(0), all(4), all(2));
    }
    try_gemm(PLAIN, MagmaNoTrans, MagmaNoTrans, LONG_ROWS, COLS, ROWS);
}

/* A vector is stored as one row, whose leading dimension is the size of its increment. */
static stack draw_vectors(sizes lengths, sizes increments)
{
    matrix members[COUNT];
    sizes paddings = {{0}};
    for (int i = 0; i < COUNT; i++) {
        members[i] = draw_matrix(1, lengths.of[i], ANY);
        paddings.of[i] = abs(increments.of[i]) - 1;
    }
    return upload(members, paddings);
}

static matrix column_of(matrix row, int increment)
{
    const matrix column = zeros(row.cols, 1);
    for (int i = 0; i < row.cols; i++)
        column.values[i] = row.values[increment < 0 ? row.cols - 1 - i : i];
    return column;
}

static void try_gemv(int form, magma_trans_t trans, sizes m, sizes n, sizes incx, sizes incy)
{
    const stack a = draw_stack(m, n, ANY);
    const stack x = draw_vectors(trans == MagmaNoTrans ? n : m, incx);
    const stack y = draw_vectors(trans == MagmaNoTrans ? m : n, incy);
    const T alpha = narrow(ALPHA), beta = narrow(BETA);
    magma_int_t *dm = device_sizes(m), *dn = device_sizes(n), *dx = device_sizes(incx),
                *dy = device_sizes(incy);
    if (form <= NOCHECK)
        (form == PLAIN ? BLAS(gemv_vbatched) : BLAS(gemv_vbatched_nocheck))(
            trans, dm, dn, alpha, a.pointers, a.lds, x.pointers, dx, beta, y.pointers, dy, COUNT, queue);
    else if (form <= MAX_NOCHECK)
        (form == MAX ? BLAS(gemv_vbatched_max) : BLAS(gemv_vbatched_max_nocheck))(
            trans, dm, dn, alpha, a.pointers, a.lds, x.pointers, dx, beta, y.pointers, dy, COUNT, largest(m),
            largest(n), queue);
    else
        CALL_BLAS(gemv_batched, trans, *m.of, *n.of, alpha, a.inputs, a.ld, x.inputs, *incx.of, beta,
                  y.pointers, *incy.of, COUNT, queue);
    const matrix *got = download(&y);
    for (int i = 0; i < COUNT; i++) {
        const matrix from = column_of(x.members[i], incx.of[i]), before = column_of(y.members[i], incy.of[i]);
        const matrix wanted = combined(ALPHA, times(op(trans, a.members[i]), from), BETA, before);
        CHECK(near(column_of(got[i], incy.of[i]), wanted, from.rows));
    }
    release_memory();
}

TEST(gemv)
{
    const sizes forward = {{1, 3, 2, 1, 4}}, mixed = {{-2, 1, -1, 3, -3}};
    for (magma_trans_t trans = MagmaNoTrans; trans <= MagmaConjTrans; trans++) {
        for (int form = PLAIN; form <= MAX_NOCHECK; form++) {
            try_gemv(form, trans, ROWS, COLS, all(1), forward);
            try_gemv(form, trans, LONG_ROWS, COLS, forward, all(1));
        }
        try_gemv(PLAIN, trans, ROWS, COLS, mixed, forward);
        try_gemv(MAX, trans, ROWS, COLS, all(2), mixed);
        try_gemv(BATCHED, trans, all(11), all(6), all(1), all(1));
        try_gemv(BATCHED, trans, all(11), all(6), all(-2), all(3));
        try_gemv(BATCHED, trans, all(4), all(40), all(2), all(-1));
    }
}

static void try_trsm(int form, magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag)
{
    const sizes m = form == BATCHED ? all(10) : ROWS, n = form == BATCHED ? all(7) : COLS;
    const sizes order = side == MagmaLeft ? m : n;
    const stack a = draw_stack(order, order, DOMINANT), b = draw_stack(m, n, ANY);
    magma_int_t *dm = device_sizes(m), *dn = device_sizes(n);
    const T alpha = narrow(ALPHA);
    if (form <= NOCHECK)
        (form == PLAIN ? BLAS(trsm_vbatched) : BLAS(trsm_vbatched_nocheck))(
            side, uplo, trans, diag, dm, dn, alpha, a.pointers, a.lds, b.pointers, b.lds, COUNT, queue);
    else if (form <= MAX_NOCHECK)
        (form == MAX ? BLAS(trsm_vbatched_max) : BLAS(trsm_vbatched_max_nocheck))(
            side, uplo, trans, diag, largest(m), largest(n), dm, dn, alpha, a.pointers, a.lds, b.pointers,
            b.lds, COUNT, queue);
    else
        CALL_BLAS(trsm_batched, side, uplo, trans, diag, *m.of, *n.of, alpha, a.pointers, a.ld, b.pointers,
                  b.ld, COUNT, queue);
    const matrix *x = download(&b);
    for (int i = 0; i < COUNT; i++) {
        const matrix t = op(trans, triangle(a.members[i], uplo, diag));
        CHECK(near(side == MagmaLeft ? times(t, x[i]) : times(x[i], t),
                   combined(ALPHA, b.members[i], 0, b.members[i]), t.rows));
    }
    release_memory();
}

TEST(trsm)
{
    for (int choice = 0; choice < 24; choice++) {
        const int forms[] = {BATCHED, choice / 2 % 4};
        for (int k = 0; k < 2; k++)
            try_trsm(forms[k], MagmaLeft + choice % 2, MagmaUpper + choice / 2 % 2, MagmaNoTrans + choice / 8,
                     MagmaNonUnit + choice / 4 % 2);
    }
}

/* `inside` on the named part, and `outside` on the rest. */
static matrix merged(magma_uplo_t uplo, matrix inside, matrix outside)
{
    const matrix rest = combined(1, outside, -1, triangle(outside, uplo, MagmaNonUnit));
    return combined(1, triangle(inside, uplo, MagmaNonUnit), 1, rest);
}

TEST(laset_and_lacpy)
{
    enum { M = 6, N = 9 };
    const matrix constants = zeros(M, N);
    for (int i = 0; i < M * N; i++)
        constants.values[i] = i % M == i / M ? BETA : ALPHA;
    for (int choice = 0; choice < 6; choice++) {
        const magma_uplo_t uplo = MagmaUpper + choice % 3;
        const bool one = choice >= 3;
        const stack a = draw_stack(all(M), all(N), ANY), b = draw_stack(all(M), all(N), ANY);
        if (one) {
            CALL_BLAS(lacpy, uplo, M, N, a.values, a.ld, b.values, b.ld, queue);
            CALL_BLAS(laset, uplo, M, N, narrow(ALPHA), narrow(BETA), a.values, a.ld, queue);
        } else {
            CALL_BLAS(lacpy_batched, uplo, M, N, a.inputs, a.ld, b.pointers, b.ld, COUNT, queue);
            CALL_BLAS(laset_batched, uplo, M, N, narrow(ALPHA), narrow(BETA), a.pointers, a.ld, COUNT, queue);
        }
        const matrix *set = download(&a), *copied = download(&b);
        for (int i = 0; i < COUNT; i++) {
            CHECK(same(set[i], one && i ? a.members[i] : merged(uplo, constants, a.members[i])));
            CHECK(same(copied[i], one && i ? b.members[i] : merged(uplo, a.members[i], b.members[i])));
        }
    }
}
