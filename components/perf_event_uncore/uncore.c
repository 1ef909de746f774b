/* The perf_event_uncore component: PMUs that count for a whole socket or system, such as memory controllers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/perf_common/counters.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "components/perf_common/walk.h"
#include "libpfm4/adapter.h"
#include "os/ascii.h"
#include "os/machine.h"
#include "os/topology.h"

static const struct place everywhere = {.tid = -1, .cpu = -1};

static struct pmu *system_wide_pmu(int index)
{
    struct pmu *pmu = pmu_at(index);

    return pmu && pmu->system_wide ? pmu : NULL;
}

/* As in perf, "uncore_" may be left out. */
static bool is_called(const char *pmu, size_t length, const char *name)
{
    size_t prefix = strlen("uncore_");

    return ascii_spells(pmu, length, name) || (length > prefix && strncmp(pmu, "uncore_", prefix) == 0 &&
                                               ascii_spells(pmu + prefix, length - prefix, name));
}

/* The next PMU after *index that the name stands for: that very one, or else each of its boxes. */
static struct pmu *next_box(const char *name, int *index)
{
    int exact = pmu_index(name);

    while (++*index < pmus_count()) {
        const char *box = pmu_name_at(*index);

        if ((exact >= 0 ? *index == exact
                        : is_called(box, pmu_stem_length(box), name) || is_called(box, strlen(box), name)) &&
            system_wide_pmu(*index))
            return pmu_at(*index);
    }
    return NULL;
}

static long long socket_of(int cpu)
{
    long long socket;

    return file_number(&socket, CPU_FOLDER "/cpu%d/topology/physical_package_id", cpu) ? socket : -1;
}

/* The cpumask is read at each open, since it moves when a CPU goes offline. Where a socket has several units, as of
 * an L3, the kernel picks the one that serves the CPU. */
static int add_box(struct native *native, const struct pmu *pmu, const struct perf_event_attr *attr, int cpu)
{
    struct encoding encoding = {.attr = *attr, .family = FAMILY_OTHER, .pmu = pmu->type};
    long long socket = cpu >= 0 ? socket_of(cpu) : -1;
    struct cpu_list cpumask;
    int status = PAPI_OK, units = 0, only = -1;

    if (!file_cpu_list(&cpumask, PMU_FOLDER "/%s/cpumask", pmu->name))
        return fail(PAPI_ESYS, "cannot read " PMU_FOLDER "/%s/cpumask; check ulimit -n", pmu->name);
    encoding.attr.size = encoding.attr.exclude_guest = encoding.attr.exclude_host = 0;
    encoding_set_domain(&encoding, PAPI_DOM_ALL);
    for (encoding.cpu = -1; status == PAPI_OK && (encoding.cpu = cpu_list_next(&cpumask, encoding.cpu)) >= 0;) {
        if (cpu < 0)
            status = native_add(native, &encoding);
        else if (socket >= 0 && socket_of(encoding.cpu) == socket && ++units)
            only = encoding.cpu;
    }
    encoding.cpu = units > 1 ? cpu : only;
    return units > 0 ? native_add(native, &encoding) : status;
}

static int encode_from_tables(const struct event_name *name, struct native *native, int cpu)
{
    struct perf_event_attr attr;
    int status = table_encode(name->body, &attr);

    for (int i = 0; i < pmus_count() && status == PAPI_OK; i++)
        if (system_wide_pmu(i) && pmu_at(i)->type == attr.type)
            return add_box(native, pmu_at(i), &attr, cpu);
    return status == PAPI_OK
               ? fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOEVNT,
                              "libpfm4 knows %s, but the kernel has no PMU for it; papi_native_avail -c shows "
                              "what can be counted",
                              name->body)
               : status;
}

static int add_boxes(const struct event_name *name, struct native *native, int cpu)
{
    struct perf_event_attr attr;
    int status = PAPI_OK, index = -1;

    if (!name->pmu[0])
        return encode_from_tables(name, native, cpu);
    for (struct pmu *pmu; status == PAPI_OK && (pmu = next_box(name->pmu, &index));) {
        status = terms_encode(pmu, name->body, &attr, &native->unit);
        if (status == PAPI_OK)
            status = add_box(native, pmu, &attr, cpu);
    }
    return status;
}

static int encode_uncore(const struct scope *scope, struct native *native)
{
    const char *text = native->request->name;
    struct event_name name;
    int status = name_parse(text, &name), cpu = name.cpu >= 0 ? name.cpu : scope->cpu;

    if (status != PAPI_OK)
        return status;
    if (name.domain && (~name.domain & (PAPI_DOM_USER | PAPI_DOM_KERNEL)))
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EINVAL_DOM,
                            "%s: an uncore PMU cannot tell user from kernel; leave out :u and :k", text);
    status = add_boxes(&name, native, cpu);
    if (status == PAPI_OK && native->count == 0 && cpu < 0)
        return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ENOEVNT,
                            "%s cannot count: all CPUs of its PMU are offline; bring one online", text);
    if (status == PAPI_OK && native->count == 0)
        return fail_because(
            PAPIX_CAUSE_TARGET_GONE, PAPI_EINVAL,
            "%s cannot count for CPU %d, which is offline, does not exist, or is in a socket without this PMU; "
            "lscpu lists the CPUs",
            text, cpu);
    return status;
}

static int explain_absence(void)
{
    char name[PAPI_MAX_STR_LEN];

    if (machine_hypervisor(name) != HYPERVISOR_NONE)
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOSUPP,
                            "the kernel has no uncore PMU, as hypervisors keep those from a virtual machine; "
                            "measure on the host or a bare-metal instance");
    return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                        "the kernel has no uncore PMU in " PMU_FOLDER
                        "; load its driver (intel_uncore, amd_uncore, rapl, arm-cmn), or use a newer kernel");
}

/* Any event on a whole CPU needs the same permission as these. */
static int check_access(void)
{
    struct encoding probe = descriptor_probe(PAPI_DOM_ALL);
    struct cpu_list cpumask;

    probe.attr.config = PERF_COUNT_SW_CPU_CLOCK;
    for (int i = 0; i < pmus_count(); i++) {
        if (!system_wide_pmu(i) || !file_cpu_list(&cpumask, PMU_FOLDER "/%s/cpumask", pmu_name_at(i)) ||
            cpu_list_next(&cpumask, -1) < 0)
            continue;
        struct place place = {.tid = -1, .cpu = cpu_list_next(&cpumask, -1)};
        int error = descriptor_try(&probe, place);
        return error ? explain_refusal("uncore events", &probe, place, error) : PAPI_OK;
    }
    return explain_absence();
}

static int uncore_init(void *state, PAPI_component_info_t *info)
{
    unsigned mark = files_mark();
    int status = pmus_acquire();

    (void)state;
    if (status != PAPI_OK)
        return status;
    status = files_confirm(mark, check_access());
    if (status != PAPI_OK) {
        pmus_release();
        return status;
    }
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = PAPI_GRN_SYS;
    info->available_granularities = PAPI_GRN_SYS | PAPI_GRN_SYS_CPU;
    info->num_mpx_cntrs = MAX_NATIVES;
    info->posix1b_timers = info->kernel_multiplex = info->cpu = info->cntr_umasks = 1;
    return PAPI_OK;
}

/* Each box has counters of its own, so the only limit on the whole is the set's. */
static void uncore_survey(PAPI_component_info_t *info)
{
    walk_survey(true, info);
    info->num_cntrs = MAX_NATIVES;
}

static int uncore_next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    (void)state;
    return walk_events(true, cursor, step, name);
}

static bool uncore_claims(const char *text)
{
    struct event_name name;
    struct cursor cursor;
    enum table_role role;
    int index = -1;

    if (name_parse(text, &name) != PAPI_OK)
        return false;
    if (!name.pmu[0])
        return table_find(name.body, &role, &cursor) && role == TABLE_UNCORE;
    /* Where sysfs cannot be read just now, the lookup will say so. */
    unsigned mark = files_mark();
    if (pmus_acquire() != PAPI_OK)
        return true;
    bool claimed = next_box(name.pmu, &index) || files_mark() != mark;
    pmus_release();
    return claimed;
}

static int find_event(const char *text, struct cursor *cursor)
{
    struct event_name name;
    struct perf_event_attr attr;
    struct unit unit;
    enum table_role role;
    int status = name_parse(text, &name), index = -1;

    if (status != PAPI_OK)
        return status;
    if (!name.pmu[0])
        return table_find(name.body, &role, cursor) && role == TABLE_UNCORE ? table_encode(name.body, &attr)
                                                                            : fail_unknown_name();
    struct pmu *pmu = next_box(name.pmu, &index);
    if (!pmu)
        return fail_unknown_name();
    *cursor = walk_position(index, pmu_event_index(pmu, name.body, strcspn(name.body, ",")));
    return terms_encode(pmu, name.body, &attr, &unit);
}

static int uncore_lookup(void *state, const char *text, struct cursor *cursor)
{
    unsigned mark = files_mark();

    (void)state;
    return files_confirm(mark, find_event(text, cursor));
}

static int uncore_describe(void *state, const char *text, PAPI_event_info_t *info)
{
    struct event_name name;
    int status = name_parse(text, &name), index = -1;
    struct pmu *pmu = status == PAPI_OK && name.pmu[0] ? next_box(name.pmu, &index) : NULL;

    (void)state;
    info->location = PAPI_LOCATION_UNCORE;
    if (pmu)
        terms_describe(pmu, name.body, info);
    else if (status == PAPI_OK)
        table_describe(name.body, info);
    if (pmu && pmu_index(name.pmu) < 0 && !is_called(pmu->name, strlen(pmu->name), name.pmu))
        snprintf(info->note, sizeof info->note, "The sum over all boxes %s_N", name.pmu);
    return status;
}

/* Whether each socket has one unit of each box, no more and no less. The last CPU is in the last socket. */
static bool has_a_unit_a_socket(const struct native *native)
{
    struct cpu_list online;
    bool reaches_last = false;
    int last = -1;

    topology_online(&online);
    for (int cpu = -1; (cpu = cpu_list_next(&online, cpu)) >= 0;)
        last = cpu;
    long long last_socket = socket_of(last);
    for (int i = 0, in_last = 0; i < native->count; i++) {
        if (i > 0 && native->encodings[i].pmu != native->encodings[i - 1].pmu)
            in_last = 0;
        in_last += socket_of(native->encodings[i].cpu) == last_socket;
        if (in_last > 1)
            return false;
        reaches_last |= in_last == 1;
    }
    return reaches_last;
}

static int uncore_classify(void *state, const char *text, struct event_type *type)
{
    struct event_name name;
    struct native native = {.request = &(struct native_request){.name = text}};
    unsigned mark = files_mark();

    (void)state;
    type->scope = PAPIX_SCOPE_SOCKET;
    if (name_parse(text, &name) == PAPI_OK && add_boxes(&name, &native, -1) == PAPI_OK) {
        type->scope = has_a_unit_a_socket(&native) ? PAPIX_SCOPE_SOCKET : PAPIX_SCOPE_DEVICE;
        type->cpu = name.cpu;
        unit_classify(&native.unit, type);
    }
    free(native.encodings);
    return files_confirm(mark, PAPI_OK);
}

static int uncore_open(void *state, const struct request *request, struct counters **counters)
{
    const struct opening opening = {
        .request = request, .encode = encode_uncore, .places = &everywhere, .place_count = 1};

    (void)state;
    if (~request->scope.domain & (PAPI_DOM_USER | PAPI_DOM_KERNEL))
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EINVAL_DOM,
                            "an uncore PMU cannot tell user from kernel; give the set PAPI_DOM_ALL");
    if (request->scope.cpu >= 0 && socket_of(request->scope.cpu) < 0)
        return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_EINVAL,
                            "CPU %d is offline or does not exist; lscpu lists those online", request->scope.cpu);
    return counters_open(&opening, counters);
}

static const struct component_calls calls = {
    .init = uncore_init,
    .survey = uncore_survey,
    .shutdown = pmus_release,
    .next = uncore_next,
    .lookup = uncore_lookup,
    .describe = uncore_describe,
    .open = uncore_open,
    .close = counters_close,
    .classify = uncore_classify,
};

const struct component perf_event_uncore_component = {
    .name = "perf_event_uncore",
    .short_name = "peu",
    .description = "Memory controllers, caches, power and other system-wide counters, through Linux perf_event",
    .claims = uncore_claims,
    .calls = &calls,
};
