#include "utils/papi_report/sources.h"

#include <stdlib.h>

struct watcher {
    size_t source, column, width;
    const struct share *share;
};

struct stretch {
    long double begin, end;
    struct packed_value value;
};

/* What one source counted, and for how long it was watched. */
struct watch {
    struct value value;
    double nsec;
};

static int by_source(const void *left, const void *right)
{
    size_t a = ((const struct watcher *)left)->source, b = ((const struct watcher *)right)->source;

    return (a > b) - (a < b);
}

static int earliest_then_longest(const void *left, const void *right)
{
    const struct stretch *a = left, *b = right;

    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin) : (a->end < b->end) - (a->end > b->end);
}

/* Of a call that overlaps earlier ones only the end counts, in proportion to its length. What is in doubt
 * is the shorter of its two parts. */
static struct watch sweep(const struct stretch *stretches, size_t count, bool floating)
{
    long double until = -INFINITY, counted_until = -INFINITY, nsec = 0, prorated_nsec = 0;
    struct sum sum = {0};
    struct value total;

    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        struct value value = unpack_value(stretch->value);
        long double length = stretch->end - stretch->begin, fresh = stretch->end - fmaxl(stretch->begin, counted_until);

        nsec += fmaxl(stretch->end - fmaxl(stretch->begin, until), 0);
        until = fmaxl(until, stretch->end);
        if (!is_counted(value) || (fresh <= 0 && stretch->begin < counted_until))
            continue;
        if (fresh < length && value.number != 0) {
            value.number *= fresh / length;
            prorated_nsec += fminl(fresh, length - fresh);
        }
        sum_add(&sum, value, (double)fresh);
        counted_until = fmaxl(counted_until, stretch->end);
    }
    total = sum_grade(&sum, floating ? sum.scaled : roundl(sum.scaled));
    if (prorated_nsec > 0)
        total = value_at_best(total, QUALITY_ESTIMATE, (double)(1 - prorated_nsec / nsec));
    if (sum.counted_time < nsec)
        total = value_at_best(total, QUALITY_LOWER_BOUND, (double)(sum.counted_time / nsec));
    return (struct watch){total, (double)nsec};
}

static struct watch while_any_watched(const struct run *run, const struct watcher *watchers, size_t count,
                                      bool floating)
{
    struct stretch *stretches = NULL;
    size_t stretch_count = 0;
    struct watch watch;

    for (const struct watcher *watcher = watchers; watcher < watchers + count; watcher++) {
        const struct calls *timed = watcher->share->timed;
        long double origin = (long double)(process_of(run, watcher->share->thread)->time_origin -
                                           process_of(run, watchers->share->thread)->time_origin);

        for (size_t i = 0; i < timed->count; i++) {
            long double begin = origin + (long double)timed->calls[i].begin;

            stretches = with_room(stretches, stretch_count, sizeof *stretches);
            stretches[stretch_count++] = (struct stretch){begin, begin + fmaxl((long double)timed->calls[i].nsec, 0),
                                                          timed->values[i * watcher->width + watcher->column]};
        }
    }
    if (stretches)
        qsort(stretches, stretch_count, sizeof *stretches, earliest_then_longest);
    watch = sweep(stretches, stretch_count, floating);
    free(stretches);
    return watch;
}

static struct watch watch_of(const struct run *run, const struct watcher *watchers, size_t count, bool floating,
                             bool *took_largest)
{
    struct watch largest = {NO_VALUE, 0};
    bool all_timed = true;

    for (const struct watcher *watcher = watchers; watcher < watchers + count; watcher++) {
        struct value value = unpack_value(watcher->share->values[watcher->column]);

        all_timed &= watcher->share->timed != NULL;
        if (!is_counted(largest.value) || value.number > largest.value.number)
            largest = (struct watch){value, watcher->share->values[TIME_COLUMN].rounded};
    }
    if (count == 1)
        return largest;
    if (all_timed)
        return while_any_watched(run, watchers, count, floating);
    *took_largest |= is_counted(largest.value);
    largest.value = value_at_best(largest.value, QUALITY_LOWER_BOUND, 1);
    return largest;
}

struct value total_of_sources(const struct run *run, const struct region *region, size_t index, double *watched_nsec,
                              bool *took_largest)
{
    struct watcher *watchers = array_of(region->share_count, sizeof *watchers);
    bool floating = run->quantities[index].floating;
    struct sum sum = {0};
    size_t count = 0;

    for (size_t i = 0; i < region->share_count; i++) {
        const struct share *share = &region->shares[i];
        const struct process *process = process_of(run, share->thread);

        if (index < process->use_count && process->uses[index].column != NO_QUANTITY)
            watchers[count++] = (struct watcher){process->uses[index].source, process->uses[index].column,
                                                 process->column_count, share};
        else /* its source may be one that nobody else watched */
            sum_add(&sum, NO_VALUE, share->values[TIME_COLUMN].rounded);
    }
    qsort(watchers, count, sizeof *watchers, by_source);
    for (size_t first = 0, end; first < count; first = end) {
        struct watch watch;

        for (end = first + 1; end < count && watchers[end].source && watchers[end].source == watchers[first].source;)
            end++;
        watch = watch_of(run, watchers + first, end - first, floating, took_largest);
        sum_add(&sum, watch.value, watch.nsec);
        *watched_nsec = fmax(*watched_nsec, watch.nsec);
    }
    free(watchers);
    if (sum.counted_time < sum.time)
        return value_at_best(sum_grade(&sum, sum.scaled), QUALITY_LOWER_BOUND, 1);
    return sum_grade(&sum, sum.scaled);
}
