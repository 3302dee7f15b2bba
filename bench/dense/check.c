#include "check.h"

#include "residuals.h"
#include "sample.h"

#include <float.h>

enum { SAMPLES = 8, MAX_RATIO = 30 /* as in LAPACK's tests */ };

static const operation_plan *plan_of(const contender *who)
{
    const problem *p = who->problem;
    return &operations[p->spec.op];
}

static void check_members(contender *who, error_measure *error, bool has_info)
{
    const problem *p = who->problem;
    const double epsilon = is_single(p->spec.type) ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    const arena before = *p->host;
    for (int k = 0; k < SAMPLES && k < p->count && !who->fault[0]; k++) {
        const int index = k == 0   ? 0
                          : k == 1 ? p->count - 1
                                   : (int)(random_bits(SAMPLE_STREAM, k) % p->count);
        const sample s = {.p = p, .index = index, .memory = p->host};
        const int info = has_info ? (int)creal(load(&s, INFO, AFTER).at[0]) : 0;
        const double ratio = error(&s) / epsilon;
        arena_rewind(p->host, &before);
        if (info != 0 || !(ratio < MAX_RATIO))
            append(who->fault, "wrong result: member %d of %d, with %d rows, has test ratio %.3g and info %d",
                   index, p->count, problem_size(p, M, index), ratio, info);
    }
}

void check_sheaf(contender *self)
{
    check_members(self, plan_of(self)->error, plan_of(self)->operands[INFO].use == WRITTEN);
}

void check_peer(contender *self)
{
    const operation_plan *plan = plan_of(self);
    check_members(self, plan->peer_error ? plan->peer_error : plan->error, false);
}

void check_like_sheaf(contender *self)
{
    check_members(self, plan_of(self)->error, false);
}

void check_svd_with_v(contender *self)
{
    check_members(self, svd_with_v_error, false);
}
