/* The peers on a GPU: cuBLAS and cuSOLVER, by their batched calls or, for one matrix, their plain ones. */
#include "../../dense/contenders.h"
#include "handles.h"

enum {
    MATINV_MAX_SIZE = 32,
    POTRS_MAX_COUNT = 65535 /* members per call of potrsBatched, which keeps it within a grid's limits */
};

/* A problem as the vendor's calls take it. */
typedef struct arguments {
    cublasHandle_t cublas;
    cusolverDnHandle_t cusolver;
    sheaf_type type;
    operation op;
    int m, n, k, count;
    const void *one, *zero; /* on the host; for a grouped call, one of each per member */
    void *a, *b, *c, *tau;  /* the values, or arrays of pointers to them */
    int *pivots, *info;
    void *work;
    int work_size;
    const cublasOperation_t *transpositions;
    const int *group_sizes;
} arguments;

static bool factors_by_lu(operation op)
{
    return is_lu(op) && op != GETRS;
}

static int strided_gemm(const contender *self)
{
    const arguments *x = self->state;
    const long long m = x->m, n = x->n, k = x->k;
    return TYPED(x->type, cublas, gemmStridedBatched, x->cublas, CUBLAS_OP_N, CUBLAS_OP_N, x->m, x->n, x->k,
                 x->one, x->a, x->m, (m * k), x->b, x->k, (k * n), x->zero, x->c, x->m, (m * n), x->count);
}

/* There is no batched syrk, so this forms both triangles. */
static int strided_gram(const contender *self)
{
    const arguments *x = self->state;
    const long long m = x->m, n = x->n;
    return TYPED(x->type, cublas, gemmStridedBatched, x->cublas, CUBLAS_OP_N, CUBLAS_OP_T, x->m, x->m, x->n,
                 x->one, x->a, x->m, (m * n), x->a, x->m, (m * n), x->zero, x->c, x->m, (m * m), x->count);
}

static cublasOperation_t gemv_transposition(const arguments *x)
{
    return x->op == GEMV_T ? CUBLAS_OP_T : CUBLAS_OP_N;
}

static int strided_gemv(const contender *self)
{
    const arguments *x = self->state;
    const problem *p = self->problem;
    const operand *operands = p->operands;
    return TYPED(x->type, cublas, gemvStridedBatched, x->cublas, gemv_transposition(x), x->m, x->n, x->one,
                 x->a, x->m, operands[A].batch.stride, x->b, 1, operands[B].batch.stride, x->zero, x->c, 1,
                 operands[C].batch.stride, x->count);
}

static int batched_gemv(const contender *self)
{
    const arguments *x = self->state;
    return TYPED(x->type, cublas, gemvBatched, x->cublas, gemv_transposition(x), x->m, x->n, x->one, x->a,
                 x->m, x->b, 1, x->zero, x->c, 1, x->count);
}

/* Each member is a group. Only the arrays of pointers lie on the device. */
static int grouped_gemm(const contender *self)
{
    const arguments *x = self->state;
    const problem *p = self->problem;
    const int *m = p->sizes[M], *n = p->sizes[N], *k = p->sizes[K];
    if (x->type == SHEAF_F32)
        return (int)cublasSgemmGroupedBatched(x->cublas, x->transpositions, x->transpositions, m, n, k,
                                              x->one, x->a, m, x->b, k, x->zero, x->c, m, x->count,
                                              x->group_sizes);
    return (int)cublasDgemmGroupedBatched(x->cublas, x->transpositions, x->transpositions, m, n, k, x->one,
                                          x->a, m, x->b, k, x->zero, x->c, m, x->count, x->group_sizes);
}

static int batched_trsm(const contender *self)
{
    const arguments *x = self->state;
    return TYPED(x->type, cublas, trsmBatched, x->cublas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER,
                 CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, x->m, x->n, x->one, x->a, x->m, x->b, x->m, x->count);
}

static int batched_lu(const contender *self)
{
    const arguments *x = self->state;
    int status = 0, host_info = 0;
    if (factors_by_lu(x->op))
        status =
            TYPED(x->type, cublas, getrfBatched, x->cublas, x->m, x->a, x->m, x->pivots, x->info, x->count);
    if (status == 0 && (x->op == GETRS || x->op == SOLVE))
        status = TYPED(x->type, cublas, getrsBatched, x->cublas, CUBLAS_OP_N, x->m, 1, x->a, x->m, x->pivots,
                       x->b, x->m, &host_info, x->count);
    if (status == 0 && x->op == INVERSE)
        status = TYPED(x->type, cublas, getriBatched, x->cublas, x->m, x->a, x->m, x->pivots, x->c, x->m,
                       x->info, x->count);
    return status;
}

static int batched_matinv(const contender *self)
{
    const arguments *x = self->state;
    return TYPED(x->type, cublas, matinvBatched, x->cublas, x->m, x->a, x->m, x->c, x->m, x->info, x->count);
}

static int batched_cholesky(const contender *self)
{
    const arguments *x = self->state;
    int status = 0;
    if (x->op != POTRS)
        status = TYPED(x->type, cusolverDn, potrfBatched, x->cusolver, CUBLAS_FILL_MODE_LOWER, x->m, x->a,
                       x->m, x->info, x->count);
    for (int first = 0; status == 0 && x->op != POTRF && first < x->count; first += POTRS_MAX_COUNT) {
        const int count = x->count - first < POTRS_MAX_COUNT ? x->count - first : POTRS_MAX_COUNT;
        void *a = (char *)x->a + first * sizeof(void *), *b = (char *)x->b + first * sizeof(void *);
        status = TYPED(x->type, cusolverDn, potrsBatched, x->cusolver, CUBLAS_FILL_MODE_LOWER, x->m, 1, a,
                       x->m, b, x->m, x->info, count);
    }
    return status;
}

/* The one info of these calls is about their arguments, and lies on the host. */
static int batched_qr(const contender *self)
{
    const arguments *x = self->state;
    int status = 0, host_info = 0;
    if (x->op == GEQRF)
        status = TYPED(x->type, cublas, geqrfBatched, x->cublas, x->m, x->n, x->a, x->m, x->tau, &host_info,
                       x->count);
    else
        status = TYPED(x->type, cublas, gelsBatched, x->cublas, CUBLAS_OP_N, x->m, x->n, 1, x->a, x->m, x->b,
                       x->m, &host_info, x->info, x->count);
    return status != 0 ? status : host_info;
}

static int single_blas(const contender *self)
{
    const arguments *x = self->state;
    if (x->op == GEMM)
        return TYPED(x->type, cublas, gemm, x->cublas, CUBLAS_OP_N, CUBLAS_OP_N, x->m, x->n, x->k, x->one,
                     x->a, x->m, x->b, x->k, x->zero, x->c, x->m);
    if (is_gemv(x->op))
        return TYPED(x->type, cublas, gemv, x->cublas, gemv_transposition(x), x->m, x->n, x->one, x->a, x->m,
                     x->b, 1, x->zero, x->c, 1);
    if (x->op == SYRK)
        return TYPED(x->type, cublas, syrk, x->cublas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, x->m, x->n,
                     x->one, x->a, x->m, x->zero, x->c, x->m);
    return TYPED(x->type, cublas, trsm, x->cublas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                 CUBLAS_DIAG_NON_UNIT, x->m, x->n, x->one, x->a, x->m, x->b, x->m);
}

static int single_lu(const contender *self)
{
    const arguments *x = self->state;
    int status = 0;
    if (factors_by_lu(x->op))
        status = TYPED(x->type, cusolverDn, getrf, x->cusolver, x->m, x->n, x->a, x->m, x->work, x->pivots,
                       x->info);
    if (status != 0 || x->op == GETRF || x->op == LOGDET)
        return status;
    const int columns = x->op == INVERSE ? x->m : 1;
    void *sides = x->op == INVERSE ? x->c : x->b; /* C starts as the identity */
    return TYPED(x->type, cusolverDn, getrs, x->cusolver, CUBLAS_OP_N, x->m, columns, x->a, x->m, x->pivots,
                 sides, x->m, x->info);
}

static int single_cholesky(const contender *self)
{
    const arguments *x = self->state;
    int status = 0;
    if (x->op != POTRS)
        status = TYPED(x->type, cusolverDn, potrf, x->cusolver, CUBLAS_FILL_MODE_LOWER, x->m, x->a, x->m,
                       x->work, x->work_size, x->info);
    if (status == 0 && x->op != POTRF)
        status = TYPED(x->type, cusolverDn, potrs, x->cusolver, CUBLAS_FILL_MODE_LOWER, x->m, 1, x->a, x->m,
                       x->b, x->m, x->info);
    return status;
}

static int single_qr(const contender *self)
{
    const arguments *x = self->state;
    return TYPED(x->type, cusolverDn, geqrf, x->cusolver, x->m, x->n, x->a, x->m, x->tau, x->work,
                 x->work_size, x->info);
}

static void add_single(contest *c, gpu *g, const problem *p, arguments *x)
{
    if (!is_lu(x->op) && !is_cholesky(x->op) && x->op != GEQRF) {
        contest_add_peer(c, "cuBLAS", "single", single_blas, p, x);
        return;
    }
    x->cusolver = gpu_cusolver(g);
    int status = 0;
    if (is_cholesky(x->op))
        status = TYPED(x->type, cusolverDn, potrf_bufferSize, x->cusolver, CUBLAS_FILL_MODE_LOWER, x->m, x->a,
                       x->m, &x->work_size);
    else if (x->op == GEQRF)
        status =
            TYPED(x->type, cusolverDn, geqrf_bufferSize, x->cusolver, x->m, x->n, x->a, x->m, &x->work_size);
    else
        status =
            TYPED(x->type, cusolverDn, getrf_bufferSize, x->cusolver, x->m, x->n, x->a, x->m, &x->work_size);
    if (status != 0) /* too large for 32-bit sizes */
        return;
    x->work = arena_take(p->device, x->work_size * sheaf_type_size(x->type));
    contest_add_peer(c, "cuSOLVER", "single",
                     is_cholesky(x->op) ? single_cholesky
                     : is_lu(x->op)     ? single_lu
                                        : single_qr,
                     p, x);
}

static void add_grouped(contest *c, const problem *p, arguments *x)
{
    const cublasOperation_t plain = CUBLAS_OP_N;
    x->one = arena_repeat(p->host, x->one, sheaf_type_size(x->type), x->count);
    x->zero = arena_repeat(p->host, x->zero, sheaf_type_size(x->type), x->count);
    x->transpositions = arena_repeat(p->host, &plain, sizeof plain, x->count);
    x->group_sizes = arena_repeat(p->host, &(int){1}, sizeof(int), x->count);
    contest_add_peer(c, "cuBLAS", "grouped", grouped_gemm, p, x);
}

/* The calls that take arrays of pointers. */
static void add_batched(contest *c, gpu *g, problem *p, const arguments *strided, const char *routine)
{
    arguments *x = arena_copy(p->host, strided, sizeof *x);
    x->a = (void *)problem_pointers(p, A);
    x->b = (void *)problem_pointers(p, B);
    x->c = (void *)problem_pointers(p, C);
    x->tau = (void *)problem_pointers(p, TAU);
    if (x->op == GEMM) {
        add_grouped(c, p, x);
    } else if (is_gemv(x->op)) {
        contest_add_peer(c, "cuBLAS", routine, batched_gemv, p, x);
    } else if (x->op == TRSM) {
        contest_add_peer(c, "cuBLAS", routine, batched_trsm, p, x);
    } else if (is_cholesky(x->op)) {
        x->cusolver = gpu_cusolver(g);
        contest_add_peer(c, "cuSOLVER", routine, batched_cholesky, p, x);
    } else if (x->op == GEQRF || (x->op == LSTSQ && x->m >= x->n)) { /* gelsBatched takes no wide matrix */
        contest_add_peer(c, "cuBLAS", routine, batched_qr, p, x);
    } else if (is_lu(x->op) && x->m == x->n) { /* there is no batched LU for other shapes */
        contest_add_peer(c, "cuBLAS", routine, batched_lu, p, x);
        if (x->op == INVERSE && x->m <= MATINV_MAX_SIZE)
            contest_add_peer(c, "cuBLAS", "matinv", batched_matinv, p, x);
    }
}

void gpu_add_peers(contest *c, gpu *g, problem *p)
{
    const operand *operands = p->operands;
    const int *size = p->spec.size;
    arguments *x = arena_take(p->host, sizeof *x);
    *x = (arguments){.cublas = gpu_cublas(g),
                     .type = p->spec.type,
                     .op = p->spec.op,
                     .m = size[M],
                     .n = size[N],
                     .k = size[K],
                     .count = p->count,
                     .one = scalar_one(p->spec.type),
                     .zero = scalar_zero(),
                     .a = operands[A].values,
                     .b = operands[B].values,
                     .c = operands[C].values,
                     .tau = operands[TAU].values,
                     .pivots = (void *)operands[PIVOTS].values,
                     .info = (void *)operands[INFO].values};
    const char *routine = p->layout.padded ? "padded" : "batched";
    const bool is_strided = operands[A].offsets == NULL;
    if (is_strided && p->count == 1 && x->op != LSTSQ) {
        add_single(c, g, p, x);
    } else if (is_strided && (x->op == GEMM || x->op == SYRK)) {
        contest_add_peer(c, "cuBLAS", routine, x->op == GEMM ? strided_gemm : strided_gram, p, x);
    } else {
        if (is_gemv(x->op))
            contest_add_peer(c, "cuBLAS", "strided", strided_gemv, p, x);
        add_batched(c, g, p, x, routine);
    }
}
