/* MAGMA's sparse formats in Sheaf's terms, and conversions between them. */
#include "sparse.h"

#include <limits.h>

typedef struct layout {
    magma_storage_t storage;
    sheaf_format format;
    sheaf_order order;
    sheaf_part part;
    bool diagonal_first;
    bool pads_with_zero; /* where Sheaf's padding has the column -1 */
} layout;

static const layout layouts[] = {
    {Magma_CSR, .format = SHEAF_CSR},
    {Magma_CUCSR, .format = SHEAF_CSR},
    {Magma_CSRCOO, .format = SHEAF_CSR},
    {Magma_CSRD, SHEAF_CSR, .diagonal_first = true},
    {Magma_CSRL, SHEAF_CSR, .part = SHEAF_PART_LOWER},
    {Magma_CSRU, SHEAF_CSR, .part = SHEAF_PART_UPPER},
    {Magma_CSC, .format = SHEAF_CSC},
    {Magma_COO, .format = SHEAF_COO},
    {Magma_ELL, SHEAF_ELL, .pads_with_zero = true},
    {Magma_ELLPACKT, SHEAF_ELL, .order = SHEAF_ROW_MAJOR},
    {Magma_ELLD, SHEAF_ELL, SHEAF_ROW_MAJOR, .diagonal_first = true},
    {Magma_ELLRT, SHEAF_ELL, SHEAF_ROW_MAJOR, .pads_with_zero = true},
    {Magma_SELLP, SHEAF_SELL, .pads_with_zero = true},
    {Magma_BCSR, SHEAF_BCSR, .order = SHEAF_ROW_MAJOR},
    {Magma_DENSE, SHEAF_DENSE, .order = SHEAF_ROW_MAJOR},
};

static layout layout_of(call *c, magma_storage_t storage)
{
    for (size_t k = 0; k < sizeof layouts / sizeof *layouts; k++)
        if (layouts[k].storage == storage)
            return layouts[k];
    give_up(c, MAGMA_ERR_NOT_SUPPORTED, "format %d is not provided", (int)storage);
    return layouts[0];
}

static bool is_padded(sheaf_format format)
{
    return format == SHEAF_ELL || format == SHEAF_SELL;
}

sheaf_sparse describe(call *c, const matrix *a)
{
    const layout how = layout_of(c, a->storage_type);
    sheaf_sparse s = sheaf_sparse_csr(c->type, a->num_rows, a->num_cols, a->nnz, a->row, a->col, a->val);
    s.format = how.format;
    s.order = how.order;
    s.memory = a->memory_location == Magma_DEV ? SHEAF_DEVICE : SHEAF_HOST;
    if (s.format == SHEAF_CSC) {
        s.starts = a->col;
        s.row_indices = a->row;
        s.col_indices = NULL;
    } else if (s.format == SHEAF_COO) {
        s.starts = NULL;
        s.row_indices = a->rowidx ? a->rowidx : a->row;
    } else if (s.format == SHEAF_ELL) {
        const int64_t unit = a->storage_type == Magma_ELLRT ? larger(1, a->alignment) : 1;
        s.starts = NULL;
        s.lengths = a->storage_type == Magma_ELLRT ? a->row : NULL;
        s.width = (a->max_nnz_row + unit - 1) / unit * unit;
        s.entries = s.rows * s.width;
    } else if (s.format == SHEAF_DENSE) {
        s.starts = s.col_indices = NULL;
        s.entries = s.rows * s.cols;
    } else if (s.format != SHEAF_CSR) {
        s.block = a->blocksize;
        if (s.format == SHEAF_BCSR)
            s.entries = (int64_t)((uint64_t)a->numblocks * (uint64_t)s.block * (uint64_t)s.block);
    }
    s.stride = s.entries;
    return s;
}

/* In SELLP, the widest slice. */
static magma_int_t longest_row(call *c, const sheaf_sparse *s)
{
    const bool sliced = s->format == SHEAF_SELL;
    const size_t lines = (size_t)(sliced ? (s->rows + s->block - 1) / s->block : s->rows),
                 bytes = (lines + !s->lengths) * sizeof(magma_index_t);
    const magma_index_t *values = s->lengths ? s->lengths : s->starts;
    if (s->memory == SHEAF_DEVICE && c->queue->on_gpu) {
        void *copy = take_pinned(c, bytes);
        RUN(c, sheaf_copy_to_host, copy, values, bytes);
        values = copy;
    }
    magma_int_t longest = 0;
    for (size_t i = 0; i < lines && !c->result; i++)
        longest = larger(longest, s->lengths ? values[i] : values[i + 1] - values[i]);
    return sliced ? longest / s->block : longest;
}

matrix adopt(call *c, sheaf_sparse *made, matrix like)
{
    if (made->entries > INT_MAX)
        give_up(c, MAGMA_ERR_NOT_SUPPORTED, "the result has %lld entries, which magma_int_t cannot count",
                (long long)made->entries);
    const sheaf_format format = made->format;
    matrix a = like;
    a.num_rows = (magma_int_t)made->rows;
    a.num_cols = (magma_int_t)made->cols;
    a.true_nnz = format <= SHEAF_COO ? (magma_int_t)made->entries : like.nnz;
    a.nnz = format == SHEAF_SELL ? (magma_int_t)made->entries : a.true_nnz;
    a.val = made->values;
    a.col = format == SHEAF_CSC ? made->starts : made->col_indices;
    a.row = format == SHEAF_CSC || format == SHEAF_COO ? made->row_indices
            : format == SHEAF_ELL                      ? made->lengths
                                                       : made->starts;
    /* MAGMA looks for COO's rows in either array, by routine. */
    a.rowidx = format == SHEAF_CSC ? NULL : made->row_indices;
    if (!c->result && (format == SHEAF_CSR || format == SHEAF_SELL || made->lengths))
        a.max_nnz_row = longest_row(c, made);
    else if (format == SHEAF_ELL)
        a.max_nnz_row = (magma_int_t)made->width;
    if (format == SHEAF_SELL || format == SHEAF_BCSR) {
        a.blocksize = made->block;
        a.numblocks = format == SHEAF_SELL ? magma_ceildiv(a.num_rows, made->block)
                                           : (magma_int_t)(made->entries / made->block / made->block);
    }
    a.major = format == SHEAF_DENSE ? MagmaRowMajor : MagmaColMajor;
    a.ld = format == SHEAF_DENSE ? a.num_cols : 0;
    a.sheaf_known = made->known;
    a = copy_of(c, a, like.memory_location);
    if (made->storage)
        (void)sheaf_sparse_free(context_for(c, like.memory_location), made);
    return a;
}

/* MAGMA takes every zero in a padded format for padding. Returns host memory to free. */
static magma_index_t *mark_padding(call *c, sheaf_sparse *s)
{
    magma_index_t *columns = NULL;
    if (!c->result && magma_index_malloc_cpu(&columns, (size_t)s->entries) != MAGMA_SUCCESS)
        give_up(c, MAGMA_ERR_HOST_ALLOC, "out of host memory");
    const size_t size = sheaf_type_size(c->type);
    for (int64_t i = 0; columns && i < s->entries; i++) {
        const sheaf_scalar value = scalar_at(c->type, (char *)s->values + (size_t)i * size);
        columns[i] = value.re == 0 && value.im == 0 ? -1 : ((magma_index_t *)s->col_indices)[i];
    }
    s->col_indices = columns;
    return columns;
}

/* Padded formats must lie on the host. */
static matrix reformat_directly(call *c, matrix a, matrix wanted)
{
    const layout how = layout_of(c, wanted.storage_type);
    const bool aligned = how.storage == Magma_ELLRT || how.storage == Magma_SELLP,
               blocked = how.storage == Magma_BCSR || how.storage == Magma_SELLP;
    const sheaf_conversion options = {.size = sizeof options,
                                      .format = how.format,
                                      .part = how.part,
                                      .order = how.order,
                                      .block = blocked ? wanted.blocksize : 0,
                                      .alignment = aligned ? wanted.alignment : 0,
                                      .diagonal_first = how.diagonal_first,
                                      .with_row_indices = how.storage == Magma_CSRCOO,
                                      .with_lengths = how.storage == Magma_ELLRT,
                                      .most_bytes = INT64_MAX};
    sheaf_context *ctx = context_for(c, a.memory_location);
    sheaf_sparse from = describe(c, &a), made = {0};
    magma_index_t *columns = is_padded(from.format) ? mark_padding(c, &from) : NULL;
    RUN_ON(c, ctx, sheaf_sparse_convert, &from, &options, &made);
    magma_free_cpu(columns);
    magma_index_t *padded = made.col_indices;
    for (int64_t i = 0; how.pads_with_zero && i < made.entries; i++)
        padded[i] = larger(0, padded[i]);

    /* A triangle is plain CSR, with a fill_mode. */
    a.storage_type = how.part ? Magma_CSR : how.storage;
    a.fill_mode = how.part == SHEAF_PART_LOWER ? MagmaLower : how.part ? MagmaUpper : a.fill_mode;
    a.blocksize = wanted.blocksize;
    a.alignment = aligned ? larger(1, wanted.alignment) : wanted.alignment;
    return adopt(c, &made, a);
}

matrix reformat(call *c, matrix a, matrix wanted)
{
    const sheaf_format from = layout_of(c, a.storage_type).format,
                       to = layout_of(c, wanted.storage_type).format;
    if (c->result)
        return (matrix){0};
    if ((a.storage_type == Magma_CSR || a.storage_type == Magma_CUCSR) &&
        (wanted.storage_type == Magma_CSR || wanted.storage_type == Magma_CUCSR)) {
        a.storage_type = wanted.storage_type;
        return copy_of(c, a, a.memory_location);
    }
    matrix between = {0}, result = {0};
    if (a.memory_location == Magma_DEV && (is_padded(from) || is_padded(to))) {
        between = copy_of(c, a, Magma_CPU);
        matrix converted = reformat(c, between, wanted);
        result = copy_of(c, converted, Magma_DEV);
        release(c, &converted);
    } else if (from != SHEAF_CSR && to > SHEAF_COO) { /* CSR counts the entries */
        between = reformat_directly(c, a, (matrix){.storage_type = Magma_CSR});
        result = reformat(c, between, wanted);
    } else
        result = reformat_directly(c, a, wanted);
    release(c, &between);
    return result;
}

magma_int_t run_mconvert(call c, matrix a, void *result, magma_storage_t from, magma_storage_t to)
{
    a.storage_type = from;
    need_sparse(&c, &a, 1);
    need(&c, result, 2);
    if (!result)
        return end(&c);
    matrix wanted = untyped(result);
    wanted.storage_type = to;
    return deliver(&c, reformat(&c, a, wanted), result);
}
