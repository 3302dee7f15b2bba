/* sheaf convert IN OUT. */
#include "algebra.h"
#include "files/output.h"
#include "job/device.h"
#include "process/progress.h"

static bool convert(job *work, algebra *all)
{
    const sheaf_sparse *a = operand_sparse(&all->a);
    if (!algebra_prepare(work, all))
        return false;
    progress_stage("converting");
    /* Only SciPy's file needs an array as long as the matrix is high. */
    const bool needs_starts = all->writes_sparse && output_format(work->given->output) == IO_NPZ;
    if (!a)
        algebra_copy(&all->a, &all->dense);
    else if (!device_place(work, a, needs_starts ? SHEAF_CSR : SHEAF_COO, SHEAF_NO_TRANS, &all->sparse) ||
             !device_fetch(work, &all->sparse))
        return false;
    return algebra_write(work, all);
}

bool run_convert(job *work)
{
    return algebra_run(work, convert);
}
