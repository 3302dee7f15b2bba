#include "check.h"

#include "sample.h"

#include <float.h>
#include <stdio.h>

enum { SAMPLES = 8, MAX_RATIO = 30 /* as in LAPACK's tests */ };

bool check_result(const problem *p, error_measure *peer_error, char fault[FAULT_SIZE])
{
    const operation_plan *plan = &operations[p->spec.op];
    error_measure *error = peer_error ? peer_error : plan->error;
    const bool has_info = !peer_error && plan->operands[INFO].use == WRITTEN;
    const double epsilon = is_single(p->spec.type) ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    const arena before = *p->host;
    for (int k = 0; k < SAMPLES && k < p->count; k++) {
        const int index = k == 0   ? 0
                          : k == 1 ? p->count - 1
                                   : (int)(random_bits(SAMPLE_STREAM, k) % p->count);
        const sample s = {p, index, p->host};
        const int info = has_info ? (int)creal(load(&s, INFO, AFTER).at[0]) : 0;
        const double ratio = error(&s) / epsilon;
        arena_rewind(p->host, &before);
        if (info != 0 || !(ratio < MAX_RATIO)) {
            snprintf(fault, FAULT_SIZE,
                     "wrong result: member %d of %d, with %d rows, has test ratio %.3g and info %d", index,
                     p->count, problem_size(p, M, index), ratio, info);
            return false;
        }
    }
    return true;
}
