/* Batches for which a driver takes another route: one A for all members, and members too few to fill a
 * device. */
#include "support/trial.h"

static void share_first(const test *self, random_state *rng, shape s, int count, flavour f)
{
    trial t = trial_draw(self, rng, UNIFORM, 12, count);
    unshare(&t);
    t.operands[0].layout.addressing = SHARED;
    set_shapes(&t, s);
    set_flavours(&t, f);
    trial_finish(&t);
}

/* The last size repays sharing on a GPU too. */
static void shared_matrix(const test *self)
{
    static const int sizes[][3] = {{13, 1, 300}, {33, 3, 70}, {70, 2, 9}, {140, 1, 3}, {260, 2, 18}};
    static const flavour flavours[] = {ORDINARY, SINGULAR, WITH_NAN, ENORMOUS, MINUTE};
    random_state rng = random_state_for(self);
    const bool fits = self->operation == &lstsq_operation;
    for (int i = 0; i < LENGTH(sizes); i++) {
        const int n = sizes[i][0], sides = sizes[i][1];
        const shape s = fits ? (shape){n + n / 4, n, sides} : (shape){n, sides, 0};
        const int kinds = i + 1 < LENGTH(sizes) ? LENGTH(flavours) : self->type == SHEAF_F32 ? 3 : 1;
        for (int k = 0; k < kinds; k++)
            share_first(self, &rng, s, sizes[i][2], flavours[k]);
    }
}

/* Packed vectors become the columns of one product. */
static void shared_with_vectors(const test *self)
{
    static const int sizes[][3] = {{140, 9, 8}, {3, 300, 21}, {70, 50, 1300}};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(sizes) - (settings.small > 0); i++) {
        trial t = trial_draw(self, &rng, i % 2 ? UNIFORM : PACKED, 12, sizes[i][2]);
        unshare(&t);
        t.operands[0].layout.addressing = SHARED;
        set_shapes(&t,
                   (shape){sizes[i][0], self->operation == &gemm_operation ? 1 : sizes[i][1], sizes[i][1]});
        trial_finish(&t);
    }
}

/* Each member but the first fails the proof of full rank, in its own way. */
static void few_large(const test *self)
{
    static const shape shapes[] = {{150, 140, 2}, {900, 37, 1}, {40, 700, 1}, {330, 270, 3}};
    static const flavour flavours[] = {ORDINARY, DEFICIENT, WITH_NAN, ALL_ZERO};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(shapes); i++) {
        trial t = trial_draw(self, &rng, UNIFORM, 12, i + 1 < LENGTH(shapes) ? LENGTH(flavours) : 1);
        unshare(&t);
        set_shapes(&t, shapes[i]);
        for (int k = 0; k < t.count; k++)
            t.problems[k].flavour = flavours[k];
        trial_finish(&t);
    }
}

/* A GPU shares each of these among many blocks. The last is alone, and goes to the vendor's LU. */
static void few_squares(const test *self)
{
    static const int sizes[][2] = {{129, 5}, {161, 5}, {290, 3}, {530, 2}, {700, 1}};
    static const flavour flavours[] = {ORDINARY, SINGULAR, WITH_NAN, ENORMOUS, MINUTE};
    random_state rng = random_state_for(self);
    const int count = settings.small ? 2 : settings.device == ON_CUDA ? LENGTH(sizes) : 1;
    for (int i = 0; i < count; i++)
        for (int turn = 0; turn < (sizes[i][1] > 1 ? 1 : LENGTH(flavours)); turn++) {
            trial t = trial_draw(self, &rng, UNIFORM, 12, sizes[i][1]);
            const int n = sizes[i][0];
            unshare(&t);
            set_shapes(&t, (shape){n, self->operation->family == SYSTEM ? 1 + draw_below(&rng, 4) : n, 0});
            for (int k = 0; k < t.count; k++)
                t.problems[k].flavour = flavours[(turn + k) % LENGTH(flavours)];
            trial_finish(&t);
        }
}

/* A GPU finds the values of these one by one, unless they cluster. */
static void few_spectra(const test *self)
{
    static const shape shapes[] = {{131, 131, 0}, {140, 190, 0}, {300, 270, 0}, {530, 530, 0}};
    static const flavour flavours[] = {ORDINARY, GRADED, DEFICIENT,     CLUSTERED,
                                       WITH_NAN, GLUED,  SCALED_COLUMNS};
    random_state rng = random_state_for(self);
    const int count = settings.device == ON_CUDA ? LENGTH(shapes) - settings.small : 1;
    for (int i = settings.small ? count - 1 : 0; i < count; i++) {
        trial t = trial_draw(self, &rng, UNIFORM, 12,
                             settings.small  ? 1
                             : i + 1 < count ? LENGTH(flavours)
                                             : 3);
        unshare(&t);
        set_shapes(&t, shapes[i]);
        t.options.omitted *= i == 1;
        for (int k = 0; k < t.count; k++)
            t.problems[k].flavour = flavours[k];
        trial_finish(&t);
    }
}

/* Too tall for the caches, and for one launch on a GPU. */
static void very_tall(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 2; turn++) {
        trial t = trial_draw(self, &rng, UNIFORM, 12, 1);
        set_shapes(&t, (shape){(self->type == SHEAF_F32 ? 131100 : 70001) + 77 * turn, 9, 2});
        t.options.extent = SHEAF_THIN;
        set_flavours(&t, turn ? ZERO_COLUMNS : ORDINARY);
        trial_finish(&t);
    }
}

void add_route_tests(void)
{
    add_for_operation(&solve_operation, "shared-matrix", shared_matrix);
    add_for_operation(&positive_operation, "shared-matrix", shared_matrix);
    add_for_operation(&lstsq_operation, "shared-matrix", shared_matrix);
    add_for_operation(&gemm_operation, "shared-matrix", shared_with_vectors);
    add_for_operation(&gemv_operation, "shared-matrix", shared_with_vectors);
    add_for_operation(&qr_operation, "few-large", few_large);
    add_for_operation(&lstsq_operation, "few-large", few_large);
    add_for_operation(&pinv_operation, "few-large", few_large);
    add_for_operation(&getrf_operation, "few-squares", few_squares);
    add_for_operation(&potrf_operation, "few-squares", few_squares);
    add_for_operation(&cholesky_operation, "few-squares", few_squares);
    add_for_operation(&solve_operation, "few-squares", few_squares);
    add_for_operation(&positive_operation, "few-squares", few_squares);
    add_for_operation(&svd_operation, "few-spectra", few_spectra);
    add_for_operation(&qr_operation, "very-tall", very_tall);
    add_for_operation(&lstsq_operation, "very-tall", very_tall);
}
