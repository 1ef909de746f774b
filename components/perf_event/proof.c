#include "components/perf_event/proof.h"

#include <stdlib.h>
#include <string.h>

#include "components/perf_common/refusal.h"
#include "components/perf_event/cores.h"
#include "os/array.h"
#include "os/exercise.h"

enum { X86_UNIT_MASK = 0xff00, RISCV_FIXED_COUNTERS = 2, MOST_CENSUSES = 3 };

struct proof {
    uint32_t type;
    uint64_t config, config1;
    enum motion motion;
};

static struct {
    bool asked, in_guest;
    struct proof *proofs;
    int count;
    bool any_still;
    int censuses, real_counters;
} known;

void proofs_forget(void)
{
    free(known.proofs);
    memset(&known, 0, sizeof known);
}

/* On any CPU that has the event. */
static bool exercise_raises_preset(int preset)
{
    static const int everywhere[] = {PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_REF_CYC, PAPI_TOT_IIS, PAPI_BR_INS,
                                     PAPI_BR_CN,   PAPI_BR_UCN,  PAPI_BR_TKN,  PAPI_BR_NTK,  PAPI_BR_MSP,
                                     PAPI_BR_PRC,  PAPI_LD_INS,  PAPI_SR_INS,  PAPI_LST_INS, PAPI_L1_DCA,
                                     PAPI_L1_DCR,  PAPI_L1_DCW,  PAPI_L1_DCH,  PAPI_L1_TCA,  PAPI_TLB_DM};
    static const int where_known[] = {PAPI_L1_DCM, PAPI_L1_LDM, PAPI_L1_STM, PAPI_L1_TCM, PAPI_L2_DCA, PAPI_L2_DCR,
                                      PAPI_L2_TCA, PAPI_L2_TCR, PAPI_L2_DCM, PAPI_L2_LDM, PAPI_L2_TCM, PAPI_L3_DCA,
                                      PAPI_L3_DCR, PAPI_L3_TCA, PAPI_L3_TCR, PAPI_L3_DCM, PAPI_L3_LDM, PAPI_L3_TCM,
                                      PAPI_FP_INS, PAPI_FP_OPS, PAPI_SP_OPS, PAPI_DP_OPS};

    for (size_t i = 0; i < sizeof everywhere / sizeof *everywhere; i++)
        if (everywhere[i] == preset)
            return true;
    for (size_t i = 0; i < sizeof where_known / sizeof *where_known; i++)
        if (where_known[i] == preset)
            return EXERCISE_IS_THOROUGH;
    return false;
}

static bool exercise_raises_generic(const struct perf_event_attr *attr)
{
    uint32_t event = (uint32_t)attr->config, cache = event & 0xff, operation = event >> 8 & 0xff;

    if (attr->type == PERF_TYPE_HARDWARE)
        return event <= PERF_COUNT_HW_BRANCH_MISSES &&
               (EXERCISE_IS_THOROUGH ||
                (event != PERF_COUNT_HW_CACHE_REFERENCES && event != PERF_COUNT_HW_CACHE_MISSES));
    return attr->type == PERF_TYPE_HW_CACHE && operation == PERF_COUNT_HW_CACHE_OP_READ &&
           (cache == PERF_COUNT_HW_CACHE_DTLB || cache == PERF_COUNT_HW_CACHE_BPU ||
            (EXERCISE_IS_THOROUGH && (cache == PERF_COUNT_HW_CACHE_L1D || cache == PERF_COUNT_HW_CACHE_LL)));
}

static bool in_guest(void)
{
    char name[PAPI_MAX_STR_LEN];
    unsigned mark = files_mark();

    if (!known.asked) {
        known.in_guest = machine_hypervisor(name) != HYPERVISOR_NONE;
        known.asked = files_mark() == mark;
    }
    return known.in_guest;
}

static struct proof *proof_of(const struct perf_event_attr *attr)
{
    for (struct proof *proof = known.proofs; proof && proof < known.proofs + known.count; proof++)
        if (proof->config == attr->config && proof->type == attr->type && proof->config1 == attr->config1)
            return proof;
    return NULL;
}

/* What the first trial of the PMU saw of this event, if it is one of its two. */
static enum motion basic_motion(const struct perf_event_attr *attr)
{
    int generic = core_basic_event(attr);

    if (generic < 0)
        return MOTION_UNKNOWN;
    return generic == PERF_COUNT_HW_INSTRUCTIONS ? pmu_health()->instructions : pmu_health()->cycles;
}

static int find_motion(const struct encoding *encoding, enum motion *motion)
{
    const struct perf_event_attr *attr = &encoding->attr;
    const struct proof *proof = proof_of(attr);

    *motion = proof ? proof->motion : trial_of(encoding, exercise);
    if (proof || *motion < MOTION_STILL)
        return PAPI_OK;
    struct proof *proofs = array_with_room(known.proofs, known.count, sizeof *proofs);
    if (!proofs)
        return fail_no_memory();
    known.proofs = proofs;
    proofs[known.count++] = (struct proof){attr->type, attr->config, attr->config1, *motion};
    known.any_still |= *motion == MOTION_STILL;
    return PAPI_OK;
}

static int explain_withheld(const char *what)
{
    return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOEVNT,
                        "the hypervisor withholds %s, which opens but stays at 0; see papi_doctor", what);
}

/* RISC-V's driver opens any code, and learns that no counter takes it only when it is enabled. Instructions and
 * cycles have counters of their own, so a few more copies tell whether the others were just busy. */
static bool cannot_run_alone(void)
{
    const struct encoding instructions = core_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);

    return cores_design() == DESIGN_RISCV &&
           census_of(&instructions, RISCV_FIXED_COUNTERS + 1).placed > RISCV_FIXED_COUNTERS;
}

int prove_encoding(const struct encoding *encoding, struct native *native)
{
    enum motion motion = basic_motion(&encoding->attr);

    /* A top-down metric cannot be tried without its leader. */
    if (motion == MOTION_MOVED || encoding->needs_slots || (!in_guest() && cores_design() != DESIGN_RISCV))
        return PAPI_OK;
    int status = find_motion(encoding, &motion);
    if (status != PAPI_OK || motion == MOTION_MOVED)
        return status;
    if (motion == MOTION_NEVER_RAN && cannot_run_alone())
        return explain_not_implemented(native->request->name);
    if (motion == MOTION_STILL && in_guest() &&
        (core_basic_event(&encoding->attr) >= 0 || exercise_raises_generic(&encoding->attr)))
        return explain_withheld(native->request->name);
    native->unproved = in_guest();
    return PAPI_OK;
}

/* Each copy needs a general counter: x86 has a fixed one for instructions, Arm for cycles. */
int real_counters(void)
{
    enum design design = cores_design();

    if (known.censuses == MOST_CENSUSES || design == DESIGN_RISCV || design == DESIGN_OTHER || cores_count() > 1 ||
        !in_guest())
        return known.real_counters;
    const struct encoding event = core_event(
        PERF_TYPE_HARDWARE, design == DESIGN_ARM ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
    int offered = counters_for(&event, (struct place){.tid = 0, .cpu = -1});
    struct census census = census_of(&event, offered);
    /* The guest's watchdog may hold one for good. More are another set's, which will give them back. */
    bool busy = offered - census.placed > 1;

    known.censuses = busy || offered == 0 ? known.censuses + 1 : MOST_CENSUSES;
    if (census.moved > 0 && census.moved < census.placed)
        known.real_counters = census.moved + (busy ? offered - census.placed : 0);
    return known.real_counters;
}

static int check_room(const struct request *request, const struct native *all, int room)
{
    int needed = 0;

    for (int i = 0; i < all->count; i++) {
        const struct encoding *encoding = &all->encodings[i];
        int first = 0;

        while (memcmp(&all->encodings[first].attr, &encoding->attr, sizeof encoding->attr) != 0)
            first++;
        needed += first == i && encoding->family == FAMILY_CORE && !encoding->needs_slots;
    }
    if (needed <= room)
        return PAPI_OK;
    return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ECNFLCT,
                        "no counter is free for %s: the hypervisor has real counters for only %d events, and one on "
                        "any other would read 0, also when multiplexed; remove an event, or count in passes",
                        request->natives[request->count - 1].name, room);
}

/* Whether an event that the exercise must raise stays still. */
static bool filters_events(void)
{
    const struct encoding witnesses[] = {
        core_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES),
        core_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES),
        core_event(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)};
    enum motion motion;

    for (size_t i = 0; i < sizeof witnesses / sizeof *witnesses; i++)
        if (exercise_raises_generic(&witnesses[i].attr) && find_motion(&witnesses[i], &motion) == PAPI_OK &&
            motion == MOTION_STILL)
            return true;
    return false;
}

/* A filter works by event, so a term that moves vouches for those that differ from it only in their unit mask. The
 * exercise cannot raise them all: there is one for each width of vector. */
static int check_preset(int preset, const struct native *all)
{
    bool is_x86 = cores_design() == DESIGN_INTEL || cores_design() == DESIGN_AMD;
    int still = 0;

    for (int i = 0; i < all->count; i++) {
        struct proof *proof = proof_of(&all->encodings[i].attr);

        for (int k = 0; proof && is_x86 && k < all->count; k++) {
            const struct proof *other = proof_of(&all->encodings[k].attr);

            if (other && other->motion == MOTION_MOVED && other->type == proof->type && proof->type == PERF_TYPE_RAW &&
                !((other->config ^ proof->config) & ~(uint64_t)X86_UNIT_MASK))
                proof->motion = MOTION_MOVED;
        }
        still += proof && proof->motion == MOTION_STILL;
    }
    /* Where some events are known to be withheld, a preset has to show that it is not. */
    if ((still == all->count && exercise_raises_preset(preset)) || (still > 0 && filters_events()))
        return explain_withheld(all->count == 1 ? "its event" : "one of its events");
    return PAPI_OK;
}

int prove_request(const struct request *request, encode_native *encode)
{
    /* Instructions and cycles are the commonest pair, and have been tried. */
    int room = pmu_was_tried() && !pmu_health()->counts_nothing && request->count > (known.asked ? 1 : 2)
                   ? real_counters()
                   : 0;
    bool doubts_preset = known.any_still && known.in_guest && request->preset;
    struct native all = {0};
    int status = PAPI_OK;

    if (!doubts_preset && (room == 0 || request->count <= room))
        return PAPI_OK;
    for (int i = 0; i < request->count && status == PAPI_OK; i++) {
        all.request = &request->natives[i];
        status = encode(&request->scope, &all);
    }
    if (status == PAPI_OK && doubts_preset)
        status = check_preset(request->preset, &all);
    if (status == PAPI_OK && room > 0)
        status = check_room(request, &all, room);
    free(all.encodings);
    return status;
}
