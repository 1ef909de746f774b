#include "validation_tests/workloads.h"

#include "papi.h"

// clang-format off
#define OPERATIONS(precision, count) {PAPI_FP_OPS, count, EXACT}, {PAPI_##precision##_OPS, count, EXACT}
#define SCALAR(precision) OPERATIONS(precision, 8), {PAPI_FP_INS, 8, EXACT}
#define VECTOR(precision, lanes) \
    OPERATIONS(precision, 8 * (lanes)), {PAPI_FP_INS, 8, EXACT}, {PAPI_VEC_INS, 8, EXACT}, {PAPI_VEC_##precision, 8, EXACT}

/* Within a workload the counts differ from each other, so that a preset with a neighbour's definition fails. */
const struct workload workloads[] = {
    {"additions", LOOP_ADDITIONS, IN_L1,
     {{PAPI_TOT_INS, 100, EXACT}, {PAPI_TOT_IIS, 100, SPECULATIVE}, {PAPI_INT_INS, 99, SPECULATIVE}}},
    {"dependent_chain", LOOP_CHAIN, IN_L1, {{PAPI_TOT_CYC, 100, CYCLES}, {PAPI_REF_CYC, 1, TIMER}}},
    {"branches", LOOP_BRANCHES, IN_L1,
     {{PAPI_TOT_INS, 12, EXACT}, {PAPI_BR_INS, 10, EXACT}, {PAPI_BR_CN, 8, EXACT}, {PAPI_BR_TKN, 5, EXACT},
      {PAPI_BR_NTK, 3, EXACT}, {PAPI_BR_UCN, 2, EXACT}, {PAPI_BR_MSP, 0, SPECULATIVE}}},
    {"random_branch", LOOP_RANDOM_BRANCH, IN_L1, {{PAPI_BR_MSP, 0.5, SPECULATIVE}, {PAPI_BR_PRC, 2.5, SPECULATIVE}}},
    {"loads_and_stores", LOOP_MEMORY, IN_L1,
     {{PAPI_TOT_INS, 12, EXACT}, {PAPI_LD_INS, 7, EXACT}, {PAPI_SR_INS, 3, EXACT}, {PAPI_LST_INS, 10, EXACT},
      {PAPI_L1_DCA, 10, SPECULATIVE}, {PAPI_L1_DCH, 10, SPECULATIVE}, {PAPI_L1_DCR, 7, SPECULATIVE},
      {PAPI_L1_DCW, 3, SPECULATIVE}, {PAPI_L1_TCW, 3, SPECULATIVE}, {PAPI_L1_DCM, 0, DEMAND}}},
    {"barriers", LOOP_BARRIERS, IN_L1, {{PAPI_SYC_INS, 3, SPECULATIVE}}},

    {"single_scalar", LOOP_SINGLE, IN_L1, {SCALAR(SP)}},
    {"single_128", LOOP_SINGLE_128, IN_L1, {VECTOR(SP, 4), {PAPI_DP_OPS, 0, EXACT}, {PAPI_VEC_DP, 0, EXACT}}},
    {"single_256", LOOP_SINGLE_256, IN_L1, {VECTOR(SP, 8)}},
    {"single_512", LOOP_SINGLE_512, IN_L1, {VECTOR(SP, 16)}},
    {"single_fma", LOOP_FMA_SINGLE, IN_L1, {OPERATIONS(SP, 4 * 4 * 2)}},
    {"double_scalar", LOOP_DOUBLE, IN_L1, {SCALAR(DP), {PAPI_FAD_INS, 5, EXACT}, {PAPI_FML_INS, 3, EXACT}}},
    {"double_128", LOOP_DOUBLE_128, IN_L1, {VECTOR(DP, 2), {PAPI_SP_OPS, 0, EXACT}, {PAPI_VEC_SP, 0, EXACT}}},
    {"double_256", LOOP_DOUBLE_256, IN_L1, {VECTOR(DP, 4)}},
    {"double_512", LOOP_DOUBLE_512, IN_L1, {VECTOR(DP, 8)}},
    {"double_fma", LOOP_FMA_DOUBLE, IN_L1, {OPERATIONS(DP, 4 * 2 * 2), {PAPI_FMA_INS, 4, EXACT}}},
    {"divisions", LOOP_DIVISIONS, IN_L1, {{PAPI_FDV_INS, 3, EXACT}, {PAPI_FSQ_INS, 2, EXACT}}},

    {"loads_past_l1", LOOP_CHASE, PAST_L1,
     {{PAPI_L1_DCM, 1, DEMAND}, {PAPI_L1_LDM, 1, DEMAND}, {PAPI_L1_TCM, 1, DEMAND}, {PAPI_L2_DCR, 1, DEMAND},
      {PAPI_L2_TCR, 1, PREFETCHED}, {PAPI_L2_DCA, 1, PREFETCHED}, {PAPI_L2_TCA, 1, PREFETCHED}}},
    {"loads_in_l2", LOOP_CHASE, IN_L2,
     {{PAPI_L2_DCH, 1, DEMAND}, {PAPI_L2_TCH, 1, PREFETCHED}, {PAPI_L2_DCM, 0, DEMAND}}},
    {"loads_past_l2", LOOP_CHASE, PAST_L2,
     {{PAPI_L2_DCM, 1, DEMAND}, {PAPI_L2_LDM, 1, DEMAND}, {PAPI_L2_TCM, 1, PREFETCHED}, {PAPI_L3_DCR, 1, DEMAND},
      {PAPI_L3_TCR, 1, PREFETCHED}, {PAPI_L3_DCA, 1, PREFETCHED}, {PAPI_L3_TCA, 1, PREFETCHED}}},
    {"loads_in_l3", LOOP_CHASE, IN_L3, {{PAPI_L3_DCH, 1, DEMAND}, {PAPI_L3_TCH, 1, PREFETCHED}}},
    {"loads_past_l3", LOOP_CHASE, PAST_L3,
     {{PAPI_L3_DCM, 1, DEMAND}, {PAPI_L3_LDM, 1, DEMAND}, {PAPI_L3_TCM, 1, PREFETCHED}}},
    {"stores_past_l1", LOOP_SCATTER, PAST_L1,
     {{PAPI_L1_STM, 1, DEMAND}, {PAPI_L2_DCW, 1, PREFETCHED}, {PAPI_L2_TCW, 1, PREFETCHED}}},
    {"stores_past_l2", LOOP_SCATTER, PAST_L2,
     {{PAPI_L2_STM, 1, DEMAND}, {PAPI_L3_DCW, 1, PREFETCHED}, {PAPI_L3_TCW, 1, PREFETCHED}}},
    {"stores_past_l3", LOOP_SCATTER, PAST_L3, {{PAPI_L3_STM, 1, DEMAND}}},
    {"loads_past_tlb", LOOP_CHASE, PAST_TLB, {{PAPI_TLB_DM, 1, DEMAND}, {PAPI_TLB_TL, 1, DEMAND}}},
    {0},
};
// clang-format on

struct bounds bounds_of(const struct expectation *expectation, long long ticks)
{
    static const struct {
        int below, above; /* percent */
    } margins[] = {[EXACT] = {1, 1},   [SPECULATIVE] = {10, 10}, [CYCLES] = {5, 25},
                   [TIMER] = {10, 10}, [DEMAND] = {40, 50},      [PREFETCHED] = {40, 150}};
    long long expected =
        (long long)(expectation->per_round * (double)(expectation->accuracy == TIMER ? ticks : ROUNDS));
    long long above = (expected ? expected : ROUNDS) * margins[expectation->accuracy].above / 100;

    return (struct bounds){expected, expected - expected * margins[expectation->accuracy].below / 100,
                           expected + above};
}

const char *workload_prepare(const struct workload *workload, struct arena *arena, loop_function **loop)
{
#if defined(LOOPS_X86_64) || defined(LOOPS_AARCH64)
    const char *obstacle;

    *loop = loop_for(workload->loop);
    if (!*loop)
        return "this CPU lacks the workload's instructions";
    obstacle = arena_open(arena, workload->footprint);
    if (!obstacle)
        (*loop)(arena_places(arena), arena);
    return obstacle;
#else
    (void)workload, (void)arena, (void)loop;
    return "the workloads are written for x86-64 and arm64 only";
#endif
}
