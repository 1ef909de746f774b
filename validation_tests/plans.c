#include "validation_tests/plans.h"

#include <limits.h>

#include "papi.h"

// clang-format off
#define UP(workload, count, accuracy) {workload, false, count, accuracy, false}
#define LOW(workload, count, accuracy) {workload, true, count, accuracy, false}
#define HARDLY(workload) {workload, true, 0, DEMAND, true}
#define NOT(workload, accuracy) LOW(workload, 0, accuracy)
#define OF(preset) [PAPI_##preset##_idx]

#define VECTORS(P) UP(P##_128, 8, EXACT), UP(P##_256, 8, EXACT), UP(P##_512, 8, EXACT)
#define OPERATIONS(P, lanes) \
    UP(P##_SCALAR, 8, EXACT), UP(P##_128, 8 * (lanes), EXACT), UP(P##_256, 16 * (lanes), EXACT), \
    UP(P##_512, 32 * (lanes), EXACT), UP(P##_FMA, 4 * 2 * (lanes), EXACT)

/* Traffic that gets past one level, and so misses it or reaches the next, and traffic that ends in a level. */
#define PAST(KIND, level, accuracy) UP(KIND##_PAST_##level, 1, accuracy), NOT(KIND##_IN_L1, accuracy)
#define PAST_1(KIND, accuracy) UP(KIND##_PAST_L2, 1, accuracy), PAST(KIND, L1, accuracy)
#define PAST_2(KIND, accuracy) PAST(KIND, L2, accuracy), NOT(KIND##_IN_L2, accuracy)
#define PAST_3(KIND, accuracy) PAST(KIND, L3, accuracy), NOT(KIND##_IN_L2, accuracy), NOT(KIND##_IN_L3, accuracy)
#define HITS_2(KIND, accuracy) UP(KIND##_IN_L2, 1, accuracy), NOT(KIND##_IN_L1, accuracy), HARDLY(KIND##_PAST_L2)
#define HITS_3(KIND, accuracy) \
    UP(KIND##_IN_L3, 1, accuracy), NOT(KIND##_IN_L1, accuracy), NOT(KIND##_IN_L2, accuracy), HARDLY(KIND##_PAST_L3)

/* A miss of L2 takes many more cycles than these on any CPU. */
#define STALLS UP(LOADS_PAST_L2, 16, ROUGH), NOT(EMPTY, ROUGH)

static const struct check plans[PAPI_MAX_PRESET_EVENTS][MAX_CHECKS + 1] = {
    OF(TOT_INS) = {UP(ADDITIONS, 100, EXACT), UP(LOADS, 10, EXACT), LOW(EMPTY, 2, EXACT), LOW(BARRIERS, 5, EXACT),
                   LOW(DIVISIONS, 10, EXACT)},
    OF(TOT_IIS) = {UP(ADDITIONS, 100, SPECULATIVE), LOW(EMPTY, 2, ROUGH), LOW(DIVISIONS, 10, ROUGH)},
    OF(INT_INS) = {UP(ADDITIONS, 99, SPECULATIVE), LOW(EMPTY, 1, ROUGH), LOW(SUMS, 1, ROUGH)},
    OF(TOT_CYC) = {UP(CHAIN, 100, CYCLES), LOW(EMPTY, 2, ROUGH)},
    OF(REF_CYC) = {UP(CHAIN, 1, TIMER), NOT(EMPTY, ROUGH)},
    OF(STL_ICY) = {STALLS},
    OF(STL_CCY) = {STALLS},
    OF(RES_STL) = {STALLS},
    OF(MEM_SCY) = {STALLS, NOT(CHAIN, ROUGH)},
    OF(MEM_RCY) = {STALLS, NOT(CHAIN, ROUGH)},
    OF(MEM_WCY) = {UP(STORES_PAST_L3, 2, ROUGH), NOT(CHAIN, ROUGH), NOT(LOADS_IN_L1, ROUGH), NOT(STORES_IN_L1, ROUGH)},

    OF(BR_INS) = {UP(TAKEN, 9, EXACT), UP(UNTAKEN, 9, EXACT), UP(JUMPS, 9, EXACT), LOW(ADDITIONS, 1, EXACT)},
    OF(BR_CN) = {UP(TAKEN, 9, EXACT), UP(UNTAKEN, 9, EXACT), LOW(JUMPS, 1, EXACT)},
    OF(BR_UCN) = {UP(JUMPS, 8, EXACT), NOT(TAKEN, EXACT), NOT(UNTAKEN, EXACT)},
    OF(BR_TKN) = {UP(TAKEN, 9, EXACT), LOW(UNTAKEN, 1, EXACT), LOW(JUMPS, 1, EXACT)},
    OF(BR_NTK) = {UP(UNTAKEN, 8, EXACT), NOT(TAKEN, EXACT), NOT(JUMPS, EXACT)},
    OF(BR_MSP) = {UP(RANDOM_BRANCH, 0.5, SPECULATIVE), NOT(TAKEN, SPECULATIVE), NOT(UNTAKEN, SPECULATIVE)},
    OF(BR_PRC) = {UP(TAKEN, 9, SPECULATIVE), UP(UNTAKEN, 9, SPECULATIVE), UP(RANDOM_BRANCH, 2.5, SPECULATIVE),
                  LOW(ADDITIONS, 1, SPECULATIVE)},

    OF(LD_INS) = {UP(LOADS, 8, EXACT), NOT(STORES, EXACT)},
    OF(SR_INS) = {UP(STORES, 8, EXACT), NOT(LOADS, EXACT)},
    OF(LST_INS) = {UP(LOADS, 8, EXACT), UP(STORES, 8, EXACT), NOT(UNTAKEN, EXACT)},
    OF(SYC_INS) = {UP(BARRIERS, 3, SPECULATIVE), NOT(UNTAKEN, SPECULATIVE)},
    OF(CSR_TOT) = {UP(RESERVED_STORES, 1, SPECULATIVE), UP(UNRESERVED_STORES, 1, SPECULATIVE), NOT(STORES, SPECULATIVE)},
    OF(CSR_SUC) = {UP(RESERVED_STORES, 1, SPECULATIVE), NOT(UNRESERVED_STORES, SPECULATIVE), NOT(LOADS, SPECULATIVE)},
    OF(CSR_FAL) = {UP(UNRESERVED_STORES, 1, SPECULATIVE), NOT(RESERVED_STORES, SPECULATIVE)},

    OF(FP_OPS) = {OPERATIONS(SINGLE, 4), OPERATIONS(DOUBLE, 2), NOT(LOADS, EXACT)},
    OF(SP_OPS) = {OPERATIONS(SINGLE, 4), NOT(DOUBLE_SCALAR, EXACT), NOT(DOUBLE_128, EXACT)},
    OF(DP_OPS) = {OPERATIONS(DOUBLE, 2), NOT(SINGLE_SCALAR, EXACT), NOT(SINGLE_128, EXACT)},
    OF(FP_INS) = {UP(SINGLE_SCALAR, 8, EXACT), UP(SUMS, 64, EXACT), UP(PRODUCTS, 64, EXACT), VECTORS(SINGLE),
                  VECTORS(DOUBLE), NOT(LOADS, EXACT)},
    OF(VEC_INS) = {VECTORS(SINGLE), VECTORS(DOUBLE), NOT(DOUBLE_SCALAR, EXACT)},
    OF(VEC_SP) = {VECTORS(SINGLE), NOT(SINGLE_SCALAR, EXACT), NOT(DOUBLE_128, EXACT)},
    OF(VEC_DP) = {VECTORS(DOUBLE), NOT(DOUBLE_SCALAR, EXACT), NOT(SINGLE_128, EXACT)},
    OF(FMA_INS) = {UP(DOUBLE_FMA, 4, EXACT), UP(SINGLE_FMA, 4, EXACT), NOT(DOUBLE_128, EXACT)},
    OF(FAD_INS) = {UP(SUMS, 64, EXACT), UP(DOUBLE_128, 5, EXACT), NOT(PRODUCTS, EXACT)},
    OF(FML_INS) = {UP(PRODUCTS, 64, EXACT), UP(DOUBLE_128, 3, EXACT), NOT(SUMS, EXACT)},
    OF(FDV_INS) = {UP(DIVISIONS, 8, EXACT), NOT(ROOTS, EXACT)},
    OF(FSQ_INS) = {UP(ROOTS, 8, EXACT), NOT(DIVISIONS, EXACT)},

    OF(L1_DCA) = {UP(LOADS, 8, SPECULATIVE), UP(STORES, 8, SPECULATIVE), UP(LOADS_PAST_L1, 1, PREFETCHED),
                  NOT(UNTAKEN, SPECULATIVE)},
    OF(L1_DCH) = {UP(LOADS_IN_L1, 1, SPECULATIVE), UP(STORES, 8, SPECULATIVE), NOT(LOADS_PAST_L1, DEMAND),
                  NOT(UNTAKEN, SPECULATIVE)},
    OF(L1_DCR) = {UP(LOADS, 8, SPECULATIVE), NOT(STORES, SPECULATIVE)},
    OF(L1_DCW) = {UP(STORES, 8, SPECULATIVE), NOT(LOADS, SPECULATIVE)},
    OF(L1_TCW) = {UP(STORES, 8, SPECULATIVE), NOT(LOADS, SPECULATIVE)},
    OF(L1_DCM) = {PAST_1(LOADS, DEMAND)},
    OF(L1_LDM) = {PAST_1(LOADS, DEMAND), NOT(STORES_PAST_L1, DEMAND)},
    OF(L1_STM) = {PAST_1(STORES, DEMAND), NOT(LOADS_PAST_L1, DEMAND)},
    OF(L1_ICM) = {PAST_1(CALLS, ROUGH), NOT(LOADS_PAST_L1, ROUGH)},
    OF(L1_TCM) = {UP(CALLS_PAST_L1, 1, ROUGH), PAST_1(LOADS, DEMAND)},

    OF(L2_DCA) = {PAST_1(LOADS, PREFETCHED)},
    OF(L2_TCA) = {PAST_1(LOADS, PREFETCHED)},
    OF(L2_DCR) = {PAST_1(LOADS, DEMAND)},
    OF(L2_TCR) = {PAST_1(LOADS, PREFETCHED)},
    OF(L2_DCW) = {PAST_1(STORES, PREFETCHED), HARDLY(LOADS_PAST_L1)},
    OF(L2_TCW) = {PAST_1(STORES, PREFETCHED), HARDLY(LOADS_PAST_L1)},
    OF(L2_DCH) = {HITS_2(LOADS, DEMAND)},
    OF(L2_TCH) = {HITS_2(LOADS, PREFETCHED)},
    OF(L2_DCM) = {PAST_2(LOADS, DEMAND)},
    OF(L2_TCM) = {PAST_2(LOADS, PREFETCHED)},
    OF(L2_LDM) = {PAST_2(LOADS, DEMAND)},
    OF(L2_STM) = {PAST_2(STORES, DEMAND), NOT(LOADS_PAST_L2, DEMAND)},
    OF(L2_ICA) = {PAST_1(CALLS, ROUGH), NOT(LOADS_PAST_L1, ROUGH)},
    OF(L2_ICR) = {PAST_1(CALLS, ROUGH), NOT(LOADS_PAST_L1, ROUGH)},
    OF(L2_ICH) = {HITS_2(CALLS, ROUGH), NOT(LOADS_IN_L2, ROUGH)},
    OF(L2_ICM) = {PAST_2(CALLS, ROUGH), NOT(LOADS_PAST_L2, ROUGH)},

    OF(L3_DCA) = {PAST_2(LOADS, PREFETCHED)},
    OF(L3_TCA) = {PAST_2(LOADS, PREFETCHED)},
    OF(L3_DCR) = {PAST_2(LOADS, DEMAND)},
    OF(L3_TCR) = {PAST_2(LOADS, PREFETCHED)},
    OF(L3_DCW) = {PAST_2(STORES, PREFETCHED), NOT(LOADS_PAST_L2, PREFETCHED)},
    OF(L3_TCW) = {PAST_2(STORES, PREFETCHED), NOT(LOADS_PAST_L2, PREFETCHED)},
    OF(L3_DCH) = {HITS_3(LOADS, DEMAND)},
    OF(L3_TCH) = {HITS_3(LOADS, PREFETCHED)},
    OF(L3_DCM) = {PAST_3(LOADS, DEMAND)},
    OF(L3_TCM) = {PAST_3(LOADS, PREFETCHED)},
    OF(L3_LDM) = {PAST_3(LOADS, DEMAND)},
    OF(L3_STM) = {PAST_3(STORES, DEMAND), NOT(LOADS_PAST_L3, DEMAND)},
    OF(L3_ICA) = {PAST_2(CALLS, ROUGH), NOT(LOADS_PAST_L2, ROUGH)},
    OF(L3_ICR) = {PAST_2(CALLS, ROUGH), NOT(LOADS_PAST_L2, ROUGH)},
    OF(L3_ICH) = {HITS_3(CALLS, ROUGH), NOT(LOADS_IN_L3, ROUGH)},
    OF(L3_ICM) = {PAST_3(CALLS, ROUGH), NOT(LOADS_PAST_L3, ROUGH)},

    OF(TLB_DM) = {PAST(LOADS, TLB, DEMAND), NOT(CALLS_PAST_TLB, DEMAND), HARDLY(LOADS_PAST_L1)},
    OF(TLB_IM) = {PAST(CALLS, TLB, ROUGH), NOT(LOADS_PAST_TLB, ROUGH), HARDLY(CALLS_PAST_L1)},
    OF(TLB_TL) = {UP(CALLS_PAST_TLB, 1, ROUGH), PAST(LOADS, TLB, DEMAND), HARDLY(LOADS_PAST_L1)},
};
// clang-format on

/* An addition takes two cycles on POWER9 and Power10, and one in their emulator. */
#ifdef LOOPS_POWER
enum { MOST_EXTRA_CYCLES = 150 };
#else
enum { MOST_EXTRA_CYCLES = 25 };
#endif

const struct check *checks_of(int preset)
{
    return plans[preset & PAPI_PRESET_AND_MASK];
}

struct bounds bounds_of(const struct check *check, long long ticks)
{
    static const struct {
        int below, above; /* percent */
    } margins[] = {[EXACT] = {1, 1},   [SPECULATIVE] = {10, 10}, [CYCLES] = {5, MOST_EXTRA_CYCLES},
                   [TIMER] = {10, 10}, [DEMAND] = {40, 50},      [PREFETCHED] = {40, 150}};
    long long expected = (long long)(check->per_round * (double)(check->accuracy == TIMER ? ticks : ROUNDS));

    if (check->accuracy == ROUGH)
        return check->is_control ? (struct bounds){expected, 0, expected}
                                 : (struct bounds){expected, expected, LLONG_MAX};

    long long above = (expected ? expected : ROUNDS) * margins[check->accuracy].above / 100;
    return (struct bounds){expected, expected - expected * margins[check->accuracy].below / 100, expected + above};
}
