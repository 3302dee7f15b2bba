#include "problem.h"

#include <string.h>

enum {
    ENTRY_COUNT = 262139,    /* a prime, so that no two columns of a matrix start at the same entry */
    STAGING_BYTES = 4 << 20, /* made on the host at a time; a uniform batch repeats its first such piece */
    MEMBER_ALIGNMENT = 16    /* of ragged members: cuBLAS's grouped gemm needs it */
};

static sheaf_type type_of(sheaf_type type, role r)
{
    if (r == LOG_ABS || r == VALUES)
        return is_single(type) ? SHEAF_F32 : SHEAF_F64;
    return r == PIVOTS || r == INFO || r == RANKS ? SHEAF_I32 : type;
}

/* Sides that are equal throughout share one array, as they would in a user's call. */
static void draw_sizes(problem *p)
{
    for (dimension d = M; d <= SHORTER; d++) {
        const size_t bytes = p->count * sizeof(int);
        int *sizes = arena_take(p->host, bytes);
        for (int i = 0; i < p->count; i++)
            sizes[i] = case_side(&p->spec, d, i);
        const bool repeats_m = d != M && memcmp(sizes, p->sizes[M], bytes) == 0;
        p->sizes[d] = repeats_m ? p->sizes[M] : sizes;
        p->device_sizes[d] = repeats_m ? p->device_sizes[M] : arena_copy(p->device, sizes, bytes);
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
        return (member_shape){rows, cols, .row_step = x->offsets ? cols : x->batch.cols, .col_step = 1};
    return (member_shape){rows, cols, .row_step = 1, .col_step = x->offsets ? rows : x->batch.rows};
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
    const member_shape shape = shape_of(x, i);
    const size_t room = (member_offset(x, i + 1) - member_offset(x, i)) * x->element_bytes;
    if (r == C || p->layout.padded)
        memset(to, 0, room);
    if (r == C) { /* a peer can invert by solving with the identity */
        shift_diagonal(p->spec.type, shape, 0, x->offsets ? shape.rows : x->batch.rows, 1, to);
        return;
    }
    copy_entries(p, random_bits(r, i % p->period), shape, to);
    const double dominance = is_spectral(p->spec.op) ? 0 : (double)shape.rows;
    if (r == A && operations[p->spec.op].operands[A].extent == TRIANGLE)
        shift_diagonal(p->spec.type, shape, 0, shape.rows, dominance, to);
    if (r == A && p->layout.padded && x->rows == x->cols)
        shift_diagonal(p->spec.type, shape, shape.rows, x->batch.rows, padding_diagonal(p), to);
}

/* Sends the first period of members through `staging`, and lets the device repeat it. */
static void fill(const problem *p, role r, char *staging)
{
    const operand *x = &p->operands[r];
    sheaf_context *ctx = p->device->ctx;
    if (r != A && r != B && !(r == C && p->spec.op == INVERSE)) {
        fill_with_nan(ctx, x->original, x->bytes);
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

static void allocate(problem *p, role r, operand_plan s)
{
    operand *x = &p->operands[r];
    const sheaf_type type = type_of(p->spec.type, r);
    if (p->layout.full_vectors && s.cols == SHORTER)
        s.cols = s.rows;
    const int64_t rows = case_bound(&p->spec, s.rows), cols = case_bound(&p->spec, s.cols);
    if ((double)rows * (double)cols * p->count > 0x1p50)
        quit(EXIT_RESOURCES, "no memory for %d matrices of %d by %d", p->count, (int)rows, (int)cols);
    x->batch = sheaf_batch_strided(type, NULL, rows, cols, p->count);
    x->rows = p->sizes[s.rows];
    x->cols = p->sizes[s.cols];
    x->element_bytes = sheaf_type_size(type);
    x->offsets = x->rows && !p->layout.padded ? pack_members(p, x) : NULL;
    x->bytes = member_offset(x, p->count) * x->element_bytes;
    x->values = arena_take(p->device, x->bytes);
    x->original = arena_take(p->device, x->bytes);

    if (x->offsets) {
        x->batch = sheaf_batch_ragged(type, problem_pointers(p, r), p->device_sizes[s.rows],
                                      p->device_sizes[s.cols], rows, cols, p->count);
    } else {
        x->batch.values = x->values;
    }
    x->batch.order = r <= C || r == VH ? p->layout.order : SHEAF_COLUMN_MAJOR;
    x->batch.memory = is_cpu(p->device->ctx) ? SHEAF_HOST : SHEAF_DEVICE;
    if (x->offsets && x->batch.memory == SHEAF_DEVICE && p->layout.has_host_sizes) {
        x->batch.host_row_counts = x->rows;
        x->batch.host_col_counts = x->cols;
    }
}

static size_t largest_member(const problem *p, const operand *x)
{
    int64_t largest = 0;
    for (int i = 0; i < (x->offsets ? p->count : 1); i++) {
        const int64_t room = member_offset(x, i + 1) - member_offset(x, i);
        largest = room > largest ? room : largest;
    }
    return largest * x->element_bytes;
}

static void copy_batches(const problem *p, sheaf_batch x[ROLES])
{
    for (role r = A; r < ROLES; r++)
        x[r] = p->operands[r].batch;
}

/* Makes the factors of A, with their pivots or tau, the state that is restored. */
static void factor(const problem *p, operation factorization)
{
    sheaf_context *ctx = p->device->ctx;
    sheaf_batch whole[ROLES];
    copy_batches(p, whole);
    problem_restore(p);
    require(ctx, operation_call(ctx, factorization, whole));
    for (const operand *x = p->operands; x < p->operands + ROLES; x++)
        if (x->values)
            require(ctx, sheaf_copy_on_device(ctx, x->original, x->values, x->bytes));
}

problem *problem_create(const bench_case *spec, int count, layout how, arena *device, arena *host)
{
    problem *p = arena_take(host, sizeof *p);
    *p = (problem){
        .spec = *spec, .layout = how, .count = count, .period = count, .device = device, .host = host};
    const operation_plan *plan = &operations[spec->op];
    if (is_ragged(spec))
        draw_sizes(p);
    draw_entries(p);

    size_t largest = 1;
    for (role r = A; r < ROLES; r++) {
        if (plan->operands[r].use == UNUSED)
            continue;
        allocate(p, r, plan->operands[r]);
        const size_t bytes = largest_member(p, &p->operands[r]);
        largest = bytes > largest ? bytes : largest;
    }
    /* An odd period, lest a kernel that mistakes an index by a power of two should pass. */
    const int period = (int)(STAGING_BYTES / largest) | 3;
    if (!is_ragged(spec) && period < count)
        p->period = period;

    char *staging = arena_take(host, STAGING_BYTES + largest);
    for (role r = A; r < ROLES; r++)
        if (p->operands[r].values)
            fill(p, r, staging);
    if (plan->prepared_by)
        factor(p, (operation)(plan->prepared_by - operations));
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

sheaf_status problem_run(sheaf_context *ctx, const problem *p)
{
    sheaf_batch x[ROLES];
    copy_batches(p, x);
    if (p->spec.kind != CALLS)
        return operation_call(ctx, p->spec.op, x);

    sheaf_status status = SHEAF_OK;
    for (int i = 0; i < p->count && status == SHEAF_OK; i++) {
        for (role r = A; r < ROLES; r++) {
            if (x[r].values) {
                x[r].values = member(p, r, i);
                x[r].count = 1;
            }
        }
        status = operation_call(ctx, p->spec.op, x);
    }
    return status;
}
