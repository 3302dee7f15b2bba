/* The routines that have no type: devices, queues, events, memory and constants. */
#include "harness.h"

#include <pthread.h>
#include <string.h>

#define TEST(name) TEST_IN("runtime", name)

TEST(constants)
{
    const int values[][2] = {{MagmaNoTrans, 111},
                             {MagmaTrans, 112},
                             {MagmaConjTrans, 113},
                             {MagmaUpper, 121},
                             {MagmaLower, 122},
                             {MagmaFull, 123},
                             {MagmaNonUnit, 131},
                             {MagmaUnit, 132},
                             {MagmaLeft, 141},
                             {MagmaRight, 142},
                             {MagmaForward, 391},
                             {MagmaBackward, 392},
                             {MagmaColumnwise, 401},
                             {MagmaRowwise, 402},
                             {Magma_CSR, 611},
                             {Magma_CPU, 571},
                             {Magma_DEV, 572},
                             {MAGMA_ERR_NOT_SUPPORTED, -103},
                             {MAGMA_ERR_HOST_ALLOC, -112},
                             {MAGMA_ERR_DEVICE_ALLOC, -113}};
    for (int i = 0; i < LENGTH(values); i++)
        CHECK(values[i][0] == values[i][1]);
    CHECK(magma_ceildiv(0, 4) == 0 && magma_ceildiv(8, 4) == 2 && magma_ceildiv(9, 4) == 3);
    CHECK(magma_roundup(0, 32) == 0 && magma_roundup(32, 32) == 32 && magma_roundup(33, 32) == 64);
    CHECK(!strcmp(magma_strerror(0), "success") && strstr(magma_strerror(-3), "argument") &&
          strstr(magma_strerror(MAGMA_ERR_DEVICE_ALLOC), "device") &&
          strstr(magma_strerror(-9999), "unknown"));
}

TEST(devices)
{
    CHECK(magma_init() == MAGMA_SUCCESS && magma_finalize() == MAGMA_SUCCESS);
    magma_device_t device = -1;
    magma_setdevice(0);
    magma_setdevice(1000);
    CHECK(blamed(1));
    magma_getdevice(&device);
    CHECK(device == 0);
    magma_queue_t none = queue;
    magma_queue_create(-1, &none);
    CHECK(blamed(1) && !none);
    if (!magma_queue_get_cuda_stream(queue) && !count_waits) { /* neither a GPU nor its stand-in */
        none = queue;
        magma_queue_create_from_cuda(0, (cudaStream_t)&device, NULL, NULL, &none);
        CHECK(printed("can use no GPU") && !none);
    }
    magma_queue_destroy(NULL);
    CHECK(!magma_queue_get_cuda_stream(NULL));
    const real_Double_t before = magma_sync_wtime(queue), after = magma_sync_wtime(NULL);
    CHECK(before > 0 && after >= before && magma_wtime() < before + 60);
}

TEST(allocations)
{
    void *device = NULL, *host = NULL, *pinned = NULL;
    CHECK(!magma_malloc(&device, 0) && !magma_malloc_cpu(&host, 0) && !magma_malloc_pinned(&pinned, 0));
    CHECK(device && host && pinned);
    CHECK(!magma_free(device) && !magma_free_cpu(host) && !magma_free_pinned(pinned));
    CHECK(!magma_free(NULL) && !magma_free_cpu(NULL) && !magma_free_pinned(NULL));
    CHECK(magma_malloc(&device, SIZE_MAX) == MAGMA_ERR_DEVICE_ALLOC && !device);
    CHECK(magma_malloc_cpu(&host, SIZE_MAX) == MAGMA_ERR_HOST_ALLOC && !host);
    CHECK(magma_malloc_pinned(&pinned, SIZE_MAX) == MAGMA_ERR_HOST_ALLOC && !pinned);
    CHECK(refused(magma_malloc(NULL, 8), 1));
    CHECK(refused(magma_malloc_cpu(NULL, 8), 1));
}

TEST(copies_of_any_size)
{
    const char from[] = "abcdefghijklmnopqrstuvwx";
    char *first = on_device(from, sizeof from), *second = on_device(from, sizeof from), to[2][13] = {{0}};
    magma_setmatrix(2, 2, 3, from + 3, 4, first, 2, queue);
    magma_copymatrix(2, 2, 3, first, 2, second, 3, NULL);
    magma_getmatrix(2, 2, 3, second, 3, to[0], 2, queue);
    magma_setmatrix_async(2, 2, 3, from, 3, first, 2, queue);
    magma_copymatrix_async(2, 2, 3, first, 2, second, 3, queue);
    magma_getmatrix_async(2, 2, 3, second, 3, to[1], 2, queue);
    magma_queue_sync(queue);
    CHECK(!strcmp(to[0], "defghipqrstu") && !strcmp(to[1], "abcdefjklmno"));

    memset(to, 0, sizeof to);
    magma_setvector(3, 2, from, 3, first, 2, queue);
    magma_copyvector(3, 2, first, 2, second, 1, queue);
    magma_getvector(3, 2, second, 1, to[0], 1, NULL);
    magma_setvector_async(3, 2, from, 2, first, 1, queue);
    magma_copyvector_async(3, 2, first, 1, second, 4, queue);
    magma_getvector_async(3, 2, second, 4, to[1], 1, queue);
    magma_queue_sync(queue);
    CHECK(!strcmp(to[0], "abghmn") && !strcmp(to[1], "abefij"));

    magma_getvector(3, 0, second, 1, to[0], 1, queue);
    CHECK(blamed(2));
    magma_getmatrix(3, 2, 1, second, 3, to[0], 2, queue);
    CHECK(blamed(7) && !strcmp(to[0], "abghmn"));
}

TEST(integers)
{
    const magma_int_t values[] = {5, 6, 7, 8, 9, 10};
    magma_int_t *first = NULL, *host = NULL, *pinned = NULL;
    magma_index_t *second = NULL, *indices = NULL;
    if (!CHECK(!magma_imalloc(&first, 6) && !magma_imalloc_cpu(&host, 6) &&
               !magma_imalloc_pinned(&pinned, 6) && !magma_index_malloc(&second, 6) &&
               !magma_index_malloc_cpu(&indices, 6)))
        return;
    magma_isetmatrix(2, 2, values, 3, first, 2, queue);
    magma_icopymatrix(2, 2, first, 2, second, 2, queue);
    magma_igetmatrix(2, 2, second, 2, host, 2, queue);
    CHECK(host[1] == 6 && host[2] == 8);
    magma_isetvector(3, values, 2, first, 1, queue);
    magma_icopyvector(3, first, 1, second, 1, queue);
    magma_igetvector(3, second, 1, pinned, 2, queue);
    CHECK(pinned[2] == 7 && pinned[4] == 9);
    magma_index_setvector(6, values, 1, first, 1, queue);
    magma_index_copyvector(6, first, 1, second, 1, queue);
    magma_index_getvector(6, second, 1, indices, 1, queue);
    CHECK(!memcmp(indices, values, sizeof values));

    magma_int_t **pointers = on_device(on_host(2 * sizeof(void *)), 2 * sizeof(void *));
    magma_iset_pointer(pointers, first, 2, 1, 0, 3, 2, queue);
    magma_idisplace_pointers(pointers, pointers, 2, -1, 1, 2, queue);
    magma_int_t **set = from_device(pointers, 2 * sizeof(void *));
    CHECK(set[0] == first + 2 && set[1] == first + 5);
    CHECK(!magma_free(first) && !magma_free(second) && !magma_free_cpu(host) && !magma_free_cpu(indices) &&
          !magma_free_pinned(pinned));
}

/* One queue uploads, and another downloads the last byte once an event allows it. */
TEST(events)
{
    enum { BYTES = 16 << 20 };
    char *device = on_device(on_host(BYTES), BYTES), *pinned = NULL;
    if (!CHECK(!magma_malloc_pinned((void **)&pinned, BYTES + 1)))
        return;
    memset(pinned, 7, BYTES);
    pinned[BYTES] = 0;
    magma_queue_t other = NULL;
    magma_event_t event;
    magma_queue_create(0, &other);
    magma_event_create(&event);
    magma_setvector_async(BYTES, 1, pinned, 1, device, 1, queue);
    magma_event_record(event, queue);
    magma_queue_wait_event(other, event);
    magma_getvector_async(1, 1, device + BYTES - 1, 1, pinned + BYTES, 1, other);
    magma_event_record(event, other);
    magma_event_sync(event);
    CHECK(pinned[BYTES] == 7);
    magma_event_destroy(event);
    magma_queue_destroy(other);
    CHECK(!magma_free_pinned(pinned));
}

static void *round_trips(void *value)
{
    for (int i = 0; i < 50; i++) {
        magma_int_t *device = NULL, there = *(int *)value + 1;
        if (magma_imalloc(&device, 1) != MAGMA_SUCCESS)
            break;
        magma_isetvector(1, &there, 1, device, 1, NULL);
        magma_igetvector(1, device, 1, value, 1, NULL);
        magma_free(device);
    }
    return NULL;
}

TEST(threads_share_a_queue)
{
    pthread_t threads[4];
    int values[4] = {0, 100, 200, 300};
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_create(&threads[i], NULL, round_trips, &values[i]));
    for (int i = 0; i < 4; i++)
        CHECK(!pthread_join(threads[i], NULL) && values[i] == 100 * i + 50);
}
