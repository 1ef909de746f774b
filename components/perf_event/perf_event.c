/* The perf_event component: the cores' counters, the kernel's software events, and other PMUs that can follow a
 * thread. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/perf_common/counters.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "components/perf_common/walk.h"
#include "components/perf_event/cores.h"
#include "components/perf_event/encode.h"
#include "components/perf_event/names.h"
#include "components/perf_event/targets.h"
#include "libpfm4/adapter.h"

static const struct place here = {.tid = 0, .cpu = -1};
static bool user_reads;

/* Each preset asks, and a machine neither gains nor loses its PMU. */
static bool knows_hardware;
static char no_hardware_reason[ERROR_SIZE];

/* The kernel is asked, not its settings: a capability overrides those. */
static int find_domains(int *domains)
{
    *domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    struct encoding probe = descriptor_probe(*domains);
    int error = descriptor_try(&probe, here);
    if (error == -EACCES || error == -EPERM) {
        *domains &= ~PAPI_DOM_KERNEL;
        probe = descriptor_probe(*domains);
        error = descriptor_try(&probe, here);
    }
    return error ? explain_refusal("any event", &probe, here, error) : PAPI_OK;
}

static int perf_init(void *state, PAPI_component_info_t *info)
{
    const char *fast_read = getenv("PAPI_FAST_READ");

    (void)state;
    user_reads = !fast_read || strcmp(fast_read, "0") != 0;
    knows_hardware = false;
    descriptors_forget();
    int status = find_domains(&info->available_domains);
    if (status == PAPI_OK)
        status = pmus_acquire();
    if (status != PAPI_OK)
        return status;
    tables_forget();
    unsigned mark = files_mark();
    cores_load();
    status = files_confirm(mark, PAPI_OK);
    if (status != PAPI_OK) {
        pmus_release();
        return status;
    }
    info->default_domain = PAPI_DOM_USER;
    info->default_granularity = PAPI_GRN_THR;
    info->available_granularities = PAPI_GRN_THR | PAPI_GRN_PROC | PAPI_GRN_SYS | PAPI_GRN_SYS_CPU;
    info->num_mpx_cntrs = MAX_NATIVES;
    info->hardware_intr = info->posix1b_timers = 1;
    /* Attaching needs only the right to trace, but programs written for PAPI, which sets this, rely on it to decide
     * whether they resume a stopped child. */
    info->attach_must_ptrace = 1;
    info->kernel_multiplex = info->attach = info->cpu = info->inherit = info->cntr_umasks = 1;
    return PAPI_OK;
}

static int perf_check_hardware(void)
{
    if (!knows_hardware) {
        int status = explain_missing_pmu();

        snprintf(no_hardware_reason, sizeof no_hardware_reason, "%s", status == PAPI_OK ? "" : error_text());
        /* A trial that failed for another reason also gives PAPI_OK, which proves nothing. */
        knows_hardware = status != PAPI_OK || core_at(0)->pmu;
    }
    return no_hardware_reason[0] ? fail(PAPI_ENOEVNT, "%s", no_hardware_reason) : PAPI_OK;
}

static int perf_open(void *state, const struct request *request, struct counters **counters)
{
    (void)state;
    return open_on_targets(request, user_reads, counters);
}

static bool reads_in_user_space(const struct request *request)
{
    struct counters *counters;
    long long value;
    bool fast = false;

    if (perf_open(NULL, request, &counters) != PAPI_OK)
        return false;
    if (counters->any_thread->start(counters) == PAPI_OK) {
        fast = counters_read_in_user_space(counters);
        counters->any_thread->stop(counters, &value);
    }
    counters_close(counters);
    return fast;
}

/* libpfm4 states the counters of the model, but a hypervisor may offer fewer, or none. */
static void survey_counters(PAPI_component_info_t *info, const char *event)
{
    const struct native_request wanted = {.name = event};
    const struct request request = {
        .natives = &wanted, .count = 1, .scope = {.domain = PAPI_DOM_USER, .granularity = PAPI_GRN_THR, .cpu = -1}};
    struct native native = {.request = &wanted};

    if (encode_event(&request.scope, &native) == PAPI_OK) {
        info->num_cntrs = counters_for(&native.encodings[0], here);
        info->fast_counter_read = reads_in_user_space(&request);
    }
    free(native.encodings);
}

static void perf_survey(PAPI_component_info_t *info)
{
    walk_survey(false, info);
    if (perf_check_hardware() != PAPI_OK) {
        info->partially_disabled = 1;
        snprintf(info->partially_disabled_reason, sizeof info->partially_disabled_reason, "%s", error_text());
        return;
    }
    survey_counters(info, "perf::INSTRUCTIONS");
    if (info->num_cntrs == 0)
        survey_counters(info, cores_are_arm() ? "r11" : "rc0");
}

static int perf_next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    (void)state;
    return walk_events(false, cursor, step, name);
}

static int perf_lookup(void *state, const char *name, struct cursor *cursor)
{
    struct meaning meaning;
    unsigned mark = files_mark();
    int status = name_meaning(name, &meaning);

    (void)state;
    *cursor = meaning.cursor;
    return files_confirm(mark, status);
}

static int perf_classify(void *state, const char *name, struct event_type *type)
{
    struct meaning meaning;
    const struct perf_event_attr *attr = &meaning.encoding.attr;

    (void)state;
    if (name_meaning(name, &meaning) != PAPI_OK)
        return PAPI_OK;
    type->cpu = meaning.encoding.cpu;
    type->is_tied = type->cpu >= 0;
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK) {
        strcpy(type->unit, "ns");
        type->clock_hz = 1000000000;
    }
    return PAPI_OK;
}

static int perf_describe(void *state, const char *name, PAPI_event_info_t *info)
{
    struct meaning meaning;
    int status = name_meaning(name, &meaning);

    (void)state;
    /* The walk lists events that need a unit mask, or a term, before they can be encoded. */
    if (status != PAPI_OK && meaning.name.pmu[0] && pmu_index(meaning.name.pmu) >= 0)
        meaning.named_by = pmu_at(pmu_index(meaning.name.pmu));
    if (meaning.named_by)
        terms_describe(meaning.named_by, meaning.name.body, info);
    else if (meaning.from_tables || status != PAPI_OK)
        table_describe(meaning.name.body, info);
    else
        snprintf(info->long_descr, sizeof info->long_descr, "An event of the core, given by its raw code");
    return PAPI_OK;
}

/* The built-in table tells Arm cores apart by their part numbers, which spares starting libpfm4. */
static int perf_cores(struct core_identity cores[MAX_CORE_KINDS], bool for_users_file)
{
    const struct event_table *table =
        cores_count() == 1 && (for_users_file || !cores_are_arm()) ? table_of_core() : NULL;

    for (int i = 0; i < cores_count(); i++) {
        cores[i].cpu = core_at(i)->model;
        snprintf(cores[i].kernel_pmu, sizeof cores[i].kernel_pmu, "%s", core_at(i)->pmu ? core_at(i)->pmu->name : "");
        snprintf(cores[i].pfm_pmu, sizeof cores[i].pfm_pmu, "%s", table ? table->name : "");
    }
    return cores_count();
}

static const struct component_calls calls = {
    .init = perf_init,
    .survey = perf_survey,
    .shutdown = pmus_release,
    .next = perf_next,
    .lookup = perf_lookup,
    .describe = perf_describe,
    .open = perf_open,
    .close = counters_close,
    .classify = perf_classify,
};

static const struct core_calls core_calls = {
    .identify = perf_cores,
    .check_hardware = perf_check_hardware,
    .overflowed = counters_overflowed,
    .resume = counters_resume,
};

const struct component perf_event_component = {
    .name = "perf_event",
    .short_name = "perf",
    .description = "CPU counters and software events, through Linux perf_event",
    .calls = &calls,
    .cores = &core_calls,
};
