#include "api/set_options.h"

#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "api/sets.h"
#include "core/registry.h"
#include "core/request.h"
#include "core/triggers.h"

struct choice {
    int option;
    const PAPI_option_t *value;
};

bool is_set_option(int option)
{
    return option == PAPI_DOMAIN || option == PAPI_GRANUL || option == PAPI_INHERIT || option == PAPI_MULTIPLEX ||
           option == PAPI_ATTACH || option == PAPI_DETACH || option == PAPI_CPU_ATTACH;
}

static int handle_of(int option, const PAPI_option_t *value)
{
    /* All the others start with the handle. */
    return option == PAPI_DOMAIN   ? value->domain.eventset
           : option == PAPI_GRANUL ? value->granularity.eventset
                                   : value->attach.eventset;
}

int check_domain(int domain)
{
    if (domain < PAPI_DOM_MIN || domain > PAPI_DOM_MAX)
        return fail(
            PAPI_EINVAL,
            "0x%x is no domain; join PAPI_DOM_USER, PAPI_DOM_KERNEL and PAPI_DOM_SUPERVISOR, or use PAPI_DOM_ALL",
            (unsigned)domain);
    return PAPI_OK;
}

int check_granularity(int granularity)
{
    if (granularity < PAPI_GRN_MIN || granularity > PAPI_GRN_MAX || (granularity & (granularity - 1)))
        return fail(PAPI_EINVAL, "0x%x is no granularity; use one of the PAPI_GRN_ constants", (unsigned)granularity);
    return PAPI_OK;
}

/* The kernel's slice applies to all programs alike. Counts are scaled by the time that they ran, so any slice is right.
 */
int check_time_slice(int nanoseconds)
{
    return nanoseconds < 0 ? fail(PAPI_EINVAL, "%d ns is no time slice; give 0 for the default", nanoseconds) : PAPI_OK;
}

/* The granularity for a set that stops counting a CPU, or 0 to leave that to its component. */
static int usual_granularity(const struct contents *draft)
{
    return draft->component == UNBOUND ? 0 : component_own_scope(draft->component).granularity;
}

static int attach(struct contents *draft, unsigned long tid)
{
    if (tid > INT_MAX)
        return fail(PAPI_EINVAL, "%lu is no process or thread id; give one from fork, getpid or gettid", tid);
    draft->scope.attached = tid ? (pid_t)tid : (pid_t)syscall(SYS_gettid);
    return PAPI_OK;
}

static int detach(struct contents *draft)
{
    if (!draft->scope.attached && draft->scope.cpu < 0)
        return fail(PAPI_EINVAL, "the set is not attached; there is nothing to detach it from");
    if (draft->scope.cpu >= 0)
        draft->scope.granularity = usual_granularity(draft);
    draft->scope.attached = 0;
    draft->scope.cpu = -1;
    return PAPI_OK;
}

static int attach_cpu(struct contents *draft, unsigned cpu)
{
    if (cpu > INT_MAX)
        return fail(PAPI_EINVAL, "%u is no CPU's number; lscpu lists them", cpu);
    draft->scope.cpu = (int)cpu;
    draft->scope.granularity = PAPI_GRN_SYS;
    return PAPI_OK;
}

static int multiplex(struct contents *draft, const PAPI_multiplex_option_t *value)
{
    draft->scope.multiplex = true;
    draft->scope.as_one = value->flags & PAPIX_MULTIPLEX_AS_ONE;
    return check_time_slice(value->ns);
}

static int choose(struct contents *draft, const void *argument)
{
    const struct choice *choice = argument;
    const PAPI_option_t *value = choice->value;
    struct scope *scope = &draft->scope;

    switch (choice->option) {
    case PAPI_DOMAIN:
        scope->domain = value->domain.domain;
        scope->domain_chosen = true;
        return check_domain(scope->domain) == PAPI_OK ? PAPI_OK : PAPI_EINVAL_DOM;
    case PAPI_GRANUL:
        scope->granularity = value->granularity.granularity;
        if (scope->granularity != PAPI_GRN_SYS && scope->cpu >= 0)
            return fail(PAPI_ECOMBO,
                        "a set that is attached to a CPU has the granularity PAPI_GRN_SYS; call PAPI_detach first");
        return check_granularity(scope->granularity);
    case PAPI_INHERIT:
        scope->inherit = value->inherit.inherit != PAPI_INHERIT_NONE;
        return PAPI_OK;
    case PAPI_MULTIPLEX:
        return multiplex(draft, &value->multiplex);
    case PAPI_ATTACH:
        return attach(draft, value->attach.tid);
    case PAPI_CPU_ATTACH:
        return attach_cpu(draft, value->cpu.cpu_num);
    default:
        return detach(draft);
    }
}

static int report(const struct contents *contents, int option, PAPI_option_t *value)
{
    int component = contents->component == UNBOUND ? PRESET_COMPONENT : contents->component;
    struct scope scope = scope_with_defaults(contents->scope, component);

    switch (option) {
    case PAPI_DOMAIN:
        value->domain.domain =
            scope.domain == PAPI_DOM_ALL ? component_info(component)->available_domains : scope.domain;
        return PAPI_OK;
    case PAPI_GRANUL:
        value->granularity.granularity = scope.granularity;
        return PAPI_OK;
    case PAPI_INHERIT:
        value->inherit.inherit = scope.inherit;
        return PAPI_OK;
    case PAPI_MULTIPLEX:
        value->multiplex.ns = scope.multiplex ? kernel_tick_ns() : 0;
        value->multiplex.flags = scope.as_one ? PAPIX_MULTIPLEX_AS_ONE : PAPI_MULTIPLEX_DEFAULT;
        return scope.multiplex;
    case PAPI_CPU_ATTACH:
        value->cpu.cpu_num = scope.cpu < 0 ? 0 : (unsigned)scope.cpu;
        return scope.cpu >= 0;
    default:
        value->attach.tid = (unsigned long)scope.attached;
        return (scope.attached != 0) == (option == PAPI_ATTACH);
    }
}

static bool runs_with_granularity(const PAPI_granularity_option_t *wanted)
{
    struct eventset *set;
    PAPI_option_t now;
    bool same = api_enter_set(wanted->eventset, &set) == PAPI_OK && set_is_running(set) &&
                report(&set->contents, PAPI_GRANUL, &now) == PAPI_OK &&
                now.granularity.granularity == wanted->granularity;

    api_leave(PAPI_OK);
    return same;
}

int set_option_set(int option, const PAPI_option_t *value)
{
    /* PAPI takes this one option for a running set. Another value would not take effect. */
    if (option == PAPI_GRANUL && runs_with_granularity(&value->granularity))
        return PAPI_OK;
    return api_change_set(handle_of(option, value), choose, &(struct choice){option, value});
}

int set_option_get(int option, PAPI_option_t *value)
{
    struct eventset *set;
    int status = api_enter_set(handle_of(option, value), &set);

    return api_leave(status == PAPI_OK ? report(&set->contents, option, value) : status);
}

int PAPI_attach(int handle, unsigned long tid)
{
    return set_option_set(PAPI_ATTACH, &(PAPI_option_t){.attach = {handle, tid}});
}

static int attach_cgroup(struct contents *draft, const void *argument)
{
    struct scope *scope = &draft->scope;

    scope->cgroup = *(const int *)argument;
    scope->in_cgroup = scope->cgroup >= 0;
    if (scope->cpu < 0)
        scope->granularity = scope->in_cgroup ? PAPI_GRN_SYS_CPU : usual_granularity(draft);
    return PAPI_OK;
}

int PAPIX_attach_cgroup(int handle, int folder)
{
    return api_change_set(handle, attach_cgroup, &folder);
}

int PAPI_detach(int handle)
{
    return set_option_set(PAPI_DETACH, &(PAPI_option_t){.attach.eventset = handle});
}

/* The kernel multiplexes, so there is nothing to prepare. */
int PAPI_multiplex_init(void)
{
    return PAPI_OK;
}

int PAPI_set_multiplex(int handle)
{
    return set_option_set(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex.eventset = handle});
}

/* Programs take the result for a truth value, so a set that does not exist gives 0, as in PAPI. */
int PAPI_get_multiplex(int handle)
{
    struct eventset *set;
    int status = api_enter_set(handle, &set);

    return api_leave(status == PAPI_OK ? set->contents.scope.multiplex : status == PAPI_ENOEVST ? 0 : status);
}
