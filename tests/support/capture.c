#include "support/capture.h"

#include "support/guarded.h"

#ifdef SHEAF_TESTS_WITH_CUDA
#include <cuda_runtime_api.h>

static bool expect_cuda(cudaError_t error)
{
    return expect(error == cudaSuccess, "%s", cudaGetErrorString(error));
}

static void replay_graph(sheaf_context *ctx, queued_call *call, void *state)
{
    cudaStream_t stream = sheaf_stream(ctx);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    expect_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    expect_ok(ctx, call(state));
    if (!expect_cuda(cudaStreamEndCapture(stream, &graph)))
        return;
    if (expect_cuda(cudaGraphInstantiate(&executable, graph, 0))) {
        for (int turn = 0; turn < 2; turn++)
            expect_cuda(cudaGraphLaunch(executable, stream));
        expect_cuda(cudaStreamSynchronize(stream));
        cudaGraphExecDestroy(executable);
    }
    cudaGraphDestroy(graph);
}
#endif

void call_captured(sheaf_context *ctx, queued_call *call, void *state)
{
#ifdef SHEAF_TESTS_WITH_CUDA
    if (settings.device == ON_CUDA) {
        replay_graph(ctx, call, state);
        return;
    }
#endif
    guarded_controls unused, *controls = settings.device == ON_GUARDED ? guarded_controls_of(ctx) : &unused;
    controls->capturing = true;
    expect_ok(ctx, call(state));
    controls->capturing = false;
}
