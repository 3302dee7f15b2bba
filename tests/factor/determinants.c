/* The forward error of determinants, on matrices that mislead partial pivoting. */
#include "support/exact_systems.h"
#include "support/placed.h"

/* The sign times e^log_abs. */
typedef struct logarithm {
    number sign;
    double log_abs;
} logarithm;

/* By complete pivoting in double precision, which is accurate for the families as long as they are not
 * scaled. */
static logarithm reference_determinant(matrix given)
{
    const matrix a = copy_of(given);
    logarithm d = {1, 0};
    for (int k = 0; k < a.rows; k++) {
        int row = k, col = k;
        for (int j = k; j < a.rows; j++)
            for (int i = k; i < a.rows; i++)
                if (magnitude(*at(a, i, j)) > magnitude(*at(a, row, col))) {
                    row = i;
                    col = j;
                }
        swap_rows(a, k, row);
        for (int i = 0; i < a.rows; i++) {
            const number moved = *at(a, i, k);
            *at(a, i, k) = *at(a, i, col);
            *at(a, i, col) = moved;
        }
        const number pivot = *at(a, k, k);
        d.sign *= ((row != k) != (col != k) ? -pivot : pivot) / cabs(pivot);
        d.log_abs += log(cabs(pivot));
        for (int j = k + 1; j < a.rows; j++) {
            const number factor = *at(a, k, j) / pivot;
            for (int i = k + 1; factor != 0 && i < a.rows; i++)
                *at(a, i, j) -= *at(a, i, k) * factor;
        }
    }
    return d;
}

/* Scales rows and columns by powers of 2 whose product is 1. */
static void scale_wildly(const test *self, random_state *rng, matrix a, scaling scaled)
{
    const int most = is_single(self->type) ? 27 : 150;
    for (int k = 0; k + 1 < a.rows; k += 2) {
        const double of_row = scaled & BY_ROWS ? ldexp(1, draw_below(rng, 2 * most + 1) - most) : 1;
        const double of_col = scaled & BY_COLUMNS ? ldexp(1, draw_below(rng, 2 * most + 1) - most) : 1;
        for (int j = 0; j < a.rows; j++) {
            *at(a, k, j) *= of_row;
            *at(a, k + 1, j) /= of_row;
        }
        for (int i = 0; i < a.rows; i++) {
            *at(a, i, k) *= of_col;
            *at(a, i, k + 1) /= of_col;
        }
    }
}

static void check_determinant(const test *self, matrix a, logarithm due, sheaf_order order)
{
    const sheaf_batch batch = placed(self, self->type, a, order), sign = literal_array(self, self->type, 1);
    const sheaf_batch log_abs = literal_array(self, is_single(self->type) ? SHEAF_F32 : SHEAF_F64, 1),
                      info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_logdet(self->ctx, &batch, sign.values, log_abs.values, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
    const double error = fabs(creal(read_back(self, &log_abs).values[0]) - due.log_abs) +
                         cabs(read_back(self, &sign).values[0] - due.sign);
    expect(error < (is_single(self->type) ? 1e-3 : 1e-7), "the determinant is off by %g of itself", error);
    literals_free(self->ctx);
}

/* The orders reach every kernel, and the driver. */
static void scaled_families(const test *self)
{
    static const int orders[] = {3, 8, 14, 30, 60, 120, 180, 530};
    random_state rng = random_state_for(self);
    for (int f = 0; f < exact_family_count; f++)
        for (int k = 0; k < (settings.small ? 5 : LENGTH(orders) - (f % 4 != 0)); k++) {
            const exact_family *family = &exact_families[f];
            if (family->singular || orders[k] < family->least_order)
                continue;
            const matrix plain = family->make(&rng, orders[k], is_complex(self->type));
            const logarithm due = reference_determinant(plain);
            for (scaling scaled = UNSCALED; scaled <= BY_BOTH; scaled++) {
                name_case("%s, %s of order %d, scaling %d", self->name, family->name, orders[k], (int)scaled);
                const matrix a = copy_of(plain);
                scale_wildly(self, &rng, a, scaled);
                check_determinant(self, a, due, draw_below(&rng, 2) ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR);
            }
        }
}

/* The first row swamps the others, whose difference then comes out as exactly 0. */
static void false_zero(const test *self)
{
    const matrix a = {3, 3, (number[]){2, 1, 1, 0x1p70, 1, 2, 0x1p70, 3, 1}};
    check_determinant(self, a, (logarithm){1, log(3 * 0x1p70)}, SHEAF_COLUMN_MAJOR);
}

void add_determinant_tests(void)
{
    add_for_types("forward", "scaled-determinants", scaled_families);
    add_for_types("forward", "false-zero-determinant", false_zero);
}
