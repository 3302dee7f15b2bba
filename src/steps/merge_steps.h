/* The steps of one level of divide and conquer on a tridiagonal matrix. Shared by C and CUDA.
 *
 * A node is `size` neighbouring rows, or fewer at the end. Its matrix is that of its two halves plus a term
 * of rank one, so its eigenvectors are its halves' times a matrix U. The first and last rows of those are all
 * that a parent needs. So the levels are solved from the leaves up without any product, and keep only what U
 * is made of. */
#ifndef SHEAF_STEPS_MERGE_STEPS_H
#define SHEAF_STEPS_MERGE_STEPS_H

#include "steps/secular.h"

/* An eigenvalue, with the first and last entries of its vector. */
typedef struct eigenpair {
    double value, top, bottom;
} eigenpair;

/* One of the halves' vectors, as part of the node. */
typedef struct merged_vector {
    eigenpair pair;
    double weight;
    int32_t row; /* of U */
} merged_vector;

typedef struct rotation {
    double cosine, sine;
    int32_t cleared, kept; /* rows of U */
} rotation;

typedef struct node_counts {
    int32_t poles, rotations;
} node_counts;

/* But for `counts`, a node's part of each array starts at its first row. A node's places hold first its
 * poles, and then the vectors that were deflated. */
typedef struct merge_level {
    int32_t size;
    node_counts *counts;
    rotation *rotations;
    /* By place. */
    pole *poles;
    secular_root *roots;
    double *scales; /* which normalize U's columns */
    int32_t *rows;
    int32_t *places; /* by the order of the eigenvalues */
} merge_level;

typedef struct merge_job {
    merge_level level;
    int32_t n;
    double epsilon;
    const double *e;
    eigenpair *pairs; /* in ascending order: each half's, and at the end each node's */
    merged_vector *sorted, *placed;
} merge_job;

typedef struct merge_node {
    int32_t first, half, size, number;
    double link; /* between the halves */
} merge_node;

SHARED_INLINE merge_node node_of(const merge_job *job, int32_t row)
{
    const int32_t number = row / job->level.size, first = number * job->level.size;
    const int32_t size = min32(job->level.size, job->n - first), half = min32(size, job->level.size / 2);
    const merge_node node = {first, half, size, number, half < size ? job->e[first + half - 1] : 0};
    return node;
}

/* For each row. */
SHARED_INLINE void sort_halves(const merge_job *job, int32_t i)
{
    const merge_node node = node_of(job, i);
    const int32_t row = i - node.first;
    const bool later = row >= node.half;
    const eigenpair own = job->pairs[i], *others = job->pairs + node.first + (later ? 0 : node.half);
    int32_t low = 0;
    for (int32_t high = later ? node.half : node.size - node.half; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (later ? others[middle].value <= own.value : others[middle].value < own.value)
            low = middle + 1;
        else
            high = middle;
    }
    const double weight = later ? copysign(1.0, node.link) * own.top : own.bottom;
    const merged_vector v = {
        {own.value, later ? 0 : own.top, later || node.half == node.size ? own.bottom : 0},
        weight * sqrt(0.5),
        row};
    job->sorted[i - (later ? node.half : 0) + low] = v;
}

/* Moves all the weight of two vectors with nearly equal values to the second. */
SHARED_INLINE rotation rotate_pair(merged_vector *cleared, merged_vector *kept)
{
    const double length = sqrt(cleared->weight * cleared->weight + kept->weight * kept->weight);
    const double c = kept->weight / length, s = -cleared->weight / length;
    const eigenpair a = cleared->pair, b = kept->pair;
    const double change = (b.value - a.value) * s * s;
    const eigenpair first = {a.value + change, c * a.top + s * b.top, c * a.bottom + s * b.bottom};
    const eigenpair second = {b.value - change, c * b.top - s * a.top, c * b.bottom - s * a.bottom};
    cleared->pair = first;
    kept->pair = second;
    kept->weight = length;
    const rotation turn = {c, s, cleared->row, kept->row};
    return turn;
}

/* For each node. A vector is deflated if it is an eigenvector of the node as it is, or after a rotation. */
SHARED_INLINE void deflate_node(const merge_job *job, int32_t number)
{
    const merge_node node = node_of(job, number * job->level.size);
    const merged_vector *sorted = job->sorted + node.first;
    merged_vector *placed = job->placed + node.first, waiting = sorted[0];
    const double rho = 2 * fabs(node.link);
    const double tolerance =
        4 * job->epsilon * fmax(0.5, fmax(-sorted[0].pair.value, sorted[node.size - 1].pair.value));
    node_counts counts = {0, 0};
    for (int32_t i = 0, last = node.size; i < node.size; i++) {
        merged_vector next = sorted[i];
        const double a = waiting.weight, b = next.weight;
        if (rho * fabs(b) <= tolerance) {
            placed[--last] = next;
            continue;
        }
        if (counts.poles &&
            fabs((next.pair.value - waiting.pair.value) * a * b) <= tolerance * (a * a + b * b)) {
            job->level.rotations[node.first + counts.rotations++] = rotate_pair(&waiting, &next);
            placed[--last] = waiting;
        } else
            counts.poles++;
        placed[counts.poles - 1] = waiting = next;
    }
    job->level.counts[number] = counts;
}

/* The others are for each place. */
SHARED_INLINE void list_pole(const merge_job *job, int32_t i)
{
    const merged_vector v = job->placed[i];
    const pole own = {v.pair.value, v.weight};
    job->level.poles[i] = own;
    job->level.rows[i] = v.row;
}

SHARED_INLINE void place_root(const merge_job *job, int32_t i)
{
    const merge_node node = node_of(job, i);
    const int32_t k = job->level.counts[node.number].poles, j = i - node.first;
    secular_root root = {job->level.poles[i].at, 0};
    if (j < k)
        root = find_root(job->level.poles + node.first, k, j, 2 * fabs(node.link));
    if (!STEP_LANE)
        job->level.roots[i] = root;
}

/* The weight for which the roots as they were found are exact, but for a common factor. That keeps the
 * vectors orthogonal (Gu and Eisenstat). */
SHARED_INLINE void reweigh_pole(const merge_job *job, int32_t i)
{
    const merge_node node = node_of(job, i);
    const int32_t end = node.first + job->level.counts[node.number].poles;
    if (i >= end)
        return;
    pole *poles = job->level.poles;
    const double at = poles[i].at;
    double product = 1;
    FOR_LANES(j, node.first, end) /* each ratio is under 1 */
    product *= QUOTIENT(distance_to(job->level.roots[j], at), j == end - 1 ? 1 : at - poles[j + (j >= i)].at);
    product = lanes_product(product);
    if (!STEP_LANE)
        poles[i].weight = copysign(sqrt(fabs(product)), poles[i].weight);
}

SHARED_INLINE void rank_root(const merge_job *job, int32_t i)
{
    const merge_node node = node_of(job, i);
    const int32_t end = node.first + job->level.counts[node.number].poles;
    const secular_root *roots = job->level.roots, root = roots[i];
    eigenpair own = job->placed[i].pair;
    own.value = root.origin + root.shift;
    double scale = 1, rank = 0;
    if (i < end) {
        double squares = 0, top = 0, bottom = 0;
        FOR_LANES(j, node.first, end)
        {
            const double entry = vector_entry(job->level.poles[j], root);
            squares = PLUS_PRODUCT(squares, entry, entry);
            top = PLUS_PRODUCT(top, entry, job->placed[j].pair.top);
            bottom = PLUS_PRODUCT(bottom, entry, job->placed[j].pair.bottom);
        }
        scale = 1 / sqrt(lanes_sum(squares));
        own.top = scale * lanes_sum(top);
        own.bottom = scale * lanes_sum(bottom);
    }
    FOR_LANES(j, node.first, node.first + node.size)
    {
        const double other = roots[j].origin + roots[j].shift;
        rank += other < own.value || (other == own.value && j < i);
    }
    const int32_t to = node.first + (int32_t)lanes_sum(rank);
    if (STEP_LANE)
        return;
    job->level.scales[i] = scale;
    job->level.places[to] = i;
    job->pairs[to] = own;
}

SHARED_INLINE double real_entry(sheaf_type type, const void *numbers, int64_t i)
{
    return real_type(type) == SHEAF_F32 ? ((const float *)numbers)[i] : ((const double *)numbers)[i];
}

SHARED_INLINE void set_real_entry(sheaf_type type, void *numbers, int64_t i, double x)
{
    if (real_type(type) == SHEAF_F32)
        ((float *)numbers)[i] = (float)x;
    else
        ((double *)numbers)[i] = x;
}

/* Writes the column of its node's U that belongs to eigenvalue i. */
SHARED_INLINE void form_column(const merge_job *job, int32_t i, sheaf_type type, void *column)
{
    const merge_level *level = &job->level;
    const merge_node node = node_of(job, i);
    const node_counts counts = level->counts[node.number];
    const int32_t place = level->places[i], end = node.first + counts.poles;
    const secular_root root = level->roots[place];
    const double scale = level->scales[place];
    FOR_LANES(j, node.first, node.first + node.size)
    {
        const pole p = level->poles[j];
        set_real_entry(type, column, level->rows[j],
                       place < end && j < end ? scale * vector_entry(p, root) : j == place);
    }
    AWAIT_LANES();
    for (int32_t r = counts.rotations - 1; r >= 0 && !STEP_LANE; r--) {
        const rotation turn = level->rotations[node.first + r];
        const double a = real_entry(type, column, turn.cleared), b = real_entry(type, column, turn.kept);
        set_real_entry(type, column, turn.cleared, turn.cosine * a - turn.sine * b);
        set_real_entry(type, column, turn.kept, turn.sine * a + turn.cosine * b);
    }
}

#endif
