/* A build without CUDA. It gets as far as a GPU only if it runs with another build's library. */
#include "gpu.h"
#include "sparse/trial.h"

static _Noreturn void refuse(void)
{
    quit(EXIT_RESOURCES, "this program was built without CUDA, so it cannot time a GPU");
}

gpu *gpu_open(const sheaf_context *ctx)
{
    (void)ctx;
    refuse();
}

void gpu_close(gpu *g)
{
    (void)g;
    refuse();
}

void gpu_start_clock(gpu *g, void *stream)
{
    (void)g, (void)stream;
    refuse();
}

double gpu_stop_clock(gpu *g, void *stream)
{
    (void)g, (void)stream;
    refuse();
}

void gpu_read(gpu *g, const void *memory, size_t bytes, void *result)
{
    (void)g, (void)memory, (void)bytes, (void)result;
    refuse();
}

void gpu_add_peers(contest *c, gpu *g, problem *p)
{
    (void)c, (void)g, (void)p;
    refuse();
}

void gpu_add_spectral_peers(contest *c, gpu *g, const problem *p)
{
    (void)c, (void)g, (void)p;
    refuse();
}

void gpu_free_workspace(gpu *g)
{
    (void)g;
    refuse();
}

peer_time gpu_time_sparse(gpu *g, const trial *t, int algorithm, int runs)
{
    (void)g, (void)t, (void)algorithm, (void)runs;
    refuse();
}
