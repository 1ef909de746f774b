/* Shares the events out among sets. */
#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/papi_stat/counter_set.h"
#include "utils/papi_stat/counters.h"

static void set_option(const struct target *target, int option, PAPI_option_t value)
{
    int status = PAPI_set_opt(option, &value);

    if (status != PAPI_OK)
        library_die(status, "cannot count %s", target->label);
}

static void set_granularity(const struct target *target, int handle, int granularity)
{
    set_option(target, PAPI_GRANUL, (PAPI_option_t){.granularity = {.eventset = handle, .granularity = granularity}});
}

static int new_set(int component)
{
    int handle = PAPI_NULL;

    library_check(PAPI_create_eventset(&handle), "create an event set");
    library_check(PAPI_assign_eventset_component(handle, component), "create an event set");
    return handle;
}

static struct counter_set *set_for(struct counters *counters, int pass, int component, int cpu)
{
    struct counter_set *set;

    for (int i = 0; i < counters->set_count; i++) {
        set = &counters->sets[i];
        if (set->pass == pass && set->component == component && set->cpu == cpu)
            return set;
    }
    counters->sets = allocated(realloc(counters->sets, ((size_t)counters->set_count + 1) * sizeof *set));
    set = &counters->sets[counters->set_count++];
    *set = (struct counter_set){
        new_set(component), pass, component, cpu, 0, allocated(calloc((size_t)counters->room, sizeof *set->positions))};
    if (cpu != NO_CPU)
        set_option(counters->target, PAPI_CPU_ATTACH, (PAPI_option_t){.cpu = {set->handle, (unsigned)cpu}});
    return set;
}

static int position_of(const struct counter_set *set, int code)
{
    int codes[MAX_EVENTS], count = MAX_EVENTS;

    library_check(PAPI_list_events(set->handle, codes, &count), "list the events");
    for (int i = 0; i < count; i++)
        if (codes[i] == code)
            return i + 1;
    return 0;
}

static bool does_not_fit(int status)
{
    return status == PAPI_ECNFLCT || status == PAPI_ECOUNT;
}

/* Adds the event that is to be the next of the results. One that was given twice is counted once. */
static int add_to(const struct counters *counters, struct counter_set *set, int code, bool may_multiplex)
{
    int position = position_of(set, code);
    int status = position ? PAPI_OK : PAPI_add_event(set->handle, code);

    if (does_not_fit(status) && may_multiplex && set->size && PAPI_get_multiplex(set->handle) == 0) {
        status = PAPI_set_multiplex(set->handle);
        if (status == PAPI_OK)
            status = PAPI_add_event(set->handle, code);
    }
    if (status == PAPI_OK)
        set->positions[counters->results->count] = position ? position : ++set->size;
    return status;
}

/* The CPUs whose sets hold the event, each once: NO_CPU is both the start and the end. */
static int next_cpu(const struct target *target, const struct event_result *event, int cpu)
{
    bool per_socket = !strcmp(event->component, "perf_event_uncore");

    if (target->kind != TARGET_SOME_CPUS || event->is_tied || !(per_socket || !strcmp(event->component, "perf_event")))
        return NO_CPU;
    do
        cpu = cpu_list_next(&target->cpus, cpu);
    while (cpu != NO_CPU && per_socket && !target_first_of_socket(target, cpu));
    return cpu;
}

/* The first CPU decides on the pass. */
static int place(struct counters *counters, struct event_result *event, int code, int component)
{
    int cpu = next_cpu(counters->target, event, NO_CPU), status;

    for (;; event->pass++) {
        struct counter_set *set = set_for(counters, event->pass, component, cpu);

        status = add_to(counters, set, code, !counters->split);
        if (!counters->split || !does_not_fit(status) || !set->size)
            break;
    }
    while (status == PAPI_OK && (cpu = next_cpu(counters->target, event, cpu)) != NO_CPU) {
        status = add_to(counters, set_for(counters, event->pass, component, cpu), code, true);
        if (status != PAPI_OK)
            library_die(status, "cannot count %s on CPU %d", event->name, cpu);
    }
    return status;
}

/* PAPI_get_component_info would also survey the component, which takes long. */
static const char *component_name(int component)
{
    static const char *const known[] = {"perf_event", "perf_event_uncore"};

    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (PAPI_get_component_index(known[i]) == component)
            return known[i];
    return PAPI_get_component_info(component)->name;
}

/* A user's event may be a ratio, whose parts do not add up to the whole. */
static void check_adds_up(const struct counters *counters, const struct event_result *event,
                          const PAPI_event_info_t *info)
{
    const struct target *target = counters->target;
    bool is_count = formula_describes_count(info->derived, info->postfix, (int)info->count);

    if (!is_count && (counters->in_intervals || next_cpu(target, event, next_cpu(target, event, NO_CPU)) != NO_CPU))
        die("%s is a rate or a ratio, which cannot be added up over %s; name its terms instead", event->name,
            counters->in_intervals ? "intervals" : "CPUs");
}

static int add_event(struct counters *counters, const struct wanted_event *wanted)
{
    const char *name = wanted->name;
    struct results *results = counters->results;
    struct event_result event = {.name = name, .is_tied = strcasestr(name, "cpu=")};
    static PAPI_event_info_t info;
    int code, status = PAPI_event_name_to_code(name, &code);

    if (status == PAPI_OK)
        status = PAPI_get_event_info(code, &info);
    if (status != PAPI_OK)
        return status;
    /* A group's preset needs no reason of its own, for which the library would try all the others. */
    if (wanted->origin.group && IS_PRESET(code) && !info.count)
        return PAPI_ENOTPRESET;
    event.component = component_name(info.component_index);
    event.is_level = info.value_type == PAPI_VALUETYPE_ABSOLUTE;
    snprintf(event.unit, sizeof event.unit, "%s", info.units);
    check_adds_up(counters, &event, &info);
    status = place(counters, &event, code, info.component_index);
    if (status != PAPI_OK)
        return status;
    results->events[results->count++] = event;
    if (event.pass >= results->passes)
        results->passes = event.pass + 1;
    return PAPI_OK;
}

static _Noreturn void refuse(const struct wanted_event *event, int status)
{
    if (!event->origin.file)
        library_die(status, "cannot count %s", event->name);
    die("%s:%d: cannot count %s%s: %s", event->origin.file, event->origin.line, event->name,
        status == PAPI_ENOEVNT && event->origin.may_be_title ? " (if this line is a title, begin it with #)" : "",
        library_reason(status));
}

/* A group adds only what no other flag has named. */
static bool is_surplus(const struct event_list *wanted, int index)
{
    for (int other = 0; wanted->events[index].origin.group && other < wanted->count; other++)
        if ((other < index || !wanted->events[other].origin.group) &&
            !strcasecmp(wanted->events[other].name, wanted->events[index].name))
            return true;
    return false;
}

/* A group's events that cannot count, by return code: the first one's reason stands for the rest. */
struct left_out {
    char names[PAPI_2MAX_STR_LEN];
    char reason[PAPI_HUGE_STR_LEN];
};

static const char *why_no_preset(void)
{
    int status = PAPI_query_named_event("perf::CYCLES");

    return status == PAPI_OK ? "not available on this CPU; papi_avail -e NAME says why" : library_reason(status);
}

static void leave_out(struct left_out *alike, const char *name, int status)
{
    size_t used = strlen(alike->names);

    if (!used)
        snprintf(alike->reason, sizeof alike->reason, "%s",
                 status == PAPI_ENOTPRESET ? why_no_preset() : library_reason(status));
    snprintf(alike->names + used, sizeof alike->names - used, "%s%s", used ? ", " : "", name);
}

static void add_events(struct counters *counters, const struct event_list *wanted)
{
    static struct left_out left_out[PAPI_NUM_ERRORS];

    for (int i = 0; i < wanted->count; i++) {
        const struct wanted_event *event = &wanted->events[i];
        int status = is_surplus(wanted, i) ? PAPI_OK : add_event(counters, event);

        if (status != PAPI_OK && !event->origin.group)
            refuse(event, status);
        if (status != PAPI_OK)
            leave_out(&left_out[-status], event->name, status);
    }
    for (const struct left_out *alike = left_out; alike < left_out + PAPI_NUM_ERRORS; alike++) {
        if (*alike->names && !counters->results->count)
            die("cannot count any of %s: %s", alike->names, alike->reason);
        if (*alike->names)
            results_note(counters->results, "Left out %s: %s.", alike->names, alike->reason);
    }
}

/* The user's domain is the library's default, and is best left at that: it lets context switches count. */
static void choose_domain(struct results *results, int domain)
{
    if (domain && domain != PAPI_DOM_USER)
        library_check(PAPI_set_domain(domain), "count in the kernel");
    results->domain = library_check(PAPI_get_opt(PAPI_DEFDOM, NULL), "count");
    if (domain == PAPI_DOM_ALL && !(results->domain & PAPI_DOM_KERNEL))
        results_note(results, "The kernel was not counted: that needs CAP_PERFMON, or the sysctl "
                              "kernel.perf_event_paranoid at 1 or less.");
}

/* Each change opens the whole set again, so a target of many threads or CPUs is given last. */
static void aim(const struct target *target, int handle)
{
    if (target->kind == TARGET_ALL_CPUS)
        set_granularity(target, handle, PAPI_GRN_SYS_CPU);
    if (target->kind == TARGET_PROCESS) {
        set_option(target, PAPI_INHERIT, (PAPI_option_t){.inherit = {handle, PAPI_INHERIT_ALL}});
        set_granularity(target, handle, PAPI_GRN_PROC);
        set_option(target, PAPI_ATTACH, (PAPI_option_t){.attach = {handle, (unsigned long)target->pid}});
    }
}

static void plan_witness(struct counters *counters)
{
    enum target_kind kind = counters->target->kind;

    counters->witness = PAPI_NULL;
    if (kind != TARGET_COMMAND && kind != TARGET_PROCESS)
        return;
    library_check(PAPI_create_eventset(&counters->witness), "create an event set");
    if (PAPI_add_named_event(counters->witness, "perf::TASK-CLOCK") == PAPI_OK)
        aim(counters->target, counters->witness);
    else
        counters->witness = PAPI_NULL;
}

void counters_plan(struct counters *counters, const struct event_list *wanted)
{
    struct results *results = counters->results;

    counters->room = wanted->count;
    results->events = allocated(calloc((size_t)wanted->count, sizeof *results->events));
    choose_domain(results, wanted->domain);
    add_events(counters, wanted);
    for (int i = 0; i < counters->set_count; i++) {
        const struct counter_set *set = &counters->sets[i];

        if (set->size && set->component == CPU_COMPONENT)
            aim(counters->target, set->handle);
        for (int event = 0; event < results->count; event++)
            results->events[event].multiplexed |= set->positions[event] && PAPI_get_multiplex(set->handle) > 0;
    }
    plan_witness(counters);
}
