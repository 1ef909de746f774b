#include "components/perf_event/cores.h"

#include <string.h>

#include "components/perf_common/trial.h"
#include "os/kernel.h"

/* Arm's common events, of which a PMU says whether it has them. Other numbers are the implementer's. */
enum { COMMON_EVENTS = 0x40, EXTENDED_EVENTS = 0x4000, L1D_REFILL = 0x03, L1D_ACCESS = 0x04, MISPREDICTED = 0x10 };
enum { X86_INSTRUCTIONS = 0xc0, INTEL_CYCLES = 0x3c, AMD_CYCLES = 0x76, FEATURE_LEAF = 7, HYBRID_BIT = 15 };

struct published {
    bool known;
    uint64_t common, extended;
};

static struct core_kind kinds[MAX_CORE_KINDS];
static struct published published[MAX_CORE_KINDS];
static int kind_count;
static enum design design;
static enum { DRIVER_NOT_ASKED, DRIVER_OF_MODEL, DRIVER_GENERIC } driver;

/* By name, so that the hundreds of uncore PMUs are left alone. */
static bool may_be_core(const char *name)
{
    return strncmp(name, "cpu_", 4) == 0 || strncmp(name, "armv", 4) == 0 || strncmp(name, "apple_", 6) == 0;
}

static void read_arm_model(struct core_kind *kind)
{
    long long midr;

    if (file_number(&midr, "/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1",
                    cpu_list_next(&kind->cpus, -1))) {
        kind->model.family = (int)(midr >> 24 & 0xff);
        kind->model.model = (int)(midr >> 4 & 0xfff);
    } else if (kind != kinds) {
        kind->model.model = -1;
    }
}

static void add_kind(struct pmu *pmu, const struct cpu_list *cpus)
{
    int at = kind_count++;

    for (; at > 0 && cpu_list_next(&kinds[at - 1].cpus, -1) > cpu_list_next(cpus, -1); at--)
        kinds[at] = kinds[at - 1];
    kinds[at] = (struct core_kind){.pmu = pmu, .cpus = *cpus};
}

static enum design find_design(void)
{
    const char *vendor = kinds[0].model.vendor, *pmu = kinds[0].pmu ? kinds[0].pmu->name : NULL;
    char format[PAPI_MIN_STR_LEN];

    if (strcmp(vendor, "GenuineIntel") == 0)
        return DESIGN_INTEL;
    if (strcmp(vendor, "AuthenticAMD") == 0 || strcmp(vendor, "HygonGenuine") == 0)
        return DESIGN_AMD;
    if (cores_are_arm())
        return !pmu || strncmp(pmu, "armv8", 5) == 0 || strncmp(pmu, "armv9", 5) == 0 ? DESIGN_ARM : DESIGN_OTHER;
    return pmu && file_text(format, sizeof format, PMU_FOLDER "/%s/format/firmware", pmu) ? DESIGN_RISCV : DESIGN_OTHER;
}

void cores_load(void)
{
    struct cpu_list cpus;
    struct cpu_model model;

    kind_count = 0;
    memset(published, 0, sizeof published);
    for (int i = 0; i < pmus_count() && kind_count < MAX_CORE_KINDS; i++)
        if (may_be_core(pmu_name_at(i)) && file_cpu_list(&cpus, PMU_FOLDER "/%s/cpus", pmu_name_at(i)) &&
            cpu_list_next(&cpus, -1) >= 0 && pmu_at(i))
            add_kind(pmu_at(i), &cpus);
    if (kind_count == 0) {
        int only = pmu_index("cpu");

        kinds[kind_count++] = (struct core_kind){.pmu = only >= 0 ? pmu_at(only) : NULL};
    }
    machine_cpu(&model);
    for (int i = 0; i < kind_count; i++) {
        kinds[i].model = model;
        if (kind_count > 1 && cores_are_arm())
            read_arm_model(&kinds[i]);
    }
    design = find_design();
    driver = DRIVER_NOT_ASKED;
}

int cores_count(void)
{
    return kind_count;
}

const struct core_kind *core_at(int kind)
{
    return &kinds[kind];
}

int core_of_pmu(const struct pmu *pmu)
{
    for (int i = 0; i < kind_count; i++)
        if (kinds[i].pmu == pmu)
            return i;
    return -1;
}

bool cores_are_arm(void)
{
    return strcmp(kinds[0].model.vendor, "arm") == 0;
}

enum design cores_design(void)
{
    return design;
}

int core_basic_event(const struct perf_event_attr *attr)
{
    static const uint64_t codes[][2] = {[DESIGN_INTEL] = {INTEL_CYCLES, X86_INSTRUCTIONS},
                                        [DESIGN_AMD] = {AMD_CYCLES, X86_INSTRUCTIONS},
                                        [DESIGN_ARM] = {ARM_CYCLES, ARM_INSTRUCTIONS}};

    for (unsigned generic = PERF_COUNT_HW_CPU_CYCLES; generic <= PERF_COUNT_HW_INSTRUCTIONS; generic++)
        if (attr->type == PERF_TYPE_HARDWARE
                ? (uint32_t)attr->config == generic
                : attr->type != PERF_TYPE_HW_CACHE && design <= DESIGN_ARM && attr->config == codes[design][generic])
            return (int)generic;
    return -1;
}

bool cores_are_unknown_to_kernel(void)
{
    unsigned mark = files_mark();

    if (driver == DRIVER_NOT_ASKED && (design == DESIGN_INTEL || design == DESIGN_OTHER) && kinds[0].pmu) {
        bool is_generic = driver_is_generic();

        if (files_mark() == mark)
            driver = is_generic ? DRIVER_GENERIC : DRIVER_OF_MODEL;
    }
    return driver == DRIVER_GENERIC;
}

bool cores_lack_model_events(void)
{
    uint32_t features[4];

    return cores_are_unknown_to_kernel() &&
           (!kernel_cpuid(FEATURE_LEAF, 0, features) || (features[3] >> HYBRID_BIT & 1));
}

static struct published read_published(struct pmu *pmu)
{
    const struct names *events = pmu_events(pmu);
    struct published list = {.known = pmu->listed};
    char terms[PAPI_MIN_STR_LEN];
    uint64_t event;

    for (int i = 0; i < events->count; i++) {
        list.known &= file_text(terms, sizeof terms, PMU_FOLDER "/%s/events/%s", pmu->name, events->items[i]);
        if (strncmp(terms, "event=", 6) != 0 || !name_number(terms + 6, strcspn(terms + 6, ","), &event))
            continue;
        if (event < COMMON_EVENTS)
            list.common |= UINT64_C(1) << event;
        else if (event - EXTENDED_EVENTS < COMMON_EVENTS)
            list.extended |= UINT64_C(1) << (event - EXTENDED_EVENTS);
    }
    return list;
}

bool arm_implements(int kind, uint64_t event)
{
    const uint64_t mandatory = 1 << L1D_REFILL | 1 << L1D_ACCESS | 1 << MISPREDICTED;
    struct pmu *pmu = kinds[kind].pmu;
    struct published *list = &published[kind];

    if (!pmu || (event == ARM_INSTRUCTIONS && pmu_health()->instructions == MOTION_MOVED) ||
        (event == ARM_CYCLES && pmu_health()->cycles == MOTION_MOVED))
        return true;
    if (!list->known)
        *list = read_published(pmu);
    /* An old kernel publishes nothing. */
    if (!list->common)
        return true;
    /* A PMU without the events that every real core has is an emulator's. It also lists stalls that it never counts. */
    if (!(list->common & mandatory) && event != ARM_CYCLES && event != ARM_INSTRUCTIONS)
        return false;
    if (event < COMMON_EVENTS)
        return list->common >> event & 1;
    return event - EXTENDED_EVENTS >= COMMON_EVENTS || (list->extended >> (event - EXTENDED_EVENTS) & 1);
}
