/* The calls about components. All but the counts of counters work before init. */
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
    library_lock();
    int status = component_check_index(component);
    const PAPI_component_info_t *info = status == PAPI_OK ? abi_component_info(components_full_info(component)) : NULL;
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

int PAPI_num_cmp_hwctrs(int component)
{
    return PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, component);
}

int PAPI_num_hwctrs(void)
{
    return PAPI_num_cmp_hwctrs(PRESET_COMPONENT);
}
