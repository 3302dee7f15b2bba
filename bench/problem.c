#include "problem.h"

#include <string.h>

enum {
    ENTRY_COUNT = 262139,    /* a prime, so that no two columns of a matrix start at the same entry */
    STAGING_BYTES = 4 << 20, /* made on the host at a time; a uniform batch repeats its first such piece */
    MEMBER_ALIGNMENT = 16    /* of ragged members: cuBLAS's grouped gemm needs it */
};

/* Streams of random numbers, after one for each operand. */
enum { ENTRY_STREAM = ROLES, SIZE_STREAM };

/* Beside the dimensions, a side can be 1, or the upper bound of M. */
enum { ONE = DIMENSIONS, MAX_M };

typedef struct sides {
    bool used;
    int rows, cols;
} sides;

/* Peers that solve, invert or find a determinant leave pivots too. */
static sides sides_of(operation op, role r)
{
    const bool solves = op == GETRS || op == SOLVE || op == POTRS || op == POSV;
    const bool is_blas = op == GEMM || op == TRSM;
    switch (r) {
    case A:
        return (sides){true, M, op == GEMM ? K : op == GETRF ? N : M};
    case B:
        return (sides){is_blas || solves, op == GEMM ? K : M, is_blas ? N : ONE};
    case C:
        return (sides){op == GEMM || op == INVERSE, M, N};
    case PIVOTS:
        return (sides){!is_blas && !is_cholesky(op), MAX_M, ONE};
    case INFO:
        return (sides){!is_blas, ONE, ONE};
    default:
        return (sides){op == LOGDET, ONE, ONE};
    }
}

static sheaf_type type_of(sheaf_type type, role r)
{
    if (r == LOG_ABS)
        return is_single(type) ? SHEAF_F32 : SHEAF_F64;
    return r == PIVOTS || r == INFO ? SHEAF_I32 : type;
}

static void draw_sizes(problem *p)
{
    const int independent = p->spec.op == GEMM ? 3 : p->spec.op == TRSM ? 2 : 1;
    const int choices = p->spec.size[M] - p->spec.smallest + 1;
    for (int d = 0; d < DIMENSIONS; d++) {
        if (d >= independent) {
            p->sizes[d] = p->sizes[M];
            p->device_sizes[d] = p->device_sizes[M];
            continue;
        }
        int *sizes = arena_take(p->host, p->count * sizeof *sizes);
        for (int i = 0; i < p->count; i++)
            sizes[i] = p->spec.smallest + (int)(random_bits(SIZE_STREAM + d, i) % choices);
        p->sizes[d] = sizes;
        p->device_sizes[d] = arena_copy(p->device, sizes, p->count * sizeof *sizes);
    }
}

static void draw_entries(problem *p)
{
    void *entries = arena_take(p->host, ENTRY_COUNT * sheaf_type_size(p->spec.type));
    for (int i = 0; i < ENTRY_COUNT * (is_complex(p->spec.type) ? 2 : 1); i++) {
        if (is_single(p->spec.type))
            ((float *)entries)[i] = (float)random_entry(ENTRY_STREAM, i);
        else
            ((double *)entries)[i] = random_entry(ENTRY_STREAM, i);
    }
    p->entries = entries;
}

member_shape shape_of(const operand *x, int i)
{
    const int64_t rows = x->rows ? x->rows[i] : x->batch.rows, cols = x->cols ? x->cols[i] : x->batch.cols;
    if (x->batch.order == SHEAF_ROW_MAJOR)
        return (member_shape){rows, cols, x->offsets ? cols : x->batch.cols, 1};
    return (member_shape){rows, cols, 1, x->offsets ? rows : x->batch.rows};
}

static void copy_entries(const problem *p, size_t next, member_shape shape, char *to)
{
    const size_t bytes = sheaf_type_size(p->spec.type);
    for (int64_t col = 0; col < shape.cols; col++) {
        for (int64_t row = 0; row < shape.rows;) {
            next %= ENTRY_COUNT;
            int64_t run = shape.row_step == 1 ? shape.rows - row : 1;
            if (next + run > ENTRY_COUNT)
                run = (int64_t)(ENTRY_COUNT - next);
            memcpy(to + (row * shape.row_step + col * shape.col_step) * bytes, p->entries + next * bytes,
                   run * bytes);
            next += run;
            row += run;
        }
    }
}

/* Adds to the real parts of the diagonal entries first..end-1, and clears their imaginary parts. */
static void shift_diagonal(sheaf_type type, member_shape shape, int64_t first, int64_t end, double shift,
                           char *to)
{
    const size_t bytes = sheaf_type_size(type);
    for (int64_t j = first; j < end; j++) {
        void *entry = to + j * (shape.row_step + shape.col_step) * bytes;
        if (is_single(type))
            *(float *)entry += (float)shift;
        else
            *(double *)entry += shift;
        if (is_complex(type))
            memset((char *)entry + bytes / 2, 0, bytes / 2);
    }
}

void problem_generate(const problem *p, role r, int i, char *to)
{
    const operand *x = &p->operands[r];
    const operation op = p->spec.op;
    const member_shape shape = shape_of(x, i);
    const size_t room = (member_offset(x, i + 1) - member_offset(x, i)) * x->element_bytes;
    if (r == C || p->layout.padded)
        memset(to, 0, room);
    if (r == C) { /* a peer can invert by solving with the identity */
        shift_diagonal(p->spec.type, shape, 0, x->offsets ? shape.rows : x->batch.rows, 1, to);
        return;
    }
    copy_entries(p, random_bits(r, i % p->period), shape, to);
    if (r == A && (op == TRSM || is_cholesky(op)))
        shift_diagonal(p->spec.type, shape, 0, shape.rows, (double)shape.rows, to);
    if (r == A && p->layout.padded && op != GEMM)
        shift_diagonal(p->spec.type, shape, shape.rows, x->batch.rows, 1, to);
}

/* Sends the first period of members through `staging`, and lets the device repeat it. */
static void fill(const problem *p, role r, char *staging)
{
    const operand *x = &p->operands[r];
    sheaf_context *ctx = p->device->ctx;
    if (r != A && r != B && !(r == C && p->spec.op == INVERSE)) {
        const size_t bytes = x->bytes < STAGING_BYTES ? x->bytes : STAGING_BYTES;
        memset(staging, 0xff, bytes); /* NaN, or -1 */
        require(ctx, sheaf_copy_to_device(ctx, x->original, staging, bytes));
        replicate(ctx, x->original, bytes, x->bytes);
        return;
    }
    size_t sent = 0, staged = 0;
    for (int i = 0; i < p->period; i++) {
        problem_generate(p, r, i, staging + staged);
        staged = member_offset(x, i + 1) * x->element_bytes - sent;
        if (staged >= STAGING_BYTES || i == p->period - 1) {
            require(ctx, sheaf_copy_to_device(ctx, x->original + sent, staging, staged));
            sent += staged;
            staged = 0;
        }
    }
    replicate(ctx, x->original, sent, x->bytes);
}

void **problem_pointers(problem *p, role r)
{
    operand *x = &p->operands[r];
    if (!x->pointers && x->values) {
        void **pointers = (void **)arena_take(p->host, p->count * sizeof *pointers);
        for (int i = 0; i < p->count; i++)
            pointers[i] = member(p, r, i);
        x->pointers = (void **)arena_copy(p->device, (void *)pointers, p->count * sizeof *pointers);
    }
    return x->pointers;
}

static const int64_t *pack_members(const problem *p, const operand *x)
{
    const int64_t unit = MEMBER_ALIGNMENT / (int64_t)x->element_bytes;
    int64_t *offsets = arena_take(p->host, ((size_t)p->count + 1) * sizeof *offsets);
    offsets[0] = 0;
    for (int i = 0; i < p->count; i++) {
        const member_shape shape = shape_of(x, i);
        offsets[i + 1] = offsets[i] + (shape.rows * shape.cols + unit - 1) / unit * unit;
    }
    return offsets;
}

static int64_t bound(const problem *p, int side)
{
    return side == ONE ? 1 : p->spec.size[side == MAX_M ? M : side];
}

static void allocate(problem *p, role r, sides s)
{
    operand *x = &p->operands[r];
    const sheaf_type type = type_of(p->spec.type, r);
    const int64_t rows = bound(p, s.rows), cols = bound(p, s.cols);
    if ((double)rows * (double)cols * p->count > 0x1p50)
        quit(EXIT_RESOURCES, "no memory for %d matrices of %d by %d", p->count, (int)rows, (int)cols);
    x->batch = sheaf_batch_strided(type, NULL, rows, cols, p->count);
    x->rows = s.rows < DIMENSIONS ? p->sizes[s.rows] : NULL;
    x->cols = s.cols < DIMENSIONS ? p->sizes[s.cols] : NULL;
    x->element_bytes = sheaf_type_size(type);
    x->offsets = x->rows && !p->layout.padded ? pack_members(p, x) : NULL;
    x->bytes = member_offset(x, p->count) * x->element_bytes;
    x->values = arena_take(p->device, x->bytes);
    x->original = arena_take(p->device, x->bytes);

    if (x->offsets) {
        x->batch = sheaf_batch_ragged(type, problem_pointers(p, r), p->device_sizes[s.rows],
                                      x->cols ? p->device_sizes[s.cols] : NULL, rows, cols, p->count);
    } else {
        x->batch.values = x->values;
    }
    x->batch.order = r <= C ? p->layout.order : SHEAF_COLUMN_MAJOR;
    x->batch.memory = strcmp(sheaf_device_name(p->device->ctx), "cpu") == 0 ? SHEAF_HOST : SHEAF_DEVICE;
    if (x->offsets && x->batch.memory == SHEAF_DEVICE && p->layout.has_host_sizes) {
        x->batch.host_row_counts = x->rows;
        x->batch.host_col_counts = x->cols;
    }
}

/* Makes the factors of A, with their pivots, the state that is restored. */
static void factor(const problem *p)
{
    sheaf_context *ctx = p->device->ctx;
    problem factoring = *p;
    factoring.spec.op = p->spec.op == GETRS ? GETRF : POTRF;
    problem_restore(p);
    require(ctx, problem_run(ctx, &factoring));
    for (const operand *x = p->operands; x < p->operands + ROLES; x++)
        if (x->values)
            require(ctx, sheaf_copy_on_device(ctx, x->original, x->values, x->bytes));
}

problem *problem_create(const bench_case *spec, int count, layout how, arena *device, arena *host)
{
    problem *p = arena_take(host, sizeof *p);
    *p = (problem){
        .spec = *spec, .layout = how, .count = count, .period = count, .device = device, .host = host};
    if (spec->kind == RAGGED)
        draw_sizes(p);
    draw_entries(p);

    size_t largest = 1;
    for (role r = A; r < ROLES; r++) {
        if (!sides_of(spec->op, r).used)
            continue;
        allocate(p, r, sides_of(spec->op, r));
        const operand *x = &p->operands[r];
        const size_t bytes = x->batch.rows * x->batch.cols * x->element_bytes;
        largest = bytes > largest ? bytes : largest;
    }
    /* An odd period, lest a kernel that mistakes an index by a power of two should pass. */
    const int period = (int)(STAGING_BYTES / largest) | 3;
    if (spec->kind != RAGGED && period < count)
        p->period = period;

    char *staging = arena_take(host, STAGING_BYTES + largest + MEMBER_ALIGNMENT);
    for (role r = A; r < ROLES; r++)
        if (p->operands[r].values)
            fill(p, r, staging);
    if (spec->op == GETRS || spec->op == POTRS)
        factor(p);
    return p;
}

void problem_restore(const problem *p)
{
    sheaf_context *ctx = p->device->ctx;
    for (const operand *x = p->operands; x < p->operands + ROLES; x++)
        if (x->values)
            require(ctx, sheaf_copy_on_device(ctx, x->values, x->original, x->bytes));
    require(ctx, sheaf_synchronize(ctx));
}
