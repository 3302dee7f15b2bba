/* cuSPARSE's products and sum. Each step returns whether it went well, and else leaves the cause in `fault`.
 */
#include "../../sparse/trial.h"
#include "handles.h"

#include <cusparse.h>

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE

/* The share of the terms that the third algorithm holds at a time, as in NVIDIA's example. */
static const float CHUNK_FRACTION = 0.2F;
static const double one = 1, zero = 0;

typedef struct buffer {
    void *memory;
    size_t bytes;
} buffer;

typedef struct peer {
    const sparse_problem *t;
    int algorithm;
    cudaStream_t stream;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a, b, c;
    cusparseDnVecDescr_t x, y;
    cusparseMatDescr_t general;
    cusparseSpGEMMDescr_t product;
    buffer first, second;
    char *fault; /* the contender's */
} peer;

static bool went_well(peer *p, cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS)
        snprintf(p->fault, FAULT_SIZE, "%s", cusparseGetErrorString(status));
    return status == CUSPARSE_STATUS_SUCCESS;
}

/* After the first run, this does nothing. */
static bool reserve(peer *p, buffer *b, size_t bytes)
{
    if (bytes <= b->bytes)
        return true;
    cudaFree(b->memory);
    *b = (buffer){0};
    if (cudaMalloc(&b->memory, bytes) == cudaSuccess)
        b->bytes = bytes;
    else
        snprintf(p->fault, FAULT_SIZE, "no memory for a buffer of %.1f GB", 1e-9 * (double)bytes);
    return b->bytes;
}

static bool has_entries(peer *p, int64_t entries)
{
    if (entries != p->t->c.entries)
        snprintf(p->fault, FAULT_SIZE, "its result has %lld entries", (long long)entries);
    return entries == p->t->c.entries;
}

static bool describe(peer *p, cusparseSpMatDescr_t *described, const sheaf_sparse *a)
{
    return went_well(p, cusparseCreateCsr(described, a->rows, a->cols, a->entries, a->starts, a->col_indices,
                                          a->values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
}

#define SPMV_OPERANDS(p) (p)->handle, PLAIN, &one, (p)->a, (p)->x, &zero, (p)->y, CUDA_R_64F, (p)->algorithm

static bool prepare_spmv(peer *p)
{
    const sparse_problem *t = p->t;
    size_t bytes = 0;
    return p->x ||
           (describe(p, &p->a, &t->a) &&
            went_well(p, cusparseCreateDnVec(&p->x, t->a.cols, t->x.values, CUDA_R_64F)) &&
            went_well(p, cusparseCreateDnVec(&p->y, t->a.rows, t->y.values, CUDA_R_64F)) &&
            went_well(p, cusparseSpMV_bufferSize(SPMV_OPERANDS(p), &bytes)) && reserve(p, &p->first, bytes) &&
            went_well(p, cusparseSpMV_preprocess(SPMV_OPERANDS(p), p->first.memory)));
}

static bool run_spmv(peer *p)
{
    return went_well(p, cusparseSpMV(SPMV_OPERANDS(p), p->first.memory));
}

#define PATTERN(p, m) (p)->general, (int)(m).entries, (m).starts, (m).col_indices
#define TERM(p, m) &one, (p)->general, (int)(m).entries, (m).values, (m).starts, (m).col_indices
#define SPADD_OPERANDS(p, t)                                                                                 \
    (p)->handle, (int)(t)->a.rows, (int)(t)->a.cols, TERM(p, (t)->a), TERM(p, (t)->b), (p)->general,         \
        (t)->c.values, (t)->c.starts, (t)->c.col_indices

static bool prepare_spadd(peer *p)
{
    size_t bytes = 0;
    return p->general || (went_well(p, cusparseCreateMatDescr(&p->general)) &&
                          went_well(p, cusparseDcsrgeam2_bufferSizeExt(SPADD_OPERANDS(p, p->t), &bytes)) &&
                          reserve(p, &p->first, bytes));
}

static bool run_spadd(peer *p)
{
    const sparse_problem *t = p->t;
    int entries = 0;
    return went_well(p, cusparseXcsrgeam2Nnz(p->handle, (int)t->a.rows, (int)t->a.cols, PATTERN(p, t->a),
                                             PATTERN(p, t->b), p->general, t->c.starts, &entries,
                                             p->first.memory)) &&
           has_entries(p, entries) && went_well(p, cusparseDcsrgeam2(SPADD_OPERANDS(p, t), p->first.memory));
}

static void forget_product(peer *p)
{
    if (p->product)
        cusparseSpGEMM_destroyDescr(p->product);
    if (p->c)
        cusparseDestroySpMat(p->c);
    p->product = NULL;
    p->c = NULL;
}

/* Each run starts from a result without entries. */
static bool prepare_spgemm(peer *p)
{
    const sparse_problem *t = p->t;
    const sheaf_sparse empty = sheaf_sparse_csr(SHEAF_F64, t->c.rows, t->c.cols, 0, t->c.starts, NULL, NULL);
    forget_product(p);
    return (p->a || (describe(p, &p->a, &t->a) && describe(p, &p->b, &t->b))) && describe(p, &p->c, &empty) &&
           went_well(p, cusparseSpGEMM_createDescr(&p->product));
}

#define SPGEMM_OPERANDS(p)                                                                                   \
    (p)->handle, PLAIN, PLAIN, &one, (p)->a, (p)->b, &zero, (p)->c, CUDA_R_64F, (p)->algorithm, (p)->product

/* Finds the bytes that the computation needs. The estimate's own buffer is free again by then. */
static bool estimate_memory(peer *p, size_t *bytes)
{
    size_t own = 0;
    if (p->algorithm == CUSPARSE_SPGEMM_ALG1)
        return went_well(p, cusparseSpGEMM_compute(SPGEMM_OPERANDS(p), bytes, NULL));
    return went_well(p,
                     cusparseSpGEMM_estimateMemory(SPGEMM_OPERANDS(p), CHUNK_FRACTION, &own, NULL, NULL)) &&
           reserve(p, &p->second, own) &&
           went_well(p, cusparseSpGEMM_estimateMemory(SPGEMM_OPERANDS(p), CHUNK_FRACTION, &own,
                                                      p->second.memory, bytes));
}

static bool run_spgemm(peer *p)
{
    const sheaf_sparse *c = &p->t->c;
    size_t first = 0, second = 0;
    int64_t rows = 0, cols = 0, entries = 0;
    return went_well(p, cusparseSpGEMM_workEstimation(SPGEMM_OPERANDS(p), &first, NULL)) &&
           reserve(p, &p->first, first) &&
           went_well(p, cusparseSpGEMM_workEstimation(SPGEMM_OPERANDS(p), &first, p->first.memory)) &&
           estimate_memory(p, &second) && reserve(p, &p->second, second) &&
           went_well(p, cusparseSpGEMM_compute(SPGEMM_OPERANDS(p), &second, p->second.memory)) &&
           went_well(p, cusparseSpMatGetSize(p->c, &rows, &cols, &entries)) && has_entries(p, entries) &&
           went_well(p, cusparseCsrSetPointers(p->c, c->starts, c->col_indices, c->values)) &&
           went_well(p, cusparseSpGEMM_copy(SPGEMM_OPERANDS(p)));
}

static const struct routine {
    bool (*prepare)(peer *p), (*run)(peer *p); /* outside the clock, and inside */
    const char *names[4];
    int algorithms[3];
} routines[SPARSE_OPERATIONS] = {
    [SPMV] = {prepare_spmv,
              run_spmv,
              {"CSR_ALG1", "CSR_ALG2"},
              {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}},
    [SPADD] = {prepare_spadd, run_spadd, {"csrgeam2"}, {0}},
    [SPGEMM] = {prepare_spgemm,
                run_spgemm,
                {"ALG1", "ALG2", "ALG3"},
                {CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3}},
};

static int prepare(const contender *self)
{
    peer *p = self->state;
    const bool has_handle = p->handle || (went_well(p, cusparseCreate(&p->handle)) &&
                                          went_well(p, cusparseSetStream(p->handle, p->stream)));
    return !has_handle || !routines[p->t->op].prepare(p);
}

static int run(const contender *self)
{
    peer *p = self->state;
    return !routines[p->t->op].run(p);
}

static void close_peer(contender *self)
{
    peer *p = self->state;
    append(self->remark, "; buffers %.1f MB", 1e-6 * (double)(p->first.bytes + p->second.bytes));
    forget_product(p);
    if (p->a)
        cusparseDestroySpMat(p->a);
    if (p->b)
        cusparseDestroySpMat(p->b);
    if (p->x)
        cusparseDestroyDnVec(p->x);
    if (p->y)
        cusparseDestroyDnVec(p->y);
    if (p->general)
        cusparseDestroyMatDescr(p->general);
    if (p->handle)
        cusparseDestroy(p->handle);
    cudaFree(p->first.memory);
    cudaFree(p->second.memory);
    cudaGetLastError(); /* lest a later call report it */
}

void gpu_add_sparse_peers(contest *c, gpu *g, const sparse_problem *t)
{
    const struct routine *own = &routines[t->op];
    for (int k = 0; own->names[k]; k++) {
        peer *p = arena_take(t->host, sizeof *p);
        contender *who = contest_add(c, (contender){.name = "cuSPARSE",
                                                    .stages = {{.prepare = prepare, .call = run}},
                                                    .check = check_sparse,
                                                    .close = close_peer,
                                                    .problem = t,
                                                    .state = p});
        append(who->remark, "%s", own->names[k]);
        *p = (peer){.t = t, .algorithm = own->algorithms[k], .stream = g->stream, .fault = who->fault};
    }
}
