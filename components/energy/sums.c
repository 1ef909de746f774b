#include "components/energy/sums.h"

#include <stdlib.h>

#include "components/table_common/steps.h"
#include "values/reading.h"

struct energy_set {
    struct counters head;
    int count;
    struct part {
        const struct sum *sum;
        struct counters *counters;
        long long baseline; /* of accum. The peers keep theirs, so that a failure of one loses nothing of another */
    } parts[];
};

static int step_part(struct part *part, enum step step, long long *total)
{
    const struct counter_calls *calls = part->counters->any_thread;
    long long values[MAX_SUMMED] = {0};
    int status = step == START   ? calls->start(part->counters)
                 : step == RESET ? calls->reset(part->counters)
                                 : (step == STOP ? calls->stop : calls->read)(part->counters, values);

    *total = 0;
    for (int i = 0; i < part->sum->count; i++)
        *total += values[i] * part->sum->nanojoules;
    if (step == START || step == RESET)
        part->baseline = 0;
    return status;
}

static int step_all(struct counters *counters, enum step step, long long *values)
{
    struct energy_set *set = (struct energy_set *)counters;
    int status = PAPI_OK;

    for (int i = 0; i < set->count; i++) {
        long long total;

        if (counters->warned)
            set->parts[i].counters->warned = true;
        int stepped = step_part(&set->parts[i], step, &total);
        status = status == PAPI_OK ? stepped : status;
        if (values)
            values[i] = total - set->parts[i].baseline;
    }
    for (int i = 0; i < set->count && values && step == TAKE && status == PAPI_OK; i++)
        set->parts[i].baseline += values[i];
    return status;
}

static int read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    const struct energy_set *set = (const struct energy_set *)counters;
    PAPIX_reading_t terms[MAX_SUMMED];

    for (int i = 0; i < set->count; i++) {
        const struct part *part = &set->parts[i];
        int status = part->counters->any_thread->read_raw(part->counters, terms);

        if (status != PAPI_OK)
            return status;
        readings[i].count = -part->baseline;
        readings[i].wanted_ns = readings[i].running_ns = terms->wanted_ns;
        readings[i].flags = 0;
        for (const PAPIX_reading_t *term = terms; term < terms + part->sum->count; term++) {
            readings[i].count += term->count * part->sum->nanojoules;
            readings[i].flags |= term->flags;
            if (term->running_ns < readings[i].running_ns)
                readings[i].running_ns = term->running_ns;
        }
    }
    return PAPI_OK;
}

int sums_open(const struct sum *const *sums, const struct request *request, struct counters **counters)
{
    static const struct stepped_calls steps = STEPPED_CALLS(step_all, read_raw);
    struct energy_set *set = calloc(1, sizeof *set + (size_t)request->count * sizeof *set->parts);
    int status = PAPI_OK;

    if (!set)
        return fail_no_memory();
    set->head.any_thread = set->head.own_thread = &steps.calls;
    while (set->count < request->count && status == PAPI_OK) {
        const struct sum *sum = sums[set->count];
        struct native_request terms[MAX_SUMMED] = {0};

        for (int i = 0; i < sum->count; i++)
            terms[i].name = sum->names[i];
        set->parts[set->count].sum = sum;
        status = sum->peer.calls->open(
            sum->peer.state, &(struct request){.natives = terms, .count = sum->count, .scope = request->scope},
            &set->parts[set->count].counters);
        set->count += status == PAPI_OK;
    }
    if (status == PAPI_OK)
        *counters = &set->head;
    else
        sums_close(&set->head);
    return status;
}

void sums_close(struct counters *counters)
{
    struct energy_set *set = (struct energy_set *)counters;

    for (int i = 0; i < set->count; i++)
        set->parts[i].sum->peer.calls->close(set->parts[i].counters);
    free(set);
}
