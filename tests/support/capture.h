#ifndef SHEAF_TESTS_CAPTURE_H
#define SHEAF_TESTS_CAPTURE_H

#include "support/harness.h"

typedef sheaf_status queued_call(void *state);

/* Makes the call in a graph on a GPU, and in a pretended one on the guarded back end. */
void call_captured(sheaf_context *ctx, queued_call *call, void *state);

#endif
