#include "device.h"

#include "files/members.h"
#include "process/progress.h"

#include <inttypes.h>
#include <string.h>

/* A stack goes to a GPU in pieces of this size, or of one member. */
enum { PIECE_BYTES = 256 << 20 };

static bool is_host(const job *work)
{
    return strcmp(sheaf_device_name(work->ctx), "cpu") == 0;
}

bool device_place(job *work, const sheaf_sparse *a, sheaf_format format, sheaf_transpose trans,
                  sheaf_sparse *placed)
{
    const double start = clock_seconds();
    const sheaf_conversion how = {
        .size = sizeof how, .format = format, .trans = trans, .index_bits = a->entries > INT32_MAX ? 64 : 32};
    sheaf_sparse copy = {0};
    const bool done =
        (is_host(work) || job_check(work, sheaf_sparse_transfer(work->ctx, a, SHEAF_DEVICE, &copy))) &&
        job_check(work, sheaf_sparse_convert(work->ctx, is_host(work) ? a : &copy, &how, placed));
    (void)sheaf_sparse_free(work->ctx, &copy);
    job_add_time(work, start);
    return done;
}

bool device_fetch(job *work, sheaf_sparse *a)
{
    if (a->memory == SHEAF_HOST)
        return true;
    const double start = clock_seconds();
    sheaf_sparse copy = {0};
    if (!job_check(work, sheaf_sparse_transfer(work->ctx, a, SHEAF_HOST, &copy)))
        return false;
    (void)sheaf_sparse_free(work->ctx, a);
    *a = copy;
    job_add_time(work, start);
    return true;
}

static bool allocate_result(job *work, sheaf_sparse *c)
{
    c->index_bits = c->entries > INT32_MAX ? 64 : 32;
    const sheaf_status status = sheaf_sparse_allocate(work->ctx, c);
    if (status != SHEAF_NO_MEMORY)
        return job_check(work, status);
    const double index_size = c->index_bits / 8.0;
    const double bytes = (double)c->entries * (index_size + (double)element_size(c->type)) +
                         (double)(c->rows + 1) * index_size;
    io_describe(&work->error, IO_NO_RESOURCE,
                "the result: out of memory on %s: it has %" PRId64 " entries, and needs %.3g GB",
                sheaf_device_name(work->ctx), c->entries, 1e-9 * bytes);
    return false;
}

static bool combine(job *work, const sheaf_sparse *a, const sheaf_sparse *b, sheaf_sparse *c)
{
    const options *given = work->given;
    const bool is_product = given->command == COMMAND_MULTIPLY;
    const double start = clock_seconds();
    sheaf_sparse_plan *plan = NULL;
    const bool done =
        job_check(work, (is_product ? sheaf_sparse_plan_product : sheaf_sparse_plan_sum)(work->ctx, a, b, c,
                                                                                         &plan)) &&
        allocate_result(work, c) &&
        job_check(work, is_product ? sheaf_sparse_product(work->ctx, plan, a, b, c)
                                   : sheaf_sparse_sum(work->ctx, plan, given->alpha, a, given->beta, b, c)) &&
        job_check(work, sheaf_synchronize(work->ctx));
    sheaf_sparse_plan_destroy(plan);
    job_add_time(work, start);
    return done;
}

bool device_combine(job *work, const sheaf_sparse *a, const sheaf_sparse *b, sheaf_sparse *c)
{
    sheaf_sparse left = {0}, right = {0};
    const bool done = device_place(work, a, SHEAF_CSR, SHEAF_NO_TRANS, &left) &&
                      device_place(work, b, SHEAF_CSR, SHEAF_NO_TRANS, &right) &&
                      combine(work, &left, &right, c);
    (void)sheaf_sparse_free(work->ctx, &left);
    (void)sheaf_sparse_free(work->ctx, &right);
    return done && device_fetch(work, c);
}

static size_t batch_bytes(const sheaf_batch *batch)
{
    return (size_t)(batch->count * batch->rows * batch->cols * element_size(batch->type));
}

static bool multiply_copies(job *work, const sheaf_sparse *a, sheaf_batch x, sheaf_batch y)
{
    sheaf_context *ctx = work->ctx;
    void *const from = x.values, *const to = y.values;
    x.memory = y.memory = SHEAF_DEVICE;
    x.values = y.values = NULL;
    const bool done = job_check(work, sheaf_malloc(ctx, &x.values, batch_bytes(&x))) &&
                      job_check(work, sheaf_malloc(ctx, &y.values, batch_bytes(&y))) &&
                      job_check(work, sheaf_copy_to_device(ctx, x.values, from, batch_bytes(&x))) &&
                      job_check(work, sheaf_sparse_multiply(ctx, SHEAF_NO_TRANS, sheaf_real(1), a, &x,
                                                            sheaf_real(0), &y)) &&
                      job_check(work, sheaf_copy_to_host(ctx, to, y.values, batch_bytes(&y)));
    (void)sheaf_free(ctx, x.values);
    (void)sheaf_free(ctx, y.values);
    return done;
}

bool device_multiply(job *work, const sheaf_sparse *a, const sheaf_batch *x, const sheaf_batch *y)
{
    const double start = clock_seconds();
    const int64_t piece =
        1 + PIECE_BYTES / (1 + (x->rows * x->cols + y->rows * y->cols) * element_size(a->type));
    bool done = true;
    for (int64_t first = 0; done && first < x->count; first += piece) {
        const int64_t end = first + piece < x->count ? first + piece : x->count;
        const sheaf_batch from = batch_slice(x, first, end), to = batch_slice(y, first, end);
        done = is_host(work) ? job_check(work, sheaf_sparse_multiply(work->ctx, SHEAF_NO_TRANS, sheaf_real(1),
                                                                     a, &from, sheaf_real(0), &to))
                             : multiply_copies(work, a, from, to);
    }
    job_add_time(work, start);
    return done;
}
