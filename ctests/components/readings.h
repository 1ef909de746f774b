/* What the components' tests ask of a set of one event. */
#ifndef CTESTS_COMPONENTS_READINGS_H
#define CTESTS_COMPONENTS_READINGS_H

#include <string.h>

#include "sim/support/sets.h"

static inline int started(const char *name)
{
    int set = FILLED_SET(name);

    CHECK_OK(PAPI_start(set));
    return set;
}

static inline long long value_of(int set)
{
    long long value;

    CHECK_OK(PAPI_read(set, &value));
    return value;
}

static inline double real_value_of(int set)
{
    long long bits = value_of(set);
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline unsigned flags_of(int set)
{
    PAPIX_reading_t reading = {.size = sizeof reading};

    CHECK_OK(PAPIX_read_raw(set, &reading));
    return reading.flags;
}

static inline PAPIX_description_t description_of(const char *name)
{
    PAPIX_description_t description = {.size = sizeof description};

    init_library();
    CHECK_OK(PAPIX_describe_event(code_of(name), &description));
    return description;
}

static inline void check_type(const char *name, PAPIX_kind_t kind, PAPIX_scope_t scope, const char *unit)
{
    PAPIX_description_t description = description_of(name);

    CHECK_EQ(description.kind, kind);
    CHECK_EQ(description.scope, scope);
    CHECK(strcmp(description.unit, unit) == 0 && strcmp(info_of(name)->units, unit) == 0);
    CHECK_EQ(info_of(name)->data_type, description.number);
    CHECK_EQ(info_of(name)->value_type,
             kind == PAPIX_KIND_TOTAL ? PAPI_VALUETYPE_RUNNING_SUM : PAPI_VALUETYPE_ABSOLUTE);
}

static inline void check_refused(const char *name, PAPIX_cause_t cause, const char *remedy)
{
    CHECK(refusal_of(name) < 0);
    CHECK_REASON(remedy);
    CHECK_EQ(PAPIX_last_cause(), cause);
}

static inline void check_read_fails(int set, const char *reason)
{
    CHECK(PAPI_read(set, &(long long){0}) < 0);
    CHECK_REASON(reason);
    CHECK(flags_of(set) & PAPIX_READING_LOST);
}

#endif
