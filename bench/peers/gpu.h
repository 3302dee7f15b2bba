/* All that needs CUDA's own headers: the clock and the peers. */
#ifndef BENCH_GPU_H
#define BENCH_GPU_H

#include "../harness/contest.h"

struct problem;
struct sparse_problem;

/* Peers work on the context's device and stream. */
gpu *gpu_open(const sheaf_context *ctx);
void gpu_close(gpu *g);

void gpu_start_clock(gpu *g, void *stream);
/* Waits for the stream. Returns the seconds since the start, or NaN if the device failed. */
double gpu_stop_clock(gpu *g, void *stream);

/* Queues a read of `bytes` of device memory, which leaves 8 bytes at `result` on the device. */
void gpu_read(gpu *g, const void *memory, size_t bytes, void *result);

void gpu_add_peers(contest *c, gpu *g, struct problem *p);
/* These take Sheaf's problem, and make the layouts and lengths that suit each of them. */
void gpu_add_spectral_peers(contest *c, gpu *g, const struct problem *p);
/* One for each of cuSPARSE's algorithms. Each holds its buffers from its first run until it is closed. */
void gpu_add_sparse_peers(contest *c, gpu *g, const struct sparse_problem *t);

/* Gives back what the peers of a case have shared. It can be most of the device's memory. */
void gpu_free_workspace(gpu *g);

#endif
