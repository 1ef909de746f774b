#include "core/eventset.h"

#include <stdlib.h>
#include <string.h>

#include "core/counting.h"
#include "core/overflow.h"
#include "core/registry.h"
#include "core/request.h"

static struct eventset *all_sets;
static unsigned long openings;

static const struct contents nothing = {.component = UNBOUND, .scope.cpu = -1};

static void set_thread(struct eventset *set, struct thread *thread)
{
    if (set->thread)
        set->thread->set_count--;
    if (thread)
        thread->set_count++;
    set->thread = thread;
    slots[set->handle].owner = thread ? arch_thread() : 0;
}

int eventset_create(int *handle)
{
    struct thread *thread;
    int status = thread_record(&thread);

    if (status != PAPI_OK)
        return status;
    struct eventset *set = malloc(sizeof *set);
    if (!set)
        return fail_no_memory();
    *set = (struct eventset){
        .handle = slot_take(set), .contents = nothing, .next = all_sets, .link = &all_sets, .timer = -1};
    if (set->handle < 0) {
        free(set);
        return PAPI_ECOUNT;
    }
    if (all_sets)
        all_sets->link = &set->next;
    all_sets = set;
    set_thread(set, thread);
    *handle = set->handle;
    return PAPI_OK;
}

int eventset_find(int handle, struct eventset **set)
{
    *set = (unsigned)handle < MAX_SETS ? slots[handle].set : NULL;
    if (*set)
        return PAPI_OK;
    return fail(PAPI_ENOEVST,
                "there is no event set %d; get a handle from PAPI_create_eventset, and a new one after "
                "PAPI_destroy_eventset, PAPI_shutdown or a fork",
                handle);
}

static int evict_owner(const struct eventset *set)
{
    if (!set->thread || set->thread == thread_current())
        return PAPI_OK;
    if (slot_disown(set->handle))
        slots_fence();
    return slot_await(set->handle)
               ? PAPI_OK
               : fail(PAPI_EISRUN, "another thread is in a call on event set %d; let it finish", set->handle);
}

static void close_counters(struct eventset *set)
{
    if (set->counters)
        component_at(set->contents.component)->calls->close(set->counters);
    set->counters = NULL;
}

static bool has_profile(const struct contents *contents, const struct profile *profile)
{
    for (int i = 0; i < contents->count; i++)
        if (contents->members[i].trigger.profile == profile)
            return true;
    return false;
}

/* Frees all that the successor does not take over. */
static void release_contents(struct eventset *set, const struct contents *successor)
{
    close_counters(set);
    for (int i = 0; i < set->contents.count; i++)
        if (set->contents.members[i].trigger.profile &&
            !has_profile(successor, set->contents.members[i].trigger.profile))
            free(set->contents.members[i].trigger.profile);
    if (set->has_triggers)
        overflow_release_signal();
    free(set->contents.members);
    free(set->positions);
    free(set->last_natives);
}

static void unlist(struct eventset *set)
{
    *set->link = set->next;
    if (set->next)
        set->next->link = set->link;
    if (set->thread)
        set->thread->set_count--;
    /* In a child that no fork handler ran in, the slot may be a new set's. */
    if (slots[set->handle].set == set || !slots[set->handle].set)
        slot_free(set->handle);
}

static int check_stopped(const struct eventset *set)
{
    return set->running ? fail(PAPI_EISRUN, "event set %d is running; call PAPI_stop first", set->handle) : PAPI_OK;
}

int eventset_destroy(struct eventset *set)
{
    int status = check_stopped(set);

    if (status == PAPI_OK && set->contents.count > 0)
        status = fail(PAPI_EINVAL, "event set %d still holds events; call PAPI_cleanup_eventset first", set->handle);
    if (status == PAPI_OK)
        status = evict_owner(set);
    if (status != PAPI_OK)
        return status;
    unlist(set);
    release_contents(set, &nothing);
    free(set);
    return PAPI_OK;
}

int eventset_draft(const struct eventset *set, struct contents *draft)
{
    size_t count = (size_t)set->contents.count;
    int status = check_stopped(set);

    *draft = set->contents;
    draft->start_on_exec = false;
    draft->members = status == PAPI_OK ? malloc((count + 1) * sizeof *draft->members) : NULL;
    if (!draft->members)
        return status == PAPI_OK ? fail_no_memory() : status;
    if (count)
        memcpy(draft->members, set->contents.members, count * sizeof *draft->members);
    return PAPI_OK;
}

void eventset_abandon(struct contents *draft)
{
    free(draft->members);
    draft->members = NULL;
}

int eventset_bind(struct contents *draft, int component)
{
    if (draft->component == component)
        return PAPI_OK;
    if (draft->component != UNBOUND)
        return fail(PAPI_EINVAL, "the set belongs to the %s component, not to %s; use a set for each component",
                    component_at(draft->component)->name, component_at(component)->name);
    int status = component_ready(component);
    if (status != PAPI_OK)
        return status;
    draft->component = component;
    draft->scope = scope_with_defaults(draft->scope, component);
    return PAPI_OK;
}

int eventset_member(const struct contents *contents, int code)
{
    for (int i = 0; i < contents->count; i++)
        if (contents->members[i].code == code)
            return i;
    return -1;
}

static bool has_triggers(const struct contents *contents)
{
    for (int i = 0; i < contents->count; i++)
        if (contents->members[i].trigger.threshold)
            return true;
    return false;
}

/* The values of a stopped set outlive its counters, so their coverage must too. */
static void keep_coverage(struct eventset *set, struct contents *into)
{
    PAPIX_reading_t readings[MAX_NATIVES];

    readings[0].size = sizeof *readings;
    if (!set->has_measured || counting_read_raw(set, readings) != PAPI_OK)
        return;
    for (int i = 0; i < set->contents.count; i++)
        if (eventset_member(into, set->contents.members[i].code) >= 0)
            into->members[eventset_member(into, set->contents.members[i].code)].kept = reading_from(&readings[i]);
}

int eventset_commit(struct eventset *set, struct contents *draft)
{
    bool triggers = has_triggers(draft);
    struct opened opened = {0};
    struct thread *thread;
    int status = thread_record(&thread);

    if (status == PAPI_OK)
        status = evict_owner(set);
    if (status == PAPI_OK && triggers)
        status = overflow_acquire_signal();
    if (status == PAPI_OK && (status = request_open(draft, thread->tid, &opened)) != PAPI_OK && triggers)
        overflow_release_signal();
    if (status != PAPI_OK) {
        eventset_abandon(draft);
        return status;
    }
    keep_coverage(set, draft);
    release_contents(set, draft);
    set->contents = *draft;
    set->counters = opened.counters;
    set->positions = opened.positions;
    set->native_count = opened.native_count;
    set->last_natives = opened.natives;
    set->is_direct = opened.is_direct && !triggers && opened.counters->never_warns;
    set->has_triggers = triggers;
    set->counted = draft->scope.granularity == PAPI_GRN_THR && !draft->scope.attached ? thread : NULL;
    set->has_measured = false;
    set->opened_by = arch_thread();
    set->serial = ++openings;
    if (set->counters)
        set->counters->warned = set->knows_coverage;
    if (draft->count == 0)
        set->stop_status = PAPI_OK;
    set_thread(set, thread);
    return PAPI_OK;
}

int eventset_prepare_start(struct eventset *set, bool start_on_exec)
{
    struct contents draft;
    struct thread *thread;
    int status = check_stopped(set);

    if (status == PAPI_OK)
        status = counting_check_bound(set);
    if (status == PAPI_OK && set->contents.count == 0)
        status = fail(PAPI_EINVAL, "event set %d is empty; add an event first", set->handle);
    if (status == PAPI_OK && start_on_exec && !set->contents.scope.attached)
        status =
            fail(PAPI_EINVAL, "event set %d is not attached to a process that will call exec; call PAPI_attach first",
                 set->handle);
    if (status == PAPI_OK)
        status = thread_record(&thread);
    if (status != PAPI_OK)
        return status;
    /* Reopening would lose a target that has exited, and the children that have inherited the counters. */
    if (!start_on_exec && !set->contents.start_on_exec && !set->counted && set->counters) {
        status = evict_owner(set);
        if (status == PAPI_OK)
            set_thread(set, thread);
        return status;
    }
    status = eventset_draft(set, &draft);
    draft.start_on_exec = start_on_exec;
    return status == PAPI_OK ? eventset_commit(set, &draft) : status;
}

void eventsets_leave_thread(struct thread *thread)
{
    for (struct eventset *set = all_sets; set && thread->set_count > 0; set = set->next) {
        if (set->thread != thread)
            continue;
        if (set->running)
            overflow_disarm(set);
        if (set->counted && set->counters) {
            bool was_running = set->running;

            if (was_running)
                counting_stop(set, NULL);
            keep_coverage(set, &set->contents);
            close_counters(set);
            set->has_measured = false;
            set->running = was_running;
        }
        slots[set->handle].direct = (struct direct_calls){0};
        set->opened_by = 0;
        set->counted = NULL;
        set_thread(set, NULL);
    }
}

void eventsets_release_all(bool others_live)
{
    bool evicted = false;

    for (const struct eventset *set = all_sets; set; set = set->next)
        evicted |= slot_disown(set->handle);
    if (evicted && others_live)
        slots_fence();
    for (struct eventset *set; (set = all_sets);) {
        bool in_use = others_live && set->thread && set->thread != thread_current() && !slot_await(set->handle);

        if (!others_live) {
            slots[set->handle].depth = 0;
            set->timer = -1;
        }
        if (set->thread)
            set->thread->running_sets = 0;
        overflow_disarm(set);
        unlist(set);
        if (in_use)
            continue;
        release_contents(set, &nothing);
        free(set);
    }
}
