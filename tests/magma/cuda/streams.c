/* Queues beside a program's own calls of CUDA. */
#include "../harness.h"

#include <cuda_runtime_api.h>

enum { BYTES = 256 << 20 };

static bool has_gpu(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess && count)
        return true;
    skip_because("there is no GPU");
    return false;
}

/* Fills memory on `stream`, slowly, and reads its end on `reader`. */
static void check_order(cudaStream_t stream, magma_queue_t reader)
{
    char *device = NULL, last = 0;
    if (!CHECK(!magma_malloc((void **)&device, BYTES)))
        return;
    for (int value = 1; value <= 20; value++)
        CHECK(!cudaMemsetAsync(device, value, BYTES, stream));
    magma_getvector(1, 1, device + BYTES - 1, 1, &last, 1, reader);
    CHECK(last == 20);
    CHECK(!cudaFree(device));
}

TEST_IN("cuda", default_stream)
{
    if (!has_gpu())
        return;
    unsigned flags = cudaStreamNonBlocking;
    CHECK(!cudaStreamGetFlags(magma_queue_get_cuda_stream(queue), &flags) && flags == cudaStreamDefault);
    check_order(NULL, queue);
    check_order(magma_queue_get_cuda_stream(queue), NULL);
}

TEST_IN("cuda", borrowed_stream)
{
    cudaStream_t stream = NULL;
    if (!has_gpu() || !CHECK(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)))
        return;
    magma_queue_t borrowed = NULL;
    magma_queue_create_from_cuda(0, stream, NULL, NULL, &borrowed);
    CHECK(magma_queue_get_cuda_stream(borrowed) == stream);
    magma_event_t start, stop;
    magma_event_create(&start);
    magma_event_create(&stop);
    magma_event_record(start, borrowed);
    check_order(stream, borrowed);
    magma_event_record(stop, borrowed);
    magma_event_sync(stop);
    float milliseconds = 0;
    CHECK(!cudaEventElapsedTime(&milliseconds, start, stop) && milliseconds > 0);
    magma_event_destroy(start);
    magma_event_destroy(stop);
    magma_queue_destroy(borrowed);
    CHECK(!cudaStreamDestroy(stream));
}
