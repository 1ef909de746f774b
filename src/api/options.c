/* The options of the library and of its components. */
#include <sys/time.h>

#include "api/abi.h"
#include "api/components.h"
#include "api/debug.h"
#include "api/guard.h"
#include "api/set_options.h"
#include "core/catalog.h"
#include "core/library.h"
#include "core/lock.h"
#include "core/registry.h"
#include "core/request.h"
#include "core/signals.h"
#include "core/triggers.h"

static int refuse_option(int option, const char *call)
{
    return fail(PAPI_EINVAL, "%d is no option of %s; its manual page lists them", option, call);
}

static int get_component_option(int option, PAPI_option_t *value, int component)
{
    /* Only some of the info is slow to find. */
    if (library_level() != PAPI_NOT_INITED && !component_info(component)->disabled &&
        component_ready(component) == PAPI_EDELAY_INIT)
        return PAPI_EDELAY_INIT;
    const PAPI_component_info_t *info = component_info(component);

    switch (option) {
    case PAPI_MAX_HWCTRS:
        return components_full_info(component)->num_cntrs;
    case PAPI_MAX_MPX_CTRS:
        return info->num_mpx_cntrs;
    case PAPI_DEFDOM:
        return info->default_domain;
    case PAPI_DEFGRN:
        return info->default_granularity;
    case PAPI_COMPONENTINFO:
        if (!value)
            return fail_null("value");
        value->cmp_info = (PAPI_component_info_t *)abi_component_info(components_full_info(component));
        return PAPI_OK;
    default:
        return refuse_option(option, "PAPI_get_opt");
    }
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
    if (option == PAPI_SHLIBINFO)
        return PAPI_get_opt(option, value);
    library_lock();
    int status = component_check_index(component);
    API_STEP(status, get_component_option(option, value, component));
    return api_leave(status);
}

/* These calls report their own failure, which is a lack of init or of memory. */
static int get_from_call(int option, PAPI_option_t *value)
{
    const PAPI_hw_info_t *hardware =
        option == PAPI_EXEINFO || option == PAPI_SHLIBINFO ? NULL : PAPI_get_hardware_info();
    const void *found = hardware;

    if (option == PAPI_EXEINFO)
        found = value->exe_info = (PAPI_exe_info_t *)PAPI_get_executable_info();
    else if (option == PAPI_SHLIBINFO)
        found = value->shlib_info = (PAPI_shlib_info_t *)PAPI_get_shared_lib_info();
    else if (option == PAPI_HWINFO)
        value->hw_info = (PAPI_hw_info_t *)hardware;
    if (!found)
        return library_level() == PAPI_NOT_INITED ? PAPI_ENOINIT : PAPI_ENOMEM;
    return option == PAPI_CLOCKRATE ? hardware->cpu_max_mhz : option == PAPI_MAX_CPUS ? hardware->totalcpus : PAPI_OK;
}

static int get_library_option(int option, PAPI_option_t *value)
{
    switch (option) {
    case PAPI_DEBUG:
        value->debug = debug_get();
        return PAPI_OK;
    case PAPI_PRELOAD:
        value->preload = (PAPI_preload_info_t){"LD_PRELOAD", ' ', "LD_LIBRARY_PATH", ':'};
        return PAPI_OK;
    case PAPI_DEF_MPX_NS:
        value->multiplex.ns = kernel_tick_ns();
        return PAPI_OK;
    case PAPI_DEF_ITIMER_NS:
        value->itimer.ns = triggers_interval();
        return PAPI_OK;
    default:
        value->itimer =
            (PAPI_itimer_option_t){.itimer_num = ITIMER_PROF, .itimer_sig = signal_in_use(), .ns = triggers_interval()};
        return PAPI_OK;
    }
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
    switch (option) {
    case PAPI_LIB_VERSION:
        library_lock();
        return api_leave(abi_version());
    case PAPI_CLOCKRATE:
    case PAPI_MAX_CPUS:
        return get_from_call(option, value);
    case PAPI_HWINFO:
    case PAPI_EXEINFO:
    case PAPI_SHLIBINFO:
        return value ? get_from_call(option, value) : api_result(fail_null("value"));
    case PAPI_DEBUG:
    case PAPI_PRELOAD:
    case PAPI_DEF_MPX_NS:
    case PAPI_DEF_ITIMER:
    case PAPI_DEF_ITIMER_NS:
        return api_result(value ? get_library_option(option, value) : fail_null("value"));
    default:
        if (is_set_option(option))
            return value ? set_option_get(option, value) : api_result(fail_null("value"));
        if (library_level() == PAPI_NOT_INITED)
            return api_result(library_check_started());
        return PAPI_get_cmp_opt(option, value, PRESET_COMPONENT);
    }
}

/* One of domain and granularity is 0, and stays as it is. */
static int set_defaults(int component, int domain, int granularity)
{
    int status = component_check_index(component);

    /* Programs set the domain of every component in turn. One that is off will count nothing in any. */
    if (status == PAPI_OK && domain && component != PRESET_COMPONENT && component_is_off(component))
        return PAPI_OK;
    if (status == PAPI_OK)
        status = component_ready(component);
    if (status != PAPI_OK)
        return status;
    struct scope scope = scope_with_defaults(
        (struct scope){.domain = domain, .domain_chosen = true, .granularity = granularity, .cpu = -1}, component);
    status = scope_try(&scope, component);
    if (status == PAPI_OK)
        component_set_defaults(component, &scope);
    components_refresh_answers();
    return status;
}

/* Each thread has a timer of its own, which leaves the program's itimers alone, so only the interval matters. The
 * kernel looks at CPU-time timers once a tick. */
static int set_timer(const PAPI_itimer_option_t *timer)
{
    if (timer->ns < 0)
        return fail(PAPI_EINVAL, "%d ns is no interval; give 0 for the default", timer->ns);
    triggers_set_interval(timer->ns > 0 && timer->ns < kernel_tick_ns() ? kernel_tick_ns() : timer->ns);
    return PAPI_OK;
}

static int set_library_option(int option, const PAPI_option_t *value)
{
    int status;

    switch (option) {
    case PAPI_DEFDOM:
        status = check_domain(value->defdomain.domain);
        return status == PAPI_OK ? set_defaults(value->defdomain.def_cidx, value->defdomain.domain, 0) : status;
    case PAPI_DEFGRN:
        status = check_granularity(value->defgranularity.granularity);
        return status == PAPI_OK ? set_defaults(value->defgranularity.def_cidx, 0, value->defgranularity.granularity)
                                 : status;
    case PAPI_DEF_MPX_NS:
        return check_time_slice(value->multiplex.ns);
    case PAPI_DEF_ITIMER:
    case PAPI_DEF_ITIMER_NS:
        return set_timer(&value->itimer);
    case PAPI_DATA_ADDRESS:
    case PAPI_INSTR_ADDRESS:
        return fail(PAPI_ENOSUPP,
                    "Linux cannot limit a counter to a range of addresses; PAPI_profil shows where events fall");
    case PAPI_USER_EVENTS_FILE:
        return value->events_file ? catalog_add_file(value->events_file) : fail_null("events_file");
    default:
        return refuse_option(option, "PAPI_set_opt");
    }
}

int PAPI_set_opt(int option, PAPI_option_t *value)
{
    if (!value)
        return api_result(fail_null("value"));
    if (option == PAPI_DEBUG)
        return api_result(debug_set(value->debug));
    if (is_set_option(option))
        return set_option_set(option, value);
    int status = api_enter();
    API_STEP(status, set_library_option(option, value));
    if (option == PAPI_USER_EVENTS_FILE)
        API_STEP(status, catalog_check_files());
    return api_leave(status);
}

int PAPI_set_cmp_domain(int domain, int component)
{
    return PAPI_set_opt(PAPI_DEFDOM, &(PAPI_option_t){.defdomain = {.def_cidx = component, .domain = domain}});
}

int PAPI_set_domain(int domain)
{
    return PAPI_set_cmp_domain(domain, PRESET_COMPONENT);
}

int PAPI_set_cmp_granularity(int granularity, int component)
{
    return PAPI_set_opt(PAPI_DEFGRN,
                        &(PAPI_option_t){.defgranularity = {.def_cidx = component, .granularity = granularity}});
}

int PAPI_set_granularity(int granularity)
{
    return PAPI_set_cmp_granularity(granularity, PRESET_COMPONENT);
}

int PAPI_num_cmp_hwctrs(int component)
{
    return PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, component);
}

int PAPI_num_hwctrs(void)
{
    return PAPI_num_cmp_hwctrs(PRESET_COMPONENT);
}
