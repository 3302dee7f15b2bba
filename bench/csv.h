/* The file of results: rows of device,case,value,peer,peer_value. */
#ifndef BENCH_CSV_H
#define BENCH_CSV_H

#include "case.h"

#include <stdio.h>

typedef struct csv {
    const char *path;
    FILE *file;
    char device[CASE_NAME_SIZE];
} csv;

/* Without a path, rows go nowhere. Each function quits if it cannot write. */
csv csv_open(const char *path, const sheaf_context *ctx);
/* `peer` may be NULL. */
void csv_write(const csv *results, const char *name, double value, const char *peer, double peer_value);
void csv_close(const csv *results);

#endif
