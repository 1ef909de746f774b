#include "validation_tests/workloads.h"

// clang-format off
#define WIDTHS(ID, name) \
    [ID##_SCALAR] = {name "_scalar", LOOP_##ID, IN_L1}, [ID##_128] = {name "_128", LOOP_##ID##_128, IN_L1}, \
    [ID##_256] = {name "_256", LOOP_##ID##_256, IN_L1}, [ID##_512] = {name "_512", LOOP_##ID##_512, IN_L1}, \
    [ID##_FMA] = {name "_fma", LOOP_FMA_##ID, IN_L1}
#define WALKS(ID, name, loop) \
    [ID##_IN_L1] = {name "_in_l1", loop, IN_L1}, [ID##_PAST_L1] = {name "_past_l1", loop, PAST_L1}, \
    [ID##_IN_L2] = {name "_in_l2", loop, IN_L2}, [ID##_PAST_L2] = {name "_past_l2", loop, PAST_L2}, \
    [ID##_IN_L3] = {name "_in_l3", loop, IN_L3}, [ID##_PAST_L3] = {name "_past_l3", loop, PAST_L3}, \
    [ID##_PAST_TLB] = {name "_past_tlb", loop, PAST_TLB}

const struct workload workloads[WORKLOADS] = {
    [EMPTY] = {"empty", LOOP_EMPTY, IN_L1},
    [ADDITIONS] = {"additions", LOOP_ADDITIONS, IN_L1},
    [CHAIN] = {"dependent_chain", LOOP_CHAIN, IN_L1},
    [TAKEN] = {"taken_branches", LOOP_TAKEN, IN_L1},
    [UNTAKEN] = {"untaken_branches", LOOP_UNTAKEN, IN_L1},
    [JUMPS] = {"jumps", LOOP_JUMPS, IN_L1},
    [RANDOM_BRANCH] = {"random_branch", LOOP_RANDOM_BRANCH, IN_L1},
    [LOADS] = {"loads", LOOP_LOADS, IN_L1},
    [STORES] = {"stores", LOOP_STORES, IN_L1},
    [BARRIERS] = {"barriers", LOOP_BARRIERS, IN_L1},
    [RESERVED_STORES] = {"reserved_stores", LOOP_RESERVED_STORE, IN_L1},
    [UNRESERVED_STORES] = {"refused_stores", LOOP_UNRESERVED_STORE, IN_L1},
    [SUMS] = {"sums", LOOP_SUMS, IN_L1},
    [PRODUCTS] = {"products", LOOP_PRODUCTS, IN_L1},
    [DIVISIONS] = {"divisions", LOOP_DIVISIONS, IN_L1},
    [ROOTS] = {"roots", LOOP_ROOTS, IN_L1},
    WIDTHS(SINGLE, "single"),
    WIDTHS(DOUBLE, "double"),
    WALKS(LOADS, "loads", LOOP_CHASE),
    WALKS(STORES, "stores", LOOP_SCATTER),
    WALKS(CALLS, "calls", LOOP_CALLS),
};
// clang-format on

#ifdef RETURN_INSTRUCTION

static void calls(long rounds, struct arena *arena)
{
    uint64_t at = arena->position;

    while (rounds-- > 0) {
        at = (at * MULTIPLIER + arena->step) & arena->mask;
        ((void (*)(void))(uintptr_t)(arena->memory + at))();
    }
    arena->position = at;
}

const char *workload_prepare(const struct workload *workload, struct arena *arena, loop_function **loop)
{
    *loop = workload->loop == LOOP_CALLS ? calls : loop_for(workload->loop);
    if (!*loop)
        return "this CPU lacks the workload's instructions";

    const char *obstacle = arena_open(arena, workload->footprint);
    if (!obstacle && workload->loop == LOOP_CALLS)
        obstacle = arena_make_code(arena, RETURN_INSTRUCTION);
    if (!obstacle)
        (*loop)(arena_places(arena), arena);
    return obstacle;
}

#else

const char *workload_prepare(const struct workload *workload, struct arena *arena, loop_function **loop)
{
    (void)workload, (void)arena, (void)loop;
    return "the workloads are written for x86-64, arm64, ppc64le and riscv64 only";
}

#endif
