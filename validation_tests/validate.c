#include "validation_tests/validate.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "papi_ext.h"

/* Interrupts and neighbours disturb some runs; a wrong definition spoils them all. */
enum { ATTEMPTS = 5 };

struct job {
    struct validation *validation;
    bool available[PAPI_MAX_PRESET_EVENTS];
    const char *obstacles[PAPI_MAX_PRESET_EVENTS]; /* why a workload for the preset could not run */
};

static int index_of(int preset)
{
    return preset & PAPI_PRESET_AND_MASK;
}

static struct result *add_result(struct validation *validation, int preset, const char *workload)
{
    struct result *result = &validation->results[validation->count++];

    *result = (struct result){.preset = preset, .workload = workload};
    return result;
}

static void conclude(struct result *result, enum verdict verdict, const char *reason)
{
    result->verdict = verdict;
    snprintf(result->reason, sizeof result->reason, "%s", reason);
}

static bool is_within_bounds(const struct result *result)
{
    return result->measured >= result->bounds.lowest && result->measured <= result->bounds.highest;
}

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

static void judge(struct result *result, double coverage)
{
    PAPI_event_info_t info;

    if (is_within_bounds(result)) {
        conclude(result, PASSED, "");
    } else if (coverage < 1) {
        conclude(result, NOT_CHECKED, "the event lost its counter during the run; stop other users of the counters");
    } else {
        bool has_note = PAPI_get_event_info(result->preset, &info) == PAPI_OK && info.note[0] != '\0';

        result->verdict = FAILED;
        snprintf(result->reason, sizeof result->reason, "the count should be from %lld to %lld%s%.900s",
                 result->bounds.lowest, result->bounds.highest, has_note ? "; its definition notes: " : "",
                 has_note ? info.note : "");
    }
}

static void measure(struct result *result, const struct expectation *expectation, loop_function *loop,
                    struct arena *arena)
{
    int set = PAPI_NULL, status = PAPI_create_eventset(&set);
    double coverage = 1;

    if (status == PAPI_OK)
        status = PAPI_add_event(set, expectation->preset);
    if (status == PAPI_OK)
        PAPIX_read_coverage(set, &coverage); /* turns off the library's warning, since the result says as much */
    for (int attempt = 0; attempt < ATTEMPTS && status == PAPI_OK; attempt++) {
        long long ticks = 0;

        status = count_once(set, loop, arena, &result->measured, &ticks);
        if (status == PAPI_OK)
            status = PAPIX_read_coverage(set, &coverage);
        result->bounds = bounds_of(expectation, ticks);
        if (is_within_bounds(result))
            break;
    }
    result->counted = status == PAPI_OK;
    if (result->counted)
        judge(result, coverage);
    else
        conclude(result, FAILED, PAPIX_last_error());
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

static void run_workload(struct job *job, const struct workload *workload)
{
    const char *obstacle = NULL;
    loop_function *loop = NULL;
    struct arena arena;
    bool prepared = false;

    for (const struct expectation *expectation = workload->expectations; expectation->preset; expectation++) {
        if (!job->available[index_of(expectation->preset)])
            continue;
        if (!prepared)
            obstacle = workload_prepare(workload, &arena, &loop);
        prepared = true;
        if (!obstacle)
            measure(add_result(job->validation, expectation->preset, workload->name), expectation, loop, &arena);
        else if (workload->footprint != IN_L1)
            conclude(add_result(job->validation, expectation->preset, workload->name), NOT_CHECKED, obstacle);
        else
            job->obstacles[index_of(expectation->preset)] = obstacle;
    }
    if (prepared && !obstacle)
        arena_close(&arena);
}

static const char *why_no_workload(int preset)
{
    PAPI_event_info_t info;

    if (PAPI_get_event_info(preset, &info) == PAPI_OK && info.event_type & PAPI_PRESET_BIT_INS &&
        info.event_type & (PAPI_PRESET_BIT_CACH | PAPI_PRESET_BIT_TLB))
        return "no workload has a known count, since each core fetches instructions ahead in its own way";
    return "no workload has a known count of this event";
}

static void explain_the_rest(const struct job *job)
{
    struct validation *validation = job->validation;
    bool has_result[PAPI_MAX_PRESET_EVENTS] = {false};

    for (int i = 0; i < validation->count; i++)
        has_result[index_of(validation->results[i].preset)] = true;
    for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; index++) {
        int preset = PAPI_PRESET_MASK | index;

        if (validation->wanted[index] && !has_result[index])
            conclude(add_result(validation, preset, NULL), NOT_CHECKED,
                     job->obstacles[index] ? job->obstacles[index] : why_no_workload(preset));
    }
}

/* An insertion sort, which keeps each preset's workloads in order. */
static void sort_by_preset(struct result *results, int count)
{
    for (int i = 1; i < count; i++) {
        struct result moved = results[i];
        int place = i;

        for (; place > 0 && results[place - 1].preset > moved.preset; place--)
            results[place] = results[place - 1];
        results[place] = moved;
    }
}

/* A move to another CPU would empty the caches, or change the kind of core. */
static void stay_on_this_cpu(void)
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

    for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; index++) {
        validation->wanted[index] = PAPI_query_event(PAPI_PRESET_MASK | index) == PAPI_OK;
        count += validation->wanted[index];
    }
    return count;
}

bool validate(struct validation *validation, void (*progress)(const char *workload, int done, int total))
{
    struct job job = {.validation = validation};
    int total = 0;

    while (workloads[total].name)
        total++;
    validation->count = 0;
    validation->results = calloc((size_t)total * MAX_EXPECTATIONS + PAPI_MAX_PRESET_EVENTS, sizeof(struct result));
    if (!validation->results)
        return false;
    for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; index++) {
        job.available[index] = validation->wanted[index] && PAPI_query_event(PAPI_PRESET_MASK | index) == PAPI_OK;
        if (validation->wanted[index] && !job.available[index])
            conclude(add_result(validation, PAPI_PRESET_MASK | index, NULL), NOT_CHECKED, PAPIX_last_error());
    }
    stay_on_this_cpu();
    for (int done = 0; done < total; done++) {
        if (progress)
            progress(workloads[done].name, done, total);
        run_workload(&job, &workloads[done]);
    }
    explain_the_rest(&job);
    sort_by_preset(validation->results, validation->count);
    return true;
}
