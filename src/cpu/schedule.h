/* Takes a thread through its share of a batch. Members of one shape that suit the kernels with a matrix in
 * each lane form groups; the others go one by one. Both ways give the same bits, so the choice is free. */
#ifndef SHEAF_CPU_SCHEDULE_H
#define SHEAF_CPU_SCHEDULE_H

#include "cpu/lookahead.h"

/* Members of one shape. Idle lanes repeat lane 0. */
typedef struct group {
    member shapes[2]; /* of A and of the second operand, but for the addresses */
    int count;
    int64_t members[LANES];
    real *data[2][LANES];
} group;

typedef struct job {
    const void *task;
    const share *work;
    lookahead ahead;
} job;

typedef struct operation {
    const view *operands[2]; /* the second is the first again if there is no other */
    bool (*suits_lanes)(const void *task, const member *a, const member *second);
    /* Returns the lanes that fail or need care, as bits. If there are any, it has written nothing. */
    unsigned (*run_group)(job *j, const group *g);
    void (*run_member)(job *j, int64_t i);
} operation;

/* The address of member i of a view that is not ragged, given the first member. */
INLINE char *uniform_address(const view *v, const member *first, int64_t i)
{
    if (v->pointers)
        return (char *)v->pointers[i] + (first->data - (char *)v->pointers[0]);
    return first->data + (v->offsets ? v->offsets[i] - v->offsets[0] : i * v->stride) * v->element_size;
}

/* Expects `count` members from i on, of `bytes` each. */
INLINE void expect_uniform(lookahead *ahead, const view *v, const member *first, size_t bytes, int64_t i,
                           int count)
{
    const size_t stride = (size_t)v->stride * v->element_size;
    if (!v->pointers && !v->offsets && stride <= 2 * bytes) {
        expect(ahead, uniform_address(v, first, i), (count - 1) * stride + bytes);
        return;
    }
    for (int l = 0; l < count; l++)
        expect(ahead, uniform_address(v, first, i + l), bytes);
}

INLINE void copy_lane(group *g, int to, int from)
{
    g->members[to] = g->members[from];
    g->data[0][to] = g->data[0][from];
    g->data[1][to] = g->data[1][from];
}

/* Runs the `declined` members alone, and the others together if they are enough to pay for the idle lanes. */
OUT_OF_LINE void run_remainder(const operation *op, job *j, group *g, unsigned declined)
{
    do {
        int kept = 0;
        for (int l = 0; l < g->count; l++) {
            if (declined >> l & 1)
                op->run_member(j, g->members[l]);
            else
                copy_lane(g, kept++, l);
        }
        g->count = kept;
        for (int l = kept; l < LANES; l++)
            copy_lane(g, l, 0);
        declined = kept > 1 && 2 * kept >= LANES ? op->run_group(j, g) : ALL_LANES;
    } while (declined && g->count);
}

INLINE size_t operand_bytes(const operation *op, int o, const member *m)
{
    return o && op->operands[1] == op->operands[0] ? 0 : bytes_to_fetch(m, op->operands[o]->element_size);
}

static void run_uniform(const operation *op, job *j)
{
    const int64_t first = j->work->first, end = j->work->end;
    const member shapes[2] = {view_member(op->operands[0], 0), view_member(op->operands[1], 0)};
    const int length = op->suits_lanes(j->task, &shapes[0], &shapes[1]) ? LANES : 1;
    size_t bytes[2] = {operand_bytes(op, 0, &shapes[0]), operand_bytes(op, 1, &shapes[1])};
    const bool fetching = length * bytes[0] >= LEAST_LOOKAHEAD_BYTES;
    group g;
    memcpy(g.shapes, shapes, sizeof shapes);
    for (int64_t i = first; i < end; i += length) {
        clear_lookahead(&j->ahead);
        for (int o = 0; fetching && o < 2 && i + 2 * length <= end; o++)
            expect_uniform(&j->ahead, op->operands[o], &shapes[o], bytes[o], i + length, length);
        if (length == 1) {
            op->run_member(j, i);
            continue;
        }
        g.count = (int)min64(LANES, end - i);
        for (int l = 0; l < LANES; l++)
            g.members[l] = i + l;
        for (int o = 0; o < 2; o++) {
            const view *v = op->operands[o];
            if (v->pointers || v->offsets || g.count < LANES) {
                for (int l = 0; l < g.count; l++)
                    g.data[o][l] = (real *)uniform_address(v, &shapes[o], i + l);
            } else {
                const int64_t stride = v->stride * v->element_size;
                UNROLLED
                for (int l = 0; l < LANES; l++)
                    g.data[o][l] = (real *)(shapes[o].data + (i + l) * stride);
            }
        }
        const unsigned declined = g.count == LANES ? op->run_group(j, &g) : 0;
        if (RARELY(declined || g.count < LANES))
            run_remainder(op, j, &g, declined);
    }
}

/* Runs the group that was waiting, while fetching `next`, which then waits in its place. */
static void pass_on(const operation *op, job *j, group *waiting, group *next)
{
    clear_lookahead(&j->ahead);
    for (int o = 0; next->count && o < 2; o++) {
        const size_t bytes = operand_bytes(op, o, &next->shapes[o]);
        for (int l = 0; l < next->count; l++)
            expect(&j->ahead, next->data[o][l], bytes);
    }
    if (waiting->count == 1)
        op->run_member(j, waiting->members[0]);
    else if (waiting->count)
        run_remainder(op, j, waiting, 0);
    *waiting = *next;
    next->count = 0;
}

INLINE bool same_shape(const member *a, const member *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->row_step == b->row_step &&
           a->col_step == b->col_step;
}

/* Members gather in a small table by shape. A group runs when it is full, or another shape needs its slot. */
static void run_ragged(const operation *op, job *j)
{
    enum { SLOTS = 64 };
    group slots[SLOTS], single, waiting;
    single.count = waiting.count = 0;
    for (int s = 0; s < SLOTS; s++)
        slots[s].count = 0;
    for (int64_t i = j->work->first; i < j->work->end; i++) {
        const member a = view_member(op->operands[0], i), second = view_member(op->operands[1], i);
        const bool suits = op->suits_lanes(j->task, &a, &second);
        group *g =
            suits ? &slots[(a.rows + 5U * (a.cols - a.rows) + 32U * (second.cols & 1)) % SLOTS] : &single;
        if (g->count && !(same_shape(&a, &g->shapes[0]) && same_shape(&second, &g->shapes[1])))
            pass_on(op, j, &waiting, g);
        g->shapes[0] = a;
        g->shapes[1] = second;
        g->members[g->count] = i;
        g->data[0][g->count] = (real *)a.data;
        g->data[1][g->count] = (real *)second.data;
        if (++g->count == LANES || !suits)
            pass_on(op, j, &waiting, g);
    }
    for (int s = 0; s < SLOTS; s++)
        if (slots[s].count)
            pass_on(op, j, &waiting, &slots[s]);
    pass_on(op, j, &waiting, &single);
}

static void run_share(const operation *op, const void *task, const share *work)
{
    job j;
    j.task = task;
    j.work = work;
    clear_lookahead(&j.ahead);
    if (work->end - work->first == 1) /* also where threads divide a member */
        op->run_member(&j, work->first);
    else if (view_is_ragged(op->operands[0]) || view_is_ragged(op->operands[1]))
        run_ragged(op, &j);
    else
        run_uniform(op, &j);
}

#endif
