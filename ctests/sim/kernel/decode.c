/* Which PMU claims an event, and what the event counts there. */
#include <errno.h>

#include "sim/kernel/state.h"

enum { NONE = -1, SOFTWARE_EVENTS = 12, SW_MINOR_FAULTS = 5, INSTRUCTIONS = 1000 };
enum { ARM_USER_READ = 2 };

static struct {
    uint64_t config;
    int rate;
} rates[16];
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

static long generic_code(const struct sim_event *event)
{
    static const long intel[] = {0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c, NONE, NONE, 0x300};
    static const long arm[] = {0x11, 0x08, 0x04, 0x03, 0x0c, 0x10, NONE, NONE, NONE, NONE};
    uint32_t config = (uint32_t)event->attr.config;
    uint32_t cache = config & 0xff, operation = config >> 8 & 0xff, result = config >> 16;

    if (event->attr.type == PERF_TYPE_HARDWARE)
        return config >= LENGTH(intel) ? NONE : event->pmu->kind == PMU_ARM ? arm[config] : intel[config];
    if (operation != 0 || result > 1)
        return NONE;
    if (event->pmu->kind == PMU_ARM)
        return cache != 0 ? NONE : result ? 0x03 : 0x04;
    return cache < 6 ? (long)(0xd1 | (cache * 2 + result + 1) << 8) : NONE;
}

static int decode_core(struct sim_event *event, bool generic)
{
    long code = generic ? generic_code(event) : (long)(event->attr.config & 0xffff);

    if (code == NONE || (event->cpu >= 0 && (event->cpu < event->pmu->first_cpu || event->cpu > event->pmu->last_cpu)))
        return -ENOENT;
    int status = (event->pmu->kind == PMU_ARM ? decode_arm : decode_intel)(event, (uint64_t)code);
    for (size_t i = 0; i < rate_count; i++)
        if (rates[i].config == (generic ? (uint64_t)code : event->attr.config))
            event->rate = rates[i].rate;
    return status;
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
