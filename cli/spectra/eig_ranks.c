#include "eig_ranks.h"

#include "job/ranks.h"

#include <sheaf/eigen.h>
#include <stdlib.h>

/* A smaller matrix is done before the ranks have met. */
enum { SHARED_ORDER = 256 };

/* What the leader tells the others. An order of 0 dismisses them. */
enum { TYPE, ORDER, FIRST, COUNT, FACTS };

/* The leader's operands. */
typedef struct problem {
    sheaf_batch a, values;
    matrix vectors;
    int32_t *info;
} problem;

static bool take_part(job *work, const double *facts, const problem *own)
{
    const sheaf_type type = (sheaf_type)facts[TYPE];
    const int64_t n = (int64_t)facts[ORDER], first = (int64_t)facts[FIRST], count = (int64_t)facts[COUNT];
    const int64_t rank = work->team.rank, ranks = work->team.count, column_bytes = n * element_size(type);
    int32_t columns = (int32_t)(count * (rank + 1) / ranks - count * rank / ranks);
    void *found = io_allocate(columns, column_bytes, "this rank's eigenvectors", &work->error);
    const sheaf_batch vectors = sheaf_batch_strided(type, found, n, columns, 1);
    const bool done =
        ranks_agree(work, found) && found &&
        job_check(work, sheaf_eigh_team(work->ctx, &work->team, SHEAF_LOWER, own ? &own->a : NULL, first,
                                        first + count, own ? &own->values : NULL, &vectors,
                                        own ? own->info : NULL)) &&
        ranks_collect(work, &found, &columns, (size_t)column_bytes);
    for (int64_t i = 0; done && own && i < n; i++)
        for (int64_t j = 0; j < count; j++)
            matrix_set(own->vectors, i, j, element_load(type, found, i + j * n));
    free(found);
    return done;
}

bool eig_is_shared(const job *work, const spectra *all, int64_t member)
{
    return work->world && all->has_vectors && batch_member(&all->a.batch, member).rows >= SHARED_ORDER;
}

bool eig_share(job *work, const spectra *all, int64_t member)
{
    const problem own = {batch_slice(&all->a.batch, member, member + 1),
                         batch_slice(&all->values.batch, member, member + 1),
                         batch_member(&all->u.batch, member), all->info + member};
    double facts[FACTS] = {own.a.type, (double)own.vectors.rows, all->range.first, (double)own.vectors.cols};
    return ranks_sum(work, facts, FACTS) && take_part(work, facts, &own);
}

bool eig_dismiss(job *work)
{
    return ranks_sum(work, (double[FACTS]){0}, FACTS);
}

bool eig_serve(job *work)
{
    for (;;) {
        double facts[FACTS] = {0};
        if (!ranks_sum(work, facts, FACTS))
            return false;
        if (facts[ORDER] == 0)
            return true;
        if (!take_part(work, facts, NULL))
            return false;
    }
}
