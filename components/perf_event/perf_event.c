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
#include "components/perf_event/proof.h"
#include "components/perf_event/targets.h"
#include "libpfm4/adapter.h"

static const struct place here = {.tid = 0, .cpu = -1};
static bool user_reads;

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
    trials_forget();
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

static void perf_shutdown(void)
{
    proofs_forget();
    meanings_forget();
    pmus_release();
}

static int perf_check_hardware(void)
{
    return explain_missing_pmu(NULL);
}

static int perf_open(void *state, const struct request *request, struct counters **counters)
{
    int status = open_on_targets(request, user_reads, counters);

    (void)state;
    if (status == PAPI_OK && (status = prove_request(request, encode_event)) != PAPI_OK)
        counters_close(*counters);
    if (status == PAPI_OK)
        warn_of_doubts(request);
    return status;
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

/* A set must fit every kind of core. Where the kernel takes any group, only a trial tells. */
static int fewest_counters(const struct native *native)
{
    int fewest = real_counters();

    for (const struct encoding *encoding = native->encodings; encoding < native->encodings + native->count;
         encoding++) {
        int counters = counters_for(encoding, here);

        if (counters == 0)
            counters = census_of(encoding, MOST_COUNTERS).placed;
        if (fewest == 0 || counters < fewest)
            fewest = counters;
    }
    return fewest;
}

/* libpfm4 states the counters of the model, but a hypervisor may offer fewer, or none. */
static void survey_counters(PAPI_component_info_t *info, const char *event)
{
    const struct native_request wanted = {.name = event};
    const struct request request = {
        .natives = &wanted, .count = 1, .scope = {.domain = PAPI_DOM_USER, .granularity = PAPI_GRN_THR, .cpu = -1}};
    struct native native = {.request = &wanted};

    if (encode_event(&request.scope, &native) == PAPI_OK) {
        info->num_cntrs = fewest_counters(&native);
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
    unsigned mark = files_mark();

    (void)state;
    /* The walk lists events that need a unit mask, or a term, before they can be encoded. */
    if (name_meaning(name, &meaning) != PAPI_OK)
        return files_confirm(mark, PAPI_OK);
    unit_classify(&meaning.unit, type);
    type->cpu = meaning.name.cpu;
    type->is_tied = type->cpu >= 0 || !covers_all_kinds(&meaning);
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK) {
        strcpy(type->unit, "ns");
        type->clock_hz = 1000000000;
    }
    return files_confirm(mark, PAPI_OK);
}

static int perf_describe(void *state, const char *name, PAPI_event_info_t *info)
{
    struct meaning meaning;
    int status = name_meaning(name, &meaning);

    (void)state;
    if (status != PAPI_OK && meaning.name.pmu[0] && pmu_index(meaning.name.pmu) >= 0)
        meaning.named_by = pmu_at(pmu_index(meaning.name.pmu));
    if (meaning.named_by)
        terms_describe(meaning.named_by, meaning.name.body, info);
    else if (meaning.is_raw)
        snprintf(info->long_descr, sizeof info->long_descr, "An event of the core, given by its raw code");
    else if (status == PAPI_OK && !meaning.from_tables)
        snprintf(info->long_descr, sizeof info->long_descr, "A tracepoint of the kernel");
    else
        table_describe(meaning.name.body, info);
    return PAPI_OK;
}

/* The built-in table tells Arm cores apart by their part numbers, which spares starting libpfm4. Where the
 * model's codes do not hold it is not told, so that only architectural rows match. */
static int perf_cores(struct core_identity cores[MAX_CORE_KINDS], bool for_users_file)
{
    bool hides_model = cores_lack_model_events();
    const struct event_table *table =
        cores_count() == 1 && !hides_model && (for_users_file || !cores_are_arm()) ? table_of_core() : NULL;

    for (int i = 0; i < cores_count(); i++) {
        cores[i].cpu = core_at(i)->model;
        if (hides_model)
            cores[i].cpu.model = -1;
        /* POWER's rows go by the family. */
        if (hides_model && cores_design() != DESIGN_INTEL)
            cores[i].cpu.family = -1;
        snprintf(cores[i].kernel_pmu, sizeof cores[i].kernel_pmu, "%s", core_at(i)->pmu ? core_at(i)->pmu->name : "");
        snprintf(cores[i].pfm_pmu, sizeof cores[i].pfm_pmu, "%s", table ? table->name : "");
    }
    return cores_count();
}

static const struct component_calls calls = {
    .init = perf_init,
    .survey = perf_survey,
    .shutdown = perf_shutdown,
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
    .encode = export_encodings,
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
