/* Making event sets, and putting events in and taking them out. */
#include <stdlib.h>

#include "api/components.h"
#include "api/implicit.h"
#include "api/sets.h"
#include "core/registry.h"

int api_use_set(int handle, void *argument, set_operation *operation)
{
    struct visit visit = slot_enter(handle);
    struct eventset *set;
    int status;

    if (visit.slot) {
        status = operation(visit.slot->set, argument);
        slot_leave(visit);
        return api_result(status);
    }
    status = api_enter_set(handle, &set);
    return api_leave(status == PAPI_OK ? operation(set, argument) : status);
}

int set_apply(struct eventset *set, set_change *change, const void *argument)
{
    struct contents draft;
    int status = eventset_draft(set, &draft);

    if (status == PAPI_OK)
        status = change(&draft, argument);
    if (status != PAPI_OK) {
        eventset_abandon(&draft);
        return status;
    }
    status = eventset_commit(set, &draft);
    /* The infos name the signal of overflow. */
    if (set->opened.route == ROUTE_TRIGGERS)
        components_refresh_answers();
    return status;
}

static int find_and_apply(int handle, set_change *change, const void *argument)
{
    struct eventset *set;
    int status = eventset_find(handle, &set);

    return status == PAPI_OK ? set_apply(set, change, argument) : status;
}

int api_change_set(int handle, set_change *change, const void *argument)
{
    int status = api_enter();

    API_STEP(status, find_and_apply(handle, change, argument));
    return api_leave(status);
}

int PAPI_create_eventset(int *handle)
{
    int status = api_enter();

    if (status == PAPI_OK && !handle)
        status = fail_null("set");
    if (status == PAPI_OK && *handle != PAPI_NULL)
        status = fail(PAPI_EINVAL, "the handle holds %d; set it to PAPI_NULL before PAPI_create_eventset", *handle);
    return api_leave(status == PAPI_OK ? eventset_create(handle) : status);
}

int PAPI_destroy_eventset(int *handle)
{
    struct eventset *set;

    if (!handle)
        return api_result(fail_null("set"));
    int status = api_enter_set(*handle, &set);
    if (status == PAPI_OK)
        status = eventset_destroy(set);
    if (status == PAPI_OK)
        *handle = PAPI_NULL;
    return api_leave(status);
}

static int clear(struct contents *draft, const void *unused)
{
    (void)unused;
    *draft = (struct contents){.component = UNBOUND, .scope.cpu = -1, .members = draft->members};
    return PAPI_OK;
}

int PAPI_cleanup_eventset(int handle)
{
    return api_change_set(handle, clear, NULL);
}

static int assign(struct contents *draft, const void *component)
{
    int index = *(const int *)component, status = component_check_index(index);

    /* As in PAPI, a component that is off is refused only with its first event. */
    if (status == PAPI_OK && draft->component == UNBOUND && component_is_off(index))
        return PAPI_OK;
    return status == PAPI_OK ? eventset_bind(draft, index) : status;
}

int PAPI_assign_eventset_component(int handle, int component)
{
    return api_change_set(handle, assign, &component);
}

static int add_code(struct contents *draft, const void *argument)
{
    struct member member = {.code = *(const int *)argument};
    int status = recipe_for(member.code, &member.recipe);

    if (status == PAPI_ENOEVNT && IS_PRESET(member.code))
        recipes_suggest();
    if (status != PAPI_OK)
        return status;
    if (eventset_member(draft, member.code) >= 0)
        return fail(PAPI_ECNFLCT, "%s is in the set already; add each event once", catalog_name(member.code));
    if (draft->count == MAX_NATIVES)
        return fail(PAPI_ECOUNT, "a set holds at most %d events; use a second set", MAX_NATIVES);
    status = eventset_bind(draft, member.recipe->component);
    draft->members[draft->count++] = member;
    return status;
}

static int remove_code(struct contents *draft, const void *argument)
{
    int code = *(const int *)argument, index = eventset_member(draft, code);

    if (index < 0)
        return fail(PAPI_EINVAL, "%s is not in the set; PAPI_list_events gives those that are",
                    catalog_check_code(code) == PAPI_OK ? catalog_name(code) : "that code");
    for (draft->count--; index < draft->count; index++)
        draft->members[index] = draft->members[index + 1];
    return PAPI_OK;
}

static int add_name(struct contents *draft, const void *name)
{
    int code, status = name ? catalog_code(name, &code) : fail_null("name");

    return status == PAPI_OK ? add_code(draft, &code) : status;
}

static int remove_name(struct contents *draft, const void *name)
{
    int code, status = name ? catalog_code(name, &code) : fail_null("name");

    return status == PAPI_OK ? remove_code(draft, &code) : status;
}

int PAPI_add_event(int handle, int code)
{
    return api_change_set(handle, add_code, &code);
}

int PAPI_remove_event(int handle, int code)
{
    return api_change_set(handle, remove_code, &code);
}

int PAPI_add_named_event(int handle, const char *name)
{
    return api_change_set(handle, add_name, name);
}

int PAPI_remove_named_event(int handle, const char *name)
{
    return api_change_set(handle, remove_name, name);
}

/* A failure after the first gives the number that succeeded. */
static int change_each(int handle, set_change *change, const int *codes, int count)
{
    if (!codes || count < 1)
        return api_result(fail(PAPI_EINVAL, "give an array of at least one event code"));
    for (int done = 0; done < count; done++) {
        int status = api_change_set(handle, change, &codes[done]);

        if (status != PAPI_OK)
            return done ? done : status;
    }
    return PAPI_OK;
}

struct codes {
    const int *codes;
    int count;
};

static int add_codes(struct contents *draft, const void *argument)
{
    const struct codes *all = argument;
    struct member *larger = realloc(draft->members, (size_t)(draft->count + all->count) * sizeof *larger);
    int status = larger ? PAPI_OK : fail_no_memory();

    draft->members = larger ? larger : draft->members;
    for (int i = 0; i < all->count && status == PAPI_OK; i++)
        status = add_code(draft, &all->codes[i]);
    return status;
}

/* Each change opens the set anew, which is slow for many threads, so first they are tried all at once. */
int PAPI_add_events(int handle, int *codes, int count)
{
    bool hushed = implicit_hush(true);
    bool all_fit = codes && count > 1 && count <= MAX_NATIVES &&
                   api_change_set(handle, add_codes, &(struct codes){codes, count}) == PAPI_OK;

    implicit_hush(hushed);
    if (all_fit)
        return PAPI_OK;
    return change_each(handle, add_code, codes, count);
}

int PAPI_remove_events(int handle, int *codes, int count)
{
    return change_each(handle, remove_code, codes, count);
}
