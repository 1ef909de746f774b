#include "components/perf_event/encode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "components/perf_event/cores.h"
#include "components/perf_event/names.h"
#include "components/perf_event/proof.h"

enum { TOPDOWN_SLOTS = 0x400, TOPDOWN_METRIC = 0x8000, EVENT_AND_MASK = 0xffff, ARM_EVENT = 0xffff };
enum { ARM_PC_WRITES = 0x0c, ARM_BRANCHES = 0x21 };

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
        return fail_because(
            PAPIX_CAUSE_BAD_USE, PAPI_EINVAL_DOM,
            "%s happens only in the kernel, which its domain leaves out, so it would always read 0; add :k to its "
            "name, which needs perf_event_paranoid at 1 or less",
            text);
    encoding->levels_optional = !chosen && encoding->family == FAMILY_OTHER;
    return PAPI_OK;
}

/* The Arm event behind an encoding, or -1 where only the kernel knows it. */
static int arm_event_of(const struct perf_event_attr *attr, int kind)
{
    /* In the order of the kernel's generic events. */
    static const int generic[] = {ARM_CYCLES, ARM_INSTRUCTIONS, 0x04, 0x03, ARM_PC_WRITES, 0x10, 0x1d, 0x23, 0x24};

    if (attr->type == PERF_TYPE_HARDWARE && attr->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS &&
        arm_implements(kind, ARM_BRANCHES))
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

/* The code under which an Arm PMU other than PMUv3 lists cycles or instructions, or -1. */
static int listed_event_of(const struct perf_event_attr *attr, struct pmu *pmu)
{
    static const char *const names[][2] = {[PERF_COUNT_HW_CPU_CYCLES] = {"cycles", "cpu_cycles"},
                                           [PERF_COUNT_HW_INSTRUCTIONS] = {"instructions", "inst_retired"}};
    struct perf_event_attr listed;
    struct unit unit;

    for (int i = 0; i < 2 && attr->type == PERF_TYPE_HARDWARE && attr->config <= PERF_COUNT_HW_INSTRUCTIONS; i++)
        if (terms_encode(pmu, names[attr->config][i], &listed, &unit) == PAPI_OK)
            return (int)listed.config;
    return -1;
}

/* Before Linux 6.6 an Arm PMU cannot be named in a generic event, so its own code stands in where that is known. */
static void tie_generic_event(struct perf_event_attr *attr, struct pmu *pmu, int arm_event)
{
    if (arm_event < 0 && cores_are_arm())
        arm_event = listed_event_of(attr, pmu);
    if (arm_event >= 0) {
        attr->type = pmu->type;
        attr->config = (uint64_t)arm_event;
    } else {
        attr->config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
    }
}

static int add_for_kind(struct native *native, struct encoding encoding, int kind)
{
    const struct core_kind *core = core_at(kind);
    struct perf_event_attr *attr = &encoding.attr;
    bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
    int arm_event = cores_design() == DESIGN_ARM ? arm_event_of(attr, kind) : -1;

    if (arm_event >= 0 && !arm_implements(kind, (uint64_t)arm_event))
        return explain_not_implemented(native->request->name);
    if (!is_generic && core->pmu && !terms_cover(core->pmu, attr))
        return fail_because(PAPIX_CAUSE_OLD_KERNEL, PAPI_ENOEVNT,
                            "%s has bits that this kernel's PMU %s does not know and would drop; use a newer kernel",
                            native->request->name, core->pmu->name);
    if (!is_generic)
        mark_topdown(&encoding, core->pmu);
    encoding.pmu = core->pmu ? core->pmu->type : PERF_TYPE_RAW;
    if (!is_generic && core->pmu)
        attr->type = encoding.pmu;
    encoding.opens_first = power9_cache_counter(&encoding, &core->model) == POWER9_CHOOSING_COUNTER;
    if (cores_count() > 1) {
        encoding.kind = &core->cpus;
        if (is_generic)
            tie_generic_event(attr, core->pmu, arm_event);
    }
    int status = prove_encoding(&encoding, native);
    return status == PAPI_OK ? native_add(native, &encoding) : status;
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
    native->partial |= !covers_all_kinds(&meaning) && !native->request->complemented;
    status = explain_missing_pmu(native->request->name);
    for (int kind = 0; kind < cores_count() && status == PAPI_OK; kind++) {
        struct encoding own = *encoding;

        if (meaning.config_of_kind[kind])
            own.attr.config = meaning.config_of_kind[kind];
        if (meaning.kinds >> kind & 1)
            status = add_for_kind(native, own, kind);
    }
    return status;
}

/* As in "0-7,16". False if it does not fit. */
static bool write_cpus(const struct cpu_list *cpus, char *text, size_t size)
{
    size_t length = 0;

    for (int first = cpu_list_next(cpus, -1), last; first >= 0 && length < size; first = cpu_list_next(cpus, last)) {
        for (last = first; cpu_list_has(cpus, last + 1);)
            last++;
        length += (size_t)snprintf(text + length, size - length, last > first ? "%s%d-%d" : "%s%d", length ? "," : "",
                                   first, last);
    }
    return length < size;
}

static int export_one(const char *name, const struct encoding *encoding, PAPIX_encoding_t *exported)
{
    const struct place place = {.tid = 0, .cpu = encoding->cpu};
    struct perf_event_attr attr = encoding->attr;
    /* A top-down metric opens only beside its leader. */
    int error = encoding->needs_slots ? 0 : descriptor_try(encoding, place);

    if (error)
        return explain_refusal(name, encoding, place, error);
    if (!exported)
        return PAPI_OK;
    attr.size = sizeof attr;
    memcpy(exported->attr, &attr, sizeof attr);
    if (encoding->cpu >= 0)
        snprintf(exported->cpus, sizeof exported->cpus, "%d", encoding->cpu);
    else if (encoding->kind && !write_cpus(encoding->kind, exported->cpus, sizeof exported->cpus))
        return fail(PAPI_EBUF, "the list of CPUs that count %s is too long; name one with :cpu=N", name);
    return PAPI_OK;
}

int export_encodings(const struct native_request *request, const struct scope *scope, PAPIX_encoding_t *encodings,
                     int room)
{
    struct native native = {.request = request};
    unsigned mark = files_mark();
    int status = files_confirm(mark, encode_event(scope, &native)), count = 0;

    for (int i = 0; i < native.count && status == PAPI_OK; i++) {
        const struct encoding *encoding = &native.encodings[i];

        if (encoding->cpu >= 0 && encoding->kind && !cpu_list_has(encoding->kind, encoding->cpu))
            continue;
        status = export_one(request->name, encoding, count < room ? &encodings[count] : NULL);
        count++;
    }
    free(native.encodings);
    if (status == PAPI_OK && count == 0)
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                            "%s names a CPU that is offline or another kind of core; lscpu -e lists them",
                            request->name);
    return status == PAPI_OK ? count : status;
}

/* Intel's events that mean the same on every core. */
static bool is_architectural(const struct perf_event_attr *attr)
{
    static const uint64_t codes[] = {0x3c, 0xc0, 0x13c, 0x300, 0x4f2e, 0x412e, 0xc4, 0xc5};

    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if ((attr->config & EVENT_AND_MASK) == codes[i])
            return true;
    return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

static void warn_of_name(const char *name)
{
    static atomic_bool of_driver, of_code, of_kind;
    struct meaning meaning;

    if (name_meaning(name, &meaning) != PAPI_OK || meaning.encoding.family != FAMILY_CORE)
        return;
    bool varies = cores_design() == DESIGN_INTEL && !is_architectural(&meaning.encoding.attr);
    if (varies && cores_are_unknown_to_kernel())
        warn_once(&of_driver,
                  "%s may count wrongly: the kernel is older than this CPU, and does not know which counters take it; "
                  "use a newer kernel",
                  name);
    else if (varies && meaning.is_raw && meaning.name.cpu < 0)
        warn_once(&of_code,
                  "%s is summed over all kinds of core, though most codes mean another event on each; name one, as in "
                  "%s/%s/",
                  name, core_at(0)->pmu->name, meaning.name.body);
    else if (!meaning.name.pmu[0] && !covers_all_kinds(&meaning))
        warn_once(&of_kind, "%s counts on only some kinds of core; PAPIX_read_coverage tells for how long", name);
}

void warn_of_doubts(const struct request *request)
{
    if (request->trial || !pmu_was_tried() || (cores_count() == 1 && !cores_are_unknown_to_kernel()))
        return;
    for (int i = 0; i < request->count; i++)
        warn_of_name(request->natives[i].name);
}
