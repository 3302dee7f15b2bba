/* Takes a thread through its share of a batch. Members of one shape that suit the kernels with a matrix in
 * each lane form groups; the others go one by one. Both ways give the same bits, so the choice is free,
 * unless the operation is `bound_to_lanes`. */
#ifndef SHEAF_CPU_SIMD_SCHEDULE_H
#define SHEAF_CPU_SIMD_SCHEDULE_H

#include "cpu/simd/lookahead.h"

/* Members of one shape. Idle lanes repeat lane 0. */
typedef struct group {
    member shapes[2]; /* of A and of the second operand, but for the addresses */
    int count;
    bool alone; /* in a ragged batch: one member that does not suit lanes */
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
    /* The two round differently, so run_member gets a member that suits lanes only if a group of that one
     * declines it. A divisible operation's must not. */
    bool bound_to_lanes;
} operation;

INLINE void copy_lane(group *g, int to, int from)
{
    g->members[to] = g->members[from];
    g->data[0][to] = g->data[0][from];
    g->data[1][to] = g->data[1][from];
}

static void run_alone(const operation *op, job *j, int64_t i)
{
    stop_point();
    if (op->bound_to_lanes) {
        group g = {.shapes = {view_member(op->operands[0], i), view_member(op->operands[1], i)}, .count = 1};
        for (int l = 0; l < LANES; l++) {
            g.members[l] = i;
            g.data[0][l] = (real *)g.shapes[0].data;
            g.data[1][l] = (real *)g.shapes[1].data;
        }
        if (op->suits_lanes(j->task, &g.shapes[0], &g.shapes[1]) && (j->work->piece || !op->run_group(j, &g)))
            return;
    }
    op->run_member(j, i);
}

INLINE bool pays_for_idle_lanes(const operation *op, const group *g)
{
    const int64_t order = max32(g->shapes[0].rows, g->shapes[0].cols);
    return op->bound_to_lanes || g->count * (order + LANE_GAIN) >= LANES * order;
}

/* Runs the `declined` members alone, and the others together if that pays. */
OUT_OF_LINE void run_remainder(const operation *op, job *j, group *g, unsigned declined)
{
    do {
        int kept = 0;
        for (int l = 0; l < g->count; l++) {
            if (declined >> l & 1)
                run_alone(op, j, g->members[l]);
            else
                copy_lane(g, kept++, l);
        }
        g->count = kept;
        for (int l = kept; l < LANES; l++)
            copy_lane(g, l, 0);
        declined = kept && pays_for_idle_lanes(op, g) ? op->run_group(j, g) : ALL_LANES;
    } while (declined && g->count);
}

INLINE size_t operand_bytes(const operation *op, int o, const member *m)
{
    return o && op->operands[1] == op->operands[0] ? 0 : bytes_to_fetch(m, op->operands[o]->element_size);
}

/* One operand of a batch that is not ragged. */
typedef struct sequence {
    const view *v;
    member first;
    ptrdiff_t stride; /* in bytes, if `strided` */
    size_t bytes;     /* to fetch for each member */
    bool strided;
} sequence;

INLINE sequence sequence_of(const view *v)
{
    const member first = view_member(v, 0);
    return (sequence){v, first, v->stride * v->element_size, bytes_to_fetch(&first, v->element_size),
                      !v->pointers && !v->offsets};
}

INLINE real *member_address(const sequence *s, int64_t i)
{
    const view *v = s->v;
    if (s->strided)
        return (real *)(s->first.data + i * s->stride);
    if (v->pointers)
        return (real *)((char *)v->pointers[i] + (s->first.data - (char *)v->pointers[0]));
    return (real *)(s->first.data + (v->offsets[i] - v->offsets[0]) * v->element_size);
}

/* Expects `count` members from i on, or fetches them at once if `ahead` is NULL. */
INLINE void fetch_members(lookahead *ahead, const sequence *s, int64_t i, int count)
{
    const bool joined = s->strided && (size_t)s->stride <= 2 * s->bytes;
    const size_t bytes = joined ? (count - 1) * (size_t)s->stride + s->bytes : s->bytes;
    for (int l = 0; bytes && l < (joined ? 1 : count); l++) {
        const real *data = member_address(s, i + l);
        if (ahead)
            expect(ahead, data, bytes);
        else
            fetch_span_nearest((uintptr_t)data, (uintptr_t)data + bytes);
    }
}

INLINE void form_group(group *g, const sequence operands[2], int64_t i, int count)
{
    g->count = count;
    UNROLLED
    for (int l = 0; l < LANES; l++)
        g->members[l] = i + l;
    UNROLLED
    for (int o = 0; o < 2; o++) {
        if (operands[o].strided && count == LANES) {
            char *data = (char *)member_address(&operands[o], i);
            UNROLLED
            for (int l = 0; l < LANES; l++)
                g->data[o][l] = (real *)(data + l * operands[o].stride);
        } else {
            for (int l = 0; l < count; l++)
                g->data[o][l] = member_address(&operands[o], i + l);
        }
    }
}

static void run_uniform(const operation *op, job *j)
{
    sequence operands[2] = {sequence_of(op->operands[0]), sequence_of(op->operands[1])};
    operands[1].bytes = operand_bytes(op, 1, &operands[1].first);
    group g;
    g.shapes[0] = operands[0].first;
    g.shapes[1] = operands[1].first;
    const int length = op->suits_lanes(j->task, &g.shapes[0], &g.shapes[1]) ? LANES : 1;
    const bool brief = length == LANES && operands[0].bytes <= BRIEF_MEMBER_BYTES;
    const int64_t end = j->work->end, distance = brief ? BRIEF_DISTANCE : length;
    for (int64_t i = j->work->first; i < end; i += length) {
        if (!brief)
            clear_lookahead(&j->ahead);
        if (i + distance + length <= end) {
            fetch_members(brief ? NULL : &j->ahead, &operands[0], i + distance, length);
            fetch_members(brief ? NULL : &j->ahead, &operands[1], i + distance, length);
        }
        if (length == 1) {
            stop_point();
            op->run_member(j, i);
            continue;
        }
        form_group(&g, operands, i, (int)min64(LANES, end - i));
        const unsigned declined = g.count == LANES ? op->run_group(j, &g) : 0;
        if (RARELY(declined || g.count < LANES))
            run_remainder(op, j, &g, declined);
    }
}

/* Runs the group that was waiting, while fetching `next`, which then waits in its place. */
static void pass_on(const operation *op, job *j, group *waiting, group *next)
{
    stop_point();
    clear_lookahead(&j->ahead);
    for (int o = 0; next->count && o < 2; o++) {
        const size_t bytes = operand_bytes(op, o, &next->shapes[o]);
        for (int l = 0; l < next->count; l++)
            expect(&j->ahead, next->data[o][l], bytes);
    }
    if (waiting->count)
        run_remainder(op, j, waiting, waiting->alone ? ALL_LANES : 0);
    *waiting = *next;
    next->count = 0;
}

INLINE bool same_shape(const member *a, const member *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->row_step == b->row_step &&
           a->col_step == b->col_step;
}

/* Finds a further operand of g's members, as operand `o` of `others`. Returns the lanes where its shape is
 * not lane 0's. */
INLINE unsigned find_operand(group *others, int o, const view *v, const group *g)
{
    if (!view_is_ragged(v)) {
        const sequence s = sequence_of(v);
        others->shapes[o] = s.first;
        for (int l = 0; l < LANES; l++)
            others->data[o][l] = member_address(&s, g->members[l]);
        return 0;
    }
    unsigned unlike = 0;
    for (int l = 0; l < LANES; l++) {
        const member m = view_member(v, g->members[l]);
        if (l == 0)
            others->shapes[o] = m;
        others->data[o][l] = (real *)m.data;
        unlike |= (unsigned)!same_shape(&m, &others->shapes[o]) << l;
    }
    return unlike;
}

/* Members gather in a small table by shape. A group runs when it is full, or another shape needs its slot. */
enum { SLOTS = 64 };
typedef struct gathering {
    group slots[SLOTS], single, waiting;
} gathering;

static void gather_member(const operation *op, job *j, gathering *table, int64_t i)
{
    const member a = view_member(op->operands[0], i), second = view_member(op->operands[1], i);
    const bool suits = op->suits_lanes(j->task, &a, &second);
    group *g = suits ? &table->slots[(a.rows + 5U * (a.cols - a.rows) + 32U * (second.cols & 1)) % SLOTS]
                     : &table->single;
    if (g->count && !(same_shape(&a, &g->shapes[0]) && same_shape(&second, &g->shapes[1])))
        pass_on(op, j, &table->waiting, g);
    g->alone = !suits;
    g->shapes[0] = a;
    g->shapes[1] = second;
    g->members[g->count] = i;
    g->data[0][g->count] = (real *)a.data;
    g->data[1][g->count] = (real *)second.data;
    if (++g->count == LANES || !suits)
        pass_on(op, j, &table->waiting, g);
}

/* Rectangles have too many shapes for the table, so these members are first chained by theirs. */
OUT_OF_LINE void gather_by_shape(const operation *op, job *j, gathering *table, int64_t first, int32_t count)
{
    enum { SIDES = 32 };
    uint16_t heads[SIDES * SIDES] = {0}, links[SORTED_MEMBERS]; /* both count from 1 */
    const view *v = op->operands[0];
    for (int32_t e = count - 1; e >= 0; e--) {
        const member a = view_shape(v, &v->sizes, first + e);
        uint16_t *head = &heads[a.rows % SIDES * SIDES + a.cols % SIDES];
        links[e] = *head;
        *head = (uint16_t)(e + 1);
    }
    for (int chain = 0; chain < SIDES * SIDES; chain++)
        for (int32_t e = heads[chain]; e; e = links[e - 1])
            gather_member(op, j, table, first + e - 1);
}

static void run_ragged(const operation *op, job *j)
{
    gathering table;
    table.single.count = table.waiting.count = 0;
    for (int s = 0; s < SLOTS; s++)
        table.slots[s].count = 0;
    int64_t i = j->work->first;
    for (; op->bound_to_lanes && j->work->end - i > SLOTS; i += SORTED_MEMBERS)
        gather_by_shape(op, j, &table, i, (int32_t)min64(j->work->end - i, SORTED_MEMBERS));
    for (; i < j->work->end; i++)
        gather_member(op, j, &table, i);
    for (int s = 0; s < SLOTS; s++)
        if (table.slots[s].count)
            pass_on(op, j, &table.waiting, &table.slots[s]);
    pass_on(op, j, &table.waiting, &table.single);
}

static inline void run_share(const operation *op, const void *task, const share *work)
{
    job j;
    j.task = task;
    j.work = work;
    clear_lookahead(&j.ahead);
    if (work->pieces > 1)
        for (int64_t i = work->first; i < work->end; i++)
            run_alone(op, &j, i);
    else if (view_is_ragged(op->operands[0]) || view_is_ragged(op->operands[1]))
        run_ragged(op, &j);
    else
        run_uniform(op, &j);
}

#endif
