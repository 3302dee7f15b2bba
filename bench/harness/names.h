/* Reading the names of cases, and lists of them. */
#ifndef BENCH_NAMES_H
#define BENCH_NAMES_H

#include <stdbool.h>

enum { CASE_NAME_SIZE = 64 };

/* The owner frees `names`. */
typedef struct name_list {
    int count;
    char (*names)[CASE_NAME_SIZE];
} name_list;

void add_name(name_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each of these consumes what it finds at the start of the text. */
bool skip(const char **text, const char *word);
bool read_number(const char **text, int least, int most, int *value);
/* Returns the index of the first word that is found, or -1. The words end with NULL. */
int read_one_of(const char **text, const char *const *words);

#endif
