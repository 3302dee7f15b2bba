/* The line of each slot in a stretch. A loop over each line would end at a branch that cannot be foreseen,
 * which takes longer than a few entries do. With these marks one loop serves all the lines. */
#ifndef SHEAF_CPU_SPARSE_LINES_H
#define SHEAF_CPU_SPARSE_LINES_H

#include "cpu/sparse/pattern.h"

/* A stretch has up to this many slots, so that a few lists of them stay in the first-level cache. */
enum { STRETCH_SLOTS = 512 };

SPECIALIZED int64_t start_at(const sheaf_sparse *a, bool plain, int64_t line)
{
    return plain ? index_at(a->starts, false, line) : start_of(a, line);
}

/* Gives each slot the last line that starts there, or else 0. Its own line is then the largest mark so far.
 * The first slot lies in `line` or a later one. Returns the line of the last. */
SPECIALIZED int64_t mark_lines(const sheaf_sparse *a, bool plain, int64_t line, range slots,
                               int32_t marks[STRETCH_SLOTS])
{
    memset(marks, 0, (size_t)(slots.end - slots.first) * sizeof *marks);
    marks[0] = (int32_t)line;
    for (int64_t start; (start = start_at(a, plain, line + 1)) < slots.end;)
        marks[start - slots.first] = (int32_t)++line;
    return line;
}

/* The end of the most lines, of those given, that have at most `most` slots together. */
static inline int64_t lines_within(const sheaf_sparse *a, range lines, int64_t most)
{
    const int64_t limit = start_of(a, lines.first) + most;
    int64_t line = lines.first;
    for (int64_t count = min64(lines.end - line, most) + 1; count > 1; count -= count / 2)
        line += start_of(a, line + count / 2) <= limit ? count / 2 : 0;
    return line;
}

#endif
