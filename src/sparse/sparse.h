/* What the drivers of sparse matrices share. Those that work on the device run between context_enter and
 * context_leave. */
#ifndef SHEAF_SPARSE_SPARSE_H
#define SHEAF_SPARSE_SPARSE_H

#include "backend/sparse.h"
#include "call/call.h"

enum { VALUES, STARTS, ROW_INDICES, COL_INDICES, LENGTHS, ARRAY_COUNT };
enum { MOST_BLOCK = 1024 };

typedef enum plan_kind { PLAN_SUM, PLAN_PRODUCT, PLAN_MULTIPLY } plan_kind;

struct sheaf_sparse_plan {
    sheaf_context *ctx; /* it may be gone if there is no `memory` */
    plan_kind kind;
    void *memory; /* on the device, if the plan has allocated any */
    union {
        struct {                 /* of a sum or a product, whose `memory` has the result's starts */
            int64_t sizes[2][3]; /* each operand's rows, columns and entries */
            int64_t entries;
            int32_t known; /* of the result */
        };
        struct { /* of products with vectors */
            char device[sizeof((sheaf_context *)0)->name];
            sheaf_sparse given; /* its arrays are not read again */
            bool transposed;
            sparse_multiply_task task; /* without values and vectors */
        };
    };
};

/* plan.c */

/* For a call that has entered its context. */
sheaf_status new_plan(const call *c, plan_kind kind, sheaf_sparse_plan **made);
/* After a failure, it destroys what was made. */
sheaf_status deliver_plan(sheaf_status status, sheaf_sparse_plan *made, sheaf_sparse_plan **plan);
sheaf_status check_plan_kind(const call *c, const sheaf_sparse_plan *plan, plan_kind kind);

/* matrix.c */

/* Starts a call, and checks a descriptor's fields. */
sheaf_status begin_sparse(call *c, sheaf_context *ctx, const char *function, const char *name,
                          const sheaf_sparse *a);
sheaf_status check_descriptor(const call *c, const char *name, const sheaf_sparse *a);
/* Checks that the arrays are there. Unless `anywhere`, they must lie where the context works. */
sheaf_status check_arrays(const call *c, const char *name, const sheaf_sparse *a, bool anywhere);
sheaf_status check_index_range(const call *c, const char *name, const sheaf_sparse *a);

/* Bytes that an array fills without gaps. */
typedef struct span {
    const void *start;
    int64_t bytes;
} span;

/* Refuses an output that shares memory with one of a's arrays. */
sheaf_status check_apart(const call *c, const char *output, span written, const char *name,
                         const sheaf_sparse *a);
sheaf_status check_matrices_apart(const call *c, const char *output, const sheaf_sparse *written,
                                  const char *name, const sheaf_sparse *a);

/* Which of the optional arrays a new matrix gets. */
typedef struct extras {
    bool row_indices, lengths;
} extras;

double sparse_bytes(const sheaf_sparse *a, extras with);
/* Refuses workspace that the host would grant, but could not provide. */
sheaf_status check_workspace(sheaf_context *ctx, double bytes);
sheaf_status allocate_sparse(const call *c, const char *name, sheaf_sparse *a, extras with);
/* The same from `provider`, unless that is NULL. */
sheaf_status provide_sparse(const call *c, const sheaf_sparse_provider *provider, sheaf_sparse *a,
                            extras with);
sheaf_status read_provider(const call *c, const sheaf_sparse_provider *given, sheaf_sparse_provider *own);
/* Gives the matrix its arrays, one after another, in storage_bytes of memory. */
void lay_out_sparse(sheaf_sparse *a, extras with, char *memory);
int64_t storage_bytes(const sheaf_sparse *a, extras with);
/* Into the arrays that `to` has, which are as long as those of `from`. */
sheaf_status copy_arrays(sheaf_context *ctx, sheaf_sparse from, sheaf_sparse to);
void release_sparse(sheaf_context *ctx, sheaf_sparse *a);
/* Ends a call that makes a matrix: after a failure it is released, and *result stays as it is. */
sheaf_status deliver_sparse(sheaf_context *ctx, sheaf_status status, sheaf_sparse *made,
                            sheaf_sparse *result);

/* multiply.c */

/* How the back end takes op(A). The last two make CSR of it, and only the last needs slots. */
typedef enum arrangement { AS_IT_LIES, WITH_STARTS, SORTED_BY_ROWS } arrangement;
arrangement arrangement_for(const sheaf_context *ctx, const sheaf_sparse *a, bool transposed);
/* Brings the task's checked matrix into a form that the kernel takes. New arrays lie in the workspace. */
sheaf_status arrange_pattern(sheaf_context *ctx, sparse_multiply_task *task);
/* Adds x and y to a call that has begun with `a`, checks them, and states the task. */
sheaf_status pose_multiply(call *c, sheaf_transpose trans, sheaf_scalar alpha, const sheaf_sparse *a,
                           const sheaf_batch *x, sheaf_scalar beta, const sheaf_batch *y,
                           sparse_multiply_task *task);
/* Refuses a y that overlaps the matrix, enters the context, and multiplies. */
sheaf_status run_multiply(const call *c, const sparse_multiply_task *task);

/* If `op` comes from sheaf_sparse_operator, its matrix must suit the call's first operand. */
sheaf_status check_sparse_operator(const call *c, const char *name, const sheaf_operator *op);

/* check.c */

/* Checks the starts and indices, unless that is known, and adds to a->known. */
sheaf_status check_indices(const call *c, const char *name, sheaf_sparse *a);
/* The same, but without a look at the order where the back end's products gain nothing from it. */
sheaf_status check_for_reading(const call *c, const char *name, sheaf_sparse *a);

/* Adds SHEAF_EVEN to a->known if that holds for these starts of its entries. */
sheaf_status check_evenness(sheaf_context *ctx, const void *starts, int32_t index_bits, int64_t lines,
                            sheaf_sparse *a);

/* convert.c */

/* Sorts the job's slots by their keys, in the workspace. The spare arrays become distinct_keys and firsts. */
sheaf_status sort_slots(sheaf_context *ctx, sparse_job *job);
/* That part of a checked matrix as sorted CSR, in the workspace if its entries bound that well. Release it in
 * any case. */
sheaf_status convert_in_workspace(const call *c, const sheaf_sparse *a, sheaf_part wanted,
                                  sheaf_sparse *result);

static inline sheaf_status for_each(sheaf_context *ctx, sparse_step step, const sparse_job *job,
                                    int64_t count)
{
    return count ? ctx->backend->sparse->for_each(ctx, step, job, count, NULL) : SHEAF_OK;
}

static inline sheaf_status find_least(sheaf_context *ctx, sparse_step step, const sparse_job *job,
                                      int64_t count, int64_t *least)
{
    *least = NOTHING_FOUND;
    return count ? ctx->backend->sparse->for_each(ctx, step, job, count, least) : SHEAF_OK;
}

static inline sheaf_status take_integers(sheaf_context *ctx, int64_t count, int64_t **integers)
{
    void *memory = NULL;
    TRY(check_workspace(ctx, (double)count * sizeof **integers));
    TRY(workspace_take(ctx, (size_t)max64(count, 1) * sizeof **integers, &memory));
    *integers = memory;
    return SHEAF_OK;
}

/* Scans `count` counts and one more, which must be 0, and waits for their sum. */
static inline sheaf_status add_up_counts(sheaf_context *ctx, int64_t *counts, int64_t count, int64_t *total)
{
    TRY(ctx->backend->sparse->scan(ctx, counts, count + 1));
    return ctx->backend->copy_bytes(ctx, total, counts + count, sizeof *total, TO_HOST);
}

#endif
