/* The dense operations as the extension knows them. generate/table.py fills this in from include/describe,
 * whose roles.py explains the terms. */
#ifndef SHEAF_PYTHON_DESCRIPTION_H
#define SHEAF_PYTHON_DESCRIPTION_H

#include "operand.h"

#include <string.h>

enum { MOST_OPTIONS = 8, MOST_SIZES = 4, NO_OPTION = -1 };

typedef union option {
    int64_t integer; /* also a flag */
    double real;
    sheaf_scalar scalar;
    void *pointer; /* set by the extension itself */
} option;

typedef struct keyword {
    const char *name;
    enum { OPTION_INTEGER, OPTION_FLAG, OPTION_REAL, OPTION_SCALAR } kind;
    option usual;
} keyword;

/* The least of `most` and of the named sizes that have a bit in `sizes`. */
typedef struct side {
    unsigned sizes;
    int64_t most;
} side;

static inline side named_side(int size)
{
    return (side){.sizes = 1U << size, .most = INT64_MAX};
}

static inline side fixed_side(int64_t length)
{
    return (side){.sizes = 0, .most = length};
}

static inline side shorter_side(side a, side b)
{
    return (side){.sizes = a.sizes | b.sizes, .most = a.most < b.most ? a.most : b.most};
}

typedef struct role {
    const char *name;
    enum { USE_READ, USE_UPDATED, USE_WRITTEN } use;
    enum { ELEMENT_OWN, ELEMENT_REAL, ELEMENT_INDEX, ELEMENT_INTEGER, ELEMENT_DOUBLE } element;
    int axes;         /* of one member: 2, 1, or 0 in a plain array */
    bool may_lack[2]; /* its rows' axis, or its columns' */
    bool optional, in_place;
    int wanted_by;          /* the option that asks for an optional result */
    int triangle, diagonal; /* the options that say what is read, or NO_OPTION */
    const char *cause;      /* for `info` alone: what a positive entry means */
} role;

typedef struct operation {
    const char *name;
    void (*shape)(const option *options, side (*sides)[2]); /* of each operand */
    sheaf_status (*run)(sheaf_context *ctx, const option *options, const sheaf_batch *const *operands);
    bool exact;
    int operand_count, option_count;
    role roles[MOST_OPERANDS];
    keyword keywords[MOST_OPTIONS];
} operation;

typedef struct constant {
    const char *name;
    int value;
} constant;

/* Each ends with a name that is NULL. */
extern const operation operations[];
extern const constant constants[];

static inline const operation *operation_named(const char *name, size_t length)
{
    for (const operation *op = operations; op->name; op++)
        if (!strncmp(op->name, name, length) && !op->name[length])
            return op;
    return NULL;
}

#endif
