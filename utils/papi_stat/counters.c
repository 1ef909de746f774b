#include "utils/papi_stat/counters.h"

#include <string.h>

#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/papi_stat/counter_set.h"

/* The readings of one set. */
struct sample {
    long long counts[MAX_EVENTS];
    double coverage[MAX_EVENTS];
};

static struct sample sample;

static bool succeeded(const struct counters *counters, int status)
{
    if (status != PAPI_OK)
        library_notice(status, "cannot count %s", counters->target->label);
    return status == PAPI_OK;
}

static int start_set(int handle, pid_t child)
{
    int status = PAPI_OK;

    /* Asking turns off the library's own warning about events that were not counted. */
    PAPIX_read_coverage(handle, sample.coverage);
    if (!child)
        return PAPI_start(handle);
    status = PAPI_attach(handle, (unsigned long)child);
    if (status == PAPI_OK)
        status = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {handle, PAPI_INHERIT_ALL}});
    return status == PAPI_OK ? PAPIX_start_on_exec(handle) : status;
}

bool counters_start(struct counters *counters, int pass, pid_t child)
{
    int status = counters->witness == PAPI_NULL ? PAPI_OK : start_set(counters->witness, child);

    counters->witnessed_nsec = 0;
    for (int i = 0; i < counters->set_count && status == PAPI_OK; i++) {
        const struct counter_set *set = &counters->sets[i];

        if (set->pass == pass && set->size)
            status = start_set(set->handle, set->component == CPU_COMPONENT ? child : 0);
    }
    return succeeded(counters, status);
}

/* What fails reads as not counted. */
static int sample_set(int handle, int size, bool last)
{
    memset(sample.counts, 0, (size_t)size * sizeof *sample.counts);
    int status = last ? PAPI_stop(handle, sample.counts) : PAPI_OK;
    if (status == PAPI_OK)
        status = PAPIX_read_coverage(handle, sample.coverage);
    if (status == PAPI_OK && !last)
        status = PAPI_accum(handle, sample.counts);
    if (status != PAPI_OK)
        memset(&sample, 0, sizeof sample);
    return status;
}

/* Adds up the counts of an event's sets, and averages their coverage. */
static bool read_sets(const struct counters *counters, int pass, bool last)
{
    struct results *results = counters->results;
    int sets_read[MAX_EVENTS] = {0};
    bool complete = true;

    for (int i = 0; i < counters->set_count; i++) {
        const struct counter_set *set = &counters->sets[i];

        if (set->pass != pass || !set->size)
            continue;
        complete &= succeeded(counters, sample_set(set->handle, set->size, last));
        for (int event = 0; event < results->count; event++) {
            struct reading *sum = &results->events[event].interval;
            int position = set->positions[event];

            if (!position)
                continue;
            if (!sets_read[event]++)
                *sum = (struct reading){0};
            sum->count += sample.counts[position - 1];
            sum->coverage += (sample.coverage[position - 1] - sum->coverage) / sets_read[event];
        }
    }
    return complete;
}

bool counters_read(struct counters *counters, int pass, long long wall_nsec, bool last)
{
    bool complete = read_sets(counters, pass, last);
    long long busy_nsec = wall_nsec;

    if (counters->witness != PAPI_NULL) {
        complete &= succeeded(counters, sample_set(counters->witness, 1, last));
        busy_nsec = sample.counts[0];
        counters->witnessed_nsec += busy_nsec;
    }
    for (int i = 0; i < counters->results->count; i++) {
        struct event_result *event = &counters->results->events[i];
        bool follows_target = !strcmp(event->component, "perf_event");

        if (event->pass == pass)
            result_add_interval(event, (double)(follows_target ? busy_nsec : wall_nsec));
    }
    return complete;
}
