/* A stable radix sort, from the lowest digit up. The keys are cut into runs, each of which one thread counts
 * and deals. */
#include "cpu/sparse/kernels.h"
#include "runtime/workers.h"

#include <stdatomic.h>
#include <string.h>

typedef struct sort_pass {
    const sort_task *task;
    int64_t length;  /* of a run */
    int64_t *places; /* 2^bits for each run */
    int32_t shift, bits;
    atomic_ullong borrows;
} sort_pass;

/* Subtracting a key from the next borrows at bit b just if they descend in the b bits below it. */
static void find_borrows(void *state, int64_t run, int thread)
{
    (void)thread;
    sort_pass *p = state;
    const int64_t *keys = p->task->keys, end = min64((run + 1) * p->length, p->task->count);
    uint64_t borrows = 0;
    for (int64_t i = max64(1, run * p->length); i < end; i++)
        borrows |= (uint64_t)((keys[i] - keys[i - 1]) ^ keys[i] ^ keys[i - 1]);
    p->borrows |= borrows;
}

static void count_digits(void *state, int64_t run, int thread)
{
    (void)thread;
    const sort_pass *p = state;
    const int64_t *keys = p->task->keys, end = min64((run + 1) * p->length, p->task->count);
    const int32_t shift = p->shift, digits = 1 << p->bits;
    int64_t *counts = memset(p->places + run * digits, 0, digits * sizeof *counts);
    for (int64_t i = run * p->length; i < end; i++)
        counts[keys[i] >> shift & (digits - 1)]++;
}

static void deal_keys(void *state, int64_t run, int thread)
{
    (void)thread;
    const sort_pass *p = state;
    const sort_task task = *p->task;
    const int32_t shift = p->shift, digits = 1 << p->bits;
    int64_t *places = p->places + run * digits;
    for (int64_t i = run * p->length, end = min64(i + p->length, task.count); i < end; i++) {
        const int64_t key = task.keys[i], place = places[key >> shift & (digits - 1)]++;
        task.spare_keys[place] = key;
        task.spare_slots[place] = task.slots[i];
    }
}

static void sort_by_digit(sort_pass *p, int runs)
{
    const int64_t digits = (int64_t)1 << p->bits;
    run_shares(runs, runs, count_digits, p);
    for (int64_t digit = 0, sum = 0; digit < digits; digit++)
        for (int run = 0; run < runs; run++) {
            const int64_t own = p->places[run * digits + digit];
            p->places[run * digits + digit] = sum;
            sum += own;
        }
    run_shares(runs, runs, deal_keys, p);
}

sheaf_status sort_by_digits(sheaf_context *ctx, sort_task *task)
{
    const int runs = threads_for(ctx, (double)task->count);
    const workspace_mark mark = ctx->top;
    void *places = NULL;
    TRY(workspace_take(ctx, ((size_t)runs << DIGIT_BITS) * sizeof(int64_t), &places));
    sort_pass p = {task, divide_up(task->count, runs), places, .shift = task->bits};

    /* It starts above the low bits by which the keys ascend already, as a transposed matrix's do by rows. */
    run_shares(runs, runs, find_borrows, &p);
    while (p.borrows >> p.shift & 1)
        p.shift--;
    for (; p.shift < task->bits; p.shift += p.bits) {
        TRY(check_stop(ctx));
        const int32_t left = task->bits - p.shift;
        p.bits = (int32_t)divide_up(left, divide_up(left, DIGIT_BITS));
        sort_by_digit(&p, runs);
        *task = (sort_task){.keys = task->spare_keys,
                            .slots = task->spare_slots,
                            .spare_keys = task->keys,
                            .spare_slots = task->slots,
                            .count = task->count,
                            .bits = task->bits};
    }
    ctx->top = mark;
    return SHEAF_OK;
}
