/* The memory of sparse matrices and of dense vectors. */
#include "sparse.h"

#include <limits.h>

enum { VAL, ROW, ROWIDX, COL, ARRAYS };

static void *array_of(const matrix *a, int k)
{
    void *const arrays[ARRAYS] = {a->val, a->row, a->rowidx, a->col};
    return arrays[k];
}

static void set_arrays(matrix *a, void *const arrays[ARRAYS])
{
    a->val = arrays[VAL];
    a->row = arrays[ROW];
    a->rowidx = arrays[ROWIDX];
    a->col = arrays[COL];
}

/* -1 if the format has no such array. */
static int64_t array_length(const matrix *a, const sheaf_sparse *s, int k)
{
    if (k == VAL)
        return s->entries;
    if (k == ROWIDX)
        return a->rowidx && (s->format == SHEAF_COO || a->storage_type == Magma_CSRCOO) ? s->entries : -1;
    const int64_t block = larger(1, s->block);
    switch (s->format) {
    case SHEAF_CSC:
        return k == ROW ? s->entries : s->cols + 1;
    case SHEAF_COO:
        return k == COL || a->row || !a->rowidx ? s->entries : -1;
    case SHEAF_ELL:
        return k == COL ? s->entries : a->storage_type == Magma_ELLRT ? s->rows : -1;
    case SHEAF_DENSE:
        return -1;
    default:
        return k == ROW                  ? (s->rows + block - 1) / block + 1
               : s->format == SHEAF_BCSR ? a->numblocks
                                         : s->entries;
    }
}

void need_sparse(call *c, const matrix *a, int position)
{
    const sheaf_sparse s = describe(c, a);
    const bool has_blocks = s.format == SHEAF_SELL || s.format == SHEAF_BCSR;
    need(c,
         is_location(a->memory_location) && s.rows >= 0 && s.cols >= 0 && s.entries >= 0 &&
             (!has_blocks || s.block > 0),
         position);
    for (int k = 0; k < ARRAYS; k++)
        need(c, array_of(a, k) || array_length(a, &s, k) <= 0, position);
}

sheaf_context *context_for(call *c, magma_location_t where)
{
    magma_queue_t queue = c->queue;
    if (!queue || !queue->on_gpu || where == Magma_DEV)
        return c->ctx;
    if (!queue->host && !c->result) {
        const sheaf_status status = sheaf_create(&queue->host, "cpu");
        note_status(c, queue->host, status);
        if (status != SHEAF_OK) {
            sheaf_destroy(queue->host);
            queue->host = NULL;
        }
    }
    return queue->host;
}

static void *allocate(call *c, magma_location_t where, size_t bytes)
{
    void *memory = NULL;
    if (where == Magma_DEV)
        RUN(c, sheaf_malloc, &memory, bytes ? bytes : 1);
    else if (!c->result && magma_malloc_cpu(&memory, bytes) != MAGMA_SUCCESS)
        give_up(c, MAGMA_ERR_HOST_ALLOC, "cannot allocate %zu bytes on the host", bytes);
    return memory;
}

matrix copy_of(call *c, matrix a, magma_location_t where)
{
    const sheaf_sparse s = describe(c, &a);
    const bool on_host = a.memory_location == Magma_CPU && where == Magma_CPU;
    void *copies[ARRAYS] = {NULL};
    for (int k = 0; k < ARRAYS && !c->result; k++) {
        const int64_t length = array_length(&a, &s, k);
        if (length < 0)
            continue;
        const size_t bytes =
            bytes_of((size_t)length, k == VAL ? sheaf_type_size(c->type) : sizeof(magma_index_t));
        copies[k] = allocate(c, where, bytes);
        if (!on_host)
            RUN(c, sheaf_copy_lines, copies[k], bytes, array_of(&a, k), bytes, bytes, 1);
        else if (copies[k] && bytes)
            memcpy(copies[k], array_of(&a, k), bytes);
    }
    if (!on_host)
        wait_for_queue(c);
    set_arrays(&a, copies);
    a.memory_location = where;
    a.ownership = MagmaTrue;
    return a;
}

void release(call *c, matrix *a)
{
    for (int k = 0; a->ownership == MagmaTrue && k < ARRAYS; k++) {
        if (a->memory_location == Magma_CPU)
            magma_free_cpu(array_of(a, k));
        else if (a->memory_location == Magma_DEV)
            (void)sheaf_free(c->ctx, array_of(a, k));
    }
    set_arrays(a, (void *[ARRAYS]){NULL});
    a->num_rows = a->num_cols = a->nnz = a->true_nnz = a->sheaf_known = 0;
    a->ownership = MagmaFalse;
}

magma_int_t deliver(call *c, matrix made, void *result)
{
    if (c->result || !result) {
        release(c, &made);
        return end(c);
    }
    matrix old = untyped(result);
    release(c, &old);
    memcpy(result, &made, sizeof made);
    return end(c);
}

/* Checks the indices once, so that products need not. A program may still be going to fill them in, so bad
 * ones are left for the product to refuse. */
static void examine(call *c, matrix *a)
{
    sheaf_context *ctx = context_for(c, a->memory_location);
    sheaf_sparse s = describe(c, a);
    a->sheaf_known = !c->result && sheaf_sparse_check(ctx, &s) == SHEAF_OK ? s.known : 0;
}

magma_int_t run_mfree(call c, void *a)
{
    need(&c, a, 1);
    if (a && !c.result) {
        matrix freed = untyped(a);
        release(&c, &freed);
        memcpy(a, &freed, sizeof freed);
    }
    return end(&c);
}

magma_int_t run_mtransfer(call c, matrix a, void *result, magma_location_t from, magma_location_t to)
{
    if (!is_location(a.memory_location)) /* a program that fills in a matrix may leave it to `from` */
        a.memory_location = from;
    need_sparse(&c, &a, 1);
    need(&c, result, 2);
    need(&c, from == a.memory_location, 3);
    need(&c, is_location(to), 4);
    matrix made = copy_of(&c, a, to);
    made.sheaf_known = 0;
    if (to == Magma_DEV)
        examine(&c, &made);
    return deliver(&c, made, result);
}

magma_int_t run_csrset(call c, magma_location_t where, magma_int_t m, magma_int_t n, magma_index_t *row,
                       magma_index_t *col, void *val, void *result)
{
    matrix a = {
        Magma_CSR, where, MagmaFull, m, n, .val = val, .row = row, .col = col, .major = MagmaColMajor};
    need(&c, m >= 0, 1);
    need(&c, n >= 0, 2);
    need(&c, row, 3);
    if (row && where == Magma_DEV)
        RUN(&c, sheaf_copy_to_host, &a.nnz, row + m, sizeof a.nnz);
    else if (row && !c.result)
        a.nnz = row[m];
    a.true_nnz = a.nnz;
    need(&c, a.nnz >= 0, 3);
    need(&c, col || !a.nnz, 4);
    need(&c, val || !a.nnz, 5);
    need(&c, result, 6);
    if (where == Magma_DEV)
        examine(&c, &a);
    return deliver(&c, a, result);
}

magma_int_t run_csrget(call c, magma_location_t where, matrix a, magma_int_t *m, magma_int_t *n,
                       magma_index_t **row, magma_index_t **col, void *val)
{
    need_sparse(&c, &a, 1);
    const void *const results[] = {m, n, row, col, val};
    for (int k = 0; k < 5; k++)
        need(&c, results[k], 2 + k);
    if (c.result)
        return end(&c);
    matrix csr = a;
    csr.ownership = MagmaFalse;
    if (a.storage_type != Magma_CSR && a.storage_type != Magma_CUCSR)
        csr = reformat(&c, a, (matrix){.storage_type = Magma_CSR});
    if (a.memory_location != where) {
        matrix elsewhere = csr;
        csr = copy_of(&c, elsewhere, where);
        release(&c, &elsewhere);
    }
    if (c.result) {
        release(&c, &csr);
        return end(&c);
    }
    *m = csr.num_rows;
    *n = csr.num_cols;
    *row = csr.row;
    *col = csr.col;
    memcpy(val, &csr.val, sizeof csr.val);
    return end(&c);
}

magma_int_t run_vinit(call c, void *result, magma_location_t where, magma_int_t rows, magma_int_t cols,
                      sheaf_scalar value)
{
    need(&c, result, 1);
    need(&c, is_location(where), 2);
    need(&c, rows >= 0, 3);
    need(&c, cols >= 0 && (int64_t)rows * cols <= INT_MAX, 4);
    if (c.result)
        return end(&c);
    matrix x = {Magma_DENSE, where, MagmaFull, rows, cols, .max_nnz_row = cols, .major = MagmaColMajor};
    x.nnz = x.true_nnz = rows * cols;
    x.blocksize = x.numblocks = x.alignment = 1;
    x.ld = rows;
    x.ownership = MagmaTrue;
    x.val = allocate(&c, where, (size_t)x.nnz * sheaf_type_size(c.type));
    sheaf_batch all = sheaf_batch_strided(c.type, x.val, rows, cols, 1);
    all.memory = where == Magma_DEV ? SHEAF_DEVICE : SHEAF_HOST;
    sheaf_context *ctx = context_for(&c, where);
    RUN_ON(&c, ctx, sheaf_set, SHEAF_WHOLE, value, value, &all);
    return deliver(&c, x, result);
}
