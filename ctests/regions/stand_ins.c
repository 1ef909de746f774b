/* Linked around the library's inner calls, it gives steps.c two sorts of event that no machine is sure to have.
 *
 *   sde:::late::faults   is perf::MINOR-FAULTS, but exists only once there is a file named "registered"
 *   IN_EIGHTHS=1         makes every event a floating-point one, of an eighth of its count
 *
 * With NO_READS_UNDER_LOCK=1, a read or a stop under the regions' lock aborts, for it could call the program. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure/plan.h"
#include "regions/process.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's names
#define WRAPPED(name) extern __typeof__(name) __real_##name, __wrap_##name
WRAPPED(plan_add);
WRAPPED(PAPI_query_named_event);
WRAPPED(PAPIX_describe_event);
WRAPPED(PAPIX_read_raw);
WRAPPED(PAPI_stop);

static const char *true_name(const char *name)
{
    return strcmp(name, "sde:::late::faults") == 0 && access("registered", F_OK) == 0 ? "perf::MINOR-FAULTS" : name;
}

int __wrap_plan_add(struct measure_plan *plan, const char *name)
{
    return __real_plan_add(plan, true_name(name));
}

int __wrap_PAPI_query_named_event(const char *name)
{
    return __real_PAPI_query_named_event(true_name(name));
}

int __wrap_PAPIX_describe_event(int code, PAPIX_description_t *description)
{
    int status = __real_PAPIX_describe_event(code, description);

    if (getenv("IN_EIGHTHS"))
        description->number = PAPI_DATATYPE_FP64;
    return status;
}

static void check_lock(void)
{
    if (region_holds_lock() && getenv("NO_READS_UNDER_LOCK"))
        abort();
}

int __wrap_PAPI_stop(int set, long long *values)
{
    check_lock();
    return __real_PAPI_stop(set, values);
}

int __wrap_PAPIX_read_raw(int set, PAPIX_reading_t *readings)
{
    check_lock();
    int status = __real_PAPIX_read_raw(set, readings);

    for (int i = 0; status == PAPI_OK && getenv("IN_EIGHTHS") && i < PAPI_num_events(set); i++)
        readings[i].count = number_from_double((double)readings[i].count / 8, PAPI_DATATYPE_FP64);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)
