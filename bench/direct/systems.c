/* The systems of a case, and the check of their solutions. */
#include "trial.h"

#include "io/market.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATED_COUNT = 1000, MOST_ROWS = 1 << 28, MOST_COUNT = 1 << 24 };

bool find_case(const char *word, direct_case *found)
{
    static const char prefix[] = "direct/";
    static const char *const folders[] = {"isooctane", "gri30", "dodecane_lu", "ACTIVSg200"};
    if (strncmp(word, prefix, strlen(prefix)) != 0)
        return false;
    *found = (direct_case){word + strlen(prefix), .count = REPEATED_COUNT};
    for (size_t k = 0; k < sizeof folders / sizeof *folders; k++)
        if (!strcmp(found->name, folders[k]))
            return true;
    char *rest = NULL;
    const long side = strtol(found->name, &rest, 10), axes = *rest == '^' ? strtol(rest + 1, &rest, 10) : 0;
    const long count = *rest == 'x' ? strtol(rest + 1, &rest, 10) : 1;
    *found = (direct_case){found->name, (int)side, (int)axes, count};
    return !*rest && side > 0 && (axes == 2 || axes == 3) && pow((double)side, (double)axes) <= MOST_ROWS &&
           count > 0 && count <= MOST_COUNT;
}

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
    require(host, sheaf_sparse_convert(host, &listed,
                                       &(sheaf_conversion){sizeof(sheaf_conversion), .format = SHEAF_CSC},
                                       &sorted));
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

systems make_systems(arena *host, const direct_case *wanted)
{
    const sheaf_sparse few =
        wanted->side ? make_grid(host, wanted->side, wanted->axes) : read_folder(host, wanted->name);
    const size_t values = few.entries * sizeof(double), length = wanted->count * few.rows;
    systems s = {few, arena_take(host, length * sizeof *s.b), arena_take(host, length * sizeof *s.x)};
    s.a.values = arena_take(host, wanted->count * values);
    s.a.count = wanted->count;
    s.a.stride = few.entries;
    for (int64_t k = 0; k < wanted->count; k++)
        memcpy((char *)s.a.values + k * values, (char *)few.values + k % few.count * values, values);
    for (size_t i = 0; i < length; i++)
        s.b[i] = random_entry(0, i);
    return s;
}

static double largest(const double *x, int64_t n)
{
    double most = 0;
    for (int64_t i = 0; i < n; i++)
        most = fabs(x[i]) > most || isnan(x[i]) ? fabs(x[i]) : most;
    return most;
}

double take_error(const systems *s, arena *host)
{
    const arena earlier = *host;
    const int64_t n = s->a.rows;
    const int32_t *starts = s->a.starts, *rows = s->a.row_indices;
    double *residual = arena_take(host, n * sizeof *residual), *sums = arena_take(host, n * sizeof *sums);
    double *errors = arena_take(host, s->a.count * sizeof *errors);
    for (int64_t k = 0; k < s->a.count; k++) {
        const double *values = (double *)s->a.values + k * s->a.stride, *b = s->b + k * n, *x = s->x + k * n;
        memcpy(residual, b, n * sizeof *b);
        memset(sums, 0, n * sizeof *sums);
        for (int64_t j = 0; j < n; j++)
            for (int32_t t = starts[j]; t < starts[j + 1]; t++) {
                residual[rows[t]] -= values[t] * x[j];
                sums[rows[t]] += fabs(values[t]);
            }
        errors[k] = largest(residual, n) / (largest(sums, n) * largest(x, n) + largest(b, n));
    }
    const double worst = largest(errors, s->a.count);
    memset(s->x, -1, s->a.count * n * sizeof *s->x);
    arena_rewind(host, &earlier);
    return worst;
}
