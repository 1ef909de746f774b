#include "components/sde/set.h"

#include <stdlib.h>

#include "components/sde/nudges.h"
#include "components/sde/tracks.h"
#include "components/table_common/steps.h"

enum { NOT_REGISTERED = -1 }; /* what PAPI's programs expect to read */

struct event {
    const char *name;
    int id;             /* or -1, until the name is first registered */
    uint64_t looked_at; /* libsde's time */
    long long period;
    struct nudge *nudge;
    struct sde_value as_opened; /* the type that the core takes it for */
    struct sde_value value;
};

struct sde_set {
    struct counters head;
    struct tracks tracks;
    atomic_bool busy;
    bool running, overflows;
    int signal_number, count;
    struct event events[];
};

static void look_for(const struct sde_tool_table *table, struct event *event)
{
    uint64_t now = event->value.presence == PRESENT ? event->looked_at : table->time();

    if (now == event->looked_at)
        return;
    int id = table->find(event->name);
    event->id = id >= 0 ? id : event->id;
    event->looked_at = now;
}

static int sample(struct sde_set *set, bool is_baseline)
{
    tracks_next_sample(&set->tracks, is_baseline);
    for (struct event *event = set->events; event < set->events + set->count; event++) {
        look_for(set->tracks.table, event);
        int status = event->id < 0 ? PAPI_OK : tracks_value(&set->tracks, event->id, &event->value);

        if (status != PAPI_OK)
            return status;
        if (event->period && !event->nudge && event->value.presence == PRESENT)
            event->nudge = nudge_begin(set->tracks.table, event->id, tracks_baseline(&set->tracks, event->id),
                                       event->period, set->signal_number);
    }
    return PAPI_OK;
}

static void end_nudges(struct sde_set *set)
{
    for (struct event *event = set->events; event < set->events + set->count; event++) {
        nudge_end(event->nudge);
        event->nudge = NULL;
    }
}

static int refuse_gone(const struct event *event)
{
    return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ENOEVNT,
                        "sde:::%s was unregistered, or its library unloaded, while it was counted; read it before that",
                        event->name);
}

static int refuse_overflow(const struct event *event)
{
    return fail(PAPI_ENOSUPP, "sde:::%s is copied at each read, so it needs a set that does not overflow", event->name);
}

static int refuse_retyped(const struct event *event)
{
    return fail(PAPI_EINVAL,
                "sde:::%s got its type after it was added, so it can only be read; remove it and add it again",
                event->name);
}

static int check_values(const struct sde_set *set, bool will_be_added)
{
    for (const struct event *event = set->events; event < set->events + set->count; event++) {
        if (event->value.presence == GONE)
            return refuse_gone(event);
        if (event->value.is_collection && set->overflows)
            return refuse_overflow(event);
        if (will_be_added && event->value.presence == PRESENT &&
            event->value.is_floating != event->as_opened.is_floating)
            return refuse_retyped(event);
    }
    return PAPI_OK;
}

static void warn_of_doubt(struct sde_set *set, const struct event *event)
{
    if (event->value.presence == AWAITED)
        warn_once(&set->head.warned, "sde:::%s was not counted: nothing in this process has registered it so far",
                  event->name);
    else if (!set->tracks.table->listen)
        warn_once(&set->head.warned,
                  "sde:::%s may be too low: another set moved the one baseline that PAPI's libsde keeps; use Tally's",
                  event->name);
    else
        warn_once(&set->head.warned, "sde:::%s is too low: its counters changed between two reads", event->name);
}

static int give_values(struct sde_set *set, bool will_be_added, long long *values)
{
    int status = check_values(set, will_be_added);

    for (int i = 0; i < set->count && status == PAPI_OK; i++) {
        const struct event *event = &set->events[i];

        values[i] = event->value.presence == AWAITED && !will_be_added ? NOT_REGISTERED : event->value.count;
        if (event->value.is_collection && (status = set->tracks.table->read(event->id, &values[i])) != PAPI_OK)
            status = status == PAPI_ENOMEM ? fail_no_memory() : refuse_gone(event);
        if (event->value.presence == AWAITED || event->value.is_too_low)
            warn_of_doubt(set, event);
    }
    return status;
}

static int enter(struct sde_set *set)
{
    if (atomic_exchange_explicit(&set->busy, true, memory_order_acquire))
        return fail(PAPI_ECNFLCT, "this sde set is being read already; give each thread and callback a set of its own");
    return PAPI_OK;
}

static int leave(struct sde_set *set, int status)
{
    atomic_store_explicit(&set->busy, false, memory_order_release);
    return status;
}

static int advance(struct counters *counters, enum step step, long long *values)
{
    struct sde_set *set = (struct sde_set *)counters;

    if (enter(set) != PAPI_OK)
        return PAPI_ECNFLCT;
    int status = sample(set, step == START || step == RESET);
    if (status == PAPI_OK && values)
        status = give_values(set, step == TAKE, values);
    if (status == PAPI_OK && step == TAKE) {
        for (int i = 0; i < set->count; i++)
            if (set->events[i].id >= 0)
                tracks_take(&set->tracks, set->events[i].id);
        tracks_took(&set->tracks);
    }
    set->running = step == START ? status == PAPI_OK : step != STOP;
    if (!set->running)
        end_nudges(set);
    return leave(set, status);
}

/* A collection has no count, and a copy of it would have no owner. */
static int read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    struct sde_set *set = (struct sde_set *)counters;

    if (enter(set) != PAPI_OK)
        return PAPI_ECNFLCT;
    int status = set->running ? sample(set, false) : PAPI_OK;
    for (int i = 0; i < set->count; i++) {
        struct sde_value value = set->events[i].value;

        readings[i].count = value.count;
        readings[i].wanted_ns = readings[i].running_ns = 0;
        readings[i].flags = value.presence != PRESENT || value.is_collection ? PAPIX_READING_LOST
                            : value.is_too_low                               ? PAPIX_READING_INTERRUPTED
                                                                             : 0U;
    }
    return leave(set, status);
}

static int write_event(struct sde_set *set, struct event *event, long long value)
{
    const struct sde_tool_table *table = set->tracks.table;

    look_for(table, event);
    struct sde_value type = sde_type_of(table, event->id);
    if (type.presence != PRESENT)
        return PAPI_OK;
    if (type.is_floating != event->as_opened.is_floating || type.is_level != event->as_opened.is_level)
        return refuse_retyped(event);
    if (!table->facts(event->id).is_writable)
        return PAPI_OK;
    if (table->write(event->id, value) != PAPI_OK)
        return fail(PAPI_ENOSUPP, "the library does not let sde:::%s be written; leave it out of the set", event->name);
    tracks_rebase(&set->tracks, event->id);
    nudge_end(event->nudge);
    event->nudge = NULL;
    return PAPI_OK;
}

int sde_set_write(struct counters *counters, int native, long long value)
{
    struct sde_set *set = (struct sde_set *)counters;

    return enter(set) == PAPI_OK ? leave(set, write_event(set, &set->events[native], value)) : PAPI_ECNFLCT;
}

static int check_event(const struct sde_set *set, const struct event *event, bool is_trial)
{
    if (is_trial && event->as_opened.presence != PRESENT)
        return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                            "nothing in this process has registered sde:::%s; such events are counted inside the "
                            "program that has them, by its event sets or regions",
                            event->name);
    if (set->overflows && !set->tracks.table->listen)
        return fail(PAPI_ENOSUPP, "PAPI's libsde cannot be read in a signal handler; for overflow, run the program "
                                  "with Tally's libsde");
    return set->overflows && event->as_opened.is_collection ? refuse_overflow(event) : PAPI_OK;
}

int sde_set_open(void *state, const struct request *request, struct counters **counters)
{
    static const struct stepped_calls steps = STEPPED_CALLS(advance, read_raw);
    const struct sde_tool_table *table = state;
    struct sde_set *set = calloc(1, sizeof *set + (size_t)request->count * sizeof *set->events);
    int status = PAPI_OK;

    if (!set)
        return fail_no_memory();
    set->head.any_thread = set->head.own_thread = &steps.calls;
    set->tracks.table = table;
    set->signal_number = request->signal_number;
    set->count = request->count;
    for (int i = 0; i < set->count; i++) {
        struct event *event = &set->events[i];

        *event = (struct event){.name = request->natives[i].name,
                                .looked_at = table->time(),
                                .period = (long long)request->natives[i].period};
        event->id = table->find(event->name);
        event->as_opened = sde_type_of(table, event->id);
        set->overflows |= event->period != 0;
    }
    for (int i = 0; i < set->count && status == PAPI_OK; i++)
        status = check_event(set, &set->events[i], request->trial);
    if (status == PAPI_OK)
        *counters = &set->head;
    else
        free(set);
    return status;
}

void sde_set_close(struct counters *counters)
{
    struct sde_set *set = (struct sde_set *)counters;

    end_nudges(set);
    tracks_free(&set->tracks);
    free(set);
}
