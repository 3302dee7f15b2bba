/* The matrices of the cases. Their values are uniform in ±0.5. */
#include "trial.h"

#include <stdlib.h>

enum { EDGES_PER_NODE = 8, VALUE_STREAM = 1, EDGE_STREAM = 2 };

static sheaf_sparse make_stencil(sheaf_context *host, int side, bool with_diagonals)
{
    const int64_t n = side, rows = n * n * n, along = 3 * n - 2;
    sheaf_sparse a =
        sheaf_sparse_csr(SHEAF_F64, rows, rows, with_diagonals ? along * along * along : 7 * rows - 6 * n * n,
                         NULL, NULL, NULL);
    require(host, sheaf_sparse_allocate(host, &a));
    int32_t *starts = a.starts, *cols = a.col_indices, count = 0;
    for (int32_t i = 0; i < rows; i++) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        starts[i] = count;
        for (int dz = -(z > 0); dz <= (z < side - 1); dz++)
            for (int dy = -(y > 0); dy <= (y < side - 1); dy++)
                for (int dx = -(x > 0); dx <= (x < side - 1); dx++)
                    if (with_diagonals || abs(dx) + abs(dy) + abs(dz) <= 1)
                        cols[count++] = i + (dz * side + dy) * side + dx;
    }
    starts[rows] = count;
    return a;
}

/* Each edge picks a quadrant `scale` times, with chances of 0.57, 0.19, 0.19 and 0.05. Repeated edges merge.
 */
static sheaf_sparse make_rmat(sheaf_context *host, int scale)
{
    const int64_t nodes = (int64_t)1 << scale;
    sheaf_sparse edges = sheaf_sparse_coo(SHEAF_F64, nodes, nodes, EDGES_PER_NODE * nodes, NULL, NULL, NULL),
                 a;
    require(host, sheaf_sparse_allocate(host, &edges));
#pragma omp parallel for
    for (int64_t e = 0; e < edges.entries; e++) {
        int32_t row = 0, col = 0;
        for (int level = 0; level < scale; level++) {
            const uint64_t percent = (random_bits(EDGE_STREAM, e * scale + level) >> 32) * 100 >> 32;
            const int quadrant = (percent >= 57) + (percent >= 76) + (percent >= 95);
            row = 2 * row + quadrant / 2;
            col = 2 * col + quadrant % 2;
        }
        ((int32_t *)edges.row_indices)[e] = row;
        ((int32_t *)edges.col_indices)[e] = col;
        ((double *)edges.values)[e] = 0;
    }
    require(host, sheaf_sparse_convert(host, &edges, NULL, &a));
    require(host, sheaf_sparse_free(host, &edges));
    return a;
}

sheaf_sparse make_matrix(sheaf_context *host, pattern kind, int size)
{
    sheaf_sparse a = kind == RMAT ? make_rmat(host, size) : make_stencil(host, size, kind == STENCIL27);
#pragma omp parallel for
    for (int64_t s = 0; s < a.entries; s++)
        ((double *)a.values)[s] = random_entry(VALUE_STREAM, s);
    require(host, sheaf_sparse_check(host, &a));
    return a;
}
