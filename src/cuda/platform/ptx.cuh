/* The instructions that CUDA C++ has no name for. No other file has PTX. */
#pragma once

#include "cuda/platform/warp.cuh"

/* Arithmetic. The approximations start a Newton iteration, and take subnormal numbers for 0. */

DEVICE float approximate_reciprocal(float x)
{
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return guess;
}

DEVICE double approximate_reciprocal(double x)
{
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    return guess;
}

DEVICE double approximate_inverse_root(double x)
{
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    return guess;
}

/* `length` bits from bit `first` on, as far as they fit. */
DEVICE unsigned bit_range(int first, int length)
{
    unsigned mask;
    asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(mask) : "r"(first), "r"(length));
    return mask;
}

/* start + step·k for a small k, as one multiply-add. Left to itself, the compiler makes a chain of 64-bit
 * sums. */
template <typename T>
DEVICE T *stepped(T *start, int step, int k)
{
    int64_t bytes;
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(bytes) : "r"(step), "r"(k * int(sizeof(T))));
    return (T *)((const char *)start + bytes);
}

/* sum += a·b for a 16×8 block over four steps of k. */
DEVICE void tensor_product(double &top0, double &top1, double &bottom0, double &bottom1, double a_top,
                           double a_bottom, double b)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3},{%4,%5},{%6},{%0,%1,%2,%3};"
        : "+d"(top0), "+d"(top1), "+d"(bottom0), "+d"(bottom1)
        : "d"(a_top), "d"(a_bottom), "d"(b));
#else
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%4},{%6},{%0,%1};\n"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3},{%5},{%6},{%2,%3};"
        : "+&d"(top0), "+&d"(top1), "+&d"(bottom0), "+&d"(bottom1)
        : "d"(a_top), "d"(a_bottom), "d"(b));
#endif
}

/* These keep the compiler from moving x's computation down to its use, or from sharing it with an equal one.
 */

DEVICE float computed_now(float x)
{
    asm volatile("" : "+f"(x));
    return x;
}

DEVICE double computed_now(double x)
{
    asm volatile("" : "+d"(x));
    return x;
}

DEVICE int computed_now(int x)
{
    asm volatile("" : "+r"(x));
    return x;
}

DEVICE int64_t computed_now(int64_t x)
{
    asm volatile("" : "+l"(x));
    return x;
}

/* Memory. */

/* Starts a copy from global to shared memory. await_copies ends those of the calling thread. */
template <typename T>
DEVICE void start_copy(T *to, const T *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(unsigned(__cvta_generic_to_shared(to))),
                 "l"(from), "n"(sizeof(T))
                 : "memory");
}

/* The same if `wanted`; else `from` is not read, and a zero arrives. */
template <typename T>
DEVICE void start_copy_or_zero(T *to, const T *from, bool wanted)
{
    asm volatile(
        "{ .reg .pred skip; setp.eq.b32 skip, %3, 0; cp.async.ca.shared.global [%0], [%1], %2, skip; }" ::"r"(
            unsigned(__cvta_generic_to_shared(to))),
        "l"(from), "n"(sizeof(T)), "r"(int(wanted))
        : "memory");
}

DEVICE void await_copies()
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}

/* The copies started since the last call become a group. */
DEVICE void end_copy_group()
{
    asm volatile("cp.async.commit_group;" ::: "memory");
}

/* Ends all groups of the calling thread but the latest. */
DEVICE void await_older_copy_groups()
{
    asm volatile("cp.async.wait_group 1;" ::: "memory");
}

DEVICE void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

DEVICE void prefetch_to_l1(const void *address)
{
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

/* Both are multiples of 16. */
DEVICE void prefetch_range([[maybe_unused]] uintptr_t start, [[maybe_unused]] unsigned bytes)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes));
#endif
}

/* Order among threads, blocks and kernels. */

DEVICE int acquire(const int *count)
{
    int seen;
    asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(seen) : "l"(count) : "memory");
    return seen;
}

DEVICE void release(int *count, int value)
{
    asm volatile("st.release.gpu.global.s32 [%0], %1;" ::"l"(count), "r"(value) : "memory");
}

DEVICE void add_and_release(int *count, int value)
{
    asm volatile("red.release.gpu.global.add.s32 [%0], %1;" ::"l"(count), "r"(value) : "memory");
}

/* The block's barrier, which its warps may reach at different places. */
DEVICE void divergent_barrier()
{
    asm volatile("barrier.sync 0;" ::: "memory");
}

/* A barrier of the whole block, apart from that of __syncthreads. */
DEVICE void second_barrier()
{
    asm volatile("bar.sync 1;" ::: "memory");
}

DEVICE void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

DEVICE void await_last_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* A step may start in the tail of the one before, if it calls this first. So may the next in its own. */
DEVICE void follow_last_step()
{
    await_last_kernel();
    let_next_kernel_start();
}
