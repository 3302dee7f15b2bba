/* Drawing lists of entries, and arithmetic on them. */
#include "sparse/model.h"

#include <stdlib.h>

static double draw_real(random_state *rng, sheaf_type type, bool rough)
{
    if (!rough)
        return draw_below(rng, 7) - 3;
    const double value = (double)(draw(rng) >> 11) * 0x1p-52 - 1;
    return is_single(type) ? (float)value : value;
}

number draw_value(random_state *rng, sheaf_type type, bool rough)
{
    const double re = draw_real(rng, type, rough);
    return make_number(re, is_complex(type) ? draw_real(rng, type, rough) : 0);
}

sheaf_scalar scalar_of(number value)
{
    return (sheaf_scalar){.re = creal(value), .im = cimag(value)};
}

/* Each side errs by a roundoff for each term, and by a few for the products. */
bool agrees(sheaf_type type, bool rough, number got, entry due)
{
    return magnitude(got - due.value) <= (rough ? 2 * (due.terms + 4) * unit_roundoff(type) * due.size : 0);
}

listing with_room(listing model, int room)
{
    model.count = 0;
    model.entries = scratch(room * sizeof(entry));
    return model;
}

void add_entry(listing *l, int row, int col, number value)
{
    l->entries[l->count++] = (entry){row, col, value, (float)magnitude(value), 1};
}

static listing copied(listing l, int spare)
{
    listing copy = with_room(l, l.count + spare);
    for (; copy.count < l.count; copy.count++)
        copy.entries[copy.count] = l.entries[copy.count];
    return copy;
}

/* A row's entries are spread over a stretch of its columns. */
listing with_lengths(random_state *rng, listing shape, const int *lengths)
{
    int room = 0;
    for (int i = 0; i < shape.rows; i++)
        room += min32(lengths[i], shape.cols);
    listing l = with_room(shape, room);
    for (int i = 0; i < l.rows; i++) {
        const int length = min32(lengths[i], l.cols);
        if (!length)
            continue;
        const int64_t span = draw_below(rng, 2) ? l.cols : length + draw_below(rng, l.cols - length + 1);
        const int first = draw_below(rng, (int)(l.cols - span) + 1);
        for (int k = 0; k < length; k++) {
            const int from = (int)(k * span / length), to = (int)((k + 1) * span / length);
            const int col = first + from + draw_below(rng, to - from);
            add_entry(&l, i, col, draw_below(rng, 16) ? draw_value(rng, l.type, l.rough) : 0);
        }
    }
    return l;
}

listing with_mean_length(random_state *rng, listing shape, int mean)
{
    int *lengths = scratch(shape.rows * sizeof *lengths);
    for (int i = 0; i < shape.rows; i++)
        lengths[i] = draw_below(rng, 8) ? draw_below(rng, 2 * mean + 1) : 0;
    return with_lengths(rng, shape, lengths);
}

listing revalued(random_state *rng, listing l)
{
    listing next = with_room(l, l.count);
    for (int i = 0; i < l.count; i++)
        add_entry(&next, l.entries[i].row, l.entries[i].col, draw_value(rng, l.type, l.rough));
    return next;
}

listing disordered(random_state *rng, listing l)
{
    listing mixed = copied(l, l.count / 4);
    while (mixed.count < l.count + l.count / 4) {
        const entry twin = mixed.entries[draw_below(rng, mixed.count)];
        add_entry(&mixed, twin.row, twin.col, draw_value(rng, l.type, l.rough));
    }
    for (int i = 1; i < mixed.count; i++) {
        entry *other = &mixed.entries[draw_below(rng, i + 1)];
        const entry own = mixed.entries[i];
        mixed.entries[i] = *other;
        *other = own;
    }
    return mixed;
}

static int by_position(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : a->col - b->col;
}

/* Tidies the entries from `first` on, in place. */
static void tidy_tail(listing *l, int first)
{
    const int end = l->count;
    entry *entries = l->entries;
    int ordered = first + 1;
    while (ordered < end && by_position(&entries[ordered - 1], &entries[ordered]) < 0)
        ordered++;
    if (ordered >= end)
        return;
    qsort(entries + first, end - first, sizeof *entries, by_position);
    l->count = first + 1;
    for (int i = first + 1; i < end; i++) {
        entry *last = &entries[l->count - 1];
        if (by_position(last, &entries[i]))
            entries[l->count++] = entries[i];
        else
            *last = (entry){last->row, last->col, last->value + entries[i].value,
                            last->size + entries[i].size, last->terms + entries[i].terms};
    }
}

listing tidied(listing l)
{
    listing tidy = copied(l, 0);
    tidy_tail(&tidy, 0);
    return tidy;
}

listing flipped(listing l, sheaf_transpose trans)
{
    if (trans != SHEAF_TRANS && trans != SHEAF_CONJ_TRANS)
        return l;
    listing t = copied(l, 0);
    t.rows = l.cols;
    t.cols = l.rows;
    for (int i = 0; i < l.count; i++) {
        const entry e = l.entries[i];
        t.entries[i] = (entry){e.col, e.row, trans == SHEAF_TRANS ? e.value : conj(e.value), e.size, e.terms};
    }
    return t;
}

listing part_of(listing l, sheaf_part part)
{
    listing kept = with_room(l, l.count);
    for (int k = 0; k < l.count; k++) {
        const int i = l.entries[k].row, j = l.entries[k].col;
        const bool inside[] = {
            [SHEAF_PART_ALL] = true,        [SHEAF_PART_LOWER] = j <= i, [SHEAF_PART_UPPER] = i <= j,
            [SHEAF_PART_DIAGONAL] = i == j, [SHEAF_PART_BELOW] = j < i,  [SHEAF_PART_ABOVE] = i < j};
        if (inside[part])
            kept.entries[kept.count++] = l.entries[k];
    }
    return kept;
}

int *row_starts(listing l)
{
    int *starts = scratch(((size_t)l.rows + 1) * sizeof *starts);
    for (int i = 0; i < l.count; i++)
        starts[l.entries[i].row + 1]++;
    for (int i = 0; i < l.rows; i++)
        starts[i + 1] += starts[i];
    return starts;
}

/* Appends `factor` times the entries from `first` up to `end`, to the factor's row. */
static void append_times(listing *c, entry factor, const entry *first, const entry *end)
{
    for (const entry *e = first; e < end; e++)
        c->entries[c->count++] = (entry){factor.row, e->col, factor.value * e->value, factor.size * e->size,
                                         factor.terms + e->terms};
}

listing sum_of(number alpha, listing a, number beta, listing b)
{
    a = tidied(a);
    b = tidied(b);
    const int *in_a = row_starts(a), *in_b = row_starts(b);
    listing c = with_room(a, a.count + b.count);
    for (int i = 0; i < a.rows; i++) {
        const int first = c.count;
        append_times(&c, (entry){i, 0, alpha, (float)magnitude(alpha), 0}, a.entries + in_a[i],
                     a.entries + in_a[i + 1]);
        append_times(&c, (entry){i, 0, beta, (float)magnitude(beta), 0}, b.entries + in_b[i],
                     b.entries + in_b[i + 1]);
        tidy_tail(&c, first);
    }
    return c;
}

listing product_of(listing a, listing b)
{
    a = tidied(a);
    b = tidied(b);
    const int *in_a = row_starts(a), *in_b = row_starts(b);
    int room = 0;
    for (int s = 0; s < a.count; s++)
        room += in_b[a.entries[s].col + 1] - in_b[a.entries[s].col];
    listing c = with_room(a, room);
    c.cols = b.cols;
    for (int i = 0; i < a.rows; i++) {
        const int first = c.count;
        for (const entry *e = a.entries + in_a[i]; e < a.entries + in_a[i + 1]; e++)
            append_times(&c, *e, b.entries + in_b[e->col], b.entries + in_b[e->col + 1]);
        tidy_tail(&c, first);
    }
    return c;
}
