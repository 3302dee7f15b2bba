/* Conversions among CSR, CSC and COO by counting: count each line's entries, and deal them to their places.
 * The slots are cut into runs, each of which one thread counts and deals.
 *
 * Entries that are sorted, by rows or by columns, go straight to the result. Others go to lists of their
 * places and slots, which are sorted line by line to find the repeats. */
#include "cpu/sparse/kernels.h"
#include "cpu/sparse/lines.h"
#include "runtime/workers.h"

#include <stdlib.h>

/* A line up to this length is sorted by insertion. */
enum { INSERTED_LENGTH = 24 };

/* A result of more bytes than this leaves the caches. If neighbouring entries then go to lines that lie
 * further apart than FAR_LINES, the place is fetched for the entry this far on. */
enum { CACHED_BYTES = 12 << 20, FAR_LINES = 1024, PLACES_AHEAD = 64 };

typedef struct listed_entry {
    int64_t place, slot;
} listed_entry;

/* An entry has a major index, which is its line in a compressed matrix and its row in COO, and a minor one.
 */
typedef struct dealing {
    sparse_job job;
    bool crosses;   /* the result's lines go by the minor index */
    unsigned kept;  /* a bit each for a major index under, at and over the minor one */
    bool is_direct; /* else the entries are listed */
    int runs;
    bool is_wide;  /* the cursors have 64 bits, and else 32 */
    void *cursors; /* for each run and line */
    listed_entry *listed, *spare;
    int64_t *listed_starts;
} dealing;

enum { ALL_KEPT = 7 };

/* Other goals are the bytes of a value that goes to the result. */
enum { COUNT = -1, LIST = 0 };

static void *places_of(const sheaf_sparse *a)
{
    return a->format == SHEAF_CSC ? a->row_indices : a->col_indices;
}

static size_t cursor_size(const dealing *d)
{
    return d->is_wide ? sizeof(int64_t) : sizeof(int32_t);
}

static void *cursors_of(const dealing *d, int64_t run)
{
    return (char *)d->cursors + run * d->job.lines * cursor_size(d);
}

SPECIALIZED void set_cursor(void *cursors, bool wide, int64_t line, int64_t to)
{
    if (wide)
        ((int64_t *)cursors)[line] = to;
    else
        ((int32_t *)cursors)[line] = (int32_t)to;
}

/* The shape of a walk's code. A `plain` one keeps all entries, and has 32-bit cursors and 32-bit indices from
 * 0 on both sides. */
typedef struct walk_kind {
    int goal;
    bool plain, crosses, fetches;
} walk_kind;

SPECIALIZED int64_t index_of(const sheaf_sparse *a, bool plain, const void *indices, int64_t slot)
{
    return plain ? index_at(indices, false, slot) : stored_index(a, indices, slot) - a->base;
}

SPECIALIZED void deal_entry(const dealing *d, void *cursors, walk_kind kind, int64_t major, int64_t slot)
{
    const sheaf_sparse *a = &d->job.a, *c = &d->job.result;
    const int64_t minor = index_of(a, kind.plain, places_of(a), slot);
    if (!kind.plain && !(d->kept >> (1 + (major > minor) - (major < minor)) & 1))
        return;
    const bool wide = !kind.plain && d->is_wide;
    const int64_t line = kind.crosses ? minor : major, place = kind.crosses ? major : minor,
                  to = index_at(cursors, wide, line);
    set_cursor(cursors, wide, line, to + 1);
    if (kind.goal == LIST)
        d->listed[to] = (listed_entry){place, slot};
    if (kind.goal <= LIST)
        return;
    memcpy((char *)c->values + to * kind.goal, (const char *)a->values + slot * kind.goal, (size_t)kind.goal);
    if (kind.plain)
        ((int32_t *)places_of(c))[to] = (int32_t)place;
    else
        store_index(c, places_of(c), to, place + c->base);
    if (kind.fetches) {
        const void *lines = kind.crosses ? places_of(a) : a->row_indices;
        const int64_t later = index_at(cursors, false, index_at(lines, false, slot + PLACES_AHEAD));
        __builtin_prefetch((char *)c->values + later * kind.goal, 1);
        __builtin_prefetch((int32_t *)places_of(c) + later, 1);
    }
}

SPECIALIZED void walk(const dealing *d, void *cursors, walk_kind kind, range slots)
{
    const sheaf_sparse *a = &d->job.a;
    int64_t slot = slots.first;
    if (kind.goal == COUNT && kind.plain && kind.crosses)
        BY_FOURS
    for (; slot < slots.end; slot++)
        deal_entry(d, cursors, kind, 0, slot);
    else if (a->format == SHEAF_COO) for (; slot < slots.end; slot++)
        deal_entry(d, cursors, kind, index_of(a, kind.plain, a->row_indices, slot), slot);
    for (int64_t last = slot < slots.end ? line_of(a, slot) : 0; slot < slots.end;) {
        const range stretch = {slot, min64(slot + STRETCH_SLOTS, slots.end)};
        int32_t marks[STRETCH_SLOTS], line = 0;
        last = mark_lines(a, kind.plain, last, stretch, marks);
        for (; slot < stretch.end; slot++) {
            line = max32(line, marks[slot - stretch.first]);
            deal_entry(d, cursors, kind, line, slot);
        }
    }
}

/* Whether a few pairs of nearby entries go to lines that lie far apart. */
static bool is_scattered(const void *lines, range slots)
{
    enum { SAMPLES = 16 };
    int64_t far = 0;
    for (int64_t k = 0; k < SAMPLES; k++) {
        const int64_t slot = slots.first + (slots.end - slots.first) * k / SAMPLES;
        far += llabs(index_at(lines, false, slot) - index_at(lines, false, slot + PLACES_AHEAD)) > FAR_LINES;
    }
    return far > SAMPLES / 2;
}

SPECIALIZED void walk_plain(const dealing *d, void *cursors, int goal, bool crosses, range slots)
{
    const sheaf_sparse *a = &d->job.a;
    const void *lines = crosses ? places_of(a) : a->format == SHEAF_COO ? a->row_indices : NULL;
    const range early = {slots.first, slots.end - PLACES_AHEAD};
    if (goal > LIST && lines && a->entries > CACHED_BYTES / (goal + 4) && early.first < early.end &&
        is_scattered(lines, early)) {
        walk(d, cursors, (walk_kind){goal, true, crosses, true}, early);
        slots.first = early.end;
    }
    walk(d, cursors, (walk_kind){goal, true, crosses, false}, slots);
}

/* The dealing is a copy, which no store can change, so the compiler keeps its fields at hand. */
SPECIALIZED void walk_run(const dealing *given, int64_t run, int goal)
{
    const dealing d = *given;
    const sheaf_sparse *a = &d.job.a, *c = &d.job.result;
    const range slots = {a->entries * run / d.runs, a->entries * (run + 1) / d.runs};
    void *cursors = cursors_of(&d, run);
    if (d.kept != ALL_KEPT || d.is_wide || !is_plain(a) || (goal > LIST && !is_plain(c)))
        walk(&d, cursors, (walk_kind){goal, false, d.crosses, false}, slots);
    else if (d.crosses)
        walk_plain(&d, cursors, goal, true, slots);
    else
        walk_plain(&d, cursors, goal, false, slots);
}

static void count_run(void *state, int64_t run, int thread)
{
    (void)thread;
    const dealing *d = state;
    memset(cursors_of(d, run), 0, (size_t)d->job.lines * cursor_size(d));
    walk_run(d, run, COUNT);
}

static void deal_run(void *state, int64_t run, int thread)
{
    (void)thread;
    const dealing *d = state;
    if (!d->is_direct)
        walk_run(d, run, LIST);
    else if (element_size(d->job.a.type) == 4)
        walk_run(d, run, 4);
    else if (element_size(d->job.a.type) == 8)
        walk_run(d, run, 8);
    else
        walk_run(d, run, 16);
}

/* A stable sort by place. */
static void sort_line(listed_entry *own, listed_entry *spare, int64_t count)
{
    if (count <= INSERTED_LENGTH) {
        for (int64_t i = 1, j = 1; i < count; j = ++i) {
            const listed_entry next = own[i];
            for (; j && own[j - 1].place > next.place; j--)
                own[j] = own[j - 1];
            own[j] = next;
        }
        return;
    }
    const int64_t half = count / 2;
    sort_line(own, spare, half);
    sort_line(own + half, spare, count - half);
    memcpy(spare, own, (size_t)half * sizeof *own);
    for (int64_t left = 0, right = half; left < half;) {
        const bool takes_right = right < count && own[right].place < spare[left].place;
        own[left + right - half] = *(takes_right ? &own[right] : &spare[left]);
        right += takes_right;
        left += !takes_right;
    }
}

static range lines_of_run(const dealing *d, int64_t run)
{
    return (range){d->job.lines * run / d->runs, d->job.lines * (run + 1) / d->runs};
}

/* Leaves each line's number of distinct places in line_starts. */
static void sort_run(void *state, int64_t run, int thread)
{
    (void)thread;
    const dealing *d = state;
    for (range lines = lines_of_run(d, run); lines.first < lines.end; lines.first++) {
        const int64_t start = d->listed_starts[lines.first],
                      count = d->listed_starts[lines.first + 1] - start;
        listed_entry *own = d->listed + start;
        int64_t distinct = count > 0;
        sort_line(own, d->spare + start / 2, count);
        for (int64_t i = 1; i < count; i++)
            distinct += own[i].place != own[i - 1].place;
        d->job.line_starts[lines.first] = distinct;
    }
}

/* Writes the listed entries, and the rows of a result that has them beside its columns. */
__attribute__((flatten)) static void write_run(void *state, int64_t run, int thread)
{
    (void)thread;
    const dealing d = *(const dealing *)state;
    const sheaf_sparse *c = &d.job.result;
    for (range lines = lines_of_run(&d, run); lines.first < lines.end; lines.first++) {
        const int64_t line = lines.first, start = d.job.line_starts[line];
        for (int64_t to = start; c->row_indices && c->col_indices && to < d.job.line_starts[line + 1]; to++)
            store_index(c, c->row_indices, to, line + c->base);
        if (d.is_direct)
            continue;
        for (int64_t i = d.listed_starts[line], to = start - 1, last = -1; i < d.listed_starts[line + 1];
             i++) {
            const bool repeats = d.listed[i].place == last;
            last = d.listed[i].place;
            to += !repeats;
            store_index(c, places_of(c), to, last + c->base);
            carry_value(&d.job, d.listed[i].slot, to, repeats);
        }
    }
}

static dealing dealing_for(const sheaf_context *ctx, const sparse_job *job)
{
    const sheaf_sparse *a = &job->a;
    const bool major_is_column = (a->format == SHEAF_CSC) != job->transposed;
    const bool is_sorted =
        a->known & SHEAF_SORTED ||
        (a->format == SHEAF_COO &&
         kernels_for(ctx, a)->pairs_ascend(a, a->col_indices, a->row_indices, (range){0, a->entries}));
    dealing d = {.job = *job,
                 .crosses = major_is_column != (job->result.format == SHEAF_CSC),
                 .is_direct = is_sorted && a->count == 1 && !(job->conjugated && is_complex(a->type)),
                 .is_wide = a->entries > INT32_MAX,
                 .runs = (int)min64(threads_for(ctx, (double)a->entries), 1 + a->entries / (job->lines + 1))};
    for (int major = 0; major < 3; major++) /* beside a minor index of 1 */
        d.kept |=
            (unsigned)is_in_part(job->part, major_is_column ? (position){1, major} : (position){major, 1})
            << major;
    return d;
}

SPECIALIZED void place_lines(void *cursors, bool wide, int64_t runs, int64_t lines, int64_t *starts)
{
    int64_t sum = 0;
    for (int64_t line = 0; line < lines; line++) {
        starts[line] = sum;
        for (int64_t run = 0; run < runs; run++) {
            const int64_t own = index_at(cursors, wide, run * lines + line);
            set_cursor(cursors, wide, run * lines + line, sum);
            sum += own;
        }
    }
    starts[lines] = sum;
}

/* Turns the counts into each run's first place in each line. */
static void place_runs(const dealing *d, int64_t *starts)
{
    if (d->runs == 1 && !d->is_wide)
        place_lines(d->cursors, false, 1, d->job.lines, starts);
    else
        place_lines(d->cursors, d->is_wide, d->runs, d->job.lines, starts);
}

static sheaf_status take_array(sheaf_context *ctx, int64_t count, size_t size, void *array)
{
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)(count + 1) * size, &memory));
    memcpy(array, (const void *)&memory, sizeof memory);
    return SHEAF_OK;
}

static sheaf_status list_and_sort(sheaf_context *ctx, dealing *d)
{
    const int64_t lines = d->job.lines;
    TRY(take_array(ctx, lines, sizeof *d->listed_starts, (void *)&d->listed_starts));
    place_runs(d, d->listed_starts);
    TRY(take_array(ctx, d->listed_starts[lines], sizeof *d->listed, (void *)&d->listed));
    TRY(take_array(ctx, d->listed_starts[lines] / 2, sizeof *d->spare, (void *)&d->spare));
    TRY(run_stoppable_shares(ctx, d->runs, d->runs, deal_run, d));
    TRY(run_stoppable_shares(ctx, d->runs, d->runs, sort_run, d));
    d->job.line_starts[lines] = 0;
    return cpu_sparse.scan(ctx, d->job.line_starts, lines + 1);
}

sheaf_status count_lines(sheaf_context *ctx, sparse_job *job)
{
    TRY(take_array(ctx, job->lines, sizeof *job->line_starts, (void *)&job->line_starts));
    TRY(take_array(ctx, 0, sizeof(dealing), (void *)&job->dealing));
    dealing *d = job->dealing;
    *d = dealing_for(ctx, job);
    TRY(take_array(ctx, d->runs * job->lines, cursor_size(d), (void *)&d->cursors));
    TRY(run_stoppable_shares(ctx, d->runs, d->runs, count_run, d));
    if (d->is_direct)
        place_runs(d, job->line_starts);
    else
        TRY(list_and_sort(ctx, d));
    job->distinct = job->line_starts[job->lines];
    return SHEAF_OK;
}

sheaf_status deal_entries(sheaf_context *ctx, const sparse_job *job)
{
    dealing *d = job->dealing;
    d->job.result = job->result;
    if (d->is_direct)
        TRY(run_stoppable_shares(ctx, d->runs, d->runs, deal_run, d));
    const bool is_done = d->is_direct && !(job->result.row_indices && job->result.col_indices);
    return is_done ? SHEAF_OK : run_stoppable_shares(ctx, d->runs, d->runs, write_run, d);
}
