/* Which PMU claims an event, and what the event counts there. */
#include <errno.h>

#include "sim/kernel/quirks.h"

enum { NONE = -1, SOFTWARE_EVENTS = 12, SW_MINOR_FAULTS = 5, INSTRUCTIONS = 1000 };
enum { ARM_USER_READ = 2, INTEL_ANY_THREAD = 1 << 21, RISCV_CODES = 0x100 };

static struct {
    uint64_t config;
    int rate;
} rates[128];
static size_t rate_count;

void sim_set_rate(uint64_t config, int per_1000_instructions)
{
    size_t i = 0;

    while (i < rate_count && rates[i].config != config)
        i++;
    if (i == rate_count && ++rate_count > LENGTH(rates))
        sim_panic("too many rates");
    rates[i].config = config;
    rates[i].rate = per_1000_instructions;
    for (struct sim_event *event = sim_events; event; event = event->next)
        sim_decode(event);
}

static int means(struct sim_event *event, enum fixed fixed, int rate)
{
    event->fixed = fixed;
    event->rate = rate;
    return 0;
}

static int decode_software(struct sim_event *event)
{
    uint64_t config = event->attr.config;

    if (event->attr.type == PERF_TYPE_TRACEPOINT) {
        event->kernel_only = true;
        return means(event, FIXED_NONE, (int)config);
    }
    if (config >= SOFTWARE_EVENTS)
        return -ENOENT;
    event->clock = config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK;
    event->kernel_only = config == PERF_COUNT_SW_CONTEXT_SWITCHES || config == PERF_COUNT_SW_CPU_MIGRATIONS ||
                         config == PERF_COUNT_SW_CGROUP_SWITCHES;
    if (event->kernel_only)
        return means(event, FIXED_NONE, SIM_SWITCHES);
    return means(event, FIXED_NONE, config == PERF_COUNT_SW_PAGE_FAULTS || config == SW_MINOR_FAULTS ? SIM_FAULTS : 0);
}

static int decode_intel(struct sim_event *event, uint64_t code)
{
    if (event->attr.type >= PERF_TYPE_RAW && (event->attr.config & INTEL_ANY_THREAD) && !sim_hardware.perfmon &&
        sim_setting(SIM_PARANOID) > 0)
        return -EACCES;
    if (event->pmu->top_down && code == 0x400)
        return means(event, FIXED_SLOTS, SIM_SLOTS);
    if (event->pmu->top_down && (code & ~0x700ULL) == 0x8000)
        return event->attr.sample_period ? -EINVAL : means(event, FIXED_METRIC, SIM_TOP_DOWN_METRIC);
    if (code == 0xc0 || code == 0x1c0 || code == 0x100)
        return means(event, FIXED_INSTRUCTIONS, INSTRUCTIONS);
    if (code == 0x3c || code == 0x200)
        return means(event, FIXED_CYCLES, SIM_CYCLES);
    if (code == 0x300)
        return means(event, FIXED_REFERENCE, SIM_REFERENCE_CYCLES);
    return means(event, FIXED_NONE, code == 0xc4 || code == 0x4c4 ? SIM_BRANCHES : SIM_OTHER_EVENTS);
}

/* A code that the core does not implement opens, and counts nothing. */
static int decode_arm(struct sim_event *event, uint64_t code)
{
    if (event->attr.exclude_idle)
        return -EPERM;
    if ((event->attr.config1 & ARM_USER_READ) && event->tid < 0)
        return -EINVAL;
    if (code == 0x08)
        return means(event, FIXED_NONE, INSTRUCTIONS);
    if (code == 0x11)
        return means(event, FIXED_CYCLES, SIM_CYCLES);
    if (code == 0x0c)
        return means(event, FIXED_NONE, SIM_BRANCHES);
    return means(event, FIXED_NONE, code == 0x03 || code == 0x04 || code == 0x10 ? SIM_OTHER_EVENTS : 0);
}

/* The codes of the kernel's generic events, from cycles to reference cycles. */
static const long generic_codes[][10] = {
    [SIM_INTEL] = {0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c, NONE, NONE, 0x300},
    [SIM_AMD] = {0x76, 0xc0, 0xff60, 0x964, 0xc2, 0xc3, NONE, 0xa9, NONE, NONE},
    [SIM_ARM] = {0x11, 0x08, 0x04, 0x03, 0x0c, 0x10, NONE, NONE, NONE, NONE},
    [SIM_APPLE] = {0x02, 0x8c, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE},
    [SIM_RISCV] = {0x01, 0x02, NONE, NONE, 0x05, NONE, NONE, NONE, NONE, NONE},
    [SIM_POWER9] = {0x1e, 0x02, 0x100fc, 0x3e054, 0x4d05e, 0x400f6, NONE, 0x100f8, 0x1e054, NONE},
};

/* For cores whose counters are all alike. RISC-V's driver opens a code that no counter takes. */
static int decode_plain(struct sim_event *event, uint64_t code)
{
    static struct sim_pmu no_counter_takes_it;
    const long *generic = generic_codes[sim_design];

    if (sim_design == SIM_RISCV && code >= RISCV_CODES) {
        no_counter_takes_it = *event->pmu;
        no_counter_takes_it.counters = -1;
        event->pmu = &no_counter_takes_it;
    }
    if ((long)code == generic[PERF_COUNT_HW_CPU_CYCLES] || (sim_design == SIM_POWER9 && code == 0x600f4))
        return means(event, FIXED_NONE, SIM_CYCLES);
    if ((long)code == generic[PERF_COUNT_HW_INSTRUCTIONS] || (sim_design == SIM_POWER9 && code == 0x500fa))
        return means(event, FIXED_NONE, INSTRUCTIONS);
    return means(event, FIXED_NONE,
                 (long)code == generic[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] ? SIM_BRANCHES : SIM_OTHER_EVENTS);
}

static long generic_code(const struct sim_event *event)
{
    uint32_t config = (uint32_t)event->attr.config;
    uint32_t cache = config & 0xff, operation = config >> 8 & 0xff, result = config >> 16;

    if (event->attr.type == PERF_TYPE_HARDWARE)
        return config >= LENGTH(*generic_codes) || sim.no_generic_events ? NONE : generic_codes[sim_design][config];
    if (operation != 0 || result > 1 || sim_design == SIM_APPLE || sim_design == SIM_RISCV)
        return NONE;
    if (sim_design == SIM_ARM)
        return cache != 0 ? NONE : result ? 0x03 : 0x04;
    return cache < 6 ? (long)(0xd1 | (cache * 2 + result + 1) << 8) : NONE;
}

static int check_core_attr(const struct perf_event_attr *attr)
{
    if (sim.hidden_registers && attr->config1)
        return -ENXIO;
    if (sim.no_exclusions && (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv || attr->exclude_guest))
        return -EINVAL;
    return attr->sample_period && attr->sample_period < sim.least_period ? -EINVAL : 0;
}

static int decode_code(struct sim_event *event, bool generic)
{
    long code =
        generic ? generic_code(event) : (long)(event->attr.config & (sim_design == SIM_POWER9 ? 0xfffff : 0xffff));

    if (code == NONE)
        return -ENOENT;
    int status = (sim_design == SIM_INTEL ? decode_intel
                  : sim_design == SIM_ARM ? decode_arm
                                          : decode_plain)(event, (uint64_t)code);
    if ((sim.counters_dead && (event->rate != SIM_CYCLES || sim.no_generic_events)) ||
        (sim.only_basic_events && event->rate == SIM_OTHER_EVENTS))
        event->rate = 0;
    for (size_t i = 0; i < rate_count; i++)
        if (rates[i].config == (generic ? (uint64_t)code : event->attr.config))
            event->rate = rates[i].rate;
    return status;
}

static int decode_core(struct sim_event *event, bool generic)
{
    if (event->cpu >= 0 && (event->cpu < event->pmu->first_cpu || event->cpu > event->pmu->last_cpu))
        return -ENOENT;
    int status = sim_replay(event, decode_code(event, generic));
    return status < 0 ? status : check_core_attr(&event->attr);
}

static int decode_without_levels(struct sim_event *event)
{
    const struct perf_event_attr *attr = &event->attr;

    if (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv || attr->exclude_idle || attr->exclude_host ||
        attr->exclude_guest || attr->sample_period)
        return -EINVAL;
    if (event->pmu->kind == PMU_MSR)
        return attr->config == 0 ? means(event, FIXED_NONE, SIM_REFERENCE_CYCLES) : -EINVAL;
    return event->cpu < 0 || event->tid >= 0 ? -EINVAL : 0;
}

/* An event that names no PMU goes to the first kind of core that its CPU allows. */
static bool claims(const struct sim_pmu *pmu, const struct sim_event *event, bool generic)
{
    bool core = pmu->kind == PMU_INTEL || pmu->kind == PMU_ARM;
    uint64_t named = event->attr.config >> PERF_PMU_TYPE_SHIFT;

    if (generic && named)
        return core && pmu->type == named && !sim.no_pmu_in_config && !sim_hardware.old_kernel;
    if (generic || (event->attr.type == PERF_TYPE_RAW && pmu->kind == PMU_ARM))
        return core && event->cpu <= pmu->last_cpu;
    return pmu->type == event->attr.type;
}

int sim_decode(struct sim_event *event)
{
    bool generic = event->attr.type == PERF_TYPE_HARDWARE || event->attr.type == PERF_TYPE_HW_CACHE;

    for (int i = 0; i < sim_hardware.pmu_count; i++) {
        event->pmu = &sim_hardware.pmus[i];
        if (!claims(event->pmu, event, generic))
            continue;
        if (event->pmu->kind == PMU_SOFTWARE)
            return decode_software(event);
        if (event->pmu->kind == PMU_UNCORE || event->pmu->kind == PMU_MSR)
            return decode_without_levels(event);
        return decode_core(event, generic);
    }
    return -ENOENT;
}
