/* Allocations, copies, arrays of pointers and constants. */
#include "stack.h"

TEST(constants)
{
    const T made = CONSTANT(MAKE)(2, -3);
    CHECK(CONSTANT(REAL)(made) == 2 && CONSTANT(IMAG)(made) == (IS_COMPLEX ? -3 : 0));
    CHECK(widen(CONSTANT(ZERO)) == 0 && widen(CONSTANT(ONE)) == 1 && widen(CONSTANT(NEG_ONE)) == -1);
}

TEST(copies)
{
    enum { ROOM = 24 };
    T *first = NULL, *second = NULL, *from = NULL, *to = NULL;
    CHECK(CALL(malloc, &first, SIZE_MAX / sizeof(T) + 2) == MAGMA_ERR_DEVICE_ALLOC);
    if (!CHECK(!CALL(malloc, &first, ROOM) && !CALL(malloc, &second, ROOM) &&
               !CALL(malloc_cpu, &from, ROOM) && !CALL(malloc_pinned, &to, ROOM)))
        return;
    for (int way = 0; way < 4; way++) {
        const bool queued = way % 2;
        const int m = way < 2 ? 1 : 3;
        for (int i = 0; i < ROOM; i++) {
            from[i] = narrow((i + way) * ALPHA);
            to[i] = CONSTANT(NEG_ONE);
        }
        if (m == 1) {
            (queued ? MAGMA(setvector_async) : MAGMA(setvector))(4, from, 5, first, 2, queue);
            (queued ? MAGMA(copyvector_async) : MAGMA(copyvector))(4, first, 2, second, 1, queue);
            (queued ? MAGMA(getvector_async) : MAGMA(getvector))(4, second, 1, to, 6, queue);
        } else {
            (queued ? MAGMA(setmatrix_async) : MAGMA(setmatrix))(m, 4, from, 5, first, 3, queue);
            (queued ? MAGMA(copymatrix_async) : MAGMA(copymatrix))(m, 4, first, 3, second, 4, queue);
            (queued ? MAGMA(getmatrix_async) : MAGMA(getmatrix))(m, 4, second, 4, to, 6, queue);
        }
        if (queued)
            magma_queue_sync(queue);
        for (int i = 0; i < ROOM; i++)
            CHECK(widen(to[i]) == (i % 6 < m ? widen(from[i / 6 * 5 + i % 6]) : -1));
    }
    CALL(setvector, 0, NULL, 1, NULL, 1, queue);
    CALL(getvector, 2, second, -1, to, 1, queue);
    CHECK(blamed(3));
    CALL(getmatrix, 3, 2, second, 3, NULL, 3, queue);
    CHECK(blamed(5));
    CHECK(!magma_free(first) && !magma_free(second) && !magma_free_cpu(from) && !magma_free_pinned(to));
}

TEST(pointers)
{
    const stack a = draw_stack(all(6), all(5), ANY), b = draw_stack(all(1), all(1), ANY);
    CALL(set_pointer, a.pointers, a.values, a.ld, 1, 2, a.stride, COUNT, queue);
    CALL(displace_pointers, b.pointers, a.pointers, a.ld, 3, -1, COUNT, queue);
    CALL(displace_pointers, b.pointers, a.pointers, a.ld, 0, 0, -1, queue);
    CHECK(blamed(6));
    T **set = from_device(a.pointers, COUNT * sizeof(void *)),
      **moved = from_device(b.pointers, COUNT * sizeof(void *));
    for (int i = 0; i < COUNT; i++)
        CHECK(set[i] == a.values + i * a.stride + 1 + 2 * a.ld && moved[i] == set[i] + 3 - a.ld);
}
