/* Tests the tests of papi_validate on a model CPU: each preset's own definition must pass, and another preset's
 * must fail in its place. The model knows the workloads from their instructions, not from the plans. */
#include <string.h>

#include "definitions/presets.h"
#include "support/check.h"
#include "validation_tests/verdicts.h"

enum side { READS, WRITES, FETCHES, SIDES };

/* For each round, beside its decrement and its taken branch. */
struct round {
    double integer, taken, untaken, jumps, mispredicted, barriers, reserved, refused;
    double sums, products, divisions, roots, fused;
    int single_lanes, double_lanes;
    double accesses[SIDES];
    int level[SIDES]; /* how many caches they miss */
    bool misses_tlb[SIDES];
    double stalls;
};

static struct round walk(int place)
{
    static const int levels[] = {0, 1, 1, 2, 2, 3, 2}, latency[] = {4, 12, 60, 300};
    enum side side = (enum side)(place / 7);
    struct round round = {.integer = side == READS ? 0 : 3, .jumps = side == FETCHES ? 2 : 0};

    round.accesses[side] = 1;
    round.level[side] = levels[place % 7];
    round.misses_tlb[side] = place % 7 == PAST_TLB;
    round.stalls = side == WRITES ? latency[round.level[side]] / 10 : latency[round.level[side]];
    return round;
}

static struct round arithmetic(int form, int lanes_in_128)
{
    static const int widths[] = {0, 1, 2, 4, 1};
    int lanes = form == 0 ? 1 : widths[form] * lanes_in_128;
    struct round round = form == 4 ? (struct round){.fused = 4} : (struct round){.sums = 5, .products = 3};

    *(lanes_in_128 == 4 ? &round.single_lanes : &round.double_lanes) = lanes;
    return round;
}

static struct round round_of(enum workload_id id)
{
    static const struct round plain[] = {
        [ADDITIONS] = {.integer = 98},
        [CHAIN] = {.integer = 100},
        [TAKEN] = {.taken = 8},
        [UNTAKEN] = {.untaken = 8},
        [JUMPS] = {.jumps = 8},
        [RANDOM_BRANCH] = {.integer = 2, .taken = 0.5, .untaken = 1.5, .mispredicted = 0.5},
        [LOADS] = {.accesses[READS] = 8},
        [STORES] = {.accesses[WRITES] = 8},
        [BARRIERS] = {.barriers = 3, .stalls = 90},
        [RESERVED_STORES] = {.reserved = 1, .accesses = {1, 1}},
        [UNRESERVED_STORES] = {.refused = 1, .accesses[WRITES] = 1},
        [SUMS] = {.sums = 64, .double_lanes = 1},
        [PRODUCTS] = {.products = 64, .double_lanes = 1},
        [DIVISIONS] = {.divisions = 8, .double_lanes = 1, .stalls = 100},
        [ROOTS] = {.roots = 8, .double_lanes = 1, .stalls = 100},
    };

    if (id >= LOADS_IN_L1)
        return walk((int)id - LOADS_IN_L1);
    if (id >= SINGLE_SCALAR)
        return id >= DOUBLE_SCALAR ? arithmetic((int)id - DOUBLE_SCALAR, 2) : arithmetic((int)id - SINGLE_SCALAR, 4);
    return plain[id];
}

/* For a name such as L2_DCM or L1_LDM. */
static double cache_count(const char *name, const struct round *round)
{
    int level = name[1] - '0';
    char side = name[3], what = name[5];
    double count = 0;

    for (enum side s = READS; s < SIDES; s++) {
        bool chosen = side == 'T' || side == "LSI"[s] || (side == 'D' && s != FETCHES);
        bool reached = round->level[s] >= level - 1, missed = round->level[s] >= level;

        if (chosen && reached && !(what == 'M' && !missed) && !(what == 'H' && missed) &&
            !(what == 'R' && s == WRITES) && !(what == 'W' && s != WRITES))
            count += round->accesses[s];
    }
    return count;
}

static double count_of(int index, enum workload_id id)
{
    const struct round r = round_of(id);
    const char *name = presets[index].name + strlen("PAPI_");
    double loads = r.accesses[READS], stores = r.accesses[WRITES], conditional = r.taken + r.untaken + 1;
    double floating = r.sums + r.products + r.divisions + r.roots + r.fused, operations = floating + r.fused;
    double instructions = r.integer + 1 + conditional + r.jumps + r.barriers + floating + loads + stores;
    double cycles = id == CHAIN ? 100 : r.stalls + 1 + instructions / 4;
    double data_walks = r.misses_tlb[READS] + r.misses_tlb[WRITES];
    // clang-format off
    const double counts[PRESET_COUNT] = {
#define IS(preset) [PAPI_##preset##_idx]
        IS(TOT_INS) = instructions, IS(TOT_IIS) = instructions, IS(INT_INS) = r.integer + 1,
        IS(TOT_CYC) = cycles, IS(REF_CYC) = cycles, IS(STL_ICY) = r.stalls, IS(STL_CCY) = r.stalls, IS(RES_STL) = r.stalls,
        IS(MEM_SCY) = loads + stores > 0 ? r.stalls : 0, IS(MEM_RCY) = loads > 0 ? r.stalls : 0,
        IS(MEM_WCY) = stores > 0 ? r.stalls : 0,
        IS(BR_INS) = conditional + r.jumps, IS(BR_CN) = conditional, IS(BR_UCN) = r.jumps, IS(BR_TKN) = r.taken + 1,
        IS(BR_NTK) = r.untaken, IS(BR_MSP) = r.mispredicted, IS(BR_PRC) = conditional - r.mispredicted,
        IS(LD_INS) = loads, IS(SR_INS) = stores, IS(LST_INS) = loads + stores, IS(SYC_INS) = r.barriers,
        IS(CSR_SUC) = r.reserved, IS(CSR_FAL) = r.refused, IS(CSR_TOT) = r.reserved + r.refused,
        IS(FP_OPS) = operations * (r.single_lanes + r.double_lanes), IS(SP_OPS) = operations * r.single_lanes,
        IS(DP_OPS) = operations * r.double_lanes, IS(FP_INS) = floating, IS(FMA_INS) = r.fused,
        IS(VEC_INS) = floating * (r.single_lanes + r.double_lanes > 1), IS(VEC_SP) = floating * (r.single_lanes > 1),
        IS(VEC_DP) = floating * (r.double_lanes > 1), IS(FAD_INS) = r.sums, IS(FML_INS) = r.products,
        IS(FDV_INS) = r.divisions, IS(FSQ_INS) = r.roots,
        IS(TLB_DM) = data_walks, IS(TLB_IM) = r.misses_tlb[FETCHES], IS(TLB_TL) = data_walks + r.misses_tlb[FETCHES],
    };
    // clang-format on

    return name[0] == 'L' && name[2] == '_' && name[1] != 'D' ? cache_count(name, &r) : counts[index];
}

/* The worst verdict on a preset that reads factor times what another means. */
static enum verdict verdict_on(int index, int definition, double factor)
{
    static struct result results[MAX_CHECKS];
    enum verdict worst = PASSED;
    int count = 0;

    for (const struct check *check = checks_of(index); check->workload != NO_WORKLOAD; check++)
        results[count++] =
            (struct result){.check = check,
                            .counted = true,
                            .bounds = bounds_of(check, 100LL * ROUNDS),
                            .measured = (long long)(factor * ROUNDS * count_of(definition, check->workload))};
    judge(results, count);
    while (count-- > 0)
        worst = results[count].verdict > worst ? results[count].verdict : worst;
    return worst;
}

static bool has_plan(int index)
{
    return checks_of(index)->workload != NO_WORKLOAD;
}

static void each_plan_has_a_workload_that_raises_and_then_a_control(void)
{
    int planned = 0;

    for (int index = 0; index < PRESET_COUNT; index++) {
        const struct check *check = checks_of(index);

        if (!has_plan(index))
            continue;
        planned++;
        CHECK(!check->is_control);
        while (check->workload != NO_WORKLOAD && !check->is_control)
            CHECK(check++->per_round > 0);
        CHECK(check->workload != NO_WORKLOAD);
        while (check->workload != NO_WORKLOAD)
            CHECK(check++->is_control);
    }
    CHECK_RANGE(planned, 80, PRESET_COUNT);
}

static void right_definitions_pass(void)
{
    for (int index = 0; index < PRESET_COUNT; index++)
        if (has_plan(index) && verdict_on(index, index, 1) != PASSED)
            check_failed(__FILE__, __LINE__, "%s does not pass", presets[index].name);
}

static void a_count_that_is_only_off_in_size_does_not_fail(void)
{
    CHECK_EQ(verdict_on(PAPI_LD_INS_idx, PAPI_LD_INS_idx, 1.01), PASSED);
    CHECK_EQ(verdict_on(PAPI_LD_INS_idx, PAPI_LD_INS_idx, 1.011), DOUBTFUL);
    for (int index = 0; index < PRESET_COUNT; index++)
        if (has_plan(index))
            CHECK(verdict_on(index, index, 0.5) < FAILED && verdict_on(index, index, 1.5) < FAILED);
}

static void a_count_that_stays_0_fails(void)
{
    for (int index = 0; index < PRESET_COUNT; index++)
        if (has_plan(index))
            CHECK_EQ(verdict_on(index, index, 0), FAILED);
}

static void instructions_fail_for_any_other_preset_at_any_scale(void)
{
    for (int index = 0; index < PRESET_COUNT; index++) {
        bool follows_instructions = index == PAPI_TOT_INS_idx || index == PAPI_TOT_IIS_idx ||
                                    index == PAPI_TOT_CYC_idx || index == PAPI_REF_CYC_idx;

        for (int divisor = 1; has_plan(index) && !follows_instructions && divisor <= 12; divisor++)
            if (verdict_on(index, PAPI_TOT_INS_idx, 1.0 / divisor) != FAILED)
                check_failed(__FILE__, __LINE__, "%s as instructions / %d does not fail", presets[index].name, divisor);
    }
}

#define SWAP(preset, definition)                                                                                       \
    {                                                                                                                  \
        PAPI_##preset##_idx, PAPI_##definition##_idx                                                                   \
    }

static void likely_mistakes_fail(void)
{
    static const int swaps[][2] = {
        SWAP(L1_DCM, L1_DCA),   SWAP(L1_DCM, L2_DCM),   SWAP(L1_DCM, L1_ICM),  SWAP(L1_DCM, L2_DCH),
        SWAP(L1_DCH, L1_DCA),   SWAP(L1_LDM, L1_DCM),   SWAP(L1_ICM, L1_TCM),  SWAP(L2_DCM, L2_DCA),
        SWAP(L2_TCM, L3_TCM),   SWAP(L3_TCM, L3_TCA),   SWAP(L3_TCM, L2_TCM),  SWAP(L3_TCM, TOT_CYC),
        SWAP(L2_TCA, TOT_CYC),  SWAP(TLB_DM, TLB_IM),   SWAP(TLB_IM, TLB_TL),  SWAP(TLB_DM, LD_INS),
        SWAP(LD_INS, LST_INS),  SWAP(SR_INS, LD_INS),   SWAP(BR_CN, BR_INS),   SWAP(BR_TKN, BR_CN),
        SWAP(BR_MSP, BR_TKN),   SWAP(DP_OPS, FP_OPS),   SWAP(SP_OPS, DP_OPS),  SWAP(VEC_INS, FP_INS),
        SWAP(FAD_INS, FML_INS), SWAP(TOT_INS, TOT_CYC), SWAP(CSR_SUC, CSR_TOT)};

    for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++)
        if (verdict_on(swaps[i][0], swaps[i][1], 1) != FAILED)
            check_failed(__FILE__, __LINE__, "%s as %s does not fail", presets[swaps[i][0]].name,
                         presets[swaps[i][1]].name);
}

/* The rest are pairs that count the same on most work, such as L1's misses and L2's accesses. */
static void nearly_every_swap_fails(void)
{
    int swaps = 0, failed = 0;

    for (int index = 0; index < PRESET_COUNT; index++)
        for (int other = 0; other < PRESET_COUNT; other++)
            if (other != index && has_plan(index) && has_plan(other)) {
                swaps++;
                failed += verdict_on(index, other, 1) == FAILED;
            }
    CHECK_RANGE(failed, swaps * 95 / 100, swaps);
}

TEST_MAIN(CASE(each_plan_has_a_workload_that_raises_and_then_a_control), CASE(right_definitions_pass),
          CASE(a_count_that_is_only_off_in_size_does_not_fail), CASE(a_count_that_stays_0_fails),
          CASE(instructions_fail_for_any_other_preset_at_any_scale), CASE(likely_mistakes_fail),
          CASE(nearly_every_swap_fails))
