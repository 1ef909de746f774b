/* Questions about an event set. Overflow handlers ask them, so the set's owner takes no lock. */
#include "api/sets.h"
#include "core/counting.h"
#include "core/overflow.h"

/* An array of the program's, with its length. */
struct list {
    int *items;
    int *count;
    unsigned long long vector;
};

static int list_events(struct eventset *set, void *argument)
{
    const struct list *list = argument;

    if (!list->count || *list->count < 0 || (*list->count > 0 && !list->items))
        return fail(PAPI_EINVAL,
                    "count must point to the length of the array, or to 0 to ask for the number of events");
    for (int i = 0; i < *list->count && i < set->contents.count; i++)
        list->items[i] = set->contents.members[i].code;
    if (*list->count == 0 || *list->count > set->contents.count)
        *list->count = set->contents.count;
    return PAPI_OK;
}

int PAPI_list_events(int handle, int *codes, int *count)
{
    return api_use_set(handle, &(struct list){.items = codes, .count = count}, list_events);
}

static int list_bits(struct eventset *set, void *argument)
{
    const struct list *list = argument;
    int found = 0;

    if (!list->items || !list->count || *list->count < 1)
        return fail(PAPI_EINVAL, "give an array, and in *count its length");
    for (int i = 0; i < set->contents.count && i < VECTOR_BITS && found < *list->count; i++)
        if (list->vector >> i & 1)
            list->items[found++] = i;
    if (found == 0)
        return fail(PAPI_EINVAL, "the vector names no event of the set; pass the one that the handler got");
    *list->count = found;
    return PAPI_OK;
}

int PAPI_get_overflow_event_index(int handle, long long overflow_vector, int *indices, int *count)
{
    return api_use_set(handle, &(struct list){indices, count, (unsigned long long)overflow_vector}, list_bits);
}

static int count_events(struct eventset *set, void *unused)
{
    (void)unused;
    return set->contents.count;
}

int PAPI_num_events(int handle)
{
    return api_use_set(handle, NULL, count_events);
}

static int give_state(struct eventset *set, void *argument)
{
    const struct scope *scope = &set->contents.scope;
    int *state = argument;

    if (!state)
        return fail_null("state");
    *state = (set_is_running(set) ? PAPI_RUNNING : PAPI_STOPPED) | (scope->multiplex ? PAPI_MULTIPLEXING : 0) |
             (scope->attached ? PAPI_ATTACHED : 0) | (scope->cpu >= 0 ? PAPI_CPU_ATTACHED : 0);
    for (int i = 0; i < set->contents.count; i++) {
        const struct trigger *trigger = &set->contents.members[i].trigger;

        *state |= (trigger->threshold ? PAPI_OVERFLOWING : 0) | (trigger->profile ? PAPI_PROFILING : 0);
    }
    return PAPI_OK;
}

int PAPI_state(int handle, int *state)
{
    return api_use_set(handle, state, give_state);
}

static int give_component(struct eventset *set, void *unused)
{
    int status = counting_check_bound(set);

    (void)unused;
    return status == PAPI_OK ? set->contents.component : status;
}

int PAPI_get_eventset_component(int handle)
{
    return api_use_set(handle, NULL, give_component);
}
