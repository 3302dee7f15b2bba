#include "stack.h"

#include <string.h>

matrix draw_matrix(int rows, int cols, kind wanted)
{
    matrix a = zeros(rows, cols);
    for (int i = 0; i < rows * cols; i++) {
        const double re = draw();
        a.values[i] = re + I * draw();
    }
    if (wanted == POSITIVE)
        a = combined(0.5, a, 0.5, op(MagmaConjTrans, a));
    for (int j = 0; wanted != ANY && j < least(rows, cols); j++)
        AT(a, j, j) += rows;
    for (int i = 0; i < rows * cols; i++)
        a.values[i] = widen(narrow(a.values[i]));
    return a;
}

stack upload(const matrix members[COUNT], sizes paddings)
{
    stack s = {.stride = 1};
    for (int k = 0; k < COUNT; k++) {
        s.members[k] = members[k];
        s.host_lds.of[k] = members[k].rows + paddings.of[k];
        if (s.host_lds.of[k] * members[k].cols >= s.stride)
            s.stride = s.host_lds.of[k] * members[k].cols + 1;
    }
    const size_t bytes = sizeof(T) * COUNT * s.stride;
    T *values = memset(on_host(bytes), 0xff, bytes);
    for (int k = 0; k < COUNT; k++)
        for (int j = 0; j < members[k].cols; j++)
            for (int i = 0; i < members[k].rows; i++)
                values[k * s.stride + i + j * s.host_lds.of[k]] = narrow(AT(members[k], i, j));
    s.ld = s.host_lds.of[0];
    s.lds = device_sizes(s.host_lds);
    s.values = on_device(values, bytes);
    s.pointers = on_device((void *[COUNT]){0}, COUNT * sizeof(void *));
    s.inputs = (const T **)s.pointers;
    CALL(set_pointer, s.pointers, s.values, s.ld, 0, 0, s.stride, COUNT, queue);
    return s;
}

stack draw_stack(sizes rows, sizes cols, kind wanted)
{
    matrix members[COUNT];
    for (int k = 0; k < COUNT; k++)
        members[k] = draw_matrix(rows.of[k], cols.of[k], wanted);
    return upload(members, all(draw() < 0 ? 1 : 3));
}

const matrix *download(const stack *s)
{
    const size_t bytes = sizeof(T) * COUNT * s->stride;
    T *values = from_device(s->values, bytes);
    matrix *members = on_host(COUNT * sizeof *members);
    for (int k = 0; k < COUNT; k++) {
        members[k] = zeros(s->members[k].rows, s->members[k].cols);
        for (int j = 0; j < members[k].cols; j++)
            for (int i = 0; i < members[k].rows; i++) {
                T *entry = &values[k * s->stride + i + j * s->host_lds.of[k]];
                AT(members[k], i, j) = widen(*entry);
                memset(entry, 0xff, sizeof *entry);
            }
    }
    bool padding_is_intact = true;
    for (size_t i = 0; i < bytes; i++)
        padding_is_intact = padding_is_intact && ((unsigned char *)values)[i] == 0xff;
    CHECK(padding_is_intact);
    return members;
}

bool is_unchanged(const stack *s)
{
    const matrix *now = download(s);
    bool equal = true;
    for (int k = 0; k < COUNT; k++)
        equal = equal && same(now[k], s->members[k]);
    return equal;
}
