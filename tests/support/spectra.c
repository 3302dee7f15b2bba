#include "support/spectra.h"

#include <stdlib.h>

double power_of_four_near(double size)
{
    return size ? ldexp(1, ilogb(size) / 2 * 2) : 1;
}

balanced balance(sheaf_type type, matrix a)
{
    balanced b = {.type = type, .scale = power_of_four_near(norm(a)), .side = max32(a.rows, a.cols)};
    b.a = unscaled(a, b.scale);
    b.size = fmax(norm(b.a), norm(transformed(b.a, SHEAF_TRANS))) + smallest_normal(type) / b.scale;
    return b;
}

bool expect_ulps(sheaf_type type, double error, double size, const char *what)
{
    return expect_ratio(ratio_of(type, error, 2 * size), what);
}

int spare_room(const trial *t)
{
    return min32(abs(t->options.cut), 3);
}

matrix unwritten_values(const trial *t, const problem *p)
{
    const shape room = room_for(t, p, SPECTRA);
    return unwritten(p, min32(room.m, room.n) + spare_room(t), 1);
}

matrix values_of(const problem *p, int count, double scale)
{
    return unscaled(block_of(p->after[SPECTRUM], 0, 0, count, 1), scale);
}

matrix times_diagonal(matrix a, matrix diagonal)
{
    const matrix result = copy_of(a);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            *at(result, i, j) *= creal(diagonal.values[j]);
    return result;
}

bool expect_block(const trial *t, const problem *p, int slot_index, int rows, int cols)
{
    if (is_omitted(t, slot_index))
        return true;
    const char *name = t->operation->slots[slot_index].name;
    const matrix before = p->before[slot_index], after = p->after[slot_index];
    const int below = after.rows - rows, beside = after.cols - cols;
    const bool kept =
        same_bits(block_of(after, rows, 0, below, cols), block_of(before, rows, 0, below, cols)) &&
        same_bits(block_of(after, 0, cols, after.rows, beside),
                  block_of(before, 0, cols, after.rows, beside));
    return expect(kept, "%s changed outside its leading %dx%d", name, rows, cols) &&
           expect(!p->failure || all_nan(block_of(after, 0, 0, rows, cols)),
                  "%s is not all NaN after a failure", name);
}

bool expect_values(const balanced *b, matrix values, bool ascending)
{
    for (int j = 0; j < values.rows; j++) {
        const double got = creal(values.values[j]), due = creal(b->due.values[j]);
        const double ratio = ratio_of(b->type, fabs(got - due), 2 * b->size * b->side);
        const double earlier = j ? creal(values.values[j - 1]) : got;
        if (!(ratio < RATIO_LIMIT))
            return expect(false, "value %d is %.17g, but LAPACK's is %.17g: a test ratio of %.3g", j,
                          got * b->scale, due * b->scale, ratio);
        if (ascending ? got < earlier : got > earlier || signbit(got))
            return expect(false, "value %d is %.17g, after %.17g", j, got * b->scale, earlier * b->scale);
    }
    return true;
}

bool expect_orthonormal(sheaf_type type, matrix q, matrix image, const char *what)
{
    const matrix gram = product(transformed(q, SHEAF_CONJ_TRANS), image);
    return expect_ulps(type, norm(difference(gram, identity(q.cols))), q.rows, what);
}

/* An entry that is within rounding of the limit may lead or not. */
bool expect_sign(sheaf_type type, matrix vectors, int col, double doubt)
{
    const number *x = at(vectors, 0, col);
    double largest = 0;
    for (int i = 0; i < vectors.rows; i++)
        largest = fmax(largest, cabs(x[i]));
    const double margin = (2 * doubt + RATIO_LIMIT * unit_roundoff(type)) * largest;
    for (int i = 0; i < vectors.rows; i++) {
        if (creal(x[i]) >= 0.9 * largest - margin && fabs(cimag(x[i])) <= doubt * largest)
            return true;
        if (cabs(x[i]) >= 0.9 * largest + margin)
            return expect(false, "vector %d leads with %g%+gi, in row %d", col, creal(x[i]), cimag(x[i]), i);
    }
    return expect(false, "vector %d has no leading entry", col);
}

void expect_spectral_workspace(const sheaf_context *ctx, size_t input_bytes)
{
    const size_t used = sheaf_workspace_size(ctx), bound = 2 * input_bytes + 64000000;
    expect(used < bound, "the workspace has %zu bytes, over the bound of %zu", used, bound);
}
