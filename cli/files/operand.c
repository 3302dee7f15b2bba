#include "operand.h"

#include "io/foreign.h"
#include "io/market.h"
#include "io/npy.h"
#include "io/table.h"
#include "npz.h"
#include "npz_sparse.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static part *add_part(operand *input, io_format format, const char *label, const char *name, io_error *error)
{
    if (input->part_count == input->part_capacity) {
        const int64_t capacity = 2 * input->part_capacity + 1;
        part *parts = realloc(input->parts, (size_t)capacity * sizeof(part));
        if (!parts) {
            io_describe_errno(error, label, "read", ENOMEM);
            return NULL;
        }
        input->parts = parts;
        input->part_capacity = capacity;
    }
    part *added = &input->parts[input->part_count++];
    *added = (part){.format = format, .label = strdup(label), .name = name ? strdup(name) : NULL};
    if (added->label && (added->name || !name))
        return added;
    io_describe_errno(error, label, "read", ENOMEM);
    return NULL;
}

static bool read_npy(void *user, const io_source *source, const char *name, io_error *error)
{
    operand *input = user;
    part *added = add_part(input, name ? IO_NPZ : IO_NPY, source->name, name, error);
    if (!added || !npy_read(source, &added->array, error))
        return false;
    (void)snprintf(input->file.format, sizeof input->file.format, "%s", name ? "npz" : "npy");
    input->file.stored = input->file.entries += io_array_length(&added->array);
    return true;
}

bool part_make_dense(part *each, io_error *error)
{
    if (!each->sparse.values)
        return true;
    if (!io_array_allocate_for_sparse(&each->array, each->label, error))
        return false;
    io_sparse_visit(&each->sparse, io_array_add, &each->array);
    io_sparse_free(&each->sparse);
    return true;
}

/* Its part counts as Matrix Market's, since it too is always one matrix, and never a stack of vectors. */
static bool read_sparse_npz(operand *input, const npz_file *file, io_error *error)
{
    char format[NPY_WORD_MAX];
    bool whole = false;
    part *added = add_part(input, IO_MATRIX_MARKET, file->name, NULL, error);
    if (!added || !npz_read_sparse(file, &added->sparse, &whole, format, error))
        return false;
    sheaf_sparse *a = &added->sparse;
    (void)snprintf(input->file.format, sizeof input->file.format, "SciPy npz %s", format);
    input->file.stored = input->file.entries = a->entries;
    added->array = (io_array){.type = a->type, .count = 1, .rows = a->rows, .cols = a->cols, .whole = whole};
    return input->keeps_sparse || part_make_dense(added, error);
}

static bool read_npz(operand *input, const io_source *source, io_error *error)
{
    npz_file file;
    const bool done =
        npz_open(&file, source, error) && (npz_is_sparse(&file) ? read_sparse_npz(input, &file, error)
                                                                : npz_read(&file, read_npy, input, error));
    npz_close(&file);
    return done;
}

static file_facts market_facts(const market_header *header, const part *read)
{
    file_facts facts = {.stored = header->stored};
    if (header->layout == MARKET_COORDINATE)
        facts.entries = read->sparse.entries;
    else
        facts.entries = header->rows * (header->cols - (header->symmetry == MARKET_SKEW_SYMMETRIC));
    (void)snprintf(facts.format, sizeof facts.format, "%s%s %s %s",
                   header->is_harwell ? "Harwell-Boeing" : "Matrix Market ",
                   header->is_harwell ? "" : market_layout_names[header->layout],
                   market_field_names[header->field], market_symmetry_names[header->symmetry]);
    return facts;
}

static bool read_market(operand *input, market_reader *reader, part *added)
{
    if (!market_read_header(reader))
        return false;
    added->array = market_shape(&reader->header);
    if (input->keeps_sparse && reader->header.layout == MARKET_COORDINATE
            ? !market_read_sparse(reader, &added->sparse)
            : !market_read_dense(reader, &added->array))
        return false;
    input->file = market_facts(&reader->header, added);
    return true;
}

static bool read_table(operand *input, text_reader *text, part *added)
{
    added->format = IO_TABLE;
    if (!table_read(text, &added->array))
        return false;
    const int64_t length = io_array_length(&added->array);
    input->file = (file_facts){.format = "table", .stored = length, .entries = length};
    return true;
}

static bool read_text(operand *input, const io_source *source, io_error *error)
{
    part *added = add_part(input, IO_MATRIX_MARKET, source->name, NULL, error);
    market_reader reader = {0};
    const char *start = NULL;
    int64_t length = 0;
    const bool done = added && text_open(&reader.text, source, error) &&
                      text_peek(&reader.text, &start, &length) &&
                      foreign_check(source->name, start, length, error) &&
                      (market_claims(source->name, start) ? read_market(input, &reader, added)
                                                          : read_table(input, &reader.text, added));
    market_close(&reader);
    return done;
}

void part_take_as_vector(part *each, int64_t length)
{
    io_array *array = &each->array;
    if (each->format != IO_TABLE)
        return;
    if (array->rows == 1 && array->cols == length) {
        array->rows = length;
        array->cols = 1;
    }
    array->vector = array->cols == 1;
}

static bool read_source(operand *input, const io_source *source, io_format format, io_error *error)
{
    const int64_t known = input->part_count;
    input->file = (file_facts){0};
    const bool done = format == IO_NPY   ? read_npy(input, source, NULL, error)
                      : format == IO_NPZ ? read_npz(input, source, error)
                                         : read_text(input, source, error);
    for (int64_t p = known; done && p < input->part_count; p++) {
        input->parts[p].first = input->count;
        input->count += input->parts[p].array.count;
    }
    return done;
}

bool operand_read(operand *input, const char *path, io_error *error)
{
    io_source source;
    io_format format = IO_NPY;
    if (!io_file_open(&source, &format, path, error))
        return false;
    const bool done = read_source(input, &source, format, error);
    io_file_close(&source);
    return done;
}

void operand_free(operand *input)
{
    for (int64_t p = 0; p < input->part_count; p++) {
        free(input->parts[p].array.values);
        io_sparse_free(&input->parts[p].sparse);
        free(input->parts[p].label);
        free(input->parts[p].name);
    }
    free(input->parts);
    member_list_free(&input->list);
}

const sheaf_sparse *operand_sparse(const operand *input)
{
    return input->part_count == 1 && input->parts[0].sparse.values ? &input->parts[0].sparse : NULL;
}

void operand_number(operand *input)
{
    input->count = 0;
    for (int64_t p = 0; p < input->part_count; p++) {
        input->parts[p].first = input->count;
        input->count += input->parts[p].array.count;
    }
}

bool operands_check_stacks(const operand *a, const operand *b, io_error *error)
{
    for (int64_t p = 0; a->count == b->count && p < a->part_count && p < b->part_count; p++) {
        const part *left = &a->parts[p], *right = &b->parts[p];
        if (left->first == right->first && left->array.count == right->array.count && left->array.count > 1 &&
            !io_axes_equal(&left->array.outer, &right->array.outer))
            return IO_REFUSE(error, "%s: the shape is %s, but its batch axes must be those of the %s of %s",
                             right->label, io_array_shape(&right->array).text,
                             io_array_shape(&left->array).text, left->label);
    }
    return true;
}

sheaf_type operands_type(const operand *a, const operand *b)
{
    bool is_complex = false, is_single = true;
    for (int64_t p = 0; p < a->part_count + b->part_count; p++) {
        const part *each = p < a->part_count ? &a->parts[p] : &b->parts[p - a->part_count];
        is_complex = is_complex || type_is_complex(each->array.type);
        is_single = is_single && type_is_single(each->array.type);
    }
    return type_with(is_complex, is_single);
}

sheaf_order operand_order(const operand *input)
{
    const io_array *largest = &input->parts[0].array;
    for (int64_t p = 1; p < input->part_count; p++)
        if (io_array_length(&input->parts[p].array) > io_array_length(largest))
            largest = &input->parts[p].array;
    return largest->order;
}

sheaf_batch array_batch(const io_array *array)
{
    sheaf_batch batch =
        sheaf_batch_strided(array->type, array->values, array->rows, array->cols, array->count);
    batch.order = array->order;
    return batch;
}

static bool list_members(operand *input, sheaf_type type, io_error *error)
{
    if (!member_list_allocate(&input->list, input->count, input->parts[0].label, error))
        return false;
    for (const part *each = input->parts; each < input->parts + input->part_count; each++) {
        const sheaf_batch stack = array_batch(&each->array);
        for (int64_t i = 0; i < stack.count; i++) {
            input->list.pointers[each->first + i] = batch_member(&stack, i).values;
            input->list.rows[each->first + i] = (int32_t)stack.rows;
            input->list.cols[each->first + i] = (int32_t)stack.cols;
        }
    }
    input->batch = member_list_batch(&input->list, type, input->count);
    return true;
}

static bool convert_part(part *each, sheaf_type type, sheaf_order order, io_error *error)
{
    if (!each->sparse.values)
        return io_array_convert(&each->array, type, order, each->label, error);
    each->array.type = type;
    return io_sparse_convert(&each->sparse, type, each->label, error);
}

bool operand_make_batch(operand *input, sheaf_type type, sheaf_order order, io_error *error)
{
    for (int64_t p = 0; p < input->part_count; p++)
        if (!convert_part(&input->parts[p], type, order, error))
            return false;
    if (input->part_count == 1)
        input->batch = array_batch(&input->parts[0].array);
    else if (!list_members(input, type, error))
        return false;
    batch_set_order(&input->batch, order);
    return true;
}

void operand_share(operand *input, int64_t count)
{
    const matrix only = batch_member(&input->batch, 0);
    const sheaf_order order = input->batch.order;
    input->batch = sheaf_batch_strided(only.type, only.values, only.rows, only.cols, count);
    input->batch.order = order;
    input->batch.stride = 0;
}

const part *operand_part(const operand *input, int64_t index)
{
    if (input->count == 1)
        index = 0;
    int64_t low = 0, high = input->part_count;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        if (input->parts[middle].first <= index)
            low = middle;
        else
            high = middle;
    }
    return &input->parts[low];
}
