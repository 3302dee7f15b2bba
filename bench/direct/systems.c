/* The systems of a case, and the check of their solutions. */
#include "trial.h"

#include "../harness/reference.h"
#include "io/market.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The Kronecker sum of tridiag(−1.25, 2, −0.75). */
static sheaf_sparse make_grid(arena *host, int side, int axes)
{
    const int32_t steps[] = {1, side, side * side}, n = steps[axes - 1] * side;
    int32_t *starts = arena_take(host, (n + 1) * sizeof *starts), count = 0;
    int32_t *rows = arena_take(host, (size_t)n * (2 * axes + 1) * sizeof *rows);
    double *values = arena_take(host, (size_t)n * (2 * axes + 1) * sizeof *values);
    for (int32_t j = 0; j < n; j++) {
        starts[j] = count;
        for (int k = -axes; k <= axes; k++) {
            const int32_t step = k ? steps[abs(k) - 1] : 0;
            if (k && j / step % side == (k < 0 ? 0 : side - 1))
                continue;
            rows[count] = k < 0 ? j - step : j + step;
            values[count++] = k < 0 ? -0.75 : k > 0 ? -1.25 : 2 * axes;
        }
    }
    starts[n] = count;
    return sheaf_sparse_csc(SHEAF_F64, n, n, count, starts, rows, values);
}

static sheaf_sparse read_matrix(sheaf_context *host, const char *path)
{
    io_source source;
    io_format format = IO_MATRIX_MARKET;
    io_error error;
    market_reader reader;
    sheaf_sparse listed = {0}, sorted;
    if (!io_file_open(&source, &format, path, &error) || !market_open(&reader, &source, &error) ||
        !market_read_sparse(&reader, &listed))
        quit(EXIT_USAGE, "%s", error.text);
    market_close(&reader);
    io_file_close(&source);
    require(host, sheaf_sparse_convert(
                      host, &listed,
                      &(sheaf_conversion){.size = sizeof(sheaf_conversion), .format = SHEAF_CSC}, &sorted));
    io_sparse_free(&listed);
    return sorted;
}

static sheaf_sparse read_folder(arena *host, const char *name)
{
    char pattern[PATH_MAX];
    const char *data = getenv("SHEAF_DATA");
    snprintf(pattern, sizeof pattern, "%s/matrices/batches/%s/A_*", data ? data : "", name);
    glob_t files;
    if (!data || glob(pattern, 0, NULL, &files) != 0 || !files.gl_pathc)
        quit(EXIT_USAGE, "%s needs SHEAF_DATA, the folder that holds matrices/batches/%s", name, name);
    sheaf_sparse all = {0};
    for (size_t k = 0; k < files.gl_pathc; k++) {
        sheaf_sparse a = read_matrix(host->ctx, files.gl_pathv[k]);
        const size_t starts = (a.cols + 1) * sizeof(int32_t), indices = a.entries * sizeof(int32_t);
        const size_t values = a.entries * sizeof(double);
        if (!k)
            all = sheaf_sparse_csc(SHEAF_F64, a.rows, a.rows, a.entries, arena_copy(host, a.starts, starts),
                                   arena_copy(host, a.row_indices, indices),
                                   arena_take(host, files.gl_pathc * values));
        if (a.type != SHEAF_F64 || a.rows != all.rows || a.cols != all.cols ||
            memcmp(a.starts, all.starts, starts) != 0 || memcmp(a.row_indices, all.row_indices, indices) != 0)
            quit(EXIT_USAGE, "%s must be real and square, with the pattern of the first file",
                 files.gl_pathv[k]);
        memcpy((char *)all.values + k * values, a.values, values);
        require(host->ctx, sheaf_sparse_free(host->ctx, &a));
    }
    all.count = (int64_t)files.gl_pathc;
    globfree(&files);
    return all;
}

systems make_systems(arena *host, const direct_case *spec)
{
    const sheaf_sparse few =
        spec->side ? make_grid(host, spec->side, spec->axes) : read_folder(host, spec->name);
    const size_t values = few.entries * sizeof(double), length = spec->count * few.rows;
    systems s = {.a = few, .b = random_vector(host, length), .host = host};
    s.x = arena_take(host, length * sizeof *s.x);
    s.a.values = arena_take(host, spec->count * values);
    s.a.count = spec->count;
    s.a.stride = few.entries;
    for (int64_t k = 0; k < spec->count; k++)
        memcpy((char *)s.a.values + k * values, (char *)few.values + k % few.count * values, values);
    return s;
}

double take_error(const systems *s)
{
    const arena earlier = *s->host;
    const int64_t n = s->a.rows;
    inner_product *y = arena_take(s->host, n * sizeof *y);
    double worst = 0;
    for (int64_t k = 0; k < s->a.count; k++) {
        reference_product(&s->a, k, s->x + k * n, y);
        worst = worse(worst, backward_error(n, y, s->x + k * n, s->b + k * n));
    }
    fill_with_nan(s->host->ctx, s->x, s->a.count * n * sizeof *s->x);
    arena_rewind(s->host, &earlier);
    return worst;
}
