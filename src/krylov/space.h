/* The numbered vectors of one solve, of which this rank has n rows, and what can be done with them.
 *
 * A vector is padded with zeros and cut into chunks, so that the batched kernels fill the device with it. The
 * host adds up the chunks' results in a fixed order, in double precision, and all ranks get the same bits.
 * Operators may call Sheaf, so no function here stays within the context or keeps any workspace. */
#ifndef SHEAF_KRYLOV_SPACE_H
#define SHEAF_KRYLOV_SPACE_H

#include "call/call.h"
#include "krylov/gmres.h"
#include "runtime/team.h"
#include <sheaf/krylov.h>

enum {
    LONGEST_CHUNK = 4096, /* a million rows give each multiprocessor two, and the host few to add */
    MOST_ROWS = INT32_MAX - LONGEST_CHUNK,
    MOST_SLABS = 32
};

/* Vectors first to end - 1, side by side. Each slab is as large as all before it. */
typedef struct slab {
    int32_t first, end;
    char *memory;
} slab;

typedef struct space {
    sheaf_context *ctx;
    collective *team;
    sheaf_type type;
    int32_t n, chunk, chunks;
    int32_t capacity, slab_count;
    slab slabs[MOST_SLABS];
    void *transit; /* on the host: an element for each chunk of each vector, and of one more */
    double *sums;
    number *factors; /* one for each vector, for the methods to use */
} space;

space space_of(collective *team, sheaf_type type, int32_t n);
/* Makes sure of `count` vectors. No more than `most` will ever be asked for. */
sheaf_status space_grow(space *s, int32_t count, int32_t most);
void space_free(space *s);

/* Copy between vector v and a column of one of the call's operands. */
sheaf_status space_load(space *s, int32_t v, const call *c, int operand, int32_t column);
sheaf_status space_store(space *s, int32_t v, const call *c, int operand, int32_t column);

/* v = kept·v + Σ factors[j]·(vector first + j), for j under `count`. With kept = 0, v is not read. Only a
 * count over 1 waits. */
sheaf_status space_combine(space *s, int32_t v, number kept, const number *factors, int32_t first,
                           int32_t count);

static inline sheaf_status space_add(space *s, int32_t v, number kept, number factor, int32_t other)
{
    return space_combine(s, v, kept, &factor, other, 1);
}

static inline sheaf_status space_scale(space *s, int32_t v, double factor)
{
    return space_combine(s, v, factor, &(number){0}, v, 0);
}

/* v = 2^power·v, also where the type cannot hold that factor. */
sheaf_status space_shift(space *s, int32_t v, int power);

/* products[j] = (vector first + j)ᴴ·v, and ‖v‖, which overflows or underflows only if it must. It takes one
 * wait, and one sum over the team. */
sheaf_status space_measure(space *s, int32_t v, double *norm, number *products, int32_t first, int32_t count);

static inline sheaf_status space_norm(space *s, int32_t v, double *norm)
{
    return space_measure(s, v, norm, NULL, v, 0);
}

/* Vector `to` = op·(vector `from`). `name` is for the message of an operator that fails without one. */
sheaf_status space_apply(space *s, const sheaf_operator *op, const char *name, int32_t from, int32_t to);

#endif
