#include "testbed.h"

#include "../peers/gpu.h"
#include "report.h"

void testbed_open(testbed *bed)
{
    const options *o = &bed->options;
    if (o->cpu_time && (bed->on_gpu || o->gain || (o->threads >= 0 && o->threads != 1)))
        quit(EXIT_USAGE, "--cpu-time is for one thread on the CPU");
    bed->host.ctx = open_device("cpu");
    bed->operands.ctx = open_device(o->on_host ? "cpu" : sheaf_device_name(bed->ctx));
    if (bed->on_gpu && !o->on_host)
        bed->gpu = gpu_open(bed->operands.ctx);
    csv_open(bed);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%s (%s)%s\n", sheaf_device_name(bed->ctx), sheaf_device_description(bed->ctx),
           bed->mkl.handle ? ", with MKL" : "");
}

void testbed_close(testbed *bed)
{
    csv_close(bed);
    if (bed->gpu)
        gpu_close(bed->gpu);
    arena_close(&bed->operands);
    arena_close(&bed->host);
}

void testbed_run(testbed *bed, const family *kind, const char *name)
{
    const options *o = &bed->options;
    const int threads = bed->on_gpu && kind->all_threads_on_gpu ? 0 : 1;
    require(bed->ctx, sheaf_set_threads(bed->ctx, o->threads < 0 ? threads : o->threads));
    bed->runs = o->runs ? o->runs : kind->runs;
    bed->running = name;
    kind->run(bed, name);
    arena_rewind(&bed->operands, NULL);
    arena_rewind(&bed->host, NULL);
}

sheaf_context *testbed_context(const testbed *bed)
{
    sheaf_context *ctx = open_device(sheaf_device_name(bed->ctx));
    require(ctx, sheaf_set_threads(ctx, sheaf_threads(bed->ctx)));
    return ctx;
}

sheaf_batch testbed_columns(testbed *bed, const double *from, int64_t rows, int64_t count)
{
    const void *copy = arena_copy(&bed->operands, from, rows * count * sizeof *from);
    sheaf_batch columns = sheaf_batch_strided(SHEAF_F64, copy, rows, 1, count);
    columns.memory = SHEAF_DEVICE;
    return columns;
}
