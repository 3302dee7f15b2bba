#include "case.h"

#include "../harness/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_SIZE = 1 << 20,
    MAX_BATCH_LENGTH = 1 << 20,
    CALLS_PER_RUN = 200,           /* few enough to fit a GPU's launch queue */
    RAGGED_GEMV_BYTES = 512 << 20, /* of matrices */
    MAX_LEAF_RANK = 30,
    MIN_LEAF_SIDE = 8,
    MAX_LEAF_SIDE = 10000,
    CPU_SPECTRAL_DIVISOR = 32 /* of the batch's length, since iterations take long */
};

static const char *const suffixes[] = {
    [UNIFORM] = "", [RAGGED] = "", [LEAVES] = "", [SINGLE] = ":one", [CALLS] = ":call"};

/* Each of the words with each of the sizes. */
typedef struct case_group {
    const char *words[6];
    const char *sizes[11];
} case_group;

static const case_group gpu_groups[] = {
    {{"dgemm", "dtrsm", "dgetrf", "dsolve", "dpotrf"},
     {"4", "8", "16", "24", "32", "48", "64", "128", "256", "512"}},
    {{"sgemm", "strsm", "sgetrf", "spotrf"}, {"8", "32", "64", "256"}},
    {{"dinverse"}, {"8", "32", "64", "128"}},
    {{"zgemm"}, {"8", "64"}},
    {{"zgetrf"}, {"8", "32", "64"}},
    {{"cgetrf"}, {"32"}},
    {{"zpotrf"}, {"32", "64"}},
    {{"dgemm"}, {"1..16"}},
    {{"dgemm", "dgetrf", "dpotrf"}, {"1..32", "1..64", "1..128", "1..256"}},
    {{"dgemv", "dgeqrf"}, {"4", "8", "16", "24", "32", "48", "64", "128", "256", "512"}},
    {{"dgemv"}, {"1..32", "1..256"}},
    {{"dgemv", "dgemv.t"}, {"leaves"}},
    {{"sgeqrf"}, {"8", "32", "64", "256"}},
    {{"dgeqrf"}, {"1024x16", "1..128"}},
    {{"zgeqrf"}, {"32"}},
    {{"dlstsq"}, {"64x16"}},
    {{"deigh", "dsvd"}, {"4", "8", "16", "24", "32", "48", "64", "128", "256", "512"}},
    {{"seigh"}, {"8", "32", "64", "256"}},
    {{"zeigh"}, {"16", "64"}},
    {{"deigh"}, {"1..64"}},
    {{"ssvd"}, {"32"}},
    {{"zsvd"}, {"16"}},
    {{"deigvalsh", "deigh"}, {"4096:one", "8192:one", "16384:one"}},
    {{"deigvalsh", "dsvdvals"}, {"8", "32", "64", "128"}},
    {{NULL}, {NULL}},
};

static const case_group cpu_groups[] = {
    {{"dgemm", "dtrsm", "dgetrf", "dsolve", "dpotrf"}, {"4", "8", "16", "24", "32", "64", "128", "256"}},
    {{"ssolve", "zsolve"}, {"8", "32"}},
    {{"cpotrf"}, {"16"}},
    {{"dgemm", "dsolve", "dpotrf"}, {"1..32"}},
    {{"dsolve"}, {"1..128"}},
    {{"dgemv"}, {"4", "8", "16", "32", "128"}},
    {{"dgeqrf"}, {"4", "8", "16", "24", "32", "64", "128", "256", "1..32"}},
    {{"deigh", "dsvd"}, {"4", "8", "16", "24", "32", "64", "128"}},
    {{"deigvalsh", "dsvdvals"}, {"8", "32", "64", "128"}},
    {{"deigvalsh"}, {"4096:one"}},
    {{"deigh"}, {"2048:one"}},
    {{NULL}, {NULL}},
};

static const char *parse_shape(const char *text, bench_case *c)
{
    const char *const bad_size = "sizes are whole numbers from 1 to 1048576";
    if (strcmp(text, "leaves") == 0) {
        c->kind = LEAVES;
        *c = case_resized(*c, MAX_LEAF_SIDE);
        return is_gemv(c->op) ? NULL : "only gemv and gemv.t have leaves";
    }
    int first = 0;
    if (!read_number(&text, 1, MAX_SIZE, &first))
        return bad_size;
    if (skip(&text, "..")) {
        c->kind = RAGGED;
        c->smallest = first;
        if (!read_number(&text, 1, MAX_SIZE, &first))
            return bad_size;
        *c = case_resized(*c, first);
        if (first < c->smallest)
            return "a range gives its smaller size first";
        return *text ? "nothing can follow a range" : NULL;
    }
    *c = case_resized(*c, first);
    for (int d = N; skip(&text, "x"); d++) {
        if (d == operations[c->op].dimensions)
            return "too many dimensions for this operation";
        if (!read_number(&text, 1, MAX_SIZE, &c->size[d]))
            return bad_size;
    }
    if (skip(&text, suffixes[SINGLE]))
        c->kind = SINGLE;
    else if (skip(&text, suffixes[CALLS]))
        c->kind = CALLS;
    return *text ? "only :one or :call can follow the size" : NULL;
}

const char *case_parse(const char *name, bench_case *parsed)
{
    *parsed = (bench_case){.type = SHEAF_F32};
    while (parsed->type <= SHEAF_C128 && type_letter(parsed->type) != *name)
        parsed->type++;
    if (parsed->type > SHEAF_C128)
        return "a case starts with its type: s, d, c or z";
    for (; parsed->op < OPERATIONS; parsed->op++) {
        const char *text = name + 1;
        if (skip(&text, operations[parsed->op].name) && skip(&text, "/"))
            return parse_shape(text, parsed);
    }
    return "expected an operation, a slash and a size after the type, as in dgetrf/32";
}

void case_name(const bench_case *c, char name[CASE_NAME_SIZE])
{
    const int *size = c->size;
    char shape[40];
    if (c->kind == LEAVES)
        snprintf(shape, sizeof shape, "leaves");
    else if (c->kind == RAGGED)
        snprintf(shape, sizeof shape, "%d..%d", c->smallest, size[M]);
    else if (size[K] != size[M])
        snprintf(shape, sizeof shape, "%dx%dx%d", size[M], size[N], size[K]);
    else if (size[N] != size[M])
        snprintf(shape, sizeof shape, "%dx%d", size[M], size[N]);
    else
        snprintf(shape, sizeof shape, "%d", size[M]);
    snprintf(name, CASE_NAME_SIZE, "%c%s/%s%s", type_letter(c->type), operations[c->op].name, shape,
             suffixes[c->kind]);
}

bench_case case_resized(bench_case c, int n)
{
    c.size[M] = c.size[N] = c.size[K] = n;
    return c;
}

int case_bound(const bench_case *c, dimension side)
{
    if (side == SHORTER)
        return c->size[M] < c->size[N] ? c->size[M] : c->size[N];
    return side == ONE ? 1 : c->size[side == MAX_M ? M : side];
}

/* A leaf is tall or wide. Its short side is uniform, and its long side log-uniform. */
static int leaf_side(dimension side, int i)
{
    const bool is_tall = random_bits(SIZE_STREAM + K, i) % 2;
    if ((side == M) != is_tall)
        return 1 + (int)(random_bits(SIZE_STREAM + N, i) % MAX_LEAF_RANK);
    const double range = (double)MAX_LEAF_SIDE / MIN_LEAF_SIDE;
    return (int)lround(MIN_LEAF_SIDE * pow(range, random_entry(SIZE_STREAM + M, i) + 0.5));
}

int case_side(const bench_case *c, dimension side, int i)
{
    const operation_plan *plan = &operations[c->op];
    if (!is_ragged(c) || side > SHORTER)
        return case_bound(c, side);
    if (side == SHORTER)
        return (int)fmin(case_side(c, M, i), case_side(c, N, i));
    if ((int)side >= plan->dimensions || plan->is_square_if_ragged)
        side = M;
    if (c->kind == LEAVES)
        return leaf_side(side, i);
    return c->smallest + (int)(random_bits(SIZE_STREAM + side, i) % (c->size[M] - c->smallest + 1));
}

static int ragged_count(const bench_case *c)
{
    const double m = c->size[M];
    if (!is_gemv(c->op))
        return m <= 64 ? 20000 : m <= 128 ? 10000 : (int)fmax(1, 3000 * fmin(1, 256 * 256 / (m * m)));
    int count = 0;
    for (size_t bytes = 0; bytes < RAGGED_GEMV_BYTES && count < MAX_BATCH_LENGTH; count++)
        bytes += sheaf_type_size(c->type) * case_side(c, M, count) * case_side(c, N, count);
    return count;
}

/* 16,384 up to order 32, and a quarter as many for each doubling of the order. */
static int gpu_spectral_count(double elements)
{
    int count = 1 << 14;
    while (count > 1 && count * elements > 0x1p24)
        count /= 4;
    return count;
}

int case_count(const bench_case *c, bool on_gpu)
{
    if (c->kind == SINGLE)
        return 1;
    if (c->kind == CALLS)
        return CALLS_PER_RUN;
    const int divisor = is_spectral(c->op) && !on_gpu ? CPU_SPECTRAL_DIVISOR : 1;
    if (is_ragged(c))
        return (ragged_count(c) + divisor - 1) / divisor;
    double largest = 1;
    for (role r = A; r < ROLES; r++) {
        const operand_plan *x = &operations[c->op].operands[r];
        if (x->use != UNUSED)
            largest = fmax(largest, (double)case_bound(c, x->rows) * case_bound(c, x->cols));
    }
    if (is_spectral(c->op) && on_gpu)
        return gpu_spectral_count(largest);
    return (int)fmax(1, on_gpu ? fmin(MAX_BATCH_LENGTH, 0x1p26 / largest) : 0x1p22 / divisor / largest);
}

name_list case_list(bool on_gpu)
{
    name_list listed = {0};
    for (const case_group *group = on_gpu ? gpu_groups : cpu_groups; group->words[0]; group++)
        for (const char *const *word = group->words; *word; word++)
            for (const char *const *size = group->sizes; *size; size++)
                add_name(&listed, "%s/%s", *word, *size);
    return listed;
}
