/* What bounds threads and memory: the context's number, the affinity and control groups. */
#define _GNU_SOURCE /* NOLINT: sched_setaffinity */
#include "support/harness.h"

#include "cpu/vendor/blas.h"
#include "cpu/vendor/blas_threads.h"
#include "runtime/limits.h"
#include <ftw.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void blas_threads(const test *self)
{
    assert_true(dependency_open(&blas_library));
    const thread_control control = find_thread_control(&blas_library);
    int (*const get)(void) = control.get;
    if (!get)
        skip_because("this BLAS has no control of its threads");
    const int usual = get();
    control.set(3);
    const int programs = get(), bounds[] = {8, 2, 1};
    for (int i = 0; i < LENGTH(bounds); i++) {
        expect(!sheaf_set_threads(self->ctx, bounds[i]) && !blas_enter(self->ctx), "the BLAS did not open");
        expect(get() == min32(bounds[i], programs), "the BLAS has %d threads under %d", get(), bounds[i]);
    }
    for (int i = 0; i < LENGTH(bounds); i++) {
        expect(get() == 1, "the bound ended while a call was under way");
        blas_leave();
    }
    expect(get() == programs, "the program's %d threads have become %d", programs, get());
    control.set(usual);
}

/* The product has too much work for one call of the BLAS, and its sums are cut. The BLAS keeps to one thread,
 * so that only Sheaf could change a bit. */
static void blas_parts(const test *self)
{
    enum { SIDE = 512, TERMS = 4200 };
    assert_true(dependency_open(&blas_library));
    const thread_control control = find_thread_control(&blas_library);
    if (!control.get)
        skip_because("this BLAS has no control of its threads");
    random_state rng = random_state_for(self);
    const size_t count = 2 * (size_t)SIDE * TERMS, bytes = sizeof(float[2]) * SIDE * SIDE;
    float *values = scratch(count * sizeof *values), *results[] = {scratch(bytes), scratch(bytes)};
    for (size_t i = 0; i < count; i++)
        values[i] = (float)draw_below(&rng, 1000) / 999;
    const sheaf_batch a = sheaf_batch_strided(self->type, values, SIDE, TERMS, 1);
    const int usual = control.get();
    control.set(1);
    for (int k = 0; k < LENGTH(results); k++) {
        const sheaf_batch c = sheaf_batch_strided(self->type, results[k], SIDE, SIDE, 1);
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, k ? 16 : 1));
        expect_ok(self->ctx, sheaf_gemm(self->ctx, SHEAF_NO_TRANS, SHEAF_TRANS, sheaf_real(1), &a, &a,
                                        sheaf_real(0), &c));
    }
    control.set(usual);
    expect(!memcmp((char *)results[0], (char *)results[1], bytes), "the bits depend on the threads");
}

static void affinity(const test *self)
{
    if (getenv("OMP_NUM_THREADS") || omp_get_num_places())
        skip_because("OpenMP's variables set the threads");
    cpu_set_t usual, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_true(!sched_getaffinity(0, sizeof usual, &usual) && !sched_setaffinity(0, sizeof one, &one));
    expect_ok(self->ctx, sheaf_set_threads(self->ctx, 0));
    expect(sheaf_threads(self->ctx) == 1, "the default is %d threads", sheaf_threads(self->ctx));
    assert_int_equal(sched_setaffinity(0, sizeof usual, &usual), 0);
}

static void put(const char *root, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void expect_limits(const char *root, int32_t processors, int64_t bytes)
{
    expect(cgroup_processors(root) == processors, "%d processors, not %d", cgroup_processors(root),
           processors);
    expect(cgroup_free_bytes(root) == bytes, "%lld bytes are free, not %lld",
           (long long)cgroup_free_bytes(root), (long long)bytes);
}

static void cgroups(const test *self)
{
    (void)self;
    char root[] = "/tmp/sheaf-cgroups-XXXXXX";
    assert_non_null(mkdtemp(root));
    expect_limits(root, INT32_MAX, INT64_MAX);

    put(root, "proc/self/cgroup", "0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    expect_limits(root, INT32_MAX, INT64_MAX);
    put(root, "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    put(root, "sys/fs/cgroup/job/memory.max", "9000\n");
    put(root, "sys/fs/cgroup/job/memory.current", "5000\n");
    put(root, "sys/fs/cgroup/job/memory.stat", "anon 4000\ninactive_file 300\nactive_file 20\n");
    expect_limits(root, 3, 4320);

    put(root, "proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n0::/\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    expect_limits(root, INT32_MAX, INT64_MAX);
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
    put(root, "sys/fs/cgroup/memory/memory.usage_in_bytes", "7100\n");
    expect_limits(root, 1, 0);
    put(root, "sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 600\n");
    expect_limits(root, 1, 500);
    expect(!nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), "%s cannot be removed", root);
}

void add_limit_tests(void)
{
    if (settings.device != ON_CPU)
        return;
    add_test("process", "blas-threads", SHEAF_I32, blas_threads);
    if (!settings.small)
        add_typed(NULL, "process", "blas-parts", SHEAF_C64, blas_parts);
    add_test("process", "affinity", SHEAF_I32, affinity);
    add_test("process", "cgroups", SHEAF_I32, cgroups);
}
