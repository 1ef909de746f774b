#include "core/readings.h"

#include "core/counting.h"
#include "core/triggers.h"

static double share_of(const PAPIX_reading_t *reading)
{
    return reading->running_ns < reading->wanted_ns ? (double)reading->running_ns / (double)reading->wanted_ns : 1;
}

/* A formula has the times of its least counted term. Terms mostly count at the same times, and are then used as they
 * are. Any other is brought to that share of the time, so that the whole can still be scaled once. */
static struct reading reading_of(const struct eventset *set, const struct member *member,
                                 const PAPIX_reading_t *natives, long long *counts)
{
    const struct recipe *recipe = member->recipe;
    const PAPIX_reading_t *least = &natives[member->positions[0]];
    unsigned flags = 0;

    if (!recipe->formula)
        return reading_from(least);
    for (int k = 0; k < recipe->count; k++) {
        const PAPIX_reading_t *term = &natives[member->positions[k]];

        flags |= term->flags;
        least = share_of(term) < share_of(least) ? term : least;
    }
    for (int k = 0; k < recipe->count; k++) {
        const PAPIX_reading_t *term = &natives[member->positions[k]];
        int number = member->number == PAPI_DATATYPE_FP64 ? recipe->facts->numbers[k] : PAPI_DATATYPE_INT64;
        double part = (flags & PAPIX_READING_TIED) || share_of(term) == 0 ? 1 : share_of(least) / share_of(term);

        counts[member->positions[k]] =
            part == 1 ? term->count : number_from_double(number_to_double(term->count, number) * part, number);
    }
    /* A ratio does not grow with the time. */
    if (!recipe->is_linear && share_of(least) < 1)
        flags |= PAPIX_READING_TIED;
    return (struct reading){member_formula(set, member, counts), least->wanted_ns, least->running_ns, flags};
}

static void give(struct reading reading, int index, PAPIX_reading_t *readings, double *coverage)
{
    if (readings)
        *(PAPIX_reading_t *)((char *)readings + (size_t)index * readings->size) =
            (PAPIX_reading_t){readings->size, reading.count, reading.wanted_ns, reading.running_ns, reading.flags};
    if (coverage)
        coverage[index] = reading_coverage(reading);
}

static int from_counters(struct eventset *set, PAPIX_reading_t *natives, PAPIX_reading_t *readings, double *coverage)
{
    int status = calls_for_this_thread(set)->read_raw(set->opened.counters, natives);
    long long stacked[set->opened.scratch_values ? 1 : set->opened.native_count];
    long long *counts = set->opened.scratch_values ? set->opened.scratch_values : stacked;

    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++) {
        struct reading reading = reading_of(set, &set->contents.members[i], natives, counts);

        reading.flags |= set->losses;
        give(reading, i, readings, coverage);
    }
    return status;
}

static OUT_OF_LINE int through_stack(struct eventset *set, PAPIX_reading_t *readings, double *coverage)
{
    PAPIX_reading_t natives[MAX_STACKED_READINGS];

    return from_counters(set, natives, readings, coverage);
}

static int through_scratch(struct eventset *set, PAPIX_reading_t *readings, double *coverage)
{
    int status = counting_take_scratch(set);

    if (status != PAPI_OK)
        return status;
    status = from_counters(set, set->opened.scratch, readings, coverage);
    set->scratch_users--;
    return status;
}

int readings_of_set(struct eventset *set, PAPIX_reading_t *readings, double *coverage)
{
    if (set->state == SET_IDLE || set->state == SET_ORPHANED) {
        for (int i = 0; i < set->contents.count; i++)
            give(set->contents.members[i].kept, i, readings, coverage);
        return PAPI_OK;
    }
    if (set->opened.route == ROUTE_TRIGGERS)
        triggers_check_handler(set);
    return set->opened.scratch ? through_scratch(set, readings, coverage) : through_stack(set, readings, coverage);
}
