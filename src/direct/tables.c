/* Moves the patterns' and the waves' arrays into one block of device memory, in one copy. */
#include "direct/direct.h"

#include <string.h>

enum { ALIGNMENT = 16, PATTERN_ARRAYS = 15 };

/* An array, and the pointer that leads to it. */
typedef struct array {
    void *pointer;
    int64_t bytes;
} array;

#define ARRAY(pointer, count)                                                                                \
    ((array){(void *)&(pointer), (pointer) ? (count) * (int64_t)sizeof *(pointer) : 0})

static void *target_of(array a)
{
    void *target = NULL;
    memcpy(&target, a.pointer, sizeof target);
    return target;
}

static void redirect(array a, void *target)
{
    memcpy(a.pointer, &target, sizeof target);
}

static void list_arrays(const analysis *pattern, pattern_tables *t, array list[PATTERN_ARRAYS])
{
    const int64_t rows = t->rows, entries = pattern->entry_count;
    const array arrays[PATTERN_ARRAYS] = {ARRAY(t->fronts, pattern->summary.supernodes),
                                          ARRAY(t->update_steps, pattern->update_rows),
                                          ARRAY(t->parent_places, pattern->update_rows),
                                          ARRAY(t->places, entries),
                                          ARRAY(t->by_rows.starts, rows + 1),
                                          ARRAY(t->by_rows.others, entries),
                                          ARRAY(t->by_rows.entries, entries),
                                          ARRAY(t->by_cols.starts, rows + 1),
                                          ARRAY(t->by_cols.others, entries),
                                          ARRAY(t->by_cols.entries, entries),
                                          ARRAY(t->slots, entries),
                                          ARRAY(t->next_slots, t->slot_count),
                                          ARRAY(t->row_order, rows),
                                          ARRAY(t->col_order, rows),
                                          ARRAY(t->col_powers, rows)};
    memcpy(list, arrays, sizeof arrays);
}

/* Without an image, only the bytes are counted. */
typedef struct packer {
    char *image, *device;
    int64_t bytes;
} packer;

static void pack(packer *p, array a)
{
    if (p->image && target_of(a)) {
        memcpy(p->image + p->bytes, target_of(a), (size_t)a.bytes);
        redirect(a, p->device + p->bytes);
    }
    p->bytes += divide_up(a.bytes, ALIGNMENT) * ALIGNMENT;
}

static void pack_all(packer *p, pattern_tables *patterns, sheaf_direct *direct)
{
    for (int64_t k = 0; k < direct->count; k++) {
        array list[PATTERN_ARRAYS];
        list_arrays(&direct->patterns[k], &direct->patterns[k].tables, list);
        for (int a = 0; a < PATTERN_ARRAYS; a++)
            pack(p, list[a]);
        patterns[k] = direct->patterns[k].tables;
    }
    pack(p, ARRAY(patterns, direct->count));
    for (wave_plan *plan = direct->waves; plan < direct->waves + direct->wave_count; plan++) {
        wave *w = &plan->wave;
        w->patterns = patterns;
        w->groups = plan->groups;
        w->strips = plan->strips;
        plan->dense = plan->host_dense;
        pack(p, ARRAY(w->groups, w->group_count));
        pack(p, ARRAY(w->strips, w->strip_count));
        pack(p, ARRAY(plan->jobs, plan->job_count));
        for (int s = 0; s < FRONT_SIZES; s++)
            pack(p, ARRAY(plan->dense.sizes[s], plan->dense_count));
        for (int k = 0; k < FRONT_PARTS; k++)
            pack(p, ARRAY(plan->dense.offsets[k], plan->dense_count));
    }
}

sheaf_status send_tables(const call *c, pool *draft, sheaf_direct *direct)
{
    pattern_tables *patterns = TAKE(draft, direct->count, pattern_tables);
    if (!patterns)
        return lack_host_memory(c);
    packer p = {0};
    pack_all(&p, patterns, direct);
    direct->table_bytes = p.bytes;
    TRY(check_room(c, "the analysis", 2 * (double)p.bytes));
    TRY(device_allocate(c->ctx, (size_t)p.bytes, &direct->tables));
    p = (packer){TAKE(draft, p.bytes, char), direct->tables, 0};
    if (!p.image)
        return lack_host_memory(c);
    pack_all(&p, patterns, direct);
    return send_bytes(c->ctx, p.device, p.image, p.bytes);
}

sheaf_status fetch_tables(const call *c, pool *host, const analysis *pattern, pattern_tables *tables)
{
    array list[PATTERN_ARRAYS];
    *tables = pattern->tables;
    list_arrays(pattern, tables, list);
    for (const array *a = list; a < list + PATTERN_ARRAYS; a++) {
        if (!target_of(*a))
            continue;
        char *copy = TAKE(host, a->bytes, char);
        TRY(copy ? fetch_bytes(c->ctx, copy, target_of(*a), a->bytes) : lack_host_memory(c));
        redirect(*a, copy);
    }
    return SHEAF_OK;
}
