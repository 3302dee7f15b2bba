/* MAGMA-sparse: the layout of each format, and what is computed with them. */
#include "stack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef MAGMA(_matrix) sparse;

/* The example is ALPHA times   1 2 . .
 *                              . . . .
 *                              3 . 4 5
 *                              . 6 . 7
 *                              . . 8 .   */
enum { ROWS = 5, COLS = 4, ENTRIES = 8, END = -99 };

#define STARTS                                                                                               \
    {                                                                                                        \
        0, 2, 2, 5, 7, 8, END                                                                                \
    }
#define COLUMNS                                                                                              \
    {                                                                                                        \
        0, 1, 0, 2, 3, 1, 3, 2, END                                                                          \
    }
#define ROW_INDICES                                                                                          \
    {                                                                                                        \
        0, 0, 2, 2, 2, 3, 3, 4, END                                                                          \
    }
#define VALUES                                                                                               \
    {                                                                                                        \
        1, 2, 3, 4, 5, 6, 7, 8, END                                                                          \
    }

/* With a blocksize and an alignment of 2. */
static const struct layout {
    magma_storage_t format;
    int nnz, max_nnz_row, numblocks; /* the last two unless 0 */
    int val[25], row[9], col[21], rowidx[9];
} layouts[] = {
    {Magma_CSR, 8, 0, 0, VALUES, STARTS, COLUMNS, {END}},
    {Magma_CUCSR, 8, 0, 0, VALUES, STARTS, COLUMNS, {END}},
    {Magma_CSRCOO, 8, 3, 0, VALUES, STARTS, COLUMNS, ROW_INDICES},
    {Magma_COO, 8, 0, 0, VALUES, ROW_INDICES, COLUMNS, ROW_INDICES},
    {Magma_CSRD, 8, 3, 0, {1, 2, 4, 3, 5, 7, 6, 8, END}, STARTS, {0, 1, 2, 0, 3, 3, 1, 2, END}, {END}},
    {Magma_CSRL, 6, 2, 0, {1, 3, 4, 6, 7, 8, END}, {0, 1, 1, 3, 5, 6, END}, {0, 0, 2, 1, 3, 2, END}, {END}},
    {Magma_CSRU, 5, 2, 0, {1, 2, 4, 5, 7, END}, {0, 2, 2, 4, 5, 5, END}, {0, 1, 2, 3, 3, END}, {END}},
    {Magma_CSC,
     8,
     0,
     0,
     {1, 3, 2, 6, 4, 8, 5, 7, END},
     {0, 2, 0, 3, 2, 4, 2, 3, END},
     {0, 2, 4, 6, 8, END},
     {END}},
    {Magma_ELL,
     8,
     3,
     0,
     {1, 0, 3, 6, 8, 2, 0, 4, 7, 0, 0, 0, 5, 0, 0, END},
     {END},
     {0, 0, 0, 1, 2, 1, 0, 2, 3, 0, 0, 0, 3, 0, 0, END},
     {END}},
    {Magma_ELLPACKT,
     8,
     3,
     0,
     {1, 2, 0, 0, 0, 0, 3, 4, 5, 6, 7, 0, 8, 0, 0, END},
     {END},
     {0, 1, -1, -1, -1, -1, 0, 2, 3, 1, 3, -1, 2, -1, -1, END},
     {END}},
    {Magma_ELLD,
     8,
     3,
     0,
     {1, 2, 0, 0, 0, 0, 4, 3, 5, 7, 6, 0, 8, 0, 0, END},
     {END},
     {0, 1, -1, -1, -1, -1, 2, 0, 3, 3, 1, -1, 2, -1, -1, END},
     {END}},
    {Magma_ELLRT,
     8,
     3,
     0,
     {1, 2, 0, 0, 0, 0, 0, 0, 3, 4, 5, 0, 6, 7, 0, 0, 8, 0, 0, 0, END},
     {2, 0, 3, 2, 1, END},
     {0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 3, 0, 1, 3, 0, 0, 2, 0, 0, 0, END},
     {END}},
    {Magma_SELLP,
     16,
     4,
     3,
     {1, 0, 2, 0, 3, 6, 4, 7, 5, 0, 0, 0, 8, 0, 0, 0, END},
     {0, 4, 12, 16, END},
     {0, 0, 1, 0, 0, 1, 2, 3, 3, 0, 0, 0, 2, 0, 0, 0, END},
     {END}},
    {Magma_BCSR,
     8,
     0,
     4,
     {1, 2, 0, 0, 3, 0, 0, 6, 4, 5, 0, 7, 8, 0, 0, 0, END},
     {0, 1, 3, 4, END},
     {0, 0, 1, 1, END},
     {END}},
    {Magma_DENSE,
     8,
     0,
     0,
     {1, 2, 0, 0, 0, 0, 0, 0, 3, 0, 4, 5, 0, 6, 0, 7, 0, 0, 8, 0, END},
     {END},
     {END},
     {END}},
};

static sparse example(magma_location_t where)
{
    T *val = on_host(ENTRIES * sizeof *val);
    for (int i = 0; i < ENTRIES; i++)
        val[i] = narrow(ALPHA * layouts->val[i]);
    magma_index_t *row = (magma_index_t *)layouts->row, *col = (magma_index_t *)layouts->col;
    sparse a = {.storage_type = Magma_CSR};
    if (where == Magma_CPU)
        CHECK(!CALL(csrset, ROWS, COLS, row, col, val, &a, queue) && a.val == val && a.row == row);
    else
        CHECK(!CALL(csrset_gpu, ROWS, COLS, on_device(row, sizeof layouts->row),
                    on_device(col, sizeof layouts->col), on_device(val, ENTRIES * sizeof *val), &a, queue));
    CHECK(a.nnz == ENTRIES && a.memory_location == where);
    return a;
}

static bool has_indices(const magma_index_t *got, const int *wanted)
{
    for (int i = 0; wanted[i] != END; i++)
        if (!got || got[i] != wanted[i])
            return false;
    return true;
}

static void check_layout(sparse a, const struct layout *wanted)
{
    sparse b = {.storage_type = Magma_CSR};
    if (!CHECK(!CALL(mtransfer, a, &b, a.memory_location, Magma_CPU, queue)))
        return;
    const bool is_triangle = wanted->format == Magma_CSRL || wanted->format == Magma_CSRU;
    CHECK(b.storage_type == (is_triangle ? Magma_CSR : wanted->format) && b.memory_location == Magma_CPU);
    CHECK(b.num_rows == ROWS && b.num_cols == COLS && b.nnz == wanted->nnz);
    CHECK(!wanted->max_nnz_row || b.max_nnz_row == wanted->max_nnz_row);
    CHECK(!wanted->numblocks || (b.numblocks == wanted->numblocks && b.blocksize == 2));
    CHECK(has_indices(b.row, wanted->row) && has_indices(b.col, wanted->col) &&
          has_indices(b.rowidx, wanted->rowidx));
    for (int i = 0; wanted->val[i] != END; i++)
        CHECK(widen(b.val[i]) == ALPHA * wanted->val[i]);
    CHECK(!CALL(mfree, &b, queue) && !b.val && !b.nnz);
}

/* Through csrget, which gives new arrays unless A is CSR on the host. */
static matrix expanded(sparse a)
{
    magma_int_t m = 0, n = 0;
    magma_index_t *row = NULL, *col = NULL;
    T *val = NULL;
    CHECK(!CALL(csrget, a, &m, &n, &row, &col, &val, queue));
    const matrix dense = zeros(m, n);
    for (int i = 0; i < m; i++)
        for (int s = row[i]; s < row[i + 1]; s++)
            AT(dense, i, col[s]) += widen(val[s]);
    if (val != a.val)
        CHECK(!magma_free_cpu(row) && !magma_free_cpu(col) && !magma_free_cpu(val));
    return dense;
}

static matrix dense_example(void)
{
    const matrix a = zeros(ROWS, COLS);
    for (int i = 0; i < ROWS * COLS; i++)
        AT(a, i / COLS, i % COLS) = ALPHA * layouts[LENGTH(layouts) - 1].val[i];
    return a;
}

static void check_spmv(sparse a, matrix dense, int vectors)
{
    const magma_location_t where = a.memory_location;
    const matrix from = draw_matrix(dense.cols, vectors, ANY), got = zeros(dense.rows, vectors),
                 before = zeros(dense.rows, vectors);
    sparse x = {.storage_type = Magma_CSR}, y = x;
    if (!CHECK(!CALL(vinit, &x, Magma_CPU, dense.cols, vectors, CONSTANT(ZERO), queue) &&
               !CALL(vinit, &y, where, dense.rows, vectors, narrow(ALPHA), queue)))
        return;
    for (int i = 0; i < x.nnz; i++)
        x.val[i] = narrow(from.values[i]);
    CHECK(!CALL(mtransfer, x, &x, Magma_CPU, where, queue));
    CHECK(!CALL(_spmv, narrow(ALPHA), a, x, narrow(BETA), y, queue));
    CHECK(!CALL(mtransfer, y, &y, where, Magma_CPU, queue));
    for (int i = 0; i < y.nnz; i++) {
        got.values[i] = widen(y.val[i]);
        before.values[i] = ALPHA;
    }
    CHECK(near(got, combined(ALPHA, times(dense, from), BETA, before), dense.cols));
    CHECK(!CALL(mfree, &x, queue) && !CALL(mfree, &y, queue));
}

TEST(sparse_formats)
{
    for (int choice = 0; choice < 2 * LENGTH(layouts); choice++) {
        const struct layout *wanted = &layouts[choice / 2];
        const magma_storage_t format = wanted->format;
        const magma_uplo_t part = format == Magma_CSRL   ? MagmaLower
                                  : format == Magma_CSRU ? MagmaUpper
                                                         : MagmaFull;
        const matrix dense = triangle(dense_example(), part, MagmaNonUnit);
        sparse a = example(Magma_CPU + choice % 2), b = {Magma_CSR, .blocksize = 2, .alignment = 2}, c = b;
        if (!CHECK(!CALL(mconvert, a, &b, Magma_CSR, format, queue)))
            continue;
        CHECK(b.memory_location == a.memory_location && b.fill_mode == part);
        check_layout(b, wanted);
        CHECK(same(expanded(b), dense));
        check_spmv(b, dense, 1);
        check_spmv(b, dense, 3);
        if (part == MagmaFull && format != Magma_BCSR) { /* whose squares' zeros stay */
            const struct layout *next = &layouts[(choice / 2 + 4) % LENGTH(layouts)];
            CHECK(!CALL(mconvert, b, &c, format, next->format, queue));
            check_layout(c, next);
            CHECK(!CALL(mconvert, b, &c, format, Magma_CSR, queue));
            check_layout(c, layouts);
        }
        CHECK(!CALL(mfree, &a, queue) && !CALL(mfree, &b, queue) && !CALL(mfree, &c, queue));
        release_memory();
    }
}

TEST(sparse_without_entries)
{
    for (int choice = 0; choice < 4 * LENGTH(layouts); choice++) {
        const int rows = choice & 2 ? 0 : 3;
        sparse a = {.storage_type = Magma_CSR}, b = a, c = a;
        CHECK(!CALL(csrset, rows, 2, (magma_index_t[4]){0}, NULL, NULL, &a, queue));
        a.memory_location = 0; /* as in a matrix made by hand */
        CHECK(!CALL(mtransfer, a, &b, Magma_CPU, Magma_CPU + choice % 2, queue));
        CHECK(!CALL(mconvert, b, &c, Magma_CSR, layouts[choice / 4].format, queue));
        check_spmv(c, zeros(rows, 2), 1);
        CHECK(!CALL(mconvert, c, &b, c.storage_type, Magma_CSR, queue) && !b.nnz && b.num_rows == rows);
        CHECK(!CALL(mfree, &b, queue) && !CALL(mfree, &c, queue));
    }
}

TEST(sparse_products_and_sums)
{
    for (magma_location_t where = Magma_CPU; where <= Magma_DEV; where++) {
        const matrix dense = dense_example();
        sparse a = example(where), b = {.storage_type = Magma_CSR}, c = b;
        T alpha = narrow(ALPHA), beta = narrow(BETA);
        CHECK(!CALL(mconvert, a, &b, Magma_CSR, Magma_CSRU, queue));
        const matrix upper = triangle(dense, MagmaUpper, MagmaNonUnit);
        CHECK(!CALL(cuspaxpy, &alpha, a, &beta, b, &c, queue) && c.nnz == ENTRIES);
        CHECK(near(expanded(c), combined(ALPHA, dense, BETA, upper), 2));
        CHECK(refused(CALL(cuspmm, a, b, &c, queue), 2) && c.nnz == ENTRIES);
        b.num_rows = COLS; /* its last row is empty */
        CHECK(!CALL(cuspmm, a, b, &c, queue) && c.memory_location == where && c.max_nnz_row == 4);
        CHECK(near(expanded(c), times(dense, block(upper, 0, 0, COLS, COLS)), COLS));

        magma_int_t m = 0, n = 0;
        magma_index_t *row = NULL, *col = NULL;
        T *val = NULL;
        CHECK(!CALL(csrget_gpu, a, &m, &n, &row, &col, &val, queue) &&
              (val == a.dval) == (where == Magma_DEV));
        CHECK(!CALL(csrset_gpu, m, n, row, col, val, &b, queue) && same(expanded(b), dense));
        CHECK(!CALL(mfree, &b, queue) && !CALL(mfree, &c, queue));
        if (where == Magma_CPU)
            CHECK(!magma_free(row) && !magma_free(col) && !magma_free(val));
    }
}

TEST(sparse_misuse)
{
    const T one = CONSTANT(ONE);
    sparse a = example(Magma_DEV), b = {.storage_type = Magma_CSR}, x = b, y = b;
    CHECK(CALL(mconvert, a, &b, Magma_CSR, 632, queue) == MAGMA_ERR_NOT_SUPPORTED && printed("format 632"));
    CHECK(refused(CALL(mconvert, b, &b, Magma_CSR, Magma_ELL, queue), 1));
    CHECK(refused(CALL(mtransfer, a, &b, Magma_CPU, Magma_DEV, queue), 3));
    CHECK(refused(CALL(mtransfer, a, NULL, Magma_DEV, Magma_DEV, queue), 2));
    CHECK(refused(CALL(vinit, &x, Magma_DEV, -1, 1, one, queue), 3));
    CHECK(refused(CALL(csrset, 1, 1, NULL, NULL, NULL, &b, queue), 3) && !b.val && !x.val);
    CHECK(!CALL(vinit, &x, Magma_CPU, COLS, 1, one, queue) &&
          !CALL(vinit, &y, Magma_DEV, COLS, 1, one, queue));
    CHECK(CALL(_spmv, one, a, x, one, y, queue) == MAGMA_ERR_INVALID_PTR && printed("must all lie"));
    CHECK(refused(CALL(_spmv, one, a, y, one, y, queue), 5));

    /* The example has an entry in a column that this matrix lacks. */
    CHECK(!CALL(csrset_gpu, ROWS, COLS - 1, a.drow, a.dcol, a.dval, &b, queue));
    CHECK(!CALL(vinit, &x, Magma_DEV, ROWS, 1, one, queue));
    CHECK(CALL(_spmv, one, b, y, one, x, queue) == MAGMA_ERR_ILLEGAL_VALUE && printed("col_indices[4] is 3"));
    CHECK(!CALL(mfree, &x, queue) && !CALL(mfree, &y, queue));
}

static magma_int_t read_text(sparse *a, const char *text)
{
    char path[512];
    snprintf(path, sizeof path, "%s/sheaf-magma-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    const int file = mkstemp(path);
    CHECK(file >= 0 && dprintf(file, "%%%%MatrixMarket matrix coordinate %s", text) > 0 && !close(file));
    const magma_int_t result = CALL(_csr_mtx, a, path, queue);
    CHECK(!unlink(path));
    return result;
}

TEST(sparse_files)
{
    sparse a = {.storage_type = Magma_CSR};
    CHECK(!read_text(&a, "real symmetric\n3 3 3\n3 1 2.5\n2 2 0\n1 1 -1\n"));
    CHECK(a.nnz == 3 && a.max_nnz_row == 2 && has_indices(a.col, (int[]){0, 2, 0, END}));
    CHECK(same(expanded(a), (matrix){3, 3, (number[9]){-1, 0, 2.5, [6] = 2.5}}));
    CHECK(read_text(&a, "real general\n2 2 1\n3 1 1\n") == MAGMA_ERR_NOT_SUPPORTED && printed("line 3"));
    CHECK(CALL(_csr_mtx, &a, "absent.mtx", queue) == MAGMA_ERR_NOT_FOUND && printed("absent.mtx") &&
          a.nnz == 3);
    const magma_int_t result = read_text(&a, "complex hermitian\n2 2 1\n2 1 1 2\n");
    if (IS_COMPLEX)
        CHECK(!result && same(expanded(a), (matrix){2, 2, (number[4]){0, 1 + 2 * I, 1 - 2 * I}}));
    else
        CHECK(result == MAGMA_ERR_NOT_SUPPORTED && printed("is complex"));
    CHECK(!CALL(mfree, &a, queue));
}
