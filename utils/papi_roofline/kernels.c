/* The loops are C over GCC's vector types, written once and compiled for each instruction set. build.mk has this file
 * optimised, with fused multiply-adds and without instrumentation, whatever the flags of the build. */
#include "utils/papi_roofline/kernels.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

#define UNROLLED _Pragma("GCC unroll 32")

/* Read at run time, so that nothing can be worked out beforehand. It is too small to make any value grow far. */
static volatile double tiny = 1e-15;

enum { STEP = 8 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes
/* Enough independent chains to fill every pipeline, and few enough for the registers. */
#define ARITHMETIC(name, attributes, type, width, chains)                                                              \
    attributes static double name(void *data, size_t bytes, long long rounds)                                          \
    {                                                                                                                  \
        typedef type vector __attribute__((vector_size(width)));                                                       \
        vector sums[chains], factor = (vector){0} + (type)tiny;                                                        \
        (void)bytes;                                                                                                   \
        UNROLLED for (int i = 0; i < chains; i++) sums[i] = factor + (type)(i + 1);                                    \
        for (long long round = 0; round < rounds; round++) {                                                           \
            UNROLLED for (int i = 0; i < chains; i++) sums[i] += sums[i] * factor;                                     \
        }                                                                                                              \
        UNROLLED for (int i = 0; i < chains; i++)((volatile vector *)data)[i] = sums[i];                               \
        return 2.0 * chains * width / sizeof(type) * (double)rounds;                                                   \
    }

/* The statement sees x[i] in the first of `parts` equal parts of the data, and x[size + i] in the second. */
#define STREAM(name, attributes, width, parts, accesses, statement)                                                    \
    attributes static double name(void *data, size_t bytes, long long rounds)                                          \
    {                                                                                                                  \
        typedef double vector __attribute__((vector_size(width)));                                                     \
        const vector factor = (vector){0} + tiny;                                                                      \
        const size_t size = bytes / width / parts;                                                                     \
        (void)factor;                                                                                                  \
        for (long long round = 0; round < rounds; round++)                                                             \
            for (volatile vector *x = data; x < (vector *)data + size; x += STEP) {                                    \
                UNROLLED for (size_t i = 0; i < STEP; i++) statement;                                                  \
            }                                                                                                          \
        return (double)size * width * accesses * (double)rounds;                                                       \
    }

#define KERNELS(set, label, attributes, width, chains)                                                                 \
    ARITHMETIC(set##_doubles, attributes, double, width, chains)                                                       \
    ARITHMETIC(set##_singles, attributes, float, width, chains)                                                        \
    STREAM(set##_load, attributes, width, 1, 1, (void)x[i])                                                            \
    STREAM(set##_update, attributes, width, 1, 2, x[i] += factor)                                                      \
    STREAM(set##_triad, attributes, width, 2, 3, x[i] += factor * x[size + i])                                         \
    static const struct kernels set = {label, set##_doubles, set##_singles, {set##_load, set##_update, set##_triad}};
// NOLINTEND(bugprone-macro-parentheses)

#if defined(__x86_64__)
KERNELS(sse2, "SSE2", , 16, 12)
KERNELS(avx, "AVX", __attribute__((target("avx"))), 32, 12)
KERNELS(fused, "AVX with FMA", __attribute__((target("avx,fma"))), 32, 12)
KERNELS(avx512, "AVX-512", __attribute__((target("avx512f"))), 64, 24)

const struct kernels *widest_kernels(void)
{
    if (__builtin_cpu_supports("avx512f"))
        return &avx512;
    return !__builtin_cpu_supports("avx") ? &sse2 : __builtin_cpu_supports("fma") ? &fused : &avx;
}
#elif defined(__aarch64__)
KERNELS(neon, "NEON", , 16, 24)

/* SVE's vectors have no fixed size, and only some compilers offer them without a flag for the whole file. */
#define SVE(body) ".arch_extension sve\n ptrue p0.b\n" body
#define EACH_CHAIN(line) ".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" line "\n.endr\n"
#define CHAIN_REGISTERS                                                                                                \
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",      \
        "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31"

enum { SVE_CHAINS = 24, SVE_CAPABILITY = 1 << 22 };

static size_t sve_width(void)
{
    size_t width;

    __asm__(".arch_extension sve\n cntb %0" : "=r"(width));
    return width;
}

#define SVE_ARITHMETIC(name, type, lane)                                                                               \
    static double name(void *data, size_t bytes, long long rounds)                                                     \
    {                                                                                                                  \
        long long left = rounds;                                                                                       \
        (void)data, (void)bytes;                                                                                       \
        __asm__ volatile(                                                                                              \
            SVE("fmov z8." lane ", #0.125\n" EACH_CHAIN("fmov z\\n\\()." lane ", #1.0") "1:\n" EACH_CHAIN(             \
                "fmla z\\n\\()." lane ", p0/m, z8." lane ", z8." lane) "subs %0, %0, 1\n b.gt 1b")                     \
            : "+r"(left)                                                                                               \
            :                                                                                                          \
            : "cc", CHAIN_REGISTERS);                                                                                  \
        return 2.0 * SVE_CHAINS * (double)sve_width() / sizeof(type) * (double)rounds;                                 \
    }

SVE_ARITHMETIC(sve_doubles, double, "d")
SVE_ARITHMETIC(sve_singles, float, "s")

static double sve_load(void *data, size_t bytes, long long rounds)
{
    size_t steps = bytes / (STEP * sve_width());

    for (long long round = 0; round < rounds; round++) {
        size_t left = steps;
        void *at = data;

        __asm__ volatile(SVE("1:\n .irp n,0,1,2,3,4,5,6,7\n ld1d z\\n\\().d, p0/z, [%0, #\\n, mul vl]\n .endr\n"
                             "addvl %0, %0, 8\n subs %1, %1, 1\n b.gt 1b")
                         : "+r"(at), "+r"(left)
                         :
                         : "cc", "memory", CHAIN_REGISTERS);
    }
    return (double)(steps * STEP * sve_width()) * (double)rounds;
}

const struct kernels *widest_kernels(void)
{
    static const struct kernels sve = {"SVE", sve_doubles, sve_singles, {sve_load, neon_update, neon_triad}};

    return getauxval(AT_HWCAP) & SVE_CAPABILITY && sve_width() > 16 ? &sve : &neon;
}
#else
KERNELS(portable, "the compiler's 128-bit vectors", , 16, 12)

const struct kernels *widest_kernels(void)
{
    return &portable;
}
#endif
