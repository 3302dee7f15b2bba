/* A build without CUDA. It gets as far as a GPU only if it runs with another build's library. */
#include "gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
#define REFUSE quit(EXIT_RESOURCES, "this program was built without CUDA, so it cannot time a GPU")

gpu *gpu_open(const sheaf_context *ctx) { REFUSE; }
void gpu_close(gpu *g) { REFUSE; }
void gpu_start_clock(gpu *g, void *stream) { REFUSE; }
double gpu_stop_clock(gpu *g, void *stream) { REFUSE; }
void gpu_read(gpu *g, const void *memory, size_t bytes, void *result) { REFUSE; }
void gpu_add_peers(contest *c, gpu *g, struct problem *p) { REFUSE; }
void gpu_add_spectral_peers(contest *c, gpu *g, const struct problem *p) { REFUSE; }
void gpu_add_sparse_peers(contest *c, gpu *g, const struct sparse_problem *t) { REFUSE; }
void gpu_free_workspace(gpu *g) { REFUSE; }
// clang-format on
// NOLINTEND(misc-unused-parameters)
