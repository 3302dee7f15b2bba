/* Matrix Market files, through the command line's reader. */
#include "io/market.h"
#include "io/source.h"
#include "sparse.h"

#include <unistd.h>

/* MAGMA leaves out the zeros that a file stores. */
static void append_unless_zero(void *entries, int64_t row, int64_t col, sheaf_scalar value)
{
    if (value.re != 0 || value.im != 0)
        io_sparse_append(entries, row, col, value);
}

static bool collect(call *c, market_reader *reader, const char *path, sheaf_sparse *entries, io_error *error)
{
    const market_header *header = &reader->header;
    const int64_t most = io_product(header->stored, header->symmetry == MARKET_GENERAL ? 1 : 2);
    if (header->field == MARKET_COMPLEX && !type_is_complex(c->type))
        give_up(c, MAGMA_ERR_NOT_SUPPORTED, "%s: the matrix is complex", path);
    io_array shape = market_shape(header);
    shape.type = c->type;
    return !c->result && io_sparse_allocate(entries, &shape, most, path, error) &&
           market_read_entries(reader, append_unless_zero, entries);
}

static void read_entries(call *c, const char *path, sheaf_sparse *entries)
{
    io_error error = {0};
    io_source source;
    io_format format;
    if (!io_file_open(&source, &format, path, &error)) {
        give_up(c, access(path, F_OK) ? MAGMA_ERR_NOT_FOUND : MAGMA_ERR_NOT_SUPPORTED, "%s", error.text);
        return;
    }
    market_reader reader;
    if (!market_open(&reader, &source, &error) || !collect(c, &reader, path, entries, &error))
        give_up(c, error.fault == IO_NO_RESOURCE ? MAGMA_ERR_HOST_ALLOC : MAGMA_ERR_NOT_SUPPORTED, "%s",
                error.text);
    market_close(&reader);
    io_file_close(&source);
}

magma_int_t run_csr_mtx(call c, void *result, const char *path)
{
    need(&c, result, 1);
    need(&c, path, 2);
    sheaf_sparse entries = {0}, made = {0};
    if (!c.result)
        read_entries(&c, path, &entries);
    sheaf_context *ctx = context_for(&c, Magma_CPU);
    RUN_ON(&c, ctx, sheaf_sparse_convert, &entries, NULL, &made);
    io_sparse_free(&entries);
    return deliver(&c, adopt(&c, &made, (matrix){Magma_CSR, Magma_CPU, .fill_mode = MagmaFull}), result);
}
