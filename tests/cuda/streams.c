/* Promise 4 on a real GPU: graphs and streams. A call that allocated or waited would break the capture. */
#include "hmatrix/model.h"
#include "support/literal.h"
#include "support/trial.h"

#include <cuda_runtime_api.h>

static bool expect_cuda(cudaError_t error, const char *what)
{
    return expect(error == cudaSuccess, "%s: %s", what, cudaGetErrorString(error));
}

/* Captures the trial's call. *graph is NULL unless the capture held. */
static sheaf_status capture(const trial *t, cudaGraph_t *graph)
{
    cudaStream_t stream = sheaf_stream(t->ctx);
    *graph = NULL;
    expect_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "starting the capture");
    const sheaf_status status = trial_call(t);
    expect_cuda(cudaStreamEndCapture(stream, graph), "ending the capture");
    return status;
}

static void replay(trial *t, cudaGraph_t graph)
{
    problem *direct = scratch(t->count * sizeof *direct);
    for (int i = 0; i < t->count; i++)
        direct[i] = t->problems[i];
    cudaGraphExec_t executable = NULL;
    if (!expect_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating the graph"))
        return;
    bool same = true;
    for (int turn = 0; same && turn < 2; turn++) {
        same = trial_upload(t) &&
               expect_cuda(cudaGraphLaunch(executable, sheaf_stream(t->ctx)), "replaying") && trial_fetch(t);
        for (int i = 0; same && i < t->count; i++)
            same = expect_same_bits(t, i, &direct[i]);
        if (!turn) /* the graph's workspace must outlive its replacement */
            expect_ok(t->ctx, sheaf_reserve(t->ctx, sheaf_workspace_size(t->ctx) + 1));
    }
    expect_cuda(cudaGraphExecDestroy(executable), "destroying the graph");
}

static void graphs(const test *self)
{
    const int sizes[] = {4, 27, 90, 200, past_limits(self)};
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * LENGTH(sizes); i++) {
        test own = *self;
        assert_int_equal(open_context(&own.ctx), SHEAF_OK);
        trial t = trial_draw(&own, &rng, i % 2 ? RAGGED : UNIFORM, sizes[i / 2], 600 / sizes[i / 2] + i % 2);
        t.memory = SHEAF_DEVICE;
        t.remark = " in a graph";
        cudaGraph_t graph = NULL;
        if (trial_run(&t) && expect_ok(t.ctx, capture(&t, &graph)) && graph)
            replay(&t, graph);
        if (graph)
            cudaGraphDestroy(graph);
        trial_end(&t);
        sheaf_destroy(own.ctx);
    }
}

/* The graph is captured on a diagonal matrix, which needs no sweep, and replayed on one that does. */
static void replayed_eigenvalues(const test *self)
{
    sheaf_context *ctx = self->ctx;
    cudaStream_t stream = sheaf_stream(ctx);
    const sheaf_batch a = literal(self, self->type, 2, 2, 1, NUMBERS(5, 0, 0, 4));
    const sheaf_batch later = literal(self, self->type, 2, 2, 1, NUMBERS(2, 1, 1, 2));
    const sheaf_batch values = literal(self, real_type(self->type), 2, 1, 1, NULL),
                      info = literal_array(self, SHEAF_I32, 1);
    expect_ok(ctx, sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, &a, info.values));
    expect_entries(self, "values", &values, NUMBERS(4, 5), 0);

    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    expect_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "starting the capture");
    expect_ok(ctx, sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, &a, info.values));
    if (!expect_cuda(cudaStreamEndCapture(stream, &graph), "ending the capture"))
        return;
    if (expect_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating the graph")) {
        for (int turn = 0; turn < 2; turn++) {
            expect_ok(ctx,
                      sheaf_copy_on_device(ctx, a.values, later.values, 4 * sheaf_type_size(self->type)));
            expect_cuda(cudaGraphLaunch(executable, stream), "replaying");
            expect_entries(self, "replayed values", &values, NUMBERS(1, 3), 16);
        }
        cudaGraphExecDestroy(executable);
    }
    cudaGraphDestroy(graph);
}

/* The graph adds op(H)·x to y. Its replays must give the bits of as many direct calls. */
static void expect_replayed_product(const model *m, random_state *rng, sheaf_transpose trans, int vectors)
{
    const matrix x = draw_matrix(rng, m->type, m->a.rows, vectors), start = zeros(x.rows, vectors);
    const product_call call = {trans, 1, 1, .memory = SHEAF_DEVICE};
    const matrix direct = multiplied(m, call, x, multiplied(m, call, x, start)), replayed = copy_of(start);
    operand xs = on_device(m, "x", x), ys = on_device(m, "y", start);

    cudaStream_t stream = sheaf_stream(m->ctx);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    const sheaf_scalar one = sheaf_real(1);
    expect_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "starting the capture");
    expect_ok(m->ctx, sheaf_hmatrix_multiply(m->ctx, trans, one, m->h, &xs.batch, one, &ys.batch));
    if (expect_cuda(cudaStreamEndCapture(stream, &graph), "ending the capture") &&
        expect_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiating the graph")) {
        for (int turn = 0; turn < 2; turn++)
            expect_cuda(cudaGraphLaunch(executable, stream), "replaying");
        expect(operand_fetch(&ys, m->ctx, &replayed) && all_finite(direct) && same_bits(replayed, direct),
               "with trans %d and %d vectors, the replays differ", trans, vectors);
        cudaGraphExecDestroy(executable);
    }
    if (graph)
        cudaGraphDestroy(graph);
    operand_free(&xs, m->ctx);
    operand_free(&ys, m->ctx);
}

static void hmatrix_graphs(const test *self)
{
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 400, 2, 0), SAME_POINTS);
    const bool built = build(&m);
    for (int i = 0; built && i < 6; i++)
        expect_replayed_product(&m, &rng, SHEAF_NO_TRANS + i / 2, i % 2 ? 6 : 1);
    model_end(&m);
}

static void refused_captures(const test *self)
{
    random_state rng = random_state_for(self);
    for (int on_host = 0; on_host <= 1; on_host++) {
        trial t = trial_draw(self, &rng, PACKED, past_limits(self), 2);
        t.memory = on_host ? SHEAF_HOST : SHEAF_DEVICE;
        cudaGraph_t graph = NULL;
        if (trial_place(&t) && trial_upload(&t))
            expect_error(t.ctx, capture(&t, &graph), SHEAF_BAD_ARGUMENT,
                         on_host ? "cannot be captured" : "cannot grow");
        if (graph)
            cudaGraphDestroy(graph);
        if (trial_upload(&t) && expect_ok(t.ctx, trial_call(&t)))
            trial_judge(&t);
        trial_end(&t);
    }
}

/* Calls that share the workspace are queued on different streams, with no wait between them. */
static void stream_changes(const test *self)
{
    enum { STREAMS = 3 };
    random_state rng = random_state_for(self);
    cudaStream_t own = sheaf_stream(self->ctx), streams[STREAMS] = {NULL, NULL, own};
    expect_cuda(cudaStreamCreateWithFlags(&streams[0], cudaStreamNonBlocking), "creating a stream");
    trial trials[STREAMS];
    bool good = true;
    for (int i = 0; i < STREAMS; i++) {
        trials[i] = trial_draw(self, &rng, PACKED, past_limits(self), 2);
        trials[i].remark = " after a change of stream";
        good = good && trial_run(&trials[i]) && trial_upload(&trials[i]);
    }
    for (int i = 0; good && i < STREAMS; i++)
        good = expect_ok(self->ctx, sheaf_set_stream(self->ctx, streams[i])) &&
               expect(sheaf_stream(self->ctx) == streams[i], "the stream was not taken") &&
               expect_ok(self->ctx, trial_call(&trials[i]));
    expect_ok(self->ctx, sheaf_set_stream(self->ctx, own));
    for (int i = STREAMS - 1; i >= 0; i--) {
        good = good && trial_judge(&trials[i]);
        trial_end(&trials[i]);
    }
    expect_cuda(cudaStreamDestroy(streams[0]), "destroying a stream");
}

void add_stream_tests(void)
{
    add_for_operations("graphs", graphs);
    add_for_types("spectral-cases", "replayed-graph", replayed_eigenvalues);
    add_for_types("hmatrix", "graphs", hmatrix_graphs);
    add_for_operation(&solve_operation, "refused-captures", refused_captures);
    add_for_operation(&solve_operation, "stream-changes", stream_changes);
}
