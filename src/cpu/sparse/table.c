/* The CPU's table for sparse matrices. One thread computes each result, in an order that follows from the
 * matrix, so the number of threads changes no bit. */
#include "cpu/sparse/kernels.h"
#include "cpu/spread.h"
#include "runtime/workers.h"

#include <stdatomic.h>
#include <string.h>

/* The job is a copy, which no store can change, so the compiler keeps its fields at hand. */
#define STEP_LOOP(step)                                                                                      \
    __attribute__((flatten)) static int64_t loop_##step(const sparse_job *given, int64_t first, int64_t end) \
    {                                                                                                        \
        const sparse_job job = *given;                                                                       \
        int64_t least = NOTHING_FOUND;                                                                       \
        for (int64_t i = first; i < end; i++)                                                                \
            least = min64(least, step(&job, i));                                                             \
        return least;                                                                                        \
    }
SPARSE_STEPS(STEP_LOOP)

#define LOOP_NAME(step) loop_##step,
static step_loop *const loops[] = {SPARSE_STEPS(LOOP_NAME)};

static step_loop *loop_for(const sheaf_context *ctx, sparse_step step, const sheaf_sparse *a)
{
    return step == STEP_find_flaw        ? kernels_for(ctx, a)->find_flaws
           : step == STEP_find_longest   ? kernels_for(ctx, a)->find_longest
           : step == STEP_write_diagonal ? kernels_for(ctx, a)->write_diagonals
                                         : loops[step];
}

typedef struct stepping {
    step_loop *loop;
    const sparse_job *job;
    int64_t count, length;
    atomic_llong least;
} stepping;

static void take_steps(void *state, int64_t s, int thread)
{
    (void)thread;
    stepping *all = state;
    const int64_t found = all->loop(all->job, s * all->length, min64((s + 1) * all->length, all->count));
    for (long long least = all->least;
         found < least && !atomic_compare_exchange_weak(&all->least, &least, found);)
        continue;
}

static sheaf_status for_each(sheaf_context *ctx, sparse_step step, const sparse_job *job, int64_t count,
                             int64_t *least)
{
    TRY(check_stop(ctx));
    const int threads = threads_for(ctx, (double)count / (step == STEP_find_flaw ? INDEX_WORK : 1));
    stepping all = {loop_for(ctx, step, &job->a), job, count, divide_up(count, threads), NOTHING_FOUND};
    run_shares(threads, threads, take_steps, &all);
    if (least)
        *least = all.least;
    return SHEAF_OK;
}

static sheaf_status scan(sheaf_context *ctx, int64_t *values, int64_t count)
{
    (void)ctx;
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t own = values[i];
        values[i] = sum;
        sum += own;
    }
    return SHEAF_OK;
}

static sheaf_status multiply(sheaf_context *ctx, const sparse_multiply_task *t)
{
    const sparse_kernels *own = kernels_for(ctx, &t->a);
    const bool scattered = t->transposed || t->a.format == SHEAF_CSC || t->a.format == SHEAF_COO;
    const int64_t items = scattered ? t->y.cols : t->y.rows;
    const double entries = (double)(t->a.entries + t->y.rows) * t->y.cols;
    return spread(ctx, scattered ? &own->scatter : &own->gather, t, &(view){.count = t->y.count * items},
                  entries / (double)items, 1);
}

typedef struct row_shares {
    row_kernel *run;
    const pair_task *task;
    int64_t length, cols, bytes; /* a share has `length` rows */
    int32_t value_size;
    accumulator *accumulators; /* each is set at its thread's first share */
    char *memory;
} row_shares;

static void take_rows(void *state, int64_t s, int thread)
{
    const row_shares *all = state;
    accumulator *own = &all->accumulators[thread];
    if (!own->sums)
        *own = empty_accumulator(all->memory + thread * all->bytes, all->cols, all->value_size);
    all->run(all->task, own, s * all->length, min64((s + 1) * all->length, all->task->a.rows));
}

/* Each thread gets an accumulator for `cols` columns, with sums of `value_size` bytes. */
static sheaf_status spread_rows(sheaf_context *ctx, row_kernel *run, const pair_task *t, double steps,
                                int64_t cols, int32_t value_size)
{
    const double unbroken_rows = (double)t->a.rows * UNBROKEN_WORK / INDEX_WORK / (steps + 1);
    const int64_t length = unbroken_rows < DRAWN_ROWS ? (int64_t)unbroken_rows + 1 : DRAWN_ROWS;
    const int64_t shares = divide_up(t->a.rows, length), bytes = accumulator_bytes(cols, value_size);
    const int64_t allowed = SCRATCH_BYTES * 3 / 4 + t->c.entries * value_size / 2;
    const int threads = (int)min64(threads_for(ctx, steps), max64(1, min64(shares, allowed / bytes)));
    const workspace_mark mark = ctx->top;
    void *accumulators = NULL, *memory = NULL;
    TRY(workspace_take(ctx, threads * sizeof(accumulator), &accumulators));
    TRY(workspace_take(ctx, (size_t)(threads * bytes), &memory));
    memset(accumulators, 0, threads * sizeof(accumulator));
    row_shares all = {run, t, length, cols, bytes, value_size, accumulators, .memory = memory};
    const sheaf_status status = run_stoppable_shares(ctx, threads, shares, take_rows, &all);
    ctx->top = mark;
    return status;
}

static double sum_steps(const pair_task *t)
{
    return (double)(t->a.rows + t->a.entries + t->b.entries);
}

static double product_steps(const pair_task *t)
{
    return (double)t->a.rows +
           (double)t->a.entries * (1 + (double)t->b.entries / (double)max64(1, t->b.rows));
}

/* Setting up the visitors must cost less than it saves. */
static bool counts_by_visits(const pair_task *t)
{
    return t->a.cols <= min64(ACCUMULATOR_COLUMNS, t->a.entries + t->b.entries);
}

static sheaf_status count_sum(sheaf_context *ctx, const pair_task *t)
{
    return spread_rows(ctx, count_sum_rows, t, sum_steps(t), counts_by_visits(t) ? t->a.cols : 0, 0);
}

static sheaf_status sum(sheaf_context *ctx, const pair_task *t)
{
    return spread_rows(ctx, kernels_for(ctx, &t->a)->sum, t, sum_steps(t), 0, 0);
}

static sheaf_status count_product(sheaf_context *ctx, const pair_task *t)
{
    return spread_rows(ctx, count_product_rows, t, product_steps(t), t->b.cols, 0);
}

static sheaf_status product(sheaf_context *ctx, const pair_task *t)
{
    return spread_rows(ctx, kernels_for(ctx, &t->a)->product, t, product_steps(t), t->b.cols,
                       element_size(t->a.type));
}

const sparse_table cpu_sparse = {.for_each = for_each,
                                 .scan = scan,
                                 .sort = sort_by_digits,
                                 .count_lines = count_lines,
                                 .deal_entries = deal_entries,
                                 .scatters = true,
                                 SPARSE_KERNELS(KERNEL_BY_NAME)};
