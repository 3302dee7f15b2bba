#include "krylov/refine.h"

#include <string.h>

sheaf_status refine(const refinement *r)
{
    for (int64_t round = 0; round < r->most_rounds && memchr(r->busy, true, (size_t)r->count); round++) {
        TRY(r->correct(r->user));
        for (int64_t i = 0; i < r->count; i++) {
            system_error *e = &r->errors[i];
            e->improved = r->busy[i] && e->of_trial < e->of_x;
            r->busy[i] = e->improved && e->of_trial < r->gain * e->of_x && e->of_trial > r->enough;
        }
        TRY(r->accept(r->user));
    }
    return SHEAF_OK;
}
