/* cuSOLVER's eigensolvers and SVDs. Its gesvda is no peer: it forms AᴴA, and loses the small values. */
#include "../../dense/contenders.h"
#include "handles.h"

#include <stdio.h>

enum {
    GESVDJ_BATCHED_MAX_SIZE = 32,
    SYEVJ_FULL_BATCH_MAX_SIZE = 64, /* above, a whole batch would take seconds */
    SYEVJ_BATCH_DIVISOR = 8,
    LOOP_LINES = 512,      /* a loop takes milliseconds a matrix, so it gets about this many rows in all */
    RAGGED_LOOP_COUNT = 64 /* enough to be typical */
};

/* Like TYPED, for the routines whose complex names differ. */
#define TYPED_HERMITIAN(type, name, ...)                                                                     \
    (int)((type) == SHEAF_F32   ? cusolverDnSsy##name(__VA_ARGS__)                                           \
          : (type) == SHEAF_F64 ? cusolverDnDsy##name(__VA_ARGS__)                                           \
          : (type) == SHEAF_C64 ? cusolverDnChe##name(__VA_ARGS__)                                           \
                                : cusolverDnZhe##name(__VA_ARGS__))

/* One call's operands. */
typedef struct arguments {
    const gpu *g;
    sheaf_type type;
    cudaDataType data, real_data;
    cusolverEigMode_t job;
    int m, n, count;
    void *a, *values, *u, *v, *vh, *host_work;
    int *info;
} arguments;

/* In bytes. */
typedef struct workspace {
    size_t device, host;
} workspace;

/* Either says what workspace the call needs, or makes the call with that much. Returns cuSOLVER's status. */
typedef int routine(const arguments *x, workspace *work, bool is_query);

typedef struct peer {
    const gpu *g;
    routine *call;
    int step;         /* members per call */
    workspace *sizes; /* of each call */
    void *host_work;
} peer;

static int syev_batched(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    if (is_query)
        return (int)cusolverDnXsyevBatched_bufferSize(
            g->cusolver, g->parameters, x->job, CUBLAS_FILL_MODE_LOWER, x->n, x->data, x->a, x->n,
            x->real_data, x->values, x->data, &work->device, &work->host, x->count);
    return (int)cusolverDnXsyevBatched(g->cusolver, g->parameters, x->job, CUBLAS_FILL_MODE_LOWER, x->n,
                                       x->data, x->a, x->n, x->real_data, x->values, x->data, g->workspace,
                                       work->device, x->host_work, work->host, x->info, x->count);
}

static int syevd(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    if (is_query)
        return (int)cusolverDnXsyevd_bufferSize(g->cusolver, g->parameters, x->job, CUBLAS_FILL_MODE_LOWER,
                                                x->n, x->data, x->a, x->n, x->real_data, x->values, x->data,
                                                &work->device, &work->host);
    return (int)cusolverDnXsyevd(g->cusolver, g->parameters, x->job, CUBLAS_FILL_MODE_LOWER, x->n, x->data,
                                 x->a, x->n, x->real_data, x->values, x->data, g->workspace, work->device,
                                 x->host_work, work->host, x->info);
}

/* The Jacobi routines count their workspace in elements, and the count can overflow. */
static int record_elements(const arguments *x, int status, int elements, workspace *work)
{
    work->device = elements < 0 ? SIZE_MAX : elements * sheaf_type_size(x->type);
    return status;
}

static int syevj_batched(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    int elements = (int)(work->device / sheaf_type_size(x->type));
    if (!is_query)
        return TYPED_HERMITIAN(x->type, evjBatched, g->cusolver, x->job, CUBLAS_FILL_MODE_LOWER, x->n, x->a,
                               x->n, x->values, g->workspace, elements, x->info, g->syevj, x->count);
    const int status =
        TYPED_HERMITIAN(x->type, evjBatched_bufferSize, g->cusolver, x->job, CUBLAS_FILL_MODE_LOWER, x->n,
                        x->a, x->n, x->values, &elements, g->syevj, x->count);
    return record_elements(x, status, elements, work);
}

/* U and V are square. */
static int gesvdj_batched(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    int elements = (int)(work->device / sheaf_type_size(x->type));
    if (!is_query)
        return TYPED(x->type, cusolverDn, gesvdjBatched, g->cusolver, x->job, x->m, x->n, x->a, x->m,
                     x->values, x->u, x->m, x->v, x->n, g->workspace, elements, x->info, g->gesvdj, x->count);
    const int status = TYPED(x->type, cusolverDn, gesvdjBatched_bufferSize, g->cusolver, x->job, x->m, x->n,
                             x->a, x->m, x->values, x->u, x->m, x->v, x->n, &elements, g->gesvdj, x->count);
    return record_elements(x, status, elements, work);
}

static int gesvdj(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    const int is_thin = 1;
    int elements = (int)(work->device / sheaf_type_size(x->type));
    if (!is_query)
        return TYPED(x->type, cusolverDn, gesvdj, g->cusolver, x->job, is_thin, x->m, x->n, x->a, x->m,
                     x->values, x->u, x->m, x->v, x->n, g->workspace, elements, x->info, g->gesvdj);
    const int status = TYPED(x->type, cusolverDn, gesvdj_bufferSize, g->cusolver, x->job, is_thin, x->m, x->n,
                             x->a, x->m, x->values, x->u, x->m, x->v, x->n, &elements, g->gesvdj);
    return record_elements(x, status, elements, work);
}

/* For m >= n only. */
static int gesvd(const arguments *x, workspace *work, bool is_query)
{
    const gpu *g = x->g;
    const signed char job = x->job == CUSOLVER_EIG_MODE_VECTOR ? 'S' : 'N';
    if (is_query)
        return (int)cusolverDnXgesvd_bufferSize(g->cusolver, g->parameters, job, job, x->m, x->n, x->data,
                                                x->a, x->m, x->real_data, x->values, x->data, x->u, x->m,
                                                x->data, x->vh, x->n, x->data, &work->device, &work->host);
    return (int)cusolverDnXgesvd(g->cusolver, g->parameters, job, job, x->m, x->n, x->data, x->a, x->m,
                                 x->real_data, x->values, x->data, x->u, x->m, x->data, x->vh, x->n, x->data,
                                 g->workspace, work->device, x->host_work, work->host, x->info);
}

static void *member_if_any(const problem *p, role r, int i)
{
    return p->operands[r].values ? member(p, r, i) : NULL;
}

static arguments arguments_from(const peer *who, const problem *p, int first)
{
    const sheaf_type type = p->spec.type;
    const cudaDataType real_data = is_single(type) ? CUDA_R_32F : CUDA_R_64F,
                       complex_data = is_single(type) ? CUDA_C_32F : CUDA_C_64F;
    return (arguments){.g = who->g,
                       .type = type,
                       .data = is_complex(type) ? complex_data : real_data,
                       .real_data = real_data,
                       .job = has_vectors(p->spec.op) ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
                       .m = p->layout.padded ? p->spec.size[M] : problem_size(p, M, first),
                       .n = p->layout.padded ? p->spec.size[N] : problem_size(p, N, first),
                       .count = p->count - first < who->step ? p->count - first : who->step,
                       .a = member(p, A, first),
                       .values = member(p, VALUES, first),
                       .u = member_if_any(p, C, first),
                       .v = member_if_any(p, B, first),
                       .vh = member_if_any(p, p->spec.op == SVD ? VH : B, first),
                       .host_work = who->host_work,
                       .info = member(p, INFO, first)};
}

static int each_call(const peer *who, const problem *p, bool is_query)
{
    int status = 0;
    for (int first = 0; first < p->count && status == 0; first += who->step) {
        const arguments x = arguments_from(who, p, first);
        status = who->call(&x, &who->sizes[first / who->step], is_query);
    }
    return status;
}

static int run(const contender *self)
{
    return each_call(self->state, self->problem, false);
}

/* A peer that cannot have its workspace enters with that fault. */
static void add(contest *c, gpu *g, const problem *p, const char *name, routine *call, int step)
{
    const int calls = (p->count + step - 1) / step;
    peer *who = arena_take(p->host, sizeof *who);
    *who = (peer){g, call, step, arena_repeat(p->host, &(workspace){0}, sizeof(workspace), calls), NULL};
    contender *entry = contest_add_peer(c, "cuSOLVER", name, run, p, who);
    if (p->spec.op == SVD && call != gesvd)
        entry->check = check_svd_with_v;

    const int status = each_call(who, p, true);
    workspace most = {1, 1};
    for (const workspace *w = who->sizes; w < who->sizes + calls; w++) {
        most.device = w->device > most.device ? w->device : most.device;
        most.host = w->host > most.host ? w->host : most.host;
    }
    if (status != 0)
        snprintf(entry->fault, FAULT_SIZE, "its query for workspace failed with status %d", status);
    else if (!gpu_reserve_workspace(g, most.device))
        snprintf(entry->fault, FAULT_SIZE, "no memory for its workspace of %.3g GB",
                 1e-9 * (double)most.device);
    else
        who->host_work = arena_take(p->host, most.host);
}

/* The first members of Sheaf's problem, at most `count` of them, column-major. */
static const problem *first_members(const problem *p, int count, layout how)
{
    if (count >= p->count && p->layout.order == how.order && !how.padded && !how.full_vectors)
        return p;
    return problem_create(&p->spec, count < p->count ? count : p->count, how, p->device, p->host);
}

void gpu_add_spectral_peers(contest *c, gpu *g, const problem *p)
{
    gpu_cusolver(g);
    const int m = p->spec.size[M], n = p->spec.size[N], longer = m > n ? m : n;
    const layout padded = {.padded = is_ragged(&p->spec)};
    /* The workspace can be 90 times the input, so a call takes no more than a standard batch. */
    bench_case uniform = p->spec;
    uniform.kind = UNIFORM;
    const int step = case_count(&uniform, true);

    if (is_eigenproblem(p->spec.op) && p->spec.kind == SINGLE) {
        add(c, g, p, "syevd", syevd, 1);
    } else if (is_eigenproblem(p->spec.op)) {
        const problem *whole = first_members(p, p->count, padded);
        add(c, g, whole, "syev", syev_batched, step);
        if (n > SYEVJ_FULL_BATCH_MAX_SIZE)
            whole = first_members(p, 1 + (p->count - 1) / SYEVJ_BATCH_DIVISOR, padded);
        if (n <= LARGE_ORDER)
            add(c, g, whole, "syevj", syevj_batched, step);
    } else if (longer <= GESVDJ_BATCHED_MAX_SIZE) {
        const layout how = {.padded = padded.padded, .full_vectors = m != n};
        add(c, g, first_members(p, p->count, how), "gesvdj", gesvdj_batched, step);
    } else {
        const problem *few =
            first_members(p, is_ragged(&p->spec) ? RAGGED_LOOP_COUNT : 1 + LOOP_LINES / longer, (layout){0});
        add(c, g, few, "gesvdj loop", gesvdj, 1);
        if (m >= n && !is_ragged(&p->spec))
            add(c, g, few, "gesvd loop", gesvd, 1);
    }
}
