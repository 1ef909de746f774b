/* Each check of each wanted preset gets a result. The workloads then run one after another, since a large arena is slow
 * to set up, and at the end each preset's results are judged together. */
#include "validation_tests/validate.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "papi_ext.h"

/* Interrupts and neighbours disturb some runs; a wrong definition spoils them all, and alike. */
enum { ATTEMPTS = 5, ALIKE_WITHIN_ONE_IN = 1000 };

/* Also gives the ticks of the cycle timer for which the thread was running. */
static int count_once(int set, loop_function *loop, struct arena *arena, long long *count, long long *ticks)
{
    long long running = PAPI_get_virt_nsec(), real = PAPI_get_real_nsec();
    int status = PAPI_start(set);

    if (status != PAPI_OK)
        return status;
    *ticks = PAPI_get_real_cyc();
    loop(ROUNDS, arena);
    *ticks = PAPI_get_real_cyc() - *ticks;
    status = PAPI_stop(set, count);
    if (status != PAPI_OK)
        return status;
    running = PAPI_get_virt_nsec() - running;
    real = PAPI_get_real_nsec() - real;
    if (running < real)
        *ticks = (long long)((double)*ticks * (double)running / (double)real);
    return PAPI_OK;
}

/* Keeps the best of the runs in which the event had its counter throughout. */
static int count_best(struct result *result, int set, loop_function *loop, struct arena *arena)
{
    struct result run = *result;
    PAPIX_reading_t reading = {.size = sizeof reading};

    PAPIX_read_raw(set, &reading); /* turns off the library's warning, since the result says as much */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        long long ticks = 0;
        int status = count_once(set, loop, arena, &run.measured, &ticks);

        if (status != PAPI_OK || (status = PAPIX_read_raw(set, &reading)) != PAPI_OK)
            return status;
        if (reading.running_ns < reading.wanted_ns ||
            reading.flags & ~(unsigned)(PAPIX_READING_UNPROVED | PAPIX_READING_TIED))
            continue;
        run.counted = true;
        run.unproved = reading.flags & PAPIX_READING_UNPROVED;
        run.bounds = bounds_of(run.check, ticks);

        double change = (double)run.measured - (double)result->measured;
        bool alike = result->counted && (change < 0 ? -change : change) * ALIKE_WITHIN_ONE_IN <= (double)run.measured;
        if (!result->counted || distance_from_bounds(&run) < distance_from_bounds(result))
            *result = run;
        if (alike || distance_from_bounds(result) == 0)
            break;
    }
    return PAPI_OK;
}

static void measure(struct result *result, loop_function *loop, struct arena *arena)
{
    int set = PAPI_NULL, status = PAPI_create_eventset(&set);

    if (status == PAPI_OK)
        status = PAPI_add_named_event(set, result->name);
    if (status == PAPI_OK)
        status = count_best(result, set, loop, arena);
    if (status != PAPI_OK && !result->counted)
        conclude(result, PAPIX_last_cause() == PAPIX_CAUSE_COUNTERS_TAKEN ? NOT_CHECKED : FAILED, "%s",
                 PAPIX_last_error());
    else if (!result->counted)
        conclude(result, NOT_CHECKED, "the event lost its counter during each run; stop other users of the counters");
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

static void run_workload(struct validation *validation, enum workload_id id)
{
    const char *obstacle = NULL;
    loop_function *loop = NULL;
    struct arena arena;
    bool prepared = false;

    for (struct result *result = validation->results; result < validation->results + validation->count; result++) {
        if (!result->check || result->check->workload != id)
            continue;
        if (!prepared)
            obstacle = workload_prepare(&workloads[id], &arena, &loop);
        prepared = true;
        if (obstacle)
            conclude(result, NOT_CHECKED, "%s", obstacle);
        else if (loop)
            measure(result, loop, &arena);
        /* Instructions that the CPU lacks leave nothing unchecked. */
        if (!loop)
            result->check = NULL;
    }
    if (prepared && !obstacle)
        arena_close(&arena);
}

static const char *why_no_workload(const PAPI_event_info_t *info, int preset)
{
    if (info->event_type & PAPI_PRESET_BIT_L3 && cache_size(3) == 0)
        return "the kernel lists no L3 cache";
    if (checks_of(preset)->workload != NO_WORKLOAD)
        return NULL;
    if (info->event_type & PAPI_PRESET_BIT_L1)
        return "every workload fetches instructions, so none is a control for this event";
    return "no workload is known to raise this event on every CPU";
}

static void plan_preset(struct validation *validation, int preset)
{
    struct result *result = &validation->results[validation->count];
    PAPI_event_info_t info = {0};
    const char *obstacle = NULL;

    PAPI_event_code_to_name(preset, result->name);
    if (PAPI_query_event(preset) != PAPI_OK || PAPI_get_event_info(preset, &info) != PAPI_OK) {
        conclude(result, PAPIX_last_cause() == PAPIX_CAUSE_HYPERVISOR ? WITHHELD : NOT_CHECKED, "%s",
                 PAPIX_last_error());
        validation->count++;
    } else if ((obstacle = why_no_workload(&info, preset))) {
        conclude(result, NOT_CHECKED, "%s", obstacle);
        validation->count++;
    } else {
        for (const struct check *check = checks_of(preset); check->workload != NO_WORKLOAD; check++) {
            validation->results[validation->count] = *result;
            validation->results[validation->count++].check = check;
        }
    }
}

static void add_note(struct result *result)
{
    size_t used = strlen(result->reason);
    PAPI_event_info_t info;
    int code;

    if (PAPI_event_name_to_code(result->name, &code) == PAPI_OK && PAPI_get_event_info(code, &info) == PAPI_OK &&
        info.note[0] != '\0')
        snprintf(result->reason + used, sizeof result->reason - used, "; its definition notes: %.800s", info.note);
}

/* The library's own trial is too small to raise every preset, so it lists some that a hypervisor keeps still. */
static const struct result *kept_still(const struct result *results, int count)
{
    for (const struct result *result = results; result < results + count; result++)
        if (result->counted && !result->check->is_control && result->unproved && result->verdict == FAILED)
            return result;
    return NULL;
}

/* Judges one preset's results, and moves those that say something to kept. Gives their number. */
static int finish_preset(struct result *results, int count, struct result *kept)
{
    const struct result *last_raising = results;
    bool raised = false;
    int kept_count = 0;

    for (const struct result *result = results; result < results + count; result++)
        if (result->check && !result->check->is_control) {
            last_raising = result;
            raised |= result->counted || result->verdict == FAILED;
        }
    if (!raised) {
        *kept = *last_raising;
        return 1;
    }
    judge(results, count);

    const struct result *still = kept_still(results, count);
    if (still) {
        *kept = *still;
        conclude(kept, WITHHELD, "it opens, but an event of it never moves in this virtual machine");
        return 1;
    }
    for (int i = 0; i < count; i++) {
        if (results[i].counted && (results[i].verdict == FAILED || results[i].verdict == DOUBTFUL))
            add_note(&results[i]);
        if (results[i].check)
            kept[kept_count++] = results[i];
    }
    return kept_count;
}

static void finish(struct validation *validation)
{
    struct result *results = validation->results;
    int kept = 0;

    for (int first = 0, end = 0; first < validation->count; first = end) {
        while (end < validation->count && strcmp(results[end].name, results[first].name) == 0)
            end++;
        kept += finish_preset(results + first, end - first, results + kept);
    }
    validation->count = kept;
}

void stay_on_this_cpu(void)
{
    int cpu = sched_getcpu();
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    sched_setaffinity(0, sizeof only, &only);
}

int want_available_presets(struct validation *validation)
{
    int count = 0;

    for (int index = 0; index < PAPI_END_idx; index++) {
        bool available = PAPI_query_event(PAPI_PRESET_MASK | index) == PAPI_OK;

        validation->wanted[index] = available || PAPIX_last_cause() == PAPIX_CAUSE_HYPERVISOR;
        count += available;
    }
    if (count == 0)
        memset(validation->wanted, 0, sizeof validation->wanted);
    return count;
}

bool validate(struct validation *validation, void (*progress)(const char *workload, int done, int total))
{
    validation->count = 0;
    validation->results = calloc((size_t)PAPI_MAX_PRESET_EVENTS * MAX_CHECKS, sizeof(struct result));
    if (!validation->results)
        return false;
    for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; index++)
        if (validation->wanted[index])
            plan_preset(validation, PAPI_PRESET_MASK | index);
    for (enum workload_id id = EMPTY; id < WORKLOADS; id++) {
        if (progress)
            progress(workloads[id].name, (int)id - EMPTY, WORKLOADS - EMPTY);
        run_workload(validation, id);
    }
    finish(validation);
    return true;
}
