#include "components/perf_event/encode.h"

#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "components/perf_event/cores.h"
#include "components/perf_event/names.h"

enum { TOPDOWN_SLOTS = 0x400, TOPDOWN_METRIC = 0x8000, EVENT_AND_MASK = 0xffff, ARM_EVENT = 0xffff };
enum { HW_BRANCHES = 4, ARM_PC_WRITES = 0x0c, ARM_BRANCHES = 0x21 };

static bool is_scheduler_event(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE &&
           (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES || attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
            attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

static int choose_domain(const struct scope *scope, const char *text, struct meaning *meaning)
{
    struct encoding *encoding = &meaning->encoding;
    bool chosen = meaning->name.domain || scope->domain_chosen;
    int domain = meaning->name.domain ? meaning->name.domain : scope->domain;

    if (!chosen && (is_scheduler_event(&encoding->attr) || encoding->attr.type == PERF_TYPE_TRACEPOINT))
        domain |= PAPI_DOM_KERNEL;
    encoding_set_domain(encoding, domain);
    if (is_scheduler_event(&encoding->attr) && !(domain & PAPI_DOM_KERNEL))
        return fail(
            PAPI_EINVAL_DOM,
            "%s happens only in the kernel, which its domain leaves out, so it would always read 0; add :k to its "
            "name, which needs perf_event_paranoid at 1 or less, or CAP_PERFMON",
            text);
    encoding->levels_optional = !chosen && encoding->family == FAMILY_OTHER;
    return PAPI_OK;
}

/* The Arm event behind an encoding, or -1 where only the kernel knows it. */
static int arm_event_of(const struct perf_event_attr *attr, int kind)
{
    /* In the order of the kernel's generic events. */
    static const int generic[] = {ARM_CYCLES, ARM_INSTRUCTIONS, 0x04, 0x03, ARM_PC_WRITES, 0x10, 0x1d, 0x23, 0x24};

    if (attr->type == PERF_TYPE_HARDWARE && attr->config == HW_BRANCHES && arm_implements(kind, ARM_BRANCHES))
        return ARM_BRANCHES;
    if (attr->type == PERF_TYPE_HARDWARE)
        return attr->config < sizeof generic / sizeof *generic ? generic[attr->config] : -1;
    return attr->type == PERF_TYPE_HW_CACHE ? -1 : (int)(attr->config & ARM_EVENT);
}

static void mark_topdown(struct encoding *encoding, struct pmu *pmu)
{
    uint64_t code = encoding->attr.config & EVENT_AND_MASK;
    bool is_metric = (code & 0xf0ff) == TOPDOWN_METRIC;

    if ((is_metric || code == TOPDOWN_SLOTS) && pmu && pmu_event_index(pmu, "slots", sizeof "slots" - 1) >= 0) {
        encoding->needs_slots = true;
        encoding->needs_read = true;
    }
}

static int add_for_kind(struct native *native, struct encoding encoding, int kind)
{
    const struct core_kind *core = core_at(kind);
    struct perf_event_attr *attr = &encoding.attr;
    bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
    int arm_event = cores_are_arm() ? arm_event_of(attr, kind) : -1;

    if (arm_event >= 0 && !arm_implements(kind, (uint64_t)arm_event))
        return explain_not_implemented(native->request->name);
    /* Every x86 kernel knows the low half; newer CPUs extend the event and its unit mask into the high one. */
    if (!is_generic && attr->config >> 32 && core->pmu && (attr->config & ~terms_config_bits(core->pmu)) >> 32)
        return fail(PAPI_ENOEVNT,
                    "%s has bits that this kernel's PMU %s does not know and would drop; use a newer kernel",
                    native->request->name, core->pmu->name);
    if (!is_generic)
        mark_topdown(&encoding, core->pmu);
    encoding.pmu = core->pmu ? core->pmu->type : PERF_TYPE_RAW;
    if (!is_generic && core->pmu)
        attr->type = encoding.pmu;
    if (cores_count() > 1) {
        encoding.kind = &core->cpus;
        /* Before Linux 6.6 an Arm PMU cannot be named in a generic event. */
        if (is_generic && arm_event >= 0) {
            attr->type = encoding.pmu;
            attr->config = (uint64_t)arm_event;
        } else if (is_generic) {
            attr->config |= (uint64_t)encoding.pmu << PERF_PMU_TYPE_SHIFT;
        }
    }
    return native_add(native, &encoding);
}

int encode_event(const struct scope *scope, struct native *native)
{
    struct meaning meaning;
    struct encoding *encoding = &meaning.encoding;
    int status = name_meaning(native->request->name, &meaning);

    if (status == PAPI_OK)
        status = choose_domain(scope, native->request->name, &meaning);
    if (status != PAPI_OK)
        return status;
    native->unit = meaning.unit;
    native->partial = meaning.name.cpu >= 0 && (scope->granularity & (PAPI_GRN_THR | PAPI_GRN_PROC));
    encoding->attr.size = 0;
    encoding->cpu = meaning.name.cpu;
    encoding->guest_optional = !meaning.name.chooses_guest;
    encoding->pmu = encoding->attr.type;
    if (encoding->family != FAMILY_CORE)
        return native_add(native, encoding);
    native->partial |= meaning.kinds != (1U << cores_count()) - 1 && !native->request->complemented;
    for (int kind = 0; kind < cores_count() && status == PAPI_OK; kind++)
        if (meaning.kinds >> kind & 1)
            status = add_for_kind(native, *encoding, kind);
    return status;
}
