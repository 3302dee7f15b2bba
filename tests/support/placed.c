#include "support/placed.h"

sheaf_batch placed(const test *self, sheaf_type type, matrix a, sheaf_order order)
{
    scratch_block *mark = scratch_mark();
    const matrix lines = order == SHEAF_ROW_MAJOR ? transformed(a, SHEAF_TRANS) : a;
    sheaf_batch batch = literal(self, type, a.rows, a.cols, 1, lines.values);
    batch.order = order;
    scratch_release(mark);
    return batch;
}

matrix read_back(const test *self, const sheaf_batch *batch)
{
    const bool by_rows = batch->order == SHEAF_ROW_MAJOR;
    const matrix lines =
        zeros((int)(by_rows ? batch->cols : batch->rows), (int)(by_rows ? batch->rows : batch->cols));
    const size_t count = element_count(lines);
    load_numbers(batch->type, lines.values,
                 from_device(self->ctx, batch->values, count * sheaf_type_size(batch->type)), 1, count);
    return by_rows ? transformed(lines, SHEAF_TRANS) : lines;
}

static long double complex pairwise_product(const number *x, const number *y, int count)
{
    if (count > 64)
        return pairwise_product(x, y, count / 2) +
               pairwise_product(x + count / 2, y + count / 2, count - count / 2);
    long double re = 0, im = 0;
    for (int i = 0; i < count; i++) {
        re += (long double)creal(x[i]) * creal(y[i]) + (long double)cimag(x[i]) * cimag(y[i]);
        im += (long double)creal(x[i]) * cimag(y[i]) - (long double)cimag(x[i]) * creal(y[i]);
    }
    return re + im * I;
}

matrix exact_inner_products(matrix a, matrix b)
{
    const matrix products = zeros(a.cols, b.cols);
    for (int j = 0; j < b.cols; j++)
        for (int i = 0; i < a.cols; i++)
            *at(products, i, j) = (number)pairwise_product(at(a, 0, i), at(b, 0, j), a.rows);
    return products;
}

bool expect_near(const test *self, const char *what, matrix got, matrix due, double units)
{
    const double ratio = ratio_of(self->type, frobenius_norm(difference(got, due)), frobenius_norm(due));
    return expect(ratio <= units, "%s is off by %.3g roundoffs, over %.3g", what, ratio, units);
}

matrix positive_entries(sheaf_type type, random_state *rng, int rows, int cols)
{
    const matrix a = zeros(rows, cols);
    for (size_t e = 0; e < element_count(a); e++) {
        const double re = (double)draw(rng) * 0x1p-64;
        a.values[e] = make_number(re, is_complex(type) ? (double)draw(rng) * 0x1p-64 : 0);
    }
    round_to(type, a);
    return a;
}

fit fit_by_default(const test *self, matrix a, matrix b, sheaf_order order)
{
    const sheaf_batch system = placed(self, self->type, a, order), given = placed(self, self->type, b, order),
                      x = placed(self, self->type, zeros(a.cols, b.cols), order);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_lstsq(self->ctx, &system, &given, &x, -1, NULL, ranks.values, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
    const fit found = {read_back(self, &x), (int)creal(*read_back(self, &ranks).values)};
    literals_free(self->ctx);
    return found;
}
