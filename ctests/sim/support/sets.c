#include "sim/support/sets.h"

#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_EVENTS = 384 };

int empty_set(void)
{
    int set = PAPI_NULL;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    return set;
}

int filled_set(const char *const *names)
{
    int set = empty_set();

    for (; *names; names++)
        check_equal(__FILE__, __LINE__, *names, PAPI_add_named_event(set, *names), PAPI_OK);
    return set;
}

int refusal_of(const char *name)
{
    int set = empty_set(), queried = PAPI_query_named_event(name);

    CHECK_RANGE(queried, -PAPI_NUM_ERRORS, -1);
    check_equal(__FILE__, __LINE__, name, PAPI_add_named_event(set, name), queried);
    return queried;
}

PAPI_event_info_t *info_of(const char *name)
{
    static PAPI_event_info_t info;

    init_library();
    CHECK_OK(PAPI_get_event_info(code_of(name), &info));
    return &info;
}

const PAPI_component_info_t *info_of_component(const char *name)
{
    init_library();
    int index = PAPI_get_component_index(name);
    if (index < 0)
        skip("the component %s was not built", name);
    const PAPI_component_info_t *info = PAPI_get_component_info(index);
    CHECK(info);
    return info;
}

static int name_holds(int code, const char *text)
{
    char name[PAPI_MAX_STR_LEN];

    CHECK_OK(PAPI_event_code_to_name(code, name));
    return strstr(name, text) != NULL;
}

int times_listed(const char *component, const char *text)
{
    init_library();
    int index = PAPI_get_component_index(component), code = PAPI_NATIVE_MASK, times = 0;

    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, index) == PAPI_OK; step = PAPI_ENUM_EVENTS) {
        times += name_holds(code, text);
        for (int mask = code; PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, index) == PAPI_OK;)
            times += name_holds(mask, text);
    }
    return times;
}

int set_domain_of(int set, int domain)
{
    return PAPI_set_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {.eventset = set, .domain = domain}});
}

int set_granularity_of(int set, int granularity)
{
    return PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {.eventset = set, .granularity = granularity}});
}

int attach_to_cpu(int set, int cpu)
{
    return PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {.eventset = set, .cpu_num = (unsigned)cpu}});
}

int inherit_all(int set)
{
    return PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {.eventset = set, .inherit = PAPI_INHERIT_ALL}});
}

int multiplex(int set)
{
    CHECK_OK(PAPI_multiplex_init());
    return PAPI_set_multiplex(set);
}

int coverage_of(int set, int position)
{
    double shares[MAX_EVENTS];

    CHECK_OK(PAPIX_read_coverage(set, shares));
    CHECK(shares[position] >= 0 && shares[position] <= 1);
    return (int)(shares[position] * 1000 + 0.5);
}

void use_turkish_locale(void)
{
    char *command[] = {"localedef", "--quiet", "-i", "tr_TR", "-f", "ISO-8859-9", "./test_tr", NULL};
    pid_t child;

    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
        waitpid(child, NULL, 0);
    setenv("LOCPATH", ".", 1);
    if (!setlocale(LC_ALL, "test_tr"))
        skip("localedef cannot build tr_TR; install the package locales");
    CHECK_EQ(*localeconv()->decimal_point, ',');
}
