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

/* cuBLAS's grouped gemm takes real types only. */
static inline bool gpu_has_ragged_peer(const bench_case *c)
{
    return c->op == GEMM && !is_complex(c->type);
}

void gpu_add_peers(contest *c, gpu *g, problem *p);

#endif
