/* Products in every form, and their bits (promise 3). */
#include "hmatrix/model.h"

/* At 1e-8 a matrix of doubles has both wide and narrow columns. */
static model oblong(const test *self, random_state *rng, int rows, int cols)
{
    const sheaf_points targets = cloud(rng, rows, 2, 0);
    model m = tabulated(self, targets, cloud(rng, cols, 2, 0.3));
    m.options.tolerance = is_single(m.type) ? 1e-4 : 1e-8;
    return m;
}

static void products(const test *self)
{
    static const int counts[] = {1, 5, 0, 2, 3, 4, 6, 7, 8, 9};
    random_state rng = random_state_for(self);
    model m = oblong(self, &rng, sized(283, 75), sized(190, 50));
    const matrix h = expect_compressed(&m);
    for (int i = 0; h.values && i < settings.rounds * sized(2 * LENGTH(counts), 2); i++)
        for (int trans = SHEAF_NO_TRANS; trans <= SHEAF_CONJ_TRANS; trans++)
            expect_product(&m, h, &rng, trans, counts[i % LENGTH(counts)]);
    model_end(&m);
}

/* A vector's result depends neither on its neighbours, even NaN, nor on their number, nor on its layout. */
static void same_bits_anywhere(const test *self)
{
    random_state rng = random_state_for(self);
    model m = oblong(self, &rng, 210, 330);
    const bool built = build(&m);
    for (int trans = SHEAF_NO_TRANS; built && trans <= SHEAF_CONJ_TRANS; trans++) {
        const matrix x = draw_matrix(&rng, m.type, trans == SHEAF_NO_TRANS ? 330 : 210, 1);
        const matrix alone = applied(&m, trans, x);
        for (int vectors = 1; vectors <= 9; vectors++) {
            const int place = draw_below(&rng, vectors);
            const matrix many = filled(x.rows, vectors, vectors % 2 ? NAN : 1);
            for (int i = 0; i < x.rows; i++)
                *at(many, i, place) = x.values[i];
            product_call call = {trans, 1, 0, .memory = draw_below(&rng, 2)};
            call.x_layout = draw_plain_layout(&rng);
            call.y_layout = draw_plain_layout(&rng);
            const matrix y = multiplied(&m, call, many, zeros(alone.rows, vectors));
            expect(all_finite(alone) && same_bits(alone, block_of(y, 0, place, y.rows, 1)),
                   "with trans %d, vector %d of %d has other bits than alone", trans, place, vectors);
        }
    }
    model_end(&m);
}

/* The matrix is built anew each time, and is large enough for the threads to share it. */
static void same_bits_again(const test *self)
{
    static const int thread_counts[] = {1, 1, 2, 5};
    const sheaf_kernel kernel = {.size = sizeof kernel, .kind = SHEAF_KERNEL_EXPONENTIAL, .length = 0.3};
    random_state rng = random_state_for(self);
    model m = unchecked(self, cloud(&rng, 1000, 3, 0), kernel);
    const matrix x = draw_matrix(&rng, m.type, 1000, 5);
    matrix first[2] = {0};
    sheaf_hmatrix_info first_info = {0};
    for (int i = 0; i < LENGTH(thread_counts); i++) {
        name_case("%s, build %d on %d threads", self->name, i, thread_counts[i]);
        if (!expect_ok(m.ctx, sheaf_set_threads(m.ctx, thread_counts[i])) || !build(&m))
            break;
        first_info = i ? first_info : m.info;
        expect(m.info.bytes == first_info.bytes && m.info.norm == first_info.norm &&
                   m.info.error == first_info.error,
               "the description differs");
        for (int adjoint = 0; adjoint <= 1; adjoint++) {
            const matrix y = applied(&m, adjoint ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS, x);
            first[adjoint] = i ? first[adjoint] : y;
            expect(all_finite(y) && same_bits(y, first[adjoint]), "the %s differs",
                   adjoint ? "adjoint" : "product");
        }
    }
    model_end(&m);
}

void add_hmatrix_product_tests(void)
{
    add_for_types("hmatrix", "products", products);
    if (settings.small)
        return;
    add_for_types("hmatrix", "same-bits-anywhere", same_bits_anywhere);
    if (settings.device != ON_GUARDED) /* whose threads are the CPU's */
        add_for_types("hmatrix", "same-bits-again", same_bits_again);
}
