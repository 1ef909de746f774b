#include "validation_tests/loops.h"

#ifdef LOOPS_POWER

// clang-format off
#define LOOP(name, before, round) \
    DEFINE_LOOP(name, before "\n.p2align 6\n1:\n" round "\naddic. %[rounds], %[rounds], -1\nbne 1b", \
                "r9", "r10", "xer", "cr1", "vs0", "vs1", "vs2")

#define ZEROS "xxlxor 0, 0, 0\nxxlxor 1, 1, 1\nxxlxor 2, 2, 2"
#define NOT_ZERO "mtvsrd 0, %[step]\nfcfid 0, 0"
#define ARITHMETIC(name, add, multiply) LOOP(name, ZEROS, TIMES(5, add " 1, 0, 0") TIMES(3, multiply " 2, 0, 0"))
#define NEXT_PLACE "mulld %[at], %[at], %[multiplier]\n"

LOOP(empty, "", "")
LOOP(additions, "", TIMES(49, "add 9, 9, %[step]\nadd 10, 10, %[step]"))
LOOP(chain, "", TIMES(100, "add 9, 9, 9"))

/* A branch to the next instruction may not count as taken, so each skips some padding. */
LOOP(taken, "", "cmpd 1, %[mask], %[step]\n" TIMES(8, "bne 1, 2f\ntrap\n.p2align 4\n2:"))
LOOP(untaken, "", "cmpd 1, %[mask], %[step]\n" TIMES(8, "beq 1, 1b"))
LOOP(jumps, "", TIMES(8, "b 2f\ntrap\n.p2align 4\n2:"))

/* A branch over one instruction would be turned into a predicate. */
LOOP(random_branch, "cmpd 1, %[mask], %[step]",
     NEXT_PLACE "add. %[at], %[at], %[step]\nblt 2f\nnop\nnop\n2: beq 1, 1b")

LOOP(loads, "", EACH_LINE("ld 9, \\offset(%[memory])"))
LOOP(stores, "", EACH_LINE("std %[step], \\offset(%[memory])"))
LOOP(reserved_store, "", "ldarx 9, 0, %[memory]\nstdcx. 9, 0, %[memory]")
LOOP(unreserved_store, "", "stdcx. %[step], 0, %[memory]")
LOOP(barriers, "", TIMES(3, "sync"))
LOOP(chase, "", "ldx %[at], %[memory], %[at]")
LOOP(scatter, "", NEXT_PLACE "add %[at], %[at], %[step]\nand %[at], %[at], %[mask]\nstdx %[at], %[memory], %[at]")

LOOP(sums, ZEROS, TIMES(64, "fadd 1, 0, 0"))
LOOP(products, ZEROS, TIMES(64, "fmul 1, 0, 0"))
LOOP(divisions, NOT_ZERO, TIMES(8, "fdiv 1, 0, 0"))
LOOP(roots, NOT_ZERO, TIMES(8, "fsqrt 1, 0"))
LOOP(fma_single, ZEROS, TIMES(4, "xvmaddasp 1, 0, 0"))
LOOP(fma_double, ZEROS, TIMES(4, "xvmaddadp 1, 0, 0"))
ARITHMETIC(single_scalar, "fadds", "fmuls")
ARITHMETIC(double_scalar, "fadd", "fmul")
ARITHMETIC(single_128, "xvaddsp", "xvmulsp")
ARITHMETIC(double_128, "xvadddp", "xvmuldp")
#define single_256 NULL
#define double_256 NULL
#define single_512 NULL
#define double_512 NULL

loop_function *loop_for(enum loop loop)
// clang-format on
{
    static loop_function *const functions[] = LOOPS_BY_NAME;

    return functions[loop];
}

#endif
