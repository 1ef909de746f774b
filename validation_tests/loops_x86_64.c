#include "validation_tests/loops.h"

#ifdef LOOPS_X86_64

// clang-format off
#define LOOP(name, before, round, after) \
    DEFINE_LOOP(name, before "\n.p2align 6\n1:\n" round "\ndec %[rounds]\njnz 1b\n" after, \
                "rax", "rdx", "xmm0", "xmm1", "xmm2")

#define ZEROS "xorps %%xmm0, %%xmm0\nxorps %%xmm1, %%xmm1\nxorps %%xmm2, %%xmm2"
#define AVX_ZEROS "vxorps %%xmm0, %%xmm0, %%xmm0\nvxorps %%xmm1, %%xmm1, %%xmm1\nvxorps %%xmm2, %%xmm2, %%xmm2"
#define SSE(name, type) \
    LOOP(name, ZEROS, TIMES(5, "add" type " %%xmm0, %%xmm1") TIMES(3, "mul" type " %%xmm0, %%xmm2"), "")
#define AVX(name, type, r) \
    LOOP(name, AVX_ZEROS, \
         TIMES(5, "vadd" type " %%" r "0, %%" r "0, %%" r "1") TIMES(3, "vmul" type " %%" r "0, %%" r "0, %%" r "2"), \
         "vzeroupper")

LOOP(empty, "", "", "")
LOOP(additions, "", TIMES(49, "add %[step], %%rax\nadd %[step], %%rdx"), "")

/* Some cores add a constant in no time, so the addend is a register. The nops set cycles apart from instructions. */
LOOP(chain, "", TIMES(50, "add %%rax, %%rax\nadd %%rax, %%rax\nnop"), "")

/* A branch to the next instruction may not count as taken, so each skips some padding. */
LOOP(taken, "", "cmp %[step], %[mask]\n" TIMES(8, "jne 2f\nud2\n.p2align 4\n2:"), "")
LOOP(untaken, "", "cmp %[step], %[mask]\n" TIMES(8, "je 1b"), "")
LOOP(jumps, "", TIMES(8, "jmp 2f\nud2\n.p2align 4\n2:"), "")

LOOP(random_branch, "",
     "imul %[multiplier], %[at]\nadd %[step], %[at]\njs 2f\nnop\n2: cmp %[step], %[mask]\nje 1b", "")

LOOP(loads, "", EACH_LINE("add \\offset(%[memory]), %%rax"), "")
LOOP(stores, "", EACH_LINE("mov %[step], \\offset(%[memory])"), "")
#define reserved_store NULL
#define unreserved_store NULL
LOOP(barriers, "", TIMES(3, "mfence"), "")
LOOP(chase, "", "mov (%[memory], %[at]), %[at]", "")
LOOP(scatter, "", "imul %[multiplier], %[at]\nadd %[step], %[at]\nand %[mask], %[at]\nmov %[at], (%[memory], %[at])", "")

LOOP(sums, ZEROS, TIMES(64, "addsd %%xmm0, %%xmm1"), "")
LOOP(products, ZEROS, TIMES(64, "mulsd %%xmm0, %%xmm1"), "")
LOOP(divisions, ZEROS "\ncvtsi2sd %[step], %%xmm0", TIMES(8, "divsd %%xmm0, %%xmm1"), "")
LOOP(roots, ZEROS "\ncvtsi2sd %[step], %%xmm0", TIMES(8, "sqrtsd %%xmm0, %%xmm1"), "")
LOOP(fma_single, AVX_ZEROS, TIMES(4, "vfmadd231ps %%xmm0, %%xmm0, %%xmm1"), "")
LOOP(fma_double, AVX_ZEROS, TIMES(4, "vfmadd231pd %%xmm0, %%xmm0, %%xmm1"), "")
SSE(single_scalar, "ss")
SSE(double_scalar, "sd")
SSE(single_128, "ps")
SSE(double_128, "pd")
AVX(single_256, "ps", "ymm")
AVX(double_256, "pd", "ymm")
AVX(single_512, "ps", "zmm")
AVX(double_512, "pd", "zmm")

loop_function *loop_for(enum loop loop)
// clang-format on
{
    static loop_function *const functions[] = LOOPS_BY_NAME;

    if ((loop >= LOOP_SINGLE_512 && !__builtin_cpu_supports("avx512f")) ||
        (loop >= LOOP_SINGLE_256 && !__builtin_cpu_supports("avx")) ||
        ((loop == LOOP_FMA_SINGLE || loop == LOOP_FMA_DOUBLE) && !__builtin_cpu_supports("fma")))
        return NULL;
    return functions[loop];
}

#endif
