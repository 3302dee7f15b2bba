#include "systems.h"

#include "io/sparse.h"

#include <inttypes.h>
#include <string.h>

/* Up to this side, or with over 1 in this many entries, dense LU is about as fast, and pivots freely. */
enum { ALWAYS_DENSE_SIDE = 128, LEAST_SPARSITY = 10 };

static bool read_all(operand *input, const path_list *files, io_error *error)
{
    for (int i = 0; i < files->count; i++)
        if (!operand_read(input, files->paths[i], error))
            return false;
    return true;
}

bool matrices_read(operand *a, const options *given, io_error *error)
{
    if (!read_all(a, &given->files, error))
        return false;
    const bool must_be_square = given->command == COMMAND_SOLVE || given->command == COMMAND_EIG;
    for (const part *each = a->parts; each < a->parts + a->part_count; each++)
        if (each->array.vector || (must_be_square && each->array.rows != each->array.cols))
            return IO_REFUSE(error, "%s: the shape is %s, but each matrix must %s", each->label,
                             io_array_shape(&each->array).text,
                             must_be_square ? "be square" : "have rows and columns");
    return true;
}

/* Whether b is (..., n) beside a stack of (..., n, columns). */
static bool holds_outer_vectors(const io_array *a, const io_array *b)
{
    const io_axes outer = io_array_batch_axes(b);
    return io_axes_equal(&outer, &a->outer) && b->count * b->rows == a->count && b->cols == a->rows;
}

/* Whether the rows of a right-hand side are the vectors of the systems from `first` on. */
static bool holds_vectors(const systems *all, const part *b, int64_t first)
{
    const part *a = operand_part(&all->a, first);
    if (a->array.outer.count > 0 && b->array.stacked)
        return a->first == first && holds_outer_vectors(&a->array, &b->array);
    if (b->array.stacked || b->array.vector || b->array.cols != a->array.rows)
        return false;
    /* With as many arrays as systems, each array belongs to one system. */
    if (all->given_b.count == all->a.count && b->array.rows != 1)
        return false;
    if (a->array.stacked && a->first == first && b->array.rows == a->array.count)
        return true;
    return all->given_b.part_count == 1 && b->format != IO_MATRIX_MARKET && all->a.count != 1 &&
           b->array.rows == all->a.count;
}

/* Turns each (count, n) beside a stack into a stack of vectors. */
static bool split_vectors(systems *all, io_error *error)
{
    operand *b = &all->given_b;
    int64_t first = 0;
    for (part *each = b->parts; each < b->parts + b->part_count; each++) {
        io_array *array = &each->array;
        if (holds_vectors(all, each, first)) {
            if (!io_array_convert(array, array->type, SHEAF_ROW_MAJOR, each->label, error))
                return false;
            array->outer = io_array_batch_axes(array);
            array->count *= array->rows;
            array->rows = array->cols;
            array->cols = 1;
            array->stacked = array->vector = true;
        } else {
            part_take_as_vector(each, operand_part(&all->a, first)->array.rows);
        }
        first += array->count;
    }
    operand_number(b);
    return true;
}

static bool check_pairs(const systems *all, io_error *error)
{
    const operand *a = &all->a, *b = &all->given_b;
    if (a->count != b->count && a->part_count == 1 && b->part_count == 1 && a->parts->array.stacked) {
        io_array vectors = a->parts->array;
        vectors.vector = true;
        const io_shape_text shape = io_array_shape(&vectors);
        return IO_REFUSE(
            error, "%s: the shape is %s, but beside the %s of %s it must be %s or %.*s, columns)",
            b->parts->label, io_array_shape(&b->parts->array).text, io_array_shape(&a->parts->array).text,
            a->parts->label, shape.text, (int)strlen(shape.text) - 1, shape.text);
    }
    if (a->count != b->count)
        return IO_REFUSE(error,
                         "%s: the number of right-hand sides is %" PRId64 ", but that of matrices is %" PRId64
                         "; give one for each",
                         b->parts[b->part_count - 1].label, b->count, a->count);
    for (int64_t i = 0; i < a->count; i++) {
        const part *left = operand_part(a, i), *right = operand_part(b, i);
        if (left->array.rows != right->array.rows)
            return IO_REFUSE(error,
                             "%s: matrix %" PRId64 " has %" PRId64 " rows, but its system in %s has %" PRId64,
                             right->label, i, right->array.rows, left->label, left->array.rows);
    }
    return operands_check_stacks(a, b, error);
}

static bool suits_sparse_solver(const operand *a)
{
    double entries = 0, elements = 0;
    for (const part *each = a->parts; each < a->parts + a->part_count; each++) {
        const double length = (double)io_array_length(&each->array);
        if (each->sparse.values && length > IO_DENSE_MAX)
            return true;
        entries += each->sparse.values ? (double)each->sparse.entries : length;
        elements += each->array.rows > ALWAYS_DENSE_SIDE ? length : 0;
    }
    return elements > 0 && entries * LEAST_SPARSITY <= elements;
}

static bool choose_method(systems *all, solve_method method, io_error *error)
{
    all->is_sparse = method == METHOD_SPARSE || suits_sparse_solver(&all->a);
    for (int64_t p = 0; p < all->a.part_count && !all->is_sparse; p++)
        if (!part_make_dense(&all->a.parts[p], error))
            return false;
    return true;
}

static void add_to_row(void *sums, int64_t row, int64_t col, sheaf_scalar value)
{
    (void)col;
    io_array_add(sums, row, 0, value);
}

static void sum_rows(const operand *input, const result *row_sums, int threads)
{
    const sheaf_batch *matrices = &input->batch, *sums = &row_sums->batch;
#pragma omp parallel for num_threads(threads) schedule(guided)
    for (int64_t i = 0; i < matrices->count; i++) {
        const matrix a = batch_member(matrices, i), b = batch_member(sums, i);
        if (operand_part(input, i)->sparse.values) {
            io_array column;
            (void)result_array(row_sums, i, i + 1, &column);
            io_sparse_visit(&operand_part(input, i)->sparse, add_to_row, &column);
            continue;
        }
        for (int64_t row = 0; row < a.rows; row++) {
            sheaf_scalar sum = {0, 0};
            for (int64_t col = 0; col < a.cols; col++) {
                const sheaf_scalar entry = matrix_entry(a, row, col);
                sum.re += entry.re;
                sum.im += entry.im;
            }
            element_store(b.type, b.values, row, sum);
        }
    }
}

bool systems_read(systems *all, const options *given, int threads, io_error *error)
{
    operand *a = &all->a, *b = &all->given_b;
    const bool has_b = given->right_sides.count > 0;
    a->keeps_sparse = given->command == COMMAND_SOLVE && given->method != METHOD_DENSE;
    if (!matrices_read(a, given, error) || !choose_method(all, given->method, error) ||
        !read_all(b, &given->right_sides, error))
        return false;
    if (has_b &&
        !(operands_pair_by_name(a, b, error) && split_vectors(all, error) && check_pairs(all, error)))
        return false;

    const sheaf_type type = operands_type(a, b);
    if (!operand_make_batch(a, type, operand_order(a), error))
        return false;
    all->b = has_b ? &b->batch : &all->row_sums.batch;
    if (has_b)
        return operand_make_batch(b, type, SHEAF_ROW_MAJOR, error);
    if (!result_allocate(&all->row_sums, RESULT_PRODUCT, a, b, error))
        return false;
    sum_rows(a, &all->row_sums, threads);
    return true;
}

void systems_free(systems *all)
{
    result_free(&all->row_sums);
    operand_free(&all->given_b);
    operand_free(&all->a);
}
