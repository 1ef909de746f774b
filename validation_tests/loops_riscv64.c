#include "validation_tests/loops.h"

#ifdef LOOPS_RISCV64

// clang-format off
#define LOOP(name, before, round) \
    DEFINE_LOOP(name, before "\n.p2align 6\n1:\n" round "\naddi %[rounds], %[rounds], -1\nbnez %[rounds], 1b", \
                "t0", "t1", "ft0", "ft1", "ft2")

#define DOUBLE "fcvt.d.l ft0, %[step]"
#define ARITHMETIC(name, type) \
    LOOP(name, "fcvt." type ".l ft0, %[step]", \
         TIMES(5, "fadd." type " ft1, ft0, ft0") TIMES(3, "fmul." type " ft2, ft0, ft0"))
#define NEXT_PLACE "mul %[at], %[at], %[multiplier]\nadd %[at], %[at], %[step]\n"

LOOP(empty, "", "")
LOOP(additions, "", TIMES(49, "add t0, t0, %[step]\nadd t1, t1, %[step]"))
LOOP(chain, "", TIMES(100, "add t0, t0, t0"))

/* A branch to the next instruction may not count as taken, so each skips some padding. */
LOOP(taken, "", TIMES(8, "bnez %[step], 2f\nebreak\n.p2align 4\n2:"))
LOOP(untaken, "", TIMES(8, "beqz %[step], 1b"))
LOOP(jumps, "", TIMES(8, "j 2f\nebreak\n.p2align 4\n2:"))

/* Some cores turn a branch over one instruction into a predicate. */
LOOP(random_branch, "", NEXT_PLACE "bltz %[at], 2f\nnop\nnop\n2: beqz %[step], 1b")

LOOP(loads, "", EACH_LINE("ld t0, \\offset(%[memory])"))
LOOP(stores, "", EACH_LINE("sd %[step], \\offset(%[memory])"))
LOOP(reserved_store, "", "lr.d t0, (%[memory])\nsc.d t1, t0, (%[memory])")
LOOP(unreserved_store, "", "sc.d t1, %[step], (%[memory])")
LOOP(barriers, "", TIMES(3, "fence"))
LOOP(chase, "", "add t0, %[memory], %[at]\nld %[at], (t0)")
LOOP(scatter, "", NEXT_PLACE "and %[at], %[at], %[mask]\nadd t0, %[memory], %[at]\nsd %[at], (t0)")

LOOP(sums, DOUBLE, TIMES(64, "fadd.d ft1, ft0, ft0"))
LOOP(products, DOUBLE, TIMES(64, "fmul.d ft1, ft0, ft0"))
LOOP(divisions, DOUBLE, TIMES(8, "fdiv.d ft1, ft0, ft0"))
LOOP(roots, DOUBLE, TIMES(8, "fsqrt.d ft1, ft0"))
ARITHMETIC(single_scalar, "s")
ARITHMETIC(double_scalar, "d")
#define single_128 NULL
#define double_128 NULL
#define fma_single NULL
#define fma_double NULL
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
