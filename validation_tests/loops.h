/* Loops in assembly, which do the same on each architecture. Every round ends with a decrement and a taken branch. */
#ifndef VALIDATION_TESTS_LOOPS_H
#define VALIDATION_TESTS_LOOPS_H

#include "validation_tests/arena.h"

/* RETURN_INSTRUCTION is defined where there are loops. */
#if defined(__GNUC__) && defined(__LP64__) && defined(__x86_64__)
#define LOOPS_X86_64
#define RETURN_INSTRUCTION 0xccccccc3
#elif defined(__GNUC__) && defined(__LP64__) && defined(__AARCH64EL__)
#define LOOPS_AARCH64
#define RETURN_INSTRUCTION 0xd65f03c0
#elif defined(__GNUC__) && defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define LOOPS_POWER
#define RETURN_INSTRUCTION 0x4e800020
#elif defined(__GNUC__) && defined(__LP64__) && defined(__riscv_float_abi_double) && defined(__riscv_atomic)
#define LOOPS_RISCV64
#define RETURN_INSTRUCTION 0x00008067
#endif

/* What else is in a round. */
enum loop {
    LOOP_EMPTY,
    LOOP_ADDITIONS,     /* 98 integer additions */
    LOOP_CHAIN,         /* 100 additions, each of which waits for the last */
    LOOP_TAKEN,         /* 8 conditional branches that are taken */
    LOOP_UNTAKEN,       /* 8 that are not */
    LOOP_JUMPS,         /* 8 unconditional ones */
    LOOP_RANDOM_BRANCH, /* a branch that is taken at random, and one that never is */
    LOOP_LOADS,         /* 8 loads, each from a line of its own */
    LOOP_STORES,
    LOOP_BARRIERS,         /* 3 memory barriers */
    LOOP_RESERVED_STORE,   /* a load that reserves its address, and a conditional store to it */
    LOOP_UNRESERVED_STORE, /* a conditional store that fails */
    LOOP_CHASE,            /* a load from the arena's next place */
    LOOP_SCATTER,          /* a store to the arena's next place */
    LOOP_SUMS,             /* scalar and double: 64 of these two, and 8 of the next two */
    LOOP_PRODUCTS,
    LOOP_DIVISIONS,
    LOOP_ROOTS,
    LOOP_SINGLE, /* 5 additions and 3 multiplications, scalar or on that many bits */
    LOOP_DOUBLE,
    LOOP_SINGLE_128,
    LOOP_DOUBLE_128,
    LOOP_FMA_SINGLE, /* 4 fused multiply-adds on 128 bits */
    LOOP_FMA_DOUBLE,
    LOOP_SINGLE_256,
    LOOP_DOUBLE_256,
    LOOP_SINGLE_512,
    LOOP_DOUBLE_512,
    LOOP_CALLS /* a call of the arena's next place; this one is in C */
};

typedef void loop_function(long rounds, struct arena *arena);

/* NULL if this CPU lacks the instructions. */
loop_function *loop_for(enum loop loop);

/* On POWER, r0 in an address stands for 0. */
#ifdef LOOPS_POWER
#define ADDRESS_REGISTER "b"
#else
#define ADDRESS_REGISTER "r"
#endif

#define TIMES(count, instructions) ".rept " #count "\n" instructions "\n.endr\n"

#define DEFINE_LOOP(name, assembly, ...)                                                                               \
    static void name(long rounds, struct arena *arena)                                                                 \
    {                                                                                                                  \
        __asm__ volatile(assembly                                                                                      \
                         : [rounds] "+&r"(rounds), [at] "+&r"(arena->position)                                         \
                         : [memory] ADDRESS_REGISTER(arena->memory), [mask] "r"(arena->mask), [step] "r"(arena->step), \
                           [multiplier] "r"(MULTIPLIER)                                                                \
                         : "cc", "memory", __VA_ARGS__);                                                               \
    }

/* Each architecture's file calls its loops by these names, or defines a name as NULL. */
#define LOOPS_BY_NAME                                                                                                  \
    {                                                                                                                  \
        empty, additions, chain, taken, untaken, jumps, random_branch, loads, stores, barriers, reserved_store,        \
            unreserved_store, chase, scatter, sums, products, divisions, roots, single_scalar, double_scalar,          \
            single_128, double_128, fma_single, fma_double, single_256, double_256, single_512, double_512             \
    }

#define EACH_LINE(instruction) ".irp offset, 0, 256, 512, 768, 1024, 1280, 1536, 1792\n" instruction "\n.endr\n"

#endif
