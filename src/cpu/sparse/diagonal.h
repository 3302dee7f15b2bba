/* write_diagonal for a range of lines. A vector of indices is compared at once, so short lines take no loop.
 */
#ifndef SHEAF_CPU_SPARSE_DIAGONAL_H
#define SHEAF_CPU_SPARSE_DIAGONAL_H

#include "cpu/sparse/value.h"

enum { COMPARED_INDICES = 16 };

/* A bit for each of them that equals `wanted`. */
INLINE unsigned equal_indices(const int32_t *indices, int32_t wanted)
{
    unsigned bits = 0;
#if X86_BITS == 512
    bits = _mm512_cmpeq_epi32_mask(_mm512_loadu_si512(indices), _mm512_set1_epi32(wanted));
#elif X86_BITS == 256
    UNROLLED
    for (int i = 0; i < COMPARED_INDICES; i += 8)
        bits |= (unsigned)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(
                    _mm256_loadu_si256((const __m256i *)(indices + i)), _mm256_set1_epi32(wanted)))
                << i;
#else
#pragma omp simd reduction(| : bits)
    for (int i = 0; i < COMPARED_INDICES; i++)
        bits |= indices[i] == wanted ? 1U << i : 0;
#endif
    return bits;
}

static int64_t write_diagonals(const sparse_job *job, int64_t line, int64_t end)
{
    const sheaf_sparse *a = &job->a;
    const int32_t *starts = a->starts, *places = a->format == SHEAF_CSC ? a->row_indices : a->col_indices;
    const value *values = a->values;
    value *diagonal = job->result.values;
    /* The last lines' vectors would reach past the array. */
    const int64_t last_stop = is_plain(a) && a->count == 1 ? a->entries - COMPARED_INDICES : -1;
    for (; last_stop >= 0 && line < end && starts[line + 1] <= last_stop; line++) {
        int64_t slot = starts[line];
        const int64_t stop = starts[line + 1];
        bool is_first = true;
        do {
            const unsigned own = (1U << min64(stop - slot, COMPARED_INDICES)) - 1;
            for (unsigned bits = equal_indices(places + slot, (int32_t)line) & own; bits; bits &= bits - 1) {
                const value found = values[slot + __builtin_ctz(bits)];
                diagonal[line] = is_first ? found : diagonal[line] + found;
                is_first = false;
            }
        } while ((slot += COMPARED_INDICES) < stop);
    }
    for (; line < end; line++)
        write_diagonal(job, line);
    return NOTHING_FOUND;
}

#endif
