/* Loops in assembly, which do the same on each architecture. Every round ends with a decrement and a taken branch. */
#ifndef VALIDATION_TESTS_LOOPS_H
#define VALIDATION_TESTS_LOOPS_H

#include "validation_tests/arena.h"

#if defined(__GNUC__) && defined(__LP64__) && defined(__x86_64__)
#define LOOPS_X86_64
#elif defined(__GNUC__) && defined(__LP64__) && defined(__AARCH64EL__)
#define LOOPS_AARCH64
#endif

/* What else is in a round. */
enum loop {
    LOOP_ADDITIONS,     /* 98 integer additions */
    LOOP_CHAIN,         /* 100 additions of one cycle, each of which waits for the last */
    LOOP_BRANCHES,      /* a comparison; 4 taken, 3 untaken and 2 unconditional branches */
    LOOP_RANDOM_BRANCH, /* a branch that is taken at random, and one that never is */
    LOOP_MEMORY,        /* 7 loads and 3 stores, each in a line of its own */
    LOOP_BARRIERS,      /* 3 memory barriers */
    LOOP_CHASE,         /* a load from the arena's next place */
    LOOP_SCATTER,       /* a store to the arena's next place */
    LOOP_DIVISIONS,     /* 3 divisions and 2 square roots, scalar and double */
    LOOP_FMA_SINGLE,    /* 4 fused multiply-adds on 128 bits */
    LOOP_FMA_DOUBLE,
    LOOP_SINGLE, /* this and the rest: 5 additions and 3 multiplications, scalar or on that many bits */
    LOOP_DOUBLE,
    LOOP_SINGLE_128,
    LOOP_DOUBLE_128,
    LOOP_SINGLE_256,
    LOOP_DOUBLE_256,
    LOOP_SINGLE_512,
    LOOP_DOUBLE_512,
    LOOP_COUNT
};

typedef void loop_function(long rounds, struct arena *arena);

/* NULL if this CPU lacks the instructions. */
loop_function *loop_for(enum loop loop);

#define TIMES(count, instructions) ".rept " #count "\n" instructions "\n.endr\n"

#define DEFINE_LOOP(name, assembly, ...)                                                                               \
    static void name(long rounds, struct arena *arena)                                                                 \
    {                                                                                                                  \
        __asm__ volatile(assembly                                                                                      \
                         : [rounds] "+&r"(rounds), [at] "+&r"(arena->position)                                         \
                         : [memory] "r"(arena->memory), [mask] "r"(arena->mask), [step] "r"(arena->step),              \
                           [multiplier] "r"(MULTIPLIER)                                                                \
                         : "cc", "memory", __VA_ARGS__);                                                               \
    }

/* Each architecture's file calls its loops by these names. */
#define LOOPS_BY_NAME                                                                                                  \
    {                                                                                                                  \
        additions, chain, branches, random_branch, memory, barriers, chase, scatter, divisions, fma_single,            \
            fma_double, single_scalar, double_scalar, single_128, double_128, single_256, double_256, single_512,      \
            double_512                                                                                                 \
    }

#endif
