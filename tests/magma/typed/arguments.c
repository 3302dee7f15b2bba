/* Bad arguments, empty batches, and which calls wait. */
#include "stack.h"

enum { N = 4, ROUTINES = 22, MOST_ARGUMENTS = 19, WRONG_FLAG = 7 };

/* Integers and flags by their position. A routine uses those that it has. */
typedef struct arguments {
    int at[MOST_ARGUMENTS];
} arguments;

typedef struct operands {
    stack a, b, c, tau;
    pivots p;
    magma_int_t *info;
} operands;

enum {
    GEMM,
    GEMV,
    TRSM,
    LASET,
    LACPY,
    GETRF,
    NOPIV,
    GETRS,
    GESV,
    GETRI,
    POTRF,
    POTRS,
    POSV,
    GEQRF,
    EXPERT,
    LARFT,
    LARFB,
    GEMM_V,
    GEMV_V,
    TRSM_V,
    GETRF_V,
    POTRF_V
};

enum { VOID = 0, RETURNS = 1, WAITS = 2 };

typedef struct routine {
    arguments good;
    /* A position, a bad value for it and, if it is another, the position that MAGMA reports. */
    int bad[12][3];
    int traits;
} routine;

#define GEMM_RULES                                                                                           \
    {{0, MagmaNoTrans, MagmaTrans, N, N, N, [8] = N, [10] = N, [13] = N, COUNT}},                            \
    {                                                                                                        \
        {1, WRONG_FLAG}, {2, WRONG_FLAG}, {3, -1}, {4, -1}, {5, -1}, {8, N - 1}, {10, N - 1}, {13, N - 1},   \
        {                                                                                                    \
            14, -1                                                                                           \
        }                                                                                                    \
    }
#define GEMV_RULES                                                                                           \
    {{0, MagmaNoTrans, N, N, [6] = N, [8] = 1, [11] = 1, COUNT}},                                            \
    {                                                                                                        \
        {1, WRONG_FLAG}, {2, -1}, {3, -1}, {6, N - 1}, {8, 0}, {11, 0},                                      \
        {                                                                                                    \
            12, -1                                                                                           \
        }                                                                                                    \
    }
#define TRSM_RULES                                                                                           \
    {{0, MagmaLeft, MagmaLower, MagmaNoTrans, MagmaUnit, N, N, [9] = N, [11] = N, COUNT}},                   \
    {                                                                                                        \
        {1, WRONG_FLAG}, {2, MagmaFull}, {3, WRONG_FLAG}, {4, WRONG_FLAG}, {5, -1}, {6, -1}, {9, N - 1},     \
            {11, N - 1},                                                                                     \
        {                                                                                                    \
            12, -1                                                                                           \
        }                                                                                                    \
    }
#define GETRF_RULES                                                                                          \
    {{0, N, N, [4] = N, [7] = COUNT}},                                                                       \
    {                                                                                                        \
        {1, -1}, {2, -1}, {4, N - 1},                                                                        \
        {                                                                                                    \
            7, -1                                                                                            \
        }                                                                                                    \
    }
#define POTRF_RULES                                                                                          \
    {{0, MagmaLower, N, [4] = N, [6] = COUNT}},                                                              \
    {                                                                                                        \
        {1, MagmaFull}, {2, -1}, {4, N - 1},                                                                 \
        {                                                                                                    \
            6, -1                                                                                            \
        }                                                                                                    \
    }

static const routine routines[ROUTINES] = {
    [GEMM] = {GEMM_RULES, VOID},
    [GEMV] = {GEMV_RULES, VOID},
    [TRSM] = {TRSM_RULES, VOID},
    [LASET] = {{{0, MagmaFull, N, N, [7] = N, COUNT}},
               {{1, WRONG_FLAG}, {2, -1}, {3, -1}, {7, N - 1}, {8, -1}},
               VOID},
    [LACPY] = {{{0, MagmaFull, N, N, [5] = N, [7] = N, COUNT}},
               {{1, WRONG_FLAG}, {2, -1}, {3, -1}, {5, 0}, {7, 0}, {8, -1}},
               VOID},
    [GETRF] = {GETRF_RULES, RETURNS},
    [NOPIV] = {{{0, N, N, [4] = N, [6] = COUNT}}, {{1, -1}, {2, -1}, {4, N - 1}, {6, -1}}, RETURNS | WAITS},
    [GETRS] = {{{0, MagmaTrans, N, N, [5] = N, [8] = N, COUNT}},
               {{1, WRONG_FLAG}, {2, -1}, {3, -1}, {5, 0}, {8, 0}, {9, -1}},
               RETURNS},
    [GESV] = {{{0, N, N, [4] = N, [7] = N, [9] = COUNT}},
              {{1, -1}, {2, -1}, {4, 0}, {7, 0, 6}, {9, -1}},
              RETURNS},
    [GETRI] = {{{0, N, [3] = N, [6] = N, [8] = COUNT}}, {{1, -1}, {3, 0}, {6, 0}, {8, -1}}, RETURNS | WAITS},
    [POTRF] = {POTRF_RULES, RETURNS},
    [POTRS] = {{{0, MagmaLower, N, N, [5] = N, [7] = N, COUNT}},
               {{1, MagmaFull}, {2, -1}, {3, -1}, {5, 0}, {7, 0}, {8, -1}},
               RETURNS | WAITS},
    [POSV] = {{{0, MagmaLower, N, N, [5] = N, [7] = N, [9] = COUNT}},
              {{1, MagmaFull}, {2, -1}, {3, -1}, {5, 0}, {7, 0}, {9, -1}},
              RETURNS | WAITS},
    [GEQRF] = {GETRF_RULES, RETURNS | WAITS},
    [EXPERT] = {{{0, N, N, 2, [5] = N, [7] = N, [9] = N, [11] = 1, [14] = COUNT}},
                {{1, -1}, {2, -1}, {3, 0}, {5, N - 1, 4}, {7, N - 1, 6}, {9, 1, 8}, {11, 3}, {14, -1}},
                RETURNS | WAITS},
    [LARFT] = {{{0, N, N, 0, [5] = N, [8] = N, [10] = N * N, COUNT}},
               {{1, -1}, {2, -1}, {3, -1}, {5, 0}, {8, 0}, {10, N}, {11, -1}},
               RETURNS},
    [LARFB] = {{{0, MagmaLeft, MagmaNoTrans, MagmaForward, MagmaRowwise, N, N,
                 N, [9] = N, [11] = N, [13] = N, [18] = COUNT}},
               {{1, WRONG_FLAG},
                {2, WRONG_FLAG},
                {3, WRONG_FLAG},
                {4, WRONG_FLAG},
                {5, -1},
                {6, -1},
                {7, -1},
                {9, 0},
                {11, 0},
                {13, 0},
                {18, -1}},
               RETURNS},
    [GEMM_V] = {GEMM_RULES, VOID | WAITS},
    [GEMV_V] = {GEMV_RULES, VOID | WAITS},
    [TRSM_V] = {TRSM_RULES, VOID | WAITS},
    [GETRF_V] = {GETRF_RULES, RETURNS | WAITS},
    [POTRF_V] = {POTRF_RULES, RETURNS | WAITS},
};

static magma_int_t call_batched(int which, const int *v, const operands *o)
{
    const T one = CONSTANT(ONE);
    T **a = o->a.pointers, **b = o->b.pointers, **c = o->c.pointers;
    const T **in_a = o->a.inputs, **in_b = o->b.inputs;
    magma_int_t **p = o->p.pointers, *info = o->info;
    switch (which) {
    case GEMM:
        CALL(gemm_batched, v[1], v[2], v[3], v[4], v[5], one, in_a, v[8], in_b, v[10], one, c, v[13], v[14],
             queue);
        return 0;
    case GEMV:
        CALL_BLAS(gemv_batched, v[1], v[2], v[3], one, in_a, v[6], in_b, v[8], one, c, v[11], v[12], queue);
        return 0;
    case TRSM:
        CALL_BLAS(trsm_batched, v[1], v[2], v[3], v[4], v[5], v[6], one, a, v[9], b, v[11], v[12], queue);
        return 0;
    case LASET:
        CALL_BLAS(laset_batched, v[1], v[2], v[3], one, one, a, v[7], v[8], queue);
        return 0;
    case LACPY:
        CALL_BLAS(lacpy_batched, v[1], v[2], v[3], in_a, v[5], b, v[7], v[8], queue);
        return 0;
    case GETRF:
        return CALL(getrf_batched, v[1], v[2], a, v[4], p, info, v[7], queue);
    case NOPIV:
        return CALL(getrf_nopiv_batched, v[1], v[2], a, v[4], info, v[6], queue);
    case GETRS:
        return CALL(getrs_batched, v[1], v[2], v[3], a, v[5], p, b, v[8], v[9], queue);
    case GESV:
        return CALL(gesv_batched, v[1], v[2], a, v[4], p, b, v[7], info, v[9], queue);
    case GETRI:
        return CALL(getri_outofplace_batched, v[1], a, v[3], p, b, v[6], info, v[8], queue);
    case POTRF:
        return CALL(potrf_batched, v[1], v[2], a, v[4], info, v[6], queue);
    case POTRS:
        return CALL(potrs_batched, v[1], v[2], v[3], a, v[5], b, v[7], v[8], queue);
    case POSV:
        return CALL(posv_batched, v[1], v[2], v[3], a, v[5], b, v[7], info, v[9], queue);
    case GEQRF:
        return CALL(geqrf_batched, v[1], v[2], a, v[4], b, info, v[7], queue);
    case EXPERT:
        return CALL(geqrf_expert_batched, v[1], v[2], v[3], a, v[5], b, v[7], c, v[9], o->tau.pointers, v[11],
                    NULL, info, v[14], queue);
    case LARFT:
        return CALL(larft_batched, v[1], v[2], v[3], a, v[5], b, c, v[8], NULL, v[10], v[11], queue);
    default:
        return CALL(larfb_gemm_batched, v[1], v[2], v[3], v[4], v[5], v[6], v[7], in_a, v[9], in_b, v[11], c,
                    v[13], NULL, N, NULL, N, v[18], queue);
    }
}

/* Arrays of the good values, in which only member 2 has those of `v`. */
static magma_int_t **spread_out(int which, const int *v)
{
    sizes arrays[MOST_ARGUMENTS];
    for (int k = 0; k < MOST_ARGUMENTS; k++) {
        arrays[k] = all(routines[which].good.at[k]);
        arrays[k].of[2] = v[k];
    }
    magma_int_t *device = on_device(arrays, sizeof arrays), **d = on_host(MOST_ARGUMENTS * sizeof(void *));
    for (int k = 0; k < MOST_ARGUMENTS; k++)
        d[k] = device + k * LENGTH(arrays->of);
    return d;
}

static magma_int_t call_any(int which, const int *v, magma_int_t **d, const operands *o)
{
    const T one = CONSTANT(ONE);
    T **a = o->a.pointers, **b = o->b.pointers, **c = o->c.pointers;
    if (which == GEMM_V)
        CALL_BLAS(gemm_vbatched, v[1], v[2], d[3], d[4], d[5], one, o->a.inputs, d[8], o->b.inputs, d[10],
                  one, c, d[13], v[14], queue);
    else if (which == GEMV_V)
        CALL_BLAS(gemv_vbatched, v[1], d[2], d[3], one, a, d[6], b, d[8], one, c, d[11], v[12], queue);
    else if (which == TRSM_V)
        CALL_BLAS(trsm_vbatched, v[1], v[2], v[3], v[4], d[5], d[6], one, a, d[9], b, d[11], v[12], queue);
    else if (which == GETRF_V)
        return CALL(getrf_vbatched, d[1], d[2], a, d[4], o->p.pointers, o->info, v[7], queue);
    else if (which == POTRF_V)
        return CALL(potrf_vbatched, v[1], d[2], a, d[4], o->info, v[6], queue);
    else
        return call_batched(which, v, o);
    return 0;
}

static operands make_operands(void)
{
    return (operands){draw_stack(all(N), all(N), POSITIVE),
                      draw_stack(all(N), all(N), ANY),
                      draw_stack(all(N), all(N), ANY),
                      draw_stack(all(N), all(1), ANY),
                      make_pivots(),
                      unset_integers(COUNT)};
}

/* Each routine's last bad argument is its count. */
TEST(bad_arguments)
{
    for (int which = 0; which < ROUTINES; which++) {
        const routine *r = &routines[which];
        const operands o = make_operands();
        arguments given = r->good;
        for (const int(*bad)[3] = r->bad; **bad; bad++) {
            const int position = (*bad)[0], reported = (*bad)[2] ? (*bad)[2] : position;
            given = r->good;
            given.at[position] = (*bad)[1];
            const magma_int_t result = call_any(which, given.at, spread_out(which, given.at), &o);
            CHECK(blamed(reported) && result == (r->traits & RETURNS ? -reported : 0));
            given.at[position] = 0;
        }
        CHECK(!call_any(which, given.at, spread_out(which, r->good.at), &o));
        CHECK(!call_any(which, given.at, (magma_int_t *[MOST_ARGUMENTS]){0}, &(operands){0}));
        CHECK(is_unchanged(&o.a) && is_unchanged(&o.b) && is_unchanged(&o.c) && is_unchanged(&o.tau));
        CHECK(info_is(o.info, all(UNSET)) && info_is(o.p.values, all(UNSET)));
        release_memory();
    }
}

TEST(missing_arrays)
{
    for (int which = 0; which < ROUTINES; which++) {
        const int *good = routines[which].good.at;
        const magma_int_t result = call_any(which, good, spread_out(which, good), &(operands){0});
        CHECK(printed("had an illegal value") && (result < 0) == (routines[which].traits & RETURNS));
    }
    const operands o = make_operands();
    CHECK(refused(CALL(gesv_batched, N, 1, o.a.pointers, o.a.ld, o.p.pointers, NULL, N, o.info, COUNT, queue),
                  6));
    CHECK(refused(
        CALL(getrf_vbatched, o.a.lds, NULL, o.a.pointers, o.a.lds, o.p.pointers, o.info, COUNT, queue), 2));
    const T one = CONSTANT(ONE);
    CALL_BLAS(gemm_batched_strided, MagmaNoTrans, MagmaNoTrans, N, N, N, one, o.b.values, N, 0, o.c.values, N,
              0, one, o.a.values, N, 0, COUNT, queue);
    CHECK(printed("stride cannot be 0") && is_unchanged(&o.a));
}

TEST(outputs_on_inputs)
{
    const operands o = make_operands();
    T **a = o.a.pointers;
    const magma_int_t ld = o.a.ld;
    const T one = CONSTANT(ONE);
    CALL(gemm_batched, MagmaNoTrans, MagmaNoTrans, N, N, N, one, o.a.inputs, ld, o.b.inputs, o.b.ld, one, a,
         ld, COUNT, queue);
    CHECK(printed("c is an output, but overlaps a"));
    CHECK(refused(CALL(gesv_batched, N, N, a, ld, o.p.pointers, a, ld, o.info, COUNT, queue), 6));
    CHECK(refused(CALL(posv_batched, MagmaLower, N, N, a, ld, a, ld, o.info, COUNT, queue), 6));
    CHECK(refused(CALL(getri_outofplace_batched, N, a, ld, o.p.pointers, a, ld, o.info, COUNT, queue), 5));
    CHECK(is_unchanged(&o.a));
}

TEST(waiting)
{
    if (!count_waits) {
        skip_because("only the guarded back end counts waits");
        return;
    }
    const operands o = make_operands();
    for (int which = 0; which < ROUTINES; which++) {
        const int *good = routines[which].good.at;
        magma_int_t **d = spread_out(which, good);
        CHECK(!call_any(which, good, d, &o)); /* to grow the workspace */
        const long before = count_waits();
        CHECK(!call_any(which, good, d, &o));
        CHECK(count_waits() - before == (routines[which].traits >= WAITS) + (which >= GETRF_V));
    }
    magma_int_t *n = device_sizes(all(N));
    const T one = CONSTANT(ONE);
    const long before = count_waits();
    CALL_BLAS(gemm_vbatched_max_nocheck, MagmaNoTrans, MagmaNoTrans, n, n, n, one, o.a.inputs, n, o.b.inputs,
              n, one, o.c.pointers, n, N, N, N, COUNT, queue);
    CALL(copyvector_async, N, o.a.values, 1, o.b.values, 1, queue);
    CHECK(count_waits() == before);
    CHECK(!CALL(getrf_batched, N, N - 1, o.a.pointers, N, o.p.pointers, o.info, COUNT, queue));
    CALL(copyvector, N, o.a.values, 1, o.b.values, 1, queue);
    CHECK(count_waits() == before + 2);
}
