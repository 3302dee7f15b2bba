/* LU and Cholesky factorizations, and solves with them. */
#include "stack.h"

static const sizes ROWS = {{7, 0, 33, 1, 12}}, COLS = {{4, 9, 33, 0, 35}}, ORDERS = {{160, 2, 0, 31, 5}};

/* Checks A = P·L·U, and that no more pivots are written than there are. `p` may be NULL. */
static void check_lu(const stack *a, const pivots *p)
{
    const matrix *lu = download(a);
    const magma_int_t *swaps = p ? from_device(p->values, sizeof *swaps * COUNT * MOST_PIVOTS) : NULL;
    for (int i = 0; i < COUNT; i++) {
        const int m = lu[i].rows, n = lu[i].cols, k = least(m, n);
        const matrix swapped = block(a->members[i], 0, 0, m, n);
        for (int j = 0; swaps && j < MOST_PIVOTS; j++) {
            const int row = swaps[i * MOST_PIVOTS + j] - 1;
            if (!CHECK(j < k ? row >= j && row < m : row + 1 == UNSET))
                return;
            for (int col = 0; j < k && col < n; col++) {
                const number kept = AT(swapped, j, col);
                AT(swapped, j, col) = AT(swapped, row, col);
                AT(swapped, row, col) = kept;
            }
        }
        CHECK(near(times(triangle(block(lu[i], 0, 0, m, k), MagmaLower, MagmaUnit),
                         triangle(block(lu[i], 0, 0, k, n), MagmaUpper, MagmaNonUnit)),
                   swapped, k));
    }
}

static void try_getrf(bool pivoting, bool varying, sizes m, sizes n)
{
    const stack a = draw_stack(m, n, pivoting ? ANY : DOMINANT);
    const pivots p = make_pivots();
    magma_int_t *info = unset_integers(COUNT), *dm = device_sizes(m), *dn = device_sizes(n);
    if (pivoting && varying)
        CHECK(!CALL(getrf_vbatched, dm, dn, a.pointers, a.lds, p.pointers, info, COUNT, queue));
    else if (pivoting)
        CHECK(!CALL(getrf_batched, *m.of, *n.of, a.pointers, a.ld, p.pointers, info, COUNT, queue));
    else if (varying)
        CHECK(!CALL(getrf_nopiv_vbatched, dm, dn, a.pointers, a.lds, info, COUNT, queue));
    else
        CHECK(!CALL(getrf_nopiv_batched, *m.of, *n.of, a.pointers, a.ld, info, COUNT, queue));
    CHECK(info_is(info, all(0)));
    check_lu(&a, pivoting ? &p : NULL);
    release_memory();
}

TEST(getrf)
{
    const int shapes[][2] = {{8, 8}, {32, 32}, {40, 13}, {13, 40}, {0, 3}};
    for (int pivoting = 0; pivoting < 2; pivoting++) {
        for (int k = 0; k < LENGTH(shapes); k++)
            try_getrf(pivoting, false, all(shapes[k][0]), all(shapes[k][1]));
        try_getrf(pivoting, true, ROWS, COLS);
        try_getrf(pivoting, true, COLS, ROWS);
        try_getrf(pivoting, true, ORDERS, ORDERS);
        try_getrf(pivoting, true, ORDERS, COLS);
    }
}

/* Dominant, with its rows rotated, so that it is well conditioned and needs its pivots. */
static stack draw_systems(int n)
{
    matrix members[COUNT];
    for (int k = 0; k < COUNT; k++) {
        const matrix a = draw_matrix(n, n, DOMINANT);
        members[k] = zeros(n, n);
        for (int i = 0; i < n * n; i++)
            AT(members[k], (i + k + 1) % n, i / n) = a.values[i];
    }
    return upload(members, all(2));
}

static void check_solution(magma_trans_t trans, const stack *a, const stack *b)
{
    const matrix *x = download(b);
    for (int i = 0; i < COUNT; i++)
        CHECK(near(times(op(trans, a->members[i]), x[i]), b->members[i], x[i].rows));
}

TEST(gesv_getrs_and_getri)
{
    const int shapes[][2] = {{5, 1}, {37, 3}};
    for (int k = 0; k < LENGTH(shapes); k++) {
        const int n = shapes[k][0], nrhs = shapes[k][1];
        const stack a = draw_systems(n), inverse = draw_stack(all(n), all(n), ANY);
        stack b = draw_stack(all(n), all(nrhs), ANY);
        const pivots p = make_pivots();
        magma_int_t *info = unset_integers(COUNT);
        CHECK(!CALL(gesv_batched, n, 0, a.pointers, a.ld, p.pointers, b.pointers, b.ld, info, COUNT, queue));
        CHECK(is_unchanged(&a) && info_is(info, all(0)));
        CHECK(
            !CALL(gesv_batched, n, nrhs, a.pointers, a.ld, p.pointers, b.pointers, b.ld, info, COUNT, queue));
        check_lu(&a, &p);
        check_solution(MagmaNoTrans, &a, &b);
        for (magma_trans_t trans = MagmaNoTrans; trans <= MagmaConjTrans; trans++) {
            b = draw_stack(all(n), all(nrhs), ANY);
            CHECK(!CALL(getrs_batched, trans, n, nrhs, a.pointers, a.ld, p.pointers, b.pointers, b.ld, COUNT,
                        queue));
            check_solution(trans, &a, &b);
        }
        CHECK(!CALL(getri_outofplace_batched, n, a.pointers, a.ld, p.pointers, inverse.pointers, inverse.ld,
                    info, COUNT, queue));
        const matrix *got = download(&inverse);
        for (int i = 0; i < COUNT; i++)
            CHECK(near(times(a.members[i], got[i]), identity(n), n));
        CHECK(info_is(info, all(0)));
        release_memory();
    }
}

static void check_cholesky(magma_uplo_t uplo, const stack *a)
{
    const matrix *got = download(a);
    for (int i = 0; i < COUNT; i++) {
        const matrix factor = triangle(got[i], uplo, MagmaNonUnit), adjoint = op(MagmaConjTrans, factor);
        const magma_uplo_t other = uplo == MagmaLower ? MagmaUpper : MagmaLower;
        CHECK(near(uplo == MagmaLower ? times(factor, adjoint) : times(adjoint, factor), a->members[i],
                   factor.rows));
        CHECK(same(triangle(got[i], other, MagmaUnit), triangle(a->members[i], other, MagmaUnit)));
    }
}

TEST(potrf_potrs_and_posv)
{
    enum { N = 35, NRHS = 2 };
    for (magma_uplo_t uplo = MagmaUpper; uplo <= MagmaLower; uplo++) {
        stack a = draw_stack(ORDERS, ORDERS, POSITIVE), b = draw_stack(all(N), all(NRHS), ANY);
        magma_int_t *info = unset_integers(COUNT);
        CHECK(!CALL(potrf_vbatched, uplo, device_sizes(ORDERS), a.pointers, a.lds, info, COUNT, queue));
        CHECK(info_is(info, all(0)));
        check_cholesky(uplo, &a);

        a = draw_stack(all(N), all(N), POSITIVE);
        CHECK(!CALL(potrf_batched, uplo, N, a.pointers, a.ld, info, COUNT, queue));
        CHECK(!CALL(potrs_batched, uplo, N, NRHS, a.pointers, a.ld, b.pointers, b.ld, COUNT, queue));
        check_cholesky(uplo, &a);
        check_solution(MagmaNoTrans, &a, &b);

        a = draw_stack(all(N), all(N), POSITIVE);
        b = draw_stack(all(N), all(NRHS), ANY);
        CHECK(!CALL(posv_batched, uplo, N, NRHS, a.pointers, a.ld, b.pointers, b.ld, info, COUNT, queue));
        CHECK(info_is(info, all(0)));
        check_cholesky(uplo, &a);
        check_solution(MagmaNoTrans, &a, &b);
        release_memory();
    }
}

/* Member 1 has a zero for its third pivot, and member 3 NaN for its second. */
TEST(failed_members)
{
    enum { N = 4 };
    matrix members[COUNT];
    for (int i = 0; i < COUNT; i++)
        members[i] = identity(N);
    AT(members[1], 2, 2) = 0;
    AT(members[3], 1, 1) = NAN;
    const pivots p = make_pivots();
    magma_int_t *info = unset_integers(COUNT);
    CHECK(!CALL(getrf_batched, N, N, upload(members, all(0)).pointers, N, p.pointers, info, COUNT, queue));
    CHECK(info_is(info, (sizes){{0, 3, 0, -1, 0}}));
    CHECK(!CALL(potrf_batched, MagmaLower, N, upload(members, all(0)).pointers, N, info, COUNT, queue));
    CHECK(info_is(info, (sizes){{0, 3, 0, 2, 0}}));
}
