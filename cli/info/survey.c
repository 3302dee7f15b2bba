#include "survey.h"

#include "io/sparse.h"

#include <math.h>

static bool is_zero(sheaf_scalar value)
{
    return value.re == 0 && value.im == 0;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void begin_matrix(survey *found, int64_t rows, int64_t cols)
{
    found->rows += rows;
    found->diagonal += rows < cols ? rows : cols;
    if (rows != cols)
        found->not_symmetric = found->not_hermitian = found->not_skew = found->not_mirrored = true;
}

static void end_row(survey *found)
{
    const int64_t length = found->row_length;
    if (length == 0)
        return;
    if (found->filled_rows++ == 0 || length < found->shortest_row)
        found->shortest_row = length;
    if (length > found->longest_row)
        found->longest_row = length;
    found->row_length = 0;
}

/* Entries come row by row. */
static void count_entry(survey *found, int64_t row, int64_t col, sheaf_scalar value)
{
    if (row != found->row)
        end_row(found);
    found->row = row;
    found->row_length++;
    found->positions++;
    found->nonzeros += !is_zero(value);
    found->diagonal_positions += row == col;
    found->diagonal_nonzeros += row == col && !is_zero(value);
    found->below = row - col > found->below ? row - col : found->below;
    found->above = col - row > found->above ? col - row : found->above;
}

static bool may_have_symmetry(const survey *found)
{
    return !(found->not_symmetric && found->not_hermitian && found->not_skew && found->not_mirrored);
}

static void compare_mirror(survey *found, sheaf_scalar value, sheaf_scalar mirror, bool has_mirror)
{
    found->not_mirrored |= !has_mirror;
    found->not_symmetric |= !is_same(value.re, mirror.re) || !is_same(value.im, mirror.im);
    found->not_hermitian |= !is_same(value.re, mirror.re) || !is_same(value.im, -mirror.im);
    found->not_skew |= !is_same(value.re, -mirror.re) || !is_same(value.im, -mirror.im);
}

void survey_dense(survey *found, matrix a)
{
    begin_matrix(found, a.rows, a.cols);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t col = 0; col < a.cols; col++) {
            const sheaf_scalar value = matrix_entry(a, row, col);
            if (is_zero(value))
                continue;
            count_entry(found, row, col, value);
            if (may_have_symmetry(found)) {
                const sheaf_scalar mirror = matrix_entry(a, col, row);
                compare_mirror(found, value, mirror, !is_zero(mirror));
            }
        }
    end_row(found);
}

/* The slot of a position, or -1. */
static int64_t find_slot(const sheaf_sparse *a, int64_t row, int64_t col)
{
    const int64_t wanted = row * a->cols + col;
    for (int64_t low = 0, high = a->entries; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        const int64_t place =
            io_sparse_index(a, a->row_indices, middle) * a->cols + io_sparse_index(a, a->col_indices, middle);
        if (place == wanted)
            return middle;
        if (place < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

void survey_sparse(survey *found, const sheaf_sparse *a)
{
    begin_matrix(found, a->rows, a->cols);
    for (int64_t slot = 0; slot < a->entries; slot++) {
        const int64_t row = io_sparse_index(a, a->row_indices, slot),
                      col = io_sparse_index(a, a->col_indices, slot);
        const sheaf_scalar value = element_load(a->type, a->values, slot);
        count_entry(found, row, col, value);
        if (may_have_symmetry(found)) {
            const int64_t mirror = find_slot(a, col, row);
            compare_mirror(found, value,
                           mirror < 0 ? sheaf_real(0) : element_load(a->type, a->values, mirror),
                           mirror >= 0);
        }
    }
    end_row(found);
}

void survey_report(const survey *found, json_t *report)
{
    const json_int_t empty_rows = found->rows - found->filled_rows;
    const char *symmetry = !found->not_symmetric   ? "symmetric"
                           : !found->not_hermitian ? "hermitian"
                           : !found->not_skew      ? "skew-symmetric"
                                                   : "general";
    report_set(report, "nonzeros", json_integer(found->nonzeros));
    report_set(report, "symmetry", json_string(symmetry));
    report_set(report, "pattern", json_string(found->not_mirrored ? "general" : "symmetric"));
    report_set(report, "lower_bandwidth", json_integer(found->below));
    report_set(report, "upper_bandwidth", json_integer(found->above));
    report_set(report, "row_length",
               json_pack("{sI sI}", "min", (json_int_t)(empty_rows > 0 ? 0 : found->shortest_row), "max",
                         (json_int_t)found->longest_row));
    report_set(report, "mean_row_length",
               json_real(found->rows > 0 ? (double)found->positions / (double)found->rows : 0));
    report_set(report, "empty_rows", json_integer(empty_rows));
    report_set(report, "missing_diagonal", json_integer(found->diagonal - found->diagonal_positions));
    report_set(report, "zero_diagonal", json_integer(found->diagonal - found->diagonal_nonzeros));
}
