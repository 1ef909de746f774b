#include "validation_tests/loops.h"

#ifdef LOOPS_AARCH64

#include <sys/prctl.h>

enum { GET_SVE_LENGTH = 51, SVE_LENGTH_MASK = 0xffff }; /* older headers lack PR_SVE_GET_VL */

// clang-format off
#define LOOP(name, before, round) \
    DEFINE_LOOP(name, before "\n.p2align 6\n1:\n" round "\nsubs %[rounds], %[rounds], 1\nb.ne 1b", \
                "x9", "x10", "v0", "v1", "v2")

#define ZEROS "movi v0.16b, 0\nmovi v1.16b, 0\nmovi v2.16b, 0"
#define ARITHMETIC(name, add, multiply) LOOP(name, ZEROS, TIMES(5, add) TIMES(3, multiply))

LOOP(empty, "", "")
LOOP(additions, "", TIMES(49, "add x9, x9, %[step]\nadd x10, x10, %[step]"))

/* Nothing runs beside the chain, so that it also holds in an emulator that takes a cycle for each instruction. */
LOOP(chain, "", TIMES(100, "add x9, x9, x9"))

/* A branch to the next instruction may not count as taken, so each skips some padding. */
LOOP(taken, "", "cmp %[mask], %[step]\n" TIMES(8, "b.ne 2f\nbrk 0\n.p2align 4\n2:"))
LOOP(untaken, "", "cmp %[mask], %[step]\n" TIMES(8, "b.eq 1b"))
LOOP(jumps, "", TIMES(8, "b 2f\nbrk 0\n.p2align 4\n2:"))

LOOP(random_branch, "",
     "madd %[at], %[at], %[multiplier], %[step]\ntbnz %[at], 63, 2f\nnop\n2: cbz %[step], 1b")

LOOP(loads, "", EACH_LINE("ldr x9, [%[memory], \\offset]"))
LOOP(stores, "", EACH_LINE("str %[step], [%[memory], \\offset]"))
LOOP(reserved_store, "", "ldxr x9, [%[memory]]\nstxr w10, x9, [%[memory]]")
LOOP(unreserved_store, "clrex", "stxr w10, %[step], [%[memory]]")
LOOP(barriers, "", TIMES(3, "dmb ish"))
LOOP(chase, "", "ldr %[at], [%[memory], %[at]]")
LOOP(scatter, "", "madd %[at], %[at], %[multiplier], %[step]\nand %[at], %[at], %[mask]\nstr %[at], [%[memory], %[at]]")

LOOP(sums, ZEROS, TIMES(64, "fadd d1, d0, d0"))
LOOP(products, ZEROS, TIMES(64, "fmul d1, d0, d0"))
LOOP(divisions, "fmov d0, 2.0", TIMES(8, "fdiv d1, d0, d0"))
LOOP(roots, "fmov d0, 2.0", TIMES(8, "fsqrt d1, d0"))
LOOP(fma_single, ZEROS, TIMES(4, "fmla v1.4s, v0.4s, v0.4s"))
LOOP(fma_double, ZEROS, TIMES(4, "fmla v1.2d, v0.2d, v0.2d"))
ARITHMETIC(single_scalar, "fadd s1, s0, s0", "fmul s2, s0, s0")
ARITHMETIC(double_scalar, "fadd d1, d0, d0", "fmul d2, d0, d0")
ARITHMETIC(single_128, "fadd v1.4s, v0.4s, v0.4s", "fmul v2.4s, v0.4s, v0.4s")
ARITHMETIC(double_128, "fadd v1.2d, v0.2d, v0.2d", "fmul v2.2d, v0.2d, v0.2d")

/* The same on z1, z2 and z0, as numbers for assemblers that lack SVE. Their width is that of the CPU's vectors. */
ARITHMETIC(single_sve, ".inst 0x65800001", ".inst 0x65800802")
ARITHMETIC(double_sve, ".inst 0x65c00001", ".inst 0x65c00802")
#define single_256 single_sve
#define double_256 double_sve
#define single_512 single_sve
#define double_512 double_sve

loop_function *loop_for(enum loop loop)
// clang-format on
{
    static loop_function *const functions[] = LOOPS_BY_NAME;
    int sve_bits = 8 * (prctl(GET_SVE_LENGTH, 0, 0, 0, 0) & SVE_LENGTH_MASK);

    return loop < LOOP_SINGLE_256 || sve_bits == (loop < LOOP_SINGLE_512 ? 256 : 512) ? functions[loop] : NULL;
}

#endif
