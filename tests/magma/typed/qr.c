/* QR and block reflectors. */
#include "stack.h"

/* The product of I - tau(j)·v(j)·v(j)ᴴ over the columns of V. */
static matrix product_of_reflectors(matrix v, matrix tau)
{
    matrix q = identity(v.rows);
    for (int j = 0; j < v.cols; j++) {
        const matrix column = block(v, 0, j, v.rows, 1);
        q = combined(1, q, -tau.values[j], times(times(q, column), op(MagmaConjTrans, column)));
    }
    return q;
}

static matrix block_reflector(matrix v, matrix t)
{
    return combined(1, identity(v.rows), -1, times(times(v, t), op(MagmaConjTrans, v)));
}

static matrix vectors_in(matrix factors)
{
    return triangle(block(factors, 0, 0, factors.rows, least(factors.rows, factors.cols)), MagmaLower,
                    MagmaUnit);
}

static void check_qr(matrix a, matrix factors, matrix tau, matrix r)
{
    const matrix q = product_of_reflectors(vectors_in(factors), tau);
    CHECK(near(times(op(MagmaConjTrans, q), q), identity(a.rows), a.rows));
    CHECK(near(times(block(q, 0, 0, a.rows, r.rows), r), a, a.rows));
}

static const int SHAPES[][2] = {{9, 9}, {41, 36}, {11, 19}, {0, 2}};

TEST(geqrf)
{
    for (int s = 0; s < LENGTH(SHAPES); s++) {
        const int m = SHAPES[s][0], n = SHAPES[s][1];
        const stack a = draw_stack(all(m), all(n), ANY), tau = draw_stack(all(least(m, n)), all(1), ANY);
        magma_int_t *info = unset_integers(COUNT);
        CHECK(!CALL(geqrf_batched, m, n, a.pointers, a.ld, tau.pointers, info, COUNT, queue));
        CHECK(info_is(info, all(0)));
        const matrix *factors = download(&a), *scales = download(&tau);
        for (int i = 0; i < COUNT; i++)
            check_qr(a.members[i], factors[i], scales[i], triangle(factors[i], MagmaUpper, MagmaNonUnit));
        release_memory();
    }
}

/* Checks each block's T and its ones and zeros, and returns R with the diagonal blocks put back. */
static matrix check_blocks(matrix factors, matrix tau, matrix r, matrix t, int nb, int provided)
{
    const int k = tau.rows;
    const matrix whole = triangle(block(factors, 0, 0, k, factors.cols), MagmaUpper, MagmaNonUnit);
    for (int j = 0; j < k; j += nb) {
        const int width = least(nb, k - j);
        const matrix v = block(factors, j, j, factors.rows - j, width), own = block(t, 0, j, width, width);
        CHECK(same(v, vectors_in(v)) && same(own, triangle(own, MagmaUpper, MagmaNonUnit)));
        CHECK(near(block_reflector(v, own), product_of_reflectors(v, block(tau, j, 0, width, 1)), v.rows));
        for (int col = j; col < j + width; col++)
            for (int row = j; row < j + width; row++)
                AT(whole, row, col) = AT(r, provided == 1 ? row : row - j, col);
    }
    if (provided == 1)
        CHECK(same(whole, r));
    return whole;
}

static void try_expert(int m, int n, int nb, int provided)
{
    const int k = least(m, n);
    const stack a = draw_stack(all(m), all(n), ANY), tau = draw_stack(all(k), all(1), ANY);
    const stack r = draw_stack(all(provided == 1 ? k : least(k, nb)), all(n), ANY);
    const stack t = draw_stack(all(least(k, nb)), all(n), ANY);
    magma_int_t *info = unset_integers(COUNT);
    CHECK(!CALL(geqrf_expert_batched, m, n, nb, a.pointers, a.ld, r.pointers, r.ld, t.pointers, t.ld,
                tau.pointers, provided, NULL, info, COUNT, queue));
    CHECK(info_is(info, all(0)));
    const matrix *factors = download(&a), *scales = download(&tau), *rs = download(&r), *ts = download(&t);
    for (int i = 0; i < COUNT; i += 2)
        check_qr(a.members[i], factors[i], scales[i],
                 provided ? check_blocks(factors[i], scales[i], rs[i], ts[i], nb, provided)
                          : triangle(factors[i], MagmaUpper, MagmaNonUnit));
    release_memory();
}

TEST(geqrf_expert)
{
    for (int provided = 0; provided <= 2; provided++) {
        for (int s = 0; s < LENGTH(SHAPES); s++)
            try_expert(SHAPES[s][0], SHAPES[s][1], 8, provided);
        try_expert(41, 36, 34, provided);
    }
}

/* V is full, and small enough for T to stay near 1. */
static stack draw_small(int rows, int cols)
{
    matrix members[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const matrix a = draw_matrix(rows, cols, ANY);
        members[i] = combined(0.25, a, 0, a);
    }
    return upload(members, all(1));
}

TEST(larft)
{
    const int shapes[][3] = {{12, 1, 0}, {12, 5, 0}, {40, 35, 8}};
    for (int s = 0; s < LENGTH(shapes); s++) {
        const int n = shapes[s][0], k = shapes[s][1], stair = shapes[s][2];
        const stack v = draw_small(n, k), tau = draw_stack(all(k), all(1), ANY),
                    t = draw_stack(all(k), all(k), ANY);
        CHECK(!CALL(larft_batched, n, k, k, v.pointers, v.ld, tau.pointers, t.pointers, t.ld, NULL, 0, COUNT,
                    queue));
        CHECK(is_unchanged(&t));
        CHECK(!CALL(larft_batched, n, k, stair, v.pointers, v.ld, tau.pointers, t.pointers, t.ld, NULL,
                    k * t.ld, COUNT, queue));
        const matrix *got = download(&t);
        for (int i = 0; i < COUNT; i++) {
            CHECK(same(got[i], triangle(got[i], MagmaUpper, MagmaNonUnit)));
            CHECK(near(block_reflector(v.members[i], got[i]),
                       product_of_reflectors(v.members[i], tau.members[i]), n));
        }
        release_memory();
    }
}

static void try_larfb(bool one, magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                      magma_storev_t storev)
{
    enum { M = 13, N = 10, K = 4 };
    const int length = side == MagmaLeft ? M : N;
    const stack v = storev == MagmaColumnwise ? draw_small(length, K) : draw_small(K, length);
    const stack t = draw_stack(all(K), all(K), ANY), c = draw_stack(all(M), all(N), ANY);
    if (one)
        CHECK(!CALL(larfb_gpu_gemm, side, trans, direct, storev, M, N, K, v.values, v.ld, t.values, t.ld,
                    c.values, c.ld, NULL, -1, NULL, -1, queue));
    else
        CHECK(!CALL(larfb_gemm_batched, side, trans, direct, storev, M, N, K, v.inputs, v.ld, t.inputs, t.ld,
                    c.pointers, c.ld, NULL, K, NULL, K, COUNT, queue));
    const matrix *got = download(&c);
    for (int i = 0; i < COUNT; i++) {
        const matrix columns = op(storev == MagmaRowwise ? MagmaConjTrans : MagmaNoTrans, v.members[i]);
        const matrix factor =
            triangle(t.members[i], direct == MagmaForward ? MagmaUpper : MagmaLower, MagmaNonUnit);
        const matrix h = one && i ? identity(length) : op(trans, block_reflector(columns, factor));
        CHECK(near(got[i], side == MagmaLeft ? times(h, c.members[i]) : times(c.members[i], h), length));
    }
    release_memory();
}

TEST(larfb)
{
    const magma_trans_t adjoint = IS_COMPLEX ? MagmaConjTrans : MagmaTrans;
    for (int choice = 0; choice < 32; choice++)
        try_larfb(choice & 1, MagmaLeft + (choice >> 1 & 1), choice & 4 ? adjoint : MagmaNoTrans,
                  MagmaForward + (choice >> 3 & 1), MagmaColumnwise + (choice >> 4));
}
