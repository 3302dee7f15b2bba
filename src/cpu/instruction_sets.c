#include "cpu/instruction_sets.h"

#include <stdlib.h>
#include <strings.h>

#define DECLARE_FAMILY(name, kernels, set)                                                                   \
    extern const struct kernels name##_##set##_s, name##_##set##_d, name##_##set##_c, name##_##set##_z;
#define DECLARE_KERNELS(set) CPU_FAMILIES(DECLARE_FAMILY, set) extern const kernel fill_##set
#define BY_TYPE(name, kernels, set)                                                                          \
    .name = {[SHEAF_F32] = SHEAF_WITH_S ? &name##_##set##_s : NULL,                                          \
             [SHEAF_F64] = SHEAF_WITH_D ? &name##_##set##_d : NULL,                                          \
             [SHEAF_C64] = SHEAF_WITH_C ? &name##_##set##_c : NULL,                                          \
             [SHEAF_C128] = SHEAF_WITH_Z ? &name##_##set##_z : NULL},
#define TABLES(set) CPU_FAMILIES(BY_TYPE, set).fill = &fill_##set

DECLARE_KERNELS(avx512);
DECLARE_KERNELS(avx2);
DECLARE_KERNELS(baseline);

#ifdef __x86_64__
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
}
#endif

static bool always(void)
{
    return true;
}

/* Widest first. */
static const instruction_set sets[] = {
#ifdef __x86_64__
    {"avx512", "CPU with AVX-512", has_avx512, TABLES(avx512)},
    {"avx2", "CPU with AVX2", has_avx2, TABLES(avx2)},
#endif
    {"baseline", "CPU with baseline 128-bit vectors", always, TABLES(baseline)},
};

sheaf_status choose_instruction_set(sheaf_context *ctx, const instruction_set **chosen)
{
    const char *wanted = getenv("SHEAF_ISA");
    const bool any = !wanted || !*wanted;
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        if (any ? !sets[i].supported() : strcasecmp(wanted, sets[i].name) != 0)
            continue;
        if (!sets[i].supported())
            return fail(ctx, SHEAF_NO_DEVICE, "SHEAF_ISA is %s, but this processor lacks those instructions",
                        sets[i].name);
        *chosen = &sets[i];
        return SHEAF_OK;
    }
    return fail(ctx, SHEAF_NO_DEVICE,
                "SHEAF_ISA is \"%.40s\", but must be baseline or, on x86-64, avx2 or avx512", wanted);
}
