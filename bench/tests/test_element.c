/* The demo's element matrices give the exact energies of polynomials that they can represent. */
#include "../demo/element.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MAX_UNKNOWNS = (MAX_ORDER + 1) * (MAX_ORDER + 1) };

static double matrix[MAX_UNKNOWNS * MAX_UNKNOWNS], load[MAX_UNKNOWNS];

/* On the trapezium under y = 1 + x, for x from 0 to 1, u = x has ∫|∇u|² + u² = 3/2 + 7/12 and ∫x·y·u = 31/60.
 */
static void linear_function_on_a_trapezium(void **state)
{
    (void)state;
    for (int order = 2; order <= MAX_ORDER; order++) {
        const element e = {order, {{{0, 0}, {1, 0}}, {{0, 1}, {1, 2}}}};
        element_assemble(&e, matrix, load);
        const int n = element_unknowns(&e), i = 1, j = order + 2; /* the corners where x = 1 */
        const double energy = matrix[i + i * n] + matrix[i + j * n] + matrix[j + i * n] + matrix[j + j * n];
        assert_true(fabs(energy - 25.0 / 12) < 1e-13);
        assert_true(fabs(load[i] + load[j] - 31.0 / 60) < 1e-13);
    }
}

/* On [−1, 1], the basis function of degree k has ∫u′² = 1 and ∫u² = 2 / ((2k − 3)(2k + 1)). */
static void highest_bubble_on_the_reference_square(void **state)
{
    (void)state;
    for (int k = 2; k <= MAX_ORDER; k++) {
        const element e = {k, {{{-1, -1}, {1, -1}}, {{-1, 1}, {1, 1}}}};
        element_assemble(&e, matrix, load);
        const int n = element_unknowns(&e);
        const double mass = 2.0 / ((2 * k - 3) * (2 * k + 1));
        assert_true(fabs(matrix[n * n - 1] - (2 * mass + mass * mass)) < 1e-13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(linear_function_on_a_trapezium),
                                       cmocka_unit_test(highest_bubble_on_the_reference_square)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
