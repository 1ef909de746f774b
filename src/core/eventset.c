#include "core/eventset.h"

#include <stdlib.h>
#include <string.h>

#include "core/counting.h"
#include "core/overflow.h"
#include "core/readings.h"
#include "core/registry.h"
#include "core/request.h"
#include "core/signals.h"
#include "core/triggers.h"

static struct eventset *all_sets;
static unsigned long openings;

static const struct contents nothing = {.component = UNBOUND, .scope.cpu = -1};

/* The calling thread, ready for hand_over. */
static int next_owner(struct thread **thread)
{
    int status = thread_record(thread);

    return status == PAPI_OK ? slot_reserve(&(*thread)->spare_slots) : status;
}

static void give_up_slot(struct eventset *set)
{
    slot_retire(set->slot, set->thread ? &set->thread->spare_slots : NULL);
    if (set->thread)
        set->thread->set_count--;
}

static void hand_over(struct eventset *set, struct thread *thread)
{
    if (!set->slot || set->thread != thread) {
        if (set->slot)
            give_up_slot(set);
        set->thread = thread;
        thread->set_count++;
        set->slot = slot_take(&thread->spare_slots);
        set->slot->set = set;
        slots[set->handle] = set->slot;
    }
    set->slot->owner = arch_thread();
}

int eventset_create(int *handle)
{
    struct thread *thread;
    int status = next_owner(&thread), free_handle = status == PAPI_OK ? slots_free_handle() : status;

    if (free_handle < 0)
        return free_handle;
    struct eventset *set = malloc(sizeof *set);
    if (!set)
        return fail_no_memory();
    *set =
        (struct eventset){.handle = free_handle, .contents = nothing, .next = all_sets, .link = &all_sets, .timer = -1};
    if (all_sets)
        all_sets->link = &set->next;
    all_sets = set;
    hand_over(set, thread);
    *handle = set->handle;
    return PAPI_OK;
}

int eventset_find(int handle, struct eventset **set)
{
    *set = (unsigned)handle < MAX_SETS && slots[handle] ? slots[handle]->set : NULL;
    if (*set)
        return PAPI_OK;
    return fail(PAPI_ENOEVST,
                "there is no event set %d; get a handle from PAPI_create_eventset, and a new one after "
                "PAPI_destroy_eventset, PAPI_shutdown or a fork",
                handle);
}

static int evict_owner(const struct eventset *set)
{
    return !set->thread || set->thread == thread_current() ? PAPI_OK : slot_evict(set->slot, set->thread->tid);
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
    request_close(set->contents.component, &set->opened);
    for (int i = 0; i < set->contents.count; i++)
        if (set->contents.members[i].trigger.profile &&
            !has_profile(successor, set->contents.members[i].trigger.profile))
            free(set->contents.members[i].trigger.profile);
    if (has_triggers(&set->contents))
        signal_release();
    free(set->contents.members);
}

static void unlist(struct eventset *set)
{
    *set->link = set->next;
    if (set->next)
        set->next->link = set->link;
    /* In a child that no fork handler ran in, the handle may be a new set's. */
    if (slots[set->handle] == set->slot || !slots[set->handle])
        slots_release_handle(set->handle);
}

static void release(struct eventset *set)
{
    give_up_slot(set);
    release_contents(set, &nothing);
    free(set);
}

static int check_stopped(const struct eventset *set)
{
    return set_is_running(set) ? fail(PAPI_EISRUN, "event set %d is running; call PAPI_stop first", set->handle)
                               : PAPI_OK;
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
    release(set);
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

/* The values of a stopped set outlive its counters, so their readings must too. */
static void keep_readings(struct eventset *set, struct contents *into)
{
    static PAPIX_reading_t readings[MAX_NATIVES]; /* the lock guards it */

    readings->size = sizeof *readings;
    if (set->state != SET_STOPPED || readings_of_set(set, readings, NULL) != PAPI_OK)
        return;
    for (int i = 0; i < set->contents.count; i++) {
        int index = eventset_member(into, set->contents.members[i].code);

        if (index >= 0)
            into->members[index].kept = reading_from(&readings[i]);
    }
}

int eventset_commit(struct eventset *set, struct contents *draft)
{
    struct opened opened = {0};
    struct thread *thread;
    int status = next_owner(&thread);

    if (status == PAPI_OK)
        status = evict_owner(set);
    if (status == PAPI_OK && has_triggers(draft))
        status = overflow_listen();
    if (status == PAPI_OK && (status = request_open(draft, thread->tid, &opened)) != PAPI_OK && has_triggers(draft))
        signal_release();
    if (status != PAPI_OK) {
        eventset_abandon(draft);
        return status;
    }
    keep_readings(set, draft);
    /* The thread's own signal handler must not find the set half changed. */
    set->slot->owner = 0;
    release_contents(set, draft);
    set->contents = *draft;
    set->opened = opened;
    set->state = SET_IDLE;
    set->counted = draft->scope.granularity == PAPI_GRN_THR && !draft->scope.attached ? thread : NULL;
    set->opened_by = arch_thread();
    set->serial = ++openings;
    set->company = 0;
    if (opened.counters)
        opened.counters->warned = set->knows_coverage;
    if (draft->count == 0)
        set->stop_status = PAPI_OK;
    hand_over(set, thread);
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
        status = next_owner(&thread);
    if (status != PAPI_OK)
        return status;
    /* Reopening would lose a target that has exited, and the children that have inherited the counters. */
    if (!start_on_exec && !set->contents.start_on_exec && !set->counted && set->opened.counters) {
        status = evict_owner(set);
        if (status == PAPI_OK)
            hand_over(set, thread);
        return status;
    }
    status = eventset_draft(set, &draft);
    draft.start_on_exec = start_on_exec;
    return status == PAPI_OK ? eventset_commit(set, &draft) : status;
}

static void close_with_thread(struct eventset *set)
{
    enum set_state next = set->state == SET_RUNNING ? SET_ORPHANED : SET_IDLE;

    if (set->state == SET_RUNNING)
        counting_stop(set, NULL);
    keep_readings(set, &set->contents);
    request_close(set->contents.component, &set->opened);
    set->state = next;
}

void eventsets_leave_thread(struct thread *thread)
{
    for (struct eventset *set = all_sets; set && thread->set_count > 0; set = set->next) {
        if (set->thread != thread)
            continue;
        triggers_disarm(set);
        if (set->counted && set->opened.counters)
            close_with_thread(set);
        set->slot->owner = 0;
        slot_close_routes(set->slot);
        set->opened_by = 0;
        set->thread = set->counted = NULL;
        thread->set_count--;
    }
    slots_recycle(&thread->spare_slots);
}

bool eventsets_release_all(bool others_live)
{
    bool all_freed = true;

    for (struct eventset *set; (set = all_sets);) {
        bool in_use = others_live && evict_owner(set) != PAPI_OK;

        if (!others_live)
            set->timer = -1;
        if (set->thread)
            set->thread->running_sets = 0;
        triggers_disarm(set);
        unlist(set);
        if (!in_use)
            release(set);
        all_freed &= !in_use;
    }
    return all_freed;
}
