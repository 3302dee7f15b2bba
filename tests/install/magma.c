/* A program that knows only MAGMA. */
#include <magma_v2.h>
#include <magmasparse.h>
#include <stdio.h>

int main(void)
{
    double a[4] = {4, 2, 7, 6}, x[2] = {18, 14}, *values = NULL, **matrices = NULL;
    magma_int_t *integers = NULL, **pivots = NULL, info = -1;
    magma_queue_t queue = NULL;
    if (magma_init() || magma_dmalloc(&values, 6) || magma_imalloc(&integers, 3) ||
        magma_malloc((void **)&matrices, 2 * sizeof *matrices) ||
        magma_malloc((void **)&pivots, sizeof *pivots))
        return 1;
    magma_queue_create(0, &queue);
    magma_dsetmatrix(2, 2, a, 2, values, 2, queue);
    magma_dsetvector(2, x, 1, values + 4, 1, queue);
    magma_dset_pointer(matrices, values, 2, 0, 0, 4, 2, queue);
    magma_iset_pointer(pivots, integers, 1, 0, 0, 2, 1, queue);
    const int failed =
        magma_dgesv_batched(2, 1, matrices, 2, pivots, matrices + 1, 2, integers + 2, 1, queue);
    magma_dgetvector(2, values + 4, 1, x, 1, queue);
    magma_igetvector(1, integers + 2, 1, &info, 1, queue);
    printf("x = (%g, %g), info = %d\n", x[0], x[1], info);

    magma_queue_destroy(queue);
    return magma_free(values) || magma_free(integers) || magma_free(matrices) || magma_free(pivots) ||
           magma_finalize() || failed;
}
