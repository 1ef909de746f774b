/* The calls about components. They work before init. */
#include "api/components.h"

#include <string.h>

#include "api/abi.h"
#include "api/debug.h"
#include "api/guard.h"
#include "core/library.h"
#include "core/lock.h"
#include "core/recipes.h"
#include "core/registry.h"

static bool given_early[MAX_COMPONENTS];

/* Infos that are complete, in the program's layout: overflow handlers ask for them, and must take no lock. */
static const PAPI_component_info_t *_Atomic answers[MAX_COMPONENTS];

static int survey(int index)
{
    PAPI_component_info_t *info = component_info(index);
    int status = library_level() == PAPI_NOT_INITED || info->disabled ? PAPI_OK : component_ready(index);

    if (status == PAPI_OK && component_survey(index) && index == PRESET_COMPONENT)
        for (int i = 0; i < PAPI_END_idx; i++)
            info->num_preset_events += recipe_check(PAPI_PRESET_MASK | i) == PAPI_OK;
    return status;
}

/* The survey's failed trials are not the program's, so its last error stays. */
const PAPI_component_info_t *components_full_info(int index)
{
    struct failure last;
    int status = PAPI_OK;

    given_early[index] = library_level() == PAPI_NOT_INITED;
    error_save(&last);
    API_STEP(status, survey(index));
    error_restore(&last);
    return component_info(index);
}

void components_complete_early_info(void)
{
    for (int i = 0; i < components_count(); i++)
        if (given_early[i])
            components_full_info(i);
}

void components_refresh_answers(void)
{
    for (int i = 0; i < components_count(); i++)
        if (answers[i])
            answers[i] = library_level() == PAPI_NOT_INITED ? NULL : abi_component_info(component_info(i));
}

int PAPI_num_components(void)
{
    return components_count();
}

int PAPI_get_component_index(const char *name)
{
    return api_result(name ? component_named(name, strnlen(name, PAPI_MAX_STR_LEN)) : fail_null("name"));
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
    const PAPI_component_info_t *info = (unsigned)component < MAX_COMPONENTS ? answers[component] : NULL;

    if (info)
        return info;
    library_lock();
    int status = component_check_index(component);
    if (status == PAPI_OK)
        info = abi_component_info(components_full_info(component));
    if (info && library_level() != PAPI_NOT_INITED &&
        (component_info(component)->initialized || component_is_off(component)))
        answers[component] = info;
    library_unlock();
    /* Programs count the components by asking until they get NULL. */
    debug_note(status);
    return info;
}

static int disable(int component, const char *call)
{
    int status = component_check_index(component);

    /* The code is PAPI's, odd as it is. */
    if (status == PAPI_OK && library_level() != PAPI_NOT_INITED)
        return fail(PAPI_ENOINIT, "a component can be turned off only before PAPI_library_init; call %s first", call);
    if (status == PAPI_OK)
        component_turn_off(component, call);
    return status;
}

int PAPI_disable_component(int component)
{
    library_lock();
    return api_leave(disable(component, "PAPI_disable_component"));
}

int PAPI_disable_component_by_name(const char *name)
{
    int component = PAPI_get_component_index(name);

    if (component < 0)
        return component;
    library_lock();
    return api_leave(disable(component, "PAPI_disable_component_by_name"));
}
