/* A sparse factorization as the kernels see it. Shared by C and CUDA.
 *
 * Rows and columns are numbered by their step in the elimination, and scaled by powers of 2, so that the
 * matrix at work is Â = R·A·C.
 *
 * A group is `width` systems of one pattern that lie interleaved. A cell is one number of each of them, and
 * all offsets count cells. Where a group lacks systems, its last one fills the other lanes. */
#ifndef SHEAF_BACKEND_FRONTS_H
#define SHEAF_BACKEND_FRONTS_H

#include "runtime/view.h"

/* A supernode's dense square matrix. Its rows and columns are its p pivots, and then the u later steps that
 * those update. It is stored in three column-major parts:
 *   lower, (p + u) × p: L, and above its diagonal U. Rows are swapped only among the pivots.
 *   upper, p × u, straight after it: the rest of U. A positive system has L·Lᴴ, and no such part.
 *   update, u × u: what is left, to be added to the parent; if positive, only its lower triangle. */
typedef struct front {
    int32_t first, pivots; /* it takes the steps from `first` on */
    int32_t updates;
    int32_t eldest; /* the first front of its subtree, which ends with itself */
    int32_t first_entry, entries;
    int64_t start;  /* in update_steps and parent_places */
    int64_t factor; /* where `lower` lies among the group's factors */
    int64_t update; /* among the group's updates; if negative, ~update is a place in the job's scratch */
} front;

/* Visits the children of front f. */
#define FOR_EACH_CHILD(child, fronts, f)                                                                     \
    for (int32_t child = -1 + (f); (child) >= (fronts)[f].eldest; (child) = (fronts)[child].eldest - 1)

/* Where a front's p + u numbers lie in a group's vector for the sweeps. */
SHARED_INLINE int64_t front_row(const front *f)
{
    return f->first + f->start;
}

/* Within a front. */
typedef struct entry_place {
    int32_t row, col;
} entry_place;

/* The rows or the columns of Â. Line i has entries[t] at others[t], for starts[i] <= t < starts[i + 1]. */
typedef struct line_list {
    int32_t *starts, *others, *entries;
} line_list;

enum { NO_SLOT = INT32_MIN };

typedef struct pattern_tables {
    int32_t rows;
    int32_t slot_count;     /* the length of a system's values, as the caller has them */
    front *fronts;          /* in postorder */
    int32_t *update_steps;  /* each front's ascend */
    int32_t *parent_places; /* for each of those, its row in the parent */
    /* An entry belongs to the front that eliminates its row or its column, whichever is first. They are
     * numbered by front, and then by column. A positive matrix has both triangles. */
    entry_place *places;
    line_list by_rows, by_cols;
    /* Beside by_rows: the slot of the caller's value, or ~slot for its conjugate, or NO_SLOT for a zero. Slot
     * s is added to next_slots[s], and so on until -1. That is NULL if no position repeats. */
    int32_t *slots, *next_slots;
    int32_t *row_order, *col_order;
    int16_t *col_powers; /* the analysis's C is 2^col_powers */
} pattern_tables;

typedef struct group {
    int64_t system;  /* its first, among the values and tallies */
    int64_t member;  /* the same among the right-hand sides */
    int32_t systems; /* 1 to the width */
    int32_t pattern;
    int64_t row, front_row, entry, factor, update; /* where its part of the wave's arrays begins */
} group;

/* What a factorization met in one system. */
typedef struct tally {
    int32_t replaced, small, faults;
} tally;

enum { FAULT_NOT_FINITE = 1, FAULT_NOT_POSITIVE = 2, FAULT_BAD_SHAPE = 4, FAULT_NOT_HERMITIAN = 8 };

/* Some of a group's rows or columns. */
typedef struct strip {
    int32_t group, first, end;
} strip;

/* Groups of one width that are worked on together. A vector of the wave has `rows` cells in each column. */
typedef struct wave {
    sheaf_type type;
    bool positive, compares_mirrors;
    int32_t width, group_count;
    int64_t strip_count, rows, front_rows, entry_count;
    const pattern_tables *patterns;
    const group *groups;
    const strip *strips; /* all rows of all groups, in order */
    void *entries, *factors;
    void *row_scales, *col_scales; /* real */
    int32_t *swaps;                /* a cell for each pivot, in a form that is the back end's own */
    tally *tallies;
} wave;

/* Fronts `first` to `last` of a group: one front, or a subtree. */
typedef struct front_job {
    int32_t group, first, last;
} front_job;

/* Jobs that do not depend on one another. */
typedef struct stage {
    const front_job *jobs;
    int64_t count;
    int32_t side;       /* of the largest front */
    int32_t pivots;     /* the most of a job's last front */
    int64_t scratch;    /* the most cells that a job needs */
    double area, flops; /* of all its fronts, for one lane */
} stage;

/* A pivot under `tiny` is replaced by one of size `small`, with its sign. One under `small` is counted, since
 * it may mean a singular matrix. Sizes are |re| + |im|, or for a positive system L's diagonal squared. */
typedef struct pivot_bounds {
    double tiny, small;
} pivot_bounds;

SHARED_INLINE pivot_bounds pivot_bounds_for(sheaf_type type)
{
    const pivot_bounds for_single = {0x1p-17, 0x1p-11}, for_double = {0x1p-39, 0x1p-26};
    return real_type(type) == SHEAF_F32 ? for_single : for_double;
}

/* The first of `count` ascending numbers, `step` apart, that is at least `least`. */
SHARED_INLINE int32_t first_from(const int32_t *numbers, int32_t step, int32_t count, int32_t least)
{
    int32_t low = 0;
    for (int32_t high = least ? count : 0; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (numbers[(int64_t)middle * step] < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A number without pattern, of modulus 1/2 to 1. */
SHARED_INLINE float probe_entry(int32_t step)
{
    uint32_t bits = (uint32_t)step * 0x9e3779b9U + 0x7f4a7c15U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    const float size = 0.5F + (float)(bits >> 8 & 0x7fffff) * 0x1p-24F;
    return bits >> 31 ? -size : size;
}

#endif
