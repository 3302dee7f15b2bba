#include "support/published.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum { LARGEST_ORDER = 4096, MOST_BYTES = 1 << 20 };

/* A file of an order n and then n lines of `width` numbers, with a column for each line. */
static matrix read_table(const char *name, const char *ending, int width)
{
    const char *folder = getenv("SHEAF_DATA");
    if (!folder || !*folder)
        skip_because("SHEAF_DATA is not set");
    char path[4096], *next = scratch(MOST_BYTES + 1);
    snprintf(path, sizeof path, "%s/tridiagonal/%s.%s", folder, name, ending);
    gzFile file = gzopen(path, "r");
    if (!file)
        skip_because("SHEAF_DATA lacks a file of tridiagonal/");
    gzread(file, next, MOST_BYTES);
    gzclose(file);
    const double order = strtod(next, &next);
    const matrix table = zeros(width, order >= 1 && order <= LARGEST_ORDER ? (int)order : 0);
    for (size_t i = 0; i < element_count(table); i++) {
        const char *start = next;
        const double value = strtod(start, &next);
        table.values[i] = next > start ? value : NAN;
    }
    return expect(table.cols && all_finite(table), "%s is not a table of numbers", path) ? table
                                                                                         : zeros(width, 0);
}

static int ascending(const void *first, const void *second)
{
    const double a = creal(*(const number *)first), b = creal(*(const number *)second);
    return (a > b) - (a < b);
}

published_matrix read_published(int i)
{
    static const char *const names[ALL_PUBLISHED] = {"Orti",
                                                     "T_0010_stexrfailure_TGK",
                                                     "Julien_30",
                                                     "T_bug056",
                                                     "T_Laguerre_128a",
                                                     "T_Godunov_169",
                                                     "Fann06",
                                                     "Moler_200",
                                                     "T_bug999_stemr",
                                                     "T_W21_g_1e+00",
                                                     "T_W21_g_1e-14"};
    const matrix lines = read_table(names[i], i < SMALL_PUBLISHED ? "dat" : "dat.gz", 3);
    const matrix due = read_table(names[i], "eig", 1);
    const int n =
        expect(due.cols == lines.cols, "%s has order %d, but %d eigenvalues", names[i], lines.cols, due.cols)
            ? lines.cols
            : 0;
    const published_matrix p = {names[i], zeros(n, n), {n, 1, due.values}};
    for (int j = 0; j < n; j++) {
        *at(p.a, j, j) = *at(lines, 1, j);
        if (j + 1 < n)
            *at(p.a, j, j + 1) = *at(p.a, j + 1, j) = *at(lines, 2, j);
    }
    qsort(due.values, n, sizeof *due.values, ascending);
    return p;
}
