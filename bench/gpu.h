/* All that needs CUDA's own headers: the clock and the peers. */
#ifndef BENCH_GPU_H
#define BENCH_GPU_H

#include "contest.h"

/* Peers work on the context's device and stream. */
gpu *gpu_open(const sheaf_context *ctx);
void gpu_close(gpu *g);

void gpu_start_clock(gpu *g, void *stream);
/* Waits for the stream. Returns the seconds since the start, or NaN if the device failed. */
double gpu_stop_clock(gpu *g, void *stream);

/* Queues a read of `bytes` of device memory, which leaves 8 bytes at `result` on the device. */
void gpu_read(gpu *g, const void *memory, size_t bytes, void *result);

/* Padding would multiply the bytes of a gemv, and make a least-squares problem singular. */
static inline bool gpu_has_peer(const bench_case *c)
{
    const operation op = c->op;
    if (c->kind == CALLS || op == TRMM || op == GEQP3 || op == ORGQR || op == ORMQR)
        return false;
    return !is_ragged(c) || !(is_gemv(op) || op == LSTSQ);
}

/* cuBLAS's grouped gemm takes real types only. */
static inline bool gpu_has_ragged_peer(const bench_case *c)
{
    return c->op == GEMM && !is_complex(c->type);
}

void gpu_add_peers(contest *c, gpu *g, problem *p);
/* These take Sheaf's problem, and make the layouts and lengths that suit each of them. */
void gpu_add_spectral_peers(contest *c, gpu *g, const problem *p);

/* Gives back what the peers of a case have shared. It can be most of the device's memory. */
void gpu_free_workspace(gpu *g);

#endif
