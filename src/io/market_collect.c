/* The entries of a text file, collected in a dense or a sparse matrix. */
#include "io/market.h"

#include <inttypes.h>

io_array market_shape(const market_header *header)
{
    return (io_array){.type = type_with(header->field == MARKET_COMPLEX, false),
                      .order = SHEAF_COLUMN_MAJOR,
                      .count = 1,
                      .rows = header->rows,
                      .cols = header->cols,
                      .whole = header->field == MARKET_INTEGER || header->field == MARKET_PATTERN};
}

/* Adding to 0 would lose the sign of -0. */
static void set_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    const io_array *array = user;
    element_store(array->type, array->values, io_array_index(array, row, col), value);
}

bool market_read_dense(market_reader *reader, io_array *array)
{
    const text_reader *text = &reader->text;
    *array = market_shape(&reader->header);
    if (reader->header.layout == MARKET_ARRAY)
        return io_array_allocate(array, text->source->name, text->error) &&
               market_read_entries(reader, set_entry, array);

    char place[sizeof text->error->text];
    (void)snprintf(place, sizeof place, "%s: line %" PRId64, text->source->name, reader->size_line);
    if (!io_array_allocate_for_sparse(array, place, text->error))
        return false;
    if (reader->header.field != MARKET_INTEGER)
        return market_read_entries(reader, io_array_add, array);
    sheaf_sparse entries = {0}; /* whose sums are checked */
    const bool done = market_read_sparse(reader, &entries);
    if (done)
        io_sparse_visit(&entries, io_array_add, array);
    io_sparse_free(&entries);
    return done;
}

bool market_read_sparse(market_reader *reader, sheaf_sparse *a)
{
    const market_header *header = &reader->header;
    const io_array shape = market_shape(header);
    const int64_t most = io_product(header->stored, header->symmetry == MARKET_GENERAL ? 1 : 2);
    return io_sparse_allocate(a, &shape, most, reader->text.source->name, reader->text.error) &&
           market_read_entries(reader, io_sparse_append, a) &&
           (!shape.whole || io_sparse_check_repeats(a, reader->text.source->name, reader->text.error));
}
