/* sheaf-bench: times Sheaf beside its peers. */
#include "harness/testbed.h"
#include "peers/cpu/blas.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* OPENBLAS_CORETYPE can slow the peers, and OpenBLAS has read it before main starts. */
static void restart_without_coretype(char **argv)
{
    if (!getenv("OPENBLAS_CORETYPE"))
        return;
    unsetenv("OPENBLAS_CORETYPE");
    execvp(argv[0], argv);
    quit(EXIT_RESOURCES, "cannot restart without OPENBLAS_CORETYPE: %s", strerror(errno));
}

static const family *family_of(const char *word)
{
    const family *const others[] = {&magma_family, &sparse_family, &direct_family, &hmatrix_family, NULL};
    for (const family *const *kind = others; *kind; kind++)
        if (read_one_of(&word, (*kind)->prefixes) >= 0)
            return *kind;
    return &dense_family;
}

static void select_cases(testbed *bed)
{
    const options *o = &bed->options;
    for (int i = 0; i < o->word_count; i++) {
        const family *kind = family_of(o->words[i]);
        if (kind != &dense_family && o->dense_option)
            quit(EXIT_USAGE, "--%s is for dense cases, and '%s' is none", o->dense_option, o->words[i]);
        kind->select(bed, o->words[i]);
    }
    if (o->latency || o->word_count == 0)
        dense_family.select(bed, o->latency ? "dsolve/4:call" : "*");
}

static void run_cases(testbed *bed)
{
    const char *mkl = bed->options.mkl;
    if (!bed->on_gpu && mkl && mkl[0])
        bed->mkl = mkl_open(mkl);
    testbed_open(bed);
    for (int i = 0; i < bed->cases.count; i++)
        testbed_run(bed, family_of(bed->cases.names[i]), bed->cases.names[i]);
    testbed_close(bed);
    if (bed->failures > 0)
        printf("%d FAILED\n", bed->failures);
}

int main(int argc, char **argv)
{
    restart_without_coretype(argv);
    static testbed bed;
    bed.options = parse_options(argc, argv);
    bed.ctx = open_device(bed.options.device);
    bed.on_gpu = !is_cpu(bed.ctx);
    select_cases(&bed);
    if (bed.options.list)
        for (int i = 0; i < bed.cases.count; i++)
            puts(bed.cases.names[i]);
    else
        run_cases(&bed);
    free(bed.cases.names);
    sheaf_destroy(bed.ctx);
    return bed.failures > 0 ? EXIT_WRONG : EXIT_SUCCESS;
}
