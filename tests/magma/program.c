/* A small MAGMA program in the language that C and C++ share, for linking.sh. */
#ifdef CUDA_BEFORE
#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#endif

#include <magma_v2.h>
#include <magmasparse.h>

#ifdef CUDA_AFTER
#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#endif

#if defined(CUDA_BEFORE) || defined(CUDA_AFTER)
typedef cuDoubleComplex number;
#else
typedef magmaDoubleComplex number;
#endif

int magma_dgetf2_batched(void);

int main(void)
{
#ifdef WITH_ABSENT_ROUTINE
    magma_dgetf2_batched();
#endif
    magma_queue_t queue = NULL;
    magma_init();
    magma_queue_create(0, &queue);
    cudaStream_t stream = magma_queue_get_cuda_stream(queue);
    magma_queue_t borrowed = NULL;
    magma_queue_create_from_cuda(0, stream, NULL, NULL, &borrowed);

    number there = MAGMA_Z_MAKE(3, -4), back = MAGMA_Z_ZERO;
    magmaDoubleComplex_ptr device = NULL;
    magma_zmalloc(&device, 1);
    magma_zsetvector(1, &there, 1, device, 1, queue);
    magma_zgetvector(1, device, 1, &back, 1, borrowed);
    magma_free(device);

    magma_index_t row[] = {0, 0};
    magma_z_matrix a = {Magma_CSR};
    magma_zcsrset(1, magma_roundup(5, 4), row, NULL, NULL, &a, queue);
    const int right = MAGMA_Z_REAL(back) == 3 && MAGMA_Z_IMAG(back) == -4 && a.num_cols == 8 && a.drow == row;

    magma_queue_destroy(borrowed);
    magma_queue_destroy(queue);
    return magma_finalize() != MAGMA_SUCCESS || !right;
}
