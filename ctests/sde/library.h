/* The tests' own library, "lib". */
#ifndef CTESTS_SDE_LIBRARY_H
#define CTESTS_SDE_LIBRARY_H

#include <sde_lib.h>
#include <string.h>

#include "sim/support/sets.h"

#define LIB papi_sde_init("lib")
#define EVENT(name) "sde:::lib::" name

static inline void offer(const char *name, int mode, long long *variable)
{
    CHECK_OK(papi_sde_register_counter(LIB, name, mode, PAPI_SDE_long_long, variable));
}

static inline void *created(const char *name, int mode)
{
    void *counter;

    CHECK_OK(papi_sde_create_counter(LIB, name, mode, &counter));
    return counter;
}

static inline int started(int set)
{
    CHECK_OK(PAPI_start(set));
    return set;
}

static inline long long value_at(int set, int position)
{
    long long values[16];

    CHECK_OK(PAPI_read(set, values));
    return values[position];
}

static inline unsigned flags_at(int set, int position)
{
    PAPIX_reading_t readings[16] = {{.size = sizeof *readings}};

    CHECK_OK(PAPIX_read_raw(set, readings));
    return readings[position].flags;
}

static inline double as_double(long long bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
