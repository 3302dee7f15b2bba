/* A stable radix sort, from the lowest digit up. Each thread counts and deals one run of the keys. */
#include "core/process.h"
#include "cpu/sparse_kernels.h"

#include <string.h>

/* The most low bits by which the keys ascend already, as a transposed matrix's do by their rows. Subtracting
 * a key from the next borrows at bit b just if they descend in the b bits below it. */
static int32_t sorted_bits(const sort_task *task, int threads)
{
    const int64_t *keys = task->keys;
    uint64_t borrows = 0;
#pragma omp parallel for num_threads(usable_threads(threads)) reduction(| : borrows)
    for (int64_t i = 1; i < task->count; i++)
        borrows |= (uint64_t)((keys[i] - keys[i - 1]) ^ keys[i] ^ keys[i - 1]);
    int32_t bits = task->bits;
    while (borrows >> bits & 1)
        bits--;
    return bits;
}

/* `places` has 2^bits for each thread. */
static void sort_by_digit(const sort_task *task, int32_t shift, int32_t bits, int threads, int64_t *places)
{
    const int64_t digits = (int64_t)1 << bits, length = divide_up(task->count, threads);
    const int64_t *keys = task->keys, *slots = task->slots;
    memset(places, 0, (size_t)(threads * digits) * sizeof *places);
#pragma omp parallel for num_threads(usable_threads(threads))
    for (int t = 0; t < threads; t++)
        for (int64_t i = t * length, end = min64(i + length, task->count); i < end; i++)
            places[t * digits + (keys[i] >> shift & (digits - 1))]++;

    for (int64_t digit = 0, sum = 0; digit < digits; digit++)
        for (int t = 0; t < threads; t++) {
            const int64_t own = places[t * digits + digit];
            places[t * digits + digit] = sum;
            sum += own;
        }

#pragma omp parallel for num_threads(usable_threads(threads))
    for (int t = 0; t < threads; t++)
        for (int64_t i = t * length, end = min64(i + length, task->count); i < end; i++) {
            const int64_t key = keys[i], place = places[t * digits + (key >> shift & (digits - 1))]++;
            task->spare_keys[place] = key;
            task->spare_slots[place] = slots[i];
        }
}

sheaf_status sort_by_digits(sheaf_context *ctx, sort_task *task)
{
    const int threads = threads_for(ctx, (double)task->count);
    const workspace_mark mark = ctx->top;
    void *places = NULL;
    TRY(workspace_take(ctx, ((size_t)threads << DIGIT_BITS) * sizeof(int64_t), &places));
    for (int32_t shift = sorted_bits(task, threads); shift < task->bits;) {
        const int32_t left = task->bits - shift, bits = (int32_t)divide_up(left, divide_up(left, DIGIT_BITS));
        sort_by_digit(task, shift, bits, threads, places);
        *task = (sort_task){task->spare_keys, task->spare_slots, task->keys,
                            task->slots,      task->count,       task->bits};
        shift += bits;
    }
    ctx->top = mark;
    return SHEAF_OK;
}
