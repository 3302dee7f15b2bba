/* The CPU's copies between precisions. */
#ifndef SHEAF_CPU_CONVERT_H
#define SHEAF_CPU_CONVERT_H

#include "cpu/spread.h"
#include "steps/convert.h"

/* A band of rows at a time, which stays in the cache in either order of storage. */
static void run_convert(const void *task, const share *work)
{
    enum { HEIGHT = 128 };
    for (int64_t i = work->first; i < work->end; i++) {
        const conversion c = conversion_of(task, i);
        for (int64_t top = 0; top < c.rows; top += HEIGHT)
            for (int32_t j = 0; j < c.cols; j++)
                convert_rows(task, i, &c, j, top, min64(top + HEIGHT, c.rows), 1);
    }
}

static sheaf_status convert(sheaf_context *ctx, const convert_task *t)
{
    return spread(ctx, &(kernel){.run = run_convert}, t, &t->selection, (double)t->to.rows * t->to.cols, 0);
}

#endif
